"""Gradient descent on the least-squares cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

Rows = tuple[np.ndarray, np.ndarray]  # X and y
Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """J(θ) = Σ(h − y)² / 2m, where h = Xθ."""
    error = X @ theta - y
    return error @ error / (2 * len(y))


def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """∂J/∂θⱼ = Σ(h − y)·xⱼ / m. Differentiating the square cancels the ½; the 1/m stays."""
    return X.T @ (X @ theta - y) / len(y)


@dataclass(frozen=True)
class Path:
    theta: np.ndarray  # a row a step, starting with the start
    cost: np.ndarray
    slope: np.ndarray  # the gradient at each θ
    blew_up: bool


def descend(
    whole: Rows,
    batches: Iterator[Rows],
    theta: np.ndarray,
    alpha: float,
    steps: int,
    gradient: Gradient = gradient,
) -> Path:
    """Step downhill on one batch of rows after another, and record J on the whole data."""
    thetas, costs, slopes = [], [], []
    ceiling = 1e6 * max(cost(*whole, theta), cost(*whole, 0 * theta))
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps + 1):
            J, slope = cost(*whole, theta), gradient(*next(batches), theta)
            if not J < 1e250:  # stop short of infinity
                break
            thetas.append(theta)
            costs.append(J)
            slopes.append(slope)
            if ceiling < J:
                break
            theta = theta - alpha * slope  # every θⱼ moves at once
    return Path(np.array(thetas), np.array(costs), np.array(slopes), blew_up=not ceiling >= J)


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
