"""pandas parses the table's body. Its numbers are kept where they are sure; `values` types the rest."""

import csv
import re
from collections.abc import Collection
from typing import Any

import pandas as pd

from . import values
from .layout import Table
from .sources import SEP
from .values import Options

# Before version 3.1, pandas gets the last of 17 digits right only when asked.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_FORM = {"sep": SEP, "header": None, "quoting": csv.QUOTE_NONE, "keep_default_na": False}
_AT_ONCE = 1_000_000  # cells, to save memory


def read_columns(table: Table, names: list[str], options: Options, drop: Collection[int]) -> pd.DataFrame:
    """The typed columns, indexed by line, without the rows at the places in `drop`."""

    def parse(**how: Any) -> Any:
        table.body.seek(0)
        return pd.read_csv(table.body, skiprows=drop or None, **_FORM, **how)

    sample = parse(nrows=100, index_col=0, dtype=object).set_axis(names, axis=1)
    mark = options.decimal or values.decimal_mark(sample, options)
    kinds = "integer" if mark is None and options.sep == ";" else "number"  # there, 1.234 may be thousands
    in_parts = {"chunksize": 1 + _AT_ONCE // len(names), "low_memory": False}
    as_numbers = {"index_col": 0, "na_values": values.NO_NUMBER, "decimal": mark or ".", **_EXACT}
    hopeful = parse(nrows=100, **as_numbers).select_dtypes(kinds).columns  # the others need not be tried
    parts = parse(usecols=[0, *hopeful] if len(hopeful) < len(names) else None, **as_numbers, **in_parts)
    numbers = pd.concat([part.select_dtypes(kinds) for part in parts], join="inner")
    has_zeros = re.search(rb"\x1f0\d\d", table.body.getbuffer())
    columns = {}
    for j, column in numbers.items():
        may_be_code = (has_zeros or column.max() >= 1e15) and not (column % 1).any()  # 007, or too long
        if not may_be_code:
            columns[j] = values.without_marks(column, options)
    rest = [j for j in range(1, len(names) + 1) if j not in columns]
    step = _AT_ONCE // len(numbers) + 1
    for k in range(0, len(rest), step):
        for j, column in parse(usecols=rest[k : k + step], dtype=object).items():
            codes, cells = pd.factorize(column.to_numpy())
            typed = values.parse(names[j - 1], cells.tolist(), mark, options)
            columns[j] = typed.take(codes).set_axis(numbers.index)
    return pd.DataFrame({name: columns[j] for j, name in enumerate(names, 1)}, copy=False)
