"""A chart whose x is λ on a log scale, with a cursor that the hand can drag."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...language.numbers import num
from ...language.width import width_of
from ...models.shrinkage_steps import Walk
from ...scene.chart import Chart
from ...scene.lettering import SMALL, label
from ...scene.markup import Element, Markup, by, el


@dataclass(frozen=True)
class Ruler:
    walk: Walk
    chart: Chart  # whose x is log₁₀ λ, with no ticks of its own

    @cached_property
    def logs(self) -> np.ndarray:
        """Of every λ on the grid."""
        return np.log10(self.walk.search.path.penalties)

    @cached_property
    def stops(self) -> list[float]:
        """The pixel of each step."""
        return self.chart.x(self.logs[[step.k for step in self.walk.steps]]).round(1).tolist()

    def ticks(self) -> Element:
        """At the powers of ten, or in a short range at their round multiples too."""
        low, high, x, y = self.logs[-1], self.logs[0], self.chart.x, self.chart.y
        multiples = (1,) if high - low > 2.2 else (1, 2, 5) if high - low > 0.8 else range(1, 10)
        values = [m * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for m in multiples]
        shown = [(x(math.log10(value)), num(value)) for value in values if low <= math.log10(value) <= high]
        labels, free = [], 0.0
        for at, text in shown:
            half = width_of(text, SMALL) / 2
            if free <= at - half and at + half < self.chart.width:
                labels.append(label(text, at, y.start + 14, "small.muted"))
                free = at + half + 6
        grid = "".join(f"M{at:.1f} {y.end}V{y.start}" for at, _ in shown)
        return el("g", el("path.grid", d=grid), *labels, aria_hidden="true")

    def so_far(self, *marks: Markup) -> Element:
        """The marks, up to the step's λ."""
        return self.chart.inside(
            *marks, until=by("step", (round(x - self.chart.x.start, 1) for x in self.stops))
        )

    def dot(self, look: str, values: np.ndarray, r: float = 4.5) -> Element:
        """A dot that follows a curve, which has a value for each λ on the grid."""
        on = [step.k for step in self.walk.steps]
        return el(
            f"circle.mark.glide.{look}",
            r=r,
            transform=by("step", self.chart.places(self.logs[on], values[on])),
        )

    def cursor(self, movable: bool) -> Element:
        y = self.chart.y
        knob = el("path.mark", d="M-2 -5v10l-7 -5zM2 -5v10l7 -5z", transform=f"translate(0 {y.start - 8})")
        line = el("path.line.thin", d=f"M0 {y.end}V{y.start}")
        places = by("step", (f"translate({x})" for x in self.stops))
        return el("g.muted.glide", line, knob if movable else None, transform=places)

    def surface(self) -> Element:
        """A press or a drag anywhere on the chart moves λ."""
        x, y = self.chart.x, self.chart.y
        plane = el("rect.plane", x=x.start, y=y.end, width=x.end - x.start, height=y.start - y.end)
        return el("g", plane, data_scrub="step", data_stops=" ".join(map(str, self.stops)))
