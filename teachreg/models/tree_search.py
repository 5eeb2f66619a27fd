"""What the search saw in each node of a tree: the cuts that it tried, and how it sent the rows with gaps."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..data.design import Feature
from ..numerics.cuts import CategoryCuts, Cuts, NumberCuts
from ..numerics.level import Level
from ..numerics.nodes import ABOVE, BELOW, UNDECIDED, Features
from ..numerics.nodes import Stop as Stop
from ..numerics.tolerances import NO_GAIN, TIED_GAINS
from .thresholds import Threshold
from .tree import DecisionTree
from .tree_conditions import Condition, of_surrogate
from .tree_inputs import tree_features

CUTS_IN_ALL, FEWEST_CUTS, MOST_CUTS = (
    12_000,
    10,
    40,
)  # how many to keep: in a tree, and of one feature in a node
SEARCHED = (Stop.NONE, Stop.NO_GAIN, Stop.PRUNED)

Sampler = Callable[[np.ndarray, int], np.ndarray]  # from the cuts' places and the best, which cuts to keep


def _none() -> np.ndarray:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Tried:
    """A sample of the allowed cuts on one feature in one node. The best is always among them."""

    feature: Feature
    gaps: int  # the node's rows that lack the feature, and so count in no gain
    low: np.ndarray = field(default_factory=_none)  # the value below each cut; or a position in `order`
    high: np.ndarray = field(default_factory=_none)
    gain: np.ndarray = field(default_factory=_none)
    after: np.ndarray = field(default_factory=_none)  # the node's deviance minus the gain
    means: np.ndarray = field(default_factory=_none)  # [side, cut], for a numeric target
    best: int = 0
    order: np.ndarray | None = None  # the node's categories, in the order in which they are cut

    def __len__(self) -> int:
        return len(self.gain)

    @property
    def at(self) -> np.ndarray:
        midway = (self.low + self.high) / 2
        return np.floor(midway) + 0.5 if self.feature.levels else midway

    @property
    def best_gain(self) -> float:
        return float(self.gain[self.best]) if len(self) else -math.inf

    def condition(self, k: int) -> Condition:
        """What the rows below a cut satisfy."""
        low, high = float(self.low[k]), float(self.high[k])
        if self.order is not None:
            return Condition(self.feature, False, None, tuple(self.order[: int(high)].tolist()))
        levels = range(int((low + high) / 2) + 1) if self.feature.levels else ()
        return Condition(self.feature, False, Threshold.between(low, high), tuple(levels))


@dataclass(frozen=True)
class Sent:
    """Some rows, by their answer to a split: yes is below the cut."""

    yes: int
    no: int
    surrogate: Condition | None = None  # if one sent them: the condition that stands for yes

    @classmethod
    def of(cls, side: np.ndarray, surrogate: Condition | None = None) -> "Sent":
        return cls(int(np.sum(side == BELOW)), int(np.sum(side == ABOVE)), surrogate)

    @property
    def n(self) -> int:
        return self.yes + self.no


@dataclass(frozen=True, eq=False)
class Split:
    feature: int
    yes: int  # the number of the child below the cut
    no: int
    reached: np.ndarray  # for each of the node's rows: a child's number, or the node's own if it stays
    answered: Sent  # the rows that have the feature
    by_surrogates: list[Sent]  # those that sent any row, the best first
    by_majority: Sent
    staying: int  # at a tie of the majority
    risk: float  # of the two children
    pays_alone: bool  # whether it gains more than cp asks, without the splits below it


@dataclass(frozen=True, eq=False)
class Node:
    number: int
    rows: np.ndarray
    mean: float  # for a numeric target
    deviance: float  # for classes, n × Gini
    risk: float  # what pruning counts: the deviance, or the rows misclassified
    stop: Stop
    tried: list[Tried]  # for each feature
    split: Split | None

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def searched(self) -> bool:
        return self.stop in SEARCHED

    @cached_property
    def has_gaps(self) -> bool:
        return any(tried.gaps for tried in self.tried)

    @cached_property
    def best_gain(self) -> float:
        return max(tried.best_gain for tried in self.tried)

    @property
    def gains_nothing(self) -> bool:
        return self.best_gain <= NO_GAIN * self.deviance

    def shortfall(self, j: int) -> np.ndarray:
        """How much less than the node's best each cut on a feature gains; 0 for a tie."""
        less = self.best_gain - self.tried[j].gain
        return np.where(less <= NO_GAIN * self.deviance, 0, less)


@dataclass(frozen=True, eq=False)
class Search:
    nodes: dict[int, Node]  # by number, level by level
    price: float  # of one split: cp × the root's risk

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes.values() if not node.split]

    @property
    def risk(self) -> float:
        """Of the leaves together."""
        return sum(leaf.risk for leaf in self.leaves)

    @property
    def staying(self) -> int:
        """The rows that reach no leaf."""
        return sum(node.split.staying for node in self.nodes.values() if node.split)


def evenly(x: np.ndarray, best: int, most: int) -> np.ndarray:
    """Choose cuts at even distances along the feature, and the best."""
    if len(x) <= most:
        return np.arange(len(x))
    return np.unique(np.append(np.searchsorted(x, np.linspace(x[0], x[-1], most)), best))


def disguised(x: np.ndarray, best: int) -> np.ndarray:
    """Choose one cut by lot from each of some equal runs, and the best from its own.

    Among evenly spaced cuts the best would be the odd one out. Here it looks like any other, and not even
    the number of cuts tells of the tree to come.
    """
    if len(x) <= MOST_CUTS:
        return np.arange(len(x))
    edges = np.arange(MOST_CUTS + 1) * len(x) // MOST_CUTS
    chosen = np.random.default_rng(len(x)).integers(edges[:-1], edges[1:])
    chosen[np.searchsorted(edges, best, "right") - 1] = best
    return chosen


def search_of(result: DecisionTree, hidden: Collection[int] = ()) -> Search:
    """Grow the tree again, and keep what it tries. In the `hidden` nodes, the best cut must not stand out."""
    price = result.rules.cp * float(result.tree.risk[0])
    nodes, features = _nodes(result, price), result.design.features
    searched = {result.places[number]: node for number, node in nodes.items() if node.searched}
    most = int(np.clip(CUTS_IN_ALL // (len(nodes) * len(features)), FEWEST_CUTS, MOST_CUTS))

    def record(level: Level, cuts: Cuts, allowed: np.ndarray, gains: np.ndarray) -> None:
        bests, allowed = cuts.runs.first_best(gains).ravel(), np.broadcast_to(allowed, gains.shape).ravel()
        for run, place in enumerate((level.first + cuts.node_of(np.arange(len(bests)))).tolist()):
            if node := searched.get(place):
                own = cuts.positions(run)
                at = own[allowed[own]]
                sample: Sampler = disguised if node.number in hidden else partial(evenly, most=most)
                if at.size:
                    tried = _sampled(result, node, cuts, run, at, gains.ravel(), int(bests[run]), sample)
                    node.tried[cuts.feature.flat[run]] = tried

    result.regrown(record)
    return Search(nodes, price)


def _sampled(
    result: DecisionTree,
    node: Node,
    cuts: Cuts,
    run: int,
    at: np.ndarray,
    gains: np.ndarray,
    best: int,
    sample: Sampler,
) -> Tried:
    """Keep a few of one run's allowed cuts, which are `at` these positions."""
    untried, order = node.tried[cuts.feature.flat[run]], None
    if isinstance(cuts, NumberCuts):
        low, high = cuts.neighbours(np.array([run]), at)
    else:
        assert isinstance(cuts, CategoryCuts)
        low = at - cuts.runs.starts[run]
        high, order = low + 1, cuts.order[run, : cuts.met[run].sum()]
    kept = sample(low, int(at.searchsorted(best)))
    at, mean = at[kept], node.mean
    if untried.gaps:  # the rows that have the feature have a mean of their own
        mean = result.design.target.x[node.rows][~np.isnan(untried.feature.x[node.rows])].mean()
    n, left_sum, after = cuts.n.at(at), cuts.left_sum.take(at), node.deviance - gains[at]
    after[after < TIED_GAINS * node.deviance] = 0  # what the subtraction leaves of an exact fit
    return Tried(
        untried.feature,
        untried.gaps,
        low[kept],
        high[kept],
        gain=np.where(gains[at] <= NO_GAIN * node.deviance, 0, gains[at]),
        after=after,
        means=mean + np.array([left_sum / n.left, -left_sum / n.right]),
        best=int(at.searchsorted(best)),
        order=order,
    )


def _nodes(result: DecisionTree, price: float) -> dict[int, Node]:
    """Every node with its rows and its split, and as yet no cuts."""
    design, tree, features = result.design, result.tree, tree_features(result.design)
    lacking = np.isnan(features.X)
    with_gaps = np.flatnonzero(lacking.any(axis=1))
    rows_of, nodes = {1: np.arange(design.n)}, {}
    for number in sorted(result.places):
        place, rows, split = result.places[number], rows_of[number], None
        if 2 * number in result.places:
            split = _split(result, number, features, rows, price)
            rows_of |= {child: rows[split.reached == child] for child in (split.yes, split.no)}
        gaps = {j: int(lacking[j, rows].sum()) for j in with_gaps.tolist()}
        mean, risk = tree.mean[place], float(tree.risk[place])
        deviance = len(rows) * float(mean @ (1 - mean)) if design.classes else risk
        tried = [Tried(feature, gaps.get(j, 0)) for j, feature in enumerate(design.features)]
        nodes[number] = Node(number, rows, float(mean[0]), deviance, risk, result.stop(number), tried, split)
    return nodes


def _split(result: DecisionTree, number: int, features: Features, rows: np.ndarray, price: float) -> Split:
    """Send a node's rows as `grow` did: by the split, else by a surrogate, else with the majority."""
    tree, place = result.tree, result.places[number]
    nodes = np.full(len(rows), place)
    side = tree.answers(nodes, features, rows)
    answered = Sent.of(side)
    deciding = tree.surrogates.decide(side, nodes, features, rows)
    by_surrogates = [
        Sent.of(side[deciding == entry], of_surrogate(result, tree.surrogates, entry, BELOW))
        for entry in np.unique(deciding[deciding >= 0])
    ]
    waiting = side == UNDECIDED
    side[waiting] = tree.majority[place]
    yes, no = sorted((2 * number, 2 * number + 1), key=result.places.__getitem__)
    risk = float(tree.risk[result.places[yes]] + tree.risk[result.places[no]])
    return Split(
        int(tree.feature[place]),
        yes,
        no,
        reached=np.select([side == BELOW, side == ABOVE], [yes, no], number),
        answered=answered,
        by_surrogates=by_surrogates,
        by_majority=Sent.of(side[waiting]),
        staying=int(np.sum(side == UNDECIDED)),
        risk=risk,
        pays_alone=bool(tree.risk[place] - risk > price),
    )
