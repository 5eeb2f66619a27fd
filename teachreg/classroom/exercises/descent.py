"""Gradient descent: the cost, the gradient and one step."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import descent
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, awkward, awkward_matrix, floats, matrix, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    cars = some_cars(rng, 4, ["weight", "mpg"])
    return pd.DataFrame({"x": (cars.weight / 1000).round(1), "y": cars.mpg})


def _first_step(cars: pd.DataFrame) -> float:
    return tr.gradient_descent("y ~ x", cars, 0.1, 1, standardize=False).history.theta1.iloc[1]


def _problem(rng: Rng) -> tuple[Array, Array, Array]:
    X, y = matrix(rng)
    return X, y, np.round(rng.normal(0, 3, X.shape[1:]), 1)


def _step(x: Array, y: Array, theta0: float, theta1: float, alpha: float) -> Array:
    theta = np.array([theta0, theta1])
    return theta - alpha * descent.gradient(np.column_stack([np.ones(len(x)), x]), y, theta)


def _in_turn(x: Array, y: Array, theta0: float, theta1: float, alpha: float) -> tuple[float, float]:
    theta0 = _step(x, y, theta0, theta1, alpha)[0]
    return theta0, _step(x, y, theta0, theta1, alpha)[1]


PROBLEMS = [
    floats([[1, 1], [1, 2], [1, 4]], [2, 3, 7], [1, 2]),
    floats([[1, 1], [1, 2], [1, 4]], [3, 5, 9], [1, 2]),  # at the minimum
    floats([[1, -1], [1, 0], [1, 2]], [-2, 0, 1], [0, 0]),
    (*awkward_matrix(), np.array([0.317, -0.645])),
    floats([[1, 1, 2], [1, 2, 0], [1, 4, 1]], [2, 3, 7], [1, 2, -1]),  # two features
    floats(
        [[1, 1, 2, 0, 3, 1], [1, 2, 0, 5, 1, 4]], [2, 300], [1, 2, -1, 3, 1, 2]
    ),  # more features than rows
]

IN_TURN = message(
    "You used the new θ₀ to update θ₁. Work out both derivatives from the old θ, and then move both."
)
UPHILL = message("That goes uphill. The error is h − y, and a step subtracts α times the derivative.")
NO_MEAN = message("The 1/m is missing: take the mean over the rows, not the sum.")


@exercise(
    right=_first_step,
    hints=[
        message("At θ = (0, 0) every prediction h is 0, so each error h − y is −y."),
        message("The derivative for θ₁ is the mean of error × x. The new θ₁ is 0 − α × that."),
    ],
    mistakes={
        UPHILL: lambda cars: -_first_step(cars),
        NO_MEAN: lambda cars: _first_step(cars) * len(cars),
        message("That is the new θ₀. For θ₁, multiply each error by its x."): lambda cars: (
            0.1 * cars.y.mean()
        ),
        message("Multiply the derivative by the learning rate, α = 0.1."): lambda cars: (
            _first_step(cars) / 0.1
        ),
        IN_TURN: lambda cars: _in_turn(cars.x.to_numpy(), cars.y.to_numpy(), 0, 0, 0.1)[1],
    },
)
def new_theta1(my_cars: pd.DataFrame) -> float:
    error = 0 - my_cars["y"]
    return 0 - 0.1 * np.mean(error * my_cars["x"])


@exercise(
    inputs=lambda rng: (*points(rng), *rng.normal(0, 3, 2).round(1), rng.choice([0.01, 0.05, 0.1])),
    edges=[
        (*floats([1, 2], [3, 7]), 1.0, 2.0, 0.1),
        (*floats([1, 2], [3, 5]), 1.0, 2.0, 0.1),  # at the minimum
        (*floats([-1, 0, 2], [-2, 0, 1]), 0.0, 0.0, 0.5),
        (*floats([1, 3, 3], [2, 5, 5]), -1.0, 4.0, 2.0),  # a step that is too long
        (*awkward(), 0.317, -0.645, 0.003),
    ],
    right=_step,
    hints=[
        message("Work out error = theta0 + theta1 * x - y once, before changing anything."),
        message("The derivatives are np.mean(error) and np.mean(error * x). Subtract alpha times each."),
    ],
    mistakes={
        IN_TURN: _in_turn,
        UPHILL: lambda x, y, a, b, alpha: _step(x, y, a, b, -alpha),
        NO_MEAN: lambda x, y, a, b, alpha: _step(x, y, a, b, alpha * len(x)),
        message(
            "The learning rate is missing: multiply each derivative by alpha."
        ): lambda x, y, a, b, alpha: _step(x, y, a, b, 1),
    },
)
def one_step(x: Array, y: Array, theta0: float, theta1: float, alpha: float) -> tuple[float, float]:
    error = theta0 + theta1 * x - y
    return theta0 - alpha * np.mean(error), theta1 - alpha * np.mean(error * x)


@exercise(
    inputs=_problem,
    edges=PROBLEMS,
    right=descent.cost,
    hints=[
        message("X @ theta - y gives every row's error."),
        message("Square the errors, add them up, and divide by (2 * len(y))."),
    ],
    mistakes={
        message("The ½ is missing: J divides by 2m."): lambda X, y, t: 2 * descent.cost(X, y, t),
        message("The m is missing: J divides by 2m."): lambda X, y, t: len(y) * descent.cost(X, y, t),
        message("That is the SSE. Divide it by 2m."): lambda X, y, t: 2 * len(y) * descent.cost(X, y, t),
        message(
            "Python reads / 2 * m as halving and then multiplying by m. Write / (2 * m)."
        ): lambda X, y, t: len(y) ** 2 * descent.cost(X, y, t),
        message("Square each error before adding them up."): lambda X, y, t: (
            np.sum(X @ t - y) ** 2 / (2 * len(y))
        ),
    },
)
def cost(X: Array, y: Array, theta: Array) -> float:
    error = X @ theta - y
    return np.sum(error**2) / (2 * len(y))


@exercise(
    inputs=_problem,
    edges=PROBLEMS,
    right=descent.gradient,
    hints=[
        message("The derivative for θⱼ is the mean of error × column j of X."),
        message("X.T @ error multiplies the errors by every column and adds them up, all at once."),
    ],
    mistakes={
        message("The sign is wrong, so descent would climb. The error is h − y."): lambda X, y, t: (
            -descent.gradient(X, y, t)
        ),
        NO_MEAN: lambda X, y, t: len(y) * descent.gradient(X, y, t),
        message("The ½ has gone by now: it cancels the 2 from differentiating the square."): lambda X, y, t: (
            descent.gradient(X, y, t) / 2
        ),
        message("There is no 2: the ½ in J cancels it."): lambda X, y, t: 2 * descent.gradient(X, y, t),
    },
)
def gradient(X: Array, y: Array, theta: Array) -> Array:
    error = X @ theta - y
    return X.T @ error / len(y)


cost_curves = multiple_choice(
    "cost_curves",
    right="bc",
    replies={
        "a": message(
            "This cost is one valley, with no hill to cross. It rises because the steps are too long already."
        ),
        "d": message(
            "This cost has only one bottom, and run 3 has reached it. The cost stays above 0 because no "
            "line passes through every car."
        ),
    },
    why=message(
        "The α of run 1 is too large, so it diverges. The α of run 2 is small, so it is safe but slow."
    ),
    hints=[message("Each step points downhill. How can it still end higher than it began?")],
)

standardised_slope = single_choice(
    "standardised_slope",
    right="d",
    replies={
        "a": message(
            "After standardising, one unit of the feature is no longer one cubic inch. Here it is about "
            "104 of them."
        ),
        "b": message(
            "θ₀ is the prediction where the standardised feature is 0, and that is an engine of average size."
        ),
        "c": message("Only the feature was standardised. The target is still in mpg."),
    },
    why=message(
        "θ₁ is in mpg for each standard deviation, and θ₀ is the prediction for an engine of average size."
    ),
    hints=[message("Which engine has a standardised size of 0? Which has 1?")],
)

year_version = single_choice(
    "year_version",
    right="c",
    replies={
        "a": message(
            "Every value is then close to 2, so the slope does almost the same job as the intercept. "
            "The valley is still long and narrow."
        ),
        "b": message(
            "That scales the feature, but does not centre it. All its values are still far from 0, so "
            "one θ can undo the other."
        ),
        "d": message(
            "That is centred, but its values are tiny. A change in θ₁ then moves the line far less than "
            "the same change in θ₀."
        ),
    },
    why=message(
        "That version is centred, and its spread is not far from 1. Dividing it by 3.7 would be better still."
    ),
    hints=[
        message(
            "Descent is fast when the feature has a mean near 0 and a spread near 1. Check both for "
            "each version."
        )
    ],
)
