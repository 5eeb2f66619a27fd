"""A tree's bookkeeping: its features, and the rows of many nodes laid out in one array."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Column:
    """A feature. An unordered category has `levels` > 0, and x numbers its categories from 0."""

    x: np.ndarray
    levels: int = 0

    @cached_property
    def order(self) -> np.ndarray:
        """The rows, from the lowest value to the highest."""
        return self.x.argsort().astype(np.int32)

    @cached_property
    def rank(self) -> np.ndarray:
        """Numbers from 0 in the order of the values, equal where they are. Only this matters to a tree."""
        x, low = self.x, 0 if self.levels else self.x.min()
        if self.levels or (x.max() - low < len(x) and (x == np.rint(x)).all()):  # then no need to sort
            return (x - low).astype(np.int32)
        rank = np.empty(len(x), np.int32)
        rank[self.order] = np.cumsum(np.diff(x.take(self.order), prepend=low) > 0)
        return rank

    @cached_property
    def ranks(self) -> int:
        return int(self.rank.max()) + 1

    @cached_property
    def tied(self) -> bool:
        """Whether two rows have the same value."""
        return bool(np.bincount(self.rank).max() > 1)

    @cached_property
    def values(self) -> np.ndarray:
        """The value that each rank stands for."""
        values = np.zeros(self.ranks)
        values[self.rank] = self.x
        return values


@dataclass
class Nodes:
    """The rows of several nodes, laid end to end."""

    rows: np.ndarray
    n: np.ndarray  # how many each node has
    residual: np.ndarray  # Y minus the node's mean, for each of `rows`
    weights: dict[int, np.ndarray] = field(default_factory=dict, init=False)  # of each cut, by minbucket
    orders: dict[Column, np.ndarray] = field(default_factory=dict, init=False)  # those that presort.py knows
    twins: bool = field(default=True, init=False)  # a row may come twice

    @cached_property
    def start(self) -> np.ndarray:
        return np.cumsum(self.n) - self.n

    @cached_property
    def node(self) -> np.ndarray:
        """The node that each row is in."""
        return np.repeat(np.arange(len(self.n)), self.n)

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """For a cut after each position: the rows to its left, and the rows in its node."""
        return np.arange(1.0, len(self.rows) + 1) - self.start[self.node], self.n[self.node].astype(float)

    def only(self, chosen: np.ndarray) -> "Nodes":
        if chosen.all():
            return self
        keep = np.flatnonzero(np.repeat(chosen, self.n))
        return Nodes(self.rows[keep], self.n[chosen], self.residual.take(keep, axis=1))

    def sorted_by(self, column: Column) -> tuple[np.ndarray, np.ndarray | None]:
        """The order that sorts each node's rows by a feature, and the sorted ranks, unless all differ."""
        rank = column.rank
        if (order := self.orders.get(column)) is not None:
            return order, rank.take(self.rows.take(order)) if column.tied or self.twins else None
        # Sorting (node, rank, position) packed in one integer is twice as fast as argsort.
        keys = self._keys | np.left_shift(rank.take(self.rows), 21, dtype=np.int64)
        keys.sort()
        return keys & (2**21 - 1), keys >> 21

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.node << 42 | np.arange(len(self.rows))


def describe(Y: np.ndarray, rows: np.ndarray, n: np.ndarray) -> tuple[Nodes, np.ndarray, np.ndarray]:
    """Gather nodes of n rows each, with their means and risks."""
    start, y = np.cumsum(n) - n, Y.take(rows, axis=1)
    shifted = y - np.repeat(y[:, start], n, axis=1)  # keeps the digits of large values, and equal ones equal
    offset = np.add.reduceat(shifted, start, axis=1) / n
    residual = shifted - np.repeat(offset, n, axis=1)
    if len(Y) == 1:
        return Nodes(rows, n, residual), y[:, start] + offset, np.add.reduceat(residual[0] ** 2, start)
    count = np.add.reduceat(y, start, axis=1)
    return Nodes(rows, n, residual), count / n, n - count.max(axis=0)
