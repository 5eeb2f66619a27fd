"""Straight lines through one feature's data, each scored beside the least-squares one."""

from dataclasses import dataclass

import numpy as np

from ..algorithms.scores import r_squared
from .linear import LinearModel


@dataclass(frozen=True, eq=False)
class Lines:
    """Any number of lines, in an array of any shape."""

    best: LinearModel
    slope: np.ndarray
    at_mean: np.ndarray  # the height of each above the mean of x

    @property
    def intercept(self) -> np.ndarray:
        return self.at_mean - self.slope * mean_point(self.best)[0]

    def heights(self, x: np.ndarray) -> np.ndarray:
        """[line, x]"""
        return self.at_mean[..., None] + self.slope[..., None] * (x - mean_point(self.best)[0])

    @property
    def sse(self) -> np.ndarray:
        """The least SSE, plus a price for the wrong slope and one for missing the point of means."""
        x, y_mean = self.best.design.features[0].x, mean_point(self.best)[1]
        wrong_slope, wrong_height = self.slope - self.best.fit.theta[1], self.at_mean - y_mean
        return self.best.sse + len(x) * (x.var() * wrong_slope**2 + wrong_height**2)

    @property
    def rmse(self) -> np.ndarray:
        return np.sqrt(self.sse / self.best.n)

    @property
    def r2(self) -> np.ndarray:
        return r_squared(self.sse, self.best.sst)  # type: ignore[arg-type, return-value]


def mean_point(model: LinearModel) -> tuple[float, float]:
    return model.factor.centre[1], model.factor.centre[-1]


def turning(best: LinearModel, turns: int) -> Lines:
    """Lines through the point of means, turning in equal steps from level to the least-squares slope."""
    slope = np.linspace(0, 1, turns + 1) * best.fit.theta[1] + 0.0
    return Lines(best, slope, np.full(turns + 1, mean_point(best)[1]))


def through(best: LinearModel, x: np.ndarray, left: np.ndarray, right: np.ndarray) -> Lines:
    """The lines with these heights at x[0] and at x[1]."""
    slope = (right - left) / (x[1] - x[0])
    return Lines(best, slope, left + slope * (mean_point(best)[0] - x[0]))
