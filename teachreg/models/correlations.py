"""correlations: R's cor() and pairs()."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data import checks
from ..data.columns import as_frame, present, values_of
from ..data.text import count, series
from .result import Shown, rows_used


def correlations(data: Any) -> "Correlations":
    """Pearson's correlation of each pair of numeric columns, on the rows that have them all."""
    frame = as_frame(data)
    checks.at_most(frame.shape[1], checks.MAX_FEATURES, "columns", "Choose some, as in data[['a', 'b']].")
    checks.at_most(frame.size, checks.MAX_CELLS, "cells", "Take a sample of the rows.")
    has = {name: present(frame, name) for name in frame}
    numeric = [
        n for n in frame if has[n].any() and not isinstance(values_of(frame[n][has[n]]), pd.Categorical)
    ]
    kept = np.logical_and.reduce([np.ones(len(frame), bool), *(has[name] for name in numeric)])
    columns = {name: values_of(frame[name][kept]).astype(float, copy=False) for name in numeric}
    for name, x in columns.items():
        if not np.isfinite(x).all():
            raise ValueError(f"Column {name!r} holds an infinite value. Correct or drop those rows.")
        checks.check_size(name, np.abs(x).max(initial=0))
    columns = {name: x for name, x in columns.items() if len(x) and np.ptp(x) > 0}
    if len(columns) < 2:
        raise ValueError(
            f"Correlation needs two numeric columns that vary, and the {count(kept.sum(), 'complete row')} "
            f"here give {len(columns)}. Use more rows, or other columns."
        )
    values = pd.DataFrame(columns, copy=False)
    matrix = pd.DataFrame(np.corrcoef(list(columns.values())), list(columns), list(columns))
    return Correlations(matrix, values, int((~kept).sum()), [name for name in frame if name not in columns])


@dataclass(frozen=True, eq=False, repr=False)
class Correlations(Shown):
    matrix: pd.DataFrame
    data: pd.DataFrame  # the rows and columns used
    n_dropped: int
    skipped: list[str]  # columns that are not numeric, or are constant

    @property
    def n(self) -> int:
        return len(self.data)

    def plot(self, axes: Any = None) -> Any:
        """A pairs plot, on a square grid of matplotlib Axes, which is returned."""
        from .plots import pairs

        return pairs(self, axes)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        skipped = [f"Not numeric, or constant: {series(self.skipped)}"] if self.skipped else []
        return [f"Correlations, on {rows_used(self.n, self.n_dropped)}", *skipped], self.matrix.round(4) + 0.0
