"""The lessons as static pages. Each is one file that holds its widgets, pictures and formulas."""

import json
import os
import re
import shutil
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

import nbformat

from ..errors import InputError
from ..language.catalogues import ENGLISH, VARIABLE
from ..language.messages import in_language, language, language_tag, say, sentences
from . import course, editions, marks, notebooks, pages, running
from .editions import Source
from .lite.folder import SEAL, Lite
from .options import Question, questions
from .prose import Prose, data_address
from .tags import EXERCISES, NEEDS_NOTEBOOK, WORKED_EXAMPLE, Cell, Notebook, has_tag
from .translations import language_of

INDEX = Path("index.ipynb")  # if the folder has one, it heads the list of lessons
LITE = Path("lite")  # JupyterLite's folder in the site
RUN_KEYS = re.compile(r"(shift|ctrl)\W{0,12}(enter|return)", re.I)


class Download(NamedTuple):
    label: str
    name: str
    address: str


class Block(NamedTuple):
    """A cell as the page shows it."""

    cell: Cell
    notes: list[str]  # what it asks for that the page cannot do
    question: Question | None = None
    verdicts: str = ""  # of each answer; encoded, so that a look at the page's source gives nothing away


@dataclass
class Lesson:
    name: Path  # within the folder of lessons
    page: Path  # within the site
    language: str
    notebook: Notebook  # the students' copy
    prose: Prose
    source: Source | None = None  # an index may have none
    files: dict[Path, bytes] = field(default_factory=dict)  # its companions
    saved_outputs: bool = False
    faults: list[str] = field(default_factory=list)

    @property
    def within(self) -> Path:
        """Its name within its language, which its twins share."""
        return self.name.relative_to(course.edition_of(self.name))

    @property
    def language_name(self) -> tuple[str, str]:
        """As a web page has it, and as its own readers do."""
        with in_language(self.language):
            return language_tag(), say("English")  # each catalogue gives its own language's name

    @property
    def heading(self) -> str:
        return self.prose.first("h1", self.notebook)

    @property
    def title(self) -> str:
        return self.heading or self.name.stem

    def link(self, other: "Lesson") -> str:
        return quote(Path(os.path.relpath(other.page, self.page.parent)).as_posix())

    def lite_link(self, other: "Lesson") -> str:
        """To `other` in JupyterLite. In a shared workspace, each earlier lesson would start a Python."""
        app = Path(os.path.relpath(LITE / "lab/index.html", self.page.parent)).as_posix()
        name = other.name.as_posix()
        return f"{app}?path={quote(name)}&workspace={crc32(name.encode()):x}"

    @property
    def to_run(self) -> dict[Path, bytes]:
        """All that a student needs, with the notebook first."""
        return {self.name: nbformat.writes(notebooks.without_outputs(self.notebook)).encode()} | self.files

    @property
    def download(self) -> Download:
        if not self.files:
            address = data_address(self.to_run[self.name], "application/x-ipynb+json")
            return Download(say("Download the notebook"), self.name.name, address)
        with ZipFile(packed := BytesIO(), "w") as archive:
            for name, content in self.to_run.items():
                archive.writestr(ZipInfo(name.as_posix()), content, ZIP_DEFLATED)
        address = data_address(packed.getvalue(), "application/zip")
        return Download(say("Download the notebook and its files"), f"{self.name.stem}.zip", address)


def publish(target: Path, source: Path | None, lite: bool = False, pyodide: str | Path | None = None) -> None:
    """Build the site, and then report what went wrong in any lesson.

    `pyodide` is a folder to copy into the site, "" to download it, or None to leave it on its CDN.
    """
    faults = []
    with TemporaryDirectory() as copy, TemporaryDirectory() as scratch:
        if source is None:  # a lesson may write files, which have no place among the installed ones
            source = Path(shutil.copytree(course.lessons_folder(), copy, dirs_exist_ok=True))
        start_lite = partial(Lite, target / LITE, Path(scratch), pyodide) if lite else None
        for lesson in _build(source, target, start_lite):
            print(target / lesson.page, flush=True)
            faults += [f"{lesson.name}: {fault}" for fault in lesson.faults]
    if faults:
        raise InputError("\n".join([say("Every page was written, but some have faults."), *faults]))


def _build(
    source: Path, target: Path, start_lite: Callable[[dict[Path, bytes]], Lite] | None
) -> Iterator[Lesson]:
    """Write a page for each lesson, and an index for each language. Yields each once it is written."""
    books = _books(source)
    everything = [lesson for book in books for lesson in book]
    pages.refuse_to_replace([target / lesson.page for lesson in everything])
    runnable = [lesson for lesson in everything if lesson.source]
    lite = start_lite(_to_run(runnable)) if start_lite else None
    done = {lesson.name: _run(lesson) for lesson in runnable}
    if lite:  # only the runs have shown that these copies hold no solution
        lite.publish(_to_run(runnable), books[0][-1].heading or _words()["course"])
        (target / ".nojekyll").touch()  # or GitHub Pages would leave out files such as __init__.py
    for *lessons, index in books:
        for k, lesson in enumerate([*lessons, index]):
            twins = [other for other in everything if other.within == lesson.within and other is not lesson]
            values = {"lesson": lesson, "index": index, "lessons": lessons, "place": k, "twins": twins}
            with in_language(lesson.language):
                blocks = list(_blocks(done.get(lesson.name, lesson.notebook)))
                pages.write(
                    target / lesson.page, "page.html", words=_words(), blocks=blocks, lite=lite, **values
                )
            lesson.faults += sorted(lesson.prose.faults)
            yield lesson


def _books(folder: Path) -> list[list[Lesson]]:
    """For each language, its lessons and then their index. The first has the top of the site."""
    earlier = [seal.parent.relative_to(folder) for seal in folder.rglob(SEAL)]  # a site among its sources
    by_edition: dict[str, dict[Path, Source]] = defaultdict(dict)
    for name, source in editions.sources(folder).items():
        if not any(map(name.is_relative_to, earlier)):
            by_edition[source.edition][name] = source
    books = []
    for k, edition in enumerate(sorted(by_edition, key=lambda edition: (edition != language(), edition))):
        sources, place = by_edition[edition], Path((edition or ENGLISH) if k else "")
        usual = edition or (ENGLISH if len(by_edition) > 1 else language())
        paths = {source.path.resolve() for source in sources.values()} | {(folder / INDEX).resolve()}
        lessons = [_read(name, source, folder, paths, place, usual) for name, source in sources.items()]
        blank = nbformat.v4.new_notebook()
        index = Lesson(
            edition / INDEX, place / "index.html", lessons[0].language, blank, Prose(folder, paths)
        )
        index = next((lesson for lesson in lessons if lesson.within == INDEX), index)
        books.append([*(lesson for lesson in lessons if lesson is not index), index])
    return books


def _read(name: Path, source: Source, folder: Path, paths: set[Path], place: Path, usual: str) -> Lesson:
    with editions.refusing(source):
        solved = source.solved()
        page, spoken = (
            place / name.relative_to(source.edition).with_suffix(".html"),
            language_of(solved) or usual,
        )
        with in_language(spoken):
            blank = notebooks.student_copy(solved)
        return Lesson(
            name, page, spoken, blank, Prose(source.path.parent, paths), source, source.files(solved, folder)
        )


def _to_run(lessons: list[Lesson]) -> dict[Path, bytes]:
    """The files that JupyterLite offers."""
    if in_the_way := [lesson.name for lesson in lessons if lesson.name.parts[0].lower() == LITE.name]:
        raise InputError(
            say(
                "Nothing was written, because JupyterLite needs the folder {folder}. Move {path} to another.",
                folder=LITE,
                path=in_the_way[0],
            )
        )
    files = {name: content for lesson in lessons for name, content in lesson.to_run.items()}
    if unreadable := [name for name in files if re.search("[%#?:]", name.as_posix())]:
        raise InputError(
            say(
                "Nothing was written, because JupyterLite cannot open a name with %, #, ? or a colon. "
                "Rename {path}.",
                path=unreadable[0],
            )
        )
    return files


def _words() -> dict[str, str]:
    """The site's own words. The template has none, so that the catalogue finds them all here."""
    return {
        "course": say("Regression, step by step"),
        "still": say(
            "This page has still pictures. To step through them, change the code or answer the exercises, "
            "run the notebook."
        ),
        "live": say(
            "The pictures on this page step and play, and choices can be checked. To change the code or "
            "answer the other exercises, run the notebook."
        ),
        "run": say("Run it in your browser"),
        "run_first": say("Run the lessons in your browser"),
        "kept": say("There is nothing to install. Your work is saved in this browser."),
        "no_server": say(
            "To run lessons in your browser, open this site from a web server, such as python -m http.server."
        ),
        "no_script": say("They need JavaScript, which is turned off."),
        "check": say("To have an answer checked, or get a hint, run the notebook."),
        "choose": say("Check"),
        "lessons": say("Lessons"),
        "case_studies": say("Case studies"),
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


def _run(lesson: Lesson) -> Notebook:
    """The notebook with widgets that play by themselves or, if it fails, with the outputs that it had."""
    assert lesson.source
    try:
        settings = {"TEACHREG_PAGES": "1", VARIABLE: lesson.language}
        done = running.run(lesson.notebook, lesson.source.path.parent, **settings)
    except running.CellFailed as error:
        lesson.faults.append(sentences(say("Its page shows the outputs saved in the notebook."), str(error)))
        lesson.saved_outputs = True
        done = lesson.notebook = _unchecked(lesson.notebook)
    with editions.refusing(lesson.source):
        running.inspect(done)
    return done


def _unchecked(notebook: Notebook) -> Notebook:
    """With no run to tell, any answer that is not blank may be a solution, and so may any hint."""
    for _, answer, check in notebooks.exercises_in(notebook):
        if not (notebooks.is_blank(answer) or has_tag(check, WORKED_EXAMPLE)):
            answer.source = marks.as_solution(answer.source)
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"\.hint\(|hint=True", cell.source):
            cell.outputs = []
    return notebooks.student_copy(notebook)


def _blocks(notebook: Notebook) -> Iterator[Block]:
    asked = {id(each.cell): each for each in questions(notebook) if "verdicts" in each.record}
    answered_here = {id(cell) for each in asked.values() for cell in (each.answer, each.check)}
    checks = {id(check) for _, _, check in notebooks.exercises_in(notebook)}
    cells = [cell for cell in notebook.cells if cell.source.strip() and id(cell) not in answered_here]
    for before, cell, after in zip([None, *cells], cells, [*cells[1:], None], strict=False):
        if question := asked.get(id(cell)):
            yield Block(
                cell, [], question, b64encode(json.dumps(question.record["verdicts"]).encode()).decode()
            )
        elif id(cell) in checks:
            yield Block(nbformat.v4.new_raw_cell(), [_words()["check"]])
        elif cell.cell_type == "markdown":
            yield Block(cell, _notes_on_prose(cell, after))
        else:  # prose that leads up to a widget has already said what the widget lacks
            yield Block(cell, [] if before and before.cell_type == "markdown" else _left_out(cell))


def _notes_on_prose(cell: Cell, following: Cell | None) -> list[str]:
    if notebooks.role(cell, "solution"):
        return [say("This page cannot take an answer. Write it in the notebook.")]
    notes = _left_out(following) if following else []
    if (
        RUN_KEYS.search(cell.source)
        or has_tag(cell, EXERCISES)
        or (has_tag(cell, NEEDS_NOTEBOOK) and not notes)
    ):
        notes.insert(0, say("This page cannot run or change cells. For that, open the notebook in Jupyter."))
    return notes


def _left_out(cell: Cell) -> list[str]:
    marked = (output.get("metadata", {}).get("teachreg", {}) for output in cell.get("outputs", []))
    controls = {control for mark in marked for control in mark.get("left_out", [])}
    return [note for control, note in _needs_python().items() if control in controls]
