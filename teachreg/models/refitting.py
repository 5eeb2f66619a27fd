"""One linear model, fitted again to many samples of its rows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..algorithms.linear import least_squares, variances
from ..data.cores import on_all_cores
from ..data.design import BLOCK
from ..numerics.factoring import entangled, factor, triangle
from ..numerics.refits import Batch, batches, shifts
from ..numerics.tolerances import EXACT_FIT
from .coefficients import denoise_coef
from .linear import LinearModel
from .threads import one_thread


class Refits(NamedTuple):
    """A row a sample. A coefficient is NaN where the sample cannot tell it, as when it lacks a category."""

    theta: np.ndarray
    std_error: np.ndarray  # by the formula, from that sample alone
    df: np.ndarray


class Refitter:
    """The columns stay as all the rows made them, so a coefficient of poly() or scale() keeps its meaning."""

    @one_thread
    def __init__(self, model: LinearModel) -> None:
        self.model = model
        data, kept, p = model.factor, model.fit.scaled.kept, len(model.fit.columns)
        first = p - len(kept)  # 1 with an intercept
        R_inverse = np.linalg.inv(triangle(data.R[:, kept]))
        self._W, self._to_theta = np.empty((model.n, p + 1)), np.zeros((p, p))
        for rows, X in model.design.blocks():
            self._W[rows, first:-1] = data.scaled(X, kept) @ R_inverse
        self._W[:, -1] = model.residuals
        self._to_theta[first:, first:] = R_inverse / data.length[kept, None]
        if data.intercept:
            self._W[:, 0] = self._to_theta[0, 0] = model.n**-0.5
            self._to_theta[0, 1:] = -data.centre[kept] @ self._to_theta[1:, 1:]

    @one_thread
    def fit(self, samples: Iterable[np.ndarray], n: int) -> Refits:
        """Each sample lists the positions of its n rows."""
        fits = [self._fit_together(batch, n) for batch in batches(self._W, samples, n, on_all_cores)]
        return Refits(*map(np.concatenate, zip(*fits, strict=True)))

    def _fit_together(self, batch: Batch, n: int) -> Refits:
        found = shifts(batch.sums, self._to_theta, n / self.model.n)
        theta, df = self.model.fit.theta + found.shift, np.full(len(batch.sums), n - len(self._to_theta))
        error = np.sqrt(found.variances * (found.sse * found.trusted / df)[:, None])
        for k in np.flatnonzero(~found.trusted):
            theta[k], error[k], df[k] = self._fit_alone(batch.rows(int(k)))
        return Refits(theta, error, df)

    def _fit_alone(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
        """By QR, for a sample that is very unlike the whole."""
        design, columns = self.model.design, self.model.fit.columns
        parts = np.split(rows, range(BLOCK, len(rows), BLOCK))
        blocks = (np.column_stack([design.matrix(part)[:, columns], design.y[part]]) for part in parts)
        data = factor(blocks, design.formula.intercept)
        fit = least_squares(data)
        df, sse = len(rows) - len(fit.columns), fit.sse if fit.sse > EXACT_FIT * data.sst else 0.0
        theta, error = np.full((2, len(columns)), np.nan)
        theta[fit.columns] = denoise_coef(fit.theta, data, fit.columns)
        error[fit.columns] = np.sqrt(sse / df * variances(data, fit))
        unknown = list(entangled(data, fit.scaled.kept))
        theta[unknown] = error[unknown] = np.nan
        return theta, error, df

    def own_part(self, j: int) -> np.ndarray:
        """What the other columns cannot predict of coefficient j's column, for every row."""
        weights = self._to_theta[j]  # θⱼ is Σ y × (Q weights), and that sum's weights are this part, rescaled
        return self._W[:, :-1] @ (weights / (weights @ weights))
