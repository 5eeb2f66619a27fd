"""A scene as bytes: for the live player, a page that stands alone, a PNG or a GIF."""

import gzip
import io
import json
import re
from base64 import b64encode
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from unicodedata import normalize

import numpy as np

from .controls import framed
from .lettering import wrapped
from .markup import longest, value_of
from .scene import WIDTH, Scene
from .still import still

MOST_FRAMES = 60
CJK_FONTS = "'Noto Sans CJK SC', 'WenQuanYi Zen Hei', 'PingFang SC', 'Microsoft YaHei', 'DejaVu Sans'"
FONT_FOLDERS = ["/usr/share/fonts", "~/.local/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts"]


def source(*names: str) -> str:
    """Some of the player's files as one text. There is no build step: modules are simply joined."""
    text = "".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)
    return re.sub(r"^import [^\n]*\n|^ *//[^\n]*\n|/\*.*?\*/|^ +", "", text, flags=re.MULTILINE | re.DOTALL)


SCRIPT = source("patch.js", "gestures.js", "player.js")
STYLE = source("marks.css", "player.css")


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


def embed(scene: Scene, speed: bool, step: int, axes: dict[str, int]) -> str:
    """HTML that plays the scene wherever it is put, with no kernel and no network."""
    state = json.dumps({"step": step, "_axes": axes, "error": ""})
    packed = b64encode(pack(scene, speed, 6)).decode()
    return f"""<div data-teachreg="{packed}" data-state="{escape(state)}"></div>
<style>{STYLE}</style>
<script type="module">{SCRIPT}
for (const el of document.querySelectorAll("[data-teachreg]")) {{
  const _scene = Uint8Array.from(atob(el.dataset.teachreg), (letter) => letter.charCodeAt(0));
  const state = {{ ...JSON.parse(el.dataset.state), _scene }}, idle = () => {{}};
  delete el.dataset.teachreg;
  const model = {{ get: (name) => state[name], set: idle, on: idle, send: idle, save_changes: idle }};
  render({{ el, model }});
}}</script>"""


def page(title: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,">
<style>body {{ max-width: 1180px; margin: 16px auto; padding: 0 8px }}
[theme=dark] {{ background: #14171c }}</style>
<script>if (matchMedia("(prefers-color-scheme: dark)").matches)
  document.documentElement.setAttribute("theme", "dark")</script>
</head><body><main><noscript>This page needs JavaScript.</noscript>{body}</main></body></html>
"""


def _for_resvg(text: str) -> str:
    """resvg looks for a missing sign in other fonts by setting the whole line again, glyph for glyph."""
    # If one font joins "fi" and another does not, it gives up and draws boxes. So no letters may join.
    text = re.sub("f(?=[a-z])", "f\u200c", text)
    # A font that has every sign would replace the line's own, so subscripts are set as small digits.
    small = '<tspan baseline-shift="sub" font-size="70%">{}</tspan>'
    text = re.sub("[₀-₉]+", lambda digits: small.format(normalize("NFKC", digits[0])), text)
    return re.sub(
        "[\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef]+", rf'<tspan font-family="{CJK_FONTS}">\g<0></tspan>', text
    )


def png(svg: str, zoom: float = 2) -> bytes:
    from resvg_py import svg_to_bytes

    svg = re.sub(r"(?<=>)[^<]+(?=<(?!/style))", lambda text: _for_resvg(text[0]), svg)
    # matplotlib's DejaVu Sans is loaded first, so that it, and not some serif, supplies signs such as ✓.
    fonts = Path(str(find_spec("matplotlib").origin)).parent / ("mpl-data/fonts/ttf")  # type: ignore[union-attr]
    spare = [str(fonts / "DejaVuSans.ttf"), str(fonts / "DejaVuSans-Bold.ttf")]
    folders = [str(Path(folder).expanduser()) for folder in FONT_FOLDERS]
    return bytes(
        svg_to_bytes(svg_string=svg, zoom=zoom, skip_system_fonts=True, font_files=spare, font_dirs=folders)
    )


def gif(scene: Scene, axes: dict[str, int]) -> bytes:
    """The whole run. A long one keeps every early step and fewer of the later ones."""
    from PIL import Image
    from tqdm import tqdm

    last = scene.last_step(axes)
    steps = (
        range(last + 1)
        if last < MOST_FRAMES
        else np.unique(np.geomspace(1, last + 1, MOST_FRAMES).round()) - 1
    )
    lines = len(wrapped(longest(scene.narration), WIDTH - 24, 14.5))
    stills = (still(scene, axes | {"step": int(k)}, lines) for k in tqdm(steps, "Drawing", delay=2))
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
