"""What any cost that descent walks on needs: the rows, with their features raw or standardised."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..algorithms import descent
from ..data import checks
from ..data.design import Design
from ..errors import InputError, InputTypeError
from ..language.messages import say, say_counted, series
from ..numerics.factoring import Factor


@dataclass(frozen=True, eq=False)
class Terrain:
    """One data set, as descent sees it. A subclass adds the cost."""

    design: Design
    factor: Factor
    standardize: bool

    def rescaled(self, standardize: bool) -> Self:
        """The same data, with its features raw or standardised."""
        if not isinstance(standardize, bool | np.bool_):
            raise InputTypeError(say("standardize must be True or False, not {value!r}.", value=standardize))
        return self if standardize == self.standardize else self._twin

    @cached_property
    def _twin(self) -> Self:
        twin = replace(self, standardize=not self.standardize)
        vars(twin)["_twin"] = self  # so that neither is worked out twice
        return twin

    @property
    def n_parameters(self) -> int:
        return len(self.factor.R) - 1

    @cached_property
    def shift(self) -> np.ndarray:
        """What is taken from each column of X."""
        if not self.standardize:
            return np.zeros(self.n_parameters)
        means = self.factor.centre[:-1].copy()
        if self.factor.intercept:
            means[0] = 0  # the ones stay ones
        return means

    @cached_property
    def scale(self) -> np.ndarray:
        """What each column of X is then divided by."""
        return self._deviations if self.standardize else np.ones(self.n_parameters)

    @property
    def spread(self) -> np.ndarray:
        """Each column's standard deviation as descent sees it. θⱼ times this is in the units of y."""
        return self._deviations / self.scale

    @property
    def _deviations(self) -> np.ndarray:
        varies = self.factor.R[:, :-1].any(axis=0)
        return np.where(varies, self.factor.length[:-1] / np.sqrt(self.factor.n), 1)

    def to_coef(self, theta: np.ndarray) -> np.ndarray:
        """One θ, or a row for each of several, in the data's own units."""
        coef = theta / self.scale
        coef[..., 0] -= coef @ self.shift
        return coef

    def from_coef(self, coef: np.ndarray) -> np.ndarray:
        theta = coef * self.scale
        theta[0] += coef @ self.shift
        return theta

    def predictions(self, theta: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Xθ for each θ, at rows of X that are in the data's own units."""
        return self.to_coef(theta) @ X.T

    @cached_property
    def stand_ins(self) -> descent.Rows:
        """A few made-up rows with exactly the data's squared error at every θ, whatever n is."""
        rows = self.factor.stand_ins(np.append(self.shift, 0)) / np.append(self.scale, 1)
        rows *= np.sqrt(len(rows) / self.factor.n)
        return np.ascontiguousarray(rows[:, :-1]), rows[:, -1].copy()

    @cached_property
    def curvatures(self) -> np.ndarray:
        return descent.curvatures(self.stand_ins[0])

    @cached_property
    def noise(self) -> np.ndarray:
        """For each ∂J/∂θⱼ, the size of the sums that it comes from, and so of its rounding error."""
        X, y = self.stand_ins
        return np.linalg.norm(X, axis=0) * np.linalg.norm(y) / len(y)

    def checked_start(self, start: Any) -> np.ndarray:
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
    def all_rows(self) -> descent.Rows:
        return self._rows(slice(None))

    @property
    def baseline_cost(self) -> float:
        """The cost of a model with no features."""
        raise NotImplementedError
