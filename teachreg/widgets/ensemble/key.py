"""How the classes are told apart: their colours, their key, and which of many are shown."""

import math
from collections.abc import Sequence

import numpy as np

from ...language.numbers import fixed
from ...scene.chart import SHAPES, Chart
from ...scene.lettering import label
from ...scene.markup import Markup, el
from ...scene.panels import picture

MOST_CLASSES = 6  # in one picture
COLUMNS, LINE, MARGIN = 3, 15, 6  # of the key


def colour(kind: int) -> str:
    return f"c{kind % 8}"


def probability(value: float) -> str:
    """Two decimals, or up to four where two would look certain."""
    decimals = next((k for k in (2, 3) if 0 < round(value, k) < 1), 4)
    return fixed(value, decimals)


def leading_classes(weight: np.ndarray, most: int = MOST_CLASSES) -> list[int]:
    """The classes with the most weight, in their own order."""
    return sorted(np.argsort(-weight, kind="stable")[:most].tolist())


def key_height(kinds: Sequence[int]) -> int:
    return LINE * math.ceil(len(kinds) / COLUMNS)


def under_key(chart: Chart, names: Sequence[str], kinds: Sequence[int], *marks: Markup) -> Markup:
    """The chart's picture, below the mark and the name of each of these classes."""
    room, top, entries = (chart.width - MARGIN) / COLUMNS, key_height(kinds), []
    for place, kind in enumerate(kinds):
        line, column = divmod(place, COLUMNS)
        x, y, shape = MARGIN + room * column, LINE * (line + 1), SHAPES[kind % len(SHAPES)]
        mark = "dots" if shape == "h0" else "shapes"
        entries.append(el(f"path.{mark}.big.footprints.{colour(kind)}", d=f"M{x + 5:.0f} {y - 4}{shape}"))
        entries.append(label(names[kind], x + 13, y, f"strong.{colour(kind)}", "start", room - 16))
    drawn = el("g", chart.frame(), *marks, transform=f"translate(0 {top})")
    return picture(chart.width, chart.height + top, drawn, *entries)
