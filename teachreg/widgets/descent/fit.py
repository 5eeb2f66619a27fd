"""How well θ fits the data: as a curve for each group where that can be drawn, or else row by row."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...language.messages import say, sentences
from ...language.width import width_of
from ...models.descent_curves import Curves
from ...scene.chart import Chart, Span, span, thin
from ...scene.layout import Offer
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, Sliding, by, el, shapes
from ...scene.panels import Panel, panel
from ...scene.quiz import Question
from .narration import about_theta
from .runs import WIDTH, BowlPicture, Run, Trace, aside, dashes, drawn_in, text_by_step, text_while

JITTER, LEVEL = 0.28, 0.42  # half of the width of a group's dots, and of its level, where groups are 1 apart
UNSEEN = 0.05  # pixels; many patterns this small still add up to less than one
KEY_LINE, KEY_ROOM = 13, 100  # pixels


def _span_with_zero(y: np.ndarray) -> Span:
    """Descent starts by predicting 0. That is in the picture, unless the data would shrink to a streak."""
    return span(y, 0) if abs(y.mean()) < 3 * np.ptp(y) else span(y)


class Across(NamedTuple):
    """What a picture of the data has along its x axis."""

    name: str
    span: Span
    rows: np.ndarray  # where each drawn row is
    curves: list[np.ndarray]  # where each group's curve has its vertices
    groups: Sequence[str] | None = None


def _across(curves: Curves, rows: np.ndarray) -> Across:
    groups = range(curves.n_groups)
    if number := curves.number:
        ends = span(number.x)
        vertices = [np.array(ends) if curves.are_straight else curves.along(k) for k in groups]
        return Across(number.name, ends, number.x[rows], vertices)
    if category := curves.category:
        x = category.x[rows] + np.random.default_rng(0).uniform(-JITTER, JITTER, len(rows))
        levels = [np.array([k - LEVEL, k + LEVEL]) for k in groups]
        return Across(category.name, (-0.5, len(groups) - 0.5), x, levels, category.labels)
    ends = span(1, curves.design.n)
    return Across(say("the rows, in order"), ends, rows + 1, [np.array(ends)])


class Fit(BowlPicture):
    """A picture of the predictions at some rows of X.

    At any θ their heights are a weighted sum of a few fixed patterns, so a step needs only its weights.
    """

    DRAWN = 500  # the most rows
    X: np.ndarray

    def heights(self, trace: Trace) -> np.ndarray:
        """In pixels, with a row for each step."""
        chart, predictions = self.chart, self.surface.predictions(trace.theta, self.X)
        return chart.y(drawn_in(predictions, np.mean(chart.y_span), np.ptp(chart.y_span)))

    @property
    def _middle(self) -> float:
        return (self.chart.y.start + self.chart.y.end) / 2

    @cached_property
    def _patterns(self) -> np.ndarray:
        """The principal directions of the heights, a column each, less those that nobody could see."""
        offsets = np.vstack([self.heights(trace) for run in self.runs for trace in run.traces]) - self._middle
        standard = self.surface.rescaled(True)
        columns = np.column_stack([np.ones(len(self.X)), (self.X - standard.shift) / standard.scale])
        basis = np.linalg.qr(columns).Q  # the heights can lie only in the span of these columns
        coordinates = offsets @ basis
        directions = basis @ np.linalg.eigh(coordinates.T @ coordinates).eigenvectors
        is_seen = np.abs(offsets @ directions).max(axis=0) * np.abs(directions).max(axis=0) > UNSEEN
        return directions[:, is_seen] * np.sqrt(len(self.X))  # so that a weight is in pixels

    def _weights(self, trace: Trace) -> list[str]:
        """The names of the axes that hold them."""
        return [f"{trace.colour}{k}" for k in range(self._patterns.shape[1])]

    def axes(self) -> dict[str, Markup]:
        weights: dict[str, list[Markup]] = {}
        for stop, run in enumerate(self.runs):
            for trace in run.traces:
                by_step = (self.heights(trace) - self._middle) @ self._patterns / len(self.X)
                for axis, values in zip(self._weights(trace), by_step.T.round(1).tolist(), strict=True):
                    weights.setdefault(axis, [0] * len(self.runs))[stop] = by("step", values)
        return {axis: by("alpha", tracks) for axis, tracks in weights.items()}

    def moving(self, trace: Trace, rows: np.ndarray | slice = slice(None)) -> Sliding:
        """The heights of some rows of X at the step on screen."""
        patterns = self._patterns[rows]
        per_weight = dict(zip(self._weights(trace), patterns.T, strict=True))
        return Sliding(np.full(len(patterns), self._middle), per_weight)

    def about(self) -> Markup:
        thinned = None
        if self.design.n > self.DRAWN:
            thinned = say("{drawn:,} rows are plotted, but all are used.", drawn=self.DRAWN)
        return aside(sentences(about_theta(self.surface), thinned))


class FittedCurves(Fit):
    def __init__(self, runs: Sequence[Run], offer: Offer, questions: Sequence[Question]) -> None:
        super().__init__(runs, offer, questions)
        assert self.surface.curves
        self.curves = curves = self.surface.curves
        self.rows = thin(self.design.n, self.DRAWN)
        self.across = across = _across(curves, self.rows)
        self.is_coloured = bool(curves.number and curves.category)
        self.chart = Chart(
            across.span,
            _span_with_zero(self.design.y),
            across.name,
            self.design.target.name,
            WIDTH,
            self.height,
            counts=not curves.number,
            x_names=across.groups,
            x_dated=bool(curves.number and curves.number.dated),
        )
        # The vertices of all the curves, one group after another.
        self.X = np.vstack([curves.matrix(x, group) for group, x in enumerate(across.curves)])
        self.group = np.repeat(range(curves.n_groups), [len(x) for x in across.curves])

    def panel(self) -> Panel:
        chart, best = self.chart, self.surface.predictions(self.surface.minimum, self.X)
        targets = [
            el(f"path.line.dashed.{self._colour(k, 'chosen')}", d=chart.line(x, best[self.group == k]))
            for k, x in enumerate(self.across.curves)
        ]
        # The curves are clipped apart from the dots, which resvg would lose beside one that is far off.
        traces = {trace.colour: trace for run in self.runs for trace in run.traces}.values()
        curves = chart.inside(*map(self._curves, traces))
        drawn = chart.picture(
            chart.inside(self._dots(), *targets), curves, self.marks_by_alpha(), self._key()
        )
        return panel(self._name(), drawn, self.about())

    def _name(self) -> str:
        if not self.curves.are_straight and self.curves.category:
            return say("The data and the current curves")
        if not self.curves.are_straight:
            return say("The data and the current curve")
        if self.curves.category:
            return say("The data and the current lines")
        return say("The data and the current line")

    def _colour(self, group: int, otherwise: str) -> str:
        return f"c{group}" if self.is_coloured else otherwise

    def _dots(self) -> Markup:
        x, y, groups = self.across.rows, self.design.y[self.rows], self.curves.groups[self.rows]
        if not self.is_coloured:
            return self.chart.dots(x, y)
        dots = (self.chart.dots(x[groups == k], y[groups == k], kind=k) for k in range(self.curves.n_groups))
        return el("g", *dots, opacity=0.55)  # so that the curves stand out in the same colours

    def _curves(self, trace: Trace) -> Markup:
        paths = []
        for group, x in enumerate(self.across.curves):
            heights = self.moving(trace, self.group == group)
            d = shapes("{}{} {}", np.where(np.arange(len(x)), "L", "M"), self.chart.x(x), heights)
            look = trace.look if trace.is_yours else f"thick.{self._colour(group, 'model')}"
            paths.append(el(f"path.line.glide.{look}", d=d))
        if trace.is_yours:  # the student's gradient may fail for some α
            return by("alpha", (el("g", *paths) if run.yours else None for run in self.runs))
        return el("g", *paths)

    def marks(self, run: Run) -> Markup:
        chart, heights = self.chart, self.heights(run.traces[0])
        below, above = heights.min(axis=1) > chart.y.start, heights.max(axis=1) < chart.y.end
        texts = ["", say("↓ the fit is below the chart"), say("↑ the fit is above the chart")]
        words = text_by_step(texts, np.select([below, above], [1, 2], 0))
        return label(words, chart.x.start + 6, chart.y.start - 8, "small.halo.model", "start")

    def _key(self) -> Markup:
        """In the top corner that hides fewer rows."""
        chart, best = self.chart, dashes(say("least squares"))
        names = self.curves.category.labels if self.curves.category and self.is_coloured else []
        width = max(width_of(best, SMALL), *(min(width_of(name, SMALL), KEY_ROOM) + 12 for name in names), 0)
        top = chart.y.end + 12
        x = chart.x(self.across.rows[chart.y(self.design.y[self.rows]) < top + KEY_LINE * (len(names) + 1)])
        left, right = chart.x.start + 6, chart.x.end - 4 - width
        edge = left if (x < left + width).sum() < (x > right).sum() else right
        keys = [label(best, edge, top, "small.halo.muted" if names else "small.halo.chosen", "start")]
        for k, name in enumerate(names):
            y = top + KEY_LINE * (k + 1)
            keys.append(chart.dots([chart.x.invert(edge + 4)], [chart.y.invert(y - 4)], kind=k, size="big"))
            keys.append(label(name, edge + 12, y, f"small.halo.c{k}", "start", KEY_ROOM))
        return el("g", *keys)


class Predictions(Fit):
    DRAWN = 100
    MOST = 0.8  # of the dots

    def __init__(self, runs: Sequence[Run], offer: Offer, questions: Sequence[Question]) -> None:
        super().__init__(runs, offer, questions)
        rows, y = thin(self.design.n, self.DRAWN), self.design.y
        self.X, self.y = self.design.matrix(rows), y[rows]
        actual = say("actual {target}", target=self.design.target.name)
        self.chart = Chart(span(y), _span_with_zero(y), actual, say("predicted"), WIDTH, self.height)

    def panel(self) -> Panel:
        chart = self.chart
        perfect = el("path.line.dashed.baseline", d=chart.line(chart.x_span, chart.x_span))
        key = label(
            dashes(say("a perfect prediction")), chart.x.start + 6, 22, "small.halo.baseline", "start"
        )
        dots = shapes("M{} {}h0", chart.x(self.y), self.moving(self.runs[0].traces[0]))
        drawn = chart.picture(
            chart.inside(perfect),
            chart.inside(el("path.dots.glide.model", d=dots)),
            self.marks_by_alpha(),
            key,
        )
        return panel(say("Predicted against actual"), drawn, self.about())

    def marks(self, run: Run) -> Markup:
        chart, heights = self.chart, self.heights(run.traces[0])
        off = (heights < chart.y.end) | (heights > chart.y.start)
        words = text_while(off.mean(axis=1) > self.MOST, say("most predictions are off the chart"))
        return label(words, chart.x.end - 4, chart.y.start - 8, "small.halo.model", "end")
