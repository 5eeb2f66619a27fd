"""What NormalEquation says and shows, against plain NumPy and against its own digits."""

import numpy as np
import pandas as pd
import pytest

import teachreg as tr

from ..screen import Screen, assert_shows, numbers, rounds_to


def random_frame(seed, features):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(features + 8, 90))
    x = rng.normal(size=(n, features)) + rng.uniform(-4, 4, features)
    y = (x @ rng.normal(size=features) + rng.normal(size=n)) * 10.0 ** rng.integers(-6, 7)
    return pd.DataFrame(
        x * 10.0 ** rng.integers(-2, 3, features), columns=list("abcdefghijklmn")[:features]
    ).assign(y=y)


def cells(screen, name):
    return [[numbers(cell)[0] for cell in row[1:]] for row in screen.table(name)[1:]]


def assert_table(shown, values):
    assert np.shape(shown) == np.shape(values)
    for number, value in zip(np.ravel(shown), np.ravel(values), strict=True):
        assert rounds_to(value, number) and float(number) == pytest.approx(value, rel=5.1e-4, abs=0)


def assert_multiplies_out(widget):
    screen = Screen(widget, 4)
    assert "You can check it from the tables" in screen.sentence
    Xty = [row[-1] for row in cells(screen, "XᵀX and Xᵀy")]
    for row, theta in zip(cells(screen, "The inverse"), screen.table("θ three ways")[1:], strict=True):
        product = sum(a * b for a, b in zip(row, Xty, strict=True))
        assert rounds_to(float(product), numbers(theta[1])[0]), (product, theta)


@pytest.mark.parametrize("seed", range(18))
def test_every_number_on_random_data(seed):
    data = random_frame(seed, [1, 2, 3, 5, 7, 9][seed % 6])
    X, y = np.column_stack([np.ones(len(data)), data.drop(columns="y")]), data.y.to_numpy()
    (n, p), theta, condition = X.shape, np.linalg.lstsq(X, y, rcond=None)[0], np.linalg.cond(X) ** 2
    widget = tr.NormalEquation("y ~ .", data)
    end = Screen(widget, -1)
    assert_table(cells(end, "X and y"), np.column_stack([X, y])[:4])
    assert_table(cells(end, "XᵀX and Xᵀy"), X.T @ np.column_stack([X, y]))
    assert_table(cells(end, "The inverse"), np.linalg.pinv(X) @ np.linalg.pinv(X).T)
    assert_table([row[:2] for row in cells(end, "θ three ways")], np.column_stack([theta, theta]))
    assert_shows(next(text for text in end.labels if "Condition" in text), condition, np.log10(condition), 16)
    expected = [(n, p), (p, p, X[:, -1] @ X[:, -1]), (X[:, -1] @ y,), (condition,), (theta[-1],)]
    for step, values in enumerate(expected):
        assert_shows(Screen(widget, step).sentence, *values)
    assert_multiplies_out(widget)
    assert_shows(widget.result.outcome, p, p, condition)
    same = all(by_qr == by_descent for _, by_qr, by_descent in cells(end, "θ three ways"))
    assert ("the same answer" in end.sentence) == same


def test_the_steps_that_descent_takes():
    data = random_frame(0, 1)  # on a round bowl, a step of α = 0.1 leaves 0.81 of J's height
    height = np.mean(np.polyval(np.polyfit(data.a, data.y, 1), data.a) ** 2) / data.y.var(ddof=0)
    steps = np.ceil(np.log(1e-9 / height) / np.log(0.81))
    assert_shows(Screen(tr.NormalEquation("y ~ a", data), -1).sentence, steps)


@pytest.mark.parametrize(
    "formula", ["mpg ~ weight", "mpg ~ weight + horsepower", "mpg ~ weight + year", "mpg ~ ."]
)
def test_the_cars_multiply_out(cars, formula):
    assert_multiplies_out(tr.NormalEquation(formula, cars))


def test_an_exact_zero_is_shown_as_zero():
    a = np.array([-0.3, -0.1, 0.1, 0.2, 0.1])
    widget = tr.NormalEquation("y ~ a", pd.DataFrame({"a": a, "y": 3 * a}))
    assert cells(Screen(widget, -1), "θ three ways") == [[0, 0, 0], [3, 3, 3]]
    assert cells(Screen(widget, -1), "The inverse")[0][1] == 0
    assert_multiplies_out(widget)


def test_it_says_when_the_product_cannot_be_checked(cars):
    wide = tr.NormalEquation("y ~ .", random_frame(0, 12))
    assert "cannot check it here, because some columns are hidden" in Screen(wide, 4).sentence
    near = tr.NormalEquation("mpg ~ weight", cars, extra="near copy")
    assert "cannot check it here: that needs over 10 digits" in Screen(near, 4).sentence
    assert "has not got there after 4,000 steps" in Screen(near, 5).sentence


def test_it_says_when_rounding_has_spoilt_theta():
    data = random_frame(1, 1)
    for shift, spoilt in [(0, False), (3.3e6, True)]:
        end = Screen(tr.NormalEquation("y ~ a", data.assign(a=data.a / data.a.std() + shift)), -1)
        differ = any(by_inverse != by_qr for by_inverse, by_qr, _ in cells(end, "θ three ways"))
        assert ("shows rounding errors" in end.sentence) == differ == spoilt


def test_redundant_columns():
    data = random_frame(2, 1)
    sse = np.polyfit(data.a, data.y, 1, full=True)[1][0]
    widget = tr.NormalEquation("y ~ a", data, extra="copy")
    assert "copy of a adds nothing to the other columns: its rank is 2, with 3" in Screen(widget, 3).sentence
    assert_shows(Screen(widget, 5).sentence, sse)
    assert widget.result.outcome == "XᵀX has rank 2 of 3, so it has no inverse; the fit leaves out copy of a"
    two = tr.NormalEquation("y ~ a + b + c", data.assign(b=2 * data.a, c=-data.a))
    assert "b and c add nothing" in Screen(two, 3).sentence


def test_a_matrix_that_only_rounding_makes_singular_still_has_one_best_theta():
    widget = tr.NormalEquation("y ~ a", pd.DataFrame({"a": 2.0**30 + np.arange(4), "y": [1, 3, 2, 5]}))
    assert widget.result.inverse is None and "rounding has made it singular" in widget.result.outcome
    assert "one θ does fit these rows best" in Screen(widget, 4).sentence
    assert "redundant" not in Screen(widget, 5).sentence
