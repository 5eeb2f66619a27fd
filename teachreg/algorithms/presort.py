"""Sort a large tree's rows only once: rows that are in order stay in order on each side of a split."""

import numpy as np

from .nodes import Column, Nodes


class Presorted:
    """The order of the last level's rows by each feature. One that is not kept here is sorted afresh."""

    def __init__(self, columns: list[Column], sample: np.ndarray) -> None:
        # A small sample sorts quickly, and a feature with few values is counted instead.
        kept = [column for column in columns if 2_000 < len(sample) <= 4 * column.ranks]
        self.n = len(kept[0].x) if kept else 0
        drawn = np.bincount(sample, minlength=self.n)  # a row that is drawn twice stands in for its twin
        self.rows, self.twins = np.arange(self.n), bool(drawn.max() > 1)
        self.orders = {column: column.order.repeat(drawn.take(column.order)) for column in kept}

    def hand_down(self, nodes: Nodes) -> None:
        """Give the next level its orders."""
        if not self.orders:
            return
        # Siblings are neighbours, so the even nodes and the odd nodes each come from different parents.
        odd = nodes.node % 2 == 1
        side, place = np.full(self.n, -1, np.int8), np.zeros(self.n, np.int32)
        side[nodes.rows], place[nodes.rows] = odd, np.arange(len(odd))
        side, place = side[self.rows], place[self.rows]
        interleave = np.where(odd, np.cumsum(odd) + np.sum(~odd), np.cumsum(~odd)) - 1
        for column, order in self.orders.items():
            went = side.take(order)
            even_then_odd = np.concatenate([order.compress(went == 0), order.compress(went == 1)])
            self.orders[column] = place.take(even_then_odd.take(interleave))
        self.rows, nodes.orders, nodes.twins = nodes.rows, self.orders, self.twins
