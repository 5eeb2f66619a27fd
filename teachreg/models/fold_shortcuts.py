"""Cross-validate our own linear model and tree on the checked numbers, which no fold reads again."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ..algorithms.crossval import hold_out
from ..algorithms.tree import Rules
from ..data.design import Design
from ..numerics.members import side_by_side
from ..numerics.nodes import LEAF, Tree
from .fold_rows import Tested
from .folds import Folds
from .learners import Learner, least_squares_on
from .linear import linear_regression
from .tree import decision_tree, fit_tree, leaf_means, pruned_trees
from .tree_inputs import tree_features


class Shortcut:
    def __init__(self, model: Learner, design: Design, folds: Folds, probabilities: bool) -> None:
        self.model, self.design, self.folds, self.probabilities = model, design, folds, probabilities
        self._batch = lru_cache(1)(self._batch_of_trees)

    def serves(self, train: np.ndarray) -> bool:
        """Whether these rows would be coded just as all of them were. A transform may learn from its rows."""
        design = self.design
        return (
            (self.model is linear_regression or self.model is decision_tree)
            and all(variable.is_column for variable in design.values)
            and all(
                len(np.unique(feature.x[train])) == len(feature.levels)
                for feature in (design.target, *design.features)
                if feature.levels
            )
        )

    def predict(self, k: int, train: np.ndarray, test: np.ndarray) -> Tested:
        """Fit the model to the training rows of fold k, and ask it about the test rows."""
        guess = self._line(train) if self.model is linear_regression else partial(self._by_tree, k, train)
        unseen = np.zeros(test.sum(), bool)
        return Tested(guess(self.design.rows(test)), unseen, lambda frame: guess(self.design.new(frame)))

    def _line(self, train: np.ndarray) -> Callable[[Design], np.ndarray]:
        fit = least_squares_on(self.design.rows(train), self.design).fit
        return lambda rows: rows.times(fit.theta, fit.columns)

    def _by_tree(self, k: int, train: np.ndarray, rows: Design) -> np.ndarray:
        batch, place = divmod(k - self.folds.tested.start, side_by_side(self.design.n))
        tree = self._batch(batch)[place]
        ends = tree.ends(tree_features(rows), np.arange(rows.n), otherwise=None)
        if (tree.feature[ends] != LEAF).any():  # a node never met a row's category, so it needs surrogates
            alone = fit_tree(self.design.rows(train), Rules())
            tree, ends = alone.tree, alone.ends(rows)
        if not self.design.classes:
            return leaf_means(tree)[ends]
        shares = tree.mean[ends]
        return shares if self.probabilities else np.eye(shares.shape[1])[shares.argmax(axis=1)]

    def _batch_of_trees(self, batch: int) -> list[Tree]:
        size, turns = side_by_side(self.design.n), hold_out(self.folds.fold, self.folds.past_only)
        samples = [np.flatnonzero(train) for _, train, _ in islice(turns, batch * size, (batch + 1) * size)]
        return pruned_trees(self.design, samples, Rules())
