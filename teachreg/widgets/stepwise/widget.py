"""Stepwise: a table that gains a column with each round."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.checks import at_most
from ...data.design import make_design
from ...data.options import made_from
from ...errors import InputTypeError
from ...language.messages import message
from ...models import student
from ...models.stepwise import Selection, StepwiseOptions, Terms
from ...player.widget import Option, View
from ...scene.controls import asks, button
from ...scene.layout import Offer, Scene, panel
from ...scene.markup import by, during, el
from ...scene.quiz import last_so_far
from ..quiz import QuizWidget
from ..words import note
from .narration import Story
from .panels import by_round, final_model
from .table import candidates

MAX_TERMS = 100
MOVES = {
    "backward": "dropping each feature",
    "forward": "adding each feature",
    "both": "dropping or adding each",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class StepwiseView(View, StepwiseOptions):
    score: Callable[..., float] | None = None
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
        super().update(**({"choices": ()} if "direction" in changes else {}) | changes)

    def compute(self, o: StepwiseView) -> Selection:
        if not (o.score is None or callable(o.score)):
            raise InputTypeError("score is a function of (sse, sst, n, p). Pass its name, with no brackets.")
        return self._terms.select(o.direction, o.criterion, o.test, o.choices)

    def answer_choices(self, message: dict[str, Any]) -> None:
        names = self.result.design.term_names
        with self.hold_sync():
            self.choices = [names[term] for term in message["path"]]
            self.step = len(message["path"]) or self.step

    def _attempt(self, result: Selection, o: StepwiseView) -> tuple[Selection | None, Selection | None, str]:
        """The student's own selection, our path with their scores, and what went wrong."""

        def theirs(sse: float, sst: float, n: int, p: int) -> float:
            value = float(student.call(o.score, (), sse=sse, sst=sst, n=n, p=p))
            if not np.isfinite(value):
                raise student.StudentError(f"Your score is not a finite number when n = {n} and p = {p}.")
            return value

        if o.score is None:
            return None, None, ""
        names = result.design.term_names
        path = [names[made.chosen.term] for made in result.search if made.chosen.term is not None]
        try:
            scored = self._terms.select(o.direction, o.criterion, None, path, theirs)
            return self._terms.select(o.direction, o.criterion, None, (), theirs), scored, ""
        except student.StudentError as error:
            return None, None, str(error)

    @property
    def yours(self) -> Selection | None:
        """The selection that the student's `score` gives, unless it fails."""
        return self._attempt(self.result, self._options)[0]

    def draw(  # type: ignore[override]
        self, result: Selection, o: StepwiseView, offer: Offer
    ) -> Scene:
        yours, scored, problem = self._attempt(result, o)
        story, choosing = Story(result, yours, scored), "choices" in offer and not o.quiz
        self._questions = [
            story.question(k, made)
            for k, made in enumerate(result.search)
            if o.quiz and made.candidates and k >= len(o.choices)  # the user has decided the earlier rounds
        ]
        last = len(result.search) + 1
        tools = [
            el("span.name", "Click any candidate to follow that path instead."),
            button("Back to the best path", data_ask=asks("choices", path=[])),
        ]
        return Scene(
            title=f"Stepwise selection ({result.direction}): {result.formula}",
            note=note(result.design) + (f"; {result.test.rows_used} to test on" if result.test else ""),
            last=last_so_far(self._questions, last),
            narration=by("step", story.sentences()),
            panels=[
                panel(
                    f"{story.name[0].upper()}{story.name[1:]} after {MOVES[result.direction]}",
                    580,
                    candidates(story, choosing, o.quiz),
                ),
                by_round(result, yours, o.quiz),
                *(during(last, None, part) for part in final_model(result)),
            ],
            tools=tools if choosing else (),
            quiz=self._questions,
            pace=2400,
            problem=problem,
        )
