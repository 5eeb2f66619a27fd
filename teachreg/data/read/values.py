"""Turn a column of text into numbers, dates, booleans or categories."""

import io
import re
from collections.abc import Set
from typing import NamedTuple

import numpy as np
import pandas as pd

# "None" is not here: it is an ordinary answer, and among numbers it may mean 0.
_WORDS = {"NA", "N/A", "n/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N"}
_EXCEL_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NULL!", "#REF!", "#NAME?"}
MISSING = frozenset({"", "?", ".", "..", "-", "--", "–", "—"} | _WORDS | _EXCEL_ERRORS)
NO_NUMBER = MISSING | {"na", "Na", "NAN", "Null", "missing", "Missing"}  # among words, Na is sodium
_ASCII = str.maketrans("０１２３４５６７８９．，％－￥−\u00a0\u202f\u2009", "0123456789.,%-¥-   ")
_THOUSANDS = {".": ", '’", ",": ". '’"}  # the marks that may group digits, for each decimal mark
_CURRENCY = "$€£¥₹"


class Text(NamedTuple):
    """A column that pandas did not read as numbers."""

    levels: str  # its different cells, one a line: millions of separate strings would not fit in memory
    codes: np.ndarray  # for each row, the line of `levels` that it holds
    typed: np.ndarray | None = None  # in a workbook, the cells that are true numbers; NaN elsewhere

    def cells(self) -> list[str]:
        cells = self.levels.split("\n")
        for i in [] if self.typed is None else np.flatnonzero(~np.isnan(self.typed)):
            cells[i] = str(self.typed[i]).removesuffix(".0")  # type: ignore[index]
        return cells


Column = np.ndarray | Text


def _column_of(cell: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?:{cell})?(?:\n|\Z))*+", re.ASCII)


def _number(decimal: str) -> str:
    point = re.escape(decimal)
    groups = "|".join(rf"(?:[{mark}]\d{{3}})+" for mark in _THOUSANDS[decimal])
    plain = rf"(?:\d++(?:{point}\d*+)?|{point}\d++)(?:[eE][+-]?\d+)?"
    return rf"[+-]?(?:{plain}|[1-9]\d{{0,2}}(?:{groups})(?:{point}\d+)?|[iI]nf)"


_NUMBERS = {decimal: _column_of(_number(decimal)) for decimal in _THOUSANDS}
_WHOLE = _column_of(r"\d++")
_CODE = re.compile(r"^(?:0\d\d|\d{16})", re.MULTILINE)  # 007, or more digits than a float keeps
_DAY_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, and so not like a name or a title."""
    return bool(re.fullmatch(rf"[-+−({_CURRENCY} .,]*\d[-+\d\s.,'’:/eET%){_CURRENCY}]*", cell))


def _bare(column: Text, missing: Set[str] = frozenset()) -> tuple[str, bool]:
    """A column without its missing marks and its one currency or percent sign, and whether that was %."""
    text = f"\n{column.levels}\n"
    for mark in NO_NUMBER | missing:
        if mark and mark[-1] in text and (cell := f"\n{mark}\n") in text:
            text = text.replace(cell, "\n\n").replace(cell, "\n\n")  # twice, as neighbours share a line end
    text = text[1:-1] if text.isascii() else text[1:-1].translate(_ASCII)
    has_typed = column.typed is not None and not np.isnan(column.typed).all()
    if "(" in text and (has_typed or re.search(r"(?m)^[^(\n]", text)):
        text = re.sub(r"(?m)^\((.+)\)$", r"-\1", text)  # an accountant's negative
    for sign in _CURRENCY + "%":
        if sign in text and _column_of(rf"[+-]?[{sign}][^{sign}\n]++|[^{sign}\n]++[{sign}]").fullmatch(text):
            return text.replace(f"{sign} ", "").replace(f" {sign}", "").replace(sign, ""), sign == "%"
    return text, False


def _fits(text: str) -> list[str]:
    """The decimal marks with which every cell is a number."""
    return [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(text)]


def _could_be_lists(text: str) -> bool:
    """Whether every comma stands in a rising pair such as 1,2, which may be two answers to one question."""
    pairs = (re.fullmatch(r"([1-9]\d?),([1-9]\d?)", cell) for cell in text.split("\n") if "," in cell)
    return all(pair and int(pair[1]) < int(pair[2]) for pair in pairs)


class Notation:
    """How a file writes its numbers, as far as a sample of its columns shows."""

    def __init__(self, sample: list[Text], sep: str | None, decimal: str | None) -> None:
        self.sep, self.decimal = sep, decimal
        texts = [_bare(column)[0] for column in sample]
        numeric = [(text, fits) for text in texts if (fits := _fits(text))]
        self.has_points = any("." in text and "." in fits for text, fits in numeric)
        # The marks that surely start a fraction somewhere, as in 2.5 or 85,5
        self.shown = {
            fits[0]
            for text, fits in numeric
            if len(fits) == 1 and fits[0] in text and (fits == ["."] or not _could_be_lists(text))
        }
        # Failing that, 1,234,567 leaves the point for fractions, and 1,5 between semicolons is hardly a list.
        self.likely = self.shown or {
            fits[0] for text, fits in numeric if len(fits) == 1 and (fits[0] not in text or sep == ";")
        }
        # The mark with which pandas may read the `plain` columns, because nothing could speak against it
        if decimal or "." in self.shown or (sep != ";" and self.likely != {","}):
            self.mark = decimal or "."
        else:
            self.mark = (
                "," if self.shown and (sep == ";" or not self.has_points) else "\x01"
            )  # the latter reads only whole numbers
        plain = _column_of(rf"[-+]?\d*+({re.escape(self.mark)}\d*+)?([eE][-+]?\d+)?|NA|NaN|\?")
        self.plain = {j for j, column in enumerate(sample) if plain.fullmatch(column.levels)}
        if self.mark == sep:
            self.mark, self.plain = "\x01", set()

    def mark_of(self, name: str, text: str) -> str | None:
        """The decimal mark of one column, or None if it is not surely a column of numbers."""
        fits, example = _fits(text), re.search(r"(?m)^.*[.,].*$", text)
        if not fits or not example:
            return fits[0] if fits else None
        if self.decimal:  # 2.5 means the same in a file of decimal commas
            return self.decimal if self.decimal in fits else "." if "," not in text and "." in fits else None
        if len(fits) == 1:
            is_list = fits == [","] and "," in text and _could_be_lists(text) and "," not in self.shown
            is_broken = fits[0] not in text and self.shown and fits[0] not in self.shown  # 13.661.024
            return None if (is_list and self.has_points) or is_broken else fits[0]
        # What is left is like 1,234 or 1.234. Only between semicolons can a point be for thousands unasked.
        if "," in text and len(self.likely) == 1:
            return min(self.likely)
        if "," not in text and ("." in self.likely or (self.sep != ";" and not self.likely)):
            return "."
        if self.sep == ";" and self.shown == {","}:
            return ","
        raise ValueError(
            f"column {name!r} has {example[0]!r}, which could be a fraction or thousands. "
            'Say which mark starts a fraction: decimal="." or decimal=",".'
        )


def as_numbers(name: str, column: Column, notation: Notation, missing: Set[str]) -> Column:
    """The column as numbers, or as it is if any cell is neither a number nor missing."""
    if isinstance(column, Text):
        text, is_percent = _bare(column, missing)
        if (_WHOLE.fullmatch(text) and _CODE.search(text)) or not (mark := notation.mark_of(name, text)):
            return column
        text = text.translate(str.maketrans(mark, ".", _THOUSANDS[mark]))
        lines = io.BytesIO(text.encode() + b"\n")
        values = np.fromiter((float(line.strip() or "nan") for line in lines), float)[column.codes]
        values /= 100 if is_percent else 1
        values = values if column.typed is None else np.where(np.isnan(column.typed), values, column.typed)
        is_whole = "." not in text and np.all(np.abs(values) < 2**53) and np.all(values % 1 == 0)
        column = values.astype(np.int64) if is_whole and not is_percent else values
    # -999 must also catch -999.0.
    codes = [float(mark) for mark in missing if re.fullmatch(r"-?\d+(\.\d+)?", mark)]
    return np.where(hit, np.nan, column) if codes and (hit := np.isin(column, codes)).any() else column


def as_series(name: str, column: Column, dayfirst: bool | None, missing: Set[str] | None) -> pd.Series:
    """Numbers as they are, and text as booleans, dates or labels."""
    if not isinstance(column, Text):
        return pd.Series(column, copy=False)
    cells = pd.Series(column.cells(), dtype=object)
    present = cells[~cells.isin(MISSING | (missing or set()))]
    levels = set(present)
    if all(level.lower() in ("true", "false") for level in levels):
        flags = present.str.lower() == "true"
        typed = flags if len(flags) == len(cells) else flags.astype("boolean").reindex(cells.index)
    elif (dates := _dates(name, present, dayfirst)) is not None:
        typed = dates.reindex(cells.index)
    else:
        if missing is None:
            _check_na(name, cells, levels)
            missing = MISSING - {"-"} if "+" in levels else MISSING
        typed = pd.Series(cells.mask(cells.isin({"", *missing})).tolist())
    return pd.Series(typed.array.take(column.codes), copy=False)


def _check_na(name: str, cells: pd.Series, levels: set[str]) -> None:
    is_codes = all(re.fullmatch("[A-Z]{2}", level) for level in levels) or levels & {"EU", "EMEA", "APAC"}
    if is_codes and (cells == "NA").any():
        raise ValueError(
            f"column {name!r} has 'NA' among codes such as {min(levels)!r}. Pass missing=[] if it is a "
            'code too (Namibia, North America), or missing=["NA"] if it marks a missing value.'
        )


def _dates(name: str, cells: pd.Series, dayfirst: bool | None) -> pd.Series | None:
    """The column as dates, if every cell is one with a day, a month and a four-digit year."""
    first = cells.iloc[0]
    if re.match(r"\d{4}[-/.年]\d\d?[-/.月]\d", first):
        return _to_dates(cells.str.replace(r"^(\d{4})[/.年](\d\d?)[/.月](\d\d?)日?", r"\1-\2-\3", regex=True))
    if re.match(r"(\d\d?[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?),?[- ]\d{4}\b", first):
        return _to_dates(cells)
    if not (match := _DAY_MONTH.match(first)) or not cells.str.match(_DAY_MONTH.pattern).all():
        return None
    orders = {True: r"\4-\3-\1", False: r"\4-\1-\3"}
    if dayfirst is None and match[2] == ".":
        dayfirst = True  # no country writes month.day.year
    readings = [
        dates
        for order in (orders.values() if dayfirst is None else [orders[dayfirst]])
        if (dates := _to_dates(cells.str.replace(_DAY_MONTH, order, regex=True))) is not None
    ]
    if len(readings) == 2 and not readings[0].equals(readings[1]):
        example = cells[readings[0] != readings[1]].iloc[0]
        raise ValueError(
            f"column {name!r} has dates such as {example!r}, in which the day or the month could come first. "
            "Pass dayfirst=True or dayfirst=False."
        )
    return readings[0] if readings else None


def _to_dates(cells: pd.Series) -> pd.Series | None:
    # Asked for mixed formats, pandas would fill in a missing day, or swap a 13th month for the day.
    iso = cells.str.match(r"\d{4}-(0?[1-9]|1[0-2])-\d")
    if not (iso | cells.str.match(r"(\d\d?[- ][A-Za-z]+|[A-Za-z]+ \d\d?),?[- ]\d{4}")).all():
        return None
    try:
        return pd.to_datetime(cells, format="mixed", utc=True).dt.tz_localize(None)
    except ValueError:
        return None
