"""The nested trees that pruning gives, all scored in one pass."""

from collections.abc import Sequence

import numpy as np

from .nodes import ABOVE, BELOW, LEAF, UNDECIDED, Features, Tree


def sequence(tree: Tree, complexity: np.ndarray, cp: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From the root alone to the whole tree: each subtree's lowest cp, its splits and its risk."""
    inner = np.flatnonzero((tree.feature != LEAF) & (complexity > cp))
    inner = inner[np.argsort(-complexity[inner], kind="stable")]  # the order in which they unfold
    gains = tree.risk[inner] - tree.risk[tree.child[inner]] - tree.risk[tree.child[inner] + 1]
    risks = np.maximum(tree.risk[0] - np.append(0, gains.cumsum()), 0)
    cps = np.append(complexity[inner], min(cp, complexity[0]))
    splits = np.flatnonzero(np.append(True, cps[1:] < cps[:-1]))  # splits of one strength unfold together
    return cps[splits], splits, risks[splits]


def _majority_or_right(tree: Tree, nodes: np.ndarray) -> np.ndarray:
    """Where rpart's cross-validation sends a row that no question can place."""
    right = np.where(tree.below_is_lower[nodes], ABOVE, BELOW)
    return np.where(tree.majority[nodes] == UNDECIDED, right, tree.majority[nodes])


def held_out_errors(
    tree: Tree,
    complexity: np.ndarray,
    cps: np.ndarray,
    features: Features,
    y: np.ndarray,
    tests: Sequence[np.ndarray],
) -> np.ndarray:
    """Σ error and Σ error² of a table's trees, each on its own test rows, when pruned at each of `cps`."""
    sums, folds_at = np.zeros((len(tree.n), 2)), np.full(len(tree.n), np.inf)
    rows, at = np.concatenate(tests), np.arange(len(tests)).repeat([len(test) for test in tests])
    while len(rows):  # walk the rows down, noting the error that each node would make as a leaf
        mean = tree.mean[at]
        error = (y[rows] - mean[:, 0]) ** 2 if mean.shape[1] == 1 else 1.0 * (y[rows] != mean.argmax(axis=1))
        np.add.at(sums, at, np.column_stack([error, error**2]))
        going = tree.feature[at] != LEAF
        parent, rows = at[going], rows[going]
        at = tree.step(parent, features, rows, _majority_or_right)
        folds_at[at] = complexity[parent]
    leaf_from = np.where(tree.feature != LEAF, complexity, -np.inf)
    return np.array([sums[(leaf_from <= cp) & (cp < folds_at)].sum(axis=0) for cp in cps])
