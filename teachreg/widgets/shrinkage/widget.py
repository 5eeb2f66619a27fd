"""Shrinkage: raise λ, and watch the coefficients shrink."""

from dataclasses import dataclass
from typing import get_args

from ...data import checks
from ...data.design import make_design
from ...data.options import Inputs, made_from
from ...errors import InputError
from ...language.messages import clauses, say
from ...language.numbers import num
from ...models.folds import FoldsOption, n_folds
from ...models.shrinkage import ShrunkModel, method_name, shrink
from ...models.shrinkage_paths import Method
from ...models.shrinkage_steps import Walk
from ...player.widget import View
from ...scene.controls import menu, slider
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ...scene.panels import NARROW, WIDE, panel_by, place
from ...scene.quiz import last_so_far
from ..quiz import QuizWidget
from ..words import note
from .contours import contours_panel
from .narration import narration
from .panels import DRAWN, errors_panel, paths_panel, table_panel
from .questions import questions

METHODS = get_args(Method)


@dataclass(frozen=True, eq=False)
class MethodOptions(Inputs):
    method: Method = "lasso"
    folds: FoldsOption = 10
    seed: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class ShrinkageView(View, MethodOptions):
    quiz: bool = False


class Shrinkage(QuizWidget[ShrinkageView, ShrunkModel]):
    """Step through the penalty λ of `method="lasso"` or `"ridge"`, from small to large.

    `folds` and `seed` are those of `lasso` and `ridge`. `result` is the model that cross-validation chooses,
    and `model` is the one on screen. `quiz=True` asks what a larger λ will do before showing it.
    """

    CONTROLS = ("penalty", "method")

    @made_from(ShrinkageView)
    def __init__(self, options: ShrinkageView) -> None:
        self._design = make_design(options.formula, options.data)
        super().__init__(options)

    def compute(self, options: ShrinkageView) -> ShrunkModel:
        method = checks.one_of("method", options.method, METHODS)
        search = shrink(method, self._design, options.folds, options.seed)
        if not search.path.betas.any():
            raise InputError(
                say(
                    "Every coefficient is 0 at every λ, because each feature is constant or has a "
                    "correlation of 0 with the target. Choose other features."
                )
            )
        return search.at(None)

    @property
    def model(self) -> ShrunkModel:
        search = self.result.search
        return search.on_path(Walk(search, self._options.quiz).steps[self.step].k)

    @staticmethod
    def draw(result: ShrunkModel, options: ShrinkageView, offer: Offer) -> Scene:
        switches = "method" in offer and not options.quiz
        both = switches and offer.whole
        walks = [
            Walk(result.search.by(name), options.quiz) for name in (METHODS if both else [result.method])
        ]
        n_features, scrubs = len(walks[0].names), "penalty" in offer and not options.quiz
        width = NARROW if n_features == 2 else WIDE
        last = by("method", (len(walk.steps) - 1 for walk in walks))
        penalty = by("method", (by("step", (num(step.penalty) for step in walk.steps)) for walk in walks))
        asked = questions(walks[0]) if options.quiz else []
        places = [
            place(1, panel_by("method", [paths_panel(walk, width, scrubs) for walk in walks])),
            place(
                1,
                panel_by("method", [errors_panel(walk, width, scrubs) for walk in walks]),
                panel_by("method", [table_panel(walk) for walk in walks]),
            ),
        ]
        if n_features == 2:
            places.insert(0, place(1, panel_by("method", [contours_panel(walk) for walk in walks])))
        thinned = (
            say("the {drawn} largest coefficients are shown", drawn=DRAWN) if n_features > DRAWN else None
        )
        shown = Walk(result.search, options.quiz)
        return Scene(
            title=say("Shrinkage: {formula}", formula=result.formula),
            note=clauses(note(result.design), n_folds(len(result.search.folds.labels)), thinned),
            last=last_so_far(asked, last),
            narration=by("method", (by("step", narration(walk)) for walk in walks)),
            places=places,
            tools=[
                menu(say("Method"), "method", list(map(method_name, METHODS))) if switches else None,
                slider("λ", "step", last, penalty) if scrubs else None,
            ],
            quiz=asked,
            pace=900,
            poster=None
            if options.quiz
            else [step.k for step in shown.steps].index(result.search.errors.chosen),
            axes={"method": METHODS.index(result.method)},
            settings=lambda axes: {"method": METHODS[axes["method"]]} if "method" in axes else {},
            partial=switches and not both,
        )
