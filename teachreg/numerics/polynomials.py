"""Polynomials that are at right angles on the training rows, as R's poly() gives.

Powers of x are nearly parallel, so each polynomial is made from the two before it (Stieltjes's procedure):

    length[k + 1] p[k + 1] = (x − centre[k]) p[k] − length[k] p[k − 1]

centre[k] = Σ x p[k]² puts it at right angles to p[k], and length[k + 1] gives it a sum of squares of 1.
"""

from typing import NamedTuple

import numpy as np


class Recurrence(NamedTuple):
    centres: list[float]
    lengths: list[float]  # the first is that of the column of ones


def recurrence(x: np.ndarray, degree: int) -> Recurrence:
    centres, lengths = [], [np.sqrt(len(x))]
    before, p = np.zeros(len(x)), np.ones(len(x)) / lengths[0]
    for _ in range(degree):
        centres.append(np.sum(x * p**2))
        unscaled = (x - centres[-1]) * p - lengths[-1] * before
        lengths.append(np.sqrt(np.sum(unscaled**2)))
        before, p = p, unscaled / lengths[-1]
    return Recurrence(centres, lengths)


def polynomials(x: np.ndarray, centres: list[float], lengths: list[float]) -> np.ndarray:
    """A column for each degree from 1, at any x."""
    p = [np.zeros(len(x)), np.ones(len(x)) / lengths[0]]
    for k, centre in enumerate(centres):
        p.append(((x - centre) * p[-1] - lengths[k] * p[-2]) / lengths[k + 1])
    return np.column_stack(p[2:])
