"""Show code in a notebook, such as the source of an algorithm."""

import inspect
from dataclasses import dataclass
from pkgutil import resolve_name


@dataclass(frozen=True, repr=False)
class Listing:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}\n```"


def source(*names: str) -> Listing:
    """The code that teachreg itself runs, by file and function in `algorithms`: source("descent.cost")."""
    found = (resolve_name(f"teachreg.algorithms.{name}") for name in names)
    return Listing("\n\n".join(map(inspect.getsource, found)).rstrip())
