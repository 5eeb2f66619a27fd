"""What the models with a coefficient for each column share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..algorithms.linear import Fit
from ..data.columns import Frame
from ..data.design import Design
from ..data.features import Feature
from ..language.messages import say, series
from ..numerics.factoring import Factor, factor
from .result import Result, denoise
from .threads import one_thread

if TYPE_CHECKING:
    from .logistic_fit import LogisticFit


@one_thread
def factored(design: Design) -> Factor:
    y = design.y
    return factor((np.column_stack([X, y[rows]]) for rows, X in design.blocks()), design.formula.intercept)


def denoise_coef(theta: np.ndarray, data: Factor, columns: Sequence[int]) -> np.ndarray:
    """θ, with 0 for a coefficient whose part in the predictions is only rounding error."""
    scale = np.sqrt(data.sst) / data.length[columns]
    if data.intercept:
        scale[0] = np.sqrt(data.sst / data.n) + np.abs(theta) @ np.abs(data.centre[columns])
    return denoise(theta, scale)


def linear_prediction(design: Design, coef: np.ndarray, columns: list[int], data: Frame) -> pd.Series:
    new = design.new(data)
    return new.series(new.times(coef, columns))


class Regression(Result):
    """The result of lm() or glm()."""

    fit: "Fit | LogisticFit"

    @property
    def coef(self) -> pd.Series:
        """What one more of each column adds to the target, or to its log-odds. An aliased one has none."""
        return pd.Series(
            self.fit.theta, np.array(self.design.names)[self.fit.columns], name="coef", copy=True
        )

    @property
    def aliased(self) -> list[str]:
        """Columns that are constant, or a combination of earlier ones. R prints NA for them."""
        return np.delete(np.array(self.design.names, object), self.fit.columns).tolist()

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return self.n - len(self.fit.columns)

    def _about_aliased(self) -> list[str]:
        if not (aliased := self.aliased):
            return []
        return [
            say(
                "No coefficient for {columns}: constant, or a combination of the others.",
                columns=series(aliased),
            )
        ]

    @staticmethod
    def _about_dates(*columns: Feature) -> list[str]:
        dated = [column.name for column in columns if column.dated]
        return [say("Dates count in days since 1970: {columns}.", columns=series(dated))] if dated else []
