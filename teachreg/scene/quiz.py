"""Predict, then reveal: a question holds the player at its step until the student commits to a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..language.messages import say, sentences
from .controls import button, moves
from .markup import Markup, by, el, space


@dataclass(frozen=True)
class Guess:
    text: str
    right: bool
    off_by: float = field(
        compare=False
    )  # how far it is from the algorithm's choice, in the question's measure
    verdict: str = field(compare=False)
    place: tuple[float, ...] = field(default=(), compare=False)  # where it lies in the picture


@dataclass(frozen=True)
class Question:
    step: int  # it is asked at this step, and answered at the next
    text: str
    guesses: Sequence[Guess]
    # What the button sets, when the student chooses on the picture and not among buttons.
    pick: Markup = field(default=None, compare=False)

    @property
    def axis(self) -> str:
        """0 until the student commits, then the guess's position, counted from 1."""
        return f"guess{self.step}"

    def commit(self, k: int) -> str:
        return moves(**{self.axis: k + 1, "step": self.step + 1})

    def asking(self) -> Markup:
        buttons = [button(say("This is my guess"), data_set=self.pick, data_once="")]
        if self.pick is None:
            buttons = [
                button(guess.text, data_set=self.commit(k), data_once="")
                for k, guess in enumerate(self.guesses)
            ]
        answered = el("div.muted", say("You have answered. Step on to see how it went."))
        turn = el("b.yours", say("Your turn."), space())
        return el("div", turn, self.text, by(self.axis, [el("div.bar", *buttons), answered]))

    def verdict(self) -> Markup:
        said = [
            sentences(
                say("Right.") if guess.right else say("You chose {guess}.", guess=guess.text), guess.verdict
            )
            for guess in self.guesses
        ]
        return el("div", by(self.axis, [None, *said]))


def prompt(questions: Sequence[Question]) -> Markup:
    """The box that holds the verdict on the last guess, and the next question."""
    if not questions:
        return None
    asked, steps = {question.step: question for question in questions}, range(questions[-1].step + 3)
    idle = {k: el("div.muted", say("Step on for the next question.")) for k in steps if k - 1 not in asked}
    idle[steps[-1]] = el("div.muted", say("There are no more questions."))
    verdicts = by("step", (asked[k - 1].verdict() if k - 1 in asked else None for k in steps))
    asking = by("step", (asked[k].asking() if k in asked else idle.get(k) for k in steps))
    return el("div.prompt", verdicts, asking, aria_live="polite")


def last_so_far(questions: Sequence[Question], last: Markup) -> Markup:
    """The number of steps would tell how the run goes on, so it ends one step after the open question."""
    for question in reversed(questions):
        last = by(question.axis, [question.step + 1, last])
    return last
