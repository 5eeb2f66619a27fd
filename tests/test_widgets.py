"""The widgets' scenes, traits and files, without a browser."""

import gzip
import json
import re
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import teachreg as tr
from teachreg.scene.markup import apply, text_of
from teachreg.scene.still import still

from .samples import WIDGETS

NAMES = ["FitLine", "GradientDescent", "NormalEquation", "Stepwise", "TreeGrowth", "TreePruning"]
NAMES += ["CrossValidation", "Ensemble", "Sampling", "BiasVariance", "Shrinkage"]


def make(name, formula, data):
    few = {"Ensemble": {"trees": 3}, "CrossValidation": {"folds": 2}, "GradientDescent": {"steps": 8}}
    few["BiasVariance"] = {"up_to": 2, "folds": 2}
    return getattr(tr, name)(formula, data, **few.get(name, {}))


def said(widget, step, **axes):
    scene = widget.scene
    return text_of(
        apply(scene.narration, scene.defaults | widget._axes | axes | {"step": step % widget.n_steps})
    )


def shown(widget, step):
    """All the text of a step's still picture, which must be well-formed XML with no NaN in it."""
    svg = still(widget.scene, widget._axes | {"step": step % widget.n_steps})
    assert not re.search(r"(?<![a-z])(nan|inf|None)(?![a-z])", svg), svg
    return [text.text or "" for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def assert_every_step_renders(widget):
    for step in {*range(min(widget.n_steps, 14)), widget.n_steps - 1}:
        assert said(widget, step).endswith(".")
        assert len(shown(widget, step)) > 8
    assert not re.search(rb"\bnan\b", gzip.decompress(widget._scene))


@pytest.mark.parametrize("name", WIDGETS)
def test_every_step_of_the_samples_renders(name):
    assert_every_step_renders(WIDGETS[name]())


X = np.random.default_rng(0).normal(size=(3, 40))
Y = X[0] + X[1] / 2 + X[2] / 3
AWKWARD = {
    "a constant column": {"y": Y, "a": X[0], "b": 5},
    "only a constant": {"y": Y, "a": 5},
    "only zeros": {"y": Y, "a": 0},
    "a duplicate": {"y": Y, "a": X[0], "b": X[0]},
    "a constant target": {"y": 3, "a": X[0]},
    "an exact fit": {"y": 2 * np.arange(40) + 1, "a": np.arange(40)},
    "no relation": {"y": [1, -1, -1, 1] * 10, "a": [0, 0, 1, 1] * 10},
    "more features than rows": {"y": Y[:3], **{f"x{k}": X[1, k : k + 3] for k in range(6)}},
    "one row": {"y": [1], "a": [2]},
    "two rows": {"y": [1, 2], "a": [2, 5]},
    "three rows": {"y": [1, 2, 4], "a": [2, 5, 6]},
    "no rows": {"y": [], "a": []},
    "booleans": {"y": Y > 0, "a": X[0] > 0},
    "dates": {"y": Y, "a": pd.date_range("2020-01-01", periods=40)},
    "nullable": {"y": pd.array([None, *Y[1:]], "Float64"), "a": pd.array(range(40), "Int64")},
    "ordered": {"y": Y, "a": pd.cut(X[0], 4)},
    "one category": {"y": Y, "a": "same"},
    "classes": {"y": np.where(Y > 0, "up", "down"), "a": X[0]},
    "classes by category": {"y": list("abc" * 20), "a": list("pqrs" * 15), "b": list("uvw" * 20)},
    "tiny": {"y": Y * 1e-9, "a": X[0] * 1e-9},
    "offset": {"y": Y + 1e9, "a": X[0] + 1e9},
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", NAMES)
def test_awkward_data_renders_or_is_refused_in_our_words(name, case):
    frame = pd.DataFrame(AWKWARD[case])
    try:
        widget = make(name, "y ~ .", frame.set_axis([7] * len(frame)))
    except ValueError as error:
        raised = error.__traceback__
        while raised.tb_next:
            raised = raised.tb_next
        assert "teachreg" in raised.tb_frame.f_code.co_filename and str(error).count(". ") >= 1
    else:
        assert_every_step_renders(widget)
        assert widget._embed(0)  # this draws every position of every control


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 99), st.integers(8, 60), st.integers(-9, 9), st.integers(-9, 9))
def test_each_step_renders_at_any_scale(seed, n, x_power, y_power):
    x, noise = np.random.default_rng(seed).normal(size=(2, n))
    frame = pd.DataFrame({"x": x * 10.0**x_power, "y": (x + noise) * 10.0**y_power})
    for name in NAMES:
        assert_every_step_renders(make(name, "y ~ x", frame))


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_and_dropped_rows_are_counted(name, tmp_path):
    label = "</script><i>&"
    widget = make(name, "y ~ .", pd.DataFrame({"y": [np.nan, *Y[1:]], label: X[0]}))
    assert "39 rows (1 left out for missing values)" in shown(widget, 0)[1]
    step = 0 if name == "Ensemble" else -1  # it ends on its error curve, which names no feature
    assert name == "CrossValidation" or name == "TreePruning" or label in shown(widget, step)
    widget = make(name, f"y ~ `{label}`", pd.DataFrame({"y": Y, label: X[0]}))
    assert "<i>" not in widget.save(tmp_path / "page.html").read_text("utf-8")


def test_a_widget_holds_its_functions_result(cars):
    descent = {"alpha": 0.3, "steps": 30, "batch_size": 16, "seed": 2}
    assert tr.GradientDescent("mpg ~ .", cars, **descent).result.history.equals(
        tr.gradient_descent("mpg ~ .", cars, **descent).history
    )
    assert (
        tr.Stepwise("mpg ~ .", cars, "forward").result.selected
        == tr.stepwise("mpg ~ .", cars, "forward").selected
    )
    assert tr.TreeGrowth("mpg ~ .", cars, 0.005).result.nodes.equals(
        tr.decision_tree("mpg ~ .", cars, 0.005).nodes
    )
    assert tr.Ensemble("mpg ~ .", cars, "bagging", 4).result.errors.equals(
        tr.bagging("mpg ~ .", cars, 4).errors
    )


def test_step_is_a_trait_that_links_and_stays_in_range(cars):
    widget, slider = tr.TreeGrowth("mpg ~ weight", cars), ipywidgets.IntSlider()
    ipywidgets.link((slider, "value"), (widget, "step"))
    slider.value = 3
    assert widget.step == 3
    widget = tr.TreeGrowth("mpg ~ weight", cars, step=-1)
    assert widget.step == widget.n_steps - 1 == len(widget.result.nodes) + 1
    widget.cp = 0.5
    assert widget.step == widget.n_steps - 1 == 4


@pytest.mark.parametrize(
    ("name", "trait", "value", "words"),
    [
        ("GradientDescent", "alpha", "fast", "alpha must be a number"),
        ("GradientDescent", "start", (1, 2, 3), "start needs 2 numbers"),
        ("GradientDescent", "steps", 10**6, "from 1 to 5,000"),
        ("GradientDescent", "step", "two", "step must be a number"),
        ("Stepwise", "direction", "sideways", "'backward'"),
        ("TreeGrowth", "observation", {"height": 3}, "no value for weight"),
        ("TreeGrowth", "controls", ["alpha"], "'threshold'"),
        ("FitLine", "moved", {9999: (1, 2)}, "from 0 to 397"),
        ("Ensemble", "rate", -4, "rate must be above 0"),
        ("CrossValidation", "folds", 500, "cannot fill 500 folds"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(cars, name, trait, value, words):
    widget = make(name, "mpg ~ weight", cars)
    before = getattr(widget, trait), widget.result, widget._scene
    with pytest.raises((ValueError, TypeError), match=words):
        setattr(widget, trait, value)
    assert (getattr(widget, trait), widget.result, widget._scene) == before
    assert words in widget.error


def test_setting_what_is_not_an_option_is_refused(cars):
    widget = tr.GradientDescent("mpg ~ weight", cars)
    with pytest.raises(AttributeError, match="Did you mean 'alpha'"):
        widget.alpah = 0.5
    with pytest.raises(AttributeError, match="Make a new widget"):
        widget.formula = "mpg ~ year"


def test_a_tree_too_large_to_draw_is_refused():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(25_000, 2)), columns=["x", "y"])
    with pytest.raises(ValueError, match=r"limit of 601\. Raise cp"):
        tr.TreeGrowth("I(y + 99 * x) ~ x", frame, cp=0)


def test_thinning_is_stated_and_numbers_use_every_row():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 2)), columns=["x", "y"])
    widget = tr.FitLine("y ~ x", frame)
    assert shown(widget, 0)[1] == "5,000 rows; at most 400 are plotted, all are used"
    assert f"SST = {5000 * frame.y.var(ddof=0):,.0f}" in said(widget, 0)


def test_dates_read_as_dates():
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=60), "y": np.arange(60) // 31 * 1.0})
    widget = tr.TreeGrowth("y ~ day", frame)
    assert "splits on day < 2020-02-01" in said(widget, 1)
    assert any(text.startswith("2020-01-") for text in shown(tr.FitLine("y ~ day", frame), 0))


def test_controls_lists_what_is_left_in(cars):
    def offered(**options):
        scene = gzip.decompress(tr.GradientDescent("mpg ~ weight", cars, **options)._scene).decode()
        return [
            word
            for word in ("Next step", "Learning rate", "Standardise", "Start. Drag", "Speed")
            if word in scene
        ]

    assert len(offered()) == 5
    assert offered(controls=["alpha"]) == ["Next step", "Learning rate"]
    assert offered(controls=[]) == ["Next step"]


def test_the_stepwise_story_of_the_climate_data(climate):
    widget = tr.Stepwise("Temp ~ . - Year - Month", climate)
    assert "dropping CH4 raises adjusted R² from 0.7371 to 0.7380" in said(widget, 1)
    assert "the nearest is dropping N2O, with 0.7346, so the search stops" in said(widget, 2)


def test_each_leaf_says_why_it_stopped(cars):
    def reasons(**rules):
        widget = tr.TreeGrowth("mpg ~ cylinders", cars, **rules)
        return " ".join(said(widget, step) for step in range(widget.n_steps))

    assert "A split costs" in reasons(cp=0.1)
    assert "which is maxdepth" in reasons(maxdepth=1)
    assert "a split needs minsplit = 300" in reasons(minsplit=300, minbucket=1)
    assert "No threshold leaves minbucket" in reasons(cp=0)


def test_each_pruning_step_is_the_tree_that_prune_gives(cars):
    widget = tr.TreePruning("mpg ~ .", cars, cp=0.003)
    for step, splits in enumerate(widget.result.cp_table.splits[::-1]):
        widget.step = step
        assert widget.pruned.n_leaves == splits + 1
        assert f"{splits + 1} lea" in said(widget, step)


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (lambda X, y, theta: X.T @ (X @ theta - y) / len(y), "follows the same path"),
        (lambda X, y, theta: X.T @ (y - X @ theta) / len(y), "Check the sign"),
        (lambda X, y, theta: X.T @ (X @ theta - y), "Divide by m"),
        (lambda X, y, theta: theta * np.nan, "not a finite number"),
    ],
)
def test_a_students_gradient_is_drawn_and_its_mistake_named(cars, gradient, words):
    widget = tr.GradientDescent("mpg ~ weight", cars, gradient=gradient)
    assert words in said(widget, 0)
    assert widget.result.status == "converged"
    assert (widget.yours.status == "converged") == ("same" in words)
    assert_every_step_renders(widget)


def test_a_students_exception_is_shown_with_their_line(cars):
    def my_gradient(X, y, theta):
        return X @ y

    def my_score(sse, sst, n, p):
        return sse / (p - p)

    widget = tr.GradientDescent("mpg ~ weight", cars, gradient=my_gradient)
    assert "ValueError" in widget.error and "return X @ y" in widget.error and widget.yours is None
    assert "return X @ y" in repr(widget)  # a viewer of the still picture must learn of it too
    assert "return sse / (p - p)" in tr.Stepwise("mpg ~ .", cars, score=my_score).error


def test_plain_r_squared_as_the_students_score_never_drops_a_feature(cars):
    widget = tr.Stepwise("mpg ~ .", cars, score=lambda sse, sst, n, p: 1 - sse / sst)
    assert len(widget.yours.selected) == 7 and len(widget.result.selected) == 6
    assert "Your score would stop." in said(widget, 1)
    assert "your score 0.8242" in repr(widget.yours)
    assert widget.yours.rounds.adj_r2.iloc[-1] == pytest.approx(widget.yours.model.adj_r2)


def test_a_short_run_uphill_has_diverged(cars):
    widget = tr.GradientDescent(
        "mpg ~ weight", cars, steps=20, gradient=lambda X, y, t: X.T @ (y - X @ t) / len(y)
    )
    assert widget.yours.outcome == "diverged after 20 steps: the gradient is wrong"


def test_a_path_far_off_the_chart_keeps_its_bearing(cars):
    widget = tr.GradientDescent("mpg ~ weight", cars, alpha=40)
    points = re.findall(r'polyline[^>]*points="([^"]*)"', still(widget.scene, {"step": 9}))[-1]
    x, y = np.array(points.split(), float).reshape(-1, 2).T
    assert np.allclose((y - y[0])[1:] / (x - x[0])[1:], 6.493 / 23.51, rtol=0.01)


def test_a_png_has_the_ink_of_the_screen(cars, tmp_path):
    with Image.open(tr.FitLine("mpg ~ weight", cars).save(tmp_path / "a.png")) as picture:
        title = picture.convert("RGB").crop((0, 0, 600, 70))
    assert min(colour for _, colour in title.getcolors(1000)) == (0x1F, 0x25, 0x30)


def test_a_png_keeps_the_data_beside_a_line_that_is_far_off(cars, tmp_path):
    widget = tr.GradientDescent("mpg ~ weight", cars, alpha=2.5)
    with Image.open(widget.save(tmp_path / "far.png", step=15)) as picture:
        red, _, blue = np.asarray(picture.convert("RGB"), int)[:, : picture.width // 3].T
    assert (blue - red > 60).sum() > 5000


@pytest.mark.parametrize("name", ["GradientDescent-quiz", "Stepwise-quiz", "TreeGrowth-quiz"])
def test_guesses_can_be_read_and_a_handout_starts_afresh(name):
    widget = WIDGETS[name]()
    question = widget.scene.quiz[0]
    assert widget.guesses.empty
    for k, guess in enumerate(question.guesses, 1):
        widget._axes = widget._axes | {question.axis: k}
        assert widget.guesses.right[0] == guess.right == (widget.guesses.off_by[0] < 1e-9)
    assert question.axis not in re.search('data-state="(.*?)"', widget._embed(0))[1]


def test_the_picture_of_a_quiz_follows_the_answers(cars):
    widget = tr.Stepwise("mpg ~ .", cars, quiz=True)
    assert "Round 1: dropping" not in widget._picture()
    widget._axes = widget._axes | {widget.scene.quiz[0].axis: 1}
    widget.step = 1
    assert "Round 1: dropping acceleration" in widget._picture()


def test_each_file_format(cars, tmp_path):
    widget = tr.Stepwise("mpg ~ .", cars)
    assert "Round 1: dropping acceleration" in widget.save(tmp_path / "a.svg", step=1).read_text("utf-8")
    with Image.open(widget.save(tmp_path / "a.png")) as picture:
        assert picture.width == 1856 and len(picture.getcolors(10**6)) > 100
    with Image.open(widget.save(tmp_path / "new" / "a.gif")) as film:
        assert film.n_frames == widget.n_steps
    with pytest.raises(ValueError, match=r"'\.html'"):
        widget.save(tmp_path / "a.pdf")
    assert not (tmp_path / "a.pdf").exists()


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_page_is_small_and_asks_nothing_of_a_kernel(name, cars, mg, tmp_path):
    for formula, data in [("mpg ~ weight", cars), ("y ~ x2" if name == "FitLine" else "y ~ .", mg)]:
        widget = getattr(tr, name)(formula, data)
        assert widget.save(tmp_path / "page.html").stat().st_size <= 400_000
        scene = widget.draw(widget.result, widget._options, widget._offer(widget._options, kernel=False))
        asks = set(
            re.findall(
                r'\\"ask\\": \\"(\w+)',
                json.dumps(
                    [[p.content for place in scene.places for p in place.panels], scene.tools], default=str
                ),
            )
        )
        assert not asks


def test_a_viewer_without_a_kernel_gets_a_picture_and_a_stable_line(cars):
    bundle, _ = tr.GradientDescent("mpg ~ weight", cars)._repr_mimebundle_()
    assert bundle["text/plain"].endswith("on 398 rows: converged at step 110 to J = 9.3905")
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(bundle)
