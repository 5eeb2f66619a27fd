"""The stops of the two sliders. The user's own value takes the place of the nearest."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...models.logistic_descent import LogisticDescent
from ...scene.layout import Axes
from ...scene.markup import by

BELOW, ABOVE = 4, 2  # stops of α on each side of the safe limit, at 0.1, 0.3, 1, 3 and so on
MOST_STEPS = 200  # of a run that gets a slider, since each stop is a whole run
MOST_CELLS = 20_000_000  # of X, that such a run may read
THRESHOLDS = 100  # gaps from 0 to 1

# Two axes give the threshold's stop: "threshold" counts up from 0, and this one counts down from 1.
# Moving either frees the other, which then follows it.
LOWERED = "lowered"
FREES = {"threshold": [LOWERED], LOWERED: ["threshold"]}
FOLLOWS = {axis: by(other, range(THRESHOLDS, -1, -1)) for axis, (other,) in FREES.items()}


@dataclass(frozen=True)
class Stops:
    alphas: list[float]
    thresholds: list[float]
    here: Axes  # the positions of the options themselves

    def settings(self, axes: Axes) -> dict[str, Any]:
        cut = axes["threshold"] if "threshold" in axes else THRESHOLDS - axes[LOWERED]
        return {"alpha": self.alphas[axes["alpha"]], "threshold": self.thresholds[cut]}

    @cached_property
    def cuts(self) -> np.ndarray:
        return np.array(self.thresholds, float)


def stops_for(run: LogisticDescent, threshold: float) -> Stops:
    alphas = _alphas(run)
    stop = min(range(len(alphas)), key=lambda k: abs(math.log(alphas[k]) - math.log(run.alpha)))
    thresholds, cut = [k / THRESHOLDS for k in range(THRESHOLDS + 1)], round(threshold * THRESHOLDS)
    alphas[stop], thresholds[cut] = run.alpha, threshold
    return Stops(alphas, thresholds, {"alpha": stop, "threshold": cut, LOWERED: THRESHOLDS - cut})


def _alphas(run: LogisticDescent) -> list[float]:
    if run.steps > MOST_STEPS or run.steps * run.n * run.surface.n_parameters > MOST_CELLS:
        return [run.alpha]
    middle = round(2 * math.log10(run.surface.safe_alpha))
    return [float(f"{3 if k % 2 else 1}e{k // 2}") for k in range(middle - BELOW, middle + ABOVE + 1)]
