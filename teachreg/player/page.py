"""A scene as bytes for the player, and as a page that stands alone."""

import gzip
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from ..language.messages import language_tag, say
from ..scene import palette
from ..scene.frame import framed
from ..scene.layout import Axes, Scene
from ..scene.still import MARKS
from . import marimo
from .hosts import DARK, THEME


def _static(*names: str) -> str:
    return "\n".join(files(__package__).joinpath("static", name).read_text("utf-8") for name in names)


# They share one scope, so there is no build step.
SCRIPT = _static("patch.js", "glide.js", "fill.js", "gestures.js", "hosts.js", "player.js")
STYLE = "\n".join(
    [
        f".tr-root {{ {palette.variables(dark=False)} }}",
        *(
            f"{theme} .tr-root {{ color-scheme: dark; {palette.variables(dark=True)} }}"
            for theme in (DARK, marimo.DARK)
        ),
        THEME,
        MARKS,
        _static("player.css"),
    ]
)  # untranslated


def pack(scene: Scene, speed: bool, effort: int = 1) -> bytes:
    text = json.dumps(
        framed(scene, speed),
        separators=(",", ":"),
        ensure_ascii=False,
        allow_nan=False,
        check_circular=False,
        default=np.generic.item,
    )
    return gzip.compress(text.encode(errors="replace"), effort, mtime=0)


def empty_stage() -> bytes:
    """The scene of a widget that Python is still making."""
    return pack(Scene(title="", note="", last=0, narration=say("Working…"), places=[], opening=True), False)


def embed(scene: Scene, speed: bool, step: int, axes: Axes) -> str:
    """HTML that plays the scene wherever it is put, with no kernel and no network."""
    state = json.dumps({"step": step, "_axes": axes, "error": ""})
    packed = b64encode(pack(scene, speed, 6)).decode()
    return Template(_static("embed.html")).substitute(
        scene=packed, state=escape(state), style=STYLE, script=SCRIPT
    )


def page(title: str, body: str) -> str:
    no_script = escape(say("This page needs JavaScript."))
    return Template(_static("page.html")).substitute(
        language=language_tag(), title=escape(title), no_script=no_script, body=body
    )
