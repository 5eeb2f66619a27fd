"""What happens to a model's errors as it is made more flexible."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from ..algorithms.bias_variance import noisy_targets, split_error, variance
from ..algorithms.crossval import hold_out
from ..algorithms.pruning import one_standard_error
from ..data import checks
from ..data.columns import holds_dates
from ..data.design import Design
from ..errors import InputError
from ..language.messages import message, say
from ..language.numbers import num
from . import slices
from .flexible import Kind, Ladder, Sample
from .flexible_inputs import FlexibilityOptions, top_level, true_values, variable_to_bend, with_more_rows
from .folds import assign_folds
from .result import Result, copied_property, denoise, progress

POINTS = 151  # on a curve
DRAWN = 20  # refits; on real data no more are made
SIMULATED = 200  # samples, when the truth is known
FEWEST, CELLS = 4, 2_000_000  # large data gets as many samples as have this many values in all
TIED = 1e-9  # two levels with the same fit have errors that differ by less than this share
MAX_FOLDS = 100
LEVEL_NAMES = {"polynomial": "degree", "spline": "df", "tree": "depth"}  # untranslated
LEVEL_WORDS = {
    "polynomial": message("degree {level}"),
    "spline": message("df {level}"),
    "tree": message("depth {level}"),
}


class Refits(NamedTuple):
    """The other samples that are drawn, and the curves that were fitted to them."""

    samples: list[Sample]  # one version each
    curves: np.ndarray  # [sample, level, point]
    average: np.ndarray  # [level, point], over all the samples
    total: int  # the number of samples, drawn or not


def explore(design: Design, options: FlexibilityOptions) -> "Flexibility":
    """Fit every level to the data, to each fold's training rows, and to other samples."""
    checks.one_of("model", options.model, get_args(Kind))
    rng = np.random.default_rng(checks.whole("seed", options.seed, 0))
    y_mean, n = design.y.mean(), design.n
    y, every = design.y - y_mean, np.arange(n)  # about its mean, so that a large offset costs no digits
    variable = variable_to_bend(design, options.feature)
    (feature,) = variable.columns
    held = {name: slices.typical(design, name) for name in design.formula.columns if name != feature}
    grid = slices.rows_at(slices.along(design.column(feature), POINTS), held)
    places = with_more_rows(design, design.new(grid))
    ladder = Ladder(options.model, places, n, variable, top_level(design, variable, options))
    fold = assign_folds(design, options.folds, options.seed, most=MAX_FOLDS).fold
    checks.at_most(
        fold.max() + 1,
        MAX_FOLDS,
        message("There are {count:,} folds, which is over the limit of {limit:,}. Use folds=10."),
    )

    affordable = max(FEWEST, CELLS // (n * max(ladder.top, len(design.features))))
    truth = _truth(design, grid, options)
    if truth is None:  # the best stand-in for another sample is a draw from this one, with replacement
        others = [Sample(rng.integers(0, n, n), y[None]) for _ in range(min(DRAWN, affordable))]
    else:
        targets = noisy_targets(truth.values - y_mean, truth.noise, min(SIMULATED, affordable) // 2, rng)
        others = [Sample(every, np.array(list(targets)))]
    folds = [Sample(np.flatnonzero(train), y[None]) for _, train, _ in hold_out(fold)]
    count = sum(len(sample.Y) for sample in others)
    every_fit = ladder.predictions([Sample(every, y[None]), *folds, *others])
    fits = progress(every_fit, say("Fitting"), 1 + len(folds) + count)

    own, misses = next(fits), np.empty((ladder.top + 1, n))
    for _, _, test in hold_out(fold):
        misses[:, test] = next(fits)[:, :n][:, test] - y[test]
    refitted = np.array(list(fits))
    table = _errors(own[:, :n] - y, misses, y.var())
    by_level = refitted[:, :, :n].swapaxes(0, 1)
    if truth is None:
        table["spread"] = np.sqrt(denoise(np.array([variance(each) for each in by_level]), y.var()))
    else:
        parts = np.array([split_error(each, truth.values - y_mean, truth.noise) for each in by_level])
        table[["bias2", "variance", "noise"]] = denoise(parts, y.var())
        table["expected"] = table.bias2 + table.variance + table.noise
    table.index = pd.RangeIndex(ladder.top + 1, name=LEVEL_NAMES[options.model])

    curves = refitted[:, :, n:] + y_mean
    drawn = [Sample(rows, version[None] + y_mean) for rows, Y in others for version in Y[:DRAWN]]
    refits = Refits(drawn, curves[:DRAWN], curves.mean(axis=0), count)
    along = slices.positions(grid[feature])
    return Flexibility(
        design, options.model, feature, held, along, own[:, n:] + y_mean, refits, truth, len(folds), table
    )


class Truth(NamedTuple):
    values: np.ndarray  # at the rows
    curve: np.ndarray
    noise: float  # its standard deviation
    measured: bool  # the noise was not given, and is the rows' own distance from the truth


def _truth(design: Design, grid: pd.DataFrame, options: FlexibilityOptions) -> Truth | None:
    if options.truth is None:
        if options.noise is not None:
            raise InputError(
                say("noise is the scatter round a known truth. Give truth too, or leave out noise.")
            )
        return None
    names = design.formula.columns
    values = true_values(options.truth, {name: design.column(name) for name in names})
    curve = true_values(options.truth, {name: grid[name] for name in names})
    if options.noise is None:
        return Truth(values, curve, float(np.sqrt(np.mean((design.y - values) ** 2))), True)
    return Truth(values, curve, checks.number("noise", options.noise, 0, checks.LARGEST), False)


def _errors(residuals: np.ndarray, misses: np.ndarray, scale: float) -> pd.DataFrame:
    squares = misses**2
    table = {
        "training": np.mean(residuals**2, axis=1),
        "held_out": squares.mean(axis=1),
        "std_error": squares.std(axis=1) / np.sqrt(squares.shape[1]),
    }
    return denoise(pd.DataFrame(table), scale)


@dataclass(frozen=True, eq=False, repr=False)
class Flexibility(Result):
    model: Kind
    feature: str  # the column that the curves run along
    held: dict[str, Any]  # where the other columns stand meanwhile
    along: np.ndarray
    curves: np.ndarray  # [level, point]: the fits to the data itself
    refits: Refits
    truth: Truth | None
    n_folds: int
    _table: pd.DataFrame

    @copied_property
    def errors(self) -> pd.DataFrame:
        """A row a level, with mean squared errors: `training`, and `held_out` with its `std_error`.

        On real data, `spread` is the refits' root mean square distance from their average. With a truth,
        `bias2`, `variance` and `noise` add up to `expected`.
        """
        return self._table

    @cached_property
    def x(self) -> np.ndarray:
        return slices.positions(self.design.column(self.feature))

    @property
    def top(self) -> int:
        """The highest degree, df or depth. They start from 0, where the model ignores the feature."""
        return len(self.curves) - 1

    @property
    def dated(self) -> bool:
        return holds_dates(self.design.column(self.feature))

    @property
    def scores(self) -> np.ndarray:
        """What the levels are judged by: the expected error if it is known, and else the held-out one."""
        return self._table["expected" if self.truth else "held_out"].to_numpy(copy=True)

    @property
    def best(self) -> int:
        """The first level with the lowest score."""
        return int(np.argmax(self.scores <= self.scores.min() * (1 + TIED)))

    @property
    def simplest(self) -> int:
        """The first level whose held-out error is within one standard error of the lowest."""
        return one_standard_error(self._table.held_out.to_numpy(), self._table.std_error.to_numpy())

    def change(self, level: int) -> int:
        """−1, 0 or 1: whether the score falls, stays or rises from the level before to this one."""
        before, now = self.scores[level - 1 : level + 1]
        return 0 if abs(now - before) <= TIED * before else int(np.sign(now - before))

    def named(self, level: int) -> str:
        return say(LEVEL_WORDS[self.model], level=level)

    @property
    def outcome(self) -> str:
        blanks = {"error": num(self.scores.min()), "level": self.named(self.best)}
        if self.truth:
            return say("the expected error is lowest, {error}, at {level}", **blanks)
        return say("held-out error is lowest, {error}, at {level}", **blanks)

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title(say("Bias and variance")), self.outcome], self._table
