"""Many trees: averaged (bagging, random forests) or added up (boosting)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .nodes import Column
from .tree import Rules, Tree, grow


@dataclass(frozen=True)
class Member:
    """One tree of an ensemble."""

    table: Tree
    root: int
    drawn: np.ndarray  # how many times each training row is in its sample


def predictions(members: Iterable[Member], columns: list[Column]) -> Iterator[np.ndarray]:
    """Each tree's prediction for the rows in `columns`. Trees that share a table are walked together."""
    n = len(columns[0].x)
    for _, group in groupby(enumerate(members), lambda pair: (id(pair[1].table), pair[0] * n // 200_000)):
        together = [member for _, member in group]
        table, roots = together[0].table, [member.root for member in together]
        leaves = table.leaves(columns, np.tile(np.arange(n), len(roots)), np.repeat(roots, n))
        yield from table.mean[leaves, 0].reshape(len(roots), n)


def forest(
    columns: list[Column], y: np.ndarray, trees: int, mtry: int, rules: Rules, seed: int
) -> Iterator[Member]:
    """Grow each tree on a bootstrap sample, offering each node `mtry` features. All of them is bagging."""
    rng, n = np.random.default_rng(seed), len(y)

    def offer(nodes: int) -> np.ndarray:
        return rng.permuted(np.tile(np.arange(len(columns))[:, None] < mtry, nodes), axis=0)

    together = max(1, 50_000 // n)  # small trees grow side by side, so that NumPy has long arrays to work on
    for done in range(0, trees, together):
        samples = [rng.integers(n, size=n) for _ in range(min(together, trees - done))]
        table = grow(columns, y[None], samples, rules, offer if mtry < len(columns) else None)
        for root, sample in enumerate(samples):
            yield Member(table, root, np.bincount(sample, minlength=n).astype(np.uint8))


def boost(columns: list[Column], y: np.ndarray, trees: int, rate: float, rules: Rules) -> Iterator[Member]:
    """Start from the mean. Fit each tree to what is still unexplained, and add a fraction of it."""
    rows, once = np.arange(len(y)), np.ones(len(y), np.uint8)
    residual = y - y.mean()
    for _ in range(trees):
        member = Member(grow(columns, residual[None], [rows], rules), 0, once)
        residual = residual - rate * next(predictions([member], columns))
        yield member


def running_mean(predictions: Iterator[np.ndarray], votes: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    """After each tree, every row's mean over the trees that vote on it; NaN until one has.

    Letting a tree vote only on the rows that it never saw gives the out-of-bag prediction.
    """
    total, count = np.zeros(1), np.zeros(1)
    for predicted, voting in zip(predictions, votes, strict=False):
        total, count = total + predicted * voting, count + voting
        yield total / np.where(count > 0, count, np.nan)


def running_sum(predictions: Iterator[np.ndarray], start: float, rate: float) -> Iterator[np.ndarray]:
    """Boosting's prediction after each tree."""
    total = np.array(start)
    for predicted in predictions:
        total = total + rate * predicted
        yield total
