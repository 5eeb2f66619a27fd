"""The languages that there are: English, and one for each compiled catalogue in locale/."""

import gettext
from functools import cache
from pathlib import Path

LOCALE = Path(__file__).parent / "locale"
ENGLISH = "en"
VARIABLE = "TEACHREG_LANGUAGE"


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in LOCALE.glob("*.mo"))]


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()  # as it stands in the source
    with (LOCALE / f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def locale_of(messages: gettext.NullTranslations) -> str:
    """The language with its region, as in zh_CN."""
    return messages.info().get("language", ENGLISH)
