"""Every place at which some nodes could be cut, with what lies to the left of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .nodes import ABOVE, BELOW, LEAF, Features, Questions, Splits
from .runs import Runs
from .tolerances import NO_GAIN, TIED_CLASS_MEANS, TIED_GAINS

EITHER_SIDE = np.array([[0], [1]])


@dataclass(frozen=True, eq=False)
class Counts:
    """The rows on either side of each cut."""

    left: np.ndarray
    right: np.ndarray

    @classmethod
    def after_each_row(cls, runs: Runs, copies: np.ndarray | None = None, alike: bool = False) -> "Counts":
        if copies is None:
            so_far = np.arange(1.0, runs.length + 1)[None]
            return cls(so_far - runs.spread(runs.starts), runs.spread(runs.lasts + 1) - so_far)
        left = runs.running_sum(copies, alike).astype(float)
        return cls(left, runs.spread((left[:1] if alike else left).take(runs.lasts, axis=1)) - left)

    def at(self, cuts: np.ndarray) -> "Counts":
        return Counts(self.left.take(cuts, mode="wrap"), self.right.take(cuts, mode="wrap"))  # if one line


@dataclass(frozen=True, eq=False)
class Cuts:
    """A table [line, cut], in which each line has a run of cuts for each node, on one of its features.

    Only rows that have the feature count. An array that is the same in all the lines may have only one.
    """

    features: Features
    feature: np.ndarray  # [line, run]; it rises from line to line
    node: np.ndarray  # of each run
    runs: Runs
    n: Counts
    left_sum: np.ndarray  # [row of Y, line, cut]: Σ(y − ȳ) over the rows to the left
    parts_values: np.ndarray | bool  # no cut can part equal values

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        """One cut in each of some runs. Both are counted through all the lines."""
        raise NotImplementedError

    def node_of(self, runs: np.ndarray) -> np.ndarray:
        return self.node.take(runs % len(self.node))

    def positions(self, run: int) -> np.ndarray:
        """Those of all the cuts in a run."""
        line, own = divmod(run, len(self.node))
        return line * self.runs.length + np.arange(self.runs.starts[own], self.runs.lasts[own] + 1)

    def _no_sides(self, count: int) -> np.ndarray:
        return np.zeros((count, self.features.most_levels), np.int8)


@dataclass(frozen=True, eq=False)
class NumberCuts(Cuts):
    """A cut after each row, in the order of the feature."""

    draws: np.ndarray
    copies: np.ndarray | int  # of its row, that each of these draws stands for; 0 at a gap
    rows: np.ndarray  # of the sample's draws

    def neighbours(self, runs: np.ndarray, at: np.ndarray) -> np.ndarray:
        """[2, cut]: the values on either side of some cuts."""
        return self.features.at(self.feature.take(runs), self.rows.take(self.draws.take(at + EITHER_SIDE)))

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        low, high = self.neighbours(runs, at)
        midway = (low + high) / 2
        midway = np.where(midway > low, midway, high)  # two floats may have none between them
        return Questions(self.feature.take(runs), midway, self._no_sides(len(runs)))


@dataclass(frozen=True, eq=False)
class CategoryCuts(Cuts):
    """A cut after each category, in an order that is each node's own."""

    order: np.ndarray  # [run, place]: the category there
    met: np.ndarray  # [run, category]: whether the node has it

    def questions(self, runs: np.ndarray, at: np.ndarray) -> Questions:
        place, levels = self.order[runs].argsort(axis=1), self.order.shape[1]
        side = self._no_sides(len(runs))
        side[:, :levels] = np.where(place > at[:, None] % levels, ABOVE, BELOW) * self.met[runs]
        return Questions(self.feature.take(runs), np.zeros(len(runs)), side)


@dataclass(frozen=True, eq=False)
class Tally:
    """One category feature, counted in some nodes."""

    features: Features
    feature: int
    node: np.ndarray
    cell: np.ndarray  # of each draw that counts: its node's place × the categories + its category
    draws: np.ndarray
    copies: np.ndarray | None
    residual: np.ndarray  # [row of Y, draw that counts]: y − ȳ, times its copies

    def sum(self, values: np.ndarray) -> np.ndarray:
        """[node, category]: the sum over its rows, given a value for each of the sample's draws."""
        own = values.take(self.draws)
        return self._by_cell(own if self.copies is None else own * self.copies)

    def _by_cell(self, weights: np.ndarray | None) -> np.ndarray:
        shape = len(self.node), self.features.levels[self.feature]
        return np.bincount(self.cell, weights, shape[0] * shape[1]).reshape(shape)

    @cached_property
    def count(self) -> np.ndarray:
        return self._by_cell(self.copies)

    @cached_property
    def total(self) -> np.ndarray:
        """[row of Y, node, category]: Σ(y − ȳ), with ȳ the mean of the node's rows that have a category."""
        total = np.array([self._by_cell(residual) for residual in self.residual])
        share = self.count / np.maximum(self.count.sum(axis=1, keepdims=True), 1)
        return total - share * total.sum(axis=2, keepdims=True)

    def cuts(self, key: np.ndarray) -> CategoryCuts:
        """The cuts along the order of `key` [node, category]. A category that a node lacks comes last."""
        order = np.argsort(np.where(self.count > 0, key, np.inf), axis=1, kind="stable")
        each, levels = np.arange(len(order))[:, None], order.shape[1]
        n_left = self.count[each, order].cumsum(axis=1).astype(float)
        return CategoryCuts(
            self.features,
            feature=np.full((1, len(order)), self.feature),
            node=self.node,
            runs=Runs(np.full(len(order), levels)),
            n=Counts(n_left.reshape(1, -1), (n_left[:, -1:] - n_left).reshape(1, -1)),
            left_sum=self.total[:, each, order].cumsum(axis=2).reshape(len(self.total), 1, -1),
            parts_values=True,
            order=order,
            met=self.count > 0,
        )


class BestSoFar:
    """Each node's best cut among those that it has been shown.

    A tie goes to the feature with the highest `rank` [feature, node], then to the first feature and cut.
    """

    def __init__(self, features: Features, deviance: np.ndarray, rank: np.ndarray) -> None:
        nodes = len(deviance)
        self._to_tie, self._rank = NO_GAIN * deviance, rank
        self._ranked = rank.dtype != bool and rank.max() > 1  # or else all on offer have the same rank
        self._is_empty = True
        self.splits = Splits(
            feature=np.full(nodes, LEAF, np.int16),
            threshold=np.zeros(nodes),
            side=np.zeros((nodes, features.most_levels), np.int8),
            gain=np.zeros(nodes),
            below_is_lower=np.zeros(nodes, bool),
        )

    def consider(self, cuts: Cuts, gains: np.ndarray) -> None:
        own, at = self._best_of(cuts, gains)
        nodes, gain, runs = cuts.node.take(own), gains.take(at), at // cuts.runs.length * len(cuts.node) + own
        if not self._is_empty:
            (wins,) = self._beats(nodes, cuts.feature.take(runs), gain).nonzero()
            nodes, gain, runs, at = nodes.take(wins), gain.take(wins), runs.take(wins), at.take(wins)
        if not runs.size:
            return
        asked, splits = cuts.questions(runs, at), self.splits
        splits.feature[nodes], splits.threshold[nodes] = asked.feature, asked.threshold
        splits.side[nodes], splits.gain[nodes] = asked.side, gain
        if len(cuts.left_sum) == 1:
            splits.below_is_lower[nodes] = cuts.left_sum.take(at) < 0
        else:  # for classes, rpart compares the mean of their numbers
            left_sum = cuts.left_sum.reshape(len(cuts.left_sum), -1).take(at, axis=1)
            splits.below_is_lower[nodes] = np.arange(len(left_sum)) @ left_sum < -TIED_CLASS_MEANS
        self._to_tie[nodes], self._is_empty = gain * (1 - TIED_GAINS), False

    def _best_of(self, cuts: Cuts, gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The runs with a cut, in any line, that at least ties with their node's best; and where it is."""
        runs = cuts.runs
        largest = runs.largest(gains.max(axis=0) if len(gains) > 1 else gains[0])
        hopeful = largest > self._to_tie.take(cuts.node)
        good_enough = runs.spread(np.where(hopeful, largest * (1 - TIED_GAINS), np.inf))
        (near,) = (gains >= good_enough).ravel().nonzero()
        line = near // runs.length
        run = runs.owner.take(near - line * runs.length)
        if len(near) == np.count_nonzero(hopeful):  # nothing ties
            return run, near
        if self._ranked:
            rank = self._rank[cuts.feature[line, run], cuts.node.take(run)]
            highest = np.zeros(len(largest), rank.dtype)
            np.maximum.at(highest, run, rank)
            near = np.where(rank == highest.take(run), near, gains.size)
        first = np.full(len(largest), gains.size, near.dtype)
        np.minimum.at(first, run, near)
        (own,) = hopeful.nonzero()
        return own, first.take(own)

    def _beats(self, nodes: np.ndarray, feature: np.ndarray, gain: np.ndarray) -> np.ndarray:
        """Whether cuts that at least tie with their nodes' best should take its place."""
        wins = gain > self.splits.gain.take(nodes) * (1 + TIED_GAINS)
        if not wins.all():
            (tied,) = (~wins).nonzero()
            nodes, feature = nodes.take(tied), feature.take(tied)
            held = self.splits.feature.take(nodes)
            rank, held_rank = self._rank[feature, nodes], self._rank[held, nodes]
            wins[tied] = np.where(rank == held_rank, feature < held, rank > held_rank)
        return wins
