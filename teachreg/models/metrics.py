"""The scores that cross-validation can give, and when each has a meaning.

A guess is a number for each row or, for classes, a row of weights with a column a class: the
probabilities if the metric needs them, and otherwise a 1 for the predicted class.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..algorithms import scores
from ..data import checks
from ..data.design import Design
from ..errors import InputError
from ..language.messages import message, n_rows, say
from ..numerics.tolerances import PROBABILITY_DECIMALS, ROUNDING, TINY_PROBABILITY
from .folds import Folds

MetricOption: TypeAlias = Literal["nmse", "nmse_by_fold", "mse", "rmse", "mae", "error", "log_loss", "auc"]


@dataclass(frozen=True)
class Metric:
    name: str  # a message: its name inside a sentence
    heading: str  # and at the start of a caption
    score: Callable[[np.ndarray, np.ndarray], float]
    classes: bool = False
    probabilities: bool = False
    higher_is_better: bool = False
    normalised: bool = False  # divided by the variance of all the tested rows: SSE / SST over all of them
    by_fold: bool = False  # the folds' scores are averaged, in place of scoring all their rows at once


def _misclassification(y: np.ndarray, votes: np.ndarray) -> float:
    return scores.misclassification(y, votes.argmax(axis=1))


METRICS: dict[MetricOption, Metric] = {
    "nmse": Metric(message("NMSE"), message("NMSE"), scores.mse, normalised=True),
    "nmse_by_fold": Metric(message("NMSE by fold"), message("NMSE by fold"), scores.nmse, by_fold=True),
    "mse": Metric(message("MSE"), message("MSE"), scores.mse),
    "rmse": Metric(message("RMSE"), message("RMSE"), scores.rmse),
    "mae": Metric(message("MAE"), message("MAE"), scores.mae),
    "error": Metric(
        message("misclassification rate"), message("Misclassification rate"), _misclassification, classes=True
    ),
    "log_loss": Metric(
        message("log loss"), message("Log loss"), scores.log_loss, classes=True, probabilities=True
    ),
    "auc": Metric(
        message("AUC"),
        message("AUC"),
        scores.mean_auc,
        classes=True,
        probabilities=True,
        higher_is_better=True,
    ),
}


def truth(design: Design) -> np.ndarray:
    """The target as numbers, or as the positions of its classes. It must vary."""
    if len(design.classes) == 1:
        raise InputError(
            say(
                "Every row has the class {label!r}. Use rows from two classes or more.",
                label=design.classes[0],
            )
        )
    return design.target.x.astype(int) if design.classes else design.y


def is_zero_or_one(design: Design) -> bool:
    """Whether the target holds numbers, or true and false, that are all 0 or 1."""
    return not design.classes and bool(np.isin(design.target.x, (0, 1)).all())


def tied(probabilities: np.ndarray) -> np.ndarray:
    """Rounding error differs between computers, and must not break a tie between probabilities."""
    rounded = probabilities.round(PROBABILITY_DECIMALS)
    return np.where(probabilities > TINY_PROBABILITY, rounded, probabilities)


def is_constant(y: np.ndarray) -> bool:
    return bool(np.ptp(y) <= ROUNDING * np.abs(y).max())


def constant_guess(design: Design, y: np.ndarray, rows: int) -> np.ndarray:
    """The guess of a model with no features that learnt from y: its mean, or its classes' shares."""
    if design.classes:
        return np.tile(np.bincount(y, minlength=len(design.classes)) / len(y), (rows, 1))
    return np.full(rows, y.mean())


def choose_metric(name: MetricOption | None, design: Design, folds: Folds) -> Metric:
    """The metric of this name, if it has a meaning for this target and these folds."""
    y = truth(design)
    if name is None:
        name = "error" if design.classes else "nmse"
    metric = METRICS[checks.one_of("metric", name, METRICS)]
    _check_suits_target(name, design)
    if is_constant(y[folds.tested_rows]):
        if metric.normalised or metric.by_fold:
            raise InputError(
                say(
                    'NMSE compares with the spread of the tested rows, and they have none. Use metric="rmse".'
                )
            )
        if name == "auc":
            raise InputError(
                say('AUC compares classes, and the tested rows have only one. Use metric="error".')
            )
    if metric.by_fold:
        _check_each_fold_varies(y, folds)
    return metric


def _check_suits_target(name: MetricOption, design: Design) -> None:
    target = design.formula.target
    suited = [key for key, metric in METRICS.items() if metric.classes == bool(design.classes)]
    if name in suited:
        return
    if design.classes:
        raise InputError(
            say(
                "The metric {metric!r} scores numbers, and {target!r} holds classes. Choose from {metrics}.",
                metric=name,
                target=target.name,
                metrics=checks.listed(suited),
            )
        )
    raise InputError(
        say(
            "The metric {metric!r} scores classes, and {target!r} counts as a number. Choose from {metrics}. "
            "If its values are classes, write {code} before the ~.",
            metric=name,
            target=target.name,
            metrics=checks.listed(suited),
            code=f"factor({target.spelt})",
        )
    )


def _check_each_fold_varies(y: np.ndarray, folds: Folds) -> None:
    for k in folds.tested:
        if is_constant(y[folds.fold == k]):
            raise InputError(
                say(
                    "NMSE by fold compares with the spread of the target in each fold, and {fold} has none "
                    '({rows}). Use metric="nmse", which compares with the spread of all the tested rows.',
                    fold=folds.name(k),
                    rows=n_rows(int(folds.sizes[k])),
                )
            )


class Scores(NamedTuple):
    each: list[float]  # of each tested fold
    overall: float


def scored(metric: Metric, y: np.ndarray, guess: np.ndarray, folds: Folds) -> Scores:
    tested = folds.tested_rows
    baseline = y[tested].var() if metric.normalised else 1.0
    rows_of_fold = np.split(np.argsort(folds.fold, kind="stable"), np.cumsum(folds.sizes)[:-1])
    each = [metric.score(y[rows], guess[rows]) / baseline for rows in rows_of_fold[folds.tested.start :]]
    if metric.by_fold:
        return Scores(each, float(np.mean(each)))
    return Scores(each, metric.score(y[tested], guess[tested]) / baseline)
