"""FitLine: from the mean line to the best one, by steps or by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from ..data import checks
from ..data.design import Design, make_design
from ..data.text import fixed, num
from ..errors import InputError, InputTypeError
from ..models.linear import LinearModel, fit_design
from ..player.chart import Chart, grip, span, thin
from ..player.controls import asks, button, slider, switch
from ..player.lettering import label
from ..player.markup import Markup, by, el, live
from ..player.scene import Scene
from ..player.widget import Offer, Option, Options, Widget
from .fit_line_steps import SQUARES, TURNS, Turning
from .words import note

DRAWN = 400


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
            raise InputError(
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
            raise InputTypeError("moved maps a row's position to its new point, as in {0: (4000, 45)}.")
        x, y = design.features[0].x.copy(), design.y.copy()
        for row, point in o.moved.items():
            if not design.kept[checks.whole("A row of moved", row, 0, len(design.kept) - 1)]:
                raise InputError(f"Row {row} is left out for a missing value, so it cannot be moved.")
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
        chart = Chart(
            spans[0],
            spans[1],
            design.features[0].name,
            design.target.name,
            440,
            310,
            x_dated=design.features[0].dated,
        )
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
        squares = f", {SQUARES} of them with their squares" if len(rows) > SQUARES else " and their squares"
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
        positions = np.flatnonzero(design.kept)[rows].tolist()
        fixed_places = chart.places(design.features[0].x[rows], design.y[rows])
        places = [live(f"point{row}", place) for row, place in zip(positions, fixed_places, strict=True)]
        drags = [chart.drag("point", handle=f"point{row}", row=row) for row in positions]
        size = 4 if len(rows) <= 80 else 2.6
        dots = (
            el("circle.fill.pick.handle", r=size, transform=place, data_drag=drag)
            for place, drag in zip(places, drags, strict=True)
        )
        ringed = grip("The point to move", by("point", places), by("point", drags), el("circle.line", r=7))
        return el("g.data", el("g", *dots, opacity=0.75), ringed)


def _line_through(design: Design) -> LinearModel:
    model = fit_design(design)
    if model.aliased:
        raise InputError(
            f"{model.aliased[0]!r} is constant, so a line has no slope to find. Choose a feature that varies."
        )
    return model
