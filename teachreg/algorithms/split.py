"""Find each node's best split: try every cut on every feature, and keep the one with the largest gain.

The target Y has one row for regression. For classes it has a 0/1 row for each class: the sum of squares
of such rows is n times the Gini index, so the same search serves both.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..numerics.cuts import BestSoFar, Counts, Cuts, Tally
from ..numerics.level import Level
from ..numerics.nodes import Splits
from ..numerics.tolerances import TIED_GAINS

Record = Callable[
    [Level, Cuts, np.ndarray, np.ndarray], None
]  # is shown which cuts are allowed, and their gains


def best_splits(level: Level, offered: np.ndarray, minbucket: int, record: Record | None = None) -> Splits:
    """A cut is scored on the node's rows that have its feature. A tie goes to the first on offer."""
    best = BestSoFar(level.features, level.deviance, offered)
    for feature in level.candidates(offered > 0):
        # Numbers come with their cuts. Categories must first be put in an order.
        cuts = feature.cuts(category_order(feature, minbucket)) if isinstance(feature, Tally) else feature
        weights = weight(cuts.n, minbucket) * cuts.parts_values
        gains = gain(cuts.left_sum, weights)
        best.consider(cuts, gains)
        if record:
            record(level, cuts, weights > 0, gains)
    return best.splits


def gain(left_sum: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """How much a cut lowers the deviance Σ(y − ȳ)², given S = Σ(y − ȳ) over the rows to its left.

    The right side sums to −S, so the two means explain S²/n_left + S²/n_right, which is S² · weight.
    """
    return np.sum(left_sum**2, axis=0) * weight  # S has one row, or one for each class


@lru_cache(1)  # the next feature usually has the same counts
def weight(n: Counts, minbucket: int) -> np.ndarray:
    """1/n_left + 1/n_right, or 0 for a cut that leaves a side with fewer than minbucket rows."""
    allowed = (n.left >= minbucket) & (n.right >= minbucket)
    return allowed * (n.left + n.right) / np.maximum(n.left * n.right, 1)


def category_order(tally: Tally, minbucket: int) -> np.ndarray:
    """For each node, a number for each category. The best way to part them is a cut in that order."""
    count, total = tally.count, tally.total
    if len(total) <= 2 or count.shape[1] == 1:  # then it is the order of the categories' means
        return total[0] / np.maximum(count, 1)

    # With three classes or more there is no such rule. Try every subset, and put the best one first.
    subsets, order = every_subset(count.shape[1]), np.empty(count.shape)
    for node in range(len(count)):
        n_left = count[node] @ subsets
        n = Counts(n_left, count[node].sum() - n_left)
        gains = gain(total[:, node] @ subsets, weight(n, minbucket))
        order[node] = -subsets[:, np.argmax(gains >= gains.max() * (1 - TIED_GAINS))]
    return order


def every_subset(categories: int) -> np.ndarray:
    """A 0/1 column for each way to part the categories. As in rpart, each differs from the last in one."""
    subsets = np.zeros((categories, 1))
    for category in range(categories - 1):  # the last one stays out, so that no way comes twice
        mirrored = subsets[:, ::-1].copy()
        mirrored[category] = 1
        subsets = np.hstack([subsets, mirrored])
    return subsets[:, 1:]
