"""One observation's class: the trees' votes or, in boosting, each class's probability as trees are added."""

import math
from collections.abc import Sequence

import numpy as np

from ...language.messages import say, say_counted
from ...language.width import shortened, width_of
from ...models.ensemble_members import SINGLE_TREES
from ...models.ensemble_paths import Observation
from ...models.ensemble_result import Trees
from ...scene.chart import Chart
from ...scene.lettering import BOLD, label, spread
from ...scene.markup import Markup, by, el, trail
from ...scene.panels import picture
from .key import MOST_CLASSES, colour, leading_classes, probability
from .panels import SHORT, WIDTH

TOP, MARGIN = 22, 6
NAME_LINE, TALLEST_BAND, LARGEST_DOT = 22, 92, 22


def _weights(observation: Observation, weight: np.ndarray) -> np.ndarray:
    """The observation's own class is always shown."""
    return np.where(np.arange(len(weight)) == observation.actual, np.inf, weight)


def _actual(result: Trees, observation: Observation) -> Markup:
    if observation.actual is None:
        return None
    text = say("actual: {value}", value=result.design.classes[int(observation.actual)])
    return label(text, MARGIN, 13, "strong", "start", WIDTH - 2 * MARGIN)


def _slots(trees: int, height: float) -> tuple[list[tuple[float, float]], float]:
    """A place for each tree's vote, column by column so that votes make a bar, and the places' diameter."""

    def diameter(rows: int) -> float:
        return min(LARGEST_DOT, height / rows, (WIDTH - 2 * MARGIN) / math.ceil(trees / rows))

    rows = max(range(1, 20), key=diameter)
    size = diameter(rows)
    return [(MARGIN + size * (k // rows + 0.5), size * (k % rows + 0.5)) for k in range(trees)], size


def _ballot(bands: Sequence[tuple[str, str]], votes: Sequence[int], first: int) -> Markup:
    """A band for each (name, colour). At each step from `first`, a dot lands in the band of its vote."""
    height = min(TALLEST_BAND, (SHORT - TOP) / len(bands))
    slots, size = _slots(len(votes), height - NAME_LINE - 2)
    marks, newest, pen = [], {}, f"stroke-width:{0.82 * size:.1f}px"
    for band, (name, look) in enumerate(bands):
        top = TOP + band * height
        points = [f"{x:.1f} {top + NAME_LINE + y:.1f}" for x, y in slots]
        dots, readings, count = [""] * first, [""] * first, 0
        for k, vote in enumerate(votes):
            if vote == band:
                newest[k], count = points[count], count + 1
            dots.append(f"M{newest[k]}h0" if vote == band else "")
            readings.append(
                say_counted("{n} vote: {share:.0%}", "{n} votes: {share:.0%}", count, share=count / (k + 1))
            )
        marks += [
            el("path.dots.pale", d="".join(f"M{p}h0" for p in points), style=f"{pen};opacity:0.3"),
            el(f"path.dots.footprints.{look}", d=trail(dots), style=pen),
            label(name, MARGIN, top + 17, f"strong.{look}", "start", WIDTH / 2 - MARGIN),
            label(by("step", readings), WIDTH - MARGIN, top + 17, anchor="end"),
        ]
    places = [f"translate({newest[k]})" for k in range(len(votes))]
    ring = el("circle.line.yours.glide", r=size / 2 + 1, transform=by("step", places[:1] * first + places))
    return el("g", *marks, ring)


def _votes(result: Trees, observation: Observation) -> Markup:
    """The single trees' votes and then, unless it is boosted, the ensemble's."""
    names, each = result.design.classes, observation.each[: SINGLE_TREES if result.boosted else None]
    most = MOST_CLASSES if len(names) <= MOST_CLASSES else MOST_CLASSES - 1
    shown = leading_classes(_weights(observation, each.sum(axis=0)), most)
    bands = [(names[kind], colour(kind)) for kind in shown]
    if len(shown) < len(names):
        bands.append((say("other classes"), "muted"))
    votes = [shown.index(kind) if kind in shown else len(shown) for kind in each.argmax(axis=1).tolist()]
    ballots = [_ballot(bands, votes[:SINGLE_TREES], 0)]
    if not result.boosted:
        ballots.append(_ballot(bands, votes[SINGLE_TREES:], SINGLE_TREES))
    return picture(WIDTH, SHORT, _actual(result, observation), by("step", ballots, [0, SINGLE_TREES]))


def _probabilities(result: Trees, observation: Observation) -> Markup:
    """A line for each class, from its share of the training rows."""
    shares = np.vstack([result.class_shares, observation.so_far[SINGLE_TREES:]])
    shown, trees = leading_classes(_weights(observation, shares.max(axis=0))), np.arange(len(shares))
    chart = Chart(
        (0, trees[-1]), (-0.03, 1.1), say("trees"), say("probability"), WIDTH, SHORT - 16, counts=True
    )
    waiting = SINGLE_TREES - 1  # the step before the first tree stands for no trees
    heights = [
        spread(ys, chart.y.end + 9, chart.y.start - 4) for ys in (chart.y(shares[:, shown]) - 6).tolist()
    ]
    lines, words = [], []
    for place, kind in enumerate(shown):
        own, name = shares[:, kind], shortened(result.design.classes[kind], 110)
        lines.append(
            el(f"polyline.line.{colour(kind)}", points=trail([""] * waiting + chart.points(trees, own)))
        )
        tip = by("step", [""] * waiting + chart.places(trees, own))
        lines.append(el(f"circle.mark.glide.{colour(kind)}", r=4, transform=tip))
        texts = [say("{label}: {p}", label=name, p=probability(p)) for p in own.tolist()]
        # The words run ahead of the line's tip until they reach the edge.
        ends = np.minimum(chart.x(trees) + 8 + BOLD * width_of(texts[0]), chart.x.end - 6).tolist()
        at = [f"translate({x:.0f} {ys[place]:.0f})" for x, ys in zip(ends, heights, strict=True)]
        text = label(by("step", [""] * waiting + texts), 0, 0, f"strong.halo.{colour(kind)}", "end")
        words.append(el("g.glide", text, transform=by("step", [""] * waiting + at)))
    drawn = el("g", chart.frame(), *lines, *words, transform="translate(0 16)")
    return picture(WIDTH, SHORT, _actual(result, observation), drawn)


def class_picture(result: Trees, observation: Observation) -> Markup:
    if result.boosted:
        return by(
            "step", [_votes(result, observation), _probabilities(result, observation)], [0, SINGLE_TREES]
        )
    return _votes(result, observation)
