"""The top levels of an ensemble's trees, and what each tree makes of one observation.

Nodes are numbered from 1 at the root. Node k sends the rows that pass its question to 2k, and the others
to 2k + 1.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data.design import Design, Feature
from ..errors import InputError, InputTypeError
from ..language.messages import say, series
from ..numerics.members import Member
from ..numerics.nodes import BELOW, LEAF, UNDECIDED, Tree
from ..numerics.tolerances import PROBABILITY_DECIMALS
from .ensemble_grid import some_rows
from .ensemble_members import winners
from .ensemble_result import Trees, of_own_class
from .result import denoise
from .thresholds import Threshold
from .tree_conditions import Condition
from .tree_inputs import tree_features

TOP_LEVELS = 4  # of splits
FIRST_QUESTIONS = (1, 2, 3)  # the root and its children
EXAMPLES = (0.85, 0.5, 0.15)  # quantiles of the target; the first is far from the mean, where boosting starts
CLASS_EXAMPLES = (0.02, 0.15, 0.6)  # quantiles of the probability of a row's own class; the first is disputed
CLASS_CANDIDATES = 400  # rows


@dataclass(frozen=True, eq=False)
class Observation:
    """Its arrays have an entry for each single tree, and then one for each tree of the ensemble.

    For classes, an entry of `each` or `so_far` has a value for each class, and `actual` is a class's number.
    """

    label: Hashable | None  # in the frame's index; None for the user's own
    values: list[Feature]  # each with its one value
    actual: float | None
    reached: np.ndarray  # the last node on its path that is in the top levels
    each: np.ndarray  # the tree's own prediction
    so_far: np.ndarray  # the prediction of the single trees' mean, or of the ensemble, up to this tree


class Top(NamedTuple):
    """The top levels of a tree."""

    rows: dict[int, int]  # how many of its sample reach each node
    leaves: list[int]  # a node that has no children here, and is no leaf, goes on below
    questions: dict[int, Condition]  # the first few


def every_member(result: Trees) -> list[Member]:
    return [*result.single_trees.members, *result.members]


def examples(result: Trees) -> list[Observation]:
    """Rows with a high, a middle and a low target, or whose class is hard, less hard and easy to tell.

    They are test rows if there are any, and have no gaps.
    """
    source = result.train if result.test is None else result.test
    has_gap = reduce(np.logical_or, (np.isnan(feature.x) for feature in source.features))
    candidates = np.arange(source.n) if has_gap.all() else np.flatnonzero(~has_gap)
    key, shares = source.target.x[candidates], EXAMPLES
    if source.classes:
        candidates = candidates[some_rows(len(candidates), CLASS_CANDIDATES)]
        rows = source.rows(np.isin(np.arange(source.n), candidates))
        (key,), shares = of_own_class([result.in_the_end(result.each(rows))], rows), CLASS_EXAMPLES
        key = key.round(PROBABILITY_DECIMALS)
    in_order = candidates[key.argsort(kind="stable")]
    wanted = list(dict.fromkeys(in_order[round(share * (len(in_order) - 1))] for share in shares))
    rows = source.rows(np.isin(np.arange(source.n), wanted))
    followed = _followed(result, rows, rows.index.tolist(), rows.target.x.tolist())
    return [followed[sorted(wanted).index(row)] for row in wanted]


def observed(result: Trees, row: Mapping[str, Any] | pd.Series) -> Observation:
    """The user's own row. It may hold the target too."""
    if not isinstance(row, Mapping | pd.Series):
        raise InputTypeError(say("observation is a dict or one row of a frame, such as data.iloc[0]."))
    design, values = result.design, {str(name): value for name, value in row.items()}
    if lacking := [name for name in design.formula.columns if name not in values]:
        raise InputError(
            say(
                "The observation has no value for {columns}, which the trees may ask about. "
                "Write None for a value that is not known.",
                columns=series(lacking),
            )
        )
    frame = pd.DataFrame([values])
    new, actual = design.new(frame), None
    has_target = frame.reindex(columns=design.formula.target.columns).notna().to_numpy().all()
    if has_target and not all(np.isnan(feature.x[0]) for feature in new.features):
        actual = float(design.new(frame, target=True).target.x[0])
    return _followed(result, new, [None], [actual])[0]


def _followed(
    result: Trees, rows: Design, labels: Sequence[Hashable | None], actual: Sequence[float | None]
) -> list[Observation]:
    singles, members = list(result.single_trees.each(rows)), list(result.each(rows))
    each = denoise(np.array(singles + members), result.scale)
    so_far = denoise(
        np.array([*result.single_trees.so_far(rows), *result.combined(iter(members))]), result.scale
    )
    reached = _reached(every_member(result), rows)
    return [
        Observation(
            labels[k],
            [replace(feature, x=feature.x[k : k + 1]) for feature in rows.features],
            actual[k],
            reached[:, k],
            each[..., k],
            so_far[..., k],
        )
        for k in range(rows.n)
    ]


def _reached(members: Sequence[Member], design: Design) -> np.ndarray:
    """[tree, row]: the number of the node that the row has come to after the top levels."""
    features, found = tree_features(design), []
    for table, sharing in groupby(members, lambda member: member.table):
        roots = [member.root for member in sharing]
        rows, at = np.tile(np.arange(design.n), len(roots)), np.repeat(roots, design.n)
        numbers = np.ones(len(at), int)
        for _ in range(TOP_LEVELS):
            going = np.flatnonzero(table.feature[at] != LEAF)
            nodes = at[going]
            at[going] = children = table.step(nodes, features, rows[going], Tree.larger_side)
            side = children - table.child[nodes]
            numbers[going] = np.where(children == nodes, numbers[going], 2 * numbers[going] + side)
        found.append(numbers.reshape(len(roots), design.n))
    return np.concatenate(found)


def tops(result: Trees, observations: Sequence[Observation]) -> list[Top]:
    """For each single tree, and then each tree of the ensemble.

    A threshold's text will part the rows of the data, and the observations, as the threshold does.
    """
    features = result.design.features

    @cache
    def values(j: int) -> np.ndarray:
        x = np.concatenate([features[j].x, *(observation.values[j].x for observation in observations)])
        return np.unique(x[~np.isnan(x)])

    def question(table: Tree, places: dict[int, int], number: int) -> Condition:
        j, at = int(table.feature[places[number]]), float(table.threshold[places[number]])
        if not features[j].levels:
            above = values(j).searchsorted(at)
            threshold = Threshold(float(values(j)[above - 1]), at, float(values(j)[above]))
            return Condition(feature=features[j], threshold=threshold, above=False, levels=())
        passing = _passing(table, places[number], features[j])
        if number > 1 and table.feature[places[1]] == j:
            passing &= _passing(table, places[1], features[j]) == (number == 2)
        between = Threshold.between(math.ceil(at) - 1, math.ceil(at)) if features[j].ordered else None
        levels = tuple(np.flatnonzero(passing).tolist())
        return Condition(feature=features[j], threshold=between, above=False, levels=levels)

    def top(member: Member) -> Top:
        table, places = member.table, {1: member.root}
        for number in range(1, 2**TOP_LEVELS):
            if number in places and table.feature[places[number]] != LEAF:
                places[2 * number] = below = int(table.child[places[number]])
                places[2 * number + 1] = below + 1
        nodes = np.array(list(places.values()))
        return Top(
            dict(zip(places, table.n[nodes].tolist(), strict=True)),
            np.array(list(places))[table.feature[nodes] == LEAF].tolist(),
            {number: question(table, places, number) for number in FIRST_QUESTIONS if 2 * number in places},
        )

    return [top(member) for member in every_member(result)]


def _passing(table: Tree, place: int, feature: Feature) -> np.ndarray:
    """Which categories a node sends below. One that it never met goes the way that most rows went."""
    if feature.ordered:
        return np.arange(len(feature.levels)) < table.threshold[place]
    side = table.side[place, : len(feature.levels)]
    return np.where(side == UNDECIDED, table.larger_side(np.array([place])), side) == BELOW


class Lead(NamedTuple):
    """The class that is ahead for an observation."""

    kind: int
    probability: float
    tied: bool  # with a later class


def leads(observation: Observation) -> list[Lead]:
    """After each tree."""
    shares = observation.so_far.round(PROBABILITY_DECIMALS)
    tied = (shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return list(map(Lead, winners(shares.T).tolist(), shares.max(axis=1).tolist(), tied.tolist()))


def times_asked(trees: Sequence[Top]) -> Counter[str]:
    """How many of the first questions are about each feature."""
    return Counter(question.feature.name for top in trees for question in top.questions.values())
