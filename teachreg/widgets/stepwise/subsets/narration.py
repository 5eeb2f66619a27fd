"""What best-subset selection says at its start, for each size, and at its end."""

from ....language.messages import message, say, say_counted, sentences
from ....models.best_subset import BestSubsets
from ....models.rounds import ties
from ....models.selection import CRITERIA
from ..readings import Scores

NAMED = 3  # of the terms that come in, and of those that go


def size_narration(read: Scores[BestSubsets]) -> list[str]:
    """The words of each step."""
    result, yours = read.result, read.result.attempt.selection
    said = [_opening(read), *(_size(read, size) for size in range(1, len(result.sizes))), _closing(read)]
    if yours:
        scores = (read.score(yours.own(subset), read.usual_decimals) for subset in result.best)
        theirs = [
            *(say("Your score gives {score}.", score=score) for score in scores),
            read.your_choice(yours),
        ]
        return list(map(sentences, said, theirs))
    return said


def _opening(read: Scores[BestSubsets]) -> str:
    result = read.result
    subsets = 2 ** len(result.design.term_names)
    if result.tried == subsets:
        count = say("Each feature is in or out, which makes {count:,} models to try.", count=subsets)
    else:
        count = say(
            "Of the {subsets:,} subsets, {count:,} can be tried: a model needs more rows than coefficients, "
            "and an interaction needs its parts.",
            subsets=subsets,
            count=result.tried,
        )
    return sentences(count, say("The smallest has no features, only the mean."), read.aim(result.best[0]))


def _size(read: Scores[BestSubsets], size: int) -> str:
    result = read.result
    before, best, greedy = result.best[size - 1], result.best[size], result.forward[: size + 1][-1]
    decimals = read.decimals_apart((before, best), (best, greedy))
    if ties(best, before):
        change = message("{criterion} stays at {before}.")
    elif result.score(best) > result.score(before):
        change = message("{criterion} rises from {before} to {after}.")
    else:
        change = message("{criterion} falls from {before} to {after}.")
    effect = say(
        change,
        criterion=say(CRITERIA[result.criterion].heading),
        before=read.score(before, decimals),
        after=read.score(best, decimals),
    )
    return sentences(_change(read, size), effect, read.floor(best) or _forward(read, size, decimals))


def _change(read: Scores[BestSubsets], size: int) -> str:
    """How the best model of this size differs from that of the size before."""
    result = read.result
    before, best, count = result.best[size - 1].model, result.best[size].model, result.sizes[size].models
    if count == 1 and before <= best:
        text = message("Size {size}: the only model adds {added}.")
    elif count == 1:
        text = message("Size {size}: the only model drops {dropped}, and adds {added}.")
    elif before <= best:
        text = message("Size {size}: the best of {count:,} models adds {added}.")
    else:
        text = message("Size {size}: the best of {count:,} models drops {dropped}, and adds {added}.")
    added, dropped = (read.terms(result.in_order(terms), NAMED) for terms in (best - before, before - best))
    return say(text, size=size, count=count, added=added, dropped=dropped)


def _forward(read: Scores[BestSubsets], size: int, decimals: int) -> str:
    result = read.result
    best, greedy = result.best[size], result.forward[: size + 1][-1]
    score = read.score(greedy, decimals)
    if len(greedy.model) < size:
        return say(
            "Forward selection stopped at size {size}, with {score}.", size=len(greedy.model), score=score
        )
    if greedy.model == best.model:
        return say("Forward selection has the same model.")
    if ties(greedy, best):
        return say("Forward selection has another model, with the same score.")
    return say("Forward selection, which never drops a feature, does worse: {score}.", score=score)


def _closing(read: Scores[BestSubsets]) -> str:
    result = read.result
    final, greedy = result.final, result.forward[-1]
    decimals = read.decimals_apart((final, greedy))
    choice = say_counted(
        "The best model of all has {n} feature, and {criterion} {score}.",
        "The best model of all has {n} features, and {criterion} {score}.",
        len(final.model),
        criterion=read.criterion,
        score=read.score(final, decimals),
    )
    if greedy.model == final.model:
        verdict = say("Forward selection finds it too.")
    elif ties(greedy, final):
        verdict = say("Forward selection ends at another model, with the same score.")
    else:
        verdict = say(
            "Forward selection misses it, and stops at size {size} with {score}.",
            size=len(greedy.model),
            score=read.score(greedy, decimals),
        )
    return sentences(choice, verdict, read.floor(final))
