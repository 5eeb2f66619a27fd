"""Grow a decision tree: split every node where the gain is largest, one level at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics.level import Level, whole_tree
from ..numerics.nodes import LEAF, UNDECIDED, Features, Stop, Tree
from .split import Record, best_splits
from .surrogates import best_surrogates

Offer = Callable[[Level], np.ndarray]  # [feature, node]: 0 if the node may not use it; more wins a tie


@dataclass(frozen=True)
class Rules:
    cp: float = 0.01
    minsplit: int = 20
    minbucket: int = 7
    maxdepth: int = 30
    maxsurrogate: int = 5
    surrogates_everywhere: bool = False  # also where no training row needs them, for rows still to come


def every_feature(level: Level) -> np.ndarray:
    return np.ones((len(level.features), level.size), bool)


def grow(
    features: Features,
    Y: np.ndarray,
    samples: Sequence[np.ndarray],
    rules: Rules,
    offer: Offer = every_feature,
    record: Record | None = None,
) -> Tree:
    """Grow a tree on each sample of the rows. Each line works on all the nodes of a level at once."""
    level, grown = Level.of_roots(features, Y, samples), []
    price = rules.cp * level.risk.min()  # what a split must gain to survive pruning
    possible_gain = level.risk
    while level.size:
        # A branch cannot gain more than its risk, less the price of the splits that lead to it.
        possible_gain = np.minimum(possible_gain, level.risk)
        stop = reason_to_stop(level, rules, possible_gain <= price)
        splits = best_splits(level, offer(level) * (stop == Stop.NONE), rules.minbucket, record)
        side = level.sides(splits)

        # A row that lacks the split's feature follows a surrogate, or else the majority.
        needed = (splits.feature != LEAF) & (level.with_gaps(side) | rules.surrogates_everywhere)
        surrogates = best_surrogates(level, splits, side, needed, rules.maxsurrogate)
        majority = level.majority(side)
        side = level.by_surrogates(side, surrogates)
        side = np.where(side == UNDECIDED, majority[level.node], side)

        grown.append(level.table(splits, stop, majority, surrogates))
        level = level.children(splits, side)
        possible_gain = np.repeat(possible_gain[splits.feature != LEAF] - price, 2)
    return whole_tree(grown)


def reason_to_stop(level: Level, rules: Rules, cannot_pay: np.ndarray) -> np.ndarray:
    """For each node, the most important rule that forbids a split."""
    stop = np.full(level.size, Stop.NONE)
    stop[cannot_pay] = Stop.CP  # each rule overwrites the less important ones above it
    if level.depth >= rules.maxdepth:
        stop[:] = Stop.MAXDEPTH
    stop[level.n < rules.minsplit] = Stop.MINSPLIT
    stop[level.risk == 0] = Stop.PURE
    return stop
