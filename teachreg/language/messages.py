"""Every sentence that a user reads passes through here, so that a catalogue can replace it.

A message is a whole sentence or a whole label, with named blanks: say("Fold {fold} is held out.", fold=3).
scripts/make_catalogue.py finds the calls of `say`, `say_counted` and `message`, and lists them in locale/.
"""

import gettext
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from string import Formatter

from . import catalogues

WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")  # Chinese characters and punctuation
_FORMATTER = Formatter()

_catalogue: gettext.NullTranslations = gettext.NullTranslations()  # English, as it stands in the source


def say(text: str, /, **blanks: object) -> str:
    """The message in the reader's language, with its blanks filled. What fills a blank is only ever text."""
    translated = _catalogue.gettext(text) if text else text
    return _filled(translated, blanks) if blanks else translated


def say_counted(one: str, many: str, n: int, /, **blanks: object) -> str:
    """A message whose grammar depends on a count, which fills the blank {n}."""
    return _filled(_catalogue.ngettext(one, many, int(n)), {"n": f"{n:,}", **blanks})


def _filled(text: str, blanks: dict[str, object]) -> str:
    """Chinese has a space beside a Latin word and none beside its own, and a blank may hold either."""
    if not WIDE.search(text):
        return text.format(**blanks)
    whole = ""
    for words, name, spec, conversion in _FORMATTER.parse(text):
        if words.startswith(" ") and WIDE.match(whole[-1:]) and WIDE.match(words[1:]):
            words = words[1:]
        value = "" if name is None else format(_FORMATTER.convert_field(blanks[name], conversion), spec or "")
        if words.endswith(" ") and WIDE.match(words[-2:]) and WIDE.match(value):
            words = words[:-1]
        whole += words + value
    return whole


def message(text: str, /) -> str:
    """Mark a message that is kept in a constant. `say` translates it when it is shown."""
    return text


def sentences(*parts: str | None) -> str:
    """Whole sentences, one after another. Those that are empty or None are left out."""
    text, *rest = [part for part in parts if part] or [""]
    for part in rest:
        text = say("{sentence} {next_sentence}", sentence=text, next_sentence=part)
    return text


def commas(items: Iterable[str]) -> str:
    """a, b, c."""
    return say(", ").join(items)


def clauses(*parts: str | None) -> str:
    """Notes that each stand by themselves, on one line: a; b; c."""
    return say("; ").join(part for part in parts if part)


def series(words: Iterable[str], most: int = 6) -> str:
    """a, b and c. Of more than `most`, the rest are counted."""
    items = list(words)
    if len(items) > most:
        return say_counted(
            "{items} and {n} more",
            "{items} and {n} more",
            len(items) - most + 1,
            items=commas(items[: most - 1]),
        )
    if len(items) > 1:
        return say("{items} and {last}", items=commas(items[:-1]), last=items[-1])
    return "".join(items)


def n_rows(n: int) -> str:
    return say_counted("{n} row", "{n} rows", n)


def speak(catalogue: gettext.NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


@contextmanager
def speaking(catalogue: gettext.NullTranslations) -> Iterator[None]:
    """Use another catalogue for a while."""
    previous = _catalogue
    speak(catalogue)
    try:
        yield
    finally:
        speak(previous)


def in_language(name: str) -> AbstractContextManager[None]:
    return speaking(catalogues.catalogue(name))


def language() -> str:
    """The one in use, as in zh."""
    return catalogues.locale_of(_catalogue).partition("_")[0]


def language_tag() -> str:
    """The same, as a web page names it: zh-CN. By this, a browser chooses fonts and breaks lines."""
    return catalogues.locale_of(_catalogue).replace("_", "-")
