"""Stepwise selection: make the one best change to the model, until no change helps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics.factoring import Factor, independent
from ..numerics.tolerances import ALIASED
from .linear import Solution, solve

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
    p = len(fit.kept)
    if not model.issuperset(terms):
        Q = np.linalg.qr(R[:, fit.kept])[0]
        unexplained = R - Q @ (Q.T @ R)  # what the model leaves of every column, and of y
    place = {column: k for k, column in enumerate(fit.kept)}
    aliased = np.array([j for term in model for j in columns[term] if j not in place], int)
    recipes = fit.inverse @ (R[:, fit.kept].T @ R[:, aliased])  # each aliased column, made of the kept ones
    for term in terms:
        if term not in model:  # a new term can only explain what is left, with what is new in it
            extra = solve(unexplained, columns[term])
            yield term, extra.sse, p + len(extra.kept)
        else:
            going = [place[j] for j in columns[term] if j in place]
            staying = (aliased < columns[term][0]) | (aliased > columns[term][-1])
            rise, lost = without(fit, going, recipes[going][:, staying])
            yield term, fit.sse + rise, p - lost


def without(fit: Solution, going: list[int], stand_ins: np.ndarray) -> tuple[float, int]:
    """How much the SSE rises when some coefficients are forced to zero, and how many are really lost.

    The rise is βᵀV⁻¹β, with V their block of (ZᵀZ)⁻¹. But an aliased column that is made of the ones that
    go (`stand_ins` has how much of each) steps in, and wins back its share.
    """
    if len(going) == 1:
        k = going[0]
        if (np.abs(stand_ins) >= ALIASED * np.sqrt(fit.inverse[k, k])).any():
            return 0.0, 0
        return float(fit.beta[k] ** 2 / fit.inverse[k, k]), 1
    # With V = LLᵀ, L⁻¹ measures along the directions that no other kept column reaches.
    L = np.linalg.cholesky(fit.inverse[np.ix_(going, going)])
    own, helpers = np.linalg.solve(L, fit.beta[going]), np.linalg.solve(L, stand_ins)
    Q = np.linalg.qr(helpers[:, independent(helpers, range(helpers.shape[1]))])[0]
    left = own - Q @ (Q.T @ own)
    return float(left @ left), len(going) - Q.shape[1]
