"""The trees of an ensemble. Those that grew side by side share a table, and are walked together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .nodes import Features, Tree

GROWN_TOGETHER = 50_000  # rows, over all the trees of a batch
WALKED_TOGETHER = 200_000


@dataclass(frozen=True, eq=False)
class Member:
    table: Tree
    root: int
    drawn: np.ndarray  # how many times each training row is in its sample

    @classmethod
    def of(cls, table: Tree, root: int, sample: np.ndarray) -> "Member":
        return cls(table, root, np.bincount(sample, minlength=len(sample)).astype(np.uint8))


def batch_sizes(trees: int, rows: int) -> list[int]:
    most = max(1, GROWN_TOGETHER // rows)
    return [min(most, trees - done) for done in range(0, trees, most)]


def predictions(members: Iterable[Member], features: Features) -> Iterator[np.ndarray]:
    """Each tree's prediction for the rows of `features`."""
    n = features.n
    most = max(1, WALKED_TOGETHER // max(n, 1))
    for table, sharing in groupby(members, lambda member: member.table):
        all_roots = [member.root for member in sharing]
        for start in range(0, len(all_roots), most):
            roots = all_roots[start : start + most]
            ends = table.ends(features, np.tile(np.arange(n), len(roots)), np.repeat(roots, n))
            yield from table.mean[ends, 0].reshape(len(roots), n)
