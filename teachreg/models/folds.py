"""Check a request for folds, and give each row its fold."""

from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.crossval import block_folds, shuffled_folds
from ..data import checks
from ..data.design import Design
from ..data.text import count

MAX_FOLDS = 1_000


def assign_folds(
    design: Design, folds: Any, seed: Any, order: str = "shuffled"
) -> tuple[np.ndarray, list[Any]]:
    """The fold of each kept row, counted from 0, and the folds' labels."""
    checks.one_of("order", order, ("shuffled", "blocks", "time"))
    if np.ndim(folds) == 0:
        k = checks.whole("folds", folds, 2, MAX_FOLDS)
        parts = k + (order == "time")  # the first block only ever trains
        if parts > design.n:
            raise ValueError(
                f"{count(design.n, 'row')} cannot fill {parts} folds. Use fewer folds or more rows."
            )
        if order == "shuffled":
            return shuffled_folds(design.n, k, checks.whole("seed", seed, 0)), list(range(1, k + 1))
        return block_folds(design.n, parts), list(range(k + 1 - parts, k + 1))
    if np.ndim(folds) > 1 or len(folds) != len(design.kept):
        raise ValueError(f"folds has {len(folds):,} labels for {len(design.kept):,} rows. Give one a row.")
    if (
        isinstance(folds, pd.Series)
        and not folds.index.equals(design.index)
        and folds.index.isin(design.index).all()
    ):
        raise ValueError(
            "folds has the data's row labels in another order. Pass folds.loc[data.index] to match them by "
            "label, or folds.to_numpy() to match them by position."
        )
    fold, labels = pd.factorize(pd.Series(folds)[design.kept], sort=True)
    if (fold < 0).any() or len(labels) < 2:
        raise ValueError("folds needs a label for every row, and at least two different labels.")
    checks.at_most(len(labels), MAX_FOLDS, "folds", "Give several rows the same label.")
    return fold, labels.tolist()
