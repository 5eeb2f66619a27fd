"""Text in a plot: shown as it is, and made to fit its room. Sizes and rooms are in points."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from itertools import accumulate
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from ...data.libraries import IN_PYODIDE, library
from ...errors import Mistake
from ...language.catalogues import ENGLISH
from ...language.messages import in_language, say, sentences
from ...language.width import shortened, width_of, wrapped
from ..fonts import fonts_for, how_to_install

POINTS_PER_INCH = 72
WIDER = 1.13  # matplotlib's font, DejaVu Sans, is this much wider than the one that `width_of` measures
BREAKS = " ._"  # what stands between the words of a column's name

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")

_families: list[str] = []  # the fonts that plots have needed, besides matplotlib's
_lost: set[str] = set()  # the letters that the plot being drawn has no font for


def legibly(plot: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Make a plot say what it has no font for. Its own words then come in English, and never as boxes."""

    @wraps(plot)
    def draw(*args: Arguments.args, **options: Arguments.kwargs) -> Drawn:
        _lost.clear()
        if _without_font(say("Standardised residual") + say("Leverage")):  # a sample of the language
            with suppress(Mistake):  # it is raised again below, in the reader's language
                with in_language(ENGLISH):
                    drawn = plot(*args, **options)
                _tell_once(say("No font on this computer has your language, so plots are in English."))
                return _noting_losses(drawn)
        return _noting_losses(plot(*args, **options))

    return draw


def _noting_losses(drawn: Drawn) -> Drawn:
    if _lost:
        _tell(say("No font on this computer has some characters of this plot, so it shows ? for each."))
    return drawn


def _tell(cause: str) -> None:
    print(sentences(cause, None if IN_PYODIDE else how_to_install()), file=sys.stderr)


_tell_once = cache(_tell)


def _without_font(text: str) -> set[str]:
    """Give matplotlib the fonts that `text` needs. The letters that none has are returned."""
    if text.isascii():
        return set()
    fonts = library("matplotlib.font_manager")
    chosen = [fonts.FontProperties(family=[name]) for name in fonts.FontProperties().get_family()]
    needed, missing = fonts_for(text, [Path(fonts.findfont(family)) for family in chosen])
    for found in needed:
        if set(found.names).isdisjoint(_families):
            for file in found.files:
                fonts.fontManager.addfont(file)
            known = fonts.get_font_names()
            _families.extend([name for name in found.names if name in known][:1])
    return missing


def _drawable(text: str) -> str:
    missing = _without_font(text)
    _lost.update(missing)
    return text.translate(dict.fromkeys(map(ord, missing), "?"))


def font(size: float) -> dict[str, Any]:
    """Options that show any label as it is: a $ starts no mathematics, and Chinese finds a font.

    Fit the label first, with a function below, which also looks for its font.
    """
    from matplotlib import rcParams

    family = [*rcParams["font.family"], *_families]
    return {"fontsize": size, "fontfamily": family, "parse_math": False, "usetex": False}


def one_line(name: str, room: float, size: float) -> str:
    return shortened(_drawable(" ".join(name.split())), room / WIDER, size)


def two_lines(name: str, room: float, size: float) -> str:
    """A name on one line, or two. It breaks between words, unless the first word is too long for a line."""
    name = _drawable(" ".join(name.split()))
    widths = accumulate(WIDER * width_of(letter, size) for letter in name)
    fitting = name[: sum(width <= room for width in widths)]
    if fitting == name:
        return name
    first = min(wrapped(name, room / WIDER, size, BREAKS)[0], fitting, key=len)
    return f"{first}\n{one_line(name[len(first) :], room, size)}"


def paragraph(text: str, room: float, size: float) -> str:
    return "\n".join(wrapped(_drawable(text), room / WIDER, size))
