"""A lesson's exercises, on one student's own variant of the data."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from ..data import checks
from ..errors import InputTypeError
from ..language.messages import commas, say
from ..player.hosts import display
from .exercise import Exercise
from .listing import Listing
from .marking import Verdict, mark

MAX_DRAWS = 100  # of a student's data


class Worksheet:
    """`data(rng)` draws a student's data. Capitals and outer spaces in the student's id do not matter."""

    def __init__(
        self,
        exercises: Sequence[Exercise],
        data: Callable[[np.random.Generator], Any] | None = None,
        student: str | int = "guest",
    ) -> None:
        if not (isinstance(exercises, Sequence) and all(isinstance(e, Exercise) for e in exercises)):
            raise InputTypeError(
                say("exercises is a list of functions that are decorated with @tr.exercise(...).")
            )
        if not (data is None or callable(data)):
            raise InputTypeError(
                say("data is a function, such as lambda rng: frame.sample(30, random_state=rng).")
            )
        self.student = str(student).strip().casefold() or "guest"
        self.exercises = {exercise.name: exercise for exercise in exercises}
        self.solutions = True  # an assignment turns them off
        self._asked: Counter[str] = Counter()
        numbers = [exercise for exercise in exercises if not exercise.inputs]
        if numbers and not data:
            raise InputTypeError(
                say("{name} has no inputs, so it needs data: a function of rng.", name=numbers[0].name)
            )
        self._data = self._draw(data, numbers) if data else pd.DataFrame()

    @property
    def data(self) -> Any:
        """This student's data. Changing it does not change the right answers."""
        return self._data.copy()

    def mark(self, name: str, answer: Any) -> Verdict:
        return mark(self._find(name), answer, self._data)

    def check(self, name: str, answer: Any, hint: bool = False) -> None:
        """Say whether the answer is right. If it is not, say why, and with `hint` add the next hint."""
        verdict = self.mark(name, answer)
        if verdict.status != "right" and os.getenv("NBGRADER_EXECUTION"):
            raise AssertionError(verdict.message)  # nbgrader gives full points to a cell that does not raise
        display(verdict)
        if hint and verdict.status != "right":
            self.hint(name)

    def hint(self, name: str) -> None:
        """Show one more hint at each call and, after the last, the solution."""
        exercise = self._find(name)
        self._asked[name] += 1
        asked, hints = self._asked[name], exercise.hints
        for k, hint in enumerate(hints[:asked], 1):
            print(
                say(
                    "Hint {number} of {total}: {hint}", number=k, total=len(hints), hint=exercise.worded(hint)
                )
            )
        if asked < len(hints):
            print(say("Run this again for the next hint."))
        elif not self.solutions:
            print(say("There are no more hints."))
        elif asked == len(hints):
            print(say("Run this again for the solution."))
        else:
            display(Listing(exercise.code))

    def _find(self, name: str) -> Exercise:
        return self.exercises[checks.one_of(say("The exercise's name"), name, list(self.exercises))]

    def _draw(self, draw: Callable[[np.random.Generator], Any], numbers: list[Exercise]) -> Any:
        """Draw until the right number, each mistake and a plain 0 can all be told apart."""
        rng = np.random.default_rng(list(sha256(self.student.encode()).digest()))
        for _ in range(MAX_DRAWS):
            data = draw(rng)
            confusion = next(filter(None, (exercise.confusion(data) for exercise in numbers)), None)
            if not confusion:
                return data
        assert confusion
        raise confusion

    def __repr__(self) -> str:
        return say("Exercises for {student}: {names}", student=self.student, names=commas(self.exercises))
