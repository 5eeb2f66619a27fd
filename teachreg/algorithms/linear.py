"""Least squares by QR, which stays accurate where forming XᵀX would not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

TOLERANCE = 1e-7  # as in R: a column this close to a combination of earlier ones adds nothing


@dataclass(frozen=True)
class Factor:
    """The triangle R of [Z y] = QR, where Z is X with each column centred and scaled to length 1.

    Q only rotates, so it changes no length: regressing R's last column on any of the others gives the
    same coefficients and SSE as the n rows would, from a handful of rows.
    """

    R: np.ndarray
    centre: np.ndarray  # of X's columns, then of y
    length: np.ndarray
    n: int
    intercept: bool

    @property
    def sst(self) -> float:
        return float(self.R[:, -1] @ self.R[:, -1])

    def stand_ins(self, shift: np.ndarray | float = 0) -> np.ndarray:
        """A few made-up rows with the same sums of squares and products as the n rows of [X y] − shift."""
        return np.vstack([np.sqrt(self.n) * (self.centre - shift), self.R * self.length])


def triangle(A: np.ndarray) -> np.ndarray:
    """The R of A = QR."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def factor(blocks: Iterable[np.ndarray], intercept: bool) -> Factor:
    """Factor [X y], one block of rows at a time. With an intercept, X's first column is the ones."""
    n = 0
    for rows in blocks:
        if n == 0:  # taking off a rough mean first keeps the digits of large values
            R, centre = np.zeros((rows.shape[1],) * 2), np.append(0, rows[:, 1:].mean(axis=0)) * intercept
        R, n = triangle(np.vstack([R, rows - centre])), n + len(rows)
    if intercept:  # the first row is each column's part along the ones: the rest of its mean
        centre, R[0] = centre + R[0] / R[0, 0], 0
    length = np.linalg.norm(R, axis=0)
    constant = length <= 1e-14 * np.sqrt(n) * np.abs(centre)  # nothing left but rounding error
    R[:, constant] = 0
    length[constant] = length[-1] = 1
    return Factor(R / length, centre, length, n, intercept)


@dataclass(frozen=True)
class Solution:
    kept: list[int]  # the columns that are no combination of earlier ones; the others are "aliased"
    beta: np.ndarray  # their coefficients, on the centred and scaled columns
    inverse: np.ndarray  # (ZᵀZ)⁻¹ for those columns
    sse: float


def independent(R: np.ndarray, columns: Sequence[int]) -> list[int]:
    """The columns that are no combination of earlier ones, found by Gram–Schmidt."""
    kept: list[int] = []
    basis = np.empty((len(columns), len(R)))  # a unit vector for each kept column, all at right angles
    for j in columns:
        new, Q = R[:, j], basis[: len(kept)]
        for _ in range(2):  # the second pass removes what rounding left of the first
            new = new - (Q @ new) @ Q
        if (distance := np.sqrt(new @ new)) >= TOLERANCE:
            basis[len(kept)] = new / distance
            kept.append(j)
    return kept


def solve(R: np.ndarray, columns: Sequence[int]) -> Solution:
    """Regress R's last column on the given ones."""
    kept = list(columns)
    T = triangle(R[:, [*kept, -1]])
    # T's diagonal holds each column's distance from those before it.
    if (np.abs(T.diagonal()[:-1]) < TOLERANCE).any():
        kept = independent(R, kept)
        T = triangle(R[:, [*kept, -1]])
    root = np.linalg.inv(T[:-1, :-1])
    return Solution(kept, root @ T[:-1, -1], root @ root.T, float(T[-1, -1] ** 2))


@dataclass(frozen=True)
class Fit:
    columns: list[int]  # the columns of X that have a coefficient
    theta: np.ndarray  # in the data's own units
    variance: np.ndarray  # the diagonal of (XᵀX)⁻¹; times σ² it is the variance of θ
    sse: float


def least_squares(data: Factor, columns: Sequence[int] | None = None) -> Fit:
    """The θ that minimises Σ(y − Xθ)², using the given columns of X, or all."""
    found = solve(data.R, range(data.intercept, len(data.R) - 1) if columns is None else columns)
    length = data.length[found.kept]
    theta, variance = found.beta / length, found.inverse.diagonal() / length**2
    if not data.intercept:
        return Fit(found.kept, theta, variance, found.sse)
    # The fitted plane passes through the means, which fixes the intercept.
    means = data.centre[found.kept]
    theta0 = data.centre[-1] - means @ theta
    variance0 = 1 / data.n + (means / length) @ found.inverse @ (means / length)
    return Fit([0, *found.kept], np.append(theta0, theta), np.append(variance0, variance), found.sse)


def leverage(data: Factor, blocks: Iterable[np.ndarray]) -> np.ndarray:
    """The diagonal of X(XᵀX)⁻¹Xᵀ, for blocks of X's rows. The intercept's share is 1/n."""
    found = solve(data.R, range(data.intercept, len(data.R) - 1))
    scaled = ((X[:, found.kept] - data.centre[found.kept]) / data.length[found.kept] for X in blocks)
    return data.intercept / data.n + np.concatenate([(Z @ found.inverse * Z).sum(axis=1) for Z in scaled])
