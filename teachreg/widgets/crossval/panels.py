"""The folds, the scores and the table of CrossValidation. Step k holds out the k-th tested fold."""

from typing import NamedTuple

import numpy as np

from ...language.messages import clauses, message, say
from ...language.width import shortened, wrapped
from ...models.crossval import Validation
from ...scene.chart import Chart, thin
from ...scene.controls import moves
from ...scene.lettering import SMALL, label, spread
from ...scene.markup import Element, Markup, by, during, el, trail
from ...scene.panels import NARROW, Panel, heads, panel, scroller, table
from .narration import baseline_words, written

DRAWN = 400  # rows
MANY = 40  # more folds than this share their marks, so that the picture stays light
NAMED = 16  # folds that have room for a word each
HEIGHT, NOTES = 276, 56  # of the pictures, and of the box of notes that may stand under the scores
CEILING = 2.5  # times the baseline: a score above that is drawn at the top, with an arrow


class Wording(NamedTuple):
    """The messages that name what is held out at each step."""

    table_head: str
    axis: str
    caption: str


ROW = Wording(message("row"), message("held-out row"), message("{metric} on each held-out row"))
GROUP = Wording(message("group"), message("held-out group"), message("{metric} on each held-out group"))
FOLD = Wording(message("fold"), message("held-out fold"), message("{metric} on each held-out fold"))


def _wording(result: Validation) -> Wording:
    return {"each_row": ROW, "each_group": GROUP}.get(result.dealt.kind, FOLD)


def folds_panel(result: Validation, width: int) -> Panel:
    """A line for each fold, with a tick where each of its rows stands in the data."""
    dealt, rows = result.dealt, thin(result.n, DRAWN)
    names = [
        str(name) if dealt.kind == "each_group" else dealt.name(k) for k, name in enumerate(dealt.labels)
    ]
    chart = Chart(
        (0.5 - 0.01 * result.n, 1.01 * result.n + 0.5),
        (len(names) - 0.5, -0.5),
        say("position in the data"),
        "",
        width,
        HEIGHT,
        right=52,
        counts=True,
        y_names=names,
    )
    marks = _many_folds(result, chart, rows) if len(names) > MANY else _few_folds(result, chart, rows)
    return panel(say("Folds"), chart.picture(*marks), caption=say("Which rows are in which fold"))


def _ticks(chart: Chart, rows: np.ndarray, fold: np.ndarray, height: float) -> str:
    tops = chart.y(fold[rows]) - height / 2
    return "".join(f"M{x:.1f} {y:.1f}v{height:.1f}" for x, y in zip(chart.x(rows + 1), tops, strict=True))


def _few_folds(result: Validation, chart: Chart, rows: np.ndarray) -> list[Markup]:
    dealt, height = result.dealt, min(16, 0.7 * (chart.y(1) - chart.y(0)))
    look = "path.line" if result.n <= MANY else "path.line.thin"
    return [
        _one_fold(
            result, chart, k, el(look, d=_ticks(chart, rows[dealt.fold[rows] == k], dealt.fold, height))
        )
        for k in range(len(dealt.labels))
    ]


def _one_fold(result: Validation, chart: Chart, k: int, ticks: Markup) -> Markup:
    """Fold k's ticks, coloured and labelled by the part that it plays at each step."""
    dealt = result.dealt

    def role(look: str, word: str | None) -> Markup:
        text = None if word is None else label(word, chart.x.end + 5, chart.y(k) + 3.5, "small", "start")
        return el(f"g.{look}", ticks, text)

    roomy = len(dealt.labels) <= NAMED
    idle, test = role("data", None), role("error.strong", say("◂ test"))
    train, unused = (
        role("data", say("train") if roomy else None),
        role("muted", say("unused") if roomy else None),
    )
    end = len(dealt.tested) + 1
    if k not in dealt.tested:
        return el("g", by("step", [idle, train, idle], [0, 1, end]))
    turn = dealt.tested.index(k) + 1
    before = unused if dealt.past_only else train
    roles = by("step", [idle, before, test, train, idle], [0, 1, turn, turn + 1, end])
    return el("g", roles, data_link=f"fold{turn}")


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
                el("rect.blank", **unused, opacity=0.8) if dealt.past_only else None,
                el("path.line.thin.ghost", d=f"M{left} {y:.1f}H{right}"),
                el("path.line", d=_ticks(chart, own[thin(len(own), MANY)], dealt.fold, 10)),
                label(say("◂ test"), right + 5, y + 3.5, "small.strong", "start"),
            )
        )
    every = el("path.line.thin.data", d=_ticks(chart, rows, dealt.fold, 3))
    return [every, by("step", [None, *held, None])]


def scores_chart(result: Validation, width: int, chooser: str | None) -> Panel:
    """With the axis of a `chooser`, a click on a model's name shows its misses."""
    k, top, wording = len(result.scores), _top(result), _wording(result)
    chart = Chart(
        (-0.6 - 0.01 * k, 1.01 * k - 0.4),
        (0, 1.12 * top),
        say(wording.axis),
        result.metric,
        width,
        HEIGHT - NOTES if result.notes else HEIGHT,
        right=102 if width == NARROW else 112,
        x_names=[str(name) for name in result.scores.index],
    )
    marks = _each_model(result, chart, 1.06 * top, chooser)
    key = _baseline_key(result, chart)
    better = say("higher is better") if result.scoring.higher_is_better else say("lower is better")
    caption = clauses(say(wording.caption, metric=say(result.scoring.heading)), better)
    notes = (
        scroller(say("Notes"), el("div", *(el("p", note) for note in result.notes))) if result.notes else None
    )
    return panel(
        say("Scores"), chart.picture(chart.level(result.baseline), key, *marks), notes, caption=caption
    )


def _baseline_key(result: Validation, chart: Chart) -> Markup:
    """Its words stand above the baseline, if there is room."""
    lines = wrapped(baseline_words(result), chart.x.end - chart.x.start - 8, SMALL)
    level = chart.y(result.baseline)
    top = level + 8 - 13 * len(lines) if level > 13 * len(lines) + 1 else level + 13
    left = chart.x.start + 5
    return el(
        "g",
        *(label(line, left, top + 13 * i, "small.halo.baseline", "start") for i, line in enumerate(lines)),
    )


def _each_model(result: Validation, chart: Chart, edge: float, chooser: str | None) -> list[Markup]:
    """Each model's dots, its name in the margin and, at the last step, its overall score."""
    values, means, last = result.scores.to_numpy(), result.mean.to_numpy(), len(result.scores) + 1
    dots = _many_scores if len(values) > MANY else _few_scores
    overall = message("mean {score}") if result.scoring.by_fold else message("overall {score}")
    gap = min(26, (chart.y.start + 16) / len(means))
    heights = spread(chart.y(np.minimum(means, edge)).tolist(), 14, chart.y.start + 6, gap)
    marks: list[Markup] = []
    for j, (name, score) in enumerate(zip(result.scores, written(result, means), strict=True)):
        x, y = chart.x.end + 21, heights[j]
        symbol = chart.dots([chart.x.high], [0], kind=j, size="big")
        marks += [
            *dots(chart, values[:, j], edge, j),
            during(last, None, chart.level(means[j], f"thin.c{j}") if means[j] <= edge else None),
            el("g", symbol, transform=f"translate(12 {y - 7 - chart.y.start:.1f})"),
            _name(str(name), x, y - 3, chart.width - x, j, chooser),
            during(
                last,
                None,
                label(say(overall, score=score), x - 13, y + 9, f"small.c{j}", "start", chart.width - x + 13),
            ),
        ]
    return marks


def _name(name: str, x: float, y: float, room: float, j: int, chooser: str | None) -> Markup:
    plain = label(name, x, y, f"c{j}", "start", room)
    if chooser is None:
        return plain
    chosen = during(j, j + 1, label(name, x, y, f"strong.c{j}", "start", room), plain, chooser)
    return el("g", chosen, data_set=moves(**{chooser: j}))


def _top(result: Validation) -> float:
    """The highest score that the axis must hold. One wild fold should not flatten all the others."""
    if result.scoring.higher_is_better:
        return 1.0
    values = result.scores.to_numpy()
    ceiling = max(CEILING * result.baseline, np.quantile(values, 0.98 if len(values) > MANY else 0.5))
    if result.scoring.classes:
        ceiling = max(ceiling, 1)
    top = float(max(result.baseline, min(values.max(), ceiling)))
    return top if top > 0 else 1.0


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

    def dot(i: int, size: str = "") -> Element:
        return chart.dots([] if np.isnan(scores[i]) else [i], [shown[i]], kind=j, size=size)

    steps = range(len(scores))
    paths = [str(dot(i).attributes["d"]) for i in steps]
    so_far = el("path", **dot(0).attributes | {"d": trail(["", *paths])})
    arrows = [during(i + 1, None, _arrow(chart, i, edge, j)) for i in np.flatnonzero(scores > edge).tolist()]
    return [so_far, *arrows, by("step", [None, *(dot(i, "big") for i in steps), None])]


def scores_table(result: Validation) -> Panel:
    overall = say("mean") if result.scoring.by_fold else say("overall")
    names = [*map(str, result.scores.index), overall]
    values = [*result.scores.to_numpy(), result.mean.to_numpy()]
    rows = [_row(result, i + 1, name, values[i]) for i, name in enumerate(names)]
    models = (el("th", shortened(str(name), 90), scope="col", title=str(name)) for name in result.scores)
    head = [*heads(say(_wording(result).table_head)), *models]
    caption = say("The best in a row is in bold, unless it is a tie") if len(result.mean) > 1 else None
    return panel(say("Table"), table(say("Scores by fold"), head, rows, "steady"), caption=caption)


def _row(result: Validation, step: int, name: str, scores: np.ndarray) -> Markup:
    """The scores that are found at this step."""
    best = result.leaders(scores).tolist() if len(scores) > 1 else []
    cells = (el("td.chosen" if best == [j] else "td", text) for j, text in enumerate(written(result, scores)))
    heading = el("th", shortened(name, 90), scope="row")
    waiting = el("tr", heading, *[el("td.muted", "·")] * len(scores))
    found = el("tr", heading, *cells, data_link=f"fold{step}", data_follow=during(step, step + 1, ""))
    return during(step, None, found, waiting)
