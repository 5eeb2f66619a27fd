"""plot_curve: any fitted model's predictions against one column, on top of its data."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ..data import checks
from ..data.columns import as_categories, holds_dates
from ..data.design import Design
from ..errors import InputError, InputTypeError
from ..language.messages import message, say, sentences
from ..scene.plots.curve import CurvePlot, Group, draw_curves
from ..scene.plots.text import legibly
from . import slices
from .result import Result
from .selection import Selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 400  # on a curve; enough for a tree's steps to look upright
MAX_GROUPS = 8  # the palette's colours
MOST_HELD = 10  # columns whose values are written out
LOW_MIDDLE_HIGH = (0.1, 0.5, 0.9)  # the quantiles that stand for a number with many values
TOO_MANY_GROUPS = message(
    "{name!r} has {count:,} categories, which is over the limit of {limit} curves. "
    "Leave out by, and choose one category with at."
)


class Part(NamedTuple):
    """The rows of one group, and the value that its curve is drawn for."""

    name: str
    rows: np.ndarray
    held: dict[str, Any]


@legibly
def plot_curve(
    fitted: Result,
    feature: str | None = None,
    by: str | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a model's predictions against one column, on its data. A classifier shows its probabilities.

    `feature` is by default the numeric column that correlates most with the target. `by` names a column
    whose categories get a curve each; a number with many values gets a low, a middle and a high one.
    The other columns are held at their medians or commonest categories, or where `at` says, as in
    at={"year": 1980}. Returns the matplotlib Axes, which is `ax` if you give one.
    """
    return draw_curves(trace_curves(fitted, feature, by, at), ax)


def trace_curves(
    fitted: Any, feature: str | None = None, by: str | None = None, at: Mapping[str, Any] | None = None
) -> CurvePlot:
    """All that the plot shows."""
    if not (isinstance(fitted, Result) and hasattr(fitted, "predict")):
        raise InputTypeError(
            say(
                "plot_curve takes a fitted model, not {kind}. Fit one first, as in "
                'tr.plot_curve(tr.linear_regression("y ~ x", data)). For a widget, pass its .result.',
                kind=type(fitted).__name__,
            )
        )
    if isinstance(fitted, Selection):  # its model has only the chosen terms
        fitted = fitted.model
    design = fitted.design
    at = {} if at is None else at
    feature, typical = _chosen(design, feature, by, at)
    held = {**at, **typical}
    column, continuous = design.column(feature), slices.is_continuous(design, feature)
    categories = None if continuous else _categories(column)
    x = slices.positions(column) if categories is None else _codes(categories)
    groups: list[Group] = []
    classes: list[str] = []
    for part in _parts(design, by):
        rows = part.rows & ~np.isnan(x)
        if not rows.any():
            continue
        # A curve runs only as far as its own group's rows do.
        if categories is None:
            asked = slices.along(column[rows], POINTS)
            places = slices.positions(asked)
        else:
            places = np.unique(x[rows])
            asked = pd.Series(categories.categories[places.astype(int)], name=feature)
        classes, heights = _predicted(fitted, slices.rows_at(asked, held | part.held))
        groups.append(Group(part.name, x[rows], design.target.x[rows], places, heights))
    lacking = design.n - sum(len(group.x) for group in groups)
    return CurvePlot(
        title=fitted.formula,
        feature=feature,
        target=design.target.name,
        by=by,
        groups=groups,
        classes=classes,
        categories=[] if categories is None else list(map(slices.in_words, categories.categories)),
        x_dated=continuous and holds_dates(column),
        y_dated=design.target.dated,
        note=sentences(
            *_holding(at, typical),
            say("A dot goes with the curve whose {by} is nearest to its own.", by=by)
            if by and _is_banded(design, by)
            else None,
            say("Rows not drawn for a missing value: {n:,}.", n=lacking) if lacking else None,
        ),
    )


def _chosen(
    design: Design, feature: str | None, by: str | None, at: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The column to run along, and the typical values of those that are not named."""
    columns = design.formula.columns
    if not (
        isinstance(at, Mapping) and all(np.ndim(value) == 0 and pd.notna(value) for value in at.values())
    ):
        raise InputTypeError(say("at gives one value for a column, as in {example}.", example='at={"x": 3}'))
    named = [name for name in (feature, by, *at) if name is not None]
    for name in named:
        if not (isinstance(name, str) and name in columns):
            cause = say("The model does not use a column {name}.", name=checks.shown(name))
            raise InputError(sentences(cause, checks.suggestion(str(name), columns) if columns else None))
    if len(set(named)) < len(named):
        raise InputError(say("feature, by and at must name different columns. Name each column once."))
    free = [name for name in columns if name not in named]
    if feature is None:
        if not free:
            raise InputError(
                say(
                    "No column is left to draw the curve along. "
                    "Add one to the formula, or leave out by and at."
                )
            )
        continuous = [name for name in free if slices.is_continuous(design, name)]
        feature = slices.most_related(design, continuous) if continuous else free[0]
    return feature, {name: slices.typical(design, name) for name in free if name != feature}


def _holding(at: Mapping[str, Any], typical: dict[str, Any]) -> list[str]:
    if len(typical) > MOST_HELD:
        return [slices.holding(at, len(at)), slices.holding(typical, MOST_HELD)]
    return [slices.holding({**at, **typical}, len(at) + MOST_HELD)]


def _categories(column: pd.Series) -> pd.Categorical:
    """With the code −1 for a gap."""
    known = as_categories(column.dropna()).remove_unused_categories()
    codes = np.full(len(column), -1)
    codes[column.notna().to_numpy()] = known.codes
    return pd.Categorical.from_codes(codes, known.categories)


def _codes(categories: pd.Categorical) -> np.ndarray:
    return np.where(categories.codes < 0, np.nan, categories.codes)


def _is_banded(design: Design, by: str) -> bool:
    return slices.is_continuous(design, by) and design.column(by).nunique() > MAX_GROUPS


def _parts(design: Design, by: str | None) -> Iterator[Part]:
    if by is None:
        yield Part("", np.ones(design.n, bool), {})
        return
    column = design.column(by)
    if _is_banded(design, by):
        x = slices.positions(column)
        values = np.unique(np.nanquantile(x, LOW_MIDDLE_HIGH, method="lower"))
        nearest = np.abs(x[:, None] - values).argmin(axis=1)
        for k, value in enumerate(column.iloc[(x == each).argmax()] for each in values):
            yield Part(slices.in_words(value), (nearest == k) & ~np.isnan(x), {by: value})
        return
    categories = _categories(column)
    checks.at_most(len(categories.categories), MAX_GROUPS, TOO_MANY_GROUPS, name=by)
    for k, value in enumerate(categories.categories):
        yield Part(slices.in_words(value), categories.codes == k, {by: value})


def _predicted(fitted: Any, rows: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    """The classes, and a column for each one's probability; or no classes, and one column of predictions."""
    if hasattr(fitted, "predict_proba"):
        with suppress(InputError):  # a tree of numbers has the method, and refuses
            table = fitted.predict_proba(rows)
            return fitted.design.target.labels or list(map(slices.in_words, table)), table.to_numpy(float)
    return [], fitted.predict(rows).to_numpy(float)[:, None]
