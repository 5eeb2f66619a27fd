"""Find the table among a file's rows: its header, its data, and the titles, notes and totals around them."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..text import count
from .sources import Row, Source
from .values import MISSING, is_value, numbers

_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|summe|gesamt|合计|总计|小计)\s*[:：]?")
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(sum|mean|average|平均值?):?")
_STATISTIC = re.compile(rf"{_TOTAL.pattern}|平均|\b(sum|mean|average|avg|mittel\w*|median|s\.?d|std\w*)\b")
ROW_NAMES = ""  # the name of a first column that has none


class Table(NamedTuple):
    # Each column is one string, a cell a line: millions of separate strings would not fit in Binder's memory.
    columns: dict[str, str]
    totals: dict[int, dict[str, str]]  # by line, the rows left out of the end as totals or means
    last: list[Row]  # the last rows of data, unless the user has vouched for them
    lines: list[int]


def find_table(source: Source, header_line: int | None, skip: Collection[int], keep_totals: bool) -> Table:
    skipped = set(skip)
    rows = (r for r in source.rows if any(r.cells) and r.line not in skipped and r.line >= (header_line or 0))
    head = list(islice(rows, 100))
    start = 0 if header_line else _find_header(head)
    if len(head) < start + 2:
        raise ValueError(
            "it has no data. A table needs a line of column names and at least one row below it."
        )
    header, first = head[start : start + 2]
    _check_header(header, head[start + 1 :], chosen=bool(header_line))
    names = [" ".join(cell.split()) for cell in header.cells]
    if source.quoted and len(first.cells) == len(names) + 1 and first.cells[-1]:
        names.insert(0, "")  # R's write.table leaves no place in the header for its row names
    if repeated := [name for name, times in Counter(names).items() if name and times > 1]:
        raise ValueError(f"line {header.line} names two columns {repeated[0]!r}. Give each its own name.")

    footer: list[Row] = []
    body: Iterator[Row] = (row for row in chain(head[start + 1 :], rows) if row.cells != header.cells)
    body = _before_footer(body, footer, keep_totals)
    n_named = max(j for j, name in enumerate(names) if name) + 1
    pieces: list[list[str]] = [[] for _ in names]
    lines: list[int] = []
    inner_totals, last = [], deque[Row](maxlen=0 if keep_totals else 8)
    while chunk := list(islice(body, 1 + 100_000 // len(names))):
        for row in chunk:
            if len(row.cells) != len(names):
                _fit(row, len(names), n_named, source.sep)
            if _TOTAL.fullmatch(_label(row)):
                inner_totals.append(row.line)
        last.extend(chunk)
        lines += [row.line for row in chunk]
        for piece, cells in zip(pieces, zip(*(row.cells for row in chunk), strict=True), strict=True):
            piece.append("\0".join(cells).replace("\n", " ").replace("\0", "\n"))
    if inner_totals and not keep_totals:
        raise ValueError(
            f"line {inner_totals[0]} looks like a total, which would count as one more observation. "
            f"Pass skip={sorted([*skip, *inner_totals[:50]])} to leave such lines out, "
            "or keep_totals=True if they are data."
        )
    if not pieces[0]:
        raise ValueError(f"it has no data below the column names on line {header.line}.")

    columns: dict[str, str] = {}
    for j, name in enumerate(names):
        text = "\n".join(pieces.pop(0))
        if name or text.strip():
            names[j] = name or (f"column_{j + 1}" if columns else ROW_NAMES)
            columns[names[j]] = text
    totals = {r.line: dict(zip(names, r.cells, strict=False)) for r in footer if _filled(r) > 1}
    return Table(columns, totals, list(last), lines)


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _label(row: Row) -> str:
    return row.cells[0] or next(filter(None, row.cells))


def _is_note(row: Row) -> bool:
    """A lone phrase, such as "Source: the census". A lone word is an observation with missing values."""
    return _filled(row) == 1 and not is_value(_label(row)) and bool(re.search("[ :：=]", _label(row)))


def _find_header(head: list[Row]) -> int:
    """The fullest row above the first row of data; titles and notes fill fewer cells."""
    usual = max(multimode(n for n in map(_filled, head) if n > 1), default=1)
    is_data = (_filled(row) >= usual and any(map(is_value, row.cells)) for row in head[1:])
    n_above = next((i + 1 for i, found in enumerate(is_data) if found), None)
    if n_above is None:  # a table of words only
        return next((i for i, row in enumerate(head) if _filled(row) + (not row.cells[0]) >= usual), 0)
    return max(range(n_above), key=lambda i: _filled(head[i]))


def _check_header(header: Row, below: list[Row], chosen: bool) -> None:
    """Over the columns that hold numbers, the header must be words, and the row after it must not."""
    over_numbers = [
        (name, first)
        for name, first, *rest in zip(header.cells, *(row.cells for row in below[:6]), strict=False)
        if any(map(is_value, rest or [first])) and all(is_value(cell) or cell in MISSING for cell in rest)
    ]
    if not chosen and over_numbers and all(is_value(name) for name, _ in over_numbers):
        raise ValueError(
            f"line {header.line} holds values such as {over_numbers[0][0]!r} where column names should be. "
            f"Add a line of names above it, or say which line has them, such as header={header.line}."
        )
    words = [first for _, first in over_numbers if first not in MISSING and first != "None"]
    if words and not any(map(is_value, words)):
        line = below[0].line
        raise ValueError(
            f"line {line} has {words[0]!r} above a column of numbers. Pass skip=[{line}] if it gives "
            f"units or descriptions, or header={line} if it holds the column names."
        )


def _before_footer(rows: Iterator[Row], footer: list[Row], keep_totals: bool) -> Iterator[Row]:
    """Yield the rows of data. The notes and totals after the last of them end up in `footer`."""
    is_table = False  # in a file of one column, a lone cell is no note
    categories: set[str] = set()  # such as Average, when it is a rating
    for row in rows:
        label = _label(row)
        if (is_table and _is_note(row)) or (
            not keep_totals and label not in categories and _SUMMARY.fullmatch(label)
        ):
            footer.append(row)
        else:
            is_table = is_table or _filled(row) > 1
            categories.update(map(_label, footer))
            yield from footer
            footer.clear()
            yield row


def _fit(row: Row, width: int, n_named: int, sep: str | None) -> None:
    """Allow a row more or fewer empty fields at its end than the header has; refuse any other difference."""
    if any(row.cells[width:]) or (len(row.cells) < n_named and not _is_note(row)):
        raise ValueError(
            f"line {row.line} has {count(len(row.cells), 'field')}, but the header has {n_named}, so its "
            f"values could land in the wrong columns. Look there for a missing {sep!r} or one inside an "
            f"unquoted value, or pass skip=[{row.line}]. If every line is like that, pass the right sep= or "
            "header=."
        )
    row.cells[:] = (row.cells + [""] * width)[:width]


def check_totals(table: Table, frame: pd.DataFrame, decimal: str | None) -> None:
    """A last row called Total or Mean was left out: make sure that it is one."""
    numeric = frame.select_dtypes("number")
    for line, cells in table.totals.items():
        stated = {name: numbers(cells.get(name, ""), decimal or ".") for name in numeric}
        if not any(
            value is not None
            and np.isclose(value[0], [numeric[name].sum(), numeric[name].mean()], rtol=0.005).any()
            for name, value in stated.items()
        ):
            raise ValueError(
                f"line {line} is labelled as a total or mean, but is not that of the rows above it. "
                f"Pass skip=[{line}] to leave it out, or keep_totals=True if it is data."
            )


def refuse_summaries(table: Table, frame: pd.DataFrame, skip: Collection[int]) -> None:
    """Stop at a last row that sums up those above it, and has no label or one such as "Class average"."""
    numeric, labels = frame.select_dtypes("number"), frame.select_dtypes(exclude="number")
    for k, row in enumerate(table.last):
        at = len(frame) - len(table.last) + k
        unlabelled = not row.cells[0] or (labels.shape[1] and labels.iloc[at].isna().all())
        if at < 3 or not (unlabelled or any(map(_STATISTIC.search, row.cells))):
            continue
        stated = numeric.iloc[at].dropna()
        above = numeric[stated.index].iloc[:at]
        if len(stated) and all(_sums_up(value, above[name]) for name, value in stated.items()):
            raise ValueError(
                f"line {row.line} looks like a total or mean of the rows above it, and would count as one "
                f"more observation. Pass skip={[*skip, *(r.line for r in table.last[k:])]} to end the "
                "table above it, or keep_totals=True if it is data."
            )


def _sums_up(value: float, above: pd.Series) -> bool:
    return bool(((above.agg(["sum", "mean", "median", "std"]) - value).abs() <= 0.02 * above.std()).any())


def use_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """pandas and R save row labels in a first column with no name. They are not a feature."""
    for name in (ROW_NAMES, "Unnamed: 0"):
        if name in frame:
            labels = frame.pop(name).to_numpy()
            if not any(np.array_equal(labels, np.arange(len(frame)) + first) for first in (0, 1)):
                frame.index = pd.Index(labels)
    return frame
