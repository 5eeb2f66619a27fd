"""Lesson 9 runs from top to bottom on the files and the feature lists that students bring."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

LESSON = Path(__file__).parents[1] / "lessons" / "09_your_own_data.ipynb"
rng = np.random.default_rng(0)
TABLE = pd.DataFrame(rng.normal(size=(60, 14)).round(3)).add_prefix("x")
TABLE = TABLE.assign(kind=rng.choice(["flat", "house"], 60), town=["Ayr", "Ely"] * 29 + ["Ayr", "Rye"])
TABLE["sold on"] = pd.date_range("2025-12-01", periods=60)
TABLE["2021"] = TABLE.x0 + (TABLE.kind == "flat") + rng.normal(size=60)


def run_all(file, target, features):
    """The names that the lesson leaves behind, with these put in its two "Change this" cells."""
    plt.switch_backend("agg")
    changes, names = {"FILE": repr(str(file)), "TARGET": target, "FEATURES": features}, {}
    for cell in nbformat.read(LESSON, 4).cells:
        if cell.cell_type == "code":
            pattern = rf"(?m)^({'|'.join(changes)}) = .*"
            exec(re.sub(pattern, lambda line: f"{line[1]} = {changes[line[1]]}", cell.source), names)
    plt.close("all")
    return names


@pytest.mark.parametrize(
    "rows, features, used",
    [
        (60, '"x0"', ["x0"]),
        (60, '"x0", "x1", "x0", "2021"', ["x0", "x1"]),
        (60, '["kind", "town"]', ["kind", "town"]),
        (60, "data.columns", list(TABLE.columns[:-1])),
        (12, '["x0", "sold on"]', ["x0", "sold on"]),
    ],
)
def test_run_all_reaches_the_comparison(tmp_path, rows, features, used):
    TABLE.head(rows).to_csv(tmp_path / "homes.csv", index=False)
    names = run_all(tmp_path / "homes.csv", "2021", features)
    validation = names["validation"].result
    assert (validation.n, validation.design.formula.columns) == (rows, used)
    assert np.isfinite(validation.mean).all()


def test_a_marked_row_is_labelled_by_its_line_in_the_file(tmp_path):
    table = TABLE[["x1", "x0"]].copy()
    table.loc[20, "x1"] = 999.5
    text = "Homes sold\n\n" + table.to_csv(index=False)
    (tmp_path / "homes.csv").write_text(text)
    line = next(k for k, row in enumerate(text.splitlines(), 1) if row.startswith("999.5"))
    axes = run_all(tmp_path / "homes.csv", '"x1"', '["x0"]')["axes"]
    assert f"line {line}" in [label.get_text() for label in axes[0, 0].texts]
