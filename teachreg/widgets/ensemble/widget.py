"""Ensemble: first how much one tree changes with its sample, then many trees combined."""

from dataclasses import dataclass, replace

from ...data import checks
from ...data.options import Inputs, made_from
from ...language.messages import clauses, say, say_counted
from ...models.ensembles import (
    METHODS,
    SINGLE_TREES,
    BoostingOptions,
    ForestOptions,
    MethodOption,
    Trees,
    fit_bagging,
    fit_boosting,
    fit_forest,
)
from ...models.tree_inputs import tree_design
from ...player.widget import View, Widget
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ...scene.panels import panel, place
from ..words import note
from .narration import narrate
from .panels import DRAWN, Predictions, errors_panel

MAX_TREES = 500
BOOSTING_TEST = 0.25  # the share of the rows that boosting holds out
SLOW, FAST = 2000, 350  # milliseconds a step, in play
SLOW_TREES = 4  # the ensemble's first trees play slowly too


@dataclass(frozen=True, eq=False)
class Method(Inputs):
    method: MethodOption = "random_forest"


@dataclass(frozen=True, eq=False, kw_only=True)
class EnsembleView(View, ForestOptions, BoostingOptions, Method):
    maxdepth: int | None = None


class Ensemble(Widget[EnsembleView, Trees]):
    """Add trees one at a time. `method` is "bagging", "random_forest" or "boosting", whose options it takes.

    Boosting has no out-of-bag rows, so unless `test` says otherwise it holds out a quarter of the rows.
    """

    @made_from(EnsembleView)
    def __init__(self, options: EnsembleView) -> None:
        self._design = tree_design(options)
        super().__init__(options)

    def compute(self, options: EnsembleView) -> Trees:
        checks.whole("trees", options.trees, 1, MAX_TREES)
        method = checks.one_of("method", options.method, METHODS)
        # An option of another method waits for it, but is checked at once.
        checks.positive("rate", options.rate, 1)
        if options.mtry is not None:
            checks.whole("mtry", options.mtry, 1, len(self._design.features))
        if method == "bagging":
            return fit_bagging(self._design, options)
        if method == "random_forest":
            return fit_forest(self._design, options)
        test = BOOSTING_TEST if options.test is None else options.test
        return fit_boosting(self._design, replace(options, test=test))

    @staticmethod
    def draw(result: Trees, options: EnsembleView, offer: Offer) -> Scene:
        tested = None
        if result.test is not None:
            tested = say_counted("{n} row to test on", "{n} rows to test on", result.test.n)
        predictions = Predictions(result)
        return Scene(
            title=say("{method}: {formula}", method=say(METHODS[result.method]), formula=result.formula),
            note=clauses(note(result.design, DRAWN), tested),
            last=SINGLE_TREES + len(result.members) - 1,
            narration=by("step", narrate(result)),
            places=[
                place(1, panel(say("One tree"), predictions.one_tree())),
                place(1, predictions.combined()),
                place(1, errors_panel(result)),
            ],
            pace=by("step", [SLOW, FAST], [0, SINGLE_TREES + SLOW_TREES]),
        )
