"""CrossValidation: deal the rows into folds, and hold one out with each click."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace

from ...data.checks import at_most
from ...data.options import made_from
from ...language.messages import message, say
from ...models.crossval import Validation, ValidationOptions, validate
from ...models.folds import MAX_FOLDS
from ...player.widget import View, Widget
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ...scene.panels import place
from ..words import note
from .narration import MAX_MODELS, narrate
from .panels import DRAWN, folds_panel, scores_chart, scores_table

SLOWEST, FASTEST, WHOLE_RUN = 1600, 60, 30_000  # milliseconds in play: a step, and all of them


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidationView(View, ValidationOptions):
    pass


class CrossValidation(Widget[ValidationView, Validation]):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    @made_from(ValidationView)
    def __init__(self, options: ValidationView) -> None:
        super().__init__(replace(options, data=copy(options.data)))

    def compute(self, options: ValidationView) -> Validation:
        if isinstance(options.models, Mapping):
            at_most(
                len(options.models),
                MAX_MODELS,
                message(
                    "There are {count:,} models to draw, which is over the limit of {limit:,}. "
                    "Use fewer, or call cross_validate()."
                ),
            )
        return validate(options, MAX_FOLDS)

    @staticmethod
    def draw(result: Validation, options: ValidationView, offer: Offer) -> Scene:
        return Scene(
            title=say("Cross-validation: {formula}", formula=result.formula),
            note=note(result.design, DRAWN),
            last=len(result.scores) + 1,
            narration=by("step", narrate(result)),
            places=[place(1, folds_panel(result)), place(1, scores_chart(result), scores_table(result))],
            pace=max(FASTEST, min(SLOWEST, WHOLE_RUN // len(result.scores))),
        )
