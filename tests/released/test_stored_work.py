"""Lessons and assignments that were stored with the release still run, and grade on the same rows.

tests/browser/test_released.py opens the notebook with a saved widget.
"""

import ast
import csv
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

from teachreg.classroom import worksheet
from teachreg.classroom.assigned import assignment_source
from teachreg.classroom.notebooks import exercises_in
from teachreg.classroom.tags import EXERCISES, has_tag

from ..conftest import require
from ..grader import course, nbgrader  # noqa: F401 (a fixture)
from . import names_in, notebook, stored

pytestmark = pytest.mark.usefixtures("course")

TYPED = stored("numbers")  # for each student, the numbers that they worked out with the release
NEEDS = {"global_temperature": "climate_change.csv", "mackey_glass": "mg.csv"}
GUEST = 'STUDENT = "guest"'


def as_student(source, student):
    return source.replace(GUEST, f"STUDENT = {student!r}")


def run(sources, names):
    for source in sources:
        if re.match(r"tr\.\w+\(.*(gradient|score)=", source):  # the student's code drives a widget
            assert eval(source, names).yours is not None
        else:
            exec(source, names)
    plt.close("all")


@pytest.mark.parametrize("name", names_in("solved"))
def test_a_solved_lesson_runs_with_every_check_right(name, monkeypatch):
    """It runs here, not in a kernel, and the cells above the student's id run once for both students."""
    if name in NEEDS:
        require(NEEDS[name])
    plt.switch_backend("agg")
    lesson = notebook(f"solved/{name}")
    sources = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    checks = len(list(exercises_in(lesson)))
    own = next(k for k, source in enumerate(sources) if GUEST in source) if checks else len(sources)
    shared = {}
    run(sources[:own], shared)
    for student in TYPED if checks else []:
        verdicts, names = [], dict(shared)
        monkeypatch.setattr(worksheet, "display", verdicts.append)
        run([as_student(source, student) for source in sources[own:]], names)
        assert [verdict.status for verdict in verdicts] == ["right"] * checks
        work = names["work"]
        assert work.student == student
        (number,) = TYPED[student].keys() & work.exercises.keys()
        assert work.mark(number, TYPED[student][number]).status == "right"


@pytest.mark.parametrize("name", names_in("assignments"))
def test_a_lesson_with_no_tags_makes_the_assignment_that_it_did(name):
    def essence(cell):  # our comments may be reworded
        text = ast.dump(ast.parse(cell.source)) if cell.cell_type == "code" else cell.source
        tags = [tag for tag in cell.metadata.get("tags", []) if tag != EXERCISES]
        return cell.id, text, cell.metadata.get("nbgrader"), tags

    lesson = notebook(f"solved/{name}")
    assert not any(has_tag(cell, EXERCISES) for cell in lesson.cells)
    made, released = assignment_source(lesson, "week1"), notebook(f"assignments/{name}")
    assert list(map(essence, made.cells[1:])) == list(map(essence, released.cells[1:]))  # after the title


def test_a_released_assignment_gives_a_right_submission_every_point():
    """The student typed each number, so it is right only on the rows that the release gave them."""
    names, student = ["02_gradient_descent", "05_growing_a_tree", "08_ensembles"], "ada"
    source, submitted = Path("source/week1"), Path("submitted", student, "week1")
    source.mkdir(parents=True)
    submitted.mkdir(parents=True)
    for name in names:
        nbformat.write(notebook(f"assignments/{name}"), source / f"{name}.ipynb")
    nbgrader("generate_assignment week1")

    for name in names:
        solved = {key: answer.source for key, answer, _ in exercises_in(notebook(f"solved/{name}"))}
        solved |= {key: f"{key} = {number}" for key, number in TYPED[student].items()}
        work = nbformat.read(f"release/week1/{name}.ipynb", 4)
        for cell in work.cells:
            cell.source = as_student(cell.source, student)
        for key, answer, _ in exercises_in(work):
            answer.source = solved[key]
        nbformat.write(work, submitted / f"{name}.ipynb")
    nbgrader("autograde week1", "export")

    (row,) = csv.DictReader(Path("grades.csv").read_text().splitlines())
    assert (float(row["score"]), float(row["max_score"])) == (10, 10)
