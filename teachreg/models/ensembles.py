"""bagging, random_forest and boosting, for a numeric target."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat
from numbers import Real
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ..algorithms import ensembles, pruning, scores
from ..algorithms.crossval import shuffled_folds
from ..algorithms.tree import Rules
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import clauses, commas, message, n_rows, say, say_counted
from ..language.numbers import num
from ..numerics.members import Member, predictions
from .result import Result, copied_property, denoise, progress
from .tree import DecisionTree
from .tree_inputs import tree_design, tree_features, tree_rules

MAX_TREES = 2_000
MAX_TREE_ROWS = 100_000_000
SINGLE_TREES = 4  # that an ensemble is compared with
OVERFITTED = 0.99  # boosting has gone too far when its lowest error is below this share of its last

MethodOption: TypeAlias = Literal["bagging", "random_forest", "boosting"]
METHODS: dict[MethodOption, str] = {
    "bagging": message("Bagging"),
    "random_forest": message("Random forest"),
    "boosting": message("Boosting"),
}


@dataclass(frozen=True, eq=False)
class BaggingOptions(Inputs):
    trees: int = 100
    seed: int = 0
    _: KW_ONLY
    minsplit: int | None = None
    maxdepth: int | None = Rules.maxdepth  # None is the method's default
    test: Frame | float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class ForestOptions(BaggingOptions):
    mtry: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class BoostingOptions(BaggingOptions):
    maxdepth: int | None = 4
    rate: float = 0.1


@takes(BaggingOptions)
def bagging(options: BaggingOptions) -> "Trees":
    """Average deep trees, each grown on a bootstrap sample of the rows.

    `minsplit` is 5, or a thousandth of the rows if that is more. `test` is a frame of other rows, or the
    share of these rows to hold out, on which the error is measured after each tree.
    """
    return fit_bagging(tree_design(options), options)


@takes(ForestOptions)
def random_forest(options: ForestOptions) -> "Trees":
    """Bagging in which each split may use only `mtry` features drawn at random: by default a third."""
    return fit_forest(tree_design(options), options)


@takes(BoostingOptions)
def boosting(options: BoostingOptions) -> "Trees":
    """Add up small trees, each fitted to the residuals so far and shrunk by `rate`.

    `minsplit` is 20, or a third of the rows if that is less. Only the choice of a `test` share is random.
    """
    return fit_boosting(tree_design(options), options)


def fit_bagging(design: Design, options: BaggingOptions) -> "Trees":
    return _averaged("bagging", design, options, len(design.features))


def fit_forest(design: Design, options: ForestOptions) -> "Trees":
    mtry = max(1, len(design.features) // 3) if options.mtry is None else options.mtry
    return _averaged("random_forest", design, options, mtry)


def _averaged(method: MethodOption, design: Design, options: BaggingOptions, mtry: int) -> "Trees":
    trees, seed = _trees_and_seed(design, options)
    train, test = _train_and_test(design, options.test, seed)
    y, features = train.y, tree_features(train)
    rules = _given_rules(_deep_rules(train), options, train, minbucket=1)
    mtry = checks.whole("mtry", mtry, 1, len(design.features))
    members = _grown(ensembles.forest(features, y, trees, mtry, rules, seed), trees)
    return Trees(design, method, rules, members, train, test, seed, mtry=mtry)


def fit_boosting(design: Design, options: BoostingOptions) -> "Trees":
    trees, seed = _trees_and_seed(design, options)
    train, test = _train_and_test(design, options.test, seed)
    y, features = train.y, tree_features(train)
    rate = checks.positive("rate", options.rate, 1)
    usual = tree_rules(0, min(20, max(2, train.n // 3)), None, BoostingOptions.maxdepth)
    rules = _given_rules(usual, options, train, minbucket=None)
    members = _grown(ensembles.boost(features, y, trees, rate, rules), trees)
    return Trees(design, "boosting", rules, members, train, test, seed, rate=rate)


def _trees_and_seed(design: Design, options: BaggingOptions) -> tuple[int, int]:
    trees = checks.whole("trees", options.trees, 1, MAX_TREES)
    checks.at_most(
        trees * design.n,
        MAX_TREE_ROWS,
        message(
            "Trees × rows is {count:,}, which is over the limit of {limit:,}. "
            "Grow fewer trees, or take a sample."
        ),
    )
    return trees, checks.whole("seed", options.seed, 0)


def _train_and_test(design: Design, test: Frame | float | None, seed: int) -> tuple[Design, Design | None]:
    if test is None:
        return design, None
    if not isinstance(test, Real):
        return design, design.new(test, target=True)
    share = checks.number(say("test (a frame, or the share of rows to hold out)"), test, 0, 0.9)
    if share == 0:
        return design, None
    rows = max(1, round(share * design.n, 6))  # 0.07 × 100 comes to a little more than 7
    held = shuffled_folds(design.n, design.n, seed) < rows
    if held.all():
        raise InputError(
            say(
                "Holding out {share:.0%} of {rows} leaves none to train on. Use more rows.",
                share=share,
                rows=n_rows(design.n),
            )
        )
    return design.rows(~held), design.rows(held)


def _ensemble_rules(minsplit: int, minbucket: int | None, maxdepth: int | None) -> Rules:
    """An ensemble's trees are not pruned, and send a row with a gap the way that most rows went."""
    return replace(tree_rules(0, minsplit, minbucket, maxdepth), maxsurrogate=0)


def _deep_rules(train: Design) -> Rules:
    """The usual rules of a tree that will be averaged. On many rows, minsplit bounds its memory."""
    return _ensemble_rules(max(5, train.n // 1000), 1, Rules.maxdepth)


def _given_rules(usual: Rules, options: BaggingOptions, train: Design, minbucket: int | None) -> Rules:
    """The method's usual rules, with those that the user gave in their place."""
    if options.minsplit is not None and checks.whole("minsplit", options.minsplit, 1) > train.n:
        raise InputError(
            say(
                "With minsplit={minsplit} and {rows}, no tree can split. Lower it.",
                minsplit=options.minsplit,
                rows=n_rows(train.n),
            )
        )
    minsplit = usual.minsplit if options.minsplit is None else options.minsplit
    maxdepth = usual.maxdepth if options.maxdepth is None else options.maxdepth
    return _ensemble_rules(minsplit, minbucket, maxdepth)


def _grown(members: Iterable[Member], trees: int) -> tuple[Member, ...]:
    return tuple(progress(members, say("Growing trees"), trees))


@dataclass(frozen=True, eq=False, repr=False)
class Trees(Result):
    method: MethodOption
    rules: Rules
    members: tuple[Member, ...]
    train: Design
    test: Design | None
    seed: int
    rate: float | None = None  # boosting's shrinkage
    mtry: int | None = None

    @property
    def boosted(self) -> bool:
        return self.method == "boosting"

    @property
    def start(self) -> float:
        """The prediction before any tree: the mean of the training rows."""
        return float(self.train.y.mean())

    @copied_property
    def trees(self) -> list[DecisionTree]:
        """Each tree by itself. Boosting's trees predict residuals."""
        alone = (member.table.branch(member.root) for member in self.members)
        return [
            DecisionTree(self.train, self.rules, tree, pruning.complexities(tree, 0), 0) for tree in alone
        ]

    def each(self, design: Design) -> Iterator[np.ndarray]:
        """Each tree's own prediction for the rows of `design`."""
        return predictions(self.members, tree_features(design))

    def so_far(self, design: Design) -> Iterator[np.ndarray]:
        """The combined prediction after each tree."""
        return self.combined(self.each(design))

    def combined(self, each: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        """The same, from the trees' own predictions."""
        if self.rate is not None:
            return ensembles.running_sum(each, self.start, self.rate)
        return ensembles.running_mean(each, repeat(np.ones(1)))

    def out_of_bag(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """After each tree, the mean of the trees that never saw the row, for the chosen training rows."""
        votes = (member.drawn[rows] == 0 for member in self.members)
        return ensembles.running_mean(self.each(self.train.rows(rows)), votes)

    def residuals(self, rows: np.ndarray) -> np.ndarray:
        """What boosting fits each tree to: what is still unexplained, in the chosen training rows."""
        chosen = self.train.rows(rows)
        before = [np.full(chosen.n, self.start), *self.so_far(chosen)][:-1]
        return chosen.target.x - np.array(before)

    @copied_property
    def errors(self) -> pd.DataFrame:
        """After each tree: `train_rmse`, `oob_rmse` (not for boosting) and, given `test`, `test_rmse`."""

        def rmse_after_each(rows: Design, predicted: Iterator[np.ndarray]) -> list[float]:
            return [_rmse(rows.target.x, p) for p in progress(predicted, say("Scoring"), len(self.members))]

        table = {"train_rmse": rmse_after_each(self.train, self.so_far(self.train))}
        if not self.boosted:
            table["oob_rmse"] = rmse_after_each(self.train, self.out_of_bag(np.ones(self.train.n, bool)))
        if self.test is not None:
            table["test_rmse"] = rmse_after_each(self.test, self.so_far(self.test))
        index = pd.RangeIndex(1, len(self.members) + 1, name="trees")
        return denoise(pd.DataFrame(table, index), self.train.y.std())

    @property
    def main_error(self) -> pd.Series:
        """The column of `errors` to judge by: one from rows that the trees never saw, if there is one."""
        errors = self.errors
        return next(errors[name] for name in ("oob_rmse", "test_rmse", "train_rmse") if name in errors)

    @property
    def overfitted_after(self) -> int | None:
        """The number of trees at which boosting's error was lowest, if it has clearly risen since."""
        error = self.main_error
        return int(error.idxmin()) if self.boosted and error.min() < OVERFITTED * error.iloc[-1] else None

    @cached_property
    def single_trees(self) -> "SingleTrees":
        """Boosting's small trees are not meant to stand alone, so it is compared with full-grown ones."""
        rules = _deep_rules(self.train) if self.boosted else self.rules
        features, offered = tree_features(self.train), len(self.train.features)
        members = ensembles.forest(features, self.train.y, SINGLE_TREES, offered, rules, self.seed + 1)
        return SingleTrees(self.train, _grown(members, SINGLE_TREES))

    def predict(self, data: Frame) -> pd.Series:
        new = self.design.new(data)
        return new.series(deque(self.so_far(new), maxlen=1)[0])

    @property
    def outcome(self) -> str:
        labels = {
            "train_rmse": message("{rmse} training"),
            "oob_rmse": message("{rmse} out-of-bag"),
            "test_rmse": message("{rmse} test"),
        }
        last = self.errors.iloc[-1].dropna()
        errors = commas(say(labels[name], rmse=num(rmse)) for name, rmse in last.items())
        return clauses(
            say_counted("{n} tree", "{n} trees", len(self.members)), say("RMSE {errors}", errors=errors)
        )

    @property
    def notes(self) -> list[str]:
        """How the rows that lack a feature were used, if there are any."""
        if not self.design.n_with_gaps:
            return []
        note = say_counted(
            "{n} row lacks a feature, and follows the majority at a split on it.",
            "{n} rows lack a feature, and follow the majority at a split on it.",
            self.design.n_with_gaps,
        )
        return [note]

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        shown = self.errors.index.isin([1, 2, 5, 10, 20, 50, 100, 200, 500, len(self.members)])
        return [self._title(say(METHODS[self.method])), self.outcome, *self.notes], self.errors[shown]


@dataclass(frozen=True, eq=False)
class SingleTrees:
    """A few trees on bootstrap samples of their own, to show how much one tree changes with its sample."""

    train: Design
    members: tuple[Member, ...]

    def each(self, design: Design) -> Iterator[np.ndarray]:
        return predictions(self.members, tree_features(design))

    @cached_property
    def _fitted(self) -> np.ndarray:
        return np.array(list(self.each(self.train)))

    @cached_property
    def _out_of_bag(self) -> np.ndarray:
        return np.array([member.drawn == 0 for member in self.members])

    @property
    def n_out_of_bag(self) -> list[int]:
        """The rows that each tree never saw."""
        return self._out_of_bag.sum(axis=1).tolist()

    @property
    def disagreements(self) -> list[float]:
        """The root mean square difference between each tree and the next, on the training rows."""
        differences = [scores.rmse(a, b) for a, b in pairwise(self._fitted)]
        return denoise(np.array(differences), self.train.y.std()).tolist()

    @property
    def rmse(self) -> float:
        """The RMSE of the trees one by one, on the rows that each never saw; NaN if there are none."""
        y, guesses = self.train.y, np.where(self._out_of_bag, self._fitted, np.nan)
        return float(denoise(_rmse(np.tile(y, len(self.members)), guesses.ravel()), y.std()))


def _rmse(y: np.ndarray, predicted: np.ndarray) -> float:
    known = ~np.isnan(predicted)  # a row that every tree so far has seen has no out-of-bag prediction
    return scores.rmse(y[known], predicted[known]) if known.any() else np.nan
