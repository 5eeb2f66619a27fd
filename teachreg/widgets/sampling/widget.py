"""Sampling: one sample a step, with its line, its place in the histogram, and its interval."""

from dataclasses import dataclass

from ...data.checks import one_of
from ...data.design import make_design
from ...data.options import made_from
from ...language.messages import clauses, say
from ...models.sampling import Population, Samples, SamplingOptions
from ...player.widget import View
from ...scene.controls import menu, slider
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, el
from ...scene.panels import panel, place
from ..quiz import QuizWidget
from ..words import note
from .estimates import histogram, intervals, two_intervals
from .narration import narration
from .questions import questions
from .rows import Rows
from .runs import Runs
from .words import Words

HEIGHT, QUIZ_HEIGHT = 345, 290
SLOW_STEPS = 3  # in play; the rest go quickly


@dataclass(frozen=True, eq=False, kw_only=True)
class SamplingView(View, SamplingOptions):
    quiz: bool = False


class Sampling(QuizWidget[SamplingView, Samples]):
    """Treat the data as a population, draw samples of `n` rows from it, and follow one coefficient, `term`.

    `method="bootstrap"` resamples one sample of n rows instead: by default, all the rows.
    `level` is that of the intervals. `quiz=True` asks what the samples will show.
    """

    CONTROLS = ("n", "method")

    @made_from(SamplingView)
    def __init__(self, options: SamplingView) -> None:
        self._population = Population(make_design(options.formula, options.data))
        super().__init__(options)

    def compute(self, options: SamplingView) -> Samples:
        one_of("quiz", options.quiz, (False, True))
        return self._population.sample(options)

    def outcome(self) -> str:
        run, words = self.result, Words(self.result)
        if any(not self._axes.get(axis) for axis in self.scene.gates.values()):
            return super().outcome()
        if not run.comparable:
            return say("too few different rows in samples of {n:,}", n=run.plan.n)
        spread = say(
            "n = {n:,}, standard deviation {spread}, formula's standard error {error}",
            n=run.plan.n,
            spread=words.error(run.spread),
            error=words.error(run.std_error),
        )
        covered = say("{covered} of {count} covered", covered=run.covers.sum(), count=run.known.sum())
        return clauses(spread, None if run.resampled else covered)

    @staticmethod
    def draw(result: Samples, options: SamplingView, offer: Offer) -> Scene:
        # A quiz's answers belong to one n and one method.
        slides, switches = (control in offer and not options.quiz for control in ("n", "method"))
        runs, words, samples = Runs(result, slides, switches, offer), Words(result), result.plan.samples
        height = QUIZ_HEIGHT if options.quiz else HEIGHT
        piles = runs.each(lambda run: histogram(run, runs.estimate_span(run), height, runs.opening))
        bars = runs.each(
            lambda run: (two_intervals if run.resampled else intervals)(run, runs.estimate_span(run), height)
        )
        hint = None if options.quiz else el("span.hint", "\u2002", say("Drag to pick one."))
        names: dict[str, Markup] = {
            "population": el("span", say("{level} intervals", level=words.level), hint),
            "bootstrap": say("Two {level} intervals", level=words.level),
        }
        rows = Rows(runs, height)
        return Scene(
            title=say("Sampling: {formula}", formula=result.formula),
            note=clauses(note(result.design), say("not all are plotted") if rows.thinned else None),
            last=samples + 2,
            narration=runs.each(lambda run: by("step", narration(run))),
            places=[
                place(1, rows.panel()),
                place(1, panel(say("Histogram of the estimates"), piles)),
                place(1, panel(runs.each(lambda run: names[run.plan.method]), bars)),
            ],
            tools=_tools(runs),
            quiz=questions(result) if options.quiz else (),
            pace=by("step", [1600, 300, 3000], [0, SLOW_STEPS, samples + 1]),
            axes=runs.axes,
            settings=runs.settings,
            partial=not offer.whole and len(runs.stops) * len(runs.choices) > 1,
            opening=runs.opening,
        )


def _tools(runs: Runs) -> list[Markup]:
    readings = by("size", (f"n = {n:,}" for n in runs.stops))
    sources = [say("the population"), say("one sample (bootstrap)")]
    return [
        slider(say("Sample size"), "size", len(runs.stops) - 1, readings) if len(runs.stops) > 1 else None,
        menu(say("Draw from"), "method", sources) if len(runs.choices) > 1 else None,
    ]
