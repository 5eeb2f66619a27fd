"""Stepwise's numbers, claims and verdicts, against a plain search that refits every candidate."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import teachreg as tr

from ..screen import Screen, assert_shows, numbers

TABLE = "Candidates by round"


def sample(seed, n=60, scale=1.0):
    """Two features that matter, one that echoes the first, a skewed one that is noise, and a category."""
    rng = np.random.default_rng(seed)
    a, b, echo, noise = rng.normal(size=(4, n))
    kind = rng.permutation(np.resize(["p", "q", "r"], n))
    y = 2 * a - b + 0.7 * (kind == "q") + rng.normal(size=n)
    columns = {"a": a / scale, "b": b, "c": a + echo, "d": np.exp(2 * noise), "kind": kind}
    return pd.DataFrame({"y": y * scale} | columns)


def with_correlations(pairs, n=50, seed=0):
    """Columns y, a, b, c and d with exactly these correlations, and none between the other pairs."""
    names, wanted = list("yabcd"), np.eye(5)
    for (first, second), r in pairs.items():
        wanted[names.index(first), names.index(second)] = wanted[names.index(second), names.index(first)] = r
    noise = np.random.default_rng(seed).normal(size=(n, 5))
    unrelated = np.linalg.qr(noise - noise.mean(axis=0))[0]
    return pd.DataFrame(unrelated @ np.linalg.cholesky(wanted).T, columns=names)


def matrix(data, terms):
    columns = [np.ones(len(data))]
    for term in terms:
        columns += [data.kind == "q", data.kind == "r"] if term == "kind" else [data[term]]
    return np.column_stack(columns).astype(float)


def fit(data, terms):
    """The coefficients, and every score of the model."""
    X, y = matrix(data, terms), data.y.to_numpy()
    (n, k), size = X.shape, np.linalg.norm(X, axis=0)
    theta = np.linalg.lstsq(X / size, y, rcond=None)[0] / size
    sse, sst = np.sum((y - X @ theta) ** 2), n * y.var()
    scores = {"sse": sse, "r2": 1 - sse / sst, "adj_r2": 1 - sse / sst * (n - 1) / (n - k)}
    return theta, scores | {"aic": n * np.log(sse / n) + 2 * k, "bic": n * np.log(sse / n) + np.log(n) * k}


def plain_search(data, direction, criterion):
    """For each round: the model, its score, the score of each move, and the move made or None."""
    terms, sign = list(data.columns[1:]), 1 if criterion == "adj_r2" else -1
    model, rounds = [] if direction == "forward" else terms, []
    while True:
        moved = {t: [u for u in model if u != t] if t in model else [*model, t] for t in terms}
        allowed = [t for t in terms if direction == "both" or (t in model) == (direction == "backward")]
        now, moves = fit(data, model)[1][criterion], {t: fit(data, moved[t])[1][criterion] for t in allowed}
        best = max(moves, key=lambda t: sign * moves[t], default=None)
        if best is None or sign * moves[best] <= sign * now:
            return [*rounds, (model, now, moves, None)]
        rounds.append((model, now, moves, best))
        model = moved[best]


def bars(screen):
    """How far each bar reaches to the right of zero, in percent of the room."""
    styles = (span.attributes.get("style", "") for span in screen.find("span"))
    measures = [map(float, re.findall(r"([\d.]+)%", style)) for style in styles if "--zero" in style]
    return [2 * (start - zero) + length for zero, start, length in measures]


def reading(screen, name):
    return screen.labels[screen.labels.index(name) + 1]


@pytest.mark.parametrize("criterion", ["adj_r2", "aic", "bic"])
@pytest.mark.parametrize(
    ("direction", "seed", "n", "scale"),
    [("forward", 0, 60, 1), ("backward", 1, 25, 1e-6), ("both", 2, 400, 1e7), ("forward", 3, 12, 1e3)],
)
def test_every_number_at_every_step(direction, criterion, seed, n, scale):
    data, test = sample(seed, n, scale), sample(seed + 10, 31, scale)
    widget = tr.Stepwise("y ~ .", data, direction, criterion, test)
    rounds = plain_search(data, direction, criterion)
    assert widget.n_steps == len(rounds) + 2
    assert f"{n} rows; 31 rows to test on" in Screen(widget, 0).everything
    opening = Screen(widget, 0).sentence
    assert_shows(opening, *([] if direction == "forward" else [5]), rounds[0][1])
    assert ("higher is better" if criterion == "adj_r2" else "lower is better") in opening

    for number, (model, now, moves, made) in enumerate(rounds, 1):
        said = Screen(widget, number).sentence
        if made:
            assert_shows(said, number, now, moves[made], *([len(moves)] if len(moves) > 1 else []))
            verb = "raises" if moves[made] > now else "lowers"
            assert f"{'dropping' if made in model else 'adding'} {made} {verb}" in said
            assert said.endswith(f"so {made} goes." if made in model else f"so {made} comes in.")
        elif moves:
            nearest = min(moves, key=lambda term: abs(moves[term] - now))
            assert_shows(said, number, now, moves[nearest])
            assert f"ing {nearest}, with" in said and said.endswith("the search stops.")
        else:
            assert_shows(said, number, now)

    for step in range(widget.n_steps):
        screen, model = Screen(widget, step), rounds[min(step, len(rounds) - 1)][0]
        theta, scores = fit(data, model)
        assert_shows(reading(screen, "R²"), scores["r2"])
        assert_shows(reading(screen, "adjusted R²"), scores["adj_r2"])
        assert_shows(
            reading(screen, "test RMSE"), np.mean((test.y - matrix(test, model) @ theta) ** 2) ** 0.5
        )
        head, stay, *rows = screen.table(TABLE)
        assert len(head) == 1 + min(max(step, 1), len(rounds))
        assert screen.in_front[1] == ("The final model" if step > len(rounds) else "Scores by round")
        assert [row[0] for row in rows] == [
            f"● in {t}" if t in model else f"○ out {t}" for t in data.columns[1:]
        ]
        for k, (_, now, moves, made) in enumerate(rounds[:step], 1):
            assert_shows(stay[k], *([now, 0] if k == step else [now]))
            assert ("✓" in stay[k]) == (made is None)
            for term, row in zip(data.columns[1:], rows, strict=True):
                shown = [moves[term], moves[term] - now] if term in moves else []
                assert_shows(row[k], *(shown if k == step else shown[:1]))
                assert ("✓" in row[k]) == (term == made)
        if 1 <= step <= len(rounds):
            _, now, moves, _ = rounds[step - 1]
            gains = (1 if criterion == "adj_r2" else -1) * (np.array([now, *moves.values()]) - now)
            assert bars(screen) == pytest.approx(100 * gains / (np.ptp(gains) or 1), abs=0.3)

    assert_shows(screen.sentence, rounds[-1][1])
    assert sorted(re.split(", | and ", re.search("keeps (.*), with", screen.sentence)[1])) == sorted(model)
    X = matrix(data, model)
    df = n - X.shape[1]
    errors = np.sqrt(scores["sse"] / df * np.sum(np.linalg.inv(np.linalg.qr(X)[1]) ** 2, axis=1))
    for row, estimate, error in zip(screen.table("Coefficients")[1:], theta, errors, strict=True):
        p = max(2 * stats.t.sf(abs(estimate / error), df), 2e-16)
        assert_shows(" ".join(row[1:]), estimate, error, estimate / error, p)
    assert_shows(
        re.search("R² is .*, and RMSE.*", screen.everything)[0], scores["r2"], (scores["sse"] / n) ** 0.5
    )


@pytest.mark.parametrize(("gain", "words"), [(1e-9, "raises"), (-1e-9, "no move beats")])
def test_a_small_difference_gets_the_digits_that_show_it(gain, words):
    # With 50 rows and R² = 0.64, adjusted R² holds level if b explains 1/48 of what is left.
    data = with_correlations({"ya": 0.8, "yb": np.sqrt(0.36 / 48 + gain)})
    said = Screen(tr.Stepwise("y ~ a + b", data, "forward"), 2).sentence
    _, before, after = numbers(said)
    assert words in said and np.sign(after - before) == np.sign(gain)
    assert_shows(said, 2, fit(data, "a")[1]["adj_r2"], fit(data, "ab")[1]["adj_r2"])


def test_a_chosen_move_is_told_as_it_is():
    data = sample(0).assign(twin=lambda rows: rows.a)
    widget = tr.Stepwise("y ~ a + b + d + twin", data, "forward", choices=["b", "a", "twin"])
    first, third = Screen(widget, 1).sentence, Screen(widget, 3).sentence
    assert_shows(first, 1, 0, fit(data, "b")[1]["adj_r2"], fit(data, "a")[1]["adj_r2"])
    assert "adding b raises" in first and "your choice; the algorithm would add a" in first
    assert "adding twin leaves adjusted R² at" in third and "your choice" in third
    assert "dropping a lowers" in Screen(tr.Stepwise("y ~ a + b", data, choices=["a"]), 1).sentence


def test_ties_and_exact_fits_are_named():
    tied = tr.Stepwise("y ~ .", with_correlations({"ya": 0.5, "yb": 0.5}), "forward")
    assert "tied for the best of 4 moves" in Screen(tied, 1).sentence
    exact = sample(0).assign(y=lambda rows: 3 * rows.a)
    widget = tr.Stepwise("y ~ a + b", exact)
    assert "dropping b only ties" in Screen(widget, 1).sentence
    assert [row[2:] for row in Screen(widget, -1).table("Coefficients")[1:]] == [["–"] * 3] * 3
    widget = tr.Stepwise("y ~ a + b", exact, "forward", "aic")
    assert ["The fit is exact" in Screen(widget, step).sentence for step in (0, 1, -1)] == [False, True, True]


def test_with_no_relation_no_feature_is_spoken_of():
    end = Screen(tr.Stepwise("y ~ .", with_correlations({})), -1)
    assert "keeps only the intercept" in end.sentence and "these features" not in end.everything


def test_the_students_score_is_shown_for_our_candidates():
    data = sample(1)
    widget = tr.Stepwise("y ~ .", data, score=lambda sse, sst, n, p: 1 - sse / sst)
    rounds, end = plain_search(data, "backward", "adj_r2"), Screen(widget, -1)
    assert len(rounds) > 1
    assert_shows(Screen(widget, 0).sentence, 5, rounds[0][1], fit(data, rounds[0][0])[1]["r2"])
    assert_shows(reading(end, "your score"), fit(data, rounds[0][0])[1]["r2"])
    for k, (model, _, _, made) in enumerate(rounds, 1):
        assert Screen(widget, k).sentence.endswith("would stop." if made else "would stop too.")
        for term, row in zip(data.columns[1:], Screen(widget, k).table(TABLE)[2:], strict=True):
            if term in model:
                assert_shows(row[k], ..., ..., fit(data, [t for t in model if t != term])[1]["r2"])
    assert end.sentence.endswith("Your score keeps a, b, c, d and kind.")


@pytest.mark.parametrize("change", [{}, {"c": lambda rows: rows.a}, {"y": lambda rows: rows.a}])
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_right_score_agrees_in_every_round(direction, change):
    def aic(sse, sst, n, p):
        return n * np.log(sse / n) + 2 * (p + 1)

    widget = tr.Stepwise("y ~ .", sample(0).assign(**change), direction, "aic", score=aic)
    *rounds, closing = (Screen(widget, step).sentence for step in range(1, widget.n_steps))
    assert all(said.endswith(" too.") for said in rounds) and closing.endswith("keeps the same.")


def offered(widget):
    """What each of the open question's buttons does, by its text."""
    buttons = (b for b in Screen(widget, widget.step).find("button") if "data-once" in b.attributes)
    return {button.children[0]: json.loads(button.attributes["data-set"]) for button in buttons}


def answer(widget, guess):
    """Press a button, tell Python as the browser does, and return the verdict."""
    axes = offered(widget)[guess]
    step = axes.pop("step")
    widget.set_state({"_axes": widget.get_state("_axes")["_axes"] | axes, "step": step})
    return re.search(r"^(Right\.|You chose) .*", Screen(widget, step).everything, re.MULTILINE)[0]


def drawn(markup):
    """Every element, attribute and word."""
    if not hasattr(markup, "children"):
        return markup
    attributes = markup.attributes
    return markup.tag, attributes, [drawn(child) for child in markup.children]


def all_that_shows(widget, folder):
    widget.step = -1
    picture = widget.save(folder / "quiz.svg", step=99).read_text("utf-8")
    stages = [drawn(Screen(widget, step).stage) for step in range(widget.step + 1)]
    return (
        widget.step,
        widget.n_steps,
        repr(widget),
        widget._repr_mimebundle_()[0]["image/png"],
        picture,
        stages,
    )


ALONE = {"ya": 0.7, "yb": 0.35, "yc": 0.28, "yd": 0.21}  # each feature's correlation with y
ECHOES = ALONE | {"ab": 0.5, "ac": 0.4, "ad": 0.3}  # now the others only repeat a


@pytest.mark.parametrize("criterion", ["adj_r2", "bic"])
@pytest.mark.parametrize(
    ("direction", "one", "other", "guesses"),
    [
        ("forward", ALONE, {}, []),
        ("forward", ALONE, {"yd": np.sqrt(1 / 49 + 1e-7)}, []),  # a gain that needs many decimals
        ("forward", ALONE, ECHOES, ["add b"]),
        ("backward", {"ya": 0.4, "yb": 0.4, "yc": 0.4, "yd": 0.4}, {"yc": 0.8}, []),
        ("both", {"ya": 0.4, "yb": 0.4, "yc": 0.4, "yd": 0.4}, {"yc": 0.8}, []),
    ],
)
def test_searches_that_differ_only_in_the_rounds_to_come_look_the_same(
    direction, criterion, one, other, guesses, tmp_path
):
    widgets = [
        tr.Stepwise(
            "y ~ .", with_correlations(r), direction, criterion, with_correlations(r, 20, 1), quiz=True
        )
        for r in (one, other)
    ]
    assert len(widgets[0].result.rounds) != len(widgets[1].result.rounds)
    for widget in widgets:
        for guess in guesses:
            answer(widget, guess)
    assert all_that_shows(widgets[0], tmp_path) == all_that_shows(widgets[1], tmp_path)


@pytest.mark.parametrize(("direction", "criterion"), [("backward", "adj_r2"), ("forward", "bic")])
def test_every_verdict_in_every_round(direction, criterion):
    data = sample(1)
    rounds, path = plain_search(data, direction, criterion), []
    for model, now, moves, made in rounds:
        scores = {f"drop {t}" if t in model else f"add {t}": score for t, score in moves.items()}
        best = list(scores)[list(moves).index(made)] if made else "stop"
        scores["stop"] = now
        for guess, score in scores.items():
            widget = tr.Stepwise("y ~ .", data, direction, criterion, quiz=True)
            for earlier in path:
                answer(widget, earlier)
            assert list(offered(widget)) == list(scores) and widget.n_steps == len(path) + 2
            verdict, row = answer(widget, guess), widget.guesses.iloc[-1]
            assert (row.guess, row.answer, row.right) == (guess, best, guess == best)
            assert row.off_by == pytest.approx(abs(score - scores[best]))
            assert verdict.startswith("Right") == (guess == best)
            assert_shows(verdict, *([score] if guess == best else [score, scores[best]]))
        path.append(best)
    assert widget.n_steps == len(rounds) + 2
    assert repr(widget) == repr(tr.Stepwise("y ~ .", data, direction, criterion))


TWINS = with_correlations({"ya": 0.7, "yb": 0.5}).assign(c=lambda rows: 3 * rows.a)


@pytest.mark.parametrize(
    ("formula", "data", "direction", "right"),
    [
        ("y ~ .", with_correlations({"ya": 0.5, "yc": -0.5}), "forward", ["add a", "add c"]),
        ("y ~ .", with_correlations({"ya": 0.5, "yc": 0.5}), "backward", ["drop b", "drop d"]),
        ("y ~ .", with_correlations({"ya": 0.5, "yc": 0.5 + 1e-8}), "forward", ["add c"]),
        ("y ~ .", TWINS, "forward", ["add a", "add c"]),
        ("y ~ .", TWINS, "backward", ["drop a", "drop c"]),  # though dropping d would score higher
        ("y ~ a + b + c", TWINS, "backward", ["drop a", "drop c", "stop"]),
        ("y ~ a + b", TWINS.assign(y=TWINS.a), "backward", ["drop b", "stop"]),
    ],
)
def test_a_guess_that_ties_with_the_best_is_right(formula, data, direction, right):
    for guess in offered(tr.Stepwise(formula, data, direction, quiz=True)):
        widget = tr.Stepwise(formula, data, direction, quiz=True)
        verdict = answer(widget, guess)
        assert verdict.startswith("Right") == widget.guesses.right[0] == (guess in right)
        if "The best is" in verdict:
            theirs, best = numbers(verdict)
            assert theirs < best


def test_more_moves_than_a_row_of_buttons_are_offered_in_a_menu():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 20))).add_prefix("x")
    widget = tr.Stepwise("y ~ .", data.assign(y=data.x7 + data.x3 / 3), "forward", quiz=True)
    screen = Screen(widget, 0)
    (menu,) = (box for box in screen.find("select") if box.attributes["aria-label"] == "Move")
    assert [option.children[0] for option in menu.children] == [*(f"add {x}" for x in data), "stop"]
    widget.set_state({"_axes": {menu.attributes["data-axis"]: 7}})
    assert answer(widget, "This is my guess").startswith("Right")
    assert widget.guesses.guess.tolist() == ["add x7"]


def test_a_round_that_was_chosen_is_not_asked():
    widget = tr.Stepwise("y ~ .", with_correlations(ALONE), "forward", choices=["d"], quiz=True, step=9)
    assert widget.step == 1 and answer(widget, "add a").startswith("Right")


def test_a_students_score_is_asked_nothing_twice(tmp_path):
    asked = []

    def score(sse, sst, n, p):
        asked.append((sse, p))
        return 1 - sse / sst

    widget = tr.Stepwise("y ~ .", sample(1), score=score)
    widget.save(tmp_path / "page.html")
    assert widget.yours.selected and len(asked) == len(set(asked)) > 5
