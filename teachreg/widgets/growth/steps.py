"""The steps of TreeGrowth: which node each one visits, and what it shows there."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...models.tree import DecisionTree
from ...models.tree_search import Node, Split, search_of
from ...scene.markup import Markup, by, during

BUDGET = 210  # (node, feature) pairs whose rows can be shown; a big tree offers each node's best features
QUESTIONS = 7
CHOICES = 36  # the most features that one question offers


@dataclass(frozen=True)
class Visit:
    node: Node
    open: list[int]  # the features that can be explored here, the tree's choice first
    split: Split | None  # if it is shown at this step
    asking: bool = False  # a quiz's question, before the split is shown

    @property
    def first_feature(self) -> int:
        return min(self.open) if self.asking else self.open[0]

    def first_cut(self, j: int) -> int:
        return 0 if self.asking else self.node.tried[j].best

    def splits_on(self, j: int) -> bool:
        return self.split is not None and self.split.feature == j


class Steps:
    """The root, then each node in turn, level by level, and the root again. A quiz asks before a split."""

    def __init__(self, result: DecisionTree, quiz: bool, opening: bool = False) -> None:
        splits = [number for number in sorted(result.places) if 2 * number in result.places]
        hidden = splits[:QUESTIONS] if quiz else []
        self.search = search_of(result, hidden)
        root = self.search.nodes[1]
        self.visits = [] if hidden else [Visit(root, self._best_features(root), None)]
        for node in self.search.nodes.values():
            if node.split and node.number in hidden:
                self.visits.append(Visit(node, _choices(node, node.split), None, asking=True))
            self.visits.append(Visit(node, self._best_features(node), node.split))
        self.asked = [step for step, visit in enumerate(self.visits) if visit.asking]
        self.turn = {visit.node.number: step for step, visit in enumerate(self.visits)}
        self.visits.append(self.visits[self.turn[1]])
        self.opening = opening
        self.drawn = self.visits[:1] if opening else self.visits  # those whose search is drawn

    def _best_features(self, node: Node) -> list[int]:
        """A node that was never searched opens on the feature that made it."""
        nodes = self.search.nodes
        split = node.split if node.searched or node.number == 1 else nodes[node.number // 2].split
        first = split.feature if split else None
        ranked = sorted(range(len(node.tried)), key=lambda j: (j != first, -node.tried[j].best_gain))
        return ranked[: max(1, BUDGET // len(nodes))]

    def shown_at(self, step: int) -> set[int]:
        """The nodes that the tree has by then."""
        return {number for number in self.search.nodes if self.turn.get(number // 2, 0) <= step}

    def once_split(self, number: int, marks: Markup) -> Markup:
        return during(self.turn.get(number, 0), None, marks)

    def while_leaf(self, number: int, marks: Markup) -> Markup:
        end = self.turn[number] if self.search.nodes[number].split else None
        return during(self.turn.get(number // 2, 0), end, marks)

    def features(self, visit: Visit) -> list[int]:
        """Those that are drawn at a step."""
        return [visit.first_feature] if self.opening else sorted(visit.open)

    def each(self, show: Callable[[Visit, int], Markup]) -> Markup:
        """Something for each step and each feature that is open at it."""
        tracks = []
        for visit in self.drawn:
            features = self.features(visit)
            tracks.append(by("feature", (show(visit, j) for j in features), [0, *features[1:]]))
        return by("step", tracks)


def _choices(node: Node, split: Split) -> list[int]:
    """Every feature is on offer. Of very many, the answer hides among others that are drawn by lot."""
    shuffled = np.random.default_rng(node.number).permutation(len(node.tried)).tolist()
    return [split.feature, *(j for j in shuffled if j != split.feature)][:CHOICES]
