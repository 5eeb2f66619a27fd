"""The fits of many models at once, each of which either takes in the next term or leaves it out.

A model is a triangle, as in `factoring`: what its terms leave unexplained of the columns to come, and of y.
The triangles shrink as the models double, so a million models need only a few sums each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from .factoring import triangle
from .tolerances import ALIASED

BATCH = 2**18  # numbers in the triangles that are worked on together


@dataclass(frozen=True)
class Fits:
    R: np.ndarray  # a triangle a model
    model: np.ndarray  # its binary digit k is 1 if term k is in
    p: np.ndarray

    @staticmethod
    def of_the_mean(R: np.ndarray, columns: Sequence[int]) -> "Fits":
        """The one model with no terms. `columns` are those to come, in their order."""
        return Fits(triangle(R[:, [*columns, -1]])[None], np.zeros(1, np.int32), np.zeros(1, np.int16))

    @property
    def sse(self) -> np.ndarray:
        return np.asarray((self.R[:, :, -1] ** 2).sum(axis=1))

    def leaving_out(self, width: int) -> "Fits":
        """The same models, with the next `width` columns no longer on offer."""
        return Fits(_without(self.R, width), self.model, self.p)

    def taking_in(self, term: int, width: int) -> "Fits":
        """A triangle's first row is all that its first column explains, so the rest is the new triangle."""
        R, p = self.R, self.p
        for _ in range(width):
            aliased, rest = np.abs(R[:, 0, 0]) < ALIASED, R[:, 1:, 1:]
            if aliased.any():  # such a column explains nothing
                rest = rest.copy()
                rest[aliased] = _without(R[aliased], 1)
            R, p = rest, p + ~aliased
        return Fits(R, self.model + 2**term, p)

    def __add__(self, other: "Fits") -> "Fits":
        pairs = [(self.R, other.R), (self.model, other.model), (self.p, other.p)]
        return Fits(*map(np.concatenate, pairs))

    def batches(self) -> Iterator["Fits"]:
        """A few at a time, so that memory stays small."""
        many = max(1, BATCH // self.R[0].size)
        for start in range(0, len(self.R), many):
            part = slice(start, start + many)
            yield Fits(self.R[part], self.model[part], self.p[part])


def _without(R: np.ndarray, width: int) -> np.ndarray:
    """Each triangle without its first columns, rotated to be a triangle again."""
    left = R.shape[2] - width
    if len(R) < left * width:  # few large triangles are quickest one by one, and many small ones all together
        return triangle(R[:, :, width:])
    A = R[:, :, width:].transpose(1, 2, 0).copy()
    for j in range(left):  # Householder's reflection clears the `width` numbers below the diagonal
        band = A[j : j + width + 1, j:]
        v = band[:, 0].copy()
        length = np.copysign(np.sqrt(np.einsum("im,im->m", v, v)), v[0])
        v[0] += length
        scale = length * v[0]
        along = np.einsum("im,ijm->jm", v, band[:, 1:]) / np.where(scale, scale, 1)
        band[:, 1:] -= v[:, None] * along
        band[:, 0] = 0
        band[0, 0] = -length
    return A[:left].transpose(2, 0, 1)


def work(widths: Sequence[int]) -> int:
    """About how many products it takes to try every subset of terms that have these numbers of columns."""
    narrowest_first = sorted(widths)
    to_come = accumulate(narrowest_first)
    each = (width * columns**2 for width, columns in zip(narrowest_first, to_come, strict=True))
    return sum(2**k * products for k, products in enumerate(reversed(list(each))))
