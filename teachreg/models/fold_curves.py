"""With one numeric feature, each fold's fitted model is a curve. Trace it while the model is at hand."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.design import Design
from .folds import Folds

FEW_FOLDS = 40  # more than this get coarse curves, since they keep so many
COARSE, FINE = 50, 200  # evenly spaced points on a curve
MOST_VALUES = 400  # a feature with no more values than this is traced at each of them too

Predict = Callable[[pd.DataFrame], np.ndarray]


@dataclass(frozen=True, eq=False)
class Curves:
    feature: str
    dated: bool
    x: np.ndarray  # the feature in each row used
    grid: np.ndarray  # where the curves are traced, in rising order
    questions: pd.DataFrame  # the same places, as a model takes them
    heights: dict[str, np.ndarray]  # for each model, a row a fold; missing where it could not be traced

    def trace(self, name: str, k: int | slice, predict: Predict) -> None:
        """A model may need other columns, or refuse values between the rows. It then has no curve."""
        with warnings.catch_warnings(action="ignore"):
            try:
                self.heights[name][k] = predict(self.questions.copy())
            except Exception:  # the user's own code may raise anything, and its score does not need this
                self.heights[name][k] = np.nan

    def complete(self, folds: Folds) -> bool:
        return all(np.isfinite(each[folds.tested.start :]).all() for each in self.heights.values())


def blank_curves(design: Design, frame: pd.DataFrame, models: Iterable[str], folds: Folds) -> Curves | None:
    """Room for the curves, if a number is predicted from one column of numbers or dates."""
    if design.classes or len(design.formula.columns) != 1 or any(each.levels for each in design.features):
        return None
    (name,) = design.formula.columns
    column, first = frame[name], design.features[0]
    dated = first.dated and pd.api.types.is_datetime64_any_dtype(column)
    if not (dated or pd.api.types.is_any_real_numeric_dtype(column)):
        return None
    x = first.x if dated else column.to_numpy(float, na_value=np.nan)
    if not np.isfinite(x).all():
        return None
    values, rows = np.unique(x, return_index=True)
    few = len(folds.labels) <= FEW_FOLDS
    # Traced at the rows' own values, even a jagged curve passes through its prediction for each row.
    rows = rows if few and len(values) <= MOST_VALUES else rows[:0]
    points = FINE if few and len(rows) < FINE // 2 else COARSE
    even = np.linspace(values[0], values[-1], points)
    grid, order = np.unique(np.concatenate([x[rows], even]), return_index=True)
    asked = pd.Index(grid)
    if dated:
        days = pd.date_range(column.min(), column.max(), periods=points)
        asked = pd.DatetimeIndex(column.iloc[rows]).append(days)[order]
    heights = {model: np.full((len(folds.labels), len(grid)), np.nan) for model in models}
    return Curves(name, dated, x, grid, pd.DataFrame({name: asked}), heights)


def left_out_curves(design: Design, questions: pd.DataFrame, misses: np.ndarray) -> np.ndarray:
    """For each row, the least-squares curve through all the others, from its miss when it is left out.

    A curve is a weighted sum of the targets. Leaving out a row is the same as replacing its target with its
    left-out prediction, so the curve drops by that row's weight times its miss.
    """
    X, G = design.matrix(), design.new(questions).matrix()
    if design.formula.intercept:  # centring and scaling change no curve, and save digits
        centre = np.append(0, X[:, 1:].mean(axis=0))
        X, G = X - centre, G - centre
    size = np.linalg.norm(X, axis=0)
    size[size == 0] = 1
    weights = (G / size) @ np.linalg.pinv(X / size)
    return weights @ design.y - weights.T * misses[:, None]
