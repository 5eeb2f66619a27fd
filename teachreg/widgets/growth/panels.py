"""TreeGrowth's panels: the tree, each feature's cuts, the node's rows, and the tree's prediction."""

from collections.abc import Sequence
from functools import cached_property, partial

from ...language.messages import say
from ...models.tree import DecisionTree
from ...scene.markup import Markup, by, during, el, live
from ...scene.panels import Panel, panel, picture
from ..trees.diagram import Diagram
from ..trees.regions import can_be_mapped, prediction_panel
from . import curves
from .narration import Narration
from .observation import Observation, journey
from .quiz import questions
from .rows import HEIGHT, RowsView
from .steps import Steps, Visit


def drawing(caption: Markup, width: int, height: int, *marks: Markup) -> Panel:
    return panel(say("Rows"), picture(width, height, *marks), caption=caption)


class Growth:
    """All that is drawn of one tree. Only the first panel depends on the observation, so the rest is kept."""

    def __init__(
        self, result: DecisionTree, quiz: bool, switchable: bool, movable: bool, picking: bool
    ) -> None:
        self.switchable, self.movable, self.picking = switchable, movable, picking
        self.steps, self.diagram = Steps(result, quiz), Diagram(result)
        self.classes, self.mapped = bool(result.design.classes), can_be_mapped(result.design)
        self.width = 350
        self.rows = RowsView(result.design, self.width)
        self.narration = Narration(self.steps, self.diagram)
        self.sentences = by("step", self.narration.sentences())
        self.readings = self.steps.each(self.narration.readings)
        self.questions = questions(self.steps, self.classes)

    def tree_panel(self, observation: Observation) -> Panel:
        steps, diagram, path = self.steps, self.diagram, observation.path
        if path:
            caption: Markup = el("span.yours", journey(observation, diagram, steps))
        elif self.classes:
            caption = say(
                "The tree. A box shows its node's number, commonest class, rows, errors and class shares."
            )
        else:
            caption = say("The tree. A box shows its node's number, mean, rows (n) and deviance.")
        lit = [steps.once_split(k // 2, el("path.line.thick.yours", d=diagram.edge(k))) for k in path[1:]]
        rings = [steps.once_split(k // 2, diagram.outline(k, "yours")) for k in path]
        reasons = [
            during(steps.turn[k], None, diagram.below(k, reason.label, "small.muted"))
            for k, reason in self.narration.reasons.items()
        ]
        outlines = [diagram.outline(visit.node.number, "data.glide", follow=True) for visit in steps.visits]
        current = by("step", [*outlines[:-1], el("g", outlines[-1], opacity=0)])  # the view ends on the root
        skeleton = diagram.skeleton()
        if steps.asked:  # the places of the nodes to come would tell how the tree goes on
            skeleton = during(steps.asked[-1] + 1, None, skeleton)
        over = el("g", *reasons, el("g", *rings), current)
        return diagram.panel(caption, steps.once_split, skeleton, el("g", *lit), over)

    @cached_property
    def other_panels(self) -> Sequence[Panel | None]:
        visits = self.steps.visits
        captions = by("step", (curves.caption(visit.node, self.classes) for visit in visits))
        return [
            drawing(captions, self.width, HEIGHT, by("step", map(self._curves, visits))),
            self._rows_panel(),
            prediction_panel(self.diagram, self.rows.drawn, self.steps.while_leaf) if self.mapped else None,
        ]

    def _curves(self, visit: Visit) -> Markup:
        if not visit.node.searched:
            return curves.not_searched(self.narration.reasons[visit.node.number].sentence, self.width)
        return curves.curves(visit, visit.open if self.switchable else [visit.first_feature], self.width)

    def _rows_panel(self) -> Panel:
        steps, rows = self.steps, self.rows
        used = {j for visit in steps.visits for j in visit.open}
        return drawing(
            el("span.error", self.readings),
            self.width,
            HEIGHT,
            by("feature", (rows.backdrop(j) if j in used else None for j in range(max(used) + 1))),
            steps.each(rows.planes) if self.picking else None,
            steps.each(partial(rows.marks, movable=self.movable)),
            el("circle.line.yours", r=6, transform=live("row", "translate(-99 -99)")),
        )
