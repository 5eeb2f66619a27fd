"""CrossValidation's numbers, bold cells and verdicts, against scikit-learn on the same folds."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import teachreg as tr

from ..screen import Screen, assert_shows, numbers

FOR_NUMBERS = {"line": LinearRegression(), "near": KNeighborsRegressor(2), "flat": DummyRegressor()}
FOR_CLASSES = {"bayes": GaussianNB(), "near": KNeighborsClassifier(3), "flat": DummyClassifier()}
CLASS_METRICS = ["error", "log_loss", "auc"]
METRICS = ["nmse", "nmse_by_fold", "mse", "rmse", "mae", *CLASS_METRICS]
PLANS = {  # the rows, the target's scale, and the options
    "shuffled": (43, 1, {"folds": 4, "seed": 3}),
    "blocks": (41, 1e-5, {"folds": 3, "order": "blocks"}),
    "time": (50, 1e4, {"folds": 3, "order": "time"}),
    "loo": (12, 30, {"folds": "loo"}),
    "groups": (45, 1, {"folds": 3, "groups": "site"}),
    "each group": (45, 1, {"folds": "loo", "groups": "site"}),
}


def sample(metric, n, scale=1):
    rng = np.random.default_rng(n)
    a, b = rng.normal(size=(2, n))
    y = a + 0.5 * b**2 + rng.normal(size=n)
    y = np.where(y > np.median(y), "yes", "no") if metric in CLASS_METRICS else y * scale
    return pd.DataFrame({"y": y, "a": a, "b": b, "site": rng.choice(list("pqrst"), n)})


def score(metric, y, guess, tested):
    """`guess` is a number, or the probability of "yes". `tested` is the target in all the tested rows."""
    if metric == "error":
        return np.mean((guess > 0.5) != (y == "yes"))
    if metric == "log_loss":
        return metrics.log_loss(y == "yes", guess, labels=[False, True])
    if metric == "auc":
        return metrics.roc_auc_score(y == "yes", guess) if len(set(y)) > 1 else np.nan
    if metric == "mae":
        return metrics.mean_absolute_error(y, guess)
    mse = metrics.mean_squared_error(y, guess)
    if metric.startswith("nmse"):
        return mse / np.var(tested if metric == "nmse" else y)
    return mse**0.5 if metric == "rmse" else mse


def plain_scores(data, models, metric, fold, forecast):
    """A row for each tested fold, then one for them all; and each fold's training and test sizes."""
    X, y, labels = data[["a", "b"]].to_numpy(), data.y.to_numpy(), list(fold.unique())
    labels = labels if isinstance(labels[0], str) else sorted(labels)[forecast:]
    tested, guesses, sizes = fold.isin(labels).to_numpy(), np.zeros((len(models), len(y))), []
    for label in labels:
        train, test = (fold < label if forecast else fold != label).to_numpy(), (fold == label).to_numpy()
        sizes.append((train.sum(), test.sum()))
        for guess, model in zip(guesses, models.values(), strict=True):
            fitted = clone(model).fit(X[train], y[train])
            guess[test] = (
                fitted.predict_proba(X[test])[:, 1] if metric in CLASS_METRICS else fitted.predict(X[test])
            )
    parts = [*((fold == label).to_numpy() for label in labels), tested]
    table = np.array(
        [[score(metric, y[rows], guess[rows], y[tested]) for guess in guesses] for rows in parts]
    )
    if metric == "nmse_by_fold":
        table[-1] = table[:-1].mean(axis=0)
    return labels, table, sizes


def best(row, metric):
    """Which scores are the best, or tie for it."""
    return np.isclose(row, row.max() if metric == "auc" else row.min(), rtol=1e-10, atol=0)


def by_fold(screen):
    """By each row's heading in the table, its cells' text and whether they are bold."""
    _, *rows = screen.table("Scores by fold")
    bold = [
        ["chosen" in cell.attributes.get("class", "") for cell in row.children] for row in screen.find("tr")
    ]
    return {row[0]: (row[1:], flags[1:]) for row, flags in zip(rows, bold[1:], strict=True)}


@pytest.mark.parametrize(
    ("metric", "plan"), [(m, p) for m in METRICS for p in PLANS if (m, p) != ("nmse_by_fold", "loo")]
)
def test_every_number_and_claim_at_every_step(metric, plan):
    n, scale, options = PLANS[plan]
    data, models = sample(metric, n, scale), FOR_CLASSES if metric in CLASS_METRICS else FOR_NUMBERS
    widget = tr.CrossValidation("y ~ a + b", data, models, metric=metric, **options)
    fold = widget.result.folds
    labels, table, sizes = plain_scores(data, models, metric, fold, plan == "time")
    winners = np.array([best(row, metric) & (best(row, metric).sum() == 1) for row in table])
    assert widget.n_steps == len(labels) + 2

    counts = fold.value_counts()
    dealt = [] if plan == "loo" else [len(counts), *sorted({counts.min(), counts.max()})]
    assert_shows(Screen(widget, 0).sentence, n, *dealt)
    assert ("shuffled" in Screen(widget, 0).sentence) == (plan == "shuffled")
    if "groups" in options:
        assert (fold.groupby(data.site).nunique() == 1).all()

    headings = [*map(str, labels), "mean" if metric == "nmse_by_fold" else "overall"]
    for step in range(widget.n_steps):
        screen = Screen(widget, step)
        assert step == 0 or headings[step - 1] in by_fold(screen)
        for heading, (cells, bold) in by_fold(screen).items():
            k = headings.index(heading)
            assert_shows(" ".join(cells), *(table[k] if k < step and not np.isnan(table[k, 0]) else []))
            assert bold == list(winners[k] & (k < step))
        if 1 <= step <= len(labels):
            held, rest = screen.sentence.split(". ", 1)
            assert held.endswith(f" {labels[step - 1]}")
            if np.isnan(table[step - 1, 0]):
                assert "only one class" in rest and not numbers(rest)
            else:
                assert_shows(rest, *sizes[step - 1], *table[step - 1])
                assert re.findall(r"\d for (\w+)", rest) == list(models)

    overall, verdict = screen.sentence.split(". ")
    assert_shows(overall, *table[-1])
    assert_shows(" ".join(text for text in screen.labels if text.startswith(f"{headings[-1]} ")), *table[-1])
    better = "higher is better" if metric == "auc" else "lower is better"
    assert any(text.endswith(better) for text in screen.labels)
    names, wins = np.array(list(models)), winners[:-1].sum(axis=0)
    assert list(widget.result.wins) == list(wins)
    if not winners[-1].any():
        assert re.findall("|".join(models), verdict) == list(names[best(table[-1], metric)])
        assert verdict.startswith("It is a tie")
        return
    leader = winners[-1].argmax()
    assert verdict.startswith(f"So {names[leader]} is {'highest' if metric == 'auc' else 'lowest'}")
    assert_shows(verdict, *([wins.max(), len(labels)] if wins.any() else []))
    assert (f"but {names[wins.argmax()]} wins more often" in verdict) == (wins.max() > wins[leader])


@pytest.mark.parametrize("plan", ["shuffled", "loo", "groups"])
@pytest.mark.parametrize("metric", METRICS)
def test_a_model_ties_with_itself(metric, plan):
    n, scale, options = PLANS["each group" if (metric, plan) == ("nmse_by_fold", "loo") else plan]
    models = {"ours": tr.linear_regression, "theirs": LinearRegression()}  # equal but for rounding
    if metric in CLASS_METRICS:
        models = {"ours": GaussianNB(), "theirs": GaussianNB()}
    widget = tr.CrossValidation("y ~ a + b", sample(metric, n, scale), models, metric=metric, **options)
    end = Screen(widget, -1)
    assert end.sentence.endswith("It is a tie between ours and theirs.") and not widget.result.wins.any()
    assert all(ours == theirs and not any(bold) for (ours, theirs), bold in by_fold(end).values())


def missing_by(**misses):
    """Three folds of two rows, and models that miss the rows of each fold by these amounts."""
    data = pd.DataFrame({"y": np.arange(6.0), "x": np.arange(6)})

    def model(miss):
        return lambda *_: SimpleNamespace(predict=lambda rows: rows.x + np.array(miss)[rows.x // 2])

    models = {name: model(miss) for name, miss in misses.items()}
    return Screen(tr.CrossValidation("y ~ x", data, models, data.x // 2, metric="mae"), -1)


def test_the_lowest_model_need_not_win_most_often():
    end = missing_by(steady=[2, 2, 2], wild=[1, 1, 9])
    assert end.sentence.endswith("So steady is lowest, but wild wins more often: 2 of the 3 folds.")


def test_a_tied_fold_counts_for_nobody():
    end = missing_by(a=[0, 1, 1], b=[0, 1, 2], c=[0, 3, 3])
    assert end.sentence.endswith("So a is lowest, and it wins 1 of the 3 folds.")
    assert [sum(bold) for _, bold in by_fold(end).values()] == [0, 0, 1, 1]


@pytest.mark.parametrize("miss", [3e-6, 0.25, 512.0])
def test_a_narrow_win_gets_the_digits_that_show_it(miss):
    end = missing_by(a=[miss * (1 + 1e-7)] * 3, b=[miss] * 3)
    a, b, wins, _ = numbers(end.sentence)
    assert a > b and wins == 3 and "So b is lowest" in end.sentence
    for cells, bold in by_fold(end).values():
        assert_shows(" ".join(cells), miss * (1 + 1e-7), miss)
        assert cells[0] != cells[1] and bold == [False, True]


def test_a_tie_is_not_rounded_two_ways():
    end = missing_by(a=[0.03125 + 1e-13] * 3, b=[0.03125 - 1e-13] * 3)
    assert len(set(numbers(end.sentence))) == 1 and "tie" in end.sentence


def test_a_lone_model_wins_nothing():
    end = missing_by(only=[1, 2, 6])
    assert_shows(end.sentence, 3)
    assert not any(bold for _, (bold,) in by_fold(end).values())


def test_a_forecast_of_each_row_is_not_called_leave_one_out():
    widget = tr.CrossValidation("y ~ a", sample("mse", 6), {"flat": DummyRegressor()}, "loo", order="time")
    assert "leave-one-out" not in Screen(widget, 0).sentence
    assert "Fitted to the 3 earlier rows" in Screen(widget, 3).sentence


@pytest.mark.parametrize("metric", METRICS)
def test_the_baseline_is_the_score_of_a_constant_guess(metric):
    data = sample(metric, 43)
    y, classes = data.y.to_numpy(), metric in CLASS_METRICS
    guess = np.full(len(y), np.mean(y == "yes") if classes else y.mean())
    models = {"flat": DummyClassifier() if classes else DummyRegressor()}
    result = tr.CrossValidation("y ~ a + b", data, models, 3, metric=metric).result
    assert result.baseline == pytest.approx(score(metric, y, guess, y))


@pytest.mark.parametrize("count", [4, 8])
@pytest.mark.parametrize("wild", [False, True])
def test_many_models_get_a_short_sentence_with_the_extremes(count, wild):
    names = [f"{'little ' * 12}model {letter}" for letter in "abcdefgh"[:count]]
    misses = {name: [j + 2.0] * 3 for j, name in enumerate(names)}
    if wild:
        misses[names[1]] = [1, 1, 40]
    end = missing_by(**misses)
    assert_shows(end.sentence, 2, 14 if wild else count + 1, 2 if wild else 3, 3)
    assert re.findall(r"for .*?model (\w)", end.sentence) == ["a", "b" if wild else names[-1][-1]]
    assert len(end.sentence) <= 330


def test_many_models_that_tie_get_one_score():
    end = missing_by(**dict.fromkeys("abcdefgh", (1, 2, 3)))
    assert end.sentence.endswith("is 2.0000 for every model. It is a tie between a, b and 6 more.")


def picture(widget, step, j=0):
    """The screen with model j's misses in sight, and that picture."""
    count = len(widget.result.mean)
    screen = Screen(widget, step, **{f"model{count}": j})
    figure = screen.find("figure")[j if count == 2 else 0]
    assert screen.in_front[j if count == 2 else 0] == f"The misses of {widget.result.mean.index[j]}"
    return screen, figure


def marks(screen, figure, look):
    """The numbers of each shape in the paths that have these classes."""
    wanted = {f"tr-{name}" for name in look.split(".")}
    paths = (p for p in screen.find("path", figure) if wanted <= set(p.attributes["class"].split()))
    shapes = "".join(path.attributes["d"] for path in paths).split("M")[1:]
    return np.array([[float(n) for n in re.findall(r"-?[\d.]+", shape)[:3]] for shape in shapes]).reshape(
        -1, 3
    )


def axis(screen, figure, across):
    """From a value to its pixel, as a reader finds it from the first and last ticks of the lower chart."""
    frame = next(g for g in screen.find("g", figure) if g.attributes.get("aria-hidden"))
    anchor, side, offset = ("middle", "x", 0) if across else ("end", "y", 3.5)
    ticks = [
        (float(numbers(text.children[0])[0]), text.attributes[side] - offset)
        for text in screen.find("text", frame)
        if text.attributes["text-anchor"] == anchor and numbers(text.children[0])
    ]
    return np.poly1d(np.polyfit(*np.transpose(ticks), 1))


def assert_same_marks(found, *columns):
    wanted = np.column_stack(columns)
    apart = np.abs(found[:, None, : len(columns)] - wanted).max(axis=2)
    assert len(found) == len(wanted) and max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 0.6


def turns(widget, forecast=False):
    fold = widget.result.folds
    labels = widget.result.scores.index
    for step, label in enumerate(labels, 1):
        yield step, (fold < label if forecast else fold != label).to_numpy(), (fold == label).to_numpy()


@pytest.mark.parametrize("plan", ["shuffled", "time", "loo", "each group"])
@pytest.mark.parametrize(("features", "count"), [(["a"], 2), (["a"], 3), (["a", "b"], 3)])
def test_the_rows_leave_and_their_misses_become_the_score(plan, features, count):
    n, _, options = PLANS[plan]
    data, models = sample("mae", n), dict(list(FOR_NUMBERS.items())[:count])
    widget = tr.CrossValidation(f"y ~ {'+'.join(features)}", data, models, metric="mae", **options)
    for step, train, test in turns(widget, plan == "time"):
        for j, model in enumerate(models.values()):
            fitted = clone(model).fit(data[features][train], data.y[train])
            guess, held = fitted.predict(data[features][test]), data[test]
            screen, figure = picture(widget, step, j)
            x, y = axis(screen, figure, True), axis(screen, figure, False)
            across, row, end = (held.a, held.y, guess) if features == ["a"] else (held.y, guess, held.y)
            assert_same_marks(marks(screen, figure, "arrive"), x(across), y(row))
            assert_same_marks(marks(screen, figure, "then"), x(across), y(end), y(row))
            assert len(marks(screen, figure, "dots.data")) == train.sum() + test.sum()
            _, floor, top = marks(screen, figure, "gather").T
            assert floor - top == pytest.approx(np.sort(np.abs(y(end) - y(row)))[::-1], abs=0.6)
            *_, fitted_to, held_out, _, _, score = (
                t.children[0] for t in screen.find("text", figure) if t.children[0] != "folds"
            )
            assert_shows(
                f"{fitted_to} {held_out} {score}", train.sum(), test.sum(), np.abs(guess - held.y).mean()
            )
            if features == ["a"]:
                (curve, _) = (p for p in screen.find("path", figure) if "tr-model" in p.attributes["class"])
                points = np.array(re.findall(r"(\d+) (\d+)", curve.attributes["d"]), float) / 4
                apart = np.abs(points[:, None] - np.column_stack([x(across), y(guess)])).max(axis=2)
                assert apart.min(axis=0).max() < 0.3


@pytest.mark.parametrize("metric", CLASS_METRICS)
def test_the_crosses_are_the_rows_given_the_wrong_class(metric):
    data = sample(metric, 43)
    widget, X = tr.CrossValidation("y ~ a + b", data, FOR_CLASSES, 4, metric=metric), data[["a", "b"]]
    for step, train, test in turns(widget):
        for j, model in enumerate(FOR_CLASSES.values()):
            yes, actual = clone(model).fit(X[train], data.y[train]).predict_proba(X[test])[:, 1], data.y[test]
            wrong = (yes > 0.5) != (actual == "yes")
            screen, figure = picture(widget, step, j)
            crosses = marks(screen, figure, "error.arrive")
            names = {t.children[0]: t.attributes["x"] for t in screen.find("text", figure)[:2]}
            under_yes = crosses[:, 0] > (names["no"] + names["yes"]) / 2
            assert sorted(under_yes) == sorted(actual[wrong] == "yes")
            assert len(marks(screen, figure, "dots.arrive")) == (~wrong).sum()
            if metric == "error":
                assert len(marks(screen, figure, "gather")) == wrong.sum()
                continue
            y, chance = axis(screen, figure, False), np.where(actual == "yes", yes, 1 - yes)
            assert_same_marks(marks(screen, figure, "then")[:, 1:], y(np.ones(len(chance))), y(chance))
            if metric == "auc":
                (bar,) = (
                    p.attributes["d"] for p in screen.find("path", figure) if "fill" in p.attributes["class"]
                )
                (whole,) = (rect.attributes for rect in screen.find("rect", figure))
                share = 1 - (float(re.search(r"V([\d.]+)", bar)[1]) - whole["y"]) / whole["height"]
                assert share == pytest.approx(metrics.roc_auc_score(actual == "yes", yes), abs=0.001)


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ poly(a, 3)", "y ~ 0 + a"])
def test_left_out_curves_from_one_fit_equal_those_of_a_fit_each(formula):
    data = sample("mse", 15).assign(a=lambda rows: rows.a + 1000).sample(frac=1, random_state=0)
    models = {"once": tr.linear_regression, "each": lambda *given: tr.linear_regression(*given)}
    curves = tr.CrossValidation(formula, data, models, np.arange(15)[::-1]).result.curves
    assert curves.heights["once"] == pytest.approx(curves.heights["each"], abs=1e-8)


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_a_curve_over_dates(zone):
    data = sample("mse", 20).assign(day=pd.date_range("2020-01-01", periods=20, tz=zone))
    result = tr.CrossValidation("y ~ day", data, {"line": tr.linear_regression}, 2, order="blocks").result
    line = np.polyfit(np.arange(10, 20), data.y[10:], 1)
    days = result.curves.grid - result.curves.grid[0]
    assert days[-1] == pytest.approx(19)
    assert result.curves.heights["line"][0] == pytest.approx(np.polyval(line, days))


def test_curves_cost_no_extra_fit_and_only_the_widget_traces_them():
    calls = []

    def model(formula, rows):
        calls.append("fit")
        return SimpleNamespace(predict=lambda new: calls.append("predict") or new.a)

    tr.cross_validate("y ~ a", sample("mse", 20), {"m": model}, 4)
    assert calls == ["fit", "predict"] * 4
    calls.clear()
    assert tr.CrossValidation("y ~ a", sample("mse", 20), {"m": model}, 4).result.curves
    assert calls.count("fit") == 4


def test_a_model_that_needs_another_column_is_drawn_against_the_actual_values():
    models = {"line": tr.linear_regression, "more": lambda _, rows: tr.linear_regression("y ~ a + b", rows)}
    assert Screen(tr.CrossValidation("y ~ a", sample("mse", 20), models, 4), 1).labels.count("actual y") == 2


def test_a_wild_prediction_gets_an_arrow_and_does_not_flatten_the_chart():
    data = pd.DataFrame({"y": np.arange(6.0), "a": [0, 1, 2, 3, 4, 1e6], "b": 0})
    models = {"m": lambda *_: SimpleNamespace(predict=lambda rows: rows.a)}
    screen, figure = picture(tr.CrossValidation("y ~ a + b", data, models, "loo"), 6)
    stroke, arrow = marks(screen, figure, "then")
    assert tuple(arrow[:2]) == (stroke[0], stroke[2])
    assert stroke[1] == pytest.approx(axis(screen, figure, False)(5), abs=0.6)
    assert stroke[1] - stroke[2] > 40


def test_the_folds_show_while_they_are_dealt_and_then_the_scores():
    widget = tr.CrossValidation("y ~ a", sample("mse", 20), folds=3)
    assert [Screen(widget, step).in_front[-1] for step in (0, 1, -1)] == ["Folds", "Scores", "Scores"]
