"""The rounds of a stepwise search as sentences and as quiz questions."""

from ...algorithms.stepwise import Candidate, Round
from ...language.messages import series
from ...language.numbers import fixed, num
from ...language.width import brief
from ...models.stepwise import CRITERIA, LEAST_SSE, Selection, redundant, ties
from ...scene.quiz import Guess, Question

MOST_DECIMALS = 13  # scores that agree this far are a tie
NAMED = 9  # terms in a sentence


class Story:
    """`yours` is the search that the student's score leads to, and `scored` is our path with their scores."""

    def __init__(self, result: Selection, yours: Selection | None, scored: Selection | None) -> None:
        self.result, self.yours, self.scored = result, yours, scored
        self.terms = [brief(name) for name in result.design.term_names]
        self.name, _, self.sign = CRITERIA[result.criterion]
        self.usual_decimals = 4 if result.criterion == "adj_r2" else 2

    def value(self, candidate: Candidate, decimals: int) -> str:
        return fixed(self.result.score(candidate), decimals)

    def decimals_apart(self, *pairs: tuple[Candidate, Candidate]) -> int:
        """The fewest decimals with which each pair of scores looks different, unless it is a tie."""
        unequal = [(a, b) for a, b in pairs if not ties(a, b)]
        for decimals in range(self.usual_decimals, MOST_DECIMALS):
            if all(self.value(a, decimals) != self.value(b, decimals) for a, b in unequal):
                return decimals
        return MOST_DECIMALS

    def decimals(self, made: Round) -> int:
        """Each round has its own, so that the digits say nothing about the rounds to come."""
        if made.chosen is made.current and made.candidates:
            return self.decimals_apart((made.current, _highest(made)))
        return self.decimals_apart((made.chosen, made.current), (made.chosen, made.best))

    def move(self, made: Round, candidate: Candidate) -> str:
        if candidate.term is None:
            return "stop"
        name = self.terms[candidate.term]
        return f"drop {name}" if candidate.term in made.model else f"add {name}"

    def moving(self, made: Round, candidate: Candidate) -> str:
        if candidate.term is None:
            return "stopping"
        name = self.terms[candidate.term]
        return f"dropping {name}" if candidate.term in made.model else f"adding {name}"

    def sentences(self) -> list[str]:
        search = self.result.search
        said = [[self._opening(), self._floor(search[0].current)]]
        for number, made in enumerate(search, 1):
            said.append([f"Round {number}: {self._reason(made)}", self._floor(made.chosen)])
        said.append([self._closing(), self._floor(search[-1].current)])
        if self.yours and self.scored:
            for words, theirs in zip(said, self._their_sentences(self.yours, self.scored), strict=True):
                words.append(theirs)
        return [" ".join(filter(None, words)) for words in said]

    def _opening(self) -> str:
        first = self.result.search[0]
        if not first.model:
            start = "no features, only the mean"
        elif len(first.model) == 1:
            start = "its one feature"
        else:
            start = f"all {len(first.model)} features"
        score = self.value(first.current, self.usual_decimals)
        if self.sign > 0:
            return f"The search starts with {start}: {self.name} is {score}, and higher is better."
        return f"The search starts with {start}: {self.name} is {score}, and lower is better."

    def _closing(self) -> str:
        score = self.value(self.result.search[-1].current, self.usual_decimals)
        return f"The final model keeps {_kept(self.result)}, with {self.name} {score}."

    def _floor(self, candidate: Candidate) -> str:
        """AIC and BIC take the logarithm of the SSE, so their true value for an exact fit is −∞."""
        if self.result.criterion == "adj_r2" or not self.result.is_exact(candidate):
            return ""
        return f"The fit is exact and log 0 is −∞, so the SSE counts as {num(LEAST_SSE)} of the SST."

    def _reason(self, made: Round) -> str:
        """Why the round ends as it does."""
        best, chosen, decimals = made.best, made.chosen, self.decimals(made)
        if chosen is not best:
            return (
                f"by your choice, {self._effect(made)}; the algorithm would {self.move(made, best)} "
                f"({self.value(best, decimals)})."
            )
        if chosen.term is None:
            return self._why_it_stops(made)
        if redundant(made, chosen):
            return (
                f"{self.terms[chosen.term]} is constant or follows from the others, so it goes, "
                f"and {self.name} stays at {self.value(made.current, decimals)}."
            )
        if len(made.candidates) == 1:
            rank = "the only move there is"
        elif sum(ties(chosen, other) for other in made.candidates) > 1:
            rank = f"tied for the best of {len(made.candidates)} moves"
        else:
            rank = f"the best of {len(made.candidates)} moves"
        if chosen.term in made.model:
            return f"{self._effect(made)}, {rank}, so it goes."
        return f"{self._effect(made)}, {rank}, so it comes in."

    def _effect(self, made: Round) -> str:
        moving, decimals = self.moving(made, made.chosen), self.decimals(made)
        before, after = self.value(made.current, decimals), self.value(made.chosen, decimals)
        if ties(made.chosen, made.current):
            return f"{moving} leaves {self.name} at {before}"
        if self.result.score(made.chosen) > self.result.score(made.current):
            return f"{moving} raises {self.name} from {before} to {after}"
        return f"{moving} lowers {self.name} from {before} to {after}"

    def _why_it_stops(self, made: Round) -> str:
        decimals = self.decimals(made)
        now = self.value(made.current, decimals)
        if not made.candidates:
            return f"there is no move left to try, so the search stops with {self.name} at {now}."
        nearest = _highest(made)
        if ties(nearest, made.current):
            return f"no move beats {now}; {self.moving(made, nearest)} only ties, so the search stops."
        return (
            f"no move beats {now}; the nearest is {self.moving(made, nearest)}, "
            f"with {self.value(nearest, decimals)}, so the search stops."
        )

    def _their_sentences(self, yours: Selection, scored: Selection) -> list[str]:
        said = [f"Your score gives {fixed(scored.score(scored.search[0].current), self.usual_decimals)}."]
        for made, theirs in zip(self.result.search, scored.search, strict=False):
            if theirs.best.term == made.chosen.term:
                said.append(f"Your score would {self.move(made, theirs.best)} too.")
            else:
                said.append(f"Your score would {self.move(made, theirs.best)}.")
        if set(yours.selected) == set(self.result.selected):
            return [*said, "Your score keeps the same."]
        return [*said, f"Your score keeps {_kept(yours)}."]

    def question(self, step: int, made: Round) -> Question:
        guesses = [self._guess(made, candidate) for candidate in [*made.candidates, made.current]]
        return Question(step, f"What does round {step + 1} do?", guesses)

    def _guess(self, made: Round, guess: Candidate) -> Guess:
        best, decimals = made.best, self.decimals_apart((guess, made.best))
        gives, answer = f"{self.name} {self.value(guess, decimals)}", self.move(made, best)
        if redundant(made, best):  # it goes first, even when another move would score better
            right = redundant(made, guess) or (ties(guess, best) and ties(guess, _highest(made)))
        else:
            right = ties(guess, best)
        if guess is best:
            verdict = f"That gives {gives}."
        elif right:
            verdict = f"That gives {gives}, and so does {self.moving(made, best)}, which the search chooses."
        elif redundant(made, best):
            verdict = (
                f"That gives {gives}. But a feature that adds nothing to the others goes first: {answer}."
            )
        else:
            verdict = f"That gives {gives}. The best is to {answer}, for {self.value(best, decimals)}."
        return Guess(self.move(made, guess), right, 0.0 if right else abs(best.score - guess.score), verdict)


def _highest(made: Round) -> Candidate:
    """The move with the best score, or the first of those that tie for it."""
    top = max(made.candidates, key=lambda candidate: candidate.score)
    return next(candidate for candidate in made.candidates if ties(candidate, top))


def _kept(selection: Selection) -> str:
    return series(map(brief, selection.selected), NAMED) or "only the intercept"
