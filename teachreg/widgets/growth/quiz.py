"""TreeGrowth's quiz: a question for each of the first splits, and the verdict on every cut on offer."""

from dataclasses import replace

import numpy as np

from ...language.numbers import num
from ...scene.markup import by
from ...scene.quiz import Guess, Question
from .panels import ROUNDING, CutViews
from .steps import Growth, Visit


def questions(growth: Growth) -> list[Question]:
    return [_question(step, growth.visits[step], growth.views) for step in growth.asked]


def _question(step: int, visit: Visit, views: CutViews) -> Question:
    node, winner, measure = visit.scan, visit.open[0], views.measure
    best = min(node.cuts[j].after.min(initial=np.inf) for j in visit.open)
    answer = views.question(node, winner, node.cuts[winner].best)
    guesses: list[Guess] = []
    first = {}
    for j in visit.open:
        first[j] = len(guesses)
        for k, after in enumerate(node.cuts[j].after.tolist()):
            right = bool(after - best <= ROUNDING * node.before)
            if right:
                verdict = f"No allowed cut leaves a lower {measure} than {num(after)}."
            else:
                verdict = (
                    f"That leaves the {measure} at {num(after)}, "
                    f"which is {num(after - best, 3)} more than the best cut, {answer}."
                )
            guesses.append(Guess(views.question(node, j, k), right, 0 if right else after - best, verdict))
    asked = Question(
        step, f"Where does node {visit.number} split? Choose a feature, then drag the threshold.", guesses
    )
    features = sorted(visit.open)
    picks = (
        by("cut", [asked.commit(first[j] + k) for k in range(len(node.cuts[j].at))] or [None])
        for j in features
    )
    return replace(asked, pick=by("feature", picks, [0, *features[1:]]))
