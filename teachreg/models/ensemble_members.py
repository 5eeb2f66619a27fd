"""An ensemble's trees one by one: how they grow, what each says of a row, and how they are shown.

A *guess* is a number for each row or, for classes, an array [class, row] of votes or probabilities.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np
import pandas as pd

from ..algorithms import ensembles, pruning, scores
from ..algorithms.tree import Rules
from ..data.columns import Frame
from ..data.design import Design
from ..language.messages import say
from ..numerics.members import Member, predictions
from ..numerics.nodes import LEAF, Tree
from ..numerics.tolerances import PROBABILITY_DECIMALS
from .result import Result, copied_property, denoise, progress
from .tree import DecisionTree
from .tree_inputs import tree_features, tree_rules, tree_target

SINGLE_TREES = 4  # that an ensemble is compared with
GROWN_IN_FULL = 20_000  # rows, up to which trees of classes grow until their leaves are pure
LEAST_CP = float(np.finfo(float).tiny)  # of a split that is kept although it corrects no row


def ensemble_target(train: Design) -> np.ndarray:
    """One row of numbers that vary, or a 0/1 row for each class."""
    return tree_target(train) if train.classes else train.y[None]


def ensemble_rules(minsplit: int, minbucket: int | None, maxdepth: int | None) -> Rules:
    """An ensemble's trees are not pruned, and send a row with a gap the way that most rows went."""
    return replace(tree_rules(0, minsplit, minbucket, maxdepth), maxsurrogate=0)


def deep_rules(train: Design) -> Rules:
    """The usual rules of a tree that will be averaged. On many rows, minsplit bounds its memory."""
    if not train.classes:
        return ensemble_rules(max(5, train.n // 1000), 1, Rules.maxdepth)
    minsplit = 2 if train.n <= GROWN_IN_FULL else train.n // 2000
    return ensemble_rules(minsplit, 1, Rules.maxdepth)


def grown(members: Iterable[Member], trees: int) -> tuple[Member, ...]:
    return tuple(progress(members, say("Growing trees"), trees))


def winners(guess: np.ndarray) -> np.ndarray:
    """The number of each row's likeliest class. A tie goes to the first, on every computer."""
    return np.asarray(guess, float).round(PROBABILITY_DECIMALS).argmax(axis=0)


def error_of(guess: np.ndarray, actual: np.ndarray) -> float:
    """The RMSE, or the share of rows in the wrong class. A row that has no guess yet does not count."""
    known = ~np.isnan(np.atleast_2d(guess)[0])
    if not known.any():
        return np.nan
    if guess.ndim == 1:
        return scores.rmse(actual[known], guess[known])
    return scores.misclassification(actual[known], winners(guess)[known])


def as_decision_tree(tree: Tree, train: Design, rules: Rules) -> DecisionTree:
    complexity = pruning.complexities(tree, 0)
    if train.classes:
        complexity = np.where(tree.feature == LEAF, complexity, np.maximum(complexity, LEAST_CP))
    return DecisionTree(train, rules, tree, complexity, 0)


@dataclass(frozen=True, eq=False, repr=False)
class ScoreTree(Result):
    """One of boosting's trees for classes. It predicts a change in each class's score, and no class."""

    rules: Rules
    tree: Tree

    @copied_property
    def nodes(self) -> pd.DataFrame:
        """A row a node: its `rule`, `variable` and `n`, and in a leaf the change in each class's score."""
        drawn = as_decision_tree(self.tree, self.design, self.rules)
        steps = np.where((self.tree.feature == LEAF)[:, None], self.tree.mean, np.nan)
        changes = zip(self.design.classes, steps[list(drawn.places.values())].T, strict=True)
        table = drawn.nodes[["rule", "variable", "n"]]
        return table.assign(**{f"score({label})": change for label, change in changes})

    @property
    def n_leaves(self) -> int:
        return int(np.sum(self.tree.feature == LEAF))

    def predict(self, data: Frame) -> pd.DataFrame:
        """A column a class, with the change in its score before the rate shrinks it."""
        new = self.design.new(data)
        ends = self.tree.ends(tree_features(new), np.arange(new.n))
        return pd.DataFrame(self.tree.mean[ends], new.index, list(self.design.target.levels))

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title(say("One tree of boosting"))], self.nodes


@dataclass(frozen=True, eq=False)
class SingleTrees:
    """A few trees on bootstrap samples of their own, to show how much one tree changes with its sample."""

    train: Design
    members: tuple[Member, ...]

    @classmethod
    def grow(cls, train: Design, rules: Rules, seed: int) -> "SingleTrees":
        features, Y = tree_features(train), ensemble_target(train)
        members = ensembles.forest(features, Y, SINGLE_TREES, len(features), rules, seed)
        return cls(train, grown(members, SINGLE_TREES))

    def each(self, design: Design) -> Iterator[np.ndarray]:
        """Each tree's guess for the rows of `design`."""
        own = predictions(self.members, tree_features(design))
        return map(ensembles.vote, own) if self.train.classes else own

    def so_far(self, design: Design) -> Iterator[np.ndarray]:
        """The mean of the guesses after each tree."""
        return ensembles.running_mean(self.each(design), repeat(np.ones(1)))

    @cached_property
    def _fitted(self) -> np.ndarray:
        """[tree, row]: its prediction, or the number of its class."""
        each = self.each(self.train)
        return np.array([guess.argmax(axis=0) for guess in each] if self.train.classes else list(each))

    @cached_property
    def _out_of_bag(self) -> np.ndarray:
        return np.array([member.drawn == 0 for member in self.members])

    def _distance(self, a: np.ndarray, b: np.ndarray) -> float:
        if self.train.classes:
            return scores.misclassification(a, b)
        return float(denoise(scores.rmse(a, b), self.train.y.std()))

    @property
    def n_out_of_bag(self) -> list[int]:
        """The rows that each tree never saw."""
        return self._out_of_bag.sum(axis=1).tolist()

    @property
    def disagreements(self) -> list[float]:
        """Between each tree and the next, on the training rows: an RMS difference, or a share of them."""
        return [self._distance(a, b) for a, b in pairwise(self._fitted)]

    @property
    def error(self) -> float:
        """The error of the trees one by one, on the rows that each never saw; NaN if there are none."""
        tree, row = np.nonzero(self._out_of_bag)
        return self._distance(self.train.target.x[row], self._fitted[tree, row]) if row.size else np.nan
