"""A slice through a model: one column runs over its range, while the others are held still."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..data.columns import as_categories, holds_dates, level_label, values_of
from ..data.design import Design
from ..language.messages import say, series
from ..language.numbers import dates, num
from ..language.width import brief

CUTS = ("cut (", "I (")  # these make categories of any number, and not only of those that were seen


def is_continuous(design: Design, name: str) -> bool:
    """Whether the model takes values of this column between those that it has seen."""
    values = values_of(design.column(name).dropna())
    if isinstance(values, pd.Categorical) or values.dtype == bool:
        return False
    uses = [variable for variable in design.formula.variables if name in variable.columns]
    return all(use.code.startswith(CUTS) or not design.values[use][0].levels for use in uses)


def positions(column: pd.Series) -> np.ndarray:
    """A column of numbers or dates as floats, with NaN for a gap."""
    x, filled = np.full(len(column), np.nan), column.notna().to_numpy()
    x[filled] = values_of(column[filled])
    return x


def most_related(design: Design, names: Iterable[str]) -> str:
    """Of some continuous columns, the first that correlates most with the target, or with a class."""
    target = design.target
    Y = target.x[:, None] == np.arange(len(target.levels)) if target.levels else target.x[:, None]

    def strength(name: str) -> float:
        x = positions(design.column(name))
        filled = ~np.isnan(x)
        x, y = x[filled] - x[filled].mean(), Y[filled] - Y[filled].mean(axis=0)
        lengths = np.linalg.norm(x) * np.linalg.norm(y, axis=0)
        return float(
            np.max(np.abs(x @ y) / np.where(lengths > 0, lengths, 1)).round(10)
        )  # so that copies tie

    return max(names, key=strength)


def typical(design: Design, name: str) -> Any:
    """The middle value of numbers or dates, or else the commonest. Some row has it, so any model takes it."""
    column = design.column(name).dropna()
    if is_continuous(design, name):
        return column.iloc[np.argsort(positions(column))[(len(column) - 1) // 2]]
    categories = as_categories(column)
    return categories.categories[np.bincount(categories.codes).argmax()]


def in_words(value: Any) -> str:
    column = pd.Series([value])
    if holds_dates(column):
        day = positions(column)[0]
        return dates(0 if day % 1 else np.inf)(day)
    if isinstance(value, float) and value % 1:
        return num(value, 7)
    return level_label(value)


def holding(held: Mapping[str, Any], most: int) -> str:
    """A sentence that says where these columns are held, or by what rule if they are more than `most`."""
    if len(held) > most:
        return say("{n} other columns are held at their medians or commonest values.", n=len(held))
    values = series((f"{brief(name)} = {brief(in_words(value))}" for name, value in held.items()), most)
    return say("Drawn for {values}.", values=values) if held else ""


def along(column: pd.Series, points: int) -> pd.Series:
    """Evenly spaced values from the column's least to its greatest, of the column's own kind."""
    column = column.dropna()
    x = positions(column)
    even = np.linspace(x.min(), x.max(), points)
    if holds_dates(column):
        return pd.Series(pd.to_datetime(even * 86_400, unit="s"), name=column.name)
    return pd.Series(even, name=column.name)


def rows_at(moving: pd.Series, held: Mapping[str, Any]) -> pd.DataFrame:
    """The rows to ask a model about."""
    return pd.DataFrame({moving.name: moving.reset_index(drop=True), **held})
