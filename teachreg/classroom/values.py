"""Mark an answer that is a value: a number, a vector, a name or label, or several names.

No message holds the right value, which would give the exercise away.
"""

from collections.abc import Set
from copy import deepcopy
from typing import Any

import numpy as np

from ..errors import InputTypeError
from ..language.messages import say, say_counted, sentences
from .exercise import Exercise, Function
from .verdict import Verdict

CLOSE = 5  # tolerances: about as far as rounding on the way moves a number
Value = np.ndarray | tuple[str, ...] | frozenset[str]  # a name is a tuple of one; a set has no order


def mark_value(exercise: Exercise, answer: Any, data: Any) -> Verdict:
    def value_by(method: Function) -> Value:
        return _authors(exercise, method(deepcopy(data)) if exercise.parameters else method())

    right = [value_by(method) for method in [exercise.right, *exercise.also_right]]
    given = _students(answer, right[0])
    if given is None:
        return Verdict("wrong", _wrong_form(exercise.name, answer, right[0]))
    mistakes = [
        (text, value_by(f)) for text, f in [*exercise.mistakes.items(), *exercise.late_mistakes.items()]
    ]
    # Capitals count only where they tell the right name from a mistake.
    for fold in (False, True):
        if any(_same(exercise, given, value, fold) for value in right):
            return Verdict("right", say("Right."))
        if named := {text for text, value in mistakes if _same(exercise, given, value, fold)}:
            break
    if len(named) == 1:  # of two mistakes that give this value, we cannot know which was made
        mistake = exercise.worded(named.pop())
        return Verdict("wrong", sentences(say("Not yet."), mistake), (mistake,))
    return Verdict("wrong", sentences(say("Not yet."), _advice(exercise, given, right)))


def _authors(exercise: Exercise, value: Any) -> Value:
    if names := _names(value):
        return frozenset(names) if isinstance(value, Set) else names
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "biuf" or numbers.ndim > 1:
        raise InputTypeError(
            say(
                "The solution and mistakes of {name} must return a number, a name, or a list of numbers or "
                "of names, not {value}.",
                name=exercise.name,
                value=numbers,
            )
        )
    return numbers.astype(float)


def _names(value: Any) -> tuple[str, ...]:
    items = np.ravel(np.array(list(value) if isinstance(value, Set) else value, object)).tolist()
    if not all(isinstance(item, str) for item in items):
        return ()
    return tuple(item.strip().strip("`") for item in items)


def _students(answer: Any, right: Value) -> Value | None:
    """The answer in the form of the right one, if it can be."""
    try:
        if isinstance(right, np.ndarray):
            return np.array(answer, float).reshape(right.shape)
        names = _names(answer)
    except (TypeError, ValueError, OverflowError):
        return None
    if isinstance(right, frozenset):
        return frozenset(names) or None
    in_order = len(names) == 1 or not isinstance(answer, Set)
    return names if names and in_order and (len(right) > 1 or len(names) == 1) else None


def _same(exercise: Exercise, a: Value, b: Value, fold: bool = False, slack: float = 1) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        both = isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape
        return both and exercise.same(np.asarray(a), np.asarray(b), slack)
    first, second = ([name.casefold() if fold else name for name in names] for names in (a, b))
    return set(first) == set(second) if isinstance(a, frozenset) else first == second


def _advice(exercise: Exercise, given: Value, right: list[Value]) -> str:
    if isinstance(given, np.ndarray):
        if any(_same(exercise, given, value, slack=CLOSE) for value in right):
            return say_counted(
                "That is close. Round only at the end, to {n} decimal.",
                "That is close. Round only at the end, to {n} decimals.",
                exercise.decimals,
            )
        if not given.ndim and exercise.parameters:
            return say(
                "{number} is not the answer for your own rows. Check each step, or ask for a hint.",
                number=f"{float(given):z.7g}",
            )
    if _same(exercise, _sorted(given), _sorted(right[0]), fold=True):
        return say("The values are right, but their order is not.")
    return say("Check each step, or ask for a hint.")


def _sorted(value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return np.sort(value, axis=None)
    return tuple(sorted(value, key=str.casefold))


def _wrong_form(name: str, answer: Any, right: Value) -> str:
    if not isinstance(right, np.ndarray):
        if isinstance(right, tuple) and len(right) == 1:
            return say('{name} should be one name, in quotes, as in {name} = "abc".', name=name)
        return say('{name} should be a list of names, in quotes, as in ["abc", "xyz"].', name=name)
    if right.ndim:
        return say_counted(
            "{name} should be a list of {n} number, in square brackets.",
            "{name} should be a list of {n} numbers, in square brackets.",
            len(right),
            name=name,
        )
    if callable(answer):
        return say(
            "{name} should be one number, but it is a function. Call it with brackets, as in .mean().",
            name=name,
        )
    if isinstance(answer, tuple):
        return say(
            "{name} should be one number, but a comma makes it a tuple. Write a decimal as in 12.5.",
            name=name,
        )
    return say(
        "{name} should be one number, such as 12.5, but its type is {type}.",
        name=name,
        type=type(answer).__name__,
    )
