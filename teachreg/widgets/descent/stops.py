"""The stops of the α slider, and the options that each position of the controls stands for.

There is a stop for each of some shares of the limit, and the user's own α takes the place of the nearest.
The α of any stop, on either surface, is nearest to that same stop. So a scene that is drawn again after the
controls have moved has them where they were left.
"""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...models.descent import Descent, DescentOptions, Surface
from ...scene.layout import Axes

# From crawling to diverging. Each stop is a whole run, so a long run gets fewer.
SHARES = [0.0005, 0.0015, 0.005, 0.015, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.95, 1.06, 1.25]
FEWER_SHARES = [0.005, 0.05, 0.25, 0.5, 0.95, 1.06]
WORK_FOR_ALL, WORK_FOR_FEWER = 600, 3000  # the most, in steps of batch descent
CELLS_PER_STEP = 5000  # reading this many cells of X takes about as long as such a step
DIGITS, ALL_DIGITS = 2, 17  # of an α that the slider chooses; of a float


@dataclass(frozen=True)
class Stops:
    """The axis "scaled" is 0 for the raw features and 1 for the standardised, and "alpha" counts stops."""

    alphas: list[list[float]]  # by "scaled", then by "alpha"
    starts: list[Any]  # by "scaled": the same line on both surfaces
    here: Axes  # the positions of the options themselves

    @property
    def count(self) -> int:
        return len(self.alphas[0])

    def settings(self, axes: Axes) -> dict[str, Any]:
        scaled = axes["scaled"]
        alpha = self.alphas[scaled][axes["alpha"]]
        return {"alpha": alpha, "standardize": bool(scaled), "start": self.starts[scaled]}


def stops_for(result: Descent, options: DescentOptions) -> Stops:
    scaled, other = int(options.standardize), int(not options.standardize)
    surfaces = [result.surface.rescaled(False), result.surface.rescaled(True)]
    shares = _shares(result)
    alphas = [[_rounded(share * surface.limit, DIGITS) for share in shares] for surface in surfaces]

    stop = _nearest(shares, result.alpha, result.surface)
    if alphas[scaled][stop] != result.alpha:
        alphas[other][stop] = _counterpart(result, shares, surfaces[other])
    alphas[scaled][stop] = options.alpha

    starts = [options.start, options.start]
    if options.start is not None:
        starts[other] = result.start_for(bool(other))
    return Stops(alphas, starts, {"scaled": scaled, "alpha": stop})


def _shares(result: Descent) -> Sequence[float]:
    step = 1.0
    if result.own_gradient is not None:
        step += 1
    if result.own_gradient is not None or not result.is_batch:  # then a step reads real rows
        step += result.batch_size * result.surface.n_parameters / CELLS_PER_STEP
    if result.steps * step <= WORK_FOR_ALL:
        return SHARES
    if result.steps * step <= WORK_FOR_FEWER:
        return FEWER_SHARES
    return [1.0]


def _nearest(shares: Sequence[float], alpha: float, surface: Surface) -> int:
    """The stop that is the smallest factor away."""
    log_share = math.log(alpha) - math.log(surface.limit)
    return min(range(len(shares)), key=lambda stop: abs(math.log(shares[stop]) - log_share))


def _counterpart(result: Descent, shares: Sequence[float], other: Surface) -> float:
    """α at the same share of the other limit, rounded as far as keeps its stop and its side of the limit."""

    def place(alpha: float, surface: Surface) -> tuple[int, bool | None]:
        is_above = None if surface.is_limit(alpha) else alpha > surface.limit
        return _nearest(shares, alpha, surface), is_above

    exact = result.alpha / result.limit * other.limit
    exact = min(max(exact, sys.float_info.min), sys.float_info.max / 2)  # an absurd α must stay a number
    roundings = (_rounded(exact, digits) for digits in range(DIGITS, ALL_DIGITS))
    return next((a for a in roundings if place(a, other) == place(result.alpha, result.surface)), exact)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
