"""The still picture: a scene's markup with one step applied, set as a single SVG."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

from ..language.messages import say_counted, sentences
from ..language.width import shortened, width_of, wrapped
from .layout import WIDTH, Scene
from .lettering import label
from .markup import Element, Markup, apply, el, text_of
from .palette import PALETTE

MARKS = files(__package__).joinpath("marks.css").read_text("utf-8")
MARGIN, ROW, MOST_ROWS = 14, 24, 32
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # XML cannot hold them
Block = tuple[list[Markup], float]  # SVG marks, and their height


def still(scene: Scene, axes: dict[str, int], narration_lines: int = 1) -> str:
    state = scene.defaults | axes
    note = shortened(scene.note, WIDTH * 0.6)
    lines = wrapped(text_of(apply(scene.narration, state)), WIDTH - 24, 14.5)
    box = 14 + 20 * max(len(lines), narration_lines)
    marks: list[Markup] = [
        label(
            shortened(scene.title, WIDTH - width_of(note) - 16, 16.2),
            0,
            14,
            "strong",
            "start",
            style="font-size:15px",
        ),
        label(note, WIDTH, 14, "muted", "end"),
        el("rect.shade", y=26, width=WIDTH, height=box, rx=6),
        *(
            label(line, 12, 48 + 20 * k, anchor="start", style="font-size:14.5px")
            for k, line in enumerate(lines)
        ),
    ]
    x, y, bottom = 0, box + 36.0, 0.0
    for figure in filter(None, (apply(figure, state) for figure in scene.panels)):
        width = figure.attributes["data-width"]
        if x + width > WIDTH:
            x, y = 0, bottom + 8
        content, height = _stack(figure.children, width)
        marks.append(el("g", *content, transform=f"translate({x} {y:.0f})"))
        x, bottom = x + width, max(bottom, y + height)
    size = {"width": WIDTH + 2 * MARGIN, "height": round(bottom) + 2 * MARGIN}
    page = el("g.root", el("rect.blank", **size), el("g", *marks, transform=f"translate({MARGIN} {MARGIN})"))
    view = "0 0 {width} {height}".format(**size)
    return written(
        el("svg", el("style", _stylesheet()), page, xmlns="http://www.w3.org/2000/svg", viewBox=view, **size)
    )


def _stack(items: tuple[Any, ...], width: int) -> Block:
    """Set a panel's caption, pictures, tables and paragraphs one below another."""
    marks, y = [], 0.0
    for item in items:
        content: list[Markup]
        if item.tag == "figcaption":
            content, height = (
                [label("".join(map(text_of, _runs(item))), 3, 13, "strong", "start", width - 6)],
                20.0,
            )
        elif item.tag == "svg":
            natural, tall = map(float, item.attributes["viewBox"].split()[2:])
            scale = min(1 if "style" in item.attributes else 2, (width - 6) / natural)
            box = {"x": (width - natural * scale) / 2, "width": natural * scale, "height": tall * scale}
            content, height = (
                [el("svg", *item.children, **box, viewBox=item.attributes["viewBox"])],
                tall * scale,
            )
        elif item.tag == "table":
            content, height = _table(item, width - 6)
        elif item.tag == "p":
            lines = wrapped(text_of(item), width - 12, 12)
            content = [label(line, 3, 18 + 17 * k, "muted", "start") for k, line in enumerate(lines)]
            height = 6 + 17 * len(lines)
        else:
            content, height = _stack(item.children, width)
        marks.append(el("g", *content, transform=f"translate(0 {y:.0f})"))
        y += height
    return marks, y


def _table(table: Any, width: int) -> Block:
    """Set a table as SVG text. If it is too wide, the columns after the first give way from the left."""
    rows = [list(row.children) for part in table.children for row in part.children]
    texts = [[text_of(cell) for cell in row] for row in rows]
    count = max(map(len, rows))
    widths = [max(width_of(row[j], 12.4) for row in texts if j < len(row)) + 14 for j in range(count)]
    shown = list(range(count))
    while len(shown) > 2 and sum(widths[j] for j in shown) > width * 1.25:
        del shown[1]
    stretch = width / sum(widths[j] for j in shown)
    scale, stretch = min(1, stretch), max(1, stretch) if "class" in table.attributes else 1
    marks: list[Markup] = []
    for i, row in enumerate(rows[:MOST_ROWS]):
        x, y = 3.0, i * ROW
        for j in shown:
            room = widths[j] * stretch
            if j < len(row):
                style = row[j].attributes.get("class", "").replace("tr-", "").replace(" ", ".") or "muted" * (
                    i == 0
                )
                if "chosen" in style:
                    marks.append(el("rect.fill.chosen", x=x, y=y, width=room, height=ROW, opacity=0.12))
                look = f"{style}.strong" if "chosen" in style or "fresh" in style else style
                text = label(None, x + (room - 7 if j else 7), y + 16, look, "end" if j else "start")
                marks.append(text._replace(children=tuple(_runs(row[j]))))
            x += room
        marks.append(el("path.grid" if i else "path.axis", d=f"M3 {y + ROW}H{x:.0f}"))
    notes = []
    if more := count - len(shown):
        notes.append(
            say_counted("The live table has {n} more column.", "The live table has {n} more columns.", more)
        )
    if (more := len(rows) - MOST_ROWS) > 0:
        notes.append(
            say_counted("The live table has {n} more row.", "The live table has {n} more rows.", more)
        )
    height = ROW * min(len(rows), MOST_ROWS)
    marks.append(label(sentences(*notes), 10, height + 16, "small.muted", "start"))
    return [el("g", *marks, transform=f"scale({scale:.3f})")], (height + 22 * bool(notes)) * scale


def _is(markup: Any, look: str) -> bool:
    return isinstance(markup, Element) and look in markup.attributes.get("class", "")


def _runs(markup: Any) -> Iterator[Any]:
    """The words of a cell or caption, with <small> ones still small, and no hints on what to click."""
    if not isinstance(markup, Element):
        yield markup
    elif markup.tag == "small":
        colour = markup.attributes.get("class", "muted").removeprefix("tr-")
        yield el(f"tspan.small.{colour}", text_of(markup).strip(), fill="currentColor", dx=5)
    elif not _is(markup, "tr-hint"):
        for child in markup.children:
            yield from _runs(child)


@cache
def _stylesheet() -> str:
    """marks.css with its colours written out, since few SVG programs know CSS variables."""
    css = re.sub(r"var\(--tr-(.*?)\)", lambda name: PALETTE[name[1]].light, MARKS)
    return " ".join(css.split())


def written(markup: Markup) -> str:
    """SVG markup as XML, without what only the player reads."""
    if not isinstance(markup, Element):
        return CONTROL_CHARACTERS.sub("�", escape(text_of(markup)))
    if markup.attributes.get("width") == 0:  # a browser draws nothing here, but resvg would not clip
        return ""
    kept = (
        item
        for item in markup.attributes.items()
        if not item[0].startswith(("data-", "aria-", "tabindex", "role"))
    )
    attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in kept)
    return f"<{markup.tag}{attributes}>{''.join(map(written, markup.children))}</{markup.tag}>"
