"""Call a function that a student wrote, and say where it went wrong."""

import dis
import traceback
from collections.abc import Callable, Iterator, Mapping
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..language.numbers import count


class StudentError(InputError):
    """The student's function failed. The message quotes their line."""


def leftovers(function: Callable[..., Any]) -> list[str]:
    """The numbers and arrays that a function takes from the notebook, rather than from its arguments."""
    if not isinstance(function, FunctionType):
        return []
    names = (step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL")
    known = function.__globals__
    return [n for n in dict.fromkeys(names) if isinstance(known.get(n), Number | np.ndarray | pd.Series)]


def call(function: Callable[..., Any], shape: tuple[int, ...], /, **arguments: Any) -> np.ndarray:
    """Pass `arguments` in order, and insist on numbers of the given shape."""
    name = getattr(function, "__name__", "function")
    try:
        value = function(*arguments.values())
    except Exception as error:
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        theirs = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        where = f" It is called as {name}({', '.join(arguments)})."
        if theirs:
            where = f" See line {theirs[-1].lineno}: {theirs[-1].line}"
        if "xor" in str(error) or "for ^" in str(error):
            where += "\nIn Python, a square is x**2, not x^2."
        raise StudentError(
            f"Your {name} raised {type(error).__name__}: {str(error).strip(' .')}.{where}"
        ) from error
    if value is None:
        raise StudentError(f"Your {name} returned nothing. End it with a return statement.")
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError, OverflowError):
        raise StudentError(f"{_not_numbers(name, value, shape)} {_wanted(shape)}") from None
    if numbers.shape == shape:
        return numbers
    if shape:
        raise StudentError(f"{_not_the_array(name, numbers.shape, shape)} {_wanted(shape)}")
    raise StudentError(_not_one_number(name, value, numbers, arguments))


def _wanted(shape: tuple[int, ...]) -> str:
    if not shape:
        return "It should return one number."
    if shape == (1,):
        return "It should return an array that holds one number."
    if len(shape) == 1:
        return f"It should return {shape[0]} numbers."
    return f"It should return an array with the shape {shape}."


def _not_numbers(name: str, value: Any, shape: tuple[int, ...]) -> str:
    if isinstance(value, Iterator) and shape:
        return f"Your {name} returned a generator, which has not run yet. Put list(...) around it."
    if isinstance(value, Iterator):
        return f"Your {name} returned a generator, which has not run yet. Is a sum(...) missing around it?"
    if callable(value):
        return f"Your {name} returned a function. Call it with brackets, as in .mean()."
    if isinstance(value, tuple | list):
        return f"Your {name} returned several parts, and not every part is a single number."
    return f"Your {name} returned a value of the type {type(value).__name__}."


def _not_the_array(name: str, got: tuple[int, ...], shape: tuple[int, ...]) -> str:
    if len(shape) == 1 and got == (*shape, 1):
        return f"Your {name} returned a column, with the shape {got}. Make it flat with np.ravel(...)."
    if len(shape) == 1 and got == (1, *shape):
        return (
            f"Your {name} returned a table of one row, with the shape {got}. Make it flat with np.ravel(...)."
        )
    if not got:
        return f"Your {name} returned a single number."
    if len(got) == 1:
        return f"Your {name} returned {count(got[0], 'number')}."
    return f"Your {name} returned an array with the shape {got}."


def _not_one_number(name: str, value: Any, numbers: np.ndarray, arguments: Mapping[str, Any]) -> str:
    if isinstance(value, tuple):
        return (
            f"Your {name} returned a tuple of {count(len(value), 'value')}. It should return one number. "
            "Look for a comma in your return line."
        )
    if numbers.size == 1:
        return (
            f"Your {name} returned a list or array that holds one number. "
            "It should return the number itself. Take it out with np.array(...).item()."
        )
    if numbers.ndim > 1:
        return f"Your {name} returned an array with the shape {numbers.shape}. It should return one number."
    for argument, given in arguments.items():
        if isinstance(given, np.ndarray) and given.shape == numbers.shape:
            return (
                f"Your {name} returned {len(numbers)} numbers, as many as {argument} has. "
                "It should return one number. Is a last step missing, such as a sum or a mean?"
            )
    return f"Your {name} returned {len(numbers)} numbers. It should return one number."
