"""Least squares by QR, which stays accurate where forming XᵀX would not.

The features are first measured from their means and scaled to length 1, which makes the matrix Z. A `Factor`
holds those means and lengths, and a few rows, `R`, that have the same fit as all the rows of Z and y.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics.factoring import Factor, rotate_to_triangle


@dataclass(frozen=True)
class Solution:
    kept: list[int]  # the columns that are no combination of earlier ones; the others are "aliased"
    beta: np.ndarray  # their coefficients, on the centred and scaled columns
    inverse: np.ndarray  # (ZᵀZ)⁻¹ for those columns
    sse: float


@dataclass(frozen=True)
class Fit:
    columns: list[int]  # the columns of X that have a coefficient
    theta: np.ndarray  # in the data's own units
    sse: float
    scaled: Solution  # the same fit, on Z


def least_squares(data: Factor, features: Sequence[int] | None = None) -> Fit:
    """The intercept and slopes with the least SSE, Σ(y − ŷ)², from the given features, or all."""
    if features is None:
        features = data.features

    # Find the slopes with each feature centred and scaled, then go back to the data's own units.
    best = solve(data.R, features)
    slopes = best.beta / data.length[best.kept]
    if not data.intercept:
        return Fit(best.kept, slopes, best.sse, best)

    # The best line passes through the point of means, which fixes its intercept.
    x_means, y_mean = data.centre[best.kept], data.centre[-1]
    intercept = y_mean - x_means @ slopes
    return Fit([0, *best.kept], np.append(intercept, slopes), best.sse, best)


def solve(rows: np.ndarray, columns: Sequence[int]) -> Solution:
    """Regress the last column, y, on the given ones, Z, by QR."""
    # Q is a rotation, so it changes no SSE. It turns Z into R, which has only zeros below its diagonal.
    kept, rotated = rotate_to_triangle(rows, columns)
    R, Qty = rotated[:-1, :-1], rotated[:-1, -1]

    # With Z = QR, the normal equation ZᵀZ β = Zᵀy becomes R β = Qᵀy.
    R_inverse = np.linalg.inv(R)
    beta = R_inverse @ Qty

    # In the last row Z is all zeros, so no β can explain what is left of y there.
    sse = float(rotated[-1, -1] ** 2)
    return Solution(kept, beta, R_inverse @ R_inverse.T, sse)


def leverage(data: Factor, fit: Fit, X: np.ndarray) -> np.ndarray:
    """xᵀ(XᵀX)⁻¹x for each of these rows: it grows with the row's distance from the point of means."""
    Z = data.scaled(X, fit.scaled.kept)
    distance = (Z @ fit.scaled.inverse * Z).sum(axis=1)
    return 1 / data.n + distance if data.intercept else distance


def variances(data: Factor, fit: Fit) -> np.ndarray:
    """The diagonal of (XᵀX)⁻¹. Times σ², it is the variance of each θ."""
    of_slopes = fit.scaled.inverse.diagonal() / data.length[fit.scaled.kept] ** 2
    if not data.intercept:
        return of_slopes
    # The intercept is the prediction where every feature is 0.
    origin = np.zeros((1, len(data.R) - 1))
    return np.append(leverage(data, fit, origin), of_slopes)


def variance_inflation(data: Factor, fit: Fit, columns: Sequence[int]) -> float:
    """The VIF of one term's columns: how many times the other features multiply its slope's variance."""
    Z = data.R[:, columns]
    own = [fit.scaled.kept.index(j) for j in columns]
    # One column has ZᵀZ = 1, which leaves its entry of the inverse: 1 / (1 − R² of it on the other features).
    # For several columns, such as a category's, determinants stand in for variances.
    return float(np.linalg.det(Z.T @ Z @ fit.scaled.inverse[np.ix_(own, own)]))
