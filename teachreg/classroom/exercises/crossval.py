"""Cross-validation: NMSE, one fold, the whole loop, and what the scores say."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import scores
from ...algorithms.crossval import hold_out, shuffled_folds
from ...language.messages import message
from ..choice import multiple_choice, single_choice
from ..exercise import exercise
from ._draws import Array, Rng, awkward, floats, guesses, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 12, ["mpg", "weight"]).assign(fold=np.arange(12) % 3 + 1)


def _score(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return scores.nmse(
        test.mpg.to_numpy(), tr.linear_regression("mpg ~ weight", train).predict(test).to_numpy()
    )


def _folded(rng: Rng) -> tuple[Array, Array, Array]:
    return *points(rng, 12), shuffled_folds(12, int(rng.integers(3, 5)), int(rng.integers(1000)))


def _held_out(x: Array, y: Array, fold: Array, leak: bool = False) -> list[tuple[Array, Array]]:
    """Each fold's y, and its predictions. With `leak`, the line has seen the fold too."""
    pairs = []
    for _, train, test in hold_out(fold - fold.min()):
        line = np.polyfit(x, y, 1) if leak else np.polyfit(x[train], y[train], 1)
        pairs.append((y[test], np.polyval(line, x[test])))
    return pairs


def _scores(x: Array, y: Array, fold: Array, leak: bool = False) -> list[float]:
    return [scores.nmse(*pair) for pair in _held_out(x, y, fold, leak)]


LEAK = message(
    "The line was fitted to all the rows, so it had seen the answers. Leave the held-out fold out of the fit."
)


@exercise(
    inputs=lambda rng: (points(rng)[1], *guesses(rng)),
    edges=[
        floats([4, 6], [1, 2, 6], [2, 3, 7]),
        floats([4, 6], [1, 2, 6], [6, 2, 1]),  # worse than the baseline
        floats([4, 6], [1, 2, 6], [1, 2, 6]),  # no error
        (*floats([0.4, 0.6]), *awkward()),
    ],
    right=lambda y_train, y, h: scores.nmse(y, h),
    hints=[
        message("Divide the model's sum of squared errors by the baseline's, both on the test rows."),
        message("The baseline predicts y_test.mean(). So y_train is not needed at all."),
    ],
    mistakes={
        message(
            "You used the training mean. NMSE's baseline is the test rows' own mean."
        ): lambda y_train, y, h: np.sum((y - h) ** 2) / np.sum((y - y_train.mean()) ** 2),
        message("That is R². NMSE is the ratio itself, so lower is better."): lambda _, y, h: (
            1 - scores.nmse(y, h)
        ),
        message("That is the mean squared error. Divide it by the baseline's."): lambda _, y, h: (
            scores.rmse(y, h) ** 2
        ),
        message("The ratio is upside down. The model's error goes on top."): lambda _, y, h: (
            1 / scores.nmse(y, h)
        ),
    },
)
def nmse(y_train: Array, y_test: Array, predicted: Array) -> float:
    return np.sum((y_test - predicted) ** 2) / np.sum((y_test - y_test.mean()) ** 2)


@exercise(
    right=lambda cars: tr.cross_validate(
        "mpg ~ weight", cars, {"line": tr.linear_regression}, cars.fold, metric="nmse_by_fold"
    ).scores.line[1],
    decimals=3,
    hints=[
        message('my_cars[my_cars["fold"] != 1] are the rows to train on. Use == for the rows to test on.'),
        message(
            "Fit tr.linear_regression to the first, and call its .predict on the second. The baseline is the "
            "second's own mean."
        ),
    ],
    mistakes={
        LEAK: lambda cars: _score(cars, cars[cars.fold == 1]),
        message(
            "That is the error on the training rows. Score the line on fold 1.",
        ): lambda cars: _score(cars[cars.fold != 1], cars[cars.fold != 1]),
        message(
            "You trained on fold 1 and tested on the rest. Swap them.",
        ): lambda cars: _score(cars[cars.fold == 1], cars[cars.fold != 1]),
    },
)
def fold_score(my_cars: pd.DataFrame) -> float:
    train, test = my_cars[my_cars["fold"] != 1], my_cars[my_cars["fold"] == 1]
    errors = test["mpg"] - tr.linear_regression("mpg ~ weight", train).predict(test)
    return np.sum(errors**2) / np.sum((test["mpg"] - test["mpg"].mean()) ** 2)


@exercise(
    inputs=_folded,
    edges=[
        (*floats([1, 2, 3, 4, 5, 6], [1, 3, 2, 6, 5, 9]), np.array([0, 1, 0, 1, 0, 1])),
        (*floats([1, 2, 3, 4, 5, 6], [1, 3, 2, 6, 5, 9]), np.array([1, 2, 3, 1, 2, 3])),  # as in my_cars
        (
            *floats([-2, -1, 0, 1, 1, 3, 4], [3, 1, 2, -1, 0, -4, -3]),
            np.array([0, 0, 0, 1, 1, 2, 2]),
        ),  # unequal
        (*np.hstack([awkward(), floats([0, 1, 3], [1, 0, 2])]), np.array([0, 0, 0, 0, 1, 1, 1])),
        (*floats([*range(12)], [1, 3, 2, 6, 5, 9, 7, 8, 12, 10, 15, 13]), np.arange(12) % 6),
    ],
    right=lambda x, y, fold: np.mean(_scores(x, y, fold)),
    hints=[
        message(
            "Loop with for k in np.unique(fold). "
            "test = fold == k marks the held-out rows, and ~test the rest."
        ),
        message("Fit to x[~test] and y[~test], score on x[test] and y[test], and keep the scores in a list."),
    ],
    mistakes={
        LEAK: lambda x, y, fold: np.mean(_scores(x, y, fold, leak=True)),
        message(
            "That is the first fold alone. Is your return inside the loop?",
        ): lambda *rows: _scores(*rows)[0],
        message("That is the last fold alone. Keep every fold's score, and take the mean."): lambda *rows: (
            _scores(*rows)[-1]
        ),
        message(
            "That is the total of the folds' scores. Take their mean.",
        ): lambda *rows: sum(_scores(*rows)),
        message(
            "That is the NMSE over all rows. Score each fold by itself, and take the mean."
        ): lambda *rows: scores.nmse(*np.hstack(_held_out(*rows))),
        message(
            "The last fold is missing. Loop over np.unique(fold).",
        ): lambda *rows: np.mean(_scores(*rows)[:-1]),
        message(
            "Fold 0 is missing. Loop over np.unique(fold).",
        ): lambda x, y, fold: np.mean(np.compress(np.unique(fold) > 0, _scores(x, y, fold))),
        message(
            "The first fold is missing. Loop over np.unique(fold).",
        ): lambda *rows: np.mean(_scores(*rows)[1:]),
    },
)
def cross_validated(x: Array, y: Array, fold: Array) -> np.floating:
    results = []
    for k in np.unique(fold):
        test = fold == k
        slope, intercept = np.polyfit(x[~test], y[~test], 1)
        errors = y[test] - (intercept + slope * x[test])
        results.append(np.sum(errors**2) / np.sum((y[test] - y[test].mean()) ** 2))
    return np.mean(results)


fold_plot = multiple_choice(
    "fold_plot",
    right="bc",
    replies={
        "a": message("One fold is a small sample of cars, and the line wins in others. Look at all five."),
        "d": message(
            "Fold 2 had cars that were easy to predict. Cross-validation scores a method, which you then "
            "fit to all the rows."
        ),
    },
    why=message(
        "A gap that shows in every fold is good evidence. A small gap that changes sides from fold to "
        "fold is not."
    ),
    hints=[message("For each pair of models, ask whether the same one wins in every fold.")],
)


above_one = single_choice(
    "above_one",
    right="a",
    replies={
        "b": message("NMSE has no units. It is one sum of squared errors divided by another."),
        "c": message("A model that underfits does badly on its training rows too. This one does well there."),
        "d": message(
            "On rows that it has not seen, a model's errors can be of any size. Nothing keeps the ratio "
            "below 1."
        ),
    },
    why=message(
        "Its squared errors on held-out rows are 1.3 times those of the mean. With so low a training "
        "error, it overfits."
    ),
    hints=[
        message(
            "NMSE divides the model's squared errors by those of a baseline. What does the baseline predict?"
        )
    ],
)


fair_folds = single_choice(
    "fair_folds",
    right="d",
    replies={
        "a": message(
            "Then the model trains on other rows of the very patients that test it. It can score well by "
            "recognising them."
        ),
        "b": message(
            "Each held-out row then leaves nine rows of the same patient in training. A new patient will "
            "have none there."
        ),
        "c": message(
            "That tests the next visit of a patient that the model may know already. The clinic asks "
            "about new patients."
        ),
    },
    why=message(
        "Each patient is then tested by a model that has never seen them, just as a new patient will be."
    ),
    hints=[message("The held-out rows should be as new to the model as the rows that it will meet in use.")],
)
