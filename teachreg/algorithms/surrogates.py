"""Surrogate splits: questions on other features that part a node's rows nearly as its own split does.

A row that lacks the split's feature is sent by the best surrogate that it can answer, as in rpart.
"""

from dataclasses import replace

import numpy as np

from ..numerics.cuts import NumberCuts, Tally
from ..numerics.level import Level
from ..numerics.nodes import ABOVE, BELOW, Splits, Surrogates

FEWEST = 2  # rows on each side of a surrogate


def best_surrogates(
    level: Level, splits: Splits, side: np.ndarray, needed: np.ndarray, most: int
) -> Surrogates:
    """For each node that needs them, up to `most` surrogates that do better than following the majority."""
    found = [Surrogates.none(splits)]
    if not (most and needed.any()):
        return found[0]
    below, above = (level.for_all_draws(1 * (side == which)) for which in (BELOW, ABOVE))
    other_features = np.arange(len(level.features))[:, None] != splits.feature
    for candidates in level.candidates(other_features & needed):
        if isinstance(candidates, Tally):
            found.append(by_category(candidates, below, above, splits))
        else:
            found.append(by_number(candidates, below, above))

    tried = Surrogates.joined(found)
    majority = np.maximum(level.sum(side == BELOW), level.sum(side == ABOVE))
    useful = tried.take(np.flatnonzero(tried.agreeing > majority[tried.node]))
    ranked = useful.take(np.lexsort((useful.feature, -useful.agreeing, useful.node)))
    place = np.arange(len(ranked.node)) - ranked.node.searchsorted(ranked.node)
    return replace(ranked, node=level.first + ranked.node).take(np.flatnonzero(place < most))


def by_number(cuts: NumberCuts, below: np.ndarray, above: np.ndarray) -> Surrogates:
    """The threshold that agrees with the split for most rows, in the same direction or the opposite one."""
    runs, below, above = cuts.runs, below[cuts.draws] * cuts.copies, above[cuts.draws] * cuts.copies
    below_left, above_left = runs.running_sum(below), runs.running_sum(above)
    below_right = runs.spread(runs.sum(below)) - below_left
    above_right = runs.spread(runs.sum(above)) - above_left
    same, opposite = below_left + above_right, above_left + below_right
    allowed = (below_left + above_left >= FEWEST) & (below_right + above_right >= FEWEST) & cuts.parts_values
    agreeing = np.maximum(same, opposite) * allowed

    best = runs.first_best(agreeing)
    usable = np.flatnonzero(agreeing.take(best) > 0)
    best = best.take(usable)
    direction = np.where(same.take(best) > opposite.take(best), 1, -1)
    return Surrogates(
        **vars(cuts.questions(usable, best)),
        node=cuts.node_of(usable),
        direction=direction,
        agreeing=agreeing.take(best),
    )


def by_category(tally: Tally, below: np.ndarray, above: np.ndarray, splits: Splits) -> Surrogates:
    """Send each category where most of its rows go. A tie follows the rest, or else goes right."""
    n_below, n_above = tally.sum(below), tally.sum(above)
    right = np.where(splits.below_is_lower[tally.node], ABOVE, BELOW)
    overall = np.sign((n_above - n_below).sum(axis=1))
    at_a_tie = np.where(overall == 0, right, overall)[:, None]
    side = np.zeros((len(tally.node), splits.side.shape[1]), np.int8)
    met = n_below + n_above > 0
    side[:, : met.shape[1]] = np.where(n_below == n_above, at_a_tie, np.sign(n_above - n_below)) * met

    agreeing, disagreeing = np.maximum(n_below, n_above).sum(axis=1), np.minimum(n_below, n_above).sum(axis=1)
    # rpart means to ask for two rows on each side, but counts the rows that agree and those that do not.
    allowed = (agreeing >= FEWEST) & (disagreeing >= FEWEST)
    return Surrogates(
        feature=np.full(len(side), tally.feature),
        threshold=np.zeros(len(side)),
        side=side,
        node=tally.node,
        direction=np.ones(len(side), int),
        agreeing=(agreeing * allowed).astype(int),
    )
