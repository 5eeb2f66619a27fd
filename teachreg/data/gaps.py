"""Missing values: which columns cost the rows that are left out."""

from collections.abc import Iterable, Mapping

import numpy as np

from ..language.messages import n_rows, say, say_counted, series

MANY_LOST = 0.1  # from this share of the rows, the rest may not be typical, so the columns are named

Presence = Mapping[str, np.ndarray]  # for each column, which rows have a value


def complete(has: Presence, names: Iterable[str], n: int) -> np.ndarray:
    """Which of the n rows have a value in all of these columns."""
    return np.logical_and.reduce([np.ones(n, bool), *(has[name] for name in names)])


def gaps_in(has: Presence) -> dict[str, int]:
    """How many rows each column lacks, the worst first."""
    lacking = {name: int((~filled).sum()) for name, filled in has.items() if not filled.all()}
    return dict(sorted(lacking.items(), key=lambda item: -item[1]))


def costly(n: int, dropped: int) -> bool:
    return dropped > 0 and dropped >= MANY_LOST * (n + dropped)


def where(gaps: Mapping[str, int]) -> str:
    """As in: 687 in Cabin, 177 in Age and 2 in Embarked."""
    parts = [say("{missing:,} in {column}", missing=missing, column=name) for name, missing in gaps.items()]
    if len(parts) > 3:
        parts[2:] = [say_counted("some in {n} other column", "some in {n} other columns", len(parts) - 2)]
    return series(parts)


def rows_used(n: int, dropped: int, gaps: Mapping[str, int]) -> str:
    """A noun phrase, as in: 392 rows (6 left out for missing values)."""
    rows = n_rows(n)
    if not dropped:
        return rows
    if not costly(n, dropped):
        return say("{rows} ({dropped:,} left out for missing values)", rows=rows, dropped=dropped)
    if len(gaps) == 1:
        [column] = gaps
        return say(
            "{rows} ({dropped:,} left out for missing values in {column})",
            rows=rows,
            dropped=dropped,
            column=column,
        )
    return say(
        "{rows} ({dropped:,} left out for missing values: {columns})",
        rows=rows,
        dropped=dropped,
        columns=where(gaps),
    )


def too_empty(has: Presence, usable: np.ndarray, needed: int) -> list[str]:
    """The columns to leave out, emptiest first, when gaps leave fewer `usable` rows than are `needed`.

    Columns go until half of the rows are back.
    """
    names = sorted(has, key=lambda name: (has[name] & usable).sum())
    left = [usable]  # left[k] is the rows that are complete in the k fullest columns
    for name in reversed(names):
        left.append(left[-1] & has[name])
    if left[-1].sum() >= needed:
        return []
    fullest = max(k for k, rows in enumerate(left) if 2 * rows.sum() >= usable.sum())
    return names[: len(names) - fullest]
