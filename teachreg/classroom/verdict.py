"""What a check says of an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

LOOKS = {"right": ("✓", "#1a8a5f"), "wrong": ("✗", "#b02a72"), "blank": ("○", "#66707d")}
RECORD = "teachreg_verdict"  # in an output's metadata, for the class page and the site


@dataclass(frozen=True, repr=False)
class Verdict:
    status: str  # one of LOOKS
    message: str
    mistakes: tuple[str, ...] = ()  # those that were recognised
    about: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the exercise and the student

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        colour = LOOKS[self.status][1]
        return (  # untranslated: the classes keep MathJax from reading a $ as a formula
            '<div class="mathjax_ignore tex2jax_ignore" '
            f'style="border-left:4px solid {colour};padding:.4em .8em;white-space:pre-wrap">'
            f"{escape(repr(self))}</div>"
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        record = {
            "status": self.status,
            "message": self.message,
            "mistakes": list(self.mistakes),
            **self.about,
        }
        return {"text/plain": repr(self), "text/html": self._repr_html_()}, {RECORD: record}


def records(cell: Any) -> list[dict[str, Any]]:
    """What the checks in a cell that has been run found."""
    outputs = cell.get("outputs", [])
    return [output.metadata[RECORD] for output in outputs if RECORD in output.get("metadata", {})]
