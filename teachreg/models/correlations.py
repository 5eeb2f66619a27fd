"""correlations: R's cor() and pairs()."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data import checks
from ..data.columns import as_frame, holds_dates, present, values_of
from ..data.gaps import complete, gaps_in, rows_used, too_empty
from ..errors import InputError
from ..language.messages import message, series
from .result import Shown, copied_property

FEWEST_ROWS = 3  # any two points lie on a line


def correlations(data: Any) -> "Correlations":
    """Pearson's correlation of each pair of numeric columns, on the rows that have them all.

    Text and constant columns are skipped, and listed. So is a column whose gaps would leave too few rows.
    """
    frame = as_frame(data)
    checks.at_most(
        frame.shape[1],
        checks.MAX_FEATURES,
        message(
            "There are {count:,} columns, which is over the limit of {limit:,}. "
            "Choose some, as in data[['a', 'b']]."
        ),
    )
    checks.at_most(
        frame.size,
        checks.MAX_CELLS,
        message(
            "There are {count:,} cells, which is over the limit of {limit:,}. Take a sample of the rows."
        ),
    )
    has = {name: present(frame, name) for name in frame}
    has = {name: filled for name, filled in has.items() if _is_numeric(frame[name][filled])}
    empty = too_empty(has, np.ones(len(frame), bool), FEWEST_ROWS)
    has = {name: filled for name, filled in has.items() if name not in empty}
    kept = complete(has, has, len(frame))
    columns = {name: values_of(frame[name][kept]).astype(float, copy=False) for name in has}
    for name, x in columns.items():
        if not np.isfinite(x).all():
            raise InputError(f"Column {name!r} holds an infinite value. Correct or drop those rows.")
        checks.check_size(name, np.abs(x).max(initial=0))
    columns = {name: x for name, x in columns.items() if len(x) and np.ptp(x) > 0}
    n_dropped = int((~kept).sum())
    if not columns:
        raise InputError(
            "Correlation needs numeric columns that vary, and this data has none in its "
            f"{rows_used(int(kept.sum()), n_dropped, gaps_in(has))}. Use more rows, or other columns."
        )
    return Correlations(
        pd.DataFrame(columns, copy=False),
        n_dropped=n_dropped,
        _skipped=[name for name in frame if name not in columns],
        gaps=gaps_in(has),
        dated=[name for name in columns if holds_dates(frame[name])],
    )


def _is_numeric(column: pd.Series) -> bool:
    return len(column) > 0 and not isinstance(values_of(column), pd.Categorical)


@dataclass(frozen=True, eq=False, repr=False)
class Correlations(Shown):
    _data: pd.DataFrame  # the rows and columns used
    n_dropped: int
    _skipped: list[str]  # columns that are text, constant or nearly empty
    gaps: dict[str, int]  # how many rows each column lacks
    dated: list[str]  # columns that count days since 1970

    @copied_property
    def matrix(self) -> pd.DataFrame:
        names = self._data.columns
        return pd.DataFrame(np.atleast_2d(np.corrcoef(self._data, rowvar=False)), names, names)

    @property
    def data(self) -> pd.DataFrame:
        return self._data.copy()

    @property
    def skipped(self) -> list[str]:
        return list(self._skipped)

    @property
    def n(self) -> int:
        return len(self._data)

    @property
    def notes(self) -> list[str]:
        """The rows used, and the columns skipped."""
        notes = [f"Correlations, on {rows_used(self.n, self.n_dropped, self.gaps)}"]
        if self.skipped:
            notes.append(f"Skipped as text, constant or nearly empty: {series(self.skipped, 12)}")
        return notes

    def plot(self, axes: Any = None) -> Any:
        """A pairs plot, on a square grid of matplotlib Axes, which is returned.

        Of more than 12 columns, it shows the first and the 11 that correlate with it most.
        """
        from .plots import pairs

        return pairs(self, axes)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return self.notes, self.matrix.round(4) + 0.0
