"""What NormalEquation says and shows, against plain NumPy and against its own digits."""

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.scene.markup import text_of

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
    rows = [row[1:] for row in screen.table(name)[1:] if row[0] != "⋮"]
    return [[numbers(cell)[0] for cell in row if cell not in ("", "×", "=")] for row in rows]


def worked(screen):
    """The line under the matrices that are in front."""
    return text_of(screen.find("p")[0])


def assert_table(shown, values):
    assert np.shape(shown) == np.shape(values)
    for number, value in zip(np.ravel(shown), np.ravel(values), strict=True):
        assert rounds_to(value, number) and float(number) == pytest.approx(value, rel=5.1e-4, abs=0)


def assert_multiplies_out(widget):
    screen = Screen(widget, 4)
    assert "You can check it from the tables" in screen.sentence
    rows = cells(screen, "The inverse times Xᵀy")
    Xty = [row[-2] for row in rows]
    assert Xty == [row[-1] for row in cells(screen, "XᵀX and Xᵀy")]
    assert [row[:-2] for row in rows] == cells(screen, "The inverse")
    for *row, _, theta in rows:
        product = sum(a * b for a, b in zip(row, Xty, strict=True))
        assert rounds_to(float(product), theta), (product, theta)
    factors = [factor for pair in zip(row, Xty, strict=True) for factor in pair]
    assert numbers(worked(screen)) == [*factors[:8], theta]
    assert ("…" in worked(screen)) == (len(rows) > 4)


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
    assert_table(cells(end, "XᵀX"), X.T @ X)
    assert_shows(worked(Screen(widget, 3)), condition, np.log10(condition), 16)
    lost = [box for box in end.find("i") if box.attributes["class"] == "tr-error"]
    assert (len(lost), len(end.find("i"))) == (round(np.log10(condition)), 16)
    for step, other in ((1, X[:, -1]), (2, y)):
        factors = np.column_stack([X[:, -1], other])[:4].ravel()
        assert_shows(worked(Screen(widget, step)), *factors, X[:, -1] @ other)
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


def test_each_step_brings_its_matrices_to_the_front_and_marks_the_numbers_that_it_uses():
    data = pd.DataFrame({"a": [2, 3, 5], "y": [7, 11, 13]})
    screens = [Screen(tr.NormalEquation("y ~ a", data), step) for step in range(6)]
    tabs = [*["1. Add up"] * 3, "2. Invert", "3. Multiply", "4. Compare"]
    assert [screen.in_front[0] for screen in screens] == tabs

    def marked(screen, look):
        return [text_of(cell) for cell in screen.find("td") if look in cell.attributes.get("class", "")]

    assert (marked(screens[1], "used"), marked(screens[1], "fresh")) == (["2", "3", "5"], ["38"])
    assert marked(screens[2], "used") == ["2", "7", "3", "11", "5", "13"]
    assert marked(screens[2], "fresh") == ["112"]
    assert_shows(" ".join(marked(screens[4], "used")), 31, -10 / 14, 3 / 14, 112)


def test_pointing_at_a_number_lights_those_that_it_came_from():
    widget = tr.NormalEquation("y ~ a", pd.DataFrame({"a": [2, 3, 5], "y": [7, 11, 13]}))

    def lit(step, text):
        screen = Screen(widget, step)
        linked = [c for c in screen.find("td", screen.find("figure")[0]) if "data-link" in c.attributes]
        key = next(c for c in linked if text_of(c) == text).attributes["data-link"].split()[0]
        return " ".join(text_of(c) for c in linked if key in c.attributes["data-link"].split())

    assert lit(2, "10") == "1 2 1 3 1 5 10"
    assert lit(2, "112") == "2 7 3 11 5 13 112"
    assert_shows(lit(4, "1.857"), 31, -10 / 14, 3 / 14, 112, 13 / 7)
