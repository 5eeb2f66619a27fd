"""A lesson in another language: the English notebook's code, with prose from a Markdown file.

solutions/zh/NAME.md translates solutions/NAME.ipynb. Each text follows a line that names its cell, and that
has a digest of the English which it was made from.
"""

import re
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from hashlib import sha256
from pathlib import Path

from ..errors import InputError
from ..language.catalogues import ENGLISH, languages
from ..language.comments import with_translated_comments
from ..language.messages import in_language, say
from . import marks
from .tags import Cell, Notebook

HEADING = re.compile(r"^(<!-- cell (\S+) \w+ -->)[ \t]*$", re.M)
SETS_LANGUAGE = re.compile(r"""^\w+\.set_language\(["']([a-z]+)""", re.M)
IMPORT = re.compile(r"^(?:import .*|from \S+ import (?:\([^)]*\).*|.*))", re.M)


def language_of(notebook: Notebook) -> str | None:
    """The language that a notebook sets for itself."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    found = SETS_LANGUAGE.search(code)
    return found[1] if found and found[1] in languages() else None


def in_its_language(notebook: Notebook) -> AbstractContextManager[None]:
    return in_language(language) if (language := language_of(notebook)) else nullcontext()


def set_language_in(notebook: Notebook, language: str) -> None:
    """Make a notebook set its language after its first imports, so that it is right wherever it is opened."""
    first = next((cell for cell in notebook.cells if cell.cell_type == "code"), None)
    if first is None or language == ENGLISH or language_of(notebook):
        return
    end = max((line.end() for line in IMPORT.finditer(first.source)), default=0)
    before, after = first.source[:end], first.source[end:].lstrip("\n")
    if not re.search(r"(?m)^import teachreg as tr$", before):
        before += "\nimport teachreg as tr"  # untranslated
    first.source = f'{before}\n\ntr.set_language("{language}")\n{after}'.strip("\n")


def heading(cell: Cell) -> str:
    return f"<!-- cell {cell.id} {sha256(cell.source.encode()).hexdigest()[:8]} -->"  # untranslated


def template(english: Notebook) -> str:
    """The file that a translator starts from."""
    return "\n".join(
        f"{heading(cell)}\n{cell.source}\n" for cell in english.cells if cell.cell_type == "markdown"
    )


def translated(english: Notebook, path: Path, language: str) -> Notebook:
    """Refuses a translation that is out of date, or that would uncover a solution."""
    _, *found = HEADING.split(path.read_text("utf-8-sig"))
    texts = dict(zip(found[::3], (text.strip("\n") for text in found[2::3]), strict=True))
    notebook = deepcopy(english)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            text = texts.get(heading(cell))
            if text is None or marks.kinds(text) != marks.kinds(cell.source):
                raise InputError(
                    say(
                        "{path} does not match the cell that starts {start}. Translate that cell as it is "
                        "now, with any BEGIN and END marks, under this line: {line}",
                        path=path,
                        start=repr(cell.source[:40]),
                        line=heading(cell),
                    )
                )
            cell.source = text
        elif cell.cell_type == "code":
            with in_language(language):
                cell.source = with_translated_comments(cell.source)
    set_language_in(notebook, language)
    return notebook
