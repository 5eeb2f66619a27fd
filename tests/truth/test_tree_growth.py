"""Every number and claim in TreeGrowth, against a plain search of every cut; and what its quiz keeps back."""

import json
import operator
import re
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.models.tree_search import Stop

from ..screen import Screen, assert_shows, numbers, rounds_to

SIGNS = {"<": operator.lt, "≥": operator.ge, ">=": operator.ge, "≤": operator.le, ">": operator.gt}
SIZES = ["XS", "S", "M", "L", "XL"]
SEARCHED = ["no cut", "no gain", "gain ≤ cp"]  # the labels of leaves whose cuts were tried


def passes(rows, rule):
    """Which rows pass a rule, read as a student would type it."""
    name, sign, text = re.fullmatch(r"([\w.]+) ?(>=|[<≥≤>=]) ?(.*)", rule).groups()
    column = rows[name]
    if sign == "=":
        return column.isin(re.split(", ?", text))
    if column.dtype.kind == "M":
        return SIGNS[sign](column, pd.Timestamp(text))
    return SIGNS[sign](column, text if column.dtype == "category" else float(numbers(text)[0]))


def rows_of(tree, data):
    """Each node's rows, found by following the printed rules."""
    found = {1: data}
    for node in tree.nodes[1:].itertuples():
        above = found[node.Index // 2]
        found[node.Index] = above[passes(above, node.rule)]
        assert len(found[node.Index]) == node.n, node.rule
    return found


def impurity(y):
    y = np.asarray(y)
    if y.dtype.kind == "f":
        return len(y) * np.var(y - y[0])
    return len(y) - (np.unique(y, return_counts=True)[1] ** 2).sum() / len(y)


def risk(y):
    return impurity(y) if y.dtype.kind == "f" else len(y) - y.value_counts().max()


def after(y, yes, measure=impurity):
    return measure(y[yes]) + measure(y[~yes])


def allowed_cuts(column, minbucket):
    values = list(column.sort_values().unique())
    if column.name == "kind":
        subsets = (some for size in range(1, len(values)) for some in combinations(values, size))
        cuts = [column.isin(some).to_numpy() for some in subsets]
    else:
        x = column.cat.codes.to_numpy() if column.dtype == "category" else column.to_numpy()
        cuts = [x < value for value in np.unique(x)[1:]]
    return [yes for yes in cuts if minbucket <= yes.sum() <= len(yes) - minbucket]


def best_cut(rows, names, minbucket):
    """The least impurity that a cut leaves, and that cut. A tie goes to the first."""
    y = rows.y.to_numpy()
    tried = [(after(y, yes), yes) for name in names for yes in allowed_cuts(rows[name], minbucket)]
    least = min((left for left, _ in tried), default=None)
    return next(((least, yes) for left, yes in tried if left <= least + 1e-11 * impurity(y)), (None, None))


def sample(seed, n=90, scale=1.0, classes=0, signal=1.0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"a": rng.lognormal(0, 3, n), "b": rng.integers(0, 8, n) * 1.0})
    y = signal * (np.sin(np.log(data.a)) + data.b / 4) + rng.normal(0, 0.6, n)
    return data.assign(y=np.array(list("pqr"))[pd.qcut(y, classes, labels=False)] if classes else scale * y)


def with_categories(seed):
    rng = np.random.default_rng(seed)
    size, kind = rng.integers(0, 5, 80), rng.integers(0, 4, 80)
    columns = {"size": pd.Categorical.from_codes(size, SIZES, True), "kind": np.array(list("wxyz"))[kind]}
    return pd.DataFrame(columns | {"y": size % 3 + kind % 2 + rng.normal(0, 0.3, 80)})


CASES = {
    "plain": (sample(0), {}),
    "tiny": (sample(1, scale=1e-9), {"maxdepth": 2, "minsplit": 6}),
    "huge": (sample(2, scale=1e9), {"cp": 0.04, "minsplit": 10}),
    "no relation": (sample(3, signal=0), {"cp": 0.03, "minsplit": 8}),
    "big buckets": (sample(4), {"minsplit": 4, "minbucket": 20}),
    "two classes": (sample(5, classes=2), {"minsplit": 8, "cp": 0.03}),
    "three classes": (sample(6, classes=3), {"minsplit": 8, "cp": 0.02}),
    "exact": (sample(7).assign(y=lambda d: 0.1 * (d.b > 3) + 0.7 * (d.a > 1)), {"minsplit": 2}),
    "categories": (with_categories(8), {"minsplit": 2, "cp": 0.005}),
    "a stump's root": (sample(9), {"maxdepth": 0}),
    "one short of maxdepth": (sample(10), {"maxdepth": 1, "cp": 0.9}),
    "no gain": (pd.DataFrame({"a": [0.0, 0, 1, 1] * 10, "y": [1.0, -1] * 20}), {}),
    "skipped": (sample(22, classes=3, signal=0), {"cp": 0.03, "minsplit": 6}),
}


@cache
def case(name):
    data, options = CASES[name]
    widget = tr.TreeGrowth("y ~ .", data, **options)
    return widget, rows_of(widget.result, data), list(data.columns.drop("y"))


def visits(name):
    """The step, number and rows of each node."""
    _, rows, _ = case(name)
    return [(step, number, rows[number]) for step, number in enumerate(sorted(rows), 1)]


def reading(screen):
    return slider(screen, "Threshold")["aria-valuetext"]


def the_tree(screen):
    (tree,) = (box for box in screen.find("div") if box.attributes.get("aria-label") == "The tree")
    return tree


def tree_labels(screen):
    return [label.children[0] for label in screen.find("text", the_tree(screen))]


def slider(screen, name):
    return next(box.attributes for box in screen.find("input") if box.attributes.get("aria-label") == name)


@pytest.mark.parametrize("name", CASES)
def test_the_first_and_last_sentences(name):
    widget, rows, _ = case(name)
    y, leaves = rows[1].y, [rows[k].y for k in rows if 2 * k not in rows]
    first, last, left = Screen(widget, 0).sentence, Screen(widget, -1).sentence, sum(map(risk, leaves))
    if y.dtype.kind != "f":
        assert f"commonest class, {y.mode()[0]}," in first
        assert_shows(first, len(y), risk(y))
        assert_shows(last, len(leaves), left, len(y), risk(y))
    else:
        assert_shows(first, len(y), y.mean(), risk(y))
        assert_shows(last, *([len(leaves), left, risk(y)] if len(leaves) > 1 else [1]))


@pytest.mark.parametrize("name", CASES)
def test_a_split_is_the_allowed_cut_that_lowers_the_deviance_most(name):
    widget, nodes, features = case(name)
    rules = widget.result.rules
    for step, number, rows in visits(name):
        said = Screen(widget, step).sentence
        assert ("splits on" in said) == (2 * number in nodes)
        if 2 * number in nodes:
            rule, rest = re.fullmatch(rf"Node {number} splits on (.*) \((yes for .*)", said).groups()
            yes, least = passes(rows, rule), best_cut(rows, features, rules.minbucket)[0]
            assert after(rows.y, yes) == pytest.approx(least, rel=1e-9, abs=0)
            assert_shows(rest, yes.sum(), (~yes).sum(), impurity(rows.y), least)
            weak = risk(rows.y) - after(rows.y, yes, risk) <= rules.cp * risk(nodes[1].y)
            assert ("Alone it would not pay" in said) == weak


def reason_to_stop(number, rows, features, tree, root):
    """The label under a leaf, words of its sentence, and that sentence's numbers."""
    rules = tree.rules
    least, yes = best_cut(rows, features, rules.minbucket)
    if rows.y.nunique() == 1:
        return "pure", "rows have the same", []
    if len(rows) < rules.minsplit:
        return f"n < {rules.minsplit}", "needs minsplit", [len(rows), rules.minsplit]
    if number >= 2**rules.maxdepth:
        return "maxdepth", "which is maxdepth", [int(np.log2(number))]
    price = rules.cp * root
    if risk(rows.y) <= price:
        return "low error", "no split could pay", [price, rules.cp, root, risk(rows.y)]
    if tree.stop(number) == Stop.CP:
        return "skipped", "rpart tries none here", [price, rules.cp, root]
    if least is None:
        return "no cut", "No threshold leaves minbucket", [rules.minbucket]
    if least == impurity(rows.y):
        return "no gain", "No allowed cut gains anything", []
    gain = risk(rows.y) - after(rows.y, yes, risk)  # the splits below the first can only add to it
    assert gain * (1 - 1e-9) <= tree.strength(number) <= price
    return "gain ≤ cp", "so it was cut off", [price, rules.cp, root, tree.strength(number)]


def test_every_reason_for_stopping():
    seen = set()
    for name in CASES:
        widget, nodes, features = case(name)
        for step, number, rows in visits(name):
            if 2 * number in nodes:
                continue
            screen, y = Screen(widget, step), rows.y
            label, words, values = reason_to_stop(number, rows, features, widget.result, risk(nodes[1].y))
            assert ("No cut was tried in this node." in screen.labels) != (label in SEARCHED)
            assert words in screen.sentence
            assert tree_labels(screen).count(label) == tree_labels(Screen(widget, step - 1)).count(label) + 1
            if y.dtype.kind == "f":
                assert_shows(screen.sentence, number, y.mean(), *values)
            else:
                assert f"predicts {y.mode()[0]} " in screen.sentence
                assert_shows(screen.sentence, number, len(y) - risk(y), len(y), *values)
            seen.add("n <" if label.startswith("n <") else label)
    assert seen == {"pure", "n <", "maxdepth", "low error", "skipped", *SEARCHED}


@pytest.mark.parametrize("name", CASES)
def test_each_features_best_cut_and_every_reading(name):
    widget, _, features = case(name)
    for step, number, rows in visits(name)[:3]:
        labels = Screen(widget, step).labels
        if widget.result.stop(number) not in (Stop.NONE, Stop.NO_GAIN, Stop.PRUNED):
            assert reading(Screen(widget, step)) == "No cut was tried in this node"
            continue
        assert_shows(next(text for text in labels if text.startswith("no split")), impurity(rows.y))
        for j, feature in enumerate(features):
            least = best_cut(rows, [feature], widget.result.rules.minbucket)[0]
            score = next(b for a, b in pairwise(labels) if a == feature and is_score(b))
            if least is None:
                assert score == "no cut"
                continue
            assert_shows(score, least)
            screen = Screen(widget, step, feature=j)
            assert_shows(reading(screen).partition(": ")[2], least)
            for k in range(0, slider(screen, "Threshold")["max"] + 1, 5):
                rule, left = reading(Screen(widget, step, feature=j, cut=k)).split(": ")
                assert_shows(left, after(rows.y, passes(rows, rule)))


def is_score(text):
    return re.fullmatch(r"(✓ )?[\d,.e−]+|no cut", text)


@pytest.mark.parametrize("name", CASES)
def test_each_box_and_its_tooltip(name):
    widget, nodes, _ = case(name)
    screen = Screen(widget, -1)
    boxes = {g.attributes["data-link"]: g for g in screen.find("g") if "data-link" in g.attributes}
    assert len(boxes) == len(nodes)
    for number, rows in nodes.items():
        box, y = boxes[f"node{number}"], rows.y
        text = " ; ".join(label.children[0] for label in screen.find("text", box))
        tooltip = screen.find("title", box)[0].children[0].partition("; ")[2]
        errors = [risk(y)] if "·" in text else []  # only where the box has room
        if y.dtype.kind == "f":
            assert_shows(text, number, y.mean(), len(y), *errors)
            assert_shows(tooltip, len(y), y.mean(), risk(y))
        else:
            assert_shows(text, number, len(y), *errors)
            assert_shows(tooltip, len(y), *y.value_counts().sort_index())


def of_class(screen, tag, name, within=None):
    return [m for m in screen.find(tag, within) if f"tr-{name}" in m.attributes.get("class", "").split()]


def corner(mark):
    return [float(v) for v in re.findall(r"-?[\d.]+", mark.attributes["transform"])]


def cards(screen):
    linked = (g for g in screen.find("g") if "data-link" in g.attributes)
    return {int(g.attributes["data-link"].removeprefix("node")): corner(g) for g in linked}


@pytest.mark.parametrize("name", CASES)
def test_each_row_is_a_dot_under_the_leaf_that_holds_it_so_far(name):
    widget, nodes, _ = case(name)
    for step in range(widget.n_steps):
        screen = Screen(widget, step)
        leaves = {k: at for k, at in cards(screen).items() if 2 * k not in cards(screen)}
        piles = {k: [] for k in leaves}
        for dot in (dot.attributes for dot in of_class(screen, "circle", "flow")):
            above = [k for k, (_, y) in leaves.items() if 0 < dot["cy"] - y < 100]
            piles[min(above, key=lambda k: abs(leaves[k][0] - dot["cx"]))].append(dot)
        for number, pile in piles.items():
            y, every = nodes[number].y, nodes[1].y
            assert len({(dot["cx"], dot["cy"]) for dot in pile}) == len(pile) == len(y)
            if y.dtype.kind != "f":
                assert sorted("pqr"[int(dot["class"][-1])] for dot in pile) == sorted(y)
                continue
            reach = every.mean() + np.array([-2, 2]) * every.std(ddof=0)
            strength = np.interp(y, reach.clip(every.min(), every.max()), [0.2, 1])
            assert sorted(dot["fill-opacity"] for dot in pile) == pytest.approx(sorted(strength), abs=0.006)


@pytest.mark.parametrize("name", CASES)
def test_a_branch_is_as_wide_as_its_rows_and_crosses_no_words(name):
    widget, nodes, _ = case(name)
    screen = Screen(widget, -1)
    places, branches = cards(screen), of_class(screen, "path", "branch")
    tree = the_tree(screen)
    lines = [
        corner(t)[1] + t.attributes["y"] for t in screen.find("text", tree) if "transform" in t.attributes
    ]
    for number, branch in zip(sorted(nodes)[1:], branches, strict=True):
        _, top, *_, x, bottom = map(float, re.findall(r"[\d.]+", branch.attributes["d"]))
        assert x == places[number][0]
        width = max(1, 13 * len(nodes[number]) / len(nodes[1]))
        assert branch.attributes["stroke-width"] == pytest.approx(width, abs=0.006)
        assert all(line + 2 <= top or bottom <= line - 9 for line in lines)


@pytest.mark.parametrize("target", ["mpg", "origin"])
def test_a_curves_lowest_point_reads_right_on_both_axes(target):
    cars = tr.datasets.cars()
    rows = cars[["weight", "acceleration"]].assign(y=cars[target].astype(float if target == "mpg" else str))
    screen = Screen(tr.TreeGrowth("y ~ .", rows), 1)
    (curves,) = (svg for svg in screen.find("svg") if screen.find("polyline", svg))

    def read(labels, along, pixel):
        at = [(text.attributes[along], float(numbers(text.children[0])[0])) for text in labels]
        slope, intercept = np.polyfit(*zip(*at, strict=True), 1)
        return slope * pixel + intercept, 2 * abs(slope)

    levels = [t for t in of_class(screen, "text", "muted", curves) if t.attributes["text-anchor"] == "end"]
    plots = [g for g in screen.find("g", curves) if "data-set" in g.attributes]
    for name, plot in zip(["weight", "acceleration"], plots, strict=True):
        least, yes = best_cut(rows, [name], 7)
        x, y = corner(of_class(screen, "circle", "mark", plot)[0])
        threshold, error = read(of_class(screen, "text", "muted", plot), "x", x)
        assert threshold == pytest.approx((rows[name][yes].max() + rows[name][~yes].min()) / 2, abs=error)
        height, error = read(levels, "y", y + 3.5)  # a label's baseline is below its level
        assert height == pytest.approx(least, abs=error)
        assert bool(of_class(screen, "polyline", "chosen", plot)) == (name == "weight")


def test_the_best_three_features_have_axes_and_any_other_can_take_a_place():
    rows = tr.datasets.cars()[["year", "weight", "acceleration", "cylinders", "displacement", "mpg"]]
    rows = rows.rename(columns={"mpg": "y"})
    widget, names = tr.TreeGrowth("y ~ .", rows), list(rows)[:-1]
    ranked = sorted(names, key=lambda name: best_cut(rows, [name], 7)[0])

    def plotted(screen, picture):
        svg = [svg for svg in screen.find("svg") if screen.find("polyline", svg)][picture]
        return {text.children[0] for text in screen.find("text", svg)} & set(names)

    assert Screen(widget, 1).in_front == ["The tree", "Search in node 1"]
    assert plotted(Screen(widget, 1), 0) == set(ranked[:3])
    assert plotted(Screen(widget, 1, feature=names.index(ranked[4])), 0) == {*ranked[:2], ranked[4]}
    assert plotted(Screen(widget, 1), 1) == set(names)


def click_in_the_regions(widget, x, y):
    """Returns where the observation's mark then stands, in the axes' units."""
    planes = [json.loads(r.attributes.get("data-drag", "{}")) for r in Screen(widget, -1).find("rect")]
    (plane,) = (plane for plane in planes if plane.get("ask") == "point")
    widget.answer_point(plane | {"x": x, "y": y})
    screen = Screen(widget, -1)
    (mark,) = (m for m in of_class(screen, "circle", "yours") if "tr-mark" in m.attributes["class"])
    scales = zip(corner(mark), (plane["x"], plane["y"]), strict=True)
    return [low + (at - start) * (high - low) / (end - start) for at, (start, end, low, high) in scales]


def test_a_click_in_the_regions_traces_that_point():
    cars = tr.datasets.cars()
    widget = tr.TreeGrowth("mpg ~ weight + year", cars)
    assert click_in_the_regions(widget, 4901.234, 1981.2345) == pytest.approx([4900, 1981.23], rel=3e-4)
    assert widget.observation == {"weight": 4900, "year": 1981.23}  # no car is there
    assert_shows(
        caption(Screen(widget, -1)), cars.query("weight > 2764.5 and year > 1979").mpg.mean(), 5, ..., ...
    )

    widget = tr.TreeGrowth("mpg ~ weight", cars)
    heaviest = cars.query("weight > 3657.5").mpg.mean()
    assert click_in_the_regions(widget, 4000, 40) == pytest.approx([4000, heaviest], rel=2e-3)

    widget = tr.TreeGrowth("mpg ~ log(weight) + origin", cars)  # the nearest row stands in
    assert click_in_the_regions(widget, 7.7, 1.1) == pytest.approx([7.7, 1], abs=0.05)
    assert widget.observation["weight"] in set(cars.weight)


@pytest.mark.parametrize("name", ["days", "zoned", "ordered", "tiny", "huge", "offset"])
def test_a_click_gives_a_value_of_the_columns_own_kind(name):
    data = (
        pd.DataFrame({"x": FEATURES[name], "y": np.arange(60.0)}).sort_values("x").assign(y=np.arange(60.0))
    )
    widget = tr.TreeGrowth("y ~ x", data, maxdepth=1)
    for row, node in ((5, 2), (55, 3)):
        click_in_the_regions(widget, float(widget.result.design.features[0].x[row]), 0)
        assert f"in leaf {node}:" in caption(Screen(widget, -1))


def test_a_small_gain_shows_the_digits_that_fall():
    y = np.tile([-1.0, 1.0], 20) + 0.001 * (np.arange(40) >= 20)
    widget = tr.TreeGrowth("y ~ x", pd.DataFrame({"x": np.arange(40) // 20, "y": y}), cp=0)
    before, left = numbers(Screen(widget, 1).sentence)[-2:]
    assert before > left and rounds_to(impurity(y), before) and rounds_to(40, left)
    left, before = numbers(Screen(widget, -1).sentence)[-2:]
    assert before > left


def test_a_skewed_targets_small_means_do_not_read_zero():
    data = pd.DataFrame({"x": np.arange(60), "y": np.repeat([0.003, 0.04, 5000], 20)})
    widget = tr.TreeGrowth("y ~ x", data, cp=0)
    said = " ".join(Screen(widget, step).sentence for step in range(widget.n_steps))
    assert "predicts 0.003. " in said and "predicts 0.04. " in said


# Thresholds

RNG = np.random.default_rng(11)
TICKS = np.cumsum(RNG.integers(1, 4, 60))
START = pd.Timestamp("2024-02-27 23:59:30")
FEATURES = {
    "skewed": RNG.lognormal(0, 6, 60),
    "skewed and negative": -RNG.lognormal(0, 6, 60),
    "tiny": RNG.normal(0, 1e-12, 60),
    "huge": RNG.normal(0, 1e20, 60),
    "offset": 1e9 + TICKS,
    "offset with decimals": 12_345 + TICKS / 1000,
    "neighbouring floats": 1 + np.arange(60) * 2.0**-52,
    "days": START.normalize() + pd.to_timedelta(TICKS, "D"),
    "hours": START + pd.to_timedelta(TICKS, "h"),
    "seconds": START + pd.to_timedelta(TICKS, "s"),
    "milliseconds": START + pd.to_timedelta(TICKS, "ms"),
    "zoned": (START + pd.to_timedelta(TICKS, "h")).tz_localize("Asia/Tokyo"),
    "ordered": pd.Categorical.from_codes(np.arange(60) // 2, [f"L{k}" for k in range(30)], True),
}


@pytest.mark.parametrize("name", FEATURES)
def test_a_shown_threshold_parts_the_rows_as_the_real_one_does(name):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": FEATURES[name], "z": rng.normal(size=60), "y": rng.normal(size=60)})
    options = {"cp": 0, "minsplit": 8, "minbucket": 2}
    widget = tr.TreeGrowth("y ~ x + z", data, **options)
    nodes = rows_of(widget.result, data)  # this checks the printed rules
    assert all(rule in repr(widget.result) for rule in widget.result.nodes.rule)
    diagrams = Screen(widget, -1), Screen(tr.TreePruning("y ~ x + z", data, folds=2, **options), 0)
    written = [diagram.everything.split("\n") for diagram in diagrams]
    for step, number in enumerate(sorted(nodes), 1):
        if 2 * number in nodes:
            rule = re.search(r"splits on (.*) \(yes", (screen := Screen(widget, step)).sentence)[1]
            yes = nodes[number].index[passes(nodes[number], rule)]
            assert yes.equals(nodes[2 * number].index) or yes.equals(nodes[2 * number + 1].index), rule
            assert reading(screen).startswith(f"{rule}: ")
            assert all(rule[2:] in lines for lines in written)
    for k in range(0, slider(Screen(widget, 1, feature=0), "Threshold")["max"] + 1, 4):
        rule, left = reading(Screen(widget, 1, feature=0, cut=k)).split(": ")
        assert_shows(left, after(data.y, passes(data, rule)))


@pytest.mark.parametrize(
    ("low", "high", "shown", "printed"),
    [
        (2755, 2774, "2764.5", "2764.5"),
        (1978, 1979, "1978.5", "1978.5"),
        (0.002, 0.004, "0.003", "0.003"),
        (0.1234567, 0.2, "0.1617", "0.1617284"),
        (-0.3, 0.3, "0", "0"),
        (12_340, 12_341, "12,340.5", "12340.5"),
        (1e9 + 3, 1e9 + 4, "1,000,000,003.5", "1000000003.5"),
        (1e9, 2e9, "1.5e9", "1.5e+09"),
    ],
)
def test_a_threshold_is_short_and_near_the_midpoint(low, high, shown, printed):
    data = pd.DataFrame({"x": [low, high] * 10 + [1e12], "y": [0.0, 1] * 10 + [1]})
    widget = tr.TreeGrowth("y ~ x", data)
    assert f"x < {shown} (" in Screen(widget, 1).sentence
    assert widget.result.nodes.rule[2] == f"x< {printed}"


def caption(screen):
    return next(text for text in screen.labels if text.startswith("Your observation"))


@pytest.mark.parametrize("x", [0.1, 0.16171, 0.16173, 0.3])
def test_an_observation_passes_the_rules_that_its_caption_gives(x):
    data = pd.DataFrame({"x": [0.1234567, 0.2] * 10, "y": [3.0, 7] * 10})  # the diagram says 0.1617
    widget, row = tr.TreeGrowth("y ~ x", data, observation={"x": x}), pd.DataFrame({"x": [x]})
    prediction, rule = caption(Screen(widget, -1)).removesuffix(".").split(": ")
    assert passes(row, rule).all()
    assert_shows(prediction, *((3, 2) if x < 0.16172835 else (7, 3)))


# The quiz


def answered(widget, questions):
    """The axes that say that the first few questions have been answered."""
    return {axis: 1 for _, axis in sorted(widget.scene.gates.items())[:questions]}


def twins(features, n=32):
    """Two quizzes on the same features and the same targets, which other features explain in each."""
    rng = np.random.default_rng(3)
    data = pd.DataFrame({f"x{j}": rng.permutation(n) for j in range(features)})
    y = np.repeat([0.0, 1, 10, 12], n // 4)
    row = data.iloc[0]
    one, other = y[data.x0.to_numpy()], y[(data[f"x{features - 1}"].to_numpy() + n // 4) % n]
    return [
        tr.TreeGrowth("y ~ .", data.assign(y=y), minsplit=4, quiz=True, observation=row) for y in (one, other)
    ]


@pytest.mark.parametrize("features", [2, 9, 36])
def test_nothing_that_can_be_read_before_an_answer_depends_on_it(features):
    one, other = twins(features)
    assert one.result.nodes.variable[1] != other.result.nodes.variable[1]
    assert repr(one) == repr(other) and one.n_steps == other.n_steps
    for axes in [{}, *({"feature": j, "cut": k} for j in (0, features - 1) for k in range(0, 31, 5))]:
        a, b = Screen(one, 0, **axes), Screen(other, 0, **axes)
        assert a.everything == b.everything
        assert not any("disabled" in option.attributes for option in a.find("option"))
        assert slider(a, "Threshold") == slider(b, "Threshold")
        assert len(a.find("path")) == len(b.find("path"))
        assert the_tree(a) == the_tree(b)
    for widget in (one, other):
        assert widget._repr_mimebundle_()[1]["image/png"]["alt"] == repr(one)


def test_a_later_question_is_kept_as_well():
    """The trees agree at the root, and then split node 2 on different features."""
    rng = np.random.default_rng(0)
    half = {"b": rng.permutation(20), "c": rng.permutation(20)}
    data = pd.DataFrame({"a": np.repeat([0, 1], 20)} | {name: np.tile(x, 2) for name, x in half.items()})
    screens = []
    for name in "bc":
        y = np.where(data.a == 1, 9.0, data[name] >= 10)
        widget = tr.TreeGrowth("y ~ .", data.assign(y=y), 0, 4, quiz=True, observation=data.iloc[0])
        assert widget.result.nodes.variable[2] == name
        screens.append(Screen(widget, 2, **answered(widget, 1)))
        assert caption(screens[-1]) == "Your observation has reached node 2 so far: a < 0.5."
        assert "is predicted as" in caption(Screen(widget, -1, **answered(widget, 2)))
    assert screens[0].everything == screens[1].everything


def test_the_shape_of_the_tree_to_come_moves_nothing():
    """The same rows and the same first splits, in trees of three sizes."""
    cars = tr.datasets.cars()
    widgets = [tr.TreeGrowth("mpg ~ weight + year", cars, cp=cp, quiz=True) for cp in (0.04, 0.01, 0.001)]
    assert len({widget.result.n_leaves for widget in widgets}) == 3
    for answers, step in ((0, 0), (1, 1), (1, 2), (2, 3), (2, 4)):
        first, *others = (Screen(widget, step, **answered(widget, answers)) for widget in widgets)
        for other in others:
            assert the_tree(other) == the_tree(first)
            assert [place.share for place in other.scene.places] == [p.share for p in first.scene.places]


def test_the_places_of_later_nodes_wait_for_the_last_answer():
    def faint(screen):
        return [path for path in screen.find("path") if path.attributes.get("class") == "tr-shade"]

    widget = tr.TreeGrowth("y ~ .", sample(0), quiz=True)
    assert not faint(Screen(widget, 0))
    assert faint(Screen(widget, -1, **answered(widget, 7)))
    widget._axes = answered(widget, 7)
    assert f"{widget.result.n_leaves} leaves" in repr(widget)


def test_an_incomplete_observation_does_not_tell_which_features_matter():
    for widget in twins(3):
        with pytest.raises(ValueError, match="no value for x0, x1 and x2"):
            widget.observation = {}


def test_the_best_threshold_does_not_stand_out_among_those_on_offer():
    """With 400 cuts, each run of ten has one on offer, wherever the best may be."""
    x = np.arange(401)
    for best in (57, 333):
        widget = tr.TreeGrowth("y ~ x", pd.DataFrame({"x": x, "y": 1.0 * (x > best)}), minbucket=1, quiz=True)
        stops = slider(Screen(widget, 0), "Threshold")["max"] + 1
        offered = np.array([float(numbers(reading(Screen(widget, 0, cut=k)))[0]) for k in range(stops)])
        assert best + 0.5 in offered
        assert list(offered // 10) == list(range(40))
        assert len(set(offered % 10)) > 7


def test_among_many_features_those_on_offer_are_not_the_best():
    rng = np.random.default_rng(0)
    y = rng.normal(size=30)
    data = pd.DataFrame({f"x{j}": y + rng.normal(0, 0.1 if j % 2 else 9, 30) for j in range(72)})
    widget = tr.TreeGrowth("y ~ .", data.assign(y=y), maxdepth=1, quiz=True)
    screen = Screen(widget, 0)
    on_offer = [o.children[0] for o in screen.find("option") if "disabled" not in o.attributes]
    on_offer = [name for name in on_offer if name in data]
    assert widget.result.nodes.variable[1] in on_offer
    assert 12 < sum(int(name[1:]) % 2 for name in on_offer) < 24
    assert [text for text in screen.labels if text in data][:3] == on_offer[:3]
    assert [text for text in screen.labels if text in data][-len(on_offer) :] == on_offer


@pytest.mark.parametrize("name", ["plain", "tiny", "three classes", "categories"])
def test_the_verdict_on_a_guess(name):
    data, options = CASES[name]
    widget = tr.TreeGrowth("y ~ .", data, quiz=True, **options)
    least = best_cut(data, data.columns.drop("y"), widget.result.rules.minbucket)[0]
    axis, verdicts = widget.scene.gates[0], set()
    offered = sum(slider(Screen(widget, 0, feature=j), "Threshold")["max"] + 1 for j in (0, 1))
    for k in range(1, offered + 1):
        widget._axes = {axis: k}
        guess = widget.guesses.iloc[0]
        left = after(data.y, passes(data, guess.guess))
        assert after(data.y, passes(data, guess.answer)) == pytest.approx(least, rel=1e-9, abs=0)
        assert guess.right == (left <= least * (1 + 1e-9))
        assert guess.off_by == pytest.approx(left - least, abs=1e-9 * least)
        verdicts.add(guess.right)
        if guess.right:
            assert_shows(re.search("No allowed cut leaves.*", Screen(widget, 1).everything)[0], least)
        elif k % 5 == 0:
            said = re.search("That leaves(.*) the best cut, (.*)[.]", Screen(widget, 1).everything)
            assert_shows(said[1], left, left - least)
            assert said[2] == guess.answer
    assert verdicts == {True, False}


def test_a_row_that_is_below_a_threshold_by_rounding_alone_gets_a_short_rule_that_is_true():
    rows = pd.DataFrame({"x": [16.6, 16.8] * 10, "y": [0, 1] * 10})
    widget = tr.TreeGrowth("y ~ x", rows, observation={"x": 16.7})
    assert widget.result.predict(pd.DataFrame({"x": [16.7]})).iloc[0] == 0
    shown = Screen(widget, -1).everything
    assert "16.71" in shown and "00000" not in shown
