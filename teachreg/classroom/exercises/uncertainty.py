"""Uncertainty: a slope's standard error, the right interval, and the bootstrap."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...language.messages import message
from ...models.linear import Interval
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 15, ["weight", "mpg"])


# Many digits, values below 0, and a row that repeats.
FINE = floats([-0.0324, 0.0051, 0.0051, 0.0164, -0.0417], [-0.0763, 0.1046, 0.1046, -0.2361, -0.3028])


def _error(x: Array, y: Array) -> float:
    return tr.linear_regression("y ~ x", pd.DataFrame({"x": x, "y": y})).std_error["x"]


def _spread(x: Array) -> float:
    return np.sum((x - x.mean()) ** 2)


@exercise(
    inputs=points,
    edges=[floats([1, 2, 3], [1, 3, 2]), floats([-2, 0, 0, 5], [4, -1, 3, -6]), FINE],
    right=_error,
    hints=[
        message("First find the residuals, y - (intercept + slope * x). Their squares add up to the SSE."),
        message("s is np.sqrt(sse / (len(x) - 2)). Divide it by the root of np.sum((x - x.mean()) ** 2)."),
    ],
    mistakes={
        message("Divide the SSE by n − 2, not by n: the line has used up two degrees of freedom."): (
            lambda x, y: _error(x, y) * np.sqrt((len(x) - 2) / len(x))
        ),
        message("Divide the SSE by n − 2, not by n − 1: the line has two coefficients."): (
            lambda x, y: _error(x, y) * np.sqrt((len(x) - 2) / (len(x) - 1))
        ),
        message("That is the slope's variance. Take its square root."): lambda x, y: _error(x, y) ** 2,
        message("That is s, the scatter about the line. Divide it by √Σ(x − x̄)²."): (
            lambda x, y: _error(x, y) * np.sqrt(_spread(x))
        ),
        message("The sum Σ(x − x̄)² needs a square root too."): (
            lambda x, y: _error(x, y) / np.sqrt(_spread(x))
        ),
        message("Measure each x from the mean of x, not from zero."): (
            lambda x, y: _error(x, y) * np.sqrt(_spread(x) / np.sum(x**2))
        ),
    },
)
def slope_error(x: Array, y: Array) -> float:
    slope, intercept = np.polyfit(x, y, 1)
    sse = np.sum((y - (intercept + slope * x)) ** 2)
    s = np.sqrt(sse / (len(x) - 2))
    return s / np.sqrt(np.sum((x - x.mean()) ** 2))


def _end(cars: pd.DataFrame, end: str, interval: Interval = "prediction", level: float = 0.9) -> float:
    fit = tr.linear_regression("mpg ~ weight", cars)
    return fit.predict(pd.DataFrame({"weight": [2500]}), interval, level)[end].iloc[0]


@exercise(
    right=lambda cars: _end(cars, "lower"),
    hints=[
        message("Is the question about the mean of many cars, or about one car? That chooses the interval."),
        message(
            'Give predict a table with one row, the new car, and add interval="prediction" and level=0.9.'
        ),
    ],
    mistakes={
        message("That interval is for the mean of all such cars. One car needs a prediction interval."): (
            lambda cars: _end(cars, "lower", "confidence")
        ),
        message("That is the 95% interval. Ask for level=0.9."): lambda cars: _end(cars, "lower", level=0.95),
        message("That is the 95% confidence interval. One car needs a prediction interval, here at 90%."): (
            lambda cars: _end(cars, "lower", "confidence", 0.95)
        ),
        message("That is the upper end. Give the lower one."): lambda cars: _end(cars, "upper"),
        message("That is the prediction itself. Give the lower end of its interval."): (
            lambda cars: _end(cars, "fit")
        ),
    },
)
def lowest_mpg(my_cars: pd.DataFrame) -> float:
    fit = tr.linear_regression("mpg ~ weight", my_cars)
    car = pd.DataFrame({"weight": [2500]})
    return fit.predict(car, interval="prediction", level=0.9)["lower"].iloc[0]


def _resampled(rng: Rng) -> tuple[Array, Array, Array]:
    """Each resample has at least three different rows, so that it has a line."""
    x, y = points(rng, 6)
    drawn = rng.integers(6, size=(20, 6))
    return x, y, drawn[[len(set(rows)) > 2 for rows in drawn]][: rng.integers(3, 6)]


def _slope(x: Array, y: Array) -> float:
    return np.sum((x - x.mean()) * y) / _spread(x)


def _slopes(x: Array, y: Array, resamples: Array) -> Array:
    return np.array([_slope(x[rows], y[rows]) for rows in resamples])


@exercise(
    inputs=_resampled,
    edges=[
        (*floats([1, 2, 3], [1, 3, 2]), np.array([[0, 0, 1], [1, 2, 2]])),
        (*FINE, np.array([[0, 1, 2, 3, 4], [3, 3, 0, 1, 1], [3, 3, 0, 1, 1], [4, 1, 3, 3, 0]])),
    ],
    right=lambda x, y, resamples: _slopes(x, y, resamples).std(ddof=1),
    hints=[
        message("Loop with for rows in resamples. That resample's points are x[rows] and y[rows]."),
        message("Collect each resample's slope in a list, and return np.std(slopes, ddof=1)."),
    ],
    mistakes={
        message("np.std divides by the number of slopes. Pass ddof=1, to divide by one fewer."): (
            lambda x, y, resamples: _slopes(x, y, resamples).std()
        ),
        message("Do not divide by the root of the number of resamples: more of them add no data."): (
            lambda x, y, resamples: _slopes(x, y, resamples).std(ddof=1) / np.sqrt(len(resamples))
        ),
        message("That is the slopes' variance. Take its square root."): (
            lambda x, y, resamples: _slopes(x, y, resamples).var(ddof=1)
        ),
        message("That is the slopes' mean. The standard error is their standard deviation."): (
            lambda x, y, resamples: _slopes(x, y, resamples).mean()
        ),
        message("Those are the intercepts. np.polyfit gives the slope first."): (
            lambda x, y, resamples: np.std([np.polyfit(x[r], y[r], 1)[1] for r in resamples], ddof=1)
        ),
        message("Take the same rows of x and of y, so that each point keeps its own pair of values."): (
            lambda x, y, resamples: np.std([_slope(x, y[rows]) for rows in resamples], ddof=1)
        ),
    },
)
def bootstrap_error(x: Array, y: Array, resamples: Array) -> float:
    slopes = []
    for rows in resamples:
        slopes.append(np.polyfit(x[rows], y[rows], 1)[0])
    return np.std(slopes, ddof=1)


interval_meaning = single_choice(
    "interval_meaning",
    right="c",
    replies={
        "a": message(
            "The interval is about one number, the population's slope. It does not describe single penguins."
        ),
        "b": message(
            "Other studies' slopes scatter around the true slope, not around ours. Our interval may be "
            "off centre, and then it holds fewer of them."
        ),
        "d": message(
            "That is the uncertainty of the slope. One penguin's mass needs a prediction interval, which "
            "here reaches hundreds of grams to each side."
        ),
    },
    why=message("The 95% describes the method. This one interval either covers the true slope or misses it."),
    hints=[message("Imagine many studies. What changes from one to the next, and what stays the same?")],
)

summary_claims = multiple_choice(
    "summary_claims",
    right="ad",
    replies={
        "b": message(
            "A p-value supposes that the true slope is 0, and asks how often luck would give such a t "
            "value. It is not the chance that the slope is 0."
        ),
        "c": message(
            "Each test asks what a feature adds to the others in the model. Alone, bill length does "
            "predict mass, but flipper length already gives that information."
        ),
    },
    why=message(
        "A p-value above 0.05 means that the 95% interval contains 0. Each slope and its test hold "
        "the other features fixed."
    ),
    hints=[message("Each row of the table is about one feature, when the others are already in the model.")],
)

tyre_verdict = single_choice(
    "tyre_verdict",
    right="b",
    replies={
        "a": message(
            "Significant means only that the interval leaves out 0. Compare the whole of A's interval "
            "with the gain that is needed."
        ),
        "c": message(
            "The estimate is above 2, but the interval also holds much smaller gains, and even losses."
        ),
        "d": message(
            "The interval contains 0, but it also contains large gains. A wide interval does not show "
            "that there is no effect."
        ),
    },
    why=message(
        "A's gain is significant, but too small to matter. B's could be nothing or large, so B needs "
        "more data."
    ),
    hints=[message("For each tyre, ask whether its whole interval lies on one side of the dashed line.")],
)

tested_model = single_choice(
    "tested_model",
    right="a",
    replies={
        "b": message(
            "Look at the p-value in the second row. Luck is a very poor explanation for a fall in SSE of "
            "that size."
        ),
        "c": message(
            "That model has the lowest SSE, but adding features never raises the SSE. Is its fall more "
            "than luck would give?"
        ),
        "d": message(
            "The table does not test that model. And it is a small p-value, not a large one, that "
            "supports the added feature."
        ),
    },
    why=message(
        "Species lowers the SSE by far more than luck would. After that, the fall from island could "
        "easily be luck."
    ),
    hints=[
        message(
            "A small p-value says that the feature added in that row lowers the SSE by more than luck would."
        )
    ],
)
