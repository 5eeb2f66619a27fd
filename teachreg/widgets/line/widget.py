"""FitLine: from the mean line to the best one, by steps or by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import traitlets

from ...data.design import make_design
from ...data.options import made_from
from ...language.messages import say
from ...language.numbers import fixed, num
from ...models.lines import BestLine, fit_line
from ...player.widget import Option, View, Widget
from ...scene.controls import asks, button, slider, switch
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup
from ...scene.panels import place
from ..words import note
from .hand import Rails
from .narration import narration
from .panels import DRAWN, Picture, scores

TURNS = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class LineOptions(View):
    moved: Mapping[int, tuple[float, float]] | None = None


class FitLine(Widget[LineOptions, BestLine]):
    """Fit a line to one numeric feature, with its residuals, SSE, RMSE and R².

    `moved` maps a row's position to a new (x, y), to see what an outlier does; the data is not changed.
    `line` is the (intercept, slope) that the student last dragged to.
    """

    CONTROLS, KERNEL_CONTROLS = ("line", "squares"), ("points",)
    moved = Option(dict)
    line = traitlets.Any(None, read_only=True)

    @made_from(LineOptions)
    def __init__(self, options: LineOptions) -> None:
        self._original = fit_line(make_design(options.formula, options.data))
        super().__init__(options)

    def compute(self, options: LineOptions) -> BestLine:
        return self._original.with_moved(options.moved) if options.moved else self._original

    def _offer(self, options: LineOptions, whole: bool = True, kernel: bool = True) -> Offer:
        """A quick scene has no scores for the student's line, so it will not do once that is on screen."""
        return super()._offer(options, whole or bool(self._axes.get("tried")), kernel)

    def answer_point(self, message: dict[str, Any]) -> None:
        with self.hold_sync():
            self.moved |= {message["row"]: (message["x"], message["y"])}
            self.step = TURNS

    def answer_restore(self, message: dict[str, Any]) -> None:
        self.moved = None

    @traitlets.observe("_axes")
    def _follow_hand(self, _: object) -> None:
        if self._axes.get("tried"):
            self.set_trait("line", Rails.on(self.result).line(self._axes["left"], self._axes["right"]))

    def outcome(self) -> str:
        best = self.result
        return say(
            "intercept {intercept}, slope {slope}, SSE {sse}, R² {r2}",
            intercept=num(best.intercept),
            slope=num(best.slope),
            sse=num(best.sse),
            r2=fixed(best.r2),
        )

    @staticmethod
    def draw(result: BestLine, options: LineOptions, offer: Offer) -> Scene:
        steps = result.turning(TURNS)
        rails = Rails.on(result) if "line" in offer else None
        picture = Picture(steps, rails)
        tools = [switch(say("Show the squares"), "squares") if "squares" in offer else None]
        if "points" in offer:
            tools += [
                slider(say("Point to move"), "point", len(picture.rows) - 1, "", show=False),
                button(say("Put the points back"), data_ask=asks("restore")),
            ]
        defaults: dict[str, Markup] = {"squares": 1, "point": picture.middle}
        if rails:
            defaults |= rails.defaults(steps, scored=offer.whole)
        return Scene(
            title=say("Fitting a line: {formula}", formula=result.formula),
            note=note(result.design, DRAWN),
            last=TURNS,
            narration=narration(steps),
            places=[place(3, picture.panel("points" in offer, offer.opening)), place(2, scores(steps))],
            tools=tools,
            defaults=defaults,
            resets={"step": ["holding"]},
            partial=rails is not None and not offer.whole,
            opening=offer.opening,
        )
