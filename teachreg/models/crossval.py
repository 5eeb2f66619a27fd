"""cross_validate: score models on rows that they were not fitted to."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms.scores import LEAST_PROBABILITY
from ..data import checks
from ..data.columns import as_frame
from ..data.design import make_design
from ..data.formula import parse
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.numbers import count, num
from .folds import MAX_FOLDS, Folds, FoldsOption, assign_folds
from .held_out import HeldOut, one_fit_is_enough, predict_held_out
from .learners import checked_models
from .metrics import Metric, choose_metric, constant_guess, scored, truth
from .result import Result, copied_property

MAX_ROWS_FROM_ONE_FIT = 20_000  # for leaving one out of a linear model
EXACT = 1e-10  # an error below this share of the target's standard deviation is only rounding
TIE = 1e-9  # scores that differ by less than this share of their size are equal


@dataclass(frozen=True, eq=False)
class ValidationOptions(Inputs):
    models: Mapping[str, Any] | None = None
    folds: FoldsOption = 10
    seed: int = 0
    order: Literal["shuffled", "blocks", "time"] = "shuffled"
    _: KW_ONLY
    metric: Literal["nmse", "nmse_by_fold", "mse", "rmse", "mae", "error", "log_loss", "auc"] | None = None
    groups: str | ArrayLike | None = None


@takes(ValidationOptions)
def cross_validate(options: ValidationOptions) -> "Validation":
    """Hold out each fold in turn, fit every model to the rest, and score it on the rows held out.

    A model is a function `(formula, data)` that returns something with `.predict(frame)`, or a scikit-learn
    estimator; the default is a linear model and a tree. `folds` is a number, "loo" (leave one out) or a
    label for each row. `order` is "shuffled", "blocks" (runs of neighbouring rows) or "time" (train only on
    earlier folds). `groups`, a column's name or a label for each row, keeps each group in one fold.

    `metric` is "nmse" (the default), "nmse_by_fold", "mse", "rmse" or "mae"; for classes it is "error" (the
    default), "log_loss" or "auc".
    """
    return validate(options, MAX_ROWS_FROM_ONE_FIT)


def validate(options: ValidationOptions, most: int) -> "Validation":
    """`most` limits the rows to leave out one at a time, when one fit serves for them all."""
    data, groups, set_aside = _groups_set_aside(options.formula, options.data, options.groups)
    design = make_design(options.formula, data)
    models = checked_models(options.models, design)
    if options.order == "time" or not all(
        one_fit_is_enough(model, design.formula) for model in models.values()
    ):
        most = MAX_FOLDS
    dealt = assign_folds(design, options.folds, options.seed, options.order, groups, most)
    scoring = choose_metric(options.metric, design, dealt)
    held_out = predict_held_out(design, as_frame(data), models, dealt, scoring.probabilities)
    return Validation(design, dealt, scoring, held_out, set_aside)


def _groups_set_aside(formula: str, data: Any, groups: Any) -> tuple[Any, Any, str | None]:
    """The data, a group for each row, and the groups' column if it had to be kept out of '.'."""
    if groups is None:
        return data, None, None
    frame = as_frame(data)
    if isinstance(groups, str):
        if groups not in frame:
            suggestion = checks.suggestion(groups, frame.columns)
            raise InputError(f"The data has no column {groups!r} to take the groups from. {suggestion}")
        groups = frame[groups]
    name, parsed = str(getattr(groups, "name", "")), parse(formula, list(frame.columns))
    if (
        name in parsed.dotted
        and name in parsed.columns
        and list(map(str, groups)) == list(map(str, frame[name]))
    ):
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
        return self.scoring.name

    @cached_property
    def _scored(self) -> dict[str, tuple[list[float], float]]:
        y, found = truth(self.design), {}
        for name, guess in self.held_out.guess.items():
            # Rounding error differs between computers, and must not break a tie or hide an exact fit.
            if self.design.classes:
                guess = np.where(guess > 1e-6, guess.round(12), guess)
            else:
                guess = np.where(np.abs(guess - y) < EXACT * y.std(), y, guess)
            found[name] = scored(self.scoring, y, guess, self.dealt)
        return found

    @copied_property
    def scores(self) -> pd.DataFrame:
        """A row a fold, a column a model."""
        index = pd.Index([self.dealt.labels[k] for k in self.dealt.tested], name="fold")
        return pd.DataFrame({name: each for name, (each, _) in self._scored.items()}, index) + 0.0

    @property
    def mean(self) -> pd.Series:
        """Each model's score over all the held-out rows. For "nmse_by_fold" it is the mean of the folds."""
        return pd.Series({name: overall for name, (_, overall) in self._scored.items()}, name="mean") + 0.0

    @cached_property
    def baseline(self) -> float:
        """The score of guessing the tested rows' mean, or their classes' shares."""
        if self.scoring.by_fold:
            return 1.0
        y = truth(self.design)[self.dealt.fold >= self.dealt.tested.start]
        guess = constant_guess(self.design, y, self.n)
        return scored(self.scoring, truth(self.design), guess, self.dealt)[1]

    def leaders(self, scores: np.ndarray) -> np.ndarray:
        """The positions of the best of the models' scores: several in a tie, none if they are missing."""
        best = scores.max() if self.scoring.higher_is_better else scores.min()
        return np.flatnonzero(np.abs(scores - best) <= TIE * abs(best))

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
        tested = self.dealt.fold >= self.dealt.tested.start
        return {name: np.where(tested, p.argmax(axis=1), np.nan) for name, p in self.held_out.guess.items()}

    @property
    def folds(self) -> pd.Series:
        """The fold of each row."""
        labels = np.array(self.dealt.labels, object)[self.dealt.fold]
        return self.design.series(labels).infer_objects().rename("fold")

    @property
    def n_unseen(self) -> int:
        """The rows scored as an average category, because their training rows lacked their own."""
        return int(self.held_out.unseen.sum())

    @property
    def notes(self) -> list[str]:
        """A sentence for each thing that was not done in the usual way."""
        notes = []
        if self.set_aside is not None:
            notes.append(f"{self.set_aside!r} gives the groups, so it is not used as a feature.")
        if self.n_unseen == 1:
            notes.append("1 row has a category that its training rows lack, and is scored as an average one.")
        elif self.n_unseen:
            notes.append(
                f"{self.n_unseen:,} rows have a category that their training rows lack, and are scored as "
                "an average one."
            )
        if self.held_out.constant:
            notes.append(
                f"For {count(len(self.held_out.constant), 'fold')}, the training rows all have the same "
                "target, so a model that cannot be fitted to them predicts that value."
            )
        if unscored := int(self.scores.iloc[:, 0].isna().sum()):
            notes.append(
                f"There is no AUC for {count(unscored, 'fold')} with only one class. The overall AUC ranks "
                "all the held-out rows together, and tends to be too low with such folds."
            )
        if self.scoring.probabilities and not self.scoring.higher_is_better:
            y = truth(self.design)
            for name, guess in self.held_out.guess.items():
                if certain := int((guess[np.arange(self.n), y] < LEAST_PROBABILITY).sum()):
                    notes.append(
                        f"For {count(certain, 'row')}, {name} gives the true class no chance. That loss is "
                        f"infinite, and counts here as {num(-np.log(LEAST_PROBABILITY), 2)} a row."
                    )
        return notes

    @property
    def outcome(self) -> str:
        listing = ", ".join(
            f"{name} {value:.7f}" if value == 0 or 1e-4 <= value < 10 else f"{name} {value:.7g}"
            for name, value in self.mean.items()
        )
        if self.scoring.by_fold:
            return f"mean {self.metric}: {listing}"
        if self.scoring.higher_is_better:
            return f"{self.metric} over all held-out rows (higher is better): {listing}"
        return f"{self.metric} over all held-out rows: {listing}"

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        summary = f"{count(len(self.scores), 'fold')}, {self.outcome}"
        return [self._title("Cross-validation"), summary, *self.notes], self.scores
