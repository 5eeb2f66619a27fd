"""A widget as a student left it, made ready for a page that has no kernel."""

import gzip
import json
from dataclasses import dataclass
from typing import Any

from ..language.messages import say


@dataclass(frozen=True)
class Left:
    script: str  # the player that came with the scene, since the format of scenes changes between releases
    style: str
    position: dict[str, Any]
    scene: bytes
    lost_controls: bool  # whether any needed the kernel

    @staticmethod
    def of(state: dict[str, Any], packed: bytes) -> "Left":
        live = json.loads(gzip.decompress(packed))
        scene = _without_kernel(live, _invitations())
        position = {"step": state.get("step", 0), "_axes": state.get("_axes", {}), "error": ""}
        packed = gzip.compress(json.dumps(scene, separators=(",", ":")).encode(), 6, mtime=0)
        return Left(state["_esm"], state["_css"], position, packed, scene != live)


def _invitations() -> set[str]:
    """The widgets' sentences that ask for a gesture which only the kernel can answer."""
    first_release = {
        "Click to start there.",
        "Click any candidate to follow that path instead.",
    }  # untranslated
    return first_release | {
        say("Click the chart to start there."),
        say("Click a score to follow that path instead."),
        say("Click to trace a point."),
        say("Type its values, or click a point in a picture."),
    }


def _without_kernel(markup: Any, invitations: set[str]) -> Any:
    """The scene with such controls turned off. They stay in sight, since they show what the student chose."""
    if isinstance(markup, str):
        return "" if markup.strip() in invitations else markup
    if isinstance(markup, dict):
        return {key: _without_kernel(value, invitations) for key, value in markup.items()}
    if not isinstance(markup, list):
        return markup
    match [_without_kernel(part, invitations) for part in markup]:
        case [str(tag), dict(attributes), list(children)]:
            return [tag, _turned_off(tag, attributes), children]
        case parts:
            return parts


def _turned_off(tag: str, attributes: dict[str, Any]) -> dict[str, Any]:
    asks = attributes.get("data-ask") or attributes.get("data-drag")
    if not asks and attributes.get("data-axis") != "point":  # that slider only chooses the point to drag
        return attributes
    gestures = ("data-ask", "data-drag", "data-set", "tabindex", "role")
    kept = {name: value for name, value in attributes.items() if name not in gestures} | {"data-off": ""}
    if tag in ("button", "input"):
        return kept | {"disabled": ""}
    if tag == "form":
        return kept | {"inert": ""}
    return kept | {"aria-hidden": "true"}
