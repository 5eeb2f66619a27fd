"""Every cut that one node could make, and the two pictures of them: by feature, and among the node's rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...algorithms.nodes import Column, describe
from ...algorithms.split import first_best, scan_numbers
from ...algorithms.split_categories import scan_categories
from ...data.design import Design, Feature
from ...language.numbers import num
from ...language.width import shortened, width_of
from ...models.thresholds import Threshold
from ...scene.chart import Chart, Scale, span, thin
from ...scene.controls import moves
from ...scene.lettering import label
from ...scene.markup import Markup, by, el

DRAWN, HEIGHT, MOST_CURVES = 400, 250, 64
ROUNDING = 1e-10  # as in the tree's own search, a gain below this share of the deviance is rounding error


@dataclass(frozen=True)
class Cuts:
    """A sample of the allowed cuts on one feature in one node. The best is always among them."""

    at: np.ndarray  # the thresholds; for categories, positions in `order`
    neighbours: np.ndarray  # [cut, side]: the nearest values below and above
    n_below: np.ndarray
    after: np.ndarray  # the deviance left by each cut (for classes, n × Gini)
    means: np.ndarray  # [side, cut, row of Y]
    order: np.ndarray | None  # the node's categories, in the order in which they are cut

    @cached_property
    def best(self) -> int:
        return (
            int(np.argmax(self.after <= self.after.min() + 1e-11 * np.ptp(self.after))) if len(self.at) else 0
        )


@dataclass(frozen=True)
class Scan:
    """One node, and its cuts on each feature."""

    rows: np.ndarray  # the few that are drawn
    n: int
    before: float
    mean: np.ndarray
    cuts: list[Cuts]
    levels: Sequence[np.ndarray] = ()  # of each feature, the categories that can reach the node


def evenly(x: np.ndarray, best: int, stops: int) -> np.ndarray:
    """Choose cuts at even distances along the feature, and the best."""
    return np.unique(np.append(np.searchsorted(x, np.linspace(x[0], x[-1], stops)), best))


def disguised(x: np.ndarray, best: int, stops: int) -> np.ndarray:
    """Choose one cut by lot from each of `stops` equal runs, and the best from its own.

    Among evenly spaced cuts the best would be the odd one out. Here it looks like any other.
    """
    edges = np.arange(stops + 1) * len(x) // stops
    chosen = np.random.default_rng(len(x)).integers(edges[:-1], edges[1:])
    chosen[np.searchsorted(edges, best, "right") - 1] = best
    return chosen


def scan(
    columns: list[Column],
    Y: np.ndarray,
    rows: np.ndarray,
    minbucket: int,
    stops: int,
    drawn: np.ndarray,
    sample: Callable[[np.ndarray, int, int], np.ndarray],
) -> Scan:
    """Run the tree's own split search on one node, keeping what the tree throws away."""
    node, mean, _ = describe(Y, rows, np.array([len(rows)]))
    before, found = float((node.residual**2).sum()), []
    for column in columns:
        if column.levels:
            orders, gains = scan_categories(node, column.rank, column.levels, minbucket)
            count = np.bincount(column.rank[rows], minlength=column.levels)
            order, gains = orders[0][count[orders[0]] > 0], gains[0]
            ranked = np.argsort(np.argsort(orders[0])[column.rank[rows]], kind="stable")
            x = np.repeat(np.arange(len(order)), count[order])
        else:
            (ranked, gains), order = scan_numbers(node, column, minbucket), None
            x = column.x[rows[ranked]]
        last = np.flatnonzero(x[1:] > x[:-1])  # the last row below each possible cut
        gains = gains[: len(last)] if column.levels else gains[last]
        keep = np.flatnonzero((last + 1 >= minbucket) & (len(rows) - last - 1 >= minbucket))
        if len(keep) > stops:
            keep = keep[sample(x[last[keep]], first_best(gains[keep], np.array([len(keep)]))[0], stops)]
        last = last[keep]
        below = node.residual[:, ranked].cumsum(axis=1)[:, last]
        means = np.array([(mean + below / (last + 1)).T, (mean - below / (len(rows) - last - 1)).T])
        neighbours, after = np.column_stack([x[last], x[last + 1]]), before - gains[keep]
        after[after < 1e-13 * before] = 0  # what the subtraction leaves of an exact fit
        found.append(Cuts(neighbours.mean(axis=1), neighbours, last + 1, after, means, order))
    shown = rows if len(rows) <= 60 else rows[drawn[rows]]
    return Scan(
        shown if len(shown) >= min(len(rows), 60) else rows[thin(len(rows), 60)],
        len(rows),
        before,
        mean[:, 0],
        found,
    )


def is_ranked(feature: Feature) -> bool:
    """Whether a cut on these categories reads best as "≤ M", rather than as a list."""
    return feature.ordered and len(feature.levels) > 2


def axis_of(feature: Feature) -> tuple[float, float]:
    return (-0.5, len(feature.levels) - 0.5) if feature.levels else span(feature.x)


def scattered(feature: Feature, rows: np.ndarray, x: np.ndarray | None = None) -> np.ndarray:
    """Where rows are drawn along a feature. Those in one category are spread a little, to be seen."""
    x = feature.x[rows] if x is None else x
    turn = 0.618034 if len(feature.name) % 2 else 0.414214  # each row keeps its place from picture to picture
    return (
        x + 0.6 * ((rows * rows * turn + rows / (1 + len(feature.name))) % 1 - 0.5) if feature.levels else x
    )


def rows_as_dots(chart: Chart, design: Design, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> Markup:
    if not design.classes:
        return chart.dots(x, y)
    kind = design.target.x[rows]
    return el("g", *(chart.dots(x[kind == k], y[kind == k], kind=k) for k in range(len(design.classes))))


class CutViews:
    def __init__(self, design: Design, width: int) -> None:
        self.design, self.features, self.width = design, design.features, width
        self.measure = "impurity" if design.classes else "deviance"
        self.target = design.target if design.classes else Feature(design.target.name, design.target.x)
        self.names = [shortened(feature.name, 110) for feature in self.features]
        y_names = design.classes or None
        self.charts = [
            Chart(
                axis_of(f),
                axis_of(self.target),
                f.name,
                self.target.name,
                width,
                HEIGHT,
                x_names=[] if f.levels else None,
                y_names=y_names,
                x_dated=f.dated,
            )
            for f in self.features
        ]

    def question(self, node: Scan, j: int, k: int) -> str:
        """A cut in words, as "weight < 2764.5"."""
        feature, cuts = self.features[j], node.cuts[j]
        name = self.names[j]
        if not feature.levels:
            return f"{name} < {Threshold.between(*cuts.neighbours[k].tolist()).shown(feature)}"
        if is_ranked(feature):
            return f"{name} ≤ {shortened(feature.labels[int(cuts.at[k])], 100)}"
        levels = node.levels[j]
        below = levels[levels <= cuts.at[k]] if cuts.order is None else cuts.order[: math.ceil(cuts.at[k])]
        return f"{name} = {shortened(', '.join(feature.labels[level] for level in below), 100)}"

    def curves(self, node: Scan, winner: int | None, open_: list[int], hidden: bool) -> Markup:
        """A small chart for each feature, all on one scale: what is left after cutting at each threshold."""
        least = [cuts.after.min(initial=node.before) for cuts in node.cuts]
        shown = sorted(open_ if hidden else sorted(range(len(least)), key=least.__getitem__)[:MOST_CURVES])
        across = len(shown) if len(shown) <= 3 else math.ceil(math.sqrt(len(shown)))
        w, h = self.width / across, (HEIGHT - 18) / math.ceil(len(shown) / across)
        low = min(least) if min(least) < node.before * (1 - 1e-9) else node.before - 1
        cells = []
        for i, j in enumerate(shown):
            cuts, look = node.cuts[j], "chosen" if j == winner else "rejected"
            x, y = (
                Scale(*span(cuts.at if len(cuts.at) else 0), 7, w - 7),
                Scale(low, node.before, h - 9, min(24, h / 2)),
            )
            score = "✓ " * (j == winner) + num(least[j]) if len(cuts.at) else "no cut"
            score = "?" if hidden else score if w > 92 else "✓" * (j == winner)
            marks = [
                el("rect.shade", x=2, y=2, width=w - 4, height=h - 4, rx=4),
                label(
                    self.features[j].name,
                    6,
                    14,
                    f"small{'.strong' * (j == winner)}.{look}",
                    "start",
                    w - 14 - width_of(score, 11),
                ),
                label(score, w - 6, 14, f"small.{look}", "end"),
                el("path.line.thin.pale", d=f"M7 {y.end:.1f}H{w - 7:.1f}"),
            ]
            if len(cuts.at) and not hidden:
                points = list(
                    map("%.0f %.0f".__mod__, zip(x(cuts.at).tolist(), y(cuts.after).tolist(), strict=True))
                )
                marks.append(el(f"polyline.line.{look}{'.thin' * (j != winner)}", points=" ".join(points)))
                marks.append(el(f"circle.mark.{look}", r=3.5, transform=f"translate({points[cuts.best]})"))
                if j in open_:
                    cursor = el(
                        "circle.ring.error",
                        r=3.5,
                        transform=by("cut", (f"translate({point})" for point in points)),
                    )
                    marks.append(by("feature", [None, cursor, None], [0, j, j + 1]))
            if j in open_:
                marks.append(
                    by(
                        "feature",
                        [None, el("rect.line.thin.data", x=2, y=2, width=w - 4, height=h - 4, rx=4), None],
                        [0, j, j + 1],
                    )
                )
            place = f"translate({i % across * w:.1f} {i // across * h:.1f})"
            cells.append(el("g", *marks, transform=place, data_set=moves(feature=j) if j in open_ else None))
        if hidden:
            key = "The curves appear once you have guessed."
        elif len(shown) < len(least):
            key = (
                f"Top line: no split, {num(node.before)}. Lower is better. Best {len(shown)} of {len(least)}."
            )
        else:
            key = f"Top line: no split, {num(node.before)}. Lower is better."
        return el("g", *cells, label(key, 4, HEIGHT - 5, "small.muted", "start"))

    def backdrop(self, j: int, rows: np.ndarray) -> Markup:
        """A feature's axes, with the whole tree's rows faintly behind."""
        chart, feature = self.charts[j], self.features[j]
        faint = None if feature.levels else chart.dots(feature.x[rows], scattered(self.target, rows), "pale")
        return el("g", chart.frame(), faint)

    def points(self, node: Scan, j: int) -> tuple[np.ndarray, np.ndarray]:
        feature, order = self.features[j], node.cuts[j].order
        x = feature.x[node.rows]
        x = x if order is None else np.argmax(x[:, None] == order, axis=1)
        return scattered(feature, node.rows, x), scattered(self.target, node.rows)

    def rows(self, node: Scan, j: int, movable: bool) -> Markup:
        """The node's rows along one feature, with a threshold to drag and the prediction on each side."""
        chart, feature, cuts = self.charts[j], self.features[j], node.cuts[j]
        x, y = self.points(node, j)
        names = feature.labels if cuts.order is None else [feature.labels[k] for k in cuts.order]
        marks = [
            chart.names_below(names),
            el("g", rows_as_dots(chart, self.design, node.rows, x, y), pointer_events="none"),
        ]
        left, right = chart.x(x.min()) - 3, chart.x(x.max()) + 3
        if not len(cuts.at):
            mean = (
                None
                if self.design.classes
                else el("path.line.model", d=f"M{left:.1f} {chart.y(node.mean[0]):.1f}H{right:.1f}")
            )
            return el("g", *marks, mean)
        pixels = chart.x(cuts.at).round(1).tolist()
        if not self.design.classes:
            heights = chart.y(cuts.means[:, :, 0]).tolist()
            steps = (
                f"M{left:.0f} {a:.0f}H{at}m0 {round(b) - round(a)}H{right:.0f}"
                for at, a, b in zip(pixels, *heights, strict=True)
            )
            marks.append(el("path.line.thick.model", d=by("cut", steps), pointer_events="none"))
        knife = [el("path.line.error.dashed", d=f"M0 {chart.y.end}V{chart.y.start}")]
        if movable:
            grip = el("rect.plane", x=-12, y=chart.y.end, width=24, height=chart.y.start - chart.y.end)
            knob = el(
                "path.mark.error",
                d="M-3 -6v12l-8 -6zM3 -6v12l8 -6z",
                transform=f"translate(0 {chart.y.start - 8})",
            )
            knife = [
                el("g.handle", grip, *knife, knob, data_scrub="cut", data_stops=" ".join(map(str, pixels)))
            ]
        marks.append(el("g", *knife, transform=by("cut", (f"translate({at})" for at in pixels))))
        return el("g", *marks)

    def readings(self, node: Scan, j: int, hidden: bool) -> Markup:
        cuts = node.cuts[j]
        if not len(cuts.at):
            return "This node allows no cut on this feature"
        left = (
            [""] * len(cuts.at)
            if hidden
            else [f": {self.measure} {num(value)}" for value in cuts.after.tolist()]
        )
        return by("cut", (self.question(node, j, k) + text for k, text in enumerate(left)))
