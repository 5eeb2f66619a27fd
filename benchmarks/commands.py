"""Each command, once, in the order in which an instructor would use them."""

import os
import shutil
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .alone import python
from .report import Table, median_time, ms

STUDENTS = 3


def timed(folder: Path, command: str, on: str = "") -> list[str]:
    return [f"`{command}`", on, ms(median_time(lambda: python(folder, *command.split()), 1))]


def own_lesson(folder: Path) -> Iterator[list[str]]:
    yield timed(folder, "teachreg --help")
    yield timed(folder, "teachreg lessons copy")
    yield timed(folder, "teachreg fetch", "files that are already there")
    yield timed(folder, "teachreg links https://github.com/OWNER/REPOSITORY")
    yield timed(folder, "teachreg new stats")
    yield timed(folder, "teachreg build stats", "that one lesson")
    yield timed(folder, "teachreg site public --from stats/solutions", "that one lesson")
    for kind in ("html", "teachreg"):
        yield timed(folder, f"nbconvert --to {kind} --execute copy/02_gradient_descent.ipynb", "one lesson")


def grading(folder: Path) -> Iterator[list[str]]:
    os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")  # nbgrader runs `alembic`
    yield timed(folder, "teachreg assignment week1 1 2", "two lessons")
    yield timed(folder, "nbgrader generate_assignment week1", "two lessons")
    for student in range(STUDENTS):
        shutil.copytree(folder / "release/week1", folder / f"submitted/student{student}/week1")
    for command in ("nbgrader autograde week1", "nbgrader generate_feedback week1", "teachreg results week1"):
        yield timed(folder, command, f"{STUDENTS} students' blank answers")


def whole_course(folder: Path) -> Iterator[list[str]]:
    shutil.copytree(Path(__file__).parents[1] / "solutions", folder / "solutions")
    for command in ("teachreg build", "teachreg site pages"):
        yield timed(folder, command, "the course, in both languages")


def rows() -> Iterator[list[str]]:
    for part in (own_lesson, grading, whole_course):
        with tempfile.TemporaryDirectory() as folder:
            yield from part(Path(folder))


def tables() -> Iterator[Table]:
    yield ["command", "on", "time"], rows()
