"""The stated limits, and checks on the options that users pass.

The `name` that a check takes is an option's name, or a translated noun phrase.
"""

import math
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any, TypeVar

from ..errors import InputError, InputTypeError
from ..language.messages import commas, message, say, say_counted, sentences

MAX_ROWS = 1_000_000
MAX_FEATURES = 1_000  # after categories and interactions are expanded
MAX_CELLS = 50_000_000  # rows × features
MAX_CATEGORIES = 300
SMALLEST, LARGEST = 1e-60, 1e60  # products of four such numbers still fit in a float
TOO_MANY_FEATURES = message(
    "There are {count:,} features, which is over the limit of {limit:,}. Name fewer columns or interactions."
)
TOO_MANY_CELLS = message(
    "There are {count:,} numbers (rows × features), which is over the limit of {limit:,}. "
    "Take a sample of the rows."
)

Choice = TypeVar("Choice")


def at_most(count: int, limit: int, text: str, **blanks: object) -> None:
    """Refuse a count past its limit. `text` is a `message` with the blanks {count} and {limit}."""
    if count > limit:
        raise InputError(say(text, count=count, limit=limit, **blanks))


def check_size(name: str, largest: float) -> None:
    if largest > LARGEST or 0 < largest < SMALLEST:
        raise InputError(
            say(
                "{name} has values near {size:.0e}, too extreme to square. Change its unit.",
                name=name,
                size=largest,
            )
        )


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(say("{name} must be a number, not {value}.", name=name, value=shown(value)))
    if math.isfinite(value) and low <= float(value) <= high:
        return float(value)
    if low == -math.inf:
        text = message("{name} must be a finite number, not {value}.")
    elif high == math.inf:
        text = message("{name} must be a finite number of {low:,} or more, not {value}.")
    else:
        text = message("{name} must be a finite number from {low:,} to {high:,}, not {value}.")
    raise InputError(say(text, name=name, value=value, low=low, high=high))


def positive(name: str, value: object, high: float = math.inf) -> float:
    if number(name, value) <= 0:
        raise InputError(say("{name} must be above 0, not {value}. Try {name}=0.1.", name=name, value=value))
    return number(name, value, 0, high)


def whole(name: str, value: Any, low: float, high: float = math.inf) -> int:
    if not number(name, value, low, high).is_integer():
        raise InputError(say("{name} must be a whole number, not {value}.", name=name, value=value))
    return int(value)  # not through a float, which would round a long seed


def one_of(name: str, value: Choice, choices: Collection[object]) -> Choice:
    """Only text is compared with ==, by which 1 would pass for True and an array would raise an error."""
    if not any(value is choice or (isinstance(value, str) and value == choice) for choice in choices):
        raise InputError(
            say(
                "{name} must be one of {choices}, not {value}.",
                name=name,
                choices=listed(choices, 20),
                value=shown(value),
            )
        )
    return value


def shown(value: object) -> str:
    """A value for a message: itself if it is short, or else its kind."""
    if len(repr(value)) < 60:
        return repr(value)
    return say("this {kind}", kind=type(value).__name__)


def listed(values: Iterable[object], most: int = 5) -> str:
    """Quote the first few values, for a message. A NumPy number is written as a plain one."""
    items = list(values)
    first = commas(repr(item.item() if hasattr(item, "item") else item) for item in items[:most])
    if len(items) <= most:
        return first
    return say_counted("{items} and {n} more", "{items} and {n} more", len(items) - most, items=first)


def suggestion(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest of `names`, or else lists them."""
    folded = {known.casefold(): known for known in names}
    if near := get_close_matches(name.casefold(), folded, n=1):
        return say("Did you mean {name!r}?", name=folded[near[0]])
    return say("Choose from {names}.", names=listed(folded.values(), 12))


def no_column(name: str, columns: Iterable[str]) -> str:
    return sentences(say("The data has no column {name!r}.", name=name), suggestion(name, columns))
