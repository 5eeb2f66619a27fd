"""The numbers in R's plot(lm), which check a linear model's residuals."""

import numpy as np
import pandas as pd

from ..data.design import Feature
from ..data.libraries import library
from ..language.messages import say
from ..numerics.tolerances import LEVEL_FIT
from ..scene.plots.residuals import Curve, Diagnostics, Points

NAMED = 3  # the most extreme rows of each panel, as in R
COOKS_DISTANCES = (0.5, 1)  # a row beyond these moves the whole fit
FEWEST_FOR_A_MEAN = 15  # rows; with fewer, a local mean only follows the noise


def diagnose(rows: pd.DataFrame, target: Feature, p: int) -> Diagnostics:
    """For a model with p coefficients. `rows` has the five columns that are unpacked below."""
    ndtri = library("scipy.special").ndtri

    # A row with leverage 1 fixes its own fitted value, so its residual says nothing. R leaves it out too.
    free = rows[rows.cooks.notna()]
    fitted, residual, h, z, cooks = free[["fitted", "residual", "leverage", "z", "cooks"]].to_numpy().T
    spread, quartiles = np.sqrt(np.abs(z)), np.array([0.25, 0.75])

    def named(oddness: np.ndarray) -> dict[int, str]:
        return {row: _label(free.index, row) for row in np.argsort(-oddness, kind="stable")[:NAMED]}

    return Diagnostics(
        target=target.name,
        dated=target.dated,
        residuals=Points(fitted, residual, named(np.abs(residual)), local_mean(fitted, residual)),
        quantiles=Points(ndtri(plotting_positions(z)), z, named(np.abs(z))),
        spread=Points(fitted, spread, named(np.abs(z)), local_mean(fitted, spread)),
        leverage=Points(h, z, named(cooks)),
        quartiles=Curve(ndtri(quartiles), np.quantile(z, quartiles)),
        contours={distance: cooks_contour(distance, p, h.max()) for distance in COOKS_DISTANCES},
        oddness=np.maximum(_share_of_largest(np.abs(z)), _share_of_largest(cooks)),
        n_left_out=len(rows) - len(free),
    )


def plotting_positions(z: np.ndarray) -> np.ndarray:
    """The share of a distribution that is expected below each value, from its rank: R's ppoints()."""
    n, rank = len(z), z.argsort().argsort() + 1
    offset = 3 / 8 if n <= 10 else 1 / 2
    return (rank - offset) / (n + 1 - 2 * offset)


def local_mean(x: np.ndarray, y: np.ndarray) -> Curve | None:
    """A mean of the rows nearby, weighted by a bell curve: a bend is a pattern that the model missed."""
    if len(x) < FEWEST_FOR_A_MEAN or np.ptp(x) <= LEVEL_FIT * np.ptp(y):
        return None
    places = np.quantile(x, np.linspace(0.02, 0.98, 40))
    bandwidth = x.std() * len(x) ** -0.2  # Scott's rule
    means = []
    for place in places:
        log_weight = -(((x - place) / bandwidth) ** 2) / 2
        means.append(np.average(y, weights=np.exp(log_weight - log_weight.max())))  # never all 0
    return Curve(places, np.array(means))


def cooks_contour(distance: float, p: int, most_leverage: float) -> Curve:
    """Cook's distance is z²h / p(1 − h). Solve that for z, up to a little past the largest leverage h."""
    end = min(1.06 * most_leverage, 1)
    h = np.linspace(end / 500, end, 200)
    return Curve(h, np.sqrt(distance * p * (1 - h) / h))


def _share_of_largest(values: np.ndarray) -> np.ndarray:
    return values / values.max() if values.any() else values


def _label(index: pd.Index, row: int) -> str:
    """read_table labels each row with its line in the file."""
    return say("line {number}", number=index[row]) if index.name == "line" else str(index[row])
