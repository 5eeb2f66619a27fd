"""Cross-validation: deal the rows into folds, and hold each one out in turn."""

from collections.abc import Iterator

import numpy as np


def shuffled_folds(n: int, k: int, seed: int) -> np.ndarray:
    """Deal n rows into folds 0 to k − 1 like cards, so that their sizes differ by at most one."""
    return np.random.default_rng(seed).permutation(np.arange(n) % k)


def block_folds(n: int, k: int) -> np.ndarray:
    """Cut the rows into k runs, keeping neighbours together."""
    return np.arange(n) * k // n


def hold_out(fold: np.ndarray, past_only: bool = False) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each fold: its number, the rows to train on, and the rows to test on.

    A forecast may train only on the past, so then the first fold is never tested.
    """
    for k in range(past_only, fold.max() + 1):
        yield k, fold < k if past_only else fold != k, fold == k
