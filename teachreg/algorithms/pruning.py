"""Cost-complexity pruning: a branch stays if it removes more than cp · (root's risk) for each split."""

from dataclasses import replace

import numpy as np

from .nodes import Column
from .tree import Tree


def left_and_right(tree: Tree) -> np.ndarray:
    """Each node's children in rpart's order: the lower mean (or mean class number) is on the left."""
    classes = np.arange(tree.mean.shape[1])
    height = tree.mean[:, 0] if len(classes) == 1 else (tree.mean @ classes).round(12)  # a tie stays a tie
    below = np.where(tree.feature >= 0, tree.child, -1)
    swap = height[below] >= height[np.minimum(below + 1, len(height) - 1)]
    return np.column_stack([below + swap, below + ~swap])


def complexities(tree: Tree, cp: float) -> np.ndarray:
    """For each node, the cp at which its branch folds into a leaf, reckoned as rpart does."""
    risk, splits_on, children = tree.risk.tolist(), tree.feature.tolist(), left_and_right(tree).tolist()
    price = cp * risk[0]
    worth = [price] * len(risk)

    def weigh(node: int, ceiling: float) -> tuple[float, int]:
        """Set the node's gain per split. Return the risk and the splits of the branch that survives."""
        if splits_on[node] < 0 or min(ceiling, risk[node]) <= price:
            return risk[node], 0
        left, right = children[node]
        branch = {left: weigh(left, min(ceiling, risk[node]) - price)}
        # rpart's short cut: what the left side achieved caps what the right side can be worth.
        hope = max((risk[node] - branch[left][0]) / (branch[left][1] + 1), risk[node] - risk[left])
        branch[right] = weigh(right, min(ceiling, hope) - price)

        def total() -> tuple[float, int]:
            return branch[left][0] + branch[right][0], branch[left][1] + branch[right][1] + 1

        for child in sorted((right, left), key=worth.__getitem__):  # a weaker child folds before its parent
            remaining, splits = total()
            if (risk[node] - remaining) / splits > worth[child]:
                branch[child] = risk[child], 0
        remaining, splits = total()
        worth[node] = (risk[node] - remaining) / splits
        return (remaining, splits) if worth[node] > price else (risk[node], 0)

    weigh(0, risk[0])
    for node in np.flatnonzero(tree.feature >= 0).tolist():  # no branch outlives its parent
        for child in children[node]:
            worth[child] = min(worth[child], worth[node])
    return np.where(np.array(worth) == price, cp, np.array(worth) / (risk[0] or 1))


def prune(tree: Tree, complexity: np.ndarray, cp: float) -> Tree:
    """Fold every branch that is worth no more than cp."""
    return replace(tree, feature=np.where(complexity > cp, tree.feature, -1))


def sequence(tree: Tree, complexity: np.ndarray, cp: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nested trees from the root alone to the whole: each one's lowest cp, its splits and its risk."""
    inner = np.flatnonzero((tree.feature >= 0) & (complexity > cp))
    inner = inner[np.argsort(-complexity[inner], kind="stable")]
    gains = tree.risk[inner] - tree.risk[tree.child[inner]] - tree.risk[tree.child[inner] + 1]
    cps = np.append(complexity[inner], min(cp, complexity[0]))
    splits = np.flatnonzero(np.append(True, cps[1:] < cps[:-1]))
    return cps[splits], splits, np.maximum(tree.risk[0] - np.append(0, np.cumsum(gains))[splits], 0)


def held_out_errors(
    tree: Tree,
    complexity: np.ndarray,
    cps: np.ndarray,
    columns: list[Column],
    y: np.ndarray,
    rows: np.ndarray,
) -> np.ndarray:
    """Σ error and Σ error² on `rows`, for the tree pruned at each of `cps`."""
    sums, folds_at = np.zeros((len(tree.n), 2)), np.full(len(tree.n), np.inf)
    at = np.zeros(len(rows), int)
    while len(rows):  # walk the rows down, noting the error that each node would make as a leaf
        mean = tree.mean[at]
        error = (y[rows] - mean[:, 0]) ** 2 if mean.shape[1] == 1 else 1.0 * (y[rows] != mean.argmax(axis=1))
        np.add.at(sums, at, np.column_stack([error, error**2]))
        parent, rows = at[tree.feature[at] >= 0], rows[tree.feature[at] >= 0]
        at = tree.children(parent, columns, rows)
        folds_at[at] = complexity[parent]
    leaf_from = np.where(tree.feature >= 0, complexity, -np.inf)
    return np.array([sums[(leaf_from <= cp) & (cp < folds_at)].sum(axis=0) for cp in cps])


def one_standard_error(error: np.ndarray, standard_error: np.ndarray) -> int:
    """The smallest tree whose cross-validated error is within one standard error of the lowest."""
    best = np.argmin(error)
    return int(np.argmax(error <= error[best] + standard_error[best]))
