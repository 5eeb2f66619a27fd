"""A path as Shrinkage walks it, from the smallest λ up, and the cost's contours for two features."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .shrinkage import Search

STRIDE, QUIZ_STRIDE = 3, 14  # values of λ from one step to the next, where nothing else happens
NAMED = 8  # the features that get a colour and a name
AROUND = np.linspace(0, 2 * np.pi, 73)
# Two copies' contours are pairs of straight lines, drawn as ellipses with this share of the steep curvature.
LEVEL_FLOOR = 1e-5


class Step(NamedTuple):
    k: int  # its place on the grid
    penalty: float
    beta: np.ndarray
    training: float  # the mean squared errors
    held_out: float
    length: float  # Σ|β| for the lasso, and √Σβ² for ridge
    zeroed: list[int]  # the features that have reached 0 since the step before
    back: list[int]  # those that have left it
    flipped: list[int]  # those that have changed sign

    @property
    def kept(self) -> int:
        return int(np.count_nonzero(self.beta))


@dataclass(frozen=True, eq=False)
class Walk:
    search: Search
    quiz: bool = False  # then the steps are longer, and their places do not tell the choice of λ

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.search.training.design.columns()]

    @cached_property
    def by_size(self) -> list[int]:
        """The features, starting with the one whose coefficient gets furthest from 0."""
        furthest = np.abs(self.search.path.betas).max(axis=0)
        rounded = (furthest / furthest.max()).round(9)  # so that copies keep the formula's order
        return np.argsort(-rounded, kind="stable").tolist()

    @property
    def named(self) -> list[int]:
        return sorted(self.by_size[:NAMED])

    def _places(self) -> list[int]:
        betas, errors = self.search.path.betas, self.search.errors
        last = len(betas) - 1
        zero = (betas[:, self.named] if self.quiz else betas) == 0
        changes = np.flatnonzero((zero[:-1] != zero[1:]).any(axis=1)).tolist()
        if not self.quiz:
            places = [*changes, *range(0, last, STRIDE), errors.lowest, errors.chosen]
        else:
            places = changes if len(changes) > 1 else [*range(0, last - STRIDE, QUIZ_STRIDE)]
        return sorted({0, last, *places}, reverse=True)

    @cached_property
    def steps(self) -> list[Step]:
        path, training, places = self.search.path, self.search.training_mse, self._places()
        lengths = np.linalg.norm(path.betas, 1 if self.search.method == "lasso" else 2, axis=1)
        steps = []
        for earlier, k in zip([places[0], *places], places, strict=False):
            before, now = np.sign(path.betas[earlier]), np.sign(path.betas[k])
            changes = ((before != 0) & (now == 0), (before == 0) & (now != 0), before * now < 0)
            numbers = training[k], self.search.errors.mse[k], lengths[k]
            which = (np.flatnonzero(change).tolist() for change in changes)
            steps.append(Step(k, path.penalties[k], path.betas[k], *numbers, *which))
        return steps

    @cached_property
    def coefs(self) -> np.ndarray:
        """A row for each step, in the data's units and without the intercept."""
        return self.search.in_units(np.array([step.beta for step in self.steps]))[:, -len(self.names) :]


@dataclass(frozen=True, eq=False)
class Contours:
    """In the plane of two standardised coefficients, the points with equal SSE, and those of equal size."""

    walk: Walk

    @cached_property
    def _valley(self) -> tuple[np.ndarray, np.ndarray]:
        return self.walk.search.training.whole.valley()

    @property
    def has_one_minimum(self) -> bool:
        return len(self._valley[0]) == 2

    @cached_property
    def centre(self) -> np.ndarray:
        """The least-squares β, or of many the shortest."""
        curvature, axes = self._valley
        return axes @ (self.walk.search.training.whole.Zty @ axes / curvature)

    def through(self, beta: np.ndarray) -> np.ndarray:
        """The contour of the SSE that passes through β, as a row of each coordinate."""
        curvature, axes = self._valley
        if not self.has_one_minimum:
            curvature = np.append(curvature, LEVEL_FLOOR * curvature)
            axes = np.column_stack([axes, [-axes[1, 0], axes[0, 0]]])
        # Stretched by √curvature along each axis, the ellipse is a circle. It is drawn from β round to β.
        x, y = np.sqrt(curvature) * ((beta - self.centre) @ axes)
        angles = np.arctan2(y, x) + AROUND
        circle = np.hypot(x, y) * np.array([np.cos(angles), np.sin(angles)])
        return self.centre[:, None] + axes @ (circle / np.sqrt(curvature)[:, None])
