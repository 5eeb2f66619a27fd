"""One observation: which it is, each tree's prediction for it, and what they come to together."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...data.design import Feature
from ...language.messages import commas, say, say_counted
from ...language.numbers import Format, dates, decimals_for, num, to_scale
from ...language.width import brief, shortened, width_of
from ...models.ensemble_members import SINGLE_TREES
from ...models.ensemble_paths import Observation
from ...models.ensemble_result import Trees
from ...scene.chart import Chart, Scale, span, ticks
from ...scene.controls import menu
from ...scene.lettering import SMALL, label
from ...scene.markup import Markup, by, el, trail
from ...scene.panels import Panel, panel, picture
from .panels import SHORT, WIDTH
from .votes import class_picture

ROW = "row"  # the axis that picks the observation
HEIGHT = SHORT
FLOOR, CEILING = HEIGHT - 38, 52  # of the piles of dots
THIN_STAIR = 6  # below this, a dot helps to find the newest
TWO_LINES = 490  # the width of text that a caption holds


def target_format(result: Trees) -> Format:
    return to_scale(float(result.train.y.std()))


def _precisely(value: float, spread: float) -> str:
    """With the digits that tell it from other values, which are about `spread` apart."""
    return num(value, max(4, decimals_for(spread, 4) - decimals_for(abs(value), 1) + 1))


def _name(observation: Observation) -> str:
    name = shortened(str(observation.label), 110)
    return say("“{name}”", name=name) if isinstance(observation.label, str) else name


def row_menu(observations: Sequence[Observation]) -> Markup:
    if len(observations) == 1:
        return None
    return menu(say("Observation"), ROW, [say("row {name}", name=_name(each)) for each in observations])


def _value(feature: Feature, spread: float) -> str:
    x = float(feature.x[0])
    if math.isnan(x):
        return "?"
    if feature.levels:
        return brief(feature.labels[int(x)])
    if feature.dated:
        return dates(spread)(x)
    return _precisely(x, spread).replace(",", "")  # 1976 may be a year


def _caption(result: Trees, observation: Observation, asked: Counter[str]) -> Markup:
    """Its values, beginning with those that the trees' first questions ask for most."""
    pairs = zip(observation.values, result.design.features, strict=True)
    listed = []
    for own, column in sorted(pairs, key=lambda pair: -asked[pair[0].name]):
        spread = float(np.fmax.reduce(column.x) - np.fmin.reduce(column.x))
        listed.append(f"{shortened(own.name, 130)}\xa0=\xa0{_value(own, spread)}")

    def told(values: Sequence[str]) -> str:
        if observation.label is None:
            return say("Yours has {values}", values=commas(values))
        if result.test is None:
            return say("Training row {name}: {values}", name=_name(observation), values=commas(values))
        return say("Test row {name}: {values}", name=_name(observation), values=commas(values))

    whole = text = told(listed)
    for kept in range(min(len(listed) - 1, 8), 0, -1):
        if width_of(text.replace("\xa0", " ")) > TWO_LINES:
            text = told([*listed[:kept], "…"])
    return el("span", text, title=whole if text != whole else None)


def _flag(texts: Sequence[str], xs: Sequence[float], y: float, look: str) -> Markup:
    """A label above an upright line, at each step."""
    halves = [width_of(text, 12.8) / 2 + 2 for text in texts]
    centres = [min(max(x, half), WIDTH - half) for x, half in zip(xs, halves, strict=True)]
    places = by("step", [f"translate({x:.0f} {y})" for x in centres])
    return el("g.glide", label(by("step", texts), 0, 0, f"strong.halo.{look}"), transform=places)


def _piled(xs: np.ndarray, diameter: int) -> np.ndarray:
    """The layer at which each dot comes to rest: the lowest in which it touches no earlier one."""
    taken, layers = np.zeros((WIDTH + diameter, len(xs)), bool), []
    for x in xs.round().astype(int).tolist():
        layers.append(layer := int(taken[x].argmin()))
        taken[max(0, x - diameter + 1) : x + diameter, layer] = True
    return np.array(layers)


def _dots(xs: np.ndarray, first: int) -> Markup:
    """A dot for each tree from the step `first` on. The newest drops onto the pile."""
    room = FLOOR - CEILING
    for diameter in (14, 11, 9, 7, 5):
        layers = _piled(xs, diameter)
        if (layers.max() + 1) * diameter <= room:
            break
    pitch = min(diameter, room / (layers.max() + 1))  # a tall pile is pressed together
    ys = FLOOR - 1 - diameter / 2 - pitch * layers
    points = [f"{x:.1f} {y:.1f}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
    earlier = trail([""] * (first + 1) + [f"M{point}h0" for point in points[:-1]])
    # Two dots take turns: while one lands, the other waits unseen above the next tree's place.
    falling = []
    for turn in (0, 1):
        places, opacities = [""] * first, [0] * first
        for k, point in enumerate(points):
            lands = k % 2 == turn
            above = f"{xs[min(k + 1, len(xs) - 1)]:.1f} {CEILING - 10}"
            places.append(f"translate({point if lands else above})")
            opacities.append(1 if lands else 0)
        moves = {"transform": by("step", places), "opacity": by("step", opacities)}
        falling.append(el("circle.mark.yours.glide", r=max(5, diameter / 2 + 0.5), **moves))
    return el("g", el("path.dots.model", d=earlier, style=f"stroke-width:{diameter - 1}px"), *falling)


def _number_line(x: Scale, name: str) -> Markup:
    marks = ticks(x.low, x.high, 6)
    widest = max(width_of(text, SMALL) for _, text in marks)
    marks = marks[:: math.ceil((widest + 8) * len(marks) / WIDTH)]
    whole = [(v, text) for v, text in marks if width_of(text, SMALL) / 2 < min(x(v), WIDTH - x(v))]
    return el(
        "g",
        el("path.grid", d="".join(f"M{x(v):.1f} {CEILING - 10}V{FLOOR}" for v, _ in marks)),
        el("path.axis", d=f"M{x.start} {FLOOR}H{x.end}"),
        *(label(text, x(v), FLOOR + 14, "small.muted") for v, text in whole),
        label(name, WIDTH / 2, HEIGHT - 7, room=WIDTH - 10),
        aria_hidden="true",
    )


def _dot_plot(result: Trees, observation: Observation) -> Markup:
    """The single trees' predictions and then, unless it is boosted, the ensemble's, on the same axis."""
    steps = SINGLE_TREES if result.boosted else len(observation.each)
    each, means, write = observation.each[:steps], observation.so_far[:steps], target_format(result)
    actual = [] if observation.actual is None else [observation.actual]
    x = Scale(*_around(result, each, *actual), 8, WIDTH - 8)
    piles = [_dots(x(each[:SINGLE_TREES]), 0)]
    if not result.boosted:
        piles.append(_dots(x(each[SINGLE_TREES:]), SINGLE_TREES))
    counts = [*range(1, SINGLE_TREES + 1), *range(1, steps - SINGLE_TREES + 1)]
    readings = [
        say_counted("{n} tree: {mean}", "mean of {n} trees: {mean}", n, mean=write(mean))
        for n, mean in zip(counts, means.tolist(), strict=True)
    ]
    at = x(means).tolist()
    places = by("step", [f"translate({pixel:.1f} 0)" for pixel in at])
    marks = [
        _number_line(x, say("each tree's prediction of {target}", target=result.design.target.name)),
        *(el("path.line.dashed.data", d=f"M{x(value):.1f} 16v5m0 16V{FLOOR}") for value in actual),
        el("path.line.model.glide", d=f"M0 37V{FLOOR}", transform=places),
        by("step", piles, [0, SINGLE_TREES]),
        *(_flag([say("actual: {value}", value=write(value))], [x(value)], 12, "data") for value in actual),
        _flag(readings, at, 32, "model"),
    ]
    return picture(WIDTH, HEIGHT, *marks)


def _around(result: Trees, *values: np.ndarray | float) -> tuple[float, float]:
    """A span that holds the values, and does not make a tiny difference look large."""
    low, high = np.hstack(values).min(), np.hstack(values).max()
    middle, least = (low + high) / 2, float(result.train.y.std()) / 4
    return span(low, high, middle - least, middle + least)


def _corrections(result: Trees, observation: Observation) -> Markup:
    """Boosting's prediction as a staircase that starts at the mean, with a stair for each tree."""
    totals, write = np.array([result.start, *observation.so_far[SINGLE_TREES:]]), target_format(result)
    trees, actual = len(totals) - 1, [] if observation.actual is None else [observation.actual]
    low, high = _around(result, totals, *actual)
    margin = (high - low) / 14  # for the labels of the level lines
    name = say("predicted {target}", target=result.design.target.name)
    heights = low - margin, high + margin
    chart = Chart((0, trees + 0.6), heights, say("trees"), name, WIDTH, HEIGHT - 20, counts=True)
    xs, ys = chart.x(np.arange(trees + 1.0)).tolist(), chart.y(totals).tolist()
    stairs = [f"M{xs[k]:.1f} {ys[k - 1]:.1f}V{ys[k]:.1f}" for k in range(1, trees + 1)]
    treads = [f"H{x:.1f}V{y:.1f}" for x, y in zip(xs[1:], ys[1:], strict=True)]
    before, thickness = [""] * SINGLE_TREES, min(max(0.7 * (xs[1] - xs[0]), 2), 14)
    pen = f"stroke-width:{thickness:.1f}px"
    dot = by("step", before + chart.places(range(1, trees + 1), totals[1:]))

    def level(value: float, text: str, look: str, above: bool) -> Markup:
        words = label(text, chart.x.end - 2, chart.y(value) + (-5 if above else 13), f"halo.{look}", "end")
        return el("g", chart.level(value, f"{look}.dashed"), words)

    # Each label is on the far side of its line from the other line, or else from the staircase.
    rising = [totals[-1], *actual][-1] >= result.start
    marks = [
        chart.frame(),
        el("path.line.thin.model", d=trail([*before[1:], f"M{xs[0]:.1f} {ys[0]:.1f}", *treads])),
        el("path.line.model", d=trail(before + stairs), style=pen),
        el("path.line.yours", d=by("step", before + stairs), style=pen),
        level(result.start, say("the mean: {value}", value=write(result.start)), "baseline", not rising),
        *(level(value, say("actual: {value}", value=write(value)), "data", rising) for value in actual),
        el("circle.mark.yours.glide", r=4, transform=dot) if thickness < THIN_STAIR else None,
    ]
    readings = [
        say_counted(
            "the mean + {n} correction: {total}", "the mean + {n} corrections: {total}", n, total=write(total)
        )
        for n, total in enumerate(totals[1:].tolist(), 1)
    ]
    reading = label(by("step", before + readings), chart.x.end, 14, "strong.model", "end")
    return picture(WIDTH, HEIGHT, el("g", *marks, transform="translate(0 20)"), reading)


def observation_panel(result: Trees, observations: Sequence[Observation], asked: Counter[str]) -> Panel:
    def drawn(observation: Observation) -> Markup:
        if result.design.classes:
            return class_picture(result, observation)
        dots = _dot_plot(result, observation)
        if result.boosted:
            return by("step", [dots, _corrections(result, observation)], [0, SINGLE_TREES])
        return dots

    caption = by(ROW, [_caption(result, observation, asked) for observation in observations])
    return panel(say("One observation"), by(ROW, map(drawn, observations)), caption=caption)
