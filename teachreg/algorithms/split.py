"""Find the best cut on one feature, for many nodes of a tree at once.

The target Y has one row for regression. For classes it has a 0/1 row for each class: the sum of squares
of such rows is n times the Gini index, so the same search serves both.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

TIE = 1e-11  # gains this close, relative to their size, differ only by rounding


def gain(left_sum: np.ndarray, n_left: np.ndarray, n: np.ndarray, minbucket: int) -> np.ndarray:
    """How much a cut lowers Σ(y − ȳ)², given S = Σ(y − ȳ) over the rows to its left.

    The right side sums to −S, so the two means explain S²/n_left + S²/n_right = S²·n / (n_left·n_right).
    """
    n_right = n - n_left
    allowed = (n_left >= minbucket) & (n_right >= minbucket)
    return (left_sum**2).sum(axis=0) * (allowed * n / np.maximum(n_left * n_right, 1))


@dataclass(frozen=True)
class Nodes:
    """The rows of several nodes, laid end to end."""

    rows: np.ndarray
    n: np.ndarray  # how many each node has
    residual: np.ndarray  # Y minus the node's mean, for each of `rows`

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

    def only(self, chosen: np.ndarray) -> "Nodes":
        if chosen.all():
            return self
        keep = np.flatnonzero(np.repeat(chosen, self.n))
        return Nodes(self.rows[keep], self.n[chosen], self.residual.take(keep, axis=1))

    def sorted_by(self, rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The order that sorts each node's rows by rank, and the sorted ranks."""
        # Sorting (node, rank, position) packed in one integer is twice as fast as argsort.
        keys = self._keys | rank[self.rows].astype(np.int64) << 21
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
    gains = gain(left_sum, *nodes.counts, minbucket)
    gains[:-1] *= sorted_rank[:-1] != sorted_rank[1:]  # no cut can part equal values
    return order, gains


def scan_categories(
    nodes: Nodes, code: np.ndarray, levels: int, minbucket: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's order of categories (the absent ones last), and the gain of each cut in it."""
    cell, shape = nodes.node * levels + code[nodes.rows], (len(nodes.n), levels)
    count = np.bincount(cell, minlength=shape[0] * levels).reshape(shape)
    total = np.array([np.bincount(cell, r, count.size).reshape(shape) for r in nodes.residual])
    if len(total) <= 2:  # the best subset always lies along the order of the categories' means
        key = total[0] / np.maximum(count, 1)
    else:  # with three classes or more it need not: try every subset, and put the best one first
        k = np.arange(1, 2 ** (levels - 1))
        subsets = (k ^ k >> 1) >> np.arange(levels)[:, None] & 1
        gains = gain(total @ subsets, count @ subsets, nodes.n[:, None], minbucket)
        key = 1 - subsets.T[first_best(gains.ravel(), np.full(shape[0], len(k))) % len(k)]
    order = np.argsort(np.where(count > 0, key, np.inf), axis=1, kind="stable")
    left_sum = np.take_along_axis(total, order[None], axis=2).cumsum(axis=2)
    n_left = np.take_along_axis(count, order, axis=1).cumsum(axis=1)
    return order, gain(left_sum, n_left, nodes.n[:, None], minbucket)


def first_best(gains: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The position of the largest gain in each run of `sizes`. A tie goes to the first."""
    start = np.cumsum(sizes) - sizes
    near = np.flatnonzero(gains >= np.repeat(np.maximum.reduceat(gains, start) * (1 - TIE), sizes))
    return near[np.searchsorted(near, start)]
