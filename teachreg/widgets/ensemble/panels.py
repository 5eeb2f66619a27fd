"""The pictures of all the rows: under one tree, under all the trees so far, and their error."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...data.design import Design
from ...language.messages import message, say, say_counted
from ...models.ensemble_grid import made_up_rows, some_rows
from ...models.ensemble_members import SINGLE_TREES
from ...models.ensemble_result import Trees
from ...scene.chart import Chart, span
from ...scene.lettering import label
from ...scene.markup import Markup, by, cloud, during, el, filled, packed, stride
from ...scene.panels import Panel, panel

DRAWN = 300  # rows
DOTS = 60_000  # rows × trees: every step has its own dots, so a large forest plots fewer rows
CURVE_POINTS = 220
WIDTH, HEIGHT = 250, 274  # as tall as a phone allows, and narrow enough to fill a laptop's place
SHORT = 256  # the height under a caption of two lines


class Curve(NamedTuple):
    name: str  # a message
    colour: str
    line: str  # the tag of its line


CURVES = {
    "train": Curve(message("training"), "model", "path.line.thin.model"),
    "oob": Curve(message("out-of-bag"), "error", "path.line.error"),
    "test": Curve(message("test"), "error", "path.line.error.dotted"),
}


def rows_plotted(result: Trees) -> int:
    return min(DRAWN, DOTS // len(result.members))


def moving(
    tag: str, chart: Chart, x: np.ndarray, frames: Iterable[np.ndarray], first: int = 0, joined: bool = False
) -> Markup:
    """Dots, or a line through them, with new heights at each step from `first` on."""
    heights = packed(chart.y(np.array(list(frames))))
    return el(tag, d=cloud(chart.x(x), by("step", [heights[0]] * first + heights), joined))


def on_samples(result: Trees, rows: np.ndarray, probe: Design) -> tuple[np.ndarray, list[np.ndarray]]:
    """For each tree that has a sample of its own: how often it drew the rows, and its guess for `probe`."""
    members, guesses = [*result.single_trees.members], [*result.single_trees.each(probe)]
    if not result.boosted:
        members += result.members
        guesses += result.each(probe)
    return np.array([member.drawn[rows] for member in members]), guesses


def times_drawn(
    chart: Chart, x: np.ndarray, heights: np.ndarray, drawn: np.ndarray, over: Markup = None
) -> Markup:
    """The rows as dots that show how often each step's tree drew them, and a key."""
    marks, key = [], []
    for words, tag, which, indent in [
        (say("never"), "path.dots.pale", drawn == 0, 10),
        (say("once"), "path.dots.data", drawn == 1, 55),
        (say("more"), "path.dots.big.data", drawn > 1, 98),
    ]:
        marks.append(moving(tag, chart, x, np.where(which, heights, np.nan)))
        dot, text = el(tag, d="M0 -3.5h0", opacity=1), label(words, 7, 0, "small.halo", "start")
        key.append(el("g", dot, text, transform=f"translate({chart.x.start + indent} 20)"))
    return el("g", chart.inside(*marks, over), *key)


def single_captions() -> list[str]:
    more = range(2, SINGLE_TREES + 1)
    overlaid = (say_counted("{n} single tree, overlaid", "{n} single trees, overlaid", k) for k in more)
    return [say("One tree alone"), *overlaid]


def combined_captions(result: Trees, out_of_bag: bool) -> list[str]:
    sizes = range(1, len(result.members) + 1)
    if out_of_bag:
        return [
            say_counted("{n} tree combined, out of bag", "{n} trees combined, out of bag", k) for k in sizes
        ]
    return [say_counted("{n} tree combined", "{n} trees combined", k) for k in sizes]


class Predictions:
    """With one numeric feature, predictions are a curve along it; otherwise dots against the actual value.

    A row with no feature at all is left out, so a lone feature has no gaps, and every row has its place.
    """

    def __init__(self, result: Trees) -> None:
        train = result.train
        self.result, self.rows = result, some_rows(train.n, rows_plotted(result))
        feature, target = train.features[0], train.target
        self.is_curve = len(train.features) == 1 and not feature.levels
        self.y = target.x[self.rows]
        low, high = span(target.x)
        heights = low, high + (high - low) / 12  # with room for the key
        # The trees predict for the rows of `probe`, which are drawn at `probe_x`.
        if self.is_curve:
            self.x = feature.x[self.rows]
            self.probe_x = np.linspace(feature.x.min(), feature.x.max(), CURVE_POINTS)
            self.probe = made_up_rows(train, [self.probe_x])
            self.chart = Chart(
                span(feature.x), heights, feature.name, target.name, WIDTH, HEIGHT, x_dated=feature.dated
            )
        else:
            self.x = self.probe_x = self.y
            self.probe = train.rows(self.rows)
            actual = say("actual {target}", target=target.name)
            self.chart = Chart(span(target.x), heights, actual, say("predicted"), WIDTH, HEIGHT)

    def _predicted(
        self, chart: Chart, frames: Iterable[np.ndarray], first: int = 0, fine: bool = False
    ) -> Markup:
        if self.is_curve:
            tag = "path.line.thin.model" if fine else "path.line.model"
            return moving(tag, chart, self.probe_x, frames, first, joined=True)
        return moving("path.dots.model", chart, self.probe_x, frames, first)

    def _truth(self) -> Markup:
        """Where perfect predictions would lie: on the data, or on the diagonal."""
        chart = self.chart
        if self.is_curve:
            return chart.dots(self.x, self.y)
        return el("path.line.dashed.baseline", d=chart.line(chart.x_span, chart.x_span))

    def one_tree(self) -> Panel:
        name, caption = say("Sample"), say("One tree, and how often it drew each row")
        if not self.result.boosted:
            return panel(name, self._sample(), caption=caption)
        fitted = filled(
            say("{residuals} and {fit}"),
            residuals=el("span.error", say("The residuals")),
            fit=el("span.model", say("this tree's fit to them")),
        )
        return panel(
            during(SINGLE_TREES, None, say("Residuals"), name),
            during(SINGLE_TREES, None, self._residuals(), self._sample()),
            caption=during(SINGLE_TREES, None, fitted, caption),
        )

    def _sample(self) -> Markup:
        result, chart = self.result, self.chart
        drawn, guesses = on_samples(result, self.rows, self.probe)
        heights = self.y if self.is_curve else np.array(guesses)
        line = self._predicted(chart, guesses, fine=True) if self.is_curve else self._truth()
        return chart.picture(times_drawn(chart, self.x, heights, drawn, line))

    def _residuals(self) -> Markup:
        result, (low, high) = self.result, self.chart.y_span
        chart = replace(self.chart, y_span=(low - result.start, high - result.start), y_label=say("residual"))
        marks = [
            chart.level(0),
            moving("path.dots.error", chart, self.x, result.residuals(self.rows), SINGLE_TREES),
            self._predicted(chart, result.each(self.probe), SINGLE_TREES),
        ]
        return chart.picture(chart.inside(*marks))

    def combined(self) -> Panel:
        result, chart = self.result, self.chart
        singles = [
            during(k, SINGLE_TREES, self._predicted(chart, [guess], fine=True))
            for k, guess in enumerate(result.single_trees.each(self.probe))
        ]
        out_of_bag = not (self.is_curve or result.boosted)
        frames = result.out_of_bag(self.rows) if out_of_bag else result.so_far(self.probe)
        captions = [*single_captions(), *combined_captions(result, out_of_bag)]
        together = during(SINGLE_TREES, None, self._predicted(chart, frames, SINGLE_TREES))
        marks = chart.inside(self._truth(), el("g", *singles, opacity=0.7), together)
        return panel(say("All rows"), chart.picture(marks), caption=by("step", captions))


def errors_panel(result: Trees) -> Panel:
    table, single = pd.DataFrame(result.errors_by_rows), result.single_trees.error
    unit, name = (100, say("% in the wrong class")) if result.design.classes else (1, say("RMSE"))
    highest = unit * float(np.fmax(single, table.max().max()))
    top = 1.4 * highest if highest > 0 else 1  # with room for the key
    chart = Chart((0, max(len(table), 2)), (0, top), say("trees"), name, WIDTH, HEIGHT, counts=True)

    def entry(row: int, line: str, colour: str, *words: Markup) -> Markup:
        text = el(f"text.small.halo.{colour}", *words, x=24, y=4)
        return el(
            "g", el(line, d="M0 0h19"), text, transform=f"translate({chart.x.start + 8} {18 + 13 * row})"
        )

    marks: list[Markup] = []
    if not np.isnan(single):
        words = say("one tree, on unseen rows: {error}", error=result.written(single, 3))
        marks += [chart.level(unit * single), entry(0, "path.line.baseline.dashed", "baseline", words)]
    lines = []
    for row, column in enumerate(table, 1):
        curve, known = CURVES[column], unit * table[column].dropna()
        lines.append(el(curve.line, d=chart.line(known.index, known)))
        lines.append(chart.dots(known.index[:1], known.iloc[:1], curve.colour))  # one tree makes no line
        readings = [
            "" if np.isnan(error) else say("{label}: {value}", label="", value=result.written(error))
            for error in table[column]
        ]
        marks.append(
            entry(row, curve.line, curve.colour, say(curve.name), by("step", [""] * SINGLE_TREES + readings))
        )
    reach = during(SINGLE_TREES, None, stride(chart.x(1) - chart.x(0), SINGLE_TREES - 1), 0)
    drawn = chart.picture(chart.inside(*lines, until=reach), *marks)
    return panel(say("Error"), drawn, caption=say("The error as trees are added"))
