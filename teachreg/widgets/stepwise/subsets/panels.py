"""Beside the best subsets: every model's score by size, and the runners-up of one size."""

from functools import partial

import pandas as pd

from ....language.messages import commas, say, say_counted
from ....language.numbers import fixed
from ....language.width import shortened
from ....models.best_subset import BestSubsets, Subset
from ....scene.markup import Element, Markup, by, during, el
from ....scene.panels import Panel, heads, panel, table
from ..curves import Curve, Plot, span_of
from ..readings import Scores

HEIGHT = 268  # which leaves a line for the caption
JITTER = 0.4  # of the gap between two sizes, over which a size's dots are spread
GOLDEN = 0.618  # steps of this share never land close together
NAMES_ROOM, SCORE_ROOM = 220, 60  # pixels, for the two lists of names and for the student's score


def scores_by_size(read: Scores[BestSubsets], quiz: bool) -> Panel:
    result = read.result
    if all(size.models == len(size.sample) for size in result.sizes):
        caption = say("Each dot is a model. Poor ones may lie off the chart.")
    else:
        caption = say("The dots are some of the models. Poor ones may not show.")
    count = len(result.sizes)
    # In a quiz, the dots and the axes must not tell of the sizes to come.
    drawn = by("step", (_picture(read, k + 1) for k in range(count))) if quiz else _picture(read, count)
    return panel(say("Scores by size"), drawn, caption=caption)


def _picture(read: Scores[BestSubsets], shown: int) -> Markup:
    """The first `shown` sizes."""
    result, yours = read.result, read.result.attempt.alongside
    best, forward = result.best[:shown], result.forward[:shown]

    def scores(subsets: list[Subset]) -> pd.Series:
        return pd.Series([result.score(subset) for subset in subsets], dtype=float)

    curves = [
        Curve(say("forward"), scores(forward), "baseline", dashed=True),
        Curve(say("best subset"), scores(best), "model"),
    ]
    if yours:
        curves.append(Curve(say("your score"), scores(list(map(yours.own, best))), "yours", dashed=True))
    # The mean alone is often so poor that, with it on the chart, all the other models would look the same.
    first = 1 if shown > 4 and best[0].score < min(subset.score for subset in best[1:]) else 0
    y_span = span_of(scores(best[first:] + forward[first:]))
    plot = Plot(
        result.rounds[:shown],
        len(result.sizes) - 1,
        say("number of features"),
        read.criterion,
        y_span,
        HEIGHT,
    )

    x, y = [], []
    for size, ranked in enumerate(result.ranking[:shown]):
        others = {subset.model: subset for subset in (*ranked, *result.sizes[size].sample)}
        for k, score in enumerate(scores(list(others.values()))):
            if y_span[0] < score < y_span[1]:
                x.append(size + JITTER * ((k * GOLDEN + 0.5) % 1 - 0.5))
                y.append(score)
    ring, chosen = None, None
    if shown == len(result.sizes):
        chosen = len(result.final.model)
        (place,) = plot.chart.places([chosen], [result.score(result.final)])
        ring = during(shown, None, el("circle.line.chosen.appear", r=7, transform=place))
    dots = el("g", plot.chart.dots(x, y), opacity=0.6)
    return plot.picture(curves, partial(fixed, decimals=read.usual_decimals), dots, ring, chosen)


def runners_up(read: Scores[BestSubsets]) -> Panel:
    result = read.result
    sizes = [*range(len(result.sizes)), len(result.final.model)]
    tables = [_ranking(read, size) for size in range(len(result.sizes))]
    captions = [
        say_counted("The best models with {n} feature.", "The best models with {n} features.", size)
        for size in sizes
    ]
    return panel(
        say("Runners-up"), by("step", (tables[size] for size in sizes)), caption=by("step", captions)
    )


def _ranking(read: Scores[BestSubsets], size: int) -> Markup:
    result, yours = read.result, read.result.attempt.alongside
    ranked, names = result.ranking[size], result.design.term_names
    decimals = read.decimals_apart(*((ranked[0], other) for other in ranked[1:2]))

    room = (NAMES_ROOM - SCORE_ROOM if yours else NAMES_ROOM) / 2

    def listed(terms: frozenset[int]) -> Element:
        whole = commas(names[term] for term in result.in_order(terms))
        return el("td", shortened(whole, room), title=whole)

    rows = []
    for rank, subset in enumerate(ranked, 1):
        if rank == 1:
            cells = [el("td.muted", "–"), el("td.muted", "–")]
        else:
            lost, gained = ranked[0].model - subset.model, subset.model - ranked[0].model
            cells = [listed(lost), listed(gained)]
        cells.append(el("td.chosen" if rank == 1 else "td", read.score(subset, decimals)))
        if yours:
            cells.append(el("td.yours", read.score(yours.own(subset), decimals)))
        rows.append(el("tr", el("th", str(rank), scope="row"), *cells))
    columns = [say("rank"), say("without"), say("with"), read.criterion]
    head = heads(*columns, say("yours")) if yours else heads(*columns)
    if size:
        first = say("The best has {terms}.", terms=read.terms(result.in_order(ranked[0].model), 9))
    else:
        first = say("With no features, the model guesses the mean for every row.")
    return el("div", el("p", first), table(say("The best models of this size"), head, rows, "wide.close"))
