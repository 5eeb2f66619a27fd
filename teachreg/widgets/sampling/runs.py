"""The runs that the controls move between: one for each method and sample size."""

from collections.abc import Callable

import numpy as np

from ...models.sampling import METHODS, SIZES, Samples
from ...scene.chart import Span, span
from ...scene.layout import Axes, Offer
from ...scene.markup import Markup, by

NEAR = 1.25  # a round size this close to the chosen one, or to all the rows, is no stop of its own
MOST_SIZES = 6
SMALLER = 3  # a size this many times below the chosen one still shares its axis
ONE_AXIS = 50  # sizes within this factor share their axis, so that the spread is seen to shrink


def sizes_for(run: Samples) -> list[int]:
    """The slider's stops."""
    rows, p = run.design.n, len(run.population.names)
    round_sizes = [n for n in SIZES if 2 * p <= n <= rows][:MOST_SIZES]
    exact = {run.plan.n, *([rows] if rows <= SIZES[-1] else [])}
    apart = [n for n in round_sizes if all(max(n, other) > NEAR * min(n, other) for other in exact)]
    return sorted({*apart, *exact})


class Runs:
    def __init__(self, chosen: Samples, slides: bool, switches: bool, offer: Offer) -> None:
        self.chosen, whole = chosen, offer.whole
        self.opening = offer.opening and not chosen.resampled  # then no sample is drawn yet
        self.stops = sizes_for(chosen) if slides else [chosen.plan.n]
        self.choices = METHODS if switches else (chosen.plan.method,)
        # A quick first scene holds only the run on screen.
        self.sizes = self.stops if whole else [chosen.plan.n]
        self.methods = self.choices if whole else (chosen.plan.method,)

    def each(self, draw: Callable[[Samples], Markup]) -> Markup:
        """A track that follows the controls."""
        return by(
            "method",
            (by("size", (draw(self.chosen.but(method, n)) for n in self.sizes)) for method in self.methods),
        )

    @property
    def axes(self) -> Axes:
        plan = self.chosen.plan
        return {"size": self.stops.index(plan.n), "method": self.choices.index(plan.method)}

    def settings(self, axes: Axes) -> dict[str, object]:
        now = self.axes | axes
        size, method = min(now["size"], len(self.stops) - 1), min(now["method"], len(self.choices) - 1)
        return {"n": self.stops[size], "method": self.choices[method]}

    def _sharing(self, n: int) -> list[int]:
        """The sizes that have the same axis as n. The chosen one is never squeezed by a far smaller one."""
        near = next(size for size in self.stops if SMALLER * size >= self.chosen.plan.n)
        groups: list[list[int]] = []
        for size in self.stops:
            if not groups or size == near or size > ONE_AXIS * groups[-1][0]:
                groups.append([])
            groups[-1].append(size)
        return next(group for group in groups if n in group)

    def estimate_span(self, run: Samples) -> Span:
        """Room for the estimates of the smallest size on this axis, and for the intervals of the others."""
        sizes = self._sharing(run.plan.n)
        next_size = sizes[0] if sizes[0] == self.chosen.plan.n else sizes[:2][-1]
        widest, second = (run.but("population", n) for n in (sizes[0], next_size))
        reach = max(3 * _deviation(widest), 4.6 * _deviation(second))
        ends = [widest.centre - reach, widest.centre + reach]
        if run.resampled and np.isfinite(run.centre):  # its one sample may be a wild one
            ends += [*run.one_interval, *np.nanquantile([*run.estimates, run.centre], [0.03, 0.97])]
        return span(*ends, pad=0.03)


def _deviation(run: Samples) -> float:
    """Like a standard deviation, within which 68% of normal values lie, but a wild sample cannot move it."""
    away = np.abs(run.estimates - run.centre)[run.known]
    return float(np.quantile(away, 0.68)) if len(away) else 0
