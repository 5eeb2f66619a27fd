"""A lesson's exercises, on one student's own variant of the data."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from ..data import checks
from ..errors import InputError, InputTypeError
from ..language.comments import with_translated_comments
from ..language.messages import commas, say
from ..player.hosts import Audience, audience, display
from .choice import Choice
from .exercise import Exercise
from .listing import Listing
from .marking import mark
from .verdict import Verdict

MAX_DRAWS = 100  # of a student's data


class NoPoints(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def student_id(typed: object) -> str:
    return str(typed).strip().casefold() or "guest"


class Worksheet:
    """`data(rng)` draws a student's data. Capitals and outer spaces in the student's id do not matter."""

    def __init__(
        self,
        exercises: Sequence[Exercise | Choice],
        student: str | int = "guest",
        data: Callable[[np.random.Generator], Any] | None = None,
    ) -> None:
        if not (isinstance(exercises, Sequence) and all(isinstance(e, Exercise | Choice) for e in exercises)):
            raise InputTypeError(
                say("exercises is a list of what @tr.exercise, single_choice and multiple_choice make.")
            )
        if callable(student):
            raise InputTypeError(say("The student's id comes second. Write data= before the function."))
        if not (data is None or callable(data)):
            raise InputTypeError(
                say("data is a function, such as lambda rng: frame.sample(30, random_state=rng).")
            )
        self.student = student_id(student)
        self.exercises = {exercise.name: exercise for exercise in exercises}
        if len(self.exercises) < len(exercises):
            (name, _), *_ = Counter(exercise.name for exercise in exercises).most_common()
            raise InputError(say("Two exercises are called {name}. Rename one.", name=name))
        self.solutions = audience() not in (Audience.SITE, Audience.CONVERTER)  # nor has an assignment
        self._asked: Counter[str] = Counter()
        personal = [e for e in exercises if isinstance(e, Exercise) and not e.inputs and e.parameters]
        if personal and not data:
            raise InputTypeError(
                say("{name} has no inputs, so it needs data: a function of rng.", name=personal[0].name)
            )
        self._source = data
        self._data = self._draw(data, personal) if data else pd.DataFrame()

    @property
    def data(self) -> Any:
        """This student's data. Changing it does not change the right answers."""
        return self._data.copy()

    def for_student(self, student: str | int) -> "Worksheet":
        return Worksheet(list(self.exercises.values()), student, self._source)

    def mark(self, name: str, answer: Any) -> Verdict:
        return mark(self._find(name), answer, self._data)

    def check(self, name: str, answer: Any, hint: bool = False) -> None:
        """Say whether the answer is right. If it is not, say why, and with `hint` add the next hint."""
        verdict = self.mark(name, answer)
        display(replace(verdict, about=self._about(name)))
        if verdict.status != "right" and (task := os.getenv("NBGRADER_EXECUTION")):
            # nbgrader gives full points to a cell that does not raise. Validation shows only the error.
            raise NoPoints(verdict.message if task == "validate" else say("No points for this exercise."))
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
            display(Listing(with_translated_comments(exercise.code)))

    def _about(self, name: str) -> dict[str, Any]:
        exercise = self._find(name)
        about: dict[str, Any] = {"name": name, "student": self.student}
        if isinstance(exercise, Choice):
            about |= {"letters": exercise.letters, "several": exercise.several}
            if audience() is Audience.SITE:  # a page has no Python to ask
                about["verdicts"] = {key: exercise.mark(key)._repr_html_() for key in exercise.answers()}
        return about

    def _find(self, name: str) -> Exercise | Choice:
        return self.exercises[checks.one_of(say("The exercise's name"), name, list(self.exercises))]

    def _draw(self, draw: Callable[[np.random.Generator], Any], personal: list[Exercise]) -> Any:
        """Draw until the right number, each mistake and a plain 0 can all be told apart."""
        rng = np.random.default_rng(list(sha256(self.student.encode()).digest()))
        for _ in range(MAX_DRAWS):
            data = draw(rng)
            confusion = next(filter(None, (exercise.confusion(data) for exercise in personal)), None)
            if not confusion:
                return data
        assert confusion
        raise confusion

    def __repr__(self) -> str:
        return say("Exercises for {student}: {names}", student=self.student, names=commas(self.exercises))
