"""Scores as curves that grow by a point at each step, each with its latest value in the margin."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...language.messages import say
from ...language.numbers import Format, fixed, num
from ...scene.chart import Chart, Span, span
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, during, el, trail
from ...scene.panels import WIDE, picture

HEIGHT = 290  # of the chart, or of the two that share its place
AXIS_NAME = 16  # the upper of two charts leaves it to the lower


class Curve(NamedTuple):
    name: str
    values: pd.Series  # by round
    colour: str
    dashed: bool = False

    def at(self, number: int) -> float:
        """Its value after this round, or its last."""
        return self.values.iloc[min(number, len(self.values) - 1)]


class Plot:
    """A chart of scores and, if `rounds` has them, one of the test errors below it."""

    def __init__(
        self, rounds: pd.DataFrame, last: int, x_label: str, y_label: str, y_span: Span, height: int = HEIGHT
    ) -> None:
        x_span, self._errors = (-0.3, max(last, 1) + 0.3), rounds.get("test_rmse")
        each = height if self._errors is None else (height + AXIS_NAME) // 2
        upper = x_label if self._errors is None else ""
        self.chart = Chart(x_span, y_span, upper, y_label, WIDE, each, right=76, counts=True)
        self._x_label, self._height = x_label, height

    def picture(
        self,
        curves: Sequence[Curve],
        write: Format = fixed,
        behind: Markup = None,
        over: Markup = None,
        chosen: int | None = None,
    ) -> Markup:
        """The cursor visits each point in turn, and then goes back to the `chosen` one, if there is one."""
        visits = list(range(max(len(curve.values) for curve in curves)))
        if chosen is not None:
            visits.append(chosen)
        upper = _drawn(self.chart, curves, write, visits, behind, over)
        if self._errors is None:
            return picture(WIDE, self._height, upper)
        errors = [Curve(say("test RMSE"), self._errors, "error")]
        chart = replace(
            self.chart, y_span=span_of(self._errors), x_label=self._x_label, y_label=say("error on test rows")
        )
        lower = el(
            "g", _drawn(chart, errors, num, visits), transform=f"translate(0 {self._height - chart.height})"
        )
        return picture(WIDE, self._height, upper, lower)


def span_of(*scores: pd.Series) -> Span:
    values = np.concatenate(scores)
    return span(values, pad=0.12) if values.any() else (-0.12, 1)


def _drawn(
    chart: Chart,
    curves: Sequence[Curve],
    write: Format,
    visits: Sequence[int],
    behind: Markup = None,
    over: Markup = None,
) -> Markup:
    tag_heights = [  # a row a step, and a column a curve
        spread([chart.y(curve.at(number)) for curve in curves], 16, chart.y.start - 8, 25)
        for number in visits
    ]
    cursor = by("step", (f"translate({chart.x(number):.1f})" for number in visits))
    upright = el("path.line.thin.pale.glide", d=f"M0 {chart.y.end}V{chart.y.start}", transform=cursor)
    lines = [mark for curve in curves for mark in _line(chart, curve)]
    heights = zip(*tag_heights, strict=True)
    tags = [_tag(chart, curve, visits, its, write) for curve, its in zip(curves, heights, strict=True)]
    return el("g", chart.frame(), upright, chart.inside(behind, *lines, over), *tags)


def _line(chart: Chart, curve: Curve) -> list[Markup]:
    points = chart.points(range(len(curve.values)), curve.values)
    look = f"{curve.colour}.dashed" if curve.dashed else curve.colour
    dots = (
        el(
            f"circle.mark.appear.{curve.colour}",
            r=3.5,
            transform=f"translate({point})",
            data_link=f"round{number}",
        )
        for number, point in enumerate(points)
    )
    return [
        el(f"polyline.line.{look}", points=trail(points)),
        *(during(number, None, dot) for number, dot in enumerate(dots)),
    ]


def _tag(
    chart: Chart, curve: Curve, visits: Sequence[int], heights: Sequence[float], write: Format
) -> Markup:
    """The curve's name and its latest value, in the margin."""
    name = label(curve.name, 0, -2, "small", "start", room=70)
    reading = label(
        by("step", (write(curve.at(number)) for number in visits)), 0, 10, "small.strong", "start"
    )
    places = (f"translate({chart.x.end + 6} {height:.1f})" for height in heights)
    return el("g.glide", el(f"g.{curve.colour}", name, reading), transform=by("step", places))
