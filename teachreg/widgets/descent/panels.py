"""The pictures of gradient descent. Each is made for one surface, and holds a run for every α."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...language.numbers import num
from ...language.width import width_of
from ...models.descent import Descent
from ...scene.chart import Chart, span, thin
from ...scene.layout import Offer
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, cloud, during, el, packed, stride, trail
from ...scene.quiz import Question
from ..words import theta

FOOTPRINTS = 16  # the first steps each leave a dot, which shows how long they were
ARROW = "M7 0H29M23 -4.5L30 0L23 4.5"
POINTER = "M7 0L-6 -6.5L-3 0L-6 6.5z"  # at the edge of the map, towards what has left it


@dataclass(frozen=True)
class Run:
    right: Descent
    yours: Descent | None  # with the student's gradient
    preview: bool  # show faintly where the run will go

    @property
    def last_step(self) -> int:
        """Nothing moves after this step."""
        return max(self.right.last_step, self.yours.last_step if self.yours else 0)

    @property
    def end(self) -> int:
        """How many positions the right path has."""
        return self.right.last_step + 1

    @property
    def paths(self) -> list[tuple[np.ndarray, np.ndarray, str]]:
        """θ, J and the colour, for the right path and then the student's."""
        return [
            (run.path.theta[: run.last_step + 1], run.path.cost[: run.last_step + 1], colour)
            for run, colour in [(self.right, "model"), (self.yours, "yours.dashed")]
            if run and len(run.path.cost)
        ]


def vertices(n: int) -> np.ndarray:
    """The steps at which a curve needs a vertex: all early ones, then an odd stride, which keeps a zigzag."""
    return np.unique(np.r_[: min(n, 40), 0 : n : n // 60 | 1, n - 1])


def drawn_in(values: np.ndarray, centre: Any, extent: Any) -> np.ndarray:
    """Rows far off the chart, pulled straight towards its centre so that they keep their bearing."""
    away = np.abs((values - centre) / extent).max(axis=1, keepdims=True)
    return centre + (values - centre) / np.maximum(away / 300, 1)


def words_by_step(texts: list[str], chosen: np.ndarray) -> Markup:
    """The text that `chosen` numbers at each step."""
    at = np.flatnonzero(np.diff(chosen, prepend=-1))
    return by("step", (texts[k] for k in chosen[at]), at.tolist())


class View:
    DRAWN = 500
    chart: Chart

    def __init__(self, runs: list[Run], steps: int, offer: Offer, questions: Sequence[Question]) -> None:
        self.runs, self.steps, self.offer, self.questions = runs, steps, offer, questions
        self.surface, self.start = runs[0].right.surface, runs[0].right.path.theta[0]
        self.design = self.surface.design

    def marks(self, run: Run) -> Markup:
        raise NotImplementedError

    def panel(self) -> Markup:
        raise NotImplementedError

    def each(self) -> Markup:
        return by("alpha", map(self.marks, self.runs))

    def so_far(self, run: Run, *curves: Markup) -> Markup:
        """Curves over the iterations, revealed up to the current one."""
        unit = self.chart.x(1) - self.chart.x(0)
        ahead = self.chart.inside(el("g.ghost", *curves)) if run.preview else None
        return el("g", ahead, self.chart.inside(*curves, until=stride(unit)))


class DataLine(View):
    def panel(self) -> Markup:
        design, rows = self.design, thin(self.design.n, self.DRAWN)
        x, y = design.matrix()[:, 1], design.y
        self.ends = np.array([[1, 1], span(x)])
        # The first line is in the picture, unless it is so far off that the data would shrink to a streak.
        near = [0] if abs(y.mean()) < 3 * np.ptp(y) else []
        self.chart = chart = Chart(
            span(x), span(y, *near), design.names[1], design.target.name, x_dated=design.features[0].dated
        )
        best = chart.line(self.ends[1], self.surface.to_coef(self.surface.minimum) @ self.ends)
        data = chart.inside(chart.dots(x[rows], y[rows]), el("path.line.dashed.chosen", d=best))
        key = label("- - least squares", chart.x.end - 4, chart.y.end + 12, "small.halo.chosen", "end")
        # The lines are clipped apart from the dots, which resvg would lose beside one that is far off.
        return chart.panel("The data and the current line", data, chart.inside(self.each()), key)

    def marks(self, run: Run) -> Markup:
        chart, lines = self.chart, []
        for thetas, _, colour in run.paths:
            ends = self.surface.to_coef(thetas) @ self.ends
            heights = chart.y(drawn_in(ends, np.mean(chart.y_span), np.ptp(chart.y_span)))
            form = f"M{chart.x.start} %.1fL{chart.x.end} %.1f"
            lines.append(
                el(f"path.line.glide.{colour}", d=by("step", map(form.__mod__, map(tuple, heights.tolist()))))
            )
            if colour == "model":
                side = (heights.min(axis=1) > chart.y.start) + 2 * (heights.max(axis=1) < chart.y.end)
                away = words_by_step(
                    ["", "↓ the line is below the chart", "↑ the line is above the chart"], side
                )
                lines.append(label(away, chart.x.start + 6, chart.y.start - 8, "halo.model", "start"))
        return el("g", *lines)


class Contours(View):
    def panel(self) -> Markup:
        surface, standard = self.surface, replace(self.surface, standardize=True)
        # With a standardised feature the contours are circles; in the data's units they are sheared.
        angle = np.linspace(0, 2 * np.pi, 73)
        circle = np.column_stack([np.cos(angle), np.sin(angle)])

        def ring(radius: float) -> np.ndarray:
            points = standard.minimum + radius * circle
            return points if surface.standardize else standard.to_coef(points)

        reach = float(np.linalg.norm(standard.minimum)) or float(self.design.y.std())
        while not np.all(np.abs(self.start - surface.minimum) <= 2 * np.ptp(ring(reach), axis=0) / 2):
            reach *= 1.5  # the axes hold still unless the start is out of sight
        outer = np.vstack([ring(1.25 * reach), self.start])
        spans = span(outer[:, 0]), span(outer[:, 1])
        self.chart = chart = Chart(*spans, "θ₀ (intercept)", "θ₁ (slope)", square=surface.standardize)
        rings = [el("path.wash.data", d=chart.line(*ring(reach * k / 5).T)) for k in range(1, 10)]
        best, first = chart.places(*np.array([surface.minimum, self.start]).T)
        minimum = el(
            "g.chosen",
            el("path.line", d="M-5 -5L5 5M5 -5L-5 5"),
            label("minimum", 0, 19, "small.halo"),
            transform=best,
        )
        pin = el("circle.ring", r=5.5), label("start", -3, 18, "small.halo")
        start = el("g.muted", *pin, transform=first)
        if "start" in self.offer and not self.questions:
            start = el("g.muted", chart.plane("start"), chart.handle("start", "Start", first, *pin))
        hint = "Click to start there." * ("start" in self.offer and not self.questions)
        caption = el("span", "Contours of J(θ)", el("span.hint", "\u2002", hint))
        downhill = "→ downhill" + " for this batch" * (self.runs[0].right.batch_size < self.design.n)
        key = None if self.questions else label(downhill, chart.x.end - 4, 22, "small.halo.error", "end")
        return chart.panel(
            caption,
            chart.inside(*rings),
            key,
            minimum,
            start,
            chart.inside(self.each()),
            *map(self.guess, self.questions),
        )

    def on_map(self, thetas: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pixels of each θ, whether it is off the map, and its bearing from the minimum in degrees.

        One that is off the map is put where the way to it from the minimum meets the edge.
        """
        x, y, best = self.chart.x, self.chart.y, self.surface.minimum
        centre = np.array([x(best[0]), y(best[1])])
        away = (thetas - best) * [(s.end - s.start) / (s.high - s.low) for s in (x, y)]
        room = np.where(away > 0, [x.end, y.start] - centre, centre - [x.start, y.end])
        off = (np.abs(away) > room).any(axis=1)
        too_far = (np.abs(away) / np.maximum(room - 9, 1)).max(axis=1)  # 9 pixels leave room for the pointer
        pixels = centre + away / np.where(off, too_far, 1)[:, None]
        return pixels, off, np.degrees(np.arctan2(away[:, 1], away[:, 0]))

    def pointer(self, thetas: np.ndarray, colour: str) -> Markup:
        """At the steps where θ has left the map, a marker at its edge."""
        pixels, off, bearings = self.on_map(thetas)
        if not off.any():
            return None
        words, height = ("θ is off the map", 22) if colour == "model" else ("your θ is off the map", 36)
        places = [
            f"translate({x:.1f} {y:.1f}) rotate({bearing:.0f})" if gone else None
            for (x, y), gone, bearing in zip(pixels.tolist(), off.tolist(), bearings.tolist(), strict=True)
        ]
        return el(
            f"g.{colour}",
            el("path.mark", d=words_by_step(["", POINTER], off.astype(int)), transform=by("step", places)),
            label(
                words_by_step(["", words], off.astype(int)),
                self.chart.x.start + 5,
                height,
                "small.halo",
                "start",
            ),
        )

    def marks(self, run: Run) -> Markup:
        chart, marks = self.chart, []
        extent = np.ptp([chart.x_span, chart.y_span], axis=1)
        for thetas, _, colour in run.paths:
            points = chart.points(*drawn_in(thetas, self.surface.minimum, extent).T)
            places = [f"translate({point})" for point in points]
            arrow = None
            if colour == "model" and run.preview:
                marks.append(el("polyline.line.thin.ghost.model", points=" ".join(points)))
                slope = run.right.path.slope[: run.end]
                per_x, per_y = ((s.end - s.start) / (s.high - s.low) for s in (chart.x, chart.y))
                angles = (
                    np.degrees(np.arctan2(-slope[:, 1] * per_y, -slope[:, 0] * per_x)).round().astype(int)
                )
                turn = by("step", (f"rotate({angle})" for angle in angles.tolist()))
                arrow = el(
                    "path.line.error", el("title", "Downhill: minus the gradient"), d=ARROW, transform=turn
                )
                arrow = during(0, run.right.converged_at, arrow)
            marks.append(el(f"polyline.line.{colour}", points=trail(points)))
            if colour == "model":
                marks.append(
                    el("path.dots.footprints.model", d=trail([f"M{p}h0" for p in points[:FOOTPRINTS]]))
                )
            marks.append(
                el(f"g.{colour.split('.')[0]}", arrow, el("circle.mark", r=5), transform=by("step", places))
            )
            marks.append(self.pointer(thetas, colour.split(".")[0]))
        return el("g", *marks, pointer_events="none")

    def guess(self, question: Question) -> Markup:
        marks, chart = [], self.chart
        places = self.on_map(np.array([guess.place for guess in question.guesses]))
        for (x, y), off, bearing in zip(*places, strict=True):
            shape, words, turn = "M0 -6L6 0L0 6L-6 0z", "your guess", 0
            if off:
                shape, words, turn = POINTER, "your guess, off the map", bearing
            half = width_of(words, 10.5) / 2 + 3
            across = float(np.clip(x, chart.x.start + half, chart.x.end - half))
            mark = el("path.fill", d=shape, transform=f"translate({x:.1f} {y:.1f}) rotate({turn:.0f})")
            height = y - 11 if y > chart.y.end + 48 else max(y + 19, chart.y.end + 40)  # below the map's keys
            marks.append(el("g.yours", mark, label(words, across, float(height), "small.halo")))
        return during(question.step + 1, question.step + 2, by(question.axis, [None, *marks]))


class CostCurve(View):
    def panel(self) -> Markup:
        least, first = self.runs[0].right.least_cost, self.runs[0].right.path.cost[0]
        top = 1.5 * max(first, self.surface.factor.sst / (2 * self.design.n))
        self.chart = chart = Chart((0, self.steps), (0, top), "iteration", "cost J", counts=True)
        key = label(f"minimum {num(least)}", chart.x.end - 4, chart.y(least) - 9, "small.halo.chosen", "end")
        theirs = (
            [label("- - your gradient", chart.x.end - 4, 22, "small.halo.yours", "end")]
            if self.runs[0].yours
            else []
        )
        return chart.panel("J by iteration", chart.level(least, "chosen.dashed"), self.each(), key, *theirs)

    def marks(self, run: Run) -> Markup:
        chart, curves = self.chart, []
        for _, cost, colour in run.paths:
            k = np.append(
                vertices(len(cost)), len(run.right.path.cost) - 1 if colour == "model" else len(cost) - 1
            )
            curves.append(el(f"path.line.{colour}", d=chart.line(k, cost[np.minimum(k, len(cost) - 1)])))
        heights = chart.y(run.right.path.cost[: run.end]).round(1)
        off = heights < chart.y.end
        heights = np.where(off, -99, heights).tolist()
        above = words_by_step(["", "↑ J is off the chart"], off.astype(int))
        warning = label(above, chart.x.end - 4, 38, "halo.model", "end")
        dot = el("circle.mark.model", r=5, cx=stride(chart.x(1) - chart.x(0)), cy=by("step", heights))
        return el(
            "g", self.so_far(run, *curves), warning, el("g", dot, transform=f"translate({chart.x.start})")
        )


class Predictions(View):
    DRAWN = 100

    def panel(self) -> Markup:
        rows, y = thin(self.design.n, self.DRAWN), self.design.y
        self.X, self.y = self.design.matrix(rows), y[rows]
        near, name = [0] if abs(y.mean()) < 3 * np.ptp(y) else [], self.design.target.name
        self.chart = chart = Chart(span(y), span(y, *near), f"actual {name}", "predicted")
        perfect = el("path.line.dashed.baseline", d=chart.line(span(y), span(y)))
        key = label("- - a perfect prediction", chart.x.start + 6, 22, "small.halo.baseline", "start")
        return chart.panel("Predicted against actual", chart.inside(perfect, self.each()), key)

    def marks(self, run: Run) -> Markup:
        heights = np.clip(self.chart.y(self.surface.to_coef(run.paths[0][0]) @ self.X.T), 0, 300)
        at = [0]  # a new frame only when some dot has moved enough to see
        for k in range(1, len(heights)):
            if np.abs(heights[k] - heights[at[-1]]).max() > 1.5:
                at.append(k)
        chart = self.chart
        lost = ((heights < chart.y.end) | (heights > chart.y.start)).mean(axis=1) > 0.8
        warning = words_by_step(["", "most predictions are off the chart"], lost.astype(int))
        return el(
            "g",
            el("path.dots.model", d=cloud(chart.x(self.y), by("step", packed(heights[at]), at))),
            label(warning, chart.x.end - 4, chart.y.start - 8, "halo.model", "end"),
        )


class Paths(View):
    def panel(self) -> Markup:
        surface, names = self.surface, self.design.names
        self.columns = np.arange(self.design.formula.intercept and len(names) > 1, len(names))
        # Coefficients in different units share one axis once each is multiplied by its feature's spread.
        self.unit = (replace(surface, standardize=True).units[1] / surface.units[1])[self.columns]
        best, first = surface.minimum[self.columns] * self.unit, self.start[self.columns] * self.unit
        self.named = np.argsort(-np.abs(best).round(12), kind="stable")[:10].tolist()
        y_label = "coefficient θⱼ" if surface.standardize else "θⱼ × its feature's s.d."
        self.chart = chart = Chart(
            (0, self.steps), span(best, first, pad=0.15), "iteration", y_label, right=92, counts=True
        )
        ends = chart.y(best[self.named]).tolist()
        labels = [
            el(
                "g",
                el("path.line.thin.chosen", d=f"M{chart.x.end - 4} {y:.1f}h7L{chart.x.end + 10} {at:.1f}"),
                label(names[j], chart.x.end + 12, at + 3.5, "small", "start", 78),
                data_link=theta(j),
            )
            for j, y, at in zip(
                self.columns[self.named], ends, spread(ends, 14, chart.y.start, 12), strict=True
            )
        ]
        return chart.panel("Coefficients, heading for least squares", self.each(), *labels)

    def marks(self, run: Run) -> Markup:
        curves = []
        for thetas, _, colour in run.paths:
            k = vertices(len(thetas))
            k = k if len(self.columns) <= 12 else np.unique(np.r_[k[:6], k[::5], k[-1]])
            x = np.append(k, len(run.right.path.cost) - 1 if colour == "model" else k[-1])
            values = thetas[np.append(k, k[-1])][:, self.columns] * self.unit
            lines = [self.chart.line(x, column) for column in values.T[:60]]
            if colour == "model":
                curves += [
                    el(
                        "path.line.thin.model",
                        d=self.chart.line(x, values[:, j]),
                        data_link=theta(self.columns[j]),
                    )
                    for j in self.named
                ]
                lines, colour = (
                    [line for j, line in enumerate(lines) if j not in self.named],
                    "model.thin.ghost",
                )
            curves.append(el(f"path.line.{colour}", d="".join(lines)))
        return self.so_far(run, *curves)
