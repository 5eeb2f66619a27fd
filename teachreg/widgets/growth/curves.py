"""A small chart for each feature, all on one scale: the node's deviance, less the gain of each cut."""

import math
from collections.abc import Iterator, Sequence

from ...language.messages import say, sentences
from ...language.numbers import num
from ...language.width import width_of, wrapped
from ...models.tree_search import Node, Tried
from ...scene.chart import Scale, span
from ...scene.controls import moves
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from .rows import HEIGHT
from .steps import Visit

MOST_CURVES = 64
SCORE_FITS = 92  # the width of a chart that has room for a number beside its name


def caption(node: Node, classes: bool) -> str:
    if node.has_gaps and classes:
        return say("Node {node}: impurity minus gain, by threshold", node=node.number)
    if node.has_gaps:
        return say("Node {node}: deviance minus gain, by threshold", node=node.number)
    if classes:
        return say("Node {node}: impurity (n × Gini) by threshold", node=node.number)
    return say("Node {node}: deviance by threshold", node=node.number)


def not_searched(reason: str, width: int) -> Markup:
    lines = wrapped(reason, width - 40, 12)
    top = HEIGHT / 2 - 8 * len(lines)
    return el(
        "g",
        el("rect.shade", x=2, y=2, width=width - 4, height=HEIGHT - 22, rx=4),
        label(say("No cut was tried in this node."), width / 2, top - 8, "strong", room=width - 10),
        *(label(line, width / 2, top + 14 + 16 * k, "muted") for k, line in enumerate(lines)),
    )


def curves(visit: Visit, clickable: Sequence[int], width: int) -> Markup:
    node = visit.node
    ranked = sorted(range(len(node.tried)), key=lambda j: -node.tried[j].best_gain)
    shown = sorted(visit.open if visit.asking else ranked[:MOST_CURVES])
    across = len(shown) if len(shown) <= 3 else math.ceil(math.sqrt(len(shown)))
    w, h = width / across, (HEIGHT - 18) / math.ceil(len(shown) / across)
    depth = node.deviance if node.gains_nothing else node.best_gain
    y = Scale(node.deviance - depth, node.deviance, h - 9, min(24, h / 2))
    cells = []
    for i, j in enumerate(shown):
        tried, chosen = node.tried[j], visit.splits_on(j)
        look = "small.chosen" if chosen else "small.rejected"
        score = "?" if visit.asking else _score(tried, chosen, w)
        name_look = "small.strong.chosen" if chosen else look
        marks = [
            el("rect.shade", x=2, y=2, width=w - 4, height=h - 4, rx=4),
            label(tried.feature.name, 6, 14, name_look, "start", w - 14 - width_of(score, 11)),
            label(score, w - 6, 14, look, "end"),
            el("path.line.thin.pale", d=f"M7 {y.end:.1f}H{w - 7:.1f}"),
            *(_curve(tried, j, w, y, chosen, j in clickable) if tried and not visit.asking else ()),
        ]
        if j in clickable:
            frame = el("rect.line.thin.data", x=2, y=2, width=w - 4, height=h - 4, rx=4)
            marks.append(during(j, j + 1, frame, axis="feature"))
        place = f"translate({i % across * w:.1f} {i // across * h:.1f})"
        cells.append(el("g", *marks, transform=place, data_set=moves(feature=j) if j in clickable else None))
    return el("g", *cells, label(_key(visit, len(shown)), 4, HEIGHT - 5, "small.muted", "start"))


def _score(tried: Tried, chosen: bool, width: float) -> str:
    if width <= SCORE_FITS:
        return "✓" if chosen else ""
    if not tried:
        return say("no cut")
    least = num(tried.after[tried.best])
    return f"✓ {least}" if chosen else least


def _curve(tried: Tried, j: int, width: float, y: Scale, chosen: bool, clickable: bool) -> Iterator[Markup]:
    x = Scale(*span(tried.at), 7, width - 7)
    points = [f"{a:.0f} {b:.0f}" for a, b in zip(x(tried.at).tolist(), y(tried.after).tolist(), strict=True)]
    yield el("polyline.line.chosen" if chosen else "polyline.line.rejected.thin", points=" ".join(points))
    best = f"translate({points[tried.best]})"
    yield el("circle.mark.chosen" if chosen else "circle.mark.rejected", r=3.5, transform=best)
    if clickable:
        cursor = el("circle.ring.error", r=3.5, transform=by("cut", (f"translate({at})" for at in points)))
        yield during(j, j + 1, cursor, axis="feature")


def _key(visit: Visit, shown: int) -> str:
    if visit.asking:
        return say("The curves appear once you have guessed.")
    key = say("Top line: no split, {deviance}. Lower is better.", deviance=num(visit.node.deviance))
    if shown < len(visit.node.tried):
        return sentences(key, say("Best {shown} of {all}.", shown=shown, all=len(visit.node.tried)))
    return key
