"""QR factoring, which shrinks any number of rows to a small triangle with the same least-squares fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from .tolerances import ALIASED, CONSTANT_COLUMN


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
    def features(self) -> range:
        """The columns of X, but for the intercept's."""
        return range(1 if self.intercept else 0, len(self.R) - 1)

    @property
    def sst(self) -> float:
        return float(self.R[:, -1] @ self.R[:, -1])

    def scaled(self, X: np.ndarray, columns: list[int]) -> np.ndarray:
        """These columns of Z, for any rows of X."""
        return (X[:, columns] - self.centre[columns]) / self.length[columns]

    def stand_ins(self, shift: np.ndarray | float = 0) -> np.ndarray:
        """A few made-up rows with the same sums of squares and products as the n rows of [X y] − shift."""
        return np.vstack([np.sqrt(self.n) * (self.centre - shift), self.R * self.length])


def triangle(A: np.ndarray) -> np.ndarray:
    """The R of A = QR."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def factor(blocks: Iterable[np.ndarray], intercept: bool) -> Factor:
    """Factor [X y], one block of rows at a time. With an intercept, X's first column is the ones."""
    blocks = iter(blocks)
    first = next(blocks)
    width = first.shape[1]
    R, centre, n = np.zeros((width, width)), np.zeros(width), 0
    if intercept:  # taking off a rough mean first keeps the digits of large values
        centre[1:] = first[:, 1:].mean(axis=0)
    for rows in chain([first], blocks):
        R = triangle(np.vstack([R, rows - centre]))
        n += len(rows)
    if intercept:  # the first row is each column's part along the ones: the rest of its mean
        centre += R[0] / R[0, 0]
        R[0] = 0
    length = np.linalg.norm(R, axis=0)
    constant = length <= CONSTANT_COLUMN * np.sqrt(n) * np.abs(centre)
    R[:, constant] = 0
    length[constant] = 1
    length[-1] = 1  # y keeps its units
    return Factor(R / length, centre, length, n, intercept)


def independent(R: np.ndarray, columns: Sequence[int]) -> list[int]:
    """The columns that are no combination of earlier ones, found by Gram–Schmidt."""
    kept: list[int] = []
    basis = np.empty((len(columns), len(R)))  # a unit vector for each kept column, all at right angles
    for j in columns:
        new, Q = R[:, j], basis[: len(kept)]
        for _ in range(2):  # the second pass removes what rounding left of the first
            new = new - (Q @ new) @ Q
        if (distance := np.sqrt(new @ new)) >= ALIASED:
            basis[len(kept)] = new / distance
            kept.append(j)
    return kept


def rotate_to_triangle(rows: np.ndarray, columns: Sequence[int]) -> tuple[list[int], np.ndarray]:
    """Those of `columns` that are not aliased, and the triangle of them with the last column, y."""
    kept = list(columns)
    T = triangle(rows[:, [*kept, -1]])
    distances = np.abs(T.diagonal()[:-1])  # of each column from those before it
    if (distances < ALIASED).any():
        kept = independent(rows, kept)
        T = triangle(rows[:, [*kept, -1]])
    return kept, T


def entangled(data: Factor, kept: list[int]) -> set[int]:
    """The columns of X whose effects cannot be told apart: the aliased, and those that make them up."""
    aliased = [j for j in data.features if j not in kept]
    if not aliased:
        return set()
    weights = np.linalg.lstsq(data.R[:, kept], data.R[:, aliased], rcond=None)[0]
    used = np.abs(weights) > ALIASED
    columns = {*aliased, *compress(kept, used.any(axis=1))}
    # What the other columns leave of an aliased one's mean is made up by the column of ones.
    means = data.centre / data.length
    left = means[aliased] - means[kept] @ (weights * used)
    if (np.abs(left) > ALIASED * (np.abs(means[kept]) @ np.abs(weights * used))).any():
        columns.add(0)
    return columns
