"""Ensemble: first how much one tree changes with its sample, then many trees combined."""

from collections.abc import Sequence
from typing import Any

from ..data import checks
from ..data.design import make_design
from ..data.text import count
from ..models.ensembles import METHODS, Trees, fit_ensemble
from ..player.markup import by
from ..player.scene import Scene
from ..player.widget import Offer, Option, Options, Widget
from .ensemble_panels import ALONE, DRAWN, View, errors
from .ensemble_words import sentences
from .words import note

MAX_TREES = 500


class Ensemble(Widget):
    """Add trees one at a time. `method` is "bagging", "random_forest" or "boosting", whose options it takes.

    Boosting has no out-of-bag rows, so unless `test` says otherwise it holds out a quarter of the rows.
    """

    method, trees, seed, mtry, rate, minsplit, maxdepth, test = (Option() for _ in range(8))
    result: Trees

    def __init__(
        self,
        formula: str,
        data: Any,
        method: str = "random_forest",
        trees: int = 100,
        seed: int = 0,
        *,
        mtry: int | None = None,
        rate: float = 0.1,
        minsplit: int | None = None,
        maxdepth: int | None = None,
        test: Any = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        self._design = make_design(formula, data)
        sizes = {"trees": trees, "mtry": mtry, "rate": rate, "minsplit": minsplit, "maxdepth": maxdepth}
        super().__init__(step, controls, method=method, seed=seed, test=test, **sizes)

    def compute(self, o: Options) -> Trees:
        checks.whole("trees", o.trees, 1, MAX_TREES)
        boosting = checks.one_of("method", o.method, METHODS) == "boosting"
        maxdepth = (4 if boosting else 30) if o.maxdepth is None else o.maxdepth
        test = 0.25 if boosting and o.test is None else o.test
        if o.mtry is not None:  # it waits for the forest, but is checked at once
            checks.whole("mtry", o.mtry, 1, len(self._design.features))
        mtry = o.mtry if o.method == "random_forest" else None
        return fit_ensemble(self._design, o.method, o.trees, o.seed, o.minsplit, maxdepth, test, mtry, o.rate)

    def draw(self, result: Trees, o: Options, offer: Offer) -> Scene:
        # Boosting's small trees are not meant to stand alone, so it is compared with full-grown ones.
        minsplit, maxdepth = (None, 30) if result.rate else (o.minsplit, result.rules.maxdepth)
        alone = fit_ensemble(result.train, "bagging", ALONE, o.seed + 1, minsplit, maxdepth, None)
        view, held = View(result, alone), f"; {count(result.test.n, 'row')} to test on" if result.test else ""
        return Scene(
            title=f"{METHODS[result.method]}: {result.formula}",
            note=note(result.design, DRAWN) + held,
            last=ALONE + len(result.members) - 1,
            narration=by("step", sentences(result, alone)),
            panels=[view.one_tree(), view.combined(), errors(result, alone)],
            pace=by("step", [2000, 350], [0, ALONE + 4]),
        )
