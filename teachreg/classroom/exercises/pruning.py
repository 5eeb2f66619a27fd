"""Pruning and classification: a split's worth, the one-standard-error rule, and the Gini index."""

from typing import Any

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import pruning, tree
from ..exercise import exercise
from ._draws import Array, Rng, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 60, ["mpg", "weight"])


def _stump(cars: pd.DataFrame) -> Any:
    return tr.decision_tree("mpg ~ weight", cars, maxdepth=1)


def _worth(cars: pd.DataFrame) -> float:
    return _stump(cars).cp_table.cp.iloc[0]


def _cp_table(rng: Rng) -> tuple[Array, Array, Array]:
    """Errors that fall and then rise. Their last digits keep any from landing exactly on a limit."""
    k = np.arange(8)
    xerror = (0.3 + 0.7 * 0.4**k + 0.008 * k + rng.normal(0, 0.01, 8)).round(3)
    return np.cumsum(rng.integers(1, 3, 8) * (k > 0)), xerror, rng.integers(10, 70, 8) / 1000 + 0.0005


def _gini(counts: Array) -> float:
    """The tree's own form of it: the sum of squares of a 0/1 row for each class, divided by n."""
    Y = np.repeat(np.eye(len(counts)), counts, axis=1)
    nodes = tree.describe(Y, np.arange(counts.sum()), counts.sum(keepdims=True))[0]
    return np.sum(nodes.residual**2) / counts.sum()


@exercise(
    right=_worth,
    decimals=3,
    hints=[
        "On each line of the printed tree, the deviance is the number after n.",
        "The gain is node 1's deviance less those of nodes 2 and 3. Divide it by node 1's.",
    ],
    mistakes={
        "That is the share of the error that is left. cp is the share that is removed.": lambda cars: (
            1 - _worth(cars)
        ),
        "That is the gain itself. Divide it by the root's deviance.": lambda cars: (
            _worth(cars) * _stump(cars).nodes.deviance[1]
        ),
        "Take away the deviance of both children, not only node 2's.": lambda cars: (
            1 - np.divide(*_stump(cars).nodes.deviance[[2, 1]])
        ),
    },
)
def worth(my_cars: pd.DataFrame) -> float:
    root, left, right = tr.decision_tree("mpg ~ weight", my_cars, maxdepth=1).nodes["deviance"]
    return (root - left - right) / root


@exercise(
    inputs=_cp_table,
    right=lambda splits, xerror, xstd: splits[pruning.one_standard_error(xerror, xstd)],
    hints=[
        "best = np.argmin(xerror) is the row with the lowest error. The limit is its xerror plus its xstd.",
        "splits[xerror <= limit] lists the trees that are good enough. Take the smallest.",
    ],
    mistakes={
        "That has the lowest error. Look for a smaller tree that is nearly as good.": lambda splits, e, s: (
            splits[e.argmin()]
        ),
        "That is the largest tree within the limit. Take the smallest.": lambda splits, e, s: splits[
            e <= e.min() + s[e.argmin()]
        ].max(),
        "Use the best tree's xstd for the limit, not each tree's own.": lambda splits, e, s: splits[
            e <= e.min() + s
        ].min(),
        "That is the row's position. Return its number of splits.": lambda splits, e, s: (
            pruning.one_standard_error(e, s)
        ),
    },
)
def chosen_splits(splits: Array, xerror: Array, xstd: Array) -> int:
    best = np.argmin(xerror)
    return splits[xerror <= xerror[best] + xstd[best]].min()


@exercise(
    inputs=lambda rng: (rng.integers(1, 30, rng.integers(2, 5)),),
    right=_gini,
    hints=[
        "counts / counts.sum() gives each class's share.",
        "Square the shares, add them up, and take that from 1.",
    ],
    mistakes={
        "That is the chance that two rows agree. The Gini index is 1 minus it.": lambda n: 1 - _gini(n),
        "Turn the counts into shares before squaring them.": lambda n: 1 - n @ n,
        "That is the misclassification rate. The Gini index uses every class's share.": lambda n: (
            1 - n.max() / n.sum()
        ),
        "Square each share before adding them up. Unsquared, they always add up to 1.": lambda n: 0,
    },
)
def gini(counts: Array) -> float:
    shares = counts / counts.sum()
    return 1 - np.sum(shares**2)
