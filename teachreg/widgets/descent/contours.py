"""The map of J over a line's intercept and slope, with the path of θ on it."""

from typing import NamedTuple

import numpy as np

from ...data.design import Design
from ...language.messages import say, sentences
from ...language.width import width_of
from ...scene.chart import Chart, span
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Panel, panel
from ...scene.quiz import Question
from .narration import about_shape
from .runs import DIAMOND, WIDTH, BowlPicture, Run, Trace, aside, drawn_in, minimum_at, text_while, walk

RING_POINTS = 73  # one every 5°
MARGIN = 0.12  # keeps the start in sight when the axes are made square
TO_SCALE = 20  # a ravine that is longer for its width would be too thin to see, so it is drawn wider
ARROW = "M7 0H29M23 -4.5L30 0L23 4.5"
POINTER = "M7 0L-6 -6.5L-3 0L-6 6.5z"  # at the edge of the map, towards what has left it
POINTER_ROOM = 9  # pixels


class Places(NamedTuple):
    """Where some θs are drawn. One that is off the map is put where the way to it meets the edge."""

    pixels: np.ndarray
    off: np.ndarray
    bearings: np.ndarray  # from the minimum, in degrees


def axis_names(design: Design) -> tuple[str, str]:
    if design.features[0].levels:
        return say("θ₀ (intercept)"), f"θ₁ ({design.names[1]})"
    return say("θ₀ (intercept)"), say("θ₁ (slope)")


class Contours(BowlPicture):
    def panel(self) -> Panel:
        surface, reach = self.surface, self._reach()
        in_sight = np.vstack([self._ring(1.25 * reach), self.start])
        spans = np.array([span(values, pad=MARGIN) for values in in_sight.T])
        to_scale = surface.elongation <= TO_SCALE
        if to_scale:  # or a ravine along an axis would look round
            spans = spans.mean(axis=1, keepdims=True) + np.ptp(spans, axis=1).max() * np.array([-0.5, 0.5])
        self.chart = chart = Chart(
            (spans[0, 0], spans[0, 1]),
            (spans[1, 0], spans[1, 1]),
            *axis_names(self.design),
            WIDTH,
            self.height,
            square=to_scale,
        )
        rings = [el("path.wash.data", d=chart.line(*self._ring(reach * k / 5).T)) for k in range(1, 10)]
        best, first = chart.places(*np.array([surface.minimum, self.start]).T)
        drawn = chart.picture(
            chart.inside(*rings),
            None if self.questions else self._key(),
            minimum_at(best),
            self.start_pin(first),
            chart.inside(self.marks_by_alpha()),
            *map(self._guess, self.questions),
        )
        shape = sentences(about_shape(self.first), None if to_scale else say("The axes' scales differ."))
        return panel(say("Contours of J"), drawn, aside(shape, self.start_hint()))

    def _ring(self, radius: float) -> np.ndarray:
        return self.surface.contour(radius, RING_POINTS)

    def _reach(self) -> float:
        """The radius that sets the axes, which hold still unless the start is out of sight."""
        reach, away = self.surface.typical_radius, np.abs(self.start - self.surface.minimum)
        while (away > np.ptp(self._ring(reach), axis=0)).any():
            reach *= 1.5
        return reach

    def _key(self) -> Markup:
        words = say("downhill") if self.first.is_batch else say("downhill for this batch")
        return label(f"→ {words}", self.chart.x.end - 4, 22, "small.halo.error", "end")

    def marks(self, run: Run) -> Markup:
        extent = np.ptp([self.chart.x_span, self.chart.y_span], axis=1)
        marks: list[Markup] = []
        for trace in run.traces:
            points = self.chart.points(*drawn_in(trace.theta, self.surface.minimum, extent).T)
            arrow = self._arrow(run) if run.preview and not trace.is_yours else None
            marks.append(walk(run, trace, points, arrow))
            marks.append(self._pointer(trace))
        return el("g", *marks, pointer_events="none")

    def _arrow(self, run: Run) -> Markup:
        downhill = -run.right.path.slope[: run.right.last_step + 1]
        # Unwrapped, so that the arrow glides round the short way.
        angles = (
            np.unwrap(np.nan_to_num(_bearings(self._in_pixels(downhill))), period=360).round().astype(int)
        )
        turn = by("step", (f"rotate({angle})" for angle in angles.tolist()))
        tooltip = el("title", say("Downhill: minus the gradient"))
        return during(
            0, run.right.converged_at, el("path.line.glide.error", tooltip, d=ARROW, transform=turn)
        )

    def _in_pixels(self, moves: np.ndarray) -> np.ndarray:
        scales = self.chart.x, self.chart.y
        return moves * [(scale.end - scale.start) / (scale.high - scale.low) for scale in scales]

    def _places(self, thetas: np.ndarray) -> Places:
        x, y, best = self.chart.x, self.chart.y, self.surface.minimum
        centre, away = np.array([x(best[0]), y(best[1])]), self._in_pixels(thetas - best)
        room = np.where(away > 0, [x.end, y.start] - centre, centre - [x.start, y.end])
        off = (np.abs(away) > room).any(axis=1)
        too_far = (np.abs(away) / np.maximum(room - POINTER_ROOM, 1)).max(axis=1)
        return Places(centre + away / np.where(off, too_far, 1)[:, None], off, _bearings(away))

    def _pointer(self, trace: Trace) -> Markup:
        """At the steps where θ has left the map, a marker at its edge."""
        pixels, off, bearings = self._places(trace.theta)
        if not off.any():
            return None
        words, height = say("θ is off the map"), 22
        if trace.is_yours:
            words, height = say("your θ is off the map"), 36
        places = [
            f"translate({x:.1f} {y:.1f}) rotate({bearing:.0f})" if is_off else None
            for (x, y), is_off, bearing in zip(pixels.tolist(), off.tolist(), bearings.tolist(), strict=True)
        ]
        return el(
            f"g.{trace.colour}",
            el("path.mark", d=text_while(off, POINTER), transform=by("step", places)),
            label(text_while(off, words), self.chart.x.start + 5, height, "small.halo", "start"),
        )

    def _guess(self, question: Question) -> Markup:
        marks, chart = [], self.chart
        places = self._places(np.array([guess.place for guess in question.guesses]))
        for (x, y), is_off, bearing in zip(*places, strict=True):
            shape, words, turn = DIAMOND, say("your guess"), 0
            if is_off:
                shape, words, turn = POINTER, say("your guess, off the map"), bearing
            half = width_of(words, SMALL) / 2 + 3
            across = float(np.clip(x, chart.x.start + half, chart.x.end - half))
            mark = el("path.fill", d=shape, transform=f"translate({x:.1f} {y:.1f}) rotate({turn:.0f})")
            height = y - 11 if y > chart.y.end + 48 else max(y + 19, chart.y.end + 40)  # below the map's keys
            marks.append(el("g.yours", mark, label(words, across, float(height), "small.halo")))
        return during(question.step + 1, question.step + 2, by(question.axis, [None, *marks]))


def _bearings(pixels: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan2(pixels[:, 1], pixels[:, 0]))
