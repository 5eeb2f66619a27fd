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
    (text,) = (text for text in screen.labels if text.startswith(words))
    return text


def apart_from_the_observation(screen):
    return " ".join(part for part in re.split(r"(?<=\.) ", screen.sentence) if "observation" not in part)


def assert_tells(widget, errors, name, *details):
    """Each tree's sentence has its number, the `details` and the error; the key has every error."""
    error = errors[name]
    assert widget.n_steps == ALONE + len(error)
    for k, now in enumerate(error):
        screen = Screen(widget, ALONE + k)
        said = apart_from_the_observation(screen)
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
    assert_shows(Screen(widget, 0).sentence, n, np.sum(~seen[0]), ...)
    for k in range(1, ALONE):
        assert_shows(Screen(widget, k).sentence, rmse(guesses[k] - guesses[k - 1]), ...)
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


# The forest, and one observation

METHODS = ["bagging", "random_forest", "boosting"]


def marks(screen, look):
    found = [*screen.find("path"), *screen.find("circle")]
    classes = " ".join(f"tr-{name}" for name in look.split("."))
    return [mark.attributes for mark in found if mark.attributes.get("class") == classes]


def coordinates(text):
    return np.array(re.findall(r"-?[\d.]+", text), float)


def points(path):
    return coordinates(path.replace("h0", "")).reshape(-1, 2)


def about_the_observation(screen):
    (said,) = (part for part in re.split(r"(?<=\.) ", screen.sentence) if "observation" in part)
    return said


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("seed", "n", "features", "scale"), SHAPES)
def test_each_trees_prediction_and_what_they_come_to(method, seed, n, features, scale):
    data, row = sample(seed, n, features, scale), sample(seed + 5, 1, features, scale)
    widget = tr.Ensemble("y ~ .", data, method, TREES, seed, rate=0.3, test=0, observation=row.iloc[0])
    own, counts = each_tree(widget.result, row)[:, 0], np.arange(1, TREES + 1)
    together = data.y.mean() + 0.3 * own.cumsum() if method == "boosting" else own.cumsum() / counts
    for k in range(TREES):
        screen = Screen(widget, ALONE + k)
        told = [own[k], together[k]] if k or method == "boosting" else [own[k]]
        assert_shows(about_the_observation(screen), *(told if k < TREES - 1 else [together[k]]))
        assert_shows(key(screen, "predicts"), own[k])
        assert_shows(key(screen, "actual:"), row.y[0])
        assert_shows(key(screen, ("the mean +", "mean of", "1 tree:")), k + 1, together[k])
        assert screen.in_front[0] == f"Tree {k + 1} of {TREES}"
    if method == "boosting":
        assert_shows(key(screen, "the mean:"), data.y.mean())
    for k, alone in enumerate(each_tree(tr.bagging("y ~ .", data, ALONE, seed + 1), row)[:, 0]):
        assert_shows(about_the_observation(Screen(widget, k)), alone)


def test_a_dot_lies_at_each_trees_prediction_and_none_hides_another():
    data, row = sample(0, 80, "abc"), sample(1, 1, "abc")
    widget = tr.Ensemble("y ~ .", data, trees=30, observation=row.iloc[0])
    for trees in (2, 30):
        screen, own = Screen(widget, ALONE + trees - 1), each_tree(widget.result, row)[:trees, 0]
        (earlier,) = (mark["d"] for mark in marks(screen, "dots.model") if "style" in mark)
        (newest,) = (mark["transform"] for mark in marks(screen, "mark.yours.glide") if mark["opacity"])
        dots = np.vstack([points(earlier), points(newest)])
        actual = coordinates(marks(screen, "line.dashed.data")[0]["d"])[0]
        mean = coordinates(marks(screen, "line.model.glide")[0]["transform"])[0]
        values, pixels = [*own, own.mean(), row.y[0]], [*dots[:, 0], mean, actual]
        slope, start = np.polyfit(values, pixels, 1)
        assert slope > 0 and pixels == pytest.approx(start + slope * np.array(values), abs=0.11)
    apart = np.linalg.norm(dots[:, None] - dots, axis=2)[np.triu_indices(30, 1)]
    assert apart.min() > 4


def test_boostings_stairs_add_up_from_the_mean():
    data, row = sample(0, 80, "abc"), sample(1, 1, "abc")
    widget = tr.Ensemble("y ~ .", data, "boosting", 9, rate=0.4, test=0, observation=row.iloc[0])
    screen = Screen(widget, -1)
    (path,) = (mark["d"] for mark in marks(screen, "line.model") if "style" in mark)
    _, starts, ends = coordinates(path).reshape(-1, 3).T
    actual, mean = (
        coordinates(marks(screen, f"line.{line}.dashed")[0]["d"])[1] for line in ("data", "baseline")
    )
    assert starts.tolist() == [mean, *ends[:-1]]
    unit = (actual - mean) / (row.y[0] - data.y.mean())
    assert ends - starts == pytest.approx(unit * 0.4 * each_tree(widget.result, row)[:, 0], abs=0.3)


def passes(question, rows):
    name, sign, value = question.split(" ", 2)
    if sign == "<":
        return rows[name] < float(value.replace("−", "-"))
    return rows[name] <= value if sign == "≤" else rows[name].isin(value.split(", "))


@pytest.mark.parametrize("method", METHODS)
def test_the_questions_as_written_lead_to_the_trees_leaves_and_along_the_lit_path(method):
    data, rng = sample(0, 120, "ab"), np.random.default_rng(0)
    data["g"] = rng.choice([*"pqrs"], 120)
    data["size"] = pd.Categorical.from_codes(rng.integers(4, size=120), [*"SMLX"], ordered=True)
    data["y"] += 1.5 * data.g.map({"p": 0, "q": 2, "r": 1, "s": 3}) + 1.5 * data["size"].cat.codes
    widget, signs = tr.Ensemble("y ~ .", data, method, 12, maxdepth=2, rate=0.5, test=0), set()
    for row in range(5):
        widget.observation = data.iloc[row]
        for k, predicted in enumerate(each_tree(widget.result, data)):
            screen = Screen(widget, ALONE + k)
            asked = [text for text in screen.labels if re.fullmatch(r"\w+ [<=≤] .*", text)]
            assert len(asked) == len(set(predicted)) - 1
            if len(asked) < 3:
                continue
            root, left, right = asked
            first = passes(root, data)
            second = np.where(first, passes(left, data), passes(right, data))
            leaves = pd.Series(predicted).groupby(2 * first + second)
            assert leaves.nunique().tolist() == [1] * 4
            for look in ("line.thick.yours", "yours"):  # in the large tree, and in its small one
                across = points(marks(screen, look)[0]["d"].split("M")[-1])[:, 0]
                assert (np.diff(across) < 0).tolist() == [first[row], second[row]]
            signs |= {question.split()[1] for question in asked}
    assert signs == {*"<=≤"}


@pytest.mark.parametrize("trees", [1, 7, 500])
def test_a_tree_joins_the_forest_at_each_step(trees):
    widget = tr.Ensemble("y ~ .", sample(0, 30, "abc"), trees=trees, maxdepth=2)
    for grown in {1, (trees + 1) // 2, trees}:
        glyphs = [mark for mark in marks(Screen(widget, ALONE + grown - 1), "glide") if mark["opacity"]]
        assert len({mark["transform"] for mark in glyphs}) == len(glyphs) == grown
    for glyph, tree in zip(glyphs[:20], widget.result.trees, strict=False):
        assert glyph["d"].count("M") == tree.n_leaves - 1
    assert len({glyph["d"] for glyph in glyphs}) > trees / 2


@pytest.mark.parametrize(("method", "kind"), [("bagging", "Training"), ("boosting", "Test")])
def test_the_rows_on_offer_are_named_and_run_from_high_to_low(method, kind):
    data = sample(0, 60, "ab").set_axis(range(100, 160))
    widget, targets = tr.Ensemble("y ~ .", data, method, 3), []
    for k in range(3):
        screen = Screen(widget, -1, row=k)
        caption = key(screen, f"{kind} row")
        label = int(numbers(caption)[0])
        assert label in (widget.result.test or widget.result.train).index
        for name in "ab":
            assert_shows(re.search(rf"{name}\s=\s(\S+)", caption)[1], data[name][label])
        assert_shows(key(screen, "actual:"), data.y[label])
        assert_shows(about_the_observation(screen), widget.result.predict(data)[label])
        targets.append(data.y[label])
    assert targets[0] > targets[1] > targets[2]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("given", [{"a": 0.5, "b": None}, {"a": None, "b": None, "y": None}])
def test_an_observation_may_lack_values_and_grows_no_new_trees(method, given):
    widget = tr.Ensemble("y ~ .", sample(0, 60, "ab"), method, 3)
    before, widget.observation = widget.result, given
    end = Screen(widget, -1)
    assert widget.result is before and "actual:" not in end.everything
    assert "b\xa0=\xa0?" in key(end, "Yours")
    assert_shows(about_the_observation(end), before.predict(pd.DataFrame([given]))[0])
    widget.trees = 4
    assert len(widget.result.trees) == 4


def test_the_step_chooses_the_tabs():
    widget = tr.Ensemble("y ~ a", sample(0, 40, "a"), "boosting", 3)
    assert [Screen(widget, step).in_front[1:] for step in (0, ALONE, ALONE + 1, -1)] == [
        ["Sample", "All rows"],
        ["Residuals", "All rows"],
        ["One observation", "All rows"],
        ["One observation", "Error"],
    ]
