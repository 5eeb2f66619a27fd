"""Gradient descent, and the least-squares cost that it minimises."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

Rows = tuple[np.ndarray, np.ndarray]  # X and y
Cost = Callable[[np.ndarray, np.ndarray, np.ndarray], float]  # of X, y and θ
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

BLOWN_UP = 1e6  # a run whose cost has grown this many times over will not come back
TOO_LARGE = 1e250  # a cost so near the largest float that nothing more can be worked out from it


def cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """J(θ) = Σ(h − y)² / 2m, where h = Xθ."""
    error = X @ theta - y
    return error @ error / (2 * len(y))


def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """∂J/∂θⱼ = Σ(h − y)·xⱼ / m. Differentiating the square cancels the ½; the 1/m stays."""
    return X.T @ (X @ theta - y) / len(y)


def descend(
    cost: Cost,
    gradient: Gradient,
    all_rows: Rows,
    batches: Iterator[Rows],  # the rows for each step; in batch descent, all of them every time
    theta: np.ndarray,
    alpha: float,
    steps: int,
) -> "Path":
    """Step against the gradient, again and again, and record the path."""
    X, y = all_rows
    ceiling = BLOWN_UP * max(cost(X, y, theta), cost(X, y, np.zeros_like(theta)))
    visited: list[Visit] = []
    for _ in range(steps + 1):  # step 0 is the start
        J = cost(X, y, theta)
        if not J < TOO_LARGE:  # or J is not a number at all
            return path_through(visited, blew_up=True)

        X_batch, y_batch = next(batches)
        slope = gradient(X_batch, y_batch, theta)
        visited.append((theta, J, slope))
        if ceiling < J:
            return path_through(visited, blew_up=True)

        theta = theta - alpha * slope  # every θⱼ moves at once
    return path_through(visited, blew_up=False)


Visit = tuple[np.ndarray, float, np.ndarray]  # a θ, with the cost and the gradient there


class Path(NamedTuple):
    theta: np.ndarray  # a row a step, starting with the start
    cost: np.ndarray
    slope: np.ndarray  # the gradient at each θ
    blew_up: bool


def path_through(visited: list[Visit], blew_up: bool) -> Path:
    theta, cost, slope = map(np.array, zip(*visited, strict=True))
    return Path(theta, cost, slope, blew_up)


def mini_batches(m: int, size: int, seed: int) -> Iterator[np.ndarray]:
    """Shuffle the m rows, deal them out `size` at a time, and start again."""
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(m)
        for start in range(0, m, size):
            yield order[start : start + size]


def curvatures(X: np.ndarray) -> np.ndarray:
    """The eigenvalues λ of XᵀX / m, largest first.

    Along each eigenvector a step multiplies the error by 1 − αλ, so descent converges when α < 2 / λmax.
    """
    return np.linalg.svd(X, compute_uv=False) ** 2 / len(X)
