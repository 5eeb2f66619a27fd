"""The frame round a scene: its title, the step buttons and the sentence."""

from typing import Any

from ..language.messages import say
from .controls import menu, slider
from .layout import Scene
from .markup import Element, Markup, by, el, filled, live, longest
from .quiz import prompt

QUIZ_SENTENCE = 130  # letters, and as many spaces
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


def _icon(name: Markup, action: str, icon: Markup = None) -> Element:
    picture = el("svg", el("path", d=icon or ICONS[action]), viewBox="0 0 16 16", aria_hidden="true")
    return el(f"button.icon.{action}", picture, type="button", aria_label=name, title=name, data_do=action)


def framed(scene: Scene, speed: bool) -> dict[str, Any]:
    """All that the player needs: the scene with the controls around it, and the rules of its axes."""
    play = by("playing", [ICONS["play"], ICONS["pause"]])
    # A quiz's later steps must not show in the room that is kept for them.
    last = live("@last", "000" if scene.quiz else longest(scene.last))
    counter = filled(say("{step} of {last}"), step=live("@step", "0000"), last=last)
    longest_sentence = "x " * QUIZ_SENTENCE if scene.quiz else longest(scene.narration)
    slow = say("The kernel is busy or gone, and this control needs it. Stepping still works.")
    transport = el(
        "div.bar",
        el(
            "span.buttons",
            _icon(say("First step"), "first"),
            _icon(say("Previous step"), "previous"),
            _icon(by("playing", [say("Play"), say("Pause")]), "play", play),
            _icon(say("Next step"), "next"),
            _icon(say("Last step"), "last"),
            _icon(say("Full screen"), "fullscreen"),
        ),
        slider(say("Step"), "step", scene.last, counter, look="scrubber"),
        menu(say("Speed"), "speed", [f"{factor}×" for factor in SPEEDS]) if speed else None,
    )
    narration = el("span", scene.narration, aria_live=by("playing", ["polite", "off"]), aria_atomic="true")
    desk = el(
        "div.desk",
        transport,
        el("div.bar", *scene.tools) if any(scene.tools) else None,
        el("div.problem", live("problem"), role="alert"),
        el("div.narration", narration, data_longest=longest_sentence),
        prompt(scene.quiz),
    )
    stage = el(
        "div.stage",
        el("div.head", el("span.title", scene.title, title=scene.title), el("span.note", scene.note)),
        desk,
        el("div.panels", *scene.panels),
        el("div.waiting", by("waiting", ["", say("Working…"), slow]), role="status"),
    )
    return {
        "stage": stage,
        "name": scene.title,
        "last": scene.last,
        "pace": scene.pace,
        "speed": by("speed", SPEEDS),
        "defaults": scene.defaults | {"speed": 1, "last": scene.last},
        "resets": scene.resets,
        "gates": sorted(scene.gates.items()),
    }
