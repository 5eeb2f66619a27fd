"""Mark a student's answer, and say what went wrong. Most of this is about answers that are functions."""

import warnings
from contextlib import redirect_stdout
from copy import deepcopy
from functools import cache
from io import StringIO
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..language.messages import say, say_counted, sentences, series
from ..models import student
from .choice import Choice
from .exercise import Case, Exercise, Function
from .values import mark_value
from .verdict import Verdict

MAX_PRINTED = 2_000  # characters


class Attempt(NamedTuple):
    """One call of a student's function."""

    value: np.ndarray  # NaN if it failed
    error: str
    printed: str


def mark(exercise: Exercise | Choice, answer: Any, data: Any) -> Verdict:
    """A value is marked on the student's own data. A function is marked in the same way for everyone."""
    blank = Verdict(
        "blank",
        say("Not attempted yet. Write {name} in the cell above, and run both cells.", name=exercise.name),
    )
    if answer is None or answer is ...:
        return blank
    if isinstance(exercise, Choice):
        return exercise.mark(answer)
    with warnings.catch_warnings(action="ignore"):  # nbgrader takes a warning for a wrong answer
        if not exercise.inputs:
            return mark_value(exercise, answer, data)
        try:
            return _mark_function(exercise, answer)
        except NotImplementedError:
            return blank


def _mark_function(exercise: Exercise, answer: Any) -> Verdict:
    if not callable(answer):
        return Verdict(
            "wrong", say("{name} should be a function. Pass its name, with no brackets.", name=exercise.name)
        )
    cases, parameters = exercise.cases, exercise.parameters

    @cache
    def attempt(k: int) -> Attempt:
        return _attempt(answer, parameters, cases[k])

    failed = next(
        (k for k, case in enumerate(cases) if not exercise.same(attempt(k).value, case.right)), None
    )
    if failed is None:
        return Verdict(
            "right",
            say_counted("Right. It passed {n} check.", "Right. It passed all {n} checks.", len(cases)),
        )
    named = [
        text
        for text in exercise.mistakes
        if exercise.agree((attempt(k).value, case.mistakes[text]) for k, case in enumerate(cases))
    ]
    mistake = exercise.worded(named[0]) if len(named) == 1 else None
    lines = _failure(exercise, cases[failed], attempt(failed), mistake)
    if borrowed := student.leftovers(answer):
        lines.append(
            say(
                "Your code takes {names} from an earlier cell. Use only {parameters}.",
                names=series(borrowed),
                parameters=series(parameters),
            )
        )
    if printed := attempt(failed).printed:
        lines += [say("For this input, your code printed:"), printed[:MAX_PRINTED].rstrip()]
    return Verdict("wrong", "\n".join(lines), (mistake,) if mistake else ())


def _failure(exercise: Exercise, case: Case, attempt: Attempt, mistake: str | None) -> list[str]:
    """The lines that show one failed call: what went wrong, the input, and the right answer."""
    arguments = [
        f"  {name} = {_shown(given)}" for name, given in zip(exercise.parameters, case.arguments, strict=True)
    ]
    right = _shown(case.right)
    if attempt.error:
        outcome = say("The right answer for it is {right}.", right=right)
        return [attempt.error, say("That happened with this input:"), *arguments, outcome]
    outcome = say(
        "Your {name} gives {given}, and it should give {right}.",
        name=exercise.name,
        given=_shown(attempt.value),
        right=right,
    )
    return [sentences(say("Not yet."), mistake), say("Try this input:"), *arguments, outcome]


def _attempt(function: Function, parameters: list[str], case: Case) -> Attempt:
    """What the function prints is kept back, or a print inside it would show a hundred times."""
    arguments = dict(zip(parameters, deepcopy(case.arguments), strict=True))
    with redirect_stdout(StringIO()) as printed:
        try:
            return Attempt(student.call(function, case.right.shape, **arguments), "", printed.getvalue())
        except student.StudentError as error:
            if isinstance(error.__cause__, NotImplementedError):
                raise NotImplementedError from None
            return Attempt(np.array(np.nan), str(error), printed.getvalue())


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{float(value):z.7g}" if isinstance(value, Real) and not isinstance(value, bool) else str(value)
