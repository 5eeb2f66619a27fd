"""What Stepwise shows of the best subsets, against a fresh fit of every subset."""

from itertools import combinations

import numpy as np
import pytest

import teachreg as tr

from ..screen import Screen, assert_shows, numbers, rounds_to
from .test_stepwise import (
    all_that_shows,
    answer,
    fit,
    offered,
    plain_search,
    reading,
    sample,
    with_correlations,
)

# c is best alone, but a and b are far better together.
MISLEADING = with_correlations({"ya": 0.6, "yb": 0.6, "yc": 0.7, "ac": 0.55, "bc": 0.55})


def ranked(data, criterion):
    """For each size, every model and its score, from the best down."""
    terms, sign = list(data.columns[1:]), -1 if criterion == "adj_r2" else 1
    return [
        sorted(
            ((set(model), fit(data, model)[1][criterion]) for model in combinations(terms, size)),
            key=lambda pair: sign * pair[1],
        )
        for size in range(len(terms) + 1)
    ]


def marked(screen, size, look):
    """The features on whose rows a size's column has marks of this look."""
    (column,) = (g for g in screen.find("g") if g.attributes.get("data-link") == f"round{size}")
    heights = [
        dot.attributes["cy"] for dot in screen.find("circle", column) if look in dot.attributes["class"]
    ]
    names = [text for text in screen.find("text") if text.attributes.get("class") == "tr-small"]
    return {
        text.children[0] for text in names if any(abs(text.attributes["y"] - 4 - y) < 0.1 for y in heights)
    }


@pytest.mark.parametrize("criterion", ["adj_r2", "bic"])
@pytest.mark.parametrize(
    "data", [sample(0), sample(3, 12, 1e3), MISLEADING], ids=["plain", "few", "misleading"]
)
def test_every_number_and_claim_at_every_size(data, criterion):
    test, sizes = data[::2], ranked(data, criterion)
    greedy = [(set(model), score) for model, score, _, _ in plain_search(data, "forward", criterion)]
    widget = tr.Stepwise("y ~ .", data, "exhaustive", criterion, test)
    assert widget.n_steps == len(sizes) + 1
    assert_shows(Screen(widget, 0).sentence, sum(map(len, sizes)), sizes[0][0][1])

    for size, models in enumerate(sizes[1:], 1):
        screen, (before, was), (best, score) = Screen(widget, size), sizes[size - 1][0], models[0]
        its_model, its_score = greedy[: size + 1][-1]
        count = [len(models)] if len(models) > 1 else []
        forward = (
            [] if its_model == best else [its_score] if size < len(greedy) else [len(its_model), its_score]
        )
        assert_shows(screen.sentence, size, *count, was, score, *forward)
        assert ("rises" in screen.sentence) == (score > was)
        assert ("models drops" in screen.sentence) == bool(before - best)
        assert marked(screen, size, "fill") == best
        assert marked(screen, size, "baseline") == (its_model if size < len(greedy) else set())
        assert_shows(reading(screen, "best subset"), score)
        assert_shows(reading(screen, "forward"), its_score)
        errors = test.y - tr.linear_regression(f"y ~ {' + '.join(best)}", data).predict(test)
        assert_shows(reading(screen, "test RMSE"), np.sqrt(np.mean(errors**2)))
        rows = screen.table("The best models of this size")[2:]
        for (_, lost, gained, shown), (model, its) in zip(rows, models[1:5], strict=True):
            assert best - set(lost.split(", ")) | set(gained.split(", ")) == model
            assert rounds_to(its, *numbers(shown))

    best, score = (max if criterion == "adj_r2" else min)(
        (size[0] for size in sizes), key=lambda pair: pair[1]
    )
    end, (its_model, its_score) = Screen(widget, -1), greedy[-1]
    assert set(widget.result.selected) == best
    assert_shows(end.sentence, len(best), score, *([] if its_model == best else [len(its_model), its_score]))
    assert_shows(reading(end, "best subset"), score)


def test_a_students_score_is_shown_and_chooses_its_own_model():
    data = sample(0)
    widget = tr.Stepwise("y ~ .", data, "exhaustive", score=lambda sse, sst, n, p: 1 - sse / sst)
    for size, models in enumerate(ranked(data, "adj_r2")):
        assert rounds_to(fit(data, models[0][0])[1]["r2"], numbers(Screen(widget, size).sentence)[-1])
    assert widget.yours.selected == list(data.columns[1:]) != widget.result.selected
    assert Screen(widget, -1).sentence.endswith("Your score keeps a, b, c, d and kind.")
    widget.score = lambda sse, sst, n, p: sse / (p - 3)
    assert "ZeroDivisionError" in widget.error and widget.yours is None


def test_every_verdict_of_the_quiz():
    sizes, path, swap = ranked(MISLEADING, "adj_r2"), [], "drop some, add others"
    for size in (1, 2, 3):
        (before, _), (best, top) = sizes[size - 1][0], sizes[size][0]
        scores = {f"add {(model - before).pop()}": score for model, score in sizes[size] if before <= model}
        right = f"add {(best - before).pop()}" if before <= best else swap
        for guess in [*scores, swap] if before else scores:
            widget = tr.Stepwise("y ~ .", MISLEADING, "exhaustive", quiz=True)
            for earlier in path:
                answer(widget, earlier)
            assert set(offered(widget)) - {swap} == set(scores)
            verdict, row = answer(widget, guess), widget.guesses.iloc[-1]
            assert verdict.startswith("Right") == row.right == (guess == right)
            if guess != swap:
                assert_shows(verdict, scores[guess], *([] if row.right else [top]))
                assert row.off_by == pytest.approx(top - scores[guess])
        path.append(right)
    assert path == ["add c", swap, "add c"]


def test_a_quiz_tells_nothing_of_the_sizes_to_come(tmp_path):
    alone = {"ya": 0.6, "yb": 0.5, "yc": 0.3, "yd": 0.1}
    frames = [with_correlations(alone | others) for others in ({}, {"ab": 0.7, "cd": -0.5})]
    widgets = [tr.Stepwise("y ~ .", frame, "exhaustive", "bic", quiz=True) for frame in frames]
    assert widgets[0].result.selected != widgets[1].result.selected
    assert all_that_shows(widgets[0], tmp_path) == all_that_shows(widgets[1], tmp_path)


def test_the_direction_can_change_to_and_from_exhaustive(cars):
    widget = tr.Stepwise("mpg ~ .", cars, "forward", choices=["year"])
    widget.direction = "exhaustive"
    assert "128 models" in Screen(widget, 0).sentence
    widget.update(direction="backward", criterion="cp")
    assert_shows(Screen(widget, 0).sentence, 7, 9)  # the full model's Cp is its number of coefficients
