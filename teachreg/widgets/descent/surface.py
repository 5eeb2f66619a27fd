"""J as a surface over a line's intercept and slope: each contour at its height, and the path down them."""

from dataclasses import replace

import numpy as np

from ...language.messages import say
from ...language.width import width_of
from ...scene.chart import span, ticks
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, el
from ...scene.panels import Panel, panel, picture
from .contours import axis_names
from .narration import about_shape
from .runs import WIDTH, BowlPicture, Run, aside, drawn_in, minimum_at, start_at, text_while, walk

RINGS, RING_POINTS = 8, 73
RIB_EVERY, RIB_POINTS = 4, 17  # a rib runs from the minimum up through every so many points of the rim
BEYOND_START = 1.15  # the rim's radius, against the start's
# The view, in pixels: the floor's front edge falls a little to the right, and its side edges run back and up.
FRONT_FALL, BACK = 12, (44, -62)
FOOT, HEADROOM = 48, 18  # under the floor's front left corner; above its far one, lifted to the rim


def _line(pixels: np.ndarray) -> str:
    return "M" + "L".join(_points(pixels))


def _points(pixels: np.ndarray) -> list[str]:
    return [f"{x:.1f} {y:.1f}" for x, y in pixels.tolist()]


def _widest(numbers: list[tuple[float, str]]) -> float:
    return max((width_of(text, SMALL) for _, text in numbers), default=0)


class Landscape(BowlPicture):
    def panel(self) -> Panel:
        surface = self.surface
        reach = BEYOND_START * max(surface.typical_radius, surface.radius(self.start))
        rim = surface.contour(reach, RING_POINTS)
        self.levels = span(self.first.least_cost, surface.costs(rim), pad=0)
        across, deep = (span(column, pad=0) for column in rim.T)
        self.spans = np.array([across, deep])
        self.ticks = ticks(*across, 5), ticks(*deep, 4), ticks(*self.levels, 5)
        left, right = max(_widest(self.ticks[2]) + 8, 22), _widest(self.ticks[1]) + 8
        self.corner = np.array([left, self.height - FOOT])
        self.along = WIDTH - left - right - BACK[0], FRONT_FALL
        self.tall = self.corner[1] + BACK[1] - HEADROOM

        rings = [surface.contour(reach * k / RINGS, RING_POINTS) for k in range(RINGS, 0, -1)]
        ribs = [np.linspace(surface.minimum, top, RIB_POINTS) for top in rim[:-1:RIB_EVERY]]
        best, first = _points(self._on_surface(np.array([surface.minimum, self.start])))
        drawn = picture(
            WIDTH,
            self.height,
            self._frame(),
            el("path.line.thin.pale", d="".join(_line(self._on_floor(ring)) for ring in rings[::2])),
            *(el("path.wash.data", d=_line(self._on_surface(ring))) for ring in rings),
            el("path.line.thin.ghost.data", d="".join(_line(self._on_surface(rib)) for rib in ribs)),
            el("path.line.thin.data", d=_line(self._on_surface(rim))),
            minimum_at(f"translate({best})"),
            start_at(f"translate({first})"),
            el("svg", self.marks_by_alpha(), width=WIDTH, height=self.height),
        )
        return panel(say("Surface"), drawn, aside(about_shape(self.first)))

    def _on_floor(self, thetas: np.ndarray) -> np.ndarray:
        low, high = self.spans.T
        return self.corner + (thetas - low) / (high - low) @ np.array([self.along, BACK])

    def _lift(self, costs: np.ndarray) -> np.ndarray:
        """The move in pixels from the floor, which is at the least cost, up to each cost."""
        least, top = self.levels
        return np.outer((costs - least) / (top - least), (0, -self.tall))

    def _on_surface(self, thetas: np.ndarray) -> np.ndarray:
        return self._on_floor(thetas) + self._lift(self.surface.costs(thetas))

    def _frame(self) -> Markup:
        """The floor with an axis along two of its edges, and the axis of J upright at its corner."""
        (left, right), (front, back) = self.spans.tolist()
        floor = self._on_floor(np.array([[left, front], [right, front], [right, back], [left, back]]))
        grid, numbers = [], []
        across = self.ticks[0]
        if len(across) * (_widest(across) + 8) > 0.8 * self.along[0]:  # long numbers get every second tick
            across = across[1::2]
        for value, text in across:
            ends = self._on_floor(np.array([[value, front], [value, back]]))
            grid.append(_line(ends))
            numbers.append(label(text, ends[0, 0], ends[0, 1] + 14, "small.muted"))
        for value, text in self.ticks[1]:
            ends = self._on_floor(np.array([[right, value], [left, value]]))
            grid.append(_line(ends))
            numbers.append(label(text, ends[0, 0] + 6, ends[0, 1] + 8, "small.muted", "start"))
        for value, text in self.ticks[2]:
            ((x, y),) = self.corner + self._lift(np.array([value]))
            grid.append(f"M{x - 3} {y:.1f}h3l{BACK[0]} {BACK[1]}l{self.along[0]} {self.along[1]}")
            numbers.append(label(text, x - 5, y + 3.5, "small.muted", "end"))
        (x, y), (intercept, slope) = self.corner.tolist(), axis_names(self.design)
        return el(
            "g",
            el("path.shade", d=_line(floor)),
            el("path.grid", d="".join(grid)),
            el("path.axis", d=f"{_line(floor)}zv{-self.tall}"),
            *numbers,
            label(intercept, WIDTH / 3, self.height - 7),
            label(slope, WIDTH - 2, self.height - 7, anchor="end", room=130),
            label(say("cost J"), 2, y - self.tall - 12, "halo", "start"),
            aria_hidden="true",
        )

    def marks(self, run: Run) -> Markup:
        marks: list[Markup] = []
        for trace in run.traces:
            near = drawn_in(trace.theta, self.surface.minimum, np.ptp(self.spans, axis=1))
            pixels = drawn_in(self._on_surface(near), self.corner, WIDTH)
            is_off = (pixels < 0).any(axis=1) | (pixels[:, 0] > WIDTH)
            words, height = say("↑ θ is off the picture"), 11
            if trace.is_yours:
                words, height = say("↑ your θ is off the picture"), 25
            # Whole pixels, and no preview: a third copy of every run would swell a saved page.
            points = [f"{x:.0f} {y:.0f}" for x, y in pixels.tolist()]
            marks.append(walk(replace(run, preview=False), trace, points))
            marks.append(
                label(text_while(is_off, words), WIDTH - 4, height, f"small.halo.{trace.colour}", "end")
            )
        return el("g", *marks)
