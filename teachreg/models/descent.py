"""gradient_descent: the least-squares fit, found one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms import descent
from ..data import checks
from ..data.columns import Frame
from ..data.design import make_design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import message, say, say_counted
from ..language.numbers import num
from ..numerics.tolerances import EXACT_COST
from .bowl import Bowl, Move
from .coefficients import denoise_coef, factored, linear_prediction
from .descent_curves import Curves, curves_of
from .result import denoise, progress
from .walk import OwnGradient, Status, Walk

MAX_STEPS = 1_000_000
MAX_RECORDED = 10_000_000  # steps × parameters
MAX_KEPT = 8_000_000  # a larger X is not kept in memory: each batch is made when it is needed
LONG_STEPS, LONG_ROWS = 10_000, 10_000_000  # a run that takes or reads more may need a progress bar
CONVERGED = 1e-9  # J's height above its minimum, as a share of the cost of guessing the mean
CLIMBED = 1.001  # a cost over this many times the first has risen by more than rounding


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
        theta, n = self.checked_start(start), self.design.n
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
            batches = repeat(self.all_rows)
        if steps > LONG_STEPS or steps * size > LONG_ROWS:
            batches = progress(batches, say("Descending"), steps)

        with np.errstate(over="ignore", invalid="ignore"):  # the path records that it blew up
            path = descent.descend(descent.cost, gradient, self.stand_ins, batches, theta, alpha, steps)
        return Descent(self.design, self, path, alpha, steps, size, seed)

    def _batch(self, chosen: np.ndarray) -> descent.Rows:
        if self.design.n * self.n_parameters > MAX_KEPT:
            return self._rows(chosen)
        X, y = self.all_rows
        return X[chosen], y[chosen]


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Walk):
    surface: Surface
    batch_size: int
    seed: int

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

    @property
    def arrived(self) -> np.ndarray:
        return self.surface.height(self.path.theta) <= CONVERGED * self.surface.baseline_cost

    @property
    def minimum(self) -> np.ndarray:
        return self.surface.minimum

    @property
    def status(self) -> Status:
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

    def with_gradient(self, gradient: descent.Gradient) -> "Descent":
        start = self.path.theta[0]
        return self.surface.descend(self.alpha, self.steps, start, self.batch_size, self.seed, gradient)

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
        return [
            self._title(say("Gradient descent")),
            say("{setting}, {outcome}", setting=alpha, outcome=self.outcome),
        ], self.coef.to_frame()
