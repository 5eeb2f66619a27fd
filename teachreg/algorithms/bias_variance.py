"""Fit a model to many samples, and see where its error on new rows comes from."""

from collections.abc import Iterator

import numpy as np


def noisy_targets(
    truth: np.ndarray, noise: float, pairs: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Other samples of the same rows: the true values, plus new noise.

    They come in pairs with opposite noise, so that a limited number of them is not mistaken for bias.
    """
    for _ in range(pairs):
        errors = rng.normal(0, noise, len(truth))
        yield truth + errors
        yield truth - errors


def variance(fits: np.ndarray) -> float:
    """How far the fits are from their own average. `fits` has a row of predictions for each sample."""
    average_fit = fits.mean(axis=0)
    return float(np.mean((fits - average_fit) ** 2))


def bias_squared(fits: np.ndarray, truth: np.ndarray) -> float:
    """How far the average fit is from the truth."""
    average_fit = fits.mean(axis=0)
    return float(np.mean((average_fit - truth) ** 2))


def split_error(fits: np.ndarray, truth: np.ndarray, noise: float) -> tuple[float, float, float]:
    """Bias², variance and noise, which add up to the expected squared error on a new row.

    A miss is (fit − average fit) + (average fit − truth) + (truth − new y). Square it and take the mean:
    the first and the last part average 0 and are unrelated, so only the three squares remain.
    """
    return bias_squared(fits, truth), variance(fits), noise**2
