"""cross_validate: score models on rows that they were not fitted to."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms.scores import LEAST_PROBABILITY
from ..data import checks
from ..data.columns import Frame, as_frame
from ..data.design import Design, make_design
from ..data.formula import parse
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import commas, n_rows, say, say_counted, sentences
from ..language.numbers import num
from ..numerics.tolerances import EXACT_PREDICTION, TIED_SCORES
from .fold_curves import Curves
from .folds import MAX_FOLDS, Folds, FoldsOption, Order, assign_folds, n_folds
from .held_out import HeldOut, one_fit_is_enough, predict_held_out
from .learners import Learner, checked_models
from .linear import linear_regression
from .logistic import logistic_regression
from .metrics import (
    METRICS,
    Metric,
    MetricOption,
    Scores,
    choose_metric,
    constant_guess,
    is_zero_or_one,
    scored,
    tied,
    truth,
)
from .result import Result, copied_property

MAX_ROWS_FROM_ONE_FIT = 20_000  # for leaving one out of a linear model
FIXED_POINT = (0.0001, 10)  # a score in this range is printed with seven decimals


@dataclass(frozen=True, eq=False)
class ValidationOptions(Inputs):
    # Each is a Learner, but a type checker loses that in a dict of different functions.
    models: Mapping[str, Any] | None = None
    folds: FoldsOption = 10
    seed: int = 0
    order: Order = "shuffled"
    _: KW_ONLY
    metric: MetricOption | None = None
    groups: str | ArrayLike | None = None


@takes(ValidationOptions)
def cross_validate(options: ValidationOptions) -> "Validation":
    """Hold out each fold in turn, fit every model to the rest, and score it on the rows held out.

    A model is a function `(formula, data)` that returns something with `.predict(frame)`, or a scikit-learn
    estimator; the default is a linear model and a tree. `folds` is a number, "loo" (leave one out) or a
    label for each row. `order` is "shuffled", "blocks" (runs of neighbouring rows) or "time" (train only on
    earlier folds). `groups`, a column's name or a label for each row, keeps each group in one fold.

    `metric` is "nmse" (the default), "nmse_by_fold", "mse", "rmse" or "mae"; for classes it is "error" (the
    default), "log_loss" or "auc". With one of these, a target of 0 and 1 counts as classes.

    A row that lacks any of the formula's columns is left out for every model, even for a tree.
    """
    return validate(options, MAX_ROWS_FROM_ONE_FIT)


def validate(options: ValidationOptions, most: int, traced: bool = False) -> "Validation":
    """`most` limits the rows to leave out one at a time, when one fit serves for them all.

    With `traced`, the result keeps each fold's fitted curves.
    """
    data, groups, set_aside = _groups_set_aside(options)
    design = make_design(options.formula, data)
    models = checked_models(options.models, design)
    if is_zero_or_one(design) and _asks_for_classes(options.metric, models):
        design = make_design(_with_classes(design), data)
        models = checked_models(options.models, design)
    one_fit = options.order != "time" and all(
        one_fit_is_enough(model, design.formula) for model in models.values()
    )
    dealt = assign_folds(
        design, options.folds, options.seed, options.order, groups, most if one_fit else MAX_FOLDS
    )
    scoring = choose_metric(options.metric, design, dealt)
    held_out = predict_held_out(design, as_frame(data), models, dealt, scoring.probabilities, traced)
    return Validation(design, dealt, scoring, held_out, set_aside)


def _asks_for_classes(metric: MetricOption | None, models: Mapping[str, Learner]) -> bool:
    """A target of 0 and 1 can be numbers or classes. The metric decides, or else the models do."""
    if metric is not None:
        return METRICS[checks.one_of("metric", metric, METRICS)].classes
    return logistic_regression in models.values() and linear_regression not in models.values()


def _with_classes(design: Design) -> str:
    """The formula, with its target declared as classes."""
    formula, target = design.formula, design.formula.target.spelt
    text = formula.text if formula.text.startswith(target) else formula.write(formula.terms)
    return f"factor({target}){text.removeprefix(target)}"


def _groups_set_aside(options: ValidationOptions) -> tuple[Frame, ArrayLike | None, str | None]:
    """The data, a group for each row, and the groups' column if it had to be kept out of '.'."""
    if options.groups is None:
        return options.data, None, None
    frame, groups = as_frame(options.data), options.groups
    if isinstance(groups, str):
        if groups not in frame:
            cause = say("The data has no column {name!r} to take the groups from.", name=groups)
            raise InputError(sentences(cause, checks.suggestion(groups, frame.columns)))
        groups = frame[groups]
    name, parsed = str(getattr(groups, "name", "")), parse(options.formula, list(frame.columns))
    taken_in = name in parsed.dotted and name in parsed.columns
    if taken_in and list(map(str, pd.Series(groups))) == list(map(str, frame[name])):
        return frame.drop(columns=name), groups, name  # a held-out group is new, so its label says nothing
    return frame, groups, None


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    dealt: Folds
    scoring: Metric
    held_out: HeldOut
    set_aside: str | None  # the column of groups, if '.' would have taken it in

    @property
    def metric(self) -> str:
        return say(self.scoring.name)

    @cached_property
    def _scored(self) -> dict[str, Scores]:
        return {
            name: scored(self.scoring, truth(self.design), self._without_rounding_error(guess), self.dealt)
            for name, guess in self.held_out.guess.items()
        }

    def _without_rounding_error(self, guess: np.ndarray) -> np.ndarray:
        """Rounding error differs between computers, and must not break a tie or hide an exact fit."""
        if self.design.classes:
            return tied(guess)
        y = self.design.y
        return np.where(np.abs(guess - y) < EXACT_PREDICTION * y.std(), y, guess)

    @copied_property
    def scores(self) -> pd.DataFrame:
        """A row a fold, a column a model."""
        index = pd.Index([self.dealt.labels[k] for k in self.dealt.tested], name="fold")
        table = pd.DataFrame({name: scores.each for name, scores in self._scored.items()}, index)
        return table + 0.0  # which turns −0 into 0

    @property
    def mean(self) -> pd.Series:
        """Each model's score over all the held-out rows. For "nmse_by_fold" it is the mean of the folds."""
        return pd.Series({name: scores.overall for name, scores in self._scored.items()}, name="mean") + 0.0

    @cached_property
    def baseline(self) -> float:
        """The score of guessing the tested rows' mean, or their classes' shares."""
        if self.scoring.by_fold:
            return 1.0
        y = truth(self.design)[self.dealt.tested_rows]
        guess = constant_guess(self.design, y, self.n)
        return scored(self.scoring, truth(self.design), guess, self.dealt).overall

    def leaders(self, scores: np.ndarray) -> np.ndarray:
        """The positions of the best of the models' scores: several in a tie, none if they are missing."""
        best = scores.max() if self.scoring.higher_is_better else scores.min()
        return np.flatnonzero(np.abs(scores - best) <= TIED_SCORES * abs(best))

    @property
    def wins(self) -> pd.Series:
        """The number of folds in which each model is better than every other. A tie is no win."""
        winners = [best[0] for best in map(self.leaders, self.scores.to_numpy()) if len(best) == 1]
        counts = np.bincount(np.array(winners, int), minlength=self.scores.shape[1])
        return pd.Series(counts, self.scores.columns, name="wins")

    @property
    def predicted(self) -> dict[str, np.ndarray]:
        """Each model's held-out prediction for the rows used: a number, or the position of a class."""
        if not self.design.classes:
            return {name: guess.copy() for name, guess in self.held_out.guess.items()}
        tested = self.dealt.tested_rows
        return {name: np.where(tested, p.argmax(axis=1), np.nan) for name, p in self.held_out.guess.items()}

    def chance_of_truth(self) -> dict[str, np.ndarray]:
        """For classes, the probability that each model gave to each held-out row's own class."""
        rows, classes = np.arange(self.n), truth(self.design)
        return {name: probability[rows, classes] for name, probability in self.held_out.guess.items()}

    @property
    def curves(self) -> Curves | None:
        """Each model's curve in each fold, if they were all traced."""
        curves = self.held_out.curves
        return curves if curves and curves.complete(self.dealt) else None

    @property
    def folds(self) -> pd.Series:
        """The fold of each row."""
        labels = np.array(self.dealt.labels, object)[self.dealt.fold]
        return self.design.series(labels).infer_objects().rename("fold")

    @property
    def n_unseen(self) -> int:
        """The rows scored as an average category, because their training rows lacked their own."""
        return int(self.held_out.unseen.sum())

    @cached_property
    def unseen_by_fold(self) -> list[int]:
        """How many such rows each fold has."""
        return np.bincount(self.dealt.fold[self.held_out.unseen], minlength=len(self.dealt.labels)).tolist()

    @property
    def notes(self) -> list[str]:
        """A sentence for each thing that was not done in the usual way."""
        notes = []
        if self.set_aside is not None:
            notes.append(
                say("{name!r} gives the groups, so it is not used as a feature.", name=self.set_aside)
            )
        if self.n_unseen:
            notes.append(
                say_counted(
                    "{n} row has a category that its training rows lack, and is scored as an average one.",
                    "{n} rows have a category that their training rows lack, and are scored as an "
                    "average one.",
                    self.n_unseen,
                )
            )
        if self.held_out.constant:
            notes.append(
                say(
                    "For {folds}, the training rows all have the same target, so a model that cannot be "
                    "fitted to them predicts that value.",
                    folds=n_folds(len(self.held_out.constant)),
                )
            )
        for name, folds in self.held_out.separated.items():
            notes.append(
                say(
                    "For {folds}, the training rows' classes are separated, so {model} has no best fit. "
                    "It uses a very steep one, as R does, with some probabilities of almost 0 or 1.",
                    folds=n_folds(len(folds)),
                    model=name,
                )
            )
        if unscored := int(self.scores.iloc[:, 0].isna().sum()):
            notes.append(
                say(
                    "There is no AUC for {folds} with only one class. The overall AUC ranks all the held-out "
                    "rows together, and tends to be too low with such folds.",
                    folds=n_folds(unscored),
                )
            )
        if self.scoring == METRICS["log_loss"]:
            notes.extend(self._infinite_losses())
        return notes

    def _infinite_losses(self) -> Iterator[str]:
        for name, of_true_class in self.chance_of_truth().items():
            if ruled_out := int((of_true_class < LEAST_PROBABILITY).sum()):
                yield say(
                    "For {rows}, {model} gives the true class no chance. That loss is infinite, and counts "
                    "here as {loss} a row.",
                    rows=n_rows(ruled_out),
                    model=name,
                    loss=num(-np.log(LEAST_PROBABILITY), 2),
                )

    @property
    def outcome(self) -> str:
        scores = commas(f"{name} {_printed(score)}" for name, score in self.mean.items())
        if self.scoring.by_fold:
            return say("mean {metric}: {scores}", metric=self.metric, scores=scores)
        if self.scoring.higher_is_better:
            return say(
                "{metric} over all held-out rows (higher is better): {scores}",
                metric=self.metric,
                scores=scores,
            )
        return say("{metric} over all held-out rows: {scores}", metric=self.metric, scores=scores)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        summary = say("{setting}, {outcome}", setting=n_folds(len(self.scores)), outcome=self.outcome)
        return [self._title(say("Cross-validation")), summary, *self.notes], self.scores


def _printed(score: float) -> str:
    low, high = FIXED_POINT
    return f"{score:.7f}" if score == 0 or low <= score < high else f"{score:.7g}"
