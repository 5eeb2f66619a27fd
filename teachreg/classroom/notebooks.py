"""From a solved notebook to the students' copy, and to the source of an nbgrader assignment.

An exercise is two code cells: the answer, between BEGIN SOLUTION and END SOLUTION comments, and then a cell
that calls `.check("name", ...)`. They stand under a heading that has the tag `exercises`.
"""

import ast
import json
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import pairwise
from typing import Any

from ..errors import InputError
from ..language.messages import say
from .exercises import find
from .tags import EXERCISES, Cell, Notebook, add_tag, has_tag, upgrade

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"  # untranslated: nbgrader's marks
SOLUTION = re.compile(r"^( *)#+ BEGIN SOLUTION.*?END SOLUTION", re.M | re.S)
CHECK = re.compile(r"""^\w+\.check\(\s*["'](\w+)["']""", re.M)
HINT = re.compile(r"(?P<call>(?P<worksheet>\w+)\.check\((?P<name>\S+), .*), hint=False\).*")
WORKSHEET = re.compile(r"^(\w+) = tr\.(?:exercises|Worksheet)\(", re.M)


def exercises_in(notebook: Notebook) -> Iterator[tuple[str, Cell, Cell]]:
    """Each exercise's name, its answer cell and its check cell."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for answer, check in pairwise(code):
        if found := CHECK.search(check.source):
            yield found[1], answer, check


def solved_cell(name: str) -> str:
    """The answer cell of one of the course's exercises."""
    exercise = find(name)
    if not exercise.code.startswith("def "):
        return f"{BEGIN}\n{exercise.code}\n{END}"
    head, body = exercise.code.split("\n", 1)
    return f"{head}\n    {BEGIN}\n{body}\n    {END}"


def student_copy(solved: Notebook) -> Notebook:
    """The notebook with a blank in place of each solution. No blank stops Run All."""
    notebook = deepcopy(solved)
    for name, answer, check in exercises_in(notebook):
        answer.source = SOLUTION.sub(partial(_blank, name), answer.source)
        _label(name, answer, check)
    _refuse_leaks(notebook.cells)
    return notebook


def _blank(name: str, solution: re.Match[str]) -> str:
    if indent := solution[1]:
        note = json.dumps(say("write your code in place of this line"), ensure_ascii=False)
        return f"{indent}raise NotImplementedError({note})"  # untranslated
    return _dots(name, say("replace the dots with your answer, or with code that works it out"))


def _dots(name: str, comment: str) -> str:
    return f"{name} = ...  # {comment}"


def assignment_source(lesson: Notebook) -> Notebook:
    """The title, the first code cell and the exercises, solved. The rest would give answers away."""
    notebook = deepcopy(lesson)
    upgrade(notebook)
    notebook.cells = _assigned_cells(notebook.cells)
    if not (found := list(exercises_in(notebook))):
        raise InputError(
            say(
                'It has no exercises under a heading with the cell tag "exercises". '
                "Add the tag, or choose another lesson."
            )
        )
    _refuse_leaks([cell for cell in notebook.cells if all(cell is not answer for _, answer, _ in found)])
    for name, answer, check in found:
        if not SOLUTION.search(answer.source):  # a students' copy, which is all that a wheel has
            answer.source = solved_cell(name)
        if _is_number(answer):  # nbgrader's blank raises, so give the name a value and let Run All go on
            dots = _dots(name, say("replace the dots, and delete the raise line"))
            answer.source = f"{dots}\n{answer.source}"
            add_tag(answer, "raises-exception")
        check.source = HINT.sub(_hint_in_a_new_cell, check.source)
        _label(name, answer, check)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if made := WORKSHEET.search(cell.source):
                cell.source = cell.source[: made.start()] + _withheld(cell.source[made.start() :], made[1])
                cell.metadata.nbgrader = _metadata(f"{made[1]}-setup", locked=True)
    return notebook


def _assigned_cells(cells: list[Cell]) -> list[Cell]:
    """A tagged section runs to the next heading of the second level, so a cell added to it needs no tag."""
    imports = next((cell for cell in cells if cell.cell_type == "code"), None)
    assigned, inside = [], False
    for cell in cells:
        if has_tag(cell, EXERCISES):
            inside = True
        elif cell.cell_type == "markdown" and cell.source.startswith("## "):
            inside = False
        if cell is cells[0] and cell.cell_type == "markdown":
            cell.source = cell.source.partition("\n")[0]  # the title alone
        if inside or cell is cells[0] or cell is imports:
            assigned.append(cell)
    return assigned


def _hint_in_a_new_cell(check: re.Match[str]) -> str:
    """A check cell is locked, so a student cannot change its hint=False to True."""
    comment = say("for a hint, run {code} in a new cell", code=f"{check['worksheet']}.hint({check['name']})")
    return f"{check['call']})  # {comment}"


def _withheld(source: str, worksheet: str) -> str:
    """Turn solutions off, straight after the statement that makes the worksheet."""
    lines = source.split("\n")
    lines.insert(ast.parse(source).body[0].end_lineno or 1, f"{worksheet}.solutions = False")
    return "\n".join(lines)


def _is_number(answer: Cell) -> bool:
    """A function's solution is indented, and a number's is not."""
    found = SOLUTION.search(answer.source)
    return bool(found and not found[1])


def _label(name: str, answer: Cell, check: Cell) -> None:
    """Give the two cells nbgrader's metadata, unless the author has: an exercise is worth one point."""
    answer.metadata.setdefault("nbgrader", _metadata(name, solution=True))
    check.metadata.setdefault("nbgrader", _metadata(f"{name}-check", grade=True, locked=True, points=1))


def _metadata(name: str, **roles: Any) -> dict[str, Any]:
    none = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return {"schema_version": 3, "grade_id": name} | none | roles


def _refuse_leaks(cells: list[Cell]) -> None:
    for cell in cells:
        if cell.cell_type == "code" and re.search(r"BEGIN SOLUTION|@tr\.exercise\b", cell.source):
            raise InputError(
                say(
                    "Students would see the solution in the cell that starts {start}. Define exercises in a "
                    "module, end each solution with END SOLUTION, and check it in the next cell.",
                    start=repr(cell.source[:40]),
                )
            )
