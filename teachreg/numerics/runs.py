"""Many short lists laid end to end in one array, so that NumPy loops over them, and not Python."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .tolerances import TIED_GAINS


@dataclass(frozen=True, eq=False)
class Runs:
    sizes: np.ndarray  # none is 0

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def lasts(self) -> np.ndarray:
        return self.starts + (self.sizes - 1)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each run's one value, at all of its positions."""
        return values.repeat(self.sizes, axis=-1)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, axis=-1)

    def running_sum(self, values: np.ndarray) -> np.ndarray:
        """The sum up to each position, starting afresh in each run."""
        sums = values.cumsum(axis=-1)
        if len(self.sizes) > 1:
            sums[..., self.sizes[0] :] -= sums[..., self.starts[1:] - 1].repeat(self.sizes[1:], axis=-1)
        return sums

    def largest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    def first_best(self, values: np.ndarray) -> np.ndarray:
        """The position of each run's largest value, none being negative. A tie goes to the first."""
        return self.first_near(values, self.largest(values), np.arange(len(self.sizes)))

    def first_near(self, values: np.ndarray, largest: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """The same for some of the runs, given the largest value of each of these."""
        good_enough = np.full(len(self.sizes), np.inf)
        good_enough[runs] = largest * (1 - TIED_GAINS)
        (near,) = (values >= self.spread(good_enough)).nonzero()
        return near if len(near) == len(runs) else near.take(near.searchsorted(self.starts.take(runs)))
