"""Where new rows go in a tree: one observation's path, and the region that each node covers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..data.design import Design, Feature
from ..numerics.nodes import ABOVE, LEAF, UNDECIDED, Features, Questions, Tree
from .tree import DecisionTree
from .tree_conditions import Condition, leading_to, of_surrogate
from .tree_inputs import tree_features

Box = tuple[tuple[float, float], ...]  # for each feature: from low up to high, or (k, k) for category k


@dataclass(frozen=True)
class Turn:
    """What happens to an observation at one split."""

    number: int
    feature: Feature  # the one that the split asks about
    reached: int  # a child; or the node itself, if neither side has a claim
    passed: Condition | None  # the split's condition, or a surrogate's; None if it could answer neither
    answered: bool  # whether the split itself had an answer
    gap: bool  # if it had none: the value is missing, rather than a category that the node never met


def follow(result: DecisionTree, observation: Design) -> list[Turn]:
    """The turns of one row, from the root to the node at which `predict` ends."""
    features, row, turns, number = tree_features(observation), np.array([0]), [], 1
    values = features.X[:, 0].tolist()
    while 2 * number in result.places:
        node = np.array([result.places[number]])
        j, side = result.tree.feature[node[0]], result.tree.answers(node, features, row)
        answered, passed = bool(side[0] != UNDECIDED), None
        tree = result.tree if answered else result.with_every_surrogate
        (place,) = tree.step(node, features, row, Tree.larger_side)
        reached = next(k for k in (2 * number, 2 * number + 1, number) if result.places[k] == place)
        if answered:
            passed = leading_to(result, reached).beside(values[j])
        elif (entry := tree.surrogates.decide(side, node, features, row)[0]) >= 0:
            value = values[tree.surrogates.feature[entry]]
            passed = of_surrogate(result, tree.surrogates, entry, int(side[0])).beside(value)
        turns.append(
            Turn(number, result.design.features[j], reached, passed, answered, math.isnan(values[j]))
        )
        if reached == number:
            break
        number = reached
    return turns


def regions(result: DecisionTree) -> dict[int, list[Box]]:
    """For each node, boxes that hold the rows with no gaps that `predict` sends through it."""
    features = result.design.features
    ranges: list[list[tuple[float, float]]] = [
        [(k, k) for k in range(len(f.levels))] or [(-math.inf, math.inf)] for f in features
    ]
    levels = tree_features(result.design).levels
    found: dict[int, list[Box]] = {number: [] for number in sorted(result.places)}
    found[1] = list(product(*ranges))
    for number, boxes in found.items():
        place = result.places[number]
        if result.tree.feature[place] != LEAF:
            children = {result.places[k]: k for k in (2 * number, 2 * number + 1)}
            for reached, part in (sent for box in boxes for sent in _sent(result, place, box, levels)):
                if reached in children:
                    found[children[reached]].append(part)
    return found


def _sent(result: DecisionTree, place: int, box: Box, levels: np.ndarray) -> Iterator[tuple[int, Box]]:
    """The parts of a box, each with the place that a node sends it to."""

    def corner(box: Box) -> Features:
        return Features(np.array([[low] for low, _ in box], float), levels)

    node, row, tree = np.array([place]), np.array([0]), result.tree
    for part in _cut(box, tree, place):
        if (side := tree.answers(node, corner(part), row)[0]) != UNDECIDED:
            yield int(tree.child[place] + (side == ABOVE)), part
            continue
        complete, pieces = result.with_every_surrogate, [part]  # for a category that the node never met
        for entry in np.flatnonzero(complete.surrogates.node == place).tolist():
            pieces = [half for piece in pieces for half in _cut(piece, complete.surrogates, entry)]
        for piece in pieces:
            yield int(complete.step(node, corner(piece), row, Tree.larger_side)[0]), piece


def _cut(box: Box, questions: Questions, entry: int) -> list[Box]:
    j, at = int(questions.feature[entry]), float(questions.threshold[entry])
    low, high = box[j]
    if not low < at < high:
        return [box]
    return [(*box[:j], half, *box[j + 1 :]) for half in ((low, at), (at, high))]
