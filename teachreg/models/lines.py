"""Straight lines through one feature's data, each scored beside the least-squares one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..algorithms.scores import r_squared
from ..data import checks
from ..data.design import Design
from ..errors import InputError, InputTypeError
from ..language.messages import say
from .linear import LinearModel, fit_design


def fit_line(design: Design) -> "BestLine":
    if len(design.features) != 1 or design.features[0].levels or not design.formula.intercept:
        raise InputError(
            say(
                "FitLine draws a straight line with an intercept, so it takes one numeric feature, as in "
                '"y ~ x". For other models use linear_regression or GradientDescent.'
            )
        )
    model = fit_design(design)
    if model.aliased:
        raise InputError(
            say(
                "{name!r} is constant, so a line has no slope to find. Choose a feature that varies.",
                name=model.aliased[0],
            )
        )
    return BestLine(design, model.factor, model.fit)


@dataclass(frozen=True, eq=False, repr=False)
class BestLine(LinearModel):
    """The least-squares line of one feature, perhaps after some points were moved."""

    moved: tuple[int, ...] = ()  # their places among the rows used
    _before: "BestLine | None" = None

    @property
    def original(self) -> "BestLine":
        """The line with no point moved."""
        return self if self._before is None else self._before

    @property
    def x(self) -> np.ndarray:
        return self.design.features[0].x

    @property
    def x_mean(self) -> float:
        return self.factor.centre[1]

    @property
    def y_mean(self) -> float:
        return self.factor.centre[-1]

    @property
    def intercept(self) -> float:
        return self.fit.theta[0]

    @property
    def slope(self) -> float:
        return self.fit.theta[1]

    def heights(self, x: np.ndarray) -> np.ndarray:
        return self.y_mean + self.slope * (x - self.x_mean)

    def turning(self, turns: int) -> "Lines":
        """Lines through the point of means, turning in equal steps from level to this one."""
        slope = np.linspace(0, 1, turns + 1) * self.slope + 0.0  # adding 0.0 turns −0.0 into 0.0
        return Lines(self, slope, np.full(turns + 1, self.y_mean))

    def through(self, x: np.ndarray, left: np.ndarray, right: np.ndarray) -> "Lines":
        """The lines with these heights at x[0] and at x[1]."""
        slope = (right - left) / (x[1] - x[0])
        return Lines(self, slope, left + slope * (self.x_mean - x[0]))

    def with_moved(self, points: Mapping[int, tuple[float, float]]) -> "BestLine":
        """The best line once each of these rows, counted from 0 in the user's table, is at a new (x, y)."""
        if not isinstance(points, Mapping) or any(np.shape(point) != (2,) for point in points.values()):
            raise InputTypeError(
                say(
                    "moved maps a row's position to its new point, as in {example}.",
                    example="{0: (4000, 45)}",
                )
            )
        design = self.design
        x, y, places = self.x.copy(), design.y.copy(), []
        for given, point in points.items():
            row = checks.whole(say("A row of moved"), given, 0, len(design.kept) - 1)
            if not design.kept[row]:
                raise InputError(
                    say("Row {row} is left out for a missing value, so it cannot be moved.", row=row)
                )
            place = int(design.kept[:row].sum())
            x[place], y[place] = (
                checks.number(say("A moved point"), value, -checks.LARGEST, checks.LARGEST) for value in point
            )
            places.append(place)
        values = {
            design.formula.variables[0]: [replace(design.features[0], x=x)],
            design.formula.target: [replace(design.target, x=y)],
        }
        return replace(fit_line(replace(design, values=values)), moved=tuple(places), _before=self)


@dataclass(frozen=True, eq=False)
class Lines:
    """Any number of lines, in an array of any shape."""

    best: BestLine
    slope: np.ndarray
    at_mean: np.ndarray  # the height of each above the mean of x

    @property
    def intercept(self) -> np.ndarray:
        return self.at_mean - self.slope * self.best.x_mean

    def heights(self, x: np.ndarray) -> np.ndarray:
        """[line, x]"""
        return self.at_mean[..., None] + self.slope[..., None] * (x - self.best.x_mean)

    @property
    def sse(self) -> np.ndarray:
        """The least SSE, plus a price for the wrong slope and one for missing the point of means."""
        best = self.best
        wrong_slope, wrong_height = self.slope - best.slope, self.at_mean - best.y_mean
        return best.sse + best.n * (best.x.var() * wrong_slope**2 + wrong_height**2)

    @property
    def rmse(self) -> np.ndarray:
        return np.sqrt(self.sse / self.best.n)

    @property
    def r2(self) -> np.ndarray:
        return r_squared(self.sse, self.best.sst)

    @property
    def unexplained(self) -> np.ndarray:
        """SSE / SST: the share of the baseline's error that each line leaves."""
        return self.sse / self.best.sst
