"""TreeGrowth's places: the tree, the search in the current node, and the tree's regions."""

from functools import cached_property, partial

import pandas as pd

from ...language.messages import say
from ...language.width import shortened
from ...models.tree import DecisionTree
from ...scene.markup import Markup, by, el, live
from ...scene.panels import WIDE, Panel, Place, panel, picture, place
from ..trees.diagram import Diagram
from ..trees.regions import Regions, can_be_mapped
from . import curves
from .narration import Narration
from .observation import Observation, form, journey, marker
from .quiz import questions
from .rows import RowsView
from .steps import Steps
from .tree import TreeView

# In pixels on a laptop: the widths of the places beside the regions, and of the search's pictures there.
LEAST_TREE, MOST_TREE, SEARCH, REGIONS = 300, 395, 255, 220
WIDE_TREE = 490  # with no regions
HEIGHTS, QUIZ_HEIGHTS = (140, 178, 260), (114, 146, 245)  # of the curves, the rows and the regions


class Growth:
    """All that is drawn of one tree. What does not depend on the observation is kept."""

    def __init__(
        self, result: DecisionTree, quiz: bool, switchable: bool, movable: bool, picking: bool, opening: bool
    ) -> None:
        self.switchable, self.movable, self.picking = switchable, movable, picking
        self.classes, mapped = bool(result.design.classes), can_be_mapped(result.design)
        width = LEAST_TREE if mapped else WIDE
        self.steps, self.diagram = Steps(result, quiz, opening), Diagram(result, width)
        self.narration = Narration(self.steps, self.diagram)
        self.sentences = by("step", self.narration.sentences())
        self.readings = self.steps.each(self.narration.readings)
        self.questions = questions(self.steps, self.classes)
        self.tree = TreeView(self.steps, self.diagram, width, self.narration.reasons)
        curves_height, rows_height, regions_height = QUIZ_HEIGHTS if self.questions else HEIGHTS
        self.rows = RowsView(result.design, SEARCH if mapped else WIDE, rows_height)
        self.curves = curves.Curves(self.rows.charts, curves_height, self.classes, switchable)
        self.regions = None
        if mapped:
            self.regions = Regions(
                self.diagram, self.rows.drawn, self.steps.while_leaf, REGIONS, regions_height
            )

    def places(self, observation: Observation, frame: pd.DataFrame) -> list[Place]:
        tree, typing = self._tree(observation), form(observation, frame) if self.picking else None
        if not self.regions:
            return [place(WIDE_TREE, tree), place(WIDE + 40, self._search, self._every_feature, typing)]
        # In a quiz, not even the width of its place may tell how large the tree will be.
        share = LEAST_TREE if self.steps.asked else min(self.diagram.width, MOST_TREE)
        regions = self._regions(self.regions, observation)
        return [place(share, tree), place(SEARCH, self._search), place(REGIONS, regions, typing)]

    def _tree(self, observation: Observation) -> Panel:
        blanks = {"dots": len(self.tree.rows), "target": shortened(self.diagram.design.target.name, 90)}
        if observation.path:
            caption: Markup = el("span.yours", journey(observation, self.diagram, self.steps))
        elif self.classes:
            caption = say("Boxes: node, class, rows. Dots: {dots} rows, coloured by {target}.", **blanks)
        else:
            caption = say("Boxes: node, mean, rows. Dots: {dots} rows, shaded by {target}.", **blanks)
        return panel(say("The tree"), self.tree.picture(observation.path), caption=caption)

    @cached_property
    def _search(self) -> Panel:
        steps, view, width = self.steps, self.rows, self.curves.width
        used = {j for visit in steps.drawn for j in steps.features(visit)}
        along_the_feature = picture(
            width,
            view.charts[0].height,
            by("feature", (view.backdrop(j) if j in used else None for j in range(max(used) + 1))),
            steps.each(view.planes) if self.picking else None,
            steps.each(partial(view.marks, movable=self.movable)),
            el("circle.line.yours", r=6, transform=live("row", "translate(-99 -99)")),
        )
        return panel(
            by("step", (say("Search in node {node}", node=visit.node.number) for visit in steps.visits)),
            picture(width, self.curves.height, by("step", map(self.curves.best, steps.drawn))),
            along_the_feature,
            caption=el("span.error", self.readings),
        )

    @cached_property
    def _every_feature(self) -> Panel | None:
        if len(self.rows.charts) <= curves.SIDE_BY_SIDE:
            return None
        name, visits = say("All features"), self.steps.visits
        if self.steps.opening:
            return panel(name)
        grid = picture(self.curves.width, curves.GRID_HEIGHT, by("step", map(self.curves.every, visits)))
        return panel(name, grid, caption=by("step", map(self.curves.key, visits)))

    def _regions(self, regions: Regions, observation: Observation) -> Panel:
        borders = [regions.border(visit.node.number) for visit in self.steps.visits[:-1]]
        return regions.panel(
            el("path.line.data.glide", d=by("step", [*borders, ""])),
            regions.chart.plane("point") if self.picking else None,
            marker(observation, regions, self.steps),
            hint=say("Click to trace a point.") if self.picking else None,
        )
