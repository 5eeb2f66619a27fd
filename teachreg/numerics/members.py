"""The trees of an ensemble. Those that grew side by side share a table, and are walked together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from .nodes import LEAF, Features, Tree

GROWN_TOGETHER = 50_000  # rows, over all the trees of a batch
WALKED_TOGETHER = 200_000
SWEPT_TOGETHER = 1_000_000  # rows × values of one feature


@dataclass(frozen=True, eq=False)
class Member:
    table: Tree
    root: int
    drawn: np.ndarray  # how many times each training row is in its sample

    @classmethod
    def of(cls, table: Tree, root: int, sample: np.ndarray) -> "Member":
        return cls(table, root, np.bincount(sample, minlength=len(sample)).astype(np.uint8))

    def predicting(self, values: np.ndarray) -> "Member":
        """The same questions, with other values [node, class] at the ends."""
        return replace(self, table=replace(self.table, mean=values))


def side_by_side(rows: int) -> int:
    """How many trees of this many rows grow together."""
    return max(1, GROWN_TOGETHER // rows)


def batch_sizes(trees: int, rows: int) -> list[int]:
    most = side_by_side(rows)
    return [min(most, trees - done) for done in range(0, trees, most)]


def predictions(members: Iterable[Member], features: Features) -> Iterator[np.ndarray]:
    """Each tree's prediction for the rows of `features`: a number for each, or [class, row]."""
    n = features.n
    for table, roots in _together(members, WALKED_TOGETHER // max(n, 1)):
        ends = table.ends(features, np.tile(np.arange(n), len(roots)), np.repeat(roots, n))
        yield from _values(table, ends.reshape(len(roots), n))


def predictions_along(
    members: Iterable[Member], features: Features, j: int, grid: np.ndarray
) -> Iterator[np.ndarray]:
    """The same for each row with each value of `grid` in place of its feature j, row by row."""
    cells = features.n * len(grid)
    for table, roots in _together(members, SWEPT_TOGETHER // cells):
        yield from _values(table, _ends_along(table, roots, features, j, grid).reshape(len(roots), cells))


def gains(members: Sequence[Member], features: int) -> np.ndarray:
    """[tree, feature]: the sum of the gains of the tree's splits on it."""
    totals = []
    for table, roots in _together(members, len(members)):
        nodes, tree, total = np.array(roots), np.arange(len(roots)), np.zeros(len(roots) * features)
        while (split := table.feature[nodes] != LEAF).any():
            nodes, tree = nodes[split], tree[split]
            total += np.bincount(tree * features + table.feature[nodes], table.gain[nodes], len(total))
            nodes, tree = np.append(table.child[nodes], table.child[nodes] + 1), np.append(tree, tree)
        totals.append(total.reshape(len(roots), features))
    return np.concatenate(totals)


def _together(members: Iterable[Member], most: int) -> Iterator[tuple[Tree, list[int]]]:
    most = max(1, most)
    for table, sharing in groupby(members, lambda member: member.table):
        all_roots = [member.root for member in sharing]
        for start in range(0, len(all_roots), most):
            yield table, all_roots[start : start + most]


def _values(table: Tree, ends: np.ndarray) -> Iterator[np.ndarray]:
    values = table.mean[:, 0] if table.mean.shape[1] == 1 else np.ascontiguousarray(table.mean.T)
    return (values.take(nodes, axis=-1) for nodes in ends)


def _ends_along(table: Tree, roots: list[int], features: Features, j: int, grid: np.ndarray) -> np.ndarray:
    """[tree and row, value]: where it ends. A row walks once, and forks only at the questions about j."""
    n, values = features.n, np.arange(len(grid))
    asking, probe = np.flatnonzero(table.feature == j), np.broadcast_to(grid, (len(features), len(grid)))
    pairs = asking.repeat(len(grid)), replace(features, X=probe), np.tile(values, len(asking))
    goes_to = table.step(*pairs, Tree.larger_side).reshape(len(asking), len(grid))
    below, above = (goes_to == table.child[asking, None] + side for side in (0, 1))
    until_asked = replace(table, feature=np.where(table.feature == j, LEAF, table.feature))

    ends = np.zeros((len(roots) * n, len(grid)), np.int32)
    walker, at, holds = np.arange(len(ends)), np.repeat(roots, n), np.ones(ends.shape, bool)
    while walker.size:  # each fork holds the values that led to it
        at = until_asked.ends(features, walker % n, at)
        forks = np.flatnonzero(table.feature[at] == j)
        question, held = asking.searchsorted(at[forks]), holds[forks]
        going = np.vstack([held & below[question], held & above[question]])
        holds[forks] = held & ~(below | above)[question]
        fork, value = np.nonzero(holds)
        ends[walker[fork], value] = at[fork]
        alive, children = going.any(axis=1), table.child[at[forks]]
        walker, at = np.tile(walker[forks], 2)[alive], np.append(children, children + 1)[alive]
        holds = going[alive]
    return ends
