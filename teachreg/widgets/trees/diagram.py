"""A tree that grows or folds step by step, shared by TreeGrowth and TreePruning."""

from collections.abc import Callable
from dataclasses import replace

from ...data.checks import at_most
from ...data.design import Design
from ...language.messages import message, say
from ...models.tree import DecisionTree, fit_tree
from ...models.tree_drawing import MAX_NODES, Drawing
from ...models.tree_inputs import GrowthRules
from ...scene.controls import menu
from ...scene.markup import Element, Markup, el
from ...scene.panels import Panel, panel, pannable

TOO_MANY_NODES = message(
    "{count:,} nodes or more is over the limit of {limit:,}. "
    "Raise cp, lower maxdepth, or use decision_tree()."
)
MANY_ROWS, TOP = 20_000, 9  # with so many rows, this many levels are enough to refuse a tree, and far quicker
ZOOMS = (1, 0, 1.5, 2)


def zoom_menu() -> Markup:
    return menu(say("Zoom"), "zoom", [say("Readable"), say("Whole tree"), "150%", "200%"])


def drawable_tree(design: Design, options: GrowthRules) -> DecisionTree:
    """Fit a tree, refusing one with too many nodes to draw."""
    rules = options.rules()
    trials = [rules]
    if design.n > MANY_ROWS and rules.cp < 2 / MAX_NODES and rules.maxdepth > TOP:
        trials.insert(0, replace(rules, maxdepth=TOP))
    for trial in trials:
        tree = fit_tree(design, trial)
        at_most(len(tree.places), MAX_NODES, TOO_MANY_NODES)
    return tree


class Diagram(Drawing):
    def skeleton(self) -> Markup:
        """Faint places for the nodes that are still to come."""
        w, h = self.box
        boxes = "".join(
            f"M{self.x[k] - w / 2 + 2:.1f} {self.y[k] + 2}h{w - 4:.1f}v{h - 4}h{4 - w:.1f}z"
            for k in self.nodes
        )
        return el(
            "g", el("path.grid", d="".join(map(self.edge, sorted(self.nodes)[1:]))), el("path.shade", d=boxes)
        )

    def outline(self, number: int, look: str, follow: bool = False) -> Markup:
        w, h = self.box
        frame = {"x": -w / 2, "y": 0, "width": w, "height": h + 1, "rx": 5}
        rectangle = f"rect.line.{look}"
        return el(rectangle, **frame, transform=self.place(number), data_follow="" if follow else None)

    def picture(
        self,
        show: Callable[[int, Markup], Markup] | None,
        behind: Markup = None,
        under: Markup = None,
        over: Markup = None,
        reaching: float = 0,
    ) -> Element:
        """`show(number, marks)` says when the branches and children of a node are there; None is never.

        The other marks go `behind` everything, `under` the cards and `over` them, `reaching` so far down.
        """
        lines, boxes = [], []
        for k in sorted(self.nodes):
            if show and 2 * k in self.nodes:
                lines.append(show(k, el("g.appear", *self.branches(k))))
                boxes.append(show(k, el("g.appear", self.fork(k), self.card(2 * k), self.card(2 * k + 1))))
        marks = [behind, el("g", *lines), under, el("g", self.card(1), *boxes), over]
        return pannable(say("The tree"), self.width, max(self.height, reaching), *marks, zooms=ZOOMS)

    def panel(
        self,
        caption: Markup,
        show: Callable[[int, Markup], Markup],
        behind: Markup = None,
        under: Markup = None,
        over: Markup = None,
    ) -> Panel:
        return panel(say("The tree"), self.picture(show, behind, under, over), caption=caption)
