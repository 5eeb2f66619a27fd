"""The rows are sorted by each feature once. Parting them into left and right then leaves them in order."""

import numpy as np

from .nodes import ABOVE, BELOW, Features

BLOCK = 100_000  # small features are worked on together, up to this many values, which fit in the cache
NOT_DRAWN = -1

# Once it has freed a large array, glibc keeps that much memory at hand. Until then it returns every block's
# arrays to the system, and fetching them again costs a fifth of the time. This one is never written to.
np.empty(16 * 2**20, np.uint8)


def blocks(count: int, length: int) -> list[slice]:
    """Some lists of one length, a few at a time."""
    together = max(1, BLOCK // length)
    return [slice(start, start + together) for start in range(0, count, together)]


class Sorted:
    """A line of draws for each feature that is a number: node by node, and in a node by value, gaps last.

    A node has the same places in every line.
    """

    def __init__(self, features: Features, draw_of: np.ndarray, root: np.ndarray) -> None:
        """`draw_of` is [group of trees, row]. Each draw starts at its `root`."""
        self.lines = np.empty((len(features.numbers), len(root)), np.intp)
        for some in blocks(*self.lines.shape):
            draws: np.ndarray = draw_of.take(features.ascending[some], axis=1).swapaxes(0, 1).ravel()
            if draw_of.size > len(root):
                draws = draws.take((draws != NOT_DRAWN).nonzero()[0])
            draws = draws.reshape(-1, len(root))
            if len(draw_of) <= root[-1]:  # the trees of a group are still mixed
                draws = np.take_along_axis(draws, root.take(draws).argsort(kind="stable"), axis=1)
            self.lines[some] = draws

    def part(self, side: np.ndarray) -> None:
        """Put the draws whose `side` is BELOW in front, and those ABOVE behind them. Drop the rest."""
        old, below, length = self.lines, np.count_nonzero(side == BELOW), np.count_nonzero(side)
        # The new lines are no longer than the old, so each can be written over those already read.
        self.lines = old.ravel()[: len(old) * length].reshape(len(old), length)
        for some in blocks(*old.shape):
            draws, lines = old[some].ravel(), self.lines[some]
            sides = side.take(draws)
            front, back = (draws.take((sides == which).nonzero()[0]) for which in (BELOW, ABOVE))
            lines[:, :below] = front.reshape(len(lines), below)
            lines[:, below:] = back.reshape(len(lines), length - below)
