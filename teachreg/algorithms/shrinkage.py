"""Ridge and the lasso: least squares with a penalty λ on the size of the coefficients β.

Z is X with each feature standardised, and y is measured from its mean, so the intercept needs no penalty.
"""

from collections.abc import Iterator

import numpy as np

from ..numerics.active import ActiveSet, soonest, time_to_close
from ..numerics.standardised import Standardised


def ridge(data: Standardised, penalties: np.ndarray) -> np.ndarray:
    """For each λ, a row with the β that minimises SSE / 2n + (λ / sd(y)) Σβ² / 2, as in R's glmnet."""
    # The gradient is zero where (ZᵀZ/n + λ/sd(y) I) β = Zᵀy/n: the normal equation, with a larger diagonal.
    # Along each axis of the cost's valley, that is one division, so one set of axes serves every λ.
    curvature, axes = data.valley()
    along_axes = (data.Zty @ axes) / (curvature + penalties[:, None] / data.y_sd)
    return along_axes @ axes.T


def lasso(data: Standardised) -> Iterator[tuple[float, np.ndarray]]:
    """Lower λ, and follow the β that minimises SSE / 2n + λ Σ|β|. Yield λ and β wherever the path bends.

    The residuals pull on each coefficient with the force Zᵀ(y − Zβ)/n, and the penalty holds it back with
    the force λ. So a coefficient stays at 0 while its pull is weaker than λ. The others, which are called
    active, settle where their pull is exactly ±λ.
    """
    beta, pull = np.zeros(len(data.Zty)), data.Zty
    penalty = np.abs(pull).max()  # just strong enough to hold every coefficient at 0
    active = ActiveSet(data.ZtZ)
    yield penalty, beta

    while penalty > 0:
        # To keep the active pulls at ±λ, β moves in a straight line. These are the changes as λ falls by 1.
        beta_gain, pull_loss = active.rates()

        # How far can λ fall before a pull reaches +λ or −λ, or an active coefficient returns to 0?
        to_plus = time_to_close(gap=penalty - pull, speed=1 - pull_loss)
        to_minus = time_to_close(gap=penalty + pull, speed=1 + pull_loss)
        to_zero = time_to_close(gap=active.signs * beta, speed=-active.signs * beta_gain)
        to_bend = np.where(active.may_join, np.minimum(to_plus, to_minus), to_zero)
        first = soonest(to_bend, penalty)
        fall = min(to_bend[first], penalty)

        penalty, beta, pull = penalty - fall, beta + fall * beta_gain, pull - fall * pull_loss
        if penalty > 0 and active.signs[first]:
            active.drop(first)
            beta[first] = 0
        elif penalty > 0:
            active.add(first, sign=np.sign(pull[first]))
        yield penalty, beta


def one_standard_error(errors: np.ndarray, standard_errors: np.ndarray) -> tuple[int, int]:
    """With λ from large to small: the place of the lowest error, and of the first that is nearly as low."""
    lowest = int(errors.argmin())
    nearly_as_low = errors <= errors[lowest] + standard_errors[lowest]
    return lowest, int(nearly_as_low.argmax())
