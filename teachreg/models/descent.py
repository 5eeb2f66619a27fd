"""gradient_descent: the least-squares fit, found one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms import descent
from ..algorithms.linear import Factor
from ..data import checks
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError, InputTypeError
from ..language.messages import message, series
from ..language.numbers import count, num
from . import student
from .linear import denoise_coef, factored, linear_prediction
from .result import Result, copied_property, denoise, progress

MAX_STEPS = 1_000_000
MAX_KEPT = 8_000_000  # a larger X is not kept in memory: each batch is made when it is needed
CONVERGED = 1e-9  # J's height above its minimum, as a share of the cost of guessing the mean
SAME = 1e-9  # two heights, or α and its limit, that differ by this share differ only by rounding
CREEPING = 0.01  # a step that closes less than this share of the gap to the minimum
RAVINE = 5  # a valley that is more than this many times as long as it is wide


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
    design = make_design(options.formula, options.data)
    surface = Surface(design, factored(design), options.standardize)
    return surface.descend(options.alpha, options.steps, options.start, options.batch_size, options.seed)


@dataclass(frozen=True, eq=False)
class Surface:
    """The cost J(θ) of one data set, with its features raw or standardised."""

    design: Design
    factor: Factor
    standardize: bool

    def __post_init__(self) -> None:
        if not isinstance(self.standardize, bool | np.bool_):
            raise InputTypeError(f"standardize must be True or False, not {self.standardize!r}.")

    @cached_property
    def units(self) -> tuple[np.ndarray, np.ndarray]:
        """The shift and scale of each column of X."""
        data = self.factor
        varies = data.R[:, :-1].any(axis=0) & self.standardize
        shift = data.centre[:-1] * self.standardize
        shift[: int(data.intercept)] = 0
        return shift, np.where(varies, data.length[:-1] / np.sqrt(data.n), 1)

    @cached_property
    def stand_ins(self) -> descent.Rows:
        """A few made-up rows with exactly the data's J(θ), so that a step costs the same for any n."""
        data, (shift, scale) = self.factor, self.units
        rows = data.stand_ins(np.append(shift, 0)) / np.append(scale, 1)
        rows *= np.sqrt(len(rows) / data.n)
        return np.ascontiguousarray(rows[:, :-1]), rows[:, -1].copy()

    @cached_property
    def rows(self) -> descent.Rows:
        return self._made(slice(None))

    def _made(self, rows: Any) -> descent.Rows:
        X = self.design.matrix(rows)
        X -= self.units[0]
        X /= self.units[1]
        return X, self.design.y[rows]

    def _batch(self, rows: np.ndarray) -> descent.Rows:
        if self.design.n * len(self.factor.R) > MAX_KEPT:
            return self._made(rows)
        return self.rows[0][rows], self.rows[1][rows]

    @cached_property
    def curvatures(self) -> np.ndarray:
        return descent.curvatures(self.stand_ins[0])

    @property
    def limit(self) -> float:
        """Batch descent converges for α below this."""
        if not self.curvatures[0]:
            raise InputError("Every feature is zero and there is no intercept, so J is flat. Add a feature.")
        return 2 / float(self.curvatures[0])

    @cached_property
    def elongation(self) -> float:
        """How many times as long as it is wide the valley is. Infinite if many θ fit equally well."""
        standard = self.curvatures if self.standardize else replace(self, standardize=True).curvatures
        if standard[-1] <= 1e-14 * standard[0]:  # judged apart from the units, at R's tolerance squared
            return np.inf
        return float(np.sqrt(self.curvatures[0] / max(self.curvatures[-1], 1e-300 * self.curvatures[0])))

    @cached_property
    def noise(self) -> np.ndarray:
        """For each ∂J/∂θⱼ, the size of the sums that it comes from, and so of its rounding error."""
        X, y = self.stand_ins
        return np.linalg.norm(X, axis=0) * np.linalg.norm(y) / len(y)

    @cached_property
    def minimum(self) -> np.ndarray:
        """The θ with the least J; the smallest one, if collinear columns allow many."""
        if not self.standardize:
            standard = replace(self, standardize=True)
            return standard.to_coef(standard.minimum)
        return np.linalg.lstsq(*self.stand_ins, rcond=1e-8)[0]

    def to_coef(self, theta: np.ndarray) -> np.ndarray:
        coef = theta / self.units[1]
        coef[..., 0] -= coef @ self.units[0]
        return coef

    def from_coef(self, coef: np.ndarray) -> np.ndarray:
        theta = coef * self.units[1]
        theta[0] += coef @ self.units[0]
        return theta

    def cost(self, theta: np.ndarray) -> float:
        return float(descent.cost(*self.stand_ins, theta))

    def height(self, theta: np.ndarray) -> np.ndarray:
        """J(θ) − J(minimum), without the rounding error of that subtraction."""
        gap = (theta - self.minimum) @ self.stand_ins[0].T
        return (gap**2).mean(axis=-1) / 2

    def descend(
        self, alpha: Any, steps: Any, start: Any, batch_size: Any, seed: Any, gradient: Any = None
    ) -> "Descent":
        alpha, steps = checks.positive("alpha", alpha), checks.whole("steps", steps, 0, MAX_STEPS)
        theta, n = self._start(start), self.design.n
        checks.at_most(
            steps * len(theta),
            checks.MAX_CELLS // 5,
            message(
                "There are {count:,} values of θ to record, which is over the limit of {limit:,}. "
                "Take fewer steps."
            ),
        )
        size = n if batch_size is None else min(n, checks.whole("batch_size", batch_size, 1))
        seed = checks.whole("seed", seed, 0)
        batches: Iterator[descent.Rows] = repeat(self.stand_ins if gradient is None else self.rows, steps + 1)
        if size < n:
            batches = map(self._batch, descent.mini_batches(n, size, seed))
        if steps * size > 1e7 or steps > 1e4:
            batches = progress(batches, "Descending", steps)

        def theirs(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
            return student.call(gradient, theta.shape, X=X.copy(), y=y.copy(), theta=theta.copy())

        rule = descent.gradient if gradient is None else theirs
        return Descent(
            self.design,
            self,
            descent.descend(self.stand_ins, batches, theta, alpha, steps, rule),
            alpha,
            size,
        )

    def _start(self, start: Any) -> np.ndarray:
        size = len(self.factor.R) - 1
        if start is None:
            return np.zeros(size)
        if np.ndim(start) != 1 or len(start) != size:
            raise InputError(
                f"start needs {count(size, 'number')}, one each for {series(self.design.names)}."
            )
        return np.array([checks.number("Each value of start", value, -1e60, 1e60) for value in start])


class Move(NamedTuple):
    """What one step did, judged by J on all the rows."""

    # "bounces" across the valley to the same height, "rises", "overshoots" but lands lower,
    # "creeps" along a flat floor, "crawls" since α is small, or "falls"
    kind: str
    change: float  # in J


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Result):
    surface: Surface
    path: descent.Path
    alpha: float
    batch_size: int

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

    @property
    def limit(self) -> float:
        """2 / λmax: batch descent converges for any α below it."""
        return self.surface.limit

    @cached_property
    def converged_at(self) -> int | None:
        """The step from which θ stays at the minimum."""
        guessing = self.surface.factor.sst / (2 * self.n)
        away = np.flatnonzero(~(self.surface.height(self.path.theta) <= CONVERGED * guessing))
        step = int(away[-1]) + 1 if away.size else 0
        return step if step < len(self.path.cost) and not self.path.blew_up else None

    @property
    def last_step(self) -> int:
        """The step at which it converged, or else the last that it took."""
        return len(self.path.cost) - 1 if self.converged_at is None else self.converged_at

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """What each step did, from step 1 to `last_step`."""
        surface, theta = self.surface, self.path.theta[: self.last_step + 1]
        X, height = surface.stand_ins[0], surface.height(theta[:-1])
        before, move = (theta[:-1] - surface.minimum) @ X.T, np.diff(theta, axis=0) @ X.T
        change = (move * (before + move / 2)).mean(axis=1)  # from ((b + m)² − b²) / 2
        crossed = (move * (before + move)).sum(axis=1) > 0  # it was going uphill when it landed
        slow = -change < CREEPING * height
        # |∇J|² / 2(J − its minimum) is the curvature on the way from θ to the minimum.
        flat = ((before @ X / len(X)) ** 2).sum(axis=1) < 2 * height * surface.curvatures[0] / RAVINE**2
        tests = {
            "bounces": crossed & (np.abs(change) <= SAME * height),
            "rises": change > 0,
            "overshoots": crossed,
            "creeps": slow & flat,
            "crawls": slow,
        }
        kinds = np.select(list(tests.values()), list(tests), "falls")
        return tuple(map(Move, kinds.tolist(), change.tolist()))

    @property
    def at_limit(self) -> bool:
        return abs(self.alpha - self.limit) <= SAME * self.limit

    @property
    def above_limit(self) -> bool:
        return self.alpha > self.limit and not self.at_limit

    @property
    def alpha_and_limit(self) -> tuple[str, str]:
        """Both as text, with enough digits to show which is the larger."""
        digits = 3
        while not self.at_limit and num(self.alpha, digits) == num(self.limit, digits):
            digits += 1
        return num(self.alpha, digits if self.at_limit else max(digits, 4)), num(self.limit, digits)

    @property
    def status(self) -> str:
        """One of "converged", "running" and "diverged"."""
        if self.converged_at is not None:
            return "converged"
        cost, batch = self.path.cost, self.batch_size == self.n
        rising = len(cost) > 1 and cost[-1] > cost[-2 if batch else 0]
        if not self.above_limit:  # then only a wrong gradient can take batch descent above its start
            rising = rising and batch and cost[-1] > 1.001 * cost[0]
        return "diverged" if self.path.blew_up or rising else "running"

    @property
    def _safe_alpha(self) -> float:
        """Half of the limit. A small batch can be as steep as its longest row, whose curvature is |x|²."""
        if self.batch_size == self.n:
            return self.limit / 2
        shift, scale = self.surface.units
        return 1 / max(float((((X - shift) / scale) ** 2).sum(axis=1).max()) for _, X in self.design.blocks())

    def predict(self, data: Any) -> pd.Series:
        if self.status == "diverged":
            raise InputError(f"This descent diverged, so it has no model. Use alpha={self._safe_alpha:.2g}.")
        coef = self.coef.to_numpy()
        return linear_prediction(self.design, coef, list(range(len(coef))), data)

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        steps, J = count(len(self.path.cost) - 1, "step"), num(self.costs[-1], 5)
        least, limit, batch = num(self.least_cost, 5), self.alpha_and_limit[1], self.batch_size == self.n
        if self.status == "converged":
            return f"converged at step {self.converged_at} to J = {J}"
        if self.status == "diverged":
            if self.above_limit:
                return f"diverged after {steps}: batch descent needs α < {limit}"
            if batch:
                return f"diverged after {steps}: the gradient is wrong"
            return f"diverged after {steps}: small batches need a smaller α"
        if batch and (self.at_limit or self.above_limit):
            return f"not converged after {steps}: J = {J}, and batch descent needs α < {limit}"
        if least == J:
            return f"still running after {steps}: J = {J}, all but its minimum"
        return f"still running after {steps}: J = {J}, and the minimum is {least}"

    @property
    def costs(self) -> np.ndarray:
        """J at each step, with an exact fit at exactly 0."""
        return self._denoise(self.path.cost)

    @property
    def least_cost(self) -> float:
        return float(self._denoise(self.surface.cost(self.surface.minimum)))

    def _denoise(self, cost: Any) -> Any:
        return denoise(cost, 1e-4 * self.surface.factor.sst / self.n)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [
            self._title("Gradient descent"),
            f"α = {self.alpha_and_limit[0]}, {self.outcome}",
        ], self.coef.to_frame()
