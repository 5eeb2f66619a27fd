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
from .folds import assign_folds
from .linear import linear_regression
from .result import Result, progress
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
    if models is None:
        models = (
            {"tree": decision_tree}
            if design.classes
            else {"linear": linear_regression, "tree": decision_tree}
        )
    if not (
        isinstance(models, Mapping)
        and models
        and all(callable(m) or hasattr(m, "fit") for m in models.values())
    ):
        raise TypeError(
            'models maps a name to a function, as in {"linear": tr.linear_regression}. Pass the function '
            "itself, not a model that is already fitted."
        )
    y = design.target.x if design.classes else design.y
    fold, labels = assign_folds(design, folds, seed, order)
    rounds = list(hold_out(fold, past_only=order == "time"))
    for k, _, test in rounds:
        if not design.classes and np.ptp(y[test]) == 0:
            raise ValueError(
                f"NMSE compares with the spread of the target in the held-out fold, and fold {labels[k]} has "
                f"none ({test.sum()} row(s)). Use fewer, larger folds."
            )
    position, metric = (
        np.flatnonzero(design.kept),
        scores.misclassification if design.classes else scores.nmse,
    )
    predicted = {name: np.full(design.n, np.nan) for name in models}
    for k, train, test in progress(rounds, "Cross-validating"):
        for name, model in models.items():
            try:
                if hasattr(model, "fit"):
                    guess = _estimator_predicts(model, design, frame, position[train], position[test])
                else:
                    guess = model(design.formula.text, frame.iloc[position[train]]).predict(
                        frame.iloc[position[test]]
                    )
                predicted[name][test] = _coded(design, guess, int(test.sum()))
            except ValueError as error:
                raise ValueError(f"Model {name!r} failed with fold {labels[k]} held out. {error}") from error
    table = {
        name: [metric(y[test], guess[test]) for _, _, test in rounds] for name, guess in predicted.items()
    }
    index = pd.Index([labels[k] for k, _, _ in rounds], name="fold")
    return Validation(design, pd.DataFrame(table, index), fold, labels, predicted, order)


def _estimator_predicts(
    model: Any, design: Design, frame: pd.DataFrame, train: np.ndarray, test: np.ndarray
) -> Any:
    from sklearn.base import clone

    fitted = make_design(design.formula.text, frame.iloc[train])  # transforms learn from these rows alone
    first, target = int(design.formula.intercept), fitted.target
    y = np.array(target.labels)[target.x.astype(int)] if design.classes else target.x
    return (
        clone(model)
        .fit(fitted.matrix()[:, first:], y)
        .predict(fitted.new(frame.iloc[test]).matrix()[:, first:])
    )


def _coded(design: Design, guess: Any, n: int) -> np.ndarray:
    """A model's predictions as numbers, or as the positions of their classes."""
    values = np.asarray(guess).ravel()
    if design.classes:
        target = design.target
        position = {key: k for keys in (target.levels, target.labels) for k, key in enumerate(keys)}
        values = np.array([position.get(value, np.nan) for value in values.tolist()])
    if len(values) != n or not np.isfinite(values.astype(float)).all():
        kind = "class" if design.classes else "finite number"
        raise ValueError(f"Its predict must give one {kind} for each of the {n} rows.")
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
