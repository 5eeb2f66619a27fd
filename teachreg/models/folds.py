"""Check a request for folds, and give each row its fold."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms.crossval import block_folds, block_groups, shuffled_folds, shuffled_groups
from ..data import checks
from ..data.columns import present
from ..data.design import Design
from ..errors import InputError
from ..language.messages import message
from ..language.numbers import count

USUAL_FOLDS, MAX_FOLDS = 10, 1_000

FoldsOption: TypeAlias = int | Literal["loo"] | ArrayLike  # or a label for each row


class Folds(NamedTuple):
    fold: np.ndarray  # of each kept row, counted from 0
    labels: list[Any]
    kind: Literal["given", "rows", "groups", "each row", "each group"]  # the last two leave one out
    order: str

    @property
    def tested(self) -> range:
        """The folds that are held out. In time order, the first only ever trains."""
        return range(self.order == "time", len(self.labels))

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.fold)

    def name(self, k: int) -> str:
        """What a sentence calls fold k."""
        if self.kind == "each row":
            return f"row {self.labels[k]}"
        if self.kind == "each group":
            return f"group {self.labels[k]}"
        return f"fold {self.labels[k]}"


def assign_folds(
    design: Design, folds: Any, seed: Any, order: str = "shuffled", groups: Any = None, most: int = MAX_FOLDS
) -> Folds:
    """`folds` is a number, "loo" or a label a row; `groups` a label a row. "loo" makes at most `most`."""
    checks.one_of("order", order, ("shuffled", "blocks", "time"))
    if isinstance(folds, str) and folds != "loo":
        raise InputError(
            f'folds must be a number, "loo" (leave one out) or a label for each row, not {folds!r}. '
            "To take the labels from a column, pass the column itself."
        )
    if np.ndim(folds) > 0:
        if groups is not None:
            raise InputError("folds already gives each row its fold. Leave out either folds or groups.")
        fold, labels = pd.factorize(_labels("folds", folds, design), sort=True)
        checks.at_most(
            len(labels),
            MAX_FOLDS,
            message(
                "There are {count:,} folds, which is over the limit of {limit:,}. "
                "Give several rows the same label."
            ),
        )
        return Folds(fold, labels.tolist(), "given", order)
    if groups is not None:
        return _deal_groups(design, folds, seed, order, groups)
    if design.n < 2:
        raise InputError("One row cannot be both fitted and tested. Use more rows.")
    if folds == "loo":
        checks.at_most(
            design.n,
            most,
            message(
                "There are {count:,} rows to leave out one at a time, which is over the limit of {limit:,}. "
                "Use folds=10."
            ),
        )
        index = design.index
        if not index.is_unique or index.nlevels > 1:  # then a row goes by its place in the data
            index = pd.RangeIndex(1, len(index) + 1)
        return Folds(np.arange(design.n), index[design.kept].tolist(), "each row", order)
    numbers = _numbers(folds, order, design.n, "row")
    if order == "shuffled":
        fold = shuffled_folds(design.n, len(numbers), checks.whole("seed", seed, 0))
    else:
        fold = block_folds(design.n, len(numbers))
    return Folds(fold, numbers, "rows", order)


def _deal_groups(design: Design, folds: Any, seed: Any, order: str, groups: Any) -> Folds:
    group, names = pd.factorize(_labels("groups", groups, design))  # in the order of their first rows
    if order == "time" and (np.diff(group) < 0).any():
        raise InputError(
            'With order="time", each group must end before the next begins, and these groups overlap. If '
            "they are periods, sort the rows by them. If not, leave out either order or groups."
        )
    if folds == "loo":
        checks.at_most(
            len(names),
            MAX_FOLDS,
            message(
                "There are {count:,} groups to leave out one at a time, "
                "which is over the limit of {limit:,}. Use folds=10."
            ),
        )
        return Folds(group, names.tolist(), "each group", order)
    numbers, sizes = _numbers(folds, order, len(names), "group"), np.bincount(group)
    if order == "shuffled":
        fold = shuffled_groups(sizes, len(numbers), checks.whole("seed", seed, 0))
    else:
        fold = block_groups(sizes, len(numbers))
    return Folds(fold[group], numbers, "groups", order)


def _numbers(folds: Any, order: str, available: int, noun: str) -> list[int]:
    """The folds' numbers. Too few rows or groups for the usual ten folds get a fold each."""
    k = checks.whole("folds", folds, 2, MAX_FOLDS)
    first = 0 if order == "time" else 1  # fold 0 only ever trains
    numbers = list(range(first, k + 1))
    if len(numbers) > available and k > USUAL_FOLDS:
        raise InputError(
            f'{count(available, noun)} cannot fill {len(numbers)} folds. Use fewer folds, or folds="loo".'
        )
    return numbers[:available]


def _labels(option: str, given: Any, design: Design) -> pd.Series:
    """The labels of the kept rows, from an option that has one for every row."""
    if np.ndim(given) != 1:
        raise InputError(
            f"{option} needs one label for each row, not {checks.shown(given)}. Pass one column."
        )
    if len(given) != len(design.kept):
        raise InputError(f"{option} has {len(given):,} labels for {len(design.kept):,} rows. Give one a row.")
    if (
        isinstance(given, pd.Series)
        and not given.index.equals(design.index)
        and given.index.isin(design.index).all()
    ):
        raise InputError(
            f"{option} has the data's row labels in another order. Pass {option}.loc[data.index] to match "
            f"them by label, or {option}.to_numpy() to match them by position."
        )
    labels = pd.Series(given)[design.kept]
    lacking = ~present(labels.to_frame(option), option)
    if lacking.any():
        raise InputError(
            f"{option} has no label for {count(int(lacking.sum()), 'row')}: see "
            f"{checks.listed(design.index[design.kept][lacking])}. Fill in the labels, or drop those rows."
        )
    if pd.api.types.infer_dtype(labels) == "string":
        labels = labels.str.strip()  # as in a formula, "a " is "a"
    if labels.nunique() < 2:
        raise InputError(f"{option} needs at least two different labels. Choose another column.")
    return labels
