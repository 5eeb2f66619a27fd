"""gradient_descent: the least-squares fit, found one step at a time."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms import descent
from ..data import checks
from ..data.columns import Frame
from ..data.design import make_design
from ..data.options import Inputs, takes
from ..errors import InputError, InputTypeError
from ..language.messages import commas, message, say, say_counted, series
from ..language.numbers import num
from ..numerics.tolerances import CANCELLED_THETA, EXACT_COST
from . import student
from .bowl import Bowl, Move
from .descent_curves import Curves, curves_of
from .linear import denoise_coef, factored, linear_prediction
from .result import Result, copied_property, denoise, progress

MAX_STEPS = 1_000_000
MAX_RECORDED = 10_000_000  # steps × parameters
MAX_KEPT = 8_000_000  # a larger X is not kept in memory: each batch is made when it is needed
LONG_STEPS, LONG_ROWS = 10_000, 10_000_000  # a run that takes or reads more may need a progress bar
CONVERGED = 1e-9  # J's height above its minimum, as a share of the cost of guessing the mean
CLIMBED = 1.001  # a cost over this many times the first has risen by more than rounding

OwnGradient = Callable[[np.ndarray, np.ndarray, np.ndarray], ArrayLike]  # a student's, of X, y and θ


@dataclass(frozen=True, eq=False)
class DescentOptions(Inputs):
    alpha: float = 0.1
    steps: int = 200
    start: ArrayLike | None = None
    standardize: bool = True
    batch_size: int | None = None
    seed: int = 0


@takes(DescentOptions)
def gradient_descent(options: DescentOptions) -> "Descent":
    """Minimise J(θ) = Σ(h − y)² / 2m by `steps` steps of size `alpha`.

    θ starts at `start`, or at zero. With `standardize`, θ belongs to features scaled to mean 0 and
    standard deviation 1, while `coef` is always in the data's units. `batch_size` rows are used a step:
    None is batch descent and 1 is stochastic.
    """
    checks.whole("steps", options.steps, 0, MAX_STEPS)  # before the data is factored, which can take a while
    return Surface.of(options).run(options)


@dataclass(frozen=True, eq=False)
class Surface(Bowl):
    """A bowl with the rows behind it, on which any number of descents can run."""

    curves: Curves | None = None  # the model on a picture of the data, for a widget

    @classmethod
    def of(cls, inputs: Inputs, with_curves: bool = False) -> "Surface":
        design = make_design(inputs.formula, inputs.data)
        return cls(
            design,
            factored(design),
            standardize=True,
            curves=curves_of(design, inputs) if with_curves else None,
        )

    def run(self, options: DescentOptions, own_gradient: OwnGradient | None = None) -> "Descent":
        """The descent that the options ask for. A student's gradient is kept for its `attempt`."""
        if not isinstance(options.standardize, bool | np.bool_):
            raise InputTypeError(
                say("standardize must be True or False, not {value!r}.", value=options.standardize)
            )
        surface = self.rescaled(options.standardize)
        run = surface.descend(options.alpha, options.steps, options.start, options.batch_size, options.seed)
        return replace(run, own_gradient=own_gradient)

    def descend(
        self,
        alpha: float,
        steps: int,
        start: ArrayLike | None = None,
        batch_size: int | None = None,
        seed: int = 0,
        gradient: descent.Gradient = descent.gradient,
    ) -> "Descent":
        alpha, steps = checks.positive("alpha", alpha), checks.whole("steps", steps, 0, MAX_STEPS)
        theta, n = self._start(start), self.design.n
        checks.at_most(
            steps * len(theta),
            MAX_RECORDED,
            message(
                "There are {count:,} values of θ to record, which is over the limit of {limit:,}. "
                "Take fewer steps."
            ),
        )
        size = n if batch_size is None else min(n, checks.whole("batch_size", batch_size, 1))
        seed = checks.whole("seed", seed, 0)

        batches: Iterator[descent.Rows]
        if size < n:
            batches = map(self._batch, descent.mini_batches(n, size, seed))
        elif gradient is descent.gradient:
            batches = repeat(self.stand_ins)
        else:  # only the right gradient is sure to be the same on the stand-ins
            batches = repeat(self._all_rows)
        if steps > LONG_STEPS or steps * size > LONG_ROWS:
            batches = progress(batches, say("Descending"), steps)

        with np.errstate(over="ignore", invalid="ignore"):  # the path records that it blew up
            path = descent.descend(descent.cost, gradient, self.stand_ins, batches, theta, alpha, steps)
        return Descent(self.design, self, path, alpha, steps, size, seed)

    def _start(self, start: Any) -> np.ndarray:
        if start is None:
            return np.zeros(self.n_parameters)
        if np.ndim(start) != 1 or len(start) != self.n_parameters:
            raise InputError(
                say_counted(
                    "start needs {n} number, for {names}.",
                    "start needs {n} numbers, one each for {names}.",
                    self.n_parameters,
                    names=series(self.design.names),
                )
            )
        name = say("Each value of start")
        return np.array([checks.number(name, value, -checks.LARGEST, checks.LARGEST) for value in start])

    def _rows(self, chosen: np.ndarray | slice) -> descent.Rows:
        X = self.design.matrix(chosen)
        X -= self.shift
        X /= self.scale
        return X, self.design.y[chosen]

    @cached_property
    def _all_rows(self) -> descent.Rows:
        return self._rows(slice(None))

    def _batch(self, chosen: np.ndarray) -> descent.Rows:
        if self.design.n * self.n_parameters > MAX_KEPT:
            return self._rows(chosen)
        X, y = self._all_rows
        return X[chosen], y[chosen]


class Attempt(NamedTuple):
    """The run that a student's gradient gives, or else what went wrong."""

    run: "Descent | None" = None
    problem: str = ""


class Working(NamedTuple):
    """The numbers of the update rule, a row a step, with mere rounding error shown as 0."""

    slope: np.ndarray
    theta: np.ndarray  # with one more row: where the next step would land
    step: np.ndarray  # −α × slope


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Result):
    surface: Surface
    path: descent.Path
    alpha: float
    steps: int  # as asked for; a run that blows up takes fewer
    batch_size: int
    seed: int
    own_gradient: OwnGradient | None = None

    @copied_property
    def history(self) -> pd.DataFrame:
        """A row a step, from the start at step 0: theta0, theta1, ... and the cost on all rows."""
        table = pd.DataFrame(self.path.theta, copy=True).add_prefix("theta")
        return table.assign(cost=self.path.cost).rename_axis("step")

    @property
    def coef(self) -> pd.Series:
        """The last θ, in the data's own units."""
        coef = self.surface.to_coef(self.path.theta[-1])
        return pd.Series(
            denoise_coef(coef, self.surface.factor, range(len(coef))), self.design.names, name="coef"
        )

    def predict(self, data: Frame) -> pd.Series:
        if self.status == "diverged":
            raise InputError(
                say(
                    "This descent diverged, so it has no model. Use alpha={alpha:.2g}.",
                    alpha=self._safe_alpha,
                )
            )
        coef = self.coef.to_numpy()
        return linear_prediction(self.design, coef, list(range(len(coef))), data)

    @property
    def _safe_alpha(self) -> float:
        """Half of the limit. A small batch can be as steep as its longest row, whose curvature is |x|²."""
        if self.is_batch:
            return self.limit / 2
        blocks = ((X - self.surface.shift) / self.surface.scale for _, X in self.design.blocks())
        return 1 / max(float((X**2).sum(axis=1).max()) for X in blocks)

    @property
    def is_batch(self) -> bool:
        """Whether every step reads every row."""
        return self.batch_size == self.n

    @property
    def limit(self) -> float:
        """2 / λmax: batch descent converges for any α below it."""
        return self.surface.limit

    @property
    def at_limit(self) -> bool:
        return self.surface.is_limit(self.alpha)

    @property
    def above_limit(self) -> bool:
        return self.alpha > self.limit and not self.at_limit

    @cached_property
    def converged_at(self) -> int | None:
        """The step from which θ stays at the minimum."""
        arrived = self.surface.height(self.path.theta) <= CONVERGED * self.surface.baseline_cost
        if self.path.blew_up or not arrived[-1]:
            return None
        away = np.flatnonzero(~arrived)
        return int(away[-1]) + 1 if away.size else 0

    @property
    def last_step(self) -> int:
        """The step at which it converged, or else the last that it took."""
        return len(self.path.cost) - 1 if self.converged_at is None else self.converged_at

    @property
    def status(self) -> Literal["converged", "running", "diverged"]:
        if self.converged_at is not None:
            return "converged"
        return "diverged" if self.path.blew_up or self._is_climbing else "running"

    @property
    def _is_climbing(self) -> bool:
        J = self.path.cost
        if len(J) == 1:
            return False
        if not self.is_batch:  # J wobbles, so the last step alone says nothing
            return self.above_limit and J[-1] > J[0]
        if self.above_limit:
            return J[-1] > J[-2]
        return J[-1] > J[-2] and J[-1] > CLIMBED * J[0]  # which only a wrong gradient can do

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """What each step did, from step 1 to `last_step`."""
        return self.surface.moves(self.path.theta[: self.last_step + 1])

    @cached_property
    def working(self) -> Working:
        theta, slope = self.path.theta[: self.last_step + 1], self.path.slope[: self.last_step + 1]
        with np.errstate(over="ignore", invalid="ignore"):
            noise = CANCELLED_THETA * np.abs(theta) + self.alpha * self.surface.noise
            landings = denoise(theta - self.alpha * slope, noise)
            slope = denoise(slope, self.surface.noise)
            return Working(slope, np.vstack([theta[0], landings]), -self.alpha * slope)

    @property
    def costs(self) -> np.ndarray:
        """J at each step, with an exact fit at exactly 0."""
        return denoise(self.path.cost, EXACT_COST * self.surface.baseline_cost)

    @property
    def least_cost(self) -> float:
        surface = self.surface
        return float(denoise(surface.cost(surface.minimum), EXACT_COST * surface.baseline_cost))

    @property
    def shortfall(self) -> float:
        """How far above its minimum J ends."""
        return float(self.surface.height(self.path.theta[-1]))

    def start_for(self, standardize: bool) -> tuple[float, ...]:
        """The θ that gives this run's first predictions, with the features raw or standardised."""
        coef = self.surface.to_coef(self.path.theta[0])
        return tuple(self.surface.rescaled(standardize).from_coef(coef).tolist())

    def variant(self, options: DescentOptions) -> "Descent":
        """Another descent on the same rows."""
        return self.surface.run(options, self.own_gradient)

    @cached_property
    def attempt(self) -> Attempt:
        """The same descent by the student's gradient, if there is one."""
        if (own := self.own_gradient) is None:
            return Attempt()

        def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
            return student.call(own, theta.shape, X=X.copy(), y=y.copy(), theta=theta.copy())

        start = self.path.theta[0]
        try:
            with redirect_stdout(io.StringIO()):  # a print inside it would be repeated thousands of times
                run = self.surface.descend(
                    self.alpha, self.steps, start, self.batch_size, self.seed, gradient
                )
        except student.StudentError as error:
            return Attempt(problem=str(error))
        return Attempt(run)

    @property
    def alpha_and_limit(self) -> tuple[str, str]:
        """Both as text, with enough digits to show which is the larger."""
        digits = 3
        if self.at_limit:
            return num(self.alpha, digits), num(self.limit, digits)
        while num(self.alpha, digits) == num(self.limit, digits):
            digits += 1
        return num(self.alpha, max(digits, 4)), num(self.limit, digits)

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        steps = say_counted("{n} step", "{n} steps", len(self.path.cost) - 1)
        J, least, limit = num(self.costs[-1], 5), num(self.least_cost, 5), self.alpha_and_limit[1]
        if self.status == "converged":
            return say("converged at step {step} to J = {J}", step=self.converged_at, J=J)
        if self.status == "diverged":
            if self.above_limit:
                return say(
                    "diverged after {steps}: batch descent needs α < {limit}", steps=steps, limit=limit
                )
            if self.is_batch:
                return say("diverged after {steps}: the gradient is wrong", steps=steps)
            return say("diverged after {steps}: small batches need a smaller α", steps=steps)
        if self.is_batch and (self.at_limit or self.above_limit):
            return say(
                "not converged after {steps}: J = {J}, and batch descent needs α < {limit}",
                steps=steps,
                J=J,
                limit=limit,
            )
        if least == J:
            return say("still running after {steps}: J = {J}, all but its minimum", steps=steps, J=J)
        return say(
            "still running after {steps}: J = {J}, and the minimum is {least}", steps=steps, J=J, least=least
        )

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        alpha = f"α = {self.alpha_and_limit[0]}"
        return [self._title(say("Gradient descent")), commas([alpha, self.outcome])], self.coef.to_frame()
