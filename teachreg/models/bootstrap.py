"""bootstrap: standard errors and intervals from resampling the rows, as R's boot does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..algorithms.sampling import percentile_interval, resamples
from ..data import checks
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import message, say, say_counted, series
from .inference import check_level
from .linear import LinearModel, fit_design
from .refitting import Refitter
from .result import Result, denoise, progress

MAX_SAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class BootstrapOptions(Inputs):
    samples: int = 1000
    seed: int = 0


@takes(BootstrapOptions)
def bootstrap(options: BootstrapOptions) -> "Bootstrap":
    """Fit a linear model to many resamples of the rows, each drawn with replacement."""
    samples = checks.whole("samples", options.samples, 2, MAX_SAMPLES)
    seed = checks.whole("seed", options.seed, 0)
    design = make_design(options.formula, options.data)
    checks.at_most(
        samples * len(design.names),
        checks.MAX_CELLS // 10,
        message("That is {count:,} coefficients, which is over the limit of {limit:,}. Lower samples."),
    )
    model = fit_to_resample(design)
    drawn = progress(resamples(model.n, samples, seed), say("Resampling"), samples)
    return Bootstrap(design, model, Refitter(model).fit(drawn, model.n).theta)


def fit_to_resample(design: Design) -> LinearModel:
    model = fit_design(design)
    if not model.fit.columns:
        raise InputError(say("Every feature is 0, so there is no coefficient. Choose a feature that varies."))
    return model


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Result):
    model: LinearModel  # the fit to all the rows
    _theta: np.ndarray

    @property
    def coef(self) -> pd.Series:
        """The coefficients of all the rows."""
        return self.model.coef

    @property
    def coefs(self) -> pd.DataFrame:
        """A row a resample. A coefficient is missing where the resample cannot tell it."""
        index = pd.RangeIndex(1, len(self._theta) + 1, name="sample")
        return pd.DataFrame(self._theta, index, self.coef.index, copy=True)

    @property
    def std_error(self) -> pd.Series:
        """The standard deviation of each coefficient over the resamples."""
        return denoise((self.coefs - self.coef).std(), self.coef.abs()).rename("std_error")

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """The percentile interval of each coefficient, as R's boot.ci(type = "perc"): `lower` and `upper`."""
        level = check_level(level)
        known = (column[~np.isnan(column)] for column in self._theta.T)
        ends = [percentile_interval(column, level) if len(column) else (np.nan, np.nan) for column in known]
        return pd.DataFrame(ends, self.coef.index, ["lower", "upper"])

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        lines = [
            self._title(say("Bootstrap")),
            say(
                "{samples:,} resamples. The interval from lower to upper holds their middle 95%.",
                samples=len(self._theta),
            ),
        ]
        if self.model.aliased:
            lines.append(
                say(
                    "No coefficient for {columns}: constant, or a combination of the others.",
                    columns=series(self.model.aliased),
                )
            )
        if (unknown := np.isnan(self._theta)).any():
            lines.append(
                say_counted(
                    "{n} resample had too few different rows to give all of {columns}. "
                    "Each coefficient uses the resamples that gave it.",
                    "{n} resamples had too few different rows to give all of {columns}. "
                    "Each coefficient uses the resamples that gave it.",
                    int(unknown.any(axis=1).sum()),
                    columns=series(self.coef.index[unknown.any(axis=0)]),
                )
            )
        return lines, pd.concat([self.coef, self.std_error, self.confint()], axis=1)
