"""What stepwise selection says at its start, in each round, and at its end."""

from ...language.messages import message, say, say_counted, sentences
from ...language.numbers import fixed
from ...models.rounds import Round, highest, is_tied, redundant, ties
from ...models.stepwise import Steps
from .readings import Readings, kept


def narration(read: Readings) -> list[str]:
    """The words of each step."""
    rounds = read.result.search
    said = [sentences(_opening(read), read.floor(rounds[0].current))]
    for number, made in enumerate(rounds, 1):
        said.append(sentences(_round(read, number, made), read.floor(made.chosen)))
    said.append(sentences(_closing(read), read.floor(rounds[-1].current)))
    yours, alongside, _ = read.result.attempt
    if yours and alongside:
        return list(map(sentences, said, _comparison(read, yours, alongside)))
    return said


def _opening(read: Readings) -> str:
    first = read.result.search[0]
    if first.model:
        start = say_counted(
            "The search starts with its one feature.",
            "The search starts with all {n} features.",
            len(first.model),
        )
    else:
        start = say("The search starts with no features, only the mean.")
    return sentences(start, read.aim(first.current))


def _closing(read: Readings) -> str:
    score = read.score(read.result.search[-1].current, read.usual_decimals)
    if read.result.selected:
        return say(
            "The final model keeps {terms}, with {criterion} {score}.",
            terms=kept(read.result),
            criterion=read.criterion,
            score=score,
        )
    return say(
        "The final model keeps only the intercept, with {criterion} {score}.",
        criterion=read.criterion,
        score=score,
    )


def _round(read: Readings, number: int, made: Round) -> str:
    """Why the round ends as it does."""
    if made.chosen is not made.best:
        return sentences(_effect(read, number, made), _overruled(read, made))
    if made.chosen.term is None:
        return _why_it_stops(read, number, made)
    if redundant(made, made.chosen):
        return say(
            "Round {round}: {term} is constant or follows from the others, so it goes, "
            "and {criterion} stays at {score}.",
            round=number,
            term=read.term(made.chosen),
            criterion=read.criterion,
            score=read.score(made.current, read.decimals(made)),
        )
    return sentences(_effect(read, number, made), _rank(read, made))


def _effect(read: Readings, number: int, made: Round) -> str:
    if ties(made.chosen, made.current):
        add = message("Round {round}: adding {term} leaves {criterion} at {before}.")
        drop = message("Round {round}: dropping {term} leaves {criterion} at {before}.")
    elif read.result.change(made, made.chosen) > 0:
        add = message("Round {round}: adding {term} raises {criterion} from {before} to {after}.")
        drop = message("Round {round}: dropping {term} raises {criterion} from {before} to {after}.")
    else:
        add = message("Round {round}: adding {term} lowers {criterion} from {before} to {after}.")
        drop = message("Round {round}: dropping {term} lowers {criterion} from {before} to {after}.")
    decimals = read.decimals(made)
    before, after = read.score(made.current, decimals), read.score(made.chosen, decimals)
    return read.about(made, made.chosen, add, drop, round=number, before=before, after=after)


def _rank(read: Readings, made: Round) -> str:
    if len(made.candidates) == 1:
        add = message("That is the only move there is, so {term} comes in.")
        drop = message("That is the only move there is, so {term} goes.")
    elif is_tied(made):
        add = message("That is tied for the best of {moves}, so {term} comes in.")
        drop = message("That is tied for the best of {moves}, so {term} goes.")
    else:
        add = message("That is the best of {moves}, so {term} comes in.")
        drop = message("That is the best of {moves}, so {term} goes.")
    moves = say_counted("{n} move", "{n} moves", len(made.candidates))
    return read.about(made, made.chosen, add, drop, moves=moves)


def _overruled(read: Readings, made: Round) -> str:
    return read.about(
        made,
        made.best,
        add=message("That was your choice; the algorithm would add {term} ({score})."),
        drop=message("That was your choice; the algorithm would drop {term} ({score})."),
        stop=message("That was your choice; the algorithm would stop ({score})."),
        score=read.score(made.best, read.decimals(made)),
    )


def _why_it_stops(read: Readings, number: int, made: Round) -> str:
    decimals = read.decimals(made)
    now = read.score(made.current, decimals)
    if not made.candidates:
        return say(
            "Round {round}: there is no move left to try, so the search stops with {criterion} at {now}.",
            round=number,
            criterion=read.criterion,
            now=now,
        )
    nearest = highest(made)
    if ties(nearest, made.current):
        add = message("Round {round}: no move beats {now}; adding {term} only ties, so the search stops.")
        drop = message("Round {round}: no move beats {now}; dropping {term} only ties, so the search stops.")
    else:
        add = message(
            "Round {round}: no move beats {now}; the nearest is adding {term}, with {score}, "
            "so the search stops."
        )
        drop = message(
            "Round {round}: no move beats {now}; the nearest is dropping {term}, with {score}, "
            "so the search stops."
        )
    return read.about(made, nearest, add, drop, round=number, now=now, score=read.score(nearest, decimals))


def _comparison(read: Readings, yours: Steps, alongside: Steps) -> list[str]:
    """What the student's score would do at each step."""
    first = fixed(alongside.score(alongside.search[0].current), read.usual_decimals)
    said = [say("Your score gives {score}.", score=first)]
    for made, theirs in zip(read.result.search, alongside.search, strict=False):
        if theirs.best.term == made.chosen.term:
            add = message("Your score would add {term} too.")
            drop = message("Your score would drop {term} too.")
            stop = message("Your score would stop too.")
        else:
            add = message("Your score would add {term}.")
            drop = message("Your score would drop {term}.")
            stop = message("Your score would stop.")
        said.append(read.about(made, theirs.best, add, drop, stop))
    return [*said, read.your_choice(yours)]
