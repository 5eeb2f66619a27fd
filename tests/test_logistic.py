"""logistic_regression equals R's glm(), and finds separation exactly where a linear program does."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.metrics import roc_auc_score, roc_curve

import teachreg as tr

from .test_inputs import BASE, SAME, each, refused

R = json.loads((Path(__file__).parent / "reference/logistic.json").read_text("utf-8"))
FRAMES = {name: pd.DataFrame(columns) for name, columns in R["frames"].items()}
FRAMES |= {"cars": tr.datasets.cars(), "penguins": tr.datasets.penguins()}
MADE, glm = FRAMES["made"], tr.logistic_regression
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("r", R["fits"], ids=lambda r: r["formula"])
def test_it_equals_r(r):
    data = FRAMES[r["data"]]
    model = glm(r["formula"], data)
    table = model.summary().coefficients
    assert list(table.index) == r["names"]
    assert_allclose(table, r["table"], rtol=1e-6, atol=1e-12)
    numbers = [model.deviance, model.null_deviance, model.aic, model.bic, model.df, model.fit.iterations]
    assert_allclose(numbers, r["numbers"], rtol=1e-9)
    assert_allclose(model.fitted.head(), r["fitted"], atol=1e-9)
    assert_allclose(model.predict_proba(data).iloc[:, 1][model.design.kept], model.fitted, atol=1e-11)
    assert model.auc == pytest.approx(r["auc"])
    assert model.confusion(0.3).to_numpy().tolist() == r["confusion"]
    assert "nan" not in f"{model!r} {model.summary()._repr_html_()}".lower()


@pytest.mark.parametrize("r", R["fits"], ids=lambda r: r["formula"])
def test_its_intervals_equal_rs(r):
    model = glm(r["formula"], FRAMES[r["data"]])
    assert list(model.confint().index) == r["names"]
    assert_allclose(model.confint()[["lower", "upper"]], np.array(r["confint"], float), rtol=1e-6)
    assert_allclose(model.confint(0.8), np.array(r["confint_80"], float), rtol=1e-6)


def test_a_features_interval_follows_its_units_and_not_its_origin():
    far = MADE.assign(x=1e9 + 1000 * MADE.x, z=1e9 + 1000 * MADE.z)
    assert_allclose(1000 * glm("y ~ x + z", far).confint()[1:], glm("y ~ x + z", MADE).confint()[1:], 1e-6)


@pytest.mark.parametrize("metric", R["loo"])
def test_leaving_one_out_equals_cv_glm(metric):
    result = tr.cross_validate("y ~ x + g", MADE, {"glm": glm}, folds="loo", metric=metric)
    assert result.mean["glm"] == pytest.approx(R["loo"][metric])


TARGETS = {
    "numbers": (MADE.y, [0, 1]),
    "floats": (MADE.y * 1.0, [0, 1]),
    "true and false": (MADE.y == 1, [False, True]),
    "nullable": ((MADE.y == 1).astype("boolean"), [False, True]),
    "text": (MADE.word, ["no", "Yes"]),
    "categories in their own order": (
        pd.Categorical(np.where(MADE.y, "bad", "good"), ["good", "unused", "bad"]),
        ["good", "bad"],
    ),
}


@each("target, classes", TARGETS)
def test_every_kind_of_target_gives_one_fit_and_its_own_classes(target, classes):
    data, plain = MADE.assign(t=target), glm("y ~ x + z", MADE)
    model = glm("t ~ x + z", data)
    assert_allclose(model.coef, plain.coef)
    assert list(model.predict_proba(data)) == list(model.confusion()) == classes
    predicted = model.predict(data, threshold=0.7)
    assert predicted.isna().equals(MADE.z.isna())
    assert predicted.dropna().tolist() == [classes[int(p > 0.7)] for p in plain.fitted]


@each("target, _", TARGETS)
@pytest.mark.parametrize("metric", [None, "log_loss", "auc"])
def test_cross_validation_takes_every_kind_of_target(target, _, metric):
    models = {"glm": glm, "tree": tr.decision_tree, "own": lambda formula, data: glm("t ~ x", data)}
    result = tr.cross_validate("t ~ x", MADE.assign(t=target), models, folds=3, metric=metric)
    p = np.zeros(len(MADE))
    for k in (1, 2, 3):
        test = (result.folds == k).to_numpy()
        p[test] = glm("y ~ x", MADE[~test]).predict_proba(MADE[test])[1]
    y = MADE.y.to_numpy() == 1
    expected = {
        None: np.mean((p > 0.5) != y),
        "log_loss": -np.log(np.where(y, p, 1 - p)).mean(),
        "auc": roc_auc_score(y, p),
    }
    assert_allclose(result.mean[["glm", "own"]], expected[metric])


def test_a_fold_that_is_separated_is_scored_and_noted():
    data = pd.DataFrame({"x": range(10), "y": [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]})
    result = tr.cross_validate("y ~ x", data, {"own": lambda f, rows: glm(f, rows)}, "loo", metric="error")
    assert result.mean["own"] == 0.2
    assert "For 2 folds, the training rows' classes are separated" in result.notes[0]
    with refused("perfectly separated"):
        glm("y ~ x", data.drop(index=4))


@each("data", SAME)
def test_the_same_data_in_another_form_gives_the_same_fit(data):
    formula = "I(y > 4) ~ ."
    assert_allclose(glm(formula, data).predict_proba(data), glm(formula, BASE).predict_proba(BASE), atol=1e-6)


def test_the_order_of_the_rows_changes_nothing():
    assert_allclose(glm("y ~ x * g", MADE[::-1]).coef, glm("y ~ x * g", MADE).coef)


def test_the_roc_curve_is_scikit_learns_and_encloses_the_auc():
    model = glm("am ~ factor(cyl) + vs", FRAMES["mtcars"].assign(vs=np.arange(32) % 2))
    roc = model.roc
    expected = roc_curve(FRAMES["mtcars"].am, model.fitted, drop_intermediate=False)
    assert_allclose(roc.iloc[:, 1:].T, expected[:2])
    heights = roc.true_positive_rate.rolling(2).mean()
    assert (heights * roc.false_positive_rate.diff()).sum() == pytest.approx(model.auc)
    for threshold, false_rate, true_rate in roc.to_numpy():
        cells = model.confusion(threshold)
        assert_allclose(cells[1] / cells.sum(axis=1), [false_rate, true_rate])


def is_refused(formula, data):
    try:
        glm(formula, data)
    except ValueError as error:
        assert "separated" in str(error)
        return True
    return False


def random_classes(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(5, 60), rng.integers(1, 5)
    X = [rng.normal(size=(n, p)), rng.integers(3, size=(n, p)), rng.standard_cauchy((n, p)).round(1)][
        seed % 3
    ]
    y = X @ rng.integers(-2, 3, p) * rng.choice([1, 3, 10]) + rng.logistic(size=n) > 0
    y[:2] = y[:2] if 0 < y.sum() < n else [True, False]
    return X, y


def is_separable(X, y):
    """Whether some θ helps a row and harms none."""
    A = np.where(y, 1, -1)[:, None] * X
    return linprog(-A.sum(axis=0), -A, np.zeros(len(y)), bounds=(-1, 1)).fun < -1e-7


def test_separation_is_found_exactly_where_a_linear_program_finds_it():
    verdicts = []
    for seed in range(120):
        X, y = random_classes(seed)
        data = pd.DataFrame(X).add_prefix("x").assign(y=y)
        formula, columns = ("y ~ .", np.column_stack([np.ones(len(y)), X])) if seed % 4 else ("y ~ 0 + .", X)
        verdicts.append(is_separable(columns, y))
        assert is_refused(formula, data) == verdicts[-1], seed
    assert 30 < sum(verdicts) < 90


@pytest.mark.parametrize("overlap, separated", [(1e-9, False), (1e-3, False), (0, True), (-1e-9, True)])
def test_the_least_overlap_is_no_separation(overlap, separated):
    data = pd.DataFrame({"x": [-3, -2, -1, overlap, 0, 1, 2, 3], "y": [0, 0, 0, 0, 1, 1, 1, 1]})
    assert is_refused("y ~ x", data) == separated


@pytest.mark.parametrize("far", [1e3, 1e7, 1e12])
def test_a_far_row_on_its_own_side_is_no_separation_and_changes_nothing(far):
    data = pd.concat([MADE, MADE.head(1).assign(x=far, y=1)])
    assert_allclose(glm("y ~ x", data).coef, glm("y ~ x", MADE).coef, rtol=1e-5)


def test_a_message_names_the_separating_term_and_counts_its_rows():
    data = MADE.assign(y=MADE.y.mask(MADE.g == "ash", 1))
    with refused(f"partly separated … in g puts {(MADE.g == 'ash').sum()} rows"):
        glm("y ~ x + g", data)
    with refused("perfectly separated: a boundary in word puts"):
        glm("y ~ x + word + g", MADE)
