"""What Ensemble says at each step."""

import math
from itertools import pairwise

from ...language.messages import message, n_rows, say, say_counted, sentences
from ...language.numbers import num
from ...language.width import brief
from ...models.ensembles import SingleTrees, Trees

ERROR_NAMES = {
    "train_rmse": message("training RMSE"),
    "oob_rmse": message("out-of-bag RMSE"),
    "test_rmse": message("test RMSE"),
}


def narrate(result: Trees) -> list[str]:
    """A step for each single tree, and then one for each tree of the ensemble."""
    single, target = result.single_trees, brief(result.design.target.name)
    others = [_another_tree(target, difference) for difference in single.disagreements]
    return [sentences(_first_tree(single), *result.notes), *others, *_each_tree(result)]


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


def _each_tree(result: Trees) -> list[str]:
    error = result.main_error
    name = say(ERROR_NAMES[error.name])
    changes = pairwise([math.nan, *error])
    said = [
        sentences(_growth(result, number), _effect(name, before, now))
        for number, (before, now) in enumerate(changes, 1)
    ]
    opening = say("Now boosting, which starts from the mean.") if result.boosted else say("Now the ensemble.")
    said[0] = sentences(opening, said[0])
    if len(error) > 1 and error.notna().all():
        said[-1] = _closing(result, name)
    return said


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
