"""A text file, as numbered rows. Blank rows and skipped ones are not among them."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Set
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .limits import MAX_CELLS, MAX_ROWS, check_limit
from .values import NO_NUMBER, Column, Text, is_value

BLANKS = " "  # as a separator, any run of blanks and tabs
# Offered all that it knows, chardet takes Größe for Icelandic and Straße for Turkish.
ENCODINGS = ("cp1252", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "utf-16", "utf-16-le", "utf-16-be")
CYRILLIC = ("cp1251", "koi8-r")  # offered only for two such letters in a row, or café would be cafй
# Before version 3.1, pandas gets the last of 17 digits right only when asked, and then slowly.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


class TextFile:
    def __init__(self, file: Path, encoding: str | None, sep: str | None, start: int, skip: Set[int]) -> None:
        lines, self.encoding = _lines(file, encoding)
        for n in skip:
            if 0 < n <= len(lines):
                lines[n - 1] = b""
        shown = (line.decode() for line in lines[start - 1 :] if line.strip() and not line.startswith(b"#"))
        head = list(islice(shown, 100))
        self.sep = sep or _separator(head)
        per_line = np.median([len(_split(line, self.sep)) - 1 for line in head] or 0)
        check_limit(per_line * (len(lines) - lines.count(b"") - 1), MAX_CELLS, "cells")
        # pandas wants a separator of one byte, so a wider one, such as "；", gets a stand-in.
        self._sep = self.sep if self.sep.isascii() else "\x1f"
        if self._sep != self.sep:
            lines = [line.replace(self.sep.encode(), b"\x1f") for line in lines]
        # pandas tells neither a row's line nor its number of fields, so those are counted here.
        mark, empty = self._sep.encode(), f'" \t\f\v\u00a0\u3000{self._sep}'.encode()
        bare = _unquoted(lines, rb" \t" if self.sep == BLANKS else re.escape(mark), skip)
        widths = (
            [len(row.split()) for row in bare] if self.sep == BLANKS else [r.count(mark) + 1 for r in bare]
        )
        is_row = [bool(line.strip(empty)) for line in lines]
        self.rows: list[Any] = list(compress(lines, is_row))
        self.lines = np.flatnonzero(is_row).astype(np.int32) + 1
        self.widths = np.array(widths, dtype=np.int32)[self.lines - 1]

    def cells(self, i: int) -> list[str]:
        return [cell.replace(self._sep, self.sep) for cell in _split(self.rows[i].decode(), self._sep)]

    def starting(self, mark: str) -> list[int]:
        first = ord(mark)
        return [i for i, row in enumerate(self.rows) if row[0] == first]

    def columns(
        self, rows: np.ndarray, width: int, plain: Set[int] = frozenset(), decimal: str = "."
    ) -> list[Column]:
        """pandas reads the `plain` columns as numbers. Any that it cannot are read again, as text."""
        arrays = [np.empty(len(rows), float if j in plain else np.int32) for j in range(width)]
        levels: dict[int, list[str]] = {j: [] for j in range(width) if j not in plain}
        n_levels, integers, failed = [0] * width, set(plain), set()
        step = max(400_000 // width, 100)  # rows at a time, to save memory
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            header = self._sep.join(map(str, range(width))).encode()
            text = b"\n".join([header, *map(self.rows.__getitem__, rows[part].tolist())])
            whole = set()
            for j, (_, column) in enumerate(self._parse(text, width, plain, decimal).items()):
                values = column.to_numpy()
                if j not in plain:
                    codes, cells = pd.factorize(values)
                    levels[j].append("\n".join(map(str.strip, cells)).replace(self._sep, self.sep))
                    arrays[j][part], n_levels[j] = codes + n_levels[j], n_levels[j] + len(cells)
                elif (
                    values.dtype.kind not in "if" or np.fmax.reduce(np.abs(values)) >= 1e15
                ):  # digits are lost
                    failed.add(j)
                else:
                    arrays[j][part] = values
                    if values.dtype.kind == "f":
                        integers.discard(j)
                    if not (values > np.floor(values)).any():
                        whole.add(j)
            if whole and _has_leading_zeros(text, self._sep):
                failed |= whole
        if failed:
            del arrays, levels
            return self.columns(rows, width, plain - failed, decimal)
        for j in integers:
            arrays[j] = arrays[j].astype(np.int64)
        return [
            array if j in plain else Text("\n".join(levels.pop(j)), array) for j, array in enumerate(arrays)
        ]

    def _parse(self, text: bytes, width: int, plain: Set[int], decimal: str) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if self.sep == BLANKS else self._sep,
            decimal=decimal,
            usecols=range(width),
            index_col=False,
            dtype={str(j): object for j in range(width) if j not in plain},
            na_values=NO_NUMBER if len(plain) == width else {str(j): NO_NUMBER for j in plain},
            keep_default_na=False,
            skipinitialspace=b'"' in text and b' "' in text,  # slow, and needed only before a quote
            low_memory=False,
            **(_EXACT if re.search(rb"\d{15}", text[:100_000]) else {}),
        )


def _lines(file: Path, encoding: str | None) -> tuple[list[bytes], str]:
    """The file's lines in UTF-8, and its own encoding."""
    data = file.read_bytes()
    is_ready = encoding is None and _is_utf8(data)
    encoding = encoding or ("UTF-8" if is_ready else _detect(data))
    try:
        if not is_ready:
            data = b"".join(map(str.encode, _decoded(data, encoding)))
    except (UnicodeError, LookupError):
        raise ValueError(
            f'it cannot be read as {encoding} text. Save it as "CSV UTF-8", or name its encoding, '
            'such as encoding="cp1251".'
        ) from None
    if b"\0" in data:
        raise ValueError('it holds NUL bytes, which no text does. Save it again as "CSV UTF-8".')
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
        data = data.replace(b"\r", b"\n")
    if b"\xef" in data:
        data = data.replace(codecs.BOM_UTF8, b"")
    lines = data.split(b"\n", MAX_ROWS + 1)
    check_limit(len(lines) - 2 + lines[-1].count(b"\n"), MAX_ROWS, "rows")
    return lines, encoding


def _decoded(data: bytes, encoding: str) -> Iterator[str]:
    """A piece at a time, because the whole text could take four times the memory."""
    return codecs.iterdecode((data[i : i + 2**20] for i in range(0, len(data), 2**20)), encoding)


def _is_utf8(data: bytes) -> bool:
    try:
        return b"\0" not in data[:1000] and (data.isascii() or all(_decoded(data, "utf-8")))
    except UnicodeError:
        return False


def _detect(data: bytes) -> str:
    import chardet

    # Lines of digits would drown the few letters. UTF-16, which is full of zeros, cannot be cut into lines.
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 2000)
    text = data[:100_000] if b"\0" in data[:1000] else b"".join(lines)
    offered = ENCODINGS + CYRILLIC if re.search(rb"[\xc0-\xff]{2}", text) else ENCODINGS
    if found := chardet.detect(text, include_encodings=offered)["encoding"]:
        return found
    raise ValueError(
        "it does not look like text. If it is a workbook, end its name in .xlsx; "
        'else save it as "CSV UTF-8" or pass encoding=.'
    )


def _unquoted(lines: list[bytes], edge: bytes, skip: Set[int]) -> Iterator[bytes]:
    """Each line, with a letter for every quoted cell. A cell of several lines is moved up into its first."""
    inside, quote = rb'[^"]*+(?:""[^"]*+)*+', ord('"')
    quoted = re.compile(rb'"(?<![^ %s]")%s"(?= *(?:[%s]|$))' % (edge, inside, edge))
    opened = re.compile(rb'(?:^|[%s]) *"%s' % (edge, inside))
    for i, line in enumerate(lines):
        bare = quoted.sub(b"q", line) if quote in line else line
        while quote in bare and not line.startswith(b"# ") and (cell := opened.search(bare)):
            end = next((k for k in range(i + 1, len(lines)) if quote in lines[k].replace(b'""', b"")), None)
            if end is None or cell.end() < len(bare):
                raise ValueError(
                    f'line {i + 1} has a quote (") that does not close at the end of its field. '
                    f"Fix that line, or pass skip={sorted({*skip, i + 1})}."
                )
            lines[i : end + 1] = [b" ".join(filter(None, lines[i : end + 1])), *[b""] * (end - i)]
            bare = quoted.sub(b"q", lines[i])
        yield bare


def _has_leading_zeros(text: bytes, sep: str) -> bool:
    """Whether a field starts like 007, which pandas would read as 7."""
    byte = np.frombuffer(text, np.uint8)
    is_digit, is_edge = byte - ord("0") < 10, (byte == ord(sep)) | (byte <= ord('"'))
    return bool((is_edge[:-3] & (byte[1:-2] == ord("0")) & is_digit[2:-1] & is_digit[3:]).any())


def _split(line: str, sep: str) -> list[str]:
    line = line.replace("\t", " ").strip() if sep == BLANKS else line
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True))] or [
            ""
        ]
    except csv.Error:
        raise ValueError(
            "it has a field of over 131,072 characters. Shorten it, or pass the right sep=."
        ) from None


def _separator(head: list[str]) -> str:
    """The one that parts the most lines into the same number of fields."""
    is_sparse = all(re.fullmatch(r"[-+.\de]+(\s+\d+:[-+.\de]+)*\s*", line) for line in head)
    if is_sparse and any(re.search(r"\s\d+:(?!\d\d(\s|$))", line) for line in head):  # not times of day
        raise ValueError(
            "it is in LIBSVM format (a target, then index:value pairs), and is not a table. Read it with "
            "scikit-learn's load_svmlight_file, or use a CSV copy of the data."
        )
    bare = [re.sub(r'"[^"]*"', "q", line[:100_000]) for line in head]

    def agreeing(sep: str) -> int:
        widths = Counter(len(line.split(None if sep == BLANKS else sep)) for line in bare)
        return max((times for width, times in widths.items() if width > 1), default=0)

    best = max("\t;|,", key=agreeing)
    if not agreeing(best):  # a single column of phrases has no numbers and no quoted neighbours
        is_table = any(is_value(word) or word == "q" for line in bare[1:] for word in line.split())
        return BLANKS if is_table or agreeing(BLANKS) == len(bare) else ","
    # Blanks also occur inside names and labels, so they need more to win: numbers with only blanks between.
    cells = [cell.strip() for line in bare for cell in line.split(best)]
    runs = any(re.fullmatch(r"[-+.\d]+(\s+[-+.\d]+)+", c) and not re.search(r"\d \d{3}\b", c) for c in cells)
    lead = agreeing(BLANKS) - agreeing(best)
    return BLANKS if (runs and lead >= 0) or lead > (0 if best == "\t" else len(bare) / 2) else best
