"""The student's own line. Each of its two rings slides along a rail of stops, and Python scores every pair.

The axes `left` and `right` are the rings' stops. `tried` is 1 once a ring has moved, and `holding` from then
until the next step, while the residuals on screen are that line's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...language.numbers import fixed, num
from ...models.linear import LinearModel
from ...models.lines import Lines, through, turning
from ...scene.chart import Chart, Span, span
from ...scene.controls import moves
from ...scene.markup import Markup, Sliding, by, el

STOPS = 64  # about four pixels apart
BAR = 190  # pixels for SST


def spans(model: LinearModel) -> tuple[Span, Span]:
    return span(model.design.features[0].x, pad=0.1), span(model.design.y, pad=0.2)


def readings(lines: Lines) -> dict[str, tuple[np.ndarray, Callable[[float], Markup]]]:
    """What is shown of a line, and how it is written."""
    return {
        "intercept": (lines.intercept, num),
        "slope": (lines.slope, num),
        "sse": (lines.sse, num),
        "rmse": (lines.rmse, num),
        "r2": (lines.r2, fixed),
        "bar": (BAR * lines.sse / lines.best.sst, round),
    }


@dataclass(frozen=True, eq=False)
class Rails:
    x: np.ndarray  # of the two rails
    stops: np.ndarray  # [rail, stop]: a height, from the highest down

    @classmethod
    def on(cls, model: LinearModel) -> "Rails":
        """The stops fill the chart, and the best line passes through one on each rail, so it can be found."""
        (first, last), (low, high) = spans(model)
        x, gap = first + np.array([0.14, 0.86]) * (last - first), (high - low) / STOPS
        best = turning(model, 1).heights(x)[-1]
        top = best + gap * np.floor((high - best) / gap)
        return cls(x, top[:, None] - gap * np.arange(STOPS))

    def line(self, model: LinearModel, left: int, right: int) -> tuple[float, float]:
        chosen = through(model, self.x, self.stops[0, left], self.stops[1, right])
        return float(chosen.intercept), float(chosen.slope)

    def defaults(self, steps: Lines, scored: bool) -> dict[str, Markup]:
        """Where the rings are until they are moved and, if `scored`, the readings for every pair of stops."""
        nearest = np.abs(steps.heights(self.x)[:, :, None] - self.stops).argmin(axis=2)
        found = {side: by("step", nearest[:, k].tolist()) for k, side in enumerate(("left", "right"))}
        every = through(steps.best, self.x, self.stops[0][:, None], self.stops[1][None, :])
        for name, (values, write) in readings(every).items():
            rows = (by("right", map(write, row)) for row in values.tolist())
            found[f"your_{name}"] = by("left", rows) if scored else 0 if name == "bar" else "…"
        return found

    def heights(self, chart: Chart, x: np.ndarray) -> Sliding:
        """The line's pixel heights above these pixels of x."""
        (first, last), pixels = chart.x(self.x), chart.y(self.stops[:, :2])
        share, gap = (x - first) / (last - first), pixels[0, 1] - pixels[0, 0]
        start = (1 - share) * pixels[0, 0] + share * pixels[1, 0]
        return Sliding(start, {"left": (1 - share) * gap, "right": share * gap})

    def rings(self, chart: Chart, steps: Lines) -> list[Markup]:
        names = ["The line's left end", "The line's right end"]
        rings = []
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
                    by("tried", [el(f"circle.ring.thick.{look}", r=7.5) for look in ("model", "yours")]),
                    transform=by("tried", [on_steps, on_stops]),
                    data_scrub=side,
                    data_stops=" ".join(map(str, stops)),
                    data_vertical="",
                    data_set=by(other, (moves(**{other: stop}, tried=1, holding=1) for stop in range(STOPS))),
                    tabindex=0,
                    role="button",
                    aria_label=f"{names[k]}. Drag it, or use the arrow keys.",
                )
            )
        return rings
