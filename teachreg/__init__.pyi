# Written by scripts/make_stub.py.
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from teachreg.classroom.exercise import exercise as exercise
from teachreg.classroom.exercises import exercises as exercises
from teachreg.classroom.listing import source as source
from teachreg.classroom.worksheet import Worksheet as Worksheet
from teachreg.data import datasets as datasets
from teachreg.data.choose import choose as choose
from teachreg.data.options import Frame
from teachreg.data.read import read_table as read_table
from teachreg.models.correlations import correlations as correlations
from teachreg.models.crossval import FoldsOption, MetricOption, Order, Validation
from teachreg.models.descent import Descent
from teachreg.models.ensembles import Trees
from teachreg.models.linear import LinearModel
from teachreg.models.normal import NormalSolution
from teachreg.models.stepwise import Selection
from teachreg.models.tree import DecisionTree
from teachreg.widgets.crossval.widget import CrossValidation as _CrossValidation
from teachreg.widgets.descent.widget import GradientDescent as _GradientDescent
from teachreg.widgets.descent.widget import OwnGradient
from teachreg.widgets.ensemble.widget import Ensemble as _Ensemble
from teachreg.widgets.ensemble.widget import MethodOption, pd
from teachreg.widgets.growth.widget import Row
from teachreg.widgets.growth.widget import TreeGrowth as _TreeGrowth
from teachreg.widgets.line.widget import FitLine as _FitLine
from teachreg.widgets.normal.widget import Extra
from teachreg.widgets.normal.widget import NormalEquation as _NormalEquation
from teachreg.widgets.pruning.widget import TreePruning as _TreePruning
from teachreg.widgets.stepwise.widget import Score
from teachreg.widgets.stepwise.widget import Stepwise as _Stepwise

class CrossValidation(_CrossValidation):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        models: Mapping[str, Any] | None = None,
        folds: FoldsOption = 10,
        seed: int = 0,
        order: Order = "shuffled",
        *,
        metric: MetricOption | None = None,
        groups: str | ArrayLike | None = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None: ...

class Ensemble(_Ensemble):
    """Add trees one at a time. `method` is "bagging", "random_forest" or "boosting", whose options it takes.

    Boosting has no out-of-bag rows, so unless `test` says otherwise it holds out a quarter of the rows.
    `observation`, a dict or a row of a frame, is followed through the trees; None in it is a gap."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        method: MethodOption = "random_forest",
        trees: int = 100,
        seed: int = 0,
        *,
        minsplit: int | None = None,
        maxdepth: int | None = None,
        test: Frame | float | None = None,
        rate: float = 0.1,
        mtry: int | None = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
        observation: Mapping[str, Any] | pd.Series | None = None,
    ) -> None: ...

class FitLine(_FitLine):
    """Fit a line to one numeric feature, with its residuals, SSE, RMSE and R².

    `moved` maps a row's position to a new (x, y), to see what an outlier does; the data is not changed.
    `line` is the (intercept, slope) that the student last dragged to."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        moved: Mapping[int, tuple[float, float]] | None = None,
    ) -> None: ...

class GradientDescent(_GradientDescent):
    """Step through gradient descent. It takes the options of `gradient_descent`.

    `gradient(X, y, theta)` is the student's own gradient, whose path is drawn beside the right one and kept
    as `yours`. `quiz=True` asks where θ lands before each of the first steps."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        alpha: float = 0.1,
        steps: int = 200,
        start: ArrayLike | None = None,
        standardize: bool = True,
        batch_size: int | None = None,
        seed: int = 0,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        gradient: OwnGradient | None = None,
        quiz: bool = False,
    ) -> None: ...

class NormalEquation(_NormalEquation):
    """Work the normal equation step by step. `extra` adds a "copy" or a "near copy" of the last column."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        extra: Extra = None,
    ) -> None: ...

class Stepwise(_Stepwise):
    """Step through stepwise selection. It takes the options of `stepwise`.

    `score(sse, sst, n, p)` is the student's own version of the criterion, shown beside the right one; the
    selection that it leads to is `yours`. `quiz=True` asks for each round's choice before showing it."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        direction: Literal["backward", "forward", "both"] = "backward",
        criterion: Literal["adj_r2", "aic", "bic"] = "adj_r2",
        test: Frame | None = None,
        choices: Sequence[str] = (),
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        score: Score | None = None,
        quiz: bool = False,
    ) -> None: ...

class TreeGrowth(_TreeGrowth):
    """Watch a tree grow node by node. It takes the options of `decision_tree`.

    `observation`, a dict or a row of a frame, lights its path to a prediction; None in it is a gap.
    `quiz=True` asks for each split's feature and threshold before showing it."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        cp: float = 0.01,
        minsplit: int | None = None,
        minbucket: int | None = None,
        maxdepth: int = 30,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        observation: Row | None = None,
        quiz: bool = False,
    ) -> None: ...

class TreePruning(_TreePruning):
    """Prune a tree from its full size to its root. It takes the options of `decision_tree`.

    `result` is the tree grown at `cp`, with cross-validated errors; `pruned` is the tree on screen."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        cp: float = 0.01,
        minsplit: int | None = None,
        minbucket: int | None = None,
        maxdepth: int = 30,
        folds: FoldsOption | None = None,
        seed: int = 0,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None: ...

def bagging(
    formula: str,
    data: Frame,
    trees: int = 100,
    seed: int = 0,
    *,
    minsplit: int | None = None,
    maxdepth: int | None = 30,
    test: Frame | float | None = None,
) -> Trees:
    """Average deep trees, each grown on a bootstrap sample of the rows.

    `minsplit` is 5, or a thousandth of the rows if that is more. `test` is a frame of other rows, or the
    share of these rows to hold out, on which the error is measured after each tree."""

def boosting(
    formula: str,
    data: Frame,
    trees: int = 100,
    seed: int = 0,
    *,
    minsplit: int | None = None,
    maxdepth: int | None = 4,
    test: Frame | float | None = None,
    rate: float = 0.1,
) -> Trees:
    """Add up small trees, each fitted to the residuals so far and shrunk by `rate`.

    `minsplit` is 20, or a third of the rows if that is less. Only the choice of a `test` share is random."""

def cross_validate(
    formula: str,
    data: Frame,
    models: Mapping[str, Any] | None = None,
    folds: FoldsOption = 10,
    seed: int = 0,
    order: Order = "shuffled",
    *,
    metric: MetricOption | None = None,
    groups: str | ArrayLike | None = None,
) -> Validation:
    """Hold out each fold in turn, fit every model to the rest, and score it on the rows held out.

    A model is a function `(formula, data)` that returns something with `.predict(frame)`, or a scikit-learn
    estimator; the default is a linear model and a tree. `folds` is a number, "loo" (leave one out) or a
    label for each row. `order` is "shuffled", "blocks" (runs of neighbouring rows) or "time" (train only on
    earlier folds). `groups`, a column's name or a label for each row, keeps each group in one fold.

    `metric` is "nmse" (the default), "nmse_by_fold", "mse", "rmse" or "mae"; for classes it is "error" (the
    default), "log_loss" or "auc".

    A row that lacks any of the formula's columns is left out for every model, even for a tree."""

def decision_tree(
    formula: str,
    data: Frame,
    cp: float = 0.01,
    minsplit: int | None = None,
    minbucket: int | None = None,
    maxdepth: int = 30,
    folds: FoldsOption | None = None,
    seed: int = 0,
) -> DecisionTree:
    """Grow and prune a tree as `rpart` does. A target that is not a number gives a classification tree.

    A node is split only if it has `minsplit` rows (20) and each child gets `minbucket` (7); given one, the
    other follows at three to one. A branch stays if it removes more than `cp` of the root's error a split.
    `folds` (a number, or a label a row) adds cross-validated errors to `cp_table`. A row that lacks a
    split's feature is sent by surrogate splits."""

def gradient_descent(
    formula: str,
    data: Frame,
    alpha: float = 0.1,
    steps: int = 200,
    start: ArrayLike | None = None,
    standardize: bool = True,
    batch_size: int | None = None,
    seed: int = 0,
) -> Descent:
    """Minimise J(θ) = Σ(h − y)² / 2m by `steps` steps of size `alpha`.

    θ starts at `start`, or at zero. With `standardize`, θ belongs to features scaled to mean 0 and
    standard deviation 1, while `coef` is always in the data's units. `batch_size` rows are used a step:
    None is batch descent and 1 is stochastic."""

def linear_regression(
    formula: str,
    data: Frame,
) -> LinearModel:
    """Fit by least squares, with the numbers of R's `lm(formula, data)`."""

def normal_equation(
    formula: str,
    data: Frame,
) -> NormalSolution:
    """Solve XᵀX θ = Xᵀy as the textbook does, beside the answer by QR."""

def random_forest(
    formula: str,
    data: Frame,
    trees: int = 100,
    seed: int = 0,
    *,
    minsplit: int | None = None,
    maxdepth: int | None = 30,
    test: Frame | float | None = None,
    mtry: int | None = None,
) -> Trees:
    """Bagging in which each split may use only `mtry` features drawn at random: by default a third."""

def stepwise(
    formula: str,
    data: Frame,
    direction: Literal["backward", "forward", "both"] = "backward",
    criterion: Literal["adj_r2", "aic", "bic"] = "adj_r2",
    test: Frame | None = None,
    choices: Sequence[str] = (),
) -> Selection:
    """Add or drop the term that most improves `criterion` ("adj_r2", "aic" or "bic"), until none does.

    "forward" starts with no terms; "backward" and "both" start with all. `test` is a frame of other rows on
    which each round's model is scored. `choices` names the terms to move first, in place of the best ones."""
