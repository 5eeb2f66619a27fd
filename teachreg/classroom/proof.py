"""Prove an assignment: release it with nbgrader in a spare folder, and grade its own solutions."""

import logging
import os
import shutil
import sysconfig
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbconvert.filters import strip_ansi
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import capture_log, determine_grade
from traitlets.config import Config

from ..errors import InputError
from ..language.messages import say, sentences
from . import running
from .notebooks import role
from .tags import Cell, Notebook
from .verdict import records
from .writing import write_whole


def prove(name: str, files: dict[Path, bytes]) -> tuple[float, float]:
    """The points that the solutions earn, and those that a person must give."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as spare:
        course = Path(spare).resolve()
        write_whole(files, course / "source" / name)
        _nbgrader(GenerateAssignment, course, name)
        names = [path for path in files if path.suffix == ".ipynb"]
        for student in ("blank", "solved"):
            shutil.copytree(course / "release" / name, course / "submitted" / student / name)
        for path in names:
            _fill_in(course / "submitted" / "solved" / name / path, nbformat.reads(files[path].decode(), 4))
        _nbgrader(Autograde, course, name)
        automatic = by_hand = 0.0
        for path in names:
            blank, solved = (
                nbformat.read(course / "autograded" / student / name / path, 4)
                for student in ("blank", "solved")
            )
            try:
                automatic += _full_points(solved)
                running.inspect(blank)
            except InputError as error:
                raise InputError(
                    sentences(say("Nothing was written. {file}:", file=path), str(error))
                ) from None
            by_hand += sum(cell.metadata.nbgrader.points for cell in solved.cells if is_graded_by_hand(cell))
    return automatic, by_hand


def is_graded_by_hand(cell: Cell) -> bool:
    return role(cell, "task") or (role(cell, "grade") and role(cell, "solution"))


def _nbgrader(step: type, course: Path, name: str) -> None:
    config = Config({"Execute": {"extra_arguments": running.QUIET_KERNEL}})
    folders, log = (
        CourseDirectory(root=str(course), assignment_id=name),
        logging.Logger("proof", logging.ERROR),
    )
    path = os.environ.get("PATH", "")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), path])  # it runs `alembic`
    try:
        with warnings.catch_warnings(action="ignore"):  # those of its database library
            result = capture_log(step(coursedir=folders, config=config, log=log))
    finally:
        os.environ["PATH"] = path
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
