"""Ways to score a model. p counts the features, and not the intercept."""

import math

import numpy as np


def r_squared(sse: float, sst: float) -> float:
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


def rmse(y: np.ndarray, predicted: np.ndarray) -> float:
    """The size of a typical error, in the units of y."""
    return float(np.sqrt(np.mean((y - predicted) ** 2)))


def nmse(y: np.ndarray, predicted: np.ndarray) -> float:
    """Squared error relative to guessing these rows' own mean. Above 1 is worse than no model."""
    return float(np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2))


def misclassification(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(y != predicted))
