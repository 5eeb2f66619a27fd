"""What the widgets that take quiz=True share."""

import pandas as pd

from ..language.messages import say
from ..player.widget import Options, Result, Widget


class QuizWidget(Widget[Options, Result]):
    @property
    def guesses(self) -> pd.DataFrame:
        """A row for each guess made: the question, the guess, the answer, `right` and `off_by`."""
        rows = []
        for question in self.scene.quiz:
            if chosen := self._axes.get(question.axis):
                guess = question.guesses[chosen - 1]
                answer = guess if guess.right else next(other for other in question.guesses if other.right)
                rows.append(
                    (question.step, question.text, guess.text, answer.text, guess.right, guess.off_by)
                )
        return pd.DataFrame(rows, columns=["step", "question", "guess", "answer", "right", "off_by"])

    def outcome(self) -> str:
        if any(not self._axes.get(question.axis) for question in self.scene.quiz):
            return say("a quiz, with questions still to answer")
        return super().outcome()
