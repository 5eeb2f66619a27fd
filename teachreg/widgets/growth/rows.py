"""A node's rows along one feature, with a threshold to drag. Rows that lack the feature stand apart."""

import numpy as np

from ...data.design import Design, Feature
from ...language.messages import say
from ...models.tree_search import Node, Split, Tried
from ...scene.chart import Chart, thin
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ..trees.points import DRAWN, axis_of, having, jitter, rows_as_dots, scattered
from .steps import Visit

FEWEST = 60  # rows that a node shows, if it has so many
MARGIN, STRIP = 6, 51  # in pixels: beside the axes, and the strip for the rows with gaps
COLUMN = STRIP / 3  # the strip has one for yes, one for staying, and one for no


class RowsView:
    def __init__(self, design: Design, width: int, height: int) -> None:
        self.design, self.features = design, design.features
        self.target = design.target if design.classes else Feature(design.target.name, design.target.x)
        self.drawn = thin(design.n, DRAWN)
        self._is_drawn = np.isin(np.arange(design.n), self.drawn)
        self._shown: dict[int, np.ndarray] = {}
        self._middle = width - 2 - STRIP / 2  # of the strip
        self.charts = [
            Chart(
                axis_of(feature),
                axis_of(self.target),
                feature.name,
                self.target.name,
                width,
                height,
                right=MARGIN + STRIP + 6 if np.isnan(feature.x).any() else MARGIN,
                x_names=[] if feature.levels else None,
                y_names=design.classes or None,
                x_dated=feature.dated,
            )
            for feature in self.features
        ]

    def _rows(self, node: Node) -> np.ndarray:
        """Those of the node's rows that are drawn."""
        if node.number not in self._shown:
            rows = node.rows[self._is_drawn[node.rows]]
            self._shown[node.number] = rows if len(rows) >= FEWEST else node.rows[thin(node.n, FEWEST)]
        return self._shown[node.number]

    def _points(self, node: Node, j: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The drawn rows that have the feature, and where they are."""
        feature, order = self.features[j], node.tried[j].order
        rows = having(feature, self._rows(node))
        x = feature.x[rows] if order is None else np.argmax(feature.x[rows, None] == order, axis=1)
        return rows, scattered(feature, rows, x), scattered(self.target, rows)

    def _lacking(self, node: Node, j: int) -> np.ndarray:
        rows = self._rows(node)
        return rows[np.isnan(self.features[j].x[rows])]

    def nearest(self, node: Node, j: int, x: float, y: float, gaps: bool) -> int:
        """The row that a click means: along the feature, or in the strip of `gaps`."""
        chart = self.charts[j]
        if gaps:
            rows = self._lacking(node, j)
            return int(rows[np.argmin(np.abs(scattered(self.target, rows) - y))])
        rows, across, up = self._points(node, j)
        return int(rows[np.argmin(np.hypot(chart.x(across) - chart.x(x), chart.y(up) - chart.y(y)))])

    def planes(self, visit: Visit, j: int) -> Markup:
        """Where a click picks a row."""
        node, chart = visit.node, self.charts[j]
        plane = chart.plane("row", node=node.number, feature=j)
        if not node.tried[j].gaps:
            return plane
        lacking = len(self._lacking(node, j))
        click = chart.drag("row", node=node.number, feature=j, gaps=True, handle="gap")
        return el(
            "g",
            plane if lacking < len(self._rows(node)) else None,
            el("rect.plane", **self._strip(chart), data_drag=click) if lacking else None,
        )

    def backdrop(self, j: int) -> Markup:
        """A feature's axes, with the whole tree's rows faintly behind."""
        chart, feature = self.charts[j], self.features[j]
        rows = having(feature, self.drawn)
        faint = None if feature.levels else chart.dots(feature.x[rows], scattered(self.target, rows), "pale")
        strip = el("rect.shade", **self._strip(chart), rx=4) if chart.right > MARGIN else None
        return el("g", chart.frame(), faint, strip)

    def _strip(self, chart: Chart) -> dict[str, float]:
        top, bottom = chart.y.end, chart.y.start
        return {"x": self._middle - STRIP / 2, "y": top, "width": STRIP, "height": bottom - top}

    def marks(self, visit: Visit, j: int, movable: bool) -> Markup:
        """The rows, the threshold, and the prediction on each side of it."""
        node, chart, feature, tried = visit.node, self.charts[j], self.features[j], visit.node.tried[j]
        rows, x, y = self._points(node, j)
        names = feature.labels if tried.order is None else [feature.labels[k] for k in tried.order]
        marks: list[Markup] = [
            chart.names_below(names),
            el("g", rows_as_dots(chart, self.design, rows, x, y), pointer_events="none"),
        ]
        if chart.right > MARGIN:
            marks.append(self._gaps(visit, j))
        if len(rows) and not self.design.classes:
            marks.append(_means(chart, node, tried, chart.x(x.min()) - 3, chart.x(x.max()) + 3))
        if tried:
            marks.append(_threshold(chart, tried, movable))
        return el("g", *marks)

    def _gaps(self, visit: Visit, j: int) -> Markup:
        """The rows that lack the feature. At the tree's own cut, each stands on the side that it took."""
        node, chart, tried = visit.node, self.charts[j], visit.node.tried[j]
        rows = self._lacking(node, j)
        spread = jitter(self.features[j], rows)
        dots = self._in_strip(chart, rows, 2 * COLUMN * spread)
        if tried.gaps and visit.split and visit.splits_on(j):
            offsets = COLUMN * (_columns(node, visit.split, rows) + 0.6 * spread)
            heads = [
                label(text, self._middle + offset, chart.y.start + 14, "small.chosen")
                for text, offset in ((say("yes"), -COLUMN), (say("no"), COLUMN))
            ]
            sent = el("g", self._in_strip(chart, rows, offsets), *heads)
            dots = during(tried.best, tried.best + 1, sent, dots, axis="cut")
        name = label(
            say("gaps: {n:,}", n=tried.gaps),
            self._middle + STRIP / 2,
            chart.height - 7,
            "small",
            anchor="end",
        )
        return el("g", dots, name, pointer_events="none")

    def _in_strip(self, chart: Chart, rows: np.ndarray, offsets: np.ndarray) -> Markup:
        x = chart.x.invert(self._middle + offsets)
        return rows_as_dots(chart, self.design, rows, x, scattered(self.target, rows))


def _columns(node: Node, split: Split, rows: np.ndarray) -> np.ndarray:
    """−1 for each row that went with yes, 1 with no, and 0 if it stayed."""
    reached = split.reached[node.rows.searchsorted(rows)]
    return np.select([reached == split.yes, reached == split.no], [-1, 1], 0)


def _means(chart: Chart, node: Node, tried: Tried, left: float, right: float) -> Markup:
    if not tried:
        return el("path.line.model", d=f"M{left:.1f} {chart.y(node.mean):.1f}H{right:.1f}")
    steps = (
        f"M{left:.0f} {below:.0f}H{at}m0 {round(above) - round(below)}H{right:.0f}"
        for at, below, above in zip(_pixels(chart, tried), *chart.y(tried.means).tolist(), strict=True)
    )
    return el("path.line.thick.model", d=by("cut", steps), pointer_events="none")


def _threshold(chart: Chart, tried: Tried, movable: bool) -> Markup:
    top, bottom, pixels = chart.y.end, chart.y.start, _pixels(chart, tried)
    line = el("path.line.error.dashed", d=f"M0 {top}V{bottom}")
    if movable:
        grip = el("rect.plane", x=-12, y=top, width=24, height=bottom - top)
        knob = el(
            "path.mark.error", d="M-3 -6v12l-8 -6zM3 -6v12l8 -6z", transform=f"translate(0 {bottom - 8})"
        )
        line = el("g.handle", grip, line, knob, data_scrub="cut", data_stops=" ".join(map(str, pixels)))
    return el("g", line, transform=by("cut", (f"translate({at})" for at in pixels)))


def _pixels(chart: Chart, tried: Tried) -> list[float]:
    return chart.x(tried.at).round(1).tolist()
