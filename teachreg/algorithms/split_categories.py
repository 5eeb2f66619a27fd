"""Split on a category: put its values in order, then cut them like numbers."""

import numpy as np

from .nodes import Column, Nodes
from .split import TIE, first_best, gain, scan_tally, tally, weight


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


def cut_category(nodes: Nodes, column: Column, minbucket: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's best gain, and the side of each category: −1 or +1, or 0 if the node has none of it."""
    order, gains = scan_categories(nodes, column.rank, column.levels, minbucket)
    at = first_best(gains.ravel(), np.full(len(order), column.levels))
    met = np.zeros(order.shape, bool)
    met[nodes.node, column.rank[nodes.rows]] = True
    return gains.ravel()[at], np.where(order.argsort(axis=1) > at[:, None] % column.levels, 1, -1) * met
