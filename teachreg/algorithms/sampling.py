"""How far an estimate would move from one sample to the next, and the intervals that say so."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np


def samples_of(population: int, n: int, samples: int, seed: int) -> Iterator[np.ndarray]:
    """The n rows of each sample. A row is put back after it is drawn, so the draws are independent."""
    for k in range(samples):
        # Each sample has its own random numbers, so a larger n adds rows to the same sample.
        yield np.random.default_rng([seed, k]).integers(population, size=n)


def resamples(n: int, samples: int, seed: int) -> Iterator[np.ndarray]:
    """The bootstrap: our n rows stand in for the population, and each resample draws n of them."""
    rng = np.random.default_rng(seed)
    for _ in range(samples):
        # With replacement: some rows come twice or more, and about a third not at all.
        yield rng.integers(n, size=n)


def confidence_interval(
    estimate: np.ndarray, std_error: np.ndarray, t: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The estimate, give or take t standard errors. For 95%, t is about 2."""
    return estimate - t * std_error, estimate + t * std_error


def percentile_interval(estimates: np.ndarray, level: float) -> tuple[float, float]:
    """The middle of the resamples' estimates. For 95%, it leaves out 2.5% at each end."""
    ordered, tail = np.sort(estimates), (1 - level) / 2
    return percentile(ordered, tail), percentile(ordered, 1 - tail)


def percentile(ordered: np.ndarray, share: float) -> float:
    """The value with this share of the others below it, as R's boot.ci finds it."""
    gaps = len(ordered) + 1
    rank = int(share * gaps)
    if not 1 <= rank < len(ordered):
        return float(ordered[0] if rank < 1 else ordered[-1])
    # It lies between two values, which are taken to be spaced as under a bell curve.
    below, wanted, above = map(NormalDist().inv_cdf, (rank / gaps, share, (rank + 1) / gaps))
    return float(np.interp(wanted, [below, above], ordered[rank - 1 : rank + 1]))
