"""What GradientDescent says and shows, against descent written out in plain NumPy."""

import re
from functools import cache
from itertools import combinations, repeat

import numpy as np
import pandas as pd
import pytest

import teachreg as tr
from teachreg.algorithms.descent import descend
from teachreg.scene.markup import apply

from ..screen import Screen, assert_shows, numbers, rounds_to


@cache
def frame(name):
    rng = np.random.default_rng(list(name.encode()))
    a, b, c, d, noise = rng.normal(size=(5, 40))
    columns = {
        "line": {"a": 3 + a, "y": 20 - 6 * a + noise},
        "tiny": {"a": 1e-6 * a, "y": 1e-7 * (2 + a + noise)},
        "huge": {"a": 1e9 + 3e3 * a, "y": 1e8 * (a + noise)},
        "years": {"a": -1976 + 0.3 * a, "y": 5e4 + 900 * a + 300 * noise},
        "exact": {"a": a, "y": 2 * a + 1},
        "skewed": {"a": np.exp(2 * a), "y": noise},
        "alike": {"a": a, "b": a + 0.1 * b, "y": 1 + 4 * b + noise},
        "wide": {"a": a, "b": 50 * b, "c": c + a, "d": d, "y": 3 + a - b + c + noise},
    }
    return pd.DataFrame(columns[name])


NAMES = ["line", "tiny", "huge", "years", "exact", "skewed", "alike", "wide"]


class Plain:
    """Batch descent on all the rows, with α as a share of the limit."""

    def __init__(self, name, share, standardize=True, steps=25, start=None, factor=1):
        self.data = frame(name)
        x, self.y = self.data.drop(columns="y").to_numpy(), self.data.y.to_numpy()
        self.X = np.column_stack([np.ones(len(x)), (x - x.mean(0)) / x.std(0) if standardize else x])
        self.curvatures = np.linalg.eigvalsh(self.X.T @ self.X / len(x))
        self.limit = 2 / self.curvatures[-1]
        self.alpha, self.best = share * self.limit, np.linalg.lstsq(self.X, self.y, rcond=None)[0]
        self.theta = [np.zeros(self.X.shape[1]) if start is None else np.array(start, float)]
        for _ in range(steps + 1):
            self.theta.append(self.theta[-1] - self.alpha * factor * self.slope(self.theta[-1]))
        self.J, self.least = [self.cost(theta) for theta in self.theta[:-1]], self.cost(self.best)
        close = [J - self.least < 1e-9 * self.y.var() / 2 for J in self.J]
        self.converged_at = close.index(True) if close[-1] else None
        self.options = {"alpha": self.alpha, "steps": steps, "standardize": standardize, "start": start}

    def cost(self, theta):
        J = np.mean((self.X @ theta - self.y) ** 2) / 2
        return J if 1e-20 * self.y.var() < J else 0

    def slope(self, theta):
        return self.X.T @ (self.X @ theta - self.y) / len(self.y)

    def widget(self, **more):
        return tr.GradientDescent("y ~ .", self.data, **self.options | {"controls": []} | more)


def assert_step_is_true(said, plain, k):
    before, after = plain.J[k - 1 : k + 1]
    move = plain.theta[k] - plain.theta[k - 1]
    crossed = plain.slope(plain.theta[k]) @ move > 1e-9 * abs(plain.slope(plain.theta[k - 1]) @ move)
    assert crossed == ("across" in said or "far side" in said), said
    if "stays at" in said:
        assert after == pytest.approx(before, rel=1e-8)
        assert_shows(said, k, after)
    else:
        assert ("rises" if after > before else "falls") in said
        assert_shows(said, k, abs(after - before) if "by only" in said else before, after)
        assert len(set(numbers(said)[1:])) == 2
    slow = not crossed and before - after < 0.01 * (before - plain.least)
    assert slow == ("creeps" in said or "so small" in said), said
    if "ravine" in said:
        assert plain.curvatures[-1] > 25 * plain.curvatures[0]
    if "so small" in said:
        assert plain.alpha < 0.07 * plain.limit
    assert ("above the limit" in said) == (after > before * (1 + 1e-8))


def assert_rule_is_true(screen, plain, k):
    for j, row in enumerate(screen.table("The update rule")[1:]):
        (now,), (alpha,), (slope,), (after,) = map(numbers, row[1:])
        assert rounds_to(float(now - alpha * slope), after), row
        true = plain.theta[k], [plain.alpha] * 3, plain.slope(plain.theta[k]), plain.theta[k + 1]
        sizes = np.abs(plain.theta[k]).max(), 0, np.abs(plain.slope(plain.theta[0])).max(), 0
        for shown, values, size in zip((now, alpha, slope, after), true, sizes, strict=True):
            assert rounds_to(values[j], shown) or abs(float(shown) - values[j]) < 1e-9 * size, row
            assert float(shown) == pytest.approx(values[j], rel=6e-4, abs=1e-8 * max(sizes)), row


RUNS = [(name, share, True) for name in NAMES for share in (0.001, 0.3, 0.5, 0.9, 1, 1.1)]
RUNS += [(name, share, False) for name in ("line", "skewed", "wide") for share in (0.001, 0.45, 1, 1.1)]


@pytest.mark.parametrize(("name", "share", "standardize"), RUNS)
def test_every_step_says_what_happened(name, share, standardize):
    plain = Plain(name, share, standardize, steps=14)
    widget = plain.widget()
    last = plain.converged_at or 14
    assert widget.n_steps == last + 1 and len(widget.result.history) == 15
    assert_shows(Screen(widget, 0).sentence, *plain.theta[0][:3], plain.J[0], plain.least)
    for k in range(last + 1):
        screen = Screen(widget, k)
        assert_rule_is_true(screen, plain, k)
        if 0 < k < last:
            assert_step_is_true(screen.sentence, plain, k)
    assert_shows(next(text for text in screen.labels if text.startswith("minimum ")), plain.least)

    said, J, result = screen.sentence, plain.J[last], widget.result
    if plain.converged_at:
        assert "has converged" in said and result.status == "converged"
        assert_shows(said, last, *([J] if "so close" in said else []), plain.least)
        assert_shows(result.outcome, last, plain.J[-1])
    elif share > 1 and plain.J[-2] < J:
        assert "has diverged" in said and result.status == "diverged"
        assert_shows(said, last, J, plain.alpha, plain.limit)
        assert_shows(result.outcome, last, plain.limit)
    else:
        assert "run out" in said and result.status == "running"
        assert ("at the limit" in said) == (share == 1)
        assert_shows(said, last, J, J - plain.least)
        rest = [plain.limit] if share >= 1 else [] if "all but" in result.outcome else [plain.least]
        assert_shows(result.outcome, last, J, *rest)


def test_at_the_limit_descent_leaps_across_the_bowl(cars):
    for rows in range(390, 398):  # rounding puts the limit a hair above 2 for some, and below for others
        widget = tr.GradientDescent("mpg ~ weight", cars[:rows], alpha=2, steps=9, controls=[])
        assert "leaps across to the same height" in Screen(widget, 5).sentence
        for row in Screen(widget, 5).table("The update rule")[1:]:
            now, alpha, slope, after = numbers(" ".join(row[1:]))
            assert abs(now - alpha * slope) < 1e-7 and after == 0
        assert widget.result.status == "running" and widget.result.outcome.endswith("needs α < 2")


@pytest.mark.parametrize("alpha", [2 - 1e-12, 2 + 1e-12])
def test_rounding_does_not_decide_the_status_at_the_limit(cars, alpha):
    run = tr.gradient_descent("mpg ~ weight", cars, alpha)
    assert run.status == "running" and {move.kind for move in run.moves} == {"bounces"}


def test_a_ravine_and_a_small_alpha_are_told_apart():
    assert "ravine's floor" in Screen(Plain("alike", 0.45).widget(), 20).sentence
    assert "α is so small" in Screen(Plain("line", 0.001).widget(), 20).sentence


def test_alpha_just_above_the_limit_is_shown_above_it(cars):
    widget = tr.GradientDescent("mpg ~ weight", cars, alpha=2.00001, steps=5)
    assert "α = 2.00001 is above the limit of 2," in Screen(widget, -1).sentence


def test_the_run_on_screen_ends_where_it_converged(cars):
    widget = tr.GradientDescent("mpg ~ weight", cars, alpha=1, steps=30, step=30)
    assert (widget.step, widget.n_steps) == (1, 2)
    assert Screen(widget, -1).sentence.startswith("Step 1: θ has converged")
    ends = set()
    for stop in range(15):
        screen = Screen(widget, -1, alpha=stop)
        alpha = float(numbers(screen.table("The update rule")[1][2])[0])
        run = tr.gradient_descent("mpg ~ weight", cars, alpha, 30)
        ends.add(end := run.converged_at or len(run.history) - 1)
        assert screen.sentence.startswith(f"Step {end}:")
    assert len(ends) > 3
    widget.alpha = 0.01
    assert widget.n_steps == 31


def test_a_run_may_take_no_step():
    plain = Plain("line", 0.1)
    widget = plain.widget(start=tuple(plain.best), quiz=True)
    assert widget.n_steps == 1 and "the minimum already" in Screen(widget, 0).sentence
    assert "too large to compute" in Screen(plain.widget(alpha=1e200), -1).sentence


@pytest.mark.parametrize("size", [1, 7])
def test_small_batches_report_the_cost_on_all_rows(size):
    plain = Plain("line", 0.1)
    widget = plain.widget(batch_size=size)
    thetas = widget.result.history.drop(columns="cost").to_numpy()
    rows = np.random.default_rng(0).permutation(40)[:size]
    assert thetas[1] == pytest.approx(plain.alpha * plain.X[rows].T @ plain.y[rows] / size)
    for k in range(1, 25):
        said, before, after = Screen(widget, k).sentence, plain.cost(thetas[k - 1]), plain.cost(thetas[k])
        assert ("rises" if after > before else "falls") in said
        assert_shows(said.partition("only,")[2], before, after)


def scaled_gradient(factor):
    return lambda X, y, theta: factor * X.T @ (X @ theta - y) / len(y)


def test_a_students_slower_gradient_plays_to_its_own_end():
    right, theirs = Plain("line", 0.5, steps=40), Plain("line", 0.5, steps=40, factor=0.5)
    widget = right.widget(gradient=scaled_gradient(0.5))
    assert widget.n_steps - 1 == theirs.converged_at < 40
    first = Screen(widget, 0).sentence
    assert_shows(first, 0, 0, right.J[0], right.least, *right.slope(right.theta[0]) / 2, 0.5, 2)
    for k in range(2, theirs.converged_at):
        assert_shows(Screen(widget, k).sentence, k, 1, right.least, theirs.J[k])
    assert f"Yours converged at step {theirs.converged_at}" in Screen(widget, -1).sentence


@pytest.mark.parametrize(
    ("gradient", "options", "step", "words"),
    [
        (scaled_gradient(1), {}, 0, "the same path"),
        (scaled_gradient(2), {"alpha": 1e-12, "start": (5, 5)}, 0, "2 times the right one"),
        (scaled_gradient(1e200), {}, 0, "1e200 times the right one"),
        (scaled_gradient(40), {}, -1, "Yours diverged at step"),
        (scaled_gradient(2), {"batch_size": 2}, 0, "2 times the right one."),
        (lambda X, y, theta: -X.T @ y / len(y), {}, 0, "right there, but not at every later θ"),
    ],
)
def test_a_students_gradient_is_judged_by_its_values(gradient, options, step, words):
    assert words in Screen(Plain("line", 0.1).widget(gradient=gradient, **options), step).sentence


def ground(widget):
    """The words under the first two pictures."""
    return " ".join(p.children[0] for p in Screen(widget, 0).find("p")[:2])


@pytest.mark.parametrize("name", NAMES[:6])
def test_the_lines_formula_gives_the_standardised_feature(name):
    plain = Plain(name, 0.1)
    sign, mean, spread = re.search(
        r"\(a (.) (\S+)\) / (\S+)\. J is a round bowl", ground(plain.widget())
    ).groups()
    x = (plain.data.a + float(numbers(sign + mean)[0])) / float(numbers(spread)[0])
    assert x.to_numpy() == pytest.approx(plain.X[:, 1], rel=5e-4, abs=5e-4)


@pytest.mark.parametrize(("name", "standardize"), [("line", False), ("tiny", False), ("wide", True)])
def test_the_shape_of_the_surface(name, standardize):
    plain = Plain(name, 0.1, standardize)
    assert_shows(ground(plain.widget()), np.linalg.cond(plain.X), 2, plain.limit)


def test_only_collinear_columns_make_a_level_floor():
    data = frame("line")
    assert "level floor" in ground(tr.GradientDescent("y ~ .", data.assign(b=2 * data.a), steps=2))
    small = tr.GradientDescent("y ~ a", data.assign(a=data.a * 1e-17), steps=2, standardize=False)
    assert "ravine more than" in ground(small)


def choices(screen):
    texts = [button.children[0] for button in screen.find("button")]
    return [text for text in texts if isinstance(text, str) and text.startswith("θ =")]


QUIZZES = [(name, share, None) for name in NAMES for share in (0.05, 0.5, 0.75)]
QUIZZES += [("line", 1e-7, (5, 5)), ("line", 0.49999, None), ("line", 1.2, (5, 5))]


@pytest.mark.parametrize(("name", "share", "start"), QUIZZES)
def test_the_quiz_has_one_answer_and_names_it_only_after_the_guess(name, share, start):
    plain = Plain(name, share, steps=8, start=start)
    widget, answered = plain.widget(quiz=True), {}
    for k in range(min(3, plain.converged_at or 3)):
        screen = Screen(widget, k, **answered)
        offered = choices(screen)
        assert len(offered) > 1
        for one, other in combinations(map(numbers, offered), 2):
            assert any(
                abs(a - b) > 1e-10 * float(max(abs(a), abs(b))) for a, b in zip(one, other, strict=True)
            )
        rows = screen.table("The update rule")[1:]
        worked = [float(a - b * c) for a, b, c in (numbers(" ".join(row[1:4])) for row in rows)]
        answer = min(offered, key=lambda text: np.linalg.norm(np.array(numbers(text), float) - worked))
        assert_shows(answer, *worked)
        assert_shows(answer, *plain.theta[k + 1][:3])
        assert {row[4] for row in rows} == {"= ?"}
        assert screen.everything.count(answer) == 1 and " of \n8" in screen.everything
        for i, text in enumerate(offered, 1):
            after = Screen(widget, k + 1, **answered, **{f"guess{k}": i}).everything
            verdict = "Right." if text == answer else f"You chose {text}."
            assert f"{verdict} The answer is {answer}." in after
        answered[f"guess{k}"] = 1
    assert Screen(widget, -1, **answered).sentence.startswith(f"Step {plain.converged_at or 8}:")


def test_the_answer_has_no_usual_place():
    def place(share):
        plain = Plain("line", share, steps=2)
        offered = choices(Screen(plain.widget(quiz=True), 0))
        return [all(map(rounds_to, plain.theta[1], numbers(text))) for text in offered].index(True)

    assert len({place(share) for share in np.linspace(0.1, 0.4, 10)}) > 2


def pointers(screen):
    """The x, y and bearing of each marker that is turned to point somewhere."""
    marks = [mark.attributes for mark in screen.find("path")]
    found = [re.fullmatch(r"translate\((\S+) (\S+)\) rotate\((\S+)\)", m.get("transform", "")) for m in marks]
    return [tuple(map(float, match.groups())) for match in found if match]


def test_what_leaves_the_map_is_marked_at_its_edge():
    plain = Plain("line", 1.25)
    widget = plain.widget()
    assert not pointers(Screen(widget, 0)) and "θ is off the map" not in Screen(widget, 0).labels
    for k in (5, 6):
        screen, (across, up) = Screen(widget, k), plain.theta[k] - plain.best
        ((x, y, bearing),) = pointers(screen)
        assert "θ is off the map" in screen.labels
        assert 42 < x < 268 and 10 < y < 267 and min(x - 42, 268 - x) < 15
        assert bearing == pytest.approx(np.degrees(np.arctan2(-up, across)), abs=1)

    quiz = Plain("line", 0.75).widget(quiz=True)
    for i, text in enumerate(choices(Screen(quiz, 0)), 1):
        screen = Screen(quiz, 1, guess0=i)
        ((x, y, _),) = pointers(screen)
        assert 42 < x < 268 and 10 < y < 197
        assert ("your guess, off the map" in screen.labels) == text.startswith("θ = (−")


@pytest.mark.parametrize("unit", [3, 10, 100])
def test_a_ravine_is_drawn_as_narrow_as_it_is_or_the_caption_says_that_it_is_not(unit):
    line = frame("line")
    data = line.assign(a=unit * (line.a - line.a.mean()) / line.a.std(ddof=0))
    screen = Screen(tr.GradientDescent("y ~ a", data, alpha=1e-5, standardize=False), 0)
    ring = next(path for path in screen.find("path") if "tr-wash" in path.attributes.get("class", ""))
    points = np.array(re.findall(r"-?[\d.]+", ring.attributes["d"]), float).reshape(-1, 2)
    width, height = np.ptp(points, axis=0)
    assert (width / height == pytest.approx(unit, rel=0.1)) == (unit < 100)
    assert ("scales differ" in screen.everything) == (unit == 100)


def slide(widget, **axes):
    """Move the controls, and tell Python as the browser does."""
    widget.set_state({"_axes": widget._axes | axes})


def alpha_reading(widget):
    (reading,) = {line for line in Screen(widget, 0).everything.splitlines() if line.startswith("α = ")}
    return reading


# Usual stops and others, at and about the limit, midway between two stops, and beyond both ends.
@pytest.mark.parametrize("share", [0.05, 0.123, 0.999, 1, 1.001, (0.5 * 0.95) ** 0.5, 1e-9, 40])
@pytest.mark.parametrize(("name", "standardize"), [("line", True), ("skewed", False)])
def test_the_controls_stay_put_when_another_option_changes(name, standardize, share):
    plain = Plain(name, share, standardize, steps=2, start=(1, 2))
    widget = plain.widget(controls=None)
    own = widget._axes["alpha"]
    assert widget.alpha == plain.alpha

    for seed, stop in enumerate([own, *range(15)], 1):
        for scaled in (1 - standardize, int(standardize)):
            slide(widget, alpha=stop, scaled=scaled)
            alpha, start = widget.alpha, widget.start
            widget.seed = 2 * seed + scaled
            assert (widget._axes["alpha"], widget._axes["scaled"]) == (stop, scaled)
            assert (widget.alpha, widget.start, widget.standardize) == (alpha, start, scaled)
            assert_shows(alpha_reading(widget), alpha)
            if seed == 1:  # the checkbox keeps α on its side of the limit
                assert (widget.result.at_limit, widget.result.above_limit) == (share == 1, share > 1)
    assert widget.start == pytest.approx((1, 2))


def test_the_slider_returns_to_the_users_own_alpha_and_start():
    widget = tr.GradientDescent("y ~ a", frame("line"), 0.123, 2, start=(1, 2))
    here = dict(widget._axes)
    slide(widget, alpha=0, scaled=0)
    assert widget.alpha < 0.001 and widget.start != (1, 2)
    slide(widget, **here)
    assert (widget.alpha, widget.start, widget.standardize) == (0.123, (1, 2), True)


@pytest.mark.parametrize(("answer", "calls"), [(np.ones(2), 6), (None, 1)])
def test_a_students_gradient_runs_once(answer, calls, tmp_path):
    asked = []
    widget = Plain("line", 0.1, steps=5).widget(gradient=lambda X, y, theta: asked.append(theta) or answer)
    widget.save(tmp_path / "page.html")
    assert (widget.yours is None) == bool(widget.error) == (answer is None)
    assert len(asked) == calls


def test_the_loop_descends_any_cost():
    """With an intercept alone, logistic regression's minimum is the log odds."""

    def cost(X, y, theta):
        return np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))

    def gradient(X, y, theta):
        return X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / len(y)

    rows = np.ones((4, 1)), np.array([1.0, 1, 1, 0])
    path = descend(cost, gradient, rows, repeat(rows), np.zeros(1), alpha=4, steps=40)
    assert path.theta[-1] == pytest.approx(np.log(3)) and path.cost[0] == pytest.approx(np.log(2))


def picture(screen, place, tab=0):
    return apply(screen.scene.places[place].panels[tab].content[0], screen.state)


def marks(screen, within, tag, *looks):
    wanted = {f"tr-{look}" for look in looks}
    found = (mark.attributes for mark in screen.find(tag, within))
    return [mark for mark in found if wanted <= set(mark.get("class", "").split())]


def pairs(text):
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", text), float)


def reader(screen, chart):
    """Turns pixels into data by the numbers on a chart's axes, as a student does."""
    scales = []
    for anchor, coordinate, baseline in (("middle", "x", 0), ("end", "y", 3.5)):
        ticks = [
            (text.attributes[coordinate] - baseline, float(numbers(text.children[0])[0]))
            for text in screen.find("text", chart)
            if text.attributes.get("class") == "tr-small tr-muted"
            and text.attributes["text-anchor"] == anchor
            and numbers(text.children[0])
        ]
        scales.append(np.polyfit(*np.transpose(ticks), 1) if ticks else [1, 0])
    return lambda pixels: [np.polyval(scale, column) for scale, column in zip(scales, pixels.T, strict=True)]


@cache
def grouped():
    rng = np.random.default_rng(5)
    x, g = rng.uniform(1, 9, 90), np.tile(["a", "b", "c"], 30)
    data = pd.DataFrame({"x": x, "g": g, "y": 3 + 4 * np.sqrt(x) + x * (g == "b") + rng.normal(size=90)})
    return data.assign(x=data.x.mask(data.index == 4), y=data.y.mask(data.index == 7), z=rng.normal(size=90))


CURVED = ["x", "0 + x", "1", "poly(x, 2)", "x + I(x^2)", "log(x)", "x + g", "x * g", "g", "poly(x, 3) * g"]


@pytest.mark.parametrize("terms", CURVED)
@pytest.mark.parametrize(("scaled", "stop"), [(1, 5), (0, 9)])
def test_the_curves_on_the_data_are_the_predictions_of_each_step(terms, scaled, stop):
    widget = tr.GradientDescent(f"y ~ {terms}", grouped(), steps=6)
    best = tr.linear_regression(f"y ~ {terms}", grouped())
    for step in (1, -1):
        screen = Screen(widget, step, scaled=1 if terms == "1" else scaled, alpha=stop)
        settings = screen.scene.settings(screen.state)
        run = tr.gradient_descent(f"y ~ {terms}", grouped(), steps=screen.state["step"], **settings)
        chart = picture(screen, 0)
        read = reader(screen, chart)
        for look, model in (("thick", run), ("dashed", best)):
            curves = marks(screen, chart, "path", look)
            assert len(curves) == (3 if terms.endswith("g") else 1)
            for group, curve in zip("abc", curves, strict=False):
                x, y = read(pairs(curve["d"]))
                assert len(x) > 40 if "(" in terms else len(x) == 2
                expected = model.predict(pd.DataFrame({"x": x, "g": group}))
                assert y == pytest.approx(expected.to_numpy(), abs=0.08)  # under a pixel


def test_a_transform_is_drawn_over_its_own_column():
    rows = grouped().dropna()
    screen = Screen(tr.GradientDescent("y ~ log(x)", grouped(), steps=2), 0)
    chart = picture(screen, 0)
    (dots,) = marks(screen, chart, "path", "dots")
    x, y = reader(screen, chart)(pairs(dots["d"]))
    assert x == pytest.approx(rows.x.to_numpy(), abs=0.03) and y == pytest.approx(rows.y.to_numpy(), abs=0.06)


@pytest.mark.parametrize(
    "terms", ["x + z", "I(x * z)", "x + I(x > 4)", "g + I(z > 0)", "factor(floor(5 * z))"]
)
def test_other_models_show_predicted_against_actual(terms):
    screen = Screen(tr.GradientDescent(f"y ~ {terms}", grouped(), steps=5), 5)
    assert screen.in_front[0] == "Predicted against actual"
    chart = picture(screen, 0)
    (dots,) = marks(screen, chart, "path", "dots")
    run = tr.gradient_descent(f"y ~ {terms}", grouped(), steps=5)
    expected = run.predict(grouped().dropna(subset="y")).dropna()
    assert reader(screen, chart)(pairs(dots["d"]))[1] == pytest.approx(expected.to_numpy(), abs=0.08)


@pytest.mark.parametrize(("terms", "standardize"), [("1", True), ("0 + a", True), ("0 + a", False)])
@pytest.mark.parametrize("share", [0.1, 0.8])
def test_the_parabola_its_tangent_and_the_step(terms, standardize, share):
    a, y = frame("line").to_numpy().T
    x = np.ones(len(y)) if terms == "1" else a / np.sqrt(np.mean(a**2)) if standardize else a
    alpha, theta = share * 2 / np.mean(x**2), 0
    widget = tr.GradientDescent(f"y ~ {terms}", frame("line"), alpha, 4, standardize=standardize, controls=[])

    def cost(thetas):
        return np.mean((np.multiply.outer(thetas, x) - y) ** 2, axis=-1) / 2

    for step in range(3):
        screen, slope = Screen(widget, step), np.mean((theta * x - y) * x)
        chart = picture(screen, 1)
        read = reader(screen, chart)
        thetas, costs = read(pairs(marks(screen, chart, "path", "line", "data")[0]["d"]))
        close_in_theta, close_in_cost = np.ptp(thetas) / 500, np.ptp(costs) / 200
        assert costs == pytest.approx(cost(thetas), abs=close_in_cost)

        here = pairs(marks(screen, chart, "g", "glide")[0]["transform"])
        angle = np.radians(float(marks(screen, chart, "path", "error")[0]["transform"][7:-1]))
        across, up = read(np.vstack([here, here + np.array([np.cos(angle), np.sin(angle)])]))
        assert across[0] == pytest.approx(theta, abs=close_in_theta)
        assert up[0] == pytest.approx(cost(theta), abs=close_in_cost)
        assert np.diff(up) / np.diff(across) == pytest.approx(slope, rel=0.01)
        assert_shows(next(text for text in screen.labels if text.startswith("tangent")), slope)
        assert_shows(next(text for text in screen.labels if text.startswith("step =")), -alpha * slope)

        theta -= alpha * slope
        tip = pairs(marks(screen, chart, "path", "dashed", "glide")[0]["d"])
        assert read(tip)[0] == pytest.approx(theta, abs=close_in_theta)


def test_a_quiz_on_the_parabola_does_not_show_the_step():
    screen = Screen(tr.GradientDescent("y ~ 1", frame("line"), quiz=True), 0)
    assert "tangent's slope" in screen.everything and "step =" not in screen.everything
    assert not marks(screen, picture(screen, 1), "path", "dashed")


def test_a_click_on_the_parabola_chooses_the_one_parameter():
    widget = tr.GradientDescent("y ~ 1", frame("line"))
    widget.answer_start({"x": 7.5, "y": 100})
    assert widget.start == (7.5,) and "θ = (7.5)" in Screen(widget, 0).sentence


@pytest.mark.parametrize("standardize", [True, False])
def test_the_path_on_the_surface_is_at_theta_and_its_cost(standardize):
    plain = Plain("line", 0.4, standardize, steps=8, start=(9, 4))
    screen = Screen(plain.widget(), -1)
    surface = picture(screen, 1, tab=1)
    # The floor's corners, from the front left one, span the rim; the numbers on the upright axis give J.
    corner, right, _, back = pairs(marks(screen, surface, "path", "shade")[0]["d"])
    upright = [text for text in screen.find("text", surface) if text.attributes["text-anchor"] == "end"]
    upright = [text for text in upright if text.attributes["x"] < corner[0]]
    ticks = [(float(numbers(text.children[0])[0]), text.attributes["y"] - 3.5) for text in upright]
    height = np.polyfit(*np.transpose(ticks), 1)
    rim = np.polyval(np.polyfit(*np.transpose(ticks)[::-1], 1), 18 + corner[1] - back[1])
    reach = np.sqrt(2 * (rim - plain.least) * np.diag(np.linalg.inv(plain.X.T @ plain.X / len(plain.y))))

    path = pairs(marks(screen, surface, "polyline", "model")[0]["points"])
    shares = (np.array(plain.theta[: len(path)]) - plain.best + reach) / (2 * reach)
    expected = corner + shares @ [right - corner, back - corner]
    expected[:, 1] += np.polyval(height, plain.J[: len(path)]) - corner[1]
    assert len(path) > 5 and path == pytest.approx(expected, abs=0.7)


@pytest.mark.parametrize(
    ("terms", "size"), [("weight", 2), ("1", None), ("poly(weight, 2) * origin", None), (".", None)]
)
def test_all_the_runs_of_the_slider_fit_a_small_page(terms, size, cars, tmp_path):
    widget = tr.GradientDescent(f"mpg ~ {terms}", cars, batch_size=size)
    assert widget.save(tmp_path / "page.html").stat().st_size <= 400_000
