"""Turn one column of a frame into numbers, truth values or categories, or say why it is none of them."""

from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np
import pandas as pd

from ..errors import InputError, InputTypeError
from ..language.messages import message, say
from .checks import MAX_ROWS, at_most
from .suspects import MANY

if TYPE_CHECKING:
    import polars

Frame: TypeAlias = Union[pd.DataFrame, "polars.DataFrame"]
Values: TypeAlias = np.ndarray | pd.Categorical  # an array holds floats or truth values

DATES = ("datetime64", "datetime", "date", "period")  # as pandas names them
TOO_MANY_ROWS = message(
    "There are {count:,} rows, which is over the limit of {limit:,}. "
    "Take a sample, such as data.sample(100_000)."
)


def as_frame(data: Frame, name: str = "data") -> pd.DataFrame:
    """A pandas frame with text column names, from a pandas or polars one."""
    is_polars = type(data).__module__.startswith("polars.dataframe")  # polars may not be installed
    if not (is_polars or isinstance(data, pd.DataFrame)):
        raise InputTypeError(
            say(
                "{name} must be a pandas or polars DataFrame, not {kind}. "
                "Read a file with tr.read_table(path), or build one with pd.DataFrame(...).",
                name=name,
                kind=type(data).__name__,
            )
        )
    at_most(len(data), MAX_ROWS, TOO_MANY_ROWS)
    if not isinstance(data, pd.DataFrame):
        return pd.DataFrame({column.name: _from_polars(column) for column in data})
    if isinstance(data.columns, pd.MultiIndex):
        raise InputError(
            say("{name} has column names on several levels. Give each column one name.", name=name)
        )
    return data if data.columns.inferred_type == "string" else data.rename(columns=str)


def _from_polars(column: "polars.Series") -> Values:
    import polars

    if isinstance(column.dtype, polars.Enum):
        return pd.Categorical(column.to_list(), categories=column.dtype.categories.to_list())
    return column.to_numpy()


def present(frame: pd.DataFrame, name: str) -> np.ndarray:
    """Which rows have a value in this column. Blank text is no value."""
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise InputError(
            say("{n} columns are named {name!r}. Rename all but one.", n=column.shape[1], name=name)
        )
    if column.dtype.kind != "O":
        return column.notna().to_numpy()
    try:
        codes, values = pd.factorize(column)
    except TypeError:
        raise InputTypeError(
            say("Column {name!r} holds lists or other objects. Give each cell one value.", name=name)
        ) from None
    blank = [isinstance(value, str) and not value.strip() for value in values.tolist()]
    return ~np.array([*blank, True])[codes]  # a missing value has the code −1


def holds_dates(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) in DATES


def holds_text(column: pd.Series) -> bool:
    """Text that nobody has declared to be categories."""
    return pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer")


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
        raise InputTypeError(
            say("Column {name!r} holds complex numbers. Use their real part or their size.", name=column.name)
        )
    return as_categories(column)


def as_categories(values: pd.Series | Values) -> pd.Categorical:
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


def level_label(level: object) -> str:
    """R writes a number that is a category with 15 digits at most, so that 4.0 is 4."""
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def quoted(name: str) -> str:
    """A column's name as a formula needs it."""
    return name if name.replace(".", "_").isidentifier() and name != "." else f"`{name}`"
