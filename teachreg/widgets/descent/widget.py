"""GradientDescent: a run for every stop of the α slider, raw and standardised, in one scene."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...data import checks
from ...data.options import made_from
from ...language.messages import say
from ...language.numbers import num
from ...models.descent import Descent, DescentOptions, Surface
from ...models.walk import OwnGradient, check_gradient
from ...player.widget import View
from ...scene.controls import slider, switch
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, el
from ...scene.panels import panel_by, place
from ..quiz import QuizWidget
from ..words import note
from .contours import Contours
from .fit import FittedCurves, Predictions
from .narration import narration, step_label
from .panels import CostCurve, Paths
from .parabola import Parabola
from .questions import questions
from .runs import WIDTH, Picture, Run
from .stops import Stops, stops_for
from .surface import Landscape

MAX_STEPS = 5_000


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentView(View, DescentOptions):
    gradient: OwnGradient | None = None
    quiz: bool = False


class GradientDescent(QuizWidget[DescentView, Descent]):
    """Step through gradient descent. It takes the options of `gradient_descent`.

    `gradient(X, y, theta)` is the student's own gradient, whose path is drawn beside the right one and kept
    as `yours`. `quiz=True` asks where θ lands before each of the first steps.
    """

    CONTROLS, KERNEL_CONTROLS = ("alpha", "standardize"), ("start",)

    @made_from(DescentView)
    def __init__(self, options: DescentView) -> None:
        checks.whole("steps", options.steps, 1, MAX_STEPS)  # before the data is factored
        self._surface = Surface.of(options, with_curves=True)
        super().__init__(options)

    def compute(self, options: DescentView) -> Descent:
        checks.whole("steps", options.steps, 1, MAX_STEPS)
        check_gradient(options.gradient)
        return self._surface.run(options, options.gradient)

    @property
    def yours(self) -> Descent | None:
        """The run that the student's `gradient` gives, unless it fails."""
        return self.result.attempt.run

    def answer_start(self, message: dict[str, Any]) -> None:
        point = message["x"], message["y"]  # on a parabola, the second is J and no θ
        self.update(start=point[: self._surface.n_parameters])

    @staticmethod
    def draw(result: Descent, options: DescentView, offer: Offer) -> Scene:
        stops = stops_for(result, options)
        asked = questions(result) if options.quiz else []
        sliding = "alpha" in offer and stops.count > 1 and not options.quiz
        switching = "standardize" in offer and bool(result.design.features) and not options.quiz
        runs = _runs(result, options, stops, sliding and offer.whole, switching and offer.whole)

        def each_run(show: Callable[[Run], Markup]) -> Markup:
            return by("scaled", (by("alpha", map(show, row)) for row in runs))

        kinds = _pictures(result.surface)
        drawn = {kind: [kind(row, offer, asked) for row in runs] for kind in kinds}
        fit, *shapes, cost = (panel_by("scaled", [each.panel() for each in drawn[kind]]) for kind in kinds)
        tracks = [each.axes() for each in drawn[kinds[0]]]
        axes = dict.fromkeys(axis for each in tracks for axis in each)
        last = each_run(lambda run: run.last_step)
        if asked:  # "step 0 of 1" would tell that the first step lands on the minimum
            last = by(asked[-1].axis, [result.steps, last])
        return Scene(
            title=say("Gradient descent: {formula}", formula=result.formula),
            note=note(result.design),
            last=last,
            narration=el("span", step_label(), each_run(narration)),
            places=[place(WIDTH, fit), place(WIDTH, *shapes), place(CostCurve.WIDTH, cost)],
            tools=[
                _slider(stops, result.surface) if sliding else None,
                switch(say("Standardise the features"), "scaled") if switching else None,
            ],
            quiz=asked,
            pace=130,
            problem=result.attempt.problem,
            settings=stops.settings,
            axes=stops.here,
            defaults={axis: by("scaled", (each.get(axis, 0) for each in tracks)) for axis in axes},
            partial=not offer.whole and (sliding or switching),
            opening=offer.opening,
        )


def _pictures(surface: Surface) -> list[type[Picture]]:
    """The fit, then one or more views of J's shape, and then J by iteration."""
    fit = FittedCurves if surface.curves else Predictions
    if surface.n_parameters == 1:
        return [fit, Parabola, CostCurve]
    if surface.is_line:
        return [fit, Contours, Landscape, CostCurve]
    return [fit, Paths, CostCurve]


def _runs(
    result: Descent, options: DescentView, stops: Stops, every_alpha: bool, both_surfaces: bool
) -> list[list[Run]]:
    """A row for each surface that the scene holds, with a run for each α."""

    def run_at(**axes: int) -> Run:
        right = result if axes == stops.here else result.variant(replace(options, **stops.settings(axes)))
        return Run(right, preview=not options.quiz)

    surfaces = [0, 1] if both_surfaces else [stops.here["scaled"]]
    alphas = range(stops.count) if every_alpha else [stops.here["alpha"]]
    return [[run_at(scaled=scaled, alpha=stop) for stop in alphas] for scaled in surfaces]


def _slider(stops: Stops, surface: Surface) -> Markup:
    readings = [by("alpha", (f"α = {num(alpha)}" for alpha in alphas)) for alphas in stops.alphas]
    limits = [_limit(alphas, surface.rescaled(bool(scaled))) for scaled, alphas in enumerate(stops.alphas)]
    return slider(
        say("Learning rate"), "alpha", stops.count - 1, by("scaled", readings), [by("scaled", limits)]
    )


def _limit(alphas: list[float], surface: Surface) -> Markup:
    """The mark on the slider: on a stop that is the limit, or else between two stops."""
    between = bisect_left(alphas, surface.limit) - 0.5
    stop = next((k for k, alpha in enumerate(alphas) if surface.is_limit(alpha)), between)
    along = min(max(stop / (len(alphas) - 1), 0), 1)
    style = f"left: calc(8px + (100% - 16px) * {along:.3f})"  # untranslated
    return el("span.limit", el("span", say("limit {limit}", limit=num(surface.limit, 3))), style=style)
