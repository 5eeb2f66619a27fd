"""stepwise: choose features one at a time, keeping every candidate of every round, or try every subset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import pandas as pd

from ..algorithms.linear import least_squares
from ..algorithms.stepwise import Candidate, Round
from ..data import checks
from ..data.columns import Frame
from ..data.design import Design, make_design
from ..data.options import Inputs, takes
from ..errors import InputError, InputTypeError
from ..language.messages import say
from .best_subset import BestSubsets, check_subsets, forward_models, try_all
from .result import copied_property, denoise
from .rounds import is_drop
from .selection import CRITERIA, TITLES, Attempt, Merit, Score, Terms
from .selection import Selection as Selection
from .threads import one_thread


@dataclass(frozen=True, eq=False)
class StepwiseOptions(Inputs):
    direction: Literal["backward", "forward", "both", "exhaustive"] = "backward"
    criterion: Literal["adj_r2", "aic", "bic", "cp"] = "adj_r2"
    test: Frame | None = None
    choices: Sequence[str] = ()


@takes(StepwiseOptions)
def stepwise(options: StepwiseOptions) -> Selection:
    """Add or drop the term that most improves `criterion` ("adj_r2", "aic", "bic" or "cp"), until none does.

    "forward" starts with no terms; "backward" and "both" start with all. "exhaustive" tries every subset of
    up to 20 terms, as R's `leaps` does. `test` is a frame of other rows on which each round's model is
    scored. `choices` names the terms to move first, in place of the best ones.
    """
    return select(Terms(make_design(options.formula, options.data)), options)


@one_thread
def select(terms: Terms, options: StepwiseOptions, own_score: Score | None = None) -> "Steps | BestSubsets":
    """The selection that the options ask for. A student's score is kept for its `attempt`."""
    design = terms.design
    direction = checks.one_of("direction", options.direction, TITLES)
    criterion = checks.one_of("criterion", options.criterion, CRITERIA)
    choices = _positions(options.choices, design)
    if direction == "exhaustive":
        check_subsets(terms, choices)
    elif direction != "forward" and len(least_squares(terms.factor).columns) >= design.n:
        raise InputError(
            say(
                "{rows} cannot support a start from all {count} coefficients. "
                'Use direction="forward", or more rows.',
                rows=design.rows_used,
                count=len(design.names),
            )
        )
    merit = terms.merit(criterion)
    test = None if options.test is None else design.new(options.test, target=True)
    shared = (design, terms, direction, criterion, test, own_score, False)
    if direction == "exhaustive":
        return BestSubsets(*shared, try_all(terms, merit), forward_models(terms, merit))
    return Steps(*shared, terms.search(direction, merit, choices))


def _positions(choices: Sequence[str], design: Design) -> list[int]:
    if isinstance(choices, str):
        raise InputTypeError(say("choices is a list of terms, as in choices=[{term!r}].", term=choices))
    names = design.term_names
    return [names.index(checks.one_of(say("Each choice"), name, names)) for name in choices]


@dataclass(frozen=True, eq=False, repr=False)
class Steps(Selection):
    search: list[Round]

    @property
    def final(self) -> Candidate:
        return self.search[-1].current

    @property
    def _final_terms(self) -> list[int]:
        """As R lists them: interactions last, and otherwise in the order in which they entered."""
        added = [made.chosen.term for made in self.search if not is_drop(made, made.chosen)]
        entered = {term: turn for turn, term in enumerate(added)}
        terms = self.design.formula.terms
        return sorted(self.search[-1].model, key=lambda term: (len(terms[term]), entered.get(term, -1), term))

    @property
    def moved(self) -> list[int]:
        """The term that each round added or dropped. The last round moves none."""
        return [made.chosen.term for made in self.search if made.chosen.term is not None]

    def change(self, made: Round, candidate: Candidate) -> float:
        """What a move does to the criterion."""
        return self.score(candidate) - self.score(made.current)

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
        if self.test is not None:
            table["test_rmse"] = self._test_errors(self.test, [made.model for made in self.search])
        return table

    def _with(self, merit: Merit) -> Attempt[Self]:
        mine = replace(self, test=None, own_score=None, is_yours=True)
        alongside = replace(mine, search=self.terms.search(self.direction, merit, self.moved))
        return Attempt(replace(mine, search=self.terms.search(self.direction, merit)), alongside)


def _action(made: Round, candidate: Candidate) -> str:
    """A value in a result's table, which a program may filter by, so it is the same in every language."""
    return "drop" if is_drop(made, candidate) else "add"
