"""decision_tree: R's rpart(), for regression and for classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd

from ..algorithms import pruning
from ..algorithms.crossval import hold_out
from ..algorithms.split import Record
from ..algorithms.tree import Rules, every_feature, grow
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, Feature
from ..data.options import takes
from ..errors import InputError
from ..language.messages import say, say_counted
from ..numerics import subtrees
from ..numerics.level import Level
from ..numerics.members import side_by_side
from ..numerics.nodes import ABOVE, BELOW, LEAF, Features, Questions, Stop, Tree
from .folds import FoldsOption, assign_folds
from .result import Result, copied_property, denoise, progress
from .thresholds import Threshold, thresholds
from .tree_importance import importance
from .tree_inputs import GrowthRules, tree_design, tree_features, tree_target
from .tree_print import LEAF_NAME, printed

if TYPE_CHECKING:
    from ..scene.picture import Picture

AnyQuestions = TypeVar("AnyQuestions", bound=Questions)


@dataclass(frozen=True, eq=False)
class TreeOptions(GrowthRules):
    folds: FoldsOption | None = None
    seed: int = 0


@takes(TreeOptions)
def decision_tree(options: TreeOptions) -> "DecisionTree":
    """Grow and prune a tree as `rpart` does. A target that is not a number gives a classification tree.

    A node is split only if it has `minsplit` rows (20) and each child gets `minbucket` (7); given one, the
    other follows at three to one. A branch stays if it removes more than `cp` of the root's error a split.
    `folds` (a number, or a label a row) adds cross-validated errors to `cp_table`. A row that lacks a
    split's feature is sent by surrogate splits.
    """
    return fit_tree(tree_design(options), options.rules(), options.folds, options.seed)


def fit_tree(design: Design, rules: Rules, folds: FoldsOption | None = None, seed: int = 0) -> "DecisionTree":
    fold = None if folds is None else assign_folds(design, folds, seed).fold
    grown = _grown(design, rules)
    result = DecisionTree(design, rules, grown, pruning.complexities(grown, rules.cp), rules.cp)
    return result if fold is None else replace(result, held_out=_held_out(result, fold))


def _grown(design: Design, rules: Rules, record: Record | None = None) -> Tree:
    levels = progress(count(), say("Growing"))

    def offer(level: Level) -> np.ndarray:
        next(levels)
        return every_feature(level)

    def between_levels(questions: AnyQuestions) -> AnyQuestions:
        """rpart sends an ordered level that lies exactly on a threshold to the lower side."""
        ordered = np.array([feature.ordered for feature in design.features])[questions.feature]
        threshold = np.where(ordered, np.floor(questions.threshold) + 0.5, questions.threshold)
        return replace(questions, threshold=threshold)

    tree = grow(tree_features(design), tree_target(design), [np.arange(design.n)], rules, offer, record)
    return replace(between_levels(tree), surrogates=between_levels(tree.surrogates))


def _held_out(result: "DecisionTree", fold: np.ndarray) -> np.ndarray:
    """Each subtree's cross-validated error and its standard error, as shares of the root's risk."""
    design, cps, root = result.design, result.cp_table.cp.to_numpy(), result.grown.risk[0] or 1
    features, Y = tree_features(design), tree_target(design)
    # A held-out row needs surrogates if it has a gap, or a category that a node never met.
    in_need = bool(design.n_with_gaps or features.levels.any())
    mid_range = np.append(np.finfo(float).max, np.sqrt(np.maximum(cps[:-1] * cps[1:], 0)))
    rules, sums = replace(result.rules, surrogates_everywhere=in_need), np.zeros((len(cps), 2))
    folds = progress(hold_out(fold), say("Cross-validating"), fold.max() + 1)
    while some := list(islice(folds, side_by_side(design.n))):  # small trees grow side by side
        trains, tests = ([np.flatnonzero(one[k]) for one in some] for k in (1, 2))
        trees, complexity = _fold_trees(features, Y, trains, rules, root)
        sums += subtrees.held_out_errors(trees, complexity, mid_range, features, design.target.x, tests)
    error, squares = sums.T
    return np.column_stack([error, np.sqrt(np.maximum(squares - error**2 / design.n, 0))]) / root


def _fold_trees(
    features: Features, Y: np.ndarray, trains: list[np.ndarray], rules: Rules, root: float
) -> tuple[Tree, np.ndarray]:
    """The folds' trees in one table, and each node's complexity on the scale of the whole tree's `root`."""
    # A split has the same price a row in every fold, so cp is restated against the fold's own root.
    risks, shares = Level.of_roots(features, Y, trains).risk, np.array(list(map(len, trains))) / features.n
    ratios = root * shares / np.where(risks > 0, risks, root)
    # They all grow at the lowest price, or less. Pruning then ignores what a tree would not have tried.
    trees = grow(features, Y, trains, replace(rules, cp=rules.cp * ratios.min()))
    complexity = np.empty(len(trees.n))
    for k, ratio in enumerate(ratios):
        complexity[trees.nodes_under(k)] = pruning.complexities(trees.branch(k), rules.cp * ratio) / ratio
    return trees, complexity


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree(Result):
    rules: Rules  # its cp is the one that the tree is pruned at
    grown: Tree  # before pruning
    complexity: np.ndarray
    grown_cp: float
    held_out: np.ndarray | None = None

    @cached_property
    def tree(self) -> Tree:
        return pruning.prune(self.grown, self.complexity, self.rules.cp)

    @cached_property
    def places(self) -> dict[int, int]:
        """Each node's number, in rpart's print order, and its place in `tree`."""
        children, found, stack = self.tree.left_and_right().tolist(), {}, [(1, 0)]
        while stack:
            number, place = stack.pop()
            found[number] = place
            if self.tree.feature[place] != LEAF:
                stack += [(2 * number + 1, children[place][1]), (2 * number, children[place][0])]
        return found

    def regrown(self, record: Record | None = None, surrogates_everywhere: bool = False) -> Tree:
        """The same nodes, grown again down to the leaves' own search, to keep more than the first time."""
        depth = min(self.rules.maxdepth, max(self.places).bit_length())
        rules = replace(
            self.rules, cp=self.grown_cp, maxdepth=depth, surrogates_everywhere=surrogates_everywhere
        )
        return _grown(self.design, rules, record)

    @cached_property
    def with_every_surrogate(self) -> Tree:
        """Looking for surrogates doubles the work, so most are found only when a new row needs one."""
        if not self.rules.maxsurrogate:
            return self.tree
        return replace(self.tree, surrogates=self.regrown(surrogates_everywhere=True).surrogates)

    @cached_property
    def _strengths(self) -> np.ndarray:
        return pruning.strengths(self.grown, self.grown_cp * self.grown.risk[0])

    def strength(self, number: int) -> float:
        """What the branch that grew from a node gains for each of its splits; NaN if none was tried."""
        return float(self._strengths[self.places[number]])

    def stop(self, number: int) -> Stop:
        """Why a node is a leaf."""
        place = self.places[number]
        if self.tree.feature[place] != LEAF or self.grown.stop[place] != Stop.NONE:
            return Stop(self.grown.stop[place])
        return Stop.CP if np.isnan(self._strengths[place]) else Stop.PRUNED

    @cached_property
    def _thresholds(self) -> dict[int, Threshold]:
        return thresholds(self.tree, tree_features(self.design))

    def threshold(self, number: int) -> Threshold:
        """Where a node cuts a number, a date or ordered categories, and its rows' nearest values."""
        return self._thresholds[self.places[number]]

    def _side(self, number: int) -> int:
        return ABOVE if self.places[number] > self.tree.child[self.places[number // 2]] else BELOW

    def condition(self, number: int) -> tuple[str, str, str]:
        """The question that leads to a node: the feature, one of < >= =, and the value or categories."""
        j = self.tree.feature[self.places[number // 2]]
        feature = self._features[j]
        if feature.levels:
            return feature.name, "=", ",".join(feature.labels[k] for k in self.levels_in(number, j))
        sign = ">=" if self._side(number) == ABOVE else "<"
        return feature.name, sign, self.threshold(number // 2).printed(feature)

    def levels_in(self, number: int, j: int) -> np.ndarray:
        """The categories of feature j that the questions above a node send to it."""
        feature = self._features[j]
        levels = np.arange(len(feature.levels))
        while number > 1 and len(levels):
            parent = self.places[number // 2]
            if self.tree.feature[parent] == j:
                levels = levels[_sides_of_levels(self.tree, parent, feature)[levels] == self._side(number)]
            number //= 2
        return levels

    @cached_property
    def _features(self) -> list[Feature]:
        return self.design.features

    def _values(self, places: np.ndarray) -> np.ndarray:
        tree = self.tree
        if self.design.classes:
            return np.array(self.design.target.levels, object)[tree.mean.argmax(axis=1)[places]]
        return denoise(tree.mean[:, 0], np.sqrt(tree.risk / tree.n))[places]

    @copied_property
    def nodes(self) -> pd.DataFrame:
        """A row a node, as in rpart's frame. For classes, `deviance` is the number misclassified."""
        tree, places = self.tree, np.array(list(self.places.values()))
        table = {
            "rule": ["root", *(_rule(*self.condition(number)) for number in list(self.places)[1:])],
            "variable": [LEAF_NAME if j == LEAF else self._features[j].name for j in tree.feature[places]],
            "n": tree.n[places],
            "deviance": tree.risk[places],
            "value": self._values(places),
        }
        shares = {f"p({label})": tree.mean[places, k] for k, label in enumerate(self.design.classes)}
        return pd.DataFrame(table | shares, pd.Index(self.places, name="node"))

    def surrogate_threshold(self, entry: int) -> Threshold:
        """Where an entry of `with_every_surrogate.surrogates` cuts, and the nearest values in the data."""
        surrogates = self.with_every_surrogate.surrogates
        x, at = self._features[surrogates.feature[entry]].x, float(surrogates.threshold[entry])
        return Threshold(float(x[x < at].max()), at, float(x[x >= at].min()))

    @copied_property
    def surrogates(self) -> pd.DataFrame:
        """Each split's surrogates, the best first: the `rule` for going left, and the rows `agreeing`."""
        found, rows = self.with_every_surrogate.surrogates, []
        for number, place in self.places.items():
            for entry in np.flatnonzero(found.node == place).tolist() if 2 * number in self.places else ():
                feature = self._features[found.feature[entry]]
                left = self._side(2 * number) * found.direction[entry]
                if feature.levels:
                    going = np.flatnonzero(_sides_of_levels(found, entry, feature) == left)
                    rule = _rule(feature.name, "=", ",".join(feature.labels[k] for k in going))
                else:
                    sign = ">=" if left == ABOVE else "<"
                    rule = _rule(feature.name, sign, self.surrogate_threshold(entry).printed(feature))
                rows.append((number, feature.name, rule, found.agreeing[entry]))
        return pd.DataFrame(rows, columns=["node", "variable", "rule", "agreeing"])

    @property
    def n_leaves(self) -> int:
        return (len(self.places) + 1) // 2

    @copied_property
    def cp_table(self) -> pd.DataFrame:
        """rpart's table of nested trees: `cp`, `splits`, `rel_error`, and with folds `xerror` and `xstd`."""
        cp, splits, risk = subtrees.sequence(self.grown, self.complexity, self.rules.cp)
        error = denoise(risk / risk[0], 1) if risk[0] else 1.0
        table = pd.DataFrame({"cp": cp, "splits": splits, "rel_error": error})
        if self.held_out is not None:
            table[["xerror", "xstd"]] = self.held_out[: len(table)]
        return table

    @property
    def best_cp(self) -> float:
        """The cp of the smallest tree within one standard error of the lowest cross-validated error."""
        if self.held_out is None:
            raise InputError(say("best_cp needs cross-validation. Grow the tree with folds=10."))
        table = self.cp_table
        chosen = pruning.one_standard_error(table.xerror.to_numpy(), table.xstd.to_numpy())
        return max(self.rules.cp, float(table.cp[chosen]))

    def prune(self, cp: float) -> "DecisionTree":
        """The tree without the branches that are worth `cp` or less. Pruning never adds a branch."""
        return replace(self, rules=replace(self.rules, cp=max(checks.number("cp", cp, 0), self.rules.cp)))

    def ends(self, design: Design) -> np.ndarray:
        """The place in `tree` at which each row ends: a leaf, unless neither side of a split has a claim."""
        features = tree_features(design)
        ends = self.tree.ends(features, np.arange(design.n), otherwise=None)
        undecided = np.flatnonzero(self.tree.feature[ends] != LEAF)
        if undecided.size:
            ends[undecided] = self.with_every_surrogate.ends(features, undecided, ends[undecided])
        return ends

    def predict(self, data: Frame) -> pd.Series:
        """The mean or the commonest class of each row's leaf."""
        new = self.design.new(data)
        return new.series(self._values(self.ends(new))).infer_objects()

    def predict_proba(self, data: Frame) -> pd.DataFrame:
        """A column a class, with its share of each row's leaf."""
        if not self.design.classes:
            raise InputError(
                say(
                    "This tree predicts the number {target}, so it has no class probabilities. "
                    "Use predict, or write factor({target}) for a tree of classes.",
                    target=self.design.formula.target.spelt,
                )
            )
        new = self.design.new(data)
        return pd.DataFrame(self.tree.mean[self.ends(new)], new.index, list(self.design.target.levels))

    @copied_property
    def importance(self) -> pd.Series:
        """What each feature's splits gain, with a share for its surrogates: rpart's `variable.importance`."""
        return importance(self)

    def plot(self) -> "Picture":
        """The tree as boxes and branches. It shows in a notebook, and `save` writes an .svg or a .png."""
        from .tree_plot import plot  # it imports this module

        return plot(self)

    @property
    def outcome(self) -> str:
        return say_counted(
            "{n} leaf, relative error {error:.4f}",
            "{n} leaves, relative error {error:.4f}",
            self.n_leaves,
            error=self.cp_table.rel_error.iloc[-1],
        )

    def __repr__(self) -> str:
        return printed(self.nodes, self.design)

    def _repr_html_(self) -> None:
        """rpart's indented print is the clearest form."""


def _sides_of_levels(questions: Questions, entry: int, feature: Feature) -> np.ndarray:
    levels = np.arange(len(feature.levels))
    return np.sign(levels - questions.threshold[entry]) if feature.ordered else questions.side[entry, levels]


def _rule(feature: str, sign: str, value: str) -> str:
    """As rpart writes it: x< 2.5, x>=2.5 or g=a,b."""
    return f"{feature}< {value}" if sign == "<" else f"{feature}{sign}{value}"
