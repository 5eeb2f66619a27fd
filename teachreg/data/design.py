"""A formula applied to a frame: the checked numbers that every algorithm starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from .checks import MAX_CATEGORIES, MAX_CELLS, MAX_FEATURES, at_most, check_size, listed, suggestion
from .columns import DATES, as_categories, as_frame, present, quoted, refuse_identifier, refuse_two_spellings
from .formula import FEWER, Formula, Term, Variable, parse, term_name
from .transforms import evaluate

INTERCEPT = "(Intercept)"
BLOCK = 2048  # rows of X made at a time, so that all of it is never in memory


@dataclass(frozen=True, eq=False)
class Feature:
    """One column of numbers. For a category, each number is a position in `levels`."""

    name: str
    x: np.ndarray
    levels: tuple[Any, ...] = ()
    ordered: bool = False
    dated: bool = False  # x counts days since 1970
    zoned: bool = False  # they had a time zone, and are now in UTC

    @cached_property
    def labels(self) -> list[str]:
        """The levels as R prints them."""
        return [
            str(v).upper() if isinstance(v, bool) else f"{v:.15g}" if isinstance(v, float) else str(v)
            for v in self.levels
        ]


Plan = list[tuple[int, str, tuple[tuple[Feature, int | None], ...]]]


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    index: pd.Index  # the labels of all the frame's rows
    kept: np.ndarray  # which of them have every value that the formula needs
    values: dict[Variable, list[Feature]] = field(repr=False)  # poly(x, 3) has three features, most have one
    memory: dict = field(repr=False)  # what the training rows showed: which are dates, scale()'s mean, ...

    @cached_property
    def n(self) -> int:
        return int(self.kept.sum())

    @property
    def n_dropped(self) -> int:
        return len(self.kept) - self.n

    @property
    def target(self) -> Feature:
        return self.values[self.formula.target][0]

    @property
    def classes(self) -> list[str]:
        """The target's categories; none if it is a number, or true and false, which R counts as 1 and 0."""
        return [] if self.target.levels == (False, True) and self.target.ordered else self.target.labels

    @cached_property
    def y(self) -> np.ndarray:
        """The target, for a method that needs a number that varies."""
        target = self.target
        if self.classes:
            raise ValueError(
                f"The target {target.name!r} holds categories ({listed(self.classes)}), and this method "
                "predicts a number. Choose a numeric target, or use decision_tree for classes."
            )
        if target.x.std() <= 2e-14 * abs(target.x.mean()):  # 0.1 + 0.2 and 0.3 differ only by rounding
            cause = "There is only one row" if self.n == 1 else f"The target {target.name!r} is constant"
            raise ValueError(f"{cause}, so there is no variation to explain. Use rows whose targets differ.")
        return target.x

    @property
    def features(self) -> list[Feature]:
        return [feature for variable in self.formula.variables for feature in self.values[variable]]

    def columns(self) -> Plan:
        """For each column of X: its term's position, its name, and the (feature, level) pairs to multiply."""
        return self._plan

    @cached_property
    def _plan(self) -> Plan:
        plan: Plan = []
        earlier: list[set[Variable]] = []
        baseline = self.formula.intercept
        for position, term in enumerate(self.formula.terms):
            choices: list[list[tuple[Feature, int | None]]] = []
            for variable in term:
                first, others = self.values[variable][0], set(term) - {variable}
                # R's rule: a category's first level is left out when the rest of the term is already there.
                covered = len(first.levels) > 1 and (not others or any(others <= t for t in earlier))
                if len(first.levels) > 1 and not baseline:  # the first category stands in for an intercept
                    covered, baseline = False, True
                levels = range(covered, len(first.levels))
                choices.append([(first, k) for k in levels] or [(f, None) for f in self.values[variable]])
            earlier.append(set(term))
            at_most(len(plan) + prod(map(len, choices)), MAX_FEATURES, "features", FEWER)
            for parts in (backwards[::-1] for backwards in product(*choices[::-1])):  # the first runs fastest
                name = ":".join(f.name + ("" if k is None else f.labels[k]) for f, k in parts)
                plan.append((position, name, parts))
        at_most(len(plan) * self.n, MAX_CELLS, "numbers (rows × features)", "Take a sample of the rows.")
        return plan

    @property
    def names(self) -> list[str]:
        """The names of the columns of X."""
        return [INTERCEPT] * self.formula.intercept + [name for _, name, _ in self.columns()]

    def matrix(self, rows: Any = slice(None)) -> np.ndarray:
        """The design matrix X: a column of ones, then the features, with categories as 0/1 columns."""
        plan, first = self.columns(), int(self.formula.intercept)
        X = np.ones((len(np.broadcast_to(0, self.n)[rows]), first + len(plan)), order="F")
        for j, (_, _, parts) in enumerate(plan, first):
            X[:, j] = reduce(np.multiply, [f.x[rows] if k is None else f.x[rows] == k for f, k in parts])
        return X

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """X in runs of rows, with the place of each run."""
        for start in range(0, max(self.n, 1), BLOCK):
            yield (rows := slice(start, start + BLOCK)), self.matrix(rows)

    def times(self, theta: np.ndarray, columns: Any = slice(None), centre: Any = 0) -> np.ndarray:
        """(X − centre) θ, where θ belongs to the given columns."""
        return np.concatenate([(X - centre)[:, columns] @ theta for _, X in self.blocks()])

    def only(self, terms: Sequence[Term]) -> "Design":
        """The same rows with fewer terms."""
        return replace(
            self, formula=replace(self.formula, terms=tuple(terms), text=self.formula.write(terms))
        )

    def rows(self, chosen: np.ndarray) -> "Design":
        """The same terms on the rows where `chosen` is true."""
        values = {v: [replace(f, x=f.x[chosen]) for f in features] for v, features in self.values.items()}
        return replace(self, index=self.index[self.kept][chosen], kept=chosen[chosen], values=values)

    def new(self, data: Any, target: bool = False) -> "Design":
        """Other rows, coded exactly as these were."""
        frame = as_frame(data, "test" if target else "The new data")
        variables = [self.formula.target] * target + self.formula.variables
        for name in (name for variable in variables for name in variable.columns):
            if name not in frame:
                raise ValueError(f"The new data has no column {name!r}. {suggestion(name, frame.columns)}")
        return _apply(self.formula, variables, frame, self)

    def series(self, values: np.ndarray) -> pd.Series:
        """One value for each kept row, labelled as in the frame, and missing for the other rows."""
        full = pd.Series(values, np.flatnonzero(self.kept), name=self.formula.target.name)
        return full.reindex(range(len(self.kept))).set_axis(self.index)

    @property
    def term_names(self) -> list[str]:
        return [term_name(term) for term in self.formula.terms]


def make_design(formula: str, data: Any) -> Design:
    if isinstance(data, str) and not isinstance(formula, str):
        raise TypeError('The formula comes first and the data second, as in ("y ~ x", data).')
    frame = as_frame(data)
    parsed = parse(formula, list(frame.columns))
    at_most(len(frame) * len(parsed.variables), MAX_CELLS, "numbers (rows × features)", "Take a sample.")
    design = _apply(parsed, [parsed.target, *parsed.variables], frame, None)
    if len(design.values[parsed.target]) > 1:
        raise ValueError(f"The target {parsed.target.name} is several columns. Predict one at a time.")
    return design


def _apply(formula: Formula, variables: list[Variable], frame: pd.DataFrame, fitted: Design | None) -> Design:
    has = {name: present(frame, name) for variable in variables for name in variable.columns}
    kept = np.logical_and.reduce([np.ones(len(frame), bool), *has.values()])
    if not kept.any() and (fitted is None or formula.target in variables):
        if not len(frame):
            raise ValueError("The data has no rows. Check the file, or the filter that made it.")
        worst = min(has, key=lambda name: has[name].sum())
        raise ValueError(
            f"Every row has a missing value: column {worst!r} lacks {(~has[worst]).sum():,} of "
            f"{len(frame):,}. Leave that column out, or fill it in."
        )
    memory, values = fitted.memory if fitted else {}, {}
    dates = {name for name in has if _holds_dates(frame[name], has[name], memory)}
    for variable in variables:
        known = fitted.values[variable][0] if fitted else None
        # As in R, a transform sees all the values of its own columns, before other columns' gaps drop rows.
        own = np.logical_and.reduce([has[name] for name in variable.columns])
        columns = [frame[name] if own.all() else frame[name][own] for name in variable.columns]
        if known and known.levels and variable.code == "_0":
            found = as_categories(columns[0].infer_objects())
        else:
            found = evaluate(variable.name, variable.code, columns, memory)
        found = found if kept.all() else found[kept[own]]
        if not fitted and variable.name in formula.dotted:
            refuse_identifier(variable.name, found)
        if not fitted and variable.code == "_0" and isinstance(found, pd.Categorical):
            refuse_two_spellings(variable.name, found)
        if isinstance(found, pd.Categorical) or (found.dtype == bool and (not known or known.levels)):
            values[variable] = [_category(variable, found, known)]
        else:
            dated = variable.code == "_0" and variable.name in dates
            values[variable] = _numeric(variable, np.asarray(found, float), frame, kept, known is None, dated)
    return Design(formula, frame.index, kept, values, memory)


def _holds_dates(column: pd.Series, filled: np.ndarray, memory: dict) -> bool:
    """Whether the column holds dates. New rows must agree on that with the training rows."""
    dated = pd.api.types.infer_dtype(column) in DATES
    if filled.any() and memory.setdefault(column.name, dated) != dated:
        raise ValueError(
            f"{column.name!r} held {'no ' * dated}dates in the training data, but here holds "
            f"{listed(map(str, column[filled][:2]))}. "
            + ("Give it values of the same kind." if dated else "Convert it with pd.to_datetime.")
        )
    return dated


def _category(variable: Variable, found: Any, known: Feature | None) -> Feature:
    name = variable.name
    if not isinstance(found, pd.Categorical):
        found = pd.Categorical(found, categories=[False, True], ordered=True)
    elif known is None:
        found = found.remove_unused_categories()
    if known is None:
        remedy = f"Group the rare ones, or leave {quoted(name)} out."
        at_most(len(found.categories), MAX_CATEGORIES, f"categories in {name!r}", remedy)
        return Feature(name, found.codes.astype(float), tuple(found.categories.tolist()), bool(found.ordered))
    if not known.levels:
        raise ValueError(
            f"{name!r} was numeric in the training data, but here holds {listed(found.unique())}."
        )
    position = {level: k for k, level in enumerate(known.levels)}
    position |= {label: k for k, label in enumerate(known.labels)}
    levels = found.categories.tolist()
    codes = np.array([position.get(v, position.get(str(v), -1)) for v in levels], float)[found.codes]
    if (codes < 0).any():
        raise ValueError(
            f"{name!r} has the category {listed(found[codes < 0].unique())}, which the model never saw, so "
            f"it has no prediction for it. It knows {listed(known.levels, 12)}. Correct or drop those rows, "
            "or group the rare categories."
        )
    return replace(known, x=codes)


def _numeric(
    variable: Variable, x: np.ndarray, frame: pd.DataFrame, kept: np.ndarray, training: bool, dated: bool
) -> list[Feature]:
    table = x[:, None] if x.ndim == 1 else x
    size = np.maximum(table.max(initial=0), -table.min(initial=0))
    if not np.isfinite(size):
        bad, source = ~np.isfinite(table).all(axis=1), variable.columns[-1]
        remedy = "Correct or drop those rows"
        if variable.code != "_0":
            remedy = "Drop those rows or change the transform: log needs values above 0, and log1p allows 0"
        raise ValueError(
            f"{variable.name} is infinite or undefined in {bad.sum():,} row(s), where {source!r} is "
            f"{listed(frame[source][kept][bad].unique())}. {remedy}."
        )
    check_size(variable.name, size if training else max(size, 1))
    several = table.shape[1] > 1
    zoned = dated and isinstance(frame[variable.name].dtype, pd.DatetimeTZDtype)
    names = [variable.name + str(j + 1) * several for j in range(table.shape[1])]
    return [Feature(name, x, dated=dated, zoned=zoned) for name, x in zip(names, table.T, strict=True)]
