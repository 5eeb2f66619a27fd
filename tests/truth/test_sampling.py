"""Sampling's numbers, claims and marks, against a plain fit of each sample."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import teachreg as tr
from teachreg.errors import InputError

from ..screen import Screen, assert_shows
from ..test_widgets import AWKWARD, assert_every_step_renders

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def simulated(scatter, n=400):
    x, z, noise = np.random.default_rng(1).normal(size=(3, n))
    return pd.DataFrame({"x": x, "z": x + z, "y": 1 + 2 * x + z + scatter(x) * noise})


EVEN, FUNNEL = simulated(np.ones_like), simulated(lambda x: 3 * x**2)
WAIST = simulated(lambda x: 30 * np.exp(-4 * x**2))


def by_hand(data, columns, rows, j, level=0.95):
    """The estimate, its standard error, and the ends of its interval."""
    X, y = data.assign(one=1.0)[columns].to_numpy()[rows], data.y.to_numpy()[rows]
    theta, (sse,), *_ = np.linalg.lstsq(X, y, rcond=None)
    df = len(y) - len(columns)
    error = np.sqrt(sse / df * np.linalg.inv(X.T @ X)[j, j])
    return theta[j], error, *stats.t.interval(level, df, theta[j], error)


def label(screen, words):
    (found,) = (text for text in screen.labels if words in text)
    return found


def paths(screen, look):
    return [p.attributes.get("d", "") for p in screen.find("path") if p.attributes.get("class") == look]


@pytest.mark.parametrize(
    ("formula", "columns", "term", "j"),
    [
        ("y ~ x", ["one", "x"], None, 1),
        ("y ~ x + z", ["one", "x", "z"], "z", 2),
        ("y ~ x", ["one", "x"], "(Intercept)", 0),
        ("y ~ 0 + x + z", ["x", "z"], None, 0),
        ("y ~ 1", ["one"], None, 0),
    ],
)
def test_each_sample_is_told_as_a_plain_fit_finds_it(formula, columns, term, j):
    widget = tr.Sampling(formula, EVEN, term=term, n=12, samples=30, level=0.8)
    truth = by_hand(EVEN, columns, slice(None), j)[0]
    fits = np.array([by_hand(EVEN, columns, rows, j, 0.8) for rows in widget.result.rows()])
    covers = (fits[:, 2] <= truth) & (truth <= fits[:, 3])
    assert_allclose(widget.result.table.astype(float), np.column_stack([fits, covers]))
    assert_shows(Screen(widget, 0).sentence, 400, truth, 12)
    for k, (estimate, error, lower, upper) in enumerate(fits, 1):
        screen = Screen(widget, k)
        assert_shows(screen.sentence, k, estimate, error, 80, lower, upper, truth)
        assert ("covers" in screen.sentence) == covers[k - 1] != ("misses" in screen.sentence)
        assert_shows(label(screen, "covered"), covers[:k].sum(), k)
        assert_shows(label(screen, "formula's"), np.sqrt(np.mean(fits[:k, 1] ** 2)))
        if k > 1:
            assert_shows(label(screen, "deviation"), fits[:k, 0].std(ddof=1))
    assert_shows(Screen(widget, -2).sentence, 30, fits[:, 0].std(ddof=1), np.sqrt(np.mean(fits[:, 1] ** 2)))
    assert_shows(Screen(widget, -1).sentence, covers.sum(), 30, 80)


def test_the_marks_say_what_the_sentences_say(cars):
    widget = tr.Sampling("mpg ~ weight", cars, level=0.8)
    screen, table = Screen(widget, -1), widget.result.table
    centre, truth = (float(d[1:].split()[0]) for d in paths(screen, "tr-line tr-dashed tr-chosen"))
    for look, covers in (("tr-line tr-thin tr-baseline", True), ("tr-line tr-error", False)):
        bars = np.array(re.findall(r"M([\d.]+) [\d.]+H([\d.]+)", paths(screen, look)[0]), float)
        assert len(bars) == (table.covers == covers).sum()
        inside = np.minimum(truth - bars[:, 0], bars[:, 1] - truth)
        assert (inside >= 0).all() if covers else (inside <= 0).all()
    bricks = re.findall(r"M([\d.]+) ([\d.]+)h", paths(screen, "tr-fill tr-model")[0])
    assert len(set(bricks)) == 100
    assert [float(x) >= centre for x, _ in bricks] == list(table.estimate >= widget.result.truth)


def test_a_samples_line_is_the_best_line_through_its_dots(cars):
    screen = Screen(tr.Sampling("mpg ~ weight", cars), 7, size=2)
    dots = re.findall(r"M(\d+) (\d+)h0", "".join(paths(screen, "tr-dots tr-data tr-big")))
    x0, y0, x1, y1 = map(
        float, re.findall(r"[\d.-]+", paths(screen, "tr-line tr-thick tr-model tr-glide")[0])
    )
    assert len(dots) == 50
    assert_allclose(np.polyval(np.polyfit(*np.array(dots, float).T, 1), [x0, x1]), [y0, y1], atol=1.5)


def test_the_adjusted_picture_is_the_added_variable_plot():
    plane = tr.Sampling("y ~ x + z", EVEN).result.population.plane(1)
    for drawn, name in ((plane.x, "x"), (plane.y, "y")):
        assert_allclose(drawn, EVEN[name].mean() + tr.linear_regression(f"{name} ~ z", EVEN).residuals)


@pytest.mark.parametrize(
    ("data", "spread", "coverage"),
    [
        (EVEN, "luck can explain", "luck can explain"),
        (FUNNEL, "seldom", "far below"),
        (WAIST, "seldom", "far above"),
    ],
)
def test_the_verdicts_tell_when_the_formula_fails(data, spread, coverage):
    widget = tr.Sampling("y ~ x", data, n=100, level=0.8)
    assert spread in Screen(widget, -2).sentence
    assert coverage in Screen(widget, -1).sentence


def test_the_bootstrap_of_all_the_rows_is_the_functions(cars):
    widget, fit = (
        tr.Sampling("mpg ~ weight", cars, method="bootstrap"),
        tr.linear_regression("mpg ~ weight", cars),
    )
    found = tr.bootstrap("mpg ~ weight", cars, 100)
    first = np.random.default_rng(0).integers(398, size=398)
    assert_shows(Screen(widget, 1).sentence, 1, 398 - len(set(first)), 398, found.coefs.weight[1])
    assert_shows(Screen(widget, -2).sentence, 100, found.std_error.weight, fit.std_error.weight)
    assert_shows(
        Screen(widget, -1).sentence, 95, *found.confint().loc["weight"], *fit.confint().loc["weight"]
    )
    assert "true" not in Screen(widget, -1).everything


@pytest.mark.parametrize("seed", range(6))
def test_the_bootstrap_of_a_few_rows_is_judged_against_the_population(seed):
    widget = tr.Sampling("y ~ x", EVEN, method="bootstrap", n=20, level=0.5, seed=seed)
    own = EVEN.iloc[widget.result.one_sample]
    lower, upper = tr.bootstrap("y ~ x", own, 100, seed).confint(0.5).loc["x"]
    truth, sentence = np.polyfit(EVEN.x, EVEN.y, 1)[0], Screen(widget, -1).sentence
    assert_shows(sentence, 50, lower, upper, truth, *by_hand(own, ["one", "x"], slice(None), 1, 0.5)[2:])
    assert ("covers" in sentence) == (lower <= truth <= upper)


def test_a_sample_without_the_category_is_not_counted(cars):
    widget = tr.Sampling("mpg ~ origin", cars, n=6, term="originJapan", samples=30)
    usable = [{"Europe", "Japan"} <= set(cars.origin.iloc[rows]) for rows in widget.result.rows()]
    assert ["not counted" not in Screen(widget, k).sentence for k in range(1, 31)] == usable
    assert_shows(Screen(widget, -1).sentence, ..., sum(usable), 95)


def test_the_controls_show_what_the_options_give_and_python_follows(cars):
    widget = tr.Sampling("mpg ~ weight", cars)
    for axes, options in [
        ({"size": 3}, {"n": 100}),
        ({"size": 0, "method": 1}, {"n": 10, "method": "bootstrap"}),
    ]:
        fresh = tr.Sampling("mpg ~ weight", cars, **options)
        assert all(Screen(widget, k, **axes).sentence == Screen(fresh, k).sentence for k in (0, 9, -2, -1))
        widget._axes = widget._axes | axes
        assert (widget.n, widget.method) == (fresh.n, fresh.method)
        assert widget.result.table.equals(fresh.result.table)


def test_the_quiz_marks_what_then_happens_and_hides_it_until_then(cars):
    widget = tr.Sampling("mpg ~ weight", cars, quiz=True)
    table = widget.result.table
    covering, narrower, spread = ([g for g in q.guesses if g.right] for q in widget.scene.quiz)
    assert [g.text for g in covering + narrower] == ["86 to 99", "half as wide"]
    assert_shows(covering[0].verdict, table.covers.sum(), 100)
    larger = tr.Sampling("mpg ~ weight", cars, n=100).result.table
    assert_shows(narrower[0].verdict, larger.estimate.std() / table.estimate.std())
    assert_shows(spread[0].verdict, table.estimate.std())
    assert f"{table.covers.sum()} of" not in repr(widget) + Screen(widget, 1).everything


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_renders_or_is_refused_in_our_words(case):
    for method in ("population", "bootstrap"):
        try:
            widget = tr.Sampling("y ~ .", pd.DataFrame(AWKWARD[case]), method=method, samples=10, quiz=True)
        except InputError:
            continue
        widget.quiz = False
        assert_every_step_renders(widget)
        assert widget._embed(0)


def test_a_saved_page_is_small(cars, tmp_path):
    for samples in (100, 200):
        assert (
            tr.Sampling("mpg ~ .", cars, samples=samples).save(tmp_path / "a.html").stat().st_size < 400_000
        )
