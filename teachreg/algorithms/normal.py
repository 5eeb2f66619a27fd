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
    condition: float  # rounding errors in XᵀX can grow by this factor in θ


def normal_equation(blocks: Iterable[tuple[np.ndarray, np.ndarray]], rank: int, condition: float) -> Working:
    """Set the gradient Xᵀ(Xθ − y) / m to zero, and solve XᵀX θ = Xᵀy."""
    XtX, Xty = np.zeros(1), np.zeros(1)
    for X, y in blocks:  # both are sums over the rows, so the rows can come a block at a time
        XtX, Xty = XtX + X.T @ X, Xty + X.T @ y
    if rank < len(XtX) or np.linalg.slogdet(XtX).sign == 0:  # rounding too can make two columns the same
        return Working(XtX, Xty, None, None, np.inf)
    inverse = np.linalg.inv(XtX)
    return Working(XtX, Xty, inverse, inverse @ Xty, condition)
