"""Find the table among a file's rows: its header and data, and the titles, comments and notes around."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import chain, takewhile, zip_longest
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError
from ...language.messages import say, sentences
from . import words
from .runs import SEP, Row, Run, one_by_one
from .sources import Source
from .values import NO_NUMBER, Options, is_value

Cells = list[str]
BLANK = f"{SEP} \t\f\u00a0\u3000"
PART_CELLS, PART_ROWS = 1_250_000, 1000  # the least in a part of the body, other than the last


class Part(NamedTuple):
    """Rows of data. Separate strings would not fit in memory."""

    lines: np.ndarray
    text: bytes  # a row a line, with its cells parted by SEP


class Table(NamedTuple):
    header: Cells  # "" for a column with no name; empty if the file has no header
    width: int
    used: list[int]  # the columns that the first rows fill; the others may be empty margins
    body: list[Part]
    left_out: dict[str, list[Row]]  # by the reason


def find_table(source: Source, options: Options) -> Table:
    seen: dict[int, str] = {}  # the first rows, by line
    head: dict[int, Cells] = {}  # the cells of those that could be the table's
    for rows in source.rows:
        for line, text in one_by_one(rows):
            seen[line] = text
            is_wanted = line > (options.header or 0) and not _is_comment(text)
            if len(head) < 100 and text.strip(BLANK) and (is_wanted or line == options.header):
                head[line] = split(text)
        if len(head) == 100:
            break
    if not head:
        raise InputError(say(words.NO_DATA))
    start, header = _header(head, split(seen.get(min(head) - 1, "")), source.quoted, options)
    width = len(header) or max(multimode(map(len, head.values())))
    least = _reach(header) or width
    full = (cells[:width] for line, cells in head.items() if line >= start and not _is_note(cells, least))
    used = [j for j, column in enumerate(zip_longest(header, *full)) if any(column)]
    left_out = defaultdict(list)
    left_out[words.ABOVE] = [
        (line, text) for line, text in seen.items() if line < start and text.strip(BLANK)
    ]
    below = chain(((line, text) for line, text in seen.items() if line >= start + bool(header)), source.rows)
    data = _data(below, seen[start] if header else None, least, left_out)
    return Table(header, width, used, _body(data, width, least, options), left_out)


def shown(cells: Cells) -> str:
    text = ", ".join(filter(None, cells))
    return text if len(text) <= 40 else text[:37] + "..."


def split(text: str) -> Cells:
    return [cell.strip() for cell in text.split(SEP)]


def _filled(cells: Cells) -> int:
    return 1 + sum(map(bool, cells[1:]))  # the first always counts: a header leaves it empty above row names


def _reach(cells: Cells) -> int:
    return max((j + 1 for j, cell in enumerate(cells) if cell), default=0)


def _is_comment(text: str) -> bool:
    """One cell that starts with #, or words that start with "# ". So "#ff0000,red" and "# 1,5" are rows."""
    if not text.startswith("#"):
        return False
    first, *rest = split(text)
    return first not in NO_NUMBER and (not any(rest) or (text[1] == " " and not any(map(is_value, rest))))


def _is_note(cells: Cells, width: int) -> bool:
    """Words that do not fill a row, or one cell to the right of the table."""
    is_short = len(cells) < width or len(cells) - cells.count("") == 1
    return width > 1 and is_short and not any(map(is_value, cells[:width]))


def _header(head: dict[int, Cells], comment: Cells, quoted: bool, options: Options) -> tuple[int, Cells]:
    """The line where the table starts, and the names on it, or none if it is data."""
    lines, rows = list(head), list(head.values())
    width = max(multimode(map(len, rows)))
    is_from_r = quoted or (options.sep in (" ", "\t") and width > 2)
    if is_from_r and options.header is not False and len(rows[0]) == width - 1 and rows[1][-1]:
        rows[0].insert(0, "")  # R's write.table leaves no place in the header for its row names
    at = 0 if options.header else _fullest(rows)
    numeric = _numeric_columns(rows[at + 1 :], options.no_number)
    is_names = _is_names(rows[at], rows[at + 1 :], numeric)
    if options.header is not None:
        is_names = bool(options.header)
    elif options.names is not None:  # they are for a file that has none, so words above numbers are odd
        is_names = None if is_names and numeric else False
    elif not is_names and _filled(comment) == width > 1:  # such as "# of rooms,price"
        raise InputError(say(words.NAMES_OR_DATA, line=lines[0] - 1, text=shown(comment)))
    elif at and not (is_names and (numeric or max(map(_filled, rows[:at])) == 1)):
        is_names = None  # a line above might be the header
    if is_names is None:
        question = say(words.NAMES_OR_DATA, line=lines[at], text=shown(rows[at]))
        is_one_column = options.sep == "," and width == 2 and len(rows[0]) == 1
        raise InputError(sentences(question, say(words.ONE_COLUMN) if is_one_column else None))
    if not is_names:
        return next(n for n in lines if len(head[n]) >= width or any(map(is_value, head[n]))), []
    _refuse_units({line: head[line] for line in lines[at + 1 :]}, numeric, options)
    return lines[at], [" ".join(cell.split()) for cell in rows[at]]


def _fullest(rows: list[Cells]) -> int:
    """The fullest row above the first that holds a number other than a year. Titles fill fewer cells."""
    usual = max(multimode(n for n in map(_filled, rows) if n > 1), default=1)
    is_measured = [any(is_value(c) and not re.fullmatch(r"(19|20)\d\d", c) for c in row) for row in rows]
    first = next((i for i, row in enumerate(rows) if is_measured[i] and _filled(row) >= usual), len(rows))
    above = [i for i in range(first) if _filled(rows[i]) > usual / 2]
    return max(above, key=lambda i: min(_filled(rows[i]), usual), default=first % len(rows))


def _numeric_columns(rows: list[Cells], marks: Set[str]) -> set[int]:
    """The columns that mostly hold numbers or dates. Rows of words, such as units or notes, have no say."""
    columns = zip_longest(*(row for row in rows[:12] if any(map(is_value, row))), fillvalue="")
    present = ([cell for cell in column if cell not in marks] for column in columns)
    return {j for j, cells in enumerate(present) if sum(map(is_value, cells)) > len(cells) / 2}


def _over(cells: Cells, numeric: Set[int], marks: Set[str]) -> Cells:
    """The cells of a row that stand in columns of numbers."""
    return [cell for j, cell in enumerate(cells) if j in numeric and cell not in marks]


def _is_names(cells: Cells, below: list[Cells], numeric: Set[int]) -> bool | None:
    """Whether a first row holds names or data; None if it could be either."""
    over = _over(cells, numeric, NO_NUMBER)
    if not all(map(is_value, over)):
        return True
    if not over:  # a word that comes again further down its column may be a category
        columns = zip(cells, *(row for row in below if row != cells), strict=False)
        return True if sum(name in column for name, *column in columns) < len(cells) / 2 else None
    # Numbers that name columns are whole, like years, or they rise, like doses.
    numbers = pd.to_numeric(pd.Series(over).str.replace(",", "."), errors="coerce").dropna()
    has_fraction = any(re.search("[.,]", over[j]) for j in numbers.index)
    return False if has_fraction and not (numbers.is_monotonic_increasing and len(cells) > 2) else None


def _refuse_units(below: dict[int, Cells], numeric: Set[int], options: Options) -> None:
    """Words between the header and the numbers may be units, the true header, or marks for missing values."""
    over = {line: _over(cells, numeric, options.no_number | {"None"}) for line, cells in below.items()}
    if lines := list(takewhile(lambda line: over[line] and not any(map(is_value, over[line])), over)):
        marks = sorted({*(options.missing or ()), *chain.from_iterable(over[line] for line in lines)})
        remedies = {"skip": options.skipping(lines), "line": lines[-1], "marks": marks}
        raise InputError(say(words.UNITS, word=over[lines[0]][0], lines=words.lines(lines), **remedies))


def _data(
    source: Iterable[Row | Run], header: str | None, width: int, left_out: dict[str, list[Row]]
) -> Iterator[Row | Run]:
    """The rows of data. Notes are the last lines, set apart by more blank lines than the rows are."""
    notes: list[Row] = []
    blanks, usual_blanks = 0, float("inf")
    for rows in source:
        if isinstance(rows, Run) and not (
            blanks or usual_blanks or (header and header.encode() in rows.text)
        ):
            yield rows
            continue
        for line, text in one_by_one(rows):
            if not text.strip(BLANK):
                blanks += 1
            elif text == header:
                left_out[words.REPEAT].append((line, text))
            elif _is_comment(text):
                left_out[words.COMMENT].append((line, text))
            elif blanks > usual_blanks and _is_note(split(text), width):
                notes.append((line, text))
            else:
                if blanks or usual_blanks:
                    yield from notes  # they were not the last lines
                    notes, blanks, usual_blanks = [], 0, min(blanks, usual_blanks)
                yield line, text
    left_out[words.BELOW] = notes


def _body(data: Iterable[Row | Run], width: int, least: int, options: Options) -> list[Part]:
    """Only the empty fields at a row's end may differ in number from the header's."""
    body, misfits, most = [], [], max(PART_CELLS // width, PART_ROWS)
    lines: list[int] = []
    texts: list[bytes] = []
    for rows in data:
        if len(lines) >= most:
            body.append(Part(np.array(lines, np.int64), b"".join(texts)))
            lines, texts = [], []
        if isinstance(rows, Run) and rows.width == width:
            lines += rows.lines
            texts.append(rows.text)
            continue
        for line, text in one_by_one(rows):
            if text.count(SEP) + 1 != width:
                cells = text.split(SEP)
                if len(cells) < least or "".join(cells[width:]).strip():
                    misfits.append(line)
                text = SEP.join((cells + [""] * width)[:width])
            lines.append(line)
            texts.append(f"{text}\n".encode())
    body.append(Part(np.array(lines, np.int64), b"".join(texts)))
    n_rows = sum(len(part.lines) for part in body)
    if misfits:
        problem = say(words.MISFITS, lines=words.lines(misfits), width=width, sep=options.sep)
        if len(misfits) > min(200, n_rows / 2):
            raise InputError(sentences(problem, say(words.MOSTLY_MISFITS)))
        raise InputError(sentences(problem, say(words.SKIP_MISFITS, skip=options.skipping(misfits))))
    if not n_rows:
        raise InputError(say(words.NO_DATA))
    return body
