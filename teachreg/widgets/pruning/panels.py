"""Beside the tree that is pruned: its errors against its size, and the cp table."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...language.messages import say
from ...language.numbers import fixed
from ...models.tree_pruning import Pruning
from ...scene.chart import Chart
from ...scene.controls import moves
from ...scene.lettering import label, spread
from ...scene.markup import Element, by, during, el
from ...scene.panels import WIDE, Panel, heads, panel, table
from .narration import typed_cp

HEIGHT, MARGIN = 275, 82  # of the chart; the curves are named in the margin


def errors_panel(pruning: Pruning) -> Panel:
    leaves, training, held_out, margin = np.array(
        [(tree.leaves, tree.training, tree.held_out, tree.standard_error) for tree in pruning.subtrees]
    ).T
    chart = Chart(
        (0.5, max(leaves[0], 2) + 0.5),
        (0, 1.12 * max(1, *(held_out + margin))),
        say("leaves"),
        say("error ÷ the root's"),
        WIDE,
        HEIGHT,
        right=MARGIN,
        counts=True,
    )
    lows, highs = chart.points(leaves, held_out - margin), chart.points(leaves, held_out + margin)
    bars = "".join(f"M{low}L{high}" for low, high in zip(lows, highs, strict=True))
    cursor = by("step", (f"translate({x:.1f})" for x in chart.x(leaves)))
    chosen = pruning.chosen
    picture = chart.picture(
        el("path.line.thin.pale.glide", d=f"M0 {chart.y.end}V{chart.y.start}", transform=cursor),
        chart.level(pruning.limit),
        el("path.line.model", d=chart.line(leaves, training)),
        el("path.line.thin.error", d=bars + chart.line(leaves, held_out)),
        chart.dots(leaves, held_out, "error"),
        el("circle.mark.model.glide", r=5, transform=by("step", chart.places(leaves, training))),
        el("circle.mark.error.glide", r=5, transform=by("step", chart.places(leaves, held_out))),
        _choice(chart, leaves[chosen], held_out[chosen], margin[chosen]),
        *_names(chart, pruning),
        *_shortcuts(chart, leaves),
    )
    return panel(say("Errors"), picture, caption=say("Each bar is ± 1 standard error (s.e.)."))


def _choice(chart: Chart, leaves: float, error: float, margin: float) -> Element:
    """A ring, named above its bar, on the side that has more room."""
    x, y = chart.x(leaves), chart.y(error)
    anchor = "start" if x < (chart.x.start + chart.x.end) / 2 else "end"
    name = label(say("the choice"), x, min(chart.y(error + margin), y - 8) - 6, "small.strong.halo", anchor)
    return el("g.chosen", el("circle.line", r=8, cx=x, cy=y), name)


def _names(chart: Chart, pruning: Pruning) -> Iterator[Element]:
    """Each line's name, where it ends."""
    whole = pruning.subtrees[0]
    names = [
        (say("lowest + 1 s.e."), "small.baseline", pruning.limit),
        (say("held out"), "small.strong.error", whole.held_out),
        (say("training"), "small.strong.model", whole.training),
    ]
    heights = spread([chart.y(error) + 4 for _, _, error in names], chart.y.end + 8, chart.y.start)
    for (text, look, _), y in zip(names, heights, strict=True):
        yield label(text, chart.x.end + 4, y, look, "start", MARGIN - 4)


def _shortcuts(chart: Chart, leaves: np.ndarray) -> Iterator[Element]:
    """A click on the chart goes to the tree of the nearest size."""
    edges = [chart.x.end, *chart.x((leaves[1:] + leaves[:-1]) / 2), chart.x.start]
    for step, (right, left) in enumerate(pairwise(edges)):
        band = el("rect.plane", x=left, y=chart.y.end, width=right - left, height=chart.y.start - chart.y.end)
        yield el("g", band, data_set=moves(step=step))


def table_panel(pruning: Pruning) -> Panel:
    rows = []
    for step, subtree in enumerate(pruning.subtrees):
        held_out = fixed(subtree.held_out, 3)
        cells = [
            el("th", during(step, step + 1, "▸ ", ""), typed_cp(subtree), scope="row"),
            el("td", str(subtree.splits)),
            el("td.model", fixed(subtree.training, 3)),
            el("td.chosen", f"✓ {held_out}") if step == pruning.chosen else el("td.error", held_out),
        ]
        rows.append(el("tr", *cells, data_set=moves(step=step), data_follow=during(step, step + 1, "")))
    head = heads("cp", say("splits"), say("training"), say("held out"))
    return panel(
        say("cp table"),
        table(say("The cp table"), head, rows, "wide"),
        caption=say("The cp table, with errors ÷ the root's"),
    )
