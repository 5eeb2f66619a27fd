"""Choose the language of all that teachreg says."""

from .errors import InputError
from .language import messages
from .language.catalogues import catalogue, languages, locale_of
from .language.messages import commas, say


def known(language: object) -> str:
    """A language's short name, from such forms as zh, ZH, zh-CN and zh_CN."""
    typed = str(language).strip().replace("-", "_").casefold()
    for name in languages():
        if typed in (name, locale_of(catalogue(name)).casefold()):
            return name
    raise InputError(
        say(
            "teachreg has no language {language!r}. Choose from: {names}.",
            language=language,
            names=commas(languages()),
        )
    )


def set_language(language: str) -> None:
    """Use "en" (English) or "zh" (Simplified Chinese) from now on. Run a widget's cell again to change it."""
    messages.speak(catalogue(known(language)))
