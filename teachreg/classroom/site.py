"""The lessons as static pages. Each is one file that holds its widgets, pictures and formulas."""

import os
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi

from ..errors import InputError
from ..language.messages import commas, say, say_counted, sentences
from . import course
from .notebooks import exercises_in, student_copy
from .pages import TEMPLATES
from .prose import Prose
from .tags import Notebook

INDEX = Path("index.ipynb")  # if the folder has one, it heads the list of lessons


@dataclass
class Lesson:
    name: Path  # within the folder of lessons
    notebook: Notebook
    prose: Prose
    saved_outputs: bool = False
    faults: list[str] = field(default_factory=list)

    @property
    def page(self) -> Path:
        return self.name.with_suffix(".html")

    @property
    def title(self) -> str:
        return self.prose.first("h1", self.notebook) or self.name.stem

    def link(self, other: "Lesson") -> str:
        return quote(Path(os.path.relpath(other.page, self.page.parent)).as_posix())


def publish(target: Path, source: Path | None) -> None:
    """Build the site, and then report what went wrong in any lesson."""
    faults = []
    with TemporaryDirectory() as copy:
        if source is None:  # a lesson may write files, which have no place among the installed ones
            course.copy_lessons(source := Path(copy))
        for lesson in _build(source, target):
            print(target / lesson.page, flush=True)
            faults += [f"{lesson.name}: {fault}" for fault in lesson.faults]
    if faults:
        raise InputError("\n".join([say("Every page was written, but some have faults."), *faults]))


def _build(source: Path, target: Path) -> Iterator[Lesson]:
    """Write a page for each notebook under `source`, and an index. Yields each lesson once it is written."""
    names = course.notebooks(source)
    paths = {(source / name).resolve() for name in [*names, INDEX]}
    lessons = [_read(source, name, paths) for name in names if name != INDEX]
    blank = Lesson(INDEX, nbformat.v4.new_notebook(), Prose(source, paths))
    index = _read(source, INDEX, paths) if INDEX in names else blank
    if taken := [str(target / each.page) for each in [*lessons, index] if not _is_ours(target / each.page)]:
        raise FileExistsError(
            say_counted(
                "Nothing was written, because {pages} was edited, or not made by this command. "
                "Move it away, or choose another folder.",
                "Nothing was written, because {pages} were edited, or not made by this command. "
                "Move them away, or choose another folder.",
                len(taken),
                pages=commas(taken),
            )
        )
    for k, lesson in enumerate([*lessons, index]):
        path = target / lesson.page
        path.parent.mkdir(parents=True, exist_ok=True)
        notebook = _run(lesson, source)
        html = TEMPLATES.get_template("page.html").render(
            lesson=lesson,
            cells=notebook.cells,
            checks=[check for _, _, check in exercises_in(notebook)],
            download=nbformat.writes(_without_outputs(lesson.notebook)).encode(),
            index=index,
            lessons=lessons,
            place=k,
            words=_words(),
            needs_python=_needs_python(),
        )
        lesson.faults += sorted(lesson.prose.faults)
        partial = path.with_name(f".{path.name}.partial")  # whole or not at all
        partial.write_bytes(_sealed(html.replace("\r\n", "\n").encode(errors="replace")))
        partial.replace(path)
        yield lesson


def _words() -> dict[str, str]:
    """The site's own words. The template has none, so that the catalogue finds them all here."""
    return {
        "course": say("Regression, step by step"),
        "download": say("Download the notebook"),
        "still": say(
            "This page has still pictures. To step through them, change the code or answer the exercises, "
            "run the notebook."
        ),
        "live": say(
            "The pictures on this page step and play. To change the code or answer the exercises, "
            "run the notebook."
        ),
        "no_script": say("They need JavaScript, which is turned off."),
        "check": say("To have an answer checked, or get a hint, run the notebook."),
        "lessons": say("Lessons"),
        "previous": say("Previous"),
        "next": say("Next"),
    }


def _needs_python() -> dict[str, str]:
    """The line that stands in for each control that a page leaves out."""
    return {
        "start": say("To choose where descent starts, run the notebook: that needs Python."),
        "points": say("To move a point, run the notebook: that needs Python."),
        "observation": say("To follow an observation down the tree, run the notebook: that needs Python."),
        "choices": say("To choose another candidate, run the notebook: that needs Python."),
    }


def _read(source: Path, name: Path, paths: set[Path]) -> Lesson:
    """The lesson as students should see it: without solutions, or outputs that came from them."""
    try:
        written = nbformat.read(source / name, 4)
        notebook = student_copy(written)
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        refusal = say("Nothing was written. Fix {path}, or move it away.", path=source / name)
        raise InputError(sentences(refusal, str(error))) from None
    if [cell.source for cell in notebook.cells] != [cell.source for cell in written.cells]:
        notebook = _without_outputs(notebook)
    return Lesson(name, notebook, Prose((source / name).parent, paths))


def _without_outputs(notebook: Notebook) -> Notebook:
    notebook = deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _run(lesson: Lesson, source: Path) -> Notebook:
    """The notebook with widgets that play by themselves or, if it fails, with the outputs that it had."""
    if not any(cell.cell_type == "code" for cell in lesson.notebook.cells):
        return lesson.notebook
    client = NotebookClient(deepcopy(lesson.notebook), kernel_name="python3", coalesce_streams=True)
    # With no folder of kernels, python3 is this Python, which is sure to have teachreg.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
    try:
        return client.execute(
            cwd=(source / lesson.name).parent, env=os.environ | {"TEACHREG_PAGES": "1"}, cleanup_kc=True
        )
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else str(error)
        fault = say(
            "Its page shows the outputs saved in the notebook, because code cell {number} failed.",
            number=client.code_cells_executed,
        )
        lesson.faults.append(sentences(fault, strip_ansi(cause)))
        lesson.saved_outputs = True
        return lesson.notebook


def _sealed(page: bytes) -> bytes:
    """The page with its hash as a last line, by which a later build knows that nobody has edited it."""
    return page + f"\n<!-- teachreg site {sha256(page).hexdigest()} -->".encode()  # untranslated


def _is_ours(path: Path) -> bool:
    if not path.exists():
        return True
    page = path.read_bytes().replace(b"\r\n", b"\n")  # git may have changed the line endings
    return page == _sealed(page.rpartition(b"\n")[0])
