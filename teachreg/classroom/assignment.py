"""Make the source of an nbgrader assignment from lessons."""

import re
from importlib.util import find_spec
from pathlib import Path

from ..errors import FileError, InputError, NoFileError
from ..language.messages import commas, say, sentences
from .course import lessons_folder, notebooks
from .notebooks import assignment_source


def make_assignment(name: str, lessons: list[str], course: Path) -> list[Path]:
    """Write COURSE/source/NAME, with a notebook for each lesson. Nothing that exists is changed."""
    if not find_spec("nbgrader"):
        raise FileError(
            say(
                "nbgrader is not installed. "
                'Add the extra with pip install ".[teach]", or pip install nbgrader.'
            )
        )
    import nbformat

    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(
            say(
                "{name} cannot name an assignment. Use letters, digits, - and _, as in week1.",
                name=repr(name),
            )
        )
    folder, texts = course / "source" / name, {}
    for path in dict.fromkeys(map(_locate, lessons)):
        target = folder / path.name
        if target.exists() or target.is_symlink() or target in texts:
            raise FileExistsError(
                say("{path} is taken, so nothing was written. Move it, or use another name.", path=target)
            )
        try:
            texts[target] = nbformat.writes(nbformat.from_dict(assignment_source(nbformat.read(path, 4))))
        except ValueError as error:
            raise InputError(sentences(say("Cannot use {file}.", file=path.name), str(error))) from error
    folder.mkdir(parents=True, exist_ok=True)
    for target, text in texts.items():
        target.write_text(text + "\n", encoding="utf-8")
    return list(texts)


def _locate(lesson: str) -> Path:
    """A notebook's path, or an installed lesson's number or name."""
    if (path := Path(lesson).expanduser()).is_file():
        return path
    installed = notebooks(lessons_folder())
    for known in installed:
        if lesson.zfill(2) in (known.name, known.stem, *known.stem.split("_", 1)):
            return lessons_folder() / known
    names = commas(known.stem for known in installed if known.stem[0].isdigit())
    raise NoFileError(
        say("{lesson} is neither a file nor a lesson. The lessons are {names}.", lesson=lesson, names=names)
    )
