"""Choosing features: adjusted R², one round of selection, and BIC."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import scores
from ...language.messages import message
from ..choice import single_choice
from ..exercise import exercise
from ._draws import Rng, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 12, ["mpg", "weight", "year", "acceleration"])


def _sums(rng: Rng) -> tuple[int, ...]:
    """SSE, SST, n and p."""
    return tuple(rng.integers([20, 100, 12, 1], [90, 300, 40, 7]).tolist())


SUMS = [
    (20, 100, 11, 2),
    (95, 100, 11, 2),  # adjusted R² is below 0
    (100, 100, 11, 0),  # the baseline
    (20, 100, 4, 2),  # one degree of freedom is left
    (0.253, 0.748, 500, 12),  # BIC is below 0
]


def _first_round(cars: pd.DataFrame) -> pd.DataFrame:
    return tr.stepwise("mpg ~ .", cars).history.query("round == 1")


@exercise(
    inputs=_sums,
    edges=SUMS,
    right=scores.adjusted_r_squared,
    hints=[
        message("Start from R² = 1 − SSE / SST, and divide each sum by its degrees of freedom."),
        message("SSE has n − p − 1 of them, and SST has n − 1. Mind the brackets."),
    ],
    mistakes={
        message(
            "That is plain R², which charges nothing for a feature. Use n and p."
        ): lambda sse, sst, n, p: scores.r_squared(sse, sst),
        message(
            "You counted the intercept in p. The − 1 in n − p − 1 already does."
        ): lambda sse, sst, n, p: scores.adjusted_r_squared(sse, sst, n, p + 1),
        message(
            "The intercept uses a degree of freedom too: divide SSE by n − p − 1."
        ): lambda sse, sst, n, p: scores.adjusted_r_squared(sse, sst, n, p - 1),
        message("The baseline fits a mean, so divide SST by n − 1."): lambda sse, sst, n, p: (
            1 - sse / (n - p - 1) / (sst / n)
        ),
        message("The divisors are swapped. SSE goes with n − p − 1."): lambda sse, sst, n, p: (
            1 - sse / (n - 1) / (sst / (n - p - 1))
        ),
        message(
            "Adjusted R² can be below 0. Do not stop it at 0.",
        ): lambda sse, sst, n, p: max(0, scores.adjusted_r_squared(sse, sst, n, p)),
    },
)
def adjusted_r2(sse: float, sst: float, n: int, p: int) -> float:
    return 1 - (sse / (n - p - 1)) / (sst / (n - 1))


@exercise(
    right=lambda cars: _first_round(cars).adj_r2.max(),
    decimals=3,
    hints=[
        message("Dropping one of three features leaves three possible models. Fit each."),
        message(
            'tr.linear_regression("mpg ~ weight + year", my_cars).adj_r2 scores one of them. '
            "Take the highest."
        ),
    ],
    mistakes={
        message(
            "That is the plain R² of the right model. Give its adjusted R².",
        ): lambda cars: _first_round(cars).r2.max(),
        message(
            "That is the worst of the three. Higher is better.",
        ): lambda cars: _first_round(cars).adj_r2.min(),
        message("That model still has all three features. Drop one."): lambda cars: (
            tr.linear_regression("mpg ~ .", cars).adj_r2
        ),
    },
)
def best_of_round(my_cars: pd.DataFrame) -> float:
    formulas = ["mpg ~ weight + year", "mpg ~ weight + acceleration", "mpg ~ year + acceleration"]
    return max(tr.linear_regression(formula, my_cars).adj_r2 for formula in formulas)


@exercise(
    inputs=_sums,
    edges=SUMS,
    right=scores.bic,
    hints=[
        message("The natural logarithm is np.log."),
        message("A model with p features has p + 1 coefficients to pay for."),
    ],
    mistakes={
        message("That is AIC, which charges 2 for a coefficient. BIC charges log n."): scores.aic,
        message(
            "The intercept is a coefficient too, so there are p + 1.",
        ): lambda sse, sst, n, p: scores.bic(sse, sst, n, p - 1),
        message("Use the natural logarithm, np.log, not np.log10."): lambda sse, sst, n, p: (
            scores.bic(sse, sst, n, p) / np.log(10)
        ),
        message(
            "Divide SSE by n inside the logarithm.",
        ): lambda sse, sst, n, p: scores.bic(sse * n, sst, n, p),
    },
)
def bic(sse: float, sst: float, n: int, p: int) -> float:
    return n * np.log(sse / n) + np.log(n) * (p + 1)


gentoo_dummy = single_choice(
    "gentoo_dummy",
    right="c",
    replies={
        "a": message(
            "Flipper length is in the model, so it is held fixed. Gentoos have longer flippers, and the "
            "whole gap is over 1,000 grams."
        ),
        "b": message(
            "Chinstrap has a dummy of its own, so it is not the reference. That gap is the difference "
            "between the two coefficients."
        ),
        "d": message(
            "A dummy compares its category with one reference category, and not with the average of all."
        ),
    },
    why=message("The species with no dummy is the reference, and the other feature is held fixed."),
    hints=[message("For which species are both dummies 0? What else is in the model?")],
)


@exercise(
    hints=[
        message("The first feature is the one whose correlation with mpg is furthest from 0."),
        message("The second must add something new. How closely does each of the others follow the first?"),
    ],
    mistakes={
        message(
            "Those are the best two alone, but their correlation is 0.95. The second mostly repeats the "
            "first."
        ): lambda: ["displacement", "cylinders"],
        message(
            "A negative correlation is as useful as a positive one. Start with the one that is furthest "
            "from 0."
        ): lambda: ["year", "cylinders"],
        message(
            "The first round takes the best feature alone, and another correlates with mpg a little "
            "more strongly."
        ): lambda: ["cylinders", "year"],
    },
)
def first_two_added() -> list[str]:
    return ["displacement", "year"]


model_for_new_cars = single_choice(
    "model_for_new_cars",
    right="b",
    replies={
        "a": message(
            "On the training rows, R² never falls when a feature is added. It cannot tell a real "
            "pattern from an accident."
        ),
        "c": message(
            "Least squares chose the coefficients to make that error small. New cars will not share the "
            "accidents of the training cars."
        ),
        "d": message(
            "A small gap shows little overfitting, but this model misses most on both sets of cars. It "
            "is too simple."
        ),
    },
    why=message(
        "The test cars played no part in the fitting. They have now helped to choose, so a final score "
        "needs fresh cars."
    ),
    hints=[message("Which column was measured on cars that the models had not seen?")],
)
