"""Rows and arguments, few and round enough to work through by hand."""

import numpy as np
import pandas as pd

from ...data import datasets

Array = np.ndarray
Rng = np.random.Generator


def some_cars(rng: Rng, n: int, columns: list[str]) -> pd.DataFrame:
    return datasets.cars()[columns].dropna().sample(n, random_state=rng)


def floats(*lists: list) -> tuple[Array, ...]:
    """The arrays of an edge case."""
    return tuple(np.array(values, float) for values in lists)


def awkward() -> tuple[Array, Array]:
    """An x and a y with all that random points lack: values below 0, many digits, and a row that repeats."""
    return np.array([-3.237, 0.514, 0.514, 1.648]), np.array([-0.076, 0.104, 0.104, -0.236])


def awkward_matrix() -> tuple[Array, Array]:
    x, y = awkward()
    return np.column_stack([np.ones(len(x)), x]), y


def points(rng: Rng, n: int | None = None) -> tuple[Array, Array]:
    """Different values of x, in no order, and y scattered about a line."""
    x = rng.choice(np.arange(1, 60), n or rng.integers(4, 8), replace=False) / 10
    return x, (rng.uniform(20, 30) + rng.uniform(-3, 3) * x + rng.normal(0, 2, len(x))).round(1)


def matrix(rng: Rng) -> tuple[Array, Array]:
    """X, with a column of ones and then one or two features, and y."""
    x, y = points(rng)
    return np.column_stack([np.ones(len(x)), x, rng.uniform(1, 9, len(x)).round(1)][: rng.integers(2, 4)]), y


def guesses(rng: Rng) -> tuple[Array, Array]:
    """y, and predictions of it that are no least-squares fit."""
    y = points(rng)[1]
    return y, (y + rng.normal(1, 2, len(y))).round(1)
