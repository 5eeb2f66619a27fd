"""Turn the different cells of a column into numbers, dates, booleans or categories."""

import re
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError
from ...language.messages import say, sentences
from . import words

TYPED = "\f"  # stands before a workbook's true number, which is never in doubt; pandas takes it for a blank
# "None" is not here: it is an ordinary answer, and among numbers it may mean 0.
_WORDS = {"NA", "N/A", "n/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N"}
_EXCEL_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NULL!", "#REF!", "#NAME?"}
MISSING = frozenset({"", "?", ".", "..", "-", "--", "–", "—"} | _WORDS | _EXCEL_ERRORS)
NO_NUMBER = MISSING | {"na", "Na", "NAN", "Null", "missing", "Missing"}  # among words, Na is sodium
_ASCII = str.maketrans("０１２３４５６７８９．，％－￥−\u00a0\u202f\u2009", "0123456789.,%-¥-   ")
_THOUSANDS = {".": ", '’", ",": ". '’"}  # the marks that may group digits, for each decimal mark
_CURRENCY = "$€£¥₹"
_LETTER = re.compile("[a-dghj-mo-z]")  # one that is in no number, such as 1e5 or inf
_DAY_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
_NAMED_MONTH = r"(\d\d?[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?),?[- ]\d{4}\b"


class Options(NamedTuple):
    """What is known of the file; None where it is left to the reader."""

    sep: str | None
    header: int | None
    names: Sequence[str] | None
    skip: Set[int]
    decimal: str | None
    dayfirst: bool | None
    missing: Set[str] | None

    @property
    def no_number(self) -> Set[str]:
        return NO_NUMBER.union(self.missing or ())

    def skipping(self, lines: Iterable[int]) -> list[int]:
        return sorted({*self.skip, *lines})


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, and so not like a name or a title."""
    return bool(re.fullmatch(rf"[-+−({_CURRENCY} .,]*\d[-+\d\s.,'’:/eET%){_CURRENCY}]*", cell))


def _bare(cells: Sequence[str], options: Options) -> tuple[str, bool]:
    """The cells, one a line, without the currency or percent sign that all have; and whether that is %."""
    marks = options.no_number
    text = "\n".join("" if cell[:1] == TYPED or cell.strip() in marks else cell.strip() for cell in cells)
    text = text if text.isascii() else text.translate(_ASCII)
    if "(" in text and not all(cell[:1] == "(" or cell in marks for cell in cells):
        text = re.sub(r"(?m)^\((.+)\)$", r"-\1", text)  # an accountant's negative
    for sign in _CURRENCY + "%":
        if sign in text and _all_are(rf"[+-]?[{sign}][^{sign}\n]+|[^{sign}\n]+[{sign}]", text):
            return text.replace(f"{sign} ", "").replace(f" {sign}", "").replace(sign, ""), sign == "%"
    return text, False


def _all_are(pattern: str, text: str) -> bool:
    """Whether every line is empty or fits the pattern."""
    return bool(re.fullmatch(rf"(?:(?:{pattern})?(?:\n|\Z))*+", text, re.ASCII))


def _fits(text: str, mark: str) -> bool:
    """Whether every line is a number, if this mark starts a fraction."""
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    groups = "|".join(rf"(?:[{other}]\d{{3}})+" for other in _THOUSANDS[mark])
    return _all_are(rf"[+-]?(?:{plain}|[1-9]\d{{0,2}}(?:{groups})(?:[{mark}]\d+)?|[iI]nf)", text)


def decimal_mark(sample: dict[str, Sequence[str]], options: Options) -> str | None:
    """The file's decimal mark, as shown by the columns that can be read in only one way."""
    shown, implied = {}, set()  # by a fraction, such as 2.5; or less surely, as by 1,234,567
    for name, column in sample.items():
        text, _ = _bare(column, options)
        text = re.sub(r"(?m)^[1-9],[1-9]\d?$", "", text)  # 1,2 may be a list of answers, so it shows nothing
        fits = [mark for mark in ".," if _fits(text, mark)]
        if len(fits) == 1 and (example := re.search(rf"(?m)^.*[{fits[0]}].*", text)):
            shown[fits[0]] = (name, example[0])
        elif len(fits) == 1 or (fits and "." in text and options.sep != ";"):
            implied.add(fits[0])
    if len(shown) == 2:
        (first, point), (second, comma) = shown["."], shown[","]
        both = say(words.TWO_MARKS, first=first, point=point, second=second, comma=comma)
        raise InputError(sentences(both, say(words.WHICH_MARK)))
    return max(shown or implied, default=None)  # of two that are only implied, the point


def _numbers(name: str, cells: list[str], mark: str | None, options: Options) -> pd.Series | None:
    """The column as numbers, or None if any cell is neither a number nor missing."""
    if any(_LETTER.search(cell) and cell.strip() not in options.no_number for cell in cells[:10]):
        return None  # it saves looking at every name in a long column
    text, is_percent = _bare(cells, options)
    if _all_are(r"\d+", text) and re.search(r"(?m)^(0\d\d|\d{16})", text):
        return None  # 007, or more digits than a float keeps
    fits = [each for each in ".," if _fits(text, each)]
    if len(fits) == 2 and (example := re.search(r"(?m)^.*[.,].*", text)):  # such as 1,234 or 1.234
        # Points are thousands only between semicolons, or on request.
        is_point = "," not in text and options.sep != ";" and not options.decimal
        if (is_point and mark == ",") or (not is_point and mark is None):
            question = say(words.THOUSANDS, name=name, cell=example[0])
            raise InputError(sentences(question, say(words.WHICH_MARK)))
    if mark is None or (fits == ["."] and "," not in text):  # 2.5 means the same beside decimal commas
        mark = fits[0] if fits else "."
    if mark not in fits:
        return None
    plain = text.translate(str.maketrans(mark, ".", _THOUSANDS[mark])).split("\n")
    written = pd.Series([float(cell or "nan") for cell in plain]) / (100 if is_percent else 1)
    numbers = written.fillna(pd.Series([float(cell) if cell[:1] == TYPED else np.nan for cell in cells]))
    is_whole = mark not in text and not is_percent and numbers.eq(numbers.round()).all()
    return without_marks(
        numbers.astype(np.int64) if is_whole and numbers.abs().max() < 2**53 else numbers, options
    )


def without_marks(numbers: pd.Series, options: Options) -> pd.Series:
    """missing=[-999] must also catch -999.0."""
    codes = [float(mark) for mark in options.missing or () if re.fullmatch(r"-?\d+(\.\d+)?", mark)]
    return numbers.mask(numbers.isin(codes)) if codes else numbers


def parse(name: str, written: list[str], mark: str | None, options: Options) -> pd.Series:
    if (numbers := _numbers(name, written, mark, options)) is not None:
        return numbers
    cells, missing = pd.Series(list(map(str.strip, written)), dtype=object), options.missing
    present = cells[~cells.isin(MISSING | (missing or set()))]
    levels = set(present.tolist())
    if all(level.lower() in ("true", "false") for level in levels):
        flags = present.str.lower() == "true"
        return flags if len(flags) == len(cells) else flags.astype("boolean").reindex(cells.index)
    if (dates := _dates(name, present, options.dayfirst)) is not None:
        return dates.reindex(cells.index)
    if missing is None:
        is_codes = all(re.fullmatch("[A-Z]{2}", level) for level in levels) or levels & {"EU", "EMEA", "APAC"}
        if is_codes and (cells == "NA").any():
            raise InputError(say(words.NA_OR_CODE, name=name, code=min(levels)))
        missing = MISSING - {"-"} if "+" in levels else MISSING
    return pd.Series(cells.mask(cells.isin({"", *missing})).tolist())


def _dates(name: str, cells: pd.Series, dayfirst: bool | None) -> pd.Series | None:
    """The column as dates, if every cell is one with a day, a month and a four-digit year."""
    if re.match(rf"\d{{4}}[-/.年]\d\d?[-/.月]\d|{_NAMED_MONTH}", cells.iloc[0]):
        return _to_dates(cells.str.replace(r"^(\d{4})[/.年](\d\d?)[/.月](\d\d?)日?", r"\1-\2-\3", regex=True))
    if not (match := _DAY_MONTH.match(cells.iloc[0])) or not cells.str.match(_DAY_MONTH.pattern).all():
        return None
    if dayfirst is None and match[2] == ".":
        dayfirst = True  # no country writes month.day.year
    orders = {True: [r"\4-\3-\1"], False: [r"\4-\1-\3"], None: [r"\4-\3-\1", r"\4-\1-\3"]}[dayfirst]
    tries = [_to_dates(cells.str.replace(_DAY_MONTH, order, regex=True)) for order in orders]
    readings = [dates for dates in tries if dates is not None]
    if len(readings) == 2 and not readings[0].equals(readings[1]):
        raise InputError(say(words.DAY_OR_MONTH, name=name, cell=cells[readings[0] != readings[1]].iloc[0]))
    return readings[0] if readings else None


def _to_dates(cells: pd.Series) -> pd.Series | None:
    # Asked for mixed formats, pandas would fill in a missing day, or swap a 13th month for the day.
    if not cells.str.match(rf"\d{{4}}-(0?[1-9]|1[0-2])-\d|{_NAMED_MONTH}").all():
        return None
    try:
        return pd.to_datetime(cells, format="mixed", utc=True).dt.tz_localize(None)
    except ValueError:
        return None
