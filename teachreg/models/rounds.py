"""How the candidates of a stepwise round compare."""

from ..algorithms.stepwise import Candidate as Candidate
from ..algorithms.stepwise import Round as Round
from ..algorithms.stepwise import Scored as Scored
from ..algorithms.stepwise import is_redundant
from ..algorithms.stepwise import ties as ties


def is_drop(made: Round, candidate: Candidate) -> bool:
    return candidate.term in made.model


def redundant(made: Round, candidate: Candidate) -> bool:
    """Whether this move drops a term that the others determine."""
    return is_redundant(made.model, made.current, candidate)


def highest(made: Round) -> Candidate:
    """The move with the best score, or the first of those that tie for it."""
    top = max(made.candidates, key=lambda candidate: candidate.score)
    return next(candidate for candidate in made.candidates if ties(candidate, top))


def is_tied(made: Round) -> bool:
    """Whether another move scores the same as the chosen one."""
    return any(ties(made.chosen, other) for other in made.candidates if other is not made.chosen)


def as_good_as_best(made: Round, move: Candidate) -> bool:
    """Whether the search might as well have made this move."""
    if redundant(made, made.best):  # it goes first, even when another move would score better
        return redundant(made, move) or (ties(move, made.best) and ties(move, highest(made)))
    return ties(move, made.best)


def off_by(made: Round, move: Candidate) -> float:
    """How far a move's score is from that of the best."""
    return 0.0 if as_good_as_best(made, move) else abs(made.best.score - move.score)
