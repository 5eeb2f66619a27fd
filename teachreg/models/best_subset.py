"""Best-subset selection: the best model of each size, and the best of those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..algorithms.stepwise import Model as Model
from ..algorithms.subsets import FINALISTS, best_of, by_size, finalists, fit_all, terms_of
from ..algorithms.subsets import Subset as Subset
from ..data import checks
from ..errors import InputError
from ..language.messages import message, say
from ..numerics.doubling import work
from .result import copied_property, progress
from .rounds import ties
from .selection import Attempt, Merit, Selection, Terms
from .threads import one_thread

MAX_TERMS = 20
MAX_WORK = 10**10  # products, or a few seconds: 20 categories of 12 levels each are within it
SAMPLED = 70  # models of each size that are kept to show the rest, which is all of them up to 8 terms


class Size(NamedTuple):
    """The models with the same number of terms."""

    models: int  # how many there are
    finalists: list[Subset]  # they include the best few by any score
    sample: list[Subset]


def check_subsets(terms: Terms, choices: Sequence[int]) -> None:
    checks.at_most(
        len(terms.columns),
        MAX_TERMS,
        message(
            "There are {count:,} terms, which is over the limit of {limit:,} for trying every subset: "
            'each term doubles the work. Name fewer columns, or use direction="forward".'
        ),
    )
    widths = [len(columns) for columns in terms.columns]
    if work(widths) > MAX_WORK:
        raise InputError(
            say(
                "These {count} terms make {columns:,} columns, which is too many for trying every subset. "
                'Name fewer categories, or use direction="forward".',
                count=len(widths),
                columns=sum(widths),
            )
        )
    if choices:
        raise InputError(
            say('direction="exhaustive" tries every subset, so it has no moves to choose. Leave out choices.')
        )


def try_all(terms: Terms, merit: Merit) -> list[Size]:
    """Fit every subset, and keep a few of each size."""
    data, count = terms.factor, 2 ** len(terms.columns)
    sse, p = np.empty(count), np.empty(count, np.int32)
    for fits in progress(fit_all(data, terms.columns), say("Selecting")):
        sse[fits.model], p[fits.model] = fits.sse, fits.p
    sse[0] = data.sst  # to the last digit, so that the mean alone has an R² of 0

    def subsets(models: np.ndarray) -> list[Subset]:
        fits = zip(models.tolist(), sse[models].tolist(), p[models].tolist(), strict=True)
        return [Subset(its_sse, its_p, merit(its_sse, its_p), terms_of(k)) for k, its_sse, its_p in fits]

    def sample(models: np.ndarray) -> np.ndarray:
        return np.random.default_rng(0).choice(models, min(SAMPLED, len(models)), replace=False)

    return [
        Size(len(models), subsets(finalists(models, sse, p, data.sst)), subsets(sample(models)))
        for models in by_size(p, data.n, terms.parts)
    ]


def forward_models(terms: Terms, merit: Merit) -> list[Subset]:
    rounds = terms.search("forward", merit)
    return [Subset(made.current.sse, made.current.p, made.current.score, made.model) for made in rounds]


@dataclass(frozen=True, eq=False, repr=False)
class BestSubsets(Selection):
    sizes: list[Size]  # from no terms up
    forward: list[Subset]  # forward selection's model of each size, until it stops

    @cached_property
    def ranking(self) -> list[list[Subset]]:
        """The best few models of each size, from the best down."""
        ranking = []
        for size in self.sizes:
            left, ranked = list(size.finalists), list[Subset]()
            while left and len(ranked) < FINALISTS:
                ranked.append(best_of(left))
                left.remove(ranked[-1])
            ranking.append(ranked)
        return ranking

    @property
    def best(self) -> list[Subset]:
        """The best model of each size."""
        return [ranked[0] for ranked in self.ranking]

    @cached_property
    def final(self) -> Subset:
        return best_of(self.best)

    @property
    def tried(self) -> int:
        """The number of models that were compared."""
        return sum(size.models for size in self.sizes)

    @one_thread
    def additions(self, subset: Subset) -> dict[int, Subset]:
        """The model with each further term that it may take."""
        moves = self.terms.additions(subset.model, self.terms.merit(self.criterion))
        return {
            move.term: Subset(move.sse, move.p, move.score, subset.model | {move.term})
            for move in moves
            if move.term is not None
        }

    @staticmethod
    def off_by(subset: Subset, best: Subset) -> float:
        return 0.0 if ties(subset, best) else abs(subset.score - best.score)

    def own(self, subset: Subset) -> Subset:
        """This search's record of a model that is a finalist under another score."""
        return next(own for own in self.sizes[len(subset.model)].finalists if own.model == subset.model)

    def in_order(self, model: Model) -> list[int]:
        """As R lists them: interactions last, and otherwise as in the formula."""
        return sorted(model, key=lambda term: (len(self.design.formula.terms[term]), term))

    @property
    def _final_terms(self) -> list[int]:
        return self.in_order(self.final.model)

    def _row(self, subset: Subset) -> dict[str, object]:
        names = self.design.term_names
        features = " + ".join(names[term] for term in self.in_order(subset.model)) or "1"
        return {"features": features, **self._scores(subset), "chosen": subset is self.final}

    @copied_property
    def history(self) -> pd.DataFrame:
        """A row for each of the five best models of each size."""
        return pd.DataFrame(
            {"terms": size, "rank": rank, **self._row(subset)}
            for size, ranked in enumerate(self.ranking)
            for rank, subset in enumerate(ranked, 1)
        )

    @copied_property
    def rounds(self) -> pd.DataFrame:
        """A row for the best model of each size, from the mean alone at 0 terms."""
        table = pd.DataFrame(map(self._row, self.best)).rename_axis("terms")
        if self.test is not None:
            table["test_rmse"] = self._test_errors(self.test, [subset.model for subset in self.best])
        return table

    def _with(self, merit: Merit) -> Attempt[Self]:
        def scored(subsets: list[Subset]) -> list[Subset]:
            return [replace(subset, score=merit(subset.sse, subset.p)) for subset in subsets]

        sizes = [Size(size.models, scored(size.finalists), []) for size in self.sizes]
        theirs = replace(self, sizes=sizes, forward=[], test=None, own_score=None, is_yours=True)
        return Attempt(selection=theirs, alongside=theirs)
