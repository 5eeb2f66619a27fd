"""What every method that grows trees starts from: its rules, its features and its target."""

from dataclasses import dataclass

import numpy as np

from ..algorithms.tree import Rules
from ..data import checks
from ..data.design import Design, make_design
from ..data.options import Inputs
from ..errors import InputError
from ..language.messages import say
from ..numerics.nodes import Features

MAX_CLASSES = 20
MAX_SUBSET_LEVELS = 14  # with three classes or more, every subset of a feature's categories is tried
SPLIT_PER_BUCKET = 3  # rpart's ratio of minsplit to minbucket


@dataclass(frozen=True, eq=False)
class GrowthRules(Inputs):
    cp: float = Rules.cp
    minsplit: int | None = None
    minbucket: int | None = None
    maxdepth: int = Rules.maxdepth

    def rules(self) -> Rules:
        return tree_rules(self.cp, self.minsplit, self.minbucket, self.maxdepth)


def tree_rules(cp: float, minsplit: int | None, minbucket: int | None, maxdepth: int | None) -> Rules:
    """Given only one of minsplit and minbucket, the other follows from it."""
    if minbucket is not None:
        minbucket = checks.whole("minbucket", minbucket, 1)
    if minsplit is None:
        minsplit = Rules.minsplit if minbucket is None else SPLIT_PER_BUCKET * minbucket
    minsplit = checks.whole("minsplit", minsplit, 1)
    if minbucket is None:
        minbucket = max(1, round(minsplit / SPLIT_PER_BUCKET))
    depth = checks.whole("maxdepth", maxdepth, 0, Rules.maxdepth)
    return Rules(checks.number("cp", cp, 0, 1), minsplit, minbucket, depth)


def tree_design(inputs: Inputs) -> Design:
    """Like rpart, a tree leaves out only the rows that lack the target or every feature."""
    return make_design(inputs.formula, inputs.data, keep_gaps=True)


def tree_features(design: Design) -> Features:
    if not design.features:
        raise InputError(say("A tree needs a feature to split on. Name one after the ~."))
    if any(len(term) > 1 for term in design.formula.terms):
        raise InputError(
            say("A tree finds interactions by itself. Join its features with + rather than * or :.")
        )
    levels = [0 if feature.ordered else len(feature.levels) for feature in design.features]
    return Features(np.array([feature.x for feature in design.features]), np.array(levels))


def tree_target(design: Design) -> np.ndarray:
    """The target as one row of numbers, or a 0/1 row for each class."""
    classes, target = len(design.classes), design.target
    if not classes:
        return target.x[None]
    if classes == 1:
        text = say(
            "Every row has the class {label!r}. Use rows from two classes or more.", label=design.classes[0]
        )
        raise InputError(text)
    if classes > MAX_CLASSES:
        raise InputError(
            say(
                "{name!r} has {count:,} classes, which is over the limit of {limit}. Group the rare ones.",
                name=target.name,
                count=classes,
                limit=MAX_CLASSES,
            )
        )
    for feature in design.features:
        if classes > 2 and not feature.ordered and len(feature.levels) > MAX_SUBSET_LEVELS:
            raise InputError(
                say(
                    "{name!r} has {count:,} categories, which is over the limit of {limit} for a tree with "
                    "three classes or more. Group the rare ones.",
                    name=feature.name,
                    count=len(feature.levels),
                    limit=MAX_SUBSET_LEVELS,
                )
            )
    return (np.arange(classes)[:, None] == target.x).astype(float)
