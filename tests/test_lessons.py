"""The lessons against their solved versions. `pytest --nbval lessons` checks their outputs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from teachreg.classroom import worksheet
from teachreg.classroom.assigned import assignment_source, solved_cell
from teachreg.classroom.choice import Choice
from teachreg.classroom.course import notebooks
from teachreg.classroom.editions import sources
from teachreg.classroom.exercises import find
from teachreg.classroom.notebooks import exercises_in, student_copy
from teachreg.classroom.tags import EXERCISES, NEEDS_NOTEBOOK, QUESTION, has_tag

from .conftest import require

NEEDS = {"datasets.climate()": "climate_change.csv", "datasets.mg()": "mg.csv"}
ROOT = Path(__file__).parents[1]
NAMES = [name.as_posix() for name in notebooks(ROOT / "solutions")]
AGAIN = "run teachreg build"


def read(folder, name):
    return nbformat.read(ROOT / folder / name, 4)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell):
    return "\n".join(output.get("text") or output.data["text/plain"] for output in cell.get("outputs", []))


def test_every_lesson_has_a_solved_version():
    assert set(notebooks(ROOT / "lessons")) == set(sources(ROOT / "solutions"))


@pytest.mark.parametrize("name", NAMES)
def test_the_students_copy_is_the_solved_one_with_blanks(name):
    def written(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    solved, lesson = read("solutions", name), read("lessons", name)
    assert not any(cell.outputs for cell in code(solved)), "clear the outputs of the solved notebook"
    assert written(lesson) == written(student_copy(solved)), AGAIN
    for _, _, check in exercises_in(lesson):
        assert "Not attempted" in printed(check)
    assert any(has_tag(cell, EXERCISES) for cell in solved.cells) == any(exercises_in(solved))
    for exercise, answer, _ in exercises_in(solved):
        assert answer.source == solved_cell(exercise), "the last hint would show another solution"


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_has_been_run_and_opens_without_a_kernel(name):
    lesson = read("lessons", name)
    assert all(cell.execution_count for cell in code(lesson)), AGAIN  # or nbval would compare nothing
    text = json.dumps(lesson)
    assert "image/png" in text
    assert "vnd.jupyter.widget" not in text
    assert "widgets" not in lesson.metadata
    assert not any(path in text for path in [str(ROOT), sys.prefix, "ipykernel_", "iopub"])
    for target in re.findall(r"\]\(([^)]+\.ipynb)\)", text):
        assert ((ROOT / "lessons" / name).parent / target).is_file()


@pytest.mark.parametrize("name", NAMES)
def test_a_number_in_the_prose_comes_from_a_cell(name):
    """One with decimals or three digits must have been printed above, or be typed in the next cell."""

    def numbers(text):
        return set(re.findall(r"\d+\.\d+|\d{3,}", re.sub(r"(?<=\d),(?=\d{3})", "", text)))

    known, cells = set(), read("lessons", name).cells
    for cell, following in zip(cells, [*cells[1:], cells[0]], strict=True):
        if cell.cell_type == "code":
            known |= numbers(cell.source + "\n" + printed(cell))
        elif not has_tag(cell, QUESTION):  # an exercise brings its own
            prose = re.sub(r"```.*?```|\$\$.*?\$\$", "", cell.source, flags=re.S)
            typed_next = numbers(following.source) if following.cell_type == "code" else set()
            assert numbers(prose) <= known | typed_next


@pytest.mark.parametrize("name", NAMES)
def test_each_prediction_has_one_folded_answer_after_the_cell_that_reveals_it(name):
    def role(cell):
        assert has_tag(cell, "predict") == ("**Predict.**" in cell.source)
        if has_tag(cell, "answer"):
            assert re.fullmatch(r"<details><summary>[^\n]+</summary>\n\n.+\n\n</details>", cell.source, re.S)
            return "A"
        return "P" if has_tag(cell, "predict") else cell.cell_type[0]

    assert re.fullmatch(r"([mc]|Pm*c[mc]*A)*", "".join(map(role, read("solutions", name).cells)))


@pytest.mark.parametrize("name", [name for name in NAMES if any(exercises_in(read("solutions", name)))])
def test_a_solved_notebook_runs_with_every_check_passing(name, monkeypatch):
    """Run here, not in a kernel, to save the seconds that nbval has already spent on the other cells."""
    import matplotlib.pyplot as plt

    for call, file in NEEDS.items():
        if any(call in cell.source for cell in read("solutions", name).cells):
            require(file)
    plt.switch_backend("agg")
    verdicts, names = [], {}
    monkeypatch.setattr(worksheet, "display", verdicts.append)
    for cell in code(read("solutions", name)):
        if re.match(r"tr\.\w+\(.*(gradient|score)=", cell.source):
            assert eval(cell.source, names).yours is not None
        else:
            exec(cell.source, names)
    plt.close("all")
    assert [verdict.status for verdict in verdicts] == ["right"] * len(names["work"].exercises)


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_asks_three_questions_about_meaning(name):
    def is_about_meaning(exercise):
        return isinstance(exercise, Choice) or not (exercise.inputs or exercise.parameters)

    asked = [find(exercise) for exercise, _, _ in exercises_in(read("solutions", name))]
    calculations = [exercise for exercise in asked if not is_about_meaning(exercise)]
    assert len(asked) - len(calculations) >= 3


@pytest.mark.parametrize("name", NAMES)
def test_an_assignment_speaks_of_nothing_that_it_left_out(name):
    cells = assignment_source(read("solutions", name), "week1").cells
    text = "\n".join(cell.source for cell in cells[1:])
    assert not re.findall(r"(?i)\bas above|hint=|this lesson|the lesson|lesson \d", text)
    assert "J(\\theta)" not in text or "J(\\theta) =" in text


@pytest.mark.parametrize("name", NAMES)
def test_prose_that_asks_for_a_notebook_is_tagged_so_that_the_site_says_so(name):
    asks = re.compile(
        r"(?i)shift \+ enter|\brun (this|that|the next|the|it|them)( two)? (cells?|again)|run all"
        r"|double-click|in the cell above|in a new cell|drag the points|click the map|\badd `"
    )
    for cell in read("solutions", name).cells:
        if cell.cell_type == "markdown" and asks.search(cell.source):
            assert any(has_tag(cell, tag) for tag in (NEEDS_NOTEBOOK, EXERCISES, QUESTION)), cell.source


def test_nbval_fails_a_changed_number_and_skips_a_case_study_without_its_file(tmp_path):
    lesson = read("lessons", "01_fitting_a_line.ipynb")
    lesson.cells = code(lesson)[:4]  # a table, a widget, a model, a print
    for cell in lesson.cells[1::2]:
        assert "376.8" in printed(cell)
        cell.outputs = nbformat.from_dict(json.loads(json.dumps(cell.outputs).replace("376.8", "376.9")))
    nbformat.write(lesson, tmp_path / "changed.ipynb")
    absent = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("'datasets.mg()' + 1")])
    nbformat.write(absent, tmp_path / "absent.ipynb")
    setup = (ROOT / "conftest.py").read_text()
    (tmp_path / "conftest.py").write_text(f"{setup}\ndatasets.find = lambda name: None\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "-rfs"], cwd=tmp_path, capture_output=True, text=True
    )
    assert re.findall(r"FAILED changed.ipynb::Cell (\d)", run.stdout) == ["1", "3"], run.stdout
    assert "2 failed, 2 passed, 1 skipped" in run.stdout
    assert "mg.csv is absent" in run.stdout
