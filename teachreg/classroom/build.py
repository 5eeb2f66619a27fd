"""Write a project's lessons/ from its solutions/: blank the answers, run each notebook, keep its outputs."""

import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from PIL import Image

from ..errors import InputError, NoFileError
from ..language.messages import commas, say, sentences
from . import built, colab, companions, course, notebooks, running

SOLVED, BLANK = "solutions", "lessons"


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
    known = course.notebooks(source)
    if not (names := [name for name in known if any(word in name.as_posix() for word in words or [""])]):
        raise NoFileError(say("No lesson has such a name. They are: {names}.", names=commas(map(str, known))))
    files: dict[Path, bytes] = {}
    for name in names:
        try:
            files |= _lesson(source, name)
        except InputError as error:
            refusal = say("Nothing was written. Fix {path}, or move it away.", path=source / name)
            raise InputError(sentences(refusal, str(error))) from None
    built.write(files, target, source)
    try:
        copies = colab.refresh(project)
    except (FileExistsError, InputError) as error:
        done = say("The lessons were built. Their copies for Colab were not.")
        raise type(error)(sentences(done, str(error))) from None
    return [*(target / name for name in files), *copies]


def _lesson(source: Path, name: Path) -> dict[Path, bytes]:
    """The students' copy and its companions. It runs with only those, as it will for a student."""
    solved = notebooks.read(source / name)
    blank, files = notebooks.student_copy(solved), companions.companions(solved, source / name, source)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        companions.write(files | {name: b""}, Path(folder))
        try:
            lesson = running.run(nbformat.from_dict(blank), Path(folder, name).parent)
        except running.CellFailed as error:
            remedy = say(
                "If it needs a student's answer, give it the cell tag raises-exception. If it needs a file, "
                "keep that in {folder}, and write its name in quotes outside the solution.",
                folder=source,
            )
            raise InputError(f"{error}\n{remedy}") from None
    running.inspect(lesson)
    for cell in (cell for cell in lesson.cells if cell.cell_type == "code"):
        for output in list(cell.outputs):
            if output.get("name") == "stderr":  # it would show the paths of the author's computer
                print(say("{path} gives a warning:", path=source / name), output.text, file=sys.stderr)
                cell.outputs.remove(output)
            elif "image/png" in output.get("data", {}):
                output.data["image/png"] = _smaller(output.data["image/png"])
    return {name: f"{nbformat.writes(lesson)}\n".encode()} | files


def _smaller(png: str) -> str:
    """The picture in 256 colours, which is enough for a chart and a third of the size."""
    file, picture = BytesIO(), Image.open(BytesIO(b64decode(png))).convert("RGBA")
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    on_paper.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()
