"""For each tree of the cp table, a short cp that gives that very tree when it is typed in."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise

import numpy as np

from ...algorithms.pruning import complexities
from ...models.thresholds import EVERY_DIGIT
from ...models.tree import DecisionTree


@dataclass(frozen=True)
class TypedCp:
    """`prune` always gives the tree at this cp. Growing afresh nearly always does."""

    cp: float
    regrows: bool

    def __str__(self) -> str:
        return repr(self.cp).removesuffix(".0")  # as Python reads it


def typed_cps(result: DecisionTree) -> list[TypedCp]:
    """From the whole tree to the root alone. Each tree holds from its own cp up to the next one's."""
    cps = np.maximum(result.cp_table.cp.to_numpy()[::-1], result.rules.cp).tolist()
    short = (_rounded_up(low, high) for low, high in pairwise([*cps, math.inf]))
    return [TypedCp(cp, _regrows(result, cp)) for cp in short]


def _rounded_up(low: float, high: float) -> float:
    """`low` to three digits, or as many as keep it below `high`. Any less would give a larger tree."""
    rounded = (float(Context(k, ROUND_CEILING).plus(Decimal(repr(low)))) for k in range(3, EVERY_DIGIT))
    return next((cp for cp in rounded if cp < high), low)


def _regrows(result: DecisionTree, cp: float) -> bool:
    """Whether decision_tree(cp=cp) is prune(cp). rpart's short cuts depend on cp, so it need not be."""
    return np.array_equal(complexities(result.grown, cp) > cp, result.complexity > cp)
