"""The steps of TreeGrowth: which node each one visits, what it shows there, and what it says."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ..data.text import count, num
from ..models.tree import DecisionTree, tree_columns, tree_target
from ..player.chart import thin
from ..player.lettering import brief
from ..player.markup import Markup, by, during
from .quiz import Guess, Question
from .tree_cuts import DRAWN, CutViews, Scan, scan
from .tree_diagram import Diagram

BUDGET = (
    240  # (node, feature) pairs whose rows can be shown; a big tree offers only each node's best features
)
QUESTIONS = 7


@dataclass(frozen=True)
class Visit:
    number: int
    scan: Scan
    open: list[int]  # the features that can be explored here, the best first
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
        self.views = CutViews(design, self.diagram.formats, 300 if len(design.features) <= 2 else 440)
        self.drawn = thin(design.n, DRAWN)
        self.leaves = [number for number in nodes if 2 * number not in nodes]
        self.scans = self._scan_all()
        self.visits = [self._visit(1, shown=False)]
        for number in sorted(nodes):  # level by level, as the tree is grown
            if quiz and 2 * number in nodes and sum(visit.asking for visit in self.visits) < QUESTIONS:
                self.visits[len(self.visits) - (number == 1) :] = [
                    self._visit(number, shown=False, asking=True)
                ]
            self.visits.append(self._visit(number))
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
            found = scan(columns, Y, here, result.rules.minbucket, stops, drawn)
            scans[number] = replace(found, levels=levels)
            if number not in self.leaves:
                goes = result.tree.children(np.full(len(here), place), columns, here)
                rows |= {child: here[goes == result.places[child]] for child in (2 * number, 2 * number + 1)}
        return scans

    def _visit(self, number: int, shown: bool = True, asking: bool = False) -> Visit:
        node, split = self.scans[number], int(self.result.tree.feature[self.result.places[number]])
        ranked = sorted(
            range(len(node.cuts)), key=lambda j: (j != split, node.cuts[j].after.min(initial=np.inf))
        )
        most = max(4 if asking else 1, BUDGET // len(self.scans))
        return Visit(number, node, ranked[:most], split if shown and split >= 0 else None, asking)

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

    def stop(self, number: int) -> tuple[str, str]:
        """Why a leaf is not split: in a word or two, and in full."""
        rules, node, classes = self.result.rules, self.scans[number], self.result.design.classes
        if self.diagram.nodes[number].deviance == 0:
            return "pure", f"all of its rows have the same {'class' if classes else 'value'}"
        if node.n < rules.minsplit:
            return (
                f"n < {rules.minsplit}",
                f"it has {count(node.n, 'row')}, and a split needs minsplit = {rules.minsplit}",
            )
        if number.bit_length() > rules.maxdepth:
            return "maxdepth", f"it lies {count(rules.maxdepth, 'split')} deep, which is maxdepth"
        if not any(len(cuts.at) for cuts in node.cuts):
            return "no cut", f"no threshold leaves minbucket = {count(rules.minbucket, 'row')} on each side"
        price = rules.cp * self.diagram.nodes[1].deviance
        gain = node.before - min(cuts.after.min(initial=node.before) for cuts in node.cuts)
        cost = (
            f"the {num(price, 3)} that a split costs (cp = {num(rules.cp)} × the root's "
            f"{num(self.diagram.nodes[1].deviance)})"
        )
        if classes:
            return "gain < cp", f"splitting it would not correct more rows than {cost}"
        if gain > price:
            return (
                "gain < cp",
                (
                    f"its best cut would gain {num(gain, 3)}, "
                    f"but rpart's rule caps that by its parent's gain, below {cost}"
                ),
            )
        return (
            "gain < cp",
            (
                f"its best cut would remove {num(gain if gain > 1e-10 * node.before else 0, 3)} of "
                f"deviance, no more than {cost}"
            ),
        )

    def _says(self, visit: Visit) -> str:
        diagram, number, node = self.diagram, visit.number, visit.scan
        if visit.asking:
            return (
                f"Node {number} holds {count(node.n, 'row')}, with {self.views.measure} {num(node.before)}, "
                "and is about to split."
            )
        if visit.winner is None:
            share = f" ({node.mean.max():.0%} of its rows)" if self.result.design.classes else ""
            return (
                f"Node {number} stays a leaf that predicts {brief(diagram.value(number))}{share}: "
                f"{self.stop(number)[1]}."
            )
        left, right = (diagram.nodes[child] for child in (2 * number, 2 * number + 1))
        after = node.cuts[visit.winner].after.min()
        change = f"from {num(node.before)} to {num(after if after > 1e-12 * node.before else 0)}"
        weak = (
            diagram.nodes[number].deviance - left.deviance - right.deviance
            <= self.result.rules.cp * diagram.nodes[1].deviance
        )
        aside = " Alone it would not pay for itself; the splits below it do." * bool(weak)
        # The question is put as the panels put it, whichever side its "yes" is drawn on.
        places = self.result.places
        yes, no = sorted((left, right), key=lambda child: places[child.Index])
        return (
            f"Node {number} splits on {diagram.rule(yes.Index)} (yes for {count(yes.n, 'row')}, no for "
            f"{no.n:,}), the cut that lowers the {self.views.measure} most: {change}.{aside}"
        )

    @cached_property
    def sentences(self) -> list[str]:
        diagram, root = self.diagram, self.diagram.nodes[1]
        left = sum(diagram.nodes[number].deviance for number in self.leaves)
        leaves = count(len(self.leaves), "leaf", "leaves")
        if self.result.design.classes:
            first = f"its commonest class, {brief(diagram.value(1))}, and gets {root.deviance:,.0f} wrong"
            last = (
                f"get {left:,.0f} of the {root.n:,} rows wrong, where the root alone got {root.deviance:,.0f}"
            )
        else:
            first = (
                f"their mean, {diagram.value(1)}; "
                f"the squared errors add up to a deviance of {num(root.deviance)}"
            )
            last = f"have a deviance of {num(left)}, out of the root's {num(root.deviance)}"
        last = last if len(self.leaves) > 1 else "is the root itself"
        return [
            f"The root holds all {count(root.n, 'row')} and predicts {first}.",
            *map(self._says, self.visits[1:-1]),
            f"The tree is finished: its {leaves} {last}.",
        ]

    @cached_property
    def questions(self) -> list[Question]:
        return [self._question(step, visit) for step, visit in enumerate(self.visits) if visit.asking]

    def _question(self, step: int, visit: Visit) -> Question:
        node, winner, measure = visit.scan, visit.open[0], self.views.measure
        best, answer = (
            node.cuts[winner].after.min(),
            self.views.question(node, winner, node.cuts[winner].best),
        )
        guesses: list[Guess] = []
        first = {}
        for j in visit.open:
            first[j] = len(guesses)
            for k, after in enumerate(node.cuts[j].after.tolist()):
                right = after - best <= 1e-10 * node.before
                verdict = (
                    f"That leaves the {measure} at {num(after)}, "
                    f"which is {num(after - best, 3)} more than the best cut, {answer}."
                )
                verdict = f"No cut leaves a lower {measure} than {num(after)}." if right else verdict
                guesses.append(Guess(self.views.question(node, j, k), right, after - best, verdict))
        asked = Question(
            step, f"Where does node {visit.number} split? Choose a feature, then drag the threshold.", guesses
        )
        features = sorted(visit.open)
        picks = (
            by("cut", [asked.commit(first[j] + k) for k in range(len(node.cuts[j].at))] or [None])
            for j in features
        )
        return replace(asked, pick=by("feature", picks, [0, *features[1:]]))
