"""From a lesson to the source of an nbgrader assignment: its title, its first code cell and its exercises."""

import ast
import re
from functools import partial

from ..errors import InputError
from ..language.messages import say
from . import marks, notebooks
from .exercises import find
from .marks import HIDDEN_TESTS, SOLUTION, Part
from .notebooks import CHECK, exercises_in, is_blank, role
from .tags import EXERCISES, LESSON_ONLY, Cell, Notebook, add_tag, has_tag, upgrade

HINT = re.compile(r"(?P<call>(?P<worksheet>\w+)\.check\((?P<name>\S+), .*), hint=(False|True)\).*")
STUDENTS_ID = re.compile(r"""^STUDENT\s*=|["']guest["']""", re.M)


def solved_cell(name: str) -> str:
    """The answer cell of one of the course's exercises."""
    code = find(name).code
    if not code.startswith("def "):  # untranslated
        return marks.as_solution(code)
    head, body = code.split("\n", 1)
    return f"{head}\n{marks.as_solution(body, '    ')}"


def assignment_source(lesson: Notebook, name: str) -> Notebook:
    """The exercises, solved. The rest of the lesson would give answers away."""
    notebook = notebooks.without_outputs(lesson)
    upgrade(notebook)
    notebook.cells = _assigned_cells(notebook.cells, name)
    uses_the_course = any(re.search(r"\btr\.exercises\(", cell.source) for cell in notebook.cells)
    for exercise, answer, check in exercises_in(notebook):
        if SOLUTION not in marks.kinds(answer.source):
            answer.source = _solution(exercise, answer, uses_the_course)
        _let_run_all_go_on(answer, notebooks.variable_of(check))
        check.source = HINT.sub(_hint_in_a_new_cell, check.source)
    notebooks.label(notebook)
    for cell in notebook.cells:
        cell.source = marks.rewritten(cell.source, partial(_if_nbgrader_hides_it, cell))
        notebooks.drop_unseen_attachments(cell)
        notebooks.refuse_definitions(cell)
        if (check := CHECK.search(cell.source)) and cell.cell_type == "code" and not role(cell, "grade"):
            raise InputError(
                say("The check of {name} needs its own answer cell, just above it.", name=check["name"])
            )
    if not any(role(cell, "grade") or role(cell, "task") for cell in notebook.cells):
        raise InputError(
            say(
                'It has no exercises under a heading with the cell tag "exercises". '
                "Add the tag, or choose another lesson."
            )
        )
    checks = (CHECK.search(check.source) for _, _, check in exercises_in(notebook))
    for worksheet in {check["worksheet"] for check in checks if check}:
        _withhold_solutions(notebook, worksheet)
    return notebook


def _assigned_cells(cells: list[Cell], name: str) -> list[Cell]:
    """A tagged section runs to the next heading of the second level, so a cell added to it needs no tag."""
    from nbformat.v4 import new_markdown_cell

    imports = next((cell for cell in cells if cell.cell_type == "code"), None)
    assigned, inside = [], False
    for cell in cells:
        if has_tag(cell, EXERCISES):
            inside = True
        elif cell.cell_type == "markdown" and cell.source.startswith("## "):
            inside = False
        if (inside and not has_tag(cell, LESSON_ONLY)) or cell is imports:
            assigned.append(cell)
    heading = re.match(r"# +(?:\d+\. +)?(.+)", cells[0].source) if cells and cells[0] is not imports else None
    title = say("Assignment {name}", name=name)
    if heading:
        title = say("Assignment {name}: {lesson}", name=name, lesson=heading[1])
    return [new_markdown_cell(f"# {title}", id="assignment-title"), *assigned]


def _solution(name: str, answer: Cell, uses_the_course: bool) -> str:
    """For an answer cell with no marks."""
    if uses_the_course:  # a students' copy, which is all that a wheel has
        return solved_cell(name)
    if is_blank(answer):
        raise InputError(
            say("{name} is blank, so this is the students' copy. Give the solved notebook.", name=name)
        )
    return marks.as_solution(answer.source)


def _let_run_all_go_on(answer: Cell, variable: str) -> None:
    """Outside a function, nbgrader's blank raises at once. Its check must still find a name."""
    if any(part.kind == SOLUTION and not part.indent for part in marks.parts(answer.source)):
        comment = say("replace the dots, and delete the raise line")
        answer.source = f"{variable} = ...  # {comment}\n{answer.source}"
        add_tag(answer, "raises-exception")


def _hint_in_a_new_cell(check: re.Match[str]) -> str:
    """A check cell is locked, so a student cannot change its hint=False to True."""
    comment = say("for a hint, run {code} in a new cell", code=f"{check['worksheet']}.hint({check['name']})")
    return f"{check['call']})  # {comment}"


def _if_nbgrader_hides_it(cell: Cell, part: Part) -> str | None:
    """nbgrader takes each kind of mark in one kind of cell. Elsewhere, the part is left out."""
    if part.kind == HIDDEN_TESTS and cell.cell_type == "code" and role(cell, "solution"):
        raise InputError(
            say(
                "The cell that starts {start} has both a solution and hidden tests. "
                "Move the tests to the next cell.",
                start=repr(cell.source[:40]),
            )
        )
    needed = {SOLUTION: "solution", HIDDEN_TESTS: "grade"}.get(part.kind, "task")
    return part.text if role(cell, needed) else None


def _withhold_solutions(notebook: Notebook, worksheet: str) -> None:
    """Turn off the last hint, straight after each statement that makes the worksheet."""
    making = re.compile(rf"^({worksheet}\s*=[^=]|from \S+ import .*\b{worksheet}\b)", re.M)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not (found := [(cell, made) for cell in code if (made := making.search(cell.source))]):
        raise InputError(
            say(
                "No cell of the assignment makes {name}. Put {name} = ... under the exercises' heading.",
                name=worksheet,
            )
        )
    for k, (cell, made) in enumerate(found):
        before, rest = cell.source[: made.start()], cell.source[made.start() :]
        lines, python = rest.split("\n"), re.sub(r"(?m)^[%!].*", "", rest)
        lines.insert(ast.parse(python).body[0].end_lineno or 1, f"{worksheet}.solutions = False")
        cell.source = before + "\n".join(lines)
        if not STUDENTS_ID.search(cell.source):  # grading would put "guest" back in a locked cell
            name = f"{worksheet}-setup-{k}" if k else f"{worksheet}-setup"
            cell.metadata.setdefault("nbgrader", notebooks.metadata(name, locked=True))
