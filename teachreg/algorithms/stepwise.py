"""Stepwise selection: make the one best change to the model, until no change helps."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..numerics.factoring import Factor
from ..numerics.neighbours import UpdatableFit
from ..numerics.tolerances import SAME_MODEL_SSE, TIED_MOVES
from .linear import solve

Model = frozenset[int]  # the terms that are in
Columns = Sequence[Sequence[int]]  # of each term: a category has several, and they move together


@dataclass(frozen=True)
class Scored:
    sse: float
    p: int
    score: float  # higher is better


@dataclass(frozen=True)
class Candidate(Scored):
    term: int | None  # the term to add or drop; None leaves the model as it is


@dataclass(frozen=True)
class Round:
    model: Model
    current: Candidate
    candidates: list[Candidate]
    best: Candidate  # `current`, if nothing beats it
    chosen: Candidate  # `best`, unless the user chose otherwise


def search(
    data: Factor,
    columns: Columns,
    model: Model,  # the terms to start with
    moves: Callable[[Model], list[int]],  # the terms that may be added or dropped
    score: Callable[[float, int], float],  # of the SSE and p; higher is better
    choices: Iterator[int],  # terms that the user moves first, in place of the best
) -> Iterator[Round]:
    """In each round, score every move and make the best. Stop when no move beats the current model."""
    while True:
        fit = fit_model(data, columns, model)
        current = Candidate(fit.sse, fit.p, score(fit.sse, fit.p), term=None)

        candidates = []
        for term in moves(model):
            sse, p = fit.dropping(columns[term]) if term in model else fit.adding(columns[term])
            if data.n - p - 1 > 0:  # with no degrees of freedom left, any model fits exactly
                candidates.append(Candidate(sse, p, score(sse, p), term))

        best = best_move(model, current, candidates)
        term_to_move = next(choices, best.term)
        chosen = next((move for move in candidates if move.term == term_to_move), current)
        yield Round(model, current, candidates, best, chosen)

        if chosen.term is None:
            return
        model = model - {chosen.term} if chosen.term in model else model | {chosen.term}


def fit_model(data: Factor, columns: Columns, model: Model) -> UpdatableFit:
    """Least squares on the model's terms, in a form that gives each move's SSE with no new fit."""
    used = columns_of(model, columns)
    fit = solve(data.R, used)
    return UpdatableFit(data.R, used, fit.kept, fit.beta, fit.inverse, fit.sse)


def columns_of(model: Model, columns: Columns) -> list[int]:
    return [column for term in sorted(model) for column in columns[term]]


def allowed_moves(model: Model, direction: str, parts: Sequence[set[int]]) -> list[int]:
    """As in R, an interaction comes in after its `parts`, and goes out before them."""
    needed = {part for term in model for part in parts[term]}
    drops = [term for term in sorted(model) if term not in needed]
    adds = [term for term in range(len(parts)) if term not in model and parts[term] <= model]
    return {"backward": drops, "forward": adds, "both": sorted(drops + adds)}[direction]


def best_move(model: Model, current: Candidate, candidates: Sequence[Candidate]) -> Candidate:
    """The candidate with the highest score, or `current` if none beats it. A tie goes to the earlier."""
    # As in R, a term that the others already determine goes first, although no score changes.
    for candidate in reversed(candidates):
        if is_redundant(model, current, candidate):
            return candidate
    best = current
    for candidate in candidates:
        if beats(candidate, best):
            best = candidate
    return best


def beats(one: Scored, other: Scored) -> bool:
    return one.score > other.score and not ties(one, other)


def ties(one: Scored, other: Scored) -> bool:
    """Whether only rounding error parts two scores."""
    same_fit = one.p == other.p and math.isclose(one.sse, other.sse, rel_tol=SAME_MODEL_SSE)
    return same_fit or math.isclose(one.score, other.score, rel_tol=TIED_MOVES, abs_tol=TIED_MOVES)


def is_redundant(model: Model, current: Candidate, candidate: Candidate) -> bool:
    """Whether this move drops a term that the others determine, so that the model loses nothing."""
    return candidate.term in model and candidate.p == current.p
