"""What Ensemble says at each step."""

import math
from collections.abc import Sequence
from itertools import pairwise

from ...language.messages import message, n_rows, say, say_counted, sentences
from ...language.numbers import num
from ...language.width import brief
from ...models.ensemble_paths import Observation
from ...models.ensembles import SINGLE_TREES, SingleTrees, Trees
from .observation import target_format

ERROR_NAMES = {
    "train_rmse": message("training RMSE"),
    "oob_rmse": message("out-of-bag RMSE"),
    "test_rmse": message("test RMSE"),
}


def narrate(result: Trees, observations: Sequence[Observation]) -> list[list[str]]:
    """For each observation: a step for each single tree, and then one for each tree of the ensemble."""
    single, target = result.single_trees, brief(result.design.target.name)
    others = [_another_tree(target, difference) for difference in single.disagreements]
    grown, write = [_first_tree(single), *others], target_format(result)

    def steps(observation: Observation) -> list[str]:
        alone = zip(grown, observation.each[:SINGLE_TREES].tolist(), strict=True)
        first, *rest = (sentences(tree, _predicts(write(own))) for tree, own in alone)
        return [sentences(first, *result.notes), *rest, *_each_tree(result, observation)]

    return [steps(observation) for observation in observations]


def _predicts(own: str) -> str:
    return say("This tree predicts {own} for the observation.", own=own)


def _first_tree(single: SingleTrees) -> str:
    rows, unseen = n_rows(single.train.n), single.n_out_of_bag[0]
    if unseen:
        return say(
            "First, one tree alone, grown on {rows} drawn with replacement: some come twice or more, and "
            "{unseen:,} never.",
            rows=rows,
            unseen=unseen,
        )
    return say(
        "First, one tree alone, grown on {rows} drawn with replacement: this time, each happens to come "
        "once.",
        rows=rows,
    )


def _another_tree(target: str, difference: float) -> str:
    if difference == 0:
        return say(
            "Another sample of the same data grows a tree that predicts the same {target} for every row.",
            target=target,
        )
    return say(
        "Another sample of the same data grows a different tree: its {target} is typically {difference} away "
        "from the last tree's.",
        target=target,
        difference=num(difference, 3),
    )


def _each_tree(result: Trees, observation: Observation) -> list[str]:
    error, write = result.main_error, target_format(result)
    name = say(ERROR_NAMES[error.name])
    own, together = (
        [write(value) for value in values[SINGLE_TREES:].tolist()]
        for values in (observation.each, observation.so_far)
    )
    said = [
        sentences(_growth(result, k + 1), _answer(result, k + 1, own[k], together[k]), _effect(name, *change))
        for k, change in enumerate(pairwise([math.nan, *error]))
    ]
    opening = say("Now boosting, which starts from the mean.") if result.boosted else say("Now the ensemble.")
    said[0] = sentences(opening, said[0])
    if len(error) > 1 and error.notna().all():
        verdict = say("Together, the trees predict {value} for the observation.", value=together[-1])
        said[-1] = sentences(_closing(result, name), verdict)
    return said


def _answer(result: Trees, number: int, own: str, together: str) -> str:
    if result.boosted:
        return say(
            "It predicts a residual of {own} for the observation, whose prediction is now {together}.",
            own=own,
            together=together,
        )
    if number == 1:
        return _predicts(own)
    return say(
        "It predicts {own} for the observation, and the trees' mean is now {together}.",
        own=own,
        together=together,
    )


def _growth(result: Trees, number: int) -> str:
    features = len(result.design.features)
    if result.rate is not None:
        return say(
            "Tree {number} is fitted to the residuals so far, and {rate} of it is added.",
            number=number,
            rate=num(result.rate),
        )
    if result.mtry != features:
        return say(
            "Tree {number} grows on its own sample, offered {mtry} of the {features} at each split, and "
            "joins the average.",
            number=number,
            mtry=result.mtry,
            features=say_counted("{n} feature", "{n} features", features),
        )
    return say("Tree {number} grows on its own sample and joins the average.", number=number)


def _effect(name: str, before: float, now: float) -> str:
    if math.isnan(now):
        return say("No row is out of bag yet.")
    if math.isnan(before) or num(now) == num(before):
        return say("The {error} is {now}.", error=name, now=num(now))
    if now < before:
        return say("The {error} falls from {before} to {now}.", error=name, before=num(before), now=num(now))
    return say("The {error} rises from {before} to {now}.", error=name, before=num(before), now=num(now))


def _closing(result: Trees, name: str) -> str:
    error, best = result.main_error, result.overfitted_after
    if best is not None:
        return say(
            "Tree {number} is the last, and the {error} ends at {now}; it was lowest, {lowest}, at "
            "tree {best}.",
            number=len(error),
            error=name,
            now=num(error.iloc[-1]),
            lowest=num(error.loc[best]),
            best=best,
        )
    return say(
        "Tree {number} is the last, and the {error} ends at {now}; with one tree it was {first}.",
        number=len(error),
        error=name,
        now=num(error.iloc[-1]),
        first=num(error.iloc[0]),
    )
