"""What BiasVariance shows, against models that are fitted one at a time, and against theory."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.errors import InputError

from ..samples.curves import waves
from ..samples.frames import data
from ..screen import Screen, assert_shows, numbers
from ..test_widgets import AWKWARD, assert_every_step_renders

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def one_model(model, template, level):
    """The formula and the function that fit one level by itself."""
    if model == "tree":
        return template.format("weight"), partial(tr.decision_tree, cp=0, minsplit=2, maxdepth=level)
    term = f"{'poly' if model == 'polynomial' else 'ns'}(weight, {level})" if level else "1"
    return template.format(term), tr.linear_regression


@pytest.mark.parametrize(
    "model, template",
    [
        ("polynomial", "mpg ~ {}"),
        ("polynomial", "log(mpg) ~ {} * origin + horsepower"),
        ("spline", "mpg ~ {} + year"),
        ("tree", "mpg ~ {} + year"),
    ],
)
def test_each_level_is_the_model_that_a_student_would_fit(cars, model, template):
    widget = tr.BiasVariance(template.format("weight"), cars, model, up_to=4, folds=3, seed=2)
    result = widget.result
    grid, rows = pd.DataFrame({"weight": result.along, **result.held}), cars[result.design.kept]
    for level in range(1 if "*" in template else 0, 5):
        formula, fit = one_model(model, template, level)
        fitted = fit(formula, rows)
        training = np.mean((fitted.predict(rows) - result.design.y) ** 2)
        held_out = tr.cross_validate(formula, rows, {"it": fit}, 3, 2, metric="mse").mean["it"]
        assert result.errors.loc[level, ["training", "held_out"]].tolist() == pytest.approx(
            [training, held_out]
        )
        assert result.curves[level] == pytest.approx(fitted.predict(grid).to_numpy())
        if level == 4:
            refits = [fit(formula, rows.iloc[sample.rows]) for sample in result.refits.samples]
            assert result.refits.curves[7, level] == pytest.approx(refits[7].predict(grid).to_numpy())
            spread = np.sqrt(np.var([refit.predict(rows) for refit in refits], axis=0).mean())
            before = result.errors.held_out[3]
            sentence = Screen(widget, level).sentence
            assert_shows(sentence, level, training, before, held_out, spread)
            assert ("falls" if held_out < before else "rises") in sentence


def test_bias_and_variance_are_those_of_theory():
    """A least-squares fit averages to the fit to the truth, and has the variance σ² p / n."""
    rows = waves()
    errors = tr.BiasVariance("y ~ x", rows, truth=np.sin, noise=0.5).result.errors
    for degree in range(11):
        closest = np.polynomial.Polynomial.fit(rows.x, np.sin(rows.x), degree)
        assert errors.bias2[degree] == pytest.approx(
            np.mean((closest(rows.x) - np.sin(rows.x)) ** 2), abs=1e-12
        )
        standard_error = np.sqrt(2 / (100 * (degree + 1)))  # of a χ² mean over 100 pairs
        assert errors.variance[degree] == pytest.approx(0.25 * (degree + 1) / 40, rel=3 * standard_error)


@pytest.mark.parametrize("model", ["polynomial", "spline", "tree"])
@pytest.mark.parametrize("unit", [1, 1e-7, 1e9])
def test_the_parts_add_up_as_they_are_written(model, unit):
    rows = waves().assign(y=lambda rows: rows.y * unit)
    widget = tr.BiasVariance("y ~ x", rows, model, up_to=6, truth=lambda x: unit * np.sin(x))
    errors = widget.result.errors
    assert errors.noise[0] == pytest.approx(np.mean((rows.y - unit * np.sin(rows.x)) ** 2))
    for step, level in enumerate([*errors.index, errors.expected.idxmin()]):
        sentence = Screen(widget, step).sentence
        assert_shows(sentence, level, *errors.loc[level, ["bias2", "variance", "noise", "expected"]])
        _, *parts, total = numbers(sentence)
        assert sum(parts) == total
        if 0 < step <= 6:
            assert ("fell" in sentence or "is lower" in sentence) == (errors.expected.diff()[level] < 0)


def test_the_expected_error_of_a_tree_is_what_new_rows_get():
    rows, rng = waves(), np.random.default_rng(5)
    expected = tr.BiasVariance("y ~ x", rows, "tree", up_to=3, truth=np.sin, noise=0.5).result.errors.expected
    misses = []
    for noise in rng.normal(0, 0.5, (60, 2, 40)):
        train, test = np.sin(rows.x.to_numpy()) + noise
        tree = tr.decision_tree("y ~ x", rows.assign(y=train), cp=0, minsplit=2, maxdepth=3)
        misses.append(np.mean((tree.predict(rows) - test) ** 2))
    assert expected[3] == pytest.approx(np.mean(misses), abs=3 * np.std(misses) / np.sqrt(60))


def test_real_data_gets_no_bias_and_the_last_step_shows_the_best(cars):
    widget = tr.BiasVariance("mpg ~ horsepower", cars)
    errors, last = widget.result.errors, Screen(widget, -1)
    best = errors.held_out.idxmin()
    simplest = (errors.held_out <= errors.held_out[best] + errors.std_error[best]).idxmax()
    assert_shows(last.sentence, best, errors.held_out.min(), simplest)
    assert "bias²" not in last.everything and "cannot be measured" in last.sentence
    assert last.in_front[0] == f"The fit at degree {best}"
    for level, row in enumerate(last.table("The errors at each step")[1:]):
        assert_shows(" ".join(row), level, *errors.loc[level])


def test_the_quiz_hides_the_next_level_and_marks_by_the_errors():
    widget = tr.BiasVariance("y ~ x", waves(), quiz=True)
    errors = widget.result.errors.held_out
    assert [q.guesses[0].right for q in widget.scene.quiz] == (errors.diff()[1:] < 0).tolist()
    first = Screen(widget, 0)
    assert len(first.table("The errors at each step")) == 2 and "lowest" not in first.everything
    assert f"{errors[1]:.3g}" not in first.everything


@pytest.mark.parametrize("model", ["polynomial", "spline", "tree"])
def test_units_and_offsets_change_nothing(model):
    rows = waves()
    moved = pd.DataFrame({"x": rows.x * 1e-9, "y": rows.y + 1e8})
    ours, theirs = (tr.BiasVariance("y ~ x", each, model, up_to=5).result.errors for each in (rows, moved))
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), rel=1e-5)


@pytest.mark.parametrize("model", ["polynomial", "spline", "tree"])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_renders_or_is_refused_in_our_words(model, case):
    frame = pd.DataFrame(AWKWARD[case])
    try:
        widget = tr.BiasVariance("y ~ .", frame.set_axis([7] * len(frame)), model, up_to=2, folds=2)
    except InputError as error:
        assert ". " in str(error)
    else:
        assert_every_step_renders(widget)


def test_a_saved_page_is_small(tmp_path):
    widget = tr.BiasVariance("mpg ~ .", data()["cars"][0], up_to=20)
    assert widget.save(tmp_path / "page.html").stat().st_size < 400_000
