"""A text file or a workbook, as numbered rows of text."""

import csv
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

MAX_MB = 100
MAX_ROWS = 1_000_000
MAX_CELLS = 10_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# Offered every encoding that it knows, chardet takes a few accents among many digits for another alphabet.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Source(NamedTuple):
    rows: Iterator[Row]
    sep: str | None = None  # None for a workbook
    quoted: bool = False  # whether the data's lines begin with a quote, as R's row names do


def text_file(file: Path, encoding: str | None, sep: str | None) -> Source:
    import chardet
    import clevercsv

    if sep is not None and len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    _check_limit(file.stat().st_size / 1e6, MAX_MB, "MB")
    data = file.read_bytes()
    encoding = (
        encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    )
    if not encoding:
        raise ValueError(
            "it does not look like text. If it is a workbook, end its name in .xlsx; "
            'else save it as "CSV UTF-8" or pass encoding=.'
        )
    sample = list(islice(_lines(file, encoding), 50))
    if sep is None:
        text = "".join(sample)[:50_000]
        dialect = clevercsv.Detector().detect(text, delimiters=[c for c in ",;\t|" if c in text] or [" "])
        sep = (dialect and dialect.delimiter) or ","
    n_rows = max(data.count(b"\n"), data.count(b"\r")) - 1
    _check_limit(n_rows, MAX_ROWS, "rows")
    _check_limit(data.count(sep.encode()), MAX_CELLS, "cells")
    return Source(_fields(_lines(file, encoding), sep), sep, "".join(sample[-1:]).startswith('"'))


def _lines(file: Path, encoding: str) -> Iterator[str]:
    try:
        with file.open(encoding=encoding) as lines:
            for line in lines:
                if "\0" in line:
                    raise UnicodeError
                yield line.lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f'it cannot be read as {encoding} text. Save it as "CSV UTF-8", or name its encoding, '
            'such as encoding="cp1251".'
        ) from None


def _fields(lines: Iterator[str], sep: str) -> Iterator[Row]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, list(map(str.strip, cells)))
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f'line {line} has a quote (") that does not close at the end of its field. Mend that line, '
            "or pass sep= if the fields are not separated by " + repr(sep) + "."
        ) from None


def workbook(file: Path, name: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _check_limit(file.stat().st_size / 1e6, MAX_MB, "MB")
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        _check_limit(unpacked / 1e6, MAX_MB, "MB unpacked", "Save the sheet as CSV, which is much smaller.")
    try:
        with CalamineWorkbook.from_path(file) as book:
            if name is not None and name not in book.sheet_names:
                raise ValueError(f"it has no sheet {name!r}. Its sheets are {book.sheet_names}.")
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            names = [name] if name else [s.name for s in book.sheets_metadata if (s.typ, s.visible) == shown]
            merges = file.suffix.lower() != ".ods"  # calamine cannot read them there
            sheets = [book.get_sheet_by_name(each, load_merged_cells=merges) for each in names]
    except CalamineError as error:
        raise ValueError(
            f"it cannot be opened as a workbook ({error}). Save it again with no password, or as CSV."
        ) from None
    # A sheet of one column beside a wider one is a cover page or notes.
    sheets = [s for s in sheets if s.width > 1 and s.height > 1] or [s for s in sheets if s.height]
    if len(sheets) > 1:
        names = [sheet.name for sheet in sheets]
        raise ValueError(f"it has tables on the sheets {names}. Choose one, such as sheet={names[0]!r}.")
    return Source(_cells(sheets[0], merges) if sheets else iter(()))


def _cells(sheet: Any, merges: bool) -> Iterator[Row]:
    # A cell merged down several rows holds its value in the first; it is meant for all of them.
    merged = {
        (row, left - sheet.start[1])
        for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ()
        for row in range(top + 1, bottom + 1)
        if left == right
    }
    above: list[str] = []
    for i, row in enumerate(sheet.iter_rows()):
        above = [above[j] if (i, j) in merged else _as_text(value) for j, value in enumerate(row)]
        yield Row(i + 1, above)


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).strip()
    # A true number is never in doubt: 1.234 is written 1.2340, which cannot be taken for thousands.
    text = repr(value).removesuffix(".0")
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def _check_limit(size: float, limit: int, unit: str, remedy: str = "Save fewer rows or columns.") -> None:
    if size > limit:
        raise ValueError(f"it holds {size:,.0f} {unit}, and the limit is {limit:,}. {remedy}")
