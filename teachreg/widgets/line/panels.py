"""FitLine's pictures: the data with a line's residuals, and that line's scores."""

from collections.abc import Iterable

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...models.lines import Lines
from ...scene.chart import Chart, grip, thin
from ...scene.controls import moves
from ...scene.lettering import label
from ...scene.markup import Markup, Sliding, by, el, filled, live, position, shapes
from ...scene.panels import NARROW, TALL, WIDE, Panel, heads, panel, picture, table
from .hand import BAR, Rails, readings, spans

DRAWN = 400
SQUARES = 30  # more would hide each other
FEW = 80  # points, which can be drawn large


def _once_each(rows: list[int]) -> np.ndarray:
    return np.array(list(dict.fromkeys(rows)))


def _with_ring(dots: Iterable[Markup], place: Markup, drag: Markup) -> Markup:
    ringed = grip(say("The point to move"), place, drag, el("circle.line", r=7))
    return el("g.data", el("g", *dots, opacity=0.75), ringed)


class Picture:
    """The points, with the line of each step and the student's own, and the residuals of either."""

    def __init__(self, steps: Lines, rails: Rails | None) -> None:
        self.steps, self.rails, self.best = steps, rails, steps.best
        design, original, moved = self.best.design, self.best.original, self.best.moved
        feature = design.features[0]
        # The axes hold still, unless a point is moved beyond them.
        across, up = (
            (min(low, values.min()), max(high, values.max()))
            for (low, high), values in zip(spans(original), (feature.x, design.y), strict=True)
        )
        self.chart = Chart(across, up, feature.name, design.target.name, WIDE, TALL, x_dated=feature.dated)
        # A row keeps its place in this order wherever it is moved, so the ring stays on it.
        drawn = thin(design.n, DRAWN)
        in_order = drawn[original.x[drawn].argsort(kind="stable")]
        self.rows = _once_each([*in_order, *moved])
        self.squared = _once_each([*moved, *np.random.default_rng(0).permutation(drawn)])[:SQUARES]
        self.radius = 4 if len(self.rows) <= FEW else 2.6
        self.middle = len(self.rows) // 2  # the point that has the ring at first

    def _points(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.best.x[rows], self.best.design.y[rows]

    def _pixels(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = self._points(rows)
        return self.chart.x(x), self.chart.y(y)

    def _on_steps(self, x: np.ndarray) -> Sliding:
        """The lines turn evenly, so their pixel heights above x change by the same amount at each step."""
        heights = self.chart.y(self.steps.heights(self.chart.x.invert(x)))
        return Sliding(heights[0], {"step": heights[1] - heights[0]})

    def _heights(self, x: np.ndarray) -> list[Sliding]:
        """For the step's line, and then for the student's."""
        if self.rails:
            return [self._on_steps(x), self.rails.heights(self.chart, x)]
        return [self._on_steps(x)]

    def _residuals(self) -> Markup:
        x, y = self._pixels(self.rows)
        strokes = by("holding", (shapes("M{} {}V{}", x, y, line) for line in self._heights(x)))
        return el("path.line.thin.error", d=strokes, opacity=0.75 if len(x) <= FEW else 0.3)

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
            looks = [el("path.line.yours.dashed", d=path), el("path.line.yours.thick", d=path)]
            lines.append(by("tried", [None, by("holding", looks)]))
        if self.best.moved:
            x = self.chart.x.invert(ends)
            before = self.chart.line(x, self.best.original.heights(x))
            lines.insert(0, el("path.line.dashed.chosen", d=before))
        return lines

    def _movable_points(self) -> Markup:
        """Any point can be dragged. The one with a ring also moves by keyboard."""
        chart, design = self.chart, self.best.design
        positions = np.flatnonzero(design.kept)[self.rows].tolist()
        fixed_places = chart.places(*self._points(self.rows))
        places = [live(f"point{row}", place) for row, place in zip(positions, fixed_places, strict=True)]
        drags = [chart.drag("point", handle=f"point{row}", row=row) for row in positions]
        dots = (
            el(
                "circle.fill.pick.handle",
                r=self.radius,
                transform=place,
                data_drag=drag,
                data_set=moves(point=k),
            )
            for k, (place, drag) in enumerate(zip(places, drags, strict=True))
        )
        return _with_ring(dots, by("point", places), by("point", drags))

    def _points_to_come(self) -> Markup:
        """They look the same, but are one path, which is drawn in a fraction of the time."""
        x, y = self._points(self.rows)
        d = "".join(self.chart.points(x, y, "M%.1f %.1fh0"))
        dots = el("path.dots.footprints", d=d, style=f"stroke-width:{2 * self.radius}px")
        return _with_ring([dots], self.chart.places(x[[self.middle]], y[[self.middle]])[0], None)

    def panel(self, movable: bool, opening: bool) -> Panel:
        chart, mean = self.chart, self.best.y_mean
        keys = [label(say("mean"), chart.x.end - 3, chart.y(mean) - 5, "small.halo.baseline", "end")]
        if self.best.moved:
            before = say("- - the best line before the move")
            keys.append(label(before, chart.x.end - 3, 22, "small.halo.chosen", "end"))
        if movable:
            points = self._points_to_come() if opening else self._movable_points()
        else:
            points = chart.dots(*self._points(self.rows), "data.big" if len(self.rows) <= FEW else "data")
        if len(self.rows) > SQUARES:
            with_squares = say("Residuals, and {n} squares", n=SQUARES)
        else:
            with_squares = say("Residuals and squares")
        hint = el("span.hint", "\u2002", say("Drag the rings.")) if self.rails else None
        drawn = chart.picture(
            chart.inside(self._squares(), chart.level(mean), self._residuals()),
            points,
            el("g", chart.inside(*self._lines()), pointer_events="none"),
            *keys,
            *(self.rails.rings(chart, self.steps) if self.rails else []),
        )
        return panel(el("span", by("squares", [say("Residuals"), with_squares]), hint), drawn)


def scores(steps: Lines) -> Panel:
    """The readings of the line on screen, as two bars and a table."""
    now = {
        name: by("holding", [by("step", map(write, values.tolist())), position(f"your_{name}")])
        for name, (values, write) in readings(steps).items()
    }
    rows = [
        (say("intercept"), "", el("td.strong.model", now["intercept"])),
        (say("slope"), "", el("td.strong.model", now["slope"])),
        ("SST", "Σ(y − ȳ)²", el("td.strong.baseline", num(steps.best.sst))),
        ("SSE", "Σ(y − ŷ)²", el("td.strong.error", now["sse"])),
        ("RMSE", f"√(SSE / {steps.best.n:,})", el("td.strong.error", now["rmse"])),
        ("R²", "1 − SSE / SST", el("td.strong.model", now["r2"])),
    ]
    cells = [
        el("tr", el("th.strong", name, scope="row"), el("td.muted", how), value) for name, how, value in rows
    ]
    return panel(
        by("holding", [say("How good is the line?"), say("How good is your line?")]),
        _bars(steps, now["sse"], now["bar"]),
        table(say("The line's scores"), heads(say("measure"), say("formula"), say("value")), cells, "even"),
    )


def _bars(steps: Lines, sse: Markup, length: Markup) -> Markup:
    captions = [
        filled(say("This line's error, SSE = {sse}"), sse=sse),
        filled(say("Your line's error, SSE = {sse}"), sse=sse),
    ]
    least = 10 + BAR * steps.unexplained[-1]
    return picture(
        NARROW,
        126,
        label(say("The baseline's error, SST = {sst}", sst=num(steps.best.sst)), 10, 22, "baseline", "start"),
        el("rect.fill.baseline", x=10, y=29, width=BAR, height=20, rx=2),
        by("holding", (el("text.error", *caption.children, x=10, y=72) for caption in captions)),
        el("rect.fill.error", x=10, y=79, width=length, height=20, rx=2),
        el("path.line.chosen", d=f"M{least:.1f} 77v30"),
        label(say("the least possible"), least - 2, 120, "small.chosen", "start"),
    )
