"""Estimate the room that text takes, and make it fit. The widths are Helvetica's and Arial's."""

import re
from functools import lru_cache
from unicodedata import east_asian_width

NARROWEST = 0.32  # of a letter, as a share of the font's size
LONGEST_WORD = 40  # letters, after which a line may end anywhere
CHINESE = "\u2e80-\uffff"  # with Japanese and Korean, and their punctuation
CHINESE_RUN = re.compile(f"[{CHINESE}]+")
OPENING, CLOSING = "（［【《〈「『", "，。、：；？！）］】》〉」』％"
# Where Chinese ends no line. The line's end is marked by a \0.
NO_BREAK = re.compile(
    rf"""\0[{CLOSING}] | [{OPENING}]\ *\0    # before closing punctuation, or after opening
    | \S\0[”’…—·,.:;?!)\]%] | [“‘(\[]\0      # the same, for the signs that English has too
    | [\d%]\ *\0(?![{OPENING}])[{CHINESE}]   # between a number and its unit: 392 行
    | \d\ *\0% | 第\ *\0\d                   # 95 %, and 第 3""",
    re.VERBOSE,
)  # untranslated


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


def length(text: str) -> int:
    """A quick measure, for comparing many sentences: a Chinese character counts as two letters."""
    return 2 * len(text) - len(CHINESE_RUN.sub("", text))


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


def unbroken(text: str) -> str:
    """Without the line breaks in Chinese, each of which a browser would show as a space."""
    text = re.sub(rf"(?<=[{OPENING}{CLOSING}])\n|\n(?=[{OPENING}{CLOSING}])", "", text)
    return re.sub(rf"(?<=[{CHINESE}“”])\n(?=[{CHINESE}])|(?<=[{CHINESE}])\n(?=[“”])", "", text)


def _words(text: str, breaks: str) -> list[str]:
    """The pieces that a line never divides."""
    words: list[str] = []
    for piece in re.findall(rf"[^{breaks}{CHINESE}]{{1,{LONGEST_WORD}}}[{breaks}]*|.[{breaks}]*", text):
        if words and len(words[-1]) < LONGEST_WORD and NO_BREAK.search(f"{words[-1]}\0{piece}"):
            words[-1] += piece
        else:
            words.append(piece)
    return words


def wrapped(text: str, room: float, size: float, breaks: str = " ") -> list[str]:
    """Lines that end after one of `breaks`, or beside a Chinese character where its rules allow."""
    lines = [""]
    for word in _words(text, breaks):
        if lines[-1] and width_of(lines[-1] + word.rstrip(), size) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]
