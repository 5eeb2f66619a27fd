"""One level of a growing tree: which rows are in each of its nodes.

A *draw* is a row in one tree's sample. It stands for all the copies of that row in a bootstrap sample, since
no cut can part them. The samples of several trees can grow side by side, so that NumPy has long arrays to
work on.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .cuts import NumberCuts, Tally
from .nodes import ABOVE, BELOW, LEAF, UNDECIDED, Features, Splits, Stop, Surrogates, Tree
from .sample import Sample
from .scan import Scan

UNITS = 2.0**61  # into which a node's largest possible sum is cut, so that it fits in 64 bits


class Part(NamedTuple):
    """One level of a tree's table."""

    columns: dict[str, np.ndarray]
    surrogates: Surrogates


class Level:
    def __init__(
        self, sample: Sample, draws: np.ndarray, node: np.ndarray, lineup: np.ndarray, depth: int, first: int
    ) -> None:
        self.sample, self.features, self.depth = sample, sample.features, depth
        self.first = first  # the place of its first node in the tree's table
        self.draws, self.node = draws, node  # the draws that have come this far, and the node of each
        self._lineup, self.size = lineup, len(lineup)  # the nodes, in the order of the sorted lines
        if not self.size:
            return
        self.rows = sample.rows.take(draws)
        self._copies = None if sample.copies is None else sample.copies.take(draws).astype(float)
        self._distinct = np.bincount(node)
        self.n = self._distinct if self._copies is None else np.bincount(node, self._copies).astype(np.intp)

        # Measuring from one of the node's own values keeps the digits of large ones, and equal ones equal.
        y, origin = sample.Y.take(draws, axis=1), np.zeros((len(sample.Y), self.size))
        if not sample.of_classes:
            for own, values in zip(origin, y, strict=True):
                own[node] = values
            y -= origin.take(node, axis=1)
        total = np.array([self.sum(values) for values in y])
        shift = total / self.n
        y -= shift.take(node, axis=1)
        self.mean = (origin + shift).T
        self._residual = y if self._copies is None else y * self._copies
        squares = y * self._residual
        self.deviance = np.bincount(node, squares.sum(axis=0) if len(y) > 1 else squares[0])  # or n × Gini
        self.risk = self.n - total.max(axis=0, initial=0) if sample.of_classes else self.deviance
        self._scan: Scan | None = None

    @classmethod
    def of_roots(cls, features: Features, Y: np.ndarray, samples: Sequence[np.ndarray]) -> "Level":
        sample = Sample(features, Y, samples)
        return cls(sample, np.arange(len(sample.rows)), sample.root, np.arange(len(samples)), 0, 0)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """The sum over each node's rows, given a value for each of its draws."""
        return np.bincount(self.node, values if self._copies is None else values * self._copies, self.size)

    def for_all_draws(self, values: np.ndarray) -> np.ndarray:
        """The same values, placed so that a draw's number finds them."""
        if len(self.draws) == len(self.sample.rows):
            return values
        everywhere = np.zeros((*values.shape[:-1], len(self.sample.rows)), values.dtype)
        for placed, own in zip(np.atleast_2d(everywhere), np.atleast_2d(values), strict=True):
            placed[self.draws] = own
        return everywhere

    def candidates(self, offered: np.ndarray) -> Iterator[NumberCuts | Tally]:
        """The `offered` [feature, node]: numbers as cuts, and categories as tallies.

        A node that is offered nothing in the level's first search is left out of any later one.
        """
        searched = np.asarray(offered.any(axis=0))
        if not np.count_nonzero(searched):
            return
        if self.features.numbers.size:
            self._scan = self._scan or self._scan_of(searched)
            yield from self._scan.cuts(offered)
        for feature in self.features.categories:
            if offered[feature].any():
                yield self._tally(feature, offered[feature])

    def _scan_of(self, searched: np.ndarray) -> Scan:
        if self.depth or not searched.all():
            side = searched.astype(np.int8)
            side[:: 2 if self.depth else 1] *= BELOW  # children come in pairs
            self.sample.sorted.part(self.for_all_draws(side.take(self.node)))
        nodes = self._lineup[searched.take(self._lineup)]
        # Whole numbers add up exactly, and far quicker. No sum of residuals is above √(n × deviance).
        unit = np.sqrt(self.deviance) * np.sqrt(self.n) / UNITS + (self.deviance == 0)
        in_units = self.for_all_draws((self._residual / unit.take(self.node)).astype(np.int64))
        return Scan(self.sample, nodes, self._distinct.take(nodes), in_units, unit.take(nodes))

    def _tally(self, feature: int, offered: np.ndarray) -> Tally:
        x = self.features.X[feature].take(self.rows)
        (counted,) = (offered.take(self.node) & (x == x)).nonzero()
        start = (offered.cumsum() - 1) * self.features.levels[feature]
        return Tally(
            self.features,
            feature,
            node=offered.nonzero()[0],
            cell=start.take(self.node.take(counted)) + x.take(counted).astype(np.intp),
            draws=self.draws.take(counted),
            copies=None if self._copies is None else self._copies.take(counted),
            residual=self._residual.take(counted, axis=1),
        )

    def sides(self, splits: Splits) -> np.ndarray:
        """The side of its node's split on which each draw lies; UNDECIDED at a gap, and in a leaf."""
        split = splits.feature != LEAF
        if not np.count_nonzero(split):
            return np.zeros(len(self.draws), np.int8)
        return splits.answers(self.node, self.features, self.rows) * split.take(self.node)

    def with_gaps(self, side: np.ndarray) -> np.ndarray:
        """Which nodes have a draw that is UNDECIDED."""
        found = np.zeros(self.size, bool)
        found[self.node.take((side == UNDECIDED).nonzero()[0])] = True
        return found

    def majority(self, side: np.ndarray) -> np.ndarray:
        """The side on which most of each node's rows lie; UNDECIDED at a tie."""
        return np.sign(self.sum(side)).astype(np.int8)

    def by_surrogates(self, side: np.ndarray, surrogates: Surrogates) -> np.ndarray:
        if len(surrogates.node):
            side = side.copy()
            surrogates.decide(side, self.first + self.node, self.features, self.rows)
        return side

    def children(self, splits: Splits, side: np.ndarray) -> "Level":
        """The next level. A draw that is still UNDECIDED stays behind, as in rpart."""
        split = splits.feature != LEAF
        parents = self._lineup[split.take(self._lineup)]
        (going,) = (side != UNDECIDED).nonzero()
        first_child = _first_child(split)
        child = first_child.take(self.node.take(going)) + (side.take(going) == ABOVE)
        below = first_child.take(parents)
        lineup = np.concatenate([below, below + 1])
        return Level(
            self.sample, self.draws.take(going), child, lineup, self.depth + 1, self.first + self.size
        )

    def table(self, splits: Splits, stop: np.ndarray, majority: np.ndarray, surrogates: Surrogates) -> Part:
        """This level's part of the tree."""
        own = {"n": self.n, "mean": self.mean, "risk": self.risk, "stop": stop, "majority": majority}
        return Part(vars(splits) | own, surrogates)


def _first_child(split: np.ndarray) -> np.ndarray:
    return 2 * split.cumsum(dtype=np.intp) - 2


def whole_tree(levels: Sequence[Part]) -> Tree:
    first = levels[0]
    columns = {name: np.concatenate([level.columns[name] for level in levels]) for name in first.columns}
    split, stop = columns["feature"] != LEAF, columns["stop"]
    columns["stop"] = np.where((stop == Stop.NONE) & ~split, Stop.NO_GAIN, stop).astype(np.int8)
    found = [level.surrogates for level in levels if len(level.surrogates.node)]
    return Tree(
        **columns,
        child=len(first.columns["n"]) + _first_child(split),
        surrogates=Surrogates.joined(found) if found else first.surrogates,
    )
