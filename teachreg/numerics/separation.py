"""Proof that two classes are separated, so that the log loss has no minimum.

The proof is a direction for θ that raises some rows' log-odds of their own class, and lowers none. Large
coefficients or probabilities near 0 and 1 prove nothing, since sound fits can have them too.
"""

from typing import NamedTuple

import numpy as np

from .factoring import factor
from .tolerances import ROUNDING
from .weighted import BLOCK

SURE = 10  # a row with these log-odds of its own class may be on its way to certainty
TIED = 1e-11  # a row this near the boundary, as a share of the terms that place it, is on the boundary


class Separation(NamedTuple):
    direction: np.ndarray
    rows: np.ndarray  # those that it makes certain; the others lie on its boundary


def separation(X: np.ndarray, y: np.ndarray, theta: np.ndarray, intercept: bool) -> Separation | None:
    """Look for the direction in a θ that Newton's method has taken far along it."""
    signs = 2 * y - 1
    own = signs * (X @ theta)
    if (own > TIED * _sizes(X, theta)).all():
        return Separation(theta, np.ones(len(y), bool))

    # The rows in doubt must lie on the boundary. So must any row that the direction turns out to harm.
    doubtful = own < SURE
    while not doubtful.all():
        direction = _part_that_spares(X, np.flatnonzero(doubtful), theta, intercept)
        gain, noise = signs * (X @ direction), TIED * _sizes(X, direction)
        harmed = gain < -noise
        if not harmed.any():
            return Separation(direction, gain > noise) if (gain > noise).any() else None
        if (harmed & doubtful).any():
            return None
        doubtful |= harmed
    return None


def _sizes(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The size of the terms that each row of Xθ is summed from."""
    starts = range(0, len(X), BLOCK)
    return np.concatenate([np.abs(X[start : start + BLOCK]) @ np.abs(theta) for start in starts])


def _part_that_spares(X: np.ndarray, rows: np.ndarray, theta: np.ndarray, intercept: bool) -> np.ndarray:
    """The part of θ that has no effect on these rows, judged on their own scale and not that of all rows."""
    if not len(rows):
        return theta
    runs = (rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK))
    data = factor((np.column_stack([X[run], np.zeros(len(run))]) for run in runs), intercept)
    features = list(data.features)
    _, values, vectors = np.linalg.svd(data.R[:, features])
    free = vectors[values <= TIED]
    scaled = theta[features] * data.length[features]
    part = free.T @ (free @ scaled)
    part[np.abs(part) <= TIED * np.abs(scaled).max(initial=0)] = 0
    slopes = part / data.length[features]
    if not intercept:
        return slopes
    # The boundary passes through these rows' mean.
    offset, terms = data.centre[features] @ slopes, np.abs(X[rows[:BLOCK], 1:]).max(axis=0) @ np.abs(slopes)
    return np.append(-offset if abs(offset) > ROUNDING * terms else 0, slopes)
