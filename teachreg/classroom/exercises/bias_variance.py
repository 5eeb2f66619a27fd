"""Bias and variance: the cost of too many bends, and the two parts of a model's error."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import bias_variance
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 16, ["mpg", "weight"]).assign(held_out=np.arange(16) % 4 == 3)


def _mse(train: pd.DataFrame, test: pd.DataFrame, term: str = "ns(weight, 3)") -> float:
    predicted = tr.linear_regression(f"mpg ~ {term}", train).predict(test)
    return float(np.mean((test.mpg - predicted) ** 2))


def _split(cars: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return cars[~cars.held_out], cars[cars.held_out]


def _fits(rng: Rng) -> tuple[Array, Array]:
    """A few samples' predictions for a few rows, and the true values there."""
    truth = rng.integers(10, 30, rng.integers(2, 5)).astype(float)
    offset = rng.integers(-3, 4, len(truth))
    return truth + offset + rng.integers(-4, 5, (rng.integers(2, 6), len(truth))), truth


EDGES = [
    floats([[1, 6], [3, 8]], [2, 7]),  # right on average
    floats([[4, 1], [4, 1]], [2, 3]),  # always the same, and wrong both ways
    floats([[-0.237, 0.514, 1.648], [0.076, -0.104, 0.236]], [0.031, -0.412, 0.9]),
    floats([[1], [2], [6]], [5]),
]


@exercise(
    right=lambda cars: _mse(*_split(cars)),
    hints=[
        message('my_cars[my_cars["held_out"]] are the held-out rows. A ~ turns True into False.'),
        message(
            'Fit tr.linear_regression("mpg ~ ns(weight, 3)", ...) to the others, and call its .predict on '
            "the held-out rows. Square the errors, and take their mean."
        ),
    ],
    mistakes={
        message("The spline was fitted to all the rows, so it had seen the answers. Leave those four out."): (
            lambda cars: _mse(cars, _split(cars)[1])
        ),
        message("That is the training error. Score the spline on the held-out rows."): lambda cars: _mse(
            _split(cars)[0], _split(cars)[0]
        ),
        message("That is the RMSE. Leave out the square root."): lambda cars: np.sqrt(_mse(*_split(cars))),
        message("That is the sum of the squared errors. Take their mean."): lambda cars: (
            _mse(*_split(cars)) * cars.held_out.sum()
        ),
    },
)
def spline_error(my_cars: pd.DataFrame) -> float:
    train, test = my_cars[~my_cars["held_out"]], my_cars[my_cars["held_out"]]
    spline = tr.linear_regression("mpg ~ ns(weight, 3)", train)
    return np.mean((test["mpg"] - spline.predict(test)) ** 2)


@exercise(
    inputs=_fits,
    edges=EDGES,
    right=bias_variance.bias_squared,
    hints=[
        message("fits.mean(axis=0) is the average fit: one number for each value of x."),
        message("Subtract the truth from the average fit, square, and only then take the mean."),
    ],
    mistakes={
        message("That includes the variance. Average the fits before you compare them with the truth."): (
            lambda fits, truth: np.mean((fits - truth) ** 2)
        ),
        message("Gaps above and below the truth cancel. Square them before you take the mean."): (
            lambda fits, truth: np.mean(fits - truth) ** 2
        ),
        message("That is the total over the values of x. Take the mean."): lambda fits, truth: np.sum(
            (fits.mean(axis=0) - truth) ** 2
        ),
        message("That is the bias without its square. Square each gap."): lambda fits, truth: np.mean(
            fits - truth
        ),
    },
)
def squared_bias(fits: Array, truth: Array) -> np.floating:
    return np.mean((fits.mean(axis=0) - truth) ** 2)


@exercise(
    inputs=_fits,
    edges=EDGES,
    right=lambda fits, truth: bias_variance.variance(fits),
    hints=[
        message("Compare each fit with the average fit, fits.mean(axis=0). The truth is not needed at all."),
        message("Square the differences, and take the mean of them all."),
    ],
    mistakes={
        message("That includes the bias². Measure from the average fit, not from the truth."): (
            lambda fits, truth: np.mean((fits - truth) ** 2)
        ),
        message("That measures from one overall mean. Each value of x has its own average fit."): (
            lambda fits, truth: np.var(fits)
        ),
        message(
            "That averages along each sample. Average over the samples, with axis=0."
        ): lambda fits, truth: np.var(fits, axis=1).mean(),
        message("Divide by the number of samples, not by one less."): lambda fits, truth: np.var(
            fits, axis=0, ddof=1
        ).mean(),
    },
)
def fit_variance(fits: Array, truth: Array) -> np.floating:
    return np.mean((fits - fits.mean(axis=0)) ** 2)


depth_for_new_cars = single_choice(
    "depth_for_new_cars",
    right="b",
    replies={
        "a": message(
            "The two errors are close there, but both are high. That tree underfits: it predicts the same "
            "for every car."
        ),
        "c": message(
            "The training error is lower there than at smaller depths, but the held-out error has already "
            "begun to rise."
        ),
        "d": message(
            "That has the lowest training error, which never rises with depth. It does not tell you the "
            "error on new cars."
        ),
    },
    why=message(
        "The held-out error is lowest there. Deeper trees add more variance than the bias that they remove."
    ),
    hints=[message("Which of the two curves comes from cars that the tree was not fitted to?")],
)

refit_reading = single_choice(
    "refit_reading",
    right="c",
    replies={
        "a": message(
            "A's curves are far from the truth, but variance is not measured from the truth. It is how "
            "far the curves are from each other."
        ),
        "b": message(
            "Single curves of B miss the truth, but some are above it and some below. Bias is the miss of "
            "their average."
        ),
        "d": message(
            "Bias is the miss of the average curve, and variance is the disagreement between the curves. "
            "Check which is which."
        ),
    },
    why=message(
        "A's curves agree, and all miss in the same way. B's curves disagree more, but their average "
        "is near the truth."
    ),
    hints=[
        message(
            "In each picture, imagine the average of the thin curves. Then look at how widely they spread "
            "around it."
        )
    ],
)

overfit_remedies = multiple_choice(
    "overfit_remedies",
    right="bd",
    replies={
        "a": message(
            "That would lower the training error, which is already small. The gap between the errors "
            "points to variance, and more flexibility adds to it."
        ),
        "c": message("Copies hold no new information. Least squares would find exactly the same curve."),
    },
    why=message("The model overfits. Less flexibility and more rows both lower its variance."),
    hints=[message("Does such a large gap between the two errors point to bias or to variance?")],
)

more_rows_effect = single_choice(
    "more_rows_effect",
    right="d",
    replies={
        "a": message(
            "Not every part depends on the number of training rows. Think about which part comes from the "
            "luck of the sample."
        ),
        "b": message(
            "More rows average out the noise of the training rows. But each new row still has noise of "
            "its own."
        ),
        "c": message(
            "That rule is for a standard error, which measures only the luck of the sample. Most of this "
            "error is something else."
        ),
    },
    why=message(
        "Nearly all of the error is the new rows' own noise. More rows cannot remove it, and more "
        "flexibility cannot either."
    ),
    hints=[message("Take the three parts one by one. Which of them does a larger sample change?")],
)
