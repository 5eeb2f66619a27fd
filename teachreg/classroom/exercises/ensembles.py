"""Ensembles: the bootstrap, out-of-bag predictions, a round of boosting, and reading their errors."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, floats, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 40, ["mpg", "weight"])


def _sample(rng: Rng) -> tuple[Array]:
    n = rng.integers(6, 13)
    return (rng.integers(n, size=n),)


def _left_out(sample: Array) -> float:
    return np.mean(np.bincount(sample, minlength=len(sample)) == 0)


def _votes(rng: Rng) -> tuple[Array, Array]:
    return points(rng, 7)[1], rng.permutation([0, 0, 1, 2, *rng.integers(3, size=3)])


def _boosted(cars: pd.DataFrame, rate: float = 0.1) -> float:
    return tr.boosting("mpg ~ weight", cars, trees=1, rate=rate, maxdepth=1).predict(cars).iloc[0]


def _by_hand(cars: pd.DataFrame, rate: float = 0.1) -> float:
    """The same round with tr.decision_tree, whose leaves need 7 cars where those of tr.boosting need 4."""
    start = cars.mpg.mean()
    stump = tr.decision_tree("mpg ~ weight", cars.assign(mpg=cars.mpg - start), maxdepth=1)
    return start + rate * stump.predict(cars).iloc[0]


def _slips(boost: Callable[..., float]) -> dict[str, Callable[[pd.DataFrame], float]]:
    return {
        message("You added the whole correction. Shrink it by the rate, 0.1."): lambda cars: boost(cars, 1),
        message("That is the correction alone. Add it to the starting mean."): lambda cars: (
            boost(cars) - cars.mpg.mean()
        ),
        message("Your tree was fitted to mpg. Fit it to the residuals."): lambda cars: (
            cars.mpg.mean() + 0.1 * boost(cars, 1)
        ),
        message("The sign is wrong: a residual is actual minus predicted."): lambda cars: (
            2 * cars.mpg.mean() - boost(cars)
        ),
    }


@exercise(
    inputs=_sample,
    edges=[
        (np.array([2, 0, 1]),),  # none is left out
        (np.array([0, 0, 0]),),  # the last row is left out
        (np.array([2, 2, 2]),),  # the first is
        (np.array([0, 2, 2, 0]),),
    ],
    right=_left_out,
    hints=[
        message("The sample is as long as the data, so n is len(sample)."),
        message("len(np.unique(sample)) counts the rows that were drawn at least once."),
    ],
    mistakes={
        message("That is the share that was drawn. Give the share that was not."): lambda sample: (
            1 - _left_out(sample)
        ),
        message("That is how many were left out. Divide by n."): lambda sample: (
            _left_out(sample) * len(sample)
        ),
        message("That is the share to expect on average. Count this sample's own."): lambda sample: (
            (1 - 1 / len(sample)) ** len(sample)
        ),
    },
)
def share_left_out(sample: Array) -> float:
    return 1 - len(np.unique(sample)) / len(sample)


@exercise(
    inputs=_votes,
    edges=[
        (*floats([20, 22, 27]), np.array([0, 1, 0])),
        (*floats([20, 22, 27]), np.array([1, 0, 3])),  # one tree votes
        (*floats([20, 22, 27]), np.array([0, 0, 0])),  # all of them do
        (*floats([-4.125, 0, -4.125, 2, 5]), np.array([0, 0, 0, 0, 2])),  # votes of 0, below 0, and alike
    ],
    right=lambda predictions, drawn: np.average(predictions, weights=drawn == 0),
    hints=[
        message("Only a tree that never saw the car may vote."),
        message("predictions[drawn == 0] picks out those trees."),
    ],
    mistakes={
        message("That lets every tree vote, even those that trained on this car."): lambda p, drawn: p.mean(),
        message(
            "Those are the trees that did see the car. Use the others.",
        ): lambda p, drawn: p[drawn > 0].mean(),
        message(
            "Divide by the number of trees that vote, not by all the trees.",
        ): lambda p, drawn: np.mean(p * (drawn == 0)),
    },
)
def out_of_bag(predictions: Array, drawn: Array) -> float:
    return predictions[drawn == 0].mean()


@exercise(
    right=_boosted,
    also_right=[_by_hand],
    hints=[
        message('With start as the mean, add a column: my_cars.assign(residual=my_cars["mpg"] - start).'),
        message(
            'Fit tr.decision_tree("residual ~ weight", ..., maxdepth=1), and add '
            "0.1 × its prediction to start."
        ),
    ],
    mistakes=_slips(_boosted),
    late_mistakes=_slips(_by_hand),
)
def boosted(my_cars: pd.DataFrame) -> float:
    start = my_cars["mpg"].mean()
    rows = my_cars.assign(residual=my_cars["mpg"] - start)
    stump = tr.decision_tree("residual ~ weight", rows, maxdepth=1)
    return start + 0.1 * stump.predict(rows).iloc[0]


when_to_stop = single_choice(
    "when_to_stop",
    right="b",
    replies={
        "a": message(
            "The first few trees lower the validation error too, so they are still learning the pattern."
        ),
        "c": message(
            "Each tree is fitted to the training residuals, so that error keeps falling. It cannot tell "
            "you when to stop."
        ),
        "d": message(
            "That is how bagging behaves. Boosting adds its trees up, and each one fits what is left, "
            "even if that is noise."
        ),
    },
    why=message(
        "After that, the trees mostly fit noise: the training error still falls, but the validation "
        "error rises."
    ),
    hints=[message("Which curve comes from rows that the trees have never seen?")],
)


@exercise(
    hints=[
        message("The training error comes from cars that the model has already seen."),
        message(
            "Cross-validation predicts each car with a model that was fitted without it. A lower RMSE is "
            "better."
        ),
    ],
    mistakes={
        message(
            "That fits its training cars best, but it has learned their noise. Which column is about cars "
            "that a model has not seen?"
        ): lambda: "bagging",
        message(
            "That is the simplest model, but another simple one has a lower error on cars that it has not "
            "seen."
        ): lambda: "line",
    },
)
def best_for_new_cars() -> str:
    return "quadratic"


forest_report = multiple_choice(
    "forest_report",
    right="ac",
    replies={
        "b": message(
            "Averaging cancels only what the trees disagree about. It cannot remove a new car's own "
            "noise, or a mistake that they share."
        ),
        "d": message(
            "Boosting can do that. A forest grows each tree separately, so more trees only make their "
            "average steadier."
        ),
    },
    why=message(
        "The out-of-bag error comes from trees that never saw the car. Once it is level, more trees "
        "neither help much nor harm."
    ),
    hints=[
        message(
            "A forest averages trees that are grown separately. What happens to an average as you add "
            "more values of the same kind?"
        )
    ],
)
