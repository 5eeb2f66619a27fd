"""Find the best cut on one feature, for many nodes of a tree at once.

The target Y has one row for regression. For classes it has a 0/1 row for each class: the sum of squares
of such rows is n times the Gini index, so the same search serves both.
"""

import numpy as np

from .nodes import Column, Nodes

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


def scan_numbers(nodes: Nodes, column: Column, minbucket: int) -> tuple[np.ndarray, np.ndarray]:
    """Sort each node by the feature. Return that order, and the gain of cutting after each row."""
    order, sorted_rank = nodes.sorted_by(column)
    # Each node's residuals sum to zero, so one running sum starts afresh at every node.
    left_sum = nodes.residual.take(order, axis=1).cumsum(axis=1)
    left_sum[:, nodes.n[0] :] -= np.repeat(left_sum[:, nodes.start[1:] - 1], nodes.n[1:], axis=1)  # rounding
    if minbucket not in nodes.weights:  # they are the same for every feature
        nodes.weights[minbucket] = weight(*nodes.counts, minbucket)
    gains = gain(left_sum, nodes.weights[minbucket])
    if sorted_rank is not None:  # no cut can part equal values
        gains[:-1] *= sorted_rank[:-1] != sorted_rank[1:]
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
        order, gains = scan_numbers(nodes, column, minbucket)
        at = first_best(gains, nodes.n)
        low, high = column.x[nodes.rows[order[[at, at + 1]]]]
    return gains[at], np.maximum((low + high) / 2, np.nextafter(low, high))
