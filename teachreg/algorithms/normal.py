"""The normal equation, worked as the textbook writes it: θ = (XᵀX)⁻¹ Xᵀy."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Working:
    XtX: np.ndarray
    Xty: np.ndarray
    inverse: np.ndarray | None  # None when XᵀX is singular
    theta: np.ndarray | None


def normal_equation(blocks: Iterable[tuple[np.ndarray, np.ndarray]], rank: int) -> Working:
    """Set the gradient Xᵀ(Xθ − y) / m to zero, and solve XᵀX θ = Xᵀy."""
    XtX, Xty = np.zeros(1), np.zeros(1)
    for X, y in blocks:  # both are sums over the rows, so the rows can come a block at a time
        XtX = XtX + X.T @ X
        Xty = Xty + X.T @ y

    if is_singular(XtX, rank):
        return Working(XtX, Xty, inverse=None, theta=None)

    inverse = np.linalg.inv(XtX)
    theta = inverse @ Xty
    return Working(XtX, Xty, inverse, theta)


def is_singular(XtX: np.ndarray, rank: int) -> bool:
    """A column of X is made from the others, or rounding has made it so and the determinant is 0."""
    return bool(rank < len(XtX) or np.linalg.slogdet(XtX).sign == 0)
