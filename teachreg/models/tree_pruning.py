"""The trees that pruning passes through: which branches fold at each, and a cp that gives it when typed."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise

import numpy as np

from ..algorithms.pruning import complexities, one_standard_error
from ..numerics.tolerances import NO_GAIN
from .thresholds import EVERY_DIGIT
from .tree import DecisionTree


@dataclass(frozen=True)
class Subtree:
    """A row of the cp table. Its errors are shares of the root's."""

    cp: float  # with few digits; `prune` gives this very tree for it
    regrows: bool  # whether decision_tree(cp=cp) does too. rpart's short cuts depend on cp, so it need not.
    splits: int
    training: float
    held_out: float
    standard_error: float
    training_risk: float  # the same two errors as deviances, or as rows misclassified
    held_out_risk: float
    folded: list[int]  # the tops of the branches that the tree before this one still had
    still_paid: bool  # rpart reckons a branch's worth by a short cut, which can fold one that still pays
    staying: int  # the rows that reach no leaf, which rpart leaves out of the training error

    @property
    def leaves(self) -> int:
        return self.splits + 1


@dataclass(frozen=True)
class Pruning:
    subtrees: list[Subtree]  # from the whole tree, at step 0, to the root alone
    folds_at: dict[int, int]  # for each node with a split, the first step without it
    lowest: int  # the step with the lowest held-out error
    chosen: int  # by the one-standard-error rule

    @property
    def limit(self) -> float:
        """The lowest held-out error, plus its standard error."""
        return self.subtrees[self.lowest].held_out + self.subtrees[self.lowest].standard_error


def pruning_of(result: DecisionTree) -> Pruning:
    """The tree must have been cross-validated."""
    table, places = result.cp_table, result.places
    cps, root = table.cp.to_numpy()[::-1], float(result.tree.risk[0])
    inner = [number for number in sorted(places) if 2 * number in places]
    folds_at = {k: int(np.searchsorted(cps, result.complexity[places[k]])) for k in inner}
    tops = [k for k in inner if folds_at.get(k // 2) != folds_at[k]]
    n = {number: int(result.tree.n[place]) for number, place in places.items()}
    staying = {k: n[k] - n[2 * k] - n[2 * k + 1] for k in inner}

    def worth(top: int, step: int) -> float:
        """The share of the root's risk that a branch, as it is at a step, removes for each split."""
        risks = [result.tree.risk[places[leaf]] for leaf in leaves(top, step)]
        return (result.tree.risk[places[top]] - sum(risks)) / ((len(risks) - 1) * root)

    def leaves(k: int, step: int) -> list[int]:
        return leaves(2 * k, step) + leaves(2 * k + 1, step) if folds_at.get(k, 0) > step else [k]

    subtrees = []
    ranges = pairwise([*np.maximum(cps, result.rules.cp).tolist(), math.inf])  # in which each tree holds
    for step, (row, (low, high)) in enumerate(zip(table[::-1].to_dict("records"), ranges, strict=True)):
        cp, folded = _rounded_up(low, high), [k for k in tops if folds_at[k] == step]
        subtree = Subtree(
            cp,
            regrows=np.array_equal(complexities(result.grown, cp) > cp, result.complexity > cp),
            splits=row["splits"],
            training=row["rel_error"],
            held_out=row["xerror"],
            standard_error=row["xstd"],
            training_risk=row["rel_error"] * root,
            held_out_risk=row["xerror"] * root,
            folded=folded,
            still_paid=any(worth(top, step - 1) > cp * (1 + NO_GAIN) for top in folded),
            staying=sum(staying[k] for k in inner if folds_at[k] > step),
        )
        subtrees.append(subtree)
    last, held_out = len(table) - 1, table.xerror.to_numpy()
    chosen = one_standard_error(held_out, table.xstd.to_numpy())
    return Pruning(subtrees, folds_at, lowest=last - int(held_out.argmin()), chosen=last - chosen)


def _rounded_up(low: float, high: float) -> float:
    """`low` to three digits, or as many as keep it below `high`. Any less would give a larger tree."""
    rounded = (float(Context(k, ROUND_CEILING).plus(Decimal(repr(low)))) for k in range(3, EVERY_DIGIT))
    return next((cp for cp in rounded if cp < high), low)
