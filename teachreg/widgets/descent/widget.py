"""GradientDescent: a run for every stop of the α slider, raw and standardised, in one scene."""

import io
from bisect import bisect_left
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...data import checks
from ...data.design import make_design
from ...data.options import made_from
from ...errors import InputTypeError
from ...language.numbers import num
from ...models.descent import Descent, DescentOptions, Surface
from ...models.linear import factored
from ...models.student import StudentError
from ...player.widget import View
from ...scene.controls import slider, switch
from ...scene.layout import Offer, Scene, panel
from ...scene.markup import Markup, by, during, el, position
from ..quiz import QuizWidget
from ..words import note
from . import narration as words
from . import rule as descent_rule
from .panels import Contours, CostCurve, DataLine, Paths, Predictions, Run

MAX_STEPS = 5_000
# The stops of the slider, as shares of the stability limit: from crawling to diverging.
SHARES = [0.0005, 0.0015, 0.005, 0.015, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.95, 1.06, 1.25]
FEWER_SHARES = [0.005, 0.05, 0.25, 0.5, 0.95, 1.06]


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentView(View, DescentOptions):
    gradient: Callable[..., Any] | None = None
    quiz: bool = False


class GradientDescent(QuizWidget[DescentView, Descent]):
    """Step through gradient descent. It takes the options of `gradient_descent`.

    `gradient(X, y, theta)` is the student's own gradient, whose path is drawn beside the right one and kept
    as `yours`. `quiz=True` asks where θ lands before each of the first steps.
    """

    CONTROLS, KERNEL_CONTROLS = ("alpha", "standardize"), ("start",)

    @made_from(DescentView)
    def __init__(self, options: DescentView) -> None:
        checks.whole("steps", options.steps, 1, MAX_STEPS)
        standard = Surface(design := make_design(options.formula, options.data), factored(design), True)
        self._surfaces = [replace(standard, standardize=False), standard]
        self._ladder: list[list[float]] = [[], []]  # the slider's stops on each surface
        super().__init__(options)

    def compute(self, o: DescentView, gradient: Any = None) -> Descent:
        checks.whole("steps", o.steps, 1, MAX_STEPS)
        if not (o.gradient is None or callable(o.gradient)):
            raise InputTypeError("gradient is a function of (X, y, theta). Pass its name, with no brackets.")
        surface = self._surfaces[checks.one_of("standardize", o.standardize, (True, False))]
        return surface.descend(o.alpha, o.steps, o.start, o.batch_size, o.seed, gradient)

    @property
    def yours(self) -> Descent | None:
        """The run that the student's `gradient` gives, unless it fails."""
        return self._attempt(self._options)[0]

    def _attempt(self, o: DescentView) -> tuple[Descent | None, str]:
        try:
            with redirect_stdout(io.StringIO()):  # a print inside it would be repeated thousands of times
                return None if o.gradient is None else self.compute(o, o.gradient), ""
        except StudentError as error:
            return None, str(error)

    def _at(self, o: DescentView, scaled: int, stop: int) -> dict[str, Any]:
        """The options at one position of the two controls. The start stays the same line."""
        start = o.start
        if start is not None and scaled != o.standardize:
            coef = self._surfaces[o.standardize].to_coef(np.array(start, float))
            start = tuple(self._surfaces[scaled].from_coef(coef).tolist())
        return {"alpha": self._ladder[scaled][stop], "standardize": bool(scaled), "start": start}

    def scrubbed(self, axes: dict[str, int]) -> dict[str, Any]:
        at = self._at(self._options, axes["scaled"], axes["alpha"])
        return (
            {} if (at["alpha"], at["standardize"]) == (self._options.alpha, self._options.standardize) else at
        )

    def answer_start(self, message: dict[str, Any]) -> None:
        self.update(start=(message["x"], message["y"]))

    def _set_ladder(self, result: Descent, o: DescentView) -> None:
        """Choose the stops. The user's own α takes the place of the nearest one."""
        n = result.n
        rows = result.batch_size if result.batch_size < n or o.gradient else 0
        work = o.steps * (1 + bool(o.gradient) + rows * len(result.surface.minimum) / 5000)
        shares = np.array(SHARES if work <= 600 else FEWER_SHARES if work <= 3000 else [1.0])
        if o.alpha in self._ladder[o.standardize] and len(shares) == len(self._ladder[0]):
            return
        own = result.alpha / result.limit
        nearest = np.argmin(np.abs(np.log(shares) - np.log(own)))
        shares[nearest] = own
        self._ladder = [
            [float(f"{share * surface.limit:.2g}") for share in shares.tolist()] for surface in self._surfaces
        ]
        self._ladder[o.standardize][nearest] = o.alpha

    def draw(  # type: ignore[override]
        self, result: Descent, o: DescentView, offer: Offer
    ) -> Scene:
        self._set_ladder(result, o)
        design, scaled, stop = result.design, int(o.standardize), self._ladder[o.standardize].index(o.alpha)
        sliding, switching = (
            "alpha" in offer and len(self._ladder[0]) > 1 and not o.quiz,
            "standardize" in offer and not o.quiz,
        )
        modes = [0, 1] if switching and offer.whole else [scaled]
        stops = range(len(self._ladder[0])) if sliding and offer.whole else [stop]
        self._questions = descent_rule.questions(result) if o.quiz else []

        def run(mode: int, k: int) -> Run:
            options = replace(o, **self._at(o, mode, k))
            right = result if (mode, k) == (scaled, stop) else self.compute(options)
            return Run(right, self._attempt(options)[0], preview=not o.quiz)

        runs = [[run(mode, k) for k in stops] for mode in modes]

        def each(show: Callable[[Run], Markup]) -> Markup:
            return by("scaled", (by("alpha", map(show, row)) for row in runs))

        plane = (
            len(result.surface.minimum) == 2
            and design.formula.intercept
            and result.surface.factor.R[:, 1].any()
        )
        views = [DataLine, Contours, CostCurve] if plane else [Predictions, Paths, CostCurve]
        panels = [
            by("scaled", (view(row, o.steps, offer, self._questions).panel() for row in runs))
            for view in views
        ]
        panels += [
            panel(
                "The next step: θ ← θ − α × ∂J/∂θ",
                500,
                each(lambda run: descent_rule.rule(run.right, self._questions)),
            ),
            panel(
                "The cost surface",
                400,
                by("scaled", (words.ground(row[0].right, bool(plane)) for row in runs)),
            ),
        ]
        last = each(lambda run: run.last_step)
        if self._questions:  # "step 0 of 1" would tell that the first step lands on the minimum
            last = by(self._questions[-1].axis, [o.steps, last])
        return Scene(
            title=f"Gradient descent: {design.formula.text}",
            note=note(design, views[0].DRAWN),
            last=last,
            narration=el(
                "span", during(1, None, el("span", "Step ", position("step"), ": ")), each(words.narration)
            ),
            panels=panels,
            tools=[
                self._slider() if sliding else None,
                switch("Standardise the features", "scaled") if switching else None,
            ],
            quiz=self._questions,
            pace=130,
            problem=self._attempt(o)[1],
            settings=self.scrubbed,
            axes={"scaled": scaled, "alpha": stop},
            partial=not offer.whole and (sliding or switching),
        )

    def _slider(self) -> Markup:
        def limit(stops: list[float], surface: Surface) -> Markup:
            on_stop = np.flatnonzero(np.isclose(stops, surface.limit, 1e-9, 0))
            stop = on_stop[0] if on_stop.size else bisect_left(stops, surface.limit) - 0.5
            place = min(max(stop / (len(stops) - 1), 0), 1)
            words = el("span", f"limit {num(surface.limit, 3)}")
            return el("span.limit", words, style=f"left: calc(8px + (100% - 16px) * {place:.3f})")

        reading = by(
            "scaled", (by("alpha", (f"α = {num(alpha)}" for alpha in stops)) for stops in self._ladder)
        )
        marks = [by("scaled", map(limit, self._ladder, self._surfaces))]
        return slider("Learning rate", "alpha", len(self._ladder[0]) - 1, reading, marks)
