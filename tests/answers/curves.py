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


OTHER_WAYS = {"spline_error": from_truncated_powers}
