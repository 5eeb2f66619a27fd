"""The SSE of a model with one term more or one fewer, found by updating its fit instead of fitting again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .factoring import independent, rotate_to_triangle
from .tolerances import ALIASED


@dataclass(frozen=True)
class UpdatableFit:
    """A least-squares fit of R's last column, y, on some of the others, Z."""

    R: np.ndarray
    columns: Sequence[int]  # all that are in the model
    kept: Sequence[int]  # those that are not aliased
    beta: np.ndarray  # their coefficients
    inverse: np.ndarray  # their (ZᵀZ)⁻¹
    sse: float

    @property
    def p(self) -> int:
        return len(self.kept)

    def adding(self, columns: Sequence[int]) -> tuple[float, int]:
        """The SSE and p with these columns too. Only what is new in them can explain what is left."""
        new, triangle = rotate_to_triangle(self._unexplained, columns)
        return float(triangle[-1, -1] ** 2), self.p + len(new)

    def dropping(self, columns: Sequence[int]) -> tuple[float, int]:
        """The SSE and p without these columns.

        The SSE rises by βᵀV⁻¹β, for their coefficients β and their block V of (ZᵀZ)⁻¹. But an aliased column
        that is made of them steps in, and wins back its share.
        """
        going = [self._place[j] for j in columns if j in self._place]
        staying = [k for k, j in enumerate(self._aliased) if j not in columns]
        substitutes = self._recipes[going][:, staying]
        if len(going) == 1:  # the usual case needs no matrices
            beta, variance = self.beta[going[0]], self.inverse[going[0], going[0]]
            if (np.abs(substitutes) >= ALIASED * np.sqrt(variance)).any():
                return self.sse, self.p
            return self.sse + float(beta**2 / variance), self.p - 1

        # With V = LLᵀ, L⁻¹ measures along the directions that no other kept column reaches.
        L = np.linalg.cholesky(self.inverse[np.ix_(going, going)])
        lost, offered = np.linalg.solve(L, self.beta[going]), np.linalg.solve(L, substitutes)
        stepping_in = independent(offered, range(len(staying)))
        lost = _not_explained(lost, by=offered[:, stepping_in])
        return self.sse + float(lost @ lost), self.p - len(going) + len(stepping_in)

    @cached_property
    def _unexplained(self) -> np.ndarray:
        """What the model leaves of every column, and of y."""
        return _not_explained(self.R, by=self.R[:, self.kept])

    @cached_property
    def _place(self) -> dict[int, int]:
        """Where each kept column is in β."""
        return {column: k for k, column in enumerate(self.kept)}

    @cached_property
    def _aliased(self) -> list[int]:
        return [j for j in self.columns if j not in self._place]

    @cached_property
    def _recipes(self) -> np.ndarray:
        """A column for each aliased one: how much of each kept column it is made of."""
        return self.inverse @ (self.R[:, self.kept].T @ self.R[:, self._aliased])


def _not_explained(values: np.ndarray, by: np.ndarray) -> np.ndarray:
    """The residuals of `values`, regressed on the independent columns `by`."""
    Q = np.linalg.qr(by)[0]
    return values - Q @ (Q.T @ values)
