"""The lessons as static pages. Each is one file that holds its widgets, pictures and formulas."""

import os
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import jinja2
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import ansi2html, strip_ansi
from pygments.formatters import HtmlFormatter

from ..errors import InputError
from . import course
from .notebooks import exercises_in, student_copy
from .prose import Prose, data_address, highlighted

INDEX = Path("index.ipynb")  # if the folder has one, it heads the list of lessons
TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True)
TEMPLATES.filters.update(ansi=ansi2html, highlighted=highlighted, data_address=data_address)
CODE_COLOURS = "".join(
    "\n".join(HtmlFormatter(style=style).get_token_style_defs(within))
    for style, within in [("xcode", ":root:not([theme]) .highlight"), ("github-dark", "[theme] .highlight")]
)


@dataclass
class Lesson:
    name: Path  # within the folder of lessons
    notebook: Any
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
        raise InputError("\n".join(["Every page was written, but some have faults.", *faults]))


def _build(source: Path, target: Path) -> Iterator[Lesson]:
    """Write a page for each notebook under `source`, and an index. Yields each lesson once it is written."""
    names = course.notebooks(source)
    paths = {(source / name).resolve() for name in [*names, INDEX]}
    lessons = [_read(source, name, paths) for name in names if name != INDEX]
    blank = Lesson(INDEX, nbformat.v4.new_notebook(), Prose(source, paths))
    index = _read(source, INDEX, paths) if INDEX in names else blank
    if taken := [str(target / each.page) for each in [*lessons, index] if not _is_ours(target / each.page)]:
        raise FileExistsError(
            f"Nothing was written, because {', '.join(taken)} was edited, or not made by this command. "
            "Move it away, or choose another folder."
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
            code_colours=CODE_COLOURS,
        )
        lesson.faults += sorted(lesson.prose.faults)
        partial = path.with_name(f".{path.name}.partial")  # whole or not at all
        partial.write_bytes(_sealed(html.replace("\r\n", "\n").encode(errors="replace")))
        partial.replace(path)
        yield lesson


def _read(source: Path, name: Path, paths: set[Path]) -> Lesson:
    """The lesson as students should see it: without solutions, or outputs that came from them."""
    try:
        written = nbformat.read(source / name, 4)
        notebook = student_copy(written)
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"Nothing was written. Mend {source / name}, or move it away. {error}") from None
    if [cell.source for cell in notebook.cells] != [cell.source for cell in written.cells]:
        notebook = _without_outputs(notebook)
    return Lesson(name, notebook, Prose((source / name).parent, paths))


def _without_outputs(notebook: Any) -> Any:
    notebook = deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _run(lesson: Lesson, source: Path) -> Any:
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
        lesson.faults.append(
            f"Its page shows the outputs saved in the notebook, because code cell "
            f"{client.code_cells_executed} failed. {strip_ansi(cause)}"
        )
        lesson.saved_outputs = True
        return lesson.notebook


def _sealed(page: bytes) -> bytes:
    """The page with its hash as a last line, by which a later build knows that nobody has edited it."""
    return page + f"\n<!-- teachreg site {sha256(page).hexdigest()} -->".encode()


def _is_ours(path: Path) -> bool:
    if not path.exists():
        return True
    page = path.read_bytes().replace(b"\r\n", b"\n")  # git may have changed the line endings
    return page == _sealed(page.rpartition(b"\n")[0])
