import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachreg as tr

from ..screen import Screen, assert_shows, numbers


def sample(seed, n, across=1.0, up=1.0, offset=0.0):
    x, noise = np.random.default_rng(seed).normal(size=(2, n))
    return pd.DataFrame({"x": across * x + offset, "y": up * (3 + (seed - 1.5) * x + noise)})


SAMPLES = [sample(0, 9), sample(1, 60, 1e-6, 1e5), sample(2, 700, 900, 1e-3), sample(3, 40, offset=2000)]
each_sample = pytest.mark.parametrize("data", SAMPLES, ids=range(len(SAMPLES)))


def sse_of(data, intercept, slope):
    return ((data.y - intercept - slope * data.x) ** 2).sum()


def assert_scores(screen, data, intercept, slope):
    sse, sst = sse_of(data, intercept, slope), len(data) * data.y.var(ddof=0)
    shown = " ; ".join(row[-1] for row in screen.table("The line's scores")[1:])
    assert_shows(shown, intercept, slope, sst, sse, np.sqrt(sse / len(data)), 1 - sse / sst)
    assert_shows(" ".join(text for text in screen.labels if "error, SS" in text), sst, sse)


@each_sample
def test_each_step_has_the_numbers_of_its_line(data):
    widget, best = tr.FitLine("y ~ x", data), np.polyfit(data.x, data.y, 1)[0]
    lines = [(data.y.mean() - slope * data.x.mean(), slope) for slope in np.linspace(0, best, 7)]
    sse = [sse_of(data, *line) for line in lines]
    for step, line in enumerate(lines):
        assert_scores(Screen(widget, step), data, *line)
    assert_shows(Screen(widget, 0).sentence, data.y.mean(), sse[0])
    for step in range(1, 6):
        assert_shows(Screen(widget, step).sentence, lines[step][1], sse[step - 1], sse[step])
    r2 = data.x.corr(data.y) ** 2
    assert_shows(Screen(widget, 6).sentence, sse[6], 100 * r2, r2)


@each_sample
def test_the_students_line_is_scored_on_all_rows_and_outlasts_a_step(data):
    widget = tr.FitLine("y ~ x", data)
    for left, right in [(0, 63), (40, 11), (30, 30)]:
        widget._axes = widget._axes | {"left": left, "right": right, "tried": 1}
        held, sse = Screen(widget, 2, holding=1), sse_of(data, *widget.line)
        assert_scores(held, data, *widget.line)
        assert_shows(held.sentence, sse, widget.result.sse)
        assert_shows(Screen(widget, 3, holding=0).sentence, ..., ..., ..., sse)


def test_the_best_line_can_be_found_by_hand():
    widget = tr.FitLine("y ~ x", SAMPLES[0])
    yours, best = numbers(Screen(widget, 6, tried=1, holding=1).sentence)
    assert yours == best


@pytest.mark.parametrize("axes", [{"holding": 0}, {"left": 9, "right": 50, "tried": 1, "holding": 1}])
def test_residuals_end_on_the_line_and_squares_are_square(axes):
    paths = Screen(tr.FitLine("y ~ x", SAMPLES[0]), 4, **axes).find("path")

    def drawn(look, columns):
        (path,) = (path for path in paths if look in path.attributes.get("class", ""))
        return np.array(re.findall(r"-?[\d.]+", path.attributes["d"]), float).reshape(-1, columns).T

    x, _, ends = drawn("tr-thin tr-error", 3)
    assert_allclose(ends, np.interp(x, *drawn("tr-thick", 2)), atol=0.2)
    _, y, line, side, _ = drawn("tr-wash", 5)
    assert_allclose(np.abs(side), np.abs(y - line), atol=0.1)


def test_moved_points_give_the_fit_of_the_changed_data():
    data = SAMPLES[0].copy()
    widget, before = tr.FitLine("y ~ x", data, step=-1), data.copy()
    widget.moved |= {2: (1.5, 9)}
    widget.moved |= {5: (0, -4)}
    data.loc[[2, 5]] = [(1.5, 9), (0, -4)]
    now, was = ((np.polyfit(d.x, d.y, 1)[0], d.x.corr(d.y) ** 2) for d in (data, before))
    assert_shows(Screen(widget, -1).sentence, 2, *now, *was)


@pytest.mark.parametrize("tilt", [0, 1e-4])
def test_a_line_that_hardly_turns_claims_no_fall(tilt):
    data = pd.DataFrame({"x": [0, 0, 1, 1], "y": [1, -1, -1, 1 + tilt]})
    assert not any("lowers" in Screen(tr.FitLine("y ~ x", data), step).sentence for step in range(7))
