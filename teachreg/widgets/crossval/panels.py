"""The pictures and the table of CrossValidation. Step k holds out the k-th tested fold."""

import numpy as np

from ...language.width import shortened
from ...models.crossval import Validation
from ...scene.chart import Chart, thin
from ...scene.layout import heads, panel, table
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, during, el, trail
from .narration import baseline_words, written

DRAWN = 400  # rows
MANY = 40  # more folds than this share their marks, so that the picture stays light
NAMED = 16  # folds that have room for a word each
COLUMNS = 10  # folds in the table at a time
CEILING = 2.5  # times the baseline: a score above that is drawn at the top, with an arrow


def _unit(result: Validation) -> str:
    return {"each row": "row", "each group": "group"}.get(result.dealt.kind, "fold")


def _overall(result: Validation) -> str:
    return "mean" if result.scoring.by_fold else "overall"


def deal(result: Validation) -> Markup:
    """A line for each fold, with a tick where each of its rows stands in the data."""
    dealt, rows = result.dealt, thin(result.n, DRAWN)
    names = [
        str(name) if dealt.kind == "each group" else dealt.name(k) for k, name in enumerate(dealt.labels)
    ]
    chart = Chart(
        (0.5 - 0.01 * result.n, 1.01 * result.n + 0.5),
        (len(names) - 0.5, -0.5),
        "position in the data",
        "",
        440,
        270,
        right=52,
        counts=True,
        y_names=names,
    )
    marks = _many_folds(result, chart, rows) if len(names) > MANY else _few_folds(result, chart, rows)
    return chart.panel("Which rows are in which fold", *marks)


def _ticks(chart: Chart, rows: np.ndarray, fold: np.ndarray, height: float) -> str:
    tops = chart.y(fold[rows]) - height / 2
    return "".join(f"M{x:.1f} {y:.1f}v{height:.1f}" for x, y in zip(chart.x(rows + 1), tops, strict=True))


def _few_folds(result: Validation, chart: Chart, rows: np.ndarray) -> list[Markup]:
    dealt, forecast = result.dealt, result.dealt.order == "time"
    height, marks = min(16, 0.7 * (chart.y(1) - chart.y(0))), []
    for k in range(len(dealt.labels)):
        y, turn = chart.y(k), k + 1 - forecast
        own = _ticks(chart, rows[dealt.fold[rows] == k], dealt.fold, height)
        ticks = el("path.line" if result.n <= MANY else "path.line.thin", d=own)

        def role(word: str, look: str, ticks: Markup = ticks, y: float = y) -> Markup:
            quiet = len(dealt.labels) > NAMED and word != "◂ test"
            return el(
                f"g.{look}", ticks, None if quiet else label(word, chart.x.end + 5, y + 3.5, "small", "start")
            )

        roles = [
            role("", "data"),
            role("unused", "muted") if forecast else role("train", "data"),
            role("◂ test", "error.strong"),
            role("train", "data"),
            role("", "data"),
        ]
        if turn == 0:
            roles[1:3] = roles[3], roles[3]
        at = [0, 1, max(turn, 1), turn + 1, len(result.scores) + 1]
        marks.append(el("g", by("step", roles, at), data_link=f"fold{turn}"))
    return marks


def _many_folds(result: Validation, chart: Chart, rows: np.ndarray) -> list[Markup]:
    """All the ticks in one path, with the held-out fold's drawn over them."""
    dealt, left, right = result.dealt, chart.x.start, chart.x.end
    held: list[Markup] = []
    for k in dealt.tested:
        y, own = chart.y(k), np.flatnonzero(dealt.fold == k)
        unused = {"x": left + 1, "y": y, "width": right - left, "height": chart.y.start - y}
        held.append(
            el(
                "g.error",
                el("rect.blank", **unused, opacity=0.8) if dealt.order == "time" else None,
                el("path.line.thin.ghost", d=f"M{left} {y:.1f}H{right}"),
                el("path.line", d=_ticks(chart, own[thin(len(own), MANY)], dealt.fold, 10)),
                label("◂ test", right + 5, y + 3.5, "small.strong", "start"),
            )
        )
    every = el("path.line.thin.data", d=_ticks(chart, rows, dealt.fold, 3))
    return [every, by("step", [None, *held, None])]


def plot(result: Validation) -> Markup:
    values, means, k = result.scores.to_numpy(), result.mean.to_numpy(), len(result.scores)
    top = _top(result)
    chart = Chart(
        (-0.6 - 0.01 * k, 1.01 * k - 0.4),
        (0, 1.12 * top),
        f"held-out {_unit(result)}",
        result.metric,
        440,
        270,
        right=126,
        x_names=[str(name) for name in result.scores.index],
    )
    levels = np.minimum(means, 1.06 * top)
    heights, marks = spread(chart.y(levels).tolist(), 26, chart.y.start - 6, 26), []
    for j, name in enumerate(result.scores):
        colour, x, y = f"c{j}", chart.x.end + 12, heights[j]
        draw = _many_scores if k > MANY else _few_scores
        overall = f"{_overall(result)} {written(result, means)[j]}"
        marks += [
            *draw(chart, values[:, j], 1.06 * top, j),
            during(k + 1, None, chart.level(levels[j], f"thin.{colour}") if means[j] == levels[j] else None),
            el(
                "g",
                chart.dots([chart.x.high], [0], kind=j, size="big"),
                transform=f"translate(12 {y - 7 - chart.y.start:.1f})",
            ),
            label(str(name), x + 9, y - 3, colour, "start", 103),
            during(k + 1, None, label(overall, x + 9, y + 9, f"small.{colour}", "start")),
        ]
    height = chart.y(result.baseline) - 5
    key = label(baseline_words(result), chart.x.start + 5, height, "small.halo.baseline", "start")
    name = result.metric[0].upper() + result.metric[1:]
    if result.scoring.higher_is_better:
        caption = f"{name} on each held-out {_unit(result)}; higher is better"
    else:
        caption = f"{name} on each held-out {_unit(result)}; lower is better"
    layers = [key, *marks] if k > MANY else [*marks, key]  # the key's halo must not hide small dots
    return chart.panel(caption, chart.level(result.baseline), *layers)


def _top(result: Validation) -> float:
    """The highest score that the axis must hold. One wild fold should not flatten all the others."""
    if result.scoring.higher_is_better:
        return 1.0
    values = result.scores.to_numpy()
    ceiling = max(CEILING * result.baseline, np.quantile(values, 0.98 if len(values) > MANY else 0.5))
    if result.scoring.classes:
        ceiling = max(ceiling, 1)
    return float(max(result.baseline, min(values.max(), ceiling))) or 1.0


def _arrow(chart: Chart, i: int, edge: float, j: int) -> Markup:
    return el(f"path.line.thin.c{j}", d=f"M{chart.x(i):.1f} {chart.y(edge):.1f}v-12m-3 3l3 -3l3 3")


def _few_scores(chart: Chart, scores: np.ndarray, edge: float, j: int) -> list[Markup]:
    shown, marks = np.minimum(scores, edge), []
    for i in np.flatnonzero(~np.isnan(scores)).tolist():
        dot = chart.dots([i], [shown[i]], kind=j, size="big")
        off = _arrow(chart, i, edge, j) if scores[i] > edge else None
        marks.append(during(i + 1, None, el("g.appear", dot, off, data_link=f"fold{i + 1}")))
    if not np.isnan(scores).any():
        points = chart.points(range(len(scores)), shown)
        marks.append(el(f"polyline.line.thin.ghost.c{j}", points=trail(["", *points])))
    return marks


def _many_scores(chart: Chart, scores: np.ndarray, edge: float, j: int) -> list[Markup]:
    """The dots so far, as a path that gains one at each step, and a large dot for the newest."""
    shown = np.minimum(scores, edge)

    def dot(i: int, size: str = "") -> Markup:
        return chart.dots([] if np.isnan(scores[i]) else [i], [shown[i]], kind=j, size=size)

    steps = range(len(scores))
    paths = [dot(i).attributes for i in steps]
    so_far = el("path", **paths[0] | {"d": trail(["", *(path["d"] for path in paths)])})
    arrows = [during(i + 1, None, _arrow(chart, i, edge, j)) for i in np.flatnonzero(scores > edge).tolist()]
    return [so_far, *arrows, by("step", [None, *(dot(i, "big") for i in steps), None])]


def scores(result: Validation) -> Markup:
    k = len(result.scores)
    starts = range(0, k, COLUMNS)
    # The last page reaches back, so that the table keeps its width.
    pages = [
        _page(result, range(max(0, min(start, k - COLUMNS)), min(start + COLUMNS, k))) for start in starts
    ]
    caption = "The scores" if k <= COLUMNS else f"The scores, {COLUMNS} at a time"
    if len(result.mean) > 1:
        caption = f"{caption}; the best in a column is in bold, unless it is a tie"
    shown = by("step", pages, [0, *(start + 1 for start in starts[1:])])
    return panel(caption, 900, shown, *(el("p.muted", note) for note in result.notes))


def _page(result: Validation, folds: range) -> Markup:
    values, last = result.scores.to_numpy(), len(result.scores) + 1
    columns = {i + 1: values[i] for i in folds} | {last: result.mean.to_numpy()}
    leaders = {step: result.leaders(column).tolist() for step, column in columns.items()}
    texts = {step: written(result, column) for step, column in columns.items()}
    rows = []
    for j, name in enumerate(result.scores):
        cells = []
        for step, column in columns.items():
            cell = el(
                "td.appear.chosen" if len(column) > 1 and leaders[step] == [j] else "td.appear",
                texts[step][j],
                data_link=f"fold{step}",
                data_follow=during(step, step + 1, "") if j == 0 else None,
            )
            cells.append(during(step, None, cell, el("td.muted", "·")))
        rows.append(el("tr", el("th", shortened(str(name), 130), scope="row", title=str(name)), *cells))
    names = [shortened(str(result.scores.index[i]), 50) for i in folds]
    return table("Scores by fold", heads(_unit(result), *names, _overall(result)), rows, "wide.steady")
