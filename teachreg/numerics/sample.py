"""The samples of some trees that grow side by side, as one list of draws."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from .nodes import Features
from .sorting import NOT_DRAWN, Sorted


class Sample:
    def __init__(self, features: Features, Y: np.ndarray, samples: Sequence[np.ndarray]) -> None:
        self.features, n = features, features.n
        rows = np.concatenate(samples)
        tree = np.arange(len(samples)).repeat([len(sample) for sample in samples])
        # Each tree is a group of its own, unless the trees have no rows in common.
        apart = all(one.max() < other.min() for one, other in pairwise(samples))
        cell = rows if apart else tree * n + rows
        copies = np.bincount(cell, minlength=n if apart else n * len(samples))
        (drawn,) = (copies > 0).nonzero()
        draw_of = np.full(len(copies), NOT_DRAWN, np.intp)
        draw_of[drawn] = np.arange(len(drawn))
        self.draw_of = draw_of.reshape(-1, n)  # [group, row]

        self.rows, self.root = np.empty((2, len(drawn)), np.intp)  # of each draw
        draws = draw_of.take(cell)
        self.rows[draws], self.root[draws] = rows, tree
        # How many rows each draw stands for. None if no tree has a row twice.
        self.copies = None if len(drawn) == len(rows) else copies.take(drawn).astype(np.int32)
        self.Y = Y.take(self.rows, axis=1)  # [row of Y, draw]
        # Whether Y has a 0/1 row for each class. Boosting's residuals have a row a class, and sum to 0.
        self.of_classes = len(Y) > 1 and bool((self.Y.sum(axis=0) == 1).all())

    @cached_property
    def sorted(self) -> Sorted:
        return Sorted(self.features, self.draw_of, self.root)

    @cached_property
    def ranks(self) -> np.ndarray | None:
        """[number, draw]: see `Features.ranks`."""
        ranks = self.features.ranks
        if ranks is None or len(self.rows) == self.draw_of.size == self.features.n:  # the draws are the rows
            return ranks
        return ranks.take(self.rows, axis=1)
