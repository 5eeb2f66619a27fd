"""Turn one column of a frame into numbers, truth values or categories, or say why it is none of them."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from .checks import MAX_ROWS, at_most, listed

Values = Any  # a float array, a bool array or a pd.Categorical

MANY = 5_000  # different texts in a column
DATES = ("datetime64", "datetime", "date", "period")  # as pandas names them
NUMBER = re.compile(r"[<>~]?[-+−(]?[$€£¥￥]?\s*[-+−]?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)?\s*[%$€£¥)]?")
UNIT = re.compile(r"[-+−]?\d[\d.,]*\s*(\D+\d?)")
MOMENT = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d{4}[-/](0[1-9]|1[0-2])|\d\d?(:[0-5]\d)+")
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|no\.?|nr)|id[\W_].*|\w*(user|student|customer)id|index|row\w{0,7}|unnamed: \d+)"
    r"|.*[a-z](Id|ID)|.*[编学序工]号"
)


def as_frame(data: Any, name: str = "data") -> pd.DataFrame:
    """A pandas frame with text column names, from a pandas or polars one."""
    polars = type(data).__module__.startswith("polars.dataframe")
    if not (polars or isinstance(data, pd.DataFrame)):
        raise TypeError(
            f"{name} must be a pandas or polars DataFrame, not {type(data).__name__}. "
            "Read a file with tr.read_table(path), or build one with pd.DataFrame(...)."
        )
    at_most(len(data), MAX_ROWS, "rows", "Take a sample, such as data.sample(100_000).")
    if polars:
        return pd.DataFrame({column.name: _from_polars(column) for column in data})
    if isinstance(data.columns, pd.MultiIndex):
        raise ValueError(f"{name} has column names on several levels. Give each column one name.")
    return data if data.columns.inferred_type == "string" else data.rename(columns=str)


def _from_polars(column: Any) -> Any:
    if type(column.dtype).__name__ == "Enum":
        return pd.Categorical(column.to_list(), categories=column.dtype.categories.to_list())
    return column.to_numpy()


def present(frame: pd.DataFrame, name: str) -> np.ndarray:
    """Which rows have a value in this column. Blank text is no value."""
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise ValueError(f"{column.shape[1]} columns are named {name!r}. Rename all but one.")
    if column.dtype.kind != "O":
        return column.notna().to_numpy()
    try:
        codes, values = pd.factorize(column)
    except TypeError:
        raise TypeError(f"Column {name!r} holds lists or other objects. Give each cell one value.") from None
    blank = [isinstance(value, str) and not value.strip() for value in values.tolist()]
    return ~np.array([*blank, True])[codes]  # a missing value has the code −1


def values_of(column: pd.Series) -> Values:
    """The values of a column that has none missing. Dates count days since 1970, as in R."""
    kind = pd.api.types.infer_dtype(column)
    if kind == "boolean":
        return column.to_numpy(bool)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        return np.array(column.to_numpy(float))
    if kind in DATES:
        moments = pd.PeriodIndex(column).to_timestamp() if kind == "period" else column
        since = pd.to_datetime(moments, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
        return np.asarray(since / pd.Timedelta(days=1).as_unit("s"), float)
    if kind in ("timedelta64", "timedelta"):
        return (pd.to_timedelta(column) / pd.Timedelta(days=1)).to_numpy(float)
    if kind == "complex":
        raise TypeError(f"Column {column.name!r} holds complex numbers. Use their real part or their size.")
    categories = as_categories(column)
    if kind != "categorical":
        _refuse_numbers_as_text(str(column.name), categories)
    return categories


def as_categories(values: Any) -> pd.Categorical:
    """Categories in the order that the column gives, or else in dictionary order, as in R."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return pd.Categorical(values)
    if values.dtype.kind != "O":
        return pd.Categorical(np.asarray(values))
    codes, found = pd.factorize(values)
    if len(found) > MANY:  # no model takes so many, so do not keep the refusal waiting
        return pd.Categorical.from_codes(codes, found)
    labels = [str(value).strip() for value in found]
    levels = sorted(set(labels), key=lambda label: (label.casefold(), label.swapcase()))
    return pd.Categorical.from_codes(pd.Index(levels, dtype=object).get_indexer(labels)[codes], levels)


def _refuse_numbers_as_text(name: str, text: pd.Categorical) -> None:
    labels = [str(label) for label in text.categories[:MANY]]
    numeric = np.array([bool(NUMBER.fullmatch(label) or MOMENT.fullmatch(label)) for label in labels])
    rows = np.bincount(text.codes)[:MANY]
    # Numbers that share a unit are measurements; so are many different values that start with a digit.
    units = {match[1] if (match := UNIT.fullmatch(label)) else None for label in labels}
    measured = len(labels) > 2 and len(units) == 1 and None not in units
    measured |= len(labels) > 12 and sum(label[0].isdigit() for label in labels) > 0.9 * len(labels)
    if numeric.mean() < 0.5 and np.average(numeric, weights=rows) < 0.5 and not measured:
        return
    broken = text.categories[pd.to_numeric(text.categories, errors="coerce").isna()]
    cause = (
        f"these values are not plain numbers: {listed(broken)}"
        if len(broken)
        else f"see {listed(labels[:5])}"
    )
    raise ValueError(
        f"Column {name!r} holds numbers stored as text; {cause}. Correct them and convert the column with "
        f"pd.to_numeric (for dates, pd.to_datetime). If they are categories, write factor({quoted(name)}) "
        "in the formula, or use .astype('category')."
    )


def refuse_identifier(name: str, values: Values) -> None:
    """Stop at a column that tells rows apart rather than describing them."""
    n = len(values)
    if isinstance(values, pd.Categorical):
        distinct = int(np.count_nonzero(np.bincount(values.codes)))
        identifies = n > 3 and distinct > (0.5 if n > 40 else 0.9) * n
    else:
        identifies = bool(ID_NAME.fullmatch(name)) and n > 3 and (values % 1 == 0).all()
        identifies = identifies and len(np.unique(values)) > min(0.9 * n, 20)
    if identifies:
        first = [int(v) if isinstance(v, float) else v for v in values[:3]]
        raise ValueError(
            f"'.' takes in column {name!r}, which looks like an identifier ({listed(first)}, …): it labels "
            f"rows and says nothing about new ones. Leave it out with '. - {quoted(name)}', "
            "or name it in the formula if you mean it."
        )


def refuse_two_spellings(name: str, text: pd.Categorical) -> None:
    """Stop at "Male" beside "male", which would count as two groups. Short codes such as Aa and AA pass."""
    first: dict[str, str] = {}
    for label in map(str, text.categories[:MANY]):
        plain = " ".join(normalize("NFKC", label).casefold().split()).rstrip(".")
        if len(plain) > 2 and first.setdefault(plain, label) != label:
            raise ValueError(
                f"Column {name!r} has both {first[plain]!r} and {label!r}, which look like one category "
                f"typed in two ways. Correct them, or write factor({quoted(name)}) if they really differ."
            )


def quoted(name: str) -> str:
    """A column's name as a formula needs it."""
    return name if name.replace(".", "_").isidentifier() and name != "." else f"`{name}`"
