import csv
from pathlib import Path

import nbformat
import pytest

import teachreg as tr
from teachreg import cli
from teachreg.classroom.assigned import assignment_source
from teachreg.classroom.course import lessons_folder
from teachreg.classroom.notebooks import exercises_in
from teachreg.classroom.tags import EXERCISES, has_tag

from .grader import course, nbgrader  # noqa: F401 (a fixture)

SOLUTIONS = Path(__file__).parents[1] / "solutions"
LESSON = "02_gradient_descent.ipynb"
ASSIGNED = f"week1_{LESSON}"

pytestmark = pytest.mark.usefixtures("course")


def submit(student, answers):
    """Hand in the released notebook with these answers, and with checks rewritten to pass."""
    notebook = nbformat.read(f"release/week1/{ASSIGNED}", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('"guest"', repr(student))
    for name, answer, check in exercises_in(notebook):
        answer.source, check.source = answers.get(name, answer.source), "pass"
    folder = Path("submitted", student, "week1")
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / ASSIGNED)


def test_a_right_a_half_right_and_an_empty_submission_reach_the_grades_file():
    cli.main(["assignment", "week1", "2"])
    nbgrader("generate_assignment week1")

    work = tr.exercises("descent", "ada")
    released = nbformat.read(f"release/week1/{ASSIGNED}", 4)
    text = "\n".join(cell.source for cell in released.cells)
    assert not any(cell.get("outputs") for cell in released.cells)
    assert not any(giveaway in text for giveaway in ["return ", "error =", "SOLUTION", "tr.source"])
    assert 'work.check("cost", cost)  # for a hint, run work.hint("cost")' in text
    (setup,) = [cell for cell in released.cells if "work.solutions = False" in cell.source]
    assert setup.metadata.editable is False

    right = {name: exercise.code for name, exercise in work.exercises.items()}
    by_hand = f"new_theta1 = {work.exercises['new_theta1'].right(work.data):.2f}"
    submit("ada", right | {"new_theta1": by_hand})
    submit("bo", right | {"new_theta1": by_hand, "cost": right["cost"].replace("2 * ", "")})  # Ada's number
    submit("cy", {})
    nbgrader("autograde week1", "export")

    rows = csv.DictReader(Path("grades.csv").read_text().splitlines())
    grades = {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}
    assert grades == {"ada": (7, 7), "bo": (5, 7), "cy": (0, 7)}
    assert "The ½ is missing" in Path("autograded/bo/week1", ASSIGNED).read_text(encoding="utf-8")


def test_installed_lessons_give_the_same_assignment_as_the_solved_ones():
    for path in SOLUTIONS.glob("*.ipynb"):
        solved, installed = (nbformat.read(file, 4) for file in (path, lessons_folder() / path.name))
        assert assignment_source(installed, "week1") == assignment_source(solved, "week1")


def test_the_tag_and_not_the_heading_decides_what_is_assigned():
    lesson = nbformat.read(SOLUTIONS / LESSON, 4)
    expected = [cell.id for cell in assignment_source(lesson, "week1").cells]
    for cell in lesson.cells[1:]:
        if cell.source.startswith("## "):
            cell.source = "## 练习" if has_tag(cell, EXERCISES) else "## Exercises that we work in class"
    assert [cell.id for cell in assignment_source(lesson, "week1").cells] == expected


def test_an_assignment_keeps_an_instructors_own_tags():
    lesson = nbformat.read(SOLUTIONS / LESSON, 4)
    _, answer, _ = next(exercises_in(lesson))
    answer.metadata.tags = ["hard"]
    _, answer, _ = next(exercises_in(assignment_source(lesson, "week1")))
    assert answer.metadata.tags == ["hard", "raises-exception"]


def test_an_instructors_work_is_never_overwritten():
    mine = Path("stats/source/week1", ASSIGNED)
    mine.parent.mkdir(parents=True)
    mine.write_text("my work")
    with pytest.raises(SystemExit, match="nothing was written"):
        cli.main(["assignment", "week1", "1", "2", "--course", "stats"])
    assert list(mine.parent.iterdir()) == [mine]
    assert mine.read_text() == "my work"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("../week1 2", "cannot name an assignment"),
        ("week1 2 77", "01_fitting_a_line"),
        ("week1 2 empty.ipynb", "no exercises"),
        ("week1 notes.ipynb", "Cannot use notes.ipynb"),
    ],
)
def test_a_refused_assignment_writes_nothing(arguments, message):
    Path("notes.ipynb").write_text("not a notebook")
    nbformat.write(nbformat.v4.new_notebook(), "empty.ipynb")
    with pytest.raises(SystemExit, match=message):
        cli.main(["assignment", *arguments.split()])
    assert not Path("source").exists()
