"""A picture that stands by itself, outside any widget."""

import os
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..language.messages import say
from .export import can_draw_png, png
from .markup import Markup, el
from .still import MARGIN, stylesheet, written

MOST_PIXELS = 16_000_000  # of a PNG, which is otherwise drawn at twice its size for a sharp screen


@dataclass(frozen=True, repr=False)
class Picture:
    description: str  # for a reader who cannot see it
    svg: str
    width: int
    height: int

    @staticmethod
    def of(description: str, width: float, height: float, *marks: Markup) -> "Picture":
        """The marks on white paper, with a margin."""
        width, height = round(width) + 2 * MARGIN, round(height) + 2 * MARGIN
        paper = el("rect.blank", width=width, height=height)
        page = el("g.root", paper, el("g", *marks, transform=f"translate({MARGIN} {MARGIN})"), font_size=12)
        size: dict[str, Markup] = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        svg = el("svg", el("style", stylesheet()), page, xmlns="http://www.w3.org/2000/svg", **size)
        return Picture(description, written(svg), width, height)

    def _png(self) -> bytes:
        return png(self.svg, min(2, (MOST_PIXELS / (self.width * self.height)) ** 0.5))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write an .svg, which stays sharp at any size, or a .png."""
        path = Path(path).expanduser()
        kind = path.suffix.lower()
        if kind not in (".svg", ".png"):
            raise InputError(
                say("End the picture's name with .svg or .png, unlike {name!r}.", name=path.name)
            )
        content = self.svg.encode() if kind == ".svg" else self._png()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, str], dict[str, Any]]:
        """Every viewer shows a PNG, even in a notebook that it does not trust. Pyodide cannot draw one."""
        if not can_draw_png():
            return {"image/svg+xml": self.svg}, {}
        about = {"width": self.width, "alt": self.description}
        return {"image/png": b64encode(self._png()).decode()}, {"image/png": about}
