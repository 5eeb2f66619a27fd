"""Matrices in brackets, set as tables. Pointing at a number lights up the numbers that it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...language.width import shortened, width_of
from ...scene.lettering import BOLD
from ...scene.markup import Element, Markup, by, el
from ...scene.panels import table

NAME_ROOM = 90  # pixels
PADDING, SIGN, ARROW = 1.6, 1.7, 3  # in em: the space in a cell, and the room for "×" and for "→"
STAGE, LINES = 70, 11.5  # what a laptop's stage holds in ordinary type: em across, and rows of a table
LARGEST = 1.45  # the type of a small matrix, in em


@dataclass(frozen=True)
class Entry:
    text: str
    step: int = 0  # it is a question mark until then
    links: Sequence[str] = ()  # pointing at it lights up every entry that has the first of these
    about: str | None = None
    used: Sequence[int] = ()  # the steps whose sentence works with it
    told: bool = False  # the sentence of its step gives it, so it is marked and kept in sight
    fresh: bool = True  # it is worked out here, and not copied from another panel


@dataclass(frozen=True)
class Matrix:
    names: Sequence[str]  # of its columns
    rows: Sequence[Sequence[Entry]]
    sign: str = ""  # what stands between it and the matrix before
    look: str = ""

    def widths(self) -> list[float]:
        """Of each column, in em. They hold still as the question marks turn into numbers."""
        return [
            PADDING + max(width_of(text, BOLD) for text in (_short(name), *(entry.text for entry in column)))
            for name, column in zip(self.names, zip(*self.rows, strict=True), strict=True)
        ]


@dataclass(frozen=True)
class Sheet:
    """Matrices that share their rows, in one table."""

    name: str
    corner: str  # the symbol of the first
    row_names: Sequence[str]
    matrices: Sequence[Matrix]
    goes_on: bool = False  # there are more rows than these

    @property
    def width(self) -> float:
        names = PADDING + max(width_of(_short(name), BOLD) for name in (self.corner, *self.row_names))
        signs = sum(SIGN for matrix in self.matrices if matrix.sign)
        return names + signs + sum(sum(matrix.widths()) for matrix in self.matrices)

    @property
    def lines(self) -> int:
        return 1 + len(self.row_names) + self.goes_on


def side_by_side(*sheets: Sheet) -> Element:
    """Each sheet leads to the next, in type as large as fits. They stand one above the other if that helps."""
    across = sum(sheet.width for sheet in sheets) + ARROW * (len(sheets) - 1)
    lines, look = max(sheet.lines for sheet in sheets), "div.matrices"
    if across > STAGE and sum(sheet.lines for sheet in sheets) <= LINES:
        across, lines = max(sheet.width for sheet in sheets), sum(sheet.lines for sheet in sheets)
        look = "div.matrices.piled"
    parts = [_table(sheets[0])]
    for sheet in sheets[1:]:
        parts += [el("span.leads", aria_hidden="true"), _table(sheet)]
    largest = min(LARGEST, LINES / (lines + 1))
    return el(look, *parts, style=f"--across:{across:.1f};--largest:{largest:.2f}em")


def _short(name: str) -> str:
    return shortened(name, NAME_ROOM)


def _table(sheet: Sheet) -> Element:
    head: list[Markup] = [el("th.symbol", sheet.corner, scope="col")]
    for k, matrix in enumerate(sheet.matrices):
        if matrix.sign:
            head.append(el("td.sign"))
        for name, width in zip(matrix.names, matrix.widths(), strict=True):
            tag, style = "th.symbol" if k else "th", f"--text:{width - PADDING:.1f}em"
            head.append(el(tag, _short(name), scope="col", title=name, style=style))
    rows = [
        el(
            "tr",
            el("th", _short(name), scope="row", title=name),
            *(cell for matrix in sheet.matrices for cell in _cells(matrix, i)),
        )
        for i, name in enumerate(sheet.row_names)
    ]
    if sheet.goes_on:
        dots = (el(f"td.muted{edge}", "⋮") for matrix in sheet.matrices for edge in _edges(matrix))
        rows.append(el("tr", el("th", "⋮", scope="row"), *dots))
    return table(sheet.name, head, rows, "matrix")


def _edges(matrix: Matrix) -> list[str]:
    """The classes that draw the brackets, for each column."""
    edges = [""] * len(matrix.names)
    edges[0] += ".opens"
    edges[-1] += ".closes"
    return edges


def _cells(matrix: Matrix, i: int) -> Iterator[Markup]:
    if matrix.sign:
        above, between_rows = divmod(len(matrix.rows) - 1, 2)
        sign = el("td.sign.lower" if between_rows else "td.sign", matrix.sign)
        yield sign if i == above else el("td.sign")
    for entry, edge in zip(matrix.rows[i], _edges(matrix), strict=True):
        yield _cell(entry, edge, matrix.look)


def _cell(entry: Entry, edge: str, look: str) -> Markup:
    """A question mark until its step, when the number appears. It is marked while a sentence uses it."""
    links = " ".join(entry.links) or None

    def number(*marks: str, follow: bool = False) -> Element:
        tag = ".".join(filter(None, [f"td{edge}", look, *marks]))
        return el(tag, entry.text, title=entry.about, data_link=links, data_follow="" if follow else None)

    cells = {0: el(f"td.muted{edge}", "?"), entry.step: number()}
    if entry.step and entry.fresh:
        mark = "fresh" if entry.told else ""
        cells[entry.step + 1] = number()
        cells[entry.step] = number("appear", mark, follow=entry.told)
    for step in entry.used:
        cells[step], cells[step + 1] = number("used", follow=not entry.step), number()
    steps = sorted(cells)
    return by("step", map(cells.get, steps), steps) if len(steps) > 1 else cells[0]
