"""Find the best cut on one feature, for many nodes of a tree at once.

The target Y has one row for regression. For classes it has a 0/1 row for each class: the sum of squares
of such rows is n times the Gini index, so the same search serves both.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

TIE = 1e-11  # gains this close, relative to their size, differ only by rounding


def gain(left_sum: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """How much a cut lowers Σ(y − ȳ)², given S = Σ(y − ȳ) over the rows to its left.

    The right side sums to −S, so the two means explain S²/n_left + S²/n_right, which is S² · weight.
    """
    return np.einsum("k...,k...->...", left_sum, left_sum) * weight


def weight(n_left: np.ndarray, n: np.ndarray, minbucket: int) -> np.ndarray:
    """1/n_left + 1/n_right, or 0 for a cut that leaves a side too small."""
    n_right = n - n_left
    return ((n_left >= minbucket) & (n_right >= minbucket)) * n / np.maximum(n_left * n_right, 1)


@dataclass(frozen=True)
class Column:
    """A feature. An unordered category has `levels` > 0, and x numbers its categories from 0."""

    x: np.ndarray
    levels: int = 0

    @cached_property
    def rank(self) -> np.ndarray:
        """Numbers from 0 in the order of the values, equal where they are. Only this matters to a tree."""
        x, low = self.x, 0 if self.levels else self.x.min()
        whole = self.levels or (x.max() - low < len(x) and (x == np.rint(x)).all())  # then no need to sort
        return (x - low if whole else np.unique(x, return_inverse=True)[1]).astype(np.int32)

    @cached_property
    def ranks(self) -> int:
        return int(self.rank.max()) + 1

    @cached_property
    def values(self) -> np.ndarray:
        """The value that each rank stands for."""
        values = np.zeros(self.ranks)
        values[self.rank] = self.x
        return values


@dataclass(frozen=True)
class Nodes:
    """The rows of several nodes, laid end to end."""

    rows: np.ndarray
    n: np.ndarray  # how many each node has
    residual: np.ndarray  # Y minus the node's mean, for each of `rows`
    _weights: dict[int, np.ndarray] = field(default_factory=dict, init=False)

    @cached_property
    def start(self) -> np.ndarray:
        return np.cumsum(self.n) - self.n

    @cached_property
    def node(self) -> np.ndarray:
        """The node that each row is in."""
        return np.repeat(np.arange(len(self.n)), self.n)

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """For a cut after each position: the rows to its left, and the rows in its node."""
        return np.arange(1.0, len(self.rows) + 1) - self.start[self.node], self.n[self.node].astype(float)

    def weights(self, minbucket: int) -> np.ndarray:
        """The weight of a cut after each position, which is the same for every feature."""
        if minbucket not in self._weights:
            self._weights[minbucket] = weight(*self.counts, minbucket)
        return self._weights[minbucket]

    def only(self, chosen: np.ndarray) -> "Nodes":
        if chosen.all():
            return self
        keep = np.flatnonzero(np.repeat(chosen, self.n))
        return Nodes(self.rows[keep], self.n[chosen], self.residual.take(keep, axis=1))

    def sorted_by(self, rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The order that sorts each node's rows by rank, and the sorted ranks."""
        # Sorting (node, rank, position) packed in one integer is twice as fast as argsort.
        keys = self._keys | np.left_shift(rank.take(self.rows), 21, dtype=np.int64)
        keys.sort()
        return keys & (2**21 - 1), keys >> 21

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.node << 42 | np.arange(len(self.rows))


def scan_numbers(nodes: Nodes, rank: np.ndarray, minbucket: int) -> tuple[np.ndarray, np.ndarray]:
    """Sort each node by the feature. Return that order, and the gain of cutting after each row."""
    order, sorted_rank = nodes.sorted_by(rank)
    # Each node's residuals sum to zero, so one running sum starts afresh at every node.
    left_sum = nodes.residual.take(order, axis=1).cumsum(axis=1)
    left_sum[:, nodes.n[0] :] -= np.repeat(left_sum[:, nodes.start[1:] - 1], nodes.n[1:], axis=1)  # rounding
    gains = gain(left_sum, nodes.weights(minbucket))
    gains[:-1] *= sorted_rank[:-1] != sorted_rank[1:]  # no cut can part equal values
    return order, gains


def tally(nodes: Nodes, code: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """For each node and each value of a feature: the number of rows, and the sum of their residuals."""
    cell, shape = nodes.node * levels + code.take(nodes.rows), (len(nodes.n), levels)
    count = np.bincount(cell, minlength=shape[0] * levels).reshape(shape)
    return count, np.array([np.bincount(cell, r, count.size).reshape(shape) for r in nodes.residual])


def scan_tally(count: np.ndarray, total: np.ndarray, minbucket: int) -> np.ndarray:
    """The gain of cutting after each value of a tally."""
    n_left = count.cumsum(axis=1)
    return gain(total.cumsum(axis=2), weight(n_left, n_left[:, -1:], minbucket))


def scan_categories(
    nodes: Nodes, code: np.ndarray, levels: int, minbucket: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's order of categories (the absent ones last), and the gain of each cut in it."""
    count, total = tally(nodes, code, levels)
    if len(total) <= 2 or levels == 1:  # the best subset always lies along the order of the categories' means
        key = total[0] / np.maximum(count, 1)
    else:  # with three classes or more it need not: try every subset, and put the best one first
        k = np.arange(1, 2 ** (levels - 1))
        subsets = 1.0 * ((k ^ k >> 1) >> np.arange(levels)[:, None] & 1)  # in rpart's order, a Gray code
        key = np.empty(count.shape)
        for node, n in enumerate(nodes.n):
            gains = gain(total[:, node] @ subsets, weight(count[node] @ subsets, n, minbucket))
            key[node] = -subsets[:, np.argmax(gains >= gains.max() * (1 - TIE))]
    order = np.argsort(np.where(count > 0, key, np.inf), axis=1, kind="stable")
    each = np.arange(len(order))[:, None]
    return order, scan_tally(count[each, order], total[:, each, order], minbucket)


def first_best(gains: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The position of the largest gain in each run of `sizes`. A tie goes to the first."""
    start = sizes.cumsum() - sizes
    near = np.flatnonzero(gains >= (np.maximum.reduceat(gains, start) * (1 - TIE)).repeat(sizes))
    return near[near.searchsorted(start)]


def cut_number(nodes: Nodes, column: Column, minbucket: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's best gain, and its threshold: midway between the values on either side."""
    ranks = column.ranks
    if 4 * len(nodes.n) * ranks < len(nodes.rows):  # few values: counting them is quicker than sorting
        count, total = tally(nodes, column.rank, ranks)
        gains = scan_tally(count, total, minbucket).ravel()
        at = first_best(gains, np.full(len(nodes.n), ranks))
        following = np.argmax((count > 0) & (np.arange(ranks) > at[:, None] % ranks), axis=1)
        low, high = column.values[[at % ranks, following]]
    else:
        order, gains = scan_numbers(nodes, column.rank, minbucket)
        at = first_best(gains, nodes.n)
        low, high = column.x[nodes.rows[order[[at, at + 1]]]]
    return gains[at], np.maximum((low + high) / 2, np.nextafter(low, high))


def cut_category(nodes: Nodes, column: Column, minbucket: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's best gain, and the side of each category: −1 or +1, or 0 if the node has none of it."""
    order, gains = scan_categories(nodes, column.rank, column.levels, minbucket)
    at = first_best(gains.ravel(), np.full(len(order), column.levels))
    met = np.zeros(order.shape, bool)
    met[nodes.node, column.rank[nodes.rows]] = True
    return gains.ravel()[at], np.where(order.argsort(axis=1) > at[:, None] % column.levels, 1, -1) * met
