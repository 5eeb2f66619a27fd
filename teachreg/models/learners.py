"""One way to fit any model that a user brings, and to read its guesses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.design import Design, make_design
from ..errors import InputError, InputTypeError
from .linear import best_fit, fit_design, linear_regression
from .result import Result
from .tree import decision_tree

SAME_ROWS = (
    "If it uses a column that has missing values, name that column in the formula, so that every model "
    "leaves out the same rows."
)


def checked_models(models: Any, design: Design) -> Mapping[str, Any]:
    if models is None:
        return ({} if design.classes else {"linear": linear_regression}) | {"tree": decision_tree}
    if not (isinstance(models, Mapping) and models):
        raise InputTypeError('models maps a name to a function, as in {"linear": tr.linear_regression}.')
    for name, model in models.items():
        if isinstance(model, type) and _is_estimator(model):
            raise InputTypeError(f"Model {name!r} is a class. Add brackets: {model.__name__}().")
        if not (callable(model) or _is_estimator(model)):
            raise InputTypeError(
                f"Model {name!r} must be fitted afresh in each fold. Pass the function itself, such as "
                "tr.linear_regression, or lambda formula, data: tr.decision_tree(formula, data, cp=0.1)."
            )
    return models


def _is_estimator(model: Any) -> bool:
    return hasattr(model, "get_params")


def fit(model: Any, formula: str, train: pd.DataFrame, whole: Design) -> Any:
    """The model, fitted to these rows of the whole data."""
    if model is linear_regression:
        known = make_design(formula, train)
        # As many rows as coefficients leave nothing for a summary, but they do fix the predictions.
        return best_fit(known) if len(known.names) == known.n < whole.n else fit_design(known)
    if _is_estimator(model):
        from sklearn.base import clone

        known = make_design(formula, train)  # scale() and poly() learn from these rows alone
        y = np.array(known.classes)[known.target.x.astype(int)] if known.classes else known.target.x
        return Estimator(known, clone(model).fit(_features(known), y))
    fitted = model(formula, train)
    if not hasattr(fitted, "predict"):
        raise InputError(f"It returned {type(fitted).__name__}. Return a model that has .predict(frame).")
    if isinstance(fitted, Result) and fitted.design.target.name != whole.target.name:
        raise InputError(
            f"It predicts {fitted.design.target.name}, but is scored on {whole.target.name}. Give it "
            "the formula's target, or return an object whose predict undoes the transform."
        )
    return fitted


def _features(rows: Design) -> pd.DataFrame:
    first = int(rows.formula.intercept)
    return pd.DataFrame(rows.matrix()[:, first:], columns=rows.names[first:], copy=False)


@dataclass(frozen=True)
class Estimator:
    """A fitted scikit-learn estimator that takes a frame, and gets the formula's features from it."""

    design: Design
    fitted: Any

    def predict(self, data: pd.DataFrame) -> np.ndarray:
        return self.fitted.predict(_features(self.design.new(data)))

    def predict_proba(self, data: pd.DataFrame) -> pd.DataFrame:
        shares = _predict_proba(self.fitted)(_features(self.design.new(data)))
        return pd.DataFrame(shares, columns=self.fitted.classes_)


def _predict_proba(fitted: Any) -> Any:
    if not hasattr(fitted, "predict_proba"):
        raise InputError('It has no predict_proba, and this metric needs probabilities. Use metric="error".')
    return fitted.predict_proba


def guesses(fitted: Any, rows: pd.DataFrame, whole: Design, probabilities: bool) -> np.ndarray:
    """A number for each row, or a column a class: its probability, or else a 1 if it is predicted."""
    if probabilities:
        return _probabilities(fitted, rows, whole)
    values = np.asarray(fitted.predict(rows)).ravel()
    if whole.classes:
        found = _positions(values, whole)
        if len(found) != len(rows) or (found < 0).any():
            raise InputError(f"Its predict must give one class for each row. {SAME_ROWS}")
        return (found[:, None] == np.arange(len(whole.classes))).astype(float)
    numbers = np.asarray(pd.to_numeric(values, errors="coerce"), float)
    if len(numbers) != len(rows) or not np.isfinite(numbers).all():
        raise InputError(f"Its predict must give one finite number for each row. {SAME_ROWS}")
    return numbers


def _probabilities(fitted: Any, rows: pd.DataFrame, whole: Design) -> np.ndarray:
    given = _predict_proba(fitted)(rows)
    names = given.columns if isinstance(given, pd.DataFrame) else getattr(fitted, "classes_", [])
    columns, shares = _positions(names, whole), np.asarray(given, float)
    if shares.shape != (len(rows), len(columns)) or (columns < 0).any():
        raise InputError(
            "Its predict_proba must give a DataFrame with a row for each row, and a column named after "
            'each class. Return one, or use metric="error".'
        )
    if not ((shares >= 0).all() and np.allclose(shares.sum(axis=1), 1, atol=1e-4)):
        raise InputError(
            f"Its predict_proba must give probabilities that add up to 1 in each row. {SAME_ROWS}"
        )
    table = np.zeros((len(rows), len(whole.classes)))  # a class that it never saw has no chance
    table[:, columns] = shares
    return table


def _positions(names: Any, whole: Design) -> np.ndarray:
    """Where each name stands among the classes, or −1."""
    position = {key: k for keys in (whole.target.levels, whole.target.labels) for k, key in enumerate(keys)}
    return np.array([position.get(name, -1) for name in np.asarray(names).tolist()], int)
