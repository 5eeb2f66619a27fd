"""The main picture: a fold's rows leave the rest, a model misses them, and its misses become the score.

Every mark is one element whose shape changes with the step, so that hundreds of folds stay light.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import ceil, sqrt

import numpy as np

from ...language.messages import n_rows, say
from ...language.width import shortened
from ...scene.chart import thin, ticks
from ...scene.lettering import BOLD, label
from ...scene.markup import Element, Markup, by, cloud, during, el, packed, trail
from ...scene.panels import Panel, panel, picture
from .panels import MANY
from .plots import HEADING, LANES, PILE, Plot, Tested

DOT, STROKE, CROSS = "M%.0f %.0fh0", "M%.0f %.0fV%.0f", "M%.0f %.0fm-3-3l6 6m0-6l-6 6"
PILED = "M%.1f %.0fV%.0f"  # they may stand less than a pixel apart
ARROW_UP, ARROW_DOWN = "M%.0f %.0fm-4 1l4-6l4 6", "M%.0f %.0fm-4-1l4 6l4-6"
MARGIN = 12  # between the chart and the pile
WIDEST_GAP = 9  # between neighbours in the pile
Sizes = tuple[float, float, float, float]  # of a mark among up to each of CROWDS rows, and among more
CROWDS, DOT_SIZES, STROKE_SIZES = (12, 50, 150), (7, 4.8, 3.8, 2.6), (2.2, 1.5, 1.3, 1)
FINER = 4  # a curve is packed in whole pixels, so it is drawn this much larger and then shrunk
FINAL_CURVES = 5  # folds whose curves are drawn together at the last step


def model_axis(models: int) -> str:
    """Named after its length, so that a choice among more models is not carried over to fewer."""
    return f"model{models}"


def misses_panel(plot: Plot, models: Sequence[int], opening: bool) -> Panel:
    """The picture for one model, or for whichever of several is chosen."""
    names, chart = [str(name) for name in plot.result.scores], plot.chart
    axis = model_axis(len(names))
    # A mark's animation starts again when its name changes, which this class does at every step.
    beat = by("step", ("tr-tick" if step % 2 else "tr-tock" for step in range(len(plot.held))))
    marks = el(
        "g",
        chart.frame(),
        _backdrop(plot),
        *_home(plot),
        *_headings(plot),
        None if opening else by(axis, (_one_model(plot, j) for j in models)),
        transform=f"translate(0 {plot.drop})",
        **{"class": beat},
    )
    name = by(axis, (say("The misses of {model}", model=names[j]) for j in models))
    return panel(name, picture(chart.width, chart.height + plot.drop, marks))


def _path(form: str, *columns: np.ndarray) -> str:
    return "".join(map(form.__mod__, zip(*(column.tolist() for column in columns), strict=True)))


def _moving(look: str, start: Iterable[str], end: Iterable[str]) -> Element:
    """A path that arrives at its shape for each step, from another with the same commands."""
    origin = by("step", (f'--from:path("{d}")' if d else None for d in start))
    return el(f"path.{look}", d=by("step", end), style=origin)


def _sized(plot: Plot, sizes: Sizes, *paths: Element) -> Element:
    """The fewer the rows in the chart, the larger their marks."""
    widths = (sizes[bisect_left(CROWDS, len(rows))] for rows in plot.held)
    return el("g.sized", *paths, stroke_width=by("step", widths))


def _backdrop(plot: Plot) -> Markup:
    """Where a perfect prediction would be or, with curves, the axis of the home."""
    chart, classes = plot.chart, plot.result.design.classes
    x, y = chart.x, chart.y
    if plot.curves:
        levels = ticks(y.low, y.high, max(3, chart.height // 34), dated=chart.y_dated)
        return el(
            "g",
            el("path.grid", d="".join(f"M{x.start} {y(value):.1f}H{x.end}" for value, _ in levels)),
            el("path.axis", d=f"M{x.start} {y.end}V{y.start}H{x.end}"),
            *(label(text, x.start - 5, y(v) + 3.5, "small.muted", "end", x.start - 24) for v, text in levels),
            label(chart.y_label, -(y.start + y.end) / 2, 12, room=y.start - y.end, transform="rotate(-90)"),
            transform=f"translate(0 {-plot.rise})",
            aria_hidden="true",
        )
    if plot.result.scoring.probabilities:
        return chart.level(1)
    if classes:
        size = {"width": x(1) - x(0), "height": y(1) - y(0)}
        return el(
            "g.chosen", *(el("rect.wash", x=x(k - 0.5), y=y(k - 0.5), **size) for k in range(len(classes)))
        )
    ends = [max(x.low, y.low), min(x.high, y.high)]
    words = label(say("no miss"), x(ends[1]) - 14, y(ends[1]) + 8, "small.baseline", "end")
    return el("g", el("path.line.baseline.dashed", d=chart.line(ends, ends)), words)


def _home(plot: Plot) -> list[Markup]:
    """The rows that are fitted, over a pale trace of those that are away or not yet used."""
    dealt, last = plot.result.dealt, len(plot.held) - 1
    folds = [
        _path(DOT, plot.x[own], plot.home[own]) for own in (plot.fold == k for k in range(len(dealt.labels)))
    ]
    every = el("path.dots.data", d="".join(folds))
    trace = el("path.dots.pale", d="".join(folds))
    if dealt.past_only:
        return [trace, during(1, last, el("path.dots.data", d=trail(["", *folds])), every)]
    if len(folds) > MANY:
        return [every, el("path.dots.big.footprints.pale", d=by("step", ["", *folds, ""]))]
    return [trace, *(during(k + 1, k + 2, None, el("path.dots.data", d=d)) for k, d in enumerate(folds))]


def _headings(plot: Plot) -> list[Markup]:
    result, dealt, chart = plot.result, plot.result.dealt, plot.chart
    every = say("All {rows}", rows=n_rows(result.n))
    fitted = (say("Fitted to {rows}", rows=n_rows(dealt.n_training(k))) for k in dealt.tested)
    held = (say("Held out: {rows}", rows=n_rows(int(dealt.sizes[k]))) for k in dealt.tested)
    all_held = say("Held out in turn: {rows}", rows=n_rows(int(dealt.tested_rows.sum())))
    top = HEADING + 5 - plot.drop if plot.curves else HEADING - 2 - plot.drop
    key = label(say("× wrong class"), chart.width, -HEADING, "small.error", "end", PILE)
    floor = f"M{chart.x.end + MARGIN} {chart.y.start}H{chart.width - 1}"
    return [
        label(by("step", [every, *fitted, every]), chart.x.start, top, "small.strong.data", "start"),
        label(
            by("step", [say("No row is held out yet"), *held, all_held]),
            chart.x.start,
            5,
            "small.strong",
            "start",
        ),
        during(1, None, el("path.axis", d=floor)),
        during(1, None, key) if result.design.classes else None,
        None if plot.curves else label(say("folds"), LANES / 2 + 3, 12, transform="rotate(-90)"),
    ]


def _one_model(plot: Plot, j: int) -> Element:
    tested, chart = plot.tested[j], plot.chart
    y = np.clip(tested.y, chart.y.end, chart.y.start)

    def dropping(look: str, form: str, chosen: np.ndarray, sizes: Sizes) -> Element:
        groups = [rows[chosen[rows]] for rows in plot.held]
        start = (_path(form, plot.x[rows], plot.home[rows]) for rows in groups)
        end = (_path(form, plot.x[rows], y[rows]) for rows in groups)
        return _sized(plot, sizes, _moving(f"{look}.arrive", start, end))

    marks: list[Markup] = [*_curves(plot, j)]
    if tested.miss_to is not None:
        marks.append(_sized(plot, STROKE_SIZES, *_strokes(plot, y, tested.miss_to, tested)))
    else:
        marks.append(_pile_of_crosses(plot, y, tested.wrong))
    marks.append(dropping("dots.footprints.data", DOT, ~tested.wrong, DOT_SIZES))
    if plot.result.design.classes:
        marks.append(dropping("line.error", CROSS, tested.wrong, STROKE_SIZES))
    return el("g", *marks, during(1, None, _score(plot, j)))


def _curves(plot: Plot, j: int) -> list[Markup]:
    """The fold's curve, over the rows that it was fitted to and again over those held out."""
    if not plot.curves:
        return []
    chart, last = plot.chart, len(plot.held) - 1
    fits = list(plot.curves.heights.values())[j][plot.result.dealt.tested.start :]
    x, heights = FINER * chart.x(plot.curves.grid), packed(FINER * chart.y(fits))
    this_fold = cloud(x, by("step", [heights[0], *heights]), joined=True)
    width = f"stroke-width:{2 * FINER}px"
    one = el("path.line.model.glide", d=this_fold, style=width)
    several = (cloud(x, heights[k], joined=True) for k in thin(len(heights), FINAL_CURVES))
    together = el("g", *(el("path.line.model", d=d, style=f"stroke-width:{FINER}px") for d in several))
    shown = chart.inside(
        el("g", by("step", [None, one, together], [0, 1, last]), transform=f"scale({1 / FINER})")
    )
    return [el("g", shown, transform=f"translate(0 {-plot.rise})"), shown]


def _strokes(plot: Plot, y: np.ndarray, miss_to: np.ndarray, tested: Tested) -> list[Element]:
    """Each miss on its row, with an arrow if it runs off the chart, and then standing in the pile."""
    top, floor = plot.chart.y.end, plot.chart.y.start
    ends = np.clip(miss_to, top, floor)
    lengths = np.minimum(np.abs(miss_to - tested.y), floor - top)
    ranked = [rows[np.argsort(-lengths[rows], kind="stable")] for rows in plot.held]
    strokes = [_path(STROKE, plot.x[rows], ends[rows], y[rows]) for rows in ranked]
    marks = [el("path.line.error.then", d=by("step", strokes), stroke_opacity=0.7)]
    for form, edge, off in (
        (ARROW_UP, top, np.minimum(miss_to, tested.y) < top),
        (ARROW_DOWN, floor, np.maximum(miss_to, tested.y) > floor),
    ):
        if off.any():
            groups = (rows[off[rows]] for rows in plot.held)
            arrows = (_path(form, plot.x[rows], np.full(len(rows), edge)) for rows in groups)
            marks.append(el("path.line.error.then", d=by("step", arrows)))
    if plot.result.scoring.higher_is_better:
        return marks  # AUC is made from the order of the probabilities, not from the size of the misses
    piled = (
        _path(PILED, _slots(plot, len(rows)), np.full(len(rows), floor), floor - lengths[rows])
        for rows in ranked
    )
    return [*marks, _moving("line.error.gather", strokes, piled)]


def _middle(plot: Plot) -> float:
    return plot.chart.x.end + (PILE + MARGIN) / 2


def _slots(plot: Plot, n: int) -> np.ndarray:
    """Places for n marks side by side in the pile."""
    gap = min(WIDEST_GAP, (PILE - MARGIN - 2) / max(n, 1))
    return _middle(plot) + gap * (np.arange(n) - (n - 1) / 2)


def _pile_of_crosses(plot: Plot, y: np.ndarray, wrong: np.ndarray) -> Element:
    groups, chart = [rows[wrong[rows]] for rows in plot.held], plot.chart
    width, height = PILE - MARGIN - 2, chart.y.start - chart.y.end - 8
    across = max(width // WIDEST_GAP, ceil(sqrt(len(groups[-1]) * width / height)))
    gap = min(WIDEST_GAP, width / across)

    def piled(n: int) -> str:
        layer, slot = np.divmod(np.arange(n), across)
        return _path(CROSS, _slots(plot, across)[slot], chart.y.start - 6 - gap * layer)

    start = (_path(CROSS, plot.x[rows], y[rows]) for rows in groups)
    return _moving("line.thin.error.gather", start, (piled(len(rows)) for rows in groups))


def _score(plot: Plot, j: int) -> Element:
    """The score that the pile comes to, in the colour that the model has among the scores."""
    result, chart, x = plot.result, plot.chart, _middle(plot)
    metric = say("NMSE") if result.scoring.by_fold else result.metric
    y, miss_to, _ = plot.tested[j]
    heading: Markup
    gauge = None
    if result.scoring.higher_is_better:
        gauge = _gauge(plot, np.append(result.scores.to_numpy()[:, j], result.mean.iloc[j]))
        heading = label(say("pairs in order"), chart.width, 5, "small.chosen", "end", PILE)
    elif miss_to is None:
        metric, heading = say("share wrong"), None
    else:
        tallest = (np.abs(miss_to[rows] - y[rows]).max(initial=0) for rows in plot.held)
        above = by("step", (max(5, round(chart.y.start - length - 7)) for length in tallest))
        heading = label(say("misses"), x, above, "small.error.finally")
    room = PILE - MARGIN + 4
    texts = ["", *(scores[j] for scores in plot.scores)]
    shown = by("step", (shortened(text, room, 12 * BOLD) for text in texts))
    return el(
        "g",
        heading,
        label(metric, min(x, chart.width - PILE / 2 + 2), chart.y.start + 14, "small.muted", room=PILE - 4),
        el("g.finally", gauge, label(shown, x, chart.height - 7, f"strong.c{j}")),
    )


def _gauge(plot: Plot, auc: np.ndarray) -> Element:
    """Of the pairs of rows from two classes, the share that the model ranks in the right order."""
    y, left = plot.chart.y, _middle(plot) - 10
    bars = (
        "" if np.isnan(share) else f"M{left} {y.start}h20V{y.start + share * (y.end - y.start):.1f}h-20z"
        for share in auc
    )
    whole = el("rect.card", x=left, y=y.end, width=20, height=y.start - y.end)
    return el("g.chosen", whole, el("path.fill", d=by("step", ["", *bars])))
