"""Ladders of models, from stiff to flexible. All of a ladder's levels are fitted to a sample at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..algorithms.tree import Rules, grow
from ..data.design import BLOCK, Design, Feature
from ..data.formula import Variable
from ..data.formula.operands import State
from ..data.formula.transforms import FUNCTIONS
from ..numerics.factoring import triangle
from ..numerics.nodes import LEAF, Features, Tree
from ..numerics.splines import even_knots, natural_splines
from .threads import one_thread
from .tree_inputs import tree_features

Kind: TypeAlias = Literal["polynomial", "spline", "tree"]

# A direction of the scaled columns that is this much shorter than the longest is only rounding error.
NO_DIRECTION = 1e-11
CELLS_AT_ONCE = 200_000  # of the features, for trees that are grown together


class Sample(NamedTuple):
    rows: np.ndarray  # to fit to; a row may come more than once
    Y: np.ndarray  # [version, row of the data]: one or more versions of the target


@dataclass(frozen=True, eq=False)
class Ladder:
    kind: Kind
    places: Design  # where predictions are wanted: the n rows of the data, and then any others
    n: int
    variable: Variable  # the one that a polynomial or a spline bends
    top: int  # the degree, df or depth runs from 0 to this

    def predictions(self, samples: Sequence[Sample]) -> Iterator[np.ndarray]:
        """For each version of each sample's target in turn, its fits as [level, place]."""
        if self.kind == "tree":
            yield from self._trees(samples)
            return
        same_for_all = self._with_polynomials() if self.kind == "polynomial" else None
        for sample in samples:
            yield from _least_squares(*(same_for_all or self._with_splines(sample.rows)), sample)

    def _with_polynomials(self) -> tuple[Design, list[list[int]]]:
        x = self.places.values[self.variable][0].x
        state: State = {}
        x = (x - x[: self.n].mean()) / x[: self.n].std()
        FUNCTIONS["poly"](x[: self.n], self.top, state=state)
        powers = _features(np.asarray(FUNCTIONS["poly"](x, self.top, state=state)))
        return self._bent([powers[:degree] for degree in range(self.top + 1)])

    def _with_splines(self, rows: np.ndarray) -> tuple[Design, list[list[int]]]:
        """As ns(x, df) does, each sample places its own knots. One that falls on an end is left out."""
        x = self.places.values[self.variable][0].x
        seen = x[rows] if np.ptp(x[rows]) else x
        ends = seen.min(), seen.max()
        bases: list[list[Feature]] = [[]]
        for df in range(1, self.top + 1):
            knots = even_knots(seen, df - 1)
            bases.append(_features(natural_splines(x, knots[(ends[0] < knots) & (knots < ends[1])], ends)))
        return self._bent(bases)

    def _bent(self, bases: list[list[Feature]]) -> tuple[Design, list[list[int]]]:
        """One design with every level's basis in place of the variable, and the columns of each level."""
        every = list(dict.fromkeys(feature for basis in bases for feature in basis))
        design = replace(self.places, values=self.places.values | {self.variable: every})
        made_of = [set(), *({part.feature for part in column.parts} for column in design.columns())]
        others = [set(every) - set(basis) for basis in bases]
        return design, [[j for j, own in enumerate(made_of) if not own & other] for other in others]

    def _trees(self, samples: Sequence[Sample]) -> Iterator[np.ndarray]:
        """A tree that is cut off at a depth is the tree grown to that depth, so each is grown only once."""
        features = tree_features(self.places)
        rules = Rules(cp=0, minsplit=2, minbucket=1, maxdepth=self.top)
        versions = [(sample.rows, y) for sample in samples for y in sample.Y]
        together = max(1, CELLS_AT_ONCE // features.X.size)
        for start in range(0, len(versions), together):
            some = versions[start : start + together]
            # Each tree has its own target, so each gets its own copy of the rows.
            X = features.X[:, : self.n]
            copies = Features(np.tile(X, len(some)) if len(some) > 1 else X, features.levels)
            drawn = [rows + k * self.n for k, (rows, _) in enumerate(some)]
            forest = grow(copies, np.concatenate([y for _, y in some])[None], drawn, rules)
            yield from _at_each_depth(forest, len(some), features, self.top)


def _features(basis: np.ndarray) -> list[Feature]:
    return [Feature("", column) for column in np.ascontiguousarray(basis.T)]


@one_thread
def _least_squares(design: Design, levels: list[list[int]], sample: Sample) -> np.ndarray:
    """[version, level, place]. One QR of all the columns serves every level and every version."""
    rows, Y = sample
    first = design.matrix(rows[:BLOCK])
    centre, width = np.append(0, first[:, 1:].mean(axis=0)), first.shape[1]  # centring saves digits
    R = np.empty((0, width + len(Y)))
    for start in range(0, len(rows), BLOCK):
        some = rows[start : start + BLOCK]
        R = triangle(np.vstack([R, np.column_stack([design.matrix(some) - centre, Y[:, some].T])]))
    R, rotated = R[:width, :width], R[:width, width:]
    length = np.linalg.norm(R, axis=0)
    length[length <= NO_DIRECTION * np.abs(centre)] = np.inf  # a constant column gets no coefficient
    theta = np.zeros((len(Y), len(levels), width))
    for k, own in enumerate(levels):
        theta[:, k, own] = np.linalg.lstsq(R[:, own] / length[own], rotated, NO_DIRECTION)[0].T / length[own]
    fits = np.empty((len(Y), len(levels), design.n))
    for places, X in design.blocks():
        fits[:, :, places] = theta @ (X - centre).T
    return fits


def _at_each_depth(forest: Tree, trees: int, features: Features, top: int) -> np.ndarray:
    """[tree, depth, place]: the mean of the node that each place has reached."""
    at, places = np.arange(trees).repeat(features.n), np.tile(np.arange(features.n), trees)
    means = np.empty((trees, top + 1, features.n))
    for depth in range(top + 1):
        means[:, depth] = forest.mean[at, 0].reshape(trees, -1)
        going = np.flatnonzero(forest.feature[at] != LEAF)
        at[going] = forest.step(at[going], features, places[going], Tree.larger_side)
    return means
