"""Pruning and classification: a split's worth, the one-standard-error rule, Gini, and choosing a size."""

from typing import Any

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import pruning, scores
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 60, ["mpg", "weight"])


def _stump(cars: pd.DataFrame) -> Any:
    return tr.decision_tree("mpg ~ weight", cars, maxdepth=1)


def _worth(cars: pd.DataFrame) -> float:
    return _stump(cars).cp_table.cp.iloc[0]


def _cp_table(rng: Rng) -> tuple[Array, Array, Array]:
    """Errors that fall and then rise. Their last digits keep any from tying, or from landing on a limit."""
    k = np.arange(8)
    xerror = (0.3 + 0.7 * 0.4**k + 0.008 * k + rng.normal(0, 0.01, 8)).round(3) + k / 10_000
    added = rng.integers(1, 3, 8)
    added[0] = 0  # the first tree is the root alone
    return np.cumsum(added), xerror, rng.integers(10, 70, 8) / 1000 + 0.00005


def _gini(counts: Array) -> float:
    """The tree's own form of it: the mean squared error of a 0/1 row for each class, added up."""
    rows = np.repeat(np.eye(len(counts)), counts, axis=1)
    return sum(scores.mse(row, row.mean()) for row in rows)


@exercise(
    right=_worth,
    decimals=3,
    hints=[
        message("On each line of the printed tree, the deviance is the number after n."),
        message("The gain is node 1's deviance less those of nodes 2 and 3. Divide it by node 1's."),
    ],
    mistakes={
        message(
            "That is the share of the error that is left. cp is the share that is removed."
        ): lambda cars: 1 - _worth(cars),
        message("That is the gain itself. Divide it by the root's deviance."): lambda cars: (
            _worth(cars) * _stump(cars).nodes.deviance[1]
        ),
        message("Take away the deviance of both children, not only node 2's."): lambda cars: (
            1 - np.divide(*_stump(cars).nodes.deviance[[2, 1]])
        ),
    },
)
def worth(my_cars: pd.DataFrame) -> float:
    root, left, right = tr.decision_tree("mpg ~ weight", my_cars, maxdepth=1).nodes["deviance"]
    return (root - left - right) / root


@exercise(
    inputs=_cp_table,
    edges=[
        (np.array([0, 1, 3]), *floats([1, 0.6, 0.3], [0.1, 0.1, 0.1])),  # the largest tree
        (np.array([0, 1, 3]), *floats([1, 1.2, 1.4], [0.1, 0.1, 0.1])),  # the root is the best
        (np.array([0, 1, 3]), *floats([1, 0.98, 0.95], [0.1, 0.1, 0.1])),  # the root is good enough
        (np.array([0, 1, 3]), *floats([1.05, 1.2, 1.02], [0.01, 0.01, 0.01])),  # all are above 1
        (
            np.array([0, 2, 3]),
            *floats([1, 0.625, 0.5], [0.25, 0.25, 0.125]),
        ),  # on the limit, with no rounding
        (np.array([0, 2, 3, 5]), *floats([1, 0.55, 0.7, 0.5], [0.1, 0.1, 0.1, 0.1])),  # a worse tree between
    ],
    right=lambda splits, xerror, xstd: splits[pruning.one_standard_error(xerror, xstd)],
    hints=[
        message(
            "best = np.argmin(xerror) is the row with the lowest error. "
            "The limit is its xerror plus its xstd."
        ),
        message("splits[xerror <= limit] lists the trees that are good enough. Take the smallest."),
    ],
    mistakes={
        message(
            "That has the lowest error. Look for a smaller tree that is nearly as good."
        ): lambda splits, e, s: splits[e.argmin()],
        message(
            "That is the largest tree within the limit. Take the smallest.",
        ): lambda splits, e, s: splits[e <= e.min() + s[e.argmin()]].max(),
        message(
            "Use the best tree's xstd for the limit, not each tree's own.",
        ): lambda splits, e, s: splits[e <= e.min() + s].min(),
        message("A tree that is exactly on the limit is good enough. Use <=, not <."): lambda splits, e, s: (
            splits[e < e.min() + s[e.argmin()]].min()
        ),
        message("That is the row's position. Return its number of splits."): lambda splits, e, s: (
            pruning.one_standard_error(e, s)
        ),
    },
)
def chosen_splits(splits: Array, xerror: Array, xstd: Array) -> int:
    best = np.argmin(xerror)
    return splits[xerror <= xerror[best] + xstd[best]].min()


@exercise(
    inputs=lambda rng: (rng.integers(1, 30, rng.integers(2, 5)),),
    edges=[
        (np.array([1, 3]),),
        (np.array([5, 0]),),  # a pure node
        (np.array([0, 4, 4]),),  # a class with no rows
        (np.array([1, 2, 3, 4, 5, 600]),),
    ],
    right=_gini,
    hints=[
        message("counts / counts.sum() gives each class's share."),
        message("Square the shares, add them up, and take that from 1."),
    ],
    mistakes={
        message("That is the chance that two rows agree. The Gini index is 1 minus it."): lambda n: (
            1 - _gini(n)
        ),
        message("Turn the counts into shares before squaring them."): lambda n: 1 - n @ n,
        message("That is the misclassification rate. The Gini index uses every class's share."): lambda n: (
            1 - n.max() / n.sum()
        ),
        message("Your answer is always 0. Square each share first, or the shares add up to 1."): lambda n: 0,
    },
)
def gini(counts: Array) -> float:
    shares = counts / counts.sum()
    return 1 - np.sum(shares**2)


@exercise(
    hints=[
        message("Start at node 1. At each split, take the branch whose condition is true for this bird."),
        message("A tree can ask about one feature twice. Stop only at a box with no branch below it."),
    ],
    mistakes={
        message(
            "That is the most common class in node 6, but node 6 is not a leaf. Check the bill's length "
            "once more."
        ): lambda: "Chinstrap",
        message(
            "That is the most common class in node 3, but node 3 is not a leaf. Go on, by the bill's depth."
        ): lambda: "Gentoo",
    },
)
def leaf_species() -> str:
    return "Adelie"


two_errors = multiple_choice(
    "two_errors",
    right="ad",
    replies={
        "b": message(
            "That lowest error is on the cars that the tree learned from. New cars are like the "
            "validation cars."
        ),
        "c": message(
            "A tree that overfits does well on its training rows. One that does badly even there underfits."
        ),
    },
    why=message(
        "A tree with one leaf guesses the mean. The largest tree fits its training cars far better, "
        "but its validation error is no lower."
    ),
    hints=[
        message("A tree with one leaf predicts the mean for every car. Compare the two ends of each curve.")
    ],
)


tree_and_score = single_choice(
    "tree_and_score",
    right="c",
    replies={
        "a": message(
            "That uses the test rows to choose. Then they have had a part in the choice, and their score "
            "is no longer fair."
        ),
        "b": message(
            "That score won the comparison, so it tends to be too good. Which rows had no part in the choice?"
        ),
        "d": message(
            "The training error falls with every split, so it always favours the largest tree. It says "
            "little about new cars."
        ),
    },
    why=message(
        "The validation rows choose the tree, and the test rows then score it. A change of mind after "
        "seeing the test scores would spoil them."
    ),
    hints=[message("Each group of rows has one job: to fit, to choose, or to score the choice.")],
)
