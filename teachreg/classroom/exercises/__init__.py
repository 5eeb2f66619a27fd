"""The course's exercises: a file a lesson. Its `data(rng)`, if it has one, draws the student's rows.

Stored work is graded on those rows, so they must never change. They depend on `data`, and on the `right`,
`mistakes` and `decimals` of the lesson's number. Add to its `also_right` or `late_mistakes` instead.
"""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from ...data import checks
from ...errors import InputError
from ...language.messages import say
from ..choice import Choice
from ..exercise import Exercise
from ..worksheet import Worksheet

LESSONS = [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]


def exercises(lesson: str, student: str | int = "guest") -> Worksheet:
    """A lesson's exercises, with `check`, `hint`, and the `data` that belongs to this student's id."""
    module = import_module(f"{__name__}.{checks.one_of('lesson', lesson, LESSONS)}")
    return Worksheet(_listed(lesson), student, getattr(module, "data", None))


def find(name: str) -> Exercise | Choice:
    for lesson in LESSONS:
        for exercise in _listed(lesson):
            if exercise.name == name:
                return exercise
    raise InputError(
        say(
            "The solution of {name} is not marked. Put it between # BEGIN SOLUTION and # END SOLUTION.",
            name=name,
        )
    )


def _listed(lesson: str) -> list[Exercise | Choice]:
    values = vars(import_module(f"{__name__}.{lesson}")).values()
    choices = [replace(value, from_the_course=True) for value in values if isinstance(value, Choice)]
    return [*(value for value in values if isinstance(value, Exercise)), *choices]
