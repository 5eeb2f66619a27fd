"""Some of the rows as dots, which rest under the leaves and flow down the branches when a leaf splits."""

import numpy as np

from ...data.design import Design
from ...models.tree_drawing import CARD, QUESTION
from ...scene.markup import Markup, by, el
from ..trees.diagram import Diagram
from .steps import Steps

DOTS = 120
PITCH, RADIUS = 4.4, 1.9  # in pixels
MOST_ACROSS = 20  # dots in a line of a pile
STREAM = 600  # milliseconds from the first dot's leaving to the last's


def sample(design: Design) -> np.ndarray:
    """Rows at even steps through the sorted target, the highest first. The tree has no say in them."""
    order = np.argsort(-design.target.x, kind="stable")
    count = min(DOTS, design.n)
    return order[((np.arange(count) + 0.5) * design.n / count).astype(int)]


class Flow:
    def __init__(self, steps: Steps, diagram: Diagram, rows: np.ndarray) -> None:
        self.steps, self.diagram, self.rows = steps, diagram, rows
        # For each dot, the (step, x, y) of every place in which it rests.
        self._rests: list[list[tuple[int, float, float]]] = [[] for _ in rows]
        self._pile(1, np.arange(len(rows)), 0)
        self.bottom = round(max(y for rests in self._rests for _, _, y in rests) + PITCH)

    def _pile(self, number: int, dots: np.ndarray, step: int) -> None:
        """Heap the dots that reach a node at this step, and send them on to its children."""
        diagram, node = self.diagram, self.steps.search.nodes[number]
        across = min(int((diagram.unit - 5) / PITCH), MOST_ACROSS, len(dots))
        x, y = diagram.x[number], diagram.y[number]
        for k, dot in enumerate(dots):
            line, column = divmod(k, across)
            place = x + (column - (across - 1) / 2) * PITCH, y + CARD + QUESTION + (line + 0.8) * PITCH
            self._rests[dot].append((step, *place))
        if node.split and 2 * number in diagram.nodes:
            reached, turn = (
                node.split.reached[node.rows.searchsorted(self.rows[dots])],
                self.steps.turn[number],
            )
            for child in (2 * number, 2 * number + 1):
                self._pile(child, dots[reached == child], turn)
            for dot in dots[reached == number]:  # a row that goes to neither side stays, inside the card
                self._rests[dot].append((turn, x, y + CARD / 2))

    def dots(self) -> Markup:
        return el("g", *map(self._dot, range(len(self.rows))), aria_hidden="true")

    def _dot(self, k: int) -> Markup:
        rests = self._rests[k][:1] if self.steps.opening else self._rests[k]
        design, (steps, xs, ys) = self.diagram.design, zip(*rests, strict=True)
        value = float(design.target.x[self.rows[k]])
        return el(
            f"circle.fill.flow.c{int(value) % 8}" if design.classes else "circle.fill.flow.model",
            r=RADIUS,
            cx=by("step", (round(x, 1) for x in xs), steps),
            cy=by("step", (round(y, 1) for y in ys), steps),
            fill_opacity=None if design.classes else 0.2 + 0.8 * self.diagram.warmth_of(value),
            style=f"--wait:{k * 233 % STREAM}ms",  # 233 ÷ 600 is near a golden section, which mixes them well
        )
