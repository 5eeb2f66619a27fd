"""Lesson 11."""

import numpy as np


def from_truncated_powers(cars):
    """A natural spline is a line plus differences of truncated cubes."""
    x, y, test = cars.weight.to_numpy() / 1000, cars.mpg.to_numpy(), cars.held_out.to_numpy()
    knots = np.quantile(x[~test], [0, 1 / 3, 2 / 3, 1])
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    d = (cubes[:, :3] - cubes[:, 3:]) / (knots[3] - knots[:3])
    X = np.column_stack([np.ones(len(x)), x, d[:, :2] - d[:, 2:]])
    theta = np.linalg.lstsq(X[~test], y[~test], rcond=None)[0]
    return np.mean((y[test] - X[test] @ theta) ** 2)


def fits_and_truth(rng, n):
    truth = rng.normal(size=rng.integers(1, 9)) * 10.0 ** rng.integers(-2, 3)
    fits = truth + rng.normal(rng.normal(), rng.random(), (n, len(truth)))
    decimals = rng.choice([0, 9])  # whole numbers have ties
    return fits.round(decimals), truth.round(decimals)


WILD = dict.fromkeys(["squared_bias", "fit_variance"], fits_and_truth)
OTHER_WAYS = {"spline_error": from_truncated_powers}
