"""Predict, then reveal: a question holds the player at its step until the student commits to a guess."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..player.controls import button, moves
from ..player.markup import Markup, by, el
from ..player.widget import Option, Widget


@dataclass(frozen=True)
class Guess:
    text: str
    right: bool
    off_by: float  # how far it is from the algorithm's choice, in the question's own measure
    verdict: str
    place: tuple[float, ...] = ()  # where it lies in the picture


@dataclass(frozen=True)
class Question:
    step: int  # it is asked at this step, and answered at the next
    text: str
    guesses: Sequence[Guess]
    pick: Markup = None  # a track of guess numbers, when the student chooses on the picture, not by button

    @property
    def axis(self) -> str:
        """0 until the student commits, then the guess's position, counted from 1."""
        return f"guess{self.step}"

    def commit(self, k: int) -> str:
        return moves(**{self.axis: k + 1, "step": self.step + 1})

    def asking(self) -> Markup:
        buttons = [button("This is my guess", data_set=self.pick, data_once="")]
        if self.pick is None:
            buttons = [
                button(guess.text, data_set=self.commit(k), data_once="")
                for k, guess in enumerate(self.guesses)
            ]
        offer = by(
            self.axis,
            [el("div.bar", *buttons), el("div.muted", "You have answered. Step on to see how it went.")],
        )
        return el("div", el("b.yours", "Your turn. "), self.text, offer)

    def verdict(self) -> Markup:
        said = [
            ("Right. " if guess.right else f"You chose {guess.text}. ") + guess.verdict
            for guess in self.guesses
        ]
        return el("div", by(self.axis, [None, *said]))


def prompt(questions: Sequence[Question]) -> Markup:
    """The box that holds the verdict on the last guess, and the next question."""
    if not questions:
        return None
    asked, steps = {question.step: question for question in questions}, range(questions[-1].step + 3)
    idle = {k: el("div.muted", "Step on for the next question.") for k in steps if k - 1 not in asked}
    idle[steps[-1]] = el("div.muted", "There are no more questions.")
    verdicts = by("step", (asked[k - 1].verdict() if k - 1 in asked else None for k in steps))
    asking = by("step", (asked[k].asking() if k in asked else idle.get(k) for k in steps))
    return el("div.prompt", verdicts, asking, aria_live="polite")


def gates(questions: Sequence[Question]) -> dict[int, str]:
    return {question.step: question.axis for question in questions}


class QuizWidget(Widget):
    """A widget that takes quiz=True. Its `draw` sets `_questions`."""

    quiz = Option()
    _questions: Sequence[Question] = ()

    @property
    def guesses(self) -> pd.DataFrame:
        """A row for each guess made: the question, the guess, the answer, `right` and `off_by`."""
        made = [(q, q.guesses[k - 1]) for q in self._questions if (k := self._axes.get(q.axis))]
        rows = [
            (
                q.step,
                q.text,
                guess.text,
                next(g.text for g in q.guesses if g.right),
                guess.right,
                guess.off_by,
            )
            for q, guess in made
        ]
        return pd.DataFrame(rows, columns=["step", "question", "guess", "answer", "right", "off_by"])

    def _show(self) -> None:
        asked = [
            (q.step, [guess.text for guess in q.guesses], [g.right for g in q.guesses])
            for q in self._questions
        ]
        if asked != getattr(self, "_asked", asked):  # guesses at other questions would be misread
            self._axes = {axis: k for axis, k in self._axes.items() if not axis.startswith("guess")}
        self._asked = asked
        super()._show()
