"""Numbers as people read them."""

import math
from collections.abc import Callable, Iterable

import numpy as np

Format = Callable[[float], str]


def num(value: float, digits: int = 4) -> str:
    """About `digits` significant digits, with a true minus sign: 23.51, −0.007677, 12,345, 1.2e−9."""
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-4 <= size < 10 ** max(7, min(digits, 15)):
        return _scientific(value, digits)
    text = f"{value:,.0f}" if size >= 10**digits - 0.5 else f"{value:,.{digits}g}"
    return text.replace("-", "−")


def _scientific(value: float, digits: int) -> str:
    mantissa, _, exponent = f"{value:.{max(min(digits, 17) - 1, 1)}e}".partition("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}".replace("-", "−") if exponent else "∞"


def fixed(value: float, decimals: int = 4, sign: bool = False) -> str:
    return f"{value:{'+' if sign else ''}z,.{decimals}f}".replace("-", "−")


def decimals_for(spread: float, digits: int) -> int:
    """The decimals that show `digits` digits of a difference of this size."""
    return digits - 1 - math.floor(math.log10(spread)) if spread > 0 else 0


def to_scale(spread: float, digits: int = 3) -> Format:
    """A format for values that differ by about `spread`, however large or small they are themselves."""
    decimals = decimals_for(spread, digits)

    def write(value: float) -> str:
        size = abs(value)
        # A whole number that is written out is not rounded further, since its zeros would be false.
        if decimals > 6 or (decimals < -4 and size >= 1e7):
            return num(round(value, decimals), max(2, decimals + 1 - decimals_for(size, 1)))
        text = fixed(value, max(decimals, 0)) if size < 1e13 else num(value, digits)
        return text if max(size, spread) >= 1e4 else text.replace(",", "")  # 1976 may be a year

    return write


def dates(spread: float) -> Format:
    """A format for days since 1970 that differ by about `spread` days."""
    unit = "m" if spread < 5 else "D"
    return lambda days: str(np.datetime64(round(days * 86_400), "s").astype(f"M8[{unit}]")).replace("T", " ")


def r_column(values: Iterable[float], digits: int = 7) -> list[str]:
    """A column as R prints it: every value with the decimals that the neediest one takes."""
    rounded = [float(f"{value:.{digits}g}") for value in values]
    decimals = max(len(np.format_float_positional(value).partition(".")[2]) for value in rounded)
    texts = [f"{value:.{decimals}f}" for value in rounded]
    if max(map(len, texts)) > digits + 5 + (min(rounded) < 0):
        texts = [f"{value:.{digits - 1}e}" for value in rounded]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
