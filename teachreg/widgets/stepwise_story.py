"""The rounds of a stepwise search as sentences, as a table and as quiz questions."""

import numpy as np

from ..algorithms.stepwise import Candidate, Round
from ..data.text import count, fixed, series
from ..models.stepwise import CRITERIA, Selection
from ..player.controls import asks, button
from ..player.lettering import brief, shortened
from ..player.markup import Markup, by, during, el
from ..player.scene import heads, table
from .quiz import Guess, Question


class Story:
    def __init__(self, result: Selection, yours: Selection | None, scores: dict[Candidate, float]) -> None:
        self.result, self.yours, self.scores = result, yours, scores
        self.terms = [brief(name) for name in result.design.term_names]
        self.name, _, self.sign = CRITERIA[result.criterion]
        # Show enough decimals that no winning move looks like no change at all.
        gains = [abs(made.best.score - made.current.score) for made in result.search]
        least = min((gain for gain in gains if gain > 1e-10), default=1)
        self.decimals = int(np.clip(np.ceil(-np.log10(least)), 4 if result.criterion == "adj_r2" else 2, 7))

    def value(self, candidate: Candidate) -> str:
        return fixed(self.result.score(candidate), self.decimals)

    def move(self, made: Round, candidate: Candidate, ending: str = "ing") -> str:
        if candidate.term is None:
            return "stopping" if ending else "stop"
        verb = ("dropp" if ending else "drop") if candidate.term in made.model else "add"
        return f"{verb}{ending} {self.terms[candidate.term]}"

    def reason(self, made: Round) -> str:
        """Why the round ends as it does."""
        now, best, chosen = self.value(made.current), made.best, made.chosen
        verb = "raises" if self.result.score(chosen) > self.result.score(made.current) else "lowers"
        effect = f"{self.move(made, chosen)} {verb} {self.name} from {now} to {self.value(chosen)}"
        if chosen is not best:
            return (
                f"by your choice, {effect}; the algorithm would {self.move(made, best, '')} "
                f"({self.value(best)})."
            )
        if chosen.term in made.model and chosen.p == made.current.p:
            return (
                f"{self.terms[chosen.term or 0]} is constant or follows from the others, so it goes, "
                f"and {self.name} stays at {now}."
            )
        if chosen.term is not None:
            return (
                f"{effect}, the best of {count(len(made.candidates), 'move')}, "
                f"so it {'goes' if chosen.term in made.model else 'comes in'}."
            )
        if not made.candidates:
            return f"there is no move left to try, so the search stops with {self.name} at {now}."
        nearest = max(made.candidates, key=lambda candidate: candidate.score)
        return (
            f"no move beats {now}; the nearest is {self.move(made, nearest)}, with {self.value(nearest)}, "
            "so the search stops."
        )

    def sentences(self) -> list[str]:
        result, first = self.result, self.result.search[0]
        start = f"all {count(len(first.model), 'feature')}" if first.model else "no features, only the mean"
        better = "higher" if self.sign > 0 else "lower"
        said = [
            (
                f"The search starts with {start}: {self.name} is {self.value(first.current)}, "
                f"and {better} is better."
            )
        ]
        said += [f"Round {k}: {self.reason(made)}" for k, made in enumerate(result.search, 1)]
        kept = series(map(brief, result.selected), 9) or "only the intercept"
        said.append(
            f"The final model keeps {kept}, with {self.name} {self.value(result.search[-1].current)}."
        )
        if self.yours:
            for k, made in enumerate(result.search, 1):
                best = max([made.current, *made.candidates], key=lambda c: self.sign * self.scores[c])
                said[k] += f" Your score would {self.move(made, best, '')}{' too' * (best is made.chosen)}."
            same = set(self.yours.selected) == set(result.selected)
            said[0] += f" Your score gives {fixed(self.scores[first.current], self.decimals)}."
            said[-1] += (
                " Your score keeps "
                f"{'the same' if same else series(map(brief, self.yours.selected)) or 'none'}."
            )
        return said

    def question(self, step: int, made: Round) -> Question:
        guesses = []
        for c in [*made.candidates, made.current]:
            off, why = abs(made.chosen.score - c.score), self.reason(made)
            gap = f"That gives {self.value(c)}, which is {fixed(off, self.decimals)} from the best. " * (
                c is not made.chosen
            )
            guesses.append(
                Guess(self.move(made, c, ""), c is made.chosen, off, gap + why[0].upper() + why[1:])
            )
        return Question(step, f"What does round {step + 1} do?", guesses)

    def table(self, choosing: bool) -> Markup:
        search, names = self.result.search, self.result.design.term_names
        columns = [self._column(k, choosing) for k in range(len(search))]
        head = [
            during(k, None, el("th.appear", f"Round {k}", scope="col")) for k in range(1, len(search) + 1)
        ]
        stay = el("small", f" {fixed(0, self.decimals, sign=True)}")  # lines the numbers up with those below
        now = [el("td.strong", self.value(made.current), stay) for made in search[:-1]]
        now.append(el("td.chosen", f"✓ {self.value(search[-1].current)}", stay, data_follow=""))
        cells = (during(k, None, cell) for k, cell in enumerate(now, 1))
        rows = [el("tr", el("th.strong", "no change", scope="row"), *cells)]
        for term, name in enumerate(names):
            inside = [term in made.model for made in search]
            state = by(
                "step",
                (el("small.data", "● in") if yes else el("small.rejected", "○ out") for yes in inside),
            )
            cells = (
                during(k, None, column.get(term, el("td.rejected", "·")))
                for k, column in enumerate(columns, 1)
            )
            rows.append(
                el("tr", el("th", state, f" {shortened(name, 150)}", scope="row", title=name), *cells)
            )
        look = "stacked" if len(search) > 3 or self.scores else "plain"
        return table("Candidates by round", [*heads("feature"), *head], rows, look)

    def _column(self, k: int, choosing: bool) -> dict[int | None, Markup]:
        made, path = self.result.search[k], [earlier.chosen.term for earlier in self.result.search[:k]]
        cells = {}
        for c in made.candidates:
            change = fixed(self.result.score(c) - self.result.score(made.current), self.decimals, sign=True)
            content = ["✓ " * (c is made.chosen) + self.value(c), el("small", f" {change}")]
            if c in self.scores:
                content.append(el("small.yours", f" yours {fixed(self.scores[c], self.decimals)}"))
            if choosing and c is not made.chosen:
                hint = f"Round {k + 1}: {self.move(made, c, '')} instead"
                content = [
                    button(el("span", *content), title=hint, data_ask=asks("choices", path=[*path, c.term]))
                ]
            follow = during(k + 1, k + 2, "") if c is made.chosen else None
            cells[c.term] = el(
                "td.appear.chosen" if c is made.chosen else "td.appear", *content, data_follow=follow
            )
        return cells
