"""The shape of the least-squares cost J(θ): its minimum, its curvature, and what a step across it does."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..algorithms import descent
from ..errors import InputError
from ..language.messages import say
from ..numerics.tolerances import LEVEL_CURVATURE, LEVEL_DIRECTION, SAME_IN_DESCENT
from .terrain import Terrain

CREEPING = 0.01  # a step that closes less than this share of the gap to the minimum
RAVINE = 5  # a valley that is more than this many times as long as it is wide
NEAR = 0.1  # predictions that differ by less than this share of y's spread look much alike
LONGEST = 1e12  # past this elongation, rounding error hides the true figure

Kind = Literal[
    "bounces",  # across the valley to the same height
    "rises",
    "overshoots",  # but lands lower
    "creeps",  # along a flat floor
    "crawls",  # since α is small
    "falls",
]


class Move(NamedTuple):
    """What one step did, judged by J on all the rows."""

    kind: Kind
    change: float  # in J


@dataclass(frozen=True, eq=False)
class Bowl(Terrain):
    """J(θ) for one data set, with its features raw or standardised. All of it comes from the factor."""

    @property
    def is_line(self) -> bool:
        """Whether θ is an intercept and the slope of a feature that varies."""
        return self.n_parameters == 2 and self.factor.intercept and bool(self.factor.R[:, 1].any())

    @property
    def limit(self) -> float:
        """Batch descent converges for α below this."""
        if not self.curvatures[0]:
            raise InputError(
                say("Every feature is zero and there is no intercept, so J is flat. Add a feature.")
            )
        return 2 / float(self.curvatures[0])

    def is_limit(self, alpha: float) -> bool:
        return abs(alpha - self.limit) <= SAME_IN_DESCENT * self.limit

    @cached_property
    def elongation(self) -> float:
        """How many times as long as it is wide the valley is. Infinite if many θ fit equally well."""
        standard = self.rescaled(True).curvatures  # so that the units play no part in this verdict
        if standard[-1] <= LEVEL_CURVATURE * standard[0]:
            return np.inf
        steepest, gentlest = self.curvatures[[0, -1]]
        floor = steepest / (2 * LONGEST) ** 2  # rounding can leave the gentlest at 0
        return float(np.sqrt(steepest / max(gentlest, floor)))

    @cached_property
    def minimum(self) -> np.ndarray:
        """The θ with the least J; the smallest one, if collinear columns allow many."""
        if self.standardize:
            return np.linalg.lstsq(*self.stand_ins, rcond=LEVEL_DIRECTION)[0]
        standard = self.rescaled(True)
        return standard.to_coef(standard.minimum)

    def cost(self, theta: np.ndarray) -> float:
        return float(descent.cost(*self.stand_ins, theta))

    @property
    def baseline_cost(self) -> float:
        """The cost of guessing the mean."""
        return self.factor.sst / (2 * self.factor.n)

    def height(self, theta: np.ndarray) -> np.ndarray:
        """J(θ) − J(minimum), without the rounding error of that subtraction."""
        gap = (theta - self.minimum) @ self.stand_ins[0].T
        return (gap**2).mean(axis=-1) / 2

    def contour(self, radius: float, points: int) -> np.ndarray:
        """θs of equal cost, for one parameter or a line: a circle if standardised, and else a sheared one."""
        standard, angle = self.rescaled(True), np.linspace(0, 2 * np.pi, points)
        ways = np.column_stack([np.cos(angle), np.sin(angle)])[:, : self.n_parameters]
        circle = standard.minimum + radius * ways
        return circle if self.standardize else standard.to_coef(circle)

    def radius(self, theta: np.ndarray) -> float:
        """That of the contour through θ. A standardised feature has curvature 1, so the height is r² / 2."""
        return float(np.sqrt(2 * self.height(theta)))

    @property
    def typical_radius(self) -> float:
        """That of the contour through θ = 0 or, if that is all but the minimum, a share of y's spread."""
        return max(float(np.linalg.norm(self.rescaled(True).minimum)), NEAR * float(self.design.y.std()))

    def costs(self, thetas: np.ndarray) -> np.ndarray:
        """J for each of several θ."""
        return self.cost(self.minimum) + self.height(thetas)

    def moves(self, theta: np.ndarray) -> tuple[Move, ...]:
        """What each step along a path did."""
        X, height = self.stand_ins[0], self.height(theta[:-1])
        # In terms of predictions: how far they were from the best ones, and how far the step moved them.
        gap, move = (theta[:-1] - self.minimum) @ X.T, np.diff(theta, axis=0) @ X.T
        change = (move * (gap + move / 2)).mean(axis=1)  # from ((gap + move)² − gap²) / 2
        crossed = (move * (gap + move)).sum(axis=1) > 0  # it was going uphill when it landed
        slow = -change < CREEPING * height
        # |∇J|² / 2(J − its minimum) is the curvature on the way from θ to the minimum.
        slope = gap @ X / len(X)
        flat = (slope**2).sum(axis=1) < 2 * height * self.curvatures[0] / RAVINE**2
        tests: dict[Kind, np.ndarray] = {  # the first that holds decides
            "bounces": crossed & (np.abs(change) <= SAME_IN_DESCENT * height),
            "rises": change > 0,
            "overshoots": crossed,
            "creeps": slow & flat,
            "crawls": slow,
        }
        kinds = np.select(list(tests.values()), list(tests), "falls")
        return tuple(map(Move, kinds.tolist(), change.tolist()))
