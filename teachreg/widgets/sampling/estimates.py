"""The histogram that the estimates drop into, and the stack of their intervals. Both have the same axis."""

import math
from collections import Counter

import numpy as np

from ...language.messages import message, say
from ...language.width import shortened, width_of
from ...models.sampling import Samples
from ...scene.chart import Chart, Span
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, by, el
from ...scene.panels import NARROW
from .marks import classes, current, so_far, while_drawing
from .rows import NAME_ROOM
from .words import Words

BIN, NARROWEST, WIDEST = 0.45, 4, 18  # a bin's width in standard deviations, and its limits in pixels
RULERS = (26, 54)  # the heights of the spread and of the standard error
ABOVE, MARGINS = 82, 48  # the pixels that the bricks leave: for the rulers, and for the axes


def _axis_name(run: Samples) -> str:
    if run.is_intercept:
        return say("intercept")
    return say("slope of {term}", term=shortened(run.term, NAME_ROOM, 12))


def _on_axis(chart: Chart, values: np.ndarray) -> np.ndarray:
    """In pixels. What is beyond the axis stops at its end."""
    return np.clip(chart.x(values), chart.x.start, chart.x.end)


def _bracket(chart: Chart, lower: float, upper: float, y: float, tick: int) -> str | None:
    """A bar with a tick at each end, but for an end that is beyond the axis."""
    if math.isnan(lower):
        return None
    x = chart.x
    left, right = (min(max(x(end), x.start), x.end) for end in (lower, upper))
    ticks = (f"M{end:.0f} {y - tick}v{2 * tick}" for end in (left, right) if x.start < end < x.end)
    return f"M{left:.0f} {y}H{right:.0f}{''.join(ticks)}"


def _upright(chart: Chart, value: float | None, look: str, top: float) -> Markup:
    if value is None or math.isnan(value):
        return None
    return el(f"path.line.{look}", d=f"M{chart.x(value):.1f} {top}V{chart.y.start}")


def _centred(chart: Chart, text: Markup, y: float, look: str) -> Markup:
    return label(text, (chart.x.start + chart.x.end) / 2, y, look)


def histogram(run: Samples, across: Span, height: int, opening: bool) -> Markup:
    words, (low, high) = Words(run), across
    centre = run.centre if math.isfinite(run.centre) else (low + high) / 2
    pixel = (high - low) / (NARROW - MARGINS)
    width = pixel * min(max(BIN * run.spread / pixel if run.spread > 0 else 0, NARROWEST), WIDEST)
    first, last = math.ceil((low - centre) / width), math.floor((high - centre) / width) - 1
    wanted = np.floor((run.estimates - centre) / width)
    bins, piles, levels = np.clip(wanted, first, last), Counter[float](), []
    for place in bins.tolist():
        piles[place] += 1
        levels.append(piles[place])
    tallest = max(*levels, run.plan.samples / 5, 5)
    chart = Chart(
        across, (0, tallest / (1 - ABOVE / (height - MARGINS))), _axis_name(run), say("count"), height=height
    )
    top = RULERS[1] + 26
    truth, name = _upright(chart, run.truth, "dashed.chosen", top + 6), _centre_name(chart, run, words, top)
    if opening:
        return chart.picture(truth, name)
    wide, tall = chart.x(low + width) - chart.x.start, chart.y(0) - chart.y(1)
    brick = f"h{wide - 0.8:.1f}v{tall * 0.86:.1f}h{0.8 - wide:.1f}z"
    corners = chart.points(centre + bins * width, levels)
    landed = [f"M{corner}{brick}" if known else "" for corner, known in zip(corners, run.known, strict=True)]
    beyond = [
        _beyond(wanted < first, message("← {count}"), chart.x.start + 2, chart.y(piles[first]) - 4, "start"),
        _beyond(wanted > last, message("{count} →"), chart.x.end - 2, chart.y(piles[last]) - 4, "end"),
    ]
    return chart.picture(
        el("path.fill.model", d=so_far(landed, late=True), opacity=0.5),
        *(_falling(run, corners, brick, turn, top) for turn in (0, 1)),
        truth,
        _upright(chart, run.centre, "thin.data", top + 6) if run.resampled else None,
        *beyond,
        name,
        *_rulers(chart, run, words),
    )


def _beyond(outside: np.ndarray, text: str, x: float, y: float, anchor: str) -> Markup:
    """How many of the bricks at one end of the axis belong further out."""
    counts = [say(text, count=count) if count else None for count in outside.cumsum().tolist()]
    return label(by("step", [None, *counts]), x, y, "small.halo.muted", anchor) if outside.any() else None


def _centre_name(chart: Chart, run: Samples, words: Words, y: float) -> Markup:
    if math.isnan(run.centre):
        return None
    value = words.value(run.centre)
    if run.resampled:
        return _name_above(chart, say("the sample's: {value}", value=value), run.centre, y, "data")
    return _name_above(chart, say("true: {value}", value=value), run.centre, y, "chosen")


def _name_above(chart: Chart, text: str, value: float, y: float, colour: str) -> Markup:
    half = width_of(text, SMALL) / 2
    x = min(max(chart.x(value), chart.x.start + half), chart.x.end - half)
    return label(text, x, y, f"small.halo.{colour}")


def _falling(run: Samples, corners: list[str], brick: str, turn: int, top: float) -> Markup:
    """Two bricks take turns: while one falls into its place, the other waits unseen above the next place."""
    places, looks = [], []
    for step in range(len(corners) + 1):
        falls = step % 2 == turn and step > 0
        k = step - 1 if falls else min(step, len(corners) - 1)
        x, y = corners[k].split() if run.known[k] else ("0", "0")
        places.append(f"translate({x} {y if falls else top})")
        looks.append(classes("fill.model.glide") if falls and run.known[k] else None)
    seen = by("step", (None if look else "hidden" for look in [*looks, None]))
    return el(
        "path",
        d=f"M0 0{brick}",
        transform=by("step", places),
        visibility=seen,
        **{"class": by("step", looks)},
    )


def _rulers(chart: Chart, run: Samples, words: Words) -> list[Markup]:
    """One standard deviation, and one standard error, to each side of the centre."""
    texts = [
        message("standard deviation: ± {value}"),
        message("formula's standard error: ± {value}"),
    ]
    marks: list[Markup] = []
    for text, values, y, look in zip(
        texts, (run.spreads, run.formula_errors), RULERS, ("model", "baseline"), strict=True
    ):
        paths = [_bracket(chart, run.centre - value, run.centre + value, y, 3) for value in values.tolist()]
        said = [
            None if math.isnan(value) else say(text, value=words.error(value)) for value in values.tolist()
        ]
        marks.append(el(f"path.line.{look}", d=by("step", [None, *paths])))
        marks.append(_centred(chart, by("step", [None, *said]), y - 7, f"small.halo.{look}"))
    return marks


def intervals(run: Samples, across: Span, height: int) -> Markup:
    """Each sample's interval, from the bottom up. A drag over them picks a sample."""
    count = run.plan.samples
    chart = Chart(
        across,
        (-count / 50, count * (1 + 24 / (height - MARGINS - 24))),
        _axis_name(run),
        say("sample"),
        height=height,
    )
    heights = chart.y(np.arange(count + 1.0)).round(1).tolist()
    lefts, rights = (_on_axis(chart, ends).tolist() for ends in run.intervals)
    bars = [
        f"M{a:.1f} {y}H{b:.1f}" if known else ""
        for a, b, y, known in zip(lefts, rights, heights[1:], run.known, strict=True)
    ]
    covers, missed = run.covers, run.known & ~run.covers
    crosses = [f"M{chart.x.end + 3} {y - 2.5:.1f}l5 5m0 -5l-5 5" for y in heights[1:]]
    places = zip(_on_axis(chart, run.estimates).tolist(), heights[1:], run.known, strict=True)
    dots = [f"M{x:.1f} {y}h0" if known else "" for x, y, known in places]
    tally = [
        say("{covered} of {count} covered", covered=covered, count=so_many)
        for covered, so_many in zip(covers.cumsum().tolist(), run.known.cumsum().tolist(), strict=True)
    ]
    misses = [say("× {count} missed", count=k) if k else None for k in missed.cumsum().tolist()]
    now = el(
        "g",
        el("path.line.thick.model", d=current(bars)),
        el("path.dots.big.footprints.model", d=current(dots)),
    )
    x, y = chart.x, chart.y
    return chart.picture(
        el("path.line.thin.baseline", d=so_far(_only(bars, covers)), opacity=0.75),
        el("path.line.error", d=so_far(_only(bars, missed))),
        el("path.line.thin.error", d=so_far(_only(crosses, missed))),
        _upright(chart, run.centre, "dashed.chosen", y.end + 16),
        while_drawing(count, now),
        label(by("step", [None, *tally]), x.start + 5, 20, "halo.strong", "start"),
        label(by("step", [None, *misses]), x.end, 20, "halo.strong.error", "end"),
        el(
            "rect.plane",
            x=x.start,
            y=y.end,
            width=x.end - x.start,
            height=y.start - y.end,
            data_scrub="step",
            data_stops=" ".join(map(str, heights)),
            data_vertical="",
        ),
    )


def _only(shapes: list[str], wanted: np.ndarray) -> list[str]:
    return [shape if keep else "" for shape, keep in zip(shapes, wanted, strict=True)]


def two_intervals(run: Samples, across: Span, height: int) -> Markup:
    """The formula's interval, above the resamples' estimates and their middle."""
    words, chart = Words(run), Chart(across, (0, 1), _axis_name(run), "", height=height, y_names=[])
    if math.isnan(run.centre):
        return chart.picture()

    def reading(lower: float, upper: float) -> str:
        return say("{lower} to {upper}", lower=words.value(lower), upper=words.value(upper))

    first, second = height // 4 + 6, height // 2 + 14  # the heights of the two intervals
    middles = run.middles.tolist()
    waiting = say("after {count:,} resamples", count=run.fewest_for_middle)
    bars = [_bracket(chart, lower, upper, second, 5) for lower, upper in middles]
    readings = [waiting if math.isnan(lower) else reading(lower, upper) for lower, upper in middles]
    # The golden ratio spreads the dots evenly, so that they do not hide each other.
    heights = second + 16 + (chart.y.start - second - 24) * (np.arange(run.plan.samples) * 0.618 % 1)
    places = zip(_on_axis(chart, run.estimates).tolist(), heights.tolist(), run.known, strict=True)
    dots = [f"M{x:.0f} {y:.0f}h0" if known else "" for x, y, known in places]
    true: list[Markup] = []
    if run.truth is not None:  # its line breaks off for the words
        x = f"{chart.x(run.truth):.1f}"
        true = [
            el(
                "path.line.dashed.chosen",
                d=f"M{x} 25V{first - 44}M{x} {first - 10}V{second - 44}M{x} {second - 10}V{chart.y.start}",
            ),
            _name_above(chart, say("true: {value}", value=words.value(run.truth)), run.truth, 20, "chosen"),
        ]
    return chart.picture(
        *true,
        _centred(chart, say("by the formula"), first - 30, "halo.strong.baseline"),
        _centred(chart, reading(*run.one_interval), first - 15, "small.halo.baseline"),
        el("path.line.baseline", d=_bracket(chart, *run.one_interval, first, 5)),
        _centred(chart, say("by the bootstrap"), second - 30, "halo.strong.model"),
        _centred(chart, by("step", [waiting, *readings]), second - 15, "small.halo.model"),
        el("path.line.model", d=by("step", [None, *bars])),
        el("path.dots.model", d=so_far(dots)),
        el("path.dots.big.footprints.model", d=current(dots)),
    )
