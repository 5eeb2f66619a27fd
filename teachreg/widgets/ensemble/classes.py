"""All the rows' classes, under one tree and under all the trees so far.

One or two features give a map of regions. With more, the rows stand in a column for each class.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...data.design import Feature
from ...language.messages import say, say_counted
from ...models.ensemble_grid import made_up_rows, some_rows
from ...models.ensemble_members import SINGLE_TREES, winners
from ...models.ensemble_paths import Observation
from ...models.ensemble_result import Trees, of_own_class
from ...scene.chart import Chart
from ...scene.markup import Markup, by, during, el
from ...scene.panels import Panel, panel
from ..trees.points import axis_of, having, jitter, rows_as_dots, scattered
from ..trees.regions import can_be_mapped
from .key import colour, key_height, leading_classes, under_key
from .observation import ROW
from .panels import (
    HEIGHT,
    WIDTH,
    combined_captions,
    moving,
    on_samples,
    rows_plotted,
    single_captions,
    times_drawn,
)

CELLS, FINEST = 200_000, 48  # of a map: over all the trees, and along one side
RUNS = 60_000  # of like cells, over all the trees. A map that needs more is drawn coarser.
SURE = 0.8  # the probability from which a region is darker
NAMED = 9  # classes on a map


class Columns:
    """Each row stands above its actual class."""

    def __init__(self, result: Trees) -> None:
        self.result, self.chosen = result, some_rows(result.train.n, rows_plotted(result))
        self.rows, target = result.train.rows(self.chosen), result.train.target
        self.x = target.x[self.chosen] + 0.8 * jitter(target, np.flatnonzero(self.chosen))
        actual, name = say("actual {target}", target=target.name), say("probability of its own class")
        self.chart = Chart(axis_of(target), (-0.04, 1.04), actual, name, WIDTH, HEIGHT, x_names=target.labels)

    def _dots(self, chart: Chart, heights: np.ndarray, first: int) -> Markup:
        kinds = self.rows.target.x.astype(int)
        dots = (
            moving(f"path.dots.{colour(k)}", chart, self.x[kinds == k], heights[:, kinds == k], first)
            for k in np.unique(kinds).tolist()
        )
        return chart.picture(chart.inside(*dots))

    def sample(self) -> tuple[Markup, str]:
        target, (drawn, votes) = self.rows.target, on_samples(self.result, self.chosen, self.rows)
        low, high = axis_of(target)
        heights = low, high + (high - low) / 12  # with room for the key
        chart = replace(self.chart, y_span=heights, y_label=say("its vote"), y_names=target.labels)
        offset = 0.7 * np.random.default_rng(0).uniform(-0.5, 0.5, self.rows.n)
        dots = times_drawn(chart, self.x, np.array(votes).argmax(axis=1) + offset, drawn)
        return chart.picture(dots), say("One tree, and how often it drew each row")

    def residuals(self) -> Markup:
        chart = replace(self.chart, y_label=say("1 − probability of its own class"))
        return self._dots(chart, self.result.residuals(self.chosen), SINGLE_TREES)

    def combined(self) -> tuple[Markup, list[str]]:
        result, chart = self.result, self.chart
        guesses = result.so_far(self.rows) if result.boosted else result.out_of_bag(self.chosen)
        if not result.boosted:
            chart = replace(chart, y_label=say("share of votes for its own class"))
        heights = of_own_class([*result.single_trees.so_far(self.rows), *guesses], self.rows)
        return self._dots(chart, np.array(heights), 0), combined_captions(result, not result.boosted)


class Map:
    """The class that the trees predict at each point of a grid, under the rows."""

    def __init__(self, result: Trees, observations: Sequence[Observation]) -> None:
        self.result, self.observations, train = result, observations, result.train
        across, up = [*train.features, train.target][:2]
        # With one feature, the upright axis names the classes.
        self.named = [] if up is train.target else leading_classes(result.class_shares, NAMED)
        self.chart = Chart(
            axis_of(across),
            axis_of(up),
            across.name,
            up.name,
            WIDTH,
            HEIGHT - key_height(self.named),
            x_names=across.labels or None,
            y_names=up.labels or None,
            x_dated=across.dated,
            y_dated=up.dated,
        )
        self.rows = having(across, having(up, np.flatnonzero(some_rows(train.n, rows_plotted(result)))))
        self.points = scattered(across, self.rows), scattered(up, self.rows)
        cells = min(FINEST, math.isqrt(CELLS // len(result.members)))
        self._predict(cells if len(train.features) == 2 else 4 * FINEST)
        if (runs := self._runs()) > RUNS:
            self._predict(max(8, int(self.cells * (RUNS / runs) ** 0.6)))

    def _predict(self, cells: int) -> None:
        result, self.cells = self.result, cells
        grid = np.meshgrid(*(_centres(feature, cells) for feature in result.train.features))
        self.shape = np.atleast_2d(grid[0]).shape
        probe = made_up_rows(result.train, [values.ravel() for values in grid])
        self.drawn, self.alone = on_samples(result, self.rows, probe)
        own = result.each(probe) if result.boosted else iter(self.alone[SINGLE_TREES:])
        self.together = [*result.single_trees.so_far(probe), *result.combined(own)]

    def _runs(self) -> int:
        layers = [*map(winners, self.alone), *map(winners, self.together), *map(_sure, self.together)]
        return sum(int(np.count_nonzero(np.diff(layer))) for layer in layers)

    def _regions(self, frames: Iterable[np.ndarray], opacity: float) -> Markup:
        """A frame for each step holds each cell's class, or −1. A run of like cells is one broad line."""
        classes, (rows, columns), x, y = (
            len(self.result.design.classes),
            self.shape,
            self.chart.x,
            self.chart.y,
        )
        paths = zip(*(_strokes(frame.reshape(self.shape), classes) for frame in frames), strict=True)
        lines = [el(f"path.{colour(k)}", d=by("step", d), stroke="currentColor") for k, d in enumerate(paths)]
        across, up = (x.end - x.start) / columns, (y.end - y.start) / rows
        moved = f"translate({x.start} {y.start + up / 2:.2f}) scale({across:.4f} {up:.4f})"
        return el("g", *lines, transform=moved, opacity=opacity, shape_rendering="crispEdges")

    def _picture(self, under: Sequence[Markup], over: Markup = None) -> Markup:
        dots = rows_as_dots(self.chart, self.result.train, self.rows, *self.points)
        return under_key(self.chart, self.result.design.classes, self.named, *under, dots, over)

    def _ring(self, observation: Observation) -> Markup:
        """Where the observation lies, if it is on the map."""
        chart, values = self.chart, [float(feature.x[0]) for feature in observation.values]
        x, y = [*values, math.nan if observation.actual is None else observation.actual][:2]
        if not (chart.x.low <= x <= chart.x.high and chart.y.low <= y <= chart.y.high):
            return None
        return el("circle.line.yours", el("title", say("The observation")), cx=chart.x(x), cy=chart.y(y), r=6)

    def sample(self) -> tuple[Markup, str]:
        chart, (x, y), halos = self.chart, self.points, None
        if len(x):
            unseen = moving("path.dots.muted", chart, x, np.where(self.drawn == 0, y, np.nan))
            halos = chart.inside(el("g.sized", unseen, stroke_width=9.5, opacity=0.45))
        drawn = self._picture([self._regions(map(winners, self.alone), 0.2), halos])
        return drawn, say("One tree; rows with a halo are out of bag")

    def combined(self) -> tuple[Markup, list[str]]:
        guesses = self.together
        layers = self._regions(map(winners, guesses), 0.1), self._regions(map(_sure, guesses), 0.14)
        captions = [
            say_counted(
                "{n} tree; darker from a probability of {p}",
                "{n} trees; darker from a probability of {p}",
                k,
                p=SURE,
            )
            for k in range(1, len(self.result.members) + 1)
        ]
        return self._picture(layers, by(ROW, map(self._ring, self.observations))), captions


def _sure(guess: np.ndarray) -> np.ndarray:
    return np.where(guess.max(axis=0) >= SURE, winners(guess), -1)


def _centres(feature: Feature, cells: int) -> np.ndarray:
    (low, high), cells = axis_of(feature), len(feature.levels) or cells
    return (
        np.arange(cells, dtype=float)
        if feature.levels
        else low + (high - low) * (np.arange(cells) + 0.5) / cells
    )


def _strokes(cells: np.ndarray, classes: int) -> Sequence[str]:
    """For each class, a path along its runs in each row of cells."""
    starts = np.flatnonzero(np.diff(cells, prepend=-2))
    lengths, (rows, columns) = np.diff(starts, append=cells.size), np.divmod(starts, cells.shape[1])
    paths: list[list[str]] = [[] for _ in range(classes + 1)]  # the last takes the cells of no class
    for kind, *run in np.column_stack([cells.ravel()[starts], columns, rows, lengths]).tolist():
        paths[kind].append("M{} {}h{}".format(*run))
    return ["".join(path) for path in paths[:-1]]


def class_panels(result: Trees, observations: Sequence[Observation]) -> tuple[Panel, Panel]:
    """The panels of one tree, and of all the trees so far."""
    columns = Columns(result)
    view = Map(result, observations) if can_be_mapped(result.design) else columns
    (sample, caption), (together, captions) = view.sample(), view.combined()
    one_tree = panel(say("Sample"), sample, caption=caption)
    if result.boosted:
        one_tree = panel(
            during(SINGLE_TREES, None, say("Residuals"), say("Sample")),
            during(SINGLE_TREES, None, columns.residuals(), sample),
            caption=during(SINGLE_TREES, None, say("What is still wrong before this tree"), caption),
        )
    name = say("All rows") if view is columns else say("Regions")
    return one_tree, panel(name, together, caption=by("step", single_captions() + captions))
