"""CrossValidation: deal the rows into folds, and hold one out with each click."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace

from ...data.checks import at_most
from ...data.options import made_from
from ...language.messages import message, say
from ...language.width import shortened
from ...models.crossval import Validation, ValidationOptions, validate
from ...models.folds import MAX_FOLDS
from ...player.widget import View, Widget
from ...scene.controls import menu
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ...scene.panels import NARROW, WIDE, panel, place
from ..words import note
from .misses import misses_panel, model_axis
from .narration import narrate
from .panels import DRAWN, MANY, folds_panel, scores_chart, scores_table
from .plots import plot_of

MAX_MODELS, SIDE_BY_SIDE = 8, 2
# Milliseconds in play. A steady step leaves time for its rows to move; a quick one has no animation.
STEADY, QUICK, FASTEST, WHOLE_RUN = 2400, 240, 60, 30_000


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidationView(View, ValidationOptions):
    pass


class CrossValidation(Widget[ValidationView, Validation]):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    CONTROLS = ("model",)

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
        return validate(options, MAX_FOLDS, traced=True)

    @staticmethod
    def draw(result: Validation, options: ValidationView, offer: Offer) -> Scene:
        names, k = [str(name) for name in result.scores], len(result.scores)
        side_by_side = len(names) == SIDE_BY_SIDE
        width = NARROW if side_by_side else WIDE
        chooser = model_axis(len(names)) if len(names) > SIDE_BY_SIDE and "model" in offer else None
        plot = plot_of(result, width)
        if side_by_side:
            pictures = [misses_panel(plot, [j], offer.opening) for j in range(len(names))]
        else:
            pictures = [misses_panel(plot, range(len(names)) if chooser else [0], offer.opening)]
        if offer.opening:  # behind their tabs
            scores = [panel(say("Scores")), panel(say("Table"))]
        else:
            scores = [scores_chart(result, width, chooser), scores_table(result)]
        scores.append(folds_panel(result, width))
        return Scene(
            title=say("Cross-validation: {formula}", formula=result.formula),
            note=note(result.design, max(DRAWN, len(plot.rows))),
            last=k + 1,
            narration=by("step", narrate(result)),
            places=[*(place(1, each) for each in pictures), place(1, *scores, shown=by("step", [2, 0]))],
            tools=[menu(say("Model"), chooser, [shortened(name, 120) for name in names])] if chooser else [],
            pace=STEADY if k <= MANY else max(FASTEST, min(QUICK, WHOLE_RUN // k)),
            opening=offer.opening,
        )
