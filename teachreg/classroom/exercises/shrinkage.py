"""Shrinkage: the lasso with one feature, and ridge in the data's own units."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 6, ["weight", "mpg"])


def _least_squares(cars: pd.DataFrame, ddof: int = 0) -> float:
    """The slope on the standardised weight."""
    return np.polyfit(cars.weight, cars.mpg, 1)[0] * cars.weight.std(ddof=ddof)


def _towards_zero(b: float, distance: float) -> float:
    return b - np.sign(b) * distance


@exercise(
    right=lambda cars: tr.lasso("mpg ~ weight", cars, penalty=2).standardised_coef["weight"],
    hints=[
        message("Make z = (weight − its mean) / its standard deviation. Then b is the mean of z times mpg."),
        message("b is negative, so moving it 2 towards 0 means adding 2."),
    ],
    mistakes={
        message("That is the least-squares slope, b. Now move it 2 towards 0."): _least_squares,
        message("You moved b away from 0. The penalty makes it smaller in size."): lambda cars: _towards_zero(
            _least_squares(cars), -2
        ),
        message(
            "Your standard deviation divides by n − 1, as .std() does in pandas. Use .std(ddof=0)."
        ): lambda cars: _towards_zero(_least_squares(cars) * np.sqrt(1 - 1 / len(cars)), 2),
    },
    late_mistakes={
        message("Standardise with the divisor n, not n − 1. In pandas, that is .std(ddof=0)."): lambda cars: (
            _towards_zero(_least_squares(cars, ddof=1), 2)
        ),
    },
)
def lasso_beta(my_cars: pd.DataFrame) -> float:
    z = (my_cars["weight"] - my_cars["weight"].mean()) / my_cars["weight"].std(ddof=0)
    b = np.mean(z * my_cars["mpg"])
    return np.sign(b) * max(abs(b) - 2, 0)


def _lasso(b: Array, penalty: float) -> Array:
    """The lasso on up to seven uncorrelated features of ±1, whose least-squares slopes are b."""
    pair = np.array([[1, 1], [1, -1]])
    Z = np.kron(pair, np.kron(pair, pair))[:, 1 : len(b) + 1]
    frame = pd.DataFrame(Z).add_prefix("x").assign(y=Z @ b)
    return tr.lasso("y ~ .", frame, penalty).standardised_coef.to_numpy()


@exercise(
    inputs=lambda rng: (rng.uniform(-5, 5, rng.integers(2, 6)).round(1), round(rng.uniform(0.2, 3), 1)),
    edges=[
        (*floats([3, -3, 0.5]), 1.0),
        (*floats([-2, 0, 2]), 2.0),
        (*floats([-0.237, 1.648]), 0.0),
        (*floats([-0.0761, 0.1043, 0.0122]), 0.0315),
    ],
    right=_lasso,
    hints=[
        message("Work on the sizes, np.abs(b), and put the signs back at the end with np.sign(b)."),
        message("np.maximum(sizes, 0) replaces each negative size with 0."),
    ],
    mistakes={
        message("A small slope goes past 0 and changes sign. It must stop at 0."): lambda b, penalty: (
            b - np.sign(b) * penalty
        ),
        message("The large slopes must move towards 0 too, by the penalty."): lambda b, penalty: np.where(
            np.abs(b) > penalty, b, 0
        ),
        message("The sizes are right. Give each one its sign back."): lambda b, penalty: np.maximum(
            np.abs(b) - penalty, 0
        ),
        message("A negative slope must move up towards 0, and may stay negative."): lambda b, penalty: (
            np.maximum(b - penalty, 0)
        ),
    },
)
def soft_threshold(b: Array, penalty: float) -> Array:
    return np.sign(b) * np.maximum(np.abs(b) - penalty, 0)


def _ridge_inputs(rng: Rng) -> tuple[Array, Array, float]:
    x, y = points(rng)
    others = (x + rng.normal(0, 2, (rng.integers(1, 3), len(x)))).round(1)
    return np.column_stack([x, *others]), y, round(rng.uniform(0.5, 5), 1)


def _ridge(X: Array, y: Array, penalty: float) -> Array:
    return tr.ridge("y ~ .", pd.DataFrame(X).add_prefix("x").assign(y=y), penalty).coef.to_numpy()[1:]


def _not_standardised(X: Array, y: Array, penalty: float) -> Array:
    centred = X - X.mean(axis=0)
    diagonal = penalty / y.std() * np.eye(X.shape[1])
    return np.linalg.solve(centred.T @ centred / len(y) + diagonal, centred.T @ y / len(y))


@exercise(
    inputs=_ridge_inputs,
    edges=[
        (*floats([[0], [1], [4]], [1, 2, 6]), 1.0),
        (*floats([[1, 1], [2, 2], [5, 5]], [1, 2, 6]), 2.0),  # a copy
        (
            *floats(
                [[-3.237, 0.02], [0.514, -0.01], [0.514, -0.01], [1.648, 0.05]],
                [-0.071, 0.104, 0.104, -0.238],
            ),
            0.0315,
        ),
    ],
    right=_ridge,
    hints=[
        message("X.mean(axis=0) and X.std(axis=0) give a number for each column. Make Z with them."),
        message(
            "np.eye(p) is I, for p features. Solve for β, then divide by each column's standard deviation."
        ),
    ],
    mistakes={
        message("Those are the βs. Divide each by its column's standard deviation."): lambda X, y, penalty: (
            _ridge(X, y, penalty) * X.std(axis=0)
        ),
        message("Divide the βs by the standard deviations. You multiplied."): lambda X, y, penalty: (
            _ridge(X, y, penalty) * X.var(axis=0)
        ),
        message("Divide the penalty by the standard deviation of y."): lambda X, y, penalty: _ridge(
            X, y, penalty * y.std()
        ),
        message("Divide ZᵀZ and Zᵀy by n, the number of rows."): lambda X, y, penalty: _ridge(
            X, y, penalty / len(y)
        ),
        message("Divide each column by its standard deviation before you solve."): _not_standardised,
    },
)
def ridge_slopes(X: Array, y: Array, penalty: float) -> Array:
    n, p = X.shape
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    beta = np.linalg.solve(Z.T @ Z / n + penalty / y.std() * np.eye(p), Z.T @ y / n)
    return beta / X.std(axis=0)


penalty_by_rule = single_choice(
    "penalty_by_rule",
    right="c",
    replies={
        "a": message(
            "Its error is close enough to the lowest. But the rule wants the simplest such model, and a "
            "smaller λ shrinks less."
        ),
        "b": message(
            "That has the lowest error. The rule starts there, and then looks for a simpler model that is "
            "almost as good."
        ),
        "d": message(
            "Its bar overlaps the best one's bar, but that is not the test. Its dot must be below the top "
            "of the best one's bar."
        ),
    },
    why=message("It is the largest λ whose error is within one standard error of the lowest."),
    hints=[
        message(
            "Imagine a level line through the top of the lowest dot's bar. Which dots are below it, and "
            "which of those models is simplest?"
        )
    ],
)

lasso_claims = multiple_choice(
    "lasso_claims",
    right="bd",
    replies={
        "a": message(
            "Alone, displacement predicts mpg well. The lasso can drop a feature because another one "
            "gives nearly the same information."
        ),
        "c": message(
            "A year and a pound are different units, so those slopes cannot be compared. Compare the "
            "standardised slopes."
        ),
    },
    why=message("A slope of 0 takes the feature out of this model, and the slopes that stay are shrunk too."),
    hints=[
        message(
            "Which column can be compared between features? And what does the penalty do to the slopes "
            "that it keeps?"
        )
    ],
)

ridge_units = single_choice(
    "ridge_units",
    right="a",
    replies={
        "b": message(
            "That would happen with a penalty on the raw slopes. Here the penalty sees only the "
            "standardised slopes."
        ),
        "c": message(
            "Its standard deviation gets smaller by the same factor, so its standardised values are the "
            "same as before."
        ),
        "d": message(
            "A kilogram is more than a pound. If the slope per unit stayed the same, the predictions "
            "would have to change."
        ),
    },
    why=message(
        "The standardised features are the same in any units, so the fit is the same. Only the "
        "slope's unit changes."
    ),
    hints=[message("What happens to (weight − its mean) / its standard deviation when the unit changes?")],
)

gene_method = single_choice(
    "gene_method",
    right="d",
    replies={
        "a": message(
            "With more features than rows, least squares has many perfect fits and no single answer. It "
            "cannot give p-values."
        ),
        "b": message("Ridge makes slopes small, but not exactly 0. The list would still have all 500 genes."),
        "c": message(
            "The training error is always lowest with the smallest penalty. That model would follow the "
            "noise of these 60 patients."
        ),
    },
    why=message(
        "The lasso sets most slopes to 0, and cross-validation judges the penalty on held-out "
        "patients. Another sample may still give another list."
    ),
    hints=[message("Which method gives slopes of exactly 0? And which rows can judge a penalty fairly?")],
)
