"""Estimate the room that text takes, and make it fit. The widths are Helvetica's and Arial's."""

import re
from functools import lru_cache
from unicodedata import east_asian_width

NARROWEST = 0.32  # of a letter, as a share of the font's size


@lru_cache(4096)
def _em(letter: str) -> float:
    if letter in " .,:;'!|ijlfrtI()[]/-·":
        return NARROWEST
    if letter in "mw":
        return 0.85
    if letter in "MW%@…←→—" or east_asian_width(letter) in "WF":
        return 1.0
    return 0.73 if letter.isupper() else 0.57


def width_of(text: str, size: float = 12) -> float:
    return size * sum(map(_em, text))


def shortened(text: str, room: float, size: float = 12) -> str:
    """`text`, with its middle left out if it is wider than `room`: long names often differ at the end."""
    most = int(room / size / NARROWEST)
    if len(text) <= most and width_of(text, size) <= room:
        return text
    for kept in range(min(len(text) - 1, most), 0, -1):
        tail = kept // 3
        short = text[: kept - tail] + "…" + text[len(text) - tail :]
        if width_of(short, size) <= room:
            return short
    return "…"


def brief(name: str) -> str:
    """A name short enough to stand in a sentence."""
    return shortened(name, 200)


def wrapped(text: str, room: float, size: float, breaks: str = " ") -> list[str]:
    """Lines that end after one of `breaks`, or after any Chinese character."""
    lines = [""]
    for word in re.findall(rf"[^{breaks}\u2e80-\uffff]{{1,40}}[{breaks}]*|.[{breaks}]*", text):
        if lines[-1] and width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]
