"""The table of a stepwise search: a row a term, and a column a round.

The current round is wide, with each move's change as a number and as a bar. Earlier rounds keep their scores.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from ...language.messages import message, say
from ...language.numbers import fixed
from ...language.width import shortened, width_of
from ...models.rounds import Candidate, Round
from ...models.selection import CRITERIA
from ...scene.controls import asks, button
from ...scene.lettering import BOLD
from ...scene.markup import Element, Markup, by, el, space
from ...scene.panels import Panel, heads, panel, scroller
from .readings import Readings

NAME_ROOM = 100  # pixels
STATE, PADDING = 3.3, 1.1  # in em: the room for "○ out", and the space in a cell
CURRENT = 3  # the current round takes at least as much room as this many earlier ones
CAPTIONS = {
    "backward": message("{criterion} after dropping each feature."),
    "forward": message("{criterion} after adding each feature."),
    "both": message("{criterion} after dropping or adding each."),
}


def candidates(read: Readings, choosing: bool, quiz: bool) -> Panel:
    result = read.result
    names = [shortened(name, NAME_ROOM) for name in result.design.term_names]
    numbers = range(1, len(result.search) + 1)
    columns = [_column(read, number, choosing) for number in numbers]
    is_in, is_out = el("small.data", say("● in")), el("small.rejected", say("○ out"))

    rows = [el("tr", el("th.strong", say("no change"), scope="row"), *(column[None] for column in columns))]
    for term, name in enumerate(result.design.term_names):
        state = by("step", (is_in if term in made.model else is_out for made in result.search))
        heading = el("th", state, f" {names[term]}", scope="row", title=name)
        rows.append(el("tr", heading, *(column[term] for column in columns)))

    head = el("tr", *heads(say("feature")), *map(_heading, numbers))
    sizes = by("step", _sizes(read, names, quiz))
    table = el("table.rounds", el("thead", head), el("tbody", *rows))
    box = scroller(say("Candidates by round"), table)
    plain = say(CAPTIONS[result.direction], criterion=say(CRITERIA[result.criterion].heading))
    key = el("span.hint", space(), say("A bar to the right is a gain."))  # a still picture has no bars
    in_round = plain if result.attempt.alongside else el("span", plain, key)
    caption = by("step", [plain, in_round, plain], [0, 1, len(numbers) + 1])
    return panel(say("The candidates"), el("div.columns.search", box, style=sizes), caption=caption)


def _sizes(read: Readings, names: Sequence[str], quiz: bool) -> Iterator[str]:
    """For each step, the measures from which the style sheet fits whole columns beside the names."""
    rounds = read.result.search
    widths = [_column_width(read, number, made) for number, made in enumerate(rounds, 1)]
    # In a quiz, the width of a column must not tell of the digits that later rounds need.
    widths = list(accumulate(widths, max)) if quiz else [max(widths)] * len(widths)
    opening = _width(say("Round {round}", round=1), "✓ " + read.score(rounds[0].current, read.usual_decimals))
    steps = [(opening if quiz else widths[0], CURRENT)]
    steps += [(width, earlier + CURRENT) for earlier, width in enumerate(widths)]
    steps.append((widths[-1], len(rounds)))
    steady = f"--name:{STATE + _width(*names):.1f}em;--rows:{len(names) + 2}"
    for width, columns in steps:
        yield f"{steady};--column:{width}em;--numbers:{columns * width:.1f}em"


def _column_width(read: Readings, number: int, made: Round) -> float:
    decimals = read.decimals(made)
    scores = (read.score(move, decimals) for move in (made.current, *made.candidates))
    return _width(say("Round {round}", round=number), "✓ " + max(scores, key=len))


def _width(*texts: str) -> float:
    return round(max((width_of(text, BOLD) for text in texts), default=0) + PADDING, 1)


def _over_time(number: int, waiting: Markup, current: Markup, earlier: Markup) -> Markup:
    """A cell of a round's column. Before the search starts, the first round waits for its scores."""
    return by("step", [waiting if number == 1 else None, current, earlier], [0, number, number + 1])


def _heading(number: int) -> Markup:
    name = say("Round {round}", round=number)
    current = el("th.current", name, scope="col", data_link=f"round{number}")
    return _over_time(number, current, current, el("th", name, scope="col", data_link=f"round{number}"))


def _column(read: Readings, number: int, choosing: bool) -> dict[int | None, Markup]:
    """The cell of each term in this round, and under None the cell for no change."""
    made = read.result.search[number - 1]
    idle = el("td.current.rejected", el("div", el("span", "·")))
    no_move = _over_time(number, idle, idle, el("td.rejected", "·"))
    cells: dict[int | None, Markup] = dict.fromkeys(range(len(read.result.design.term_names)), no_move)
    unknown = el("td.current.rejected", el("div", el("span", "?")))
    start = el("td.current.strong", el("div", el("span", read.score(made.current, read.usual_decimals))))
    decimals, path = read.decimals(made), read.result.moved[: number - 1]

    for move, notes in zip((made.current, *made.candidates), _notes(read, number), strict=True):
        score, cell = read.score(move, decimals), "td"
        if move is made.chosen:
            score, cell = f"✓ {score}", "td.chosen"
        elif move is made.current:
            cell = "td.strong"
        full: Markup = el("div", el("span", score), *notes)
        short: Markup = score
        if choosing and move is not made.chosen and move is not made.current:
            add = message("Round {round}: add {term} instead")
            drop = message("Round {round}: drop {term} instead")
            hint = read.about(made, move, add, drop, round=number)
            ask = asks("choices", path=[*path, move.term])
            full = button(full, title=hint, data_ask=ask)
            short = button(score, title=hint, data_ask=ask)
        follow = "" if move is made.chosen else None
        cells[move.term] = _over_time(
            number,
            start if move is made.current else unknown,
            el(f"{cell}.current.appear", full, data_follow=follow),
            el(cell, short, data_follow=follow if number == len(read.result.search) else None),
        )
    return cells


def _notes(read: Readings, number: int) -> list[tuple[Element, Element]]:
    """For no change and then each candidate: the change, and its bar or else the student's score."""
    result, alongside = read.result, read.result.attempt.alongside
    made = result.search[number - 1]
    decimals = read.decimals(made)
    changes = [0.0, *(result.change(made, move) for move in made.candidates)]
    written = [el("small", f" {fixed(change, decimals, sign=True)}") for change in changes]
    if not alongside:
        gains = [CRITERIA[result.criterion].sign * change for change in changes]
        return list(zip(written, _bars(gains), strict=True))

    def yours(move: Candidate) -> Element:
        return el("small.yours", " " + say("yours {score}", score=fixed(alongside.score(move), decimals)))

    theirs = alongside.search[number - 1]
    return list(zip(written, map(yours, (theirs.current, *theirs.candidates)), strict=True))


def _bars(gains: Sequence[float]) -> Iterator[Element]:
    """Bars from a common zero, in percent of the room."""
    low, reach = min(gains), max(gains) - min(gains) or 1
    for gain in gains:
        zero, start, length = (100 * value / reach for value in (-low, min(gain, 0) - low, abs(gain)))
        look = "span.change.gain" if gain > 0 else "span.change"
        yield el(look, style=f"--zero:{zero:.1f}%;--start:{start:.1f}%;--length:{length:.1f}%")
