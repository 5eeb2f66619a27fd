"""How a search's scores and moves are written, in the table, the sentences and the quiz alike."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from ...language.messages import say, series
from ...language.numbers import fixed, num
from ...language.width import brief
from ...models.rounds import Candidate, Round, Scored, highest, is_drop, ties
from ...models.selection import CRITERIA, SSE_FLOOR, Selection
from ...models.stepwise import Steps

MOST_DECIMALS = 13  # scores that agree this far are a tie
NAMED = 9  # terms in a sentence

Search = TypeVar("Search", bound=Selection)


class Scores(Generic[Search]):
    """What stepwise and best-subset selection write in the same way."""

    def __init__(self, result: Search) -> None:
        self.result = result
        self.criterion = say(CRITERIA[result.criterion].name)
        self.usual_decimals = 4 if result.criterion == "adj_r2" else 2
        self._names = dict[int | None, str](enumerate(map(brief, result.design.term_names)))

    def score(self, fitted: Scored, decimals: int) -> str:
        return fixed(self.result.score(fitted), decimals)

    def decimals_apart(self, *pairs: tuple[Scored, Scored]) -> int:
        """The fewest decimals with which each pair of scores looks different, unless it is a tie."""
        unequal = [(one, other) for one, other in pairs if not ties(one, other)]
        for decimals in range(self.usual_decimals, MOST_DECIMALS):
            if all(self.score(one, decimals) != self.score(other, decimals) for one, other in unequal):
                return decimals
        return MOST_DECIMALS

    def terms(self, terms: Iterable[int], most: int) -> str:
        return series((self._names[term] for term in terms), most)

    def aim(self, start: Scored) -> str:
        """The score at the start, and which way is better."""
        criterion, score = CRITERIA[self.result.criterion], self.score(start, self.usual_decimals)
        name = say(criterion.heading)
        if criterion.sign > 0:
            return say("{criterion} is {score}, and higher is better.", criterion=name, score=score)
        return say("{criterion} is {score}, and lower is better.", criterion=name, score=score)

    def floor(self, fitted: Scored) -> str:
        """AIC and BIC take the logarithm of the SSE, so their true value for an exact fit is −∞."""
        if self.result.criterion == "adj_r2" or not self.result.is_exact(fitted):
            return ""
        return say(
            "The fit is exact and log 0 is −∞, so the SSE counts as {share} of the SST.", share=num(SSE_FLOOR)
        )

    def your_choice(self, yours: Selection) -> str:
        """Where the student's score leads."""
        if set(yours.selected) == set(self.result.selected):
            return say("Your score keeps the same.")
        if yours.selected:
            return say("Your score keeps {terms}.", terms=kept(yours))
        return say("Your score keeps only the intercept.")


def kept(selection: Selection) -> str:
    return series(map(brief, selection.selected), NAMED)


class Readings(Scores[Steps]):
    def decimals(self, made: Round) -> int:
        """Each round has its own, so that the digits say nothing about the rounds to come."""
        if made.chosen is made.current and made.candidates:
            return self.decimals_apart((made.current, highest(made)))
        return self.decimals_apart((made.chosen, made.current), (made.chosen, made.best))

    def about(
        self, made: Round, move: Candidate, add: str, drop: str, stop: str = "", **blanks: object
    ) -> str:
        """Whichever of these messages fits the move. Each may use the blanks {term} and {criterion} too."""
        if move.term is None:
            return say(stop, criterion=self.criterion, **blanks)
        text = drop if is_drop(made, move) else add
        return say(text, term=self.term(move), criterion=self.criterion, **blanks)

    def term(self, move: Candidate) -> str:
        return self._names[move.term]
