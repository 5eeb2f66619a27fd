"""The numbers equal R's, as saved by reference/expected.R."""

import json
import re
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr

R = json.loads((Path(__file__).parent / "reference" / "expected.json").read_text(encoding="utf-8"))


def cases(kind):
    def name(case):
        return " ".join(str(case[k]) for k in ("data", "formula", "direction", "criterion") if k in case)

    return pytest.mark.parametrize("case", R[kind], ids=name)


@pytest.fixture(scope="module")
def frames(cars, penguins):
    found = {"cars": cars, "penguins": penguins}
    for name, saved in R["frames"].items():
        frame = found[name] = pd.DataFrame(saved["columns"])
        for column, levels in saved["levels"].items():
            frame[column] = pd.Categorical(frame[column], levels, ordered=column in saved["ordered"])
    found["made"]["day"] = found["made"]["day"].map(date.fromisoformat, na_action="ignore")
    return found


@cases("linear")
def test_linear_regression_equals_lm(case, frames):
    data = frames[case["data"]]
    model = tr.linear_regression(case["formula"], data)
    summary = model.summary()
    assert (list(model.coef.index), model.aliased) == (case["names"], case["aliased"])
    assert (model.n, model.n_dropped) == (case["n"], len(data) - case["n"])
    assert_allclose(summary.coefficients, case["table"], rtol=1e-7)
    assert_allclose(summary.residual_quantiles, case["quantiles"], rtol=1e-7, atol=1e-10)
    assert_allclose([summary.sigma, model.r2, model.adj_r2], [case["sigma"], case["r2"], case["adj_r2"]])
    assert_allclose([summary.f, *summary.f_df] if summary.f else [], case["f"])
    assert_allclose(model.leverage.iloc[:3], case["leverage"])
    assert_allclose(model.predict(data.iloc[case["rows"]]), np.array(case["predicted"], float), atol=1e-9)


@cases("stepwise")
def test_stepwise_takes_the_path_of_step(case, frames):
    found = tr.stepwise(case["formula"], frames[case["data"]], case["direction"], case["criterion"])

    def terms(names):  # R may write a:b as b:a
        return [set(name.split(":")) for name in names]

    assert terms(found.selected) == terms(case["selected"])
    assert_allclose(found.rounds[case["criterion"]], case["path"], atol=1e-9)
    assert_allclose(found.model.sse, case["sse"])


@cases("trees")
def test_decision_tree_equals_rpart(case, frames):
    data, folds = frames[case["data"]], None
    if case["folds"]:
        kept = tr.decision_tree(case["formula"], data, maxdepth=0).design.kept
        folds = (kept.cumsum() - 1) % case["folds"]
    tree = tr.decision_tree(case["formula"], data, **dict(case["options"]), folds=folds)
    assert tree.n == case["used"]
    assert list(tree.surrogates.variable) == case["surrogates"]
    # A value such as 457.06625 lies halfway, so rounding noise picks its last printed digit.
    ours = str(tree).partition("\n\nMissing values")[0]
    theirs, decimal = "\n".join(case["text"]), re.compile(r"\d+\.\d+")
    if any(feature.ordered for feature in tree.design.features):  # R also lists levels that cannot be there
        ours, theirs = (re.sub(r"(?m)(?<=\w)=\S+(?= \d+ )", "=", text) for text in (ours, theirs))
    assert decimal.sub(lambda m: "#" * len(m[0]), ours) == decimal.sub(lambda m: "#" * len(m[0]), theirs)
    assert_allclose(*(np.array(decimal.findall(text), float) for text in (ours, theirs)), rtol=1e-6)
    assert_allclose(tree.cp_table, case["cp_table"], atol=1e-10)
    assert list(tree.prune(case["prune_cp"]).nodes.index) == case["pruned"]
    predicted = tree.predict(data.iloc[case["rows"]])
    if tree.design.classes:
        assert list(predicted.astype(str)) == case["predicted"]
    else:
        assert_allclose(predicted, case["predicted"])


def test_airquality_keeps_its_rows_with_gaps(frames):
    tree = tr.decision_tree("Ozone ~ .", frames["airquality"])
    assert list(tree.nodes.n) == [116, 79, 69, 18, 51, 33, 18, 10, 37, 20, 7, 13, 17]
    assert list(tree.surrogates.query("node == 4").rule) == ["Temp< 63.5", "Wind>=16.05"]
