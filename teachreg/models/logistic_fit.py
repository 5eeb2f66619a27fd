"""The θ with the least log loss, found as R's glm() finds it, or the proof that there is none."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..algorithms import logistic
from ..data.design import Design
from ..numerics.factoring import Factor, rotate_to_triangle
from ..numerics.separation import Separation, separation
from .coefficients import denoise_coef, factored
from .threads import one_thread

SETTLED = 1e-8  # as in R: the fit ends when a step changes the deviance by this share
SHORT_STRIDE = 0.01  # in log-odds. Any Newton step shorter than 1 proves that a minimum exists
CERTAIN = 30  # past these log-odds a row's weight is lost in rounding, and with it that proof
R_STEPS, MOST_STEPS = 25, 300  # R gives up after the first; we go on while nothing is proved
MEDIAN_ROWS = 500  # are enough to find a typical value of each column


@dataclass(frozen=True, eq=False)
class LogisticFit:
    factor: Factor
    columns: list[int]  # the columns of X that have a coefficient; the others are aliased
    theta: np.ndarray  # in the data's own units. For separated classes, it is where the search stopped
    std_error: np.ndarray
    log_odds: np.ndarray
    deviance: float
    iterations: int
    separation: Separation | None


def as_numbers(design: Design) -> Design:
    """The same rows, with the two classes as 0 and 1."""
    target = replace(design.target, levels=(), ordered=False)
    return replace(design, values=design.values | {design.formula.target: [target]})


@one_thread
def fit_logistic(design: Design) -> LogisticFit:
    design = as_numbers(design)
    y, data, intercept = design.y, factored(design), design.formula.intercept
    kept = rotate_to_triangle(data.R, data.features)[0]
    columns = [0, *kept] if intercept else kept
    if not columns:
        nothing, even = np.zeros(0), np.zeros(design.n)
        return LogisticFit(data, [], nothing, nothing, even, 2 * logistic.losses(y, even).sum(), 0, None)

    X = design.matrix()
    if len(columns) < X.shape[1]:
        X = X[:, columns]
    # Measuring from a typical value keeps the digits of large ones. One wild row would drag a mean away.
    to_units = np.eye(len(columns))
    if intercept:
        sample = np.sort(X[:: 1 + len(X) // MEDIAN_ROWS, 1:], axis=0)
        X[:, 1:] -= sample[len(sample) // 2]
        to_units[0, 1:] = -sample[len(sample) // 2]

    last, iterations, separated = _search(X, y, intercept)
    theta = denoise_coef(to_units @ last.theta, data, columns)
    std_error = np.sqrt(np.abs((to_units @ last.covariance * to_units).sum(axis=1)))
    return LogisticFit(data, columns, theta, std_error, last.log_odds, last.deviance, iterations, separated)


def _search(X: np.ndarray, y: np.ndarray, intercept: bool) -> tuple[logistic.Iterate, int, Separation | None]:
    """Newton's last step, its number, and the separation if that is what ended the search."""
    before, steps = np.inf, logistic.newton(X, y, logistic.first_guess(X, y))
    for count, now in enumerate(islice(steps, MOST_STEPS), 2):  # R counts its start as 1
        is_settled = abs(now.deviance - before) < SETTLED * (now.deviance + 0.1)
        is_still = is_settled and now.stride < SHORT_STRIDE
        if is_still and np.abs(now.log_odds).max() < CERTAIN:
            break
        if (is_settled or count >= R_STEPS) and (separated := separation(X, y, now.theta, intercept)):
            return now, count, separated
        if is_still:
            break
        before = now.deviance
    return now, count, None
