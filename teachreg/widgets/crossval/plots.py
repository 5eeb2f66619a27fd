"""Where the rows stand in the main picture: at home above, and in the chart below while they are held out.

A row only ever moves up or down. Pixels are the lower chart's, so those of the home above it are negative.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...language.messages import say
from ...models.crossval import Validation
from ...models.fold_curves import Curves
from ...scene.chart import Chart, Scale, Span, span, thin
from ...scene.panels import NARROW, WIDE
from .narration import written
from .panels import DRAWN

HEIGHT = {WIDE: 306, NARROW: 348}  # by the width: either shape fills its place
PILE = 76  # the right margin, where the misses are gathered
HEADING = 14  # the room for a line of words above the home
LANES = 62  # how far the chart is pushed down by a home that has a lane for each fold
BEYOND = 0.5  # how far the axis follows wild predictions, as a share of the target's range
GOLDEN = (5**0.5 - 1) / 2  # its multiples scatter evenly between 0 and 1
CELL = 0.7  # the share of a class's column or row that its dots fill


class Tested(NamedTuple):
    """The height of each drawn row when one model is tested on it, and of the far end of its miss."""

    y: np.ndarray
    miss_to: np.ndarray | None
    wrong: np.ndarray  # whether it was given the wrong class


@dataclass(frozen=True, eq=False)
class Plot:
    result: Validation
    rows: np.ndarray  # the positions of the rows that are drawn
    chart: Chart
    drop: float  # from the top of the picture to the top of the chart
    x: np.ndarray
    home: np.ndarray
    tested: list[Tested]  # by each model
    curves: Curves | None = None

    @cached_property
    def fold(self) -> np.ndarray:
        return self.result.dealt.fold[self.rows]

    @cached_property
    def held(self) -> list[np.ndarray]:
        """Which of the drawn rows are in the chart at each step: none, each fold, then all tested."""
        turns = self.result.dealt.tested
        each = (np.flatnonzero(self.fold == k) for k in turns)
        return [np.arange(0), *each, np.flatnonzero(self.fold >= turns.start)]

    @cached_property
    def scores(self) -> list[list[str]]:
        """The models' scores as they are written, for each fold and then overall."""
        result = self.result
        return [written(result, row) for row in [*result.scores.to_numpy(), result.mean.to_numpy()]]

    @property
    def rise(self) -> float:
        """From the chart up to its copy in the home, when there are curves."""
        return self.drop - HEADING


def plot_of(result: Validation, width: int) -> Plot:
    rows = _drawn(result)
    if result.design.classes:
        return _by_class(result, rows, width)
    if curves := result.curves:
        return _on_the_feature(result, rows, curves, width)
    return _against_actual(result, rows, width)


def _drawn(result: Validation) -> np.ndarray:
    """The same share of every fold, and at least one row of each."""
    dealt = result.dealt
    members = np.split(np.argsort(dealt.fold, kind="stable"), np.cumsum(dealt.sizes)[:-1])
    shares = (rows[thin(len(rows), max(1, len(rows) * DRAWN // result.n))] for rows in members)
    return np.sort(np.concatenate(list(shares)))


def _target_span(actual: np.ndarray, predicted: list[np.ndarray]) -> Span:
    low, high = span(actual, pad=BEYOND)
    return span(actual, *(np.clip(each[~np.isnan(each)], low, high) for each in predicted))


def _lanes(result: Validation, rows: np.ndarray) -> np.ndarray:
    """A lane for each fold, so that the held-out one leaves a gap."""
    lanes = Scale(-0.5, len(result.dealt.labels) - 0.5, 4 - LANES, 4 - HEADING)
    return lanes(result.dealt.fold[rows].astype(float))


def _on_the_feature(result: Validation, rows: np.ndarray, curves: Curves, width: int) -> Plot:
    target, predicted = result.design.target, [each[rows] for each in result.predicted.values()]
    drop = (HEIGHT[width] - 14) // 2  # which leaves room above for a copy of the chart, without its x axis
    chart = Chart(
        span(curves.grid),
        _target_span(target.x[rows], predicted),
        curves.feature,
        target.name,
        width,
        HEIGHT[width] - drop,
        right=PILE,
        x_dated=curves.dated,
        y_dated=target.dated,
    )
    y, right = chart.y(target.x[rows]), np.zeros(len(rows), bool)
    tested = [Tested(y, chart.y(each), right) for each in predicted]
    return Plot(result, rows, chart, drop, chart.x(curves.x[rows]), y - (drop - HEADING), tested, curves)


def _against_actual(result: Validation, rows: np.ndarray, width: int) -> Plot:
    target, predicted = result.design.target, [each[rows] for each in result.predicted.values()]
    actual, drop = target.x[rows], LANES + HEADING
    chart = Chart(
        span(actual),
        _target_span(actual, predicted),
        say("actual {target}", target=target.name),
        say("predicted"),
        width,
        HEIGHT[width] - drop,
        right=PILE,
        x_dated=target.dated,
        y_dated=target.dated,
    )
    tested = [Tested(chart.y(each), chart.y(actual), np.zeros(len(rows), bool)) for each in predicted]
    return Plot(result, rows, chart, drop, chart.x(actual), _lanes(result, rows), tested)


def _by_class(result: Validation, rows: np.ndarray, width: int) -> Plot:
    """A column for each true class. A row's height is its predicted class, or its true class's chance."""
    classes, actual, drop = result.design.classes, result.design.target.x[rows], LANES + HEADING
    chances, end = result.scoring.probabilities, len(classes) - 0.5
    chart = Chart(
        (-0.5, end),
        (-0.05, 1.05) if chances else (end, -0.5),
        say("actual {target}", target=result.design.target.name),
        say("P(actual class)") if chances else say("predicted"),
        width,
        HEIGHT[width] - drop,
        right=PILE,
        x_names=classes,
        y_names=None if chances else classes,
    )
    order = np.argsort(np.lexsort((actual, result.dealt.fold[rows])))  # so that a fold's rows stand apart
    across, up = (CELL * (order * turn % 1 - 0.5) for turn in (GOLDEN, 2**0.5))
    tested = []
    for name, predicted in result.predicted.items():
        wrong = predicted[rows] != actual
        if chances:
            certain = np.full(len(rows), chart.y(1))
            tested.append(Tested(chart.y(result.chance_of_truth()[name][rows]), certain, wrong))
        else:
            tested.append(Tested(chart.y(predicted[rows] + up), None, wrong))
    return Plot(result, rows, chart, drop, chart.x(actual + across), _lanes(result, rows), tested)
