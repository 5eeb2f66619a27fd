"""A tree drawn as boxes and branches, shared by TreeGrowth and TreePruning."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...data.checks import at_most
from ...data.design import Design
from ...language.messages import commas, message, n_rows, say
from ...language.numbers import num, to_scale
from ...language.width import width_of
from ...models.folds import FoldsOption
from ...models.tree import DecisionTree, fit_tree
from ...models.tree_conditions import leading_to
from ...models.tree_inputs import GrowthRules
from ...scene.controls import menu
from ...scene.lettering import label, tag
from ...scene.markup import Markup, el
from ...scene.panels import Panel, panel, pannable
from .conditions import comparison

MAX_NODES = 601
TOO_MANY_NODES = message(
    "{count:,} nodes or more is over the limit of {limit:,}. "
    "Raise cp, lower maxdepth, or use decision_tree()."
)
MANY_ROWS, TOP = 20_000, 9  # with so many rows, this many levels are enough to refuse a tree, and far quicker


def zoom_menu() -> Markup:
    return menu(say("Zoom"), "zoom", [say("Readable"), say("Whole tree"), "150%", "200%"])


def drawable_tree(
    design: Design, options: GrowthRules, folds: FoldsOption | None = None, seed: int = 0
) -> DecisionTree:
    """Fit a tree, refusing one with too many nodes to draw."""
    rules = options.rules()
    trials = [rules]
    if design.n > MANY_ROWS and rules.cp < 2 / MAX_NODES and rules.maxdepth > TOP:
        trials.insert(0, replace(rules, maxdepth=TOP))
    for trial in trials:
        tree = fit_tree(design, trial)
        at_most(len(tree.places), MAX_NODES, TOO_MANY_NODES)
    return tree if folds is None else fit_tree(design, rules, folds, seed)


def columns_of(numbers: list[int]) -> dict[int, float]:
    """Each node's place across the page: a parent midway over its children, branches as close as they fit."""
    present, offset = set(numbers), {1: 0.0}

    def outline(number: int) -> list[tuple[float, float]]:
        """The branch's leftmost and rightmost node at each depth, measured from its top."""
        if 2 * number not in present:
            return [(0, 0)]
        left, right = outline(2 * number), outline(2 * number + 1)
        half = max(a[1] - b[0] + 1 for a, b in zip(left, right, strict=False)) / 2
        offset[2 * number], offset[2 * number + 1] = -half, half
        left, right = (
            [(a + shift, b + shift) for a, b in side] for side, shift in ((left, -half), (right, half))
        )
        shared = [(a[0], b[1]) for a, b in zip(left, right, strict=False)]
        return [(0, 0), *shared, *left[len(shared) :], *right[len(shared) :]]

    outline(1)
    for number in sorted(numbers)[1:]:
        offset[number] += offset[number // 2]
    least = min(offset.values())
    return {number: x - least for number, x in offset.items()}


class Diagram:
    def __init__(self, result: DecisionTree, width: int = 350) -> None:
        self.result, self.design, self.panel_width = result, result.design, width
        self.nodes: dict[int, Any] = {node.Index: node for node in result.nodes.itertuples()}
        self.spread = float(self.design.target.x.std()) or abs(self.design.target.x[0])
        column = columns_of(list(self.nodes))
        across = max(column.values()) + 1
        needed = max(width_of(f"{node.Index} {self.value(node.Index)}", 12) for node in self.nodes.values())
        needed = max(needed, *(width_of(line, 11) for number in self.nodes for line in self._facts(number)))
        self.unit = float(np.clip((width - 8) / across, min(needed, 130) + 10, 170))
        one_line = max(width_of(" · ".join(self._facts(number)), 11) for number in self.nodes) + 12
        self.wide = one_line <= self.unit - 6
        self.box = (
            max(one_line, needed + 12) if self.wide else min(self.unit - 5, needed + 16),
            33 if self.wide else 44,
        )
        self.width = max(width, round(across * self.unit) + 8)
        margin = (self.width - (across - 1) * self.unit) / 2
        self.x = {number: margin + x * self.unit for number, x in column.items()}
        self.y = {number: 5 + (number.bit_length() - 1) * (self.box[1] + 38) for number in column}
        self.height = max(self.y.values()) + self.box[1] + 20

    def value(self, number: int) -> str:
        """What the node predicts."""
        if self.design.classes:
            return self.design.classes[self._shares(number).argmax()]
        value = self.nodes[number].value
        if 0 < abs(value) < self.spread / 10:  # a skewed target's small means would all read 0
            return num(value, 2)
        return to_scale(self.spread, 3)(value)

    def _shares(self, number: int) -> np.ndarray:
        return self.result.tree.mean[self.result.places[number]]

    def _facts(self, number: int) -> list[str]:
        node = self.nodes[number]
        rows = f"n {node.n:,}"
        if self.design.classes:
            return [rows, say("{wrong:,.0f} wrong", wrong=node.deviance)]
        return [rows, say("dev {deviance}", deviance=num(node.deviance, 3))]

    def _room(self, number: int) -> float:
        """The width that a label centred on this node can take without meeting its neighbours'."""
        level = [x for other, x in self.x.items() if other != number and self.y[other] == self.y[number]]
        x = self.x[number]
        return min(2 * x, 2 * (self.width - x), 260, *(abs(other - x) for other in level)) - 5

    def card(self, number: int) -> Markup:
        w, h = self.box
        facts = [" · ".join(self._facts(number))] if self.wide else self._facts(number)
        name = str(number) if number < 10_000 else f"…{number % 100:02}"
        return el(
            "g",
            el("title", self._tooltip(number)),
            el("rect.card", x=-w / 2, width=w, height=h, rx=5),
            *self._tint(number),
            label(name, -w / 2 + 4, 13, "small", "start"),
            label(self.value(number), w / 2 - 4, 13.5, "strong", "end", w - 9 - width_of(name, 11)),
            *(label(fact, 0, 26 + 11.5 * k, "small", room=w - 2) for k, fact in enumerate(facts)),
            transform=self.place(number),
            data_link=f"node{number}",
        )

    def _tint(self, number: int) -> list[Markup]:
        """A wash as deep as the mean is high, or a bar of the classes' shares."""
        (w, h), shares = self.box, self._shares(number)
        if not self.design.classes:
            opacity = round(0.45 * self.warmth(number), 2)
            return [el("rect.fill.model", x=-w / 2, width=w, height=h, rx=5, opacity=opacity)]
        edges = -w / 2 + 2 + (w - 4) * np.cumsum([0, *shares])
        return [
            el(f"rect.fill.c{k % 8}", x=edges[k], y=h - 4, width=edges[k + 1] - edges[k], height=3.5)
            for k in np.flatnonzero(shares)
        ]

    def _tooltip(self, number: int) -> str:
        node = self.nodes[number]
        blanks = {"node": number, "rule": node.rule if number > 1 else say("root"), "rows": n_rows(node.n)}
        if self.design.classes:
            shares = zip(self.design.classes, self._shares(number), strict=True)
            counts = commas(f"{share * node.n:,.0f} {kind}" for kind, share in shares if share)
            return say("Node {node}: {rule}; {rows}, {counts}", counts=counts, **blanks)
        return say(
            "Node {node}: {rule}; {rows}, mean {mean}, deviance {deviance}",
            mean=num(node.value, 7),
            deviance=num(node.deviance, 7),
            **blanks,
        )

    def warmth(self, number: int) -> float:
        """Where the node's mean lies between the tree's lowest, 0, and its highest, 1."""
        low, high = self._extremes
        return (self.nodes[number].value - low) / (high - low or 1)

    @cached_property
    def _extremes(self) -> tuple[float, float]:
        values = [node.value for node in self.nodes.values()]
        return min(values), max(values)

    def place(self, number: int) -> str:
        return f"translate({self.x[number]:.1f} {self.y[number]})"

    def edge(self, number: int) -> str:
        """The path from a node's parent down to it."""
        return (
            f"M{self.x[number // 2]:.1f} "
            f"{self.y[number // 2] + self.box[1]}v11H{self.x[number]:.1f}V{self.y[number]}"
        )

    def fork(self, number: int) -> Markup:
        """The question that a node asks, and the branch for each answer."""
        conditions = {child: leading_to(self.result, child) for child in (2 * number, 2 * number + 1)}
        answers = []
        for child, sibling in zip(conditions, reversed(conditions), strict=True):
            (sign, own), (_, other) = comparison(conditions[child]), comparison(conditions[sibling])
            text, room = f"{sign} {own}", self._room(child)
            if sign == "=" and len(other) < len(own) and width_of(text, 11) > room:
                text = f"≠ {other}"  # a list of categories that has no room is told by its opposite
            answers.append(tag(text, self.x[child], self.y[child] - 7, "small", room))
        name = conditions[2 * number].feature.name
        look = "strong" if width_of(name, 12.9) < self._room(number) else "small.strong"
        return el("g", self.below(number, name, look), *answers)

    def skeleton(self) -> Markup:
        """Faint places for the nodes that are still to come."""
        w, h = self.box
        boxes = "".join(
            f"M{self.x[k] - w / 2 + 1:.1f} {self.y[k] + 1}h{w - 2:.1f}v{h - 2}h{2 - w:.1f}z"
            for k in self.nodes
        )
        return el(
            "g", el("path.grid", d="".join(map(self.edge, sorted(self.nodes)[1:]))), el("path.shade", d=boxes)
        )

    def branches(self, number: int) -> Markup:
        return el("path.line.thin.baseline", d=self.edge(2 * number) + self.edge(2 * number + 1))

    def below(self, number: int, text: str, look: str) -> Markup:
        return tag(text, self.x[number], self.y[number] + self.box[1] + 15, look, self._room(number))

    def outline(self, number: int, look: str, follow: bool = False) -> Markup:
        w, h = self.box
        frame = {"x": -w / 2 - 1, "y": -1, "width": w + 2, "height": h + 2, "rx": 6}
        rectangle = f"rect.line.{look}"
        return el(rectangle, **frame, transform=self.place(number), data_follow="" if follow else None)

    def panel(
        self,
        caption: Markup,
        show: Callable[[int, Markup], Markup],
        behind: Markup = None,
        under: Markup = None,
        over: Markup = None,
    ) -> Panel:
        """`show(number, marks)` says when the branches and children of a node are there."""
        inner = [number for number in sorted(self.nodes) if 2 * number in self.nodes]
        lines = [show(k, el("g.appear", self.branches(k))) for k in inner]
        boxes = [show(k, el("g.appear", self.fork(k), self.card(2 * k), self.card(2 * k + 1))) for k in inner]
        marks = [behind, *lines, under, self.card(1), *boxes, over]
        picture = pannable(say("The tree"), self.width, self.height, *marks, zooms=(1, 0, 1.5, 2))
        return panel(say("The tree"), picture, caption=caption)
