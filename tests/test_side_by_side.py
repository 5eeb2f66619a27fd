"""Nodes, features and trees are searched many at a time. Each must get what it would get alone."""

import numpy as np
import pytest

import teachreg as tr
from teachreg.algorithms.split import best_splits
from teachreg.algorithms.tree import Rules, grow
from teachreg.numerics import members, sorting
from teachreg.numerics.level import Level
from teachreg.numerics.nodes import LEAF, Features


def best_gain(x, y):
    """By trying every threshold, on the rows that have x."""
    x, y = x[x == x], y[x == x]
    parts = ((y[x < cut], y[x >= cut]) for cut in np.unique(x)[1:])
    return max((len(y) * y.var() - len(a) * a.var() - len(b) * b.var() for a, b in parts), default=0)


@pytest.mark.parametrize("block", [1, sorting.BLOCK])
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_each_node_gets_the_best_of_its_own_features_and_a_tie_goes_by_rank(block, gaps, monkeypatch):
    monkeypatch.setattr(sorting, "BLOCK", block)
    rng, n, nodes = np.random.default_rng(1), 30, 25
    X = np.array([rng.normal(size=n), rng.integers(2, size=n), rng.integers(5, size=n)])
    y = X[0] + 2 * X[1] + X[2] / 2 + rng.normal(size=n)
    X[rng.random(X.shape) < gaps] = np.nan
    X, levels = np.vstack([X, -X]), np.array([0, 0, 0, 0, 2, 0])  # every feature has a twin
    X[4] = X[1]
    samples = list(rng.integers(n, size=(nodes, n)))
    offered = rng.integers(3, size=(len(X), nodes))
    offered[:, 3] = 0

    splits = best_splits(Level.of_roots(Features(X, levels), y[None], samples), offered, 1)

    for node, rows in enumerate(samples):
        gains = np.array([best_gain(x[rows], y[rows]) for x in X]) * (offered[:, node] > 0)
        assert splits.gain[node] == pytest.approx(gains.max())
        expected = np.argmax(offered[:, node] * np.isclose(gains, gains.max())) if gains.any() else LEAF
        assert splits.feature[node] == expected


def test_a_tree_of_tiny_values_keeps_its_digits_beside_one_of_huge_values():
    rng, n = np.random.default_rng(2), 50
    X, y = rng.normal(size=(2, n)), rng.normal(size=n)
    features, samples = Features(np.tile(X, 2), np.zeros(2, int)), np.split(np.arange(2 * n), 2)
    both = grow(features, np.append(1e40 * y, 1e-40 * y)[None], samples, Rules(0, 4, 2))
    huge, tiny = both.branch(0), both.branch(1)
    assert len(huge.n) > 20
    np.testing.assert_array_equal(tiny.threshold, huge.threshold)
    np.testing.assert_allclose(1e80 * tiny.gain, 1e-80 * huge.gain, rtol=1e-12)


@pytest.mark.parametrize("formula", ["mpg ~ .", "origin ~ ."])
def test_folds_of_unequal_sizes_score_the_same_together_as_one_by_one(formula, monkeypatch):
    cars = tr.datasets.cars()
    folds = np.digitize(np.random.default_rng(3).random(len(cars)), [0.05, 0.2, 0.4])
    together = tr.decision_tree(formula, cars, cp=0.004, folds=folds).cp_table
    monkeypatch.setattr(members, "GROWN_TOGETHER", 1)
    assert len(together) > 4
    np.testing.assert_allclose(together, tr.decision_tree(formula, cars, cp=0.004, folds=folds).cp_table)
