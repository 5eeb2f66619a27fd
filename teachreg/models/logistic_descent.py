"""Gradient descent on the log loss, which the Logistic widget steps through."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ..algorithms import descent, logistic
from ..data.options import Inputs
from ..language.messages import say, say_counted
from ..language.numbers import num
from .descent import LONG_ROWS
from .descent_curves import Curves, curves_of
from .descent_mistakes import agree
from .logistic import LogisticModel
from .logistic_fit import as_numbers, fit_logistic
from .logistic_refusals import two_class_design
from .result import progress
from .student import StudentError
from .terrain import Terrain
from .threads import one_thread
from .walk import OwnGradient, Status, Walk, guarded

CONVERGED = 1e-5  # J's height above its minimum, as a share of the cost of guessing the classes' shares
STEEPEST_WEIGHT = 0.25  # the most that p(1 − p) can be, and so the loss's curvature against least squares'

Slip: TypeAlias = Literal["sign", "sum", "double", "half", "no_sigmoid", "backwards", "rounded", "squared"]


@dataclass(frozen=True, eq=False)
class LogLoss(Terrain):
    """The log loss of one data set, whose design has the classes as 0 and 1."""

    model: LogisticModel  # the best fit or, for separated classes, a very steep one
    curves: Curves | None  # the model on a picture of the data

    @classmethod
    def of(cls, inputs: Inputs) -> "LogLoss":
        design = two_class_design(inputs.formula, inputs.data)
        model = LogisticModel(design, fit_logistic(design))
        return cls(as_numbers(design), model.fit.factor, True, model, curves_of(design, inputs))

    @property
    def is_separated(self) -> bool:
        return self.model.fit.separation is not None

    @cached_property
    def best(self) -> np.ndarray:
        """The θ of `model`."""
        coef = np.zeros(self.n_parameters)
        coef[self.model.fit.columns] = self.model.fit.theta
        return self.from_coef(coef)

    @property
    def baseline_cost(self) -> float:
        return self.model.null_deviance / (2 * self.design.n)

    @property
    def safe_alpha(self) -> float:
        """With an α below this, no step can raise J."""
        steepest = STEEPEST_WEIGHT * float(self.curvatures[0])
        return 2 / steepest if steepest else 1.0

    def probabilities(self, theta: np.ndarray, X: np.ndarray) -> np.ndarray:
        """For each θ, at rows of X that are in the data's own units."""
        return logistic.sigmoid(self.predictions(theta, X))

    def losses(self, theta: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For each θ, the loss of each of these rows."""
        return logistic.losses(self.design.y[rows], self.predictions(theta, self.design.matrix(rows)))

    @one_thread
    def descend(
        self,
        alpha: float,
        steps: int,
        start: np.ndarray,
        gradient: descent.Gradient = logistic.gradient,
    ) -> "LogisticDescent":
        rows, is_long = self.all_rows, steps * self.design.n > LONG_ROWS
        batches = progress(repeat(rows), say("Descending"), steps) if is_long else repeat(rows)
        with np.errstate(all="ignore"):  # the path records that it blew up
            path = descent.descend(logistic.cost, gradient, rows, batches, start, alpha, steps)
        return LogisticDescent(self.model.design, self, path, alpha, steps)


@dataclass(frozen=True, eq=False, repr=False)
class LogisticDescent(Walk):
    surface: LogLoss

    @property
    def model(self) -> LogisticModel:
        """The fit that descent is heading for, as `logistic_regression` gives it."""
        return self.surface.model

    @property
    def coef(self) -> pd.Series:
        """The last θ, in the data's own units."""
        return pd.Series(self.surface.to_coef(self.path.theta[-1]), self.design.names, name="coef")

    @property
    def minimum(self) -> np.ndarray | None:
        return None if self.surface.is_separated else self.surface.best

    @property
    def least_cost(self) -> float:
        """The minimum of J or, for separated classes, the value that J nears but never reaches."""
        separation = self.model.fit.separation
        return 0.0 if separation and separation.rows.all() else self.model.log_loss

    @property
    def arrived(self) -> np.ndarray:
        is_near = self.path.cost - self.least_cost <= CONVERGED * self.surface.baseline_cost
        return is_near & (not self.surface.is_separated)

    @property
    def status(self) -> Status:
        if self.converged_at is not None:
            return "converged"
        return "diverged" if self.path.blew_up else "running"

    @cached_property
    def overshoots(self) -> np.ndarray:
        """Whether each step was going uphill when it landed."""
        with np.errstate(all="ignore"):
            return (self.path.slope[:-1] * self.path.slope[1:]).sum(axis=1) < 0

    def with_gradient(self, gradient: descent.Gradient) -> "LogisticDescent":
        return self.surface.descend(self.alpha, self.steps, self.path.theta[0], gradient)

    def is_run_of(
        self, surface: LogLoss, alpha: float, steps: int, start: np.ndarray, own_gradient: OwnGradient | None
    ) -> bool:
        settings = (self.surface, self.alpha, self.steps, self.own_gradient)
        return settings == (surface, alpha, steps, own_gradient) and np.array_equal(self.path.theta[0], start)

    def with_alpha(self, alpha: float) -> "LogisticDescent":
        if alpha == self.alpha:
            return self
        run = self.surface.descend(alpha, self.steps, self.path.theta[0])
        return replace(run, own_gradient=self.own_gradient)

    @cached_property
    def slip(self) -> Slip | None:
        """The usual mistake that the student's gradient makes, if it makes just one."""
        if self.own_gradient is None:
            return None
        # At θ = 0 every p is ½, which hides several mistakes. So try θs that have nothing special.
        surface, (X, y) = self.surface, self.surface.all_rows
        standard = surface.rescaled(True)
        draws = np.random.default_rng(0).normal(size=(2, surface.n_parameters))
        thetas = np.array([surface.from_coef(standard.to_coef(draw)) for draw in draws])
        try:
            with np.errstate(all="ignore"):
                theirs = np.array([guarded(self.own_gradient)(X, y, theta) for theta in thetas])
        except StudentError:
            return None
        z = thetas @ X.T
        p = logistic.sigmoid(z)
        errors: dict[Slip, np.ndarray] = {
            "sign": y - p,
            "sum": (p - y) * len(y),
            "double": (p - y) * 2,
            "half": (p - y) / 2,
            "no_sigmoid": z - y,
            "backwards": 1 - p - y,
            "rounded": (z > 0) - y,
            "squared": (p - y) * p * (1 - p),
        }
        slips = [slip for slip, error in errors.items() if agree(theirs, error @ X / len(y), surface.noise)]
        return slips[0] if len(slips) == 1 else None

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        steps = say_counted("{n} step", "{n} steps", len(self.path.cost) - 1)
        J, least = num(self.costs[self.last_step]), num(self.least_cost)
        if self.status == "converged":
            return say("converged at step {step} to J = {J}", step=self.converged_at, J=J)
        if self.status == "diverged":
            return say("diverged after {steps}", steps=steps)
        if self.surface.is_separated:
            return say(
                "J = {J} after {steps}, and it has no minimum: the classes are separated", J=J, steps=steps
            )
        return say(
            "still running after {steps}: J = {J}, and the minimum is {least}", steps=steps, J=J, least=least
        )

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        lines = [
            self._title(say("Descent on the log loss")),
            say("{setting}, {outcome}", setting=f"α = {num(self.alpha)}", outcome=self.outcome),
        ]
        return lines, self.coef.to_frame()
