"""Ways to score a model. p counts the features, and not the intercept."""

import math
from typing import TypeVar

import numpy as np

Errors = TypeVar("Errors", float, np.ndarray)  # of one model, or of several

LEAST_PROBABILITY = 2.0**-52  # stands in for 0, whose logarithm is infinite, as in scikit-learn


def r_squared(sse: Errors, sst: float) -> Errors:
    """The share of the baseline's squared error that the model removes."""
    return 1 - sse / sst


def adjusted_r_squared(sse: float, sst: float, n: int, p: int) -> float:
    """R², with each sum of squares divided by its degrees of freedom, so that a feature has a price."""
    return 1 - (sse / (n - p - 1)) / (sst / (n - 1))


def aic(sse: float, sst: float, n: int, p: int) -> float:
    """Akaike's criterion as R's step() prints it: lower is better, and a coefficient costs 2."""
    return n * math.log(sse / n) + 2 * (p + 1)


def bic(sse: float, sst: float, n: int, p: int) -> float:
    """The same with a price of log n a coefficient, which favours smaller models."""
    return n * math.log(sse / n) + math.log(n) * (p + 1)


def cp(sse: float, sst: float, n: int, p: int, variance: float) -> float:
    """Mallows' Cp: lower is better. `variance` is that of the noise, estimated from the full model."""
    return sse / variance - n + 2 * (p + 1)


def mse(y: np.ndarray, predicted: np.ndarray) -> float:
    """The mean squared error."""
    return float(np.mean((y - predicted) ** 2))


def rmse(y: np.ndarray, predicted: np.ndarray) -> float:
    """The size of a typical error, in the units of y."""
    return math.sqrt(mse(y, predicted))


def mae(y: np.ndarray, predicted: np.ndarray) -> float:
    """The mean absolute error, which one large miss moves less than it moves the RMSE."""
    return float(np.mean(np.abs(y - predicted)))


def nmse(y: np.ndarray, predicted: np.ndarray) -> float:
    """Squared error relative to guessing these rows' own mean. Above 1 is worse than no model."""
    return float(np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2))


def misclassification(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(y != predicted))


def log_loss(y: np.ndarray, probability: np.ndarray) -> float:
    """The mean of −log p, where p is the probability given to the true class. It has a column a class."""
    of_true_class = probability[np.arange(len(y)), y]
    return float(np.mean(-np.log(np.maximum(of_true_class, LEAST_PROBABILITY))))


def auc(positive: np.ndarray, score: np.ndarray) -> float:
    """The area under the ROC curve: the chance that a positive row scores above a negative one."""
    negatives = np.sort(score[~positive])
    below = np.searchsorted(negatives, score[positive], side="left")
    below_or_tied = np.searchsorted(negatives, score[positive], side="right")
    return float(np.mean((below + below_or_tied) / 2) / len(negatives))  # a tie counts as half


def mean_auc(y: np.ndarray, probability: np.ndarray) -> float:
    """The AUC of each class against the rest, averaged. Rows of only one class have none."""
    classes = np.unique(y)
    if len(classes) < 2:
        return math.nan
    return float(np.mean([auc(y == k, probability[:, k]) for k in classes]))
