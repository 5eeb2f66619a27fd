"""Stepwise: a table that gains a column with each round."""

from dataclasses import dataclass
from typing import Any

from ...data.checks import at_most
from ...data.design import make_design
from ...data.options import made_from
from ...errors import InputTypeError
from ...language.messages import clauses, message, say
from ...models.selection import Score, Selection, Terms
from ...models.stepwise import StepwiseOptions, select
from ...player.widget import Option, View
from ...scene.controls import asks, button
from ...scene.layout import Offer, Scene
from ...scene.markup import by, during, el
from ...scene.panels import place
from ...scene.quiz import last_so_far
from ..quiz import QuizWidget
from ..words import note
from .narration import narration
from .panels import by_round, final_model
from .questions import questions
from .readings import Readings
from .table import candidates

MAX_TERMS = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class StepwiseView(View, StepwiseOptions):
    score: Score | None = None
    quiz: bool = False


class Stepwise(QuizWidget[StepwiseView, Selection]):
    """Step through stepwise selection. It takes the options of `stepwise`.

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

    def compute(self, options: StepwiseView) -> Selection:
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
    def draw(result: Selection, options: StepwiseView, offer: Offer) -> Scene:
        read, last = Readings(result), len(result.search) + 1
        asked = questions(read, decided=len(options.choices)) if options.quiz else []
        choosing = "choices" in offer and not options.quiz
        tools = [
            el("span.name", say("Click a score to follow that path instead.")),
            button(say("Back to the best path"), data_ask=asks("choices", path=[])),
        ]
        tested = say("{rows} to test on", rows=result.test.rows_used) if result.test else None
        return Scene(
            title=say("{method}: {formula}", method=result.title, formula=result.formula),
            note=clauses(note(result.design), tested),
            last=last_so_far(asked, last),
            narration=by("step", narration(read)),
            places=[
                place(4, candidates(read, choosing, options.quiz)),
                place(
                    3,
                    by_round(result, options.quiz),
                    final_model(result, last),
                    shown=during(last, None, 1, 0),
                ),
            ],
            tools=tools if choosing else (),
            quiz=asked,
            pace=2400,
            problem=result.attempt.problem,
        )
