"""Cross-validation: deal the rows into folds, and hold each one out in turn."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

# A model learns from the first set of rows, and returns its predictions for the second.
Model = Callable[[np.ndarray, np.ndarray], np.ndarray]


def shuffled_folds(n: int, k: int, seed: int) -> np.ndarray:
    """Deal n rows into folds 0 to k − 1 like cards, so that their sizes differ by at most one."""
    return np.random.default_rng(seed).permutation(np.arange(n) % k)


def block_folds(n: int, k: int) -> np.ndarray:
    """Cut the rows into k runs, keeping neighbours together."""
    return np.arange(n) * k // n


def shuffled_groups(sizes: np.ndarray, k: int, seed: int) -> np.ndarray:
    """The fold of each group. The largest groups go first, each to the fold that has the fewest rows."""
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold, rows = np.zeros(len(sizes), int), np.zeros(k, int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold[group] = rows.argmin()
        rows[fold[group]] += sizes[group]
    return fold


def block_groups(sizes: np.ndarray, k: int) -> np.ndarray:
    """The fold of each group, when the groups are cut into k runs with about as many rows each."""
    fold, start = np.zeros(len(sizes), int), 0
    for run in range(1, k):
        fair_share = sizes[start:].sum() / (k - run + 1)
        rows = np.cumsum(sizes[start : len(sizes) - (k - run)])  # every later run needs a group too
        start += 1 + int(np.abs(rows - fair_share).argmin())
        fold[start:] = run
    return fold


def hold_out(fold: np.ndarray, past_only: bool = False) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each fold: its number, the rows to train on, and the rows to test on.

    A forecast may train only on the past, so then the first fold is never tested.
    """
    first = 1 if past_only else 0
    for k in range(first, fold.max() + 1):
        test = fold == k
        train = fold < k if past_only else fold != k
        yield k, train, test


def predict_each_fold(
    models: Sequence[Model], fold: np.ndarray, past_only: bool
) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
    """For each fold: its rows, and what each model predicts for them after a fit that left them out."""
    for _, train, test in hold_out(fold, past_only):
        predictions = [fit_and_predict(train, test) for fit_and_predict in models]
        yield test, predictions


def left_out_residuals(residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's error under the least-squares fit to all the other rows, with no need to fit again.

    A row pulls the fit towards itself by the share h, its leverage, so the residual that we see is only
    1 − h of the error that it would have had. At h = 1 the other rows say nothing about it.
    """
    return residuals / (1 - leverage)
