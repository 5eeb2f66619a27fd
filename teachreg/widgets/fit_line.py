"""FitLine: from the mean line to the best one, by steps or by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from ..algorithms.scores import r_squared
from ..data import checks
from ..data.design import Design, make_design
from ..data.text import count, fixed, num
from ..models.linear import LinearModel, fit_design
from ..player.chart import Chart, span, thin
from ..player.controls import asks, button, slider, switch
from ..player.lettering import brief, label
from ..player.markup import Markup, by, el, live
from ..player.scene import Scene, heads, panel, table
from ..player.widget import Offer, Option, Options, Widget
from .words import note

DRAWN, SQUARES, TURNS, BAR = 400, 30, 6, 190


class FitLine(Widget):
    """Fit a line to one numeric feature, with its residuals, SSE, RMSE and R².

    `moved` maps a row's position to a new (x, y), to see what an outlier does; the data is not changed.
    `line` is the (intercept, slope) that the student last dragged to.
    """

    CONTROLS, KERNEL_CONTROLS = ("line", "squares"), ("points",)
    moved = Option()
    line = traitlets.Any(None, read_only=True)
    result: LinearModel

    def __init__(
        self,
        formula: str,
        data: Any,
        *,
        moved: Mapping[int, tuple[float, float]] | None = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        design = make_design(formula, data)
        if len(design.features) != 1 or design.features[0].levels or not design.formula.intercept:
            raise ValueError(
                "FitLine draws a straight line with an intercept, so it takes one numeric feature, as in "
                '"y ~ x". For other models use linear_regression or GradientDescent.'
            )
        self._original = _line_through(design)
        super().__init__(step, controls, moved=moved)

    def compute(self, o: Options) -> LinearModel:
        if not o.moved:
            return self._original
        design = self._original.design
        if not isinstance(o.moved, Mapping) or any(np.shape(point) != (2,) for point in o.moved.values()):
            raise TypeError("moved maps a row's position to its new point, as in {0: (4000, 45)}.")
        x, y = design.features[0].x.copy(), design.y.copy()
        for row, point in o.moved.items():
            if not design.kept[checks.whole("A row of moved", row, 0, len(design.kept) - 1)]:
                raise ValueError(f"Row {row} is left out for a missing value, so it cannot be moved.")
            k = design.kept[: int(row)].sum()
            x[k], y[k] = (checks.number("A moved point", value, -1e60, 1e60) for value in point)
        values = {
            design.formula.variables[0]: [replace(design.features[0], x=x)],
            design.formula.target: [replace(design.target, x=y)],
        }
        return _line_through(replace(design, values=values))

    def answer_point(self, message: dict[str, Any]) -> None:
        with self.hold_sync():
            self.moved = {**(self.moved or {}), message["row"]: (message["x"], message["y"])}
            self.step = TURNS

    def answer_restore(self, message: dict[str, Any]) -> None:
        self.moved = None

    def answer_line(self, message: dict[str, Any]) -> None:
        (x0, x1), (y0, y1) = message["ends"], message["heights"]
        slope = (y1 - y0) / (x1 - x0)
        self.set_trait("line", (y0 - slope * x0, slope))

    def outcome(self) -> str:
        (intercept, slope), result = self.result.coef, self.result
        return f"intercept {num(intercept)}, slope {num(slope)}, SSE {num(result.sse)}, R² {fixed(result.r2)}"

    def draw(self, result: LinearModel, o: Options, offer: Offer) -> Scene:
        design, first = result.design, self._original.design
        x, y = design.features[0].x, design.y
        spans = [span(first.features[0].x, pad=0.1), span(first.y, pad=0.2)]
        spans = [
            (min(low, v.min()), max(high, v.max())) for (low, high), v in zip(spans, (x, y), strict=True)
        ]
        chart = Chart(spans[0], spans[1], design.features[0].name, design.target.name, 440, 310)
        turning = Turning(result, chart)
        # The first few get a square, so the order is shuffled; a moved point is always among them.
        moved = [design.kept[: int(row)].sum() for row in o.moved or ()]
        rows = np.array(
            list(dict.fromkeys([*moved, *np.random.default_rng(0).permutation(thin(design.n, DRAWN))]))
        )
        px, py = chart.x(x[rows]).round(1), chart.y(y[rows]).round(1)

        marks = [
            by(
                "squares",
                [None, el("path.wash.error", d=live("squares", turning.squares(px[:SQUARES], py[:SQUARES])))],
            ),
            chart.level(y.mean()),
            el(
                "path.line.thin.error",
                d=live("residuals", turning.residuals(px, py)),
                opacity=0.75 if len(rows) <= 80 else 0.3,
            ),
            el("path.line.dashed.chosen", d=Turning(self._original, chart).paths[-1]) if moved else None,
            el("path.line.thick.model", d=live("line", by("step", turning.paths))),
        ]
        keys = [label("mean", chart.x.end - 3, chart.y(y.mean()) - 5, "small.halo.baseline", "end")]
        if moved:
            keys.append(
                label("- - the best line before the move", chart.x.end - 3, 22, "small.halo.chosen", "end")
            )
        points = (
            self._points(chart, design, rows)
            if "points" in offer
            else chart.dots(x[rows], y[rows], "data.big" if len(rows) <= 80 else "data")
        )
        squares = f", and the squares of {SQUARES}" if len(rows) > SQUARES else " and their squares"
        hands = turning.handles() if "line" in offer else []
        tools = [switch("Show the squares", "squares") if "squares" in offer else None]
        if "points" in offer:
            tools += [
                slider("Point to move", "point", len(rows) - 1, "", show=False),
                button("Put the points back", data_ask=asks("restore")),
            ]
        return Scene(
            title=f"Fitting a line: {result.formula}",
            note=note(design, DRAWN),
            last=TURNS,
            narration=live("own", by("step", turning.sentences(self._original, len(moved)))),
            panels=[
                chart.panel(
                    el(
                        "span",
                        "Residuals",
                        by("squares", ["", squares]),
                        el("span.hint", "\u2002Drag the line's rings." * bool(hands)),
                    ),
                    chart.inside(*marks),
                    points,
                    *keys,
                    *hands,
                    room=540,
                ),
                turning.scores(),
            ],
            tools=tools,
            defaults={"squares": 1},
            line=turning.sums(px, py),
        )

    def _points(self, chart: Chart, design: Design, rows: np.ndarray) -> Markup:
        """Any point can be dragged. The one with a ring also moves by keyboard."""
        places = chart.places(design.features[0].x[rows], design.y[rows])
        details = [
            {"handle": f"point{row}", "row": row} for row in np.flatnonzero(design.kept)[rows].tolist()
        ]
        size = 4 if len(rows) <= 80 else 2.6
        dots = (
            el(
                "circle.fill.pick.handle",
                r=size,
                transform=live(f"point{about['row']}", place),
                data_drag=chart.drag("point", **about),
            )
            for place, about in zip(places, details, strict=True)
        )
        ring = el("circle.line", r=7)
        chosen = (
            chart.handle("point", "The point to move", place, ring, **about)
            for place, about in zip(places, details, strict=True)
        )
        return el("g.data", el("g", *dots, opacity=0.75), by("point", chosen))


def _line_through(design: Design) -> LinearModel:
    model = fit_design(design)
    if model.aliased:
        raise ValueError(
            f"{model.aliased[0]!r} is constant, so a line has no slope to find. Choose a feature that varies."
        )
    return model


class Turning:
    """Lines through the point of means, turning step by step from level to the least-squares slope."""

    def __init__(self, model: LinearModel, chart: Chart) -> None:
        self.model, self.chart = model, chart
        self.x, self.y = model.design.features[0].x, model.design.y
        share = np.linspace(0, 1, TURNS + 1)
        self.slopes = share * model.coef.iloc[1] + 0.0
        self.sse = model.sse + (1 - share) ** 2 * (model.sst - model.sse)  # SSE is a parabola in the slope
        self.ends = [round(chart.x.start + k * (chart.x.end - chart.x.start)) for k in (0.14, 0.86)]
        self.paths = [
            f"M{chart.x.start} {a:.1f}L{chart.x.end} {b:.1f}"
            for a, b in self.heights([chart.x.start, chart.x.end])
        ]

    def heights(self, pixels: Any) -> list[list[float]]:
        """Each step's line, in pixels, above these pixels of x."""
        return self.chart.y(
            self.y.mean() + np.outer(self.slopes, self.chart.x.invert(np.array(pixels)) - self.x.mean())
        ).tolist()

    def residuals(self, px: np.ndarray, py: np.ndarray) -> Markup:
        starts = [f"M{x} {y}V" for x, y in zip(px.tolist(), py.tolist(), strict=True)]
        return by(
            "step",
            (
                "".join(f"{start}{h:.1f}" for start, h in zip(starts, row, strict=True))
                for row in self.heights(px)
            ),
        )

    def squares(self, px: np.ndarray, py: np.ndarray) -> Markup:
        def square(x: float, y: float, h: float) -> str:
            return f"M{x} {min(y, h):.1f}h{abs(y - h):.1f}v{abs(y - h):.1f}H{x}z"

        return by("step", ("".join(map(square, px, py, row)) for row in self.heights(px)))

    def _end(self, side: int) -> Markup:
        return by(
            "step", (f"translate({self.ends[side]} {row[side]:.3f})" for row in self.heights(self.ends))
        )

    def handles(self) -> list[Markup]:
        ends, ring = self.chart.x.invert(np.array(self.ends)).tolist(), el("circle.ring.thick", r=7.5)
        return [
            el(
                "g.model",
                self.chart.handle(
                    "line",
                    f"The line's {name} end",
                    self._end(k),
                    ring,
                    handle=name,
                    rail=self.ends[k],
                    ends=ends,
                ),
            )
            for k, name in enumerate(("left", "right"))
        ]

    def sums(self, px: np.ndarray, py: np.ndarray) -> dict[str, Any]:
        """What line.js needs to score a dragged line on all the rows."""
        chart = self.chart
        x, y = chart.x(self.x), chart.y(self.y)
        dx, dy = x - x.mean(), y - y.mean()
        best = f"; the best line has {num(self.model.sse)}."
        return {
            "ends": self.ends,
            "left": live("left", self._end(0)),
            "right": live("right", self._end(1)),
            "x": px.tolist(),
            "y": py.tolist(),
            "squared": SQUARES,
            "n": len(x),
            "mean": [x.mean(), y.mean()],
            "squares": [dx @ dx, dx @ dy, dy @ dy],
            "across": chart.x.listed(),
            "up": chart.y.listed(),
            "bar": BAR,
            "own": el("span", "Your line's squared residuals add up to SSE = ", live("sse"), best),
        }

    def sentences(self, original: LinearModel, moved: int) -> list[str]:
        model, name = self.model, brief(self.model.design.target.name)
        said = [
            (
                f"The baseline guesses the mean {name}, {num(self.y.mean())}, for every row; "
                f"its squared errors add up to SST = {num(model.sst)}."
            )
        ]
        said += [
            (
                f"Turning the line to a slope of {num(self.slopes[k])} lowers the SSE from "
                f"{num(self.sse[k - 1])} to {num(self.sse[k])}."
            )
            for k in range(1, TURNS)
        ]
        if moved:
            slopes, fits = (
                f"from {write(of(original))} to {write(of(model))}"
                for of, write in ((lambda m: m.coef.iloc[1], num), (lambda m: m.r2, fixed))
            )
            return [*said, f"Moving {count(moved, 'point')} changed the best slope {slopes}, and R² {fits}."]
        return [
            *said,
            (
                f"No line has a smaller SSE than this one, {num(model.sse)}: "
                f"it removes {model.r2:z.1%} of the baseline's error, so R² = {fixed(model.r2)}."
            ),
        ]

    def scores(self) -> Markup:
        model = self.model

        def value(name: str, values: Any, write: Any = num) -> Markup:
            return live(name, by("step", map(write, values)))

        sse, sst = value("sse", self.sse), num(model.sst)
        rows = [
            ("intercept", "", "model", value("intercept", self.y.mean() - self.slopes * self.x.mean())),
            ("slope", "", "model", value("slope", self.slopes)),
            ("SST", "Σ(y − ȳ)²", "baseline", sst),
            ("SSE", "Σ(y − ŷ)²", "error", sse),
            ("RMSE", f"√(SSE / {model.n:,})", "error", value("rmse", np.sqrt(self.sse / model.n))),
            (
                "R²",
                "1 − SSE / SST",
                "model",
                value("r2", [r_squared(s, model.sst) for s in self.sse], fixed),
            ),
        ]
        cells = [
            el(
                "tr",
                el("th.strong", name, scope="row"),
                el("td.muted", how),
                el(f"td.strong.{colour}", shown),
            )
            for name, how, colour, shown in rows
        ]
        least = 10 + BAR * model.sse / model.sst
        bars = el(
            "svg",
            label(f"The baseline's error, SST = {sst}", 10, 22, "baseline", "start"),
            el("rect.fill.baseline", x=10, y=29, width=BAR, height=20, rx=2),
            el("text.error", "This line's error, SSE = ", sse, x=10, y=72),
            el(
                "rect.fill.error",
                x=10,
                y=79,
                width=live("bar", by("step", (BAR * self.sse / model.sst).round(1).tolist())),
                height=20,
                rx=2,
            ),
            el("path.line.chosen", d=f"M{least:.1f} 77v30"),
            label("the least possible", least - 2, 120, "small.chosen", "start"),
            viewBox="0 0 320 130",
        )
        return panel(
            "How good is the line?",
            360,
            bars,
            table("The line's scores", heads("measure", "formula", "value"), cells, "even"),
        )
