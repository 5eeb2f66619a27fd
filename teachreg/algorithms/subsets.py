"""Best-subset selection: fit every model that the terms can make, and keep the best of each size.

A model is written as a number whose binary digits say which terms are in: 0b101 has the terms 0 and 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics.doubling import Fits
from ..numerics.factoring import Factor
from ..numerics.tolerances import SSE_FLOOR
from .stepwise import Columns, Model, Scored, beats

FINALISTS = 5  # the best model, and the runners-up
SSE_DIGITS = 10  # SSEs that agree this far are a tie, which goes to the model with the earlier terms


@dataclass(frozen=True)
class Subset(Scored):
    model: Model


def every_subset(fits: Fits, terms: Sequence[int], columns: Columns) -> Iterator[Fits]:
    """Each model so far either leaves the next term out or takes it in, so every term doubles the models."""
    if not terms:
        yield fits
        return
    term, *later = terms
    width = len(columns[term])
    doubled = fits.leaving_out(width) + fits.taking_in(term, width)
    for batch in doubled.batches():
        yield from every_subset(batch, later, columns)


def fit_all(data: Factor, columns: Columns) -> Iterator[Fits]:
    """Start from the mean alone. Terms with many columns go first, while there are still few models."""
    terms = sorted(range(len(columns)), key=lambda term: -len(columns[term]))
    mean = Fits.of_the_mean(data.R, [column for term in terms for column in columns[term]])
    return every_subset(mean, terms, columns)


def by_size(p: np.ndarray, n: int, parts: Sequence[set[int]]) -> list[np.ndarray]:
    """The models that may be chosen: those with no terms, those with one, and so on. `p` is each model's."""
    models = np.flatnonzero(n - p - 1 > 0).astype(np.int32)  # with no degrees of freedom, any model fits
    size = np.zeros(len(models), np.int8)
    allowed = np.ones(len(models), bool)
    for term, its_parts in enumerate(parts):
        size += has(models, term)
        for part in its_parts:  # an interaction needs its parts
            allowed &= has(models, part) | ~has(models, term)
    return [models[allowed & (size == k)] for k in range(size[allowed].max() + 1)]


def finalists(models: np.ndarray, sse: np.ndarray, p: np.ndarray, sst: float) -> np.ndarray:
    """Among models with the same p, every score prefers the lowest SSE. Only those few need scoring."""
    error = np.log(np.maximum(sse[models] / sst, SSE_FLOOR)).round(SSE_DIGITS)
    ranked = models[np.argsort(error, kind="stable")]
    their_p = p[ranked]
    return np.concatenate([ranked[their_p == each][:FINALISTS] for each in np.unique(their_p)])


def best_of(subsets: Sequence[Subset]) -> Subset:
    """The one with the highest score. A tie goes to the earlier."""
    best = subsets[0]
    for subset in subsets:
        if beats(subset, best):
            best = subset
    return best


def has(models: np.ndarray, term: int) -> np.ndarray:
    return np.asarray(models & 2**term != 0)


def terms_of(model: int) -> Model:
    return Model(term for term in range(model.bit_length()) if model & 2**term)
