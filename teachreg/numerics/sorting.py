"""The rows are sorted by each feature once. Picking out a node's rows then leaves them in order."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from .nodes import Features

BLOCK = 60_000  # small features are worked on together, up to this many values, which fit in the cache
NOT_DRAWN = -1


class Sorted:
    """The draws that have a value, in its order within each tree, for each of some neighbouring features."""

    def __init__(self, features: Features, which: slice, draw_of: np.ndarray, draws: int) -> None:
        self.features = np.arange(which.start, which.stop)
        order, ranks = features.ascending[which], features.ranks[which]
        self.has_gaps = bool((order[:, -1] == features.n).any())
        every = draw_of.take(order, axis=1)  # [group of trees, feature, place]
        self.draws = self._cells = every.ravel()
        if len(order) > 1:  # the places of the draws in a table [feature, draw]
            self._cells = (every + draws * np.arange(len(order))[:, None]).ravel()
        self.value = None  # equal for equal values
        if any(rank is not None for rank in ranks):
            distinct = np.arange(features.n, dtype=np.int32)
            self.value = np.concatenate([distinct if rank is None else rank for rank in ranks] * len(every))
        self._live = draws
        self._keep(self.draws != NOT_DRAWN)

    def _keep(self, wanted: np.ndarray) -> None:
        if not wanted.all():
            (kept,) = wanted.nonzero()
            self.draws = self.draws.take(kept)
            self._cells = self._cells.take(kept) if len(self.features) > 1 else self.draws
            self.value = None if self.value is None else self.value.take(kept)

    def forget(self, live: np.ndarray, count: int) -> None:
        """Drop the draws that have reached their leaves, once there are enough for that to save time."""
        if count < 0.7 * self._live:
            self._live = count
            self._keep(live.take(self.draws))

    def by_node(self, node_of: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the draws of each `wanted` [feature, node] in turn; and, unsorted, whose they are.

        The second may also hold a number past the last pair's, for draws that are not wanted.
        """
        count = np.count_nonzero(wanted)
        # A stable sort keeps the order of the values. On integers of 16 bits it takes linear time.
        run_of = np.full((len(wanted), wanted.shape[1] + 1), count, np.min_scalar_type(count))
        run_of[:, :-1][wanted] = np.arange(count)
        run = run_of.take(node_of, axis=1).take(self._cells)
        used = run < count
        if (total := np.count_nonzero(used)) > 0.7 * len(run):  # the few others sort to the end
            return run.argsort(kind="stable")[:total], run
        (positions,) = used.nonzero()
        run = run.take(positions)
        return positions.take(run.argsort(kind="stable")), run


def in_blocks(features: Features, draw_of: np.ndarray, draws: int) -> Iterator[Sorted | int]:
    """The features in order: numbers sorted in blocks, and each category by its position."""
    together = max(1, BLOCK // draws)
    for is_category, group in groupby(range(len(features)), lambda j: features.levels[j] > 0):
        neighbours = list(group)
        if is_category:
            yield from neighbours
        else:
            for start in neighbours[::together]:
                which = slice(start, min(start + together, neighbours[-1] + 1))
                yield Sorted(features, which, draw_of, draws)
