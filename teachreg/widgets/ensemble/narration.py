"""What Ensemble says at each step."""

import math
from collections.abc import Sequence
from itertools import pairwise

from ...language.messages import message, n_rows, say, say_counted, sentences
from ...language.numbers import num
from ...language.width import brief
from ...models.ensemble_members import SINGLE_TREES, SingleTrees
from ...models.ensemble_paths import Lead, Observation, leads
from ...models.ensemble_result import Trees
from .key import probability
from .observation import target_format

ERROR_NAMES = {
    "train_rmse": message("training RMSE"),
    "oob_rmse": message("out-of-bag RMSE"),
    "test_rmse": message("test RMSE"),
    "train_error": message("training error"),
    "oob_error": message("out-of-bag error"),
    "test_error": message("test error"),
}


def narrate(result: Trees, observations: Sequence[Observation]) -> list[list[str]]:
    """For each observation: a step for each single tree, and then one for each tree of the ensemble."""
    single, about = result.single_trees, _about_its_class if result.design.classes else _about_its_number
    grown = [_first_tree(single), *(_another_tree(result, difference) for difference in single.disagreements)]

    def steps(observation: Observation) -> list[str]:
        answers, verdict = about(result, observation)
        first, *rest = map(sentences, grown, answers)
        return [sentences(first, *result.notes), *rest, *_each_tree(result, answers[SINGLE_TREES:], verdict)]

    return [steps(observation) for observation in observations]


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


def _another_tree(result: Trees, difference: float) -> str:
    target = brief(result.design.target.name)
    if difference == 0:
        return say(
            "Another sample of the same data grows a tree that predicts the same {target} for every row.",
            target=target,
        )
    if result.design.classes:
        return say(
            "Another sample of the same data grows a different tree: it disagrees with the last tree on "
            "{share} of the rows.",
            share=result.written(difference),
        )
    return say(
        "Another sample of the same data grows a different tree: its {target} is typically {difference} away "
        "from the last tree's.",
        target=target,
        difference=num(difference, 3),
    )


def _each_tree(result: Trees, answers: Sequence[str], verdict: str) -> list[str]:
    error = result.main_error
    name = say(ERROR_NAMES[error.name])
    said = [
        sentences(_growth(result, k + 1), answers[k], _effect(result, name, *change))
        for k, change in enumerate(pairwise([math.nan, *error]))
    ]
    said[0] = sentences(_opening(result), said[0])
    if len(error) > 1 and error.notna().all():
        said[-1] = sentences(_closing(result, name), verdict)
    return said


def _opening(result: Trees) -> str:
    if not result.boosted:
        return say("Now the ensemble.")
    if result.design.classes:
        return say("Now boosting, which starts from each class's share.")
    return say("Now boosting, which starts from the mean.")


def _about_its_number(result: Trees, observation: Observation) -> tuple[list[str], str]:
    """A sentence about the observation for each step, and one for the end."""
    write = target_format(result)
    own, together = ([*map(write, values.tolist())] for values in (observation.each, observation.so_far))

    def answer(step: int) -> str:
        if result.boosted and step >= SINGLE_TREES:
            text = message(
                "It predicts a residual of {own} for the observation, whose prediction is now {together}."
            )
        elif step <= SINGLE_TREES:
            text = message("This tree predicts {own} for the observation.")
        else:
            text = message("It predicts {own} for the observation, and the trees' mean is now {together}.")
        return say(text, own=own[step], together=together[step])

    verdict = say("Together, the trees predict {value} for the observation.", value=together[-1])
    return [answer(step) for step in range(len(own))], verdict


def _about_its_class(result: Trees, observation: Observation) -> tuple[list[str], str]:
    names, ahead = [brief(name) for name in result.design.classes], leads(observation)
    own = [names[kind] for kind in observation.each.argmax(axis=1).tolist()]

    def told(text: str, step: int, lead: Lead) -> str:
        trees = step - SINGLE_TREES + 1
        counts = {"votes": round(lead.probability * trees), "trees": trees}
        return say(text, own=own[step], leader=names[lead.kind], p=probability(lead.probability), **counts)

    def answer(step: int, lead: Lead) -> str:
        if result.boosted and step >= SINGLE_TREES:
            if lead.tied:
                return message("The observation's likeliest classes are now tied, at a probability of {p}.")
            return message("The observation's likeliest class is now {leader}, with a probability of {p}.")
        if step <= SINGLE_TREES:
            return message("For the observation, this tree votes for {own}.")
        if lead.tied:
            return message("For the observation it votes for {own}; the leading classes are now tied.")
        return message(
            "For the observation it votes for {own}; {leader} leads with {votes} of {trees} votes."
        )

    if ahead[-1].tied:
        verdict = message("The observation's leading classes are tied, so it gets the first, {leader}.")
    elif result.boosted:
        verdict = message(
            "Together, the trees predict {leader} for the observation, with a probability of {p}."
        )
    else:
        verdict = message(
            "Together, the trees predict {leader} for the observation, by {votes} of {trees} votes."
        )
    answers = [told(answer(step, lead), step, lead) for step, lead in enumerate(ahead)]
    return answers, told(verdict, len(ahead) - 1, ahead[-1])


def _growth(result: Trees, number: int) -> str:
    features = len(result.design.features)
    if result.rate is not None:
        return say(
            "Tree {number} is fitted to the residuals so far, and {rate} of it is added.",
            number=number,
            rate=num(result.rate),
        )
    offered = {"mtry": result.mtry, "features": say_counted("{n} feature", "{n} features", features)}
    if result.mtry == features and result.design.classes:
        text = message("Tree {number} grows on its own sample and joins the vote.")
    elif result.mtry == features:
        text = message("Tree {number} grows on its own sample and joins the average.")
    elif result.design.classes:
        text = message(
            "Tree {number} grows on its own sample, offered {mtry} of the {features} at each split."
        )
    else:
        text = message(
            "Tree {number} grows on its own sample, offered {mtry} of the {features} at each split, and "
            "joins the average."
        )
    return say(text, number=number, **offered)


def _effect(result: Trees, name: str, before: float, now: float) -> str:
    write = result.written
    if math.isnan(now):
        return say("No row is out of bag yet.")
    if math.isnan(before) or write(now) == write(before):
        return say("The {error} is {now}.", error=name, now=write(now))
    if now < before:
        return say(
            "The {error} falls from {before} to {now}.", error=name, before=write(before), now=write(now)
        )
    return say("The {error} rises from {before} to {now}.", error=name, before=write(before), now=write(now))


def _closing(result: Trees, name: str) -> str:
    error, best, write = result.main_error, result.overfitted_after, result.written
    if best is not None:
        return say(
            "Tree {number} is the last, and the {error} ends at {now}; it was lowest, {lowest}, at "
            "tree {best}.",
            number=len(error),
            error=name,
            now=write(error.iloc[-1]),
            lowest=write(error.loc[best]),
            best=best,
        )
    return say(
        "Tree {number} is the last, and the {error} ends at {now}; with one tree it was {first}.",
        number=len(error),
        error=name,
        now=write(error.iloc[-1]),
        first=write(error.iloc[0]),
    )
