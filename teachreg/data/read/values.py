"""Turn a column of text, a cell a line, into numbers, dates, booleans or categories."""

import re
from collections.abc import Set

import numpy as np
import pandas as pd

# "None" is not here: it is an ordinary answer, and among numbers it may mean 0.
_WORDS = {"NA", "N/A", "n/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N"}
_EXCEL_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NULL!", "#REF!", "#NAME?"}
MISSING = frozenset({"", "?", ".", "..", "-", "--", "–", "—"} | _WORDS | _EXCEL_ERRORS)
_NO_NUMBER = MISSING | {"na", "Na", "NAN", "Null", "missing", "Missing"}  # among words, Na is sodium
_ASCII = str.maketrans("０１２３４５６７８９．，％－￥−\u00a0\u202f\u2009", "0123456789.,%-¥-   ")
_THOUSANDS = {".": ", '’", ",": ". '’"}  # the marks that may group digits, for each decimal mark
_CURRENCY = "$€£¥₹"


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


def _bare(text: str, missing: Set[str] = frozenset()) -> tuple[str, bool]:
    """A column without its missing marks and its one currency or percent sign, and whether that was %."""
    text = f"\n{text}\n"
    for mark in _NO_NUMBER | missing:
        if mark and mark[-1] in text and (cell := f"\n{mark}\n") in text:
            text = text.replace(cell, "\n\n").replace(cell, "\n\n")  # twice, as neighbours share a line end
    text = text[1:-1] if text.isascii() else text[1:-1].translate(_ASCII)
    if "(" in text and re.search(r"(?m)^[^(\n]", text):
        text = re.sub(r"(?m)^\((.+)\)$", r"-\1", text)  # an accountant's negative
    for sign in _CURRENCY + "%":
        if sign in text and all(cell.count(sign) == 1 for cell in text.split("\n") if cell):
            return re.sub(rf"(?m)^([+-]?)[{sign}] *| *[{sign}]$", r"\1", text), sign == "%"
    return text, False


def decimal_mark(columns: dict[str, str], sep: str | None) -> str | None:
    """The file's decimal mark, as shown by the columns that can be read in only one way."""
    shown: dict[str, str] = {}  # by a fraction, such as 1,5
    implied: dict[str, str] = {}  # by the other mark's use for thousands, such as 1.234.567
    in_doubt = []
    for name, text in columns.items():
        if all(mark in shown or mark not in text for mark in ".,"):
            continue
        text, _ = _bare(text)
        fits = [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(text)]
        example = re.search(r"(?m)^.*[.,].*$", text)
        # A workbook's true numbers say nothing of how its text is written.
        if not fits or not example or (sep is None and "," not in text and "." in fits):
            continue
        if len(fits) == 1:
            (shown if fits[0] in text else implied).setdefault(fits[0], f"{name!r} has {example[0]!r}")
        elif "," in text or sep == ";":
            in_doubt.append(f"{name!r} has {example[0]!r}")
    evidence = shown or implied
    if len(evidence) == 2:
        raise ValueError(
            f'column {evidence["."]} but column {evidence[","]}. Pass decimal="," if that comma is a decimal '
            'comma, or decimal="." if it is not.'
        )
    if in_doubt and not evidence:
        raise ValueError(
            f"column {in_doubt[0]}, which could be a fraction or thousands. "
            'Say which mark starts a fraction: decimal="." or decimal=",".'
        )
    return next(iter(evidence), None)


def numbers(text: str, decimal: str, missing: Set[str] = frozenset()) -> np.ndarray | None:
    """The column as numbers, or None if any cell is neither a number nor missing."""
    text, is_percent = _bare(text, missing)
    if _WHOLE.fullmatch(text) and _CODE.search(text):
        return None
    if _NUMBERS[decimal].fullmatch(text):
        text = text.translate(str.maketrans(decimal, ".", _THOUSANDS[decimal]))
    elif any(mark in text for mark in _THOUSANDS["."]) or not _NUMBERS["."].fullmatch(text):
        return None  # else plain numbers like 2.5, which mean the same in a file of decimal commas
    values = np.array([cell or "nan" for cell in text.split("\n")], dtype=float)
    if is_percent:
        return values / 100
    is_whole = "." not in text and np.all(np.abs(values) < 2**53) and np.all(values % 1 == 0)
    return values.astype(np.int64) if is_whole else values


def parse(
    name: str, text: str, decimal: str | None, dayfirst: bool | None, missing: Set[str] | None
) -> pd.Series:
    values = numbers(text, decimal or ".", missing or frozenset())
    if values is not None:
        column = pd.Series(values)
        # -999 must also catch -999.0.
        codes = [float(mark) for mark in missing or () if re.fullmatch(r"-?\d+(\.\d+)?", mark)]
        return column.mask(column.isin(codes)) if codes else column
    cells = pd.Series(text.split("\n"), dtype=object)
    present = cells[~cells.isin(MISSING | (missing or set()))]
    levels = set(present)
    if {level.lower() for level in levels} <= {"true", "false"}:
        flags = present.str.lower() == "true"
        return flags if len(flags) == len(cells) else flags.astype("boolean").reindex(cells.index)
    if (dates := _dates(name, present, dayfirst)) is not None:
        return dates.reindex(cells.index)
    if missing is None:
        _check_na(name, cells, levels)
        missing = MISSING - {"-"} if "+" in levels else MISSING
    codes_, labels = pd.factorize(cells.mask(cells.isin({"", *missing})))
    # Through the codes, so that equal labels share one string.
    return pd.Series([*labels, np.nan]).take(codes_).reset_index(drop=True)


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
