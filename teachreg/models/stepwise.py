"""stepwise: choose features one at a time, keeping every candidate of every round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..algorithms import scores
from ..algorithms.linear import least_squares
from ..algorithms.stepwise import Candidate, Model, Round, allowed_moves, columns_of, search
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError, InputTypeError
from ..language.messages import message, say, series
from ..numerics.tolerances import SSE_FLOOR as SSE_FLOOR
from . import student
from .linear import LinearModel, factored, fit_design, one_thread
from .result import Result, copied_property, denoise, progress
from .rounds import is_drop

MAX_TERMS = 200
NAMED = 12  # terms in the line that sums up a result

Score = Callable[[float, float, int, int], float]  # of SSE, SST, n and p


class Criterion(NamedTuple):
    name: str  # within a sentence
    heading: str  # at the start of one
    function: Score
    sign: int  # +1 if higher is better


CRITERIA = {
    "adj_r2": Criterion(message("adjusted R²"), message("Adjusted R²"), scores.adjusted_r_squared, 1),
    "aic": Criterion(message("AIC"), message("AIC"), scores.aic, -1),
    "bic": Criterion(message("BIC"), message("BIC"), scores.bic, -1),
}
TITLES = {
    "backward": message("Stepwise selection (backward)"),
    "forward": message("Stepwise selection (forward)"),
    "both": message("Stepwise selection (both)"),
}


@dataclass(frozen=True, eq=False)
class StepwiseOptions(Inputs):
    direction: Literal["backward", "forward", "both"] = "backward"
    criterion: Literal["adj_r2", "aic", "bic"] = "adj_r2"
    test: Frame | None = None
    choices: Sequence[str] = ()


@takes(StepwiseOptions)
def stepwise(options: StepwiseOptions) -> "Selection":
    """Add or drop the term that most improves `criterion` ("adj_r2", "aic" or "bic"), until none does.

    "forward" starts with no terms; "backward" and "both" start with all. `test` is a frame of other rows on
    which each round's model is scored. `choices` names the terms to move first, in place of the best ones.
    """
    return Terms(make_design(options.formula, options.data)).select(options)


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

    @one_thread
    def select(self, options: StepwiseOptions, own_score: Score | None = None) -> "Selection":
        """The selection that the options ask for. A student's score is kept for its `attempt`."""
        direction = checks.one_of("direction", options.direction, TITLES)
        criterion = CRITERIA[checks.one_of("criterion", options.criterion, CRITERIA)]
        choices = self._positions(options.choices)
        if direction != "forward" and len(least_squares(self.factor).columns) >= self.factor.n:
            raise InputError(
                say(
                    "{rows} cannot support a start from all {count} coefficients. "
                    'Use direction="forward", or more rows.',
                    rows=self.design.rows_used,
                    count=len(self.design.names),
                )
            )
        rounds = self.search(direction, criterion, choices)
        test = None if options.test is None else self.design.new(options.test, target=True)
        return Selection(self.design, self, direction, options.criterion, rounds, test, own_score)

    def _positions(self, choices: Sequence[str]) -> list[int]:
        if isinstance(choices, str):
            raise InputTypeError(say("choices is a list of terms, as in choices=[{term!r}].", term=choices))
        names = self.design.term_names
        return [names.index(checks.one_of(say("Each choice"), name, names)) for name in choices]

    def search(self, direction: str, criterion: Criterion, choices: Sequence[int] = ()) -> list[Round]:
        sst, n = self.factor.sst, self.factor.n

        def score(sse: float, p: int) -> float:
            return criterion.sign * criterion.function(max(sse, SSE_FLOOR * sst), sst, n, p)

        start = Model() if direction == "forward" else Model(range(len(self.columns)))
        moves = partial(allowed_moves, direction=direction, parts=self.parts)
        running = search(self.factor, self.columns, start, moves, score, iter(choices))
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


class Attempt(NamedTuple):
    """What a student's score does, or else what went wrong."""

    selection: "Selection | None" = None  # the one that it leads to
    alongside: "Selection | None" = None  # the right one's moves, with the student's scores
    problem: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    terms: Terms
    direction: str
    criterion: str
    search: list[Round]
    test: Design | None
    own_score: Score | None = None  # a student's, to compare with
    is_yours: bool = False  # a student's score stood in for the criterion

    @property
    def _final_terms(self) -> list[int]:
        """As R lists them: interactions last, and otherwise in the order in which they entered."""
        added = [made.chosen.term for made in self.search if not is_drop(made, made.chosen)]
        entered = {term: turn for turn, term in enumerate(added)}
        terms = self.design.formula.terms
        return sorted(self.search[-1].model, key=lambda term: (len(terms[term]), entered.get(term, -1), term))

    @property
    def selected(self) -> list[str]:
        """The terms of the final model, in the order in which they entered."""
        names = self.design.term_names
        return [names[term] for term in self._final_terms]

    @property
    def moved(self) -> list[int]:
        """The term that each round added or dropped. The last round moves none."""
        return [made.chosen.term for made in self.search if made.chosen.term is not None]

    @cached_property
    def model(self) -> LinearModel:
        """The final model, on the rows that every candidate was scored on."""
        return fit_design(self.design.only([self.design.formula.terms[term] for term in self._final_terms]))

    def predict(self, data: Frame) -> pd.Series:
        return self.model.predict(data)

    def score(self, candidate: Candidate) -> float:
        """The criterion's own value. The search turns AIC and BIC over, so that higher is always better."""
        return CRITERIA[self.criterion].sign * candidate.score

    def change(self, made: Round, candidate: Candidate) -> float:
        """What a move does to the criterion."""
        return self.score(candidate) - self.score(made.current)

    def is_exact(self, candidate: Candidate) -> bool:
        return candidate.sse <= SSE_FLOOR * self.terms.factor.sst

    def _scores(self, candidate: Candidate) -> dict[str, float]:
        sse, sst = candidate.sse, self.terms.factor.sst
        every = {
            "r2": scores.r_squared(sse, sst),
            "adj_r2": scores.adjusted_r_squared(sse, sst, self.n, candidate.p),
        }
        every["your_score" if self.is_yours else self.criterion] = self.score(candidate)
        return {name: float(denoise(value, 1)) for name, value in every.items()}

    @copied_property
    def history(self) -> pd.DataFrame:
        """A row a candidate: its scores, the change in the criterion, and whether it was chosen."""
        names = dict[int | None, str](enumerate(self.design.term_names))
        rows = [
            {
                "round": number,
                "feature": names[candidate.term],
                "action": _action(made, candidate),
                **self._scores(candidate),
                "change": denoise(self.change(made, candidate), abs(candidate.score)),
                "chosen": candidate is made.chosen,
            }
            for number, made in enumerate(self.search, 1)
            for candidate in made.candidates
        ]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["round", "feature", "adj_r2", "chosen"])

    @copied_property
    def rounds(self) -> pd.DataFrame:
        """A row for the model after each round, from the start at round 0."""
        names, moves = self.design.term_names, ["start"]
        for made, term in zip(self.search, self.moved, strict=False):
            moves.append(f"{_action(made, made.chosen)} {names[term]}")
        rows = [
            {"move": move, "terms": len(made.model), **self._scores(made.current)}
            for move, made in zip(moves, self.search, strict=True)
        ]
        table = pd.DataFrame(rows).rename_axis("round")
        return table if self.test is None else table.assign(test_rmse=self._test_errors(self.test))

    def _test_errors(self, test: Design) -> np.ndarray:
        data = self.terms.factor
        thetas = np.zeros((len(self.design.names), len(self.search)))  # a column a round
        for k, made in enumerate(self.search):
            fit = least_squares(data, columns_of(made.model, self.terms.columns))
            thetas[fit.columns, k] = fit.theta
        errors = [scores.rmse(test.target.x, predicted) for predicted in test.times(thetas).T]
        largest_deviation = 10 * np.sqrt(data.sst / data.n)  # about the most that y strays from its mean
        return denoise(np.array(errors), largest_deviation)

    @cached_property
    @one_thread
    def attempt(self) -> Attempt:
        """The same search by the student's score, if there is one."""
        if self.own_score is None:
            return Attempt()
        theirs = CRITERIA[self.criterion]._replace(function=_checked(self.own_score))

        def following(choices: Sequence[int]) -> Selection:
            rounds = self.terms.search(self.direction, theirs, choices)
            return replace(self, search=rounds, test=None, own_score=None, is_yours=True)

        try:
            return Attempt(alongside=following(self.moved), selection=following([]))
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
        return f"{name} {self.score(self.search[-1].current):z.4f}"

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        if self.selected:
            line = say(
                "It keeps {terms}; {score}", terms=series(self.selected, NAMED), score=self._final_score
            )
        else:
            line = say("It keeps only the intercept; {score}", score=self._final_score)
        return [self._title(self.title), line], self.rounds


def _action(made: Round, candidate: Candidate) -> str:
    """A value in a result's table, which a program may filter by, so it is the same in every language."""
    return "drop" if is_drop(made, candidate) else "add"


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
