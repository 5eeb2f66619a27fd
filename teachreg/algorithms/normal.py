"""The normal equation, worked as the textbook writes it: θ = (XᵀX)⁻¹ Xᵀy."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Working:
    XtX: np.ndarray
    Xty: np.ndarray
    inverse: np.ndarray | None  # None when XᵀX is singular
    theta: np.ndarray | None
    condition: float  # rounding errors in XᵀX can grow by this factor in θ


def normal_equation(X: np.ndarray, y: np.ndarray, rank: int) -> Working:
    """Set the gradient Xᵀ(Xθ − y) / m to zero, and solve XᵀX θ = Xᵀy."""
    XtX, Xty = X.T @ X, X.T @ y
    singular = Working(XtX, Xty, None, None, np.inf)
    if rank < X.shape[1]:
        return singular
    try:
        inverse = np.linalg.inv(XtX)
    except np.linalg.LinAlgError:  # rounding has made two columns the same
        return singular
    return Working(XtX, Xty, inverse, inverse @ Xty, float(np.linalg.cond(X) ** 2))
