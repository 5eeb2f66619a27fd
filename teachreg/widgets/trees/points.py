"""The rows as points along a tree's features."""

import numpy as np

from ...data.design import Design, Feature
from ...scene.chart import Chart, Span, span
from ...scene.markup import Markup, el

DRAWN = 400  # the most rows in a picture
IRRATIONAL = (0.414214, 0.618034)  # whose multiples never fall into a pattern


def axis_of(feature: Feature) -> Span:
    if feature.levels:
        return -0.5, len(feature.levels) - 0.5
    known = feature.x[~np.isnan(feature.x)]
    return span(known if known.size else 0)


def jitter(feature: Feature, rows: np.ndarray) -> np.ndarray:
    """An offset between −0.5 and 0.5. Each row keeps its own from picture to picture."""
    letters = len(feature.name)  # so that the offsets along two features differ
    return (rows.astype(float) ** 2 * IRRATIONAL[letters % 2] + rows / (1 + letters)) % 1 - 0.5


def scattered(feature: Feature, rows: np.ndarray, x: np.ndarray | None = None) -> np.ndarray:
    """Where rows are drawn along a feature. Those in one category are spread a little, to be seen."""
    x = feature.x[rows] if x is None else x
    return x + 0.6 * jitter(feature, rows) if feature.levels else x


def having(feature: Feature, rows: np.ndarray) -> np.ndarray:
    """The rows that have a place along a feature."""
    return rows[~np.isnan(feature.x[rows])]


def rows_as_dots(chart: Chart, design: Design, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> Markup:
    if not design.classes:
        return chart.dots(x, y)
    kind = design.target.x[rows]
    return el("g", *(chart.dots(x[kind == k], y[kind == k], kind=k) for k in range(len(design.classes))))
