"""Best subsets and Mallows' Cp, against R (reference/subsets.R) and against fitting every subset afresh."""

import json
import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr

from .test_against_r import frames as frames
from .test_inputs import BASE, columns

R = json.loads((Path(__file__).parent / "reference" / "subsets.json").read_text(encoding="utf-8"))
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def cases(kind):
    return pytest.mark.parametrize(
        "case", R[kind], ids=lambda case: f"{case['data']} {case.get('direction', '')}"
    )


def run(case, frames, direction, criterion):
    data = pd.DataFrame(R["twenty"]) if case["data"] == "twenty" else frames[case["data"]]
    return tr.stepwise(case["formula"], data, direction, criterion)


def terms(features):
    return [set(text.split(" + ")) for text in features]


@cases("leaps")
@pytest.mark.parametrize("criterion", ["cp", "bic"])
def test_the_three_best_of_each_size_are_those_of_leaps(case, criterion, frames):
    found = run(case, frames, "exhaustive", criterion)
    ours = found.history.query("terms > 0 and rank <= 3")
    assert terms(ours.features) == list(map(set, case["terms"]))
    assert_allclose(ours[["r2", "adj_r2"]].T, [case["r2"], case["adj_r2"]], rtol=1e-8)
    # leaps measures BIC from n log(SST / n), and step() from 0.
    origin = found.rounds.bic[0] - np.log(found.n) if criterion == "bic" else 0
    assert_allclose(ours[criterion] - origin, case[criterion], rtol=1e-7)
    assert set(found.selected) == set(case["terms"][np.argmin(case[criterion])])
    assert terms(found.rounds.query("chosen").features) == [set(found.selected)]


@cases("lm")
def test_a_category_is_one_term_and_an_interaction_keeps_its_parts(case, frames):
    found = run(case, frames, "exhaustive", "cp").rounds[1:]
    assert terms(found.features) == [set(size["terms"]) for size in case["sizes"]]
    assert_allclose(found.cp, [size["cp"] for size in case["sizes"]], rtol=1e-8)


@cases("step")
def test_cp_takes_the_path_of_step_with_a_scale(case, frames):
    found = run(case, frames, case["direction"], "cp")
    assert found.selected == case["terms"]
    assert_allclose(found.rounds.cp, case["cp"], rtol=1e-8)


def awkward(seed, n):
    """Copies, a sum, a constant, nested categories, and scales far apart."""
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(size=(3, n))
    fine = np.resize(np.arange(6), n)
    data = {"a": a * 1e-8, "copy": 3 * a, "b": b + 1e4, "sum": a + b, "one": 1.0, "c": c}
    data |= {"fine": pd.Categorical(fine), "coarse": pd.Categorical(fine // 2)}
    return pd.DataFrame(data).assign(y=a - b + (fine > 3) + rng.normal(size=n))


@pytest.mark.parametrize(("seed", "n"), [(0, 200), (1, 30), (2, 9), (3, 7)])
def test_awkward_columns_give_what_fresh_fits_give(seed, n):
    data = awkward(seed, n)
    blocks = {name: pd.get_dummies(data[[name]]).to_numpy(float) for name in data.columns[:-1]}
    blocks = {name: (X - X.mean(axis=0)) / (X.std() or 1) for name, X in blocks.items()}
    y, best = data.y - data.y.mean(), {}
    for size in range(1, len(blocks) + 1):
        for names in combinations(blocks, size):
            X = np.column_stack([blocks[name] for name in names])
            theta, _, p, _ = np.linalg.lstsq(X, y, rcond=1e-9)
            if n - p - 1 > 0:
                bic = n * np.log(np.sum((y - X @ theta) ** 2) / n) + np.log(n) * (p + 1)
                best[size] = min(bic, best.get(size, np.inf))
    found = tr.stepwise("y ~ .", data, "exhaustive", "bic")
    assert found.rounds.bic[1:].to_dict() == pytest.approx(best)
    assert found.model.adj_r2 == pytest.approx(found.rounds.adj_r2[len(found.selected)])


@pytest.mark.parametrize("direction", ["exhaustive", "forward", "both"])
def test_rounding_error_never_lets_a_copy_in(direction):
    for seed in range(4):
        data = awkward(seed, 50_000)[["a", "copy", "b", "sum", "y"]]
        assert len(tr.stepwise("y ~ .", data, direction, "cp").selected) == 2


def test_an_exact_fit_is_chosen_at_its_smallest():
    data = columns(7, 40)
    for criterion in ("adj_r2", "aic"):
        found = tr.stepwise("y ~ .", data.assign(y=data.v2 - data.v5), "exhaustive", criterion)
        assert found.selected == ["v2", "v5"]


def test_the_order_of_rows_and_columns_changes_nothing():
    data = columns(13, 50)
    found, shuffled = (tr.stepwise("v0 ~ .", rows, "exhaustive") for rows in (data, data.iloc[::-1, ::-1]))
    assert terms(found.history.features) == terms(shuffled.history.features)
    assert_allclose(found.history.adj_r2, shuffled.history.adj_r2)


def test_test_rows_are_scored_and_play_no_part_in_the_choice():
    train, test = BASE[:30], BASE[30:]
    found = tr.stepwise("y ~ .", train, "exhaustive", test=test)
    assert found.rounds.drop(columns="test_rmse").equals(tr.stepwise("y ~ .", train, "exhaustive").rounds)
    for row in found.rounds.itertuples():
        errors = test.y - tr.linear_regression(f"y ~ {row.features}", train).predict(test)
        assert row.test_rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_it_is_a_model_to_cross_validate_and_to_pickle():
    def best_subset(formula, data):
        return tr.stepwise(formula, data, "exhaustive")

    means = tr.cross_validate("y ~ .", BASE, {"best": best_subset, "all": tr.linear_regression}, 3).mean
    assert means["best"] == pytest.approx(means["all"])  # every feature matters
    found = best_subset("y ~ .", BASE)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)
