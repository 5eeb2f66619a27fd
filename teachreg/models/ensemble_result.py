"""A fitted ensemble: its predictions, its errors, and what each feature does in it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, repeat
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ..algorithms import ensembles, scores
from ..algorithms.tree import Rules
from ..data.columns import Frame
from ..data.design import Design
from ..errors import InputError
from ..language.messages import clauses, commas, message, say, say_counted
from ..language.numbers import num
from ..numerics.members import Member, gains, predictions, predictions_along
from .ensemble_grid import GRID_POINTS, Effect, Effects, feature_number, grid_index, grid_of, some_rows
from .ensemble_members import (
    ScoreTree,
    SingleTrees,
    as_decision_tree,
    deep_rules,
    ensemble_target,
    error_of,
    winners,
)
from .result import Result, copied_property, denoise, progress
from .tree import DecisionTree
from .tree_importance import ranked
from .tree_inputs import tree_features

OVERFITTED = 0.99  # boosting has gone too far when its lowest error is below this share of its last
GUESSES_AT_ONCE = 1_000_000  # rows × values × classes, in partial dependence
LEADING_FEATURES = 8  # whose effects are drawn
EFFECT_POINTS, EFFECT_ROWS, EFFECT_WALKS = 26, 500, 40_000  # the last is rows × trees

MethodOption: TypeAlias = Literal["bagging", "random_forest", "boosting"]
METHODS: dict[MethodOption, str] = {
    "bagging": message("Bagging"),
    "random_forest": message("Random forest"),
    "boosting": message("Boosting"),
}
ROWS_SCORED = {
    "train": message("{error} training"),
    "oob": message("{error} out-of-bag"),
    "test": message("{error} test"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Trees(Result):
    """Its guesses are a number for each row or, for classes, an array [class, row] of probabilities."""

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
        """The prediction of a number before any tree: the mean of the training rows."""
        return float(self.train.y.mean())

    @cached_property
    def class_shares(self) -> np.ndarray:
        """Each class's probability before any tree: its share of the training rows."""
        return ensemble_target(self.train).mean(axis=1)

    @copied_property
    def trees(self) -> Sequence[DecisionTree | ScoreTree]:
        """Each tree by itself. Boosting's trees predict residuals, or changes in the classes' scores."""
        alone = (member.table.branch(member.root) for member in self.members)
        if self.boosted and self.design.classes:
            return [ScoreTree(self.train, self.rules, tree) for tree in alone]
        return [as_decision_tree(tree, self.train, self.rules) for tree in alone]

    def each(self, design: Design) -> Iterator[np.ndarray]:
        """Each tree's own prediction for the rows of `design`; for classes, its vote or its correction."""
        return self._said(predictions(self.members, tree_features(design)))

    def _said(self, in_leaves: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        return map(ensembles.vote, in_leaves) if self.design.classes and not self.boosted else in_leaves

    def so_far(self, design: Design) -> Iterator[np.ndarray]:
        """The combined guess after each tree."""
        return self.combined(self.each(design))

    def combined(self, each: Iterator[np.ndarray], first: int = 0) -> Iterator[np.ndarray]:
        """The same, from the trees' own predictions, leaving out the guesses before number `first`."""
        if self.rate is None:
            return islice(ensembles.running_mean(each, repeat(np.ones(1))), first, None)
        if not self.design.classes:
            return islice(ensembles.running_sum(each, self.start, self.rate), first, None)
        start = ensembles.first_scores(self.class_shares[:, None])
        return map(ensembles.softmax, islice(ensembles.running_sum(each, start, self.rate), first, None))

    def in_the_end(self, each: Iterator[np.ndarray]) -> np.ndarray:
        """The guess of all the trees."""
        return deque(self.combined(each, len(self.members) - 1))[0]

    def out_of_bag(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """After each tree, the mean of the trees that never saw the row, for the chosen training rows."""
        votes = (member.drawn[rows] == 0 for member in self.members)
        return ensembles.running_mean(self.each(self.train.rows(rows)), votes)

    def residuals(self, rows: np.ndarray) -> np.ndarray:
        """What boosting fits each tree to, in the chosen training rows. For classes, in the row's own."""
        chosen = self.train.rows(rows)
        if self.design.classes:
            before = [
                self.class_shares[chosen.target.x.astype(int)],
                *of_own_class(self.so_far(chosen), chosen),
            ]
            return 1 - np.array(before[:-1])
        return chosen.target.x - np.array([np.full(chosen.n, self.start), *self.so_far(chosen)][:-1])

    @copied_property
    def errors(self) -> pd.DataFrame:
        """After each tree: `train_rmse`, `oob_rmse` (not for boosting) and, given `test`, `test_rmse`.

        For classes they are `train_error` and so on, the share of the rows that get the wrong class.
        Boosting then adds `train_log_loss` and `test_log_loss`.
        """
        scored = {"train": (self.train, self.so_far(self.train))}
        if not self.boosted:
            scored["oob"] = self.train, self.out_of_bag(np.ones(self.train.n, bool))
        if self.test is not None:
            scored["test"] = self.test, self.so_far(self.test)
        table: dict[str, list[float]] = {self.column(name): [] for name in scored}
        for name, (rows, guesses) in scored.items():
            for guess in progress(guesses, say("Scoring"), len(self.members)):
                table[self.column(name)].append(error_of(guess, rows.target.x))
                if self.boosted and self.design.classes:
                    loss = scores.log_loss(rows.target.x.astype(int), guess.T)
                    table.setdefault(f"{name}_log_loss", []).append(loss)
        index = pd.RangeIndex(1, len(self.members) + 1, name="trees")
        return denoise(pd.DataFrame(table, index), self.scale)

    def column(self, rows: str) -> str:
        """The name in `errors` of the error on "train", "oob" or "test"."""
        return f"{rows}_error" if self.design.classes else f"{rows}_rmse"

    @property
    def scale(self) -> float:
        """The size of a typical difference between two rows' targets."""
        return 1.0 if self.design.classes else float(self.train.y.std())

    @property
    def errors_by_rows(self) -> dict[str, pd.Series]:
        """The error after each tree on "train", "oob" and "test", as far as there are such rows."""
        errors = self.errors
        return {rows: errors[self.column(rows)] for rows in ROWS_SCORED if self.column(rows) in errors}

    @property
    def judged_on(self) -> str:
        """The rows to judge by: some that the trees never saw, if there are any."""
        return next(rows for rows in ("oob", "test", "train") if rows in self.errors_by_rows)

    @property
    def main_error(self) -> pd.Series:
        return self.errors_by_rows[self.judged_on]

    @property
    def overfitted_after(self) -> int | None:
        """The number of trees at which boosting's error was lowest, if it has clearly risen since."""
        error = self.main_error
        return int(error.idxmin()) if self.boosted and error.min() < OVERFITTED * error.iloc[-1] else None

    @cached_property
    def single_trees(self) -> SingleTrees:
        """Boosting's small trees are not meant to stand alone, so it is compared with full-grown ones."""
        rules = deep_rules(self.train) if self.boosted else self.rules
        return SingleTrees.grow(self.train, rules, self.seed + 1)

    def predict(self, data: Frame) -> pd.Series:
        """A number for each row, or its likeliest class. A tie goes to the first class."""
        new = self.design.new(data)
        guess = self.in_the_end(self.each(new))
        if not self.design.classes:
            return new.series(guess)
        return new.series(np.array(self.design.target.levels, object)[winners(guess)]).infer_objects()

    def predict_proba(self, data: Frame) -> pd.DataFrame:
        """A column a class: its share of the trees' votes or, in boosting, the softmax of its score."""
        if not self.design.classes:
            raise InputError(
                say(
                    "These trees predict the number {target}, so they have no class probabilities. "
                    "Use predict, or write factor({target}) for trees of classes.",
                    target=self.design.formula.target.spelt,
                )
            )
        new = self.design.new(data)
        return pd.DataFrame(self.in_the_end(self.each(new)).T, new.index, list(self.design.target.levels))

    @copied_property
    def importance(self) -> pd.Series:
        """What each feature's splits take off the deviance (for classes, n × Gini), in the average tree.

        It is measured on the training rows, so a feature with many values gains some by chance.
        """
        return ranked(gains(self.members, len(self.design.features)).mean(axis=0), self.design)

    def partial_dependence(self, feature: str, points: int = GRID_POINTS) -> pd.Series | pd.DataFrame:
        """The mean prediction when every training row is given the same value of `feature`, for each value.

        A number takes up to `points` evenly spaced values. For classes, each has a column of probabilities.
        """
        j = feature_number(self.design, feature)
        grid = grid_of(self.train.features[j], points)
        means, index = self.dependence(j, grid, self.train), grid_index(self.design.features[j], grid)
        if self.design.classes:
            return pd.DataFrame(means.T, index, list(self.design.target.levels))
        return pd.Series(means, index, name=self.design.target.name)

    def dependence(self, j: int, grid: np.ndarray, rows: Design) -> np.ndarray:
        """The mean guess for these rows, with each value of `grid` in place of feature j."""
        features, totals = tree_features(rows), []
        most = max(1, GUESSES_AT_ONCE // (len(grid) * max(1, len(self.design.classes))))
        for start in progress(range(0, rows.n, most), say("Predicting")):
            some = replace(features, X=features.X[:, start : start + most])
            guess = self.in_the_end(self._said(predictions_along(self.members, some, j, grid)))
            totals.append(guess.reshape(*guess.shape[:-1], some.n, len(grid)).sum(axis=-2))
        return denoise(np.sum(totals, axis=0) / rows.n, self.scale)

    @cached_property
    def effects(self) -> Effects:
        """The partial dependence of the leading features, on few enough rows to be quick."""
        rows = self.train.rows(some_rows(self.train.n, min(EFFECT_ROWS, EFFECT_WALKS // len(self.members))))
        curves = []
        for name in self.importance.index[:LEADING_FEATURES]:
            feature = self.train.features[j := feature_number(self.design, name)]
            if not np.isnan(feature.x).all():
                grid = grid_of(feature, EFFECT_POINTS)
                curves.append(Effect(feature, grid, self.dependence(j, grid, rows)))
        return Effects(rows.n, curves)

    def written(self, error: float, digits: int = 4) -> str:
        """An error as it is shown: an RMSE, or a percentage of the rows."""
        return f"{num(100 * error, 3)}%" if self.design.classes else num(error, digits)

    @property
    def outcome(self) -> str:
        last = {rows: error.iloc[-1] for rows, error in self.errors_by_rows.items()}
        known = {rows: self.written(error) for rows, error in last.items() if not np.isnan(error)}
        errors = commas(say(ROWS_SCORED[rows], error=error) for rows, error in known.items())
        return clauses(
            say_counted("{n} tree", "{n} trees", len(self.members)),
            say("error {errors}", errors=errors)
            if self.design.classes
            else say("RMSE {errors}", errors=errors),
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


def of_own_class(guesses: Iterable[np.ndarray], rows: Design) -> list[np.ndarray]:
    """In each guess, the probability that each row's own class gets."""
    return [guess[rows.target.x.astype(int), np.arange(rows.n)] for guess in guesses]
