"""Stepwise: a table that gains a column with each round."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..algorithms.stepwise import Candidate, Round
from ..data.checks import at_most
from ..data.design import make_design
from ..data.text import count, fixed, num, series
from ..models import student
from ..models.linear import p_value
from ..models.result import rows_used
from ..models.stepwise import CRITERIA, Selection, Terms
from ..player.chart import Chart, span
from ..player.controls import asks, button
from ..player.lettering import brief, label, shortened, spread
from ..player.markup import Markup, by, during, el, trail
from ..player.scene import Scene, heads, panel, table
from ..player.widget import Offer, Option, Options
from .quiz import Guess, Question, QuizWidget, gates, prompt
from .words import note

MAX_TERMS = 100
MOVES = {
    "backward": "dropping each feature",
    "forward": "adding each feature",
    "both": "dropping or adding each",
}


class Stepwise(QuizWidget):
    """Step through stepwise selection. It takes the options of `stepwise`.

    `score(sse, sst, n, p)` is the student's own version of the criterion, shown beside the right one; the
    selection that it leads to is `yours`. `quiz=True` asks for each round's choice before showing it.
    """

    KERNEL_CONTROLS = ("choices",)
    direction, criterion, test, choices, score = Option(), Option(), Option(), Option(), Option()
    result: Selection

    def __init__(
        self,
        formula: str,
        data: Any,
        direction: str = "backward",
        criterion: str = "adj_r2",
        test: Any = None,
        choices: Sequence[str] = (),
        *,
        score: Callable[..., float] | None = None,
        quiz: bool = False,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        design = make_design(formula, data)
        at_most(
            len(design.formula.terms),
            MAX_TERMS,
            "terms in the table",
            "Name fewer columns, or use stepwise().",
        )
        self._terms = Terms(design)
        search = {"direction": direction, "criterion": criterion, "test": test, "choices": choices}
        super().__init__(step, controls, **search, score=score, quiz=quiz)

    def update(self, **changes: Any) -> None:
        super().update(**({"choices": ()} if "direction" in changes else {}) | changes)

    def compute(self, o: Options) -> Selection:
        if not (o.score is None or callable(o.score)):
            raise TypeError("score is a function of (sse, sst, n, p). Pass its name, with no brackets.")
        return self._terms.select(o.direction, o.criterion, o.test, o.choices)

    def answer_choices(self, message: dict[str, Any]) -> None:
        names = self.result.design.term_names
        with self.hold_sync():
            self.choices = [names[term] for term in message["path"]]
            self.step = len(message["path"]) or self.step

    def _attempt(self, result: Selection, o: Options) -> tuple[Selection | None, dict[Candidate, float], str]:
        """The student's own selection, their score for each of our candidates, and what went wrong."""

        def theirs(sse: float, sst: float, n: int, p: int) -> float:
            value = float(student.call(o.score, (), sse=sse, sst=sst, n=n, p=p))
            if not np.isfinite(value):
                raise student.StudentError(f"Your score is not a finite number when n = {n} and p = {p}.")
            return value

        if o.score is None:
            return None, {}, ""
        try:
            everyone = (c for made in result.search for c in (made.current, *made.candidates))
            scores = {c: theirs(c.sse, self._terms.factor.sst, result.n, c.p) for c in everyone}
            return self._terms.select(o.direction, o.criterion, None, (), theirs), scores, ""
        except student.StudentError as error:
            return None, {}, str(error)

    @property
    def yours(self) -> Selection | None:
        """The selection that the student's `score` gives, unless it fails."""
        return self._attempt(self.result, self._options)[0]

    def fault(self) -> str:
        return self._attempt(self.result, self._options)[2]

    def draw(self, result: Selection, o: Options, offer: Offer) -> Scene:
        yours, scores, _ = self._attempt(result, o)
        story, choosing = Story(result, yours, scores), "choices" in offer and not o.quiz
        self._questions = [
            story.question(k, made) for k, made in enumerate(result.search) if o.quiz and made.candidates
        ]
        last = len(result.search) + 1
        tools = [
            el("span.name", "Click any candidate to follow that path instead."),
            button("Back to the best path", data_ask=asks("choices", path=[])),
        ]
        return Scene(
            title=f"Stepwise selection ({result.direction}): {result.formula}",
            note=note(result.design)
            + (f"; {rows_used(result.test.n, result.test.n_dropped)} to test on" if result.test else ""),
            last=last,
            narration=by("step", story.sentences()),
            panels=[
                panel(
                    f"{story.name[0].upper()}{story.name[1:]} after {MOVES[result.direction]}",
                    580,
                    story.table(choosing),
                ),
                by_round(result, yours),
                *(during(last, None, part) for part in final_model(result)),
            ],
            tools=tools if choosing else (),
            prompt=prompt(self._questions),
            gates=gates(self._questions),
            pace=2400,
        )


class Story:
    """The rounds in words and in a table."""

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
        kept = series(map(brief, result.selected)) or "only the intercept"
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
        now = [during(k, None, el("td.strong", self.value(made.current))) for k, made in enumerate(search, 1)]
        rows = [el("tr", el("th.strong", "no change", scope="row"), el("td"), *now)]
        for term, name in enumerate(names):
            inside = [term in made.model for made in search]
            state = by(
                "step", (el("td.data", "● in") if yes else el("td.rejected", "○ out") for yes in inside)
            )
            cells = (
                during(k, None, column.get(term, el("td.rejected", "·")))
                for k, column in enumerate(columns, 1)
            )
            rows.append(el("tr", el("th", shortened(name, 150), scope="row", title=name), state, *cells))
        stop = during(
            len(search), None, el("td.chosen", f"✓ {self.value(search[-1].current)}", data_follow="")
        )
        rows[0] = el("tr", *rows[0].children[:-1], stop)
        look = "stacked" if len(search) > 3 or self.scores else "plain"
        return table("Candidates by round", [*heads("feature", "model"), *head], rows, look)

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


def by_round(result: Selection, yours: Selection | None) -> Markup:
    """R², adjusted R² and the test error after each round."""
    rounds = result.rounds
    x_span = (-0.3, max(len(rounds) - 1, 1) + 0.3)
    curves = {"R²": (rounds.r2, "baseline.dashed"), "adjusted R²": (rounds.adj_r2, "model")}
    if yours and result.criterion == "adj_r2":
        curves["your score"] = yours.rounds.adj_r2[: len(rounds)], "yours.dashed"
    height = 165 if result.test else 250
    pictures = [_curves(curves, x_span, "share explained", height)]
    if result.test:
        pictures.append(_curves({"test RMSE": (rounds.test_rmse, "error")}, x_span, "test error", height))
    return panel("The model after each round", 320, *pictures)


def _curves(
    curves: dict[str, tuple[Any, str]], x_span: tuple[float, float], name: str, height: int
) -> Markup:
    chart = Chart(
        x_span,
        span(*(y for y, _ in curves.values()), pad=0.12),
        "round",
        name,
        320,
        height,
        right=74,
        counts=True,
    )
    rounds = max(len(y) for y, _ in curves.values())
    heights = [
        spread([chart.y(y.iloc[min(k, len(y) - 1)]) for y, _ in curves.values()], 16, chart.y.start - 8, 25)
        for k in range(rounds)
    ]
    marks = []
    for i, (text, (y, look)) in enumerate(curves.items()):
        points, colour = chart.points(range(len(y)), y), look.split(".")[0]
        reading = by("step", (num(value) if text == "test RMSE" else fixed(value) for value in y))
        tag = el(
            f"g.{colour}",
            label(text, 0, -2, "small", "start"),
            label(reading, 0, 10, "small.strong", "start"),
        )
        marks += [
            el(f"polyline.line.{look}", points=trail(points)),
            *(
                during(k, None, el(f"circle.mark.{colour}", r=3.5, transform=f"translate({point})"))
                for k, point in enumerate(points)
            ),
            el(
                "g.glide",
                tag,
                transform=by("step", (f"translate({chart.x.end + 6} {at[i]:.1f})" for at in heights)),
            ),
        ]
    return el("svg", chart.frame(), *marks, viewBox=f"0 0 {chart.width} {height}")


def final_model(result: Selection) -> list[Markup]:
    rows = [
        el(
            "tr",
            el("th", shortened(name, 240), scope="row", title=name),
            el("td.model.strong", num(row.estimate)),
            *(el("td", text) for text in (num(row.std_error), num(row.t), p_value(row.p))),
        )
        for name, row in result.model.summary().coefficients.iterrows()
    ]
    warning = el("p", "The same rows chose these features, so the p-values look better than they should.")
    model, head = result.model, heads("term", "coefficient", "std. error", "t", "p")
    fit = el(
        "p", f"R² is {fixed(model.r2)}, and RMSE is {num(model.rmse)} on the rows that it was fitted to."
    )
    return [
        panel("The final model", 580, table("Coefficients", head, rows, "wide")),
        panel("How to read it", 320, fit, warning),
    ]
