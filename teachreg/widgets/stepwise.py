"""Stepwise: a table that gains a column with each round."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..data.checks import at_most
from ..data.design import make_design
from ..errors import InputTypeError
from ..models import student
from ..models.stepwise import Selection, Terms
from ..player.controls import asks, button
from ..player.markup import Markup, by, during, el
from ..player.scene import Scene, panel
from ..player.widget import Offer, Option, Options
from .quiz import Question, QuizWidget, gates, prompt
from .stepwise_panels import by_round, final_model
from .stepwise_story import Story
from .stepwise_table import candidates
from .words import note

MAX_TERMS = 100
MOVES = {
    "backward": "dropping each feature",
    "forward": "adding each feature",
    "both": "dropping or adding each",
}


class Stepwise(QuizWidget):
    """Step through stepwise selection. It takes the options of `stepwise`.

    `score(sse, sst, n, p)` is the student's own version of the criterion, shown beside the right one; the
    selection that it leads to is `yours`. `quiz=True` asks for each round's choice before showing it.
    """

    KERNEL_CONTROLS = ("choices",)
    direction, criterion, test, choices, score = Option(), Option(), Option(), Option(list), Option()
    result: Selection

    def __init__(
        self,
        formula: str,
        data: Any,
        direction: str = "backward",
        criterion: str = "adj_r2",
        test: Any = None,
        choices: Sequence[str] = (),
        *,
        score: Callable[..., float] | None = None,
        quiz: bool = False,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        design = make_design(formula, data)
        at_most(
            len(design.formula.terms),
            MAX_TERMS,
            "terms in the table",
            "Name fewer columns, or use stepwise().",
        )
        self._terms = Terms(design)
        search = {"direction": direction, "criterion": criterion, "test": test, "choices": choices}
        super().__init__(step, controls, **search, score=score, quiz=quiz)

    def update(self, **changes: Any) -> None:
        super().update(**({"choices": ()} if "direction" in changes else {}) | changes)

    def compute(self, o: Options) -> Selection:
        if not (o.score is None or callable(o.score)):
            raise InputTypeError("score is a function of (sse, sst, n, p). Pass its name, with no brackets.")
        return self._terms.select(o.direction, o.criterion, o.test, o.choices)

    def answer_choices(self, message: dict[str, Any]) -> None:
        names = self.result.design.term_names
        with self.hold_sync():
            self.choices = [names[term] for term in message["path"]]
            self.step = len(message["path"]) or self.step

    def _attempt(self, result: Selection, o: Options) -> tuple[Selection | None, Selection | None, str]:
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

    def fault(self) -> str:
        return self._attempt(self.result, self._options)[2]

    def outcome(self) -> str:
        if any(not self._axes.get(question.axis) for question in self._questions):
            return "a quiz on the move that each round makes"
        return super().outcome()

    def draw(self, result: Selection, o: Options, offer: Offer) -> Scene:
        yours, scored, _ = self._attempt(result, o)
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
            last=_last_so_far(self._questions, last),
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
            prompt=prompt(self._questions),
            gates=gates(self._questions),
            pace=2400,
        )


def _last_so_far(questions: Sequence[Question], last: Markup) -> Markup:
    """The number of steps would tell when the search stops, so it ends one after the open question."""
    for question in reversed(questions):
        last = by(question.axis, [question.step + 1, last])
    return last
