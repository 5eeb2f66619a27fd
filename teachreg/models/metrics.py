"""The scores that cross-validation can give, and when each has a meaning.

A guess is a number for each row or, for classes, a row of weights with a column a class: the
probabilities if the metric needs them, and otherwise a 1 for the predicted class.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..algorithms import scores
from ..data import checks
from ..data.design import Design
from ..errors import InputError
from ..language.numbers import count
from .folds import Folds

ROUNDING = 1e-13  # values that differ by less than this share of their size are the same


@dataclass(frozen=True)
class Metric:
    name: str  # as a sentence has it
    score: Callable[[np.ndarray, np.ndarray], float]
    classes: bool = False
    probabilities: bool = False
    higher_is_better: bool = False
    normalised: bool = False  # divided by the variance of all the tested rows: SSE / SST over all of them
    by_fold: bool = False  # the folds' scores are averaged, in place of scoring all their rows at once


def _misclassification(y: np.ndarray, votes: np.ndarray) -> float:
    return scores.misclassification(y, votes.argmax(axis=1))


METRICS = {
    "nmse": Metric("NMSE", scores.mse, normalised=True),
    "nmse_by_fold": Metric("NMSE by fold", scores.nmse, by_fold=True),
    "mse": Metric("MSE", scores.mse),
    "rmse": Metric("RMSE", scores.rmse),
    "mae": Metric("MAE", scores.mae),
    "error": Metric("misclassification rate", _misclassification, classes=True),
    "log_loss": Metric("log loss", scores.log_loss, classes=True, probabilities=True),
    "auc": Metric("AUC", scores.mean_auc, classes=True, probabilities=True, higher_is_better=True),
}


def truth(design: Design) -> np.ndarray:
    """The target as numbers, or as the positions of its classes. It must vary."""
    if len(design.classes) == 1:
        raise InputError(f"Every row has the class {design.classes[0]!r}. Use rows from two classes or more.")
    return design.target.x.astype(int) if design.classes else design.y


def is_constant(y: np.ndarray) -> bool:
    return bool(np.ptp(y) <= ROUNDING * np.abs(y).max())


def constant_guess(design: Design, y: np.ndarray, rows: int) -> np.ndarray:
    """The guess of a model with no features that learnt from y: its mean, or its classes' shares."""
    if design.classes:
        return np.tile(np.bincount(y, minlength=len(design.classes)) / len(y), (rows, 1))
    return np.full(rows, y.mean())


def choose_metric(name: Any, design: Design, folds: Folds) -> Metric:
    """The metric of this name, if it has a meaning for this target and these folds."""
    y, target = truth(design), design.formula.target
    if name is None:
        name = "error" if design.classes else "nmse"
    metric = METRICS[checks.one_of("metric", name, METRICS)]
    if metric.classes != bool(design.classes):
        suited = checks.listed(key for key, other in METRICS.items() if other.classes != metric.classes)
        if design.classes:
            raise InputError(
                f"The metric {name!r} scores numbers, and {target.name!r} holds classes. "
                f"Choose from {suited}."
            )
        raise InputError(
            f"The metric {name!r} scores classes, and {target.name!r} counts as a number. Choose from "
            f"{suited}. If its values are classes, write factor({target.spelt}) before the ~."
        )
    if is_constant(y[folds.fold >= folds.tested.start]):
        if metric.normalised or metric.by_fold:
            raise InputError(
                'NMSE compares with the spread of the tested rows, and they have none. Use metric="rmse".'
            )
        if name == "auc":
            raise InputError('AUC compares classes, and the tested rows have only one. Use metric="error".')
    if metric.by_fold:
        for k in folds.tested:
            if is_constant(y[folds.fold == k]):
                raise InputError(
                    f"NMSE by fold compares with the spread of the target in each fold, and {folds.name(k)} "
                    f'has none ({count(folds.sizes[k], "row")}). Use metric="nmse", which compares with the '
                    "spread of all the tested rows."
                )
    return metric


def scored(metric: Metric, y: np.ndarray, guess: np.ndarray, folds: Folds) -> tuple[list[float], float]:
    """The score of each tested fold, and the score of them all."""
    tested = folds.fold >= folds.tested.start
    baseline = y[tested].var() if metric.normalised else 1.0
    rows = np.split(np.argsort(folds.fold, kind="stable"), np.cumsum(folds.sizes)[:-1])
    each = [metric.score(y[rows[k]], guess[rows[k]]) / baseline for k in folds.tested]
    if metric.by_fold:
        return each, float(np.mean(each))
    return each, metric.score(y[tested], guess[tested]) / baseline
