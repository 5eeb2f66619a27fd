"""Ensemble's numbers and claims, against its trees' own predictions combined with NumPy."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import teachreg as tr

from ..screen import Screen, assert_shows, numbers

ALONE = 4  # the steps that show single trees
TREES = 7
SHAPES = [(0, 40, "a", 1), (1, 90, "abc", 1e-6), (2, 25, "abcdef", 1e8)]


def sample(seed, n, features, scale=1):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({name: rng.normal(size=n).astype("float32").astype(float) for name in features})
    return data.assign(y=scale * (np.exp(data.a) + rng.normal(size=n)))


def rmse(errors):
    return np.sqrt(np.nanmean(np.square(errors)))


def each_tree(forest, data):
    return np.array([tree.predict(data) for tree in forest.trees])


def drawn(guesses, data):
    """With minsplit=2 a tree learns its sample by heart, so it is exact on those rows and no others."""
    return np.isclose(guesses, data.y, rtol=1e-12, atol=0)


def key(screen, words):
    (text,) = (text for text in screen.labels if f" {words}" in text and text[0] in "-—•")
    return text


def assert_tells(widget, errors, name, *details):
    """Each tree's sentence has its number, the `details` and the error; the key has every error."""
    error = errors[name]
    assert widget.n_steps == ALONE + len(error)
    for k, now in enumerate(error):
        screen = Screen(widget, ALONE + k)
        said = screen.sentence
        assert f"the {name} RMSE" in said.replace("The", "the")
        assert_shows(next(text for text in screen.labels if "combined" in text), k + 1)
        for words, values in errors.items():
            assert_shows(key(screen, words), values[k])
        if k == len(error) - 1:
            if "lowest" in said:
                assert_shows(said, k + 1, now, min(error), np.argmin(error) + 1)
            else:
                assert_shows(said, k + 1, now, error[0])
        elif "from" in said.split("RMSE")[1]:
            assert_shows(said, k + 1, *details, error[k - 1], now)
            before, after = numbers(said)[-2:]
            assert before != after and ("falls" if after < before else "rises") in said
        else:
            assert_shows(said, k + 1, *details, now)
            assert k == 0 or now == pytest.approx(error[k - 1], rel=1e-3)


@pytest.mark.parametrize(("seed", "n", "features", "scale"), SHAPES)
def test_the_single_trees(seed, n, features, scale):
    data = sample(seed, n, features, scale)
    widget = tr.Ensemble("y ~ .", data, trees=2, seed=seed, minsplit=2)
    guesses = each_tree(tr.bagging("y ~ .", data, ALONE, seed + 1, minsplit=2), data)
    seen = drawn(guesses, data)
    assert_shows(Screen(widget, 0).sentence, n, np.sum(~seen[0]))
    for k in range(1, ALONE):
        assert_shows(Screen(widget, k).sentence, rmse(guesses[k] - guesses[k - 1]))
        assert f"{k + 1} single trees, overlaid" in Screen(widget, k).labels
        assert not numbers(key(Screen(widget, k), "out-of-bag"))
    assert_shows(key(Screen(widget, 0), "one tree"), rmse((guesses - data.y.to_numpy())[~seen]))


@pytest.mark.parametrize("method", ["bagging", "random_forest"])
@pytest.mark.parametrize(("seed", "n", "features", "scale"), SHAPES)
def test_an_average_of_trees(method, seed, n, features, scale):
    data, test = sample(seed, n, features, scale), sample(seed + 10, 17, features, scale)
    widget = tr.Ensemble("y ~ .", data, method, TREES, seed, minsplit=2, test=test)
    guesses, new = each_tree(widget.result, data), each_tree(widget.result, test)
    unseen, so_far = pd.DataFrame(guesses).mask(drawn(guesses, data)), range(1, TREES + 1)
    errors = {
        "training": [rmse(data.y - guesses[:k].mean(axis=0)) for k in so_far],
        "out-of-bag": [rmse(data.y - unseen[:k].mean()) for k in so_far],
        "test": [rmse(test.y - new[:k].mean(axis=0)) for k in so_far],
    }
    offered = [len(features) // 3, len(features)] if method == "random_forest" and features != "a" else []
    assert_tells(widget, errors, "out-of-bag", *offered)
    assert f"{n} rows; 17 rows to test on" in Screen(widget, 0).everything


@pytest.mark.parametrize(("rate", "overfits"), [(0.05, False), (0.9, True)])
@pytest.mark.parametrize("scale", [1, 1e-4, 1e8])
def test_boosting(scale, rate, overfits):
    data, test = sample(3, 40, "a", scale), sample(4, 200, "a", scale)
    widget = tr.Ensemble("y ~ a", data, "boosting", 10, rate=rate, minsplit=2, maxdepth=2, test=test)
    theirs = GradientBoostingRegressor(learning_rate=rate, n_estimators=10, max_depth=2)
    theirs.fit(data[["a"]], data.y / scale)
    errors = {
        name: [rmse(rows.y - scale * guess) for guess in theirs.staged_predict(rows[["a"]])]
        for name, rows in {"training": data, "test": test}.items()
    }
    assert_tells(widget, errors, "test", rate)
    assert ("it was lowest" in Screen(widget, -1).sentence) == overfits


def test_boosting_counts_the_rows_that_it_holds_out():
    start = Screen(tr.Ensemble("y ~ a", sample(0, 40, "a"), "boosting", 2), 0)
    assert "40 rows; 10 rows to test on" in start.everything and "grown on 30 rows" in start.sentence


def test_trees_that_agree_are_not_called_different():
    data = pd.DataFrame({"x": [0, 1] * 30, "y": [0.1, 0.7] * 30})
    widget = tr.Ensemble("y ~ x", data, "bagging", 5)
    assert all("predicts the same y" in Screen(widget, k).sentence for k in range(1, ALONE))
    assert all(Screen(widget, ALONE + k).sentence.endswith("RMSE is 0.") for k in range(4))
    assert_shows(key(Screen(widget, 0), "one tree"), 0)
    assert "e−" not in Screen(widget, -1).everything


def test_a_sample_that_holds_every_row_is_told_as_it_is():
    data, met = pd.DataFrame({"x": [0, 1], "y": [1.0, 5.0]}), set()
    for seed in range(16):
        widget = tr.Ensemble("y ~ x", data, "bagging", 2, seed, minsplit=2)
        alone = drawn(each_tree(tr.bagging("y ~ x", data, ALONE, seed + 1, minsplit=2), data), data)
        first = drawn(each_tree(widget.result, data), data)[0]
        assert ("never" in Screen(widget, 0).sentence) != alone[0].all()
        assert ("on unseen rows" in Screen(widget, 0).everything) != alone.all()
        assert ("No row is out of bag" in Screen(widget, ALONE).sentence) == first.all()
        met |= {name for name, rows in [("one", alone[0]), ("all", alone), ("first", first)] if rows.all()}
    assert met == {"one", "all", "first"}


def test_the_default_minsplit_is_not_blamed_on_the_user():
    assert tr.Ensemble("y ~ a", sample(0, 4, "a"), trees=2).n_steps == ALONE + 2


# Rows with gaps


@pytest.mark.parametrize("method", ["bagging", "random_forest", "boosting"])
@pytest.mark.parametrize(
    ("name", "target", "features"),
    [
        ("cars", "mpg", ["horsepower"]),
        ("cars", "mpg", ["horsepower", "weight", "origin"]),
        ("penguins", "body_mass_g", ["sex"]),
        ("penguins", "year", ["bill_length_mm"]),
        ("penguins", "year", ["bill_length_mm", "sex"]),
        ("penguins", "body_mass_g", ["flipper_length_mm", "sex", "species"]),
    ],
)
def test_a_row_needs_only_its_target_and_one_feature(name, target, features, method):
    data = getattr(tr.datasets, name)().reset_index(drop=True)
    kept = data[data[target].notna() & data[features].notna().any(axis=1)]
    with_gaps = kept[features].isna().any(axis=1).sum()
    assert len(kept) < len(data) if len(features) == 1 else with_gaps > 0

    widget = tr.Ensemble(f"{target} ~ {' + '.join(features)}", data, method, 3, test=0)
    result, end = widget.result, Screen(widget, -1)
    assert result.n == len(kept) and result.predict(data).notna().all()
    assert_shows(key(end, "training"), rmse(kept[target] - result.predict(kept)))
    assert f"grown on {len(kept)} rows" in Screen(widget, 0).sentence
    for text in Screen(widget, 0).sentence, repr(result):
        assert re.findall(r"(\d+) rows lack a feature", text) == ([str(with_gaps)] if with_gaps else [])
    for step in range(widget.n_steps):
        paths = " ".join(path.attributes.get("d", "") for path in Screen(widget, step).find("path"))
        assert "nan" not in paths and "nan" not in Screen(widget, step).everything


@pytest.mark.parametrize("method", ["bagging", "boosting"])
@pytest.mark.parametrize("high", [True, False])
def test_a_row_with_a_gap_follows_the_majority(method, high):
    x = np.repeat([0.0, 1.0, np.nan], [20, 70, 10] if high else [70, 20, 10])
    data = pd.DataFrame({"x": x, "flat": 1, "y": np.nan_to_num(10 * x, nan=5)})
    widget = tr.Ensemble("y ~ .", data, method, 5, maxdepth=1, test=data.tail(10))
    predicted = widget.result.predict(data)
    assert predicted.nunique() == 2 and predicted.iloc[-1] == (predicted.max() if high else predicted.min())
    assert "10 rows to test on" in Screen(widget, 0).everything
    assert_shows(key(Screen(widget, -1), "test"), abs(5 - predicted.iloc[-1]))
