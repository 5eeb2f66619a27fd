"""Find the rows that are sums or means of other rows, and weigh the chance that this is an accident."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from .values import Column, Text

# The chances of an accident below which rows are left out, and below which they are asked about. A label such
# as Total proves nothing, but where the arithmetic holds too, less of it is needed.
SURE, DOUBTFUL = 1e-7, 3e-5
SURE_IF_NAMED, DOUBTFUL_IF_NAMED, DOUBTFUL_IF_BLANK = 1e-4, 0.05, 0.015
GOOD, WEAK = 0.02, 0.2  # for one row; a weak match counts only as one of several subtotals
FOOT = 8  # the most summary rows below a table
NEAR = 1000  # further down a group than this, only a row that stands out can be told from an accident
_NAME = re.compile(
    r"(?i)\b(all|(sub-?)?tota\w+|sum|summe|\w*gesamt\w*|mean|average|avg|mittel\w*|median|min|max|s\.?d|std\w*"
    r"|итого|всего)\b|[合总總小][计計]|平均"
)


class Match(NamedTuple):
    row: int
    chance: float
    exact: bool  # whether each of its numbers is a sum or a mean, to the printed precision
    distinct: bool  # whether neither 1 + 2 = 3 nor a series that doubles could explain it


def find_totals(columns: list[Column]) -> tuple[list[int], bool]:
    """The rows that sum up others, and whether that is beyond doubt."""
    numeric = [column for column in columns if not isinstance(column, Text)]
    if not numeric or len(numeric[0]) < 3:
        return [], True
    # A few columns are evidence enough. The most varied give the most, if the last row fills them.
    numeric.sort(key=lambda column: (np.isnan(column[-1]), -len(np.unique(column[:200]))))
    X = np.array(numeric[: 6 if len(numeric[0]) < 50_000 else 3], dtype=float).T
    X[np.isinf(X)] = np.nan
    shares = np.array([_share(column) for column in X.T]).T
    named, blank = _labels([column for column in columns if isinstance(column, Text)], len(X))
    for way in (1, -1):  # totals below their rows, or else above them
        matches = _Search(X[::way], shares[::way], (named | blank)[::way]).matches()
        rows = [match.row if way == 1 else len(X) - 1 - match.row for match in matches]
        chance = math.prod(match.chance for match in matches)
        sure, doubtful = SURE * any(match.distinct for match in matches), DOUBTFUL
        if rows and named[rows].all():
            sure, doubtful = SURE_IF_NAMED, DOUBTFUL_IF_NAMED * len(rows) / named.sum()
        elif rows and (named | blank)[rows].all():
            doubtful = DOUBTFUL_IF_BLANK * len(rows) / (named | blank).sum()
        if chance < doubtful:
            each_holds = way == 1 and all(m.exact and (m.chance < GOOD or named[m.row]) for m in matches)
            return sorted(rows), chance < sure and each_holds and rows[-1] == len(X) - 1
    return [], True


def _labels(texts: list[Text], n: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows labelled Total or the like, and those with no label. A category comes in runs: it is neither."""
    named, blank = np.zeros(n, bool), np.zeros(n, bool)
    for text in texts[:3]:
        cells = np.array(text.cells(), dtype=object)[text.codes]
        for label in {*cells[:NEAR], *cells[-FOOT:]}:
            if (len(label) < 40 and _NAME.search(label)) or (not label and text is texts[0]):
                rows = cells == label
                (named if label else blank)[rows] |= not (rows[1:] & rows[:-1]).any()
    return named, blank


def _share(column: np.ndarray) -> np.ndarray:
    """For each value, the share of the other rows that hold it too."""
    codes, _ = pd.factorize(column, use_na_sentinel=False)
    return ((np.bincount(codes) - 1) / (len(column) - 1)).astype(np.float32)[codes]


def _unit(values: np.ndarray) -> np.ndarray:
    """The size of each value's last digit: 0.01 for 4.33."""
    scales = 10.0 ** np.arange(13)
    scaled = np.abs(np.nan_to_num(values)[..., None]) * scales
    fits = np.abs(scaled - np.round(scaled)) <= 1e-13 * scaled
    return 1 / scales[np.where(fits.any(-1), fits.argmax(-1), -1)]


class _Search:
    def __init__(self, X: np.ndarray, shares: np.ndarray, marked: np.ndarray) -> None:
        self.X, self.shares, self.marked = X, shares, marked
        self.is_data, self.units = np.ones(len(X), bool), _unit(X[:200]).min(0)

    def matches(self) -> list[Match]:
        """Walk down the table. A total ends a group, and may be followed by those of a section and of all."""
        found: list[Match] = []
        group, section, n = 0, 0, len(self.X)
        while match := next(filter(None, (self.weigh(i, group) for i in self.suspects(group))), None):
            first = i = match.row
            while match:
                found.append(match)
                self.is_data[i] = False
                i += 1
                starts = {group, section if i - section < NEAR else group, 0 if i >= n - FOOT else group}
                tries = (self.weigh(i, start) for start in starts if i < n)
                match = min(filter(None, tries), key=lambda match: match.chance, default=None)
            group, section = i, i if i > first + 1 else section
        if found and found[-1].row < n - 1:  # an accident on the way must not hide a total at the end
            self.is_data[:] = True
            if (last := self.weigh(n - 1, 0)) and last.chance < math.prod(match.chance for match in found):
                return [last]
        return found

    def suspects(self, start: int) -> Iterator[int]:
        """A quick look for rows near the sum or mean of those from `start` on. Most groups are short."""
        n = len(self.X) - start
        for done, size in ((1, min(n, 50)), (50, min(n, NEAR)), (NEAR, n)):
            if size <= done:
                return
            block, at = self.X[start : start + size], np.arange(done, size)
            if done == NEAR:
                stands_out = self.marked[start:] | (np.arange(n) >= n - FOOT)
                for column in map(np.abs, block.T):
                    stands_out[1:] |= column[1:] > 1.5 * np.fmax.accumulate(column)[:-1]
                at = at[stands_out[done:]][-NEAR:]
            x, rows = block[at], start + at
            sums = np.array([np.nancumsum(column)[at - 1] for column in block.T]).T
            counts = np.array([np.cumsum(~np.isnan(column))[at - 1] for column in block.T]).T
            half = _unit(x) / 2 + 1e-9 * np.abs(x)
            hits = np.abs(x - sums) <= half + self.units * np.sqrt(counts)
            hits |= np.abs(x - sums / np.maximum(counts, 1)) <= half
            telling = (hits & (self.shares[rows] < WEAK)).any(1) & (2 * hits.sum(1) >= (~np.isnan(x)).sum(1))
            yield from rows[telling | (self.marked[rows] & (hits.any(1) | (at >= n - FOOT)))].tolist()

    def weigh(self, i: int, start: int) -> Match | None:
        """Compare row i with the rows of data from `start` to it."""
        block, marked = self.X[start:i][self.is_data[start:i]], self.marked[i]
        expected = marked or not self.is_data[i - 1]  # a summary would be no surprise here
        in_foot = expected and i >= len(self.X) - FOOT
        if len(block) < 2 and not marked:
            return None
        kinds, distinct, chances = [], False, dict[float, float]()
        for j, (value, above) in enumerate(zip(self.X[i], block.T, strict=True)):
            above = above[~np.isnan(above)]
            if np.isnan(value) or not len(above):
                continue
            kind, chance = _compare(value, above, in_foot)
            chance = max(chance, self.shares[i, j])
            distinct |= chance < GOOD and (kind == "mean" or abs(value) > 2.1 * np.abs(above).max())
            # A column that repeats another in other units has the same shape, and adds nothing.
            shape = abs(above[0] - above.mean()) / above.std() if len(above) > 2 and np.ptp(above) else -1 - j
            chances[round(shape, 6)] = min(chance, chances.get(round(shape, 6), 1))
            kinds.append("mean" if kind == "sum" and not value else kind)  # zeros add up to nothing
        # Columns are rarely independent, so only the best few count. Elsewhere, any row could have matched.
        misses = kinds.count(None)
        chance = math.prod(sorted(chances.values())[:4]) * (4 if marked else 10) ** misses
        exact = set(kinds) <= {"sum", "mean"}
        if marked and exact and "sum" in kinds:  # so that 1, 2 and "Total, 3" is asked about
            chance = min(chance, 0.04 if len(block) > 1 else 0.15)
        chance *= 1 if expected or i == len(self.X) - 1 else len(block)
        if chance < (GOOD if misses else WEAK) or (in_foot and kinds and not misses):
            return Match(i, min(chance, 1), exact, distinct)
        return None


def _compare(value: float, above: np.ndarray, in_foot: bool) -> tuple[str | None, float]:
    """Which statistic of `above` the value is, and about how often an ordinary value would come as close."""
    n, size, spread = len(above), np.abs(above).max(), np.ptp(above)
    sample = np.append(above[:200], value)
    units = _unit(sample)
    # Values such as 1000, 2000 and 5000 move in steps of 1000, though they are printed to 1.
    steps = np.round(sample / units.min())
    step = units.min() * (np.gcd.reduce(steps.astype(np.int64)) if np.abs(steps).max() < 2**53 else 1)

    def target(statistic: float, slack: float = 0) -> float:
        """The width of the target that the value has hit, or 0 if it has missed."""
        error = abs(value - statistic) - 1e-12 * abs(value)
        return (
            0 if error > units[-1] / 2 + slack else max(step or 1, 2 * error, 1e-6 * max(spread, size / 1e6))
        )

    # A total of rounded numbers may have been worked out before they were rounded.
    rounding = min(units.min() * math.sqrt(n), 0.002 * abs(value)) if n > 2 else 0
    if width := target(above.sum(), rounding):
        kind = "sum" if target(above.sum()) else "nearly the sum"
        last, before = above[-1], above[-min(n, 2)]
        if n == 1 or math.isclose(value - last, last - before) or math.isclose(value * before, last**2):
            return kind, 1  # it only continues a series, such as 1, 2, 3 or 2, 4, 8
        # Even in a heavy tail, about 1 value in n + 1 passes the largest, and fewer pass a multiple of it.
        chance = (
            width / abs(value) * size / abs(value) / (n + 1)
            if abs(value) > size
            else width / (spread or width)
        )
        return kind, min(chance, 1)
    statistics = {"mean": above.mean()}
    if in_foot and n > 2:
        statistics |= {
            "median": np.median(above),
            "sd": above.std(ddof=1),
            "min": above.min(),
            "max": above.max(),
        }
    for kind, statistic in statistics.items():
        if width := target(statistic):
            crowd = 2 * np.quantile(
                np.abs(above[:NEAR] - value), 0.25, method="lower"
            )  # holds a quarter of the rows
            is_finer = units[-1] < units[:-1].min()  # such as 4.33 below whole numbers
            return kind, min(width / (crowd or width), 1) / (n + 1 if is_finer else 1)
    return None, 1
