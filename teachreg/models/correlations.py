"""correlations: R's cor() and pairs()."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data import checks
from ..data.columns import Frame, as_frame, holds_dates, present, values_of
from ..data.gaps import complete, gaps_in, rows_used, too_empty
from ..errors import InputError
from ..language.messages import message, say, series
from ..scene.plots.pairs import Column, Pairs, plot_pairs
from ..scene.plots.style import Grid
from ..scene.plots.text import legibly
from .result import Shown, copied_property

MAX_PLOTTED = 12  # columns
BINS = 16  # of a histogram
FEWEST_ROWS = 3  # any two points lie on a line


def correlations(data: Frame) -> "Correlations":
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
            raise InputError(
                say("Column {name!r} holds an infinite value. Correct or drop those rows.", name=name)
            )
        checks.check_size(name, np.abs(x).max(initial=0))
    columns = {name: x for name, x in columns.items() if len(x) and np.ptp(x) > 0}
    n_dropped = int((~kept).sum())
    if not columns:
        raise InputError(
            say(
                "Correlation needs numeric columns that vary, and this data has none in its {rows}. "
                "Use more rows, or other columns.",
                rows=rows_used(int(kept.sum()), n_dropped, gaps_in(has)),
            )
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
        notes = [say("Correlations, on {rows}", rows=rows_used(self.n, self.n_dropped, self.gaps))]
        if self.skipped:
            notes.append(
                say("Skipped as text, constant or nearly empty: {columns}", columns=series(self.skipped, 12))
            )
        return notes

    @legibly
    def plot(self, axes: "Grid | None" = None) -> np.ndarray:
        """A pairs plot, on a square grid of matplotlib Axes, which is returned.

        Of more than 12 columns, it shows the first and the 11 that correlate with it most.
        """
        matrix = self.matrix
        first, *others = matrix.columns
        closest = matrix.loc[others, first].abs().nlargest(MAX_PLOTTED - 1).index
        names = [first, *(name for name in others if name in closest)]
        notes = self.notes if self.n_dropped or self.skipped else []
        if len(names) < len(matrix):
            notes.append(
                say(
                    "Of {total} columns, these {shown} correlate most with {name}",
                    total=len(matrix),
                    shown=len(closest),
                    name=first,
                )
            )
        columns = [self._with_histogram(name) for name in names]
        return plot_pairs(Pairs(columns, matrix.loc[names, names].to_numpy(), notes), axes)

    def _with_histogram(self, name: str) -> Column:
        x = self._data[name].to_numpy()
        counts, edges = np.histogram(x - x.min(), BINS)  # from 0, so that a large offset costs no digits
        return Column(name, x, name in self.dated, counts, edges + x.min())

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return self.notes, self.matrix.round(4) + 0.0
