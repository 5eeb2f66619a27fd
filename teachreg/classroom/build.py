"""Write a project's lessons/ from its solutions/: blank the answers, run each notebook, keep its outputs."""

import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from PIL import Image

from ..errors import InputError, NoFileError
from ..language.messages import commas, say, sentences
from . import companions, course, notebooks, running

SOLVED, BLANK = "solutions", "lessons"
RECORD = Path(".built.json")  # a digest of each file as it was written, to tell whether someone has edited it


def build(project: Path, words: list[str]) -> Iterator[Path]:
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
    record = json.loads((target / RECORD).read_bytes()) if (target / RECORD).exists() else {}
    files: dict[Path, bytes] = {}
    for name in names:
        try:
            files |= _lesson(source, name)
        except InputError as error:
            refusal = say("Nothing was written. Fix {path}, or move it away.", path=source / name)
            raise InputError(sentences(refusal, str(error))) from None
    for name, content in files.items():
        ours = (record.get(name.as_posix()), _digest(name, content))
        if (target / name).exists() and _digest(name, (target / name).read_bytes()) not in ours:
            raise FileExistsError(
                say(
                    "Nothing was written, because {path} was edited, or not made by this command. "
                    "Make your changes in {folder}, and move that file away.",
                    path=target / name,
                    folder=source,
                )
            )
    record |= {name.as_posix(): _digest(name, content) for name, content in files.items()}
    companions.write(files | {RECORD: json.dumps(record, indent=1, sort_keys=True).encode() + b"\n"}, target)
    return (target / name for name in files)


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


def _digest(name: Path, content: bytes) -> str:
    """Running a notebook is no edit, and nor is git's change of line endings."""
    if name.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            content = json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode()
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()
