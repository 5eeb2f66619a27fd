"""One level of a growing tree: which rows are in each of its nodes.

A *draw* is one row's place in a sample. A bootstrap sample draws some rows twice, and the samples of several
trees can grow side by side, so that NumPy has long arrays to work on. In the order of a number, one draw
stands for all the copies of its row in its tree, since no cut can part them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from .cuts import Counts, NumberCuts, Tally
from .nodes import ABOVE, BELOW, LEAF, UNDECIDED, Features, Splits, Stop, Surrogates, Tree
from .runs import Runs
from .sorting import NOT_DRAWN, Sorted, in_blocks


@dataclass(frozen=True, eq=False)
class Sample:
    features: Features
    rows: np.ndarray  # of each draw
    group: np.ndarray  # of each draw: its tree, or 0 for all if the trees have no rows in common
    Y: np.ndarray  # [row of Y, draw]

    @cached_property
    def of_classes(self) -> bool:
        """Whether Y has a 0/1 row for each class. Boosting's residuals have a row a class, and sum to 0."""
        return len(self.Y) > 1 and bool((self.Y.sum(axis=0) == 1).all())

    @cached_property
    def draw_of(self) -> np.ndarray:
        """[group, row]: the draw that stands for the row. One more column, for gaps, is never drawn."""
        draw_of = np.full((self.group[-1] + 1, self.features.n + 1), NOT_DRAWN, np.intp)
        draw_of[self.group, self.rows] = np.arange(len(self.rows))
        return draw_of

    @cached_property
    def copies(self) -> np.ndarray | None:
        """How many draws each one stands for, which may be 0. None if no tree has a row twice."""
        copies = np.bincount(self.draw_of[self.group, self.rows], minlength=len(self.rows))
        return None if copies.all() else copies.astype(np.int32)  # whole numbers add up far quicker

    @cached_property
    def blocks(self) -> list[Sorted | int]:
        return list(in_blocks(self.features, self.draw_of, len(self.rows)))


class Level:
    def __init__(self, sample: Sample, draws: np.ndarray, node: np.ndarray, depth: int, first: int) -> None:
        self.sample, self.features, self.depth = sample, sample.features, depth
        self.first = first  # the place of its first node in the tree's table
        self.draws, self.node = draws, node  # the draws that have come this far, and the node of each
        self.rows = sample.rows.take(draws)
        self.n = np.bincount(node)
        self.size = len(self.n)

        # Measuring from one of the node's own values keeps the digits of large ones, and equal ones equal.
        y, origin = sample.Y.take(draws, axis=1), np.zeros((len(sample.Y), self.size))
        if not sample.of_classes:
            for own, values in zip(origin, y, strict=True):
                own[node] = values
            y -= origin.take(node, axis=1)
        total = np.array([self.sum(values) for values in y])
        residual = y - (total / self.n).take(node, axis=1)
        self.mean = (origin + total / self.n).T
        self.deviance = self.sum((residual**2).sum(axis=0))  # for classes, n × Gini
        self.risk = self.n - total.max(axis=0, initial=0) if sample.of_classes else self.deviance
        self._own_residual = residual
        self._counted: tuple[np.ndarray, Counts] | None = None

    @classmethod
    def of_roots(cls, features: Features, Y: np.ndarray, samples: Sequence[np.ndarray]) -> "Level":
        rows = np.concatenate(samples)
        node = np.arange(len(samples)).repeat([len(sample) for sample in samples])
        apart = all(one.max() < other.min() for one, other in pairwise(samples))
        group = np.zeros_like(node) if apart else node
        return cls(Sample(features, rows, group, Y.take(rows, axis=1)), np.arange(len(rows)), node, 0, 0)

    @cached_property
    def _residual(self) -> np.ndarray:
        """[row of Y, draw]: y − ȳ."""
        return np.array([self.for_all_draws(values) for values in self._own_residual])

    @cached_property
    def _residual_of_copies(self) -> np.ndarray:
        return self._residual if self.sample.copies is None else self._residual * self.sample.copies

    @cached_property
    def _distinct(self) -> np.ndarray:
        """How many different rows each node has."""
        copies = self.sample.copies
        return self.n if copies is None else self.sum(copies.take(self.draws) > 0).astype(np.intp)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """The sum in each node, given a value for each of its draws."""
        return np.bincount(self.node, values, self.size)

    def for_all_draws(self, values: np.ndarray, otherwise: int = 0) -> np.ndarray:
        """The same values, placed so that a draw's number finds them."""
        if len(self.draws) == len(self.sample.rows):
            return values
        everywhere = np.full(len(self.sample.rows), otherwise, values.dtype)
        everywhere[self.draws] = values
        return everywhere

    def candidates(self, offered: np.ndarray) -> Iterator[NumberCuts | Tally]:
        """The `offered` [feature, node] in order: numbers as cuts, and categories as tallies."""
        if not offered.any():
            return
        node_of = self.for_all_draws(self.node, self.size)
        live = node_of < self.size
        for block in self.sample.blocks:
            if isinstance(block, Sorted):
                block.forget(live, len(self.draws))
                wanted = offered[block.features]
                if wanted.any() and (cuts := self._cuts(block, node_of, wanted)):
                    yield cuts
            elif offered[block].any():
                yield self._tally(block, offered[block])

    def _cuts(self, block: Sorted, node_of: np.ndarray, wanted: np.ndarray) -> NumberCuts | None:
        (pairs,) = wanted.ravel().nonzero()
        member = pairs // self.size
        node = pairs - member * self.size
        order, run = block.by_node(node_of, wanted)
        if not order.size:
            return None
        if block.has_gaps:
            sizes = np.bincount(run, minlength=len(node))[: len(node)]
            member, node, runs = member[sizes > 0], node[sizes > 0], Runs(sizes[sizes > 0])
        else:
            runs = Runs(self._distinct.take(node))
        draws = block.draws.take(order)
        copies = None if self.sample.copies is None else self.sample.copies.take(draws)
        n = self._counts(runs) if copies is None else Counts.after_each_row(runs, copies)
        residual = self._residual_of_copies.take(draws, axis=1)
        if block.has_gaps:  # the rows that have the feature have a mean of their own
            mean = runs.spread(runs.sum(residual) / n.left.take(runs.lasts))
            residual -= mean if copies is None else mean * copies
        parts_values: np.ndarray | bool = True
        if block.value is not None:
            value = block.value.take(order)
            parts_values = np.append(value[:-1] != value[1:], False)
        return NumberCuts(
            self.features,
            feature=block.features.take(member),
            node=node,
            runs=runs,
            n=n,
            left_sum=runs.running_sum(residual),
            parts_values=parts_values,
            draws=draws,
            copies=1 if copies is None else copies,
            rows=self.sample.rows,
        )

    def _counts(self, runs: Runs) -> Counts:
        """Features with no gaps have runs of the same sizes, and so share their counts."""
        if self._counted is None or not np.array_equal(self._counted[0], runs.sizes):
            self._counted = runs.sizes, Counts.after_each_row(runs)
        return self._counted[1]

    def _tally(self, feature: int, offered: np.ndarray) -> Tally:
        x = self.features.X[feature].take(self.rows)
        counted = np.flatnonzero(offered[self.node] & ~np.isnan(x))
        place = offered.cumsum() - 1
        cell = place[self.node[counted]] * self.features.levels[feature] + x[counted].astype(int)
        return Tally(
            self.features, feature, np.flatnonzero(offered), cell, self.draws[counted], self._residual
        )

    def sides(self, splits: Splits) -> np.ndarray:
        """The side of its node's split on which each draw lies; UNDECIDED at a gap, and in a leaf."""
        return splits.answers(self.node, self.features, self.rows) * (splits.feature != LEAF)[self.node]

    def with_gaps(self, side: np.ndarray) -> np.ndarray:
        """Which nodes have a draw that is UNDECIDED."""
        return np.bincount(self.node[side == UNDECIDED], minlength=self.size) > 0

    def majority(self, side: np.ndarray) -> np.ndarray:
        """The side on which most of each node's draws lie; UNDECIDED at a tie."""
        return np.sign(self.sum(side)).astype(np.int8)

    def by_surrogates(self, side: np.ndarray, surrogates: Surrogates) -> np.ndarray:
        side = side.copy()
        if len(surrogates.node):
            surrogates.decide(side, self.first + self.node, self.features, self.rows)
        return side

    def children(self, splits: Splits, side: np.ndarray) -> "Level":
        """The next level. A draw that is still UNDECIDED stays behind, as in rpart."""
        going = np.flatnonzero((side == BELOW) | (side == ABOVE))
        child = _first_child(splits).take(self.node.take(going)) + (side.take(going) == ABOVE)
        return Level(self.sample, self.draws.take(going), child, self.depth + 1, self.first + self.size)

    def table(self, splits: Splits, stop: np.ndarray, majority: np.ndarray, surrogates: Surrogates) -> Tree:
        """This level's part of the tree."""
        return Tree(
            **vars(splits),
            n=self.n,
            mean=self.mean,
            risk=self.risk,
            stop=np.where((stop == Stop.NONE) & (splits.feature == LEAF), Stop.NO_GAIN, stop).astype(np.int8),
            child=self.first + self.size + _first_child(splits),
            majority=majority,
            surrogates=surrogates,
        )


def _first_child(splits: Splits) -> np.ndarray:
    return 2 * (splits.feature != LEAF).cumsum() - 2


def whole_tree(levels: Sequence[Tree]) -> Tree:
    tree, found = Tree.joined(levels), [level.surrogates for level in levels if len(level.surrogates.node)]
    return replace(tree, surrogates=Surrogates.joined(found)) if found else tree
