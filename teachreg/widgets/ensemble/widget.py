"""Ensemble: first how much one tree changes with its sample, then many trees combined."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...data import checks
from ...data.options import Inputs, made_from
from ...language.messages import clauses, say, say_counted
from ...models.ensemble_members import SINGLE_TREES
from ...models.ensemble_paths import examples, observed, times_asked, tops
from ...models.ensemble_result import METHODS, MethodOption, Trees
from ...models.ensembles import (
    BoostingOptions,
    ForestOptions,
    fit_bagging,
    fit_boosting,
    fit_forest,
    with_single_trees_of,
)
from ...models.tree_inputs import tree_design
from ...player.widget import View, Widget
from ...scene.layout import Offer, Scene, tab_axis
from ...scene.markup import by, during
from ...scene.panels import panel, place
from ..words import note
from .classes import class_panels
from .effects import dependence_panel, importance_panel
from .forest import forest_panel
from .narration import narrate
from .observation import ROW, observation_panel, row_menu
from .panels import DOTS, DRAWN, Predictions, errors_panel, rows_plotted

MAX_TREES = 500
BOOSTING_TEST = 0.25  # the share of the rows that boosting holds out
SLOW, FAST = 2000, 350  # milliseconds a step, in play
SKETCHED_TREES = 3  # enough for every kind of sentence, so that their box keeps its height
MOST_SKETCHED = 5_000_000  # trees × rows × features; a longer wait stays in the call, where it can be stopped
SLOW_TREES = 4  # the ensemble's first trees play slowly too


@dataclass(frozen=True, eq=False)
class Method(Inputs):
    method: MethodOption = "random_forest"


@dataclass(frozen=True, eq=False, kw_only=True)
class EnsembleView(View, ForestOptions, BoostingOptions, Method):
    maxdepth: int | None = None
    observation: Mapping[str, Any] | pd.Series | None = None


class Ensemble(Widget[EnsembleView, Trees]):
    """Add trees one at a time. `method` is "bagging", "random_forest" or "boosting", whose options it takes.

    Boosting has no out-of-bag rows, so unless `test` says otherwise it holds out a quarter of the rows.
    `observation`, a dict or a row of a frame, is followed through the trees; None in it is a gap.
    With a target of classes, the trees vote. Tabs show the features' importance and partial dependence.
    """

    CONTROLS = ("observation",)

    @made_from(EnsembleView)
    def __init__(self, options: EnsembleView) -> None:
        self._design = tree_design(options)
        super().__init__(options)

    def compute(self, options: EnsembleView) -> Trees:
        if not self._sketched and self._same_trees(options):
            return self.result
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

    def sketch(self, options: EnsembleView) -> Trees | None:
        """The opening shows a single tree, which is the same whatever trees follow it."""
        trees = checks.whole("trees", options.trees, 1, MAX_TREES)
        cells = trees * self._design.n * len(self._design.features)
        # Of classes, the observation is one that the whole ensemble finds hard.
        if self._design.classes or cells > MOST_SKETCHED or trees * DRAWN > DOTS:
            return None
        stumps = self.compute(replace(options, trees=min(trees, SKETCHED_TREES), maxdepth=1))
        return with_single_trees_of(stumps, options.maxdepth)

    def _same_trees(self, options: EnsembleView) -> bool:
        """A new observation need not wait for the trees to grow again."""
        names = set(self._option_names) - {"observation"}
        return all(getattr(options, name) is getattr(self._options, name) for name in names)

    @staticmethod
    def draw(result: Trees, options: EnsembleView, offer: Offer) -> Scene:
        tested = None
        if result.test is not None:
            tested = say_counted("{n} row to test on", "{n} rows to test on", result.test.n)
        given = options.observation
        observations = examples(result) if given is None else [observed(result, given)]
        if "observation" not in offer:
            observations = observations[:1]
        trees, chooser = tops(result, observations), row_menu(observations)
        if offer.opening:
            observations = observations[:1]
        if result.design.classes:
            one_tree, combined = class_panels(result, observations)
        else:
            predictions = Predictions(result)
            one_tree, combined = predictions.one_tree(), predictions.combined()
        dependence = dependence_panel(result, offer.whole)
        last = SINGLE_TREES + options.trees - 1
        # The sample or the residuals are in front while the sentence introduces them.
        introduced = SINGLE_TREES + 1 if result.boosted else SINGLE_TREES
        if offer.opening:  # behind their tabs
            followed, importance, errors = map(
                panel, (say("One observation"), say("Importance"), say("Error"))
            )
        else:
            followed = observation_panel(result, observations, times_asked(trees))
            importance, errors = importance_panel(result, opens={tab_axis(2): 2}), errors_panel(result)
        return Scene(
            title=say("{method}: {formula}", method=say(METHODS[result.method]), formula=result.formula),
            note=clauses(note(result.design, rows_plotted(result)), tested),
            last=last,
            narration=by(ROW, [by("step", said) for said in narrate(result, observations)]),
            places=[
                place(1, forest_panel(result, trees, observations)),
                place(1, followed, one_tree, importance, shown=during(0, introduced, 1, 0)),
                place(1, combined, errors, dependence, shown=during(last, None, 1, 0)),
            ],
            tools=[chooser],
            pace=by("step", [SLOW, FAST], [0, SINGLE_TREES + SLOW_TREES]),
            partial=not offer.whole,
            opening=offer.opening,
        )
