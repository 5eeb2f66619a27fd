"""R's confint(glm(...)): the values of a coefficient at which the deviance is not much above its least.

Hold one coefficient away from its estimate, and fit the others again. The root of the rise in deviance, with
the sign of the move, is about normal, so a 95% interval ends where that root is ±1.96. Like R, we find it at
a few even steps, and read the ends from a spline through those.
"""

from collections.abc import Iterator
from itertools import islice
from statistics import NormalDist

import numpy as np

from ..algorithms import logistic
from ..data.design import Design
from ..language.messages import say
from ..numerics.splines import through
from .logistic_fit import CERTAIN, MOST_STEPS, SETTLED, LogisticFit
from .result import progress
from .threads import one_thread

STRIDES, MOST_STRIDES = 5, 9  # to each side: as many as R expects to need, and as it takes at most
FINER = 3  # R draws the spline as straight lines, through this many times as many points
LARGEST_LOSS = -np.log(np.finfo(float).eps)  # what R charges a row that is certain, and wrong


@one_thread
def profile_intervals(design: Design, fit: LogisticFit, level: float) -> np.ndarray:
    """A row for each coefficient, with its lower and its upper end."""
    ends = np.full((len(fit.columns), 2), np.nan)
    if fit.separation or not fit.columns:  # there is no least deviance, or nothing to hold
        return ends
    cutoff, reach = (-NormalDist().inv_cdf((1 - level) / tails) for tails in (2, 8))  # R goes past the ends
    X, y = design.matrix()[:, fit.columns], design.target.x
    # In the columns X R⁻¹ the deviance is a round bowl, so the fits keep their digits in any units.
    weights = logistic.sigmoid(fit.log_odds) * logistic.sigmoid(-fit.log_odds)
    to_theta = np.linalg.inv(np.linalg.qr(X * np.sqrt(weights)[:, None], mode="r"))
    for j in progress(range(len(ends)), say("Fitting")):
        # Only the first of these directions changes coefficient j.
        directions = to_theta @ np.linalg.qr(to_theta[j, :, None], mode="complete")[0]
        stride = fit.std_error[j] * reach / STRIDES
        held, others = X @ directions[:, 0] * stride / directions[j, 0], X @ directions[:, 1:]
        down, up = (list(_roots(others, y, fit, sign * held, reach)) for sign in (-1, 1))
        roots = np.array([*np.negative(down[::-1]), 0, *up])
        places = np.linspace(0, len(roots) - 1, FINER * len(roots))
        curve = through(roots, places)
        order = curve.argsort()
        strides = np.interp([-cutoff, cutoff], curve[order], places[order] - len(down), np.nan, np.nan)
        ends[j] = fit.theta[j] + stride * strides
    return ends


def _roots(
    others: np.ndarray, y: np.ndarray, fit: LogisticFit, held: np.ndarray, reach: float
) -> Iterator[float]:
    """The root of the rise in deviance after each stride, which adds `held` to the log-odds."""
    theta = np.zeros(others.shape[1])
    for strides in range(1, MOST_STRIDES + 1):
        offset = fit.log_odds + strides * held
        if len(theta):
            theta = _refit(others, y, theta, offset)
        losses = logistic.losses(y, offset + others @ theta)
        deviance = 2 * np.where(losses > CERTAIN, LARGEST_LOSS, losses).sum()
        yield (root := np.sqrt(max(deviance - fit.deviance, 0)))
        if root >= reach:
            return


def _refit(X: np.ndarray, y: np.ndarray, theta: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """The best θ, from a start near it."""
    before = 2 * logistic.losses(y, offset + X @ theta).sum()
    for now in islice(logistic.newton(X, y, theta, offset), MOST_STEPS):
        if before - now.deviance < SETTLED * (now.deviance + 0.1):
            break
        before = now.deviance
    return now.theta
