"""Show code in a notebook, such as the source of an algorithm."""

import inspect
from dataclasses import dataclass
from pkgutil import resolve_name


@dataclass(frozen=True, repr=False)
class Listing:
    code: str
    folded: bool = False

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        block = f"```python\n{self.code}\n```"
        return f"<details><summary>Show the code</summary>\n\n{block}\n\n</details>" if self.folded else block


def source(*names: str, folded: bool = False) -> Listing:
    """The code that teachreg itself runs, by file and function in `algorithms`: source("descent.cost").

    `folded` keeps it out of sight until a click, for code that answers an exercise.
    """
    found = (resolve_name(f"teachreg.algorithms.{name}") for name in names)
    return Listing("\n\n".join(map(inspect.getsource, found)).rstrip(), folded)
