"""NormalEquation: each matrix on the way to θ = (XᵀX)⁻¹ Xᵀy, with real numbers in it."""

from dataclasses import dataclass

from ...data import checks
from ...data.design import make_design
from ...data.options import made_from
from ...language.messages import message, say
from ...language.width import shortened
from ...models.normal import EXTRAS, Extra, NormalSolution, solve_design
from ...player.widget import View, Widget
from ...scene.controls import menu
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by
from ...scene.panels import panel_by, place
from ..words import note
from . import panels
from .narration import narration
from .shown import column_names, what_to_show

MAX_COLUMNS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class NormalView(View):
    extra: Extra = None


class NormalEquation(Widget[NormalView, NormalSolution]):
    """Work the normal equation step by step. `extra` adds a "copy" or a "near copy" of the last column."""

    CONTROLS = ("extra",)

    @made_from(NormalView)
    def __init__(self, options: NormalView) -> None:
        design = make_design(options.formula, options.data)
        checks.at_most(
            len(design.names),
            MAX_COLUMNS,
            message(
                "There are {count:,} columns in X, which is over the limit of {limit:,}. "
                "Name fewer, or use normal_equation()."
            ),
        )
        self._original = solve_design(design)
        super().__init__(options)

    def compute(self, options: NormalView) -> NormalSolution:
        return self._original.with_extra(options.extra)

    @staticmethod
    def draw(result: NormalSolution, options: NormalView, offer: Offer) -> Scene:
        # Even a quick scene has the sentences of every choice, so that their box keeps its height.
        choices = EXTRAS if "extra" in offer else [options.extra]
        shown = {extra: what_to_show(result.with_extra(extra)) for extra in choices}
        cases = list(shown.values()) if offer.whole else [shown[options.extra]]
        names = column_names(result.with_extra(None))
        # Only the last step needs gradient descent, which may take thousands of steps of its own.
        comparison = panels.comparison_to_come if offer.opening else panels.comparison
        stages = (panels.sums, panels.inverse, panels.product, comparison)
        tabs = (panel_by("extra", [stage(case) for case in cases]) for stage in stages)
        said = (narration(case, offer.opening or case not in cases) for case in shown.values())
        return Scene(
            title=say("The normal equation: {formula}", formula=result.formula),
            note=note(result.design),
            last=panels.DESCENT,
            narration=by("extra", (by("step", steps) for steps in said)),
            places=[
                place(
                    1,
                    *tabs,
                    shown=by("step", range(len(stages)), [0, panels.INVERSE, panels.THETA, panels.DESCENT]),
                )
            ],
            tools=[_extra_menu(shortened(names[-1], 70))] if "extra" in offer else (),
            axes={"extra": EXTRAS.index(options.extra)},
            partial="extra" in offer and not offer.whole,
            opening=offer.opening,
            pace=3000,
            poster=panels.THETA,
            settings=lambda axes: {"extra": EXTRAS[axes["extra"]]},
        )


def _extra_menu(last: str) -> Markup:
    choices = [
        say("none"),
        say("a copy of {column}", column=last),
        say("a near copy of {column}", column=last),
    ]
    return menu(say("Extra column"), "extra", choices)
