"""BiasVariance's main picture: the fit on its data, among its refits on other samples."""

from collections.abc import Iterator

import numpy as np

from ...language.messages import message, say
from ...language.width import width_of
from ...models.bias_variance import Flexibility
from ...models.slices import holding
from ...scene.chart import Chart, span, thin
from ...scene.layout import Offer
from ...scene.lettering import SMALL, label
from ...scene.markup import Element, Markup, by, el
from ...scene.panels import WIDE, Panel, panel, picture
from .narration import levels_shown

DRAWN, FEW = 400, 80  # points; a few can be drawn large
HEIGHT, KEY = 262, 18  # of the chart, and of the key above it
CAPTION = 420  # pixels of text
OUT_OF_SIGHT = 300  # pixels beyond the chart, where a wild curve is cut short
EVERY = 3  # a smooth refit is drawn through every third of its points
HEADINGS = (message("The fit at {level}"), message("One refit at {level}, on its own sample"))


def sample_names(result: Flexibility) -> list[str]:
    others = (say("sample {number}", number=k + 1) for k in range(len(result.refits.samples)))
    return [say("the data"), *others]


def curves_panel(result: Flexibility, offer: Offer) -> Panel:
    """With the control "sample", any one of the other samples can take the data's place."""
    design, truth, refits = result.design, result.truth, result.refits
    shown = offer.steps(levels_shown(result))
    choosing = "sample" in offer and not offer.opening
    heights = [design.y, result.curves[:2], *([truth.curve] if truth else [])]
    chart = Chart(
        span(result.x, pad=0.03),
        span(*heights, pad=0.14),
        result.feature,
        design.target.name,
        WIDE,
        HEIGHT,
        x_dated=result.dated,
        y_dated=design.target.dated,
    )

    def stepping(curves: np.ndarray, every: int = 1) -> Markup:
        paths = {level: _path(chart, result, curves[level], every) for level in set(shown)}
        return by("step", (paths[level] for level in shown))

    def dots(rows: np.ndarray, y: np.ndarray) -> Element:
        rows = np.unique(rows[thin(len(rows), DRAWN)])
        return chart.dots(result.x[rows], y[rows], "data.big" if design.n <= FEW else "data")

    points = [dots(np.arange(design.n), design.y)]
    points += [dots(rows, Y[0]) for rows, Y in refits.samples if choosing]
    refitted = [stepping(curves, EVERY) for curves in refits.curves]
    faint = (el("path.line.thin.model.glide", d=d, opacity=0.3) for d in refitted)
    on_show = by("sample", [stepping(result.curves), *(refitted if choosing else [])])
    marks: list[Markup] = [
        el("g", by("sample", points), opacity=0.7),
        by("refits", [None, el("g", *faint)]),
        el("path.line.thick.model.glide", d=on_show),
    ]
    if truth:
        marks.append(el("path.line.dashed", d=_path(chart, result, truth.curve, smooth=True)))
        marks.append(by("refits", [None, el("path.line.dotted.chosen.glide", d=stepping(refits.average))]))
    drawn = el("g", chart.frame(), chart.inside(*marks), transform=f"translate(0 {KEY})")
    return panel(
        by("sample", (by("step", (say(text, level=result.named(k)) for k in shown)) for text in HEADINGS)),
        picture(WIDE, HEIGHT + KEY, drawn, *_key(result)),
        caption=_held(result),
    )


def _held(result: Flexibility) -> str | None:
    """The other columns' values if they fit in a caption, and otherwise the rule that gave them."""
    in_full = holding(result.held, len(result.held))
    return (in_full if width_of(in_full) <= CAPTION else holding(result.held, 1)) or None


def _path(chart: Chart, result: Flexibility, curve: np.ndarray, every: int = 1, smooth: bool = False) -> str:
    x, y = chart.x(result.along), np.clip(chart.y(curve), -OUT_OF_SIGHT, HEIGHT + OUT_OF_SIGHT)
    if smooth or result.model != "tree":
        form = "%.1f %.1f" if every == 1 else "%.0f %.1f"
        return "M" + "L".join(map(form.__mod__, zip(x[::every].tolist(), y[::every].tolist(), strict=True)))
    y = y.round()
    jumps = np.flatnonzero(np.diff(y))
    steps = zip(((x[jumps] + x[jumps + 1]) / 2).tolist(), y[jumps + 1].tolist(), strict=True)
    return f"M{x[0]:.0f} {y[0]:.0f}{''.join(map('H%.0fV%.0f'.__mod__, steps))}H{x[-1]:.0f}"


def _key(result: Flexibility) -> Iterator[Markup]:
    keys = [(say("fit"), "thick.model", False), (say("refits"), "thin.model", True)]
    if result.truth:
        keys = [(say("truth"), "dashed", False), *keys, (say("their average"), "dotted.chosen", True)]
    x = 44.0
    for name, look, of_refits in keys:
        key = el("g", el(f"path.line.{look}", d=f"M{x:.0f} 11h18"), label(name, x + 22, 15, "small", "start"))
        yield by("refits", [None, key]) if of_refits else key
        x += 34 + width_of(name, SMALL)
