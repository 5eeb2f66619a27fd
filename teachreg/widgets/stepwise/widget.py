"""Stepwise: a table that gains a column with each round, or with each size of the best subset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...data.checks import at_most
from ...data.design import make_design
from ...data.options import made_from
from ...errors import InputTypeError
from ...language.messages import clauses, message, say
from ...models.best_subset import BestSubsets
from ...models.selection import Score, Selection, Terms
from ...models.stepwise import Steps, StepwiseOptions, select
from ...player.widget import Option, View
from ...scene.controls import asks, button
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Place, place
from ...scene.quiz import Question, last_so_far
from ..quiz import QuizWidget
from ..words import note
from .narration import narration
from .panels import by_round, final_model
from .questions import questions
from .readings import Readings, Scores
from .subsets.members import members
from .subsets.narration import size_narration
from .subsets.panels import runners_up, scores_by_size
from .subsets.questions import size_questions
from .table import candidates

MAX_TERMS = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class StepwiseView(View, StepwiseOptions):
    score: Score | None = None
    quiz: bool = False


class Stepwise(QuizWidget[StepwiseView, Steps | BestSubsets]):
    """Step through stepwise selection. It takes the options of `stepwise`.

    With `direction="exhaustive"`, each step shows the best model of one size beside forward selection's.
    `score(sse, sst, n, p)` is the student's own version of the criterion, shown beside the right one; the
    selection that it leads to is `yours`. `quiz=True` asks for each round's choice before showing it.
    """

    KERNEL_CONTROLS = ("choices",)
    choices = Option(list)

    @made_from(StepwiseView)
    def __init__(self, options: StepwiseView) -> None:
        design = make_design(options.formula, options.data)
        at_most(
            len(design.formula.terms),
            MAX_TERMS,
            message(
                "There are {count:,} terms in the table, which is over the limit of {limit:,}. "
                "Name fewer columns, or use stepwise()."
            ),
        )
        self._terms = Terms(design)
        super().__init__(options)

    def update(self, **changes: Any) -> None:
        if "direction" in changes:  # the moves chosen in one direction make no sense in another
            changes.setdefault("choices", ())
        super().update(**changes)

    def compute(self, options: StepwiseView) -> Steps | BestSubsets:
        if not (options.score is None or callable(options.score)):
            raise InputTypeError(
                say("score is a function of (sse, sst, n, p). Pass its name, with no brackets.")
            )
        return select(self._terms, options, options.score)

    @property
    def yours(self) -> Selection | None:
        """The selection that the student's `score` gives, unless it fails."""
        return self.result.attempt.selection

    def answer_choices(self, request: dict[str, Any]) -> None:
        names, path = self.result.design.term_names, request["path"]
        with self.hold_sync():
            self.choices = [names[term] for term in path]
            if path:
                self.step = len(path)

    @staticmethod
    def draw(result: Steps | BestSubsets, options: StepwiseView, offer: Offer) -> Scene:
        if isinstance(result, BestSubsets):
            return _by_size(result, options.quiz)
        return _by_round(result, options, offer)


def _by_round(result: Steps, options: StepwiseView, offer: Offer) -> Scene:
    read, last = Readings(result), len(result.search) + 1
    asked = questions(read, decided=len(options.choices)) if options.quiz else []
    choosing = "choices" in offer and not options.quiz
    tools = [
        el("span.name", say("Click a score to follow that path instead.")),
        button(say("Back to the best path"), data_ask=asks("choices", path=[])),
    ]
    places = [
        place(4, candidates(read, choosing, options.quiz)),
        place(3, by_round(result, options.quiz), final_model(result, last), shown=during(last, None, 1, 0)),
    ]
    return _scene(result, narration(read), places, asked, tools if choosing else ())


def _by_size(result: BestSubsets, quiz: bool) -> Scene:
    read = Scores(result)
    beside = scores_by_size(read, quiz), runners_up(read), final_model(result, len(result.sizes))
    places = [place(1, members(result)), place(1, *beside)]
    return _scene(result, size_narration(read), places, size_questions(read) if quiz else [])


def _scene(
    result: Steps | BestSubsets,
    said: Sequence[str],
    places: Sequence[Place],
    asked: Sequence[Question],
    tools: Sequence[Markup] = (),
) -> Scene:
    tested = say("{rows} to test on", rows=result.test.rows_used) if result.test else None
    return Scene(
        title=say("{method}: {formula}", method=result.title, formula=result.formula),
        note=clauses(note(result.design), tested),
        last=last_so_far(asked, len(said) - 1),
        narration=by("step", said),
        places=places,
        tools=tools,
        quiz=asked,
        pace=2400,
        problem=result.attempt.problem,
    )
