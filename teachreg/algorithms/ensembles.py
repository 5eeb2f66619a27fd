"""Many trees: averaged (bagging, random forests) or added up (boosting)."""

from collections.abc import Iterator

import numpy as np

from ..numerics.level import Level
from ..numerics.members import Member, batch_sizes, predictions
from ..numerics.nodes import Features
from .tree import Rules, every_feature, grow


def forest(
    features: Features, y: np.ndarray, trees: int, mtry: int, rules: Rules, seed: int
) -> Iterator[Member]:
    """Grow each tree on a bootstrap sample, offering each node `mtry` features. All of them is bagging."""
    rng, n = np.random.default_rng(seed), len(y)

    def some_features(level: Level) -> np.ndarray:
        offered = np.zeros((len(features), level.size), bool)
        offered[:mtry] = True
        return rng.permuted(offered, axis=0)  # each node gets its own shuffle

    offer = some_features if mtry < len(features) else every_feature
    for size in batch_sizes(trees, n):  # small trees grow side by side
        samples = [rng.integers(n, size=n) for _ in range(size)]  # n rows, drawn with replacement
        grown = grow(features, y[None], samples, rules, offer)
        for root, sample in enumerate(samples):
            yield Member.of(grown, root, sample)


def boost(features: Features, y: np.ndarray, trees: int, rate: float, rules: Rules) -> Iterator[Member]:
    """Start from the mean. Fit each tree to what is still unexplained, and add a fraction of it."""
    rows, residual = np.arange(len(y)), y - y.mean()
    for _ in range(trees):
        member = Member.of(grow(features, residual[None], [rows], rules), 0, rows)
        (correction,) = predictions([member], features)
        residual = residual - rate * correction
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
