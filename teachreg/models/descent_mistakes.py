"""A student's mistakes in descent: a gradient that is not the right one, and a step that lands elsewhere."""

from typing import Literal, NamedTuple

import numpy as np

from ..numerics.tolerances import CANCELLED_THETA, GRADIENT_NOISE, SAME_GRADIENT
from .descent import Descent
from .result import denoise
from .walk import Walk

Slip = Literal["sign", "sum", "double", "half"]


class Mismatch(NamedTuple):
    """Two gradients that differ at the start."""

    theirs: np.ndarray
    right: np.ndarray
    ratio: float | None = None  # if theirs is a multiple of the right one
    slip: Slip | None = None  # the usual mistake that gives this ratio, if just one does


def is_finite(run: Walk, step: int) -> bool:
    return bool(np.isfinite(run.path.slope[step]).all())


def same_path(right: Walk, yours: Walk) -> bool:
    """Whether the gradients agree at every step that both runs take."""
    both = min(len(right.path.slope), len(yours.path.slope))
    return agree(yours.path.slope[:both], right.path.slope[:both], right.surface.noise)


def mismatch_at_start(right: Descent, yours: Descent) -> Mismatch | None:
    noise = right.surface.noise
    if agree(yours.path.slope[:1], right.path.slope[:1], noise):
        return None
    theirs, ours = denoise(yours.path.slope[0], noise), denoise(right.path.slope[0], noise)
    largest = np.abs(ours).argmax()
    ratio = float(theirs[largest] / ours[largest]) if ours[largest] else 0
    if ratio == 0 or not np.allclose(theirs, ratio * ours, rtol=SAME_GRADIENT, atol=0):
        return Mismatch(theirs, ours)
    ratios: dict[Slip, float] = {"sign": -1, "sum": right.batch_size, "double": 2, "half": 0.5}
    slips = [slip for slip, usual in ratios.items() if np.isclose(ratio, usual)]
    return Mismatch(theirs, ours, ratio, slips[0] if len(slips) == 1 else None)  # m = 2 makes two look alike


def agree(theirs: np.ndarray, ours: np.ndarray, noise: np.ndarray) -> bool:
    """Each has a row a step. A derivative is judged against the largest that it gets."""
    allowed = SAME_GRADIENT * np.abs(ours).max(axis=0) + GRADIENT_NOISE * noise
    return bool((np.abs(theirs - ours) <= allowed).all())


Way = Literal["right", "uphill", "first_only", "minimum"]


class Landing(NamedTuple):
    """Where one way to take a step puts θ."""

    way: Way
    theta: np.ndarray
    off_by: float  # the distance from the right place


def landings(run: Walk, step: int) -> list[Landing]:
    """Where the next step lands, and then where each of the usual mistakes would."""
    now, right = run.working.theta[step : step + 2]
    mistakes: dict[Way, np.ndarray] = {
        "uphill": 2 * now - right,
        "first_only": np.append(right[0], now[1:]),
    }
    if (minimum := run.minimum) is not None:
        mistakes["minimum"] = denoise(minimum, np.abs(minimum).max())
    found = [Landing("right", right, 0.0)]
    for way, theta in mistakes.items():
        theta = denoise(theta, CANCELLED_THETA * np.abs(now))
        found.append(Landing(way, theta, float(np.linalg.norm(theta - right))))
    return found
