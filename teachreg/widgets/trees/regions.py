"""What a tree predicts, drawn over the data: a step function for one feature, a partition for two."""

from collections.abc import Callable

import numpy as np

from ...data.design import Design
from ...language.messages import say
from ...language.width import width_of
from ...models.tree_paths import Box, regions
from ...scene.chart import Chart, Scale, span
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, el, space
from ...scene.panels import NARROW, TALL, Panel, panel
from .diagram import Diagram
from .points import axis_of, having, rows_as_dots, scattered


def can_be_mapped(design: Design) -> bool:
    return len(design.features) <= 2


class Regions:
    """`while_leaf(number, marks)` says when a node is one of the tree's leaves."""

    def __init__(
        self,
        diagram: Diagram,
        rows: np.ndarray,
        while_leaf: Callable[[int, Markup], Markup],
        width: int,
        height: int = TALL,
    ) -> None:
        self.diagram, self.design, features = diagram, diagram.design, diagram.design.features
        across, up = features[0], features[1] if len(features) > 1 else self.design.target
        self.is_staircase = len(features) == 1 and not self.design.classes
        self.chart = chart = Chart(
            axis_of(across),
            span(up.x) if self.is_staircase else axis_of(up),
            across.name,
            up.name,
            width,
            height,
            x_names=across.labels or None,
            y_names=None if self.is_staircase else up.labels or None,
            x_dated=across.dated,
            y_dated=up.dated,
        )
        self._boxes = {
            number: [(*_edges(chart.x, box, 0), *_edges(chart.y, box, 1)) for box in region]
            for number, region in regions(diagram.result).items()
        }
        self.rows = rows = having(across, having(up, rows))
        self.points = scattered(across, rows), up.x[rows] if self.is_staircase else scattered(up, rows)
        dots = el(
            "g", rows_as_dots(chart, self.design, rows, *self.points), pointer_events="none", opacity=0.6
        )
        if self.is_staircase:
            self._marks = [dots, *(while_leaf(k, self._step(k)) for k in self._boxes)]
        else:
            cells = [while_leaf(k, self._cell(k)) for k in self._boxes]
            self._marks = [*cells, dots, *(while_leaf(k, self._value(k)) for k in self._boxes)]

    def border(self, number: int) -> str:
        """The path around a node's region."""
        return "".join(
            f"M{left:.1f} {bottom:.1f}H{right:.1f}V{top:.1f}H{left:.1f}z"
            for left, right, bottom, top in self._boxes[number]
        )

    def _step(self, number: int) -> Markup:
        height = self.chart.y(self.diagram.nodes[number].value)
        d = "".join(f"M{left:.1f} {height:.1f}H{right:.1f}" for left, right, _, _ in self._boxes[number])
        return el("path.line.thick.model.appear", d=d, data_link=f"node{number}")

    def _cell(self, number: int) -> Markup:
        classes = self.design.classes
        colour = f"c{classes.index(self.diagram.value(number)) % 8}" if classes else "model"
        opacity = 0.16 if classes else round(0.03 + 0.42 * self.diagram.warmth(number), 2)
        style = f"fill-opacity:{opacity};stroke-opacity:1"
        return el(f"path.wash.appear.{colour}", d=self.border(number), style=style, data_link=f"node{number}")

    def _value(self, number: int) -> Markup:
        text = self.diagram.value(number)
        for left, right, bottom, top in self._boxes[number][:1]:
            if right - left > width_of(text, SMALL) + 2 and bottom - top > 14:
                return label(text, (left + right) / 2, (bottom + top) / 2 + 4, "small.strong.halo")
        return None

    def nearest(self, x: float, y: float) -> int:
        """The drawn row that is closest to a point."""
        chart, (across, up) = self.chart, self.points
        return int(self.rows[np.argmin(np.hypot(chart.x(across) - chart.x(x), chart.y(up) - chart.y(y)))])

    def panel(self, *over: Markup, hint: str | None = None) -> Panel:
        if self.is_staircase:
            name, caption = say("Prediction"), say("Each step is a leaf.")
        elif self.design.n_with_gaps:
            name, caption = say("Regions"), say("Rows with gaps are not shown.")
        else:
            name, caption = say("Regions"), say("Each region is a leaf.")
        words = el("span", caption, el("span.hint", space(), hint) if hint else None)
        return panel(name, self.chart.picture(*self._marks, *over), caption=words)


def prediction_panel(
    diagram: Diagram, rows: np.ndarray, while_leaf: Callable[[int, Markup], Markup], width: int = NARROW
) -> Panel:
    return Regions(diagram, rows, while_leaf, width).panel()


def _edges(scale: Scale, box: Box, j: int) -> tuple[float, float]:
    """Where a box starts and ends along feature j, in pixels. With no such feature, it fills the axis."""
    low, high = box[j] if j < len(box) else (scale.low, scale.high)
    if low == high:  # a category
        low, high = low - 0.5, high + 0.5
    return scale(max(low, scale.low)), scale(min(high, scale.high))
