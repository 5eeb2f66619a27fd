"""What a tree predicts, drawn over the data: a step function for one feature, a partition for two."""

from collections.abc import Callable

import numpy as np

from ...data.design import Design
from ...language.messages import say
from ...language.width import width_of
from ...models.tree_paths import Box, regions
from ...scene.chart import Chart, Scale, span
from ...scene.lettering import label
from ...scene.markup import Markup, el
from ...scene.panels import NARROW, Panel, panel
from .diagram import Diagram
from .points import axis_of, having, rows_as_dots, scattered


def can_be_mapped(design: Design) -> bool:
    return len(design.features) <= 2


def prediction_panel(
    diagram: Diagram, rows: np.ndarray, while_leaf: Callable[[int, Markup], Markup], width: int = NARROW
) -> Panel:
    """`while_leaf(number, marks)` says when a node is one of the tree's leaves."""
    design, features = diagram.design, diagram.design.features
    across, up = features[0], features[1] if len(features) > 1 else design.target
    steps = len(features) == 1 and not design.classes
    chart = Chart(
        axis_of(across),
        span(up.x) if steps else axis_of(up),
        across.name,
        up.name,
        width,
        x_names=across.labels or None,
        y_names=None if steps else up.labels or None,
        x_dated=across.dated,
        y_dated=up.dated,
    )
    cells, values = [], []
    for number, region in regions(diagram.result).items():
        boxes = [(*_edges(chart.x, box, 0), *_edges(chart.y, box, 1)) for box in region]
        link, text = f"node{number}", diagram.value(number)
        if steps:
            height = chart.y(diagram.nodes[number].value)
            d = "".join(f"M{left:.1f} {height:.1f}H{right:.1f}" for left, right, _, _ in boxes)
            values.append(while_leaf(number, el("path.line.thick.model.appear", d=d, data_link=link)))
            continue
        d = "".join(
            f"M{left:.1f} {bottom:.1f}H{right:.1f}V{top:.1f}H{left:.1f}z"
            for left, right, bottom, top in boxes
        )
        colour = f"c{design.classes.index(text) % 8}" if design.classes else "model"
        opacity = 0.16 if design.classes else round(0.03 + 0.42 * diagram.warmth(number), 2)
        style = f"fill-opacity:{opacity};stroke-opacity:1"
        cell = el(f"path.wash.appear.{colour}", d=d, style=style, data_link=link)
        cells.append(while_leaf(number, cell))
        for left, right, bottom, top in boxes[:1]:
            if right - left > width_of(text, 11) + 2 and bottom - top > 14:
                name = label(text, (left + right) / 2, (bottom + top) / 2 + 4, "small.strong.halo")
                values.append(while_leaf(number, name))
    rows = having(across, having(up, rows))
    dots = rows_as_dots(
        chart, design, rows, scattered(across, rows), up.x[rows] if steps else scattered(up, rows)
    )
    if steps:
        caption = say("The tree's prediction")
    elif design.n_with_gaps:
        caption = say("The tree's regions (rows with gaps not shown)")
    else:
        caption = say("The tree's regions")
    picture = chart.picture(*cells, el("g", dots, pointer_events="none", opacity=0.75), *values)
    return panel(say("Prediction") if steps else say("Regions"), picture, caption=caption)


def _edges(scale: Scale, box: Box, j: int) -> tuple[float, float]:
    """Where a box starts and ends along feature j, in pixels. With no such feature, it fills the axis."""
    low, high = box[j] if j < len(box) else (scale.low, scale.high)
    if low == high:  # a category
        low, high = low - 0.5, high + 0.5
    return scale(max(low, scale.low)), scale(min(high, scale.high))
