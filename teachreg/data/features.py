"""Features, and the columns of X that a formula's terms make of them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from .checks import MAX_FEATURES, TOO_MANY_FEATURES, at_most
from .columns import level_label
from .formula import Formula, Variable

Rows: TypeAlias = slice | np.ndarray


@dataclass(frozen=True, eq=False)
class Feature:
    """One column of numbers. For a category, each number is a position in `levels`."""

    name: str
    x: np.ndarray
    levels: tuple[Hashable, ...] = ()
    ordered: bool = False
    dated: bool = False  # x counts days since 1970
    zoned: bool = False  # they had a time zone, and are now in UTC

    @cached_property
    def labels(self) -> list[str]:
        """The levels as R prints them."""
        return [
            str(level).upper() if isinstance(level, bool) else level_label(level) for level in self.levels
        ]


class Part(NamedTuple):
    """A feature's numbers or, with a level, the 0/1 column that says which rows have that level."""

    feature: Feature
    level: int | None = None

    @property
    def name(self) -> str:
        if self.level is None:
            return self.feature.name
        return self.feature.name + self.feature.labels[self.level]

    def on(self, rows: Rows) -> np.ndarray:
        x = self.feature.x[rows]
        return x if self.level is None else x == self.level


class MatrixColumn(NamedTuple):
    """A column of X is the product of one part from each variable of its term."""

    term: int  # its position in the formula
    name: str
    parts: tuple[Part, ...]

    def on(self, rows: Rows) -> np.ndarray:
        return reduce(np.multiply, [part.on(rows) for part in self.parts])


def matrix_columns(formula: Formula, values: Mapping[Variable, Sequence[Feature]]) -> list[MatrixColumn]:
    """The columns of X after the intercept, with R's names and in R's order."""
    columns: list[MatrixColumn] = []
    earlier: list[set[Variable]] = []
    has_baseline = formula.intercept
    for position, term in enumerate(formula.terms):
        choices = []
        for variable in term:
            features, rest = values[variable], set(term) - {variable}
            if len(features[0].levels) < 2:
                choices.append(_parts(features))
            elif not has_baseline:  # with all its levels, the first category stands in for an intercept
                choices.append(_parts(features))
                has_baseline = True
            elif not rest or any(rest <= other for other in earlier):
                # R's rule: a category's first level is left out when the rest of the term is already there.
                choices.append(_parts(features)[1:])
            else:
                choices.append(_parts(features))
        earlier.append(set(term))
        at_most(len(columns) + prod(map(len, choices)), MAX_FEATURES, TOO_MANY_FEATURES)
        for backwards in product(*reversed(choices)):  # so that the first variable runs fastest
            parts = backwards[::-1]
            columns.append(MatrixColumn(position, ":".join(part.name for part in parts), parts))
    return columns


def _parts(features: Sequence[Feature]) -> list[Part]:
    """One for each level of a category, or for each feature of a number."""
    first = features[0]
    if first.levels:
        return [Part(first, level) for level in range(len(first.levels))]
    return [Part(feature) for feature in features]
