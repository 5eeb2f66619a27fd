"""A tree's boxes and branches, from which both `plot` and the widgets make their pictures."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np

from ..language.messages import commas, n_rows, say
from ..language.numbers import num, to_scale
from ..language.width import width_of
from ..scene.lettering import BOLD, SMALL, label
from ..scene.markup import Markup, el
from ..scene.panels import WIDE
from .tree import DecisionTree
from .tree_conditions import Condition, leading_to

MAX_NODES = 601

# From the top down, in pixels: a node's answer, its card, its question, and then the branches to the next
# level. Branches keep to that strip, so they cross no words.
ANSWER, CARD, QUESTION = 13, 28, 15
SHORTEST_DROP, LONGEST_DROP = 20, 56
HEIGHT = 255  # a shallow tree's branches grow longer to fill it
LEAST_UNIT, MOST_NEEDED, MOST_UNIT = 55, 110, 150  # from one card to the next
ALL_ROWS = 13  # the width of a branch that would carry every row


def comparison(condition: Condition) -> tuple[str, str]:
    """The sign and the value, as ("≥", "2764.5")."""
    feature, threshold = condition.feature, condition.threshold
    if threshold and not feature.levels:
        return "≥" if condition.above else "<", threshold.shown(feature)
    if threshold and len(feature.levels) > 2:  # ordered categories read best as "≤ M"
        return ">" if condition.above else "≤", feature.labels[int(threshold.at)]
    return "=", ", ".join(feature.labels[k] for k in condition.levels)


def columns_of(numbers: list[int]) -> dict[int, float]:
    """Each node's place across the page: a parent midway over its children, branches as close as they fit."""
    present, offset = set(numbers), {1: 0.0}

    def outline(number: int) -> list[tuple[float, float]]:
        """The branch's leftmost and rightmost node at each depth, measured from its top."""
        if 2 * number not in present:
            return [(0, 0), (0, 0)]  # the room under a leaf is its own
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


class Drawing:
    """It is at least `width` wide. Given `numbers`, it holds those nodes, and tells nothing of the rest."""

    def __init__(
        self, result: DecisionTree, width: int = WIDE, numbers: Collection[int] | None = None
    ) -> None:
        self.result, self.design = result, result.design
        self.nodes: dict[int, Any] = {
            node.Index: node for node in result.nodes.itertuples() if numbers is None or node.Index in numbers
        }
        self.spread = float(self.design.target.x.std()) or abs(self.design.target.x[0])
        self._conditions = {number: leading_to(result, number) for number in self.nodes if number > 1}
        column = columns_of(list(self.nodes))
        across = max(column.values()) + 1
        least = float(np.clip(max(map(self._needs, self.nodes)), LEAST_UNIT, MOST_NEEDED))
        self.unit = float(np.clip((width - 2) / across, least, MOST_UNIT))
        with_errors = max(width_of(self._facts(number, True), SMALL) for number in self.nodes) + 8
        self._roomy = with_errors <= self.unit - 4
        self.box = (max(with_errors, least) if self._roomy else min(self.unit - 4, least + 8), CARD)
        self.width = max(width, round(across * self.unit) + 2)
        margin = (self.width - (across - 1) * self.unit) / 2
        self.x = {number: margin + x * self.unit for number, x in column.items()}
        depth, words = max(self.nodes).bit_length() - 1, ANSWER + CARD + QUESTION
        drop = int(np.clip((HEIGHT - words) / max(depth, 1) - words, SHORTEST_DROP, LONGEST_DROP))
        self.y = {number: 3 + (number.bit_length() - 1) * (words + drop) for number in column}
        self.height = max(HEIGHT, max(self.y.values()) + CARD + QUESTION + 2)

    def _needs(self, number: int) -> float:
        """The width that shows a node's words whole. A list of categories may have to be shortened."""
        lines = [width_of(_name(number), SMALL) + BOLD * width_of(self.value(number)) + 6]
        lines.append(width_of(_name(number) + self._facts(number, False), SMALL) + 10)
        if number > 1 and self._conditions[number].threshold:
            lines.append(width_of(" ".join(comparison(self._conditions[number])), SMALL))
        return math.ceil(max(lines)) + 3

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

    def _facts(self, number: int, with_errors: bool) -> str:
        node = self.nodes[number]
        if not with_errors:
            return f"n {node.n:,}"
        if self.design.classes:
            return say("n {rows:,} · {wrong:,.0f} wrong", rows=node.n, wrong=node.deviance)
        return say("n {rows:,} · dev {deviance}", rows=node.n, deviance=num(node.deviance, 3))

    def _room(self, number: int) -> float:
        """The width that a label centred on this node can take without meeting its neighbours'."""
        level = [x for other, x in self.x.items() if other != number and self.y[other] == self.y[number]]
        x = self.x[number]
        return min(2 * x, 2 * (self.width - x), 260, *(abs(other - x) for other in level)) - 2

    def card(self, number: int) -> Markup:
        w, h = self.box
        name = _name(number)
        name_y = 12 if self._roomy else 23.5  # in a narrow box it would run into the value, as one number
        return el(
            "g.glide",
            el("title", self._tooltip(number)),
            el("rect.card", x=-w / 2, width=w, height=h, rx=5),
            *self._tint(number),
            label(name, -w / 2 + 3, name_y, "small", "start"),
            label(self.value(number), w / 2 - 3, 12, "strong", "end", w - 5 - width_of(name, SMALL)),
            label(self._facts(number, self._roomy), w / 2 - 3, 23.5, "small", "end", w - 2),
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
            el(f"rect.fill.c{k % 8}", x=edges[k], y=h - 2.5, width=edges[k + 1] - edges[k], height=3)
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
        """How high the node's mean is, from 0 to 1."""
        return self.warmth_of(self.nodes[number].value)

    def warmth_of(self, value: float) -> float:
        low, high = self._extremes
        return min(max((value - low) / (high - low or 1), 0), 1)

    @cached_property
    def _extremes(self) -> tuple[float, float]:
        """The target's range, within two standard deviations of its mean, so that outliers do not set it."""
        y = self.design.target.x
        return float(max(y.min(), y.mean() - 2 * self.spread)), float(
            min(y.max(), y.mean() + 2 * self.spread)
        )

    def place(self, number: int) -> str:
        return f"translate({self.x[number]:.1f} {self.y[number]})"

    def band(self, number: int) -> float:
        """The width of the branch to a node, in proportion to its rows. The thinnest still shows."""
        return max(ALL_ROWS * self.nodes[number].n / self.design.n, 1)

    def edge(self, number: int) -> str:
        """The path from a node's parent down to it. Two siblings' branches leave side by side."""
        parent, aside = number // 2, self.band(number ^ 1) / 2
        start = self.x[parent] + (aside if number % 2 else -aside)
        top, bottom = self.y[parent] + CARD + QUESTION, self.y[number] - ANSWER
        end, middle = self.x[number], (top + bottom) / 2
        return f"M{start:.1f} {top}C{start:.1f} {middle} {end:.1f} {middle} {end:.1f} {bottom}"

    def fork(self, number: int) -> Markup:
        """The feature that a node asks about, and the answer that leads to each child."""
        answers = []
        for child in (2 * number, 2 * number + 1):
            (sign, own), (_, other) = (comparison(self._conditions[k]) for k in (child, child ^ 1))
            text, room = f"{sign} {own}", self._room(child)
            if sign == "=" and len(other) < len(own) and width_of(text, SMALL) > room:
                text = f"≠ {other}"  # a list of categories that has no room is told by its opposite
            answers.append(label(text, 0, -3.5, "small.glide", room=room, transform=self.place(child)))
        return el(
            "g", self.below(number, self._conditions[2 * number].feature.name, "small.strong"), *answers
        )

    def branches(self, number: int) -> list[Markup]:
        return [
            el("path.branch.glide", d=self.edge(child), stroke_width=self.band(child))
            for child in (2 * number, 2 * number + 1)
        ]

    def below(self, number: int, text: str, look: str) -> Markup:
        return label(
            text, 0, CARD + 12, f"{look}.glide", room=self._room(number), transform=self.place(number)
        )


def _name(number: int) -> str:
    return str(number) if number < 10_000 else f"…{number % 100:02}"
