"""A tree's rows are sorted by each feature once. Picking out a node's rows then leaves them in order."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from .nodes import Features

BLOCK = 60_000  # small features are worked on together, up to this many values, which fit in the cache


class Sorted:
    """The draws of a sample that have a value, in its order, for each of some neighbouring features."""

    def __init__(self, features: Features, which: list[int], rows: np.ndarray) -> None:
        self.features = np.array(which)
        orders, values = [], []
        for j in which:
            x = features.X[j].take(rows)
            present = np.flatnonzero(x == x) if np.isnan(x).any() else None
            orders.append(x.argsort() if present is None else present[x[present].argsort()])
            values.append(x.take(orders[-1]))
        sorted_x = np.concatenate(values)
        self.draws = np.concatenate(orders).astype(np.int32)
        self.member = np.arange(len(which), dtype=np.int32).repeat([len(order) for order in orders])
        self.has_gaps = len(self.draws) < len(which) * len(rows)
        changes = np.append(True, sorted_x[1:] != sorted_x[:-1])[: len(sorted_x)]
        self.value = None if changes.all() else changes.cumsum(dtype=np.int32)  # equal for equal values
        self._live = len(rows)
        if len(which) == 1:
            self.member = self.member[:0]

    def forget(self, live: np.ndarray, count: int) -> None:
        """Drop the draws that have reached their leaves, once there are enough for that to save time."""
        if count < 0.7 * self._live:
            kept, self._live = np.flatnonzero(live.take(self.draws)), count
            self.draws = self.draws.take(kept)
            self.member = self.member.take(kept) if len(self.features) > 1 else self.member
            self.value = None if self.value is None else self.value.take(kept)

    def by_node(self, node_of: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the draws of each `wanted` [feature, node] in turn; and whose each is."""
        count = int(wanted.sum())
        # A stable sort keeps the order of the values. On integers of 16 bits it takes linear time.
        run_of = np.full((len(wanted), wanted.shape[1] + 1), count, np.min_scalar_type(count))
        run_of[:, :-1][wanted] = np.arange(count)
        if len(wanted) == 1:
            run = run_of.take(node_of).take(self.draws)
        else:
            run = run_of.take(node_of.take(self.draws) + self.member * run_of.shape[1])
        used = run < count
        if used.all():
            return run.argsort(kind="stable"), run
        positions = np.flatnonzero(used)
        run = run.take(positions)
        return positions.take(run.argsort(kind="stable")), run


def in_blocks(features: Features, rows: np.ndarray) -> Iterator[Sorted | int]:
    """The features in order: numbers sorted in blocks, and each category by its position."""
    together = max(1, BLOCK // len(rows))
    for is_category, group in groupby(range(len(features)), lambda j: features.levels[j] > 0):
        neighbours = list(group)
        if is_category:
            yield from neighbours
        else:
            for start in range(0, len(neighbours), together):
                yield Sorted(features, neighbours[start : start + together], rows)
