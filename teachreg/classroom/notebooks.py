"""From a solved notebook to the students' copy.

An exercise is two code cells: the answer, with its solution between nbgrader's marks, and then a cell that
calls `.check("name", ...)`. A solution in any other cell is an answer that a person grades.
"""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import InputError
from ..language.catalogues import catalogue, languages
from ..language.messages import message, say, sentences
from . import marks
from .marks import HIDDEN_TESTS, SOLUTION, Part
from .tags import Cell, Notebook
from .translations import in_its_language

CHECK = re.compile(
    r"""^(?P<worksheet>\w+)\.check\(\s*["'](?P<name>\w+)["'](,\s*(?P<variable>[^\W\d]\w*)\s*[,)])?""", re.M
)
DEFINES_EXERCISES = re.compile(r"(@\s*(\w+\.)?exercise|\.exercise|\b(single|multiple)_choice)\s*\(")
BLANK = re.compile(r"^\s*raise NotImplementedError|^\w+ = \.\.\.", re.M)
WRITE_HERE = message("*Double-click this cell, and write your answer here.*")


def read(path: Path) -> Notebook:
    import nbformat

    try:
        return nbformat.read(path, 4)
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(sentences(say("It is not a notebook."), str(error))) from None


def exercises_in(notebook: Notebook) -> Iterator[tuple[str, Cell, Cell]]:
    """Each exercise's name, its answer cell and its check cell."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for answer, check in pairwise(code):
        if (found := CHECK.search(check.source)) and not CHECK.search(answer.source):
            yield found["name"], answer, check


def student_copy(solved: Notebook) -> Notebook:
    """The notebook with a blank in place of each solution, and without hidden tests or mark schemes."""
    notebook = deepcopy(solved)
    label(notebook)
    variables = {id(answer): variable_of(check) for _, answer, check in exercises_in(notebook)}
    for cell in notebook.cells:
        if role(cell, "solution") and SOLUTION not in marks.kinds(cell.source) and not is_blank(cell):
            cell.source = marks.as_solution(cell.source)  # as in nbgrader, the whole cell is the solution
        with in_its_language(solved):
            cell.source = marks.rewritten(cell.source, partial(_blank, cell, variables.get(id(cell))))
        drop_unseen_attachments(cell)
        refuse_definitions(cell)
    if [cell.source for cell in notebook.cells] != [cell.source for cell in solved.cells]:
        return without_outputs(notebook)  # any of them may have come from a solution
    return notebook


def variable_of(check: Cell) -> str:
    found = CHECK.search(check.source)
    assert found
    return found["variable"] or found["name"]


def is_blank(answer: Cell) -> bool:
    if answer.cell_type == "code":
        return bool(BLANK.search(answer.source))
    return any(catalogue(language).gettext(WRITE_HERE) in answer.source for language in languages())


def _blank(cell: Cell, variable: str | None, part: Part) -> str | None:
    """What stands in for a marked part. No blank of an exercise stops Run All."""
    if part.kind != SOLUTION:
        return None
    if cell.cell_type != "code":
        return say(WRITE_HERE)
    note = json.dumps(say("write your code in place of this line"), ensure_ascii=False)
    unfinished = f"raise NotImplementedError({note})"  # untranslated
    if part.indent:
        return part.indent + unfinished
    if head := re.search(rf"^def {variable or '[^(]+'}\(.*\).*:$", part.inside, re.M):
        return f"{head[0]}\n    {unfinished}"
    comment = say("replace the dots with your answer, or with code that works it out")
    names = [variable] if variable else re.findall(r"^(\w+) = ", part.inside, re.M)[-1:] or ["answer"]
    return f"{names[0]} = ...  # {comment}"


def without_outputs(notebook: Notebook) -> Notebook:
    notebook = deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def drop_unseen_attachments(cell: Cell) -> None:
    """A picture that was pasted into a solution stays in the cell after its line has gone."""
    seen = unquote(marks.rewritten(cell.source, lambda part: None))
    for name in list(cell.get("attachments", {})):
        if f"attachment:{name}" not in seen:  # untranslated
            del cell.attachments[name]


def refuse_definitions(cell: Cell) -> None:
    seen = marks.rewritten(cell.source, lambda part: None)
    if cell.cell_type == "code" and DEFINES_EXERCISES.search(seen):
        raise InputError(
            say(
                "Students would see the solution in the cell that starts {start}. Define exercises in a "
                ".py file beside the notebook, and import them.",
                start=repr(cell.source[:40]),
            )
        )


def role(cell: Cell, name: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(name))


def label(notebook: Notebook) -> None:
    """Give each answer and test nbgrader's metadata, unless the author has. Each is worth one point."""
    for name, answer, check in exercises_in(notebook):
        if SOLUTION in marks.kinds(check.source):
            raise InputError(
                say("The check of {name} shares a cell with a solution. Move it to the next cell.", name=name)
            )
        if SOLUTION in marks.kinds(answer.source) or is_blank(answer):  # or it is code to start from
            _give(answer, name, solution=True)
        _give(check, f"{name}-check", grade=True, locked=True, points=1)
    for k, cell in enumerate(notebook.cells, 1):
        marked, is_code = marks.kinds(cell.source), cell.cell_type == "code"
        if SOLUTION in marked and is_code and any(map(_is_test, notebook.cells[k : k + 1])):
            _give(cell, f"answer-{k}", solution=True)
        elif SOLUTION in marked and cell.cell_type != "raw":
            _give(cell, f"written-{k}", solution=True, grade=True, points=1)
        elif HIDDEN_TESTS in marked and is_code:
            _give(cell, f"tests-{k}", grade=True, locked=True, points=1)


def _is_test(cell: Cell) -> bool:
    is_graded = role(cell, "grade") and not role(cell, "solution")
    return cell.cell_type == "code" and (is_graded or marks.kinds(cell.source) == {HIDDEN_TESTS})


def _give(cell: Cell, name: str, **roles: Any) -> None:
    if not (role(cell, "solution") or role(cell, "grade")):
        cell.metadata.nbgrader = metadata(name, **roles)


def metadata(name: str, **roles: Any) -> dict[str, Any]:
    none = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return {"schema_version": 3, "grade_id": grade_id(name)} | none | roles


def grade_id(name: str) -> str:
    """nbgrader allows only ASCII letters, digits, - and _."""
    return re.sub(r"[^\w-]", lambda letter: f"u{ord(letter[0]):x}", name, flags=re.ASCII)
