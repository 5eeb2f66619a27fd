"""Cost-complexity pruning: a branch stays if it removes more than cp · (root's risk) for each split."""

from dataclasses import dataclass, replace

import numpy as np

from ..numerics.nodes import LEAF, Tree


@dataclass(frozen=True)
class Branch:
    """What is left below a node once its weaker parts are folded."""

    risk: float  # of its leaves
    splits: int


def gain_per_split(risk: float, left: Branch, right: Branch) -> float:
    return (risk - left.risk - right.risk) / (left.splits + right.splits + 1)


def strengths(tree: Tree, price: float) -> np.ndarray:
    """Each branch's gain per split, worked out from the leaves up, as rpart does.

    It is NaN for a leaf, and for a branch that rpart would not even try, since it could not pay the price.
    """
    risk, children = tree.risk.tolist(), tree.left_and_right().tolist()
    strength = np.full(len(risk), np.nan)

    def weigh(node: int, possible_gain: float) -> Branch:
        if tree.feature[node] == LEAF or min(possible_gain, risk[node]) <= price:
            return Branch(risk[node], 0)
        left, right = children[node]
        below = {left: weigh(left, min(possible_gain, risk[node]) - price)}
        # rpart's short cut: what the left side achieved limits what the right side can add.
        limit = max(gain_per_split(risk[node], below[left], Branch(0, 0)), risk[node] - risk[left])
        below[right] = weigh(right, min(possible_gain, limit) - price)
        for child in (left, right) if strength[left] < strength[right] else (right, left):
            if strength[child] < gain_per_split(risk[node], *below.values()):  # it folds before its parent
                below[child] = Branch(risk[child], 0)
        strength[node] = gain_per_split(risk[node], *below.values())
        if strength[node] <= price:
            return Branch(risk[node], 0)
        return Branch(below[left].risk + below[right].risk, below[left].splits + below[right].splits + 1)

    weigh(0, risk[0])
    return strength


def complexities(tree: Tree, cp: float) -> np.ndarray:
    """For each node of a tree that was grown with this cp: the cp at which its branch folds into a leaf."""
    price = cp * tree.risk[0]
    strength = np.nan_to_num(strengths(tree, price), nan=price)
    for node in np.flatnonzero(tree.feature != LEAF):  # no branch outlives its parent
        children = slice(tree.child[node], tree.child[node] + 2)
        strength[children] = np.minimum(strength[children], strength[node])
    return np.where(strength == price, cp, strength / (tree.risk[0] or 1))


def prune(tree: Tree, complexity: np.ndarray, cp: float) -> Tree:
    """Fold every branch that is worth no more than cp."""
    return replace(tree, feature=np.where(complexity > cp, tree.feature, LEAF))


def one_standard_error(error: np.ndarray, standard_error: np.ndarray) -> int:
    """The smallest tree whose cross-validated error is within one standard error of the lowest."""
    best = np.argmin(error)
    return int(np.argmax(error <= error[best] + standard_error[best]))
