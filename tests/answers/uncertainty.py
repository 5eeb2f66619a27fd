"""Lesson 10."""

import numpy as np
from scipy import stats


def from_the_textbook_formula(cars):
    x, n, line = cars.weight, len(cars), np.polyfit(cars.weight, cars.mpg, 1)
    s = np.sqrt(((cars.mpg - np.polyval(line, x)) ** 2).sum() / (n - 2))
    error = s * np.sqrt(1 + 1 / n + (2500 - x.mean()) ** 2 / ((x - x.mean()) ** 2).sum())
    return np.polyval(line, 2500) - stats.t.ppf(0.95, n - 2) * error


OTHER_WAYS = {"lowest_mpg": from_the_textbook_formula}


def scattered(rng, n):
    """Points of any size and sign, with a last row that may repeat the first."""
    points = rng.normal(rng.normal(size=(2, 1)), 1, (2, n + 1)) * 10.0 ** rng.integers(-1, 3, (2, 1))
    points[:, -1] = points[:, rng.choice([0, -1])]
    return points


def resampled(rng, n):
    drawn = rng.integers(n, size=(rng.integers(2, 12), n + 1))
    drawn[:, 0] = (drawn[:, 1] + rng.integers(1, n, len(drawn))) % n  # two different rows make a line
    drawn[0, -1] = n
    return *scattered(rng, n), drawn


WILD = {"slope_error": lambda rng, n: tuple(scattered(rng, n)), "bootstrap_error": resampled}
