"""Printing where the encoding lacks α, ᵀ or ✓, as on Windows when output goes to a file or a pipe."""

import codecs
import io
import sys
import unicodedata

HANDLER = "teachreg-spell"
SIGNS = {"−": "-", "≥": ">=", "≤": "<=", "≈": "~", "→": "->", "←": "<-", "✓": "OK", "✗": "X", "○": "o"}
SIGNS |= {"√": "sqrt", "∂": "d", "∞": "inf", "•": "*", "×": "x", "÷": "/", "·": "*", "±": "+/-", "½": "1/2"}
SIGNS |= {"–": "-", "—": "-", "“": '"', "”": '"', "↑": "^", "↓": "v"}


def spelt(letter: str) -> str:
    if letter in SIGNS:
        return SIGNS[letter]
    words = unicodedata.name(letter, "").split()
    if words[:1] == ["GREEK"] and len(words) == 4:
        name = words[3].replace("LAMDA", "LAMBDA")
        return name.lower() if letter.islower() else name.title()
    plain = unicodedata.normalize("NFKC", letter).replace("−", "-")  # ² is 2, and ᵀ is T
    return plain.encode("ascii", "backslashreplace").decode()


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(spelt, error.object[error.start : error.end])), error.end


def never_fail_to_print() -> None:
    """Spell out what standard output cannot encode. This changes only a print that would have raised."""
    codecs.register_error(HANDLER, _spell)
    stream = sys.stdout
    is_legacy = isinstance(stream, io.TextIOWrapper) and not stream.encoding.lower().startswith("utf")
    if is_legacy and stream.errors in ("strict", "surrogateescape"):
        stream.reconfigure(errors=HANDLER)  # type: ignore[union-attr]
