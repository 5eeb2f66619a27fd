"""The quiz that asks how the best model of each size differs from the one before."""

import math

from ....language.messages import say, sentences
from ....models.best_subset import BestSubsets, Subset
from ....models.rounds import ties
from ....scene.quiz import Guess, Question
from ..questions import Move
from ..readings import Scores


def size_questions(read: Scores[BestSubsets]) -> list[Question]:
    """One for each size at which there is more than one answer to give."""
    result, asked = read.result, list[Question]()
    for size, before in enumerate(result.best[:-1], 1):
        additions = result.additions(before)
        guesses = [_adding(read, term, subset) for term, subset in additions.items()]
        if result.sizes[size].models > len(additions):
            guesses.append(_swapping(read, before))
        if len(guesses) > 1:
            text = say("What does the best model of size {size} do?", size=size)
            asked.append(Move(size - 1, text, guesses))
    return asked


def _adding(read: Scores[BestSubsets], term: int, subset: Subset) -> Guess:
    best = read.result.best[len(subset.model)]
    decimals, right = read.decimals_apart((subset, best)), subset.model == best.model or ties(subset, best)
    verdict = say(
        "That gives {criterion} {score}.", criterion=read.criterion, score=read.score(subset, decimals)
    )
    if not right:
        verdict = sentences(verdict, say("The best has {score}.", score=read.score(best, decimals)))
    off_by = 0.0 if right else read.result.off_by(subset, best)
    return Guess(say("add {term}", term=read.terms([term], 1)), right, off_by, verdict)


def _swapping(read: Scores[BestSubsets], before: Subset) -> Guess:
    """It names no one model, so it is as good as the best that drops a feature, if that is a runner-up."""
    ranked, text = read.result.ranking[len(before.model) + 1], say("drop some, add others")
    swap = next((subset for subset in ranked if not before.model <= subset.model), None)
    if swap is ranked[0]:
        return Guess(text, True, 0.0, say("The best model does not keep every feature of the one before."))
    if swap and ties(swap, ranked[0]):
        return Guess(text, True, 0.0, say("That can tie with the best model."))
    off_by = read.result.off_by(swap, ranked[0]) if swap else math.nan
    return Guess(text, False, off_by, say("The best model keeps every feature of the one before."))
