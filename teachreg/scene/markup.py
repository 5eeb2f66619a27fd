"""Markup as plain data: elements, text, and tracks that give a value for each position of an axis.

Text is never parsed, here or in the browser, so a user's label cannot turn into markup.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from string import Formatter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..language.messages import say
from ..language.width import length


class Track(dict[str, Any]):
    """A value that depends on the axes. The functions below make each kind, and patch.js follows them."""


class Element(NamedTuple):
    tag: str
    attributes: dict[str, "Markup"]
    children: tuple["Markup", ...]


Plain: TypeAlias = Element | str | float | None  # None is nothing
Markup: TypeAlias = Plain | Track
State = Mapping[str, Markup]  # each axis's position, or a track that gives it


@cache
def _prefixed(classes: str) -> str:
    return " ".join(f"tr-{name}" for name in classes.split("."))


def el(tag: str, /, *children: Markup, **attributes: Markup) -> Element:
    """el("text.label", "hello", text_anchor="end") is <text class="tr-label" text-anchor="end">."""
    tag, _, classes = tag.partition(".")
    written: dict[str, Markup] = {"class": _prefixed(classes)} if classes else {}
    for name, value in attributes.items():
        if value is not None:
            written[name.replace("_", "-")] = round(float(value), 2) if isinstance(value, float) else value
    return Element(tag, written, children)


def filled(text: str, **blanks: Markup) -> Element:
    """A message whose blanks hold markup, as in filled(say("Step {step}"), step=position("step"))."""
    parts: list[Markup] = []
    for words, blank, _, _ in Formatter().parse(text):
        parts += [words or None, blanks[blank] if blank else None]
    return el("span", *(part for part in parts if part is not None))


def space() -> str:
    """What parts two sentences that are separate pieces of markup. Chinese has nothing there."""
    return say("{sentence} {next_sentence}", sentence="", next_sentence="")


def by(axis: str, values: Iterable[Markup], at: Sequence[int] | None = None) -> Markup:
    """A value for each position of an axis; the last one holds from there on.

    With `at`, values[k] holds from position at[k] until the next.
    """
    values = list(values)
    while len(values) > 1 and values[-1] == values[-2]:
        values.pop()
    if at is not None:
        return Track({"axis": axis, "values": values, "at": list(at[: len(values)])})
    return Track({"axis": axis, "values": values}) if len(values) > 1 else values[0]


def during(
    first: int, end: int | None, value: Markup, otherwise: Markup = None, axis: str = "step"
) -> Markup:
    """`value` from step `first` up to, but not including, `end`."""
    if end is None:
        return by(axis, [otherwise, value], [0, first])
    return by(axis, [otherwise, value, otherwise], [0, first, end])


def trail(points: Sequence[str]) -> Track:
    """The points of a polyline, one more at each step."""
    return Track({"axis": "step", "values": list(points), "trail": True})


def stride(pixels: float, start: int = 0) -> Track:
    """A length that grows by the same amount at each step after `start`."""
    return Track({"axis": "step", "stride": round(pixels, 4), "start": start})


def cloud(x: np.ndarray, heights: Markup, joined: bool = False) -> Track:
    """Dots, or a line through them, that move only up and down. `heights` is a track of `packed` rows."""
    return Track(
        {"x": np.round(x).astype(int).tolist(), "heights": heights, "joint": "L" if joined else "h0M"}
    )


def packed(y: np.ndarray) -> list[str]:
    """Each row of pixel heights as one character a dot. A missing dot is put out of sight."""
    codes = np.ascontiguousarray(np.clip(np.nan_to_num(y, nan=0), 0, 999).round() + 35, np.uint32)
    return codes.view(f"U{y.shape[1]}").ravel().tolist()


class Sliding(NamedTuple):
    """Some coordinates, each of which changes by its own amount with each position along some axes."""

    start: np.ndarray
    per_position: dict[str, np.ndarray]
    unsigned: bool = False

    def distance(self, other: np.ndarray) -> "Sliding":
        return Sliding(self.start - other, self.per_position, unsigned=True)


def shapes(template: str, *columns: np.ndarray | Sliding) -> Track:
    """A path with one shape for each entry of the columns, which fill the template's blanks in order."""

    def listed(values: np.ndarray, decimals: int = 2) -> list[Any]:
        return (values.round(decimals) if values.dtype.kind == "f" else values).tolist()

    def column(values: np.ndarray | Sliding) -> dict[str, Any]:
        if not isinstance(values, Sliding):
            return {"start": listed(values, 1), "per": {}}
        per = {axis: listed(change, 3) for axis, change in values.per_position.items()}
        return {"start": listed(values.start), "per": per, "unsigned": values.unsigned}

    return Track({"template": template.split("{}"), "columns": [column(values) for values in columns]})


def _filled_in(markup: Track, state: State) -> str:
    columns = []
    for column in markup["columns"]:
        values = np.array(column["start"])
        for axis, change in column["per"].items():
            values = (values + value_of(state.get(axis, 0), state) * np.array(change)).round(2)
        columns.append((np.abs(values) if column.get("unsigned") else values).tolist())
    return "".join(map("{}".join(markup["template"]).format, *columns))


def live(name: str, otherwise: Markup = None) -> Track:
    """A value that the player overrides while the user's hand is on something."""
    return Track({"live": name, "otherwise": otherwise})


def position(axis: str) -> Track:
    """The axis's position itself."""
    return live(f"@{axis}", 0)


def value_of(markup: Markup, state: State) -> Any:
    """Follow tracks down to a plain value. patch.js does the same in the browser."""
    while isinstance(markup, Track):
        if "live" in markup:
            markup = state.get(markup["live"][1:], 0) if markup["live"][0] == "@" else markup["otherwise"]
        elif "template" in markup:
            return _filled_in(markup, state)
        elif "heights" in markup:
            dots = zip(markup["x"], value_of(markup["heights"], state), strict=True)
            return "M" + markup["joint"].join(f"{x} {ord(y) - 35}" for x, y in dots) + "h0"
        else:
            k = value_of(state.get(markup["axis"], 0), state)
            if "stride" in markup:
                return round((k - markup["start"]) * markup["stride"], 2)
            values = markup["values"]
            if "trail" in markup:
                return " ".join(values[: k + 1])
            markup = values[bisect_right(markup["at"], k) - 1 if "at" in markup else min(k, len(values) - 1)]
    return markup


def apply(markup: Markup, state: State) -> Any:
    """The same markup with every track replaced by its value."""
    markup = value_of(markup, state)
    if not isinstance(markup, Element):
        return markup
    attributes = {name: value_of(value, state) for name, value in markup.attributes.items()}
    children = (apply(child, state) for child in markup.children)
    return Element(
        markup.tag,
        {name: value for name, value in attributes.items() if value is not None},
        tuple(child for child in children if child is not None),
    )


def text_of(markup: Markup) -> str:
    """The words in markup that has no tracks, leaving out tooltips."""
    if isinstance(markup, Element):
        return "" if markup.tag == "title" else "".join(map(text_of, markup.children))
    return "" if markup is None else str(markup)


def longest(markup: Markup) -> str:
    """The most text that this markup can come to."""
    if isinstance(markup, Track):
        values = markup.get("values") or [markup.get("otherwise")]
        return max((v if isinstance(v, str) else longest(v) for v in values), key=length)
    return "".join(map(longest, markup.children)) if isinstance(markup, Element) else text_of(markup)
