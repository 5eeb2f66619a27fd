"""Predict every held-out row, whatever its training rows happen to lack."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.crossval import hold_out, left_out_residuals
from ..data.columns import as_categories, holds_text
from ..data.design import Design, make_design
from ..data.formula import Formula, Variable
from ..data.formula.transforms import REMEMBERING
from ..errors import InputError, Mistake
from ..language.numbers import count
from .folds import Folds
from .learners import fit, guesses
from .linear import best_fit, linear_regression
from .metrics import constant_guess, is_constant, truth
from .result import Result, progress

MAX_MINUTES = 5  # for leaving one out, whose number of fits the user did not choose
TIMED_FOLDS = 3  # the quickest of these sets the pace, since the first also pays for imports
MOST_LEVERAGE = 0.999  # nearer to 1, dividing by 1 − h loses digits, so the row gets a fit of its own
ROWS_AT_ONCE = 100_000
LEARNS = re.compile(rf"\b({'|'.join(REMEMBERING)}) \(")
RELEVELS = re.compile(r"relevel \( (\w+ \( _0 \)|_0) ,")
RESCALES = re.compile(r"(poly|scale) \( _0( , \d+)? \)")


@dataclass(frozen=True)
class HeldOut:
    guess: dict[str, np.ndarray]  # each model's; missing for rows that only ever train
    unseen: np.ndarray  # the rows with a category that their training rows lacked
    constant: set[int]  # the folds whose training rows all had one target, which some model refused


def one_fit_is_enough(model: Any, formula: Formula) -> bool:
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
    design: Design, frame: pd.DataFrame, models: Mapping[str, Any], folds: Folds, probabilities: bool
) -> HeldOut:
    rows = Rows(design, frame if design.kept.all() else frame[design.kept], probabilities)
    y = truth(design)
    found = HeldOut({name: _no_guesses(design, design.n) for name in models}, np.zeros(design.n, bool), set())
    for name, model in models.items():
        single_rows = len(folds.labels) == design.n and folds.order != "time"
        if single_rows and one_fit_is_enough(model, design.formula):
            found.guess[name] = _from_one_fit(design)
    seconds: list[float] = []
    turns = hold_out(folds.fold, folds.order == "time")
    for k, train, test in progress(turns, "Cross-validating", len(folds.tested)):
        start = perf_counter()
        for name, model in models.items():
            if not np.isnan(found.guess[name][test.argmax()]).any():  # the one fit has given it
                continue
            try:
                found.guess[name][test], unseen = rows.predict(model, train, test)
                found.unseen[test] |= unseen
            except ValueError as error:
                if not is_constant(y[train]):
                    # An error in the user's own code keeps its traceback.
                    kind = InputError if isinstance(error, Mistake) else ValueError
                    raise kind(_failure(name, model, error, rows, folds, k, train)) from error
                found.guess[name][test] = constant_guess(design, y[train], int(test.sum()))
                found.constant.add(k)
        seconds.append(perf_counter() - start)
        if len(seconds) == TIMED_FOLDS and folds.kind in ("each row", "each group"):
            _refuse_a_long_wait(min(seconds) * (len(folds.tested) - TIMED_FOLDS) / 60, folds)
    return found


def _no_guesses(design: Design, rows: int) -> np.ndarray:
    return np.full((rows, len(design.classes)) if design.classes else rows, np.nan)


def _from_one_fit(design: Design) -> np.ndarray:
    """Each row's prediction from all the others; missing where that needs a fit of its own."""
    line = best_fit(design)
    leverage = line.leverage.to_numpy()
    leverage = np.where(leverage < MOST_LEVERAGE, leverage, np.nan)
    return design.y - left_out_residuals(line.residuals.to_numpy(), leverage)


def _refuse_a_long_wait(minutes: float, folds: Folds) -> None:
    if minutes > MAX_MINUTES:
        k = len(folds.tested)
        raise InputError(
            f"Leaving one out fits each model {k:,} times, which would take about {minutes:,.0f} minutes "
            f"here. Use fewer folds, such as folds=5. If you want to wait, write folds={k}."
        )


def _failure(
    name: str, model: Any, error: ValueError, rows: "Rows", folds: Folds, k: int, train: np.ndarray
) -> str:
    """Say whether the model is at fault, or only this fold's training rows."""
    every, n, left = np.ones(len(train), bool), len(train), int(train.sum())
    try:
        rows.predict(model, every, every)
    except ValueError as on_all_rows:
        return f"Model {name!r} failed. {on_all_rows}"
    cause = (
        f"Model {name!r} works on all {n:,} rows, but not on the {count(left, 'row')} left to train on "
        f"when {folds.name(k)} is held out."
    )
    if folds.order == "time":
        return f"{cause} {error} Fewer folds would also give the first fit more rows."
    if model is linear_regression and folds.kind == "rows" and left < len(rows.design.names) < n:
        return f'{cause} It has {len(rows.design.names)} coefficients. Use folds="loo", or fewer features.'
    return f"{cause} {error}"


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that are dealt into folds."""

    design: Design
    frame: pd.DataFrame
    probabilities: bool
    codes: dict[Variable, np.ndarray] = field(default_factory=dict)

    def predict(self, model: Any, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The model's guesses for the test rows, and which of those have a category that it never saw."""
        try:
            return self._predict(model, self.design.formula.text, self.frame, train, test)
        except ValueError as error:
            # A few rows of a sound column can look like identifiers, or like numbers stored as text. The
            # whole column has passed those checks, so ask again as a user would who means it.
            try:
                return self._predict(model, *self._vouched_for, train, test)
            except ValueError:
                raise error from None

    @cached_property
    def _vouched_for(self) -> tuple[str, pd.DataFrame]:
        """The formula with every column named, and the frame with its labels declared as categories."""
        formula, frame = self.design.formula, self.frame.copy(deep=False)
        for name in [*formula.target.columns, *formula.columns]:
            uses = [v.code for v in [formula.target, *formula.variables] if name in v.columns]
            # Declared, a column keeps the baseline of relevel() among its levels where no row has it.
            if holds_text(frame[name]) or all(map(RELEVELS.match, uses)):
                frame[name] = as_categories(frame[name])
        return formula.write(formula.terms), frame

    def _predict(
        self, model: Any, formula: str, frame: pd.DataFrame, train: np.ndarray, test: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        known, whole = frame.iloc[np.flatnonzero(train)], self.design.formula
        fitted = fit(model, formula, known, self.design)
        ask = partial(guesses, fitted, whole=self.design, probabilities=self.probabilities)
        # A model never sees the answers that it is tested on.
        questions = frame[test].drop(columns=list(set(whole.target.columns) - set(whole.columns)))
        lacking = self._lacking(fitted.design if isinstance(fitted, Result) else self.design, train, test)
        if not lacking:
            return ask(questions), np.zeros(len(questions), bool)
        flags = np.column_stack(list(lacking.values()))
        guess = _no_guesses(self.design, len(questions))
        for pattern in np.unique(flags, axis=0):
            alike = (flags == pattern).all(axis=1)
            columns = [name for name, lacked in zip(lacking, pattern, strict=True) if lacked]
            rows = questions[alike]
            guess[alike] = as_average_category(ask, rows, known[columns]) if columns else ask(rows)
        return guess, np.asarray(flags.any(axis=1))

    def _lacking(self, used: Design, train: np.ndarray, test: np.ndarray) -> dict[str, np.ndarray]:
        """For each column that has any, the test rows whose category is in no training row."""
        lacking: dict[str, np.ndarray] = {}
        for variable in used.formula.variables:
            feature = used.values[variable][0]
            true_or_false = feature.ordered and feature.levels == (False, True)  # both are always known
            if feature.levels and not true_or_false:
                codes = self._codes(variable)
                unseen = ~np.isin(codes[test], codes[train]) & ~np.isnan(codes[test])
                if unseen.any():
                    lacking |= {name: lacking.get(name, False) | unseen for name in variable.columns}
        return lacking

    def _codes(self, variable: Variable) -> np.ndarray:
        """Each row's category, as a number. A model with a formula of its own may bring other variables."""
        if variable in self.design.values:
            return self.design.values[variable][0].x
        if variable not in self.codes:
            self.codes[variable] = np.zeros(self.design.n)  # a column that the model made is its own affair
            if set(variable.columns) <= set(self.frame):
                alone = make_design(self.design.formula.write([(variable,)]), self.frame)
                self.codes[variable] = alone.series(alone.features[0].x).to_numpy()
        return self.codes[variable]


def as_average_category(
    ask: Callable[[pd.DataFrame], np.ndarray], rows: pd.DataFrame, known: pd.DataFrame
) -> np.ndarray:
    """Give each row every category in `known` in turn, and average the guesses by how common those are."""
    known = known.dropna().reset_index(drop=True)
    category = known.groupby(list(known), observed=True).ngroup().to_numpy()
    _, examples, counts = np.unique(category, return_index=True, return_counts=True)
    averages, step = [], max(1, ROWS_AT_ONCE // len(examples))
    for start in range(0, len(rows), step):
        some = rows.iloc[start : start + step]
        trials = some.iloc[np.repeat(np.arange(len(some)), len(examples))].reset_index(drop=True)
        for name in known:
            trials[name] = known[name].iloc[np.tile(examples, len(some))].reset_index(drop=True)
        answers = ask(trials)
        by_row = answers.reshape(len(some), len(examples), *answers.shape[1:])
        averages.append(np.average(by_row, axis=1, weights=counts))
    return np.concatenate(averages)
