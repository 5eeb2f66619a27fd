"""Ensemble: first how much one tree changes with its sample, then many trees combined."""

from dataclasses import dataclass
from typing import Literal

from ...data import checks
from ...data.options import Inputs, made_from
from ...language.numbers import count
from ...models.ensembles import METHODS, BoostingOptions, ForestOptions, Trees, fit_ensemble
from ...models.tree_inputs import tree_design
from ...player.widget import View, Widget
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ..words import note
from .narration import sentences
from .panels import ALONE, DRAWN, errors
from .panels import View as Pictures

MAX_TREES = 500


@dataclass(frozen=True, eq=False)
class Method(Inputs):
    method: Literal["bagging", "random_forest", "boosting"] = "random_forest"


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

    def compute(self, o: EnsembleView) -> Trees:
        checks.whole("trees", o.trees, 1, MAX_TREES)
        boosting = checks.one_of("method", o.method, METHODS) == "boosting"
        maxdepth = (4 if boosting else 30) if o.maxdepth is None else o.maxdepth
        test = 0.25 if boosting and o.test is None else o.test
        if o.mtry is not None:  # it waits for the forest, but is checked at once
            checks.whole("mtry", o.mtry, 1, len(self._design.features))
        mtry = o.mtry if o.method == "random_forest" else None
        return fit_ensemble(self._design, o.method, o.trees, o.seed, o.minsplit, maxdepth, test, mtry, o.rate)

    def draw(  # type: ignore[override]
        self, result: Trees, o: EnsembleView, offer: Offer
    ) -> Scene:
        # Boosting's small trees are not meant to stand alone, so it is compared with full-grown ones.
        minsplit, maxdepth = (None, 30) if result.rate else (o.minsplit, result.rules.maxdepth)
        alone = fit_ensemble(result.train, "bagging", ALONE, o.seed + 1, minsplit, maxdepth, None)
        view, held = (
            Pictures(result, alone),
            f"; {count(result.test.n, 'row')} to test on" if result.test else "",
        )
        return Scene(
            title=f"{METHODS[result.method]}: {result.formula}",
            note=note(result.design, DRAWN) + held,
            last=ALONE + len(result.members) - 1,
            narration=by("step", sentences(result, alone)),
            panels=[view.one_tree(), view.combined(), errors(result, alone)],
            pace=by("step", [2000, 350], [0, ALONE + 4]),
        )
