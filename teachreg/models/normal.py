"""normal_equation: θ = (XᵀX)⁻¹ Xᵀy, with every matrix on the way."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from ..algorithms import normal
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, Feature, make_design
from ..data.formula import Variable
from ..data.options import Inputs, takes
from ..language.messages import say, series
from ..language.numbers import num
from ..numerics.tolerances import SAME_COEFFICIENT, ZERO_BY_INVERSE
from .descent import Descent, Surface
from .linear import LinearModel, best_fit
from .result import Result, denoise

Extra: TypeAlias = Literal["copy", "near copy"] | None  # untranslated
EXTRAS: tuple[Extra, ...] = (None, "copy", "near copy")  # untranslated
NEARNESS = 1e-4  # a near copy differs from its column by this share of the column's spread
FLOAT_DIGITS = 16  # about what a computer keeps of each number
ILL_CONDITIONED = 1e10  # a condition number that can cost most of them


@takes(Inputs)
def normal_equation(options: Inputs) -> "NormalSolution":
    """Solve XᵀX θ = Xᵀy as the textbook does, beside the answer by QR."""
    return solve_design(make_design(options.formula, options.data))


def solve_design(design: Design) -> "NormalSolution":
    model = best_fit(design)
    blocks = ((X, design.y[rows]) for rows, X in design.blocks())
    return NormalSolution(design, model, normal.normal_equation(blocks, rank=len(model.fit.columns)))


def _with_copy(design: Design, exact: bool) -> Design:
    """The same design with its last column twice."""
    x = design.times(np.ones(1), [-1])
    if exact:
        name = say("copy of {column}", column=design.names[-1])
    else:
        name = say("near copy of {column}", column=design.names[-1])
        x += NEARNESS * (x.std() or 1) * np.random.default_rng(0).standard_normal(design.n)
    variable = Variable(name, "_0", (name,))
    formula = replace(design.formula, terms=(*design.formula.terms, (variable,)))
    return replace(design, formula=formula, values=design.values | {variable: [Feature(name, x)]})


@dataclass(frozen=True, eq=False, repr=False)
class NormalSolution(Result):
    model: LinearModel
    working: normal.Working
    original: "NormalSolution | None" = None  # the solution that this one adds an extra column to
    _extras: dict[Extra, "NormalSolution"] = field(default_factory=dict, init=False)

    def with_extra(self, extra: Extra) -> "NormalSolution":
        """The solution when the formula's last column gets an exact copy, a near copy, or none."""
        if self.original is not None:
            return self.original.with_extra(extra)
        if checks.one_of("extra", extra, EXTRAS) is None:
            return self
        if extra not in self._extras:
            solution = solve_design(_with_copy(self.design, exact=extra == "copy"))
            self._extras[extra] = replace(solution, original=self)
        return self._extras[extra]

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.design.matrix(), self.design.index[self.design.kept], self.design.names)

    @property
    def y(self) -> pd.Series:
        return pd.Series(
            self.design.y, self.design.index[self.design.kept], name=self.design.target.name, copy=True
        )

    @property
    def XtX(self) -> pd.DataFrame:
        return self._labelled(self.working.XtX)

    @property
    def Xty(self) -> pd.Series:
        return self._labelled(self.working.Xty)

    @property
    def inverse(self) -> pd.DataFrame | None:
        """(XᵀX)⁻¹, or None if there is none."""
        return self._labelled(self.working.inverse)

    @property
    def theta(self) -> pd.Series | None:
        """The inverse times Xᵀy, rounding errors and all."""
        return self._labelled(self.working.theta)

    def _labelled(self, values: np.ndarray | None) -> Any:
        names = self.design.names
        if values is None:
            return None
        if values.ndim == 1:
            return pd.Series(values, names, copy=True)
        return pd.DataFrame(values, names, names, copy=True)

    @property
    def coef(self) -> pd.Series:
        """The same coefficients by QR, which is accurate even where XᵀX is ill-conditioned or singular."""
        return self.model.coef

    @property
    def aliased(self) -> list[str]:
        return self.model.aliased

    @property
    def rank(self) -> int:
        return len(self.model.fit.columns)

    @cached_property
    def condition_number(self) -> float:
        """Of XᵀX: the factor by which rounding errors in it can grow in θ. Infinite if it is singular."""
        if self.working.inverse is None:
            return math.inf
        with np.errstate(over="ignore"):  # from X, since XᵀX may already have lost the digits that measure it
            return float(np.linalg.cond(self.model.factor.stand_ins()[:, :-1]) ** 2)

    @property
    def digits_lost(self) -> float:
        """How many digits inverting XᵀX can cost: one for each power of ten in its condition number."""
        return min(math.log10(self.condition_number), FLOAT_DIGITS)

    @property
    def ill_conditioned(self) -> bool:
        return self.condition_number > ILL_CONDITIONED

    @cached_property
    def denoised(self) -> normal.Working:
        """The working, with 0 where an entry is 0 but for rounding, as in a centred or an exact fit."""
        work = self.working
        lengths, y_length = np.sqrt(np.diag(work.XtX)), np.linalg.norm(self.design.y)
        XtX, Xty = denoise(work.XtX, np.outer(lengths, lengths)), denoise(work.Xty, lengths * y_length)
        if work.inverse is None or work.theta is None:
            return normal.Working(XtX, Xty, None, None)
        sizes = np.sqrt(np.abs(np.diag(work.inverse)))
        zero = (self.model.fit.theta == 0) & (np.abs(work.theta) * lengths < ZERO_BY_INVERSE * y_length)
        inverse, theta = denoise(work.inverse, np.outer(sizes, sizes)), np.where(zero, 0, work.theta)
        return normal.Working(XtX, Xty, inverse, theta)

    @cached_property
    def descent(self) -> Descent:
        """Gradient descent on the same rows: with small steps or, if those are too slow, with large ones."""
        surface = Surface(self.design, self.model.factor, True)
        run = surface.descend(surface.limit / 20, 200, None, None, 0)
        return run if run.status == "converged" else surface.descend(0.9 * surface.limit, 4000, None, None, 0)

    def agrees_with_qr(self, theta: np.ndarray, digits: int) -> np.ndarray:
        """Whether each of another method's coefficients is QR's, to these digits. None may be aliased."""
        return np.array(
            [
                num(theirs, digits) == num(ours, digits) or abs(theirs - ours) < SAME_COEFFICIENT * abs(ours)
                for theirs, ours in zip(theta, self.model.fit.theta, strict=True)
            ]
        )

    def predict(self, data: Frame) -> pd.Series:
        return self.model.predict(data)

    @property
    def outcome(self) -> str:
        rank = {"rank": self.rank, "size": len(self.working.Xty)}
        if self.aliased:
            return say(
                "XᵀX has rank {rank} of {size}, so it has no inverse; the fit leaves out {columns}",
                columns=series(self.aliased),
                **rank,
            )
        if self.working.inverse is None:
            return say(
                "XᵀX has rank {rank} of {size}, but rounding has made it singular; the fit is by QR", **rank
            )
        condition = num(self.condition_number, 2)
        return say(
            "XᵀX has rank {rank} of {size} and condition number {condition}", condition=condition, **rank
        )

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title(say("Normal equation")), self.outcome], self.coef.to_frame()
