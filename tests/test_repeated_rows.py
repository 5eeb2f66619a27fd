"""The search scans a row that is drawn twice only once. That must change no tree."""

import numpy as np
import pytest

from teachreg.algorithms.tree import Rules, grow
from teachreg.numerics.level import Level
from teachreg.numerics.nodes import Features


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_repeated_rows_give_the_trees_of_their_copies(classes, gaps):
    rng, n = np.random.default_rng(0), 120
    X = np.array([rng.normal(size=n), rng.integers(6, size=n), rng.integers(4, size=n), rng.normal(size=n)])
    y = X[0] + X[1] / 2 + (X[2] == 1) + rng.normal(size=n)
    Y = 1.0 * (np.digitize(y, [0.5, 2]) == np.arange(3)[:, None]) if classes else y[None]
    X[rng.random(X.shape) < gaps] = np.nan
    levels, rules = np.array([0, 0, 4, 0]), Rules(cp=0, minsplit=6, minbucket=2, surrogates_everywhere=True)
    samples = rng.integers(n, size=(3, n))

    drawn = grow(Features(X, levels), Y, list(samples), rules)
    rows = samples.ravel()
    copied = grow(Features(X[:, rows], levels), Y[:, rows], np.split(np.arange(3 * n), 3), rules)

    assert len(drawn.surrogates.node) > 20
    for name in "feature", "threshold", "side", "n", "stop":
        np.testing.assert_array_equal(getattr(drawn, name), getattr(copied, name))
    for name in "node", "feature", "threshold", "agreeing":
        np.testing.assert_array_equal(getattr(drawn.surrogates, name), getattr(copied.surrogates, name))
    np.testing.assert_allclose(drawn.mean, copied.mean, atol=1e-14)
    np.testing.assert_allclose(drawn.gain, copied.gain)


def test_trees_with_rows_of_their_own_need_no_table_of_trees_by_rows():
    X = np.arange(1000.0)[None]
    level = Level.of_roots(Features(X, np.array([0])), X, np.split(np.arange(1000), 100))
    assert level.sample.draw_of.size < 2000
