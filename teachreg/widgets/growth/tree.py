"""TreeGrowth's main picture: the tree so far, its rows, why its leaves stop, and an observation's path."""

from collections.abc import Mapping, Sequence

from ...models.tree_drawing import CARD, QUESTION
from ...scene.markup import Markup, by, during, el
from ..trees.diagram import Diagram
from .flow import Flow, sample
from .steps import Steps
from .stops import Reason

WIDEST_SIGHT = 90  # pixels to each side of a node, which a phone's box can show


class TreeView:
    def __init__(self, steps: Steps, whole: Diagram, width: int, reasons: Mapping[int, Reason]) -> None:
        self.steps, self.whole, self.reasons = steps, whole, reasons
        self.rows = sample(whole.design)
        # Until a quiz's last answer, the nodes are laid out as if there were no more to come.
        diagrams = [Diagram(whole.result, width, steps.shown_at(step)) for step in steps.asked]
        self._flows = [Flow(steps, diagram, self.rows) for diagram in (*diagrams, whole)]
        self._starts = [0, *(step + 1 for step in steps.asked)]

    def picture(self, path: Sequence[int]) -> Markup:
        return by("step", (self._picture(flow, path) for flow in self._flows), self._starts)

    def _picture(self, flow: Flow, whole_path: Sequence[int]) -> Markup:
        steps, diagram = self.steps, flow.diagram
        path = [k for k in whole_path if k in diagram.nodes]
        lit = [steps.once_split(k // 2, el("path.line.yours.glide", d=diagram.edge(k))) for k in path[1:]]
        rings = [steps.once_split(k // 2, diagram.outline(k, "yours.glide")) for k in path]
        reasons = [
            during(steps.turn[k], None, diagram.below(k, reason.label, "small.muted"))
            for k, reason in self.reasons.items()
            if k in diagram.nodes
        ]
        visited = [visit.node.number for visit in steps.visits[:-1]]
        current = [_current(diagram, k) if k in diagram.nodes else None for k in visited]
        end = el("g", None, _in_sight(diagram, path[-1] if path else 1))
        return diagram.picture(
            None if steps.opening else steps.once_split,
            behind=diagram.skeleton() if diagram is self.whole else None,
            under=el("g", el("g", *lit), flow.dots()),
            over=el("g", el("g", *reasons), el("g", *rings), by("step", [*current, end])),
            reaching=flow.bottom,
        )


def _current(diagram: Diagram, number: int) -> Markup:
    return el("g", diagram.outline(number, "data.glide"), _in_sight(diagram, number))


def _in_sight(diagram: Diagram, number: int) -> Markup:
    """An unseen box that a large tree pans to: around a node, and its children if it has any."""
    last = 2 * number + 1 if 2 * number in diagram.nodes else number
    x, y = diagram.x[number], diagram.y[number]
    half = min(diagram.x[last] - x, WIDEST_SIGHT) + diagram.box[0] / 2
    height = diagram.y[last] - y + CARD + QUESTION
    return el("rect", x=x - half, y=y, width=2 * half, height=height, fill="none", data_follow="")
