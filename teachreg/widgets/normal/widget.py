"""NormalEquation: each matrix on the way to θ = (XᵀX)⁻¹ Xᵀy, with real numbers in it."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from ...data import checks
from ...data.design import Design, Feature, make_design
from ...data.formula import Variable
from ...data.options import made_from
from ...language.messages import message
from ...language.width import shortened
from ...models.normal import NormalSolution, solve_design
from ...player.widget import View, Widget
from ...scene.controls import menu
from ...scene.layout import Offer, Scene
from ...scene.markup import by
from ..words import note
from .panels import DESCENT, Working

EXTRAS = [None, "copy", "near copy"]
MAX_COLUMNS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class NormalView(View):
    extra: Literal["copy", "near copy"] | None = None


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
        self._working = cache(lambda extra: Working(solve_design(_with_extra(design, extra))))
        super().__init__(options)

    def compute(self, o: NormalView) -> NormalSolution:
        return self._working(checks.one_of("extra", o.extra, EXTRAS)).result

    def scrubbed(self, axes: dict[str, int]) -> dict[str, Any]:
        extra = EXTRAS[axes["extra"]]
        return {} if extra == self._options.extra else {"extra": extra}

    def draw(  # type: ignore[override]
        self, result: NormalSolution, o: NormalView, offer: Offer
    ) -> Scene:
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
            settings=self.scrubbed,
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
