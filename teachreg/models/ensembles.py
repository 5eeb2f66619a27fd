"""bagging, random_forest and boosting, for a number or for classes."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real

from ..algorithms import ensembles
from ..algorithms.crossval import shuffled_folds
from ..algorithms.tree import Rules
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design
from ..data.options import Inputs, takes
from ..errors import InputError
from ..language.messages import message, n_rows, say
from .ensemble_members import deep_rules, ensemble_rules, ensemble_target, grown
from .ensemble_result import MethodOption, Trees
from .tree_inputs import tree_design, tree_features, tree_rules

MAX_TREES = 2_000
MAX_TREE_ROWS = 100_000_000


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
def bagging(options: BaggingOptions) -> Trees:
    """Average deep trees, each grown on a bootstrap sample of the rows. For classes, the trees vote.

    `minsplit` is 5, or a thousandth of the rows if that is more. For classes it is 2, or above 20,000 rows a
    2,000th of them. `test` is a frame of other rows, or the share of these rows to hold out, on which the
    error is measured after each tree.
    """
    return fit_bagging(tree_design(options), options)


@takes(ForestOptions)
def random_forest(options: ForestOptions) -> Trees:
    """Bagging in which each split may use only `mtry` features drawn at random.

    By default that is a third of them or, for classes, the square root of their number.
    """
    return fit_forest(tree_design(options), options)


@takes(BoostingOptions)
def boosting(options: BoostingOptions) -> Trees:
    """Add up small trees, each fitted to the residuals so far and shrunk by `rate`.

    For classes it lowers the log loss: a residual is 1 or 0, less the class's probability so far.
    `minsplit` is 20, or a third of the rows if that is less. Only the choice of a `test` share is random.
    """
    return fit_boosting(tree_design(options), options)


def fit_bagging(design: Design, options: BaggingOptions) -> Trees:
    return _averaged("bagging", design, options, len(design.features))


def fit_forest(design: Design, options: ForestOptions) -> Trees:
    features = len(design.features)
    usual = math.isqrt(features) if design.classes else features // 3  # as in randomForest
    mtry = max(1, usual) if options.mtry is None else options.mtry
    return _averaged("random_forest", design, options, mtry)


def _averaged(method: MethodOption, design: Design, options: BaggingOptions, mtry: int) -> Trees:
    trees, seed = _trees_and_seed(design, options)
    train, test = _train_and_test(design, options.test, seed)
    Y, features = ensemble_target(train), tree_features(train)
    rules = _given_rules(deep_rules(train), options, train, minbucket=1)
    mtry = checks.whole("mtry", mtry, 1, len(design.features))
    members = grown(ensembles.forest(features, Y, trees, mtry, rules, seed), trees)
    return Trees(design, method, rules, members, train, test, seed, mtry=mtry)


def fit_boosting(design: Design, options: BoostingOptions) -> Trees:
    trees, seed = _trees_and_seed(design, options)
    train, test = _train_and_test(design, options.test, seed)
    Y, features = ensemble_target(train), tree_features(train)
    rate = checks.positive("rate", options.rate, 1)
    usual = tree_rules(0, min(20, max(2, train.n // 3)), None, BoostingOptions.maxdepth)
    rules = _given_rules(usual, options, train, minbucket=None)
    if design.classes:
        growing = ensembles.boost_classes(features, Y, trees, rate, rules)
    else:
        growing = ensembles.boost(features, Y[0], trees, rate, rules)
    return Trees(design, "boosting", rules, grown(growing, trees), train, test, seed, rate=rate)


def with_single_trees_of(result: Trees, maxdepth: int | None) -> Trees:
    """The same members, compared with the single trees of an ensemble of another depth."""
    rules, depth = result.rules, Rules.maxdepth if maxdepth is None else maxdepth
    return replace(result, rules=ensemble_rules(rules.minsplit, rules.minbucket, depth))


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
    return ensemble_rules(minsplit, minbucket, maxdepth)
