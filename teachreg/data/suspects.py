"""Columns that a model would take without complaint, and then mislead: each check says why, or gives None."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..language.messages import say
from .checks import listed

MANY = 5_000  # different texts in a column; no model takes so many, so no check reads further
TOO_FEW = 3  # rows; so few say nothing about whether a column identifies them
NEARLY_ALL = 0.9
IMPORT_PANDAS = "import pandas as pd"  # untranslated

_DIGITS = re.compile(r"\d+(?:[.,'’ ]\d+)*(?:[eE][-+]?\d+)?|[.,]\d+")
# These three match a label's shape, in which # stands for each number.
_NUMBER = re.compile(r"[-+−(]?[$€£¥￥]?\s*[-+−]?#\.?\s*[%$€£¥)]?")
_UNIT = r"(?!(?:st|nd|rd|th|to)\b|[A-Z][a-z]{2})(?:sq\.? ?)?(?:[^\W\d_]|[°'\"/]){1,7}[.²³]?"
_MEASURE = re.compile(rf"[-+−$€£¥￥]?(?:# ?{_UNIT} ?)+#?")
_MOMENT = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d{4}[-/](0[1-9]|1[0-2])|\d\d?(:[0-5]\d)+")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?")

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|\w*(user|student|customer)id|unnamed: \d+)|.*[a-z](Id|ID)|.*[编学序工]号"
)
# invoice_no numbers the rows, and votes_no counts votes: with such a name, the values decide.
_SERIAL_NAME = re.compile(r"(?i)(.*[\W_])?(no\.?|nr)|index|row\w{0,7}")


def numbers_as_text(name: str, text: pd.Categorical) -> str | None:
    """Most values are numbers, dates or measurements. Bands such as <25 and addresses are not."""
    labels = _labels(text)
    shapes = [_DIGITS.sub("#", label) for label in labels]
    rows = np.bincount(text.codes, minlength=len(labels))[:MANY]

    def mostly(found: list[bool]) -> bool:
        """Half of the labels, or half of the rows."""
        return bool(np.mean(found) >= 0.5 or np.average(found, weights=rows) >= 0.5)

    if mostly([bool(_MOMENT.fullmatch(label)) for label in labels]):
        return _convert_dates(name, labels)
    if mostly([bool(_NUMBER.fullmatch(shape)) for shape in shapes]):
        return _convert_numbers(name, text.categories)
    measures = Counter(shape for shape in shapes if _MEASURE.fullmatch(shape))
    units = 1 if len(labels) <= 12 else 3  # among many values, some may be in kg and some in g
    measured = sum(times for _, times in measures.most_common(units))
    if len(labels) > 2 and measured > NEARLY_ALL * len(labels):
        return say(
            "Column {name!r} holds numbers with a unit, such as {examples}, so they count as text. "
            "In the file, write them in one unit, and take that unit out of the cells.",
            name=name,
            examples=listed(labels[:3]),
        )
    return None


def _labels(text: pd.Categorical) -> list[str]:
    return [str(label) for label in text.categories[:MANY]]


def _convert_dates(name: str, labels: list[str]) -> str:
    column = f"data[{name!r}]"
    if all(map(_ISO_DATE.fullmatch, labels)):
        return say(
            "Column {name!r} holds dates stored as text, such as {example!r}. To convert them, run: {code}",
            name=name,
            example=labels[0],
            code=f'{IMPORT_PANDAS}; {column} = pd.to_datetime({column}, format="ISO8601")',
        )
    return say(
        "Column {name!r} holds dates or times stored as text, such as {example!r}. In the file, "
        "write each date like 2024-03-15, and each time as a number of minutes or hours.",
        name=name,
        example=labels[0],
    )


def _convert_numbers(name: str, labels: pd.Index) -> str:
    column = f"data[{name!r}]"
    broken = labels[pd.to_numeric(labels, errors="coerce").isna()]
    if not len(broken):
        return say(
            "Column {name!r} holds numbers stored as text, such as {example!r}. To convert them, run: {code}",
            name=name,
            example=str(labels[0]),
            code=f"{column} = {column}.astype(float)",
        )
    if len(broken) > len(labels) / 2:
        return say(
            "Column {name!r} holds numbers stored as text, and these are not plain numbers: {examples}. "
            "In the file, write each one like 1234.5.",
            name=name,
            examples=listed(broken),
        )
    return say(
        "Column {name!r} holds numbers stored as text, and these are not plain numbers: {examples}. "
        "Correct them in the file. Or, to make them missing values, run: {code}",
        name=name,
        examples=listed(broken),
        code=f'{IMPORT_PANDAS}; {column} = pd.to_numeric({column}, errors="coerce")',
    )


def text_identifier(name: str, text: pd.Categorical) -> str | None:
    """Nearly every row has a label of its own, as with names, tickets and addresses."""
    n, distinct = len(text), len(text.categories)
    share = 0.5 if n > 40 else NEARLY_ALL  # in a small table, real categories may have few rows each
    if n <= TOO_FEW or distinct <= share * n:
        return None
    return say(
        "Column {name!r} looks like an identifier, with {distinct:,} different labels in {n:,} rows "
        "({examples}, …), so it says nothing about new rows.",
        name=name,
        distinct=distinct,
        n=n,
        examples=listed(text[:3]),
    )


def is_code(name: str, text: pd.Categorical) -> bool:
    """Whether labels made of digits, such as 007 or tickets like A/5 21171, are not meant as amounts."""
    labels = _labels(text)
    shapes = {_DIGITS.sub("#", label) for label in labels}
    padded = any(re.fullmatch(r"0\d+|\d{16,}", label) for label in labels)
    return bool(_ID_NAME.fullmatch(name)) or padded or len(shapes) > 12


def number_identifier(name: str, x: np.ndarray) -> str | None:
    """Whole numbers under a name such as id."""
    named, serial = _ID_NAME.fullmatch(name), _SERIAL_NAME.fullmatch(name)
    if not (named or serial) or len(x) <= TOO_FEW or (x % 1 != 0).any():
        return None
    distinct = len(np.unique(x))
    if distinct <= min(NEARLY_ALL * len(x), 20) or not (named or _numbers_the_rows(x, distinct)):
        return None
    return say(
        "Column {name!r} looks like an identifier ({examples}, …), so it says nothing about new rows.",
        name=name,
        examples=listed(map(int, x[:3])),
    )


def _numbers_the_rows(x: np.ndarray, distinct: int) -> bool:
    """1, 2, 3 in any order; 1, 1, 2, 2 in that order; or long numbers that share their first digits."""
    unbroken = distinct >= 0.8 * (np.ptp(x) + 1)
    if distinct == len(x):
        return bool(unbroken or np.ptp(x) < x.min() / 10)
    return bool(unbroken and (np.diff(x) >= 0).all())


def two_spellings(name: str, text: pd.Categorical) -> str | None:
    """No beside no would count as two groups. Genotypes such as Aa and AA do differ."""
    labels = _labels(text)
    if all(len(label) == 2 and label[0].lower() == label[1].lower() for label in labels):
        return None
    first: dict[str, str] = {}
    for label in labels:
        plain = " ".join(normalize("NFKC", label).casefold().split()).rstrip(".")
        if plain and first.setdefault(plain, label) != label:
            return say(
                "Column {name!r} has both {one!r} and {other!r}, which look like one category "
                "typed in two ways. If they are, write them in one way in the file.",
                name=name,
                one=first[plain],
                other=label,
            )
    return None
