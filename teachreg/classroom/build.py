"""Write a project's lessons/ from its solutions/: blank the answers, run each notebook, keep its outputs."""

import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image

from ..errors import InputError, NoFileError
from ..language.catalogues import VARIABLE
from ..language.messages import commas, language, say, sentences
from . import built, colab, editions, notebooks, running
from .course import BLANK, SOLVED
from .tags import Notebook


def build(project: Path, words: list[str]) -> list[Path]:
    """Build the lessons whose names hold one of the words, or all. Nothing is written unless all work."""
    source, target = project / SOLVED, project / BLANK
    if not source.is_dir():
        raise NoFileError(
            say(
                "There is no folder {folder}. Put the solved notebooks there, or start with teachreg new.",
                folder=source,
            )
        )
    known = editions.sources(source)
    if not (names := [name for name in known if any(word in name.as_posix() for word in words or [""])]):
        raise NoFileError(say("No lesson has such a name. They are: {names}.", names=commas(map(str, known))))
    blanks, files = {}, dict[Path, bytes]()
    for name in names:
        with editions.refusing(known[name]):
            solved = known[name].solved()
            blanks[name] = notebooks.student_copy(solved), known[name].files(solved, source)
    with running.side_by_side(lambda name: _run(source, name, *blanks[name]), names) as runs:
        for name in names:
            with editions.refusing(known[name]):
                files |= {name: _stored(next(runs), source / name)} | blanks[name][1]
    built.write(files, target, source, prune=not words)
    try:
        copies = colab.refresh(project)
    except (FileExistsError, InputError) as error:
        done = say("The lessons were built. Their copies for Colab were not.")
        raise type(error)(sentences(done, str(error))) from None
    return [*(target / name for name in files), *copies]


def _run(source: Path, name: Path, blank: Notebook, files: dict[Path, bytes]) -> Notebook:
    """The students' copy with its outputs. It runs with only its companions, as it will for a student."""
    try:
        lesson = running.run_apart(name, nbformat.from_dict(blank), files, **{VARIABLE: language()})
    except running.CellFailed as error:
        remedy = say(
            "If it needs a student's answer, give it the cell tag raises-exception. If it needs a file, "
            "keep that in {folder}, and write its name in quotes outside the solution.",
            folder=source,
        )
        raise InputError(f"{error}\n{remedy}") from None
    running.inspect(lesson)
    return lesson


def _stored(lesson: Notebook, path: Path) -> bytes:
    """Its file, with smaller pictures. Warnings are printed, and left out."""
    for cell in (cell for cell in lesson.cells if cell.cell_type == "code"):
        for output in list(cell.outputs):
            if output.get("name") == "stderr":  # it would show the paths of the author's computer
                print(say("{path} gives a warning:", path=path), output.text, file=sys.stderr)
                cell.outputs.remove(output)
            elif "image/png" in output.get("data", {}):
                output.data["image/png"] = _smaller(output.data["image/png"])
    return f"{nbformat.writes(lesson)}\n".encode()


def _smaller(png: str) -> str:
    """The picture in 256 colours, which is enough for a chart and a third of the size."""
    file, picture = BytesIO(), Image.open(BytesIO(b64decode(png))).convert("RGBA")
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    on_paper.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()
