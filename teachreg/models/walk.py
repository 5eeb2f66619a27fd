"""What every run of gradient descent has, whatever its cost: a path, its arithmetic, and a student's try."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms import descent
from ..errors import InputTypeError
from ..language.messages import say
from ..numerics.tolerances import CANCELLED_THETA
from . import student
from .result import Result, copied_property, denoise
from .terrain import Terrain

OwnGradient = Callable[[np.ndarray, np.ndarray, np.ndarray], ArrayLike]  # a student's, of X, y and θ
Status: TypeAlias = Literal["converged", "running", "diverged"]
AnyWalk = TypeVar("AnyWalk", bound="Walk", covariant=True)


def check_gradient(gradient: object) -> None:
    if not (gradient is None or callable(gradient)):
        raise InputTypeError(say("gradient is a function of (X, y, theta). Pass its name, with no brackets."))


def guarded(own: OwnGradient) -> descent.Gradient:
    """A student's gradient, which can change none of its arguments and must give a number for each θ."""

    def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
        with redirect_stdout(io.StringIO()):  # a print inside it would be repeated thousands of times
            return student.call(own, theta.shape, X=X.copy(), y=y.copy(), theta=theta.copy())

    return gradient


class Attempt(NamedTuple, Generic[AnyWalk]):
    """The run that a student's gradient gives, or else what went wrong."""

    run: AnyWalk | None = None
    problem: str = ""


class Working(NamedTuple):
    """The numbers of the update rule, a row a step, with mere rounding error shown as 0."""

    slope: np.ndarray
    theta: np.ndarray  # with one more row: where the next step would land
    step: np.ndarray  # −α × slope


@dataclass(frozen=True, eq=False, repr=False)
class Walk(Result):
    surface: Terrain
    path: descent.Path
    alpha: float
    steps: int  # as asked for; a run that blows up takes fewer
    own_gradient: OwnGradient | None = field(default=None, kw_only=True)

    @property
    def minimum(self) -> np.ndarray | None:
        """The θ with the least J, if there is one."""
        raise NotImplementedError

    @property
    def least_cost(self) -> float:
        raise NotImplementedError

    @property
    def arrived(self) -> np.ndarray:
        """Whether θ is at the minimum, at each step."""
        raise NotImplementedError

    @property
    def status(self) -> Status:
        raise NotImplementedError

    def with_gradient(self, gradient: descent.Gradient) -> Self:
        """The same descent by another gradient."""
        raise NotImplementedError

    @property
    def costs(self) -> np.ndarray:
        """J at each step."""
        return self.path.cost

    @copied_property
    def history(self) -> pd.DataFrame:
        """A row a step, from the start at step 0: theta0, theta1, ... and the cost on all rows."""
        table = pd.DataFrame(self.path.theta, copy=True).add_prefix("theta")
        return table.assign(cost=self.path.cost).rename_axis("step")

    @cached_property
    def converged_at(self) -> int | None:
        """The step from which θ stays at the minimum."""
        arrived = self.arrived
        if self.path.blew_up or not arrived[-1]:
            return None
        away = np.flatnonzero(~arrived)
        return int(away[-1]) + 1 if away.size else 0

    @property
    def last_step(self) -> int:
        """The step at which it converged, or else the last that it took."""
        return len(self.path.cost) - 1 if self.converged_at is None else self.converged_at

    @cached_property
    def working(self) -> Working:
        theta, slope = self.path.theta[: self.last_step + 1], self.path.slope[: self.last_step + 1]
        with np.errstate(over="ignore", invalid="ignore"):
            noise = CANCELLED_THETA * np.abs(theta) + self.alpha * self.surface.noise
            landings = denoise(theta - self.alpha * slope, noise)
            slope = denoise(slope, self.surface.noise)
            return Working(slope, np.vstack([theta[0], landings]), -self.alpha * slope)

    @cached_property
    def attempt(self) -> Attempt[Self]:
        """The same descent by the student's gradient, if there is one."""
        if self.own_gradient is None:
            return Attempt()
        try:
            return Attempt(self.with_gradient(guarded(self.own_gradient)))
        except student.StudentError as error:
            return Attempt(problem=str(error))
