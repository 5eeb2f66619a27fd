"""The still picture: one step of a scene, set as a single SVG in the stage's own layout."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from ..language.width import shortened, width_of, wrapped
from .layout import Axes, Scene, tab_axis
from .lettering import label
from .markup import Element, Markup, State, apply, el, text_of, value_of
from .palette import PALETTE
from .panels import Place
from .still_table import Block, set_table, words_of

MARKS = files(__package__).joinpath("marks.css").read_text("utf-8")
WIDTH, MARGIN, GAP = 900, 14, 14
HEIGHT = 340  # of a place; a long table makes it more
SENTENCE, LINE = 14.5, 17  # the sentence's type, and the height of other lines
TYPE_GROWTH = 0.4  # a picture's type grows with this power of its magnification, as in player.js
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # XML cannot hold them


def sentence_lines(text: str) -> list[str]:
    return wrapped(text, WIDTH - 24, SENTENCE)


def still(scene: Scene, axes: Axes, narration_lines: int = 1) -> str:
    state = scene.state(axes)
    note = shortened(scene.note, WIDTH * 0.6)
    title = shortened(scene.title, WIDTH - width_of(note) - 16, 16.2)
    lines = sentence_lines(text_of(apply(scene.narration, state)))
    box = 14 + 20 * max(len(lines), narration_lines)
    marks: list[Markup] = [
        el("g", label(title, 0, 14, "strong", "start"), font_size=15),
        label(note, WIDTH, 14, "muted", "end"),
        el("rect.shade", y=26, width=WIDTH, height=box, rx=6),
        el(
            "g",
            *(label(text, 12, 48 + 20 * k, anchor="start") for k, text in enumerate(lines)),
            font_size=SENTENCE,
        ),
    ]
    unit = (WIDTH - GAP * (len(scene.places) - 1)) / sum(place.share for place in scene.places)
    x, top, tallest = 0.0, box + 34, 0.0
    for k, place in enumerate(scene.places):
        content, height = _place(place, value_of(state[tab_axis(k)], state), state, unit * place.share)
        marks.append(el("g", *content, transform=f"translate({x:.0f} {top})"))
        x, tallest = x + unit * place.share + GAP, max(tallest, height)
    return document(marks, WIDTH + 2 * MARGIN, round(top + tallest) + 2 * MARGIN, scene.language)


def document(marks: Sequence[Markup], width: int, height: int, language: str) -> str:
    """An SVG file: the marks on white paper of this size, inside its margin."""
    stage = el("g", *marks, transform=f"translate({MARGIN} {MARGIN})")
    page = el("g.root", el("rect.blank", width=width, height=height), stage, font_size=12)
    about: dict[str, Markup] = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    about |= {"xmlns": "http://www.w3.org/2000/svg", "xml:lang": language}
    return written(el("svg", el("style", stylesheet()), page, **about))


def _place(place: Place, tab: int, state: State, width: float) -> Block:
    """The panel in front. Its words and tables take what they need, and its pictures share the rest."""
    panel = place.panels[tab]
    name: Block = ([label(words_of(apply(panel.name, state)), 0, 13, "strong", "start", width)], 20)
    blocks: list[Block | Element] = [name]
    if caption := words_of(apply(panel.caption, state)):
        blocks.append(_paragraph(caption, width))
    for part in _parts([apply(part, state) for part in panel.content]):
        if part.tag == "table":
            blocks.append(set_table(part, width))
        else:
            blocks.append(part if part.tag == "svg" else _paragraph(words_of(part), width))
    natural = sum(_size(block)[1] for block in blocks if isinstance(block, Element))
    room = max(HEIGHT - sum(block[1] for block in blocks if not isinstance(block, Element)), natural)
    marks, y = list[Markup](), 0.0
    for block in blocks:
        content, height = _magnified(block, width, room / natural) if isinstance(block, Element) else block
        marks.append(el("g", *content, transform=f"translate(0 {y:.0f})"))
        y += height
    return marks, y


def _parts(items: Sequence[Markup]) -> list[Element]:
    """The pictures, tables and paragraphs, out of their boxes. Forms have no use in a still."""
    found = []
    for item in items:
        if isinstance(item, Element):
            found += [item] if item.tag in ("svg", "table", "p") else _parts(item.children)
    return found


def _paragraph(text: str, width: float) -> Block:
    lines = wrapped(text, width - 6, 12)
    return [label(line, 0, 13 + LINE * k, "muted", "start") for k, line in enumerate(lines)], 3 + LINE * len(
        lines
    )


def _size(picture: Element) -> tuple[float, float]:
    _, _, width, height = map(float, str(picture.attributes["viewBox"]).split())
    return width, height


def _magnified(picture: Element, room: float, most: float) -> Block:
    width, height = _size(picture)
    scale = min(room / width, most)
    box: dict[str, Markup] = {
        "x": (room - width * scale) / 2,
        "width": width * scale,
        "height": height * scale,
    }
    font_size = 12 * min(1, scale ** (TYPE_GROWTH - 1))
    drawn = el("svg", *picture.children, **box, viewBox=picture.attributes["viewBox"], font_size=font_size)
    return [drawn], height * scale


@cache
def stylesheet() -> str:
    """marks.css with its colours written out, since few SVG programs know CSS variables."""
    return " ".join(re.sub(r"var\(--tr-(.*?)\)", lambda name: PALETTE[name[1]].light, MARKS).split())


def written(markup: Markup) -> str:
    """SVG markup as XML, without what only the player reads."""
    if not isinstance(markup, Element):
        return CONTROL_CHARACTERS.sub("�", escape(text_of(markup)))
    if markup.attributes.get("width") == 0:  # a browser draws nothing here, but resvg would not clip
        return ""
    attributes = "".join(
        f' {name}="{escape(value) if isinstance(value, str) else value}"'
        for name, value in markup.attributes.items()
        if not name.startswith(("data-", "aria-", "tabindex", "role"))
    )
    return f"<{markup.tag}{attributes}>{''.join(map(written, markup.children))}</{markup.tag}>"
