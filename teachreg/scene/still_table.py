"""A table, set as SVG text for the still picture."""

from collections.abc import Iterator

from ..language.messages import say_counted, sentences
from ..language.width import width_of
from .lettering import label
from .markup import Element, Markup, el, text_of

ROW, MOST_ROWS, PADDING = 22, 32, 6
MOST_SHRINKING = 1.25  # beyond this, the columns after the first give way from the left
Block = tuple[list[Markup], float]  # SVG marks, and their height


def _children(element: Element) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element)]


def _looks(element: Element) -> list[str]:
    return [name.removeprefix("tr-") for name in str(element.attributes.get("class", "")).split()]


def _runs(markup: Markup) -> Iterator[Markup]:
    """The words of a cell or caption, with <small> ones still small, and no hints on what to click."""
    if not isinstance(markup, Element):
        yield markup
    elif markup.tag == "small":
        look = ".".join(_looks(markup)) or "muted"
        yield el(f"tspan.small.{look}", text_of(markup).strip(), fill="currentColor", dx=5)
    elif "hint" not in _looks(markup):
        for child in markup.children:
            yield from _runs(child)


def words_of(markup: Markup) -> str:
    return "".join(map(text_of, _runs(markup))).strip()


def _cell(cell: Element, x: float, y: float, room: float, first: bool, in_head: bool) -> Iterator[Markup]:
    looks = _looks(cell) or (["muted"] if in_head else [])
    if "chosen" in looks:
        yield el("rect.fill.chosen", x=x, y=y, width=room, height=ROW, opacity=0.12)
    if "chosen" in looks or "fresh" in looks:
        looks.append("strong")
    across, anchor = (x + PADDING, "start") if first else (x + room - PADDING, "end")
    yield label(None, across, y + 15, ".".join(looks), anchor)._replace(children=tuple(_runs(cell)))


def set_table(table: Element, width: float) -> Block:
    rows = [_children(row) for part in _children(table) for row in _children(part)]
    count = max(map(len, rows))
    widths = [
        max(width_of(text_of(row[j]), 12.4) for row in rows if j < len(row)) + 2 * PADDING
        for j in range(count)
    ]
    shown = list(range(count))
    while len(shown) > 2 and sum(widths[j] for j in shown) > width * MOST_SHRINKING:
        del shown[1]
    fit = width / sum(widths[j] for j in shown)
    scale, stretch = min(1, fit), max(1, fit) if _looks(table) else 1
    marks: list[Markup] = []
    for i, row in enumerate(rows[:MOST_ROWS]):
        x = 0.0
        for j in shown:
            if j < len(row):
                marks += _cell(row[j], x, i * ROW, widths[j] * stretch, first=j == 0, in_head=i == 0)
            x += widths[j] * stretch
        marks.append(el("path.grid" if i else "path.axis", d=f"M0 {(i + 1) * ROW}H{x:.0f}"))
    height = ROW * min(len(rows), MOST_ROWS) + 4
    if note := _left_out(count - len(shown), len(rows) - MOST_ROWS):
        marks.append(label(note, PADDING, height + 12, "small.muted", "start"))
        height += ROW
    return [el("g", *marks, transform=f"scale({scale:.3f})")], height * scale


def _left_out(columns: int, rows: int) -> str:
    return sentences(
        say_counted("The live table has {n} more column.", "The live table has {n} more columns.", columns)
        if columns
        else None,
        say_counted("The live table has {n} more row.", "The live table has {n} more rows.", rows)
        if rows > 0
        else None,
    )
