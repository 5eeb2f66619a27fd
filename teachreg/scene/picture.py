"""A picture that stands by itself, outside any widget."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..language.messages import language_tag, say
from .export import png, png_for_viewer
from .markup import Markup
from .still import MARGIN, document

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
        return Picture(description, document(marks, width, height, language_tag()), width, height)

    @property
    def _zoom(self) -> float:
        return min(2, (MOST_PIXELS / (self.width * self.height)) ** 0.5)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write an .svg, which stays sharp at any size, or a .png."""
        path = Path(path).expanduser()
        kind = path.suffix.lower()
        if kind not in (".svg", ".png"):
            raise InputError(
                say("End the picture's name with .svg or .png, unlike {name!r}.", name=path.name)
            )
        content = self.svg.encode() if kind == ".svg" else png(self.svg, self._zoom)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, str], dict[str, Any]]:
        """Every viewer shows a PNG, even in a notebook that it does not trust. SVG is the second choice."""
        picture = png_for_viewer(self.svg, self._zoom)
        if picture is None:
            return {"image/svg+xml": self.svg}, {}
        about = {"width": self.width, "alt": self.description}
        return {"image/png": picture}, {"image/png": about}
