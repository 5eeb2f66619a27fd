"""Check a request for folds, and give each row its fold."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..algorithms.crossval import block_folds, block_groups, shuffled_folds, shuffled_groups
from ..data import checks
from ..data.columns import present
from ..data.design import Design
from ..errors import InputError
from ..language.messages import message, n_rows, say, say_counted

USUAL_FOLDS, MAX_FOLDS = 10, 1_000

FoldsOption: TypeAlias = int | Literal["loo"] | ArrayLike  # or a label for each row
Order: TypeAlias = Literal["shuffled", "blocks", "time"]


def n_folds(n: int) -> str:
    return say_counted("{n} fold", "{n} folds", n)


def n_groups(n: int) -> str:
    return say_counted("{n} group", "{n} groups", n)


@dataclass(frozen=True, eq=False)
class Folds:
    fold: np.ndarray  # of each kept row, counted from 0
    labels: list[Hashable]
    kind: Literal["given", "rows", "groups", "each_row", "each_group"]
    order: Order

    @property
    def past_only(self) -> bool:
        """Whether a model trains only on the earlier folds, as a forecast does."""
        return self.order == "time"

    @property
    def leave_one_out(self) -> bool:
        return self.kind in ("each_row", "each_group")

    @property
    def tested(self) -> range:
        """The folds that are held out. In time order, the first only ever trains."""
        return range(1 if self.past_only else 0, len(self.labels))

    @property
    def tested_rows(self) -> np.ndarray:
        return self.fold >= self.tested.start

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.fold)

    def n_training(self, k: int) -> int:
        """The rows that a model is fitted to while fold k is held out."""
        return int(self.sizes[:k].sum() if self.past_only else len(self.fold) - self.sizes[k])

    def name(self, k: int) -> str:
        """What a sentence calls fold k."""
        if self.kind == "each_row":
            return say("row {label}", label=self.labels[k])
        if self.kind == "each_group":
            return say("group {label}", label=self.labels[k])
        return say("fold {label}", label=self.labels[k])


def assign_folds(
    design: Design,
    folds: FoldsOption,
    seed: int,
    order: Order = "shuffled",
    groups: ArrayLike | None = None,
    most: int = MAX_FOLDS,
) -> Folds:
    """`folds` is a number, "loo" or a label a row; `groups` a label a row. "loo" makes at most `most`."""
    checks.one_of("order", order, get_args(Order))
    if isinstance(folds, str) and folds != "loo":
        raise InputError(
            say(
                'folds must be a number, "loo" (leave one out) or a label for each row, not {folds!r}. '
                "To take the labels from a column, pass the column itself.",
                folds=folds,
            )
        )
    if np.ndim(folds) > 0:
        if groups is not None:
            raise InputError(say("folds already gives each row its fold. Leave out either folds or groups."))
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
    return _deal_rows(design, folds, seed, order, most)


def _deal_rows(design: Design, folds: FoldsOption, seed: int, order: Order, most: int) -> Folds:
    if design.n < 2:
        raise InputError(say("One row cannot be both fitted and tested. Use more rows."))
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
        return Folds(np.arange(design.n), index[design.kept].tolist(), "each_row", order)
    numbers = _numbers(folds, order, design.n, n_rows(design.n))
    if order == "shuffled":
        fold = shuffled_folds(design.n, len(numbers), checks.whole("seed", seed, 0))
    else:
        fold = block_folds(design.n, len(numbers))
    return Folds(fold, numbers, "rows", order)


def _deal_groups(design: Design, folds: FoldsOption, seed: int, order: Order, groups: ArrayLike) -> Folds:
    group, names = pd.factorize(_labels("groups", groups, design))  # in the order of their first rows
    if order == "time" and (np.diff(group) < 0).any():
        raise InputError(
            say(
                'With order="time", each group must end before the next begins, and these groups overlap. If '
                "they are periods, sort the rows by them. If not, leave out either order or groups."
            )
        )
    if folds == "loo":
        checks.at_most(
            len(names),
            MAX_FOLDS,
            message(
                "There are {count:,} groups to leave out one at a time, "
                "which is over the limit of {limit:,}. "
                "Use folds=10."
            ),
        )
        return Folds(group, names.tolist(), "each_group", order)
    numbers, sizes = _numbers(folds, order, len(names), n_groups(len(names))), np.bincount(group)
    if order == "shuffled":
        fold = shuffled_groups(sizes, len(numbers), checks.whole("seed", seed, 0))
    else:
        fold = block_groups(sizes, len(numbers))
    return Folds(fold[group], numbers, "groups", order)


def _numbers(folds: FoldsOption, order: Order, available: int, in_words: str) -> list[Hashable]:
    """The folds' numbers. Too few rows or groups for the usual ten folds get a fold each."""
    k = checks.whole("folds", folds, 2, MAX_FOLDS)
    first = 0 if order == "time" else 1  # fold 0 only ever trains
    numbers = range(first, k + 1)
    if len(numbers) > available and k > USUAL_FOLDS:
        raise InputError(
            say(
                '{rows_or_groups} cannot fill {folds}. Use fewer folds, or folds="loo".',
                rows_or_groups=in_words,
                folds=n_folds(len(numbers)),
            )
        )
    return list(numbers[:available])


def _labels(option: str, given: Any, design: Design) -> pd.Series:
    """The labels of the kept rows, from an option that has one for every row."""
    _check_one_a_row(option, given, design)
    labels = pd.Series(given)[design.kept]
    lacking = ~present(labels.to_frame(option), option)
    if lacking.any():
        raise InputError(
            say(
                "{option} has no label for {rows}: see {examples}. Fill in the labels, or drop those rows.",
                option=option,
                rows=n_rows(int(lacking.sum())),
                examples=checks.listed(design.index[design.kept][lacking]),
            )
        )
    if pd.api.types.infer_dtype(labels) == "string":
        labels = labels.str.strip()  # as in a formula, "a " is "a"
    if labels.nunique() < 2:
        raise InputError(
            say("{option} needs at least two different labels. Choose another column.", option=option)
        )
    return labels


def _check_one_a_row(option: str, given: Any, design: Design) -> None:
    if np.ndim(given) != 1:
        raise InputError(
            say(
                "{option} needs one label for each row, not {value}. Pass one column.",
                option=option,
                value=checks.shown(given),
            )
        )
    if len(given) != len(design.kept):
        raise InputError(
            say_counted(
                "{option} has {n} label for {rows}. Give one a row.",
                "{option} has {n} labels for {rows}. Give one a row.",
                len(given),
                option=option,
                rows=n_rows(len(design.kept)),
            )
        )
    if (
        isinstance(given, pd.Series)
        and not given.index.equals(design.index)
        and given.index.isin(design.index).all()
    ):
        raise InputError(
            say(
                "{option} has the data's row labels in another order. Pass {option}.loc[data.index] to match "
                "them by label, or {option}.to_numpy() to match them by position.",
                option=option,
            )
        )
