"""What must hold for any data."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import teachreg as tr
from teachreg.models import descent
from teachreg.numerics import sorting

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)
scales = st.sampled_from([1e-9, 0.37, 1e6])


def frame(seed, n):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"a": rng.normal(size=n), "b": rng.integers(6, size=n) / 2, "c": rng.random(n)})
    data["g"] = rng.permutation(np.resize(list("pqrs"), n))
    return data.assign(y=np.sin(2 * data.a) + data.b * (data.g < "r") + rng.normal(size=n) / 2)


frames = st.builds(frame, seeds, st.integers(20, 300))


@seeded
@given(frames, seeds)
def test_the_order_of_the_rows_changes_nothing(data, seed):
    shuffled = data.sample(frac=1, random_state=seed)
    for function in (tr.linear_regression, tr.gradient_descent, tr.stepwise, tr.decision_tree):
        one, other = (function("y ~ .", rows).predict(data) for rows in (data, shuffled))
        assert_allclose(one, other, atol=1e-9)


@seeded
@given(frames, scales, scales)
def test_units_change_nothing(data, across, up):
    scaled = data.assign(a=(data.a + 100) * across, b=data.b * across, y=data.y * up)
    for function in (tr.linear_regression, tr.gradient_descent, tr.stepwise, tr.decision_tree):
        before = function("y ~ .", data).predict(data)
        assert_allclose(function("y ~ .", scaled).predict(scaled) / up, before, atol=1e-8)


@seeded
@given(frames, st.sampled_from([0, 0.01, 0.05]), st.integers(2, 20))
def test_deviance_adds_up(data, cp, minsplit):
    tree = tr.decision_tree("y ~ .", data, cp, minsplit)
    nodes = tree.nodes
    for k in nodes.index[nodes.variable != "<leaf>"]:
        parent, children = nodes.loc[k], nodes.loc[[2 * k, 2 * k + 1]]
        between = children.n @ (children.value - parent.value) ** 2
        assert (children.n.sum(), children.value.is_monotonic_increasing) == (parent.n, True)
        assert children.deviance.sum() + between == pytest.approx(parent.deviance)
    sse = ((data.y - tree.predict(data)) ** 2).sum()
    assert sse == pytest.approx(nodes.deviance[nodes.variable == "<leaf>"].sum(), abs=1e-9)
    assert sse / nodes.deviance[1] == pytest.approx(tree.cp_table.rel_error.iloc[-1], abs=1e-9)


@seeded
@given(frames, st.sampled_from("abc"))
def test_the_first_split_is_the_best_of_all(data, name):
    def deviance(left):
        return sum(np.var(data.y[side]) * side.sum() for side in (left, ~left))

    best = min(deviance(data[name] < value) for value in np.unique(data[name])[1:][:40])
    nodes = tr.decision_tree(f"y ~ {name}", data, cp=0, minsplit=2, maxdepth=1).nodes
    assert nodes.deviance[[2, 3]].sum() <= best * (1 + 1e-9)


@seeded
@given(frames, st.floats(0.01, 0.99), st.booleans())
def test_cost_falls_for_a_stable_alpha_and_diverges_beyond_it(data, share, standardize):
    def run(alpha):
        return tr.gradient_descent("y ~ .", data, alpha, standardize=standardize)

    limit = run(0.1).limit
    cost = run(share * limit).history.cost
    assert cost[0] == pytest.approx((data.y**2).mean() / 2)
    assert (cost.diff()[1:] <= 1e-12).all()
    wild = run((1.2 + share) * limit)
    assert wild.status == "diverged"
    assert np.isfinite(wild.history).all(axis=None)


@seeded
@given(frames)
def test_three_routes_reach_one_fit(data):
    model = tr.linear_regression("y ~ .", data)
    assert_allclose(tr.normal_equation("y ~ .", data).theta, model.coef, atol=1e-8)
    assert_allclose(tr.gradient_descent("y ~ .", data, 0.4, 2000).coef, model.coef, atol=1e-6)
    assert model.sse + ((model.fitted - data.y.mean()) ** 2).sum() == pytest.approx(model.sst)
    assert model.leverage.sum() == pytest.approx(len(model.coef))


def test_many_blocks_of_rows_give_the_fit_of_all():
    data = frame(0, 5_000).sort_values("a")
    X = np.column_stack([np.ones(len(data)), data[["a", "b"]]])
    theta = np.linalg.lstsq(X, data.y, rcond=None)[0]
    assert_allclose(tr.linear_regression("y ~ a + b", data).predict(data), X @ theta)
    assert_allclose(tr.normal_equation("y ~ a + b", data).XtX, X.T @ X)


def test_mini_batches_approach_the_minimum_whether_or_not_x_is_kept(monkeypatch):
    kept = tr.gradient_descent("y ~ .", frame(0, 200), 0.02, 1000, batch_size=8)
    monkeypatch.setattr(descent, "MAX_KEPT", 0)
    assert_allclose(
        tr.gradient_descent("y ~ .", frame(0, 200), 0.02, 1000, batch_size=8).history, kept.history
    )
    assert kept.least_cost < kept.history.cost.iloc[-1] < 1.05 * kept.least_cost


def test_an_ensemble_is_the_sum_of_its_trees():
    data, test = frame(0, 200), frame(1, 50)
    forest, boosted = (method("y ~ .", data, 8, test=test) for method in (tr.random_forest, tr.boosting))
    each = np.array([tree.predict(data) for tree in forest.trees])
    assert_allclose(forest.predict(data), each.mean(axis=0))
    assert_allclose(boosted.predict(test), data.y.mean() + 0.1 * sum(t.predict(test) for t in boosted.trees))
    unseen = np.ma.array(each, mask=[member.drawn > 0 for member in forest.members]).mean(axis=0)
    assert forest.errors.oob_rmse[8] == pytest.approx(np.sqrt(((unseen - data.y.to_numpy()) ** 2).mean()))
    assert boosted.errors.test_rmse[8] == pytest.approx(((boosted.predict(test) - test.y) ** 2).mean() ** 0.5)


@pytest.mark.parametrize("name", ["linear_regression", "gradient_descent", "normal_equation", "stepwise"])
def test_the_design_matrix_is_never_whole_in_memory(name):
    data, function = frame(0, 60_000).assign(g=[f"c{i % 50}" for i in range(60_000)]), getattr(tr, name)
    function("y ~ a", data)  # imports are not counted
    tracemalloc.start()
    function("y ~ .", data).predict(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60_000 * 53 * 8


def with_gaps(data, seed, share=0.2):
    holes = np.random.default_rng(seed).random(data.shape) < share
    return data.mask(holes & (data.columns != "y")).dropna(thresh=2)


@pytest.mark.parametrize("target", ["y", "g"])
def test_a_tree_is_the_same_whether_its_features_are_sorted_together_or_apart(target, monkeypatch):
    data = with_gaps(frame(0, 1500), 0)
    together = tr.decision_tree(f"{target} ~ .", data, 0.0005, 6)
    monkeypatch.setattr(sorting, "BLOCK", 1)
    apart = tr.decision_tree(f"{target} ~ .", data, 0.0005, 6)
    assert together.n_leaves > 50
    assert together.nodes[["rule", "n"]].equals(apart.nodes[["rule", "n"]])


@seeded
@given(frames, seeds)
def test_trees_keep_rows_with_gaps_and_predict_every_row(data, seed):
    data = with_gaps(data, seed)
    new = pd.concat([data, data.head(1).assign(a=None, b=None, c=None, g=None)])
    for model in (tr.decision_tree("y ~ .", data), *(f("y ~ .", data, 3) for f in (tr.bagging, tr.boosting))):
        assert (model.n, model.predict(new).isna().sum()) == (len(data), 0)


def test_a_feature_that_the_tree_does_not_use_changes_no_prediction():
    data = frame(0, 200).assign(noise=1.0)
    tree = tr.decision_tree("y ~ .", data)
    assert tree.predict(data.assign(noise=None)).equals(tree.predict(data))


def test_a_copy_of_a_feature_stands_in_for_it_even_after_pruning():
    data = frame(0, 200).assign(opposite=lambda rows: -rows.a)
    tree = tr.decision_tree("y ~ a + opposite", data, cp=0.001).prune(0.02)
    assert tree.predict(data.assign(a=None)).equals(tree.predict(data))


def test_an_ensemble_on_rows_with_gaps_is_still_the_mean_of_its_trees():
    data = with_gaps(frame(0, 200), 0)
    forest = tr.random_forest("y ~ .", data, 6)
    assert_allclose(forest.predict(data), np.mean([tree.predict(data) for tree in forest.trees], axis=0))
