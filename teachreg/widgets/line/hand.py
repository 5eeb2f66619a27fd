"""The student's own line. Each of its two rings slides along a rail of stops, and Python scores every pair.

The axes `left` and `right` are the rings' stops. `tried` is 1 once a ring has moved, and `holding` from then
until the next step, while the residuals on screen are that line's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...language.messages import say
from ...language.numbers import fixed, num
from ...models.lines import BestLine, Lines
from ...scene.chart import Chart, Span, span
from ...scene.controls import moves
from ...scene.markup import Markup, Sliding, by, el

STOPS = 64  # about four pixels apart
BAR = 190  # pixels for SST


def spans(best: BestLine) -> tuple[Span, Span]:
    return span(best.x, pad=0.1), span(best.design.y, pad=0.2)


def readings(lines: Lines) -> dict[str, tuple[np.ndarray, Callable[[float], Markup]]]:
    """What is shown of a line, and how it is written."""
    return {
        "intercept": (lines.intercept, num),
        "slope": (lines.slope, num),
        "sse": (lines.sse, num),
        "rmse": (lines.rmse, num),
        "r2": (lines.r2, fixed),
        "bar": (BAR * lines.unexplained, round),
    }


@dataclass(frozen=True, eq=False)
class Rails:
    best: BestLine
    x: np.ndarray  # of the two rails
    stops: np.ndarray  # [rail, stop]: a height, from the highest down

    @classmethod
    def on(cls, best: BestLine) -> "Rails":
        """The stops fill the chart, and stay where they are when a point is moved.

        The original best line passes through one on each rail, so it can be found.
        """
        (first, last), (low, high) = spans(best.original)
        x, gap = first + np.array([0.14, 0.86]) * (last - first), (high - low) / STOPS
        on_line = best.original.heights(x)
        top = on_line + gap * np.floor((high - on_line) / gap)
        return cls(best, x, top[:, None] - gap * np.arange(STOPS))

    def line(self, left: int, right: int) -> tuple[float, float]:
        """The intercept and slope of the line through these two stops."""
        chosen = self.best.through(self.x, self.stops[0, left], self.stops[1, right])
        return float(chosen.intercept), float(chosen.slope)

    def defaults(self, steps: Lines, scored: bool) -> dict[str, Markup]:
        """Where the rings are until they are moved and, if `scored`, the readings for every pair of stops."""
        nearest = np.abs(steps.heights(self.x)[:, :, None] - self.stops).argmin(axis=2)
        found = {side: by("step", nearest[:, k].tolist()) for k, side in enumerate(("left", "right"))}
        if not scored:
            return found | {f"your_{name}": "…" for name in readings(steps)} | {"your_bar": 0}
        every = self.best.through(self.x, self.stops[0][:, None], self.stops[1][None, :])
        for name, (values, write) in readings(every).items():
            found[f"your_{name}"] = by("left", (by("right", map(write, row)) for row in values.tolist()))
        return found

    def heights(self, chart: Chart, x: np.ndarray) -> Sliding:
        """The line's pixel heights above these pixels of x."""
        (first, last), pixels = chart.x(self.x), chart.y(self.stops[:, :2])
        share, gap = (x - first) / (last - first), pixels[0, 1] - pixels[0, 0]
        start = (1 - share) * pixels[0, 0] + share * pixels[1, 0]
        return Sliding(start, {"left": (1 - share) * gap, "right": share * gap})

    def rings(self, chart: Chart, steps: Lines) -> list[Markup]:
        names = [
            say("The line's left end. Drag it, or use the arrow keys."),
            say("The line's right end. Drag it, or use the arrow keys."),
        ]
        looks = [el("circle.ring.thick.model", r=7.5), el("circle.ring.thick.yours", r=7.5)]
        rings: list[Markup] = []
        for k, (side, other) in enumerate([("left", "right"), ("right", "left")]):
            stops, x = chart.y(self.stops[k]).round(1).tolist(), chart.x(self.x[k])
            on_steps = by(
                "step", (f"translate({x:.1f} {y:.1f})" for y in chart.y(steps.heights(self.x)[:, k]))
            )
            on_stops = by(side, (f"translate({x:.1f} {y})" for y in stops))
            rings.append(
                el(
                    "g.handle",
                    el("circle.grip", r=13),
                    by("tried", looks),
                    transform=by("tried", [on_steps, on_stops]),
                    data_scrub=side,
                    data_stops=" ".join(map(str, stops)),
                    data_vertical="",
                    data_set=by(other, (moves(**{other: stop}, tried=1, holding=1) for stop in range(STOPS))),
                    tabindex=0,
                    role="button",
                    aria_label=names[k],
                )
            )
        return rings
