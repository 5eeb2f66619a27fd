"""CrossValidation: deal the rows into folds, and hold one out with each click."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace

from ...data.checks import at_most
from ...data.options import made_from
from ...language.messages import message
from ...models.crossval import Validation, ValidationOptions, validate
from ...models.folds import MAX_FOLDS
from ...player.widget import View, Widget
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ..words import note
from .narration import sentences
from .panels import DRAWN, deal, plot, scores

MAX_MODELS = 8
SLOWEST, FASTEST, WHOLE_RUN = 1600, 60, 30_000  # milliseconds in play: a step, and all of them


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidationView(View, ValidationOptions):
    pass


class CrossValidation(Widget[ValidationView, Validation]):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    @made_from(ValidationView)
    def __init__(self, options: ValidationView) -> None:
        options = replace(options, data=copy(options.data))
        super().__init__(options)

    def compute(self, o: ValidationView) -> Validation:
        if isinstance(o.models, Mapping):
            at_most(
                len(o.models),
                MAX_MODELS,
                message(
                    "There are {count:,} models to draw, which is over the limit of {limit:,}. "
                    "Use fewer, or call cross_validate()."
                ),
            )
        return validate(o, MAX_FOLDS)

    def draw(  # type: ignore[override]
        self, result: Validation, o: ValidationView, offer: Offer
    ) -> Scene:
        return Scene(
            title=f"Cross-validation: {result.formula}",
            note=note(result.design, DRAWN),
            last=len(result.scores) + 1,
            narration=by("step", sentences(result)),
            panels=[deal(result), plot(result), scores(result)],
            pace=max(FASTEST, min(SLOWEST, WHOLE_RUN // len(result.scores))),
        )
