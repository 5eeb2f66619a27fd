"""How much each feature matters to one tree: rpart's variable.importance."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..data.design import Design
from ..numerics.nodes import ABOVE, BELOW
from .tree_inputs import tree_features

if TYPE_CHECKING:
    from .tree import DecisionTree

RANKED_DECIMALS = 10  # of a share of the largest: totals that differ by less are tied


def importance(tree: "DecisionTree") -> pd.Series:
    """The gains of each feature's splits, and a share of the gain wherever the feature is a surrogate.

    That share is how much of the way from following the majority to agreeing on every row it goes.
    """
    table, features = tree.with_every_surrogate, tree_features(tree.design)
    splits = np.array([place for number, place in tree.places.items() if 2 * number in tree.places], int)
    total = np.bincount(table.feature[splits], table.gain[splits], len(features)).astype(float)

    surrogates = table.surrogates.take(np.flatnonzero(np.isin(table.surrogates.node, splits)))
    if len(surrogates.node):
        sent = np.zeros((2, len(table.n)), int)  # [side, node]: the rows that have the split's feature
        for nodes, rows in table.visits(features):
            side = table.answers(nodes, features, rows)
            sent += [np.bincount(nodes[side == which], minlength=len(table.n)) for which in (BELOW, ABOVE)]
        minority, majority = np.sort(sent[:, surrogates.node], axis=0)
        share = (surrogates.agreeing - majority) / minority
        total += np.bincount(surrogates.feature, share * table.gain[surrogates.node], len(features))
    return ranked(total, tree.design)


def ranked(total: np.ndarray, design: Design) -> pd.Series:
    """A total for each feature, the largest first. A tie keeps the formula's order."""
    names = pd.Index([feature.name for feature in design.features], name="feature")
    order = np.argsort(-(total / (total.max() or 1)).round(RANKED_DECIMALS), kind="stable")
    return pd.Series(total, names, name="importance").iloc[order]
