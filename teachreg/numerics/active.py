"""The lasso's active features, with a factor that is updated, not made again, when one joins or leaves."""

import numpy as np

# A gap that closes more slowly than this is not closing: so a copy of an active feature never joins it.
STANDING_STILL = 1e-10
# A feature with less than this share of its variance left by the active ones is a combination of them.
NOTHING_NEW = 1e-12
# Bends this small a share of λ apart are a tie, such as that of a column and its copy in other units.
TIED_BENDS = 1e-11


def time_to_close(gap: np.ndarray, speed: np.ndarray) -> np.ndarray:
    """gap / speed, or infinity for a gap that is not closing."""
    never = np.full(len(gap), np.inf)
    return np.divide(np.maximum(gap, 0), speed, out=never, where=speed > STANDING_STILL)


def soonest(times: np.ndarray, penalty: float) -> int:
    """The place of the least time. A tie goes to the first feature, on every computer."""
    return int((times <= times.min() + TIED_BENDS * penalty).argmax())


class ActiveSet:
    """Solves G d = signs on the active features, where G is ZᵀZ/n.

    Each row w of W makes a combination Zw of the active features. These have length 1 and are at right
    angles, as in Gram–Schmidt, so WᵀW is the inverse of the active part of G, and d = Wᵀ(W signs).
    """

    def __init__(self, G: np.ndarray) -> None:
        p = len(G)
        self.signs, self.may_join = np.zeros(p), np.ones(p, bool)
        self._G, self._size = G, 0
        self._rows = np.empty((p, 2 * p))  # W, and beside it WG
        self._rates = np.zeros(2 * p)  # d, and beside it Gd

    def rates(self) -> tuple[np.ndarray, np.ndarray]:
        """d and Gd."""
        return self._rates[: len(self._G)], self._rates[len(self._G) :]

    def add(self, j: int, sign: float) -> None:
        """Let feature j join, unless it is a combination of the active ones."""
        p, rows = len(self._G), self._rows[: self._size]
        self.may_join[j] = False
        new = -(rows[:, p + j].copy() @ rows)  # take away the part of j that the active features explain
        new[j] += 1
        new[p:] += self._G[j]
        variance_left = new[p + j]
        if variance_left > NOTHING_NEW * self._G[j, j]:
            new /= np.sqrt(variance_left)
            self.signs[j], self._rows[self._size] = sign, new
            self._size += 1
            self._rates = self._rates + (new[:p] @ self.signs) * new

    def drop(self, j: int) -> None:
        """Reflect the rows so that only the last one uses feature j, and leave that row out."""
        p, rows = len(self._G), self._rows[: self._size]
        mirror = rows[:, j].copy()
        mirror[-1] += np.copysign(np.sqrt(mirror @ mirror), mirror[-1])
        rows -= np.outer(mirror, (2 / (mirror @ mirror)) * (mirror @ rows))
        rows[:, j], self.signs[j] = 0, 0
        self._size -= 1
        self._rates = (rows[:-1, :p] @ self.signs) @ rows[:-1]
        self.may_join = self.signs == 0  # what was a combination of the active features may no longer be
