"""Logistic regression: the S-curve, the log loss, Newton's method, and what a threshold does.

Each y is 1 for the positive class and 0 for the other. Xθ gives each row's log-odds of being positive.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..numerics.weighted import weighted_inverse

R_START = np.log(3) + 4 / 3  # R's glm() starts from the least-squares fit to this number, or to minus it
HALVINGS = 60  # after this many, nothing is left of a step


def sigmoid(z: np.ndarray) -> np.ndarray:
    """The probability that has the log-odds z."""
    with np.errstate(over="ignore"):  # far below 0 the divisor is infinite, which rightly gives 0
        return 1 / (1 + np.exp(-z))


def losses(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """−log of the probability that each row gives to its own class, from its log-odds z."""
    own = (2 * y - 1) * z  # the log-odds of the row's own class
    # This is −log(sigmoid(own)), in a form that stays finite however large z is.
    return np.maximum(-own, 0) + np.log1p(np.exp(-np.abs(own)))


def cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """The log loss, J(θ) = −Σ[y log p + (1 − y) log(1 − p)] / m, where p = sigmoid(Xθ)."""
    return float(losses(y, X @ theta).mean())


def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """∂J/∂θⱼ = Σ(p − y)·xⱼ / m: as for least squares, with the probability p in place of h."""
    return X.T @ (sigmoid(X @ theta) - y) / len(y)


class Iterate(NamedTuple):
    theta: np.ndarray
    log_odds: np.ndarray
    deviance: float  # 2m × J
    covariance: np.ndarray  # (XᵀWX)⁻¹, from the weights that this step used
    stride: float  # the most that the whole step would change any row's log-odds


def first_guess(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return weighted_inverse(X, np.ones(len(y))) @ (X.T @ (R_START * (2 * y - 1)))


def newton(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, offset: np.ndarray | float = 0
) -> Iterator[Iterate]:
    """Descent in which the curvature of the loss takes the place of α, so that a few steps are enough.

    `offset` is a part of each row's log-odds that is held fixed.
    """
    z = offset + X @ theta
    deviance = 2 * losses(y, z).sum()
    while True:
        p, q = sigmoid(z), sigmoid(-z)  # q is 1 − p, with no digits lost
        covariance = weighted_inverse(X, p * q)  # the curvature is XᵀWX, with the weights p(1 − p)
        step = covariance @ (X.T @ (y * q - (1 - y) * p))  # the errors y − p
        change = X @ step

        for halvings in range(HALVINGS):  # a step that overshoots and lands higher is cut in half
            share = 0.5**halvings
            landing = 2 * losses(y, z + share * change).sum()
            if landing < deviance or np.isclose(landing, deviance, rtol=1e-12, atol=0):
                break
        theta, z, deviance = theta + share * step, z + share * change, landing
        yield Iterate(theta, z, float(deviance), covariance, float(np.abs(change).max()))


class Counts(NamedTuple):
    """The four cells of the confusion matrix, with a value for each threshold."""

    true_negatives: np.ndarray
    false_positives: np.ndarray
    false_negatives: np.ndarray
    true_positives: np.ndarray


def confusion(y: np.ndarray, p: np.ndarray, thresholds: np.ndarray) -> Counts:
    """A row is called positive if its probability is above the threshold."""
    negatives, positives = np.sort(p[y == 0]), np.sort(p[y == 1])
    # In sorted probabilities, a threshold's position is the number of them that are not above it.
    true_negatives = np.searchsorted(negatives, thresholds, side="right")
    false_negatives = np.searchsorted(positives, thresholds, side="right")
    false_positives, true_positives = len(negatives) - true_negatives, len(positives) - false_negatives
    return Counts(true_negatives, false_positives, false_negatives, true_positives)


def rates(counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """The points of the ROC curve: the share of the negatives, and of the positives, called positive."""
    false_positive_rate = counts.false_positives / (counts.false_positives + counts.true_negatives)
    true_positive_rate = counts.true_positives / (counts.true_positives + counts.false_negatives)
    return false_positive_rate, true_positive_rate
