"""The values at which an ensemble is asked for predictions, to see what a feature does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..data import checks
from ..data.design import Design, Feature
from ..errors import InputError, InputTypeError
from ..language.messages import say, sentences
from ..scene.chart import thin

GRID_POINTS = 51  # as in randomForest's partialPlot
MAX_GRID_POINTS = 1_000


class Effect(NamedTuple):
    """One feature's partial dependence."""

    feature: Feature
    grid: np.ndarray
    means: np.ndarray  # for each value, or [class, value]

    @property
    def deciles(self) -> np.ndarray:
        return np.nanquantile(self.feature.x, np.arange(1, 10) / 10)


class Effects(NamedTuple):
    rows: int  # that each mean is taken over
    curves: list[Effect]  # the most important feature first


def some_rows(n: int, most: int) -> np.ndarray:
    """True for all of n rows, or for always the same few."""
    return np.isin(np.arange(n), thin(n, most))


def feature_number(design: Design, name: str) -> int:
    names = [feature.name for feature in design.features]
    if not isinstance(name, str):
        raise InputTypeError(say("feature is the name of one feature, such as {name!r}.", name=names[0]))
    if name not in names:
        unknown = say("The model has no feature {name!r}.", name=name)
        raise InputError(sentences(unknown, checks.suggestion(name, names)))
    return names.index(name)


def grid_of(feature: Feature, points: int) -> np.ndarray:
    """Every category; or a number's own values if they are few, and else evenly spaced ones."""
    points = checks.whole("points", points, 2, MAX_GRID_POINTS)
    values = np.unique(feature.x[~np.isnan(feature.x)])
    if not values.size:
        raise InputError(
            say("No training row has a value of {name!r}. Choose another feature.", name=feature.name)
        )
    return values if feature.levels or len(values) <= points else np.linspace(values[0], values[-1], points)


def grid_index(feature: Feature, grid: np.ndarray) -> pd.Index:
    """The grid as the user's frame would hold it."""
    if feature.levels:
        return pd.Index([feature.levels[int(k)] for k in grid], name=feature.name)
    if feature.dated:
        return pd.to_datetime(grid, unit="D", utc=feature.zoned).round("ms").rename(feature.name)
    return pd.Index(grid, name=feature.name)


def made_up_rows(design: Design, columns: Sequence[np.ndarray]) -> Design:
    """Rows with these values of the features, to predict for."""
    given, n = iter(columns), len(columns[0])
    values = {
        variable: [replace(feature, x=next(given)) for feature in design.values[variable]]
        for variable in design.formula.variables
    }
    return replace(design, index=pd.RangeIndex(n), kept=np.ones(n, bool), values=values)
