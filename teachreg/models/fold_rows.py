"""Fit a model to some rows and predict others, whatever the training rows happen to lack."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data.columns import as_categories, holds_text
from ..data.design import Design, make_design
from ..data.formula import Variable
from .learners import Learner, fit, guesses
from .result import Result

ROWS_AT_ONCE = 100_000
RELEVELS = re.compile(r"relevel \( (\w+ \( _0 \)|_0) ,")


def no_guesses(design: Design, rows: int) -> np.ndarray:
    return np.full((rows, len(design.classes)) if design.classes else rows, np.nan)


class Tested(NamedTuple):
    guess: np.ndarray  # for the test rows
    unseen: np.ndarray  # which of them have a category that the model never saw
    ask: Callable[[pd.DataFrame], np.ndarray]  # the fitted model's guesses for any other rows


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that are dealt into folds. They are complete, so every model gets the same ones."""

    design: Design
    frame: pd.DataFrame
    probabilities: bool
    codes: dict[Variable, np.ndarray] = field(default_factory=dict)

    def predict(self, model: Learner, train: np.ndarray, test: np.ndarray) -> Tested:
        """Fit the model to the training rows, and ask it about the test rows."""
        try:
            return self._predict(model, self.design.formula.text, self.frame, train, test)
        except ValueError as error:
            # A few rows of a sound column can look like identifiers, or like numbers stored as text. The
            # whole column has passed those checks, so ask again as a user would who means it.
            try:
                return self._predict(model, *self._declared, train, test)
            except ValueError:
                raise error from None

    @cached_property
    def _declared(self) -> tuple[str, pd.DataFrame]:
        """The formula with every column named, and the frame with its labels declared as categories."""
        formula, frame = self.design.formula, self.frame.copy(deep=False)
        for name in [*formula.target.columns, *formula.columns]:
            uses = [v.code for v in [formula.target, *formula.variables] if name in v.columns]
            # Declared, a column keeps the baseline of relevel() among its levels where no row has it.
            if holds_text(frame[name]) or all(map(RELEVELS.match, uses)):
                frame[name] = as_categories(frame[name])
        return formula.write(formula.terms), frame

    def _predict(
        self, model: Learner, formula: str, frame: pd.DataFrame, train: np.ndarray, test: np.ndarray
    ) -> Tested:
        known = frame.iloc[np.flatnonzero(train)]
        fitted = fit(model, formula, known, self.design)
        ask = partial(guesses, fitted, whole=self.design, probabilities=self.probabilities)
        # A model never sees the answers that it is tested on.
        answers = set(self.design.formula.target.columns) - set(self.design.formula.columns)
        questions = frame[test].drop(columns=list(answers))
        lacking = self._lacking(fitted.design if isinstance(fitted, Result) else self.design, train, test)
        if not lacking:
            return Tested(ask(questions), np.zeros(len(questions), bool), ask)
        flags = np.column_stack(list(lacking.values()))
        guess = no_guesses(self.design, len(questions))
        for pattern in np.unique(flags, axis=0):
            alike = (flags == pattern).all(axis=1)
            columns = [name for name, lacked in zip(lacking, pattern, strict=True) if lacked]
            rows = questions[alike]
            guess[alike] = as_average_category(ask, rows, known[columns]) if columns else ask(rows)
        return Tested(guess, np.asarray(flags.any(axis=1)), ask)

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
