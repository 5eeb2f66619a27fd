"""The search in one node: for each feature, the deviance that each of its thresholds would leave."""

import math
from collections.abc import Sequence

from ...language.messages import say, sentences
from ...language.numbers import num
from ...language.width import width_of
from ...models.tree_search import Node, Tried
from ...scene.chart import Chart, Scale, span, ticks
from ...scene.controls import moves
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, by, during, el
from .steps import Visit

TOP, FOOT = 20, 29  # pixels above the plots, and below them
SIDE_BY_SIDE = 3  # the most curves that get axes
LEAST_MARGIN, BETWEEN = 20.0, 8  # pixels before the first plot, and from one to the next
GRID_HEIGHT, MOST_CURVES = 245, 64  # of the picture that has every feature
SCORE_FITS = 110  # the width of a cell there that has room for a number beside its name


def measure(node: Node, classes: bool) -> str:
    """What the height of a curve is."""
    if node.has_gaps:
        return say("impurity minus gain") if classes else say("deviance minus gain")
    return say("impurity left") if classes else say("deviance left")


def _ranked(visit: Visit) -> list[int]:
    """The tree's choice, and then the other features from the best down. A question hides that order."""
    if visit.asking:
        return sorted(visit.open)
    tried = visit.node.tried
    return sorted(range(len(tried)), key=lambda j: (j != visit.open[0], -tried[j].best_gain))


def _heights(node: Node, top: float, bottom: float) -> Scale:
    """From no split at the top, down to the node's best cut."""
    depth = node.deviance if node.gains_nothing else node.best_gain
    return Scale(node.deviance - depth, node.deviance, bottom, top)


def _look(visit: Visit, j: int) -> str:
    return "chosen" if visit.splits_on(j) else "rejected"


def _score(visit: Visit, j: int) -> str:
    tried = visit.node.tried[j]
    if visit.asking:
        return "?"
    if not tried:
        return say("no cut")
    least = num(tried.after[tried.best])
    return f"✓ {least}" if visit.splits_on(j) else least


def _points(tried: Tried, x: Scale, y: Scale) -> list[str]:
    return [f"{a:.0f} {b:.0f}" for a, b in zip(x(tried.at).tolist(), y(tried.after).tolist(), strict=True)]


def _curve(visit: Visit, j: int, points: Sequence[str]) -> list[Markup]:
    line = "polyline.line.chosen" if visit.splits_on(j) else "polyline.line.rejected.thin"
    best = f"translate({points[visit.node.tried[j].best]})"
    return [el(line, points=" ".join(points)), el(f"circle.mark.{_look(visit, j)}", r=3.5, transform=best)]


def _not_searched(width: int, height: int) -> Markup:
    return el(
        "g",
        el("rect.shade", x=2, y=4, width=width - 4, height=height - 8, rx=4),
        label(say("No cut was tried in this node."), width / 2, height / 2 + 4, "muted", room=width - 10),
    )


class Curves:
    """The best features' curves, side by side on one scale. `charts` show the rows along each feature."""

    def __init__(self, charts: Sequence[Chart], height: int, classes: bool, switchable: bool) -> None:
        self.charts, self.classes, self.switchable = charts, classes, switchable
        self.width, self.height, self.bottom = charts[0].width, height, height - FOOT

    def _on_offer(self, visit: Visit) -> Sequence[int]:
        return visit.open if self.switchable else [visit.first_feature]

    def best(self, visit: Visit) -> Markup:
        node = visit.node
        if not node.searched:
            return _not_searched(self.width, self.height)
        ranked, y = (
            _ranked(visit),
            _heights(node, TOP, self.bottom - 18),
        )  # the lowest score is written under it
        shown = sorted(ranked[:SIDE_BY_SIDE])
        levels = [] if visit.asking else ticks(max(y.invert(self.bottom), 0), y.high, self.height // 28)
        left, right = LEAST_MARGIN, self.width - 2.0
        if len(self.charts) == 1:
            left, right = self.charts[0].x.start, self.charts[0].x.end
        left = max([left, *(width_of(text, SMALL) + 6 for _, text in levels)])
        pitch = (right - left + BETWEEN) / len(shown)
        plots = []
        for k, j in enumerate(shown):
            edges = left + k * pitch, left + (k + 1) * pitch - BETWEEN
            plot = self._plot(visit, j, edges, y, levels)
            offered = sorted(self._on_offer(visit))
            if j == ranked[len(shown) - 1] and set(offered) - set(shown):
                # The last of the best gives its place to any other feature that the user picks.
                picked = (plot if f in shown else self._plot(visit, f, edges, y, levels) for f in offered)
                plot = by("feature", picked, [0, *offered[1:]])
            plots.append(plot)
        unsplit = say("no split: {deviance}", deviance=num(node.deviance))
        room = self.width - width_of(unsplit, SMALL) - 10
        return el(
            "g",
            label(measure(node, self.classes), 0, 10, anchor="start", room=room),
            label(unsplit, self.width - 2, 10, "small.baseline", "end"),
            *(label(text, left - 5, y(value) + 3.5, "small.muted", "end") for value, text in levels),
            *plots,
        )

    def _plot(
        self, visit: Visit, j: int, edges: tuple[float, float], y: Scale, levels: Sequence[tuple[float, str]]
    ) -> Markup:
        tried, (left, right), offered = visit.node.tried[j], edges, j in self._on_offer(visit)
        # A lone curve stands over its rows, on their axis. Several fill their narrow plots.
        zoomed = len(self.charts) > 1 and len(tried) > 1 and not visit.asking
        x = Scale(*(span(tried.at) if zoomed else self.charts[j].x_span), left, right)
        room, look = right - left, _look(visit, j)
        bold = "small.strong" if visit.splits_on(j) else "small"
        box = {"x": left, "y": TOP, "width": room, "height": self.bottom - TOP}
        marks = [
            during(j, j + 1, el("rect.shade", **box), el("rect.blank", **box), "feature"),
            el("path.grid", d="".join(f"M{left:.0f} {y(value):.1f}H{right:.0f}" for value, _ in levels)),
            self._axis(j, x),
            label(
                tried.feature.name,
                left + room / 2,
                self.height - 3,
                f"{bold}.{look}",
                room=room + BETWEEN / 2,
            ),
        ]
        score, at = _score(visit, j), (left + room / 2, (TOP + self.bottom) / 2 + 4)
        if tried and not visit.asking:
            points, half = _points(tried, x, y), min(width_of(score, SMALL) + 4, room) / 2
            marks += _curve(visit, j, points)
            at = min(max(x(tried.at[tried.best]), left + half), right - half), y(tried.after[tried.best]) + 14
            if offered:
                cursor = el(
                    "circle.line.error", r=4.5, transform=by("cut", (f"translate({p})" for p in points))
                )
                marks.append(during(j, j + 1, cursor, axis="feature"))
        marks.append(label(score, *at, f"{bold}.{look}"))
        return el("g", *marks, data_set=moves(feature=j) if offered and self.switchable else None)

    def _axis(self, j: int, x: Scale) -> Markup:
        """The thresholds' axis, and the line of no split."""
        chart, marks = self.charts[j], list[Markup]()
        lines, free = f"M{x.start:.1f} {TOP}V{self.bottom}H{x.end:.1f}", x.start - BETWEEN / 2
        for value, text in ticks(x.low, x.high, 5, dated=chart.x_dated) if chart.x_names is None else []:
            half = width_of(text, SMALL) / 2 + 2
            lines += f"M{x(value):.1f} {self.bottom}v3"
            if free <= x(value) - half and x(value) + half <= x.end + BETWEEN / 2:
                marks.append(label(text, x(value), self.bottom + 13, "small.muted"))
                free = x(value) + half
        unsplit = el("path.line.baseline.dashed", d=f"M{x.start:.1f} {TOP}H{x.end:.1f}")
        return el("g", el("path.axis", d=lines), unsplit, *marks)

    def every(self, visit: Visit) -> Markup:
        """A small curve for each feature, all on one scale."""
        if not visit.node.searched:
            return _not_searched(self.width, GRID_HEIGHT)
        shown = sorted(_ranked(visit)[:MOST_CURVES])
        across = 2 if len(shown) <= 10 else math.ceil(math.sqrt(len(shown) * 0.7))
        w, h = self.width / across, GRID_HEIGHT / math.ceil(len(shown) / across)
        y = _heights(visit.node, min(20, h * 0.7), h - 6)
        places = (f"translate({k % across * w:.1f} {k // across * h:.1f})" for k in range(len(shown)))
        return el("g", *(self._cell(visit, j, w, h, y, at) for j, at in zip(shown, places, strict=True)))

    def _cell(self, visit: Visit, j: int, w: float, h: float, y: Scale, place: str) -> Markup:
        tried, look, score = visit.node.tried[j], f"small.{_look(visit, j)}", _score(visit, j)
        if w <= SCORE_FITS:
            score = "✓" if visit.splits_on(j) else ""
        box = {"x": 1, "y": 1, "width": w - 2, "height": h - 2, "rx": 4}
        marks: list[Markup] = [
            el("rect.shade", **box),
            label(tried.feature.name, 4, 13, look, "start", w - 9 - width_of(score, SMALL)),
            label(score, w - 4, 13, look, "end"),
        ]
        if tried and not visit.asking:
            marks += _curve(visit, j, _points(tried, Scale(*span(tried.at), 5, w - 5), y))
        offered = self.switchable and j in visit.open
        if offered:
            marks.append(during(j, j + 1, el("rect.line.thin.data", **box), axis="feature"))
        return el("g", *marks, transform=place, data_set=moves(feature=j) if offered else None)

    def key(self, visit: Visit) -> str:
        """The caption of `every`."""
        node = visit.node
        if visit.asking:
            return say("The curves appear once you have guessed.")
        key = say("Across: the threshold. Up: {measure}.", measure=measure(node, self.classes))
        if len(node.tried) > MOST_CURVES:
            return sentences(key, say("Best {shown} of {all}.", shown=MOST_CURVES, all=len(node.tried)))
        return key
