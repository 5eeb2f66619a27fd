"""What a tree predicts, drawn over the data: a step function for one feature, a partition for two."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from ...algorithms.nodes import Column
from ...language.width import width_of
from ...scene.chart import Chart, span
from ...scene.lettering import label
from ...scene.markup import Markup, el
from ..growth.panels import axis_of, rows_as_dots, scattered
from .diagram import Diagram

Region = list[list[tuple[float, float]]]  # for each feature, the stretches of it that a node covers


def regions(diagram: Diagram) -> dict[int, Region]:
    result, features = diagram.result, diagram.design.features
    whole = [[(k - 0.5, k + 0.5) for k in range(len(f.levels))] or [axis_of(f)] for f in features]
    found = {1: whole}
    for number in sorted(diagram.nodes)[1:]:
        parent, tree = result.places[number // 2], result.tree
        j, above, cut = (
            tree.feature[parent],
            result.places[number] > tree.child[parent],
            tree.threshold[parent],
        )
        stretches = found[number // 2][j]
        if features[j].levels:  # ask the tree where each category goes
            codes = np.array([a + 0.5 for a, _ in stretches])
            columns = [Column(codes, 0 if f.ordered else len(f.levels)) for f in features]
            goes = tree.children(np.full(len(codes), parent), columns, np.arange(len(codes)))
            stretches = [stretches[k] for k in np.flatnonzero(goes == result.places[number])]
        else:
            stretches = [(cut, b) if above else (a, cut) for a, b in stretches]
        found[number] = [stretches if k == j else others for k, others in enumerate(found[number // 2])]
    return found


def prediction_panel(
    diagram: Diagram, rows: np.ndarray, while_leaf: Callable[[int, Markup], Markup], width: int = 300
) -> Markup:
    """`while_leaf(number, marks)` says when a node is one of the tree's leaves."""
    design, features = diagram.design, diagram.design.features
    across, up = features[0], features[1] if len(features) > 1 else design.target
    flat = len(features) == 1 and not design.classes
    y_span = span(up.x) if flat else axis_of(up)
    axes: dict[str, Any] = {"x_names": across.labels or None, "y_names": None if flat else up.labels or None}
    axes |= {"x_dated": across.dated, "y_dated": up.dated}
    chart = Chart(axis_of(across), y_span, across.name, up.name, width, **axes)
    cells, values = [], []
    for number, region in regions(diagram).items():
        boxes = [
            (chart.x(a), chart.x(b), chart.y(c), chart.y(d))
            for (a, b), (c, d) in product(region[0], region[1] if len(region) > 1 else [y_span])
        ]
        link, text = f"node{number}", diagram.value(number)
        if flat:
            height = chart.y(diagram.nodes[number].value)
            d = "".join(f"M{a:.1f} {height:.1f}H{b:.1f}" for a, b, _, _ in boxes)
            values.append(while_leaf(number, el("path.line.thick.model.appear", d=d, data_link=link)))
            continue
        d = "".join(f"M{a:.1f} {c:.1f}H{b:.1f}V{top:.1f}H{a:.1f}z" for a, b, c, top in boxes)
        colour = f"c{design.classes.index(text) % 8}" if design.classes else "model"
        opacity = 0.16 if design.classes else round(0.03 + 0.42 * diagram.warmth(number), 2)
        cells.append(
            while_leaf(
                number,
                el(
                    f"path.wash.appear.{colour}",
                    d=d,
                    style=f"fill-opacity:{opacity};stroke-opacity:1",
                    data_link=link,
                ),
            )
        )
        a, b, c, top = boxes[0]
        if b - a > width_of(text, 11) + 2 and c - top > 14:
            values.append(
                while_leaf(number, label(text, (a + b) / 2, (c + top) / 2 + 4, "small.strong.halo"))
            )
    dots = rows_as_dots(
        chart, design, rows, scattered(across, rows), up.x[rows] if flat else scattered(up, rows)
    )
    caption = "The tree's prediction" if flat else "The tree's regions"
    return chart.panel(caption, *cells, el("g", dots, pointer_events="none", opacity=0.75), *values)
