"""Show a sum with enough digits that a student who redoes it gets the answer that is shown."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

from ..language.numbers import num

USUAL = 4  # significant digits
HALF = 0.50000001  # of a last digit, and a little more, since an exact tie may be rounded either way
NEAR_ZERO = 5e-4  # what rounds to 0.000
AS_PYTHON = str.maketrans("−", "-", ",")


def read(text: str) -> float:
    """The number that a student copies from the screen."""
    return float(text.translate(AS_PYTHON).replace("∞", "inf"))


@lru_cache(64)  # one step's answer is the next one's input
def as_shown(value: float, digits: int) -> tuple[str, float]:
    """A number's text, and what a student copies from it."""
    text = num(value, digits)
    return text, read(text)


def last_place(value: float, digits: int) -> float:
    """What one unit of the last digit is worth in `num(value, digits)`."""
    if value == 0 or not math.isfinite(value):
        return 0
    place = 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits)
    return min(place, 1) if abs(value) < 1e7 else place  # num writes every digit before the point


def digits_to_check(
    redo: Callable[[int], Iterable[float]],
    answers: Iterable[float],
    most: int,
    digits: int = USUAL,
    zero: float = NEAR_ZERO,
) -> int | None:
    """The fewest digits, up to `most`, with which a sum's inputs give its answers as shown to `digits`.

    `redo(d)` works the sum out from inputs that are shown with d digits. An answer of 0 has no last
    digit, so the sum must come within `zero` of it.
    """
    shown = [(as_shown(a, digits)[1], HALF * last_place(a, digits) if a else zero) for a in answers]
    for enough in range(digits, most + 1):
        redone = zip(redo(enough), shown, strict=True)
        if all(abs(value - answer) <= slack for value, (answer, slack) in redone):
            return enough
    return None
