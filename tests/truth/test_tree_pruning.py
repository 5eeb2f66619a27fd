"""Every number and claim in TreePruning, against the trees that its cp values give when they are typed in."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import teachreg as tr

from ..screen import Screen, assert_shows

FOLDS = 3


def sample(seed, scale=1.0, classes=0, signal=1.0, n=120):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"a": rng.lognormal(0, 3, n), "b": rng.normal(size=n)})
    y = signal * (np.sin(np.log(data.a)) + data.b) + rng.normal(0, 0.6, n)
    return data.assign(y=np.array(list("pqr"))[pd.qcut(y, classes, labels=False)] if classes else scale * y)


CASES = {
    "plain": (sample(0), {"cp": 0.01}),
    "tiny": (sample(1, scale=1e-9), {"cp": 0.00123456}),
    "huge": (sample(2, scale=1e9), {"cp": 0}),
    "no relation": (sample(3, signal=0), {"cp": 0.005, "minsplit": 12}),
    "two classes": (sample(4, classes=2), {"cp": 0, "minsplit": 6}),
    "three classes": (sample(5, classes=3), {"cp": 0, "minsplit": 6}),
    "exact": (sample(6).assign(y=lambda d: 1.0 * (d.b > 0) + 0.001 * (d.a > 1)), {"cp": 0}),
    "only a root": (sample(7, signal=0), {"cp": 0.5}),
    "not regrown": (sample(217, classes=2, signal=0, n=60), {"cp": 0, "minsplit": 6}),
    "a rough estimate": (sample(2, signal=0), {"cp": 0, "minsplit": 12}),
}


@cache
def case(name):
    data, options = CASES[name]
    widget = tr.TreePruning("y ~ .", data, folds=np.arange(len(data)) % FOLDS, **options)
    screens = [Screen(widget, step) for step in range(widget.n_steps)]
    return widget, screens, screens[0].table("The cp table")[1:]


def cp_shown(screen):
    sliders = (box.attributes for box in screen.find("input"))
    return next(box["aria-valuetext"] for box in sliders if box.get("aria-label") == "cp")


def losses(y, predicted):
    return np.asarray((y - predicted) ** 2 if y.dtype.kind == "f" else y != predicted, float)


def root_loss(y):
    return losses(y, y.mean() if y.dtype.kind == "f" else y.mode()[0]).sum()


@pytest.mark.parametrize("name", CASES)
def test_the_cp_on_screen_gives_the_tree_on_screen(name):
    (data, options), (widget, screens, table) = CASES[name], case(name)
    for step, (screen, row) in enumerate(zip(screens, table, strict=True)):
        text, widget.step = cp_shown(screen), step
        assert row[0].removeprefix("▸ ") == text
        assert step == 0 or screen.sentence.startswith(f"At cp = {text}, ")
        pruned, grown = (
            widget.result.prune(float(text)),
            tr.decision_tree("y ~ .", data, **options | {"cp": float(text)}),
        )
        assert pruned.nodes.equals(widget.pruned.nodes)
        assert grown.nodes.equals(pruned.nodes) != ("Get it with prune" in screen.sentence)
        assert re.search(rf"(has|leaving) {pruned.n_leaves} lea", screen.sentence)
        assert int(row[1]) == pruned.n_leaves - 1


def test_the_cp_is_rounded_up_and_kept_short(cars):
    widget = tr.TreePruning("mpg ~ weight", cars, cp=0.001, folds=2)
    for step, exact in enumerate(widget.result.cp_table.cp[::-1]):
        text = cp_shown(Screen(widget, step))
        assert exact <= float(text) < 1.01 * exact and len(text.lstrip("0.")) <= 4
        assert tr.decision_tree("mpg ~ weight", cars, cp=float(text)).n_leaves == (
            widget.result.prune(exact).n_leaves
        )


@cache
def held_out(name):
    """Each step's loss on each row, from trees that are grown without that row's fold, as rpart does it."""
    (data, options), (widget, _, _) = CASES[name], case(name)
    cps = widget.result.cp_table.cp.to_numpy()[::-1]
    typical, found = [*np.sqrt(cps[1:] * cps[:-1]), 1e9], np.zeros((len(cps), len(data)))
    for fold in range(FOLDS):
        test = np.arange(len(data)) % FOLDS == fold
        ratio = root_loss(data.y) * (~test).mean() / root_loss(data.y[~test])  # the same price a row
        tree = tr.decision_tree("y ~ .", data[~test], **options | {"cp": options["cp"] * ratio})
        for step, cp in enumerate(typical):
            found[step, test] = losses(data.y[test], tree.prune(cp * ratio).predict(data[test]))
    return found


@pytest.mark.parametrize("name", CASES)
def test_the_errors_in_the_sentence_and_the_table(name):
    data, (widget, screens, table) = CASES[name][0], case(name)
    root = root_loss(data.y)
    for screen, row, lost in zip(screens, table, held_out(name).sum(axis=1), strict=True):
        training = losses(data.y, widget.result.prune(float(cp_shown(screen))).predict(data)).sum()
        assert_shows(f"{row[2]} {row[3]}", training / root, lost / root)
        errors = re.search(r"\. (Its error|It gets).*", screen.sentence)[0]
        assert "times the root's" in errors
        if data.y.dtype.kind == "f":
            assert_shows(errors, training / root, lost / root)
        else:
            assert_shows(errors, training, len(data), lost, training / root, lost / root, root)
        assert "The cp table, with errors ÷ the root's" in screen.labels


@pytest.mark.parametrize("name", CASES)
def test_the_choice_is_the_smallest_tree_within_one_standard_error(name):
    (widget, screens, table), lost = case(name), held_out(name)
    totals = lost.sum(axis=1)
    lowest = np.flatnonzero(totals <= totals.min() * (1 + 1e-12))[-1]
    chosen = np.flatnonzero(totals <= totals[lowest] + lost[lowest].std() * lost.shape[1] ** 0.5)[-1]
    for step, (screen, row) in enumerate(zip(screens, table, strict=True)):
        assert ("the one to choose" in screen.sentence) == ("✓" in row[3]) == (step == chosen)
        assert ("No tree does better" in screen.sentence) == (step == lowest != chosen)
    assert f"chooses {int(table[chosen][1]) + 1} lea" in repr(widget)


def test_the_nodes_that_fold_no_longer_pay_unless_the_sentence_says_otherwise():
    seen = set()
    for name in CASES:
        widget, screens, _ = case(name)
        trees = [widget.result.prune(float(cp_shown(screen))).nodes for screen in screens]
        for step in range(1, len(screens)):
            before, now, said = trees[step - 1], trees[step], screens[step].sentence
            folded = [k for k in sorted(now.index) if 2 * k in before.index and 2 * k not in now.index]
            named = re.search(r"nodes? ([\d, and]+(?:more)?)", said)[1]
            assert_shows(named, *(folded if len(folded) <= 4 else [*folded[:3], len(folded) - 3]))
            outlined = " ".join(screens[step - 1].labels)
            assert ("dashed branches are" in outlined) == (len(folded) > 1)
            leaves, worth = before[before.variable == "<leaf>"], []
            for top in folded:
                below = leaves.deviance[[f"{k:b}".startswith(f"{top:b}") for k in leaves.index]]
                worth.append((before.deviance[top] - below.sum()) / (len(below) - 1) / before.deviance[1])
            pays = max(worth) > float(cp_shown(screens[step])) * (1 + 1e-9)
            assert ("no longer pay" in said) != pays
            seen.add(pays)
    assert seen == {True, False}


def centre(mark):
    return [float(value) for value in re.findall(r"-?[\d.]+", mark.attributes["transform"])]


@pytest.mark.parametrize("name", CASES)
def test_the_tree_on_screen_has_the_pruned_trees_nodes_and_outlines_those_that_folded(name):
    widget, screens, _ = case(name)

    def cards(markup):
        if not hasattr(markup, "children") or markup.attributes.get("aria-hidden"):
            return {}
        if markup.tag == "g" and "data-link" in markup.attributes:
            return {int(markup.attributes["data-link"].removeprefix("node")): centre(markup)}
        return {number: at for child in markup.children for number, at in cards(child).items()}

    trees = [set(widget.result.prune(float(cp_shown(screen))).nodes.index) for screen in screens]
    folded = [{k for k in now if 2 * k in before - now} for before, now in pairwise([trees[0], *trees])]
    for screen, nodes, gone, going in zip(screens, trees, folded, [*folded[1:], set()], strict=True):
        figure = screen.find("figure")[0]
        shown = cards(figure)
        assert set(shown) == nodes and screen.in_front == ["The tree", "Errors"]
        for look, expected in (("tr-line tr-error", gone), ("tr-line tr-error tr-dashed", going)):
            outlines = [centre(r) for r in screen.find("rect", figure) if r.attributes["class"] == look]
            assert sorted(outlines) == sorted(shown[k] for k in expected)


def test_a_wide_tree_closes_its_gaps_as_it_folds(cars):
    widget = tr.TreePruning("mpg ~ weight", cars, cp=0.001, maxdepth=4)
    figures = ((screen, screen.find("figure")[0]) for screen in (Screen(widget, 0), Screen(widget, -1)))
    first, last = (float(s.find("svg", f)[0].attributes["viewBox"].split()[2]) for s, f in figures)
    assert first > 520 >= last


@pytest.mark.parametrize("name", ["plain", "three classes"])
def test_the_markers_on_the_chart_stand_at_this_trees_errors(name):
    data, (widget, screens, _) = CASES[name][0], case(name)
    for screen, lost in zip(screens, held_out(name).sum(axis=1), strict=True):
        figure, tree = screen.find("figure")[1], widget.result.prune(float(cp_shown(screen)))
        ticks = {text.children[0]: text.attributes["y"] - 3.5 for text in screen.find("text", figure)}
        marks = [centre(c)[1] for c in screen.find("circle", figure) if "tr-glide" in c.attributes["class"]]
        read = [(y - ticks["0.0"]) / (ticks["1.0"] - ticks["0.0"]) for y in marks]
        errors = np.array([losses(data.y, tree.predict(data)).sum(), lost]) / root_loss(data.y)
        assert read == pytest.approx(errors, abs=0.002)


def test_the_widget_keeps_rows_with_gaps_as_its_function_does(penguins):
    widget = tr.TreePruning("species ~ .", penguins)
    assert widget.result.n == len(penguins) > len(penguins.dropna())
    assert widget.result.cp_table.equals(tr.decision_tree("species ~ .", penguins, folds=10).cp_table)


def test_a_constant_target_has_no_error_to_compare_with():
    widget = tr.TreePruning("y ~ .", sample(0).assign(y=2.5))
    assert "nothing to prune" in Screen(widget, 0).sentence
