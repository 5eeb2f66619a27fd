"""Fitting a line: residuals, RMSE and R²."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import scores
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, awkward, floats, guesses, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 8, ["weight", "mpg"])


def _residual(cars: pd.DataFrame) -> float:
    return tr.linear_regression("mpg ~ weight", cars).residuals.iloc[0]


def _squares(differences: Array) -> float:
    return np.sum(differences**2)


@exercise(
    right=_residual,
    hints=[
        message(
            'tr.linear_regression("mpg ~ weight", my_cars) shows the intercept and '
            "the slope of your own line."
        ),
        message(
            "Predict intercept + slope × weight for the first car, and take that away from its real mpg."
        ),
    ],
    mistakes={
        message("The sign is wrong: a residual is actual minus predicted."): lambda cars: -_residual(cars),
        message("That is the prediction. Take it away from the real mpg."): lambda cars: (
            cars.mpg.iloc[0] - _residual(cars)
        ),
        message("That is the residual's square. Leave it unsquared."): lambda cars: _residual(cars) ** 2,
        message("That is the distance from the mean. Measure from the line."): lambda cars: (
            cars.mpg.iloc[0] - cars.mpg.mean()
        ),
    },
)
def first_residual(my_cars: pd.DataFrame) -> float:
    intercept, slope = tr.linear_regression("mpg ~ weight", my_cars).coef
    car = my_cars.iloc[0]
    return car["mpg"] - (intercept + slope * car["weight"])


@exercise(
    inputs=guesses,
    edges=[
        floats([1, 2], [4, 9]),
        floats([1, 2, 6], [1, 2, 6]),  # no error
        floats([-3, 0, 2], [2, 0, -3]),  # errors that cancel, and values below 0
        awkward(),
        floats([2000, 3000, 3000], [4500, 2100, 2100]),  # large errors
    ],
    right=scores.rmse,
    hints=[
        message("Read the name backwards: errors, squared, their mean, its root."),
        message("y - predicted gives every error at once. You need ** 2, np.mean and np.sqrt."),
    ],
    mistakes={
        message(
            "That is the SSE. Divide it by n, and then take the square root.",
        ): lambda y, h: _squares(y - h),
        message("That is the mean squared error. Take its square root."): lambda y, h: (
            _squares(y - h) / len(y)
        ),
        message("That is √SSE. Divide by n before taking the root."): lambda y, h: _squares(y - h) ** 0.5,
        message("The division by n belongs inside the square root."): lambda y, h: (
            _squares(y - h) ** 0.5 / len(y)
        ),
        message(
            "That is the mean absolute error. Take the root last, after the mean.",
        ): lambda y, h: np.abs(y - h).mean(),
        message("Square each error before the mean, or they cancel out."): lambda y, h: abs(np.mean(y - h)),
    },
)
def rmse(y: Array, predicted: Array) -> float:
    return np.sqrt(np.mean((y - predicted) ** 2))


@exercise(
    inputs=guesses,
    edges=[
        floats([1, 2, 6], [2, 3, 7]),
        floats([1, 2, 6], [6, 2, 1]),  # worse than the baseline
        floats([1, 2, 6], [3, 3, 3]),  # the baseline
        floats([1, 2, 6], [1, 2, 6]),  # no error
        awkward(),
    ],
    right=lambda y, h: scores.r_squared(_squares(y - h), _squares(y - y.mean())),
    hints=[
        message("You need two sums of squared errors: the model's (SSE) and the baseline's (SST)."),
        message("The baseline predicts y.mean() for every row. R² is 1 − SSE / SST."),
    ],
    mistakes={
        message("That is SSE / SST, the share of the error that is left. R² is 1 minus it."): scores.nmse,
        message("SST is measured from the mean of y, not from the mean of the predictions."): lambda y, h: (
            1 - _squares(y - h) / _squares(y - h.mean())
        ),
        message("SST is measured from the mean of y, not from zero."): lambda y, h: (
            1 - _squares(y - h) / _squares(y)
        ),
        message(
            "The squared correlation equals R² only for a least-squares fit. Use SSE and SST."
        ): lambda y, h: np.corrcoef(y, h)[0, 1] ** 2,
        message("R² is below 0 when a model is worse than the baseline. Do not stop it at 0."): lambda y, h: (
            max(0, 1 - scores.nmse(y, h))
        ),
    },
)
def r_squared(y: Array, predicted: Array) -> float:
    sse = np.sum((y - predicted) ** 2)
    sst = np.sum((y - y.mean()) ** 2)
    return 1 - sse / sst


power_slope = single_choice(
    "power_slope",
    right="b",
    replies={
        "a": message(
            "The line compares different cars, and the powerful ones are also heavier. It cannot say "
            "what changing one car would do."
        ),
        "c": message(
            "A slope is in the target's units, here mpg for each horsepower. It is not a percentage."
        ),
        "d": message(
            "The size of a slope depends on the units, and 1 horsepower is very little. R² shows how "
            "much the line explains."
        ),
    },
    why=message(
        "A slope is an average difference between cars, in the target's units for each unit of the feature."
    ),
    hints=[
        message("Think of two groups of cars, with 100 and 101 horsepower. How do their predictions differ?")
    ],
)

power_residuals = multiple_choice(
    "power_residuals",
    right="ad",
    replies={
        "b": message(
            "Most residuals there are below 0. A residual is real minus predicted, so the line is too "
            "high there."
        ),
        "c": message(
            "The residuals of a least-squares line with an intercept always average 0. Look for a "
            "pattern from left to right."
        ),
    },
    why=message("The residuals form a U: the line is too low at both ends and too high in the middle."),
    hints=[message("A dot above 0 is a car whose real mpg is higher than its prediction.")],
)


@exercise(
    hints=[
        message("The size of a slope depends on the feature's units, so it cannot rank the lines."),
        message("RMSE is a typical miss, in mpg for all four lines. Do you want it large or small?"),
    ],
    mistakes={
        message(
            "That line has the largest slope, but a slope depends on the feature's units. Compare the misses."
        ): lambda: "year",
        message("That line has the largest RMSE. RMSE measures the misses, so lower is better."): lambda: (
            "acceleration"
        ),
        message(
            "That line is good, but another has smaller misses. A tiny slope may only mean a tiny unit."
        ): lambda: "displacement",
    },
)
def best_single_feature() -> str:
    return "weight"
