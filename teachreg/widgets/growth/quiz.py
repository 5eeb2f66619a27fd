"""TreeGrowth's quiz: a question for each of the first splits, and the verdict on every cut on offer."""

from collections.abc import Iterator
from dataclasses import replace

from ...language.messages import say
from ...language.numbers import num
from ...models.tree_search import Node
from ...scene.markup import by
from ...scene.quiz import Guess, Question
from .narration import cut_text
from .steps import Steps, Visit


def questions(steps: Steps, classes: bool) -> list[Question]:
    return [_question(step, steps.visits[step], classes) for step in steps.asked]


def _question(step: int, visit: Visit, classes: bool) -> Question:
    node, winner = visit.node, visit.node.tried[visit.open[0]]
    answer = cut_text(winner, winner.best)
    guesses: list[Guess] = []
    first = {}
    for j in visit.open:
        first[j] = len(guesses)
        guesses += _guesses(node, j, answer, classes)
    text = say("Where does node {node} split? Choose a feature, then drag the threshold.", node=node.number)
    asked, features = Question(step, text, guesses), sorted(visit.open)
    picks = (
        by("cut", [asked.commit(first[j] + k) for k in range(len(node.tried[j]))] or [None]) for j in features
    )
    return replace(asked, pick=by("feature", picks, [0, *features[1:]]))


def _guesses(node: Node, j: int, answer: str, classes: bool) -> Iterator[Guess]:
    tried = node.tried[j]
    for k, shortfall in enumerate(node.shortfall(j).tolist()):
        if node.has_gaps:
            verdict = _by_gain(num(tried.gain[k]), shortfall, answer)
        else:
            verdict = _by_what_is_left(num(tried.after[k]), shortfall, answer, classes)
        yield Guess(cut_text(tried, k), not shortfall, shortfall, verdict)


def _by_gain(gain: str, shortfall: float, answer: str) -> str:
    if not shortfall:
        return say("No allowed cut gains more than {gain} on the rows that have its feature.", gain=gain)
    return say(
        "That gains {gain} on the rows that have its feature, "
        "which is {less} less than the best cut, {answer}.",
        gain=gain,
        less=num(shortfall, 3),
        answer=answer,
    )


def _by_what_is_left(after: str, shortfall: float, answer: str, classes: bool) -> str:
    if not shortfall and classes:
        return say("No allowed cut leaves a lower impurity than {after}.", after=after)
    if not shortfall:
        return say("No allowed cut leaves a lower deviance than {after}.", after=after)
    blanks = {"after": after, "more": num(shortfall, 3), "answer": answer}
    if classes:
        return say(
            "That leaves the impurity at {after}, which is {more} more than the best cut, {answer}.", **blanks
        )
    return say(
        "That leaves the deviance at {after}, which is {more} more than the best cut, {answer}.", **blanks
    )
