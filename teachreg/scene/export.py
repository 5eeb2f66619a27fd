"""A scene as a PNG or a GIF."""

import io
import re
from importlib.util import find_spec
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ..data.libraries import IN_PYODIDE, NoLibraryError
from ..language.messages import say, sentences
from .layout import Scene
from .markup import longest, value_of
from .palette import CJK_FONTS
from .still import sentence_lines, still

MOST_FRAMES = 60
ARIAL_WIDTH = 556 / 636  # against DejaVu Sans, by the widths of their digits
CJK = ", ".join(f"'{name}'" for name in [*CJK_FONTS, "DejaVu Sans"])  # untranslated
FONT_FOLDERS = ["/usr/share/fonts", "~/.local/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts"]


def _for_resvg(text: str) -> str:
    """resvg looks for a missing sign in other fonts by setting the whole line again, glyph for glyph."""
    # If one font joins "fi" and another does not, it gives up and draws boxes. So no letters may join.
    text = re.sub("f(?=[a-z])", "f\u200c", text)
    # A font that has every sign would replace the line's own, so subscripts are set as small digits.
    small = '<tspan baseline-shift="sub" font-size="70%">{}</tspan>'  # untranslated
    text = re.sub("[₀-₉]+", lambda digits: small.format(normalize("NFKC", digits[0])), text)
    return re.sub(
        "[\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef]+", rf'<tspan font-family="{CJK}">\g<0></tspan>', text
    )


def can_draw_png() -> bool:
    """resvg draws it, in a font that comes with matplotlib. Pyodide has no resvg."""
    return bool(find_spec("resvg_py") and find_spec("matplotlib"))


def _need_png() -> None:
    if can_draw_png():
        return
    if IN_PYODIDE:
        cause = say("Python in a browser cannot draw a PNG or a GIF.")
    else:
        cause = say("A PNG or a GIF needs resvg-py and matplotlib. Install them with pip.")
    remedy = say("To save it now, end the name with .svg for a picture, or .html for a widget that steps.")
    raise NoLibraryError(sentences(cause, remedy))


def png(svg: str, zoom: float = 2) -> bytes:
    _need_png()
    from resvg_py import svg_to_bytes

    svg = re.sub(r"(?<=>)[^<]+(?=<(?!/style))", lambda text: _for_resvg(text[0]), svg)
    # Every machine has matplotlib's DejaVu Sans, so a PNG is set in it, scaled to the width of Arial.
    svg = re.sub("font-family: .*?sans-serif", "font-family: 'DejaVu Sans'", svg, count=1)  # untranslated
    svg = re.sub(r'(?<= font-size=")[\d.]+(?=")', lambda size: f"{float(size[0]) * ARIAL_WIDTH:.2f}", svg)
    fonts = Path(str(find_spec("matplotlib").origin)).parent / ("mpl-data/fonts/ttf")  # type: ignore[union-attr]
    spare = [str(fonts / "DejaVuSans.ttf"), str(fonts / "DejaVuSans-Bold.ttf")]
    folders = [str(Path(folder).expanduser()) for folder in FONT_FOLDERS]
    return bytes(
        svg_to_bytes(svg_string=svg, zoom=zoom, skip_system_fonts=True, font_files=spare, font_dirs=folders)
    )


def gif(scene: Scene, axes: dict[str, int]) -> bytes:
    """The whole run. A long one keeps every early step and fewer of the later ones."""
    _need_png()
    from PIL import Image
    from tqdm import tqdm

    last = scene.reach(axes)
    steps = (
        range(last + 1)
        if last < MOST_FRAMES
        else np.unique(np.geomspace(1, last + 1, MOST_FRAMES).round()) - 1
    )
    lines = len(sentence_lines(longest(scene.narration)))
    stills = (still(scene, axes | {"step": int(k)}, lines) for k in tqdm(steps, say("Drawing"), delay=2))
    pictures = [Image.open(io.BytesIO(png(svg, 1))) for svg in stills]
    frames = []
    for picture in pictures:
        frame = Image.new("RGB", (picture.width, max(p.height for p in pictures)), "white")
        frame.paste(picture)
        picture.close()
        frames.append(frame.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    paces = [max(value_of(scene.pace, {"step": int(k)}), 150) for k in steps]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], loop=0, duration=[*paces[:-1], 2500])
    return file.getvalue()
