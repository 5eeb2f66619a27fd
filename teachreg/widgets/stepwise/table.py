"""The table of a stepwise search: a row a term, and a column a round."""

from ...language.numbers import fixed
from ...language.width import shortened
from ...scene.controls import asks, button
from ...scene.layout import heads, table
from ...scene.markup import Markup, by, during, el
from .narration import Story

WIDE_ROUNDS = 3  # more than these fit only with each change under its score


def candidates(story: Story, choosing: bool, quiz: bool) -> Markup:
    search, names = story.result.search, story.result.design.term_names
    columns = [_column(story, k, choosing) for k in range(len(search))]
    head = [during(k, None, el("th.appear", f"Round {k}", scope="col")) for k in range(1, len(search) + 1)]

    def cells(term: int | None) -> list[Markup]:
        return [
            during(k, None, column.get(term, el("td.rejected", "·"))) for k, column in enumerate(columns, 1)
        ]

    rows = [el("tr", el("th.strong", "no change", scope="row"), *cells(None))]
    for term, name in enumerate(names):
        states = (
            el("small.data", "● in") if term in made.model else el("small.rejected", "○ out")
            for made in search
        )
        heading = el("th", by("step", states), f" {shortened(name, 150)}", scope="row", title=name)
        rows.append(el("tr", heading, *cells(term)))
    rounds = len(names) + 1 if quiz else len(search)  # a quiz's layout must not tell how long the search is
    look = "stacked" if rounds > WIDE_ROUNDS or story.scored else "plain"
    return table("Candidates by round", [*heads("feature"), *head], rows, look)


def _column(story: Story, k: int, choosing: bool) -> dict[int | None, Markup]:
    """The cell of each term that can move in round k + 1, and under None the cell for no change."""
    result, made = story.result, story.result.search[k]
    decimals, path = story.decimals(made), [earlier.chosen.term for earlier in result.search[:k]]
    now = story.value(made.current, decimals)
    stay = el("small", f" {fixed(0, decimals, sign=True)}")  # lines the numbers up with those below
    cells: dict[int | None, Markup] = {None: el("td.strong", now, stay)}
    if made.chosen is made.current:
        cells[None] = el("td.chosen", f"✓ {now}", stay, data_follow="")
    for j, c in enumerate(made.candidates):
        value = story.value(c, decimals)
        change = fixed(result.score(c) - result.score(made.current), decimals, sign=True)
        content = [f"✓ {value}" if c is made.chosen else value, el("small", f" {change}")]
        if story.scored:
            theirs = story.scored.score(story.scored.search[k].candidates[j])
            content.append(el("small.yours", f" yours {fixed(theirs, decimals)}"))
        if c is made.chosen:
            cells[c.term] = el("td.appear.chosen", *content, data_follow=during(k + 1, k + 2, ""))
        elif choosing:
            hint, ask = f"Round {k + 1}: {story.move(made, c)} instead", asks("choices", path=[*path, c.term])
            cells[c.term] = el("td.appear", button(el("span", *content), title=hint, data_ask=ask))
        else:
            cells[c.term] = el("td.appear", *content)
    return cells
