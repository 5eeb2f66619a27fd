"""What the features do in the whole ensemble: their importance, and the partial dependence on each."""

import math
from collections.abc import Mapping

import numpy as np

from ...language.messages import say, say_counted
from ...language.numbers import num
from ...language.width import shortened
from ...models.ensemble_grid import Effect
from ...models.ensemble_result import LEADING_FEATURES, Trees
from ...scene.chart import Chart, Span, span
from ...scene.controls import menu, moves
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el, space
from ...scene.panels import Panel, panel, picture
from ..trees.points import axis_of
from .key import colour, key_height, leading_classes, under_key
from .panels import SHORT, WIDTH

FEATURE = "feature"  # the axis that picks one
UNDER_MENU = 228  # the height of a picture
MARGIN, TALLEST_BAR = 6, 38
MARKED = 6  # points on a line


def importance_panel(result: Trees, opens: Mapping[str, int]) -> Panel:
    """A click on a bar picks its feature, and moves the axes in `opens`."""
    importance, trees = result.importance, len(result.members)
    shown, rest = importance.iloc[:LEADING_FEATURES], importance.iloc[LEADING_FEATURES:]
    pitch = min(TALLEST_BAR, (SHORT - (18 if len(rest) else 2)) / len(shown))
    unit, marks = (WIDTH - 2 * MARGIN) / (importance.max() or 1), []
    for k, (name, value) in enumerate(shown.items()):
        bar = el(
            "g",
            el("rect.blank", width=WIDTH, height=pitch),
            during(
                k,
                k + 1,
                el("rect.wash.yours", x=1, y=1, width=WIDTH - 2, height=pitch - 1, rx=4),
                axis=FEATURE,
            ),
            label(name, MARGIN, 14, anchor="start", room=WIDTH - 85),
            label(num(value, 3), WIDTH - MARGIN, 14, "muted", "end"),
            el("rect.fill.model", x=MARGIN, y=18, width=unit * value, height=min(pitch - 22, 11), rx=2),
            transform=f"translate(0 {k * pitch:.1f})",
            data_set=moves(**{FEATURE: k}, **opens),
        )
        marks.append(bar)
    if len(rest):
        text = say_counted(
            "{n} more feature: {value}",
            "{n} more features: at most {value} each",
            len(rest),
            value=num(rest.max(), 3),
        )
        marks.append(label(text, MARGIN, SHORT - 4, "small.muted", "start"))
    if result.design.classes and not result.boosted:
        caption = say_counted(
            "The impurity that each feature's splits remove in {n} tree.",
            "The impurity that each feature's splits remove, as a mean over all {n} trees.",
            trees,
        )
    else:
        caption = say_counted(
            "The squared error that each feature's splits remove in {n} tree.",
            "The squared error that each feature's splits remove, as a mean over all {n} trees.",
            trees,
        )
    words = el("span", caption, el("span.hint", space(), say("Click a bar.")))
    return panel(say("Importance"), picture(WIDTH, SHORT, *marks), caption=words)


def _curve(result: Trees, effect: Effect, heights: Span) -> Markup:
    (feature, grid, means), classes = effect, result.design.classes
    name, shown = say("mean predicted {target}", target=result.design.target.name), []
    if classes:
        name, shown = say("mean probability"), leading_classes(means.max(axis=1))
    chart = Chart(
        axis_of(feature),
        heights,
        feature.name,
        name,
        WIDTH,
        UNDER_MENU - key_height(shown),
        x_names=feature.labels or None,
        x_dated=feature.dated,
    )

    def line(values: np.ndarray, look: str, kind: int | None = None) -> Markup:
        if feature.levels:
            return chart.dots(grid, values, look, kind, "big.footprints")
        marked = slice(None, None, math.ceil(len(grid) / MARKED))
        dots = chart.dots(grid[marked], values[marked], look, kind, "big.footprints")
        curve = el(f"path.line.{look}", d=chart.line(grid, values))
        return el("g", curve, dots if classes or len(grid) <= MARKED else None)

    marks = [line(means[k], colour(k), k) for k in shown] if classes else [line(means, "model")]
    if not feature.levels:  # the curve means little where there are few rows
        ticks = "".join(f"M{x:.1f} {chart.y.start}v-6" for x in chart.x(effect.deciles).tolist())
        tip = el("title", say("A tenth of the rows lie between one tick and the next."))
        marks.append(el("path.line.thin.muted", tip, d=ticks))
    return under_key(chart, classes, shown, *marks)


def dependence_panel(result: Trees, ready: bool) -> Panel:
    """Every feature has the same upright axis, so that a small effect looks small."""
    name = say("Dependence")
    if not ready:
        return panel(name, el("p", say("Working…")))
    rows, curves = result.effects
    heights = (-0.06, 1.04) if result.design.classes else span(*(curve.means for curve in curves), pad=0.1)
    chooser = menu(say("Feature"), FEATURE, [shortened(curve.feature.name, 160) for curve in curves])
    caption = say_counted(
        "All the trees, with {n} row set to each value",
        "All the trees, with {n} rows set to each value",
        rows,
    )
    return panel(
        name,
        el("div.bar", chooser) if len(curves) > 1 else None,
        by(FEATURE, (_curve(result, curve, heights) for curve in curves)),
        caption=caption,
    )
