"""What the tree widgets say of rows with gaps, against rows that are sent by hand along the printed rules."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.models.tree_paths import regions
from teachreg.scene.markup import longest

from ..screen import Screen, assert_shows, numbers, rounds_to
from .test_tree_growth import SIZES, after, allowed_cuts, caption, impurity, passes, reading, risk, slider

EXPECTED = json.loads((Path(__file__).parents[1] / "reference" / "expected.json").read_text("utf-8"))
AIR = pd.DataFrame(EXPECTED["frames"]["airquality"]["columns"]).astype(float).rename(columns={"Ozone": "y"})
CARS = tr.datasets.cars().reset_index().rename(columns={"mpg": "y"})


def riddled(seed, classes=0, share=0.3, n=90):
    """Features that can stand in for each other, each with many gaps."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=n)

    def noisy(levels):
        return pd.qcut(z + rng.normal(0, 0.7, n), levels, labels=False)

    data = pd.DataFrame({"a": z + rng.normal(0, 0.4, n), "b": 1.0 * noisy(8)})
    data["size"] = pd.Categorical.from_codes(noisy(5), SIZES, True)
    data["kind"] = np.array(list("wxyz"))[noisy(4)]
    data = data.mask(rng.random(data.shape) < share)
    return data.assign(y=np.array(list("pqr"))[noisy(classes)] if classes else z + rng.normal(0, 0.3, n))


CASES = {
    "airquality": (AIR, {}),
    "cars": (CARS[["horsepower", "year", "y"]], {"maxdepth": 2}),
    "penguins": (
        tr.datasets.penguins()[["sex", "bill_depth_mm", "body_mass_g"]].set_axis(["kind", "a", "y"], axis=1),
        {"maxdepth": 2},
    ),
    "many gaps": (riddled(0), {"minsplit": 6}),
    "mostly gaps": (riddled(1, share=0.6), {"minsplit": 4}),
    "two classes": (riddled(2, classes=2, share=0.5), {"minsplit": 4}),
    "three classes": (riddled(3, classes=3), {"minsplit": 6}),
    "an empty column": (riddled(4).assign(b=np.nan), {}),
}


def sent_by_hand(tree, number, rows):
    """For each of a node's rows: the node that it reaches, and what sent it."""
    left, right = 2 * number, 2 * number + 1
    reached, how = pd.Series(number, rows.index), pd.Series("stays", rows.index)
    surrogates = tree.surrogates.query("node == @number")
    questions = [
        (tree.nodes.variable[number], tree.nodes.rule[left]),
        *surrogates[["variable", "rule"]].values,
    ]
    for rank, (name, rule) in enumerate(questions):
        known = rows[name].notna()
        if name == "kind" and rank:  # a surrogate knows the categories of the rows that the split sent
            known &= rows.kind.isin(rows.kind[how == "split"])
        asked = rows[known & (how == "stays")]
        reached[asked.index] = np.where(passes(asked, rule), left, right)
        how[asked.index] = f"surrogate {rank}" if rank else "split"
    lead = (reached[how == "split"] == left).mean()
    if lead != 0.5:
        reached[how == "stays"] = left if lead > 0.5 else right
        how[how == "stays"] = "majority"
    return reached, how


@cache
def case(name):
    data, options = CASES[name]
    widget = tr.TreeGrowth("y ~ .", data, **options)
    tree, features = widget.result, list(data.columns.drop("y"))
    nodes, ways = {1: data.dropna(subset="y").dropna(subset=features, how="all")}, {}
    for number in sorted(tree.nodes.index):
        assert len(nodes[number]) == tree.nodes.n[number]
        if 2 * number in tree.nodes.index:
            reached, _ = ways[number] = sent_by_hand(tree, number, nodes[number])
            nodes |= {child: nodes[number][reached == child] for child in (2 * number, 2 * number + 1)}
    return widget, nodes, ways, features


def splits(name):
    widget, nodes, ways, _ = case(name)
    for step, number in enumerate(sorted(nodes), 1):
        if number in ways:
            yield step, number, nodes[number], Screen(widget, step)


def gain(rows, rule):
    having = rows.dropna(subset=re.match(r"[\w.]+", rule)[0])
    return impurity(having.y) - after(having.y, passes(having, rule))


def best_gain(rows, features, minbucket):
    return max(
        impurity(having.y) - after(having.y.to_numpy(), yes)
        for name in features
        if len(having := rows.dropna(subset=name))
        for yes in allowed_cuts(having[name], minbucket)
    )


def test_the_sentence_on_airquality():
    said = Screen(case("airquality")[0], 4).sentence
    assert said.startswith("Node 4 splits on Solar.R < 79.5 (yes for 18 rows, no for 50)")
    assert said.endswith("1 row lacks Solar.R. The surrogate Temp < 63.5 sends 1 row (0 yes, 1 no).")


@pytest.mark.parametrize("name", CASES)
def test_the_longest_sentence_fits_three_lines(name):
    assert len(longest(case(name)[0].scene.narration)) <= 330


def test_each_split_tells_how_its_rows_with_gaps_were_sent():
    seen = set()
    for name in CASES:
        ways = case(name)[2]
        for _, number, rows, screen in splits(name):
            (reached, how), said = ways[number], screen.sentence
            rule, counts = re.search(r"splits on (.*?) \((yes for .*?)\)", said).groups()
            yes = passes(rows[how == "split"], rule)
            assert_shows(counts, yes.sum(), (~yes).sum())
            (child,) = set(reached[yes.index[yes]])
            surrogates = sorted(way for way in set(how) if way.startswith("surrogate"))
            first = how.isin(surrogates[:1])
            expected = {
                r"([\d,]+) rows? lacks? ": (how != "split").sum(),
                r"The surrogate .*? sends ([\d,]+)": first.sum(),
                r"(?:A later surrogate sends|Later ones send) ([\d,]+)": how.isin(surrogates[1:]).sum(),
                r"([\d,]+) rows? follows? the majority": (how == "majority").sum(),
                r"([\d,]+) rows? stays? in this node": (how == "stays").sum(),
            }
            for pattern, n in expected.items():
                assert re.findall(pattern, said) == ([str(n)] if n else []), said
                seen |= {pattern} if n else set()
            if first.any():
                surrogate, counts = re.search(r"The surrogate (.*?) sends .*?\((.*?)\)", said).groups()
                assert list(passes(rows[first], surrogate)) == list(reached[first] == child)
                assert_shows(counts, (reached[first] == child).sum(), (reached[first] != child).sum())
            if (how == "majority").any():
                assert f"the majority to node {reached[how == 'majority'].iloc[0]}." in said
    assert len(seen) == 5


@pytest.mark.parametrize("name", CASES)
def test_gains_count_only_the_rows_that_have_the_feature(name):
    widget, _, _, features = case(name)
    for step, _, rows, screen in list(splits(name))[:4]:
        rule = re.search(r"splits on (.*?) \(yes", screen.sentence)[1]
        assert gain(rows, rule) == pytest.approx(best_gain(rows, features, widget.result.rules.minbucket))
        if rows[features].isna().any(axis=None):
            assert_shows(re.search(r"largest gain \((.*?)\)", screen.sentence)[1], gain(rows, rule))
            assert any("minus gain" in text for text in screen.labels)
        for j, feature in enumerate(features):
            for k in range(0, slider(Screen(widget, step, feature=j), "Threshold")["max"] + 1, 13):
                rule, _, sums = reading(Screen(widget, step, feature=j, cut=k)).partition(": ")
                if sums:
                    before, gained = impurity(rows.y), gain(rows, rule)
                    working = [before, gained] if rows[feature].isna().any() else []
                    assert_shows(sums, *working, before - gained)


@pytest.mark.parametrize("name", CASES)
def test_rows_with_gaps_stand_apart_on_the_side_that_they_took(name):
    _, _, ways, _ = case(name)
    for _, number, rows, screen in splits(name):
        reached, how = ways[number]
        if (how == "split").all():
            continue
        assert f"gaps: {(how != 'split').sum()}" in screen.labels
        heads = {text.children[0]: text.attributes["x"] for text in screen.find("text")}
        (strip,) = (g for g in screen.find("g") if g.children[-1:] and "'no'" in repr(g.children[-1][2:])[:7])
        paths = "".join(path.attributes["d"] for path in screen.find("path", strip))
        across = np.array(re.findall(r"M(\d+) ", paths), float)
        yes = passes(rows[how == "split"], re.search(r"splits on (.*?) \(yes", screen.sentence)[1])
        assert len(across) == (how != "split").sum()
        for head, side in (("yes", yes), ("no", ~yes)):
            went = reached[how != "split"] == reached[side.index[side][0]]
            assert (abs(across - heads[head]) < 7).sum() == went.sum()


@pytest.mark.parametrize("name", CASES)
def test_rows_that_reach_no_leaf_are_counted_in_both_widgets(name):
    (data, options), (widget, nodes, ways, _) = CASES[name], case(name)
    leaves = [rows for number, rows in nodes.items() if number not in ways]
    staying, said = len(nodes[1]) - sum(map(len, leaves)), Screen(widget, -1).sentence
    assert rounds_to(sum(risk(rows.y) for rows in leaves), numbers(said)[1])
    assert re.findall(r"(\d+) rows? with", said) == ([str(staying)] if staying else [])
    pruning = tr.TreePruning("y ~ .", data, folds=3, **options)
    for step in range(pruning.n_steps):
        pruning.step = step
        staying = len(nodes[1]) - pruning.pruned.nodes.query("variable == '<leaf>'").n.sum()
        said = Screen(pruning, step).sentence
        assert re.findall(r"leaves out (\d+)", said) == ([str(staying)] if staying else [])


def test_an_observation_with_gaps_ends_where_predict_does():
    told = ""
    for name in ("airquality", "many gaps", "two classes"):
        data, options = CASES[name]
        widget = tr.TreeGrowth("y ~ .", data, **options)
        new = riddled(9, share=0.4, n=30) if "kind" in data else data[data["Solar.R"].isna()]
        for k, predicted in enumerate(widget.result.predict(new)):
            widget.observation = new.iloc[k]
            said = caption(Screen(widget, -1))
            value, node, route = re.search(r"as (.*), in \w+ (\d+): (.*)\.$", said).groups()
            assert widget.result.nodes.value[int(node)] == predicted
            assert value == predicted if isinstance(predicted, str) else len(numbers(value)) == 1
            for turn in route.removeprefix("… ").split("; "):
                for lacking in re.findall(r"it lacks ([\w.]+)", turn):
                    assert pd.isna(new[lacking].iloc[k])
                if not turn.startswith("it"):
                    assert passes(new.iloc[[k]], turn.partition(" (")[0]).all()
            told += said
    assert all(words in told for words in ("a surrogate", "the larger side", "so it stays"))


def test_a_category_that_a_node_never_met_is_not_called_a_gap():
    kinds = [*"w" * 20, *"x" * 10, *"z" * 30]
    data = pd.DataFrame({"a": [0] * 30 + [1] * 30, "kind": kinds, "y": [0.0] * 20 + [3] * 10 + [9] * 30})
    widget = tr.TreeGrowth("y ~ .", data, observation={"a": 0, "kind": "z"})
    said = caption(Screen(widget, -1))
    assert said.endswith("in leaf 4: a < 0.5; its kind is new to node 2, so it goes to the larger side.")


def test_an_empty_field_is_a_gap_and_the_form_then_asks_for_the_surrogates():
    def fields():
        return [
            box.attributes["value"] for box in Screen(widget, -1).find("input") if "name" in box.attributes
        ]

    widget = tr.TreeGrowth("y ~ .", AIR)
    assert len(fields()) == 3  # Solar.R, Wind and Temp
    widget.answer_observation({"values": ["", "10", "60"]})
    assert "Temp < 63.5 (a surrogate, as it lacks Solar.R)" in caption(Screen(widget, -1))
    assert fields() == ["", "10.0", "60.0", "", ""]
    widget.answer_observation({"values": ["", "10", "", "5", "1"]})
    row = pd.DataFrame([{"Solar.R": None, "Wind": 10, "Temp": None, "Month": 5, "Day": 1}])
    assert_shows(caption(Screen(widget, -1)).split(", in")[0], widget.result.predict(row).iloc[0])


def test_a_click_among_the_gaps_picks_a_row_with_a_gap():
    widget = tr.TreeGrowth("y ~ .", AIR)
    planes = [json.loads(r.attributes.get("data-drag", "{}")) for r in Screen(widget, 4).find("rect")]
    (click,) = (plane for plane in planes if plane.get("gaps"))
    widget.answer_row(click | {"x": 0, "y": 30})
    assert np.isnan(widget.observation["Solar.R"])
    assert "it lacks Solar.R" in caption(Screen(widget, -1))


def test_the_verdict_on_a_guess_compares_gains():
    data, options = CASES["many gaps"]
    widget, rows = tr.TreeGrowth("y ~ .", data, quiz=True, **options), case("many gaps")[1][1]
    most = best_gain(rows, data.columns.drop("y"), widget.result.rules.minbucket)
    guesses = widget.scene.quiz[0].guesses
    assert {guess.right for guess in guesses} == {True, False}
    for guess in guesses:
        gained = gain(rows, guess.text)
        assert guess.off_by == pytest.approx(most - gained, abs=1e-9)
        assert_shows(
            guess.verdict.split(" the best cut")[0], gained, *([] if guess.right else [most - gained])
        )


def test_the_regions_agree_with_predict_for_a_category_that_a_node_never_met():
    data = riddled(6, share=0.1)[["a", "kind", "y"]]
    tree, found = tr.decision_tree("y ~ .", data, cp=0, minsplit=9), 0
    grid = pd.DataFrame([(a, kind) for a in np.linspace(-3, 3, 41) for kind in "wxyz"], columns=["a", "kind"])
    boxes = regions(tree)
    for (a, kind), predicted in zip(grid.values, tree.predict(grid), strict=True):
        holding = [
            number
            for number in boxes
            if any(low <= a < high and "wxyz"[k] == kind for (low, high), (k, _) in boxes[number])
        ]
        assert tree.nodes.value[max(holding)] == predicted
        rule = tree.nodes.rule[max(holding)]
        found += rule.startswith("kind") and kind not in rule[5:]
    assert found
