"""What did the class get wrong? A page made from nbgrader's records. No student's code is run."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Grade, Gradebook
from nbgrader.utils import determine_grade

from ..errors import InputError, NoFileError
from ..language.messages import commas, say, say_counted, sentences
from . import marks, notebooks, pages
from .notebooks import role
from .proof import is_graded_by_hand
from .tags import Cell, Notebook
from .verdict import records
from .worksheet import student_id


class Score(NamedTuple):
    earned: float
    points: float


@dataclass
class Tally:
    """One exercise, over the whole class."""

    title: str
    grade_id: str
    by_hand: bool
    right: list[str] = field(default_factory=list)  # students
    mistakes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    others: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # no mistake is named
    written: dict[str, str] = field(default_factory=dict)  # by student

    def count(self, student: str, cell: Cell | None, given: Score | None) -> None:
        """`given` is the score that a person gave, if any. As in nbgrader, it overrules the check."""
        if given:
            student = say(
                "{student} (by hand: {earned:g} of {points:g})",
                student=student,
                earned=given.earned,
                points=given.points,
            )
        earned, points = determine_grade(cell) if cell and role(cell, "grade") else (None, 0)
        failed = next((record for record in records(cell or {}) if record["status"] != "right"), {})
        passed = earned == points and not failed
        if not self.by_hand and (given.earned >= given.points if given else passed):
            self.right.append(student)
        elif cell is None:
            self.others[say("Not handed in")].append(student)
        elif earned is None:
            self.written[student] = cell.source if role(cell, "solution") else ""
        elif self.by_hand or failed.get("status") == "blank":
            self.others[say("Not attempted")].append(student)
        elif passed:
            self.others[say("Passed the check, but lost points by hand")].append(student)
        elif failed.get("mistakes"):
            for mistake in failed["mistakes"]:
                self.mistakes[mistake].append(student)
        elif failed:
            self.others[say("Wrong in another way")].append(student)
        else:
            self.others[say("A test failed, or an error came before the check")].append(student)

    @property
    def rows(self) -> list[tuple[str, str, list[str]]]:
        """Each outcome's kind, its words and its students. The most common mistake comes first."""
        first = (
            ("written", say("Answered"), list(self.written))
            if self.by_hand
            else ("right", say("Right"), self.right)
        )
        named = sorted(self.mistakes.items(), key=lambda item: -len(item[1]))
        return [
            first,
            *(("wrong", *item) for item in named),
            *(("other", *item) for item in self.others.items()),
        ]


def write_results(name: str, course: Path) -> tuple[Path, list[str]]:
    """Returns the page's path, and what the instructor should look into."""
    sources = sorted((course / "source" / name).glob("*.ipynb"))
    graded = {folder.parent.name: folder for folder in _folders(course / "autograded", name)}
    if not (sources and graded):
        raise NoFileError(
            say(
                "{folder} has no graded work for {name}. Run nbgrader autograde {name} there, "
                "or name the course's folder with --course.",
                folder=course.resolve(),
                name=name,
            )
        )
    gradebook = course / "gradebook.db"
    given = _given_by_hand(gradebook, name) if gradebook.is_file() else {}
    sections, typed = {}, defaultdict[str, set[str]](set)
    for path in sources:
        sections[path.name] = tallies = _tallies(_read(path))
        for student, folder in graded.items():
            cells = _read(folder / path.name).cells if (folder / path.name).exists() else []
            by_id = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in cells}
            for tally in tallies:
                score = given.get((student, path.stem, tally.grade_id))
                tally.count(student, by_id.get(tally.grade_id), score)
            typed[student] |= {str(record.get("student")) for cell in cells for record in records(cell)}
    flags = [
        say("{student} typed the id {ids}.", student=student, ids=commas(map(repr, sorted(others))))
        for student, ids in typed.items()
        if (others := ids - {student_id(student)})
    ]
    flags += [
        say(
            "{student} has handed in work that is not graded, so it is not counted.",
            student=folder.parent.name,
        )
        for folder in _folders(course / "submitted", name)
        if folder.parent.name not in graded
    ]
    if not gradebook.is_file():
        flags.append(
            say("{file} is missing, so grades that you gave by hand are not counted.", file=gradebook)
        )
    path = course / "results" / f"{name}.html"
    pages.refuse_to_replace([path])
    title = say("Results of {name}", name=name)
    pages.write(
        path,
        "results.html",
        title=title,
        flags=flags,
        sections=sections,
        n=len(graded),
        words=_words(len(graded)),
    )
    return path, flags


def _given_by_hand(gradebook: Path, name: str) -> dict[tuple[str, str, str], Score]:
    """The scores that were set in the Formgrader, by student, notebook and cell."""
    with Gradebook(f"sqlite:///{gradebook.resolve()}") as book:
        return {
            (grade.student.id, grade.notebook.name, grade.name): Score(grade.score, grade.max_score)
            for grade in book.db.query(Grade)
            if (grade.manual_score is not None or grade.extra_credit) and grade.assignment.name == name
        }


def _folders(step: Path, name: str) -> list[Path]:
    return [student / name for student in sorted(step.glob("*")) if (student / name).is_dir()]


def _read(path: Path) -> Notebook:
    try:
        return notebooks.read(path)
    except InputError as error:
        raise InputError(sentences(say("Cannot use {file}.", file=path), str(error))) from None


def _tallies(source: Notebook) -> list[Tally]:
    """Each is titled by its own heading or else, as for a written answer, by its first line."""
    tallies, heading = [], ""
    for cell in source.cells:
        text = marks.rewritten(cell.source, lambda part: None) if cell.cell_type == "markdown" else ""
        heading = [heading, *re.findall(r"(?m)^###+ +(.*)", text)][-1]
        if role(cell, "grade") or role(cell, "task"):
            name = cell.metadata.nbgrader.grade_id
            title = heading or text.strip().partition("\n")[0] or name.removesuffix("-check")
            tallies.append(Tally(title, name, is_graded_by_hand(cell)))
            heading = ""
    return tallies


def _words(students: int) -> dict[str, str]:
    return {
        "about": sentences(
            say_counted("{n} submission was graded.", "{n} submissions were graded.", students),
            say("This page names students, so keep it private."),
        ),
        "flags": say("Look into these"),
        "ids": say(
            "A number is marked on the rows of the id that was typed, which should be the folder's name."
        ),
        "by_hand": say("Grade these answers in nbgrader's Formgrader."),
        "read": say("Read the answers"),
    }
