"""Ensembles for classes: votes as probabilities, the out-of-bag error, and partial dependence."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms.ensembles import vote
from ...algorithms.scores import misclassification
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, some_cars

WEIGHT = 2500


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 60, ["origin", "weight", "mpg"])


def _ballots(rng: Rng) -> tuple[Array, int]:
    classes = int(rng.integers(2, 5))
    return rng.integers(classes, size=rng.integers(5, 11)), classes


def _shares(votes: Array, classes: int) -> Array:
    return np.mean(np.arange(classes)[:, None] == votes, axis=1)


def _counts(rng: Rng) -> tuple[Array, Array]:
    cars, classes = rng.integers(4, 8), rng.integers(2, 4)
    counts = rng.integers(0, 9, (cars, classes))
    counts[np.arange(cars), counts.argmax(axis=1)] += 1  # so that every car has one winner
    return counts, rng.integers(classes, size=cars)


def _error(counts: Array, actual: Array) -> float:
    return misclassification(actual, vote(counts.T).argmax(axis=0))


def _usa(cars: pd.DataFrame, rows: pd.DataFrame) -> float:
    return tr.decision_tree("origin ~ weight + mpg", cars, minsplit=10).predict_proba(rows)["USA"].mean()


def _dependence(cars: pd.DataFrame) -> float:
    return _usa(cars, cars.assign(weight=WEIGHT))


@exercise(
    inputs=_ballots,
    edges=[
        (np.array([0, 2, 2, 2]), 3),  # a class in the middle has no vote
        (np.array([1, 0, 1]), 3),  # the last has none
        (np.array([1]), 2),  # the first has none
    ],
    right=_shares,
    hints=[
        message("np.mean(votes == k) is the share of the trees that vote for class k."),
        message("np.bincount(votes, minlength=classes) counts the votes of every class at once."),
    ],
    mistakes={
        message("Those are counts. Divide by the number of trees."): lambda votes, classes: (
            _shares(votes, classes) * len(votes)
        ),
        message("Divide by the number of trees, not by the number of classes."): lambda votes, classes: (
            _shares(votes, classes) * len(votes) / classes
        ),
    },
)
def vote_shares(votes: Array, classes: int) -> Array:
    return np.bincount(votes, minlength=classes) / len(votes)


@exercise(
    inputs=_counts,
    edges=[
        (np.array([[5, 1], [2, 7]]), np.array([0, 1])),  # no car is wrong
        (np.array([[0, 1], [3, 0]]), np.array([0, 1])),  # every car is
        (np.array([[4, 3, 3], [1, 0, 2]]), np.array([0, 1])),  # a class wins with less than half of the votes
    ],
    right=_error,
    hints=[
        message("First find each car's winner: the column with the most votes in its row."),
        message("counts.argmax(axis=1) gives the winners. Compare them with actual."),
    ],
    mistakes={
        message("That is the share that is right. Give the share that is wrong."): lambda counts, actual: (
            1 - _error(counts, actual)
        ),
        message("That is how many cars are wrong. Divide by the number of cars."): lambda counts, actual: (
            _error(counts, actual) * len(actual)
        ),
        message("That is the share of wrong votes. Only each car's winner counts."): lambda counts, actual: (
            1 - counts[np.arange(len(actual)), actual].sum() / counts.sum()
        ),
    },
)
def vote_error(counts: Array, actual: Array) -> float:
    return np.mean(counts.argmax(axis=1) != actual)


@exercise(
    right=_dependence,
    hints=[
        message("my_cars.assign(weight=2500) gives every car that weight, and leaves its mpg as it is."),
        message('Give those cars to the tree\'s predict_proba, and take the mean of the column "USA".'),
    ],
    mistakes={
        message("Those cars still have their own weights. Set every weight to 2500 before you predict."): (
            lambda cars: _usa(cars, cars)
        ),
        message("That is the prediction for one average car. Predict for every car, and then average."): (
            lambda cars: _usa(cars, pd.DataFrame({"weight": [WEIGHT], "mpg": [cars["mpg"].mean()]}))
        ),
    },
)
def partial_usa(my_cars: pd.DataFrame) -> float:
    tree = tr.decision_tree("origin ~ weight + mpg", my_cars, minsplit=10)
    return tree.predict_proba(my_cars.assign(weight=2500))["USA"].mean()


dependence_meaning = single_choice(
    "dependence_meaning",
    right="c",
    replies={
        "a": message(
            "The curve uses all the penguins, with their flippers changed. Of the real penguins with such "
            "long flippers, every one is a Gentoo."
        ),
        "b": message(
            "The forest also uses the bill and the mass, so penguins with the same flippers get different "
            "probabilities."
        ),
        "d": message(
            "Partial dependence uses only the predictions. It never compares them with the true species."
        ),
    },
    why=message(
        "Every penguin keeps its own bill and mass, so the mean includes small penguins with "
        "impossibly long flippers."
    ),
    hints=[message("Which rows go into one point of the curve, and what is changed in them?")],
)

importance_claims = multiple_choice(
    "importance_claims",
    right="bc",
    replies={
        "a": message(
            "Importance has no direction, and it is not about one class. Partial dependence shows what a "
            "larger value does."
        ),
        "d": message(
            "The numbers are sums of gains, not percentages. They grow with the number of rows, and can "
            "be far above 100."
        ),
    },
    why=message(
        "Importance adds up the gains of a feature's splits. A copy would take some of those splits, "
        "and their gains with them."
    ),
    hints=[
        message(
            "Importance describes how this forest used a feature while it grew. What is added up, and on "
            "which rows?"
        )
    ],
)

trees_for_probabilities = single_choice(
    "trees_for_probabilities",
    right="b",
    replies={
        "a": message(
            "Its training and test scores are close, but that is not the aim. More trees still improve "
            "both test scores."
        ),
        "c": message(
            "That has the lowest test error. But the error counts only which class wins, and ignores how "
            "sure the model was."
        ),
        "d": message("That is best on the training rows. On the test rows, it is too sure when it is wrong."),
    },
    why=message("The log loss judges the probabilities, and on the held-out rows it is lowest there."),
    hints=[
        message(
            "Which score changes when a wrong prediction becomes more sure? And which rows are like new "
            "penguins?"
        )
    ],
)

sure_forest = single_choice(
    "sure_forest",
    right="a",
    replies={
        "b": message(
            "The trees must vote for a species that they know, even for a bird of another kind. No "
            "training row can support that chance."
        ),
        "c": message(
            "A tree's outer boxes have no end. A bird far beyond the data gets the same votes as one at "
            "its edge."
        ),
        "d": message(
            "The out-of-bag error is the share of the training rows that are predicted wrongly. The votes "
            "for one new bird do not give it."
        ),
    },
    why=message(
        "Votes measure how well the trees agree. Far from the training rows, agreement is no sign of "
        "being right."
    ),
    hints=[message("What does a tree do with a value that is beyond all of its thresholds?")],
)
