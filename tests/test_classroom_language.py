"""Verdicts, hints, the command and the site in another language. An instructor's own words stay as typed."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

import teachreg as tr
from teachreg import cli
from teachreg.classroom.assigned import assignment_source
from teachreg.classroom.choice import Choice
from teachreg.classroom.exercises import LESSONS
from teachreg.classroom.notebooks import student_copy
from teachreg.language.messages import speaking

from .test_language import Pseudo, plain_words

COMMANDS = "lab lessons fetch new build site links assignment results"
SOLVED = Path(__file__).parents[1] / "solutions" / "02_gradient_descent.ipynb"


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_courses_verdicts_and_hints_hold_no_english(lesson, capsys):
    work = tr.exercises(lesson, "7")
    work.solutions = False
    for name, exercise in work.exercises.items():
        if isinstance(exercise, Choice):
            answers, parameters = [*exercise.answers(), "ab"], []
        else:
            answers, parameters = [exercise.solution, *exercise.mistakes.values()], exercise.parameters
            if not exercise.inputs:
                answers = [method(work.data) if parameters else method() for method in answers]
        with speaking(Pseudo()):
            verdicts = [work.mark(name, answer).message for answer in [*answers, ..., -1234]]
            for _ in exercise.hints:
                work.hint(name)
        text = "\n".join([*verdicts, capsys.readouterr().out])
        assert plain_words(text, name, *parameters) == []


def test_an_instructors_hints_and_mistakes_come_out_as_typed(capsys):
    hint, mistake = r"Use {x} and \frac{1}{n}, with {{ and %s.", "The set {0} is not {name}: }{"

    @tr.exercise(inputs=lambda rng: (rng.random(),), hints=[hint], mistakes={mistake: lambda x: x})
    def double(x):
        return 2 * x

    work = tr.Worksheet([double])
    with speaking(Pseudo()):
        assert mistake in work.mark("double", lambda x: x).message
        work.hint("double")
    assert hint in capsys.readouterr().out


@pytest.mark.parametrize("make", [student_copy, lambda solved: assignment_source(solved, "1")])
def test_the_comments_in_a_students_cells_are_translated_and_leave_the_code_whole(make):
    class Awkward(Pseudo):
        def gettext(self, message):
            return super().gettext(message) + r' "\1'

    solved = nbformat.read(SOLVED, 4)
    with speaking(Awkward()):
        code = "\n".join(cell.source for cell in make(solved).cells if cell.cell_type == "code")
    ast.parse(code)
    assert r'"\1' in code
    assert plain_words(code, *(cell.source for cell in solved.cells if cell.cell_type == "code")) == (
        ["NotImplementedError", "raise"] if make is student_copy else ["solutions"]
    )


@pytest.mark.parametrize("command", ["", *COMMANDS.split()])
def test_the_commands_help_holds_no_english(command, capsys):
    with speaking(Pseudo()), pytest.raises(SystemExit):
        cli.main([*command.split(), "--help"])
    text = re.sub(r"\x1b\[[\d;]*m|--\w+", "", capsys.readouterr().out)  # colours and options
    assert plain_words(text, f"teachreg {COMMANDS}", "usage") == []


def test_the_sites_own_words_hold_no_english(tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ["1", "2"]:
        nbformat.write(new_notebook(cells=[new_markdown_cell(f"# {name}")]), tmp_path / f"mine/{name}.ipynb")
    cli.main(["site", str(tmp_path / "out"), "--from", str(tmp_path / "mine"), "--language", "zh"])
    for name in ["1", "2", "index"]:
        page = BeautifulSoup((tmp_path / f"out/{name}.html").read_text("utf-8"), "html.parser")
        labels = [element["aria-label"] for element in page.select("[aria-label]")]
        assert plain_words(" ".join([page.get_text(" "), *labels]), "JavaScript") == []
