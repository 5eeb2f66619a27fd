"""The charts of gradient descent: the fit, the coefficients and the cost, as the steps go by."""

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...scene.chart import Chart, Span, span, thin
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, cloud, el, packed, stride
from ...scene.panels import Panel
from ..words import theta
from .runs import Picture, Run, Trace, drawn_in, text_by_step, text_while

EARLY_STEPS, LATER_VERTICES = 40, 60  # of a curve
OUT_OF_SIGHT = -99  # a height in pixels


def _vertices(n: int) -> np.ndarray:
    """The steps at which a curve needs a vertex: all early ones, then an odd stride, which keeps a zigzag."""
    gap = n // LATER_VERTICES
    odd_gap = gap if gap % 2 else gap + 1
    return np.unique([*range(min(n, EARLY_STEPS)), *range(0, n, odd_gap), n - 1])


def _span_with_zero(y: np.ndarray) -> Span:
    """Descent starts by predicting 0. That is in the picture, unless the data would shrink to a streak."""
    return span(y, 0) if abs(y.mean()) < 3 * np.ptp(y) else span(y)


class DataLine(Picture):
    def panel(self) -> Panel:
        design, rows = self.design, thin(self.design.n, self.DRAWN)
        x, y = design.matrix()[:, 1], design.y
        self.ends = np.column_stack([np.ones(2), span(x)])  # X at the chart's left and right edges
        self.chart = chart = Chart(
            span(x), _span_with_zero(y), design.names[1], design.target.name, x_dated=design.features[0].dated
        )
        best = chart.line(span(x), self.surface.predictions(self.surface.minimum, self.ends))
        data = chart.inside(chart.dots(x[rows], y[rows]), el("path.line.dashed.chosen", d=best))
        key = label(
            _dashes(say("least squares")), chart.x.end - 4, chart.y.end + 12, "small.halo.chosen", "end"
        )
        # The lines are clipped apart from the dots, which resvg would lose beside one that is far off.
        lines = chart.inside(self.marks_by_alpha())
        return self.framed(say("The data and the current line"), data, lines, key)

    def marks(self, run: Run) -> Markup:
        chart = self.chart
        marks: list[Markup] = []
        for trace in run.traces:
            ends = self.surface.predictions(trace.theta, self.ends)
            heights = chart.y(drawn_in(ends, np.mean(chart.y_span), np.ptp(chart.y_span)))
            start, end = f"M{chart.x.start}", f"L{chart.x.end}"
            lines = (f"{start} {left:.1f}{end} {right:.1f}" for left, right in heights.tolist())
            marks.append(el(f"path.line.glide.{trace.look}", d=by("step", lines)))
            if not trace.is_yours:
                marks.append(self._whereabouts(heights))
        return el("g", *marks)

    def _whereabouts(self, heights: np.ndarray) -> Markup:
        chart = self.chart
        below, above = heights.min(axis=1) > chart.y.start, heights.max(axis=1) < chart.y.end
        texts = ["", say("↓ the line is below the chart"), say("↑ the line is above the chart")]
        words = text_by_step(texts, np.select([below, above], [1, 2], 0))
        return label(words, chart.x.start + 6, chart.y.start - 8, "halo.model", "start")


class CostCurve(Picture):
    def panel(self) -> Panel:
        least, top = self.first.least_cost, 1.5 * max(self.first.path.cost[0], self.surface.baseline_cost)
        self.chart = chart = Chart(
            (0, self.first.steps), (0, top), say("iteration"), say("cost J"), counts=True
        )
        right, minimum = chart.x.end - 4, say("minimum {J}", J=num(least))
        keys = [label(minimum, right, chart.y(least) - 9, "small.halo.chosen", "end")]
        if self.runs[0].yours:
            keys.append(label(_dashes(say("your gradient")), right, 22, "small.halo.yours", "end"))
        return self.framed(
            say("J by iteration"), chart.level(least, "chosen.dashed"), self.marks_by_alpha(), *keys
        )

    def marks(self, run: Run) -> Markup:
        chart, traces = self.chart, run.traces
        heights = chart.y(traces[0].cost).round(1)
        off = heights < chart.y.end
        words = text_while(off, say("↑ J is off the chart"))
        dot = el(
            "circle.mark.model",
            r=5,
            cx=stride(chart.x(1) - chart.x(0)),
            cy=by("step", np.where(off, OUT_OF_SIGHT, heights).tolist()),
        )
        return el(
            "g",
            self.so_far(run, *map(self._curve, traces)),
            label(words, chart.x.end - 4, 38, "halo.model", "end"),
            el("g", dot, transform=f"translate({chart.x.start})"),
        )

    def _curve(self, trace: Trace) -> Markup:
        steps = _vertices(len(trace.cost))
        line = self.chart.line(np.append(steps, trace.end), trace.cost[np.append(steps, -1)])
        return el(f"path.line.{trace.look}", d=line)


class Predictions(Picture):
    DRAWN = 100
    VISIBLE_MOVE = 1.5  # pixels
    MOST = 0.8  # of the dots

    def panel(self) -> Panel:
        rows, y = thin(self.design.n, self.DRAWN), self.design.y
        self.X, self.y = self.design.matrix(rows), y[rows]
        actual = say("actual {target}", target=self.design.target.name)
        self.chart = chart = Chart(span(y), _span_with_zero(y), actual, say("predicted"))
        perfect = el("path.line.dashed.baseline", d=chart.line(span(y), span(y)))
        key = label(
            _dashes(say("a perfect prediction")), chart.x.start + 6, 22, "small.halo.baseline", "start"
        )
        return self.framed(say("Predicted against actual"), chart.inside(perfect, self.marks_by_alpha()), key)

    def marks(self, run: Run) -> Markup:
        chart = self.chart
        heights = np.clip(chart.y(self.surface.predictions(run.traces[0].theta, self.X)), 0, 300)
        frames = [0]  # a new one only when some dot has moved enough to see
        for step in range(1, len(heights)):
            if np.abs(heights[step] - heights[frames[-1]]).max() > self.VISIBLE_MOVE:
                frames.append(step)
        off = (heights < chart.y.end) | (heights > chart.y.start)
        words = text_while(off.mean(axis=1) > self.MOST, say("most predictions are off the chart"))
        return el(
            "g",
            el("path.dots.model", d=cloud(chart.x(self.y), by("step", packed(heights[frames]), frames))),
            label(words, chart.x.end - 4, chart.y.start - 8, "halo.model", "end"),
        )


class Paths(Picture):
    NAMED, DETAILED, MOST = 10, 12, 60  # curves: with a label; that can each have every vertex; at all
    TIE_DECIMALS = 12  # coefficients that agree this far are named in their own order

    def panel(self) -> Panel:
        surface, names = self.surface, self.design.names
        skips_intercept = self.design.formula.intercept and len(names) > 1
        self.columns = np.arange(1 if skips_intercept else 0, len(names))
        best, first = self._comparable(surface.minimum), self._comparable(self.start)
        largest_first = np.argsort(-np.abs(best).round(self.TIE_DECIMALS), kind="stable")
        self.named = largest_first[: self.NAMED].tolist()
        self.chart = chart = Chart(
            (0, self.first.steps),
            span(best, first, pad=0.15),
            say("iteration"),
            say("coefficient θⱼ") if surface.standardize else say("θⱼ × its feature's s.d."),
            right=92,
            counts=True,
        )
        ends = chart.y(best[self.named]).tolist()
        labels = map(self._name, self.columns[self.named], ends, spread(ends, 14, chart.y.start, 12))
        return self.framed(say("Coefficients, heading for least squares"), self.marks_by_alpha(), *labels)

    def _comparable(self, thetas: np.ndarray) -> np.ndarray:
        """Coefficients in different units share one axis once each is multiplied by its feature's spread."""
        return (thetas * self.surface.spread)[..., self.columns]

    def _name(self, column: int, end: float, height: float) -> Markup:
        edge = self.chart.x.end
        return el(
            "g",
            el("path.line.thin.chosen", d=f"M{edge - 4} {end:.1f}h7L{edge + 10} {height:.1f}"),
            label(self.design.names[column], edge + 12, height + 3.5, "small", "start", 78),
            data_link=theta(column),
        )

    def marks(self, run: Run) -> Markup:
        return self.so_far(run, *(curve for trace in run.traces for curve in self._curves(trace)))

    def _curves(self, trace: Trace) -> list[Markup]:
        steps = _vertices(len(trace.theta))
        if len(self.columns) > self.DETAILED:
            steps = np.unique([*steps[:6], *steps[::5], steps[-1]])
        x, values = np.append(steps, trace.end), self._comparable(trace.theta[np.append(steps, -1)])

        def line(j: int) -> str:
            return self.chart.line(x, values[:, j])

        drawn = range(min(len(self.columns), self.MOST))
        if trace.is_yours:
            return [el(f"path.line.{trace.look}", d="".join(map(line, drawn)))]
        named = [el("path.line.thin.model", d=line(j), data_link=theta(self.columns[j])) for j in self.named]
        others = "".join(line(j) for j in drawn if j not in self.named)
        return [*named, el("path.line.model.thin.ghost", d=others)]


def _dashes(name: str) -> str:
    """The key to a dashed line."""
    return f"- - {name}"
