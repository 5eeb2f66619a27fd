"""One way to fit any model that a user brings, and to read its guesses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.design import Design, make_design
from ..errors import InputError, InputTypeError
from ..language.messages import message, say, sentences
from ..numerics.tolerances import PROBABILITIES_ADD_UP
from .linear import LinearModel, best_fit, fit_design, linear_regression
from .logistic import LogisticModel
from .result import Result
from .tree import decision_tree

SAME_ROWS = message(
    "If it uses a column that has missing values, name that column in the formula, so that every model "
    "leaves out the same rows."
)


class Fitted(Protocol):
    def predict(self, data: pd.DataFrame, /) -> ArrayLike: ...


class ScikitLearnEstimator(Protocol):
    def get_params(self) -> Mapping[str, object]: ...


Learner: TypeAlias = Callable[[str, pd.DataFrame], Fitted] | ScikitLearnEstimator


def checked_models(models: Mapping[str, Learner] | None, design: Design) -> Mapping[str, Learner]:
    if models is None:
        if design.classes:
            return {"tree": decision_tree}
        return {"linear": linear_regression, "tree": decision_tree}
    if not (isinstance(models, Mapping) and models):
        example = '{"linear": tr.linear_regression}'
        raise InputTypeError(say("models maps a name to a function, as in {example}.", example=example))
    for name, model in models.items():
        if isinstance(model, type) and _is_estimator(model):
            raise InputTypeError(
                say("Model {name!r} is a class. Add brackets: {kind}().", name=name, kind=model.__name__)
            )
        if not (callable(model) or _is_estimator(model)):
            raise InputTypeError(
                say(
                    "Model {name!r} must be fitted afresh in each fold. Pass the function itself, such as "
                    "tr.linear_regression, or lambda formula, data: tr.decision_tree(formula, data, cp=0.1).",
                    name=name,
                )
            )
    return models


def _is_estimator(model: object) -> bool:
    return hasattr(model, "get_params")


def fit(model: Learner, formula: str, train: pd.DataFrame, whole: Design) -> Fitted:
    """The model, fitted to these rows of the whole data."""
    if model is linear_regression:
        return least_squares_on(make_design(formula, train), whole)
    if _is_estimator(model) or not callable(model):
        from sklearn.base import clone

        known = make_design(formula, train)  # scale() and poly() learn from these rows alone
        y = np.array(known.classes)[known.target.x.astype(int)] if known.classes else known.target.x
        return FittedEstimator(known, clone(model).fit(_features(known), y))
    fitted = model(formula, train)
    if not hasattr(fitted, "predict"):
        raise InputError(
            say("It returned {kind}. Return a model that has .predict(frame).", kind=type(fitted).__name__)
        )
    if isinstance(fitted, Result) and not _same_target(fitted.design, whole):
        raise InputError(
            say(
                "It predicts {predicted}, but is scored on {target}. Give it the formula's target, or return "
                "an object whose predict undoes the transform.",
                predicted=fitted.design.target.name,
                target=whole.target.name,
            )
        )
    return fitted


def least_squares_on(known: Design, whole: Design) -> LinearModel:
    """As many rows as coefficients leave nothing for a summary, but they do fix the predictions."""
    return best_fit(known) if len(known.names) == known.n < whole.n else fit_design(known)


def _same_target(fitted: Design, whole: Design) -> bool:
    """A model with a formula of its own need not declare that 0 and 1 are classes."""
    return whole.target.name in (fitted.target.name, f"factor({fitted.target.name})")


def _features(rows: Design) -> pd.DataFrame:
    first = 1 if rows.formula.intercept else 0  # an estimator adds its own intercept
    return pd.DataFrame(rows.matrix()[:, first:], columns=rows.names[first:], copy=False)


@dataclass(frozen=True)
class FittedEstimator:
    """A fitted scikit-learn estimator that takes a frame, and gets the formula's features from it."""

    design: Design
    fitted: Any

    def predict(self, data: pd.DataFrame) -> np.ndarray:
        return self.fitted.predict(_features(self.design.new(data)))

    def predict_proba(self, data: pd.DataFrame) -> pd.DataFrame:
        shares = _predict_proba(self.fitted)(_features(self.design.new(data)))
        return pd.DataFrame(shares, columns=self.fitted.classes_)


def _predict_proba(fitted: object) -> Callable[[pd.DataFrame], np.ndarray | pd.DataFrame]:
    if not hasattr(fitted, "predict_proba"):
        raise InputError(
            say('It has no predict_proba, and this metric needs probabilities. Use metric="error".')
        )
    return fitted.predict_proba


def guesses(fitted: Fitted, rows: pd.DataFrame, whole: Design, probabilities: bool) -> np.ndarray:
    """A number for each row, or a column a class: its probability, or else a 1 if it is predicted."""
    if probabilities:
        return _probabilities(fitted, rows, whole)
    if isinstance(fitted, LogisticModel) and not whole.classes:  # as a number, its guess is the chance of a 1
        values = fitted.predict_proba(rows).to_numpy()[:, 1]
    else:
        values = np.asarray(fitted.predict(rows)).ravel()
    if whole.classes:
        found = _positions(values, whole)
        if len(found) != len(rows) or (found < 0).any():
            raise InputError(sentences(say("Its predict must give one class for each row."), say(SAME_ROWS)))
        return (found[:, None] == np.arange(len(whole.classes))).astype(float)
    numbers = np.asarray(pd.to_numeric(values, errors="coerce"), float)
    if len(numbers) != len(rows) or not np.isfinite(numbers).all():
        raise InputError(
            sentences(say("Its predict must give one finite number for each row."), say(SAME_ROWS))
        )
    return numbers


def _probabilities(fitted: Fitted, rows: pd.DataFrame, whole: Design) -> np.ndarray:
    given = _predict_proba(fitted)(rows)
    names = given.columns if isinstance(given, pd.DataFrame) else getattr(fitted, "classes_", [])
    columns, shares = _positions(names, whole), np.asarray(given, float)
    if shares.shape != (len(rows), len(columns)) or (columns < 0).any():
        raise InputError(
            say(
                "Its predict_proba must give a DataFrame with a row for each row, and a column named after "
                'each class. Return one, or use metric="error".'
            )
        )
    if not ((shares >= 0).all() and np.allclose(shares.sum(axis=1), 1, atol=PROBABILITIES_ADD_UP)):
        raise InputError(
            sentences(
                say("Its predict_proba must give probabilities that add up to 1 in each row."), say(SAME_ROWS)
            )
        )
    table = np.zeros((len(rows), len(whole.classes)))  # a class that it never saw has no chance
    table[:, columns] = shares
    return table


def _positions(names: ArrayLike, whole: Design) -> np.ndarray:
    """Where each name stands among the classes, or −1."""
    position = {key: k for keys in (whole.target.levels, whole.target.labels) for k, key in enumerate(keys)}
    return np.array([position.get(name, -1) for name in np.asarray(names).tolist()], int)
