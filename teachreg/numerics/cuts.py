"""Every place at which some nodes could be cut, with what lies to the left of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .nodes import ABOVE, BELOW, LEAF, Features, Questions, Splits
from .runs import Runs
from .tolerances import NO_GAIN, TIED_CLASS_MEANS, TIED_GAINS


@dataclass(frozen=True, eq=False)
class Counts:
    """The rows on either side of each cut."""

    left: np.ndarray
    right: np.ndarray

    @classmethod
    def after_each_row(cls, runs: Runs, copies: np.ndarray | None = None) -> "Counts":
        if copies is None:
            so_far = np.arange(1, runs.lasts[-1] + 2, dtype=np.int32)
        else:
            so_far = copies.cumsum(dtype=np.int32)
        at_end = so_far.take(runs.lasts)
        before = np.concatenate([[0], at_end[:-1]], dtype=np.int32)
        return cls((so_far - runs.spread(before)).astype(float), (runs.spread(at_end) - so_far).astype(float))


@dataclass(frozen=True, eq=False)
class Cuts:
    """A run of cuts for each (feature, node) pair. Only rows that have the feature count."""

    features: Features
    feature: np.ndarray  # of each run
    node: np.ndarray
    runs: Runs
    n: Counts
    left_sum: np.ndarray  # [row of Y, cut]: Σ(y − ȳ) over the rows to the left
    parts_values: np.ndarray | bool  # no cut can part equal values

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        """The cut at one position in each of some runs."""
        raise NotImplementedError

    def _no_sides(self, count: int) -> np.ndarray:
        return np.zeros((count, self.features.levels.max()), np.int8)


@dataclass(frozen=True, eq=False)
class NumberCuts(Cuts):
    """A cut after each row, in the order of the feature."""

    draws: np.ndarray
    copies: np.ndarray | int  # of its row, that each of these draws stands for
    rows: np.ndarray  # of the sample's draws

    def neighbours(self, runs: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values on either side of some cuts."""
        feature = self.feature.take(runs)
        low, high = (self.features.at(feature, self.rows.take(self.draws.take(k))) for k in (at, at + 1))
        return low, high

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        low, high = self.neighbours(runs, at)
        midway = (low + high) / 2
        midway = np.where(midway > low, midway, high)  # two floats may have none between them
        return Questions(self.feature[runs], midway, self._no_sides(len(runs)))


@dataclass(frozen=True, eq=False)
class CategoryCuts(Cuts):
    """A cut after each category, in an order that is each node's own."""

    order: np.ndarray  # [run, place]: the category there
    met: np.ndarray  # [run, category]: whether the node has it

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        place, levels = self.order[runs].argsort(axis=1), self.order.shape[1]
        side = self._no_sides(len(runs))
        side[:, :levels] = np.where(place > at[:, None] % levels, ABOVE, BELOW) * self.met[runs]
        return Questions(self.feature[runs], np.zeros(len(runs)), side)


@dataclass(frozen=True, eq=False)
class Tally:
    """One category feature, counted in some nodes."""

    features: Features
    feature: int
    node: np.ndarray
    cell: np.ndarray  # of each draw that counts: its node's place × the categories + its category
    draws: np.ndarray
    residual: np.ndarray  # of all the sample's draws

    def sum(self, values: np.ndarray | None) -> np.ndarray:
        """[node, category]: the sum of the draws' values, or else their number."""
        shape = len(self.node), self.features.levels[self.feature]
        weights = None if values is None else values.take(self.draws)
        return np.bincount(self.cell, weights, shape[0] * shape[1]).reshape(shape)

    @cached_property
    def count(self) -> np.ndarray:
        return self.sum(None)

    @cached_property
    def total(self) -> np.ndarray:
        """[row of Y, node, category]: Σ(y − ȳ), with ȳ the mean of the node's rows that have a category."""
        total = np.array([self.sum(residual) for residual in self.residual])
        share = self.count / np.maximum(self.count.sum(axis=1, keepdims=True), 1)
        return total - share * total.sum(axis=2, keepdims=True)

    def cuts(self, key: np.ndarray) -> CategoryCuts:
        """The cuts along the order of `key` [node, category]. A category that a node lacks comes last."""
        order = np.argsort(np.where(self.count > 0, key, np.inf), axis=1, kind="stable")
        each, levels = np.arange(len(order))[:, None], order.shape[1]
        n_left = self.count[each, order].cumsum(axis=1).astype(float)
        return CategoryCuts(
            self.features,
            feature=np.full(len(order), self.feature),
            node=self.node,
            runs=Runs(np.full(len(order), levels)),
            n=Counts(n_left.ravel(), (n_left[:, -1:] - n_left).ravel()),
            left_sum=self.total[:, each, order].cumsum(axis=2).reshape(len(self.total), -1),
            parts_values=True,
            order=order,
            met=self.count > 0,
        )


class BestSoFar:
    """Each node's best cut among those that it has been shown.

    A tie goes to the feature with the highest `rank` [feature, node], and then to the one shown first.
    """

    def __init__(self, features: Features, deviance: np.ndarray, rank: np.ndarray) -> None:
        nodes = len(deviance)
        self._to_beat, self._rank = NO_GAIN * deviance, rank
        self._ranked = rank.max(initial=0) > 1  # or else all that are on offer have the same rank
        self._to_tie = np.full(nodes, np.inf)
        self.splits = Splits(
            feature=np.full(nodes, LEAF, np.int16),
            threshold=np.zeros(nodes),
            side=np.zeros((nodes, features.levels.max()), np.int8),
            gain=np.zeros(nodes),
            below_is_lower=np.zeros(nodes, bool),
        )

    def consider(self, cuts: Cuts, gains: np.ndarray) -> None:
        runs, at = self._winners(cuts, gains)
        if not runs.size:
            return
        nodes, gain = cuts.node.take(runs), gains.take(at)
        asked, splits, left_sum = cuts.questions(runs, at), self.splits, cuts.left_sum.take(at, axis=1)
        splits.feature[nodes], splits.threshold[nodes] = asked.feature, asked.threshold
        splits.side[nodes], splits.gain[nodes] = asked.side, gain
        if len(left_sum) == 1:
            splits.below_is_lower[nodes] = left_sum[0] < 0
        else:  # for classes, rpart compares the mean of their numbers
            splits.below_is_lower[nodes] = np.arange(len(left_sum)) @ left_sum < -TIED_CLASS_MEANS
        self._to_beat[nodes], self._to_tie[nodes] = gain * (1 + TIED_GAINS), gain * (1 - TIED_GAINS)

    def _winners(self, cuts: Cuts, gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The runs, one a node at most, with a cut that is better than the node's; and its position."""
        largest, several = cuts.runs.largest(gains), cuts.feature[0] != cuts.feature[-1]
        bar = self._to_beat.take(cuts.node)
        if self._ranked:  # a feature of higher rank needs only to tie
            held = self.splits.feature.take(cuts.node)
            outranks = self._rank[cuts.feature, cuts.node] > self._rank[held, cuts.node]
            bar = np.where(outranks, np.minimum(bar, self._to_tie.take(cuts.node)), bar)
        hopeful = largest > bar
        if several:
            most = np.zeros(len(self._to_beat))
            np.maximum.at(most, cuts.node, largest)
            hopeful &= largest >= most.take(cuts.node) * (1 - TIED_GAINS)
        (runs,) = hopeful.nonzero()
        if not runs.size:
            return runs, runs
        if several and np.bincount(cuts.node.take(runs)).max() > 1:  # some features tie
            if self._ranked:
                runs = runs[np.argsort(-self._rank[cuts.feature[runs], cuts.node[runs]], kind="stable")]
            runs = np.sort(runs.take(np.unique(cuts.node.take(runs), return_index=True)[1]))
        return runs, cuts.runs.first_near(gains, largest.take(runs), runs)
