"""R's summary(lm(...)): the tests of each coefficient, and of the whole model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.libraries import library
from ..language.messages import say
from .inference import p_value, with_stars
from .result import Shown, denoise

if TYPE_CHECKING:
    from .linear import LinearModel


def summarise(model: "LinearModel") -> "Summary":
    special = library("scipy.special")
    variance, p, error = model.variance, model._n_slopes, model.std_error.to_numpy()
    t = model.fit.theta / error
    table = {"estimate": model.coef, "std_error": error, "t": t, "p": 2 * special.stdtr(model.df, -abs(t))}
    f = model.r2 * model.sst / p / variance if p else None
    return Summary(
        model=model,
        _coefficients=pd.DataFrame(table),
        _quantiles=pd.Series(
            denoise(np.quantile(model._residuals, [0, 0.25, 0.5, 0.75, 1]), model.rmse),
            ["Min", "1Q", "Median", "3Q", "Max"],
        ),
        sigma=float(np.sqrt(variance)),
        df=model.df,
        r2=model.r2,
        adj_r2=model.adj_r2,
        f=f,
        f_df=(p, model.df),
        f_p=float(special.fdtrc(p, model.df, f)) if p else None,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Shown):
    """All that R's summary(lm(...)) prints."""

    model: "LinearModel"
    _coefficients: pd.DataFrame
    _quantiles: pd.Series
    sigma: float  # the residual standard error
    df: int
    r2: float
    adj_r2: float
    f: float | None  # None for a model with no features
    f_df: tuple[int, int]
    f_p: float | None

    @property
    def coefficients(self) -> pd.DataFrame:
        """estimate, std_error, t and p."""
        return self._coefficients.copy()

    @property
    def residual_quantiles(self) -> pd.Series:
        return self._quantiles.copy()

    def _as_r_prints(self) -> list[str]:
        quantiles = ", ".join(f"{name} {value:.5g}" for name, value in self._quantiles.items())
        lines = [  # untranslated
            f"Residuals: {quantiles}",
            f"Residual standard error: {self.sigma:.4g} on {self.df} degrees of freedom",
            f"Multiple R-squared: {self.r2:z.4g}, Adjusted R-squared: {self.adj_r2:z.4g}",
        ]
        if self.f_p is not None:
            lines.append(  # untranslated
                f"F-statistic: {self.f:.4g} on {self.f_df[0]} and {self.df} DF, p-value: {p_value(self.f_p)}"
            )
        return lines

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        if not self.model.sse:
            return self.model._show()
        lines = [
            self.model._title(say("Linear regression")),
            *self._as_r_prints(),
            *self.model._warnings(),
        ]
        return with_stars(lines, self._coefficients, "t")
