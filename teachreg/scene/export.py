"""A scene as a PNG or a GIF."""

import io
import marshal
import re
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.util import find_spec
from itertools import chain
from typing import Any
from unicodedata import east_asian_width, normalize

import numpy as np

from ..data.cores import on_all_cores
from ..data.libraries import IN_PYODIDE, NoLibraryError
from ..language.messages import say, sentences, series
from .fonts import Font, NoFontError, bundled, fonts_for, how_to_install
from .layout import Scene
from .markup import longest, value_of
from .still import sentence_lines, still

MOST_FRAMES = 60
BATCH = 5  # frames for one process
PAINTER = """
import marshal, sys
sys.path, orders = marshal.load(sys.stdin.buffer)
from resvg_py import svg_to_bytes
marshal.dump([bytes(svg_to_bytes(**order)) for order in orders], sys.stdout.buffer)
"""  # untranslated
ARIAL_WIDTH = 556 / 636  # against DejaVu Sans, by the widths of their digits
NOTHING = "\ufffc"  # has no ink and no width in DejaVu Sans, and few other fonts have it
WORDS = re.compile(r"(?<=>)[^<]+(?=<(?!/style|/title))")  # the text that an SVG draws


def _for_resvg(text: str, fonts: list[Font]) -> str:
    """resvg looks for a missing sign in other fonts by setting the whole line again, glyph for glyph."""
    # If one font joins "fi" and another does not, it gives up and draws boxes. So no letters may join.
    text = re.sub("f(?=[a-z])", "f\u200c", text)
    # A font that has every sign would replace the line's own, so subscripts are set as small digits.
    small = '<tspan baseline-shift="sub" font-size="70%">{}</tspan>'  # untranslated
    text = re.sub("[₀-₉]+", lambda digits: small.format(normalize("NFKC", digits[0])), text)
    for font in fonts:
        if font.letters.isdisjoint(text):
            continue
        family = escape(", ".join(f"'{name}'" for name in font.names))
        # A Chinese character is as wide in every font, so it does not shrink with DejaVu Sans.
        is_wide = any(east_asian_width(letter) in "WF" for letter in font.letters)
        size = 1 / ARIAL_WIDTH if is_wide else 1
        start = f'<tspan font-family="{family}" font-size="{size:.1%}">'  # untranslated
        text = re.sub(f"[{''.join(font.letters)}]+", rf"{start}\g<0></tspan>", text)
        text += NOTHING  # so that this font cannot replace the line's own either
    return text


def _need_png() -> None:
    """resvg draws it, in a font that comes with matplotlib. Pyodide has no resvg."""
    if find_spec("resvg_py") and find_spec("matplotlib"):
        return
    if IN_PYODIDE:
        cause = say("Python in a browser cannot draw a PNG or a GIF.")
    else:
        cause = say("A PNG or a GIF needs resvg-py and matplotlib. Install them with pip.")
    raise NoLibraryError(sentences(cause, _other_formats()))


def _other_formats() -> str:
    return say("To save it now, end the name with .svg for a picture, or .html for a widget that steps.")


def png(svg: str, zoom: float = 2) -> bytes:
    _need_png()
    from resvg_py import svg_to_bytes

    return bytes(svg_to_bytes(**_order(svg, zoom)))


def _order(svg: str, zoom: float) -> dict[str, Any]:
    """What resvg needs to draw a picture."""
    # Every machine has matplotlib's DejaVu Sans, so a PNG is set in it, scaled to the width of Arial.
    regular, bold = bundled("DejaVuSans.ttf"), bundled("DejaVuSans-Bold.ttf")
    fonts, missing = fonts_for("".join(WORDS.findall(svg)), [regular])
    if missing:
        cause = say(
            "No font on this computer has some characters of this picture: {characters}.",
            characters=series(sorted(missing), 4),
        )
        raise NoFontError(sentences(cause, how_to_install(), _other_formats()))
    svg = re.sub("font-family: .*?sans-serif", "font-family: 'DejaVu Sans'", svg)  # untranslated
    svg = re.sub(r'(?<= font-size=")[\d.]+(?=")', lambda size: f"{float(size[0]) * ARIAL_WIDTH:.2f}", svg)
    svg = WORDS.sub(lambda words: _for_resvg(words[0], fonts), svg)
    files = [str(file) for file in (regular, bold, *(file for font in fonts for file in font.files))]
    return {"svg_string": svg, "zoom": zoom, "skip_system_fonts": True, "font_files": files}


def _pngs(svgs: list[str]) -> Iterable[bytes]:
    from tqdm import tqdm

    orders = [_order(svg, 1) for svg in svgs]
    drawn = on_all_cores(_in_a_process, [orders[k : k + BATCH] for k in range(0, len(orders), BATCH)])
    return tqdm(chain.from_iterable(drawn), say("Drawing"), len(orders), delay=2)


def _in_a_process(orders: list[dict[str, Any]]) -> list[bytes]:
    """resvg holds Python's lock, and multiprocessing would run the user's script again."""
    command = [sys.executable, "-I", "-S", "-c", PAINTER]  # untranslated
    search_path = list(map(str, sys.path))
    return marshal.loads(subprocess.check_output(command, input=marshal.dumps((search_path, orders))))


def png_for_viewer(svg: str, zoom: float) -> str | None:
    """In base64; or None if it cannot be drawn here, and the viewer must draw the SVG in its own fonts."""
    try:
        return b64encode(png(svg, zoom)).decode()
    except (NoLibraryError, NoFontError):
        return None


def gif(scene: Scene, axes: dict[str, int]) -> bytes:
    """The whole run. A long one keeps every early step and fewer of the later ones."""
    _need_png()
    from .film import frames_of, layers

    last = scene.reach(axes)
    steps = (
        range(last + 1)
        if last < MOST_FRAMES
        else np.unique(np.geomspace(1, last + 1, MOST_FRAMES).round()) - 1
    )
    lines = len(sentence_lines(longest(scene.narration)))
    frames = frames_of(layers(still(scene, axes | {"step": int(k)}, lines) for k in steps), _pngs)
    paces = [max(value_of(scene.pace, {"step": int(k)}), 150) for k in steps]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], loop=0, duration=[*paces[:-1], 2500])
    return file.getvalue()
