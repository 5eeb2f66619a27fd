"""Grow a decision tree: split every node where the gain is largest, one level at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from .nodes import Column, Nodes, describe
from .presort import Presorted
from .split import TIE, cut_number
from .split_categories import cut_category


@dataclass(frozen=True)
class Rules:
    cp: float = 0.01
    minsplit: int = 20
    minbucket: int = 7
    maxdepth: int = 30


@dataclass(frozen=True)
class Tree:
    """One entry a node, level by level. Several trees can share one table; their roots come first."""

    n: np.ndarray
    mean: np.ndarray  # of each row of Y: the prediction, or the classes' shares
    risk: np.ndarray  # the deviance Σ(y − ȳ)², or the number misclassified
    feature: np.ndarray  # −1 at a leaf
    threshold: np.ndarray
    side: np.ndarray  # for each category: −1 below the cut, +1 above it, 0 if absent from the node
    child: np.ndarray  # the child below the cut; the one above it is next

    def children(self, nodes: np.ndarray, columns: list[Column], rows: np.ndarray) -> np.ndarray:
        """The child of its node that each row goes to."""
        above, feature = np.zeros(len(rows), bool), self.feature[nodes]
        for j in np.flatnonzero(np.bincount(feature)):
            here = np.flatnonzero(feature == j)
            x, at = columns[j].x[rows[here]], nodes[here]
            if columns[j].levels:  # a category that the node never met follows the majority
                side = self.side[at, x.astype(int)]
                above[here] = side > 0
                if (absent := side == 0).any():
                    below = self.child[at[absent]]
                    above[here[absent]] = self.n[below + 1] > self.n[below]
            else:
                above[here] = x >= self.threshold[at]
        return self.child[nodes] + above

    def leaves(self, columns: list[Column], rows: np.ndarray, roots: np.ndarray | int = 0) -> np.ndarray:
        """The leaf in which each row ends."""
        at = np.zeros(len(rows), int) + roots
        moving = np.arange(len(rows))
        while (moving := moving[self.feature[at[moving]] >= 0]).size:
            at[moving] = self.children(at[moving], columns, rows[moving])
        return at

    def branch(self, root: int) -> "Tree":
        """The nodes that can be reached from `root`, as a tree of their own."""
        levels = [np.array([root])]
        while (inner := levels[-1][self.feature[levels[-1]] >= 0]).size:
            levels.append((self.child[inner, None] + [0, 1]).ravel())
        nodes = np.concatenate(levels)
        parts = {name: values[nodes] for name, values in vars(self).items()}
        return Tree(**parts | {"child": np.searchsorted(nodes, parts["child"])})


def grow(
    columns: list[Column],
    Y: np.ndarray,
    samples: list[np.ndarray],  # the rows of each tree to grow
    rules: Rules,
    offer: Callable[[int], np.ndarray] | None = None,  # a forest offers each node only some features
    progress: Callable[[range], Iterable[int]] = iter,
) -> Tree:
    rows, n = np.concatenate(samples), np.array([len(sample) for sample in samples])
    levels: list[Tree] = []
    presorted = Presorted([] if offer or len(samples) > 1 else columns, rows)
    for depth in progress(range(rules.maxdepth + 1)):
        nodes, mean, risk = describe(Y, rows, n)
        if depth == 0:
            price, worth = rules.cp * risk.min(), risk
        # A branch cannot gain more than its risk, less the price of the splits that lead to it.
        worth = np.minimum(worth, risk)
        open_ = (n >= rules.minsplit) & (worth > price) & (depth < rules.maxdepth)
        offered = open_ & (offer(len(n)) if offer else np.ones((len(columns), 1), bool))
        feature, threshold, side = best_splits(nodes, columns, offered, rules.minbucket, presorted)
        split, so_far = feature >= 0, sum(len(level.n) for level in levels) + len(n)
        levels.append(Tree(n, mean.T, risk, feature, threshold, side, so_far + 2 * np.cumsum(split) - 2))
        if not split.any():
            break
        going = np.flatnonzero(np.repeat(split, n))
        child = levels[-1].children(nodes.node[going], columns, rows[going]) - so_far
        rows = np.sort(child << 32 | rows[going]) & (2**32 - 1)  # regroup the rows by child
        n, worth = np.bincount(child), np.repeat(worth[split] - price, 2)
    return Tree(*(np.concatenate([vars(level)[name] for level in levels]) for name in vars(levels[0])))


def best_splits(
    nodes: Nodes, columns: list[Column], offered: np.ndarray, minbucket: int, presorted: Presorted
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each node: the feature with the largest gain, and where to cut it. A tie goes to the first."""
    count = len(nodes.n)
    feature, threshold = np.full(count, -1, np.int16), np.zeros(count)
    side = np.zeros((count, max(column.levels for column in columns)), np.int8)
    best = 1e-10 * np.add.reduceat((nodes.residual**2).sum(axis=0), nodes.start)  # less is rounding error
    used = np.logical_or.reduce(offered)
    nodes = nodes.only(used)
    presorted.hand_down(nodes)
    for j, column in enumerate(columns):
        if not (trying := np.flatnonzero(offered[j])).size:
            continue
        some = nodes.only(offered[j, used])
        gain, cut = (cut_category if column.levels else cut_number)(some, column, minbucket)
        better = gain > best[trying] * (1 + TIE)
        won = trying[better]
        feature[won], best[won], side[won] = j, gain[better], 0
        (side[:, : column.levels] if column.levels else threshold)[won] = cut[better]
    return feature, threshold, side
