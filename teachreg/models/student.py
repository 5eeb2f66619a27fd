"""Call a function that a student wrote, and say where it went wrong."""

import dis
import traceback
from collections.abc import Callable
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError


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
    wanted = f"{shape[0]} numbers" if shape else "one number"
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError):
        raise StudentError(
            f"Your {name} returned a {type(value).__name__}. It should return {wanted}."
        ) from None
    if numbers.shape != shape:
        raise StudentError(f"Your {name} returned the shape {numbers.shape}. It should return {wanted}.")
    return numbers
