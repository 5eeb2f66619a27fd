"""One coefficient, followed over many samples from a population, or over resamples of one sample."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..algorithms.sampling import confidence_interval, percentile_interval, resamples, samples_of
from ..data import checks
from ..data.design import INTERCEPT, Design
from ..data.options import Inputs
from ..errors import InputError
from ..language.messages import message, say
from .bootstrap import fit_to_resample
from .inference import check_level, t_multiplier
from .refitting import Refits, Refitter
from .result import Result, denoise

Source = Literal["population", "bootstrap"]
METHODS: tuple[Source, ...] = ("population", "bootstrap")
MAX_COEFFICIENTS, MAX_SAMPLES = 100, 200
SIZES = (10, 25, 50, 100, 200, 400, 1000, 2500)  # round values of n
USUAL_SIZE, ROWS_A_COEFFICIENT = 25, 3  # the first n has at least this many rows, if the data has
RARE, RARE_Z = 0.01, 2.576  # luck explains what it gives more often than this; the same in standard errors


@dataclass(frozen=True, eq=False, kw_only=True)
class SamplingOptions(Inputs):
    n: int | None = None
    method: Source = "population"
    term: str | None = None
    samples: int = 100
    level: float = 0.95
    seed: int = 0


class Plan(NamedTuple):
    """The options, checked."""

    method: Source
    n: int
    j: int  # the coefficient's position
    samples: int
    level: float
    seed: int


class Plane(NamedTuple):
    """The rows against one column of X, with the other columns' part taken out of both x and y.

    The line that fits these points has that column's coefficient as its slope: an added-variable plot.
    """

    x: np.ndarray
    y: np.ndarray
    j: int | None  # the coefficient that is the slope. With none, x only counts the rows
    adjusted: bool  # whether there are other columns
    dated: bool


class Population:
    """All the rows, with the fit whose coefficients count as the true ones."""

    def __init__(self, design: Design) -> None:
        checks.at_most(
            len(design.names),
            MAX_COEFFICIENTS,
            message(
                "There are {count:,} coefficients, which is over the limit of {limit:,}. "
                "Name fewer columns, or use bootstrap()."
            ),
        )
        self.design, self.model = design, fit_to_resample(design)
        if not self.model.sse:
            raise InputError(
                say(
                    "The fit is exact, so every sample would give the same coefficients. "
                    "Leave out any feature that gives the answer away."
                )
            )
        self.names: list[str] = self.model.coef.index.tolist()
        self.refitter = Refitter(self.model)
        self._runs: dict[Plan, Samples] = {}

    def sample(self, options: SamplingOptions) -> "Samples":
        method, rows, p = checks.one_of("method", options.method, METHODS), self.design.n, len(self.names)
        usual = next(n for n in SIZES if n >= max(USUAL_SIZE, ROWS_A_COEFFICIENT * p))
        default = rows if method == "bootstrap" else min(usual, rows)
        plan = Plan(
            method,
            checks.whole("n", default if options.n is None else options.n, p + 1, rows),
            self._position(options.term),
            checks.whole("samples", options.samples, 10, MAX_SAMPLES),
            check_level(options.level),
            checks.whole("seed", options.seed, 0),
        )
        # Runs that differ only in their method and n are kept, since the controls move between them.
        self._runs = {known: run for known, run in self._runs.items() if known[2:] == plan[2:]}
        return self.run(plan)

    def run(self, plan: Plan) -> "Samples":
        if plan not in self._runs:
            self._runs[plan] = Samples(self.design, self, plan)
        return self._runs[plan]

    @property
    def first_slope(self) -> int | None:
        first = 1 if self.design.formula.intercept else 0
        return first if first < len(self.names) else None

    def _position(self, term: str | None) -> int:
        """A coefficient's name, or a term's, which stands for its first coefficient."""
        if term is None:
            return self.first_slope or 0
        terms = self.design.term_names
        term_of = {column.name: terms[column.term] for column in self.design.columns()}
        known = {name: j for j, name in enumerate(self.names)}
        for j, name in enumerate(self.names):
            known.setdefault(term_of.get(name, name), j)
        return known[checks.one_of("term", term, known)]

    def plane(self, j: int) -> Plane:
        """The picture of coefficient j. The intercept has that of the first slope."""
        model, design = self.model, self.design
        if design.formula.intercept and j == 0:
            if self.first_slope is None:
                return Plane(np.arange(1.0, design.n + 1), design.y, None, False, False)
            j = self.first_slope
        column = model.fit.columns[j]
        own, centre = self.refitter.own_part(j), model.factor.centre
        y = centre[-1] + model.fit.theta[j] * own + model.residuals.to_numpy()
        dated = any(feature.dated for feature in design.features if feature.name == self.names[j])
        return Plane(centre[column] + own, y, j, len(model.fit.scaled.kept) > 1, dated)


@dataclass(frozen=True, eq=False, repr=False)
class Samples(Result):
    """Arrays have an entry a sample, which is NaN if that sample cannot tell the coefficient."""

    population: Population
    plan: Plan

    def but(self, method: Source, n: int) -> "Samples":
        return self.population.run(self.plan._replace(method=method, n=n))

    @property
    def term(self) -> str:
        return self.population.names[self.plan.j]

    @property
    def is_intercept(self) -> bool:
        return self.design.formula.intercept and self.term == INTERCEPT

    @property
    def resampled(self) -> bool:
        return self.plan.method == "bootstrap"

    @property
    def truth(self) -> float | None:
        """The population's coefficient. If the bootstrap's one sample is all the rows, nobody knows it."""
        if self.resampled and self.plan.n == self.design.n:
            return None
        return float(self.population.model.fit.theta[self.plan.j])

    @cached_property
    def one_sample(self) -> np.ndarray:
        """The n different rows that the bootstrap starts from."""
        order = np.random.default_rng(self.plan.seed).spawn(1)[0].permutation(self.design.n)
        return np.sort(order[: self.plan.n])

    def rows(self) -> Iterator[np.ndarray]:
        """The rows of each sample, as positions among the rows used."""
        plan = self.plan
        if self.resampled:
            return (self.one_sample[rows] for rows in resamples(plan.n, plan.samples, plan.seed))
        return samples_of(self.design.n, plan.n, plan.samples, plan.seed)

    @cached_property
    def fits(self) -> Refits:
        return self.population.refitter.fit(self.rows(), self.plan.n)

    @cached_property
    def one_fit(self) -> Refits:
        return self.population.refitter.fit([self.one_sample], self.plan.n)

    @property
    def estimates(self) -> np.ndarray:
        return self.fits.theta[:, self.plan.j].copy()

    @property
    def std_errors(self) -> np.ndarray:
        return self.fits.std_error[:, self.plan.j].copy()

    @property
    def centre(self) -> float:
        """The coefficient of the rows that are drawn from."""
        theta = self.one_fit.theta[0] if self.resampled else self.population.model.fit.theta
        return float(theta[self.plan.j])

    def _intervals(self, fits: Refits) -> tuple[np.ndarray, np.ndarray]:
        t = t_multiplier(fits.df, self.plan.level)
        return confidence_interval(fits.theta[:, self.plan.j], fits.std_error[:, self.plan.j], t)

    @cached_property
    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        return self._intervals(self.fits)

    @property
    def one_interval(self) -> tuple[float, float]:
        """The formula's interval, from the bootstrap's one sample."""
        lower, upper = self._intervals(self.one_fit)
        return float(lower[0]), float(upper[0])

    @property
    def covers(self) -> np.ndarray:
        """Whether each interval holds the `centre`."""
        lower, upper = self.intervals
        return (lower <= self.centre) & (self.centre <= upper)

    @cached_property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.estimates)

    @cached_property
    def spreads(self) -> np.ndarray:
        """The standard deviation of the estimates so far."""
        so_far = pd.Series(self.estimates - self.centre).expanding().std().to_numpy()
        return denoise(so_far, abs(self.centre))

    @cached_property
    def formula_errors(self) -> np.ndarray:
        """What the formula says: the one sample's standard error, or the root mean square of those so far."""
        if self.resampled:
            return np.full(self.plan.samples, self.one_fit.std_error[0, self.plan.j])
        return np.sqrt(pd.Series(self.std_errors**2).expanding().mean().to_numpy())

    @property
    def spread(self) -> float:
        return float(self.spreads[-1])

    @property
    def median(self) -> float:
        return float(np.median(self.estimates[self.known]))

    @property
    def std_error(self) -> float:
        return float(self.formula_errors[-1])

    @property
    def comparable(self) -> bool:
        """Whether there are both a spread and a standard error to compare."""
        return self.spread > 0 and self.std_error > 0

    @property
    def spread_agrees(self) -> bool:
        """The standard deviation of k normal values is itself uncertain, by a share of 1 / √(2(k − 1))."""
        return abs(math.log(self.spread / self.std_error)) <= RARE_Z / math.sqrt(2 * (self.known.sum() - 1))

    @property
    def coverage_agrees(self) -> bool:
        """Whether intervals that keep their promise would often cover this few times, or this many."""
        k, covered, level = int(self.known.sum()), int(self.covers.sum()), self.plan.level
        chances = [math.comb(k, c) * level**c * (1 - level) ** (k - c) for c in range(k + 1)]
        return min(sum(chances[: covered + 1]), sum(chances[covered:])) > RARE / 2

    @cached_property
    def middles(self) -> np.ndarray:
        """[sample, end]: the percentile interval so far. It is NaN until each tail holds an estimate."""
        estimates, ends = self.estimates, np.full((self.plan.samples, 2), np.nan)
        for k in np.flatnonzero(self.known.cumsum() >= self.fewest_for_middle):
            ends[k] = percentile_interval(estimates[: k + 1][self.known[: k + 1]], self.plan.level)
        return ends

    @property
    def fewest_for_middle(self) -> int:
        return round(2 / (1 - self.plan.level))

    @cached_property
    def left_out(self) -> np.ndarray:
        """How many of the one sample's rows each resample lacks."""
        return np.array([self.plan.n - np.count_nonzero(np.bincount(rows)) for rows in self.rows()])

    def lines(self, plane: Plane, x: np.ndarray) -> np.ndarray:
        """[sample, x]: the heights of each sample's line."""
        return self._lines(plane, x, self.fits.theta, self.rows())

    def one_line(self, plane: Plane, x: np.ndarray) -> np.ndarray:
        return self._lines(plane, x, self.one_fit.theta, iter([self.one_sample]))[0]

    def true_line(self, plane: Plane, x: np.ndarray) -> np.ndarray:
        theta = self.population.model.fit.theta
        return self._lines(plane, x, theta[None], iter([np.arange(self.design.n)]))[0]

    def _lines(
        self, plane: Plane, x: np.ndarray, theta: np.ndarray, rows: Iterator[np.ndarray]
    ) -> np.ndarray:
        """A line has its fit's slope, and goes through its point of means or, with no intercept, 0."""
        slope = np.zeros((len(theta), 1)) if plane.j is None else theta[:, [plane.j]]
        if not self.design.formula.intercept:
            return slope * x
        means = np.array([(plane.x[own].mean(), plane.y[own].mean()) for own in rows])
        return means[:, [1]] + slope * (x - means[:, [0]])

    @property
    def table(self) -> pd.DataFrame:
        """A row a sample: `estimate`, `std_error`, `lower`, `upper`, and whether that interval `covers`."""
        lower, upper = self.intervals
        columns = {"estimate": self.estimates, "std_error": self.std_errors, "lower": lower, "upper": upper}
        index = pd.RangeIndex(1, self.plan.samples + 1, name="sample")
        return pd.DataFrame(columns, index, copy=True).assign(covers=self.covers)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title(say("Sampling")), self.term], self.table
