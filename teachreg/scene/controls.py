"""The controls, which are native elements."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from .markup import Element, Markup, el, longest, position


def slider(
    name: str,
    axis: str,
    last: Markup,
    reading: Markup,
    marks: Sequence[Markup] = (),
    show: bool = True,
    look: str = "slider",
) -> Element:
    """A range that scrubs an axis. `reading` is its value in words."""
    attributes: dict[str, Markup] = {
        "type": "range",
        "min": 0,
        "max": last,
        "value": position(axis),
        "data_axis": axis,
    }
    scrubber = el(
        "input",
        **attributes,
        aria_label=name,
        aria_valuetext=None if isinstance(reading, Element) else reading,
    )
    return el(
        f"span.control.{look if show else 'short'}",
        el("span.name", name, aria_hidden="true"),
        el("span.rail", scrubber, *marks),
        el("span.reading", el("span", reading), data_longest=longest(reading), aria_hidden="true")
        if show
        else None,
    )


def menu(name: str, axis: str, options: Sequence[str], disabled: Sequence[Markup] = ()) -> Element:
    """A drop-down list that moves an axis. `disabled` holds that attribute for each option."""
    items = [
        el("option", text, value=k, disabled=off)
        for k, (text, off) in enumerate(zip_longest(options, disabled))
    ]
    chooser = el("select", *items, data_axis=axis, value=position(axis), aria_label=name)
    return el("span.control", el("span.name", name, aria_hidden="true"), chooser)


def switch(name: str, axis: str) -> Element:
    return el("label.control", el("input", type="checkbox", data_axis=axis, checked=position(axis)), name)


def moves(**axes: int) -> str:
    """The value of `data_set`, which makes a click move these axes."""
    return json.dumps(axes)


def asks(ask: str, **details: Any) -> str:
    """The value of `data_ask`, which makes a click call the widget's `answer_<ask>` in the kernel."""
    return json.dumps({"ask": ask, **details})


def button(text: Markup, **attributes: Markup) -> Element:
    return el("button", text, type="button", **attributes)
