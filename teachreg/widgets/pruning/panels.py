"""TreePruning's panels: the tree as it folds, its errors against its size, and the cp table."""

import numpy as np

from ...language.messages import say
from ...language.numbers import fixed
from ...models.tree_pruning import Pruning
from ...scene.chart import Chart
from ...scene.controls import moves
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ...scene.panels import heads, panel, table
from ..trees.diagram import Diagram
from .narration import next_to_fold, typed_cp


def tree_panel(diagram: Diagram, pruning: Pruning) -> Markup:
    def until_folded(number: int, marks: Markup) -> Markup:
        end = pruning.folds_at[number]
        return el("g.glide", marks, opacity=during(0, end, 1, 0.13), aria_hidden=during(end, None, "true"))

    weakest = [*(subtree.folded for subtree in pruning.subtrees[1:]), []]
    outlines = (
        el("g", *(diagram.outline(k, "error", follow=k == tops[0]) for k in tops)) for tops in weakest
    )
    caption = el("span", say("The tree."), " ", by("step", map(next_to_fold, weakest)))
    return diagram.panel(caption, until_folded, over=by("step", outlines))


def errors_panel(pruning: Pruning, width: int) -> Markup:
    leaves, training, held_out, margin = np.array(
        [(tree.leaves, tree.training, tree.held_out, tree.standard_error) for tree in pruning.subtrees]
    ).T
    chart = Chart(
        (0.5, max(leaves[0], 2) + 0.5),
        (0, 1.08 * max(1, *(held_out + margin))),
        say("leaves"),
        say("error ÷ the root's"),
        width,
        counts=True,
    )
    lows, highs = chart.points(leaves, held_out - margin), chart.points(leaves, held_out + margin)
    bars = "".join(f"M{low}L{high}" for low, high in zip(lows, highs, strict=True))
    cursor = by("step", (f"translate({x:.1f})" for x in chart.x(leaves)))
    keys = [
        (say("● cross-validated ± 1 s.e."), "small.halo.error"),
        (say("— training"), "small.halo.model"),
        (say("- - lowest + 1 s.e."), "small.halo.baseline"),
        (say("○ the choice"), "small.halo.chosen"),
    ]
    return chart.panel(
        say("Error against size"),
        el("path.line.thin.data.glide", d=f"M0 {chart.y.end}V{chart.y.start}", transform=cursor),
        chart.level(pruning.limit),
        el("path.line.model", d=chart.line(leaves, training)),
        el("path.line.thin.error", d=bars + chart.line(leaves, held_out)),
        chart.dots(leaves, held_out, "error"),
        el("circle.line.chosen", r=7, transform=chart.places(leaves, held_out)[pruning.chosen]),
        *(
            label(text, chart.x(leaves[0]) - 6, 20 + 13 * k, look, "end")
            for k, (text, look) in enumerate(keys)
        ),
    )


def table_panel(pruning: Pruning, width: int) -> Markup:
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
        say("The cp table, with errors ÷ the root's"),
        width,
        table(say("The cp table"), head, rows, "even.low"),
    )
