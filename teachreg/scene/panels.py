"""What a widget puts on the stage: pictures, tables and paragraphs in panels, and panels in places.

The stage has a fixed size, and a row of places shares it. The first place holds the main picture, which stays
beside the sentence on a phone. Panels that share a place have tabs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .markup import Element, Markup, by, el

# A picture is designed at its smallest, and is magnified to fill its place.
WIDE, NARROW = 350, 290  # the widest that fits a phone, and one of three in a row
TALL = 250
SHORT = 306  # a phone gives a picture above this height a taller place


@dataclass(frozen=True)
class Panel:
    name: Markup  # its heading, or its tab: a word or three
    content: Sequence[Markup]  # from top to bottom
    caption: Markup = None  # a line under the name


@dataclass(frozen=True)
class Place:
    share: int  # of the row's width, against the other places'
    panels: Sequence[Panel]
    shown: Markup = 0  # which panel, until the user picks one; a track lets the step choose


def panel(name: Markup, *content: Markup, caption: Markup = None) -> Panel:
    return Panel(name, content, caption)


def panel_by(axis: str, panels: Sequence[Panel]) -> Panel:
    """A panel for each position of an axis. All have as many parts."""
    parts = zip(*(each.content for each in panels), strict=True)
    name, caption = (by(axis, values) for values in zip(*((p.name, p.caption) for p in panels), strict=True))
    return Panel(name, [by(axis, part) for part in parts], caption)


def place(share: int, *panels: Panel | None, shown: Markup = 0) -> Place:
    return Place(share, [each for each in panels if each], shown)


def picture(width: float, height: float, *marks: Markup) -> Element:
    """SVG that is as wide as its panel, if the panel is tall enough for its shape."""
    drawn = el("svg", *marks, viewBox=f"0 0 {width} {height}")
    return el(
        "div.picture.tall" if height > SHORT else "div.picture",
        drawn,
        style=f"--width:{width};--height:{height}",
    )


def pannable(
    name: str, width: float, height: float, *marks: Markup, zooms: Sequence[float] = (1,)
) -> Element:
    """A picture that pans in its box rather than shrink below a zoom, one for each position of that axis.

    A zoom of 0 shows all of it.
    """
    zoom = by("zoom", (f"--zoom:{factor}" for factor in zooms))
    return el(
        "div.scroll.pan",
        picture(width, height, *marks),
        tabindex=0,
        role="group",
        aria_label=name,
        style=zoom,
    )


def table(name: str, head: Sequence[Markup], rows: Sequence[Markup], style: str = "") -> Element:
    """A table that scrolls when it is large. `head` holds <th> cells and `rows` holds <tr> rows."""
    body = el(f"table.{style}".rstrip("."), el("thead", el("tr", *head)), el("tbody", *rows))
    return scroller(name, body)


def scroller(name: str, content: Element) -> Element:
    """A box that scrolls, and keeps in view whatever has `data_follow`."""
    return el("div.scroll", content, tabindex=0, role="group", aria_label=name)


def heads(*names: Markup) -> list[Element]:
    return [el("th", name, scope="col") for name in names]
