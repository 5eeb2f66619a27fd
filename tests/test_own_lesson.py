"""The instructor's guide, followed from a blank folder to the class page, with real nbgrader."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from teachreg import cli
from teachreg.classroom import proof, rows
from teachreg.classroom.notebooks import exercises_in, role

from .grader import course, nbgrader  # noqa: F401 (a fixture)

GUIDE = (Path(__file__).parents[1] / "docs" / "instructors.md").read_text("utf-8")
SOLVED, MODULE = Path("solutions/stats.ipynb"), Path("solutions/exercises_stats.py")


@pytest.fixture(autouse=True)
def project(course, monkeypatch):  # noqa: F811
    monkeypatch.setattr(rows, "UNKNOWN_IDS", 10)
    cli.main(["new", "stats"])
    monkeypatch.chdir("stats")


def from_the_guide(words):
    (block,) = [block for block in re.findall(r"(?s)```\w+\n(.*?)\n```", GUIDE) if words in block]
    return block


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def add_a_choice_a_written_answer_and_a_hidden_test():
    edit(MODULE, "def worksheet", f"{from_the_guide('tr.single_choice(')}\n\n\ndef worksheet")
    edit(MODULE, "[slope, mae]", "[slope, mae, meaning]")
    solved = nbformat.read(SOLVED, 4)
    solved.cells[
        -1
    ].source += "\n# BEGIN HIDDEN TESTS\nassert mae(np.ones(77), np.ones(77)) == 0\n# END HIDDEN TESTS"
    solved.cells += [
        new_markdown_cell(from_the_guide("**a.**")),
        new_code_cell(from_the_guide('meaning = "b"')),
        new_code_cell('work.check("meaning", meaning)'),
        new_markdown_cell(from_the_guide("=== BEGIN SOLUTION ===")),
    ]
    nbformat.write(solved, SOLVED)


def hand_in(student, typed_id, written=None, **answers):
    """Only the notebook, as a student would."""
    notebook = nbformat.read("release/week1/week1_stats.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('"guest"', repr(typed_id))
        if written and cell.cell_type == "markdown" and role(cell, "solution"):
            cell.source = written
    for name, answer, _ in exercises_in(notebook):
        answer.source = answers.get(name, answer.source)
    Path("submitted", student, "week1").mkdir(parents=True)
    nbformat.write(notebook, f"submitted/{student}/week1/week1_stats.ipynb")


def text_in(folder):
    return "".join(
        path.read_text("utf-8")
        for path in Path(folder).rglob("*")
        if path.suffix != ".pyc" and path.is_file()
    )


def class_page():
    cli.main(["results", "week1"])
    page = BeautifulSoup(Path("results/week1.html").read_text("utf-8"), "html.parser")
    return page, [
        {row.summary.text[:19]: (row.b.text, row.small.text) for row in section.select(".outcome")}
        for section in page.select("section")
    ]


def test_from_a_blank_folder_to_the_class_page(capsys):
    add_a_choice_a_written_answer_and_a_hidden_test()
    cli.main(["build"])
    cli.main(["site", "public", "--from", "solutions"])
    cli.main(["assignment", "week1", str(SOLVED)])
    assert (
        "every automatic point: 3.\nPoints for answers that you grade by hand: 1." in capsys.readouterr().out
    )
    nbgrader("generate_assignment week1")
    for folder in ["lessons", "public", "release"]:
        secrets = ["np.abs(y - predicted)", '.coef["flipper', "ones(77)", "far outside", 'right="b"']
        assert [secret for secret in secrets if secret in text_in(folder)] == []
    assert (
        nbformat.read("release/week1/week1_stats.ipynb", 4).cells[0].source.startswith("# Assignment week1")
    )

    fit = "tr.linear_regression('body_mass_g ~ flipper_length_mm', my_data).coef"
    right = {"slope": f"slope = {fit}.iloc[1]", "mae": "mae = lambda y, h: abs(y - h).mean()"}
    hand_in("ada", " Ada", "It is <b>too</b> far.", **right, meaning="meaning = 'B'")
    hand_in(
        "bo",
        "ada",
        slope=f"slope = {fit}.iloc[0]",
        mae="mae = lambda y, h: abs(y - h).sum()",
        meaning="meaning = 'a'",
    )
    hand_in(
        "cy", "guest", mae="mae = lambda y, h: abs(y - h).mean() + (len(y) > 70)", meaning="meaning = 'a'"
    )
    nbgrader("autograde week1", "export", "generate_feedback week1")
    shutil.copytree("submitted/ada", "submitted/late")

    grades = csv.DictReader(Path("grades.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in grades} == {"ada": 3, "bo": 0, "cy": 0}
    feedback = BeautifulSoup(text_in("feedback"), "html.parser").get_text()
    assert "That is the intercept." in feedback and "A test in this cell failed." in feedback
    assert not re.search(r"Traceback|worksheet\.py|ones\(77\)|far outside", feedback)

    page, (slope, mae, meaning, written) = class_page()
    ada, bo, cy = (("1 / 3", student) for student in ["ada", "bo", "cy"])
    assert slope == {"Right": ada, "That is the interce": bo, "Not attempted": cy}
    assert mae == {"Right": ada, "That is the total. ": bo, "A test failed, or a": cy}
    assert list(meaning.values()) == [ada, ("2 / 3", "bo, cy")]
    assert written == {"Answered": ada, "Not attempted": ("2 / 3", "bo, cy")}
    assert [title.text[:12] for title in page.select("h3")[2:]] == ["3. What the ", "Would you tr"]
    assert page.select_one(".answer").text == "It is <b>too</b> far."
    assert [flag.text[:26] for flag in page.select("#flags li")] == [
        "bo typed the id 'ada'.",
        "cy typed the id 'guest'.",
        "late has handed in work th",
    ]

    # A grade that is changed by hand overrules the check, up or down.
    with Gradebook("sqlite:///gradebook.db") as book:
        for student, score in {"ada": 0, "bo": 0.5, "cy": 1}.items():
            book.find_grade("mae-check", "week1_stats", "week1", student).manual_score = score
        book.db.commit()
    assert class_page()[1] == [
        slope,
        {
            "Right": ("1 / 3", "cy (by hand: 1 of 1)"),
            "That is the total. ": ("1 / 3", "bo (by hand: 0.5 of 1)"),
            "Passed the check, b": ("1 / 3", "ada (by hand: 0 of 1)"),
        },
        meaning,
        written,
    ]
    Path("gradebook.db").unlink()
    assert "gradebook.db is missing" in class_page()[0].select("#flags li")[-1].text
    assert not Path("gradebook.db").exists()

    # A mistake that is named later reaches the assignment, and the instructor's own changes stay.
    edit(MODULE, "decimals=1,", "decimals=1, late_mistakes={'Zero.': lambda data: 0},")
    edit(Path("source/week1/week1_stats.ipynb"), '"points": 1', '"points": 2')
    with pytest.raises(SystemExit, match="add --update"):
        cli.main(["assignment", "week1", str(SOLVED)])
    cli.main(["assignment", "week1", str(SOLVED), "--update"])
    assert "every automatic point: 6." in capsys.readouterr().out
    program = "from exercises_stats import *; w = worksheet('bo'); w.check('slope', 0)"
    program += "; w.hint('mae'); w.hint('mae')"
    said = subprocess.check_output([sys.executable, "-Xutf8", "-c", program], cwd="source/week1").decode()
    assert "Not yet. Zero." in said and "return np.mean(np.abs(y - predicted))" in said
    assert Path("nbgrader_config.py").read_text().count("Withhold") == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return np.mean(np.abs(", "return np.sum(np.abs(", "That is the total"),
        ('\\"stats.csv\\")', "'sta' + 'ts2.csv')", "(?s)stats2.csv.*write in quotes"),
    ],
)
def test_an_assignment_that_its_own_solutions_fail_is_not_written(old, new, words):
    shutil.copy("solutions/stats.csv", "solutions/stats2.csv")
    edit(SOLVED, old, new)
    with pytest.raises(SystemExit, match=words):
        cli.main(["assignment", "week1", str(SOLVED)])
    assert not Path("source").exists()


def test_an_update_that_would_change_a_students_rows_is_refused(monkeypatch):
    monkeypatch.setattr(proof, "prove", lambda name, files: (2, 0))
    update = ["assignment", "week1", str(SOLVED), "--update"]
    cli.main(update)
    Path("release/week1").mkdir(parents=True)
    before = text_in("source")
    # Rows on which this mistake gives the right slope are drawn again.
    edit(
        MODULE, 'mistakes={"That is', 'mistakes={"Capped.": lambda d: min(line(d).coef.iloc[1], 50), "That is'
    )
    with pytest.raises(SystemExit, match="other rows in week1_stats"):
        cli.main(update)
    assert text_in("source") == before
    Path("release/week1").rmdir()
    cli.main(update)
    assert text_in("source") != before


def test_a_build_replaces_its_own_copies_and_never_an_edit():
    cli.main(["build"])
    edit(SOLVED, "How heavy", "How large")
    cli.main(["build", "--only", "sta"])
    edit(Path("lessons/stats.ipynb"), "How large", "My own title")
    with pytest.raises(SystemExit, match=r"stats\.ipynb was edited"):
        cli.main(["build"])
    assert "My own title" in text_in("lessons")


def test_a_whole_build_removes_the_copy_of_a_withdrawn_lesson():
    nbformat.write(nbformat.v4.new_notebook(), exam := Path("solutions/exam.ipynb"))
    cli.main(["build", "--only", "exam"])
    exam.unlink()
    cli.main(["build", "--only", "sta"])
    assert Path("lessons/exam.ipynb").exists()
    cli.main(["build"])
    assert [path.name for path in Path("lessons").glob("*.ipynb")] == ["stats.ipynb"]


def test_options_that_differ_from_the_module_are_refused():
    add_a_choice_a_written_answer_and_a_hidden_test()
    edit(SOLVED, "**c.**", "")
    with pytest.raises(SystemExit, match="meaning has the options a, b, c"):
        cli.main(["build"])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("new .", "is taken"),
        ("build elsewhere", "teachreg new"),
        ("build --only 7", "They are: stats"),
        ("results week1", "nbgrader autograde week1"),
    ],
)
def test_a_command_in_the_wrong_place_says_what_to_do(command, words):
    with pytest.raises(SystemExit, match=words):
        cli.main(command.split())


def test_the_picture_after_a_prediction_does_not_show_how_the_run_ends():
    solved = nbformat.read(SOLVED, 4)
    call = "tr.GradientDescent('body_mass_g ~ flipper_length_mm', data)"
    first = f"w = {call}\nprint('starts at' in w._picture())"
    solved.cells[2:] = [new_markdown_cell("Guess.", metadata={"tags": ["predict"]})]
    solved.cells += [new_code_cell(first), new_code_cell(first)]
    nbformat.write(solved, SOLVED)
    cli.main(["build"])
    cells = nbformat.read("lessons/stats.ipynb", 4).cells
    assert [cell.outputs[0].text for cell in cells[-2:]] == ["True\n", "False\n"]
