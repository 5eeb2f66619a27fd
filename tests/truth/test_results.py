"""A result stays as it was, and a widget's traits stay equal to its result."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

import teachreg as tr
from teachreg.scene.export import png

from ..test_fonts import needs_chinese_font
from ..test_inputs import BASE, FUNCTIONS, each

RESULTS = FUNCTIONS | {
    "summary": lambda formula, data: tr.linear_regression(formula, data).summary(),
    "correlations": lambda formula, data: tr.correlations(data),
}
DOCUMENTED_LISTS = ("aliased", "selected", "skipped", "trees")


@each("function", RESULTS)
def test_editing_what_a_result_gives_leaves_it_as_it_was(function):
    result = function("y ~ .", BASE.assign(one=1))
    shown, edited = repr(result), []
    for name in dir(result):
        value = None if name.startswith("_") or name == "best_cp" else getattr(result, name)
        if isinstance(value, pd.DataFrame | pd.Series):
            before = value.copy()
            value.iloc[0] = value.iloc[-1]
            value.index = [f"edited {k}" for k in range(len(value))]
            assert getattr(result, name).equals(before), name
        elif name in DOCUMENTED_LISTS:
            value.append(None)
            assert getattr(result, name) == value[:-1], name
        else:
            continue
        edited.append(name)
    assert edited and repr(result) == shown


@each("function", FUNCTIONS)
def test_a_result_can_be_pickled_whatever_its_formula(function):
    formula = "y ~ I((x - mean(x)) / sd(x)) + scale(z) + poly(x, 2) + relevel(factor(g), 'b')"
    result = function(formula, BASE)
    shown, copy = repr(result), pickle.loads(pickle.dumps(result))
    assert repr(copy) == shown
    if hasattr(result, "predict"):
        assert_allclose(copy.predict(BASE.head(3)), result.predict(BASE).head(3))


def test_a_trait_that_is_changed_in_place_changes_the_result(cars):
    widget = tr.Stepwise("mpg ~ .", cars)
    widget.choices += ["weight"]
    widget.choices += ["year"]
    assert list(widget.result.rounds.move[1:3]) == ["drop weight", "drop year"]
    with pytest.raises(ValueError):
        widget.choices += ["colour"]
    assert widget.choices == ["weight", "year"]

    start = np.array([1.0, 2.0])
    widget = tr.GradientDescent("mpg ~ weight", cars, start=start)
    start[0] = 99
    widget.start += 1
    assert list(widget.start) == list(widget.result.history.iloc[0, :2]) == [2, 3]

    widget = tr.CrossValidation("mpg ~ weight", cars, {"line": tr.linear_regression})
    widget.models |= {"tree": tr.decision_tree}
    assert list(widget.result.scores) == ["line", "tree"]


@pytest.mark.parametrize("kind", [tr.GradientDescent, tr.Stepwise, tr.TreeGrowth])
def test_python_cannot_step_past_an_open_question(kind, cars):
    widget = kind("mpg ~ .", cars, quiz=True, step=-1)
    assert widget.step == 0
    widget.step = 99
    assert widget.step == 0


def test_cooks_distance_is_how_far_the_fit_moves_without_the_row():
    data = BASE.head(25).set_axis([f"r{k}" for k in range(25)])
    model = tr.linear_regression("y ~ .", data)
    X, y = np.column_stack([np.ones(25), data.x, data.z, data.g == "b", data.g == "c"]), data.y.to_numpy()
    fits = [X @ np.linalg.lstsq(np.delete(X, k, 0), np.delete(y, k), rcond=None)[0] for k in range(25)]
    cooks = ((np.array(fits) - model.fitted.to_numpy()) ** 2).sum(axis=1) / (5 * model.sse / 20)
    assert_allclose(model.cooks, cooks)

    panel = model.plot(Figure().subplots(2, 2))[1, 1]
    assert {text.get_text() for text in panel.texts} == set(data.index[cooks.argsort()[-3:]])
    contours = [line for line in panel.lines if line.get_label().startswith("Cook")]
    assert contours
    for line in contours:
        h, z = (values[:-1] for values in line.get_data())
        assert_allclose(z**2 * h / (1 - h) / 5, float(line.get_label().split()[-1]))


@needs_chinese_font
@pytest.mark.parametrize("word", ["fit", "flow", "coefficient"])
def test_a_png_draws_other_scripts_beside_letters_that_join(word):
    def start_of(text):
        font = "font-size='20' font-family=\"Arial, 'Liberation Sans', 'DejaVu Sans'\""
        frame = "xmlns='http://www.w3.org/2000/svg' width='70' height='30'"
        svg = f"<svg {frame}><text y='22' {font}>{text}</text></svg>"
        return Image.open(io.BytesIO(png(svg, 1))).tobytes()

    assert start_of(f"房屋ᵀ✓ and {word}") == start_of("房屋ᵀ✓ and line")
