"""The values of λ that glmnet tries, the coefficients at each, and their cross-validated errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..algorithms import shrinkage
from ..algorithms.crossval import hold_out
from ..data.design import BLOCK, Design
from ..data.features import Rows
from ..numerics.standardised import Standardised, Sums, add_up, from_rows, from_sums
from ..numerics.tolerances import ROUNDING
from .folds import Folds
from .result import denoise, progress

Method: TypeAlias = Literal["lasso", "ridge"]

# glmnet's grid: 100 values of λ, evenly spaced in log λ, down to a share of the first.
GRID, LAST_SHARE, LAST_SHARE_IF_WIDE = 100, 1e-4, 1e-2
RIDGE_START = 1_000  # no λ takes ridge to 0, so it starts at this many times the lasso's first λ
# From its fifth value on, the grid ends once R² gains less than a share of itself, or is nearly 1.
FEWEST, LEAST_GAIN, MOST_R2 = 5, 1e-5, 0.999
LEAST_FOLD = 3  # with fewer rows a fold, cv.glmnet takes the standard error from the rows, not the folds


class Path(NamedTuple):
    penalties: np.ndarray  # from large to small
    betas: np.ndarray  # a row for each, on the standardised features
    r2: np.ndarray


class Errors(NamedTuple):
    """The cross-validated mean squared error at each λ of a path."""

    mse: np.ndarray
    std_error: np.ndarray
    lowest: int
    chosen: int  # by the one-standard-error rule


def betas_at(method: Method, data: Standardised, penalties: np.ndarray) -> np.ndarray:
    """A row of standardised coefficients for each λ. The last λ is the smallest."""
    if not data.Zty.any():
        return np.zeros((len(penalties), len(data.Zty)))
    if method == "ridge":
        rows = shrinkage.ridge(data, penalties)
        return denoise(rows, np.abs(rows).max(axis=1, keepdims=True))
    bends, betas = [], []
    for penalty, beta in shrinkage.lasso(data):
        bends.append(penalty)
        betas.append(beta)
        if penalty <= penalties[-1]:
            break
    return denoise(_between(np.array(bends), np.array(betas), penalties), data.y_sd)


def _between(known: np.ndarray, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Rows on straight lines between those at the known λ, which fall. Beyond them, the nearest row."""
    place = np.interp(-wanted, -known, np.arange(len(known)))
    before = place.astype(int)
    after, share = np.minimum(before + 1, len(known) - 1), (place - before)[:, None]
    return (1 - share) * rows[before] + share * rows[after]


def path_of(method: Method, data: Standardised) -> Path:
    first = np.abs(data.Zty).max() or 1.0  # if nothing is related to y, every λ gives the same fit
    if method == "ridge":
        first *= RIDGE_START
    last_share = LAST_SHARE_IF_WIDE if data.n < len(data.Zty) else LAST_SHARE
    penalties = first * last_share ** np.linspace(0, 1, GRID)
    betas = betas_at(method, data, penalties)
    r2 = data.r_squared(betas) if betas.any() else np.zeros(GRID)
    done = (np.diff(r2, prepend=0) < LEAST_GAIN * r2) | (r2 > MOST_R2)
    done[: FEWEST - 1], done[-1] = False, True
    end = done.argmax() + 1
    return Path(penalties[:end], betas[:end], r2[:end])


@dataclass(frozen=True, eq=False)
class Training:
    """A design's rows, standardised afresh for the whole and for each fold."""

    design: Design

    @property
    def _wide(self) -> bool:
        return self.design.n <= len(self.design.columns())

    def _read(self, rows: Rows) -> np.ndarray:
        """These rows of [X y], without the column of ones."""
        first = 1 if self.design.formula.intercept else 0
        return np.column_stack([self.design.matrix(rows)[:, first:], self.design.y[rows]])

    def _blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        for start in range(0, self.design.n, BLOCK):
            yield (rows := slice(start, start + BLOCK)), self._read(rows)

    @cached_property
    def _table(self) -> np.ndarray:
        return self._read(slice(None))

    @cached_property
    def _sums(self) -> Sums:
        return add_up(block for _, block in self._blocks())

    @cached_property
    def whole(self) -> Standardised:
        if self._wide:
            return from_rows(self._table, self.design.formula.intercept)
        return from_sums(self._sums, self.design.formula.intercept)

    def split(self, train: np.ndarray, test: np.ndarray) -> tuple[Standardised, np.ndarray]:
        """The training rows, standardised by themselves alone, and the test rows of [X y]."""
        intercept = self.design.formula.intercept
        if self._wide:
            return from_rows(self._table[train], intercept), self._table[test]
        held_out = self._table[test] if self.design.n <= BLOCK else self._read(np.flatnonzero(test))
        sums = self._sums.without(held_out) or add_up(
            block[train[rows]] for rows, block in self._blocks() if train[rows].any()
        )
        return from_sums(sums, intercept), held_out


def cross_validated(method: Method, training: Training, folds: Folds, penalties: np.ndarray) -> Errors:
    """cv.glmnet's errors, and its two choices of λ."""
    by_row = training.design.n < LEAST_FOLD * len(folds.labels)
    scores: list[np.ndarray] = []  # a row for each fold, or else for each row of the data
    for _, train, test in progress(hold_out(folds.fold), method, len(folds.labels)):
        squares = _squared_errors(method, *training.split(train, test), penalties)
        if by_row:
            scores.extend(np.vstack(list(squares)))
        else:
            scores.append(sum(block.sum(axis=0) for block in squares) / test.sum())
    weights = None if by_row else folds.sizes
    mse = np.average(scores, axis=0, weights=weights)
    variance = np.average((np.array(scores) - mse) ** 2, axis=0, weights=weights)
    std_error = denoise(np.sqrt(variance / (len(scores) - 1)), mse)
    # Errors that differ only by rounding are a tie, which the largest λ wins on every computer.
    mse[mse <= mse.min() * (1 + ROUNDING)] = mse.min()
    return Errors(mse, std_error, *shrinkage.one_standard_error(mse, std_error))


def _squared_errors(
    method: Method, data: Standardised, held_out: np.ndarray, penalties: np.ndarray
) -> Iterator[np.ndarray]:
    """For blocks of held-out rows, a column for each λ."""
    # As in cv.glmnet, a fold has a grid of its own, whose first fit is the mean, and is read between its λs.
    own = path_of(method, data)
    own.betas[0] = 0
    slopes = _between(own.penalties, own.betas, penalties) * data.per_sd
    to_errors = np.vstack([-slopes.T, np.ones(len(penalties))])
    for start in range(0, len(held_out), BLOCK):
        errors = (held_out[start : start + BLOCK] - data.centre) @ to_errors
        yield np.square(errors, out=errors)
