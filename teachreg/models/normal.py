"""normal_equation: θ = (XᵀX)⁻¹ Xᵀy, with every matrix on the way."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import normal
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..language.messages import series
from ..language.numbers import num
from .linear import LinearModel, best_fit
from .result import Result


@takes(Inputs)
def normal_equation(options: Inputs) -> "NormalSolution":
    """Solve XᵀX θ = Xᵀy as the textbook does, beside the answer by QR."""
    return solve_design(make_design(options.formula, options.data))


def solve_design(design: Design) -> "NormalSolution":
    model = best_fit(design)
    blocks = ((X, design.y[rows]) for rows, X in design.blocks())
    with np.errstate(over="ignore"):  # from X, since XᵀX may already have lost the digits that measure it
        condition = float(np.linalg.cond(model.factor.stand_ins()[:, :-1]) ** 2)
    return NormalSolution(design, model, normal.normal_equation(blocks, len(model.fit.columns), condition))


@dataclass(frozen=True, eq=False, repr=False)
class NormalSolution(Result):
    model: LinearModel
    working: normal.Working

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
        return (
            pd.Series(values, names, copy=True)
            if values.ndim == 1
            else pd.DataFrame(values, names, names, copy=True)
        )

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

    @property
    def condition_number(self) -> float:
        """Of XᵀX: the factor by which rounding errors in it can grow in θ. Infinite if it is singular."""
        return self.working.condition

    def predict(self, data: Any) -> pd.Series:
        return self.model.predict(data)

    @property
    def outcome(self) -> str:
        rank = f"XᵀX has rank {self.rank} of {len(self.working.Xty)}"
        if self.aliased:
            return f"{rank}, so it has no inverse; the fit leaves out {series(self.aliased)}"
        if self.working.inverse is None:
            return f"{rank}, but rounding has made it singular; the fit is by QR"
        return f"{rank} and condition number {num(self.condition_number, 2)}"

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title("Normal equation"), self.outcome], self.coef.to_frame()
