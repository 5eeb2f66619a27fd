"""What TreeGrowth says at each step: why a node splits or stops, and where an observation goes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...language.numbers import count, num
from ...language.width import brief
from ...scene.markup import Markup, by
from .panels import ROUNDING
from .steps import Growth, Visit


def apart(a: float, b: float, digits: int) -> tuple[str, str]:
    """Two numbers, with the digits that it takes to see that they differ."""
    digits = next((more for more in range(digits, 17) if num(a, more) != num(b, more)), digits)
    return num(a, digits), num(b, digits)


class Narration:
    def __init__(self, growth: Growth) -> None:
        self.growth, self.diagram, self.nodes = growth, growth.diagram, growth.diagram.nodes
        self.rules, self.classes = growth.result.rules, growth.result.design.classes
        self.price = self.rules.cp * self.nodes[1].deviance  # of one split
        self.stops = {number: self._stop(number) for number in growth.leaves}

    @cached_property
    def sentences(self) -> list[str]:
        return [self._start(), *map(self._visit, self.growth.visits[1:-1]), self._end()]

    def _start(self) -> str:
        root, value = self.nodes[1], brief(self.diagram.value(1))
        if self.classes:
            return (
                f"The root holds all {count(root.n, 'row')} and predicts its commonest class, {value}, "
                f"and gets {root.deviance:,.0f} wrong."
            )
        return (
            f"The root holds all {count(root.n, 'row')} and predicts their mean, {value}; "
            f"the squared errors add up to a deviance of {num(root.deviance)}."
        )

    def _end(self) -> str:
        root, leaves = self.nodes[1], self.growth.leaves
        left = sum(self.nodes[number].deviance for number in leaves)
        if len(leaves) == 1:
            return "The tree is finished: its 1 leaf is the root itself."
        if self.classes:
            return (
                f"The tree is finished: its {len(leaves)} leaves get {left:,.0f} of the {root.n:,} rows "
                f"wrong, where the root alone got {root.deviance:,.0f}."
            )
        after, before = apart(left, root.deviance, 4)
        return (
            f"The tree is finished: its {len(leaves)} leaves have a deviance of {after}, "
            f"out of the root's {before}."
        )

    def _visit(self, visit: Visit) -> str:
        if visit.asking:
            return (
                f"Node {visit.number} holds {count(visit.scan.n, 'row')}, with {self.growth.views.measure} "
                f"{num(visit.scan.before)}, and is about to split."
            )
        return self._leaf(visit) if visit.winner is None else self._split(visit, visit.winner)

    def _split(self, visit: Visit, winner: int) -> str:
        number, places = visit.number, self.growth.result.places
        # The question is put as the panels put it, whichever side its "yes" is drawn on.
        yes, no = (
            self.nodes[child] for child in sorted((2 * number, 2 * number + 1), key=places.__getitem__)
        )
        left = yes.deviance + no.deviance
        before, after = apart(
            visit.scan.before, visit.scan.cuts[winner].after.min() if self.classes else left, 4
        )
        said = (
            f"Node {number} splits on {self.diagram.rule(yes.Index)} (yes for {count(yes.n, 'row')}, no for "
            f"{no.n:,}), the allowed cut that lowers the {self.growth.views.measure} most: "
            f"from {before} to {after}."
        )
        if self.nodes[number].deviance - left <= self.price:
            return f"{said} Alone it would not pay for itself; the splits below it do."
        return said

    def _leaf(self, visit: Visit) -> str:
        node, value = self.nodes[visit.number], brief(self.diagram.value(visit.number))
        reason = self.stops[visit.number][1]
        if self.classes:
            return (
                f"Node {visit.number} stays a leaf that predicts {value} "
                f"(right for {node.n - node.deviance:,.0f} of {node.n:,}): {reason}."
            )
        return f"Node {visit.number} stays a leaf that predicts {value}: {reason}."

    def _stop(self, number: int) -> tuple[str, str]:
        """Why a leaf is not split: in a word or two, and in full."""
        rules, node = self.rules, self.growth.scans[number]
        if self.nodes[number].deviance == 0:
            if self.classes:
                return "pure", "all of its rows have the same class"
            return "pure", "all of its rows have the same value"
        if node.n < rules.minsplit:
            return (
                f"n < {rules.minsplit}",
                f"it has {count(node.n, 'row')}, and a split needs minsplit = {rules.minsplit}",
            )
        if number.bit_length() > rules.maxdepth:
            return "maxdepth", f"it lies {count(rules.maxdepth, 'split')} deep, which is maxdepth"
        if not any(len(cuts.at) for cuts in node.cuts):
            return "no cut", f"no threshold leaves minbucket = {count(rules.minbucket, 'row')} on each side"
        return self._not_worth_it(number)

    def _not_worth_it(self, number: int) -> tuple[str, str]:
        gain = self._best_gain(number)
        skipped = gain > self.price * (1 + ROUNDING)
        gained, price = apart(gain, self.price, 3) if skipped else (num(gain, 3), num(self.price, 3))
        if self.classes:
            would = f"its best cut would correct {count(round(gain), 'row')}"
        else:
            would = f"its best cut would remove {gained} of deviance"
        if skipped:
            return "skipped", (
                f"{would}, more than the {price} that a split costs, but rpart skips it, "
                "as the splits above it have left this branch too little to pay with"
            )
        return "gain ≤ cp", (
            f"{would}, no more than the {price} that a split costs "
            f"(cp = {num(self.rules.cp)} × the root's {num(self.nodes[1].deviance)})"
        )

    def _best_gain(self, number: int) -> float:
        """What a leaf's best cut would remove: deviance, or misclassified rows."""
        node = self.growth.scans[number]
        least = min(cuts.after.min(initial=np.inf) for cuts in node.cuts)
        if node.before - least <= ROUNDING * node.before:
            return 0
        if not self.classes:
            return node.before - least
        tied = least + ROUNDING * node.before  # a tie goes to the first feature
        cuts = next(cuts for cuts in node.cuts if cuts.after.min(initial=np.inf) <= tied)
        sizes = np.array([cuts.n_below[cuts.best], node.n - cuts.n_below[cuts.best]])
        wrong = node.n - sizes @ cuts.means[:, cuts.best].max(axis=1)
        return round(self.nodes[number].deviance - wrong)

    def journey(self, path: Sequence[int], values: Sequence[float]) -> Markup:
        """Where an observation with these values goes. A quiz tells only of the splits shown so far."""
        rules = [self.diagram.rule(number, values) for number in path[1:]]

        def route(depth: int) -> str:
            return "; ".join(rules[:depth]) if depth <= 4 else "… " + "; ".join(rules[depth - 4 : depth])

        leaf, turn = path[-1], self.growth.turn
        arrived = (
            f"Your observation is predicted as {brief(self.diagram.value(leaf))}, in leaf {leaf}: "
            f"{route(len(rules)) or 'no question'}."
        )
        if not self.growth.asked:
            return arrived
        on_its_way = [
            f"Your observation has reached node {number} so far: {route(depth)}."
            for depth, number in enumerate(path[1:], 1)
        ]
        told = ["Your observation starts at the root.", *on_its_way, arrived]
        return by("step", told, [0, *(turn[number] for number in path)])
