"""cross_validate keeps each held-out fold from every model."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import teachreg as tr


def spy_on(data, formula="mpg ~ weight", **options):
    """The training and test frames that a model is given."""
    seen = []

    def model(formula, train):
        return SimpleNamespace(predict=lambda test: seen.append((train, test)) or np.zeros(len(test)))

    tr.cross_validate(formula, data.reset_index(drop=True), {"spy": model}, **options)
    return seen


@pytest.mark.parametrize("formula", ["mpg ~ weight", "log(mpg) ~ .", "I(mpg / weight) ~ weight"])
def test_a_model_sees_neither_the_held_out_rows_nor_their_target(cars, formula):
    seen = spy_on(cars.dropna(), formula)
    assert sorted(np.concatenate([test.index for _, test in seen])) == list(range(392))
    for train, test in seen:
        assert sorted([*train.index, *test.index]) == list(range(392))
        assert "mpg" not in test
        assert "weight" in test


def test_time_folds_train_only_on_the_past(cars):
    seen = spy_on(cars, folds=4, order="time")
    assert len(seen) == 4
    assert all(list(train.index) == list(range(test.index[0])) for train, test in seen)


def test_given_folds_keep_their_labels_when_rows_are_dropped(cars):
    result = tr.cross_validate("mpg ~ horsepower", cars, folds=cars.origin)
    japan = cars.query("origin == 'Japan'")
    guess = tr.linear_regression("mpg ~ horsepower", cars.query("origin != 'Japan'")).predict(japan)
    nmse = np.mean((japan.mpg.to_numpy() - guess.to_numpy()) ** 2) / japan.mpg.var(ddof=0)
    assert list(result.scores.index) == ["Europe", "Japan", "USA"]
    assert result.scores.linear["Japan"] == pytest.approx(nmse)
    assert result.folds.isna().sum() == 6


def test_selecting_inside_the_fold_does_not_flatter_noise():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 31))).add_prefix("v")
    chosen = tr.stepwise("v0 ~ .", noise).model.formula
    outside = tr.cross_validate(chosen, noise, {"m": tr.linear_regression}, folds=5).mean.m
    inside = tr.cross_validate("v0 ~ .", noise, {"m": tr.stepwise}, folds=5).mean.m
    assert inside > max(1, 1.5 * outside)


def test_estimators_and_pipelines_get_the_formulas_features(cars):
    by_name = make_column_transformer((StandardScaler(), ["weight"]), remainder="passthrough")
    estimator = LinearRegression()
    models = {"ours": tr.linear_regression, "theirs": estimator, "piped": make_pipeline(by_name, estimator)}
    scores = tr.cross_validate("log(mpg) ~ weight + poly(year, 2) + origin + horsepower", cars, models).scores
    assert_allclose(scores[["theirs", "piped"]], scores[["ours", "ours"]])
    assert not hasattr(estimator, "coef_")


def test_classes_are_scored_by_misclassification(penguins):
    data, features = penguins.dropna(), ["bill_depth_mm", "body_mass_g"]
    folds, model = np.arange(len(data)) % 5, make_pipeline(StandardScaler(), LogisticRegression())
    result = tr.cross_validate("sex ~ bill_depth_mm + body_mass_g", data, {"m": model}, folds)
    accuracy = cross_val_score(model, data[features], data.sex.to_numpy(str), cv=PredefinedSplit(folds))
    assert_allclose(result.scores.m, 1 - accuracy)
    assert 0 < tr.cross_validate("factor(year) ~ body_mass_g", data).mean.tree < 1
    assert "misclassification rate" in repr(result)


@pytest.mark.parametrize(
    "model, words",
    [
        (LinearRegression, r"Add brackets: LinearRegression\(\)"),
        (tr.linear_regression("y ~ x", pd.DataFrame({"x": [1, 2, 3], "y": [1, 3, 2]})), "function itself"),
        (
            lambda _, data: tr.linear_regression("log(mpg) ~ weight", data),
            r"log\(mpg\), but is scored on mpg",
        ),
        (lambda formula, data: None, "returned NoneType"),
        (lambda formula, data: SimpleNamespace(predict=lambda rows: 1.0), "one finite number for each"),
        (lambda formula, data: SimpleNamespace(predict=lambda rows: rows.origin), "one finite number"),
    ],
)
def test_a_mistaken_model_is_named(cars, model, words):
    with pytest.raises((ValueError, TypeError), match=f"'mine'.*{words}"):
        tr.cross_validate("mpg ~ weight", cars, {"mine": model})


def test_mistaken_folds_are_explained(penguins):
    for folds, words in [
        ([1, 2], "2 labels for 344 rows"),
        (penguins.island[::-1], "another order"),
        (342, "fewer, larger folds"),
    ]:
        with pytest.raises(ValueError, match=words):
            tr.cross_validate("body_mass_g ~ bill_depth_mm", penguins, folds=folds)
