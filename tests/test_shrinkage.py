"""ridge and lasso: glmnet's numbers, the conditions for a minimum, and awkward input."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr

from .test_invariants import frame

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
R = json.loads((Path(__file__).parent / "reference" / "shrinkage.json").read_text("utf-8"))
each_method = pytest.mark.parametrize("method", [tr.ridge, tr.lasso])


def rows_of(name):
    if name == "cars":
        return tr.datasets.cars().dropna()
    saved = R["frames"][name]
    levels = {column: pd.CategoricalDtype(names) for column, names in dict(saved["levels"]).items()}
    return pd.DataFrame(saved["columns"]).astype(levels)


@pytest.mark.parametrize("case", R["cases"], ids=lambda c: f"{c['method']}-{c['data']}-{c['formula'][:24]}")
def test_the_numbers_are_glmnets(case):
    data, method = rows_of(case["data"]), getattr(tr, case["method"])
    model = method(case["formula"], data, folds=np.arange(len(data)) % case["folds"])
    cv = model.cv.iloc[case["some"]]
    assert len(model.cv) == len(model.path) == case["size"]
    assert_allclose(cv.index, case["lambda"], rtol=1e-7)
    assert_allclose(cv.mse, case["cvm"], rtol=1e-6)
    assert_allclose(cv.std_error, case["cvsd"], rtol=1e-6)
    assert_allclose([model.at(penalty).r2 for penalty in cv.index[1:]], case["dev"][1:], rtol=1e-6)
    assert_allclose([model.penalty_min, model.at("min").penalty], case["min"], rtol=1e-7)
    assert_allclose([model.penalty_1se, model.penalty], case["one_se"], rtol=1e-7)

    fits = [model, *(method(case["formula"], data, penalty) for penalty in case["given"])]
    for fit, expected in zip(fits, [case["chosen"], *case["coef"]], strict=True):
        ours, theirs = fit.coef, pd.Series(expected, case["terms"])
        assert list(ours.index) == case["terms"]
        if case["method"] == "lasso" and "copy" in ours:  # any split between copies is a minimum
            theirs["x"], theirs["copy"] = theirs["x"] + theirs["copy"], 0
        if case["method"] == "ridge" and fit.penalty == model.cv.index[0]:
            continue  # glmnet's first fit is that of an infinite λ
        assert_allclose(ours, theirs, rtol=1e-5, atol=1e-9)
        assert list(ours == 0) == list(theirs == 0)


def awkward(seed):
    """Few rows of few values, so that pulls tie and columns are combinations of each other."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 30), rng.integers(2, 40)
    X = rng.integers(0, rng.choice([2, 3, 50]), (n, p)).astype(float)
    X[:, -1] = [X[:, 0], -X[:, 0], X[:, 0] + X[:, 1], X[:, 0] + rng.normal(0, 10.0 ** -(seed % 11), n)][
        seed % 4
    ]
    y = rng.permutation(np.arange(n) % 3) + (X[:, 0] if seed % 3 else 0)
    return X, y


@pytest.mark.parametrize("seeds", [range(k, 120, 4) for k in range(4)], ids=["copy", "minus", "sum", "near"])
def test_every_point_of_a_path_meets_the_conditions_for_a_minimum(seeds):
    for X, y in map(awkward, seeds):
        data, sd = pd.DataFrame(X).add_prefix("x").assign(y=y), X.std(axis=0)
        Z = (X - X.mean(axis=0)) / np.where(sd > 0, sd, 1)
        for method in (tr.lasso, tr.ridge):
            path = method("y ~ .", data, penalty=1).path
            penalty, beta = path.index.to_numpy()[:, None], path.to_numpy()[:, 1:] * sd
            pull = (y - y.mean() - beta @ Z.T) @ Z / len(y)
            if method is tr.ridge:
                assert_allclose(pull, penalty / y.std() * beta, atol=1e-9)
            else:
                assert (np.abs(pull) <= penalty + 1e-6).all()
                assert_allclose(pull * (beta != 0), penalty * np.sign(beta), atol=1e-6)


@each_method
def test_no_penalty_is_least_squares(method, cars):
    model, line = method("mpg ~ .", cars, penalty=0), tr.linear_regression("mpg ~ .", cars)
    assert_allclose(model.coef, line.coef, rtol=1e-8)
    assert_allclose([model.r2, model.rmse], [line.r2, line.rmse])
    wide = rows_of("wide")
    assert_allclose(method("y ~ .", wide, penalty=0).predict(wide), wide.y, atol=1e-7)


def test_ridge_shares_between_copies_and_the_lasso_keeps_the_first(cars):
    data = cars.assign(kg=cars.weight * 0.4536)
    shared = tr.ridge("mpg ~ weight + kg + year", data).standardised_coef
    assert shared["weight"] == pytest.approx(shared["kg"])
    assert tr.lasso("mpg ~ weight + kg + year", data).selected == ["weight", "year"]
    assert tr.lasso("mpg ~ kg + weight + year", data).selected == ["kg", "year"]


@each_method
def test_the_order_of_the_rows_and_the_units_change_nothing(method):
    data = frame(0, 5_000).sort_values("a").assign(fold=np.arange(5_000) % 7)  # several blocks of rows
    other = data.assign(a=(data.a + 1e6) * 1e-9, b=data.b * 1e6, y=data.y * 1e6).sample(
        frac=1, random_state=0
    )
    one, two = (method("y ~ . - fold", rows, folds=rows.fold) for rows in (data, other))
    assert_allclose(two.predict(other).loc[data.index] / 1e6, one.predict(data), atol=1e-7)
    assert_allclose(two.cv.mse / 1e12, one.cv.mse, rtol=1e-7)


@each_method
def test_a_wild_value_in_one_fold_does_not_spoil_that_folds_training_rows(method):
    data, fold = frame(0, 60), np.arange(60) % 3
    data.loc[0, "a"] = 1e10
    model = method("y ~ a + b + c", data, folds=fold)
    errors = []
    for k in range(3):
        path = method("y ~ a + b + c", data[fold != k], penalty=0).path[::-1]
        coef = [np.interp(model.cv.index[-1], path.index, path[name]) for name in path]
        errors.extend(data.y[fold == k] - coef[0] - data.loc[fold == k, ["a", "b", "c"]] @ coef[1:])
    assert model.cv.mse.iloc[-1] == pytest.approx(np.mean(np.square(errors)))


@each_method
def test_features_that_say_nothing_leave_the_mean(method):
    data = pd.DataFrame({"y": [1, -1, -1, 3] * 10, "a": 5, "b": [1, 1, -2, 0] * 10})
    data["b"] -= np.polyval(np.polyfit(data.y, data.b, 1), data.y)
    model = method("y ~ a + b", data)
    assert model.coef.tolist() == [0.5, 0, 0]
    assert "A constant gets the coefficient 0: a." in repr(model)
    assert np.isfinite(method("y ~ b", data.head(3)[1:].assign(y=[1, 2])).cv).all(axis=None)


def test_they_are_models_for_cross_validation(cars):
    models = {"line": tr.linear_regression, "ridge": partial(tr.ridge, penalty=0), "lasso": tr.lasso}
    scores = tr.cross_validate("mpg ~ .", cars, models, folds=3).mean
    assert scores["ridge"] == pytest.approx(scores["line"])
    assert scores["lasso"] == pytest.approx(scores["line"], rel=0.2)


def test_the_folds_are_those_of_cross_validate(cars):
    assert tr.lasso("mpg ~ .", cars, seed=3).folds.equals(tr.cross_validate("mpg ~ .", cars, seed=3).folds)
