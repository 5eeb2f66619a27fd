"""Matrices in brackets, set as tables. Pointing at a number lights up the numbers that it came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...language.width import shortened, width_of
from ...scene.lettering import BOLD
from ...scene.markup import Element, Markup, by, el
from ...scene.panels import table

NAME_ROOM = 114  # pixels: enough for "near copy of weight"
PADDING, SIGN, ARROW = 1.3, 1.3, 3.2  # in em: the space in a cell, and the room for "×" and for "→"
GUTTER = 0.5  # after the names of the rows
STAGE, LINES = 70, 11.5  # what a laptop's stage holds in ordinary type: em across, and rows of a table
LARGEST = 1.45  # the type of a small matrix, in em


@dataclass(frozen=True)
class Entry:
    text: str
    step: int = 0  # it is a question mark until then
    links: Sequence[str] = ()  # pointing at it lights up every entry that has the first of these
    about: str | None = None
    used: Sequence[int] = ()  # the steps whose sentence works with it
    told: bool = False  # the sentence of its step gives it, so it is marked
    followed: Sequence[int] = ()  # the steps at which its box scrolls to it, as it does to one that is told
    fresh: bool = True  # it is worked out here, and not copied from another panel


@dataclass(frozen=True)
class Matrix:
    names: Sequence[str]  # of its columns
    rows: Sequence[Sequence[Entry]]
    sign: str = ""  # what stands between it and the matrix before
    look: str = ""

    @cached_property
    def column_width(self) -> float:
        """In em. It holds still as the question marks turn into numbers."""
        numbers = (width_of(entry.text, 1) for row in self.rows for entry in row)
        return round(PADDING + max(*numbers, *(width_of(_short(name), BOLD) for name in self.names)), 1)

    @property
    def width(self) -> float:
        return (SIGN if self.sign else 0) + len(self.names) * self.column_width


@dataclass(frozen=True)
class Sheet:
    """Matrices that share their rows, in one table."""

    name: str
    corner: str  # the symbol of the first
    row_names: Sequence[str]
    matrices: Sequence[Matrix]
    goes_on: bool = False  # there are more rows than these

    @property
    def names_width(self) -> float:
        names = (width_of(_short(name), 1) for name in self.row_names)
        return round(GUTTER + max(width_of(self.corner, BOLD), *names), 1)

    @property
    def width(self) -> float:
        return self.names_width + sum(matrix.width for matrix in self.matrices)

    @property
    def lines(self) -> int:
        return 1 + len(self.row_names) + self.goes_on


def side_by_side(*sheets: Sheet) -> Element:
    """Each sheet leads to the next, in type as large as fits. They are piled up if only that fits."""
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
    for matrix in sheet.matrices:
        if matrix.sign:
            head.append(el("td.sign", style=f"width:{SIGN}em"))
        tag, style = "th.symbol" if len(matrix.names) == 1 else "th", f"width:{matrix.column_width}em"
        head += [el(tag, _short(name), scope="col", title=name, style=style) for name in matrix.names]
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
    name, column, numbers = sheet.names_width, sheet.matrices[0].column_width, sheet.width - sheet.names_width
    sizes = f"--name:{name}em;--column:{column}em;--numbers:{numbers:.1f}em"
    return el("div.columns.sheet", table(sheet.name, head, rows, "matrix"), style=sizes)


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

    def at(step: int) -> Element:
        if step < entry.step:
            return el(f"td.muted{edge}", "?")
        is_new = entry.fresh and 0 < step == entry.step
        is_told = entry.told and is_new
        marks = {look: bool(look), "appear": is_new, "fresh": is_told, "used": step in entry.used}
        tag = ".".join([f"td{edge}", *(mark for mark, wanted in marks.items() if wanted)])
        follow = "" if is_told or step in entry.followed else None
        return el(tag, entry.text, title=entry.about, data_link=links, data_follow=follow)

    marked = {*entry.used, *entry.followed}
    if entry.fresh and entry.step:
        marked.add(entry.step)
    changes = sorted({0, entry.step, *marked, *(step + 1 for step in marked)})
    return by("step", map(at, changes), changes) if len(changes) > 1 else at(0)
