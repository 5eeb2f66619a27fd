"""Text in a plot: shown as it is, and made to fit its room. Sizes and rooms are in points."""

from itertools import accumulate
from typing import Any

from ...language.width import shortened, width_of, wrapped
from ..palette import CJK_FONTS

POINTS_PER_INCH = 72
WIDER = 1.13  # matplotlib's font, DejaVu Sans, is this much wider than the one that `width_of` measures
BREAKS = " ._"  # what stands between the words of a column's name


def font(size: float) -> dict[str, Any]:
    """Options that show any label as it is: a $ starts no mathematics, and Chinese finds a font."""
    from matplotlib import font_manager, rcParams

    installed = {entry.name for entry in font_manager.fontManager.ttflist}
    family = [*rcParams["font.family"], *[name for name in CJK_FONTS if name in installed][:1]]
    return {"fontsize": size, "fontfamily": family, "parse_math": False, "usetex": False}


def one_line(name: str, room: float, size: float) -> str:
    return shortened(" ".join(name.split()), room / WIDER, size)


def two_lines(name: str, room: float, size: float) -> str:
    """A name on one line, or two. It breaks between words, unless the first word is too long for a line."""
    name = " ".join(name.split())
    widths = accumulate(WIDER * width_of(letter, size) for letter in name)
    fitting = name[: sum(width <= room for width in widths)]
    if fitting == name:
        return name
    first = min(wrapped(name, room / WIDER, size, BREAKS)[0], fitting, key=len)
    return f"{first}\n{one_line(name[len(first) :], room, size)}"


def paragraph(text: str, room: float, size: float) -> str:
    return "\n".join(wrapped(text, room / WIDER, size))
