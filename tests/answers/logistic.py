"""Lesson 13."""

import numpy as np

import teachreg as tr


def from_the_printed_coefficient(cars):
    slope = float(repr(tr.logistic_regression("american ~ weight", cars)).splitlines()[-1].split()[1])
    return (2.718281828**slope) ** 100


OTHER_WAYS = {"odds_ratio": from_the_printed_coefficient}


def both_classes(rng, n):
    return rng.permutation(np.arange(n) < rng.integers(1, n)) * 1.0


WILD = {
    "roc_point": lambda rng, n: (both_classes(rng, n), rng.integers(9, size=n) / 8, rng.integers(9) / 8),
    "log_loss_gradient": lambda rng, n: (
        np.column_stack([np.ones(n), rng.normal(size=(n, 3))]),
        both_classes(rng, n),
        rng.normal(size=4),
    ),
}
