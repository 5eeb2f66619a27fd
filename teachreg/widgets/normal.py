"""NormalEquation: each matrix on the way to θ = (XᵀX)⁻¹ Xᵀy, with real numbers in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..data import checks
from ..data.design import Design, Feature, make_design
from ..data.formula import Variable
from ..models.normal import NormalSolution, solve_design
from ..player.controls import menu
from ..player.lettering import shortened
from ..player.markup import by
from ..player.scene import Scene
from ..player.widget import Offer, Option, Options, Widget
from .normal_working import DESCENT, Working
from .words import note

EXTRAS = [None, "copy", "near copy"]
MAX_COLUMNS = 200


class NormalEquation(Widget):
    """Work the normal equation step by step. `extra` adds a "copy" or a "near copy" of the last column."""

    CONTROLS = ("extra",)
    extra = Option()
    result: NormalSolution

    def __init__(
        self,
        formula: str,
        data: Any,
        *,
        extra: str | None = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        design = make_design(formula, data)
        checks.at_most(
            len(design.names), MAX_COLUMNS, "columns in X", "Name fewer, or use normal_equation()."
        )
        self._working = cache(lambda extra: Working(solve_design(_with_extra(design, extra))))
        super().__init__(step, controls, extra=extra)

    def compute(self, o: Options) -> NormalSolution:
        return self._working(checks.one_of("extra", o.extra, EXTRAS)).result

    def scrubbed(self, axes: dict[str, int]) -> dict[str, Any]:
        extra = EXTRAS[axes["extra"]]
        return {} if extra == self._options.extra else {"extra": extra}

    def draw(self, result: NormalSolution, o: Options, offer: Offer) -> Scene:
        cases = [
            self._working(extra) for extra in (EXTRAS if "extra" in offer and offer.whole else [o.extra])
        ]
        width = 450 if len(self._working(None).names) <= 3 else 900
        panels = [
            by("extra", (show(case, width) for case in cases))
            for show in (Working.data, Working.sums, Working.inverse, Working.answer)
        ]
        last = shortened(self._working(None).names[-1], 70)
        options = [f"a {extra} of {last}" if extra else "none" for extra in EXTRAS]
        return Scene(
            title=f"The normal equation: {result.formula}",
            note=note(result.design),
            last=DESCENT,
            narration=by("extra", (by("step", case.sentences()) for case in cases)),
            panels=panels,
            tools=[menu("Extra column", "extra", options)] if "extra" in offer else (),
            axes={"extra": EXTRAS.index(o.extra)},
            partial="extra" in offer and not offer.whole,
            pace=3000,
        )


def _with_extra(design: Design, extra: str | None) -> Design:
    if extra is None:
        return design
    x, name = design.times(np.ones(1), [-1]), f"{extra} of {design.names[-1]}"
    if extra == "near copy":  # it differs by a ten-thousandth of the column's spread
        x += 1e-4 * (x.std() or 1) * np.random.default_rng(0).standard_normal(design.n)
    variable = Variable(name, "_0", (name,))
    formula = replace(design.formula, terms=(*design.formula.terms, (variable,)))
    return replace(design, formula=formula, values=design.values | {variable: [Feature(name, x)]})
