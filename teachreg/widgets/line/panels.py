"""FitLine's pictures: the data with a line's residuals, and that line's scores."""

import numpy as np

from ...language.numbers import num
from ...models.linear import LinearModel
from ...models.lines import Lines, mean_point, turning
from ...scene.chart import Chart, grip, thin
from ...scene.controls import moves
from ...scene.layout import heads, panel, table
from ...scene.lettering import label
from ...scene.markup import Markup, Sliding, by, el, live, position, shapes
from .hand import BAR, Rails, readings, spans

DRAWN = 400
SQUARES = 30  # more would hide each other


class Picture:
    def __init__(self, steps: Lines, original: LinearModel, moved: list[int], rails: Rails | None) -> None:
        self.steps, self.original, self.moved, self.rails = steps, original, moved, rails
        self.design = design = steps.best.design
        feature = design.features[0]
        # The axes hold still, unless a point is moved beyond them.
        across, up = (
            (min(low, values.min()), max(high, values.max()))
            for (low, high), values in zip(spans(original), (feature.x, design.y), strict=True)
        )
        self.chart = Chart(across, up, feature.name, design.target.name, 440, 310, x_dated=feature.dated)
        # A row keeps its place in this order wherever it is moved, so the ring stays on it.
        drawn = thin(design.n, DRAWN)
        in_order = drawn[original.design.features[0].x[drawn].argsort(kind="stable")]
        self.rows = np.array(list(dict.fromkeys([*in_order, *moved])))
        self.squared = np.array(
            list(dict.fromkeys([*moved, *np.random.default_rng(0).permutation(drawn)]))[:SQUARES]
        )

    def _pixels(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.chart.x(self.design.features[0].x[rows]), self.chart.y(self.design.y[rows])

    def _on_steps(self, lines: Lines, x: np.ndarray) -> Sliding:
        """The lines turn evenly, so their pixel heights above x change by the same amount at each step."""
        heights = self.chart.y(lines.heights(self.chart.x.invert(x)))
        return Sliding(heights[0], {"step": heights[1] - heights[0]})

    def _heights(self, x: np.ndarray) -> list[Sliding]:
        """For the step's line, and then for the student's."""
        return [self._on_steps(self.steps, x), *([self.rails.heights(self.chart, x)] if self.rails else [])]

    def _residuals(self) -> Markup:
        x, y = self._pixels(self.rows)
        strokes = by("holding", (shapes("M{} {}V{}", x, y, line) for line in self._heights(x)))
        return el("path.line.thin.error", d=strokes, opacity=0.75 if len(x) <= 80 else 0.3)

    def _squares(self) -> Markup:
        x, y = self._pixels(self.squared)
        inwards = np.where(x < (self.chart.x.start + self.chart.x.end) / 2, "", "-")
        outlines = (
            shapes("M{} {}V{}h{}{}V{}z", x, y, line, inwards, line.distance(y), y)
            for line in self._heights(x)
        )
        return by("squares", [None, el("path.wash.error", d=by("holding", outlines))])

    def _lines(self) -> list[Markup]:
        ends = np.array([self.chart.x.start, self.chart.x.end])
        on_step, *by_hand = (
            shapes("{}{} {}", np.array(["M", "L"]), ends, line) for line in self._heights(ends)
        )
        lines = [by("holding", [el("path.line.thick.model", d=on_step), None])]
        for path in by_hand:
            looks = [el(f"path.line.yours.{look}", d=path) for look in ("dashed", "thick")]
            lines.append(by("tried", [None, by("holding", looks)]))
        if self.moved:
            x = self.chart.x.invert(ends)
            before = self.chart.line(x, turning(self.original, 1).heights(x)[-1])
            lines.insert(0, el("path.line.dashed.chosen", d=before))
        return lines

    def _movable_points(self) -> Markup:
        """Any point can be dragged. The one with a ring also moves by keyboard."""
        chart, design = self.chart, self.design
        positions = np.flatnonzero(design.kept)[self.rows].tolist()
        fixed_places = chart.places(design.features[0].x[self.rows], design.y[self.rows])
        places = [live(f"point{row}", place) for row, place in zip(positions, fixed_places, strict=True)]
        drags = [chart.drag("point", handle=f"point{row}", row=row) for row in positions]
        size = 4 if len(self.rows) <= 80 else 2.6
        dots = (
            el("circle.fill.pick.handle", r=size, transform=place, data_drag=drag, data_set=moves(point=k))
            for k, (place, drag) in enumerate(zip(places, drags, strict=True))
        )
        ringed = grip("The point to move", by("point", places), by("point", drags), el("circle.line", r=7))
        return el("g.data", el("g", *dots, opacity=0.75), ringed)

    def panel(self, movable: bool) -> Markup:
        chart, rows, mean = self.chart, self.rows, mean_point(self.steps.best)[1]
        keys = [label("mean", chart.x.end - 3, chart.y(mean) - 5, "small.halo.baseline", "end")]
        if self.moved:
            keys.append(
                label("- - the best line before the move", chart.x.end - 3, 22, "small.halo.chosen", "end")
            )
        if movable:
            points = self._movable_points()
        else:
            look = "data.big" if len(rows) <= 80 else "data"
            points = chart.dots(self.design.features[0].x[rows], self.design.y[rows], look)
        with_squares = "Residuals and their squares"
        if len(rows) > SQUARES:
            with_squares = f"Residuals, {SQUARES} of them with their squares"
        hint = el("span.hint", "\u2002Drag the line's rings.") if self.rails else None
        return chart.panel(
            el("span", by("squares", ["Residuals", with_squares]), hint),
            chart.inside(self._squares(), chart.level(mean), self._residuals(), *self._lines()),
            points,
            *keys,
            *(self.rails.rings(chart, self.steps) if self.rails else []),
            room=540,
        )


def scores(steps: Lines) -> Markup:
    model = steps.best
    now = {
        name: by("holding", [by("step", map(write, values.tolist())), position(f"your_{name}")])
        for name, (values, write) in readings(steps).items()
    }
    sst = num(model.sst)
    rows = [
        ("intercept", "", "model", now["intercept"]),
        ("slope", "", "model", now["slope"]),
        ("SST", "Σ(y − ȳ)²", "baseline", sst),
        ("SSE", "Σ(y − ŷ)²", "error", now["sse"]),
        ("RMSE", f"√(SSE / {model.n:,})", "error", now["rmse"]),
        ("R²", "1 − SSE / SST", "model", now["r2"]),
    ]
    cells = [
        el("tr", el("th.strong", name, scope="row"), el("td.muted", how), el(f"td.strong.{colour}", shown))
        for name, how, colour, shown in rows
    ]
    least = 10 + readings(steps)["bar"][0][-1]
    bars = el(
        "svg",
        label(f"The baseline's error, SST = {sst}", 10, 22, "baseline", "start"),
        el("rect.fill.baseline", x=10, y=29, width=BAR, height=20, rx=2),
        el(
            "text.error",
            by("holding", ["This line's error, SSE = ", "Your line's error, SSE = "]),
            now["sse"],
            x=10,
            y=72,
        ),
        el("rect.fill.error", x=10, y=79, width=now["bar"], height=20, rx=2),
        el("path.line.chosen", d=f"M{least:.1f} 77v30"),
        label("the least possible", least - 2, 120, "small.chosen", "start"),
        viewBox="0 0 320 130",
    )
    scored = table("The line's scores", heads("measure", "formula", "value"), cells, "even")
    return panel(by("holding", ["How good is the line?", "How good is your line?"]), 360, bars, scored)
