"""The stated limits, and checks on the options that users pass."""

import math
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any

from ..errors import InputError, InputTypeError
from ..language.messages import say

MAX_ROWS = 1_000_000
MAX_FEATURES = 1_000  # after categories and interactions are expanded
MAX_CELLS = 50_000_000  # rows × features
MAX_CATEGORIES = 300
SMALLEST, LARGEST = 1e-60, 1e60  # products of four such numbers still fit in a float


def at_most(count: int, limit: int, text: str, **blanks: object) -> None:
    """Refuse a count past its limit. `text` is a `message` with the blanks {count} and {limit}."""
    if count > limit:
        raise InputError(say(text, count=count, limit=limit, **blanks))


def check_size(name: str, largest: float) -> None:
    if largest > LARGEST or 0 < largest < SMALLEST:
        raise InputError(f"{name} has values near {largest:.0e}, too extreme to square. Change its unit.")


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {shown(value)}.")
    if not (math.isfinite(value) and low <= float(value) <= high):
        span = f" from {low:,} to {high:,}" if high < math.inf else f" of {low:,} or more"
        raise InputError(f"{name} must be a finite number{span if low > -math.inf else ''}, not {value}.")
    return float(value)


def positive(name: str, value: Any, high: float = math.inf) -> float:
    if number(name, value) <= 0:
        raise InputError(f"{name} must be above 0, not {value}. Try {name}=0.1.")
    return number(name, value, 0, high)


def whole(name: str, value: Any, low: float, high: float = math.inf) -> int:
    if not number(name, value, low, high).is_integer():
        raise InputError(f"{name} must be a whole number, not {value}.")
    return int(value)


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if not any(value is choice or (isinstance(value, str) and value == choice) for choice in choices):
        raise InputError(f"{name} must be one of {listed(choices, 20)}, not {shown(value)}.")
    return value


def shown(value: Any) -> str:
    """A value for a message: itself if it is short, or else its kind."""
    return repr(value) if len(repr(value)) < 60 else f"this {type(value).__name__}"


def listed(values: Iterable[Any], most: int = 5) -> str:
    """Quote the first few values, for a message."""
    items = list(values)
    first = ", ".join(repr(v.item() if hasattr(v, "item") else v) for v in items[:most])
    return first + (f" and {len(items) - most:,} more" if len(items) > most else "")


def suggestion(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest of `names`, or else lists them."""
    folded = {known.casefold(): known for known in names}
    near = get_close_matches(name.casefold(), folded, n=1)
    return f"Did you mean {folded[near[0]]!r}?" if near else f"Choose from {listed(folded.values(), 12)}."
