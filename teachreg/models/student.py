"""Call a function that a student wrote, and say where it went wrong."""

import dis
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Number
from types import FunctionType

import numpy as np
import pandas as pd

from ..errors import InputError
from ..language.messages import say, say_counted, sentences


class StudentError(InputError):
    """The student's function failed. The message quotes their line."""


def leftovers(function: Callable[..., object]) -> list[str]:
    """The numbers and arrays that a function takes from the notebook, rather than from its arguments."""
    if not isinstance(function, FunctionType):
        return []
    names = (step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL")
    known = function.__globals__
    return [
        name for name in dict.fromkeys(names) if isinstance(known.get(name), Number | np.ndarray | pd.Series)
    ]


def call(function: Callable[..., object], shape: tuple[int, ...], /, **arguments: object) -> np.ndarray:
    """Pass `arguments` in order, and insist on numbers of the given shape."""
    name = _name(function)
    try:
        value = function(*arguments.values())
    except Exception as error:
        raise StudentError(_raised(function, error, arguments)) from error
    if value is None:
        raise StudentError(say("Your {name} returned nothing. End it with a return statement.", name=name))
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError, OverflowError):
        raise StudentError(sentences(_not_numbers(name, value, shape), _wanted(shape))) from None
    if numbers.shape == shape:
        return numbers
    if shape:
        raise StudentError(sentences(_not_the_array(name, numbers.shape, shape), _wanted(shape)))
    raise StudentError(_not_one_number(name, value, numbers, arguments))


def _name(function: Callable[..., object]) -> str:
    return getattr(function, "__name__", None) or say("function")


def _raised(function: Callable[..., object], error: Exception, parameters: Iterable[str]) -> str:
    """The error with the student's own line or, if the call never reached one, with how it was made."""
    name, cause = _name(function), str(error).strip(" .")
    what = say("Your {name} raised {kind}: {cause}.", name=name, kind=type(error).__name__, cause=cause)
    file = function.__code__.co_filename if hasattr(function, "__code__") else None
    theirs = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if theirs:
        where = say("See line {number}: {code}", number=theirs[-1].lineno, code=theirs[-1].line)
    else:
        where = say("It is called as {name}({parameters}).", name=name, parameters=", ".join(parameters))
    lines = [sentences(what, where)]
    if re.search(r"xor|for \^", cause):  # NumPy's and Python's own words for ^, which are never translated
        lines.append(say("In Python, a square is x**2, not x^2."))
    return "\n".join(lines)


def _n_numbers(n: int) -> str:
    return say_counted("{n} number", "{n} numbers", n)


def _wanted(shape: tuple[int, ...]) -> str:
    if not shape:
        return say("It should return one number.")
    if shape == (1,):
        return say("It should return an array that holds one number.")
    if len(shape) == 1:
        return say("It should return {numbers}.", numbers=_n_numbers(shape[0]))
    return say("It should return an array with the shape {shape}.", shape=shape)


def _not_numbers(name: str, value: object, shape: tuple[int, ...]) -> str:
    if isinstance(value, Iterator) and shape:
        return say(
            "Your {name} returned a generator, which has not run yet. Put list(...) around it.", name=name
        )
    if isinstance(value, Iterator):
        return say(
            "Your {name} returned a generator, which has not run yet. Is a sum(...) missing around it?",
            name=name,
        )
    if callable(value):
        return say("Your {name} returned a function. Call it with brackets, as in .mean().", name=name)
    if isinstance(value, tuple | list):
        return say("Your {name} returned several parts, and not every part is a single number.", name=name)
    return say("Your {name} returned a value of the type {kind}.", name=name, kind=type(value).__name__)


def _not_the_array(name: str, got: tuple[int, ...], shape: tuple[int, ...]) -> str:
    if len(shape) == 1 and got == (*shape, 1):
        return say(
            "Your {name} returned a column, with the shape {shape}. Make it flat with np.ravel(...).",
            name=name,
            shape=got,
        )
    if len(shape) == 1 and got == (1, *shape):
        return say(
            "Your {name} returned a table of one row, with the shape {shape}. "
            "Make it flat with np.ravel(...).",
            name=name,
            shape=got,
        )
    return _returned(name, got)


def _returned(name: str, got: tuple[int, ...]) -> str:
    if not got:
        return say("Your {name} returned a single number.", name=name)
    if len(got) == 1:
        return say("Your {name} returned {numbers}.", name=name, numbers=_n_numbers(got[0]))
    return say("Your {name} returned an array with the shape {shape}.", name=name, shape=got)


def _not_one_number(name: str, value: object, numbers: np.ndarray, arguments: Mapping[str, object]) -> str:
    if isinstance(value, tuple):
        return say(
            "Your {name} returned a tuple of {values}. It should return one number. "
            "Look for a comma in your return line.",
            name=name,
            values=say_counted("{n} value", "{n} values", len(value)),
        )
    if numbers.size == 1:
        return say(
            "Your {name} returned a list or array that holds one number. "
            "It should return the number itself. Take it out with np.array(...).item().",
            name=name,
        )
    for argument, given in arguments.items():
        if numbers.ndim == 1 and isinstance(given, np.ndarray) and given.shape == numbers.shape:
            return say(
                "Your {name} returned {numbers}, as many as {argument} has. "
                "It should return one number. Is a last step missing, such as a sum or a mean?",
                name=name,
                numbers=_n_numbers(len(numbers)),
                argument=argument,
            )
    return sentences(_returned(name, numbers.shape), _wanted(()))
