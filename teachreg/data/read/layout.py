"""Find the table among a file's rows: its header and data, and the titles, comments and notes around."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from statistics import multimode

import numpy as np
import pandas as pd

from ...language.messages import series
from .text_file import BLANKS, TextFile
from .values import MISSING, NO_NUMBER, is_value
from .workbook import Workbook

ROW_NAMES = ""  # the name of a first column that has none
Cells = list[str]
Source = TextFile | Workbook


@dataclass
class Table:
    source: Source
    skip: Set[int]
    rows: np.ndarray  # the places of its rows in the source
    names: list[str] = field(default_factory=list)  # "" for a column that has none
    has_header: bool = True
    left_out: dict[str, list[int]] = field(default_factory=dict)  # places, by the reason

    def leave_out(self, rows: Sequence[int] | np.ndarray, reason: str) -> None:
        if len(rows):
            self.left_out.setdefault(reason, []).extend(map(int, rows))
            self.rows = self.rows[~np.isin(self.rows, rows)]

    def lines(self, rows: Sequence[int] | np.ndarray) -> str:
        listed = series(map(str, self.source.lines[rows]), most=12)
        return f"line {listed}" if len(rows) == 1 else f"lines {listed}"

    def skipping(self, rows: Sequence[int] | np.ndarray) -> str:
        return f"skip={sorted({*self.skip, *self.source.lines[rows].tolist()})}"

    def head(self, n: int = 100) -> list[Cells]:
        return [self.source.cells(i) for i in self.rows[:n]]


def find_table(
    source: Source, header: int | None, names: Sequence[str] | None, skip: Set[int], missing: Set[str]
) -> Table:
    table = Table(source, skip, np.arange(len(source.rows)))
    table.leave_out(table.rows[source.lines < (header or 0)], "above the table")
    _comments(table, chosen=bool(header))
    _need_rows(table, 1 if header is False or (names and not header) else 2)
    head = table.head()
    width = max(multimode(map(len, head)))
    if _has_row_names(table, head, width) and header is not False:
        head[0].insert(0, "")
    start = 0 if header else _find_header(head, width)
    numeric = _numeric_columns(head[start + 1 :], missing)
    if header is not False:
        _refuse_units(table, head, start, numeric, missing)
    is_header = _is_header(head[start], head[start + 1 :], numeric) if header is None else bool(header)
    if header is None and not numeric and any(_filled(cells) > 1 for cells in head[:start]):
        is_header = None  # among words alone, nothing shows that the lines above are not the header
    if names and header is None:  # names are for a file that has none, so a line that looks like them is odd
        is_header = None if is_header and numeric else False
    if is_header is None:
        line, shown = source.lines[table.rows[start]], ", ".join(filter(None, head[start][:4]))
        message = (
            f"line {line} ({shown}) could hold the column names or be the first row of data. "
            f"Pass header={line} if it holds the names, or header=False if the file has none."
        )
        if source.sep == "," and width == 2 and len(head[0]) == 1:
            raise ValueError(f'{message} Pass sep=";" if it is one column with decimal commas.')
        raise ValueError(message)
    table.has_header, start = is_header, start if is_header else _first_full_row(head, width, numeric)
    table.leave_out(table.rows[:start], "above the table")
    table.names = [" ".join(cell.split()) for cell in head[start]] if table.has_header else [""] * width
    if table.has_header:
        first, table.rows = source.rows[table.rows[0]], table.rows[1:]
        if source.rows.count(first) > 1:
            table.leave_out([i for i in table.rows if source.rows[i] == first], "the header again")
        _need_rows(table, 1)
    if names:
        _rename(table, names, head[start:])
    if repeated := [name for name, times in Counter(table.names).items() if name and times > 1]:
        raise ValueError(f"it has two columns {repeated[0]!r}. Give each its own name.")
    _notes(table, numeric)
    return table


def _need_rows(table: Table, n: int) -> None:
    if len(table.rows) < n:
        raise ValueError(
            "it has no data. A table needs a line of column names and at least one row below it."
        )


def _filled(cells: Cells) -> int:
    return len(cells) - cells.count("")


def _reach(cells: Cells) -> int:
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)


def _measured(cells: Cells) -> bool:
    """Whether a row holds a number that is not a year, and so is unlikely to be a header."""
    return any(is_value(cell) and not re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)


def _comments(table: Table, chosen: bool) -> None:
    """A line that starts with # is a comment, unless it fits the table, as "#ff0000,3" or "#,name" do."""
    is_marked = np.isin(table.rows, table.source.starting("#")) & (np.arange(len(table.rows)) >= chosen)
    marked, others = table.rows[is_marked], table.rows[~is_marked][:100]
    if not (len(marked) and len(others)):
        return
    head = [table.source.cells(i) for i in others]
    widths, numeric = {len(head[0]), *multimode(map(len, head))}, _numeric_columns(head[1:])
    has_header = not _measured(head[0])

    def is_comment(i: int) -> bool:
        cells = table.source.cells(i)
        if cells[0] in MISSING:  # #N/A
            return False
        if len(cells) not in widths or (_filled(cells) == 1 and " " in cells[0]):
            return True
        if i < others[0]:
            return not _measured(cells) and (has_header or i + 1 in marked)
        return 0 in numeric or (cells[0][:2] in ("# ", "#") and not any(map(is_value, cells)))

    table.leave_out(list(filter(is_comment, marked)), "a comment")


def _has_row_names(table: Table, head: list[Cells], width: int) -> bool:
    """R's write.table leaves no place in the header for its row names."""
    if len(head[0]) != width - 1 or len(head) < 2 or not head[1][-1]:
        return False
    quoted = all(table.source.rows[i].startswith(b'"') for i in table.rows[: len(head)])
    labels = [cells[0] for cells in head[1:]]
    bare = table.source.sep == BLANKS and _measured(head[1]) and not re.match(r"-?\d*\.", labels[0])
    return len(set(labels)) == len(labels) and (quoted or bare)


def _first_full_row(head: list[Cells], width: int, numeric: Set[int]) -> int:
    """With no header, a title is a line of words with too few fields, or one that could not be a row."""
    titles = takewhile(
        lambda cells: not any(map(is_value, cells)) and (len(cells) < width or _misplaced(cells, numeric)),
        head,
    )
    return len(list(titles)) % len(head)


def _misplaced(cells: Cells, numeric: Set[int]) -> bool:
    """Whether a row is one phrase, in a column of numbers."""
    return _filled(cells) == 1 and _reach(cells) - 1 in numeric and bool(re.search("[ :：]", max(cells)))


def _find_header(head: list[Cells], width: int) -> int:
    """The first row that spans the table. Titles and preambles fill fewer of its columns."""
    usual = max(multimode(n for n in map(_filled, head) if n > 1), default=1)
    data = (i for i, cells in enumerate(head) if i and _filled(cells) >= usual and _measured(cells))
    top = head[: next(data, len(head))]
    first_data = min(len(top), len(head) - 1)
    most, fields = max(usual, *map(_filled, top)), min(width, _reach(head[first_data]))
    full = [i for i, row in enumerate(top) if _filled(row) + (not row[0]) > most / 2 and len(row) >= fields]
    candidates = full[:1] + [i for i in full if not _measured(top[i])]
    return max(candidates, key=lambda i: _reach(top[i]), default=first_data)


def _numeric_columns(rows: list[Cells], missing: Set[str] = frozenset()) -> set[int]:
    """The columns that hold numbers or dates. Lines of words, such as units or notes, have no say."""
    rows = [cells for cells in rows[:12] if any(map(is_value, cells))]
    columns = [_present(column, missing) for column in zip_longest(*rows, fillvalue="")]
    return {j for j, cells in enumerate(columns) if sum(map(is_value, cells)) > 0.7 * len(cells)}


def _present(cells: Iterable[str], missing: Set[str] = frozenset()) -> Cells:
    return [cell for cell in cells if cell not in NO_NUMBER and cell not in missing]


def _over(cells: Cells, numeric: Set[int], missing: Set[str] = frozenset()) -> Cells:
    """The cells of a row that stand in columns of numbers."""
    return _present((cell for j, cell in enumerate(cells) if j in numeric), missing)


def _refuse_units(table: Table, head: list[Cells], start: int, numeric: Set[int], missing: Set[str]) -> None:
    """Words between the header and the numbers may be units, the true header, or marks for missing values."""
    below = (_over(cells, numeric, {"None", *missing}) for cells in head[start + 1 :] if cells != head[start])
    lines = list(takewhile(lambda words: words and not any(map(is_value, words)), below))
    if lines:
        rows = table.rows[start + 1 : start + 1 + len(lines)]
        raise ValueError(
            f"words such as {lines[0][0]!r} stand above a column of numbers, on {table.lines(rows)}. Pass "
            f"{table.skipping(rows)} if they are units or descriptions, "
            f"header={table.source.lines[rows[-1]]} if they are the column names, "
            f"or missing={sorted(set(missing).union(*lines))} if they mark missing values."
        )


def _is_header(cells: Cells, below: list[Cells], numeric: Set[int]) -> bool | None:
    """Whether a first row holds names or data; None if it could be either."""
    over = _over(cells, numeric)
    if not all(map(is_value, over)):  # words above numbers
        return None if _measured(cells[:1]) else True
    # A word that comes again further down its column is a category.
    words = [(j, cell) for j, cell in enumerate(cells) if cell and not is_value(cell)]
    new = [word for j, word in words if not any(row[j : j + 1] == [word] and row != cells for row in below)]
    if not over:
        return True if 2 * len(new) > len(words) else None
    # Numbers that name columns are all different. They are whole, like years, or in order, like doses.
    numbers = pd.to_numeric(pd.Series(over).str.replace(",", "."), errors="coerce").dropna()
    in_order = numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing
    has_point = any(re.search("[.,]", over[j]) for j in numbers.index)
    is_scale = in_order and len(numbers) + len(new) > 2
    could_name = (not has_point or is_scale) and bool(new or not words)
    return None if could_name and len(set(over)) == len(over) else False


def _rename(table: Table, names: Sequence[str], head: list[Cells]) -> None:
    """Empty columns in the margins, and row names, need no name."""
    used = [j for j, column in enumerate(zip_longest(*head, fillvalue="")) if any(column)]
    choices = (range(len(table.names)), used, [j for j, name in enumerate(table.names) if name])
    places = next((places for places in choices if len(places) == len(names)), None)
    if places is None or places[-1] >= len(table.names):
        raise ValueError(
            f"it has {len(table.names)} columns, but names= lists {len(names)}. Give each one name."
        )
    for j, name in zip(places, names, strict=True):
        table.names[j] = name


def _notes(table: Table, numeric: Set[int]) -> None:
    """Lines of words below the table are notes if they are set apart from it, or could not be its rows."""
    source, width = table.source, len(table.names)
    named = [j for j, name in enumerate(table.names) if name] or range(width)
    # The blank lines above each row, which skipped lines and comments are not
    blanks = np.diff(source.lines - np.searchsorted(sorted(table.skip), source.lines), prepend=0) - 1
    end = len(table.rows)
    for k in range(end - 1, 0, -1):
        cells = source.cells(table.rows[k])
        is_lone, is_stray = _filled(cells) == 1, not any(cells[named[0] : named[-1] + 1])
        is_stray &= is_lone and not (source.sep and cells[0])  # R's row names are not stray
        is_words = width > 1 and (is_lone or len(cells) != width) and not any(map(is_value, cells))
        if not (is_stray or is_words):
            break
        is_apart = blanks[table.rows[k]] > np.median(blanks[table.rows[:100]])
        is_sentence = is_lone and len(cells) < width and re.search(r"[:：=*]|( .*){3}", max(cells))
        if is_stray or is_apart or is_sentence or _misplaced(cells, numeric):
            end = k
    table.leave_out(table.rows[end:], "below the table")


def possible_notes(table: Table) -> np.ndarray:
    """Last rows such as "Source: the census,,", which could also be "Alien: Covenant" with nothing known."""
    last = takewhile(lambda i: _filled(table.source.cells(i)) == 1 < len(table.names), table.rows[:0:-1][:20])
    rows = np.array(list(last)[::-1], dtype=int)
    has_colon = [bool(re.search(r"\D[:：]", max(table.source.cells(i)))) for i in rows]
    return rows[has_colon.index(True) :] if any(has_colon) else rows[:0]


def misfits(table: Table) -> np.ndarray:
    """Rows with too many or too few fields. Empty ones at the end of a row do not count."""
    source, width = table.source, len(table.names)
    widths = source.widths[table.rows]
    is_odd = widths < (_reach(table.names) or width)
    for k in np.flatnonzero(widths > width):
        row, ending = table.rows[k], (source.sep or "").encode() * (widths[k] - width)
        is_odd[k] = not source.rows[row].endswith(ending) and _reach(source.cells(row)) > width
    return table.rows[is_odd]


def refuse_misfits(table: Table, rows: np.ndarray) -> None:
    if not len(rows):
        return
    problem = (
        f"there are too many or too few fields on {table.lines(rows)}: {table.source.widths[rows[0]]}, "
        f"where the table has {len(table.names)}. Values could land in the wrong columns. "
        f"Look there for a missing {table.source.sep!r}, or one inside an unquoted value."
    )
    if len(rows) > min(200, len(table.rows) / 2):
        raise ValueError(
            f"{problem} If the separator or the header was mistaken, pass the right sep= or header=."
        )
    raise ValueError(f"{problem} To leave out what does not fit, pass {table.skipping(rows)}.")
