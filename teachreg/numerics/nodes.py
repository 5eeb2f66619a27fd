"""A tree as a table with one entry a node, and the way of a row through it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

BELOW, UNDECIDED, ABOVE = -1, 0, 1  # the sides of a cut
LEAF = -1  # in place of a feature
GAP = 0  # in place of a rank


@dataclass(frozen=True, eq=False)
class Features:
    X: np.ndarray  # a row a feature, with NaN for a gap. Categories are numbered from 0.
    levels: np.ndarray  # how many categories each has; 0 for numbers and for ordered categories

    def __len__(self) -> int:
        return len(self.X)

    @property
    def n(self) -> int:
        return self.X.shape[1]

    def at(self, feature: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Each row's value of its own feature."""
        if self.X.flags.c_contiguous:  # one index is quicker than two
            return self.X.take(feature.astype(np.intp) * self.n + rows)
        return self.X[feature, rows]

    @cached_property
    def numbers(self) -> np.ndarray:
        """The features that have an order."""
        return np.flatnonzero(self.levels == 0)

    @cached_property
    def categories(self) -> list[int]:
        return np.flatnonzero(self.levels).tolist()

    @cached_property
    def most_levels(self) -> int:
        return int(self.levels.max())

    @cached_property
    def has_gaps(self) -> bool:
        """Whether some row lacks one of the `numbers`."""
        return bool(np.isnan(self.X[self.numbers, self.ascending[:, -1]]).any())

    @cached_property
    def ascending(self) -> np.ndarray:
        """[number, place]: the rows in the order of its values, and then those that lack it."""
        order = np.empty((len(self.numbers), self.n), np.int32)
        for own, j in zip(order, self.numbers, strict=True):
            gap = np.isnan(self.X[j])  # NaN would send NumPy to a slower sort
            own[:] = np.where(gap, np.inf, self.X[j]).argsort()
        return order

    @cached_property
    def ranks(self) -> np.ndarray | None:
        """[number, row]: 1 for its lowest value, 2 for the next, and GAP. None with no ties and no gaps."""
        ranks, most, tied = np.empty(self.ascending.shape, np.min_scalar_type(self.n)), 0, False
        for own, order, j in zip(ranks, self.ascending, self.numbers, strict=True):
            values = self.X[j].take(order)
            rising = np.append(True, values[1:] > values[:-1]).cumsum(dtype=ranks.dtype)
            own[order] = np.where(np.isnan(values), GAP, rising)
            most, tied = max(most, rising[-1]), tied or rising[-1] < self.n
        return ranks.astype(np.min_scalar_type(most), copy=False) if tied or self.has_gaps else None


@dataclass(frozen=True, eq=False)
class Questions:
    """Questions such as "is weight below 2764.5?", one an entry."""

    feature: np.ndarray
    threshold: np.ndarray
    side: np.ndarray  # [entry, category]: its side, or UNDECIDED if the node has none of that category

    def answers(self, entries: np.ndarray, features: Features, rows: np.ndarray) -> np.ndarray:
        """The side of each row, by its own entry's question. A gap is UNDECIDED."""
        feature, threshold = self.feature.take(entries), self.threshold.take(entries)
        x = features.at(feature, rows)
        side = (x >= threshold).view(np.int8) - (x < threshold).view(np.int8)
        if self.side.shape[1]:
            (named,) = ((features.levels > 0).take(feature) & (side != UNDECIDED)).nonzero()
            side[named] = self.side[entries[named], x[named].astype(int)]
        return side

    def take(self, entries: np.ndarray) -> Self:
        return replace(self, **{name: column[entries] for name, column in self._columns().items()})

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in parts[0]._columns()
        }
        return replace(parts[0], **columns)

    def _columns(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}


@dataclass(frozen=True, eq=False)
class Splits(Questions):
    """The best question of each node."""

    gain: np.ndarray
    below_is_lower: np.ndarray  # in its mean; rpart calls the lower side the left


@dataclass(frozen=True, eq=False)
class Surrogates(Questions):
    """Stand-in questions, in the order of their nodes and then from the best to the worst."""

    node: np.ndarray
    direction: np.ndarray  # +1 if its "below" is the split's "below", −1 if the two are opposite
    agreeing: np.ndarray  # the rows that it sends the same way as the split does

    @classmethod
    def none(cls, like: Questions) -> "Surrogates":
        empty = np.zeros(0, int)
        return cls(like.feature[:0], like.threshold[:0], like.side[:0], empty, empty, empty)

    def decide(self, side: np.ndarray, nodes: np.ndarray, features: Features, rows: np.ndarray) -> np.ndarray:
        """Fill in `side` where it is UNDECIDED, by each row's first surrogate that has an answer.

        Return the entry that decided each row, or −1.
        """
        deciding, waiting = np.full(len(side), -1), np.flatnonzero(side == UNDECIDED)
        entry, end = (self.node.searchsorted(nodes[waiting], edge) for edge in ("left", "right"))
        while (more := entry < end).any():
            waiting, entry, end = waiting[more], entry[more], end[more]
            side[waiting] = self.direction[entry] * self.answers(entry, features, rows[waiting])
            decided = side[waiting] != UNDECIDED
            deciding[waiting[decided]] = entry[decided]
            entry = np.where(decided, end, entry + 1)
        return deciding


class Stop(IntEnum):
    """Why growth ended at a node."""

    NONE = 0  # it was split
    PURE = 1
    MINSPLIT = 2
    MAXDEPTH = 3
    CP = 4  # no branch here could pay for itself, so none was tried
    NO_GAIN = 5
    PRUNED = 6  # a branch grew here, and gained too little


@dataclass(frozen=True, eq=False)
class Tree(Splits):
    """The nodes, level by level. Several trees can share one table; their roots come first."""

    n: np.ndarray
    mean: np.ndarray  # [node, row of Y]: the prediction, or the classes' shares
    risk: np.ndarray  # the deviance Σ(y − ȳ)², or the number misclassified
    stop: np.ndarray
    child: np.ndarray  # the child below the cut; the one above it is next
    majority: np.ndarray  # the side of most of the rows that have the feature; UNDECIDED at a tie
    surrogates: Surrogates

    def left_and_right(self) -> np.ndarray:
        """[node, 2]: its children in rpart's order, with the lower mean first."""
        return np.column_stack([self.child + ~self.below_is_lower, self.child + self.below_is_lower])

    def larger_side(self, nodes: np.ndarray) -> np.ndarray:
        """rpart's last resort when it predicts. Unlike `majority`, it counts rows that surrogates sent."""
        return np.sign(self.n[self.child[nodes] + 1] - self.n[self.child[nodes]])

    def step(
        self, nodes: np.ndarray, features: Features, rows: np.ndarray, otherwise: "LastResort | None"
    ) -> np.ndarray:
        """The child that each row goes to: by the split, else by a surrogate, else by `otherwise`.

        A row that is still undecided stays at its node.
        """
        side = self.answers(nodes, features, rows)
        if otherwise and not side.all():
            self.surrogates.decide(side, nodes, features, rows)
            waiting = side == UNDECIDED
            side[waiting] = otherwise(self, nodes[waiting])
        return np.where(side == UNDECIDED, nodes, self.child.take(nodes) + (side == ABOVE))

    def ends(
        self,
        features: Features,
        rows: np.ndarray,
        roots: np.ndarray | int = 0,
        otherwise: "LastResort | None" = larger_side,
    ) -> np.ndarray:
        """The node at which each row ends. With no `otherwise`, only the splits themselves are asked."""
        at, split = np.zeros(len(rows), np.intp) + roots, self.feature != LEAF
        (moving,) = split.take(at).nonzero()
        while moving.size:
            nodes = at.take(moving)
            at[moving] = reached = self.step(nodes, features, rows.take(moving), otherwise)
            moving = moving.take(((reached != nodes) & split.take(reached)).nonzero()[0])
        return at

    def visits(self, features: Features) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Level by level: the training rows that are in a node with a split, and that node for each."""
        rows, at = np.arange(features.n), np.zeros(features.n, int)
        going = self.feature[at] != LEAF
        while going.any():
            rows, nodes = rows[going], at[going]
            yield nodes, rows
            at = self.step(nodes, features, rows, lambda tree, waiting: tree.majority[waiting])
            going = (at != nodes) & (self.feature[at] != LEAF)

    def nodes_under(self, root: int) -> np.ndarray:
        """The places of one tree's nodes, in the table's order."""
        levels = [np.array([root])]
        while (inner := levels[-1][self.feature[levels[-1]] != LEAF]).size:
            levels.append((self.child[inner, None] + (0, 1)).ravel())
        return np.concatenate(levels)

    def branch(self, root: int) -> "Tree":
        """One tree of a forest, which has no surrogates, as a table of its own."""
        nodes = self.nodes_under(root)
        return replace(self.take(nodes), child=nodes.searchsorted(self.child[nodes]))


LastResort = Callable[[Tree, np.ndarray], np.ndarray]  # the side for a row that no question can place
