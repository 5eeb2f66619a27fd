"""Show code in a notebook, such as the source of an algorithm."""

import inspect
from dataclasses import dataclass
from html import escape
from pkgutil import resolve_name

from ..errors import InputError
from ..language.comments import with_translated_comments
from ..language.messages import say


@dataclass(frozen=True, repr=False)
class Listing:
    code: str
    folded: bool = False

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        block = f"```python\n{self.code}\n```"
        if not self.folded:
            return block
        return f"<details><summary>{escape(say('Show the code'))}</summary>\n\n{block}\n\n</details>"


def source(*names: str, folded: bool = False) -> Listing:
    """The code that teachreg itself runs, by file and function in `algorithms`: source("descent.cost").

    `folded` keeps it out of sight until a click, for code that answers an exercise.
    """
    return Listing(with_translated_comments("\n\n".join(map(_source_of, names)).rstrip()), folded)


def _source_of(name: str) -> str:
    try:
        return inspect.getsource(resolve_name(f"teachreg.algorithms.{name}"))  # untranslated
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            say(
                'teachreg/algorithms has no {name}. Name a file and its function, as in "descent.cost".',
                name=repr(name),
            )
        ) from None
