"""Find an installed font for letters that matplotlib's own lacks, in any script.

The folders are read each time. matplotlib's list of fonts is kept on disk, and misses any installed later.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..data.libraries import library
from ..errors import Mistake
from ..language.messages import say

FOLDERS = [
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts"),
]
# Chinese fonts that come with Linux, macOS and Windows, and suit Arial.
PREFERRED = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
]  # untranslated
# A file of several fonts goes by the name of its first. Some characters have another shape in Japanese.
TWINS = {
    "Noto Sans CJK JP": ["Noto Sans CJK SC"],
    "Noto Serif CJK JP": ["Noto Serif CJK SC"],
}  # untranslated


class NoFontError(Mistake, LookupError):
    """Text that no installed font can draw."""


class Font(NamedTuple):
    names: list[str]  # of its family, the best first
    files: list[Path]  # one for each weight
    letters: set[str]  # those that it is needed for


def bundled(name: str) -> Path:
    """A font that comes with matplotlib."""
    return Path(library("matplotlib").get_data_path(), "fonts", "ttf", name)


def fonts_for(text: str, usual: Sequence[Path]) -> tuple[list[Font], set[str]]:
    """The fonts that `text` needs besides the `usual` ones, and the letters that no font has."""
    missing = set(filter(_needs_a_font, set(text)))
    for file in usual:
        missing -= _letters_in(file, missing)
    found = []
    for family, files in _installed() if missing else []:
        if letters := _letters_in(files[0], missing):
            found.append(Font([*TWINS.get(family, ()), family], files, letters))
            missing -= letters
    return found, missing


def how_to_install() -> str:
    return say(
        "Install such a font, and try again. For Chinese on Debian, Ubuntu or Colab, run `{command}`.",
        command="sudo apt-get install fonts-noto-cjk",  # untranslated
    )


def _needs_a_font(letter: str) -> bool:
    """Every font has ASCII. Joiners and variation selectors have no shape."""
    return not (letter.isascii() or unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f")


def _letters_in(file: Path, letters: set[str]) -> set[str]:
    if not letters:
        return set()
    face = library("matplotlib.ft2font").FT2Font(str(file))
    return {letter for letter in letters if face.get_char_index(ord(letter))}


def _installed() -> list[tuple[str, list[Path]]]:
    """Each family with its files, the best first."""
    families: dict[str, list[Path]] = {}
    for folder in FOLDERS:
        for file in sorted(Path(folder).expanduser().rglob("*.[otOT][tT][fcFC]")):
            family = _family(file)
            # Last Resort has a box for every letter.
            if family and "LastResort" not in family.replace(" ", ""):
                families.setdefault(family, []).append(file)
    rank = {name: k for k, name in enumerate(PREFERRED)}
    return sorted(families.items(), key=lambda item: (rank.get(item[0], len(rank)), "Sans" not in item[0]))


@cache
def _family(file: Path) -> str | None:
    """None if the file is broken, or holds no outlines."""
    try:
        face = library("matplotlib.ft2font").FT2Font(str(file))
    except (OSError, RuntimeError):
        return None
    return face.family_name if face.scalable else None
