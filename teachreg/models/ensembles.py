"""bagging, random_forest and boosting, for a numeric target."""

from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise, repeat
from numbers import Real
from typing import Any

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
from ..language.messages import message
from ..language.numbers import count, num
from ..numerics.members import Member, predictions
from .result import Result, copied_property, denoise, progress
from .tree import DecisionTree
from .tree_inputs import tree_design, tree_features, tree_rules

MAX_TREES = 2_000
MAX_TREE_ROWS = 100_000_000
METHODS = {"bagging": "Bagging", "random_forest": "Random forest", "boosting": "Boosting"}


@dataclass(frozen=True, eq=False)
class BaggingOptions(Inputs):
    trees: int = 100
    seed: int = 0
    _: KW_ONLY
    minsplit: int | None = None
    maxdepth: int | None = Rules.maxdepth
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
    design, o = tree_design(options), options
    return fit_ensemble(design, "bagging", o.trees, o.seed, o.minsplit, o.maxdepth, o.test)


@takes(ForestOptions)
def random_forest(options: ForestOptions) -> "Trees":
    """Bagging in which each split may use only `mtry` features drawn at random: by default a third."""
    design, o = tree_design(options), options
    return fit_ensemble(design, "random_forest", o.trees, o.seed, o.minsplit, o.maxdepth, o.test, o.mtry)


@takes(BoostingOptions)
def boosting(options: BoostingOptions) -> "Trees":
    """Add up small trees, each fitted to the residuals so far and shrunk by `rate`.

    `minsplit` is 20, or a third of the rows if that is less. Only the choice of a `test` share is random.
    """
    design, o = tree_design(options), options
    return fit_ensemble(design, "boosting", o.trees, o.seed, o.minsplit, o.maxdepth, o.test, rate=o.rate)


def fit_ensemble(
    design: Design,
    method: str,
    trees: Any,
    seed: Any,
    minsplit: Any,
    maxdepth: Any,
    test: Any,
    mtry: Any = None,
    rate: Any = 0.1,
) -> "Trees":
    checks.one_of("method", method, METHODS)
    trees, seed = checks.whole("trees", trees, 1, MAX_TREES), checks.whole("seed", seed, 0)
    checks.at_most(
        trees * design.n,
        MAX_TREE_ROWS,
        message(
            "Trees × rows is {count:,}, which is over the limit of {limit:,}. "
            "Grow fewer trees, or take a sample."
        ),
    )
    train, held_out = _part(design, test, seed)
    y, columns = train.y, tree_features(train)
    rate = checks.positive("rate", rate, 1)
    if minsplit is not None and checks.whole("minsplit", minsplit, 1) > train.n:
        raise InputError(
            f"With minsplit={minsplit} and {count(train.n, 'row')}, no tree can split. Lower it."
        )
    if method == "boosting":
        rules = tree_rules(0, min(20, max(2, train.n // 3)) if minsplit is None else minsplit, None, maxdepth)
        rules = replace(rules, maxsurrogate=0)
        members = ensembles.boost(columns, y, trees, rate, rules)
    else:
        rules = tree_rules(0, max(5, train.n // 1000) if minsplit is None else minsplit, 1, maxdepth)
        rules = replace(rules, maxsurrogate=0)
        usual = len(columns) if method == "bagging" else max(1, len(columns) // 3)
        mtry = checks.whole("mtry", usual if mtry is None else mtry, 1, len(columns))
        members = ensembles.forest(columns, y, trees, mtry, rules, seed)
    grown = tuple(progress(members, "Growing trees", trees))
    return Trees(design, method, rules, grown, train, held_out, rate if method == "boosting" else None, mtry)


def _part(design: Design, test: Any, seed: int) -> tuple[Design, Design | None]:
    """The rows to train on and the rows to test on."""
    if not isinstance(test, Real):
        return design, None if test is None else design.new(test, target=True)
    if not (share := checks.number("test (a frame, or the share of rows to hold out)", test, 0, 0.9)):
        return design, None
    rows = max(1, round(share * design.n, 6))  # 0.07 × 100 comes to a little more than 7
    held = shuffled_folds(design.n, design.n, seed) < rows
    if held.all():
        raise InputError(
            f"Holding out {share:.0%} of {count(design.n, 'row')} leaves none to train on. Use more rows."
        )
    return design.rows(~held), design.rows(held)


@dataclass(frozen=True, eq=False, repr=False)
class Trees(Result):
    method: str
    rules: Rules
    members: tuple[Member, ...]
    train: Design
    test: Design | None
    rate: float | None  # boosting's shrinkage
    mtry: int | None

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

    def so_far(self, design: Design, votes: Iterator[np.ndarray] | None = None) -> Iterator[np.ndarray]:
        """The combined prediction after each tree."""
        if self.rate is not None:
            return ensembles.running_sum(self.each(design), self.train.y.mean(), self.rate)
        return ensembles.running_mean(self.each(design), votes or repeat(np.ones(1)))

    @copied_property
    def errors(self) -> pd.DataFrame:
        """After each tree: `train_rmse`, `oob_rmse` (not for boosting) and, given `test`, `test_rmse`."""
        runs: dict[str, tuple[Design, Any]] = {"train_rmse": (self.train, None)}
        if self.rate is None:
            runs["oob_rmse"] = self.train, (member.drawn == 0 for member in self.members)
        if self.test is not None:
            runs["test_rmse"] = self.test, None
        table = {
            name: [
                _rmse(design.target.x, p)
                for p in progress(self.so_far(design, votes), "Scoring", len(self.members))
            ]
            for name, (design, votes) in runs.items()
        }
        index = pd.RangeIndex(1, len(self.members) + 1, name="trees")
        return denoise(pd.DataFrame(table, index), self.train.y.std())

    def disagreements(self) -> list[float]:
        """The root mean square difference between each tree and the next, on the training rows."""
        gaps = [scores.rmse(a, b) for a, b in pairwise(self.each(self.train))]
        return denoise(np.array(gaps), self.train.y.std()).tolist()

    def single_tree_rmse(self) -> float:
        """The RMSE of the trees one by one, on the rows that each never saw; NaN if there are none."""
        pairs = zip(self.members, self.each(self.train), strict=True)
        guesses = np.concatenate([np.where(member.drawn == 0, guess, np.nan) for member, guess in pairs])
        return float(denoise(_rmse(np.tile(self.train.y, len(self.members)), guesses), self.train.y.std()))

    def predict(self, data: Any) -> pd.Series:
        new = self.design.new(data)
        return new.series(deque(self.so_far(new), maxlen=1)[0])

    @property
    def outcome(self) -> str:
        last = self.errors.iloc[-1].dropna()
        words = {"train_rmse": "training", "oob_rmse": "out-of-bag", "test_rmse": "test"}
        return f"{count(len(self.members), 'tree')}; RMSE " + ", ".join(
            f"{num(v)} {words[k]}" for k, v in last.items()
        )

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        shown = self.errors.index.isin([1, 2, 5, 10, 20, 50, 100, 200, 500, len(self.members)])
        return [self._title(METHODS[self.method]), self.outcome], self.errors[shown]


def _rmse(y: np.ndarray, predicted: np.ndarray) -> float:
    known = ~np.isnan(predicted)  # a row that every tree so far has seen has no out-of-bag prediction
    return scores.rmse(y[known], predicted[known]) if known.any() else np.nan
