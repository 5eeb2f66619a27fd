"""BiasVariance: a curve gains one bend at each step, until it follows the noise."""

from dataclasses import dataclass

from ...data.checks import one_of
from ...data.design import make_design
from ...data.options import made_from
from ...language.messages import clauses, say
from ...models.bias_variance import Flexibility, explore
from ...models.flexible_inputs import FlexibilityOptions
from ...player.widget import View
from ...scene.controls import slider, switch
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ...scene.panels import place
from ..quiz import QuizWidget
from ..words import note
from .curves import DRAWN, curves_panel, sample_names
from .narration import narration, questions
from .panels import errors_panel, split_panel, table_panel


@dataclass(frozen=True, eq=False, kw_only=True)
class BiasVarianceView(View, FlexibilityOptions):
    quiz: bool = False


class BiasVariance(QuizWidget[BiasVarianceView, Flexibility]):
    """Step through ever more flexible models, and watch their errors on training and held-out rows.

    `model` is "polynomial", "spline" (natural, as in ns) or "tree". Its degree, df or depth runs from 0 to
    `up_to`. Each step shows the fit and its refits on resamples of the rows; `result.errors` has the numbers.
    The curve runs along `feature`, by default the one that correlates most with the target. Only that one
    is bent, but a tree splits on all of them.

    For simulated data, `truth` is the function that made it: it takes an array for each of the formula's
    columns. The refits then get new noise on the same rows, and the error is split into bias², variance and
    noise. `noise` is that noise's standard deviation; by default it is measured from the data.
    `quiz=True` asks, before each step, whether the error will fall.
    """

    CONTROLS = ("refits", "sample")

    @made_from(BiasVarianceView)
    def __init__(self, options: BiasVarianceView) -> None:
        self._design = make_design(options.formula, options.data)
        super().__init__(options)

    def compute(self, options: BiasVarianceView) -> Flexibility:
        one_of("quiz", options.quiz, (True, False))
        return explore(self._design, options)

    @staticmethod
    def draw(result: Flexibility, options: BiasVarianceView, offer: Offer) -> Scene:
        names = sample_names(result)
        return Scene(
            title=say("Bias and variance: {formula}", formula=result.formula),
            note=clauses(note(result.design, DRAWN), _samples(result)),
            last=len(result.curves),
            narration=by("step", narration(result)),
            places=[
                place(1, curves_panel(result, offer)),
                place(
                    1,
                    split_panel(result) if result.truth else None,
                    errors_panel(result),
                    table_panel(result, offer.opening),
                ),
            ],
            tools=[
                switch(say("Show the refits"), "refits") if "refits" in offer else None,
                slider(say("Sample"), "sample", len(names) - 1, by("sample", names))
                if "sample" in offer
                else None,
            ],
            quiz=questions(result) if options.quiz else (),
            defaults={"refits": 1},
            pace=2200,
            opening=offer.opening,
        )


def _samples(result: Flexibility) -> str:
    count = result.refits.total
    if result.truth is None:
        return say("{count} resamples", count=count)
    if result.truth.measured:
        return say("{count} simulated samples, as noisy as these rows", count=count)
    return say("{count} simulated samples", count=count)
