"""How a search's scores and moves are written, in the table, the sentences and the quiz alike."""

from ...language.messages import say
from ...language.numbers import fixed
from ...language.width import brief
from ...models.rounds import Candidate, Round, highest, is_drop, ties
from ...models.selection import CRITERIA
from ...models.stepwise import Steps

MOST_DECIMALS = 13  # scores that agree this far are a tie


class Readings:
    def __init__(self, result: Steps) -> None:
        self.result = result
        self.criterion = say(CRITERIA[result.criterion].name)
        self.usual_decimals = 4 if result.criterion == "adj_r2" else 2
        self._names = dict[int | None, str](enumerate(map(brief, result.design.term_names)))

    def score(self, candidate: Candidate, decimals: int) -> str:
        return fixed(self.result.score(candidate), decimals)

    def decimals_apart(self, *pairs: tuple[Candidate, Candidate]) -> int:
        """The fewest decimals with which each pair of scores looks different, unless it is a tie."""
        unequal = [(one, other) for one, other in pairs if not ties(one, other)]
        for decimals in range(self.usual_decimals, MOST_DECIMALS):
            if all(self.score(one, decimals) != self.score(other, decimals) for one, other in unequal):
                return decimals
        return MOST_DECIMALS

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
