"""Least squares on many samples of the same rows, all at once.

The columns are first turned into Q, whose columns are at right angles over all the rows, and y into e, the
residuals of the fit to all the rows. A sample's QᵀQ is then close to a multiple of the identity, so the
normal equation loses no digits. It needs only the sums of squares and products of the rows of W = [Q e].
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

# A sample that keeps less than this share of a direction's spread, or of e's, would lose too many digits.
TRUSTED = 1e-6
CELLS = 2**19  # numbers in a temporary array
CACHED = 2**16  # numbers that stay in the processor's cache
COUNTS = 2**24 * 3 // 2  # in a batch, at two bytes each
# One matrix product for all the samples is faster up to this many columns, and from this many samples.
NARROW, MANY = 100, 16


class Shifts(NamedTuple):
    """A row a sample."""

    shift: np.ndarray  # of each coefficient, from that of all the rows
    variances: np.ndarray  # the diagonal of (XᵀX)⁻¹
    sse: np.ndarray
    trusted: np.ndarray  # the other samples need a fit of their own


class Batch(NamedTuple):
    sums: np.ndarray  # WᵀW of each sample
    rows: Callable[[int], np.ndarray]  # those of the sample at this position


def batches(W: np.ndarray, samples: Iterable[np.ndarray], n: int, each: Callable = map) -> Iterator[Batch]:
    """Samples of n of W's rows, as many at a time as memory allows. `each` is a map that may use threads."""
    remaining, width = iter(samples), W.shape[1]
    most = max(1, CELLS // width**2)
    if 4 * n >= len(W) and width <= NARROW:  # they share most of their rows
        most = min(most, COUNTS // len(W))
        while len(counts := _counted(islice(remaining, most), np.zeros((most, len(W)), np.uint16))):
            yield _by_counts(W, counts, each)
    else:
        while batch := list(islice(remaining, max(1, min(most, CELLS // n)))):
            yield Batch(np.array([_sums(W[rows]) for rows in batch]), batch.__getitem__)


def shifts(sums: np.ndarray, to_theta: np.ndarray, share: float) -> Shifts:
    """Fit samples that each have this share of the rows. `to_theta` turns Q's coefficients into X's."""
    QtQ, Qte, ete = sums[:, :-1, :-1], sums[:, :-1, -1:], sums[:, -1, -1]
    # No eigenvalue is further from the identity's than the whole matrix is, so most need not be found.
    trusted = np.linalg.norm(QtQ / share - np.eye(len(to_theta)), axis=(1, 2)) < 0.99
    spreads = np.linalg.eigvalsh(QtQ[~trusted])
    trusted[~trusted] = spreads[:, 0] > TRUSTED * np.maximum(spreads[:, -1], share)
    inverse = np.linalg.inv(np.where(trusted[:, None, None], QtQ, np.eye(len(to_theta))))
    beta = inverse @ Qte
    sse = ete - (beta * Qte).sum(axis=(1, 2))
    variances = (to_theta @ inverse * to_theta).sum(axis=2)
    return Shifts(beta[:, :, 0] @ to_theta.T, variances, sse, trusted & (sse > TRUSTED * ete))


def _counted(samples: Iterable[np.ndarray], room: np.ndarray) -> np.ndarray:
    """How often each sample drew each row. The room that is not used costs no memory."""
    filled, one = 0, room.dtype.type(1)  # with a 1 of another type, add.at is many times slower
    for filled, rows in enumerate(samples, 1):
        np.add.at(room[filled - 1], rows, one)
    return room[:filled]


def _sums(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows


def _by_counts(W: np.ndarray, counts: np.ndarray, each: Callable) -> Batch:
    """Each row's products are formed once, and weighted by how often each sample drew that row."""

    def rows(k: int) -> np.ndarray:
        return np.repeat(np.arange(len(W)), counts[k])

    if len(counts) < MANY:
        return Batch(np.array([_sums(W[rows(k)]) for k in range(len(counts))]), rows)
    i, j = np.triu_indices(W.shape[1])
    block = max(CACHED // len(i), 128)

    def weighted(start: int) -> np.ndarray:
        columns = np.ascontiguousarray(W[start : start + block].T)
        return counts[:, start : start + block].astype(float) @ (columns[i] * columns[j]).T

    upper = sum(each(weighted, range(0, len(W), block)))
    sums = np.empty((len(counts), W.shape[1], W.shape[1]))
    sums[:, i, j] = sums[:, j, i] = upper
    return Batch(sums, rows)
