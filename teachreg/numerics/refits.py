"""Least squares on many samples of the same rows, all at once.

The columns are first turned into Q, whose columns are at right angles over all the rows, and y into e, the
residuals of the fit to all the rows. A sample's QᵀQ is then close to a multiple of the identity, so the
normal equation loses no digits. It needs only the sums of squares and products of the rows of W = [Q e].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# A sample that keeps less than this share of a direction's spread, or of e's, would lose too many digits.
TRUSTED = 1e-6
CELLS = 2**19  # numbers in a temporary array
CACHED = 2**16  # numbers that stay in the processor's cache
BATCH_ROWS = 2**23  # rows in all the samples of a batch
# One matrix product for all the samples is faster up to this many columns, and from this many samples.
NARROW, MANY = 100, 16


class Shifts(NamedTuple):
    """A row a sample."""

    shift: np.ndarray  # of each coefficient, from that of all the rows
    variances: np.ndarray  # the diagonal of (XᵀX)⁻¹
    sse: np.ndarray
    trusted: np.ndarray  # the other samples need a fit of their own


def batch_size(n: int, width: int) -> int:
    """How many samples of n rows to fit together."""
    return max(1, min(BATCH_ROWS // n, CELLS // width**2))


def shifts(W: np.ndarray, to_theta: np.ndarray, samples: Sequence[np.ndarray]) -> Shifts:
    """Fit each sample of W's rows. `to_theta` turns coefficients of Q into those of X."""
    dense = 4 * len(samples[0]) >= len(W) and W.shape[1] <= NARROW and len(samples) >= MANY
    sums = _sums_by_counts(W, samples) if dense else np.array([_sums(W[rows]) for rows in samples])
    QtQ, Qte, ete = sums[:, :-1, :-1], sums[:, :-1, -1:], sums[:, -1, -1]
    spreads = np.linalg.eigvalsh(QtQ)
    trusted = spreads[:, 0] > TRUSTED * np.maximum(spreads[:, -1], len(samples[0]) / len(W))
    inverse = np.linalg.inv(np.where(trusted[:, None, None], QtQ, np.eye(len(to_theta))))
    beta = inverse @ Qte
    sse = ete - (beta * Qte).sum(axis=(1, 2))
    variances = (to_theta @ inverse * to_theta).sum(axis=2)
    return Shifts(beta[:, :, 0] @ to_theta.T, variances, sse, trusted & (sse > TRUSTED * ete))


def _sums(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows


def _sums_by_counts(W: np.ndarray, samples: Sequence[np.ndarray]) -> np.ndarray:
    """Each row's products are formed once, and weighted by how often each sample drew that row."""
    counts = np.empty((len(samples), len(W)), np.float32)
    for k, rows in enumerate(samples):
        counts[k] = np.bincount(rows, minlength=len(W))
    i, j = np.triu_indices(W.shape[1])
    upper, block = np.zeros((len(samples), len(i))), max(CACHED // len(i), 128)
    for start in range(0, len(W), block):
        columns = np.ascontiguousarray(W[start : start + block].T)
        upper += counts[:, start : start + block].astype(float) @ (columns[i] * columns[j]).T
    sums = np.empty((len(samples), W.shape[1], W.shape[1]))
    sums[:, i, j] = sums[:, j, i] = upper
    return sums
