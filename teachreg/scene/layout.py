"""A scene: everything that a widget shows, at every step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .markup import Element, Markup, el, value_of
from .quiz import Question

WIDTH = 900  # panels are laid in rows of this many pixels, and scale from there

Axes = dict[str, int]  # the position of each


@dataclass(frozen=True)
class Offer:
    """What one drawing of the scene should hold."""

    controls: frozenset[str]
    whole: bool = True  # False allows a quick, partial scene

    def __contains__(self, control: str) -> bool:
        return control in self.controls


@dataclass(frozen=True)
class Scene:
    title: str
    note: str  # the rows used, and any thinning
    last: Markup  # the last step: a number, or a track of them
    narration: Markup  # one sentence a step
    panels: Sequence[Markup]
    tools: Sequence[Markup] = ()  # the widget's own controls
    quiz: Sequence[Question] = ()  # a step cannot be passed until its question is answered
    problem: str = ""  # to show beside a scene that could still be drawn
    pace: Markup = 1600  # milliseconds a step, in play
    poster: int | None = None  # the step that best stands for the whole; by default the last
    axes: Axes = field(default_factory=dict)  # positions to move axes to
    defaults: dict[str, Markup] = field(default_factory=dict)  # where an axis is until the user moves it
    resets: dict[str, list[str]] = field(default_factory=dict)  # moving one axis frees these others
    settings: Callable[[Axes], dict[str, Any]] = lambda axes: {}  # the options that positions stand for
    partial: bool = False  # a quick first picture; the whole scene follows

    @property
    def gates(self) -> dict[int, str]:
        return {question.step: question.axis for question in self.quiz}

    def last_step(self, axes: Axes) -> int:
        return value_of(self.last, self.defaults | axes)

    def reach(self, axes: Axes) -> int:
        """The furthest step on offer: the last, or the first with a question still to answer."""
        return min([self.last_step(axes), *(step for step, axis in self.gates.items() if not axes.get(axis))])


def panel(caption: Markup, width: int, *content: Markup) -> Element:
    """A captioned block of SVG pictures, tables and paragraphs."""
    # It takes its share of a row, or wraps once that would shrink its text too far.
    basis = f"max({width * 0.85:.0f}px, {99.9 * width / WIDTH:.1f}%)"
    return el(
        "figure.panel",
        el("figcaption", caption),
        *content,
        data_width=width,
        style=f"flex: {width} 1 {basis}; max-width: {max(round(width * 1.7), 560)}px",
    )


def table(name: str, head: Sequence[Markup], rows: Sequence[Markup], style: str = "") -> Element:
    """A table that scrolls when it is large. `head` holds <th> cells and `rows` holds <tr> rows."""
    body = el(f"table.{style}".rstrip("."), el("thead", el("tr", *head)), el("tbody", *rows))
    return scroller(name, body)


def scroller(name: str, content: Element) -> Element:
    """A box that pans, and keeps in view whatever has `data_follow`."""
    return el("div.scroll", content, tabindex=0, role="group", aria_label=name)


def heads(*names: Markup) -> list[Element]:
    return [el("th", name, scope="col") for name in names]
