"""A formula applied to a frame: the checked numbers that every algorithm starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError, InputTypeError
from ..language.messages import say
from ..numerics.tolerances import CONSTANT_TARGET
from .checks import MAX_CELLS, TOO_MANY_CELLS, at_most, listed
from .coding import code_new_rows, code_training_rows
from .columns import Frame, as_frame
from .features import Feature, MatrixColumn, Rows, matrix_columns
from .formula import Formula, Term, Variable, parse, term_name
from .gaps import rows_used
from .screening import Memory

__all__ = ["INTERCEPT", "Design", "Feature", "make_design"]

INTERCEPT = "(Intercept)"
BLOCK = 2048  # rows of X made at a time, so that all of it is never in memory
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    index: pd.Index  # the labels of all the frame's rows
    kept: np.ndarray  # which of them have the values that the method needs
    values: dict[Variable, list[Feature]] = field(repr=False)  # poly(x, 3) has three features, most have one
    memory: Memory = field(repr=False)
    gaps: dict[str, int] = field(repr=False)  # how many of the rows that are left out each column lacks
    keeps_gaps: bool = False  # as trees do: a row needs only its target and one feature, and a gap is NaN
    # The kept rows of the columns that `values` does not hold as they were, such as the x of poly(x, 3).
    originals: dict[str, pd.Series] = field(default_factory=dict, repr=False)

    @cached_property
    def n(self) -> int:
        return int(self.kept.sum())

    @property
    def n_dropped(self) -> int:
        return len(self.kept) - self.n

    @cached_property
    def n_with_gaps(self) -> int:
        """The rows that are kept although they lack a feature."""
        return int(np.logical_or.reduce([np.isnan(feature.x) for feature in self.features]).sum())

    @property
    def rows_used(self) -> str:
        """The rows used and left out, in words."""
        return rows_used(self.n, self.n_dropped, self.gaps)

    @property
    def target(self) -> Feature:
        return self.values[self.formula.target][0]

    @property
    def classes(self) -> list[str]:
        """The target's categories; none if it is a number, or true and false, which R counts as 1 and 0."""
        is_true_or_false = self.target.levels == (False, True) and self.target.ordered
        return [] if is_true_or_false else self.target.labels

    @cached_property
    def y(self) -> np.ndarray:
        """The target, for a method that needs a number that varies."""
        target = self.target
        if self.classes:
            raise InputError(
                say(
                    "The target {name!r} holds categories ({classes}), and this method predicts a number. "
                    "Choose a numeric target, or use decision_tree, random_forest or logistic_regression "
                    "for classes.",
                    name=target.name,
                    classes=listed(self.classes),
                )
            )
        if target.x.std() <= CONSTANT_TARGET * abs(target.x.mean()):
            if len(self.kept) == 1:
                raise InputError(
                    say("There is only one row, so there is no variation to explain. Use more rows.")
                )
            raise InputError(
                say(
                    "The target {name!r} is constant in the {rows}, so there is no variation to explain. "
                    "Use rows whose targets differ.",
                    name=target.name,
                    rows=self.rows_used,
                )
            )
        return target.x

    @property
    def features(self) -> list[Feature]:
        return [feature for variable in self.formula.variables for feature in self.values[variable]]

    def column(self, name: str) -> pd.Series:
        """One of the columns that the features are made from, on the kept rows, numbered from 0."""
        if name in self.originals:
            return self.originals[name]
        feature = self.values[Variable(name, "_0", (name,))][0]
        if not feature.levels:
            return pd.Series(feature.x, name=name, copy=True)
        codes = np.nan_to_num(feature.x, nan=-1).astype(int)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(feature.levels)), name=name)

    def columns(self) -> list[MatrixColumn]:
        """The columns of X after the intercept."""
        return self._columns

    @cached_property
    def _columns(self) -> list[MatrixColumn]:
        columns = matrix_columns(self.formula, self.values)
        at_most(len(columns) * self.n, MAX_CELLS, TOO_MANY_CELLS)
        return columns

    @property
    def names(self) -> list[str]:
        """The names of the columns of X."""
        names = [column.name for column in self.columns()]
        return [INTERCEPT, *names] if self.formula.intercept else names

    def matrix(self, rows: Rows = ALL) -> np.ndarray:
        """The design matrix X: a column of ones, then the features, with categories as 0/1 columns."""
        columns, first = self.columns(), 1 if self.formula.intercept else 0
        n_chosen = len(np.broadcast_to(0, self.n)[rows])  # counts them without making all n rows
        X = np.ones((n_chosen, first + len(columns)), order="F")
        for j, column in enumerate(columns, first):
            X[:, j] = column.on(rows)
        return X

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """X in runs of rows, with the place of each run."""
        for start in range(0, max(self.n, 1), BLOCK):
            rows = slice(start, start + BLOCK)
            yield rows, self.matrix(rows)

    def times(
        self, theta: np.ndarray, columns: slice | np.ndarray | list[int] = ALL, centre: np.ndarray | float = 0
    ) -> np.ndarray:
        """(X − centre) θ, where θ belongs to the given columns."""
        return np.concatenate([(X - centre)[:, columns] @ theta for _, X in self.blocks()])

    def only(self, terms: Sequence[Term]) -> "Design":
        """The same rows with fewer terms."""
        formula = replace(self.formula, terms=tuple(terms), text=self.formula.write(terms))
        return replace(self, formula=formula)

    def rows(self, chosen: np.ndarray) -> "Design":
        """The same terms on the rows where `chosen` is true."""
        values = {
            variable: [replace(feature, x=feature.x[chosen]) for feature in features]
            for variable, features in self.values.items()
        }
        index = self.index[self.kept][chosen]
        originals = {name: column[chosen].reset_index(drop=True) for name, column in self.originals.items()}
        kept = np.ones(len(index), bool)
        return replace(self, index=index, kept=kept, values=values, gaps={}, originals=originals)

    def new(self, data: Frame, target: bool = False) -> "Design":
        """Other rows, coded exactly as these were."""
        frame = as_frame(data, "test" if target else say("The new data"))
        kept, values, gaps = code_new_rows(
            self.formula, frame, self.values, self.memory, self.keeps_gaps, target
        )
        originals = _originals(self.formula, frame, kept, self.memory)
        return replace(self, index=frame.index, kept=kept, values=values, gaps=gaps, originals=originals)

    def series(self, values: np.ndarray) -> pd.Series:
        """One value for each kept row, labelled as in the frame, and missing for the other rows."""
        full = pd.Series(values, np.flatnonzero(self.kept), name=self.formula.target.name)
        return full.reindex(range(len(self.kept))).set_axis(self.index)

    @property
    def term_names(self) -> list[str]:
        return [term_name(term) for term in self.formula.terms]


def make_design(formula: str, data: Frame, keep_gaps: bool = False) -> Design:
    if isinstance(data, str) and not isinstance(formula, str):
        raise InputTypeError(say('The formula comes first and the data second, as in ("y ~ x", data).'))
    frame = as_frame(data)
    parsed = parse(formula, list(frame.columns))
    at_most(len(frame) * len(parsed.variables), MAX_CELLS, TOO_MANY_CELLS)
    if not len(frame):
        raise InputError(say("The data has no rows. Check the file, or the filter that made it."))
    memory = Memory()
    kept, values, gaps = code_training_rows(parsed, frame, memory, keep_gaps)
    if len(values[parsed.target]) > 1:
        raise InputError(
            say("The target {name} is several columns. Predict one at a time.", name=parsed.target.name)
        )
    originals = _originals(parsed, frame, kept, memory)
    return Design(parsed, frame.index, kept, values, memory, gaps, keep_gaps, originals)


def _originals(
    formula: Formula, frame: pd.DataFrame, kept: np.ndarray, memory: Memory
) -> dict[str, pd.Series]:
    as_they_were = {variable.name for variable in formula.variables if variable.is_column} - memory.dated
    return {
        name: pd.Series(frame[name].array[kept], name=name)
        for name in formula.columns
        if name not in as_they_were
    }
