"""CrossValidation: deal the rows into folds, and hold one out with each click."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from ..data.checks import at_most
from ..models.crossval import Validation, validate
from ..models.folds import MAX_FOLDS
from ..player.markup import by
from ..player.scene import Scene
from ..player.widget import Offer, Option, Options, Widget
from .crossval_panels import DRAWN, deal, plot, scores
from .crossval_words import sentences
from .words import note

MAX_MODELS = 8
SLOWEST, FASTEST, WHOLE_RUN = 1600, 60, 30_000  # milliseconds in play: a step, and all of them


class CrossValidation(Widget):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    models, folds, seed, order = Option(), Option(), Option(), Option()
    metric, groups = Option(), Option()
    result: Validation

    def __init__(
        self,
        formula: str,
        data: Any,
        models: Mapping[str, Any] | None = None,
        folds: Any = 10,
        seed: int = 0,
        order: str = "shuffled",
        *,
        metric: str | None = None,
        groups: Any = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        self._formula, self._data = formula, copy(data)
        super().__init__(
            step, controls, models=models, folds=folds, seed=seed, order=order, metric=metric, groups=groups
        )

    def compute(self, o: Options) -> Validation:
        if isinstance(o.models, Mapping):
            at_most(len(o.models), MAX_MODELS, "models to draw", "Use fewer, or call cross_validate().")
        return validate(
            self._formula, self._data, o.models, o.folds, o.seed, o.order, o.metric, o.groups, MAX_FOLDS
        )

    def draw(self, result: Validation, o: Options, offer: Offer) -> Scene:
        return Scene(
            title=f"Cross-validation: {result.formula}",
            note=note(result.design, DRAWN),
            last=len(result.scores) + 1,
            narration=by("step", sentences(result)),
            panels=[deal(result), plot(result), scores(result)],
            pace=max(FASTEST, min(SLOWEST, WHOLE_RUN // len(result.scores))),
        )
