"""Tables as people save them: `sources` gives rows of text, `layout` finds the table, `values` types it."""

import os
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from . import layout, sources, values


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    header: int | None = None,
    skip: Collection[int] = (),
    keep_totals: bool = False,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Collection[str | float] | None = None,
    line_numbers: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file. If it can be read in two ways, the error names the option that decides.

    sheet        the name of a workbook's sheet
    encoding     such as "cp1251"; UTF-8, UTF-16, GBK and Windows-1252 need none
    sep          the character between fields
    header       the line that holds the column names, counting from 1
    skip         lines to leave out, counting from 1
    keep_totals  whether rows labelled Total or Mean are data
    decimal      "." or ","
    dayfirst     whether 01/02/2024 is the 1st of February
    missing      what marks a missing value, such as ["NA", -999]
    line_numbers whether to label each row by its line in the file, unless the file has row names
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'read_table takes a file name, such as "data.csv", not a {type(path).__name__}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if not (isinstance(skip, Collection) and all(isinstance(n, int) for n in skip)):
        raise TypeError(f"skip must be a list of line numbers, such as [2, 3], not {skip!r}.")
    if isinstance(missing, str | int | float):
        missing = [missing]
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(
            f"There is no file {os.fspath(path)!r}. "
            f"Check its name, and put it in {Path.cwd()} or give its full path."
        )
    try:
        if file.suffix.lower() in sources.WORKBOOKS:
            source = sources.workbook(file, sheet)
        else:
            source = sources.text_file(file, encoding, sep)
        table = layout.find_table(source, header, skip, keep_totals)
        marks = None if missing is None else {str(mark) for mark in missing}
        decimal = decimal or values.decimal_mark(table.columns, source.sep)
        typed = {
            name: values.parse(name, text, decimal, dayfirst, marks) for name, text in table.columns.items()
        }
        frame = pd.DataFrame(typed, copy=False)
        layout.check_totals(table, frame, decimal)
        layout.refuse_summaries(table, frame, skip)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    if line_numbers:
        frame.index = pd.Index(table.lines, name="line")
    return layout.use_row_names(frame)
