"""What the models promise about their rows and options, read from their public results."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

import teachreg as tr

ENSEMBLES = [tr.bagging, tr.random_forest, tr.boosting]


def sample(n, seed=0, features="abcd"):
    """Only `a` matters, and no two rows have the same target."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({name: rng.normal(size=n).astype("float32").astype(float) for name in features})
    return data.assign(y=5 * data.a + rng.normal(size=n))


def rmse(errors):
    return np.sqrt(np.nanmean(np.square(errors)))


def known(model, data):
    """The rows that a model has learnt by heart, as a tree with minsplit=2 does with all that it sees."""
    return np.isclose(model.predict(data), data.y, rtol=1e-10, atol=0)


@pytest.mark.parametrize(("mtry", "share"), [(1, 1 / 6), (None, 2 / 6), (4, 4 / 6), (6, 1)])
def test_the_best_feature_leads_a_tree_as_often_as_it_is_offered(mtry, share):
    forest = tr.random_forest("y ~ .", sample(60, features="abcdef"), 300, mtry=mtry, maxdepth=1)
    roots = [tree.nodes.variable[1] for tree in forest.trees]
    assert roots.count("a") / 300 == pytest.approx(share, abs=3 * np.sqrt(share * (1 - share) / 300))


def test_features_are_drawn_for_each_split_and_bagging_offers_them_all():
    data = sample(80)
    forest = tr.random_forest("y ~ .", data, 10, mtry=1)
    assert all(set(tree.nodes.variable) == {*"abcd", "<leaf>"} for tree in forest.trees)
    assert {tree.nodes.variable[1] for tree in tr.bagging("y ~ .", data, 20).trees} == {"a"}


@pytest.mark.parametrize("grow", [tr.bagging, tr.random_forest])
def test_a_row_is_scored_out_of_bag_only_by_trees_that_never_saw_it(grow):
    data = sample(100)
    forest = grow("y ~ .", data, 20, minsplit=2)
    guesses = pd.DataFrame([tree.predict(data).to_numpy() for tree in forest.trees])
    seen = np.array([known(tree, data) for tree in forest.trees])
    assert {tree.nodes.n[1] for tree in forest.trees} == {100}
    assert seen.mean() == pytest.approx(1 - 0.99**100, abs=0.025) and len(np.unique(seen, axis=0)) == 20
    expected = [rmse(data.y - guesses.mask(seen)[:k].mean()) for k in range(1, 21)]
    assert list(forest.errors.oob_rmse) == pytest.approx(expected)
    assert list(forest.predict(data)) == pytest.approx(list(guesses.mean()))


@pytest.mark.parametrize("grow", ENSEMBLES)
def test_a_test_frame_is_scored_and_never_learnt(grow):
    data, test = sample(50), sample(20, 1)
    tested, untested = grow("y ~ .", data, 5, test=test), grow("y ~ .", data, 5)
    assert tested.predict(test).equals(untested.predict(test))
    assert tested.errors.drop(columns="test_rmse").equals(untested.errors)
    assert tested.errors.test_rmse[5] == pytest.approx(rmse(test.y - untested.predict(test)))


@pytest.mark.parametrize("grow", ENSEMBLES)
@pytest.mark.parametrize(("share", "rows"), [(0.3, 30), (0.07, 7)])
def test_a_test_share_is_drawn_at_random_and_never_learnt(grow, share, rows):
    data = sample(100)

    def fitted(data, seed=0):
        options = {"trees": 2, "rate": 1, "maxdepth": 30} if grow is tr.boosting else {"trees": 20}
        return grow("y ~ .", data, seed=seed, minsplit=2, test=share, **options)

    def held_out(model):
        learners = [model] if grow is tr.boosting else model.trees
        return ~np.any([known(learner, data) for learner in learners], axis=0)

    model = fitted(data)
    held = held_out(model)
    assert held.sum() == rows and np.ptp(np.flatnonzero(held)) > 50
    assert (held != held_out(fitted(data, seed=1))).any()
    assert model.errors.test_rmse.iloc[-1] == pytest.approx(rmse((data.y - model.predict(data))[held]))
    spoilt = fitted(data.assign(y=data.y + 100 * held))
    assert list(spoilt.predict(data)) == pytest.approx(list(model.predict(data)))


@pytest.mark.parametrize("rate", [0.05, 0.4, 1])
def test_boosting_adds_the_rates_share_of_each_fit_to_the_residuals(rate):
    data, new = sample(80, features="a"), sample(30, 1, "a")
    ours = tr.boosting("y ~ a", data, 8, rate=rate, minsplit=2, maxdepth=2)
    theirs = GradientBoostingRegressor(learning_rate=rate, n_estimators=8, max_depth=2).fit(
        data[["a"]], data.y
    )
    assert list(ours.predict(new)) == pytest.approx(list(theirs.predict(new[["a"]])))
    stages = theirs.staged_predict(data[["a"]])
    assert list(ours.errors.train_rmse) == pytest.approx([rmse(data.y - guess) for guess in stages])
    total = data.y.mean() + rate * sum(tree.predict(new) for tree in ours.trees)
    assert list(total) == pytest.approx(list(ours.predict(new)))


@pytest.mark.parametrize(
    "options",
    [
        {"folds": 4},
        {"folds": 4, "order": "blocks"},
        {"folds": 4, "order": "time"},
        {"folds": "loo"},
        {"folds": 3, "groups": np.arange(30) % 7},
        {"folds": np.arange(30) % 3},
    ],
)
def test_cross_validation_trains_on_exactly_the_rows_that_it_may(options):
    data, turns = sample(30), []

    def spy(formula, train):
        def predict(test):
            turns.append((set(train.a), set(test.a), "y" in test and test.y.notna().any()))
            return np.zeros(len(test))

        return SimpleNamespace(predict=predict)

    result = tr.cross_validate("y ~ .", data, {"spy": spy}, **options)
    fold, forecast = result.folds, options.get("order") == "time"
    assert turns == [
        (set(data.a[fold < k if forecast else fold != k]), set(data.a[fold == k]), False)
        for k in sorted(set(fold))[forecast:]
    ]
    assert fold.is_monotonic_increasing == ("order" in options or str(options["folds"]) == "loo")


def test_leaving_one_out_of_a_line_equals_refitting():
    data = sample(15)
    guesses = [np.polyval(np.polyfit(data.a.drop(k), data.y.drop(k), 1), data.a[k]) for k in data.index]
    result = tr.cross_validate("y ~ a", data, {"line": tr.linear_regression}, "loo", metric="mse")
    assert list(result.scores.line) == pytest.approx(list((data.y - guesses) ** 2))


@pytest.mark.parametrize("groups", [None, np.arange(400) // 2])
def test_folds_are_shuffled_by_the_seed(groups):
    data, line = sample(400), {"line": tr.linear_regression}
    first, again, other = (
        tr.cross_validate("y ~ a", data, line, 4, s, groups=groups).folds for s in (0, 0, 1)
    )
    assert first.equals(again) and (first == other).mean() == pytest.approx(1 / 4, abs=0.1)
    assert list(first.value_counts()) == [100] * 4
    for lag in (2, 4, 8):  # neither runs of rows nor rows dealt in turn
        assert (first == first.shift(lag)).mean() == pytest.approx(1 / 4, abs=0.1)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_stepwise_scores_its_test_rows_and_never_learns_them(direction):
    data, test = sample(40), sample(200, 1).assign(y=lambda rows: 50 * rows.d)
    tested, untested = (tr.stepwise("y ~ .", data, direction, test=rows) for rows in (test, None))
    assert tested.history.equals(untested.history) and tested.model.coef.equals(untested.model.coef)
    terms = set() if direction == "forward" else set("abcd")
    for move, error in zip(tested.rounds.move, tested.rounds.test_rmse, strict=True):
        terms ^= set(move.split()[1:])
        X, new = (np.column_stack([np.ones(len(rows)), rows[sorted(terms)]]) for rows in (data, test))
        assert error == pytest.approx(rmse(test.y - new @ np.linalg.lstsq(X, data.y, rcond=None)[0]))


def test_a_trees_cross_validated_error_is_on_rows_held_out():
    data, fold = sample(60, features="a"), np.arange(60) % 4
    table = tr.decision_tree("y ~ a", data, cp=0, minsplit=2, maxdepth=1, folds=fold).cp_table
    errors = np.zeros((2, 60))  # of the root alone, and of one split
    for k in range(4):
        train, test = data[fold != k], data[fold == k]
        stump = DecisionTreeRegressor(max_depth=1).fit(train[["a"]], train.y)
        errors[:, fold == k] = (test.y - train.y.mean()) ** 2, (test.y - stump.predict(test[["a"]])) ** 2
    sst = 60 * np.var(data.y.to_numpy())
    assert list(table.xerror) == pytest.approx(list(errors.sum(axis=1) / sst))
    assert list(table.xstd) == pytest.approx(list(errors.std(axis=1) * np.sqrt(60) / sst))


def test_a_tree_that_learns_noise_by_heart_fails_its_cross_validation():
    whole = tr.decision_tree("y ~ b", sample(150), cp=0, minsplit=2, folds=5).cp_table.iloc[-1]
    assert whole.rel_error < 0.01 and whole.xerror > 1.5


def test_a_trees_folds_are_shuffled_by_the_seed():
    data = sample(60).sort_values("y", ignore_index=True)
    first, again, other = (
        tr.decision_tree("y ~ a", data, folds=3, seed=s).cp_table.xerror for s in (0, 0, 1)
    )
    assert first.equals(again) and not first.equals(other)
    assert first[0] < 1.3  # runs of these sorted rows would give about 2
