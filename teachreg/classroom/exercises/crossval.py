"""Cross-validation: NMSE, one fold, and the whole loop."""

import numpy as np
import pandas as pd

import teachreg as tr

from ...algorithms import scores
from ...algorithms.crossval import hold_out, shuffled_folds
from ..exercise import exercise
from ._draws import Array, Rng, guesses, points, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 12, ["mpg", "weight"]).assign(fold=np.arange(12) % 3 + 1)


def _score(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return scores.nmse(
        test.mpg.to_numpy(), tr.linear_regression("mpg ~ weight", train).predict(test).to_numpy()
    )


def _folded(rng: Rng) -> tuple[Array, Array, Array]:
    return *points(rng, 12), shuffled_folds(12, int(rng.integers(3, 5)), int(rng.integers(1000)))


def _scores(x: Array, y: Array, fold: Array, leak: bool = False) -> list[float]:
    return [
        scores.nmse(y[test], np.polyval(np.polyfit(x[train | leak], y[train | leak], 1), x[test]))
        for _, train, test in hold_out(fold)
    ]


LEAK = (
    "The line was fitted to all the rows, so it had seen the answers. Leave the held-out fold out of the fit."
)


@exercise(
    inputs=lambda rng: (points(rng)[1], *guesses(rng)),
    right=lambda y_train, y, h: scores.nmse(y, h),
    hints=[
        "Divide the model's sum of squared errors by the baseline's, both on the test rows.",
        "The baseline predicts y_test.mean(). So y_train is not needed at all.",
    ],
    mistakes={
        "You used the training mean. NMSE's baseline is the test rows' own mean.": lambda y_train, y, h: (
            np.sum((y - h) ** 2) / np.sum((y - y_train.mean()) ** 2)
        ),
        "That is R². NMSE is the ratio itself, so lower is better.": lambda _, y, h: 1 - scores.nmse(y, h),
        "That is the mean squared error. Divide it by the baseline's.": lambda _, y, h: (
            scores.rmse(y, h) ** 2
        ),
        "The ratio is upside down. The model's error goes on top.": lambda _, y, h: 1 / scores.nmse(y, h),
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
        'my_cars[my_cars["fold"] != 1] are the rows to train on. Use == for the rows to test on.',
        "Fit tr.linear_regression to the first, and call its .predict on the second. The baseline is the "
        "second's own mean.",
    ],
    mistakes={
        LEAK: lambda cars: _score(cars, cars[cars.fold == 1]),
        "That is the error on the training rows. Score the line on fold 1.": lambda cars: _score(
            cars[cars.fold != 1], cars[cars.fold != 1]
        ),
        "You trained on fold 1 and tested on the rest. Swap them.": lambda cars: _score(
            cars[cars.fold == 1], cars[cars.fold != 1]
        ),
    },
)
def fold_score(my_cars: pd.DataFrame) -> float:
    train, test = my_cars[my_cars["fold"] != 1], my_cars[my_cars["fold"] == 1]
    errors = test["mpg"] - tr.linear_regression("mpg ~ weight", train).predict(test)
    return np.sum(errors**2) / np.sum((test["mpg"] - test["mpg"].mean()) ** 2)


@exercise(
    inputs=_folded,
    right=lambda x, y, fold: np.mean(_scores(x, y, fold)),
    hints=[
        "Loop with for k in np.unique(fold). test = fold == k marks the held-out rows, and ~test the rest.",
        "Fit to x[~test] and y[~test], score on x[test] and y[test], and keep the scores in a list.",
    ],
    mistakes={
        LEAK: lambda x, y, fold: np.mean(_scores(x, y, fold, leak=True)),
        "That is the first fold alone. Is your return inside the loop?": lambda *rows: _scores(*rows)[0],
        "That is the last fold alone. Keep every fold's score, and take the mean.": lambda *rows: _scores(
            *rows
        )[-1],
        "That is the total of the folds' scores. Take their mean.": lambda *rows: sum(_scores(*rows)),
        "The first fold is missing. Loop over np.unique(fold).": lambda *rows: np.mean(_scores(*rows)[1:]),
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
