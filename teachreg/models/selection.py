"""What every way to choose features shares: the terms, the scores, and the model that is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from ..algorithms import scores
from ..algorithms.linear import least_squares
from ..algorithms.stepwise import Candidate, Model, Round, Scored, allowed_moves, columns_of, search
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design
from ..errors import InputError
from ..language.messages import message, say, series
from ..numerics.tolerances import SSE_FLOOR as SSE_FLOOR
from . import student
from .coefficients import factored
from .linear import LinearModel, fit_design
from .result import Result, denoise, progress
from .threads import one_thread

MAX_TERMS = 200
NAMED = 12  # terms in the line that sums up a result

Score = Callable[[float, float, int, int], float]  # of SSE, SST, n and p
Merit = Callable[[float, int], float]  # of SSE and p: a score, with the sign that makes higher better
Kind = TypeVar("Kind", covariant=True)


class Criterion(NamedTuple):
    name: str  # within a sentence
    heading: str  # at the start of one
    sign: int  # +1 if higher is better


CRITERIA = {
    "adj_r2": Criterion(message("adjusted R²"), message("Adjusted R²"), 1),
    "aic": Criterion(message("AIC"), message("AIC"), -1),
    "bic": Criterion(message("BIC"), message("BIC"), -1),
    "cp": Criterion(message("Mallows' Cp"), message("Mallows' Cp"), -1),
}
TITLES = {
    "backward": message("Stepwise selection (backward)"),
    "forward": message("Stepwise selection (forward)"),
    "both": message("Stepwise selection (both)"),
    "exhaustive": message("Best-subset selection"),
}


class Terms:
    """The terms to choose from, factored once for every search."""

    def __init__(self, design: Design) -> None:
        _check_terms(design)
        self.design, self.factor = design, factored(design)
        terms = [frozenset(term) for term in design.formula.terms]
        self.parts = [{k for k, other in enumerate(terms) if other < term} for term in terms]
        self.columns: list[list[int]] = [[] for _ in terms]
        for column, (term, _, _) in enumerate(design.columns(), 1):
            self.columns[term].append(column)

    def merit(self, criterion: str, own_score: Score | None = None) -> Merit:
        """The criterion as a search uses it, or a student's version of it."""
        score = _checked(own_score) if own_score else self._score(criterion)
        sign, sst, n = CRITERIA[criterion].sign, self.factor.sst, self.factor.n
        return lambda sse, p: sign * score(max(sse, SSE_FLOOR * sst), sst, n, p)

    def _score(self, criterion: str) -> Score:
        if criterion == "cp":
            return partial(scores.cp, variance=self._noise_variance)
        return {"adj_r2": scores.adjusted_r_squared, "aic": scores.aic, "bic": scores.bic}[criterion]

    @cached_property
    def _noise_variance(self) -> float:
        full = least_squares(self.factor)
        df = self.factor.n - len(full.columns)
        if df < 1 or full.sse <= SSE_FLOOR * self.factor.sst:
            raise InputError(
                say(
                    "Mallows' Cp measures the noise by the model with every term, but that model fits "
                    '{rows} exactly. Use criterion="bic".',
                    rows=self.design.rows_used,
                )
            )
        return full.sse / df

    def additions(self, model: Model, merit: Merit) -> list[Candidate]:
        """What adding each term to this model would give."""
        moves = partial(allowed_moves, direction="forward", parts=self.parts)
        return next(search(self.factor, self.columns, model, moves, merit, iter(()))).candidates

    def search(self, direction: str, merit: Merit, choices: Sequence[int] = ()) -> list[Round]:
        """The rounds of a stepwise search."""
        start = Model() if direction == "forward" else Model(range(len(self.columns)))
        moves = partial(allowed_moves, direction=direction, parts=self.parts)
        running = search(self.factor, self.columns, start, moves, merit, iter(choices))
        rounds = list(progress(running, say("Selecting")))
        for number, (term, made) in enumerate(zip(choices, rounds, strict=False), 1):
            if made.chosen.term != term:
                name = self.design.term_names[term]
                raise InputError(
                    say(
                        "{term!r} is not a candidate in round {round}. Change choices.",
                        term=name,
                        round=number,
                    )
                )
        return rounds


def _check_terms(design: Design) -> None:
    terms = [frozenset(term) for term in design.formula.terms]
    checks.at_most(
        len(terms),
        MAX_TERMS,
        message(
            "There are {count:,} terms to choose from, which is over the limit of {limit:,}. "
            "Name fewer columns."
        ),
    )
    if not (terms and design.formula.intercept):
        raise InputError(say("Stepwise selection needs an intercept and a feature or more, as in y ~ a + b."))
    for term, name in zip(terms, design.term_names, strict=True):
        lacks_a_part = len(term) > 1 and any(term - {variable} not in terms for variable in term)
        if lacks_a_part and any(design.values[variable][0].levels for variable in term):
            raise InputError(
                say("The interaction {term} needs its parts in the formula too. Write * for :.", term=name)
            )


class Attempt(NamedTuple, Generic[Kind]):
    """What a student's score does, or else what went wrong."""

    selection: Kind | None = None  # the one that it leads to
    alongside: Kind | None = None  # the right one's models, with the student's scores
    problem: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    """The result of a search, which passes through some models and ends by choosing one."""

    terms: Terms
    direction: str
    criterion: str
    test: Design | None
    own_score: Score | None  # a student's, to compare with
    is_yours: bool  # a student's score stood in for the criterion

    @property
    def final(self) -> Scored:
        raise NotImplementedError

    @property
    def _final_terms(self) -> list[int]:
        raise NotImplementedError

    @property
    def rounds(self) -> pd.DataFrame:
        """A row for the model after each round, or for the best model of each size."""
        raise NotImplementedError

    @property
    def history(self) -> pd.DataFrame:
        """A row for each candidate of each round, or for the best few models of each size."""
        raise NotImplementedError

    def _with(self, merit: Merit) -> Attempt[Self]:
        """The same search by a student's score."""
        raise NotImplementedError

    @property
    def selected(self) -> list[str]:
        """The terms of the final model. A stepwise search gives them in the order in which they entered."""
        names = self.design.term_names
        return [names[term] for term in self._final_terms]

    @cached_property
    def model(self) -> LinearModel:
        """The final model, on the rows that every candidate was scored on."""
        return fit_design(self.design.only([self.design.formula.terms[term] for term in self._final_terms]))

    def predict(self, data: Frame) -> pd.Series:
        return self.model.predict(data)

    def score(self, fitted: Scored) -> float:
        """The criterion's own value, which for AIC, BIC and Cp is better when lower."""
        return CRITERIA[self.criterion].sign * fitted.score

    def is_exact(self, fitted: Scored) -> bool:
        return fitted.sse <= SSE_FLOOR * self.terms.factor.sst

    def _scores(self, fitted: Scored) -> dict[str, float]:
        sse, sst = fitted.sse, self.terms.factor.sst
        every = {
            "r2": scores.r_squared(sse, sst),
            "adj_r2": scores.adjusted_r_squared(sse, sst, self.n, fitted.p),
        }
        every["your_score" if self.is_yours else self.criterion] = self.score(fitted)
        return {name: float(denoise(value, 1)) for name, value in every.items()}

    def _test_errors(self, test: Design, models: Sequence[Model]) -> np.ndarray:
        data = self.terms.factor
        thetas = np.zeros((len(self.design.names), len(models)))  # a column a model
        for k, model in enumerate(models):
            fit = least_squares(data, columns_of(model, self.terms.columns))
            thetas[fit.columns, k] = fit.theta
        errors = [scores.rmse(test.target.x, predicted) for predicted in test.times(thetas).T]
        largest_deviation = 10 * np.sqrt(data.sst / data.n)  # about the most that y strays from its mean
        return denoise(np.array(errors), largest_deviation)

    @cached_property
    @one_thread
    def attempt(self) -> Attempt[Self]:
        """The same search by the student's score, if there is one."""
        if self.own_score is None:
            return Attempt()
        try:
            return self._with(self.terms.merit(self.criterion, self.own_score))
        except student.StudentError as error:
            return Attempt(problem=str(error))

    @property
    def title(self) -> str:
        return say(TITLES[self.direction])

    @property
    def outcome(self) -> str:
        if self.selected:
            return say("keeps {terms}; {score}", terms=series(self.selected, NAMED), score=self._final_score)
        return say("keeps only the intercept; {score}", score=self._final_score)

    @property
    def _final_score(self) -> str:
        name = say("your score") if self.is_yours else say(CRITERIA[self.criterion].name)
        return f"{name} {self.score(self.final):z.4f}"

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        if self.selected:
            line = say(
                "It keeps {terms}; {score}", terms=series(self.selected, NAMED), score=self._final_score
            )
        else:
            line = say("It keeps only the intercept; {score}", score=self._final_score)
        return [self._title(self.title), line], self.rounds


def _checked(own_score: Score) -> Score:
    """A student's score, which says where it goes wrong, and is never asked the same thing twice."""

    @cache
    def score(sse: float, sst: float, n: int, p: int) -> float:
        value = float(student.call(own_score, (), sse=sse, sst=sst, n=n, p=p))
        if not np.isfinite(value):
            raise student.StudentError(
                say("Your score is not a finite number when n = {n} and p = {p}.", n=n, p=p)
            )
        return value

    return score
