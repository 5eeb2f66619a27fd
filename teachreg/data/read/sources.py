"""A text file or a workbook, as numbered rows in one form."""

import csv
import re
import zipfile
from collections import Counter, deque
from collections.abc import Iterator, Set
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...language.messages import say, series
from . import words
from .runs import BLANKS, SEP, Row, Run, find_runs, numbered
from .values import TYPED, Options

MAX_MB, MAX_ROWS, MAX_CELLS = 100, 1_000_000, 10_000_000
MAX_SHEET_CELLS = 4_000_000  # empty ones too: calamine holds the whole rectangle around a sheet's values
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# Offered all that it knows, chardet takes Größe for Icelandic. Without cp1254, it takes café for Russian.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += ["cp1252", "cp1254", "cp1251", "koi8-r", "gb18030", "big5hkscs", "cp932", "euc_jis_2004"]
BLOCK = 2**18  # characters at a time, which stay in the processor's cache
_LIBSVM = re.compile(r"(?=.*:(?!\d\d(\s|$)))[-+.\de]+(\s+\d+:[-+.\de]+)+\s*")  # 1:0.5, but not only 10:30


class Source(NamedTuple):
    rows: Iterator[Row | Run]
    sep: str | None = None  # None for a workbook
    encoding: str = "utf-8"
    quoted: bool = False  # whether the data's lines begin with a quote, as R's row names do


def open_source(file: Path, sheet: str | None, encoding: str | None, options: Options) -> Source:
    _check_limit(file.stat().st_size / 1e6, MAX_MB, words.MANY_MB)
    if file.suffix.lower() in WORKBOOKS:
        return Source(row for row in _workbook(file, sheet) if row[0] not in options.skip)
    return _text_file(file, encoding, options)


def _encoding(telling: bytes) -> str | None:
    import chardet

    if int(chardet.__version__.partition(".")[0]) < 7:  # as in Colab. It would take UTF-8's é for Ã©
        return "utf-16" if telling.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    return chardet.detect(telling, include_encodings=ENCODINGS)["encoding"]


def _text_file(file: Path, encoding: str | None, options: Options) -> Source:
    n_rows, is_plain = _count_rows(file)
    _check_limit(n_rows, MAX_ROWS, words.MANY_ROWS)
    with file.open("rb") as data:
        # Lines of digits would drown the few letters.
        telling = (line for line in data if not _is_plain(line))
        encoding = encoding or _encoding(b"" if is_plain else b"".join(islice(telling, 2000)))
    if not encoding:
        raise InputError(say(words.NOT_TEXT))
    start, skip = options.header or 1, options.skip
    every = chain.from_iterable(block[:-1].split("\n") for block in _blocks(file, encoding))
    lines = (text for line, text in enumerate(every, 1) if line >= start and line not in skip)
    head = list(islice((text for text in lines if text.strip() and not text.startswith("#")), 100))
    if any(map(_LIBSVM.fullmatch, head)):
        raise InputError(say(words.LIBSVM))
    sep = options.sep or _separator(head)
    _check_limit(n_rows * _usual_width(head, sep)[0], MAX_CELLS, words.MANY_CELLS)
    rows = _fields(find_runs(_blocks(file, encoding), sep, skip), sep, skip)
    return Source(rows, sep, encoding, "".join(head[-1:])[:1] == '"')


def _is_plain(data: bytes) -> bool:
    return data.isascii() and 0 not in data  # zero bytes are what shows UTF-16


def _count_rows(file: Path) -> tuple[int, bool]:
    """The lines below the first, and whether all are plain ASCII."""
    feeds, returns, is_plain = 0, 0, True
    with file.open("rb") as data:
        for block in iter(partial(data.read, BLOCK), b""):
            feeds += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            returns += 0 if feeds else block.count(b"\r")
            is_plain = is_plain and _is_plain(block)
    return (feeds or returns) - 1, is_plain


def _blocks(file: Path, encoding: str) -> Iterator[str]:
    """Whole lines, each with its end."""
    try:
        with file.open(encoding=encoding) as text:
            while block := text.read(BLOCK) + text.readline():
                if "\0" in block:
                    raise UnicodeError
                block = block if block.endswith("\n") else block + "\n"
                if "\ufeff" in block:  # files that were joined have a byte order mark each
                    block = "\n".join(line.strip("\ufeff") for line in block.split("\n"))
                yield block.replace(TYPED, " ")
    except (UnicodeError, LookupError):
        raise InputError(say(words.ENCODING, encoding=encoding)) from None


def _usual_width(head: list[str], sep: str) -> tuple[int, int]:
    """The commonest number of fields above 1, and how many lines have it."""
    widths = (len(re.sub(r'"[^"]*"', "q", text).split(None if sep == BLANKS else sep)) for text in head)
    times = Counter(width for width in widths if width > 1)
    return times.most_common(1)[0] if times else (1, 0)


def _separator(head: list[str]) -> str:
    """The one that parts the most lines into the same number of fields."""
    agree = {sep: _usual_width(head, sep)[1] for sep in "\t;|, "}
    best = max("\t;|,", key=agree.__getitem__)
    # Blanks also stand inside names and labels, so they need more to win.
    has_values = any(re.search(r'(^|\s)(-?[.\d]+|".*")(\s|$)', text) for text in head)
    could_be = has_values or agree[BLANKS] == len(head)  # and not one column of phrases
    if could_be and (best == "\t" or agree[best] <= len(head) / 2):
        between_numbers = any(re.search(r"(^|\t) *[-.\d]+ +(?!\d{3}\b)[-.\d]+(\s|$)", text) for text in head)
        if agree[BLANKS] > agree[best] or (between_numbers and agree[BLANKS] == agree[best]):
            return BLANKS
    return best if agree[best] else ","


def _fields(runs: Iterator[Run], sep: str, skip: Set[int]) -> Iterator[Row | Run]:
    """The lines that need attention become rows, one at a time."""
    waiting: deque[tuple[int, str]] = deque()
    opened: list[str] = []  # the line where the next record starts

    def more() -> str:
        """A quoted cell may go on below, even through lines that look like rows."""
        if opened:
            return opened.pop()
        if not waiting:
            run = next(runs)
            waiting.extend(numbered(run.lines, run.written))
        return " " + waiting.popleft()[1]

    # Strict, or an unclosed quote would swallow the rows after it.
    records = csv.reader(iter(more, None), delimiter=sep, skipinitialspace=True, strict=True)
    for run in runs:
        if run.width:
            yield run
        else:
            waiting.extend(numbered(run.lines, run.written))
        while waiting:
            line, text = waiting.popleft()
            text = text.replace("\t", " ").strip() if sep == BLANKS else text.lstrip(" ")
            if line in skip:
                continue
            if text[:2] == "# ":  # a comment's quotes and blanks are only text
                yield line, text if sep == BLANKS else text.replace(sep, SEP)
            elif '"' not in text and (" " not in text or f"{sep} " not in text):
                yield line, text.replace(sep, SEP)
            else:
                opened.append(text)
                try:
                    cells = next(records)
                except csv.Error:
                    raise InputError(say(words.QUOTE, line=line, skip=sorted({*skip, line}))) from None
                yield line, SEP.join(cells)


def _workbook(file: Path, name: str | None) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    merges = file.suffix.lower() != ".ods"  # calamine cannot read them there
    try:
        if zipfile.is_zipfile(file):
            _check_sheets(file)
        with CalamineWorkbook.from_path(file) as book:
            if name is not None and name not in book.sheet_names:
                raise InputError(say(words.NO_SHEET, name=name, names=book.sheet_names))
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            names = [name] if name else [s.name for s in book.sheets_metadata if (s.typ, s.visible) == shown]
            sheets = [book.get_sheet_by_name(each, load_merged_cells=merges) for each in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(say(words.NOT_A_BOOK, error=error)) from None
    # A sheet of one column beside a wider one is a cover page or notes.
    sheets = [s for s in sheets if s.width > 1 and s.height > 1] or [s for s in sheets if s.height]
    if len(sheets) > 1:
        raise InputError(say(words.WHICH_SHEET, names=[s.name for s in sheets], name=sheets[0].name))
    return _cells(sheets[0], merges) if sheets else iter(())


def _check_sheets(file: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        _check_limit(sum(part.file_size for part in archive.infolist()) / 1e6, MAX_MB, words.UNPACKED)
        for part in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            filled = re.finditer(rb' r="([A-Z]+)(\d+)"[^>]*+(?<!/)><(?!/)', archive.read(part))
            if lowest := {cell[1].decode(): int(cell[2]) for cell in filled}:  # by the column's letters
                right, low = max(lowest, key=lambda c: (len(c), c)), max(lowest, key=lowest.__getitem__)
                width = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(right)))
                if width * lowest[low] > MAX_SHEET_CELLS:
                    cells = series(sorted({f"{column}{lowest[column]}" for column in (low, right)}))
                    raise InputError(say(words.FAR_CELL, cells=cells))


def _cells(sheet: Any, merges: bool) -> Iterator[Row]:
    # A cell merged down several rows holds its value in the first; it is meant for all of them.
    merged = {
        (row, left - sheet.start[1])
        for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ()
        for row in range(top + 1, bottom + 1)
        if left == right
    }
    cells: list[str] = []
    for i, row in enumerate(sheet.iter_rows()):
        cells = [cells[j] if (i, j) in merged else _as_text(value) for j, value in enumerate(row)]
        yield i + 1, SEP.join(cells)


def _as_text(value: object) -> str:
    if type(value) in (int, float):
        return TYPED + repr(value).removesuffix(".0")
    return " ".join(str(value).strip().splitlines())


def _check_limit(size: float, limit: int, refusal: str) -> None:
    if size > limit:
        raise InputError(say(refusal, size=size, limit=limit))
