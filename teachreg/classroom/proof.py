"""Prove an assignment: release it with nbgrader in a spare folder, and grade its own solutions."""

import logging
import shutil
import sqlite3
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbconvert.filters import strip_ansi
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import capture_log, determine_grade
from traitlets.config import Config

from ..data import cores
from ..errors import InputError
from ..language.messages import in_language, language, say, sentences
from . import running
from .notebooks import role
from .tags import Cell, Notebook
from .verdict import records
from .writing import write_whole

Graded = dict[Path, Notebook]


def prove(name: str, files: dict[Path, bytes]) -> tuple[float, float]:
    """The points that the solutions earn, and those that a person must give."""
    blanks, solutions = _grade_both(name, files)
    automatic = by_hand = 0.0
    for path, solved in solutions.items():
        try:
            automatic += _full_points(solved)
            running.inspect(blanks[path])
        except InputError as error:
            raise InputError(sentences(say("Nothing was written. {file}:", file=path), str(error))) from None
        by_hand += sum(cell.metadata.nbgrader.points for cell in solved.cells if is_graded_by_hand(cell))
    return automatic, by_hand


def is_graded_by_hand(cell: Cell) -> bool:
    return role(cell, "task") or (role(cell, "grade") and role(cell, "solution"))


def _grade_both(name: str, files: dict[Path, bytes]) -> tuple[Graded, Graded]:
    """A student who hands in the blanks, and one who hands in the solutions."""
    grade = partial(_grade, name, files, language())
    if cores.usable() == 1:
        return grade("blank"), grade("solved")
    # nbgrader changes the current folder and the environment, so a thread would not do.
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        blank = other.submit(grade, "blank")
        solved = grade("solved")
        return blank.result(), solved


def _grade(name: str, files: dict[Path, bytes], spoken: str, student: str) -> Graded:
    with TemporaryDirectory(ignore_cleanup_errors=True) as spare, in_language(spoken):
        course, names = Path(spare).resolve(), [path for path in files if path.suffix == ".ipynb"]
        write_whole(files, course / "source" / name)
        # For a database with no table, nbgrader takes two seconds to find the version to stamp it with.
        with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
            gradebook.execute("CREATE TABLE spare (unused)")  # untranslated
        _nbgrader(GenerateAssignment, course, name)
        submitted = shutil.copytree(course / "release" / name, course / "submitted" / student / name)
        if student == "solved":
            for path in names:
                _fill_in(submitted / path, nbformat.reads(files[path].decode(), 4))
        _nbgrader(Autograde, course, name)
        return {path: nbformat.read(course / "autograded" / student / name / path, 4) for path in names}


def _nbgrader(step: type, course: Path, name: str) -> None:
    config = Config({"Execute": {"extra_arguments": running.QUIET_KERNEL}})
    folders, log = (
        CourseDirectory(root=str(course), assignment_id=name),
        logging.Logger("proof", logging.ERROR),
    )
    with warnings.catch_warnings(action="ignore"):  # those of its database library
        result = capture_log(step(coursedir=folders, config=config, log=log))
    if not result["success"]:
        raise InputError(
            sentences(
                say("Nothing was written, because nbgrader stopped:"), result.get("log") or result["error"]
            )
        )


def _fill_in(path: Path, source: Notebook) -> None:
    """Type the solutions into a released notebook."""
    solutions = {
        cell.metadata.nbgrader.grade_id: cell.source for cell in source.cells if role(cell, "solution")
    }
    notebook = nbformat.read(path, 4)
    for cell in (cell for cell in notebook.cells if role(cell, "solution")):
        cell.source = solutions[cell.metadata.nbgrader.grade_id]
    nbformat.write(notebook, path)


def _full_points(solved: Notebook) -> float:
    total = 0.0
    for cell in solved.cells:
        verdicts = [record["message"] for record in records(cell) if record["status"] != "right"]
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        causes = [*verdicts, *(f"{error.ename}: {strip_ansi(error.evalue)}" for error in errors)]
        if role(cell, "grade") and not is_graded_by_hand(cell):
            earned, points = determine_grade(cell)
            total += points
            if earned != points:
                causes += [output.text for output in cell.outputs if output.get("name") == "stderr"]
                causes.append(say("It earned {earned:g} of {points:g}.", earned=earned or 0, points=points))
        if causes:
            failed = say(
                "Your own solutions fail at the cell that starts {start}.", start=repr(cell.source[:40])
            )
            scope = say(
                "An assignment has only the lesson's first code cell, its exercises, and the files in its "
                "folder whose names they write in quotes, outside a solution."
            )
            raise InputError("\n".join([failed, causes[0], *([] if verdicts else [scope])]))
    return total
