"""gradient_descent: the least-squares fit, found one step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import descent
from ..algorithms.linear import Factor
from ..data import checks
from ..data.design import Design, make_design
from ..data.text import count, num, series
from ..errors import InputError, InputTypeError
from . import student
from .linear import denoise_coef, factored, linear_prediction
from .result import Result, denoise, progress

MAX_STEPS = 1_000_000
MAX_KEPT = 8_000_000  # a larger X is not kept in memory: each batch is made when it is needed


def gradient_descent(
    formula: str,
    data: Any,
    alpha: float = 0.1,
    steps: int = 200,
    start: Any = None,
    standardize: bool = True,
    batch_size: int | None = None,
    seed: int = 0,
) -> "Descent":
    """Minimise J(θ) = Σ(h − y)² / 2m by `steps` steps of size `alpha`.

    θ starts at `start`, or at zero. With `standardize`, θ belongs to features scaled to mean 0 and
    standard deviation 1, while `coef` is always in the data's units. `batch_size` rows are used a step:
    None is batch descent and 1 is stochastic.
    """
    checks.whole("steps", steps, 0, MAX_STEPS)  # before the data is factored, which can take a while
    design = make_design(formula, data)
    return Surface(design, factored(design), standardize).descend(alpha, steps, start, batch_size, seed)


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

    def excess(self, theta: np.ndarray) -> np.ndarray:
        """J(θ) − J(minimum), as a share of the cost of guessing the mean."""
        gap = (theta - self.minimum) @ self.stand_ins[0].T
        return (gap**2).mean(axis=-1) / (self.factor.sst / self.factor.n)

    def descend(
        self, alpha: Any, steps: Any, start: Any, batch_size: Any, seed: Any, gradient: Any = None
    ) -> "Descent":
        alpha, steps = checks.positive("alpha", alpha), checks.whole("steps", steps, 0, MAX_STEPS)
        theta, n = self._start(start), self.design.n
        checks.at_most(
            steps * len(theta), checks.MAX_CELLS // 5, "values of θ to record", "Take fewer steps."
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


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Result):
    surface: Surface
    path: descent.Path
    alpha: float
    batch_size: int

    @cached_property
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
        away = np.flatnonzero(~(self.surface.excess(self.path.theta) <= 1e-9))
        step = int(away[-1]) + 1 if away.size else 0
        return step if step < len(self.path.cost) and not self.path.blew_up else None

    @property
    def status(self) -> str:
        """One of "converged", "running" and "diverged"."""
        if self.converged_at is not None:
            return "converged"
        cost, batch = self.path.cost, self.batch_size == self.n
        rising = len(cost) > 1 and cost[-1] > cost[-2 if batch else 0]
        if self.alpha <= self.limit:  # then only a wrong gradient can take batch descent above its start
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
        steps, J = count(len(self.path.cost) - 1, "step"), num(self._denoise(self.path.cost[-1]), 5)
        least = num(self.least_cost, 5)
        gap = f"and the minimum is {least}" if least != J else "all but its minimum"
        cause = f"batch descent needs α < {num(self.limit, 3)}"
        if self.alpha <= self.limit:
            cause = "the gradient is wrong" if self.batch_size == self.n else "small batches need a smaller α"
        return {
            "converged": f"converged at step {self.converged_at} to J = {J}",
            "running": f"still running after {steps}: J = {J}, {gap}",
            "diverged": f"diverged after {steps}: {cause}",
        }[self.status]

    @property
    def least_cost(self) -> float:
        return self._denoise(self.surface.cost(self.surface.minimum))

    def _denoise(self, cost: float) -> float:
        return float(denoise(cost, 1e-4 * self.surface.factor.sst / self.n))

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [
            self._title("Gradient descent"),
            f"α = {num(self.alpha)}, {self.outcome}",
        ], self.coef.to_frame()
