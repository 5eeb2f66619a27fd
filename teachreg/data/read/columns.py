"""pandas parses the table's body. Its numbers are kept where they are sure; `values` types the rest."""

import csv
import io
import warnings
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..cores import on_all_cores
from . import values
from .layout import Part, Table
from .runs import SEP
from .sources import BLOCK
from .values import Options

# Before version 3.1, pandas gets the last of 17 digits right only when asked. It then takes Python's lock
# for each number, so threads would only wait for each other.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_FORM = {"sep": SEP, "quoting": csv.QUOTE_NONE, "skip_blank_lines": False, "keep_default_na": False}
_TEXT = np.dtype(object)
_AT_ONCE = 1_500_000  # cells of text, to save memory


def read_columns(table: Table, names: list[str], options: Options, drop: Sequence[int]) -> pd.DataFrame:
    """The typed columns, indexed by line, without the lines in `drop`."""
    parts = [part for part in table.body if not np.isin(part.lines, drop).all()]
    lines = pd.Index(np.concatenate([part.lines[~np.isin(part.lines, drop)] for part in parts]))
    every = range(len(names))

    def parse(part: Part, **how: Any) -> dict[int, np.ndarray]:
        skipped = np.flatnonzero(np.isin(part.lines, drop)).tolist() or None  # any list slows pandas down
        frame = pd.read_csv(io.BytesIO(part.text), names=every, skiprows=skipped, **_FORM, **how)
        return {j: column.to_numpy() for j, column in frame.items()}

    rows = zip(parts[0].lines, io.BytesIO(parts[0].text), strict=True)
    kept = (row for line, row in rows if line not in drop)
    sample = zip(*(row[:-1].decode().split(SEP) for row in islice(kept, 100)), strict=True)
    mark = options.decimal or values.decimal_mark(dict(zip(names, sample, strict=True)), options)
    kinds = "iu" if mark is None and options.sep == ";" else "iuf"  # there, 1.234 may be thousands
    as_numbers: dict[str, Any] = {"decimal": mark or ".", **_EXACT}

    def in_pieces(numbers: Sequence[int], texts: Sequence[int]) -> dict[int, list[np.ndarray]]:
        """These columns of every part, with as many of the texts as memory allows."""
        texts = texts[: max(_AT_ONCE // len(lines), 1)]
        gaps = dict.fromkeys(numbers, values.NO_NUMBER) if texts else values.NO_NUMBER  # one set is quicker
        how: dict[str, Any] = {"na_values": gaps, "dtype": dict.fromkeys(texts, _TEXT)}
        work = partial(parse, usecols=[*numbers, *texts], **how, **as_numbers)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):  # words among numbers
            parsed = list(map(work, parts) if _EXACT else on_all_cores(work, parts))
        return {j: [part[j] for part in parsed] for j in parsed[0]}

    top = parse(parts[0], nrows=100, low_memory=False, na_values=values.NO_NUMBER, **as_numbers)
    hopeful = [j for j in every if top[j].dtype.kind in kinds]  # the others need not be tried
    pieces = in_pieces(hopeful, [j for j in every if top[j].dtype.kind not in kinds])
    columns, has_zeros = {}, cache(lambda: any(_has_zeros(part.text) for part in parts))
    for j in hopeful:
        own = pieces.pop(j)
        if all(piece.dtype.kind in kinds for piece in own):
            numbers = np.concatenate(own)
            is_whole = not (numbers > np.floor(numbers)).any()
            if not (is_whole and (np.fmax.reduce(numbers) >= 1e15 or has_zeros())):  # too long, or like 007
                columns[j] = values.without_marks(pd.Series(numbers, lines, copy=False), options)
    rest = [j for j in every if j not in columns]
    for k, j in enumerate(rest):
        if j not in pieces:
            pieces |= in_pieces([], [later for later in rest[k:] if later not in pieces])
        codes, cells = pd.factorize(np.concatenate(pieces.pop(j)))
        columns[j] = values.parse(names[j], cells.tolist(), mark, options).take(codes).set_axis(lines)
    return pd.DataFrame({name: columns[j] for j, name in enumerate(names)}, copy=False)


def _has_zeros(text: bytes) -> bool:
    """Whether a cell starts with 0 and two more digits."""
    for start in range(0, len(text), BLOCK):
        before = text[start - 1 : start] if start else b"\n"
        signs = np.frombuffer(before + text[start : start + BLOCK + 2], np.uint8)
        is_edge, is_digit = (signs == ord(SEP)) | (signs == ord("\n")), signs - np.uint8(ord("0")) < 10
        if (is_edge[:-3] & (signs[1:-2] == ord("0")) & is_digit[2:-1] & is_digit[3:]).any():
            return True
    return False
