"""What a row must satisfy to take one side of a split, or of a surrogate."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.design import Feature
from ..numerics.nodes import ABOVE, BELOW, Surrogates
from .thresholds import Threshold
from .tree import DecisionTree


@dataclass(frozen=True, eq=False)
class Condition:
    feature: Feature
    above: bool
    threshold: Threshold | None  # None for categories that have no order
    levels: tuple[int, ...] = ()  # the categories that pass

    def beside(self, value: float) -> "Condition":
        """The same condition, whose text must also be true of one more value that passes it."""
        return replace(self, threshold=self.threshold.beside(value)) if self.threshold else self


def leading_to(result: DecisionTree, number: int) -> Condition:
    """The answer to its parent's question that leads to a node."""
    parent = result.places[number // 2]
    j, above = result.tree.feature[parent], bool(result.places[number] > result.tree.child[parent])
    feature = result.design.features[j]
    threshold = result.threshold(number // 2) if feature.ordered or not feature.levels else None
    return Condition(feature, above, threshold, tuple(result.levels_in(number, j).tolist()))


def of_surrogate(result: DecisionTree, surrogates: Surrogates, entry: int, side: int) -> Condition:
    """The answer to a surrogate that sends a row to this side of the split."""
    feature = result.design.features[surrogates.feature[entry]]
    own_side, levels = side * int(surrogates.direction[entry]), np.arange(len(feature.levels))
    if feature.levels and not feature.ordered:
        threshold, sides = None, surrogates.side[entry, levels]
    else:
        x, at = feature.x, float(surrogates.threshold[entry])
        threshold = Threshold(float(x[x < at].max()), at, float(x[x >= at].min()))
        sides = np.where(levels < at, BELOW, ABOVE)
    return Condition(feature, own_side == ABOVE, threshold, tuple(levels[sides == own_side].tolist()))
