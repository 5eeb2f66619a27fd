"""Tables as people save them. No value is dropped, added or rescaled on a guess.

`sources` and `runs` give rows, `layout` finds the table, `columns` and `values` type it, and `totals` checks
its sums.
"""

import os
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import InputError, InputTypeError, NoFileError
from ...language.messages import say
from . import layout, sources, words
from .columns import read_columns
from .totals import find_totals
from .values import Options

ROW_NAMES = ""  # the name of a first column that has none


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
        raise InputTypeError(say(words.NOT_A_PATH, kind=type(path).__name__))
    if decimal not in (None, ".", ","):
        raise InputError(say(words.BAD_DECIMAL, value=decimal))
    if sep is not None and len(sep) != 1:
        raise InputError(say(words.BAD_SEP, value=sep))
    if not (isinstance(skip, Collection) and all(isinstance(n, int) for n in skip)):
        raise InputTypeError(say(words.BAD_SKIP, value=skip))
    if not (header is None or (isinstance(header, int | np.integer) and header >= 0)):
        raise InputTypeError(say(words.BAD_HEADER, value=header))
    if names is not None and (isinstance(names, str) or not all(isinstance(n, str) and n for n in names)):
        raise InputTypeError(say(words.BAD_NAMES, value=names))
    file = Path(path).expanduser()
    if not file.is_file():
        raise NoFileError(say(words.NO_FILE, path=os.fspath(path), folder=Path.cwd()))
    missing = [missing] if isinstance(missing, str | int | float) else missing
    marks = None if missing is None else {str(mark) for mark in missing}
    header = None if header == 0 and header is not False else header  # pandas users write 0 for "the first"
    options = Options(sep, header, names, set(skip), decimal, dayfirst, marks)
    try:
        source = sources.open_source(file, sheet, encoding, options)
        options = options._replace(sep=source.sep)
        table = layout.find_table(source, options)
        frame = _frame(table, options, keep_totals)
    except InputError as error:
        raise InputError(say(words.ABOUT_FILE, file=file.name, sentence=error)) from None
    for rows, reason in sorted((rows, reason) for reason, rows in table.left_out.items() if rows):
        lines, text = words.lines([line for line, _ in rows]), layout.shown(layout.split(rows[0][1]))
        _note(file, say(words.LEFT_OUT, lines=lines, reason=say(reason), text=text))
    if not table.header and header is None and names is None:
        _note(file, say(words.NUMBERED))
    if encoding is None and not source.encoding.lower().startswith("utf"):
        _note(file, say(words.ENCODED, encoding=source.encoding))
    return _use_row_names(frame.rename_axis("line") if line_numbers else frame.reset_index(drop=True))


def _frame(table: layout.Table, options: Options, keep_totals: bool) -> pd.DataFrame:
    """The typed table, indexed by line, without its totals and its empty margins."""
    names = _names(table, options.names)
    frame = read_columns(table, names, options, drop=())
    places, is_sure = ([], True) if keep_totals else find_totals(frame)
    lines = frame.index[places].tolist()
    if not is_sure:
        raise InputError(say(words.TOTALS, lines=words.lines(lines), skip=options.skipping(lines)))
    if places:  # read again, because a label or a mean may have changed a column's type
        text = ", ".join(str(cell).removesuffix(".0") for cell in frame.iloc[places[0]].dropna())
        table.left_out[words.TOTAL] = [(line, text) for line in lines]
        del frame
        frame = read_columns(table, names, options, drop=lines)
    for j, name in enumerate(names):
        if j not in table.used and frame[name].isna().all():
            del frame[name]
    return frame


def _names(table: layout.Table, given: Sequence[str] | None) -> list[str]:
    names = [name or f"column_{j + 1}" for j, name in enumerate(table.header or [""] * table.width)]
    used = table.used
    if table.header and not table.header[used[0]]:
        names[used[0]], used = ROW_NAMES, used[1:]
    if given is not None:
        if len(given) not in (len(used), table.width):
            raise InputError(say(words.NAME_COUNT, columns=len(used), names=len(given)))
        renamed = dict(zip(used if len(given) == len(used) else range(table.width), given, strict=True))
        names = [renamed.get(j, name) for j, name in enumerate(names)]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(say(words.SAME_NAME, name=repeated[0]))
    return names


def _note(file: Path, sentence: str) -> None:
    shown = getattr(sys.stdout, "encoding", None) or "utf-8"  # Windows may lack a title's letters
    print(say(words.ABOUT_FILE, file=file.name, sentence=sentence).encode(shown, "replace").decode(shown))


def _use_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """pandas and R save row labels in a first column with no name. They are not a feature."""
    for name in (ROW_NAMES, "Unnamed: 0"):
        if name in frame:
            labels = frame.pop(name).to_numpy()
            if not any(np.array_equal(labels, np.arange(len(frame)) + first) for first in (0, 1)):
                frame.index = pd.Index(labels)
    return frame
