"""TreeGrowth: visit the nodes one by one, and see why each splits or stops."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...data.columns import as_frame
from ...data.options import made_from
from ...language.messages import say
from ...language.width import shortened
from ...models.tree import DecisionTree
from ...models.tree_inputs import GrowthRules, tree_design
from ...player.widget import View
from ...scene.controls import menu, slider
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by
from ...scene.quiz import last_so_far
from ..quiz import QuizWidget
from ..trees.diagram import drawable_tree, zoom_menu
from ..trees.points import DRAWN
from ..words import note
from .observation import Row, at_point, observed, typed_value
from .panels import Growth


@dataclass(frozen=True, eq=False, kw_only=True)
class GrowthView(View, GrowthRules):
    observation: Row | None = None
    quiz: bool = False


class TreeGrowth(QuizWidget[GrowthView, DecisionTree]):
    """Watch a tree grow node by node. It takes the options of `decision_tree`.

    `observation`, a dict or a row of a frame, lights its path to a prediction; None in it is a gap.
    `quiz=True` asks for each split's feature and threshold before showing it.
    """

    CONTROLS, KERNEL_CONTROLS = ("feature", "threshold", "zoom"), ("observation",)

    @made_from(GrowthView)
    def __init__(self, options: GrowthView) -> None:
        self._design = tree_design(options)
        self._frame = as_frame(options.data)[self._design.formula.columns]  # a copy, which no one changes
        super().__init__(replace(options, data=self._frame))

    def compute(self, options: GrowthView) -> DecisionTree:
        if self._made and options.rules() == self.result.rules:
            return self.result
        return drawable_tree(self._design, options)

    def answer_row(self, message: dict[str, Any]) -> None:
        """A click among a node's rows picks the nearest one."""
        growth = _growth(self.result, self._options, self._offer(self._options))
        node = growth.steps.search.nodes[message["node"]]
        row = growth.rows.nearest(node, message["feature"], message["x"], message["y"], "gaps" in message)
        self.observation: Row | None = self._row(row)

    def answer_point(self, message: dict[str, Any]) -> None:
        """A click in the regions picks that very point; or, on an axis such as log(x), the nearest row."""
        regions = _growth(self.result, self._options, self._offer(self._options)).regions
        assert regions
        x, y = message["x"], message["y"]
        self.observation = at_point(regions, self._frame, x, y) or self._row(regions.nearest(x, y))

    def _row(self, row: int) -> dict[Any, Any]:
        return self._frame.iloc[np.flatnonzero(self._design.kept)[row]].to_dict()

    def answer_observation(self, message: dict[str, Any]) -> None:
        """The form sends its fields' texts, and its Clear button none."""
        fields = observed(self.result, self._options.observation, self._options.quiz).fields
        typed = zip(fields, message.get("values", []), strict=False)
        self.observation = {name: typed_value(text, self._frame[name]) for name, text in typed} or None

    @staticmethod
    def draw(result: DecisionTree, options: GrowthView, offer: Offer) -> Scene:
        observation = observed(result, options.observation, options.quiz)
        growth = _growth(result, options, offer)
        steps = growth.steps
        return Scene(
            title=say("Tree growth: {formula}", formula=result.formula),
            note=note(result.design, DRAWN),
            last=last_so_far(growth.questions, len(steps.visits) - 1),
            narration=growth.sentences,
            places=growth.places(observation, as_frame(options.data)),
            tools=[
                _feature_menu(growth) if growth.switchable else None,
                _threshold_slider(growth) if growth.movable else None,
                zoom_menu() if "zoom" in offer else None,
            ],
            quiz=growth.questions,
            defaults={
                "feature": by("step", (visit.first_feature for visit in steps.visits)),
                "cut": steps.each(lambda visit, j: visit.first_cut(j)),
            },
            resets={"step": ["feature", "cut"], "feature": ["cut"]},
            pace=2200,
            opening=offer.opening,
        )


def _growth(result: DecisionTree, options: GrowthView, offer: Offer) -> Growth:
    """It is kept on the result, so that a new observation does not wait for the tree to be searched again."""
    quiz = bool(options.quiz)
    wanted = (quiz, quiz or "feature" in offer, quiz or "threshold" in offer, "observation" in offer)
    if offer.opening:
        return Growth(result, *wanted, opening=True)
    kept = vars(result).setdefault("_growths", {})
    if wanted not in kept:
        kept[wanted] = Growth(result, *wanted, opening=False)
    return kept[wanted]


def _feature_menu(growth: Growth) -> Markup:
    names = [shortened(feature.name, 150) for feature in growth.diagram.design.features]
    visits = growth.steps.visits
    closed = [by("step", (None if j in visit.open else "" for visit in visits)) for j in range(len(names))]
    return menu(say("Feature"), "feature", names, closed) if len(names) > 1 else None


def _threshold_slider(growth: Growth) -> Markup:
    last = growth.steps.each(lambda visit, j: max(len(visit.node.tried[j]) - 1, 0))
    return slider(say("Threshold"), "cut", last, growth.readings, show=False)
