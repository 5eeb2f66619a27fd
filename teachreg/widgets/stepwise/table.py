"""The table of a stepwise search: a row a term, and a column a round."""

from ...language.messages import message, say
from ...language.numbers import fixed
from ...language.width import shortened
from ...models.stepwise import CRITERIA
from ...scene.controls import asks, button
from ...scene.markup import Markup, by, during, el
from ...scene.panels import heads, panel, table
from .readings import Readings

WIDE_ROUNDS = 3  # more than these fit only with each change under its score
CAPTIONS = {
    "backward": message("{criterion} after dropping each feature"),
    "forward": message("{criterion} after adding each feature"),
    "both": message("{criterion} after dropping or adding each"),
}


def candidates(read: Readings, choosing: bool, quiz: bool) -> Markup:
    result = read.result
    names, numbers = result.design.term_names, range(1, len(result.search) + 1)
    columns = {number: _column(read, number, choosing) for number in numbers}
    head = [during(k, None, el("th.appear", say("Round {round}", round=k), scope="col")) for k in numbers]
    no_move = el("td.rejected", "·")
    is_in, is_out = el("small.data", say("● in")), el("small.rejected", say("○ out"))

    def cells(term: int | None) -> list[Markup]:
        return [during(number, None, column.get(term, no_move)) for number, column in columns.items()]

    rows = [el("tr", el("th.strong", say("no change"), scope="row"), *cells(None))]
    for term, name in enumerate(names):
        state = by("step", (is_in if term in made.model else is_out for made in result.search))
        rows.append(
            el("tr", el("th", state, f" {shortened(name, 150)}", scope="row", title=name), *cells(term))
        )

    rounds = len(names) + 1 if quiz else len(numbers)  # a quiz's layout must not tell how long the search is
    look = "stacked" if rounds > WIDE_ROUNDS or result.attempt.alongside else "plain"
    caption = say(CAPTIONS[result.direction], criterion=say(CRITERIA[result.criterion].heading))
    return panel(caption, 580, table(say("Candidates by round"), [*heads(say("feature")), *head], rows, look))


def _column(read: Readings, number: int, choosing: bool) -> dict[int | None, Markup]:
    """The cell of each term that can move in this round, and under None the cell for no change."""
    result, alongside = read.result, read.result.attempt.alongside
    made, earlier = result.search[number - 1], result.moved[: number - 1]
    decimals = read.decimals(made)
    now = read.score(made.current, decimals)
    no_change = el("small", f" {fixed(0, decimals, sign=True)}")  # lines the numbers up with those below
    cells: dict[int | None, Markup] = {None: el("td.strong", now, no_change)}
    if made.chosen is made.current:
        cells[None] = el("td.chosen", f"✓ {now}", no_change, data_follow="")

    for k, move in enumerate(made.candidates):
        score = read.score(move, decimals)
        notes = [el("small", f" {fixed(result.change(made, move), decimals, sign=True)}")]
        if alongside:
            theirs = fixed(alongside.score(alongside.search[number - 1].candidates[k]), decimals)
            notes.append(el("small.yours", " " + say("yours {score}", score=theirs)))
        if move is made.chosen:
            follow = during(number, number + 1, "")
            cells[move.term] = el("td.appear.chosen", f"✓ {score}", *notes, data_follow=follow)
        elif choosing:
            add = message("Round {round}: add {term} instead")
            drop = message("Round {round}: drop {term} instead")
            hint, ask = (
                read.about(made, move, add, drop, round=number),
                asks("choices", path=[*earlier, move.term]),
            )
            cells[move.term] = el("td.appear", button(el("span", score, *notes), title=hint, data_ask=ask))
        else:
            cells[move.term] = el("td.appear", score, *notes)
    return cells
