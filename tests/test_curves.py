"""bs, ns and cut in formulas, against R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teachreg as tr

R = json.loads((Path(__file__).parent / "reference" / "curves.json").read_text("utf-8"))
FRAMES = {"made": pd.DataFrame(R["made"]), "cars": tr.datasets.cars()}
lm, LINE = tr.linear_regression, {"line": tr.linear_regression}


@pytest.mark.parametrize("r", R["fits"], ids=lambda r: r["formula"])
def test_coefficients_predictions_and_folds_are_those_of_r(r):
    data = FRAMES[r["data"]]
    fit = lm(r["formula"], data)
    assert list(fit.coef.index) == r["names"]
    assert fit.coef.to_numpy() == pytest.approx(r["coef"], rel=1e-7)
    if "predicted" in r:
        assert fit.predict(pd.DataFrame(R["new"][r["data"]])).to_numpy() == pytest.approx(r["predicted"])
        rows = data[fit.design.kept]
        folds = np.arange(1, len(rows) + 1) % 4
        score = tr.cross_validate(r["formula"], rows, LINE, folds, metric="mse").mean["line"]
        assert score == pytest.approx(r["held_out"])


@pytest.mark.parametrize("term", ["bs(x, df=5)", "ns(x, df=3)", "cut(x, 3)"])
def test_leaving_one_out_places_the_pieces_again(term):
    rows = FRAMES["made"].dropna()[:25]
    misses = [lm(f"y ~ {term}", rows.drop(k)).predict(rows.loc[[k]])[k] - rows.y[k] for k in rows.index]
    score = tr.cross_validate(f"y ~ {term}", rows, LINE, "loo", metric="mse").mean["line"]
    assert score == pytest.approx(np.mean(np.square(misses)))


def test_a_value_where_cut_had_no_rows_takes_the_nearest_band():
    data = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12], "y": [1, 2, 3, 7, 8, 9]})
    new = pd.DataFrame({"x": [-50, 5.9, 6.1, 50, None]})
    assert lm("y ~ cut(x, 4)", data).predict(new).tolist() == pytest.approx([2, 2, 8, 8, np.nan], nan_ok=True)


def test_knots_can_be_a_python_list(cars):
    as_in_r, as_in_python = (lm(f"mpg ~ bs(weight, knots={k})", cars) for k in ("c(2e3, 3e3)", "[2e3, 3e3]"))
    assert as_in_python.sse == as_in_r.sse


def test_a_design_keeps_its_own_copy_of_a_transformed_column():
    data = FRAMES["made"].copy()
    design, kept = lm("y ~ ns(x, 2) + g", data).design, data.dropna().copy()
    data.loc[:, "x"] = 0.0
    assert design.column("x").tolist() == kept.x.tolist() and design.column("g").tolist() == kept.g.tolist()
    assert design.rows((kept.g == "a").to_numpy()).column("x").tolist() == kept.x[kept.g == "a"].tolist()
