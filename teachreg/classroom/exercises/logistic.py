"""Logistic regression: an odds ratio, a point of the ROC curve, and the gradient of the log loss."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import descent, logistic
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, some_cars


def data(rng: Rng) -> pd.DataFrame:
    while True:
        cars = some_cars(rng, 40, ["weight", "origin"])
        american, others = (cars.weight[(cars.origin == "USA") == side] for side in (True, False))
        if (american < others.max()).sum() >= 3 and (others > american.min()).sum() >= 3:  # not separated
            return pd.DataFrame({"weight": cars.weight, "american": (cars.origin == "USA").astype(int)})


def _slope(cars: pd.DataFrame) -> float:
    return tr.logistic_regression("american ~ weight", cars).coef["weight"]


@exercise(
    right=lambda cars: np.exp(100 * _slope(cars)),
    decimals=3,
    hints=[
        message('Fit tr.logistic_regression("american ~ weight", my_cars), and take its coef["weight"].'),
        message("100 pounds add 100 × that coefficient to the log-odds. np.exp turns this into a factor."),
    ],
    mistakes={
        message("That is what is added to the log-odds. Use np.exp to get the factor for the odds."): (
            lambda cars: 100 * _slope(cars)
        ),
        message("That is the factor for one pound. The question asks about 100 pounds."): (
            lambda cars: np.exp(_slope(cars))
        ),
        message("Multiply by 100 before np.exp, not after it."): lambda cars: 100 * np.exp(_slope(cars)),
        message("That is the factor for the odds of not being American."): (
            lambda cars: np.exp(-100 * _slope(cars))
        ),
    },
)
def odds_ratio(my_cars: pd.DataFrame) -> float:
    fit = tr.logistic_regression("american ~ weight", my_cars)
    return np.exp(100 * fit.coef["weight"])


def _classes(rng: Rng, n: int) -> Array:
    """0s and 1s, with at least one of each."""
    return rng.permutation(np.arange(n) < rng.integers(1, n)).astype(float)


def _predictions(rng: Rng) -> tuple[Array, Array, float]:
    n = int(rng.integers(4, 9))
    return _classes(rng, n), rng.integers(1, 10, n) / 10, rng.integers(2, 9) / 10


def _rates(y: Array, p: Array, threshold: float) -> Array:
    return np.ravel(logistic.rates(logistic.confusion(y, p, np.array([threshold]))))


@exercise(
    inputs=_predictions,
    edges=[
        (*floats([0, 0, 1], [0.2, 0.6, 0.9]), 0.5),
        (*floats([0, 0, 1, 1], [0.2, 0.5, 0.5, 0.9]), 0.5),  # exactly on the threshold
        (*floats([0, 1, 1], [0.0, 0.004, 1.0]), 0.0),
        (*floats([0, 1, 1], [0.996, 0.3, 1.0]), 1.0),
        (*floats([0, 0, 1, 1], [0.3171, 0.3179, 0.3172, 0.3178]), 0.3175),
    ],
    right=_rates,
    hints=[
        message("p > threshold is True for each row that is predicted positive."),
        message("The false positive rate is the mean of that over the rows where y == 0."),
    ],
    mistakes={
        message("The order is wrong: the false positive rate comes first."): lambda y, p, t: _rates(y, p, t)[
            ::-1
        ],
        message("Divide each count by the rows of its own class, not by all the rows."): lambda y, p, t: (
            _rates(y, p, t) * [1 - y.mean(), y.mean()]
        ),
        message("Those are the counts. Divide each by the rows of its own class."): lambda y, p, t: (
            _rates(y, p, t) * [np.sum(1 - y), np.sum(y)]
        ),
        message("A probability that equals the threshold is not above it. Use >, not >=."): lambda y, p, t: (
            1 - _rates(y, -p, -t)
        ),
        message("Use the threshold that is given, not 0.5."): lambda y, p, t: _rates(y, p, 0.5),
    },
)
def roc_point(y: Array, p: Array, threshold: float) -> tuple[float, float]:
    positive = p > threshold
    return np.mean(positive[y == 0]), np.mean(positive[y == 1])


def _problem(rng: Rng) -> tuple[Array, Array, Array]:
    n, features = int(rng.integers(4, 8)), int(rng.integers(1, 3))
    X = np.column_stack([np.ones(n), rng.normal(0, 1.5, (n, features)).round(1)])
    return X, _classes(rng, n), rng.normal(0, 1, features + 1).round(1)


def _with_errors(X: Array, errors: Array) -> Array:
    return X.T @ errors / len(errors)


@exercise(
    inputs=_problem,
    edges=[
        floats([[1, -1], [1, 0], [1, 2]], [0, 1, 1], [0, 0]),
        floats([[1, -1], [1, 0], [1, 2]], [0, 1, 1], [1, 2]),
        floats([[1, -3.237], [1, 0.514], [1, 0.514], [1, 1.648]], [1, 0, 0, 1], [0.317, -0.645]),
        floats([[1, 1, 2, 0, 3, 1], [1, 2, 0, 5, 1, 4]], [1, 0], [1, -2, -1, 0.5, 0.1, 1]),  # few rows
    ],
    right=logistic.gradient,
    hints=[
        message("The log-odds are z = X @ theta, and the probabilities are p = 1 / (1 + np.exp(-z))."),
        message("X.T @ (p - y) multiplies the errors by every column and adds them up. Divide by len(y)."),
    ],
    mistakes={
        message("The sign is wrong, so descent would climb. The error is p − y."): lambda X, y, t: (
            -logistic.gradient(X, y, t)
        ),
        message("The 1/m is missing: take the mean over the rows, not the sum."): lambda X, y, t: (
            len(y) * logistic.gradient(X, y, t)
        ),
        message("X @ theta gives log-odds. Put them through the sigmoid to get p."): descent.gradient,
        message("The sigmoid needs a minus before z: 1 / (1 + np.exp(-z))."): lambda X, y, t: (
            logistic.gradient(X, y, -t)
        ),
        message("Python reads 1 / 1 + np.exp(-z) as (1 / 1) + np.exp(-z). Add brackets."): lambda X, y, t: (
            _with_errors(X, 1 + np.exp(-X @ t) - y)
        ),
        message("Use the probability itself, not the predicted class."): lambda X, y, t: _with_errors(
            X, (X @ t > 0) - y
        ),
    },
)
def log_loss_gradient(X: Array, y: Array, theta: Array) -> Array:
    p = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (p - y) / len(y)


log_odds_meaning = single_choice(
    "log_odds_meaning",
    right="b",
    replies={
        "a": message(
            "Then a probability of 0.8 would become more than 1. The factor is right, but it does not "
            "multiply the probability."
        ),
        "c": message(
            "The coefficient is added to the log-odds. The change in the probability depends on where you "
            "are on the S-curve."
        ),
        "d": message("The coefficient is added to the logarithm of the odds, not to the odds themselves."),
    },
    why=message("One more millimetre adds 0.42 to the log-odds, and that multiplies the odds by 1.52."),
    hints=[
        message(
            "The model is a straight line for the log-odds. What does adding to a logarithm do to the "
            "number itself?"
        )
    ],
)

roc_claims = multiple_choice(
    "roc_claims",
    right="ac",
    replies={
        "b": message(
            "Guessing follows the diagonal. A curve that is mostly above the diagonal is better than "
            "guessing, even if another curve is higher."
        ),
        "d": message(
            "With a higher threshold, fewer penguins are called male. So neither of the two rates can rise."
        ),
    },
    why=message(
        "A's curve passes near the top left corner. The area under it is larger too, and that area is "
        "the chance of putting a male above a female."
    ),
    hints=[
        message(
            "Each point is one threshold. What does the area under a curve mean? And where is the point "
            "at which no penguin is called male?"
        )
    ],
)

illness_threshold = single_choice(
    "illness_threshold",
    right="c",
    replies={
        "a": message(
            "Calling everyone healthy is also right for 99%, and it finds no ill patient. The two kinds "
            "of mistake do not cost the same."
        ),
        "b": message(
            "A higher threshold calls even fewer patients ill, so it cannot find those who are now missed."
        ),
        "d": message(
            "A lower threshold calls more patients ill, and some of them are healthy. It trades one kind "
            "of mistake for the other."
        ),
    },
    why=message(
        "A missed illness costs far more than an extra test, so it is worth having more false alarms."
    ),
    hints=[
        message(
            "Which mistake is worse here? Which way must the threshold move to make it rarer, and at what "
            "cost?"
        )
    ],
)

huge_slope = single_choice(
    "huge_slope",
    right="d",
    replies={
        "a": message(
            "That would be the meaning of a best slope of 40. But here a steeper curve fits even better, "
            "so 40 is not the best."
        ),
        "b": message(
            "Hours predict every one of these students correctly. The standard error means nothing when "
            "there is no best fit."
        ),
        "c": message(
            "Every step can make the curve steeper and lower the log loss again. There is no minimum to "
            "reach."
        ),
    },
    why=message(
        "The classes are separated, so the slope can grow for ever. These rows cannot say how steep "
        "the curve should be."
    ),
    hints=[
        message(
            "What happens to the log loss if the S-curve gets steeper at ten hours? Does any student stop "
            "that?"
        )
    ],
)
