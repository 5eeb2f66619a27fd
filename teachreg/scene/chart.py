"""Scales, axes and marks for a panel with an x and a y."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..language.messages import say
from ..language.numbers import dates, to_scale
from ..language.width import width_of
from .lettering import SMALL, label
from .markup import Element, Markup, el, live
from .panels import NARROW, TALL, picture

ROUNDING = 1e-13  # values that differ by less than this share of their size are one value
Span = tuple[float, float]
# The dots of each class have their own shape as well as their own colour.
SHAPES = ["h0", "m-2.6 2h5.2l-2.6-4.6z", "m-2-2h4v4h-4z", "m0-3l3 3l-3 3l-3-3z", "m-2.6-2h5.2l-2.6 4.6z"]


def span(*values: Any, pad: float = 0.06) -> Span:
    """From the least to the greatest of some numbers or arrays, with a margin."""
    low, high = min(float(np.min(v)) for v in values), max(float(np.max(v)) for v in values)
    margin = (high - low) * pad if high - low > ROUNDING * abs(high) else abs(high) / 10 or 1
    return low - margin, high + margin


def thin(n: int, most: int) -> np.ndarray:
    """Which of n rows to draw: all, or always the same random few."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))


@dataclass(frozen=True)
class Scale:
    """Maps the data from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: Any) -> Any:
        pixels = self.start + (value - self.low) * ((self.end - self.start) / (self.high - self.low))
        return (
            np.clip(pixels, -99999, 99999)
            if isinstance(pixels, np.ndarray)
            else max(-99999, min(float(pixels), 99999))
        )

    def invert(self, pixels: Any) -> Any:
        return self.low + (pixels - self.start) * ((self.high - self.low) / (self.end - self.start))

    def listed(self) -> list[float]:
        """For the player."""
        return [float(value) for value in (self.start, self.end, self.low, self.high)]


def ticks(
    low: float, high: float, most: int, whole: bool = False, dated: bool = False
) -> list[tuple[float, str]]:
    """At most about `most` round values and their labels."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    gap = max(next(power * k for k in (1, 2, 5, 10) if (high - low) / (power * k) <= most), whole)
    write = dates(high - low) if dated else to_scale(gap * 1.001, 1)
    return [(k * gap, write(k * gap)) for k in range(math.ceil(low / gap), math.floor(high / gap) + 1)]


@dataclass(frozen=True)
class Chart:
    x_span: Span
    y_span: Span
    x_label: str
    y_label: str
    width: int = NARROW
    height: int = TALL
    right: float = 12  # the margin, which may hold labels
    counts: bool = False  # x takes whole numbers only
    x_names: Sequence[str] | None = None  # names at 0, 1, 2, ... in place of numbers
    y_names: Sequence[str] | None = None
    x_dated: bool = False  # the values are days since 1970
    y_dated: bool = False
    square: bool = False  # widen x so that a unit is as long as y's

    @cached_property
    def _y_ticks(self) -> Sequence[tuple[float, str]]:
        if self.y_names is None:
            return ticks(*self.y_span, max(3, self.height // 34), dated=self.y_dated)
        return list(enumerate(self.y_names))[:: math.ceil(len(self.y_names) * 13 / (self.height - 48)) or 1]

    @cached_property
    def x(self) -> Scale:
        widest = max((width_of(text, SMALL) for _, text in self._y_ticks), default=0)
        left = round(max(42, 26 + (widest if self.y_names is None else min(widest, 60))))
        low, high = self.x_span
        if self.square:
            extra = (high - low) * ((self.width - self.right - left) / (self.y.start - self.y.end) - 1) / 2
            low, high = low - extra, high + extra
        return Scale(low, high, left, self.width - self.right)

    @cached_property
    def y(self) -> Scale:
        return Scale(*self.y_span, self.height - 38, 10)

    def frame(self) -> Element:
        """The grid, the ticks and the names of the axes."""
        x, y = self.x, self.y
        across = ticks(x.low, x.high, max(5, int(x.end - x.start) // 40), self.counts, self.x_dated)
        widest = max((width_of(text, SMALL) for _, text in across), default=0)
        if len(across) > 1:  # long numbers get every second or third tick
            across = across[:: math.ceil((widest + 6) / (x(across[1][0]) - x(across[0][0])))]
        if self.x_names is not None:
            across = []
        grid = [f"M{x(v):.1f} {y.end}V{y.start}" for v, _ in across]
        grid += [f"M{x.start} {y(v):.1f}H{x.end}" for v, _ in self._y_ticks]
        across = [(v, text) for v, text in across if width_of(text, SMALL) / 2 < min(x(v), self.width - x(v))]
        return el(
            "g",
            el("path.grid", d="".join(grid)),
            el("path.axis", d=f"M{x.start} {y.end}V{y.start}H{x.end}"),
            *(label(text, x(v), y.start + 14, "small.muted") for v, text in across),
            self.names_below(self.x_names or []),
            *(
                label(text, x.start - 5, y(v) + 3.5, "small.muted", "end", x.start - 24)
                for v, text in self._y_ticks
            ),
            label(self.x_label, (x.start + x.end) / 2, self.height - 7, room=x.end - x.start),
            self.y_label
            and label(
                self.y_label, -(y.start + y.end) / 2, 12, room=y.start - y.end, transform="rotate(-90)"
            ),
            aria_hidden="true",
        )

    def names_below(self, names: Sequence[str]) -> Element:
        unit = (self.x.end - self.x.start) / (self.x.high - self.x.low)
        skip = math.ceil(min(28, max((width_of(name, SMALL) for name in names), default=0) + 4) / unit)
        shown = list(enumerate(names))[skip // 2 : len(names) - skip // 2 : skip]
        return el(
            "g",
            *(label(n, self.x(k), self.y.start + 14, "small.muted", room=unit * skip - 3) for k, n in shown),
        )

    def inside(self, *marks: Markup, until: Markup = None) -> Element:
        """Marks that are cut off at the axes, or at the pixel `until` from the left one."""
        x, y = self.x, self.y
        moved = el("g", *marks, transform=f"translate({-x.start} {-y.end})")
        return el(
            "svg",
            moved,
            x=x.start,
            y=y.end,
            width=x.end - x.start if until is None else until,
            height=y.start - y.end,
        )

    def points(self, x: Any, y: Any, form: str = "%.1f %.1f") -> list[str]:
        """Each point in pixels, as "x y"."""
        across, up = self.x(np.asarray(x, float)), self.y(np.asarray(y, float))
        return list(map(form.__mod__, zip(across.tolist(), up.tolist(), strict=True)))

    def line(self, x: Any, y: Any) -> str:
        return "M" + "L".join(self.points(x, y)) if len(x) else ""

    def places(self, x: Any, y: Any) -> list[str]:
        """A transform to each point."""
        return [f"translate({point})" for point in self.points(x, y)]

    def dots(self, x: Any, y: Any, style: str = "data", kind: int | None = None, size: str = "") -> Element:
        """All the points in one path, which a browser draws far faster than a circle each."""
        shape = SHAPES[(kind or 0) % len(SHAPES)]
        d = "M" + f"{shape}M".join(self.points(x, y, "%.0f %.0f")) + shape if len(x) else ""
        colour = style if kind is None else f"c{kind % 8}"
        return el(f"path.{'dots' if shape == 'h0' else 'shapes'}.{colour}.{size}".rstrip("."), d=d)

    def level(self, y: float, style: str = "baseline.dashed") -> Element:
        """A horizontal line."""
        return el(f"path.line.{style}", d=f"M{self.x.start} {self.y(y):.1f}H{self.x.end}")

    def drag(self, ask: str, **details: Any) -> str:
        """The value of `data_drag`: on release, `answer_<ask>` gets these details and the new x and y."""
        return f"{json.dumps({'ask': ask, 'handle': ask, **details})[:-1]}, {self._scales}}}"

    @cached_property
    def _scales(self) -> str:
        return f'"x": {self.x.listed()}, "y": {self.y.listed()}'

    def plane(self, ask: str, **details: Any) -> Element:
        """Makes the whole chart clickable: the handle called `ask` jumps there, and the kernel is told."""
        x, y = self.x, self.y
        box = {"x": x.start, "y": y.end, "width": x.end - x.start, "height": y.start - y.end}
        return el("rect.plane", **box, data_drag=self.drag(ask, **details))

    def handle(self, ask: str, name: str, place: Markup, *marks: Markup, **details: Any) -> Element:
        return grip(name, live(details.get("handle", ask), place), self.drag(ask, **details), *marks)

    def picture(self, *marks: Markup) -> Element:
        return picture(self.width, self.height, self.frame(), *marks)


def grip(name: str, place: Markup, drag: Markup, *marks: Markup) -> Element:
    """Something to drag, or to move with the arrow keys."""
    spoken = say("{thing}. Drag it, or use the arrow keys.", thing=name)
    button: dict[str, Markup] = {"tabindex": 0, "role": "button", "aria_label": spoken}
    return el("g.handle", el("circle.grip", r=13), *marks, transform=place, data_drag=drag, **button)
