"""The steps of TreeGrowth: which node each one visits, and what it shows there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ...models.tree import DecisionTree, tree_columns, tree_target
from ...scene.chart import thin
from ...scene.markup import Markup, by, during
from ..trees.diagram import Diagram
from .panels import DRAWN, CutViews, Scan, disguised, evenly, scan

BUDGET = 240  # (node, feature) pairs whose rows can be shown; a big tree offers each node's best features
QUESTIONS = 7
CHOICES = 36  # the most features that one question offers


@dataclass(frozen=True)
class Visit:
    number: int
    scan: Scan
    open: list[int]  # the features that can be explored here, the tree's choice first
    winner: int | None  # the feature that is split on at this step
    asking: bool = False  # a quiz's question, before the split is shown

    @property
    def first(self) -> int:
        return min(self.open) if self.asking else self.open[0]

    def first_cut(self, j: int) -> int:
        return 0 if self.asking else self.scan.cuts[j].best


class Growth:
    def __init__(self, result: DecisionTree, quiz: bool) -> None:
        self.result, self.quiz, self.diagram = result, quiz, Diagram(result)
        design, nodes = result.design, self.diagram.nodes
        self.views = CutViews(design, 300 if len(design.features) <= 2 else 440)
        self.drawn = thin(design.n, DRAWN)
        self.leaves = [number for number in nodes if 2 * number not in nodes]
        splits = [number for number in sorted(nodes) if 2 * number in nodes]
        self._hidden = splits[:QUESTIONS] if quiz else []
        self.scans = self._scan_all()
        self.visits = [] if self._hidden else [self._visit(1, shown=False)]
        for number in sorted(nodes):  # level by level, as the tree is grown
            if number in self._hidden:
                self.visits.append(self._question(number))
            self.visits.append(self._visit(number))
        self.asked = [step for step, visit in enumerate(self.visits) if visit.asking]
        self.turn = {visit.number: step for step, visit in enumerate(self.visits)}
        self.visits.append(self._visit(1))
        self.curves, self.rows = cache(self._curves), cache(self._rows)

    def _scan_all(self) -> dict[int, Scan]:
        result, design = self.result, self.result.design
        columns, Y, drawn = (
            tree_columns(design),
            tree_target(design),
            np.isin(np.arange(design.n), self.drawn),
        )
        stops = int(np.clip(12_000 // (len(result.places) * len(columns)), 10, 40))
        rows, scans = {1: np.arange(design.n)}, {}
        for number, place in result.places.items():
            here = rows.pop(number)
            levels = [result.levels_in(number, j) for j in range(len(columns))]
            if number in self._hidden:  # not even the number of cuts may tell of the tree to come
                found = scan(columns, Y, here, result.rules.minbucket, 40, drawn, disguised)
            else:
                found = scan(columns, Y, here, result.rules.minbucket, stops, drawn, evenly)
            scans[number] = replace(found, levels=levels)
            if number not in self.leaves:
                goes = result.tree.children(np.full(len(here), place), columns, here)
                rows |= {child: here[goes == result.places[child]] for child in (2 * number, 2 * number + 1)}
        return scans

    def _visit(self, number: int, shown: bool = True) -> Visit:
        node, split = self.scans[number], int(self.result.tree.feature[self.result.places[number]])
        ranked = sorted(
            range(len(node.cuts)), key=lambda j: (j != split, node.cuts[j].after.min(initial=np.inf))
        )
        most = max(1, BUDGET // len(self.scans))
        return Visit(number, node, ranked[:most], split if shown and split >= 0 else None)

    def _question(self, number: int) -> Visit:
        """Every feature is on offer. Of very many, the answer hides among others that are drawn by lot."""
        node, split = self.scans[number], int(self.result.tree.feature[self.result.places[number]])
        others = [j for j in np.random.default_rng(number).permutation(len(node.cuts)).tolist() if j != split]
        return Visit(number, node, [split, *others[: CHOICES - 1]], None, asking=True)

    def once_split(self, number: int, marks: Markup) -> Markup:
        return during(self.turn.get(number, 0), None, marks)

    def while_leaf(self, number: int, marks: Markup) -> Markup:
        return during(
            self.turn.get(number // 2, 0), None if number in self.leaves else self.turn[number], marks
        )

    def each(self, show: Callable[[Visit, int], Markup]) -> Markup:
        """Something for each step and each feature that is open at it."""
        tracks = []
        for visit in self.visits:
            features = sorted(visit.open)
            tracks.append(by("feature", (show(visit, j) for j in features), [0, *features[1:]]))
        return by("step", tracks)

    def _curves(self, clickable: bool) -> Markup:
        return by(
            "step",
            (
                self.views.curves(v.scan, v.winner, v.open if clickable else [v.first], v.asking)
                for v in self.visits
            ),
        )

    def _rows(self, movable: bool) -> Markup:
        return self.each(lambda visit, j: self.views.rows(visit.scan, j, movable))

    @cached_property
    def readings(self) -> Markup:
        return self.each(lambda visit, j: self.views.readings(visit.scan, j, visit.asking))

    @cached_property
    def backdrops(self) -> Markup:
        used = {j for visit in self.visits for j in visit.open}
        return by(
            "feature",
            (self.views.backdrop(j, self.drawn) if j in used else None for j in range(max(used) + 1)),
        )

    def nearest_row(self, number: int, j: int, x: float, y: float) -> int:
        chart, node = self.views.charts[j], self.scans[number]
        across, up = self.views.points(node, j)
        return int(node.rows[np.argmin(np.hypot(chart.x(across) - chart.x(x), chart.y(up) - chart.y(y)))])
