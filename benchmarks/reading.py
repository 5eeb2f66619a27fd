"""read_table against pandas.read_csv, which is told the separator and the decimal mark and checks nothing."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import teachreg as tr

from .report import RACE, Table, median_time, race


def files(rows: int) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Each kind of file: its name, its table, and how it is saved."""
    rng = np.random.default_rng(rows)
    numbers = pd.DataFrame({f"x{j}": rng.lognormal(j % 5, 1, rows).round(j % 6) for j in range(50)})
    towns = ["Ayr", "Bath", "Ely, Cambridgeshire", "York", "São Paulo"]
    words = {f"x{j}": rng.choice(towns, rows) for j in range(0, 50, 4)}
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(1500, size=rows), unit="D")
    yield "numbers", numbers, {}
    yield "text, dates and numbers", numbers.assign(**words, x1=[f"id{k}" for k in range(rows)], x2=days), {}
    yield "semicolons and decimal commas", numbers, {"sep": ";", "decimal": ","}


def races(path: Path) -> Iterator[list[str]]:
    for kind, frame, style in files(100_000):
        frame.to_csv(path, index=False, **style)
        ours = median_time(partial(tr.read_table, path), 3)
        theirs = median_time(partial(pd.read_csv, path, **style), 3)
        yield race(f"`read_table`, 100,000 × 50, {kind}", ours, "`pandas.read_csv`", theirs, 0.33)


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        yield RACE, races(Path(folder) / "data.csv")
