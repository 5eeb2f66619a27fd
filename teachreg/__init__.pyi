# Written by scripts/make_stub.py.
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from teachreg.classroom.choice import multiple_choice as multiple_choice
from teachreg.classroom.choice import single_choice as single_choice
from teachreg.classroom.exercise import exercise as exercise
from teachreg.classroom.exercises import exercises as exercises
from teachreg.classroom.listing import source as source
from teachreg.classroom.worksheet import Worksheet as Worksheet
from teachreg.data import datasets as datasets
from teachreg.data.choose import choose as choose
from teachreg.data.options import Frame
from teachreg.data.read import read_table as read_table
from teachreg.languages import set_language as set_language
from teachreg.models.anova import anova as anova
from teachreg.models.bootstrap import Bootstrap
from teachreg.models.correlations import correlations as correlations
from teachreg.models.crossval import MetricOption, Order, Validation
from teachreg.models.curve import plot_curve as plot_curve
from teachreg.models.descent import Descent
from teachreg.models.ensemble_result import Trees
from teachreg.models.flexible_inputs import FoldsOption, Kind
from teachreg.models.linear import LinearModel
from teachreg.models.logistic import LogisticModel
from teachreg.models.normal import NormalSolution
from teachreg.models.sampling import Source
from teachreg.models.selection import Selection
from teachreg.models.shrinkage import Penalty, ShrunkModel
from teachreg.models.tree import DecisionTree
from teachreg.widgets.bias_variance.widget import BiasVariance as _BiasVariance
from teachreg.widgets.crossval.widget import CrossValidation as _CrossValidation
from teachreg.widgets.descent.widget import GradientDescent as _GradientDescent
from teachreg.widgets.descent.widget import OwnGradient
from teachreg.widgets.ensemble.widget import Ensemble as _Ensemble
from teachreg.widgets.ensemble.widget import MethodOption, pd
from teachreg.widgets.growth.widget import Row
from teachreg.widgets.growth.widget import TreeGrowth as _TreeGrowth
from teachreg.widgets.line.widget import FitLine as _FitLine
from teachreg.widgets.logistic.widget import Logistic as _Logistic
from teachreg.widgets.normal.widget import Extra
from teachreg.widgets.normal.widget import NormalEquation as _NormalEquation
from teachreg.widgets.pruning.widget import TreePruning as _TreePruning
from teachreg.widgets.sampling.widget import Sampling as _Sampling
from teachreg.widgets.shrinkage.widget import Method
from teachreg.widgets.shrinkage.widget import Shrinkage as _Shrinkage
from teachreg.widgets.stepwise.widget import Score
from teachreg.widgets.stepwise.widget import Stepwise as _Stepwise

class BiasVariance(_BiasVariance):
    """Step through ever more flexible models, and watch their errors on training and held-out rows.

    `model` is "polynomial", "spline" (natural, as in ns) or "tree". Its degree, df or depth runs from 0 to
    `up_to`. Each step shows the fit and its refits on resamples of the rows; `result.errors` has the numbers.
    The curve runs along `feature`, by default the one that correlates most with the target. Only that one
    is bent, but a tree splits on all of them.

    For simulated data, `truth` is the function that made it: it takes an array for each of the formula's
    columns. The refits then get new noise on the same rows, and the error is split into bias², variance and
    noise. `noise` is that noise's standard deviation; by default it is measured from the data.
    `quiz=True` asks, before each step, whether the error will fall."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        model: Kind = "polynomial",
        *,
        up_to: int | None = None,
        feature: str | None = None,
        truth: Callable[..., Any] | None = None,
        noise: float | None = None,
        folds: FoldsOption = 10,
        seed: int = 0,
        step: int = 0,
        controls: Sequence[str] | None = None,
        quiz: bool = False,
    ) -> None: ...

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
    `observation`, a dict or a row of a frame, is followed through the trees; None in it is a gap.
    With a target of classes, the trees vote. Tabs show the features' importance and partial dependence."""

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

class Logistic(_Logistic):
    """Step through gradient descent on the log loss. At the last step, drag the `threshold`.

    `alpha`, `steps`, `start` and `standardize` are as in `gradient_descent`. `result` is the descent, and
    `result.model` is the fit of `logistic_regression`, which the last step shows.

    `gradient(X, y, theta)` is the student's own gradient, whose path is drawn beside the right one and kept
    as `yours`. `quiz=True` asks where θ lands before each of the first steps."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        alpha: float = 1.0,
        steps: int = 100,
        start: ArrayLike | None = None,
        standardize: bool = True,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        threshold: float = 0.5,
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

class Sampling(_Sampling):
    """Treat the data as a population, draw samples of `n` rows from it, and follow one coefficient, `term`.

    `method="bootstrap"` resamples one sample of n rows instead: by default, all the rows.
    `level` is that of the intervals. `quiz=True` asks what the samples will show."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        *,
        n: int | None = None,
        method: Source = "population",
        term: str | None = None,
        samples: int = 100,
        level: float = 0.95,
        seed: int = 0,
        step: int = 0,
        controls: Sequence[str] | None = None,
        quiz: bool = False,
    ) -> None: ...

class Shrinkage(_Shrinkage):
    """Step through the penalty λ of `method="lasso"` or `"ridge"`, from small to large.

    `folds` and `seed` are those of `lasso` and `ridge`. `result` is the model that cross-validation chooses,
    and `model` is the one on screen. `quiz=True` asks what a larger λ will do before showing it."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        method: Method = "lasso",
        folds: FoldsOption = 10,
        seed: int = 0,
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
        quiz: bool = False,
    ) -> None: ...

class Stepwise(_Stepwise):
    """Step through stepwise selection. It takes the options of `stepwise`.

    With `direction="exhaustive"`, each step shows the best model of one size beside forward selection's.
    `score(sse, sst, n, p)` is the student's own version of the criterion, shown beside the right one; the
    selection that it leads to is `yours`. `quiz=True` asks for each round's choice before showing it."""

    def __init__(
        self,
        formula: str,
        data: Frame,
        direction: Literal["backward", "forward", "both", "exhaustive"] = "backward",
        criterion: Literal["adj_r2", "aic", "bic", "cp"] = "adj_r2",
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
    """Average deep trees, each grown on a bootstrap sample of the rows. For classes, the trees vote.

    `minsplit` is 5, or a thousandth of the rows if that is more. For classes it is 2, or above 20,000 rows a
    2,000th of them. `test` is a frame of other rows, or the share of these rows to hold out, on which the
    error is measured after each tree."""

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

    For classes it lowers the log loss: a residual is 1 or 0, less the class's probability so far.
    `minsplit` is 20, or a third of the rows if that is less. Only the choice of a `test` share is random."""

def bootstrap(
    formula: str,
    data: Frame,
    samples: int = 1000,
    seed: int = 0,
) -> Bootstrap:
    """Fit a linear model to many resamples of the rows, each drawn with replacement."""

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
    default), "log_loss" or "auc". With one of these, a target of 0 and 1 counts as classes.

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

def lasso(
    formula: str,
    data: Frame,
    penalty: Penalty = None,
    folds: FoldsOption = 10,
    seed: int = 0,
) -> ShrunkModel:
    """Minimise SSE / 2n + λ Σ|β| on standardised features, as R's `glmnet` does.

    `penalty` is λ. Without it, cross-validation chooses the largest λ whose error is within one standard
    error of the lowest; "min" chooses the lowest. `folds` is a number, "loo" or a label for each row."""

def linear_regression(
    formula: str,
    data: Frame,
) -> LinearModel:
    """Fit by least squares, with the numbers of R's `lm(formula, data)`."""

def logistic_regression(
    formula: str,
    data: Frame,
) -> LogisticModel:
    """Fit the probability of a class, with the numbers of R's `glm(formula, binomial, data)`.

    The target holds two classes. As in R, the model gives the log-odds of the second: 1, True, the later
    category, or the text that comes later in the alphabet."""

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
    """Bagging in which each split may use only `mtry` features drawn at random.

    By default that is a third of them or, for classes, the square root of their number."""

def ridge(
    formula: str,
    data: Frame,
    penalty: Penalty = None,
    folds: FoldsOption = 10,
    seed: int = 0,
) -> ShrunkModel:
    """Minimise SSE / 2n + (λ / sd(y)) Σβ² / 2 on standardised features, as R's `glmnet(alpha = 0)` does.

    `penalty` is λ. Without it, cross-validation chooses the largest λ whose error is within one standard
    error of the lowest; "min" chooses the lowest. `folds` is a number, "loo" or a label for each row."""

def stepwise(
    formula: str,
    data: Frame,
    direction: Literal["backward", "forward", "both", "exhaustive"] = "backward",
    criterion: Literal["adj_r2", "aic", "bic", "cp"] = "adj_r2",
    test: Frame | None = None,
    choices: Sequence[str] = (),
) -> Selection:
    """Add or drop the term that most improves `criterion` ("adj_r2", "aic", "bic" or "cp"), until none does.

    "forward" starts with no terms; "backward" and "both" start with all. "exhaustive" tries every subset of
    up to 20 terms, as R's `leaps` does. `test` is a frame of other rows on which each round's model is
    scored. `choices` names the terms to move first, in place of the best ones."""
