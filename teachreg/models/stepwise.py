"""stepwise: choose features one at a time, keeping every candidate of every round."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..algorithms import scores
from ..algorithms.linear import Factor, least_squares
from ..algorithms.stepwise import Candidate, Model, Round, search
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError, InputTypeError
from ..language.messages import message, series
from .linear import LinearModel, factored, fit_design, one_thread
from .result import Result, copied_property, denoise, progress

MAX_TERMS = 200
LEAST_SSE = 1e-20  # as a share of the SST; less than this is rounding error
TIE = 1e-12  # the search takes no notice of a smaller gain, as a share of the score
SAME_SSE = 1e-11  # two ways to write one model give SSEs that differ by less than this share
# Each criterion's name, its function, and +1 if higher is better.
CRITERIA: dict[str, tuple[str, Callable[[float, float, int, int], float], int]] = {
    "adj_r2": ("adjusted R²", scores.adjusted_r_squared, 1),
    "aic": ("AIC", scores.aic, -1),
    "bic": ("BIC", scores.bic, -1),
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
    terms = Terms(make_design(options.formula, options.data))
    return terms.select(options.direction, options.criterion, options.test, options.choices)


def ties(a: Candidate, b: Candidate) -> bool:
    """Whether only rounding error parts two scores."""
    same_fit = a.p == b.p and math.isclose(a.sse, b.sse, rel_tol=SAME_SSE)
    return same_fit or math.isclose(a.score, b.score, rel_tol=TIE, abs_tol=TIE)


def redundant(made: Round, candidate: Candidate) -> bool:
    """Whether this move drops a term that the others determine."""
    return candidate.term in made.model and candidate.p == made.current.p


class Terms:
    """The terms to choose from, factored once for every search."""

    def __init__(self, design: Design) -> None:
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
            raise InputError("Stepwise selection needs an intercept and a feature or more, as in y ~ a + b.")
        for term, name in zip(terms, design.term_names, strict=True):
            lacking = len(term) > 1 and any(term - {variable} not in terms for variable in term)
            if lacking and any(design.values[variable][0].levels for variable in term):
                raise InputError(f"The interaction {name} needs its parts in the formula too. Write * for :.")
        self.design = design
        self.factor: Factor = factored(design)
        self.columns: list[list[int]] = [[] for _ in terms]
        for j, (position, _, _) in enumerate(design.columns(), 1):
            self.columns[position].append(j)
        self.parts = [{k for k, other in enumerate(terms) if other < term} for term in terms]

    @one_thread
    def select(
        self, direction: str, criterion: str, test: Any, choices: Sequence[str], score: Any = None
    ) -> "Selection":
        checks.one_of("direction", direction, ("backward", "forward", "both"))
        _, function, sign = CRITERIA[checks.one_of("criterion", criterion, CRITERIA)]
        names, data, everything = self.design.term_names, self.factor, range(len(self.columns))
        if isinstance(choices, str):
            raise InputTypeError(f"choices is a list of terms, as in choices=[{choices!r}].")
        if direction != "forward" and len(least_squares(data).columns) >= data.n:
            raise InputError(
                f"{self.design.rows_used} cannot support a start from all {len(data.R) - 1} coefficients. "
                'Use direction="forward", or more rows.'
            )

        def moves(model: Model) -> list[int]:
            """As in R, an interaction comes in after its parts and goes out before them."""
            needed = set().union(*(self.parts[term] for term in model))
            drops = set() if direction == "forward" else model - needed
            adds = (
                []
                if direction == "backward"
                else [t for t in everything if t not in model and self.parts[t] <= model]
            )
            return sorted([*drops, *adds])

        def goodness(sse: float, p: int) -> float:
            return sign * (score or function)(max(sse, LEAST_SSE * sst), sst, data.n, p)

        sst, forced = data.sst, [names.index(checks.one_of("Each choice", name, names)) for name in choices]
        start = frozenset(() if direction == "forward" else everything)
        rounds = list(progress(search(data, self.columns, start, moves, goodness, forced), "Selecting"))
        for number, (term, made) in enumerate(zip(forced, rounds, strict=False), 1):
            if made.chosen.term != term:
                raise InputError(f"{names[term]!r} is not a candidate in round {number}. Change choices.")
        held_out = None if test is None else self.design.new(test, target=True)
        return Selection(self.design, self, direction, criterion, rounds, held_out, score is not None)


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    terms: Terms
    direction: str
    criterion: str
    search: list[Round]
    test: Design | None
    own_score: bool  # a student's function stood in for the criterion

    @property
    def _order(self) -> list[int]:
        added = [made.chosen.term for made in self.search if made.chosen.term not in made.model]
        entered = {term: turn for turn, term in enumerate(added)}
        terms = self.design.formula.terms
        return sorted(self.search[-1].model, key=lambda t: (len(terms[t]), entered.get(t, -1), t))

    @property
    def selected(self) -> list[str]:
        """The terms of the final model, in the order in which they entered."""
        names = self.design.term_names
        return [names[term] for term in self._order]

    @cached_property
    def model(self) -> LinearModel:
        """The final model, on the rows that every candidate was scored on."""
        return fit_design(self.design.only([self.design.formula.terms[term] for term in self._order]))

    def predict(self, data: Any) -> pd.Series:
        return self.model.predict(data)

    def score(self, candidate: Candidate) -> float:
        return CRITERIA[self.criterion][2] * candidate.score

    def is_exact(self, candidate: Candidate) -> bool:
        return candidate.sse <= LEAST_SSE * self.terms.factor.sst

    def _scores(self, candidate: Candidate) -> dict[str, float]:
        sse, sst = candidate.sse, self.terms.factor.sst
        fit = {
            "r2": scores.r_squared(sse, sst),
            "adj_r2": scores.adjusted_r_squared(sse, sst, self.n, candidate.p),
        }
        every = fit | {"your_score" if self.own_score else self.criterion: self.score(candidate)}
        return {name: float(denoise(value, 1)) for name, value in every.items()}

    @copied_property
    def history(self) -> pd.DataFrame:
        """A row a candidate: its scores, the change in the criterion, and whether it was chosen."""
        names = self.design.term_names
        rows = [
            {
                "round": number,
                "feature": names[c.term or 0],
                "action": "drop" if c.term in made.model else "add",
            }
            | self._scores(c)
            | {
                "change": denoise(self.score(c) - self.score(made.current), abs(c.score)),
                "chosen": c is made.chosen,
            }
            for number, made in enumerate(self.search, 1)
            for c in made.candidates
        ]
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["round", "feature", "adj_r2", "chosen"])

    @copied_property
    def rounds(self) -> pd.DataFrame:
        """A row for the model after each round, from the start at round 0."""
        names = self.design.term_names
        moves = [
            f"{'drop' if r.chosen.term in r.model else 'add'} {names[r.chosen.term or 0]}"
            for r in self.search
        ]
        rows = [{"terms": len(made.model)} | self._scores(made.current) for made in self.search]
        table = pd.DataFrame(rows).rename_axis("round")
        table.insert(0, "move", ["start", *moves[:-1]])
        if self.test is not None:
            data, columns = self.terms.factor, self.terms.columns
            thetas = np.zeros((len(self.design.names), len(self.search)))
            for k, made in enumerate(self.search):
                fit = least_squares(data, [j for term in sorted(made.model) for j in columns[term]])
                thetas[fit.columns, k] = fit.theta
            errors = [scores.rmse(self.test.target.x, guess) for guess in self.test.times(thetas).T]
            table["test_rmse"] = denoise(np.array(errors), 10 * np.sqrt(data.sst / data.n))
        return table

    @property
    def outcome(self) -> str:
        name = "your score" if self.own_score else CRITERIA[self.criterion][0]
        score = f"{name} {self.score(self.search[-1].current):z.4f}"
        return f"keeps {series(self.selected, 12) or 'only the intercept'}; {score}"

    def _show(self) -> tuple[list[str], pd.DataFrame]:
        return [self._title(f"Stepwise selection ({self.direction})"), f"It {self.outcome}"], self.rounds
