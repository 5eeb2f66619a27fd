"""The controls, which are native elements, and the frame that holds a scene."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from .markup import Element, Markup, by, el, live, longest, position
from .scene import Scene

SPEEDS = [0.5, 1, 2, 4, 8]
ICONS = {
    "first": "M3 3h2v10H3zM13 3v10L6 8z",
    "previous": "M10.6 2.4l1.4 1.4L7.8 8l4.2 4.2-1.4 1.4L5 8z",
    "play": "M4.5 2.5v11L13.5 8z",
    "pause": "M4 3h3v10H4zM9 3h3v10H9z",
    "next": "M5.4 2.4L4 3.8L8.2 8 4 12.2l1.4 1.4L11 8z",
    "last": "M11 3h2v10h-2zM3 3v10l7-5z",
    "fullscreen": "M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z",
}
WAITING = ["", "Working…", "The kernel is busy or gone, and this control needs it. Stepping still works."]


def slider(
    name: str, axis: str, last: Markup, reading: Markup, marks: Sequence[Markup] = (), show: bool = True
) -> Element:
    """A range that scrubs an axis. `reading` is its value in words."""
    attributes = {"type": "range", "min": 0, "max": last, "value": position(axis), "data_axis": axis}
    scrubber = el(
        "input",
        **attributes,
        aria_label=name,
        aria_valuetext=None if isinstance(reading, Element) else reading,
    )
    return el(
        f"span.control.{'scrubber' if name == 'Step' else 'slider' if show else 'short'}",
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


def _icon(name: Markup, action: str, icon: Markup = None) -> Element:
    picture = el("svg", el("path", d=icon or ICONS[action]), viewBox="0 0 16 16", aria_hidden="true")
    return el(f"button.icon.{action}", picture, type="button", aria_label=name, title=name, data_do=action)


def framed(scene: Scene, speed: bool) -> dict[str, Any]:
    """All that the player needs: the scene with the controls around it, and the rules of its axes."""
    play = by("playing", [ICONS["play"], ICONS["pause"]])
    transport = el(
        "div.bar",
        el(
            "span.buttons",
            _icon("First step", "first"),
            _icon("Previous step", "previous"),
            _icon(by("playing", ["Play", "Pause"]), "play", play),
            _icon("Next step", "next"),
            _icon("Last step", "last"),
            _icon("Full screen", "fullscreen"),
        ),
        slider("Step", "step", scene.last, el("span", live("@step", "0000"), " of ", scene.last)),
        menu("Speed", "speed", [f"{factor}×" for factor in SPEEDS]) if speed else None,
    )
    narration = el("span", scene.narration, aria_live=by("playing", ["polite", "off"]), aria_atomic="true")
    desk = el(
        "div.desk",
        transport,
        el("div.bar", *scene.tools) if any(scene.tools) else None,
        el("div.problem", live("problem"), role="alert"),
        el("div.narration", narration, data_longest=longest(scene.narration)),
        scene.prompt,
    )
    stage = el(
        "div.stage",
        el("div.head", el("span.title", scene.title, title=scene.title), el("span.note", scene.note)),
        desk,
        el("div.panels", *scene.panels),
        el("div.waiting", by("waiting", WAITING), role="status"),
    )
    return {
        "stage": stage,
        "name": scene.title,
        "last": scene.last,
        "pace": scene.pace,
        "speed": by("speed", SPEEDS),
        "defaults": scene.defaults | {"speed": 1},
        "resets": scene.resets,
        "gates": sorted(scene.gates.items()),
    }
