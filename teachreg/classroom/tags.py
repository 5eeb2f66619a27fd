"""The cell tags that say what a cell is for, in whatever language the lesson is written."""

from typing import Any

Notebook = Any  # nbformat's nodes
Cell = Any

EXERCISES = "exercises"  # on the heading of the section that becomes an assignment
LESSON_ONLY = "lesson-only"  # on a cell of that section that an assignment leaves out
QUESTION = "question"  # on the text of one exercise
PREDICT = "predict"  # on prose that asks for a prediction, which the next picture must not give away
NEEDS_NOTEBOOK = "needs-notebook"  # on prose that asks for what a web page cannot do
WORKED_EXAMPLE = "worked-example"  # on a check that students are meant to see pass


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def add_tag(cell: Cell, tag: str) -> None:
    if not has_tag(cell, tag):
        cell.metadata.tags = [*cell.metadata.get("tags", []), tag]


def upgrade(notebook: Notebook) -> None:
    """Tag a notebook that was stored with version 0.1, which knew the section by its English heading."""
    if any(has_tag(cell, EXERCISES) for cell in notebook.cells):
        return
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## Exercises"):
            add_tag(cell, EXERCISES)
