"""Most lines need no attention. NumPy finds the stretches of them, so Python never looks at each."""

from collections.abc import Iterator, Set
from itertools import pairwise
from typing import NamedTuple

import numpy as np

BLANKS = " "  # as a separator, any run of blanks and tabs
SEP = "\x1f"  # parts a row's cells, whatever the file used, so that no cell needs quotes
_END, _BLANK, _QUOTE, _HASH = b'\n "#'
Row = tuple[int, str]  # its line, and its cells joined by SEP


class Run(NamedTuple):
    """Lines in a row that have the same number of cells. None is blank or a comment."""

    lines: range
    width: int  # 0 for lines that need attention
    text: bytes  # the cells, parted by SEP, in UTF-8; each line has its end
    written: bytes  # as in the file


def one_by_one(rows: Row | Run) -> Iterator[Row]:
    return numbered(rows.lines, rows.text) if isinstance(rows, Run) else iter([rows])


def numbered(lines: range, text: bytes) -> Iterator[tuple[int, str]]:
    return zip(lines, text.decode().split("\n"), strict=False)


def find_runs(blocks: Iterator[str], sep: str, skip: Set[int]) -> Iterator[Run]:
    """Each block holds whole lines."""
    first, skipped = 1, np.array(sorted(skip))
    for block in blocks:
        written = block.encode()
        signs = np.frombuffer(written, np.uint8)
        starts = np.append(0, np.flatnonzero(signs == _END) + 1)
        lines = range(first, first + len(starts) - 1)
        if sep == BLANKS or not sep.isascii() or sep in '"\n':
            cells, widths = signs, np.zeros(len(lines), int)
        else:
            cells, widths = _cells(signs, starts[:-1], ord(sep))
            widths[np.isin(np.arange(first, lines.stop), skipped)] = 0
        for top, bottom in pairwise([0, *(np.flatnonzero(np.diff(widths)) + 1).tolist(), len(lines)]):
            stretch = slice(starts[top], starts[bottom])
            text = cells[stretch].tobytes().replace(b'"', b"")
            yield Run(lines[top:bottom], int(widths[top]), text, written[stretch])
        first = lines.stop


def _cells(signs: np.ndarray, starts: np.ndarray, sep: int) -> tuple[np.ndarray, np.ndarray]:
    """The signs with SEP between the cells, and each line's number of cells, or 0 if it needs attention."""
    is_cut = signs == sep
    is_odd = (signs[starts] == _HASH) | (signs[starts] == _BLANK)
    if len(quotes := np.flatnonzero(signs == _QUOTE)):
        # Quotes need no attention if each pair of them stands around a whole cell, on one line.
        counts = np.diff(quotes.searchsorted(starts), append=len(quotes))
        is_odd |= counts % 2 == 1
        quotes = quotes[np.repeat(~is_odd, counts)]
        opens, closes = quotes[::2], quotes[1::2]
        beside = signs[np.stack([opens - 1, closes + 1])]  # at -1 too, a line ends
        is_stray = ((beside != sep) & (beside != _END)).any(axis=0) | (signs[opens + 1] == _HASH)
        is_odd[starts.searchsorted(opens[is_stray], "right") - 1] = True
        lengths = np.diff(quotes, prepend=0, append=len(signs))
        is_cut &= np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
    padded = np.flatnonzero(is_cut[:-1] & (signs[1:] == _BLANK))  # as in "a, b"
    is_odd[starts.searchsorted(padded, "right") - 1] = True
    cells = signs ^ is_cut.view(np.uint8) * np.uint8(sep ^ ord(SEP))  # many times faster than np.where
    is_odd |= np.maximum.reduceat(cells.view(np.int8), starts) <= _HASH  # no ASCII ink, so it may be blank
    widths = 1 + np.add.reduceat((cells == ord(SEP)).view(np.uint8), starts, dtype=np.int32)
    return cells, np.where(is_odd, 0, widths)
