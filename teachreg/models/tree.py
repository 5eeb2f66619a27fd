"""decision_tree: R's rpart(), for regression and for classes."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import pruning
from ..algorithms.crossval import hold_out
from ..algorithms.nodes import Column
from ..algorithms.tree import Rules, Tree, grow
from ..data import checks
from ..data.design import Design, make_design
from ..data.gaps import costly, where
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.numbers import count, r_column
from .folds import FoldsOption, assign_folds
from .result import Result, copied_property, denoise, progress
from .thresholds import Threshold, thresholds

MAX_CLASSES = 20
MAX_PRINTED = 1_000  # nodes
MAX_SUBSET_LEVELS = 14  # with three classes or more, every subset of a feature's categories is tried


@dataclass(frozen=True, eq=False)
class GrowthRules(Inputs):
    cp: float = Rules.cp
    minsplit: int | None = None
    minbucket: int | None = None
    maxdepth: int = Rules.maxdepth

    def rules(self) -> Rules:
        return tree_rules(self.cp, self.minsplit, self.minbucket, self.maxdepth)


@dataclass(frozen=True, eq=False)
class TreeOptions(GrowthRules):
    folds: FoldsOption | None = None
    seed: int = 0


@takes(TreeOptions)
def decision_tree(options: TreeOptions) -> "DecisionTree":
    """Grow and prune a tree as `rpart` does. A target that is not a number gives a classification tree.

    A node is split only if it has `minsplit` rows (20) and each child gets `minbucket` (7); given one, the
    other follows at three to one. A branch stays if it removes more than `cp` of the root's error a split.
    `folds` (a number, or a label a row) adds cross-validated errors to `cp_table`.
    """
    return fit_tree(make_design(options.formula, options.data), options.rules(), options.folds, options.seed)


def tree_rules(cp: Any, minsplit: Any, minbucket: Any, maxdepth: Any) -> Rules:
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * checks.whole("minbucket", minbucket, 1)
    minsplit = checks.whole("minsplit", minsplit, 1)
    minbucket = max(1, round(minsplit / 3)) if minbucket is None else checks.whole("minbucket", minbucket, 1)
    return Rules(
        checks.number("cp", cp, 0, 1), minsplit, minbucket, checks.whole("maxdepth", maxdepth, 0, 30)
    )


def tree_columns(design: Design) -> list[Column]:
    if not design.features:
        raise InputError("A tree needs a feature to split on. Name one after the ~.")
    if any(len(term) > 1 for term in design.formula.terms):
        raise InputError("A tree finds interactions by itself. Join its features with + rather than * or :.")
    return [Column(f.x, 0 if f.ordered else len(f.levels)) for f in design.features]


def tree_target(design: Design) -> np.ndarray:
    """The target as one row of numbers, or a 0/1 row for each class."""
    classes, y = len(design.classes), design.target.x
    if classes == 1:
        raise InputError(f"Every row has the class {design.classes[0]!r}. Use rows from two classes or more.")
    checks.at_most(classes, MAX_CLASSES, f"classes in {design.target.name!r}", "Group the rare ones.")
    for feature in design.features:
        if classes > 2 and not feature.ordered:
            what = f"categories in {feature.name!r}, for a tree with three classes or more,"
            checks.at_most(len(feature.levels), MAX_SUBSET_LEVELS, what, "Group the rare ones.")
    return (np.arange(classes)[:, None] == y).astype(float) if classes else y[None]


def fit_tree(design: Design, rules: Rules, folds: Any = None, seed: int = 0) -> "DecisionTree":
    columns, Y = tree_columns(design), tree_target(design)
    fold = None if folds is None else assign_folds(design, folds, seed)[0]
    grown = grow(columns, Y, [np.arange(design.n)], rules, progress=partial(progress, what="Growing"))
    # rpart sends an ordered level that lies exactly on a threshold to the lower side.
    ordered = np.array([feature.ordered for feature in design.features])[grown.feature]
    grown = replace(grown, threshold=np.where(ordered, np.floor(grown.threshold) + 0.5, grown.threshold))
    result = DecisionTree(design, rules, grown, pruning.complexities(grown, rules.cp))
    return result if fold is None else replace(result, held_out=_held_out(result, columns, Y, fold))


def _held_out(result: "DecisionTree", columns: list[Column], Y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each subtree's cross-validated error and its standard error, as shares of the root's risk."""
    cps, root, y = result.cp_table.cp.to_numpy(), result.grown.risk[0] or 1, result.design.target.x
    typical = np.append(np.finfo(float).max, np.sqrt(np.maximum(cps[:-1] * cps[1:], 0)))  # mid-range for each
    sums = np.zeros((len(cps), 2))
    for _, train, test in progress(hold_out(fold), "Cross-validating", fold.max() + 1):
        # A split has the same price a row in every fold, so cp is restated against the fold's own root.
        rows = np.flatnonzero(train)
        own_root = grow(columns, Y, [rows], Rules(maxdepth=0)).risk[0]
        ratio = root * train.mean() / (own_root or root)
        rules = replace(result.rules, cp=result.rules.cp * ratio)
        tree = grow(columns, Y, [rows], rules)
        complexity = pruning.complexities(tree, rules.cp) / ratio
        sums += pruning.held_out_errors(tree, complexity, typical, columns, y, np.flatnonzero(test))
    return np.column_stack([sums[:, 0], np.sqrt(np.maximum(sums[:, 1] - sums[:, 0] ** 2 / len(y), 0))]) / root


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree(Result):
    rules: Rules
    grown: Tree  # before pruning
    complexity: np.ndarray
    held_out: np.ndarray | None = None

    @cached_property
    def tree(self) -> Tree:
        return pruning.prune(self.grown, self.complexity, self.rules.cp)

    @cached_property
    def places(self) -> dict[int, int]:
        """Each node's number, in rpart's print order, and its place in `tree`."""
        children, found, stack = pruning.left_and_right(self.tree).tolist(), {}, [(1, 0)]
        while stack:
            number, place = stack.pop()
            found[number] = place
            if self.tree.feature[place] >= 0:
                stack += [(2 * number + 1, children[place][1]), (2 * number, children[place][0])]
        return found

    @cached_property
    def _thresholds(self) -> dict[int, Threshold]:
        return thresholds(self.tree, tree_columns(self.design))

    def threshold(self, number: int) -> Threshold:
        """Where a node cuts a number, a date or ordered categories, and its rows' nearest values."""
        return self._thresholds[self.places[number]]

    def condition(self, number: int) -> tuple[str, str, str]:
        """The question that leads to a node: the feature, one of < >= =, and the value or categories."""
        parent = self.places[number // 2]
        j = self.tree.feature[parent]
        feature = self._features[j]
        if feature.levels:
            return feature.name, "=", ",".join(feature.labels[k] for k in self.levels_in(number, j))
        sign = ">=" if self.places[number] > self.tree.child[parent] else "<"
        return feature.name, sign, self.threshold(number // 2).printed(feature)

    def levels_in(self, number: int, j: int) -> np.ndarray:
        """The categories of feature j that the questions above a node send to it."""
        feature = self._features[j]
        levels = np.arange(len(feature.levels))
        while number > 1 and len(levels):
            parent = self.places[number // 2]
            if self.tree.feature[parent] == j:
                side = (
                    np.sign(levels - self.tree.threshold[parent])
                    if feature.ordered
                    else self.tree.side[parent, levels]
                )
                levels = levels[side == (1 if self.places[number] > self.tree.child[parent] else -1)]
            number //= 2
        return levels

    @cached_property
    def _features(self) -> list[Any]:
        return self.design.features

    def _values(self, places: Any) -> np.ndarray:
        tree = self.tree
        if self.design.classes:
            return np.array(self.design.target.levels, object)[tree.mean.argmax(axis=1)[places]]
        return denoise(tree.mean[:, 0], np.sqrt(tree.risk / tree.n))[places]

    @copied_property
    def nodes(self) -> pd.DataFrame:
        """A row a node, as in rpart's frame. For classes, `deviance` is the number misclassified."""
        tree, places = self.tree, list(self.places.values())
        rules = [
            "{}{:<{}}{}".format(f, s, 2 - (s == "="), v)
            for f, s, v in map(self.condition, list(self.places)[1:])
        ]
        table = {
            "rule": ["root", *rules],
            "variable": [self._features[j].name if j >= 0 else "<leaf>" for j in tree.feature[places]],
            "n": tree.n[places],
            "deviance": tree.risk[places],
            "value": self._values(places),
        } | {f"p({label})": tree.mean[places, k] for k, label in enumerate(self.design.classes)}
        return pd.DataFrame(table, pd.Index(self.places, name="node"))

    @property
    def n_leaves(self) -> int:
        return (len(self.places) + 1) // 2

    @copied_property
    def cp_table(self) -> pd.DataFrame:
        """rpart's table of nested trees: `cp`, `splits`, `rel_error`, and with folds `xerror` and `xstd`."""
        cp, splits, risk = pruning.sequence(self.grown, self.complexity, self.rules.cp)
        error = denoise(risk / risk[0], 1) if risk[0] else 1.0
        table = pd.DataFrame({"cp": cp, "splits": splits, "rel_error": error})
        if self.held_out is not None:
            table[["xerror", "xstd"]] = self.held_out[: len(table)]
        return table

    @property
    def best_cp(self) -> float:
        """The cp of the smallest tree within one standard error of the lowest cross-validated error."""
        if self.held_out is None:
            raise InputError("best_cp needs cross-validation. Grow the tree with folds=10.")
        table = self.cp_table
        return max(
            self.rules.cp, float(table.cp[pruning.one_standard_error(table.xerror.values, table.xstd.values)])
        )

    def prune(self, cp: float) -> "DecisionTree":
        """The tree without the branches that are worth `cp` or less. Pruning never adds a branch."""
        return replace(self, rules=replace(self.rules, cp=max(checks.number("cp", cp, 0), self.rules.cp)))

    def leaves(self, design: Design) -> np.ndarray:
        """The place in `tree` of the leaf that each row ends in."""
        return self.tree.leaves(tree_columns(design), np.arange(design.n))

    def predict(self, data: Any) -> pd.Series:
        """The mean or the commonest class of each row's leaf; missing where a feature is."""
        new = self.design.new(data)
        return new.series(self._values(self.leaves(new))).infer_objects()

    def predict_proba(self, data: Any) -> pd.DataFrame:
        """A column a class, with its share of each row's leaf; missing where a feature is."""
        if not self.design.classes:
            raise InputError(
                f"This tree predicts the number {self.design.target.name}, so it has no class probabilities. "
                f"Use predict, or write factor({self.design.formula.target.spelt}) for a tree of classes."
            )
        new = self.design.new(data)
        shares = self.tree.mean[self.leaves(new)]
        columns = [new.series(share).to_numpy() for share in shares.T]
        return pd.DataFrame(np.column_stack(columns), new.index, list(self.design.target.levels))

    @property
    def outcome(self) -> str:
        return (
            f"{count(self.n_leaves, 'leaf', 'leaves')}, relative error {self.cp_table.rel_error.iloc[-1]:.4f}"
        )

    def __repr__(self) -> str:
        nodes, classes = self.nodes.head(MAX_PRINTED), self.design.classes
        if classes:
            labels = [
                classes[k] for k in self.tree.mean.argmax(axis=1)[[self.places[k] for k in nodes.index]]
            ]
            shares = nodes.iloc[:, -len(classes) :].to_numpy()
            decimals = max(7, len(r_column(np.unique(shares))[0]) - 2)
            shares = np.char.mod(f"%.{decimals}f" if len(classes) < 5 else "%.2g", shares)
            values = [f"{label} ({' '.join(row)})" for label, row in zip(labels, shares, strict=True)]
        else:
            values = r_column(nodes.value)
        dropped = f"n={self.n} ({count(self.n_dropped, 'observation')} deleted due to missingness)"
        columns = "loss, yval, (yprob)" if classes else "deviance, yval"
        lines = [dropped if self.n_dropped else f"n= {self.n}", "", f"node), split, n, {columns}"]
        lines += ["      * denotes terminal node", ""]
        width = len(str(nodes.index.max()))
        for node, risk, value in zip(nodes.itertuples(), r_column(nodes.deviance), values, strict=True):
            indent, star = "  " * (node.Index.bit_length() - 1), " *" * (node.variable == "<leaf>")
            lines.append(f"{indent}{node.Index:>{width}}) {node.rule} {node.n} {risk} {value}{star}")
        if more := len(self.nodes) - len(nodes):
            lines.append(f"… and {count(more, 'more node')}: see .nodes, or prune the tree")
        if costly(self.n, self.n_dropped):
            lines += ["", f"Missing values: {where(self.design.gaps)}."]
        return "\n".join(lines)

    def _repr_html_(self) -> None:
        """rpart's indented print is the clearest form."""
