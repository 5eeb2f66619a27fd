"""Many short lists laid end to end in one array, so that NumPy loops over them, and not Python."""

from functools import cached_property

import numpy as np

from .tolerances import TIED_GAINS


class Runs:
    """The lists lie along the last axis. Any other axes hold more lists of the same sizes."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes  # none is 0
        ends = sizes.cumsum()
        self.starts, self.lasts, self.length = ends - sizes, ends - 1, int(ends[-1])

    @cached_property
    def owner(self) -> np.ndarray:
        """The run of each position."""
        return self.spread(np.arange(len(self.sizes)))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each run's one value, at all of its positions."""
        return values.repeat(self.sizes, axis=-1)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, axis=-1)

    def running_sum(self, values: np.ndarray, alike: bool = False) -> np.ndarray:
        """The sum up to each position, starting afresh in each run.

        The lines, on the axis before, are `alike` if a run has exactly the same total in all of them.
        """
        sums = values.cumsum(axis=-1, dtype=values.dtype)
        if len(self.sizes) > 1:
            before = (sums[..., :1, :] if alike else sums).take(self.starts - 1, axis=-1)
            before[..., 0] = 0
            sums -= self.spread(before)
        return sums

    def largest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def first_best(self, values: np.ndarray) -> np.ndarray:
        """[line, run]: where its largest value is in the flattened `values`. A tie goes to the first."""
        near = np.flatnonzero(values >= self.spread(self.largest(values) * (1 - TIED_GAINS)))
        return near.take(near.searchsorted(self.starts + self.length * np.arange(len(values))[:, None]))
