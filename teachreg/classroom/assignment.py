"""Make the source of an nbgrader assignment from lessons."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat

from ..errors import InputError, NoFileError
from ..language.messages import commas, language, say, sentences
from . import companions, feedback, proof, rows
from .assigned import assignment_source
from .course import edition, lessons_folder
from .editions import Source
from .translations import in_its_language, set_language_in
from .writing import write_whole


class Made(NamedTuple):
    paths: list[Path]
    automatic: float  # points
    by_hand: float


def make_assignment(name: str, lessons: list[str], course: Path, update: bool = False) -> Made:
    """Write COURSE/source/NAME once its own solutions have earned every point.

    No file is changed, except that `update` replaces the companions of notebooks that are already there.
    """
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(
            say(
                "{name} cannot name an assignment. Use letters, digits, - and _, as in week1.",
                name=repr(name),
            )
        )
    folder, files = course / "source" / name, dict[Path, bytes]()
    for path in dict.fromkeys(map(_locate, lessons)):
        for file, content in _assigned(name, path).items():
            if files.setdefault(file, content) != content:
                raise InputError(
                    say("Two lessons have different files called {file}. Rename one.", file=file)
                )
    there = {file: (folder / file).read_bytes() for file in files if (folder / file).exists()}
    kept = {file: content for file, content in there.items() if file.suffix == ".ipynb"}
    if not update and (taken := [*kept, *(file for file in there if there[file] != files[file])]):
        raise FileExistsError(
            say(
                "{path} is taken, so nothing was written. Move it, or use another name. To keep the "
                "notebooks and replace only their modules and data, add --update.",
                path=folder / taken[0],
            )
        )
    rows.refuse_other_rows(name, course, there, files | kept)
    points = proof.prove(name, files | kept)
    new = {file: content for file, content in files.items() if file not in kept}
    write_whole(new, folder)
    return Made([*(folder / file for file in new), *feedback.configure(course)], *points)


def _assigned(name: str, path: Path) -> dict[Path, bytes]:
    """The notebook is named for the assignment, so that it cannot replace a student's copy of the lesson."""
    try:
        prose = (path.parent / language() / path.name).with_suffix(".md")
        lesson = Source(path, prose if prose.is_file() else None, language()).solved()
        set_language_in(lesson, language())
        with in_its_language(lesson):
            source = nbformat.from_dict(assignment_source(lesson, name))
        files = companions.companions(source, path, path.parent)
    except (ValueError, SyntaxError) as error:
        raise InputError(sentences(say("Cannot use {file}.", file=path.name), str(error))) from error
    stem = re.sub(r"[^\w-]+", "_", path.stem)  # nbgrader takes a name for a pattern
    return {Path(f"{name}_{stem}.ipynb"): f"{nbformat.writes(source)}\n".encode()} | files


def _locate(lesson: str) -> Path:
    """A notebook's path, or an installed lesson's number or name."""
    if (path := Path(lesson).expanduser()).is_file():
        return path
    folder, installed = edition(lessons_folder())
    for known in installed:
        number, _, title = known.stem.partition("_")
        if lesson.zfill(2) in (known.name, known.stem) or (
            number.isdigit() and lesson.zfill(2) in (number, title)
        ):
            return folder / known
    names = commas(known.stem for known in installed)
    raise NoFileError(
        say("{lesson} is neither a file nor a lesson. The lessons are {names}.", lesson=lesson, names=names)
    )
