"""FitLine: from the mean line to the best one, by steps or by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import traitlets

from ...data import checks
from ...data.design import Design, make_design
from ...data.options import made_from
from ...errors import InputError, InputTypeError
from ...language.numbers import fixed, num
from ...models.linear import LinearModel, fit_design
from ...models.lines import turning
from ...player.widget import Option, View, Widget
from ...scene.controls import asks, button, slider, switch
from ...scene.layout import Offer, Scene
from ..words import note
from .hand import Rails
from .narration import narration
from .panels import DRAWN, Picture, scores

TURNS = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class LineOptions(View):
    moved: Mapping[int, tuple[float, float]] | None = None


class FitLine(Widget[LineOptions, LinearModel]):
    """Fit a line to one numeric feature, with its residuals, SSE, RMSE and R².

    `moved` maps a row's position to a new (x, y), to see what an outlier does; the data is not changed.
    `line` is the (intercept, slope) that the student last dragged to.
    """

    CONTROLS, KERNEL_CONTROLS = ("line", "squares"), ("points",)
    moved = Option(dict)
    line = traitlets.Any(None, read_only=True)

    @made_from(LineOptions)
    def __init__(self, options: LineOptions) -> None:
        design = make_design(options.formula, options.data)
        if len(design.features) != 1 or design.features[0].levels or not design.formula.intercept:
            raise InputError(
                "FitLine draws a straight line with an intercept, so it takes one numeric feature, as in "
                '"y ~ x". For other models use linear_regression or GradientDescent.'
            )
        self._original = _line_through(design)
        self._rails = Rails.on(self._original)
        super().__init__(options)

    def compute(self, o: LineOptions) -> LinearModel:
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
            self.moved |= {message["row"]: (message["x"], message["y"])}
            self.step = TURNS

    def answer_restore(self, message: dict[str, Any]) -> None:
        self.moved = None

    @traitlets.observe("_axes")
    def _follow_hand(self, _: Any) -> None:
        if self._axes.get("tried"):
            self.set_trait("line", self._rails.line(self.result, self._axes["left"], self._axes["right"]))

    def outcome(self) -> str:
        (intercept, slope), result = self.result.coef, self.result
        return f"intercept {num(intercept)}, slope {num(slope)}, SSE {num(result.sse)}, R² {fixed(result.r2)}"

    def draw(  # type: ignore[override]
        self, result: LinearModel, o: LineOptions, offer: Offer
    ) -> Scene:
        steps, by_hand = turning(result, TURNS), "line" in offer
        moved = [int(result.design.kept[: int(row)].sum()) for row in o.moved or ()]
        picture = Picture(steps, self._original, moved, self._rails if by_hand else None)
        tools = [switch("Show the squares", "squares") if "squares" in offer else None]
        if "points" in offer:
            tools += [
                slider("Point to move", "point", len(picture.rows) - 1, "", show=False),
                button("Put the points back", data_ask=asks("restore")),
            ]
        defaults = {"squares": 1, "point": len(picture.rows) // 2}
        whole = offer.whole or bool(self._axes.get("tried"))
        return Scene(
            title=f"Fitting a line: {result.formula}",
            note=note(result.design, DRAWN),
            last=TURNS,
            narration=narration(steps, self._original, len(moved)),
            panels=[picture.panel("points" in offer), scores(steps)],
            tools=tools,
            defaults=defaults | (self._rails.defaults(steps, whole) if by_hand else {}),
            resets={"step": ["holding"]},
            partial=by_hand and not whole,
        )


def _line_through(design: Design) -> LinearModel:
    model = fit_design(design)
    if model.aliased:
        raise InputError(
            f"{model.aliased[0]!r} is constant, so a line has no slope to find. Choose a feature that varies."
        )
    return model
