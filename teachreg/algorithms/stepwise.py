"""Stepwise selection: make the one best change to the model, until no change helps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .linear import Factor, Solution, solve

Model = frozenset[int]  # the terms that are in
Score = Callable[[float, int], float]  # of (SSE, p); higher is better


@dataclass(frozen=True)
class Candidate:
    term: int | None  # the term to add or drop; None leaves the model as it is
    sse: float
    p: int
    score: float


@dataclass(frozen=True)
class Round:
    model: Model
    current: Candidate
    candidates: list[Candidate]
    best: Candidate  # `current`, if nothing beats it
    chosen: Candidate  # `best`, unless the user chose otherwise


def search(
    data: Factor,
    columns: list[list[int]],  # the columns of each term: a category has several, and they move together
    model: Model,
    moves: Callable[[Model], list[int]],
    score: Score,
    forced: Sequence[int] = (),
) -> Iterator[Round]:
    forced = list(forced)
    while True:
        fit = solve(data.R, [j for term in sorted(model) for j in columns[term]])
        current = Candidate(None, fit.sse, len(fit.kept), score(fit.sse, len(fit.kept)))
        candidates = [
            Candidate(term, sse, p, score(sse, p))
            for term, sse, p in neighbours(data.R, columns, model, fit, moves(model))
            if p < data.n - 1  # with no degrees of freedom left, any model fits exactly
        ]
        best = current
        for candidate in candidates:  # a tie goes to the earlier term
            if candidate.score > best.score + 1e-12 * max(1, abs(best.score)):
                best = candidate
        # As in R, a term that the others already determine goes first, although no score changes.
        redundant = [c for c in candidates if c.term in model and c.p == current.p]
        best = redundant[-1] if redundant else best
        wanted = forced.pop(0) if forced else best.term
        chosen = next((c for c in candidates if c.term == wanted), current)
        yield Round(model, current, candidates, best, chosen)
        if chosen.term is None:
            return
        model ^= {chosen.term}


def neighbours(
    R: np.ndarray, columns: list[list[int]], model: Model, fit: Solution, terms: list[int]
) -> Iterator[tuple[int, float, int]]:
    """The SSE and p with each term added or dropped, found by updating the current fit."""
    p, place = len(fit.kept), {column: k for k, column in enumerate(fit.kept)}
    aliased = p < sum(len(columns[term]) for term in model)
    if not model.issuperset(terms):
        Q = np.linalg.qr(R[:, fit.kept])[0]
        unexplained = R - Q @ (Q.T @ R)  # what the model leaves of every column, and of y
    for term in terms:
        if term not in model:  # a new term can only explain what is left, with what is new in it
            extra = solve(unexplained, columns[term])
            yield term, extra.sse, p + len(extra.kept)
        elif aliased:  # an aliased column may step in for the one that goes, so solve afresh
            rest = solve(R, [j for other in sorted(model - {term}) for j in columns[other]])
            yield term, rest.sse, len(rest.kept)
        else:  # forcing coefficients β to zero raises the SSE by βᵀV⁻¹β, with V their block of (ZᵀZ)⁻¹
            block = slice(place[columns[term][0]], place[columns[term][-1]] + 1)
            beta, V = fit.beta[block], fit.inverse[block, block]
            rise = beta[0] ** 2 / V[0, 0] if len(beta) == 1 else beta @ np.linalg.solve(V, beta)
            yield term, fit.sse + float(rise), p - len(beta)
