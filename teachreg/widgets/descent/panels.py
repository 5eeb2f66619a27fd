"""The charts by iteration: the cost with the update rule, and the coefficients."""

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...models.walk import Walk
from ...scene.chart import Chart, span
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, el, stride
from ...scene.panels import Panel, panel
from ..words import theta
from .narration import about_shape
from .rule import ROWS, parameters, rule
from .runs import WIDTH, BowlPicture, Picture, Run, Trace, aside, dashes, text_while

EARLY_STEPS, LATER_VERTICES = 40, 60  # of a curve that zigzags
SMOOTH_VERTICES = 24  # of one that does not
UNSEEN = 0.5  # pixels


def _vertices(n: int) -> np.ndarray:
    """The steps at which a curve needs a vertex: all early ones, then an odd stride, which keeps a zigzag."""
    gap = n // LATER_VERTICES
    odd_gap = gap if gap % 2 else gap + 1
    return np.unique([*range(min(n, EARLY_STEPS)), *range(0, n, odd_gap), n - 1])


def _lines(chart: Chart, values: np.ndarray, end: int, steps: np.ndarray) -> list[str]:
    """A curve for each column, with vertices at `steps`, or at fewer where nobody could tell."""
    every = np.arange(len(values))
    few = np.unique(np.geomspace(1, len(values), SMOOTH_VERTICES).round().astype(int)) - 1
    lines = []
    for column, heights in zip(values.T, chart.y(values).T, strict=True):
        is_smooth = np.abs(np.interp(every, few, heights[few]) - heights).max() < UNSEEN
        at, form = (few, "%.1f %.1f") if is_smooth else (steps, "%.1f %.0f")  # a zigzag hides the rounding
        lines.append("M" + "L".join(chart.points(np.append(at, end), column[np.append(at, -1)], form)))
    return lines


class CostCurve(Picture[Walk]):
    WIDTH = 310  # the update rule needs more than a third of the stage
    RULE, RULE_ROW = 34, 23  # the height that it takes from the chart, in pixels

    def panel(self) -> Panel:
        least, top = self.first.least_cost, 1.5 * max(self.first.path.cost[0], self.surface.baseline_cost)
        height = self.height - self.RULE - self.RULE_ROW * min(self.surface.n_parameters, ROWS)
        self.chart = chart = Chart(
            (0, self.first.steps), (0, top), say("iteration"), say("cost J"), self.WIDTH, height, counts=True
        )
        right, minimum = chart.x.end - 4, self.floor(num(least))
        keys = [label(minimum, right, chart.y(least) - 7, "small.halo.chosen", "end")]
        if self.runs[0].yours:
            keys.append(
                label(dashes(say("your gradient")), chart.x.start + 6, 20, "small.halo.yours", "start")
            )
        return panel(
            say("J by iteration"),
            chart.picture(chart.level(least, "chosen.dashed"), self.marks_by_alpha(), *keys),
            el("p", el("b", say("The next step: θ ← θ − α × ∂J/∂θ"))),
            by("alpha", (rule(run.right, self.questions, self.offer) for run in self.runs)),
            aside(parameters(self.first)),
        )

    def floor(self, J: str) -> str:
        if self.first.minimum is None:
            return say("never quite {J}", J=J)
        return say("minimum {J}", J=J)

    def marks(self, run: Run) -> Markup:
        chart, traces = self.chart, run.traces
        heights = chart.y(traces[0].cost)
        off = heights < chart.y.end
        words = text_while(off, say("↑ J is off the chart"))
        dot = el(
            "circle.mark.glide.model",
            r=5,
            cx=stride(chart.x(1) - chart.x(0)),
            cy=by("step", np.maximum(heights, chart.y.end).round().astype(int).tolist()),
            opacity=text_while(off, "0", otherwise="1"),
        )
        return el(
            "g",
            self.so_far(run, *map(self._curve, traces)),
            label(words, chart.x.end - 4, 20, "small.halo.model", "end"),
            el("g", dot, transform=f"translate({chart.x.start})"),
        )

    def _curve(self, trace: Trace) -> Markup:
        (line,) = _lines(self.chart, trace.cost[:, None], trace.end, _vertices(len(trace.cost)))
        return el(f"path.line.{trace.look}", d=line)


class Paths(BowlPicture):
    NAMED, DETAILED, MOST = 10, 12, 60  # curves: with a label; that can each have every vertex; at all
    TIE_DECIMALS = 12  # coefficients that agree this far are named in their own order

    def panel(self) -> Panel:
        surface, names = self.surface, self.design.names
        skips_intercept = self.design.formula.intercept and len(names) > 1
        self.columns = np.arange(1 if skips_intercept else 0, len(names))
        best, first = self._comparable(surface.minimum), self._comparable(self.start)
        largest_first = np.argsort(-np.abs(best).round(self.TIE_DECIMALS), kind="stable")
        self.named, self.drawn = largest_first[: self.NAMED].tolist(), largest_first[: self.MOST]
        self.chart = chart = Chart(
            (0, self.first.steps),
            span(best, first, pad=0.25),
            say("iteration"),
            say("coefficient θⱼ") if surface.standardize else say("θⱼ × its feature's s.d."),
            WIDTH,
            self.height,
            right=104,
            counts=True,
        )
        ends = chart.y(best[self.named]).tolist()
        labels = map(self._name, self.columns[self.named], ends, spread(ends, 14, chart.y.start, 12))
        drawn = chart.picture(self.marks_by_alpha(), *labels)
        return panel(say("Coefficients, heading for least squares"), drawn, aside(about_shape(self.first)))

    def _comparable(self, thetas: np.ndarray) -> np.ndarray:
        """Coefficients in different units share one axis once each is multiplied by its feature's spread."""
        return (thetas * self.surface.spread)[..., self.columns]

    def _name(self, column: int, end: float, height: float) -> Markup:
        edge, name = self.chart.x.end, f"{theta(column)} {self.design.names[column]}"
        return el(
            "g",
            el("path.line.thin.chosen", d=f"M{edge - 4} {end:.1f}h7L{edge + 10} {height:.1f}"),
            label(name, edge + 12, height + 3.5, "small", "start", 90),
            data_link=theta(column),
        )

    def marks(self, run: Run) -> Markup:
        return self.so_far(run, *(curve for trace in run.traces for curve in self._curves(trace)))

    def _curves(self, trace: Trace) -> list[Markup]:
        steps = _vertices(len(trace.theta))
        if len(self.columns) > self.DETAILED:
            steps = np.unique([*steps[:6], *steps[::5], steps[-1]])
        lines = _lines(self.chart, self._comparable(trace.theta)[:, self.drawn], trace.end, steps)
        if trace.is_yours:
            return [el(f"path.line.{trace.look}", d="".join(lines))]
        links = (theta(self.columns[j]) for j in self.named)
        named = [
            el("path.line.thin.model", d=d, data_link=link) for link, d in zip(links, lines, strict=False)
        ]
        return [*named, el("path.line.model.thin.ghost", d="".join(lines[len(named) :]))]
