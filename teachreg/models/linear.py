"""linear_regression: R's lm() and its summary."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, overload

import numpy as np
import pandas as pd

from ..algorithms import scores
from ..algorithms.linear import Fit, least_squares, leverage, variance_inflation, variances
from ..algorithms.sampling import confidence_interval
from ..data import checks
from ..data.columns import Frame
from ..data.design import INTERCEPT, Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import say, say_counted, series
from ..language.numbers import num
from ..numerics.factoring import Factor, entangled
from ..numerics.tolerances import EXACT_FIT, FULL_LEVERAGE, LEAST_SSE
from ..scene.plots.residuals import plot_diagnostics
from ..scene.plots.style import Grid
from ..scene.plots.text import legibly
from .coefficients import Regression, denoise_coef, factored, linear_prediction
from .diagnostics import diagnose
from .inference import check_level, t_multiplier
from .linear_summary import Summary, summarise
from .result import denoise
from .threads import one_thread

Interval = Literal["confidence", "prediction"]


@takes(Inputs)
def linear_regression(options: Inputs) -> "LinearModel":
    """Fit by least squares, with the numbers of R's `lm(formula, data)`."""
    return fit_design(make_design(options.formula, options.data))


def fit_design(design: Design) -> "LinearModel":
    model = best_fit(design)
    if model.df < 1:
        raise InputError(
            say_counted(
                "{rows} cannot support {n} coefficient: the fit would pass through every point and say "
                "nothing. Use more rows or fewer features. Among up to 200 features, "
                'stepwise(..., direction="forward") can choose a few.',
                "{rows} cannot support {n} coefficients: the fit would pass through every point and say "
                "nothing. Use more rows or fewer features. Among up to 200 features, "
                'stepwise(..., direction="forward") can choose a few.',
                len(design.names),
                rows=design.rows_used,
            )
        )
    return model


@one_thread
def best_fit(design: Design) -> "LinearModel":
    data = factored(design)
    fit = least_squares(data)
    theta = denoise_coef(fit.theta, data, fit.columns)
    sse = fit.sse if fit.sse > EXACT_FIT * data.sst else 0.0
    return LinearModel(design, data, replace(fit, theta=theta, sse=sse))


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(Regression):
    factor: Factor
    fit: Fit

    @property
    def sse(self) -> float:
        return self.fit.sse

    @property
    def sst(self) -> float:
        """Σ(y − ȳ)². Without an intercept it is Σy², as in R."""
        return self.factor.sst

    @property
    def rmse(self) -> float:
        """√(SSE / n). R's residual standard error, `summary().sigma`, divides by `df` instead."""
        return float(np.sqrt(self.sse / self.n))

    @property
    def r2(self) -> float:
        return float(denoise(scores.r_squared(self.sse, self.sst), 1))

    @property
    def adj_r2(self) -> float:
        # Without an intercept the baseline spends no degree of freedom, as if there were one more row.
        n, p = self.n if self.factor.intercept else self.n + 1, self._n_slopes
        return float(denoise(scores.adjusted_r_squared(self.sse, self.sst, n, p), 1))

    @property
    def aic(self) -> float:
        """R's AIC(); lower is better. `stepwise`, like R's step(), leaves out a constant."""
        return self._criterion(price=2)

    @property
    def bic(self) -> float:
        """R's BIC(): the AIC, with a price of log n for each parameter in place of 2."""
        return self._criterion(price=math.log(self.n))

    def _criterion(self, price: float) -> float:
        """−2 × the log likelihood, plus a price for each coefficient and for σ."""
        if not self.sse:
            return -math.inf
        return self.n * (math.log(2 * math.pi * self.sse / self.n) + 1) + price * (len(self.fit.columns) + 1)

    @property
    @one_thread
    def vif(self) -> pd.Series:
        """Each term's variance inflation factor, as car::vif gives it: the GVIF, if it has several columns.

        1 means that the other terms tell nothing about it, and infinity that they give it exactly.
        """
        data = self.factor
        of_term: list[list[int]] = [[] for _ in self.design.formula.terms]
        for j, column in zip(data.features, self.design.columns(), strict=True):
            of_term[column.term].append(j)
        exact = entangled(data, self.fit.scaled.kept)
        factors = [
            math.inf if exact.intersection(columns) else variance_inflation(data, self.fit, columns)
            for columns in of_term
        ]
        return pd.Series(factors, self.design.term_names, float, "vif")

    @property
    def _n_slopes(self) -> int:
        return len(self.fit.scaled.kept)

    @cached_property
    def _residuals(self) -> np.ndarray:
        centre = self.factor.centre  # about the means, so that a large offset costs no digits
        residuals = (
            self.design.y - centre[-1] - self.design.times(self.fit.theta, self.fit.columns, centre[:-1])
        )
        return denoise(residuals, np.sqrt(self.sst / self.n)) if self.sse else np.zeros(self.n)

    @property
    def residuals(self) -> pd.Series:
        return pd.Series(self._residuals, self.design.index[self.design.kept], name="residual", copy=True)

    @property
    def fitted(self) -> pd.Series:
        return (self.design.y - self.residuals).rename("fitted")

    @property
    def leverage(self) -> pd.Series:
        """How far each row's own y moves its fitted value: R's hatvalues()."""
        return pd.Series(self._leverage(self.design), self.design.index[self.design.kept], name="leverage")

    def _leverage(self, rows: Design) -> np.ndarray:
        return np.concatenate([leverage(self.factor, self.fit, X) for _, X in rows.blocks()])

    @property
    def standardised_residuals(self) -> pd.Series:
        """R's rstandard(). A row with leverage 1 fixes its own fitted value, so it has none."""
        free = (1 - self.leverage).where(lambda share: share > FULL_LEVERAGE)
        z = self.residuals / np.sqrt(self.sse / self.df * free)
        return z.rename("standardised residual")  # untranslated

    @property
    def cooks(self) -> pd.Series:
        """Cook's distance: how far all the fitted values move when the row is left out."""
        hat, z = self.leverage.to_numpy(), self.standardised_residuals
        return (z**2 * hat / (1 - hat) / max(len(self.fit.columns), 1)).rename("cooks")

    @property
    def variance(self) -> float:
        """The estimate of σ², the variance of y about the true line."""
        return max(self.sse, LEAST_SSE * self.sst) / self.df

    @property
    def std_error(self) -> pd.Series:
        """How far each coefficient would typically move from one sample to the next."""
        error = np.sqrt(self.variance * variances(self.factor, self.fit))
        return pd.Series(error, self.coef.index, name="std_error")

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """A confidence interval for each coefficient: `lower` and `upper`."""
        t = t_multiplier(self.df, level)
        lower, upper = confidence_interval(self.fit.theta, self.std_error.to_numpy(), t)
        return pd.DataFrame({"lower": lower, "upper": upper}, self.coef.index)

    @overload
    def predict(self, data: Frame, interval: None = None, level: float = 0.95) -> pd.Series: ...

    @overload
    def predict(self, data: Frame, interval: Interval, level: float = 0.95) -> pd.DataFrame: ...

    def predict(
        self, data: Frame, interval: Interval | None = None, level: float = 0.95
    ) -> pd.Series | pd.DataFrame:
        """A prediction for each row; missing where a feature is.

        With an `interval`, a table of `fit`, `lower` and `upper`. "confidence" is for the mean target of all
        rows with these features, and "prediction" is for the target of one new row.
        """
        checks.one_of("interval", interval, (None, "confidence", "prediction"))
        check_level(level)
        if interval is None:
            return linear_prediction(self.design, self.fit.theta, self.fit.columns, data)
        new = self.design.new(data)
        fit = new.times(self.fit.theta, self.fit.columns)
        # The line's height has variance σ² × leverage, and one row lies about the line with variance σ².
        scatter = 1 if interval == "prediction" else 0
        error = np.sqrt(self.variance * (self._leverage(new) + scatter))
        lower, upper = confidence_interval(fit, error, t_multiplier(self.df, level))
        columns = {"fit": fit, "lower": lower, "upper": upper}
        return pd.DataFrame({name: new.series(x).to_numpy() for name, x in columns.items()}, new.index)

    def summary(self) -> Summary:
        return summarise(self)

    @legibly
    def plot(self, axes: "Grid | None" = None) -> np.ndarray:
        """R's four residual diagnostics, on four matplotlib Axes, which are returned."""
        if not self.sse:
            telling = [name for name, value in self.coef.items() if value and name != INTERCEPT]
            raise InputError(
                say(
                    "The fit is exact, so there are no residuals to plot: the target can be worked out from "
                    "{features}. Leave out any feature that gives the answer away.",
                    features=series(telling),
                )
            )
        rows = self.fitted.to_frame().assign(
            residual=self._residuals,
            leverage=self.leverage.to_numpy(),
            z=self.standardised_residuals.to_numpy(),
            cooks=self.cooks.to_numpy(),
        )
        return plot_diagnostics(diagnose(rows, self.design.target, len(self.fit.columns)), axes)

    def _warnings(self) -> list[str]:
        lines = self._about_aliased()
        if not self.factor.intercept:
            lines.append(
                say(
                    "With no intercept, R² is uncentred: it compares with guessing 0, not the mean. "
                    "Do not compare it with the R² of a model that has an intercept."
                )
            )
        lines += self._about_dates(self.design.target, *self.design.features)
        if not self.sse:
            lines.append(say("The fit is exact, so there are no residuals from which to work out t and p."))
        return lines

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        numbers = {"r2": f"{self.r2:z.4f}", "adjusted": f"{self.adj_r2:z.4f}", "rmse": num(self.rmse)}
        if self.factor.intercept:
            fit = say("R² {r2}, adjusted R² {adjusted}, RMSE {rmse}", **numbers)
        else:
            fit = say("uncentred R² {r2}, adjusted uncentred R² {adjusted}, RMSE {rmse}", **numbers)
        return [self._title(say("Linear regression")), fit, *self._warnings()], self.coef.to_frame()
