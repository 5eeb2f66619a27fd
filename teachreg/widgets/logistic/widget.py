"""Logistic: a run for every stop of the α slider, and then the best fit at every threshold."""

from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from ...data import checks
from ...data.options import Inputs, made_from
from ...language.messages import say
from ...language.numbers import num
from ...models.logistic import checked_threshold
from ...models.logistic_descent import LogisticDescent, LogLoss
from ...models.walk import OwnGradient, check_gradient
from ...player.widget import View
from ...scene.controls import button, moves, slider
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, during
from ...scene.panels import Panel, Place, panel_by, place
from ..descent.panels import CostCurve
from ..descent.questions import questions
from ..descent.runs import WIDTH, Run
from ..quiz import QuizWidget
from ..words import note
from .fit import fit_picture
from .marks import ENDED, readings
from .narration import narration
from .panels import Losses, confusion_matrix, roc_curve
from .stops import FOLLOWS, FREES, Stops, stops_for

MAX_STEPS = 1_000


@dataclass(frozen=True, eq=False)
class LogisticOptions(Inputs):
    alpha: float = 1.0
    steps: int = 100
    start: ArrayLike | None = None
    standardize: bool = True


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticView(View, LogisticOptions):
    threshold: float = 0.5
    gradient: OwnGradient | None = None
    quiz: bool = False


class Logistic(QuizWidget[LogisticView, LogisticDescent]):
    """Step through gradient descent on the log loss. At the last step, drag the `threshold`.

    `alpha`, `steps`, `start` and `standardize` are as in `gradient_descent`. `result` is the descent, and
    `result.model` is the fit of `logistic_regression`, which the last step shows.

    `gradient(X, y, theta)` is the student's own gradient, whose path is drawn beside the right one and kept
    as `yours`. `quiz=True` asks where θ lands before each of the first steps.
    """

    CONTROLS = ("alpha", "threshold")

    @made_from(LogisticView)
    def __init__(self, options: LogisticView) -> None:
        self._surface = LogLoss.of(options)
        super().__init__(options)

    def compute(self, options: LogisticView) -> LogisticDescent:
        steps = checks.whole("steps", options.steps, 1, MAX_STEPS)
        checked_threshold(options.threshold)
        check_gradient(options.gradient)
        surface, alpha = self._surface.rescaled(options.standardize), checks.positive("alpha", options.alpha)
        start = surface.checked_start(options.start)
        if self._made and self.result.is_run_of(surface, alpha, steps, start, options.gradient):
            return self.result  # a drag of the threshold must not wait for descent on many rows
        run = surface.descend(alpha, steps, start)
        return replace(run, own_gradient=options.gradient)

    @property
    def yours(self) -> LogisticDescent | None:
        """The run that the student's `gradient` gives, unless it fails."""
        return self.result.attempt.run

    @staticmethod
    def draw(result: LogisticDescent, options: LogisticView, offer: Offer) -> Scene:
        stops = stops_for(result, options.threshold)
        asked = questions(result) if options.quiz else []
        sliding = "alpha" in offer and len(stops.alphas) > 1 and not options.quiz
        alphas = stops.alphas if sliding and offer.whole else [result.alpha]
        runs = [Run(result.with_alpha(alpha), preview=not options.quiz) for alpha in alphas]

        fit = fit_picture(result.surface)(runs, offer, asked, stops)
        losses, cost = Losses(runs, offer, asked, stops).panel(), CostCurve(runs, offer, asked).panel()
        confusion = roc = None
        if not offer.opening:
            confusion, roc = (draw(result.model, stops, fit.height) for draw in (confusion_matrix, roc_curve))
        last = by("alpha", (run.last_step + 1 for run in runs))
        if asked:  # the number of steps would tell how soon θ lands on the minimum
            last = by(asked[-1].axis, [result.steps + 1, last])
        return Scene(
            title=say("Logistic regression: {formula}", formula=result.formula),
            note=note(result.design),
            last=last,
            narration=narration(runs, stops, options.quiz),
            places=[
                place(WIDTH, fit.panel()),
                _one_then_other(WIDTH, losses, confusion),
                _one_then_other(CostCurve.WIDTH, cost, roc),
            ],
            tools=[
                _alpha_slider(stops) if sliding else None,
                _threshold_tool(stops, result.steps, options.quiz) if "threshold" in offer else None,
            ],
            quiz=asked,
            pace=160,
            problem=result.attempt.problem,
            settings=stops.settings,
            axes=stops.here,
            defaults={
                ENDED: by("alpha", (during(run.last_step + 1, None, 1, 0) for run in runs)),
                **FOLLOWS,
            },
            resets=FREES,
            partial=sliding and not offer.whole,
            opening=offer.opening,
        )


def _one_then_other(share: int, descending: Panel, choosing: Panel | None) -> Place:
    if choosing is None:
        return place(share, descending)
    missing = [None] * (len(descending.content) - len(choosing.content))
    return place(
        share, panel_by(ENDED, [descending, replace(choosing, content=[*choosing.content, *missing])])
    )


def _alpha_slider(stops: Stops) -> Markup:
    reading = by("alpha", (f"α = {num(alpha)}" for alpha in stops.alphas))
    return slider(say("Learning rate"), "alpha", len(stops.alphas) - 1, reading)


def _threshold_tool(stops: Stops, steps: int, quiz: bool) -> Markup:
    skip = None if quiz else button(say("Skip to the threshold"), data_set=moves(step=steps + 1))
    reading = by("threshold", readings(stops))
    return by(
        ENDED, [skip, slider(say("Threshold"), "threshold", len(stops.thresholds) - 1, reading, show=False)]
    )
