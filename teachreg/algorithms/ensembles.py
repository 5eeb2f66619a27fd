"""Many trees: averaged (bagging, random forests) or added up (boosting)."""

from collections.abc import Iterator

import numpy as np

from ..numerics.level import Level
from ..numerics.members import Member, batch_sizes, predictions
from ..numerics.nodes import Features
from .scores import LEAST_PROBABILITY
from .tree import Rules, every_feature, grow

LONGEST_STEP = 10  # where the loss is nearly straight, Newton's step would go far past its minimum


def forest(
    features: Features, Y: np.ndarray, trees: int, mtry: int, rules: Rules, seed: int
) -> Iterator[Member]:
    """Grow each tree on a bootstrap sample, offering each node `mtry` features. All of them is bagging."""
    rng, n, classes = np.random.default_rng(seed), features.n, len(Y) > 1

    def some_features(level: Level) -> np.ndarray:
        offered = np.zeros((len(features), level.size), int)
        # Counts of classes often tie. Ranks settle that by lot, and not by the order of the columns.
        offered[:mtry] = np.arange(1, mtry + 1)[:, None] if classes else 1
        return rng.permuted(offered, axis=0)  # each node gets its own shuffle

    offer = some_features if classes or mtry < len(features) else every_feature
    for size in batch_sizes(trees, n):  # small trees grow side by side
        samples = [rng.integers(n, size=n) for _ in range(size)]  # n rows, drawn with replacement
        grown = grow(features, Y, samples, rules, offer)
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


def vote(shares: np.ndarray) -> np.ndarray:
    """For each row, a 1 for the class with the largest share. The mean of such votes is a probability."""
    return np.arange(len(shares))[:, None] == shares.argmax(axis=0)


def boost_classes(
    features: Features, Y: np.ndarray, trees: int, rate: float, rules: Rules
) -> Iterator[Member]:
    """Boosting on the log loss. Y has a 0/1 row for each class, and each class has a score in each row."""
    rows, score, classes = np.arange(features.n), first_scores(Y).repeat(features.n, axis=1), len(Y)
    for _ in range(trees):
        p = softmax(score)
        residual = Y - p  # minus the gradient of the log loss
        tree = grow(features, residual, [rows], rules)

        # Each leaf takes a Newton step for each class: its residuals' sum, over the loss's curvature.
        leaf, nodes = tree.ends(features, rows), len(tree.n)
        slope = np.array([np.bincount(leaf, values, nodes) for values in residual])
        curvature = np.array([np.bincount(leaf, values, nodes) for values in p * (1 - p)])
        step = (classes - 1) / classes * slope / np.maximum(curvature, LEAST_PROBABILITY)
        step = step.clip(-LONGEST_STEP, LONGEST_STEP)
        score = score + rate * step[:, leaf]
        yield Member.of(tree, 0, rows).predicting(step.T)


def first_scores(Y: np.ndarray) -> np.ndarray:
    """The scores that give each class its share of the rows as its probability."""
    return np.log(np.maximum(Y.mean(axis=1, keepdims=True), LEAST_PROBABILITY))


def softmax(score: np.ndarray) -> np.ndarray:
    """Each class's probability is in proportion to e^score. For two classes, this is the logistic curve."""
    weight = np.exp(score - score.max(axis=0))  # the same ratios, and no overflow
    return weight / weight.sum(axis=0)


def running_mean(predictions: Iterator[np.ndarray], votes: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    """After each tree, every row's mean over the trees that vote on it; NaN until one has.

    Letting a tree vote only on the rows that it never saw gives the out-of-bag prediction.
    """
    total, count = np.zeros(1), np.zeros(1)
    for predicted, voting in zip(predictions, votes, strict=False):
        total, count = total + predicted * voting, count + voting
        yield total / np.where(count > 0, count, np.nan)


def running_sum(
    predictions: Iterator[np.ndarray], start: float | np.ndarray, rate: float
) -> Iterator[np.ndarray]:
    """Boosting's prediction, or its classes' scores, after each tree."""
    total = np.array(start)
    for predicted in predictions:
        total = total + rate * predicted
        yield total
