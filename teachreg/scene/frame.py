"""The stage as the player shows it: the step buttons and the sentence, the places, and the tools below."""

from typing import Any

from ..language.messages import say
from .controls import button, menu, moves, slider
from .layout import Scene, tab_axis
from .markup import Element, Markup, by, el, filled, live, longest
from .panels import Panel, Place
from .quiz import prompt

QUIZ_SENTENCE = "n" * 5 + " "  # a word; a quiz keeps room for two lines of them, whatever its sentences
QUIZ_WORDS = 30
SPEEDS = [0.5, 1, 2, 4, 8]
ICONS = {
    "first": "M3 3h2v10H3zM13 3v10L6 8z",
    "previous": "M10.6 2.4l1.4 1.4L7.8 8l4.2 4.2-1.4 1.4L5 8z",
    "play": "M4.5 2.5v11L13.5 8z",
    "pause": "M4 3h3v10H4zM9 3h3v10H9z",
    "next": "M5.4 2.4L4 3.8L8.2 8 4 12.2l1.4 1.4L11 8z",
    "last": "M11 3h2v10h-2zM3 3v10l7-5z",
    "fullscreen": "M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z",
    "close": "M3.8 2.4L8 6.6l4.2-4.2 1.4 1.4L9.4 8l4.2 4.2-1.4 1.4L8 9.4l-4.2 4.2-1.4-1.4L6.6 8 2.4 3.8z",
}


def _icon(name: Markup, action: str, icon: Markup = None) -> Element:
    drawn = el("svg", el("path", d=icon or ICONS[action]), viewBox="0 0 16 16", aria_hidden="true")
    return el(f"button.icon.{action}", drawn, type="button", aria_label=name, title=name, data_do=action)


def _transport(scene: Scene, speed: bool) -> Element:
    # A quiz's later steps must not show in the room that is kept for them.
    last = live("@last", "000" if scene.quiz else longest(scene.last))
    counter = filled(say("{step} of {last}"), step=live("@step", "000"), last=last)
    playing = by("playing", [ICONS["play"], ICONS["pause"]])
    filling = by("filling", [ICONS["fullscreen"], ICONS["close"]])  # a phone has no Escape key
    buttons = el(
        "span.buttons",
        _icon(say("First step"), "first"),
        _icon(say("Previous step"), "previous"),
        _icon(by("playing", [say("Play"), say("Pause")]), "play", playing),
        _icon(say("Next step"), "next"),
        _icon(say("Last step"), "last"),
    )
    return el(
        "div.head",
        el("span.title", scene.title, title=scene.title),
        buttons,
        slider(say("Step"), "step", scene.last, counter, look="scrubber"),
        menu(say("Speed"), "speed", [f"{factor}×" for factor in SPEEDS]) if speed else None,
        _icon(by("filling", [say("Full screen"), say("Leave full screen")]), "fullscreen", filling),
    )


def body(panel: Panel, steady: bool = True) -> Element:
    """All of a panel but its name. A `steady` caption keeps the room of its longest text."""
    caption = None
    if panel.caption is not None:
        caption = el(
            "div.caption", el("span", panel.caption), data_longest=longest(panel.caption) if steady else ""
        )
    return el("div.body", caption, *panel.content)


def _figure(place: Place, k: int, steady: bool) -> Element:
    axis = tab_axis(k)
    names: list[Markup] = [panel.name for panel in place.panels]
    if len(names) > 1:
        for tab, name in enumerate(names):
            pressed = by(axis, ("true" if other == tab else "false" for other in range(len(names))))
            names[tab] = button(name, aria_pressed=pressed, data_set=moves(**{axis: tab}))
    return el(
        "figure.panel",
        el("figcaption.tabs" if len(names) > 1 else "figcaption", *names),
        by(axis, (body(panel, steady) for panel in place.panels)),
        style=f"flex-grow:{place.share}",
    )


def framed(scene: Scene, speed: bool) -> dict[str, Any]:
    """All that the player needs: the scene with the controls around it, and the rules of its axes."""
    sentence = el("span", scene.narration, aria_live=by("playing", ["polite", "off"]), aria_atomic="true")
    room = QUIZ_SENTENCE * QUIZ_WORDS if scene.quiz else longest(scene.narration)
    slow = say("This control needs the kernel, which is busy or gone. After reopening, run the cell again.")
    unfinished = say(
        "Part of this widget has not come from Python yet, so some controls cannot work. "
        "If this message stays, run the cell again."
    )
    notice = by("waiting", [by("unfinished", ["", say("Working…"), unfinished]), say("Working…"), slow])
    stage = el(
        "div.stage",
        _transport(scene, speed),
        el("div.narration", sentence, data_longest=room),
        el("div.panels", *(_figure(place, k, not scene.quiz) for k, place in enumerate(scene.places))),
        prompt(scene.quiz),
        el("div.problem", live("problem"), role="alert"),
        el("div.bar.foot", *scene.tools, el("span.note", scene.note)),
        el("div.waiting", notice, role="status"),
    )
    return {
        "stage": stage,
        "name": scene.title,
        "language": scene.language,
        "last": scene.last,
        "pace": scene.pace,
        "speed": by("speed", SPEEDS),
        "defaults": scene.state({"speed": 1}) | {"last": scene.last},
        "pinned": scene.pinned,
        "opening": scene.opening,
        "resets": scene.resets,
        "tabs": [tab_axis(k) for k in range(len(scene.places))],
        "gates": sorted(scene.gates.items()),
    }
