"""The lettered options of a choice, as its Markdown cell has them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import InputError
from ..language.messages import commas, say
from .notebooks import exercises_in
from .tags import Cell, Notebook
from .verdict import records

OPTION = re.compile(r"^ {0,3}(?:[-*] +)?(?:\*\*)?\(?([a-hA-H])[.)](?:\*\*)? +", re.M)  # **a.** or - (a)


class Question(NamedTuple):
    cell: Cell  # which holds the text
    answer: Cell
    check: Cell
    before: str
    options: dict[str, str]  # Markdown, by letter
    after: str
    record: dict[str, Any]


def questions(notebook: Notebook) -> Iterator[Question]:
    """The choices in a notebook that has been run. Text and module must agree on the letters."""
    for name, answer, check in exercises_in(notebook):
        for record in (record for record in records(check) if "letters" in record):
            above = notebook.cells[: [id(cell) for cell in notebook.cells].index(id(answer))]
            cell = next((cell for cell in reversed(above) if cell.cell_type == "markdown"), answer)
            before, *rest = OPTION.split(cell.source)
            letters, texts = "".join(rest[::2]).lower(), rest[1::2]
            if letters != record["letters"]:
                raise InputError(
                    say(
                        "{name} has the options {letters}, but the text above its answer does not. "
                        "Start a paragraph with each letter, as in **a.**",
                        name=name,
                        letters=commas(record["letters"]),
                    )
                )
            texts[-1], _, after = texts[-1].partition("\n\n")
            yield Question(cell, answer, check, before, dict(zip(letters, texts, strict=True)), after, record)
