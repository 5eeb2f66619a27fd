"""Tables as people save them. No value is dropped, added or rescaled on a guess.

`text_file` or `workbook` gives rows, `layout` finds the table, `values` types it, `totals` checks its sums.
"""

import os
import sys
from collections.abc import Collection, Sequence, Set
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import layout, values
from .limits import MAX_MB, check_limit
from .text_file import TextFile
from .totals import find_totals
from .workbook import SUFFIXES, Workbook


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    skip: Collection[int] = (),
    keep_totals: bool = False,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Collection[str | float] | None = None,
    line_numbers: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file. If it can be read in two ways, the error names the option that decides.

    sheet         the name of a workbook's sheet
    encoding      such as "cp1250", if names look garbled
    sep           the character between fields; " " is any run of blanks and tabs
    header        the line that holds the column names, counting from 1, or False if none does
    names         the column names, for a file that has none
    skip          lines to leave out, counting from 1
    keep_totals   whether rows that look like totals are data
    decimal       "." or ","
    dayfirst      whether 01/02/2024 is the 1st of February
    missing       what marks a missing value, such as ["NA", -999]
    line_numbers  whether to label each row by its line in the file, unless the file has row names
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'read_table takes a file name, such as "data.csv", not a {type(path).__name__}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if not (isinstance(skip, Collection) and all(isinstance(n, int) for n in skip)):
        raise TypeError(f"skip must be a list of line numbers, such as [2, 3], not {skip!r}.")
    if sep is not None and len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    if not (header is None or (isinstance(header, int | np.integer) and header >= 0)):
        raise TypeError(f"header must be a line number, such as 3, or False, not {header!r}.")
    if names is not None and (isinstance(names, str) or not all(isinstance(n, str) and n for n in names)):
        raise TypeError(f'names must be a list of column names, such as ["x", "y"], not {names!r}.')
    if isinstance(missing, str | int | float):
        missing = [missing]
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(
            f"There is no file {os.fspath(path)!r}. "
            f"Check its name, and put it in {Path.cwd()} or give its full path."
        )
    marks = None if missing is None else {str(mark) for mark in missing}
    header = False if header is False else header or None
    try:
        check_limit(file.stat().st_size / 1e6, MAX_MB, "MB")
        if file.suffix.lower() in SUFFIXES:
            source: layout.Source = Workbook(file, sheet, set(skip))
        else:
            source = TextFile(file, encoding, sep, header or 1, set(skip))
        table = layout.find_table(
            source, header, [] if names is None else list(names), set(skip), marks or set()
        )
        # A total may have too few fields, so the last rows are judged once totals are known.
        misfits = layout.misfits(table)
        if not set(misfits) <= set(table.rows[1:][-3:]):
            layout.refuse_misfits(table, misfits)
        columns = _columns(table, decimal, marks or set())
        if not keep_totals and _leave_out_totals(table, columns):
            columns.clear()
            columns = _columns(table, decimal, marks or set())  # a label may have made numbers look like text
        layout.refuse_misfits(table, np.intersect1d(misfits, table.rows))
        notes = _notes(table, names is None and header is None, encoding is None)
        source.rows.clear()
        typed = {name: values.as_series(name, columns.pop(name), dayfirst, marks) for name in list(columns)}
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    for note in notes:
        shown = getattr(sys.stdout, "encoding", None) or "utf-8"  # Windows may lack a title's letters
        print(f"{file.name}: {note}".encode(shown, "replace").decode(shown))
    frame = pd.DataFrame(typed, copy=False)
    if line_numbers:
        frame.index = pd.Index(source.lines[table.rows].astype(np.int64), name="line")
    return _use_row_names(frame)


def _columns(table: layout.Table, decimal: str | None, missing: Set[str]) -> dict[str, values.Column]:
    source, rows, width = table.source, table.rows, len(table.names)
    every = 1 + max(len(rows) // 300, len(rows) * width // 100_000)
    sample: list[Any] = source.columns(rows[::every], width)
    notation = values.Notation(sample, source.sep, decimal)
    found = source.columns(rows, width, notation.plain, notation.mark) if every > 1 else sample
    columns: dict[str, values.Column] = {}
    for j, given in enumerate(table.names):
        name = given or (f"column_{j + 1}" if columns or not table.has_header else layout.ROW_NAMES)
        name = f"{name}_unnamed" if name and not given and name in table.names else name
        column = values.as_numbers(name, found.pop(0), notation, missing)
        if given or isinstance(column, values.Text) or not np.isnan(column).all():
            columns[name] = column
    return columns


def _leave_out_totals(table: layout.Table, columns: dict[str, values.Column]) -> bool:
    """Whether there were any."""
    found, is_sure = find_totals(
        [c for name, c in columns.items() if name != layout.ROW_NAMES or isinstance(c, values.Text)]
    )
    rows, notes = table.rows[found], layout.possible_notes(table)
    if len(notes):
        rows = np.union1d(rows, notes)
        raise ValueError(
            f"the table may end in notes or totals, on {table.lines(rows)}. Pass {table.skipping(rows)} to "
            "leave them out, or keep_totals=True if they are data."
        )
    if not is_sure:
        raise ValueError(
            f"the numbers on {table.lines(rows)} match a sum, mean or other summary of other rows. A total "
            f"would count as one more observation. Pass {table.skipping(rows)} to leave totals out, or "
            "keep_totals=True if the match is an accident."
        )
    table.leave_out(rows, "a sum or mean of other rows")
    return bool(found)


def _notes(table: layout.Table, found_header: bool, found_encoding: bool) -> list[str]:
    notes, source = [], table.source
    for reason, rows in sorted(table.left_out.items(), key=lambda item: item[1][0]):
        text = ", ".join(filter(None, source.cells(rows[0])))
        text = text if len(text) <= 40 else text[:37] + "..."
        notes.append(f"left out {table.lines(rows)} ({reason}): {text!r}")
    if found_header and not table.has_header:
        notes.append("the first row holds data, so the columns are numbered. Pass names=[...] to name them.")
    if found_encoding and source.encoding and not source.encoding.upper().startswith("UTF"):
        notes.append(f"read as {source.encoding} text. If names look garbled, pass the right encoding=.")
    return notes


def _use_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """pandas and R save row labels in a first column with no name. They are not a feature."""
    for name in (layout.ROW_NAMES, "Unnamed: 0"):
        if name in frame:
            labels = frame.pop(name).to_numpy()
            if not any(np.array_equal(labels, np.arange(len(frame)) + first) for first in (0, 1)):
                frame.index = pd.Index(labels)
    return frame
