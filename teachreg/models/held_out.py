"""Every model's prediction for every held-out row, or the reason why there is none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter

import numpy as np
import pandas as pd

from ..algorithms.crossval import left_out_residuals, predict_each_fold
from ..data.design import Design
from ..data.formula import Formula
from ..data.formula.transforms import REMEMBERING
from ..errors import InputError, Mistake
from ..language.messages import n_rows, say, sentences
from ..numerics.tolerances import MOST_LEVERAGE
from .fold_curves import Curves, Predict, blank_curves, left_out_curves
from .fold_rows import Rows, no_guesses
from .fold_shortcuts import Shortcut
from .folds import Folds
from .learners import Learner
from .linear import best_fit, linear_regression
from .logistic import allowing_separation
from .metrics import constant_guess, is_constant, truth
from .result import progress

MAX_MINUTES = 5  # for leaving one out, whose number of fits the user did not choose
TIMED_FOLDS = 3  # the quickest of these sets the pace, since the first also pays for imports
LEARNS = re.compile(rf"\b({'|'.join(REMEMBERING)}) \(")
RESCALES = re.compile(r"(poly|scale) \( _0( , \d+)? \)")


@dataclass(frozen=True)
class HeldOut:
    guess: dict[str, np.ndarray]  # each model's; missing for rows that only ever train
    unseen: np.ndarray  # the rows with a category that their training rows lacked
    constant: set[int]  # the folds whose training rows all had one target, which some model refused
    separated: dict[str, set[int]]  # for a logistic model, the folds whose training classes were separated
    curves: Curves | None  # each fold's fit, if it was asked for and there is one numeric feature


def one_fit_is_enough(model: Learner, formula: Formula) -> bool:
    """Whether leaving out a row changes only the coefficients of a least-squares fit, not its columns."""
    if model is not linear_regression or LEARNS.search(formula.target.code):
        return False
    # Beside an intercept, poly(x, 2) and scale(x) describe the same curves whichever rows they learn from.
    return all(
        not LEARNS.search(variable.code)
        or (formula.intercept and len(term) == 1 and RESCALES.fullmatch(variable.code))
        for term in formula.terms
        for variable in term
    )


def predict_held_out(
    design: Design,
    frame: pd.DataFrame,
    models: Mapping[str, Learner],
    folds: Folds,
    probabilities: bool,
    traced: bool,
) -> HeldOut:
    rows = Rows(design, frame if design.kept.all() else frame[design.kept], probabilities)
    curves = blank_curves(design, rows.frame, models, folds) if traced else None
    guess = {name: no_guesses(design, design.n) for name in models}
    found = HeldOut(guess, np.zeros(design.n, bool), set(), {}, curves)
    candidates = [Candidate(name, model, rows, folds, found) for name, model in models.items()]
    turns = predict_each_fold([each.fit_and_predict for each in candidates], folds.fold, folds.past_only)
    clock = [perf_counter()]
    for test, predictions in progress(turns, say("Cross-validating"), len(folds.tested)):
        for name, predicted in zip(models, predictions, strict=True):
            found.guess[name][test] = predicted
        clock.append(perf_counter())
        if folds.leave_one_out and len(clock) == TIMED_FOLDS + 1:
            _refuse_a_long_wait(np.diff(clock).min(), folds)
    return found


class Candidate:
    """One of the models that are compared. It notes in `found` whatever it could not do in the usual way."""

    def __init__(self, name: str, model: Learner, rows: Rows, folds: Folds, found: HeldOut) -> None:
        self.name, self.model, self.rows, self.folds, self.found = name, model, rows, folds, found
        self.shortcut = Shortcut(model, rows.design, folds, rows.probabilities)
        design, self.from_one_fit = rows.design, None
        if len(folds.labels) == design.n and not folds.past_only and one_fit_is_enough(model, design.formula):
            self.from_one_fit = _from_one_fit(design)
            if found.curves:
                misses = design.y - self.from_one_fit
                by_fold = np.argsort(folds.fold)
                found.curves.trace(name, slice(None), lambda at: left_out_curves(design, at, misses)[by_fold])

    def fit_and_predict(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        if self.from_one_fit is not None and not np.isnan(known := self.from_one_fit[test]).any():
            return known
        k = int(self.folds.fold[test.argmax()])
        try:
            with allowing_separation() as separated:
                if self.shortcut.serves(train):
                    predicted, unseen, ask = self.shortcut.predict(k, train, test)
                else:
                    predicted, unseen, ask = self.rows.predict(self.model, train, test)
        except ValueError as error:
            y = truth(self.rows.design)[train]
            if is_constant(y):
                self.found.constant.add(k)
                self._trace(k, lambda at: constant_guess(self.rows.design, y, len(at)))
                return constant_guess(self.rows.design, y, int(test.sum()))
            # An error in the user's own code keeps its traceback.
            kind = InputError if isinstance(error, Mistake) else ValueError
            raise kind(self._failure(error, k)) from error
        if separated:
            self.found.separated.setdefault(self.name, set()).add(k)
        self.found.unseen[test] |= unseen
        self._trace(k, ask)
        return predicted

    def _trace(self, k: int, predict: Predict) -> None:
        if self.found.curves:
            self.found.curves.trace(self.name, k, predict)

    def _failure(self, error: ValueError, k: int) -> str:
        """Say whether the model is at fault, or only the training rows of fold k."""
        design, left = self.rows.design, self.folds.n_training(k)
        every = np.ones(design.n, bool)
        try:
            with allowing_separation():
                self.rows.predict(self.model, every, every)
        except ValueError as on_all_rows:
            return sentences(say("Model {name!r} failed.", name=self.name), str(on_all_rows))
        cause = say(
            "Model {name!r} works on all {rows}, but not on the {training_rows} left to train on when {fold} "
            "is held out.",
            name=self.name,
            rows=n_rows(design.n),
            training_rows=n_rows(left),
            fold=self.folds.name(k),
        )
        if self.folds.past_only:
            return sentences(cause, str(error), say("Fewer folds would also give the first fit more rows."))
        if (
            self.model is linear_regression
            and self.folds.kind == "rows"
            and left < len(design.names) < design.n
        ):
            remedy = say('It has {n} coefficients. Use folds="loo", or fewer features.', n=len(design.names))
            return sentences(cause, remedy)
        return sentences(cause, str(error))


def _from_one_fit(design: Design) -> np.ndarray:
    """Each row's prediction from all the others; missing where that needs a fit of its own."""
    line = best_fit(design)
    leverage = line.leverage.to_numpy()
    leverage = np.where(leverage < MOST_LEVERAGE, leverage, np.nan)
    return design.y - left_out_residuals(line.residuals.to_numpy(), leverage)


def _refuse_a_long_wait(seconds_a_fold: float, folds: Folds) -> None:
    k = len(folds.tested)
    minutes = seconds_a_fold * (k - TIMED_FOLDS) / 60
    if minutes > MAX_MINUTES:
        raise InputError(
            say(
                "Leaving one out fits each model {k:,} times, which would take about {minutes:,.0f} minutes "
                "here. Use fewer folds, such as folds=5. If you want to wait, write folds={k}.",
                k=k,
                minutes=minutes,
            )
        )
