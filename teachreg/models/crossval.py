"""cross_validate: score models on rows that they were not fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import scores
from ..algorithms.crossval import hold_out
from ..data.columns import as_frame
from ..data.design import Design, make_design
from ..data.text import count
from .folds import assign_folds
from .linear import linear_regression
from .result import Result, denoise, progress
from .tree import decision_tree


def cross_validate(
    formula: str,
    data: Any,
    models: Mapping[str, Any] | None = None,
    folds: Any = 10,
    seed: int = 0,
    order: str = "shuffled",
) -> "Validation":
    """Hold out each fold in turn, fit every model to the rest, and score it by NMSE or misclassification.

    A model is a function `(formula, data)` that returns something with `.predict(frame)`, or a scikit-learn
    estimator; the default is a linear model and a tree. `folds` is a number, or a label for each row.
    `order` is "shuffled", "blocks" (runs of neighbouring rows) or "time" (train only on earlier folds).
    """
    return validate(make_design(formula, data), as_frame(data), models, folds, seed, order)


def validate(
    design: Design, frame: pd.DataFrame, models: Any, folds: Any, seed: Any, order: str
) -> "Validation":
    models = _checked(models, design)
    y = design.target.x if design.classes else design.y
    fold, labels = assign_folds(design, folds, seed, order)
    tested = range(order == "time", len(labels))
    for k in tested:
        if not design.classes and np.ptp(y[fold == k]) == 0:
            raise ValueError(
                f"NMSE compares with the spread of the target in the held-out fold, and fold {labels[k]} has "
                f"none ({count((fold == k).sum(), 'row')}). Use fewer, larger folds."
            )
    # A model never sees the answers that it is tested on.
    questions = frame.drop(columns=list(set(design.formula.target.columns) - set(design.formula.columns)))
    position = np.flatnonzero(design.kept)
    predicted = {name: np.full(design.n, np.nan) for name in models}
    for k, train, test in progress(hold_out(fold, order == "time"), "Cross-validating", len(tested)):
        for name, model in models.items():
            try:
                guess = _predict(model, design, frame.iloc[position[train]], questions.iloc[position[test]])
                predicted[name][test] = _coded(design, guess, int(test.sum()))
            except ValueError as error:
                raise ValueError(f"Model {name!r} failed with fold {labels[k]} held out. {error}") from error
    metric = scores.misclassification if design.classes else scores.nmse
    table = {name: [metric(y[fold == k], p[fold == k]) for k in tested] for name, p in predicted.items()}
    index = pd.Index([labels[k] for k in tested], name="fold")
    return Validation(design, denoise(pd.DataFrame(table, index), 1e-7), fold, labels, predicted, order)


def _checked(models: Any, design: Design) -> Mapping[str, Any]:
    if models is None:
        return ({} if design.classes else {"linear": linear_regression}) | {"tree": decision_tree}
    if not (isinstance(models, Mapping) and models):
        raise TypeError('models maps a name to a function, as in {"linear": tr.linear_regression}.')
    for name, model in models.items():
        if isinstance(model, type) and _is_estimator(model):
            raise TypeError(f"Model {name!r} is a class. Add brackets: {model.__name__}().")
        if not (callable(model) or _is_estimator(model)):
            raise TypeError(
                f"Model {name!r} must be fitted afresh in each fold. Pass the function itself, such as "
                "tr.linear_regression, or lambda formula, data: tr.decision_tree(formula, data, cp=0.1)."
            )
    return models


def _is_estimator(model: Any) -> bool:
    return hasattr(model, "get_params")


def _predict(model: Any, design: Design, train: pd.DataFrame, test: pd.DataFrame) -> Any:
    if not _is_estimator(model):
        fitted = model(design.formula.text, train)
        if not hasattr(fitted, "predict"):
            raise ValueError(f"It returned {type(fitted).__name__}. Return a model that has .predict(frame).")
        if isinstance(fitted, Result) and fitted.design.target.name != design.target.name:
            raise ValueError(
                f"It predicts {fitted.design.target.name}, but is scored on {design.target.name}. Give it "
                "the formula's target, or return an object whose predict undoes the transform."
            )
        return fitted.predict(test)
    from sklearn.base import clone

    def features(rows: Design) -> pd.DataFrame:
        first = int(rows.formula.intercept)
        return pd.DataFrame(rows.matrix()[:, first:], columns=rows.names[first:], copy=False)

    known = make_design(design.formula.text, train)  # scale() and poly() learn from these rows alone
    y = np.array(known.classes)[known.target.x.astype(int)] if known.classes else known.target.x
    return clone(model).fit(features(known), y).predict(features(known.new(test)))


def _coded(design: Design, guess: Any, n: int) -> np.ndarray:
    """A model's predictions as numbers, or as the positions of their classes."""
    values = np.asarray(guess).ravel()
    if design.classes:
        target = design.target
        position = {key: k for keys in (target.levels, target.labels) for k, key in enumerate(keys)}
        values = np.array([position.get(value, np.nan) for value in values.tolist()])
    if len(values) != n or not np.isfinite(pd.to_numeric(values, errors="coerce")).all():
        kind = "class" if design.classes else "finite number"
        raise ValueError(
            f"Its predict must give one {kind} for each of the {n} rows. If it uses a column that has "
            "missing values, name that column in the formula, so that every model leaves out the same rows."
        )
    return values


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    scores: pd.DataFrame  # a row a fold, a column a model
    fold: np.ndarray
    labels: list[Any]
    predicted: dict[str, np.ndarray]
    order: str

    @property
    def metric(self) -> str:
        return "misclassification rate" if self.design.classes else "NMSE"

    @property
    def mean(self) -> pd.Series:
        return self.scores.mean().rename("mean")

    @property
    def folds(self) -> pd.Series:
        """The fold of each row."""
        return self.design.series(np.array(self.labels, object)[self.fold]).infer_objects().rename("fold")

    @property
    def outcome(self) -> str:
        return f"mean {self.metric}: " + ", ".join(f"{name} {value:.7f}" for name, value in self.mean.items())

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title("Cross-validation"), f"{len(self.scores)} folds, {self.outcome}"], self.scores
