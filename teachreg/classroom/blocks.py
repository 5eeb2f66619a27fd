"""A lesson's cells as its page shows them, with a note where one asks for what a page cannot do."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

import nbformat

from ..language.messages import say
from . import notebooks
from .options import Question, questions
from .tags import EXERCISES, NEEDS_NOTEBOOK, Cell, Notebook, has_tag

RUN_KEYS = re.compile(r"(shift|ctrl)\W{0,12}(enter|return)", re.I)


class Block(NamedTuple):
    """A cell as the page shows it."""

    cell: Cell
    notes: list[str]  # what it asks for that the page cannot do
    question: Question | None = None
    verdicts: str = ""  # of each answer; encoded, so that a look at the page's source gives nothing away


def blocks_of(notebook: Notebook) -> Iterator[Block]:
    asked = {id(each.cell): each for each in questions(notebook) if "verdicts" in each.record}
    answered_here = {id(cell) for each in asked.values() for cell in (each.answer, each.check)}
    checks = {id(check) for _, _, check in notebooks.exercises_in(notebook)}
    cells = [cell for cell in notebook.cells if cell.source.strip() and id(cell) not in answered_here]
    for before, cell, after in zip([None, *cells], cells, [*cells[1:], None], strict=False):
        if question := asked.get(id(cell)):
            yield Block(
                cell, [], question, b64encode(json.dumps(question.record["verdicts"]).encode()).decode()
            )
        elif id(cell) in checks:
            yield Block(
                nbformat.v4.new_raw_cell(),
                [say("To have an answer checked, or get a hint, run the notebook.")],
            )
        elif cell.cell_type == "markdown":
            yield Block(cell, _notes_on_prose(cell, after))
        else:  # prose that leads up to a widget has already said what the widget lacks
            yield Block(cell, [] if before and before.cell_type == "markdown" else _left_out(cell))


def _notes_on_prose(cell: Cell, following: Cell | None) -> list[str]:
    if notebooks.role(cell, "solution"):
        return [say("This page cannot take an answer. Write it in the notebook.")]
    notes = _left_out(following) if following else []
    if (
        RUN_KEYS.search(cell.source)
        or has_tag(cell, EXERCISES)
        or (has_tag(cell, NEEDS_NOTEBOOK) and not notes)
    ):
        notes.insert(0, say("This page cannot run or change cells. For that, open the notebook in Jupyter."))
    return notes


def _left_out(cell: Cell) -> list[str]:
    marked = (output.get("metadata", {}).get("teachreg", {}) for output in cell.get("outputs", []))
    controls = {control for mark in marked for control in mark.get("left_out", [])}
    return [note for control, note in _needs_python().items() if control in controls]


def _needs_python() -> dict[str, str]:
    """The line that stands in for each control that a page leaves out."""
    return {
        "start": say("To choose where descent starts, run the notebook: that needs Python."),
        "points": say("To move a point, run the notebook: that needs Python."),
        "observation": say("To follow an observation down the tree, run the notebook: that needs Python."),
        "choices": say("To choose another candidate, run the notebook: that needs Python."),
    }
