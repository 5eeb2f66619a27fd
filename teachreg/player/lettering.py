"""Estimate the room that text takes, and make it fit. The widths are Helvetica's and Arial's."""

import re
from functools import lru_cache
from unicodedata import east_asian_width

from .markup import Element, Markup, el


@lru_cache(4096)
def _em(letter: str) -> float:
    if letter in " .,:;'!|ijlfrtI()[]/-·":
        return 0.32
    if letter in "mwMW%@…←→—" or east_asian_width(letter) in "WF":
        return 1.0 if letter not in "mw" else 0.85
    return 0.73 if letter.isupper() else 0.57


def width_of(text: str, size: float = 12) -> float:
    return size * sum(map(_em, text))


def shortened(text: str, room: float, size: float = 12) -> str:
    """`text`, with its middle left out if it is wider than `room`: long names often differ at the end."""
    if width_of(text[:400], size) <= room:
        return text
    for kept in range(min(len(text) - 1, int(room / size / 0.32)), 0, -1):
        tail = kept // 3
        short = text[: kept - tail] + "…" + text[len(text) - tail :]
        if width_of(short, size) <= room:
            return short
    return "…"


def brief(name: str) -> str:
    """A name short enough to stand in a sentence."""
    return shortened(name, 200)


def wrapped(text: str, room: float, size: float) -> list[str]:
    lines = [""]
    for word in re.findall(r"[^ \u2e80-\uffff]{1,40} *|. *", text):
        if lines[-1] and width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def label(
    text: Markup,
    x: Markup,
    y: Markup,
    look: str = "",
    anchor: str = "middle",
    room: float = 0,
    **more: Markup,
) -> Element:
    """SVG text. If it must be shortened to fit `room`, a tooltip has the whole of it."""
    size = 10.5 if "small" in look else 12
    short = shortened(text, room, size * (1.07 if "strong" in look else 1)) if room else text
    tooltip = [el("title", text)] if room and short != text else []
    return el(f"text.{look}".rstrip("."), short, *tooltip, x=x, y=y, text_anchor=anchor, **more)


def tag(text: str, x: float, y: float, look: str, room: float) -> Element:
    """A centred label on a patch of paper, which hides the line behind it."""
    width = min(room, width_of(text, 10.5 if "small" in look else 12.8)) + 4
    return el(
        "g",
        el("rect.blank", x=x - width / 2, y=y - 9.5, width=width, height=12),
        label(text, x, y, look, room=room),
    )


def spread(wanted: list[float], low: float, high: float, gap: float = 13) -> list[float]:
    """Heights near the wanted ones, at which labels do not touch."""
    order, placed = sorted(range(len(wanted)), key=wanted.__getitem__), list(wanted)
    for i in order:
        placed[i] = max(placed[i], low)
        low = placed[i] + gap
    for i in reversed(order):
        placed[i] = min(placed[i], high)
        high = placed[i] - gap
    return placed
