"""What Shrinkage says and draws, against scikit-learn's fits."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge

import teachreg as tr

from ..screen import Screen, assert_shows, numbers, rounds_to

FEATURES = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]
FORMULA = f"mpg ~ {' + '.join(FEATURES)}"


@pytest.fixture(scope="module")
def rows(cars):
    return cars.dropna()


def standardised(rows, features):
    X = rows[features].to_numpy(float)
    return (X - X.mean(axis=0)) / X.std(axis=0), rows.mpg.to_numpy()


def fitted(method, Z, y, penalty):
    """β, and the mean squared error."""
    if method == "ridge":
        model = Ridge(len(y) * penalty / y.std()).fit(Z, y)
    else:
        model = Lasso(penalty, tol=1e-13, max_iter=100_000).fit(Z, y)
    return np.where(np.abs(model.coef_) > 1e-12, model.coef_, 0), np.mean((y - model.predict(Z)) ** 2)


def each_step(widget):
    for step in range(widget.n_steps):
        widget.step = step
        yield Screen(widget, step), widget.model.penalty


def named(pattern, sentence):
    found = re.search(pattern, sentence)
    return set(re.split(", | and ", found[1])) if found else set()


@pytest.mark.parametrize("method", ["lasso", "ridge"])
def test_each_sentence_and_table_is_true(rows, method):
    widget, (Z, y) = tr.Shrinkage(FORMULA, rows, method), standardised(rows, FEATURES)
    cv, names, betas, seen = getattr(tr, method)(FORMULA, rows).cv, np.array(FEATURES), [], set()
    for screen, penalty in each_step(widget):
        beta, mse = fitted(method, Z, y, penalty)
        betas.append(beta)
        before, said = betas[max(len(betas) - 2, 0)], screen.sentence
        sizes = [np.linalg.norm(betas[0]), np.linalg.norm(beta)] if len(betas) > 1 else []
        middle = [np.count_nonzero(beta), 6] if method == "lasso" else sizes
        assert_shows(re.sub("reached 0|exactly 0", "", said), penalty, *middle, mse, cv.mse[penalty])
        for pattern, happened in {
            r"coefficients? of ([\w, ]+) ha\w+ reached 0": (before != 0) & (beta == 0),
            r"Now ([\w, ]+) comes? back": (before == 0) & (beta != 0),
            r"signs? of ([\w, ]+) ha\w+ changed": before * beta < 0,
        }.items():
            assert named(pattern, said) == set(names[happened])
            seen |= {pattern} if happened.any() else set()
        assert ("choice" in said) == (penalty == widget.result.penalty_1se)
        assert ("That is the lowest" in said) == (penalty == cv.mse.idxmin())
        for (_, *cells), b, sd in zip(
            screen.table("Coefficients")[1:], beta, rows[FEATURES].std(ddof=0), strict=True
        ):
            assert_shows(" ".join(cells), b, b / sd)
        crossed = [text.children[0] for text in screen.find("text") if "text-decoration" in text.attributes]
        assert crossed == list(names[beta == 0])
    assert len(seen) == (2 if method == "lasso" else 1)


def corners(path):
    return np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)


@pytest.mark.parametrize("method", ["lasso", "ridge"])
def test_the_contour_has_one_sse_and_touches_the_region_at_the_fit(rows, method):
    widget, (Z, y) = tr.Shrinkage("mpg ~ weight + year", rows, method), standardised(rows, ["weight", "year"])
    for screen, penalty in list(each_step(widget))[::4]:
        picture = next(svg for svg in screen.find("svg") if "β of year" in str(svg))
        paths = {path.attributes["class"]: path.attributes["d"] for path in screen.find("path", picture)}
        (_, zero_y, _, zero_x, _, _) = corners(paths["tr-axis"]).ravel()
        cross = corners(paths["tr-line tr-thin"])[0] + 4  # at least squares, which gives the scale
        unit = (cross - [zero_x, zero_y]) / np.linalg.lstsq(Z, y, rcond=None)[0]
        assert unit[0] == pytest.approx(-unit[1], rel=0.01)
        beta, mse = fitted(method, Z, y, penalty)
        dot = corners(screen.find("circle", picture)[0].attributes["transform"])[0]
        assert_allclose((dot - [zero_x, zero_y]) / unit, beta, atol=0.03)
        contour = (corners(paths["tr-line tr-error"]) - [zero_x, zero_y]) / unit
        assert_allclose(((y - y.mean() - contour @ Z.T) ** 2).mean(axis=1), mse, rtol=0.02)
        order, radius = 1 if method == "lasso" else 2, zero_x - float(paths["tr-fill"][1:].split()[0])
        assert np.linalg.norm(contour, order, axis=1).min() == pytest.approx(radius / unit[0], abs=0.04)


def test_the_menu_changes_the_method_and_the_result(rows):
    widget, ridge = tr.Shrinkage(FORMULA, rows), tr.Shrinkage(FORMULA, rows, "ridge")
    assert Screen(widget, 5, method=1).sentence == Screen(ridge, 5).sentence
    assert Screen(ridge, 5, method=0).sentence == Screen(widget, 5).sentence
    widget._complete()
    widget._axes = widget._axes | {"method": 1}
    assert (widget.method, widget.n_steps) == ("ridge", ridge.n_steps)
    assert widget.result.coef.equals(tr.ridge(FORMULA, rows).coef)


@pytest.mark.parametrize("method", ["lasso", "ridge"])
def test_the_quiz_marks_rightly_and_tells_nothing_early(rows, method):
    widget, (Z, y) = tr.Shrinkage(FORMULA, rows, method, quiz=True), standardised(rows, FEATURES)
    cv = widget.result.cv
    assert len(widget.scene.quiz) >= 5
    for question in widget.scene.quiz:
        widget.step = question.step
        now, shown = widget.model.penalty, Screen(widget, question.step).everything
        assert "the choice" not in shown and "lowest +" not in shown and "chooses" not in shown
        widget._axes = widget._axes | {question.axis: 1}
        widget.step = question.step + 1
        then = widget.model.penalty
        beta = pd.Series(fitted(method, Z, y, then)[0], FEATURES)
        assert rounds_to(then, numbers(question.text)[0])
        rises = cv.mse[then] > cv.mse[now]
        truths = {"higher": rises, "lower": not rises, "yes": not beta.all(), "no": beta.all(), **(beta == 0)}
        assert [guess.right for guess in question.guesses] == [truths[g.text] for g in question.guesses]
        assert sum(guess.right for guess in question.guesses) == 1
    assert len(widget.guesses) == len(widget.scene.quiz)
