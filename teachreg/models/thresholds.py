"""A tree's thresholds as text. Read back, the text parts a node's rows exactly as the threshold does."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..data.design import Feature
from ..language.numbers import num
from ..numerics.nodes import Features, Tree

ROUNDING = 1e-12  # of a midpoint, as a share of its size
IN_FULL = 1e7  # `num` writes a smaller number with all its whole digits
EVERY_DIGIT = 17  # enough to write any float exactly
IN_A_DAY = {"D": 1, "m": 1_440, "s": 86_400, "ms": 86_400_000, "us": 86_400_000_000}  # by NumPy's unit


@dataclass(frozen=True)
class Threshold:
    """A cut at `at`, between the nearest values on either side: low < at ≤ high."""

    low: float
    at: float
    high: float

    @classmethod
    def between(cls, low: float, high: float) -> "Threshold":
        return cls(low, max((low + high) / 2, math.nextafter(low, high)), high)

    def beside(self, value: float) -> "Threshold":
        """The same cut, whose text must keep one more value on its own side."""
        if value < self.at and math.isclose(value, self.at, rel_tol=ROUNDING) and self.at < self.high:
            # 16.7 is below the midpoint of 16.6 and 16.8 by rounding alone, so 16.71 is shown.
            return Threshold(value, value + (self.high - value) / 10, self.high)
        if value < self.at:
            return replace(self, low=max(self.low, value))
        return replace(self, high=min(self.high, value))

    def printed(self, feature: Feature) -> str:
        """With R's seven digits, or more where seven would part the rows differently."""
        if feature.dated:
            return self._date(feature.zoned)
        digits = 7 if self.low < self._rounded(7) <= self.high else self._digits(8)
        return f"{self.at:.{digits}g}"

    def shown(self, feature: Feature) -> str:
        """With four digits, or five for a midpoint such as 2764.5, or as many as the neighbours call for."""
        if feature.dated:
            return self._date(feature.zoned)
        least = 5 if math.isclose(self._rounded(5), self.at, rel_tol=ROUNDING) else 4
        if abs(self.at) < IN_FULL:
            least = max(least, len(str(int(abs(self.at)))))
        digits = self._digits(least)
        value = self._rounded(digits)
        if abs(value) < ROUNDING * (self.high - self.low) and self.low < 0 <= self.high:
            return "0"  # midway between −0.3 and 0.1 + 0.2
        if 1e4 <= abs(value) < IN_FULL or (IN_FULL <= abs(value) < 1e15 and digits > 6):
            return f"{value:,}".removesuffix(".0").replace("-", "−")
        return num(value, digits).replace(",", "")  # 1976.5 may be a year

    def _rounded(self, digits: int) -> float:
        return float(f"{self.at:.{digits}g}")

    def _digits(self, least: int) -> int:
        """The fewest digits that part the rows alike, and stay in the middle half of the gap."""
        room = max(self.at - self.low, self.high - self.at) / 2
        for digits in range(least, EVERY_DIGIT):
            value = self._rounded(digits)
            if self.low < value <= self.high and abs(value - self.at) <= room:
                return digits
        return EVERY_DIGIT

    def _date(self, zoned: bool) -> str:
        """The nearest day, or else minute, second and so on, that parts the rows alike.

        The whole days before a cut at noon are those before the next day, so a half is rounded up.
        """
        for unit, in_a_day in IN_A_DAY.items():
            ticks = math.floor(self.at * in_a_day + 0.5)
            moment = np.datetime64(ticks, unit)  # type: ignore[call-overload]
            if (self.low + self.at) / 2 < ticks / in_a_day <= self.high:
                break
        if zoned:
            return f"{moment + np.timedelta64(0, 'm')} UTC".replace("T", " ", 1)  # with its time of day
        return str(moment).replace("T", " ")


def thresholds(tree: Tree, features: Features) -> dict[int, Threshold]:
    """Each split on numbers, by its place in the tree, with its neighbours among the node's own rows."""
    low, high = np.full(len(tree.n), -np.inf), np.full(len(tree.n), np.inf)
    for nodes, rows in tree.visits(features):
        x, cut = features.X[tree.feature[nodes], rows], tree.threshold[nodes]
        np.maximum.at(low, nodes, np.where(x < cut, x, -np.inf))
        np.minimum.at(high, nodes, np.where(x >= cut, x, np.inf))
    return {
        place: Threshold(float(low[place]), float(tree.threshold[place]), float(high[place]))
        for place in np.flatnonzero(np.isfinite(low)).tolist()
        if not features.levels[tree.feature[place]]
    }
