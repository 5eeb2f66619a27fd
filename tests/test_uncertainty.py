"""Intervals, VIFs, F tests and the bootstrap: against R, as saved by reference/uncertainty.R, and refits."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr
from teachreg.algorithms.sampling import percentile_interval
from teachreg.models.refitting import Refitter

from .test_against_r import frames  # noqa: F401
from .test_inputs import BASE, SAME, refused

R = json.loads((Path(__file__).parent / "reference" / "uncertainty.json").read_text(encoding="utf-8"))
lm = tr.linear_regression
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def data(case, frames):  # noqa: F811
    return frames[case["data"]]


def cases(kind):
    return pytest.mark.parametrize("case", R[kind], ids=lambda c: c.get("formula") or c["formulas"][-1])


@cases("linear")
def test_a_fits_statistics_equal_rs(case, data):
    fit = lm(case["formula"], data)
    assert_allclose(fit.confint(case["level"])[["lower", "upper"]], case["confint"], rtol=1e-7)
    for kind in ("confidence", "prediction"):
        band = fit.predict(data.iloc[case["rows"]], interval=kind, level=case["level"])
        assert_allclose(band[["fit", "lower", "upper"]], np.array(case[kind], float), rtol=1e-7)
    assert_allclose([fit.aic, fit.bic, *fit.cooks[:5]], [case["aic"], case["bic"], *case["cooks"]], rtol=1e-7)
    if case["vif"]:
        assert fit.vif.to_dict() == pytest.approx(case["vif"], rel=1e-6)
    by_term = tr.anova(fit).dropna()
    assert_allclose([by_term.f, by_term.p], [case["f"], case["p"]], rtol=1e-6)


@cases("nested")
def test_anova_equals_rs(case, data):
    table = tr.anova(*(lm(formula, data) for formula in case["formulas"]))
    assert (list(table.index), list(table)) == (case["formulas"], ["df", "sse", "f", "p"])
    assert_allclose(table, np.array(case["table"], float), rtol=1e-6)


@cases("resampled")
def test_the_bootstrap_equals_boots(case, data):
    theta = Refitter(lm(case["formula"], data)).fit(np.array(case["rows"]), len(data)).theta
    assert_allclose(theta, case["coefs"], rtol=1e-7)
    assert_allclose([percentile_interval(column, 0.8) for column in theta.T], case["middle_80"], rtol=1e-7)
    assert_allclose(tr.bootstrap(case["formula"], data, 10_000).std_error, case["std_error"], rtol=0.05)


def test_vif_is_one_alone_and_infinite_only_for_the_terms_that_give_each_other(cars):
    assert lm("mpg ~ weight", cars).vif.to_dict() == pytest.approx({"weight": 1})
    assert lm("mpg ~ 1", cars).vif.empty
    vif = lm("mpg ~ weight + year + I(2 * weight)", cars).vif
    assert list(vif) == pytest.approx([np.inf, 1 / (1 - lm("year ~ weight", cars).r2), np.inf])


def test_a_selected_model_has_intervals_and_an_f_test(cars):
    rows = cars.dropna().set_axis([7] * 392)
    found = tr.stepwise("mpg ~ .", rows, criterion="bic")
    fresh = lm(found.model.formula, rows)
    new = rows[found.selected].head(3)
    assert_allclose(found.model.predict(new, "prediction"), fresh.predict(new, "prediction"))
    assert tr.anova(found, lm("mpg ~ .", rows)).equals(tr.anova(found.model, lm("mpg ~ .", rows)))


@pytest.mark.parametrize("samples", [5, 40])  # one at a time, and together
@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ("y ~ .", BASE),
        ("y ~ 1", BASE),
        ("y ~ 0 + x + g", BASE),
        ("y ~ x + I(2 * x) + z", BASE),
        ("y ~ x + z", BASE.assign(x=BASE.x.mask(BASE.index == 3, 1e9))),
        ("y ~ x + z", BASE.assign(y=BASE.y.mask(BASE.index == 3, 1e7))),
        ("y ~ x + z", BASE.assign(x=BASE.x * 1e-9, z=BASE.z + 1e9)),
        ("y ~ x", BASE.assign(y=2 * BASE.x + 1)),
    ],
)
def test_each_resample_has_the_coefficients_of_a_fresh_fit(formula, rows, samples):
    rng = np.random.default_rng(3)
    fresh = [lm(formula, rows.iloc[rng.integers(len(rows), size=len(rows))]).coef for _ in range(samples)]
    assert_allclose(tr.bootstrap(formula, rows, samples, seed=3).coefs, fresh, rtol=1e-6)


@pytest.mark.parametrize(("rare", "lost"), [("A", ["(Intercept)", "gb", "gc"]), ("z", ["gz"])])
def test_a_resample_that_lacks_a_category_gives_only_the_coefficients_that_keep_their_meaning(rare, lost):
    rows = BASE.assign(g=[rare, "c", *["b", "c"] * 29])
    found, rng = tr.bootstrap("y ~ x + g", rows, 30), np.random.default_rng(0)
    lacking = np.array([0 not in rng.integers(60, size=60) for _ in range(30)])
    assert found.coefs.isna().equals(
        pd.DataFrame({c: lacking & (c in lost) for c in found.coefs}, found.coefs.index)
    )
    assert f"{lacking.sum()} resamples had too few different rows" in repr(found)
    assert np.isfinite(found.confint()).all(axis=None)


def test_every_form_of_a_frame_gives_the_same_bootstrap():
    def t_values(rows):
        found = tr.bootstrap("y ~ .", rows, 20)
        return (found.coef / found.std_error).iloc[1:]

    for name, rows in SAME.items():
        assert_allclose(t_values(rows), t_values(BASE), rtol=1e-5, err_msg=name)
    with refused("'z' holds numbers stored as text"):
        tr.bootstrap("y ~ .", BASE.astype({"z": str}))


def test_editing_a_bootstraps_table_leaves_the_result_as_it_was():
    found = tr.bootstrap("y ~ x", BASE, 20)
    before, table = found.std_error, found.coefs
    table.iloc[0] = 99
    assert found.std_error.equals(before)
