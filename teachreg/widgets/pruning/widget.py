"""TreePruning: raise cp, and watch the weakest branch fold."""

from dataclasses import dataclass

from ...data.options import made_from
from ...language.messages import say
from ...models.tree import DecisionTree, TreeOptions
from ...models.tree_inputs import tree_design
from ...models.tree_pruning import pruning_of
from ...player.widget import View, Widget
from ...scene.chart import thin
from ...scene.controls import slider
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, during
from ...scene.panels import place
from ..trees.diagram import Diagram, drawable_tree, zoom_menu
from ..trees.points import DRAWN
from ..trees.regions import can_be_mapped, prediction_panel
from ..words import note
from .folding import tree_panel
from .narration import narration, typed_cp
from .panels import errors_panel, table_panel

FOLDS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class PruningView(View, TreeOptions):
    pass


class TreePruning(Widget[PruningView, DecisionTree]):
    """Prune a tree from its full size to its root. It takes the options of `decision_tree`.

    `result` is the tree grown at `cp`, with cross-validated errors; `pruned` is the tree on screen.
    """

    CONTROLS = ("cp", "zoom")

    @made_from(PruningView)
    def __init__(self, options: PruningView) -> None:
        self._design = tree_design(options)
        super().__init__(options)

    def compute(self, options: PruningView) -> DecisionTree:
        folds = max(2, min(FOLDS, self._design.n)) if options.folds is None else options.folds
        return drawable_tree(self._design, options, folds, options.seed)

    @property
    def pruned(self) -> DecisionTree:
        return self.result.prune(max(0, self.result.cp_table.cp.iloc[-1 - self.step]))

    def outcome(self) -> str:
        chosen = self.result.prune(self.result.best_cp)
        return say(
            "{whole}; one standard error chooses {chosen}", whole=self.result.outcome, chosen=chosen.outcome
        )

    @staticmethod
    def draw(result: DecisionTree, options: PruningView, offer: Offer) -> Scene:
        pruning, diagram, mapped = pruning_of(result), Diagram(result), can_be_mapped(result.design)
        last, cps = len(pruning.subtrees) - 1, by("step", map(typed_cp, pruning.subtrees))

        def while_leaf(number: int, marks: Markup) -> Markup:
            return during(pruning.folds_at.get(number, 0), pruning.folds_at.get(number // 2), marks)

        regions = prediction_panel(diagram, thin(result.n, DRAWN), while_leaf) if mapped else None
        return Scene(
            title=say("Pruning: {formula}", formula=result.formula),
            note=note(result.design, DRAWN if mapped else None),
            last=last,
            narration=by("step", narration(result, pruning)),
            places=[
                place(3, tree_panel(diagram, pruning, offer.opening)),
                place(2, errors_panel(pruning), table_panel(pruning), regions),
            ],
            tools=[
                slider("cp", "step", last, cps) if "cp" in offer else None,
                zoom_menu() if "zoom" in offer else None,
            ],
            poster=pruning.chosen,
            opening=offer.opening,
        )
