"""Find the rows that are sums or means of other rows. The evidence is the number of digits that match."""

import math
import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pandas as pd

# Matching digits: to count at all, to be asked about at the table's end or inside it, and to be left out.
LEAST, DOUBTFUL, DOUBTFUL_INSIDE, SURE = 1, 2.5, 7, 5
FOOT = 8  # the most summary rows below a table
SHORT = 1000  # most groups have fewer rows
_WORDS = (
    r"all|sub-?tota\w+|tota\w+|sum|summe|gesamt\w*|mean|average|avg|mittel\w*|median|min|max|s\.?d|std\w*"
)
_WORDS += "|итого|всего"
_SIGNS = "合计|合計|总计|总計|總计|總計|小计|小計|平均"
_LABEL = re.compile(rf"(?i)\b({_WORDS})\b|{_SIGNS}")
_HINT = re.compile(f"{_WORDS}|{_SIGNS}")  # far quicker, in a column of many names


def find_totals(frame: pd.DataFrame) -> tuple[list[int], bool]:
    """The places of the rows that sum up others, and whether that is beyond doubt."""
    numeric = (column.to_numpy() for name, column in frame.items() if name and column.dtype.kind in "if")
    columns = [c for c in numeric if -np.inf < np.fmin.reduce(c) < np.fmax.reduce(c) < np.inf]
    if not columns:
        return [], True
    digits, last = _totals(columns) | _group_means(columns), len(frame) - 1
    # Upside down, totals that stand above their rows end them. They are only ever asked about.
    upside_down = [column[::-1] for column in columns]
    digits = digits or {last - i: 0 for i in _totals(upside_down) | _group_means(upside_down)}
    labelled = set()
    for labels in [column for _, column in frame.items() if column.dtype.kind == "O"][:2]:
        is_blank = labels.isna().to_numpy()
        labelled |= _summaries(columns, is_blank)
        texts = set(np.asarray(labels)[~is_blank].tolist())
        if _HINT.search("\n".join(texts).lower()):
            labelled |= _summaries(columns, labels.isin(list(filter(_LABEL.search, texts))).to_numpy())
    places = sorted({*digits, *labelled})
    return places, not places or (last in digits and all(digits.get(i, 0) >= SURE for i in places))


def _totals(columns: list[np.ndarray]) -> dict[int, float]:
    """The rows that match too well for an accident, each with its number of digits."""
    n = len(columns[0])
    for first in (1, max(n - FOOT, 1), n - 1):  # an accident on the way must not hide a total at the end
        found: dict[int, float] = {}
        is_data, group = np.ones(n, bool), 0  # a group is the rows since the last total
        suspects = _suspects(columns, group, first)
        while suspects:
            i = suspects.pop(0)
            starts = {group, 0} if i >= n - FOOT else {group}
            digits = max(_digits(columns, i, is_data[start:i], i >= n - FOOT) for start in starts)
            if digits >= LEAST:
                found[i], is_data[i], group = digits, False, i + 1
                suspects = _suspects(columns, group, group)
        if max(found.values(), default=0) >= (DOUBTFUL if n - 1 in found else DOUBTFUL_INSIDE):
            return found
    return {}


def _suspects(columns: list[np.ndarray], group: int, first: int) -> list[int]:
    """The next rows worth comparing: a few that are near their group's sum, and the last ones."""
    n = len(columns[0])
    for end in (group + SHORT, n):
        if near := _near(columns, group, np.arange(max(first, group + 2), min(end, n - FOOT)), np.nancumsum):
            break
    return [*near, *range(max(first, n - FOOT), n)]


def _group_means(columns: list[np.ndarray]) -> dict[int, float]:
    """Rows that each hold the means of a short group. Many rows are near a mean, so the first needs much."""
    found: dict[int, float] = {}
    n, group = len(columns[0]), 0
    while True:
        for i in _near(columns, group, np.arange(group + 3, min(group + SHORT, n)), _running_mean):
            digits = _digits(columns, i, np.ones(i - group, bool), may_be_mean=True)
            if digits >= (DOUBTFUL if found else DOUBTFUL_INSIDE):
                found[i], group = digits, i + 1
                break
        else:
            return found


def _running_mean(values: np.ndarray) -> np.ndarray:
    return np.nancumsum(values) / np.maximum(np.cumsum(~np.isnan(values)), 1)


def _near(columns: list[np.ndarray], group: int, rows: np.ndarray, running: Callable) -> list[int]:
    """The first few of these rows that are near a running statistic of their group, in every column."""
    for column in columns:
        if len(rows):
            values, above = column[rows], running(column[group : rows[-1]])[rows - group - 1]
            rows = rows[~(np.abs(values - above) > 0.005 * np.abs(above))]  # a gap is near anything
    return rows[:20].tolist()


def _digits(columns: list[np.ndarray], i: int, is_data: np.ndarray, may_be_mean: bool) -> float:
    """How many digits of row i match the sums, or the means, of the data just above it."""
    digits, misses = 0.0, 0
    for column in columns:
        value, above = float(column[i]), column[i - len(is_data) : i].astype(float, copy=False)
        above = above[is_data & ~np.isnan(above)]
        if math.isnan(value) or not len(above):
            continue
        rounding = min(_unit(value), 1) / 2 + 1e-12 * abs(value)
        total = above.sum()
        is_sum = abs(value - total) <= rounding
        is_mean = may_be_mean and len(above) > 2 and abs(value - total / len(above)) <= rounding
        if not (is_sum or is_mean):
            if (misses := misses + 1) > 1:
                return 0
            continue
        step = max(2 * rounding, min(map(_unit, [value, *above[:20]])))  # 100, among round hundreds
        if is_sum:
            # A sum of one number proves nothing, and nor does 1 + 1 = 2 or 1 + 2 = 3, in any unit.
            terms = above[np.abs(above) > rounding]
            if len(terms) > 2 or (len(terms) == 2 and terms[1] not in (terms[0], 2 * terms[0])):
                digits += math.log10(max(abs(value) / step, 1))
        else:
            digits += math.log10(max(2 * above.std() / step, 1))  # only the digits in which rows differ
    # One column may hold something else, such as a ratio. That takes much evidence, and is never sure.
    if misses:
        return DOUBTFUL if digits >= DOUBTFUL_INSIDE else 0
    return digits


def _unit(value: float) -> float:
    """The size of the last digit that is not 0: 0.01 for 4.33, and 100 for 1500."""
    return 10.0 ** int(Decimal(f"{value:.15g}").normalize().as_tuple().exponent)


def _summaries(columns: list[np.ndarray], is_labelled: np.ndarray) -> set[int]:
    """The labelled rows that are near a statistic of the rest. If most are not, the label is a category."""
    if not is_labelled.any() or is_labelled.all():
        return set()
    numbers = pd.DataFrame(np.array(columns[:3], dtype=float).T)
    stated, data = numbers[is_labelled].replace(0, np.nan), numbers[~is_labelled]  # zeros match too often
    groups = data.groupby(np.cumsum(is_labelled)[~is_labelled])  # the kth labelled row ends the kth group
    targets = [data.sum(), groups.sum().reindex(range(len(stated)))]
    if len(stated) > 1:
        targets.append(groups.mean().reindex(range(len(stated))))
    if stated.index[-1] < data.index[0]:  # they stand above all the rest
        targets.append(data.mean())
    if stated.index[0] > data.index[-1]:  # they stand below all the rest
        targets += [data.agg(name) for name in ("mean", "median", "std", "min", "max")]
    errors = np.fmin.reduce([np.abs(stated.to_numpy() - target.to_numpy()) for target in targets])
    is_near = errors <= 0.02 * data.std().fillna(0).to_numpy()
    hits = is_near.sum(axis=1) > stated.count(axis=1) / 2
    return set(stated.index[hits]) if hits.mean() > 0.5 else set()
