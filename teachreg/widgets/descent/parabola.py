"""J with one parameter: a parabola, its tangent at θ, and the step that the tangent gives."""

from itertools import pairwise

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...scene.chart import Chart, span
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Panel, panel
from ...scene.quiz import Question
from .narration import about_shape
from .runs import DIAMOND, WIDTH, BowlPicture, Run, Trace, aside, drawn_in, minimum_at, text_while, walk

POINTS = 61
BEYOND_START = 1.3  # how far the picture reaches from the minimum, against the start
BELOW, ABOVE = 0.2, 0.15  # room for words, as shares of the parabola's height
TANGENT = "M-60 0H60"
HEAD = 6  # of the step's arrow, in pixels
KEYS = 22, 36, 50, 64  # the heights of the lines of words in the parabola's mouth


class Parabola(BowlPicture):
    def panel(self) -> Panel:
        surface = self.surface
        reach = BEYOND_START * max(surface.typical_radius, surface.radius(self.start))
        high, low, _ = surface.contour(reach, 3)
        thetas = np.linspace(low, high, POINTS)
        costs = surface.costs(thetas)
        least, top = span(costs, pad=0)
        up = least - BELOW * (top - least), top + ABOVE * (top - least)
        self.chart = chart = Chart(span(thetas, pad=0.08), up, "θ₀", say("cost J"), WIDTH, self.height)
        self.centre = (chart.x.start + chart.x.end) / 2
        marked = np.array([surface.minimum, self.start])
        best, first = chart.places(marked[:, 0], surface.costs(marked))
        drawn = chart.picture(
            el("path.line.data", d=chart.line(thetas[:, 0], costs)),
            minimum_at(best),
            self.start_pin(first),
            self.marks_by_alpha(),
            *map(self._guess, self.questions),
        )
        return panel(say("J and its tangent"), drawn, aside(about_shape(self.first), self.start_hint()))

    def _pixels(self, thetas: np.ndarray) -> np.ndarray:
        """The point on the parabola above each θ."""
        chart = self.chart
        near = drawn_in(thetas, self.surface.minimum, np.ptp(chart.x_span))
        return np.column_stack([chart.x(near[:, 0]), chart.y(self.surface.costs(near))])

    def _is_off(self, pixels: np.ndarray) -> np.ndarray:
        return pixels[:, 1] < self.chart.y.end

    def marks(self, run: Run) -> Markup:
        walks, words = [], [self._slope(run), self._step_size(run) if run.preview else None]
        for trace in run.traces:
            pixels = self._pixels(trace.theta)
            points = [f"{x:.1f} {y:.1f}" for x, y in pixels.tolist()]
            tangent = None if trace.is_yours else self._tangent(run)
            walks.append(walk(run, trace, points, tangent, "line.thin"))
            words.append(self._whereabouts(trace, pixels))
        step = self._step(run) if run.preview else None
        return el("g", self.chart.inside(step, *walks), *words, pointer_events="none")

    def _tangent(self, run: Run) -> Markup:
        x, y = self.chart.x, self.chart.y
        stretch = (y.end - y.start) / (y.high - y.low) * (x.high - x.low) / (x.end - x.start)
        angles = np.degrees(np.arctan(np.nan_to_num(run.right.working.slope[:, 0]) * stretch))
        turn = by("step", (f"rotate({angle:.1f})" for angle in angles.tolist()))
        return el("path.line.glide.error", d=TANGENT, transform=turn)

    def _step(self, run: Run) -> Markup:
        """An arrow across to the next θ, and a line from its tip to the parabola."""
        pixels = self._pixels(np.nan_to_num(run.right.working.theta)).tolist()
        arrows, drops = [], []
        for (x, y), (next_x, next_y) in pairwise(pixels):
            head = max(-HEAD, min(next_x - x, HEAD))
            barbs = f"m{-head:.0f} {-head * 0.6:.0f}L{next_x:.1f} {y:.1f}l{-head:.0f} {head * 0.6:.0f}"
            arrows.append(f"M{x:.1f} {y:.1f}H{next_x:.1f}{barbs}")
            drops.append(f"M{next_x:.1f} {y:.1f}V{next_y:.1f}")
        return el(
            "g.model",
            el("path.line.dashed.glide", d=by("step", drops)),
            el("path.line.glide", d=by("step", arrows)),
        )

    def _slope(self, run: Run) -> Markup:
        slopes = map(num, run.right.working.slope[:, 0].tolist())
        if run.right.is_batch:
            texts = [say("tangent's slope = {slope}", slope=slope) for slope in slopes]
        else:
            texts = [say("this batch's slope = {slope}", slope=slope) for slope in slopes]
        return label(by("step", texts), self.centre, KEYS[0], "small.halo.error")

    def _step_size(self, run: Run) -> Markup:
        steps = run.right.working.step[:, 0].tolist()
        texts = (say("step = −α × slope = {step}", step=num(step)) for step in steps)
        return label(by("step", texts), self.centre, KEYS[1], "small.halo.model")

    def _whereabouts(self, trace: Trace, pixels: np.ndarray) -> Markup:
        words, height = say("θ is off the chart"), KEYS[2]
        if trace.is_yours:
            words, height = say("your θ is off the chart"), KEYS[3]
        return label(
            text_while(self._is_off(pixels), words), self.centre, height, f"small.halo.{trace.colour}"
        )

    def _guess(self, question: Question) -> Markup:
        pixels, marks = self._pixels(np.array([guess.place for guess in question.guesses])), []
        for (x, y), is_off in zip(pixels.tolist(), self._is_off(pixels), strict=True):
            words = say("◆ your guess is off the chart") if is_off else say("◆ your guess")
            mark = None if is_off else el("path.fill", d=DIAMOND, transform=f"translate({x:.1f} {y:.1f})")
            marks.append(el("g.yours", mark, label(words, self.centre, KEYS[1], "small.halo")))
        return during(question.step + 1, question.step + 2, by(question.axis, [None, *marks]))
