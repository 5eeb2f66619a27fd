"""What every result shares: the rows that it used, and a way to show itself."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from html import escape
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from ..data.design import Design
from ..data.libraries import IN_PYODIDE
from ..language.messages import say
from ..numerics.tolerances import ROUNDING

T = TypeVar("T")


def denoise(value: Any, scale: Any) -> Any:
    """Zero in place of mere rounding error, such as −2.2e-16, which differs from one computer to the next.

    `value` is a number, an array or a table, and stays one. `scale` is the size of what it was summed from.
    """
    real = np.abs(value) > ROUNDING * scale
    return value * real + 0.0  # np.where would drop a table's labels; adding 0.0 turns −0.0 into 0.0


class copied_property(Generic[T]):
    """Like cached_property, but each use gets a copy, so that editing it leaves the result as it was."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self.work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, result: Any, owner: Any = None) -> T:
        if result is None:
            return self  # type: ignore[return-value]
        kept, name = vars(result), f"_kept_{self.work_out.__name__}"
        if name not in kept:
            kept[name] = self.work_out(result)
        return copy(kept[name])


class Shown:
    """Shows as a few lines of words above a table."""

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        lines, table = self._show()
        return "\n".join([*lines, table.to_string(float_format="{:.6g}".format, na_rep="", max_rows=60)])

    def _repr_html_(self) -> str | None:
        (title, *lines), table = self._show()
        words = "<br>".join([f"<b>{escape(title)}</b>", *map(escape, lines)])
        cells = table.to_html(float_format="{:.6g}".format, na_rep="", max_rows=60, border=0)
        # These classes keep MathJax away, so that a $ stays a $.
        return f'<div class="mathjax_ignore tex2jax_ignore"><p>{words}</p>{cells}</div>'  # untranslated


@dataclass(frozen=True, eq=False, repr=False)
class Result(Shown):
    design: Design

    @property
    def formula(self) -> str:
        return self.design.formula.text

    @property
    def n(self) -> int:
        """The rows used."""
        return self.design.n

    @property
    def n_dropped(self) -> int:
        """The rows left out for a missing value."""
        return self.design.n_dropped

    def _title(self, method: str) -> str:
        return say(
            "{method}: {formula}, on {rows}", method=method, formula=self.formula, rows=self.design.rows_used
        )


def progress(steps: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """Pass `steps` through, with a progress bar if they take more than two seconds."""
    from tqdm import tqdm

    if IN_PYODIDE:
        tqdm.monitor_interval = 0  # or it warns that it cannot start a thread
    yield from tqdm(steps, what, total, delay=2)
