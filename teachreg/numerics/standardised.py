"""All that a penalised fit needs to know of its rows: the sums of products of the standardised columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from .tolerances import CONSTANT_COLUMN, ROUNDING

# A curvature this small a share of the steepest is rounding error: the valley is level along that axis.
LEVEL_AXIS = 1e-14
# Taking some rows out of a sum of squares loses too many digits when less than this share of it is left.
LEAST_LEFT = 1e-5


@dataclass(frozen=True, eq=False)
class Sums:
    """The sums, and the sums of products, of some rows of [X y] − shift. X has no column of ones."""

    n: int
    shift: np.ndarray  # a rough mean, which keeps the digits of large values
    totals: np.ndarray
    products: np.ndarray

    @property
    def squares(self) -> np.ndarray:
        """Of each column, about its mean."""
        return self.products.diagonal() - self.totals**2 / self.n

    def without(self, rows: np.ndarray) -> "Sums | None":
        """The sums of the other rows, or None if they are too small a part to be found by subtraction."""
        part = rows - self.shift
        rest = Sums(
            self.n - len(rows), self.shift, self.totals - part.sum(axis=0), self.products - part.T @ part
        )
        return None if (rest.squares < LEAST_LEFT * self.squares).any() else rest


def add_up(blocks: Iterable[np.ndarray]) -> Sums:
    """The sums of all the blocks of rows."""
    blocks = iter(blocks)
    first = next(blocks)
    shift, width = _mean(first), first.shape[1]
    n, totals, products = 0, np.zeros(width), np.zeros((width, width))
    for rows in chain([first], blocks):
        part = rows - shift
        n += len(part)
        totals += part.sum(axis=0)
        products += part.T @ part
    return Sums(n, shift, totals, products)


def _mean(rows: np.ndarray) -> np.ndarray:
    """Of each column. A constant's is exact."""
    return rows[0] + (rows - rows[0]).mean(axis=0)


@dataclass(frozen=True, eq=False)
class Standardised:
    """Z is X − centre, with each column divided by its standard deviation (divisor n, as in glmnet).

    With no intercept the centre is 0. A constant column becomes all zeros, so it never gets a coefficient.
    """

    n: int
    centre: np.ndarray  # of X's columns, then of y
    per_sd: np.ndarray  # 1 / sd of each of X's columns, or 0 for a constant
    y_sd: float  # the root mean square of y − centre
    Zty: np.ndarray  # Zᵀy / n

    @cached_property
    def ZtZ(self) -> np.ndarray:
        """ZᵀZ / n."""
        raise NotImplementedError

    def valley(self) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues of ZᵀZ/n that are not 0, and their eigenvectors as columns."""
        curvature, axes = _eigen(self.ZtZ)
        return curvature, axes * (self.per_sd > 0)[:, None]

    def _mean_square(self, betas: np.ndarray) -> np.ndarray:
        """Of Zβ, for each row β."""
        return (betas @ self.ZtZ * betas).sum(axis=1)

    def r_squared(self, betas: np.ndarray) -> np.ndarray:
        """For each row β."""
        return (2 * betas @ self.Zty - self._mean_square(betas)) / self.y_sd**2


@dataclass(frozen=True, eq=False)
class _FromSums(Standardised):
    products: np.ndarray  # of X − centre, over n

    @cached_property
    def ZtZ(self) -> np.ndarray:
        return self.products * self.per_sd * self.per_sd[:, None]


@dataclass(frozen=True, eq=False)
class _FromRows(Standardised):
    Z: np.ndarray

    @cached_property
    def ZtZ(self) -> np.ndarray:
        return self.Z.T @ self.Z / self.n

    def valley(self) -> tuple[np.ndarray, np.ndarray]:
        # ZZᵀ is the smaller matrix, and has the same eigenvalues. Zᵀ turns its eigenvectors into ours.
        curvature, vectors = _eigen(self.Z @ self.Z.T / self.n)
        return curvature, self.Z.T @ (vectors / np.sqrt(self.n * curvature))

    def _mean_square(self, betas: np.ndarray) -> np.ndarray:
        return ((betas @ self.Z.T) ** 2).mean(axis=1)


def _eigen(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(matrix)
    real = values > LEVEL_AXIS * values[-1]
    return values[real], vectors[:, real]


def from_sums(sums: Sums, intercept: bool) -> Standardised:
    offset = sums.totals / sums.n
    mean, products = sums.shift + offset, sums.products / sums.n - np.outer(offset, offset)
    per_sd = _per_sd(products.diagonal(), mean)
    if not intercept:
        products += np.outer(mean, mean)
    y_sd = float(np.sqrt(max(products[-1, -1], 0)))
    Zty = _without_noise(products[-1, :-1] * per_sd, y_sd)
    return _FromSums(sums.n, mean if intercept else 0 * mean, per_sd, y_sd, Zty, products[:-1, :-1])


def from_rows(rows: np.ndarray, intercept: bool) -> Standardised:
    """From all the rows of [X y], which is quicker when they are fewer than the columns."""
    mean = _mean(rows)
    centred = rows - mean
    per_sd = _per_sd((centred**2).mean(axis=0), mean)
    measured = centred if intercept else rows
    Z, y = measured[:, :-1] * per_sd, measured[:, -1]
    y_sd = float(np.sqrt(np.mean(y**2)))
    Zty = _without_noise(y @ Z / len(y), y_sd)
    return _FromRows(len(y), mean if intercept else 0 * mean, per_sd, y_sd, Zty, Z)


def _per_sd(variance: np.ndarray, mean: np.ndarray) -> np.ndarray:
    sd = np.sqrt(np.maximum(variance[:-1], 0))
    return np.divide(1, sd, out=np.zeros(len(sd)), where=sd > CONSTANT_COLUMN * np.abs(mean[:-1]))


def _without_noise(Zty: np.ndarray, y_sd: float) -> np.ndarray:
    return np.where(np.abs(Zty) > ROUNDING * y_sd, Zty, 0)
