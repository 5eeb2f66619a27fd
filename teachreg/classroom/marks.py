"""nbgrader's marks, which set apart what students must not see: solutions, hidden tests and mark schemes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..errors import InputError
from ..language.messages import say

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"  # untranslated
MARK = re.compile(f"(BEGIN|END) ({SOLUTION}|{HIDDEN_TESTS}|{MARK_SCHEME})")  # anywhere in a line
# A line with nothing else on it was meant as a mark, however it was typed. nbgrader would pass over it.
MISTYPED = re.compile(
    r"^([^\w\n]*|_*)(begin|end)[^\w\n]*_?"
    r"(?:(solution)s?|(hidden)[ _-]*tests?|mark[ _-]*scheme)([^\w\n]*|_*)$",
    re.I | re.M,
)


class Part(NamedTuple):
    kind: str  # "" for what students may see
    text: str  # with its marks

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(" \t"))]

    @property
    def inside(self) -> str:
        return "\n".join(self.text.split("\n")[1:-1])


def parts(source: str) -> list[Part]:
    """The source, cut at its marks. Marks that do not pair up are refused, since a guess could leak."""
    found: list[Part] = []
    kind, lines = "", list[str]()
    for line in MISTYPED.sub(_as_nbgrader_writes_it, source).split("\n"):
        marks = MARK.findall(line)
        edge, marked = marks[0] if marks else ("", "")
        if len(marks) > 1 or (edge, bool(kind)) == ("END", False) or (edge, marked) == ("BEGIN", kind):
            raise _unpaired(source)
        if edge == "BEGIN" and not kind:
            found += [Part("", "\n".join(lines))] if lines else []
            kind, lines = marked, []
        lines.append(line)
        if (edge, marked) == ("END", kind):
            found.append(Part(kind, "\n".join(lines)))
            kind, lines = "", []
    if kind:
        raise _unpaired(source)
    return [*found, Part("", "\n".join(lines))] if lines else found


def kinds(source: str) -> set[str]:
    return {part.kind for part in parts(source)} - {""}


def rewritten(source: str, change: Callable[[Part], str | None]) -> str:
    """The source with each marked part changed, or left out where `change` gives None."""
    texts = (change(part) if part.kind else part.text for part in parts(source))
    return "\n".join(text for text in texts if text is not None)


def as_solution(text: str, indent: str = "") -> str:
    return f"{indent}# BEGIN {SOLUTION}\n{text}\n{indent}# END {SOLUTION}"  # untranslated


def _as_nbgrader_writes_it(line: re.Match[str]) -> str:
    before, edge, solution, hidden, after = line.groups()
    kind = SOLUTION if solution else HIDDEN_TESTS if hidden else MARK_SCHEME
    return f"{before}{edge.upper()} {kind}{after}"


def _unpaired(source: str) -> InputError:
    return InputError(
        say(
            "Students could see a solution in the cell that starts {start}. Give each BEGIN mark its END "
            "mark in the same cell, each on a line of its own.",
            start=repr(source[:40]),
        )
    )
