"""A formula applied to a frame: the checked numbers that every algorithm starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, InputTypeError
from ..language.messages import message
from .checks import MAX_CELLS, MAX_FEATURES, at_most, listed, suggestion
from .columns import Values, as_categories, as_frame, holds_dates, present
from .formula import TOO_MANY_FEATURES, Formula, Term, Variable, parse, term_name
from .formula.transforms import evaluate
from .gaps import Presence, complete, gaps_in, rows_used
from .screening import check_finite, own_columns, screen, usable_rows

TOO_MANY_CELLS = message(
    "There are {count:,} numbers (rows × features), which is over the limit of {limit:,}. "
    "Take a sample of the rows."
)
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
    kept: np.ndarray  # which of them have the values that the method needs
    values: dict[Variable, list[Feature]] = field(repr=False)  # poly(x, 3) has three features, most have one
    memory: dict = field(repr=False)  # what the training rows showed: which are dates, scale()'s mean, ...
    gaps: dict[str, int] = field(repr=False)  # how many of the rows that are left out each column lacks
    keeps_gaps: bool = False  # as trees do: a row needs only its target and one feature, and a gap is NaN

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
        return [] if self.target.levels == (False, True) and self.target.ordered else self.target.labels

    @cached_property
    def y(self) -> np.ndarray:
        """The target, for a method that needs a number that varies."""
        target = self.target
        if self.classes:
            raise InputError(
                f"The target {target.name!r} holds categories ({listed(self.classes)}), and this method "
                "predicts a number. Choose a numeric target, or use decision_tree for classes."
            )
        if target.x.std() <= 2e-14 * abs(target.x.mean()):  # 0.1 + 0.2 and 0.3 differ only by rounding
            if len(self.kept) == 1:
                raise InputError("There is only one row, so there is no variation to explain. Use more rows.")
            raise InputError(
                f"The target {target.name!r} is constant in the {self.rows_used}, so there is no variation "
                "to explain. Use rows whose targets differ."
            )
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
            at_most(len(plan) + prod(map(len, choices)), MAX_FEATURES, TOO_MANY_FEATURES)
            for parts in (backwards[::-1] for backwards in product(*choices[::-1])):  # the first runs fastest
                name = ":".join(f.name + ("" if k is None else f.labels[k]) for f, k in parts)
                plan.append((position, name, parts))
        at_most(len(plan) * self.n, MAX_CELLS, TOO_MANY_CELLS)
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
        return replace(self, index=self.index[self.kept][chosen], kept=chosen[chosen], values=values, gaps={})

    def new(self, data: Any, target: bool = False) -> "Design":
        """Other rows, coded exactly as these were."""
        frame = as_frame(data, "test" if target else "The new data")
        variables = [self.formula.target] * target + self.formula.variables
        for name in (name for variable in variables for name in variable.columns):
            if name not in frame:
                raise InputError(f"The new data has no column {name!r}. {suggestion(name, frame.columns)}")
        has = {name: present(frame, name) for variable in variables for name in variable.columns}
        for name, filled in has.items():
            _check_dates(frame[name], filled, self.memory[name])
        kept = usable_rows(self.formula, has, len(frame), self.keeps_gaps, target)
        if target and not kept.any():
            raise InputError(f"test has {rows_used(0, len(frame), gaps_in(has))}. Give it complete rows.")
        found = {}
        for variable in variables:
            columns = own_columns(variable, frame, has)
            if variable.is_column and self.values[variable][0].levels:
                found[variable] = as_categories(columns[0].infer_objects())
            else:
                found[variable] = evaluate(variable.name, variable.code, columns, self.memory)
                check_finite(
                    variable, found[variable], columns, kept[complete(has, variable.columns, len(frame))]
                )
        return _coded(self.formula, frame, has, kept, found, self.memory, self.keeps_gaps, self)

    def series(self, values: np.ndarray) -> pd.Series:
        """One value for each kept row, labelled as in the frame, and missing for the other rows."""
        full = pd.Series(values, np.flatnonzero(self.kept), name=self.formula.target.name)
        return full.reindex(range(len(self.kept))).set_axis(self.index)

    @property
    def term_names(self) -> list[str]:
        return [term_name(term) for term in self.formula.terms]


def make_design(formula: str, data: Any, keep_gaps: bool = False) -> Design:
    if isinstance(data, str) and not isinstance(formula, str):
        raise InputTypeError('The formula comes first and the data second, as in ("y ~ x", data).')
    frame = as_frame(data)
    parsed = parse(formula, list(frame.columns))
    at_most(len(frame) * len(parsed.variables), MAX_CELLS, TOO_MANY_CELLS)
    if not len(frame):
        raise InputError("The data has no rows. Check the file, or the filter that made it.")
    memory: dict = {}
    has, found = screen(parsed, frame, memory, keep_gaps)
    kept = usable_rows(parsed, has, len(frame), keep_gaps)
    design = _coded(parsed, frame, has, kept, found, memory, keep_gaps, None)
    if len(design.values[parsed.target]) > 1:
        raise InputError(f"The target {parsed.target.name} is several columns. Predict one at a time.")
    return design


def _coded(
    formula: Formula,
    frame: pd.DataFrame,
    has: Presence,
    kept: np.ndarray,
    found: dict[Variable, Values],
    memory: dict,
    keeps_gaps: bool,
    fitted: Design | None,
) -> Design:
    """Turn each variable's values on the kept rows into features."""
    values = {}
    for variable, own in found.items():
        known = fitted.values[variable] if fitted else None
        filled = complete(has, variable.columns, len(frame))
        if not known and isinstance(own, pd.Categorical):
            # As in rpart, a tree can predict for a category that it met only in rows with no target.
            knows_all = keeps_gaps and variable != formula.target
            own = own.set_categories(
                (own if knows_all else own[kept[filled]]).remove_unused_categories().categories
            )
        x = own if kept.all() else own[kept[filled]]
        if known and (not len(x) or np.isnan(known[0].x).all()):  # nothing to code, or nothing to code it by
            features = [replace(feature, x=np.full(len(x), np.nan)) for feature in known]
        elif isinstance(x, pd.Categorical) or (x.dtype == bool and (not known or known[0].levels)):
            features = [_category(variable, x, known[0] if known else None)]
        else:
            features = _numeric(variable, np.asarray(x, float), frame)
        values[variable] = [_with_gaps(feature, filled[kept]) for feature in features]
    lost = gaps_in({name: filled | kept for name, filled in has.items()})
    if keeps_gaps:  # a feature's gaps cost no row by themselves
        lost = {name: n for name, n in lost.items() if name in formula.target.columns} or lost
    return Design(formula, frame.index, kept, values, memory, lost, keeps_gaps)


def _with_gaps(feature: Feature, filled: np.ndarray) -> Feature:
    if filled.all():
        return feature
    x = np.full(len(filled), np.nan)
    x[filled] = feature.x
    return replace(feature, x=x)


def _check_dates(column: pd.Series, filled: np.ndarray, dated: bool) -> None:
    """New rows must agree with the training rows on whether a column holds dates."""
    if not filled.any() or holds_dates(column) == dated:
        return
    name, examples = column.name, listed(map(str, column[filled][:2]))
    if dated:
        raise InputError(
            f"{name!r} held dates in the training data, but here holds {examples}. "
            'Give it dates, as in pd.to_datetime("2024-03-15") after import pandas as pd.'
        )
    raise InputError(
        f"{name!r} held no dates in the training data, but here holds {examples}. "
        "Give it values of the same kind."
    )


def _category(variable: Variable, found: Any, known: Feature | None) -> Feature:
    name = variable.name
    if not isinstance(found, pd.Categorical):
        found = pd.Categorical(found, categories=[False, True], ordered=True)
    if known is None:
        return Feature(name, found.codes.astype(float), tuple(found.categories.tolist()), bool(found.ordered))
    if not known.levels:
        raise InputError(
            f"{name!r} was numeric in the training data, but here holds {listed(found.unique())}."
        )
    position = {level: k for k, level in enumerate(known.levels)}
    position |= {label: k for k, label in enumerate(known.labels)}
    levels = found.categories.tolist()
    codes = np.array([position.get(v, position.get(str(v), -1)) for v in levels], float)[found.codes]
    if (codes < 0).any():
        raise InputError(
            f"{name!r} has the category {listed(found[codes < 0].unique())}, which the model never saw, so "
            f"it has no prediction for it. It knows {listed(known.levels, 12)}. Correct or drop those rows, "
            "or group the rare categories."
        )
    return replace(known, x=codes)


def _numeric(variable: Variable, x: np.ndarray, frame: pd.DataFrame) -> list[Feature]:
    if x.ndim > 1 and x.shape[1] > 1:
        return [Feature(f"{variable.name}{j}", column) for j, column in enumerate(x.T, 1)]
    dated = variable.is_column and holds_dates(frame[variable.name])
    zoned = dated and isinstance(frame[variable.name].dtype, pd.DatetimeTZDtype)
    return [Feature(variable.name, x.reshape(len(x)), dated=dated, zoned=zoned)]
