"""Ensembles for classes, importance and partial dependence, against their definitions."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.metrics import log_loss

import teachreg as tr

from ..screen import Screen, assert_shows, numbers
from .test_ensemble import (
    ALONE,
    about_the_observation,
    apart_from_the_observation,
    key,
    marks,
    points,
    sample,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ENSEMBLES = [tr.bagging, tr.random_forest, tr.boosting]
NAMES = np.array(["ash", "birch", "cedar", "elm"])


def classes(seed, n, features="abc", kinds=3):
    data = sample(seed, n, features)
    return data.assign(y=NAMES[pd.qcut(data.y, kinds, labels=False)])


def awkward(target):
    """With gaps, a date, ordered categories, and a category so rare that many nodes never meet it."""
    data, rng = classes(0, 90, "ab") if target == "class" else sample(0, 90, "ab"), np.random.default_rng(1)
    data["g"] = rng.choice([*"pqrs"], 90, p=[0.4, 0.3, 0.25, 0.05])
    data["size"] = pd.Categorical.from_codes(rng.integers(3, size=90), [*"SML"], ordered=True)
    data["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(5, size=90), "D")
    return data.assign(a=data.a.mask(rng.random(90) < 0.2), g=data.g.mask(rng.random(90) < 0.1))


def votes(forest, data):
    """[tree, row, class]."""
    said = np.array([tree.predict(data) for tree in forest.trees])
    return said[:, :, None] == np.array(forest.design.classes)


@pytest.mark.parametrize("grow", [tr.bagging, tr.random_forest])
@pytest.mark.parametrize("minsplit", [None, 15])
def test_a_probability_is_a_share_of_the_votes(grow, minsplit):
    data, test = classes(0, 70), classes(1, 30)
    forest = grow("y ~ .", data, 12, minsplit=minsplit, test=test)
    known, new = votes(forest, data), votes(forest, test)
    assert_allclose(forest.predict_proba(test), new.mean(axis=0))
    assert forest.predict(test).tolist() == forest.predict_proba(test).idxmax(axis=1).tolist()

    def errors(counted, rows):
        totals = counted.cumsum(axis=0)
        return [np.mean((NAMES[t.argmax(axis=1)] != rows.y)[t.any(axis=1)]) for t in totals]

    unseen = np.array([member.drawn == 0 for member in forest.members])[:, :, None]
    assert list(forest.errors) == ["train_error", "oob_error", "test_error"]
    assert_allclose(forest.errors.T, [errors(known, data), errors(known & unseen, data), errors(new, test)])


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_boosting_two_classes_equals_scikit_learns(rate):
    data, test = classes(0, 120, "a", 2), classes(1, 50, "a", 2)
    ours = tr.boosting("y ~ a", data, 8, rate=rate, minsplit=15, maxdepth=2, test=test)
    theirs = GradientBoostingClassifier(
        learning_rate=rate, n_estimators=8, max_depth=2, min_samples_split=15, min_samples_leaf=5
    ).fit(data[["a"]], data.y)
    staged = list(theirs.staged_predict_proba(test[["a"]]))
    assert_allclose(ours.predict_proba(test), staged[-1])
    assert_allclose(ours.errors.test_log_loss, [log_loss(test.y, p) for p in staged])
    assert_allclose(ours.errors.test_error, [np.mean(NAMES[p.argmax(axis=1)] != test.y) for p in staged])


def test_boosting_more_classes_takes_a_newton_step_in_each_leaf():
    data = classes(0, 100, kinds=4)
    model, Y = tr.boosting("y ~ .", data, 5, rate=0.3), pd.get_dummies(data.y, dtype=float)
    score = np.log(Y.mean()) + 0 * Y
    for tree in model.trees:
        p, step = np.exp(score).div(np.exp(score).sum(axis=1), axis=0), tree.predict(data)
        leaf = step.groupby(list(step)).ngroup()
        assert leaf.nunique() == tree.n_leaves == tree.nodes["score(ash)"].count()
        slope, curvature = (values.groupby(leaf).transform("sum") for values in (Y - p, p * (1 - p)))
        assert_allclose(step, 3 / 4 * slope / curvature, atol=1e-12)
        score += 0.3 * step
    assert_allclose(model.predict_proba(data), np.exp(score).div(np.exp(score).sum(axis=1), axis=0))
    assert model.errors.train_log_loss.is_monotonic_decreasing


@pytest.mark.parametrize("grow", ENSEMBLES)
def test_separated_classes_and_one_that_training_lacks(grow):
    data = pd.DataFrame({"x": np.arange(40.0), "y": np.repeat([7, 9], 20)})
    data.loc[tr.bagging("y ~ x", data, 1, test=0.1).test.index[0], "y"] = 8
    model = grow("factor(y) ~ x", data, 80, test=0.1, **{"rate": 1} if grow is tr.boosting else {})
    shares = model.predict_proba(data)
    assert list(shares) == [7, 8, 9] and shares[8].max() < 1e-9 and np.isfinite(model.errors).all().all()
    assert model.predict(data.iloc[[0, -1]]).tolist() == [7, 9] and model.predict(data[:0]).empty


def test_boosting_does_not_split_rows_whose_residuals_are_equal():
    data = pd.DataFrame({"x": np.arange(90.0), "y": NAMES[np.repeat([0, 1, 2], [23, 37, 30])]})
    assert {tree.n_leaves for tree in tr.boosting("y ~ x", data, 20).trees} == {3}


@pytest.mark.parametrize("metric", ["error", "log_loss", "auc"])
def test_they_can_be_cross_validated(metric):
    data, fold = classes(0, 60), np.arange(60) % 2
    models = {grow.__name__: lambda formula, rows, grow=grow: grow(formula, rows, 5) for grow in ENSEMBLES}
    found = tr.cross_validate("y ~ .", data, models, folds=fold, metric=metric).mean
    assert np.isfinite(found).all()
    if metric == "error":
        for name, model in models.items():
            guessed = pd.concat(model("y ~ .", data[fold != k]).predict(data[fold == k]) for k in (0, 1))
            assert found[name] == pytest.approx(np.mean(guessed.sort_index() != data.y))


@pytest.mark.parametrize("copy", ["number", "category"])
def test_the_order_of_the_columns_does_not_decide_importance(copy):
    data = classes(0, 80, "a").assign(a=lambda rows: 1 * (rows.a > 0))
    data["b"] = data.a if copy == "number" else data.a.map({0: "no", 1: "yes"})
    importance = tr.bagging("y ~ a + b", data, 300).importance
    assert importance["a"] == pytest.approx(importance["b"], rel=0.3)


def test_importance_is_what_the_splits_remove():
    data = sample(0, 80, "abc")
    forest, removed = tr.random_forest("y ~ .", data, 5), dict.fromkeys("abc", 0)
    for nodes in (tree.nodes for tree in forest.trees):
        for k, node in nodes[nodes.variable != "<leaf>"].iterrows():
            removed[node.variable] += (node.deviance - nodes.deviance[[2 * k, 2 * k + 1]].sum()) / 5
    assert forest.importance.to_dict() == pytest.approx(removed)
    ours = tr.boosting("y ~ .", data, 10, minsplit=30, maxdepth=1).importance
    theirs = GradientBoostingRegressor(n_estimators=10, max_depth=1, min_samples_leaf=10)
    assert_allclose(ours[[*"abc"]] / ours.sum(), theirs.fit(data[[*"abc"]], data.y).feature_importances_)


@pytest.mark.parametrize("grow", ENSEMBLES)
@pytest.mark.parametrize("target", ["class", "number"])
def test_partial_dependence_is_the_mean_prediction_with_one_value_for_all(grow, target, monkeypatch):
    monkeypatch.setattr("teachreg.models.ensemble_result.GUESSES_AT_ONCE", 400)
    data = awkward(target)
    model = grow("y ~ .", data, 6, minsplit=4)
    predict = model.predict_proba if target == "class" else model.predict
    for feature, values in {"a": 6, "g": 4, "size": 3, "day": 5}.items():
        found = model.partial_dependence(feature, points=6)
        assert len(found) == values and found.index.name == feature
        assert_allclose(found, [predict(data.assign(**{feature: value})).mean() for value in found.index])


# On screen


@pytest.mark.parametrize("method", ["bagging", "random_forest"])
def test_the_votes_on_screen(method):
    data, new, met = classes(0, 80), classes(5, 30), set()
    widget = tr.Ensemble("y ~ .", data, method, 14)
    first, second = (tree.predict(new) for tree in widget.result.trees[:2])
    row = new[first != second].head(1)
    widget.observation = row.iloc[0]
    cast, errors = votes(widget.result, row)[:, 0], 100 * widget.result.errors.oob_error
    for k, counts in enumerate(cast.cumsum(axis=0)):
        screen, own, leader = Screen(widget, ALONE + k), NAMES[cast[k].argmax()], NAMES[counts.argmax()]
        said, tied = about_the_observation(screen), np.sum(counts == counts.max()) > 1
        assert key(screen, "votes for") == f"votes for {own}" and key(screen, "actual:").endswith(
            row.y.iloc[0]
        )
        assert ("tied" in said) == tied and (k == 13 or f"votes for {own}" in said)
        if k and not tied:
            assert_shows(said, counts.max(), k + 1)
            assert f"{leader} leads" in said or f"predict {leader}" in said
        readings = [text for text in screen.labels if re.match(r"\d+ votes?:", text)]
        for kind, (reading, count) in enumerate(zip(readings, counts, strict=True)):
            assert_shows(reading, count, 100 * count / (k + 1))
            assert marks(screen, f"dots.footprints.c{kind}")[0]["d"].count("M") == count
        assert_shows(key(screen, "out-of-bag"), errors[k + 1])
        assert numbers(key(screen, "out-of-bag"))[0] in numbers(apart_from_the_observation(screen))
        met.add(tied)
    assert met == {True, False}


def test_the_single_trees_of_classes():
    data = classes(0, 80)
    widget, alone = tr.Ensemble("y ~ .", data, trees=2), tr.bagging("y ~ .", data, ALONE, 1)
    said = votes(alone, data).argmax(axis=2)
    for k in range(1, ALONE):
        assert_shows(Screen(widget, k).sentence, 100 * np.mean(said[k] != said[k - 1]))
    unseen = np.array([member.drawn == 0 for member in alone.members])
    assert_shows(
        key(Screen(widget, 0), "one tree"), 100 * np.mean((NAMES[said] != data.y.to_numpy())[unseen])
    )


def test_boostings_probabilities_on_screen():
    data, row = classes(0, 80), classes(5, 9).iloc[[0]]
    widget = tr.Ensemble("y ~ .", data, "boosting", 4, rate=0.5, test=0, observation=row.iloc[0])
    for k, tree in enumerate(widget.result.trees):
        p = tr.boosting("y ~ .", data, k + 1, rate=0.5).predict_proba(row).iloc[0]
        screen = Screen(widget, ALONE + k)
        assert_shows(about_the_observation(screen), p.max())
        assert p.idxmax() in about_the_observation(screen)
        assert key(screen, "adds most to").endswith(tree.predict(row).iloc[0].idxmax())
        for name, value in p.items():
            assert_shows(key(screen, f"{name}:"), value)


@pytest.mark.parametrize("method", ["random_forest", "boosting"])
def test_each_cell_of_the_map_has_the_class_that_is_predicted_there(method):
    data = classes(0, 80, "ab")
    widget = tr.Ensemble("y ~ .", data, method, 5, rate=0.8, test=0)
    screen, cells = Screen(widget, -1, tab2=0), 48
    centres = [
        x.min() + np.ptp(x) * (1.12 * (np.arange(cells) + 0.5) / cells - 0.06) for x in (data.a, data.b)
    ]
    a, b = np.meshgrid(*centres)
    p = widget.result.predict_proba(pd.DataFrame({"a": a.ravel(), "b": b.ravel()})).to_numpy()
    drawn = np.full((2, cells, cells), -1)
    for kind in range(3):
        for layer, path in zip(drawn, marks(screen, f"c{kind}")[:2], strict=True):
            for x, y, length in np.array(re.findall(r"\d+", path["d"]), int).reshape(-1, 3):
                layer[y, x : x + length] = kind
    assert (drawn[0].ravel() == p.argmax(axis=1)).all()
    assert (drawn[1].ravel() == np.where(p.max(axis=1) >= 0.8, p.argmax(axis=1), -1)).all()


@pytest.mark.parametrize(
    "data", [sample(0, 60, "abcdefghij"), classes(0, 60, "abcdefghij")], ids=["y", "class"]
)
def test_importance_and_dependence_on_screen(data):
    widget = tr.Ensemble("y ~ .", data, trees=6)
    importance, screen = widget.result.importance, Screen(widget, -1, feature=2)
    bars = [g for g in screen.find("g") if "data-set" in g.attributes]
    for bar, (name, value) in zip(bars, importance[:8].items(), strict=True):
        words, number = (text.children[0] for text in screen.find("text", bar))
        assert words == name
        assert_shows(number, value)
        width = screen.find("rect", bar)[-1].attributes["width"]
        assert width == pytest.approx(238 * value / importance.max(), abs=0.01)
    assert_shows(key(screen, "2 more"), 2, importance.iloc[8])
    assert_shows(key(screen, "All the trees"), 60)

    means = pd.DataFrame(widget.result.partial_dependence(importance.index[2], 26))
    looks = ["line.c0", "line.c1", "line.c2"] if means.shape[1] > 1 else ["line.model"]
    heights = np.concatenate([points(marks(screen, look)[-1]["d"])[:, 1] for look in looks])
    values = means.to_numpy().T.ravel()
    slope, start = np.polyfit(values, heights, 1)
    assert slope < 0 and heights == pytest.approx(start + slope * values, abs=0.1)
