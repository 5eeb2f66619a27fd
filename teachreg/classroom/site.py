"""The lessons as static pages. Each is one file that holds its widgets, pictures and formulas."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..language.catalogues import VARIABLE
from ..language.messages import in_language, say, sentences
from . import built, course, editions, marks, notebooks, pages, running
from .blocks import blocks_of
from .books import LITE, Lesson, books_in
from .lite.folder import Lite
from .tags import WORKED_EXAMPLE, Notebook, has_tag

PAGES = Path(".pages.json")  # the record of the pages that the last build wrote


def publish(target: Path, source: Path | None, lite: bool = False, pyodide: str | Path | None = None) -> None:
    """Build the site, and then report what went wrong in any lesson.

    `pyodide` is a folder to copy into the site, "" to download it, or None to leave it on its CDN.
    """
    faults = []
    with TemporaryDirectory() as scratch:
        start_lite = partial(Lite, target / LITE, Path(scratch), pyodide) if lite else None
        for lesson in _build(source, target, start_lite):
            print(target / lesson.page, flush=True)
            faults += [f"{lesson.name}: {fault}" for fault in lesson.faults]
    if faults:
        raise InputError("\n".join([say("Every page was written, but some have faults."), *faults]))


def _build(
    source: Path | None, target: Path, start_lite: Callable[[dict[Path, bytes]], Lite] | None
) -> Iterator[Lesson]:
    """Write a page for each lesson, and an index for each language. Yields each once it is written."""
    books = books_in(source or course.lessons_folder())
    everything = [lesson for book in books for lesson in book]
    pages.refuse_to_replace([target / lesson.page for lesson in everything])
    runnable = [lesson for lesson in everything if lesson.source]
    lite = start_lite(_to_run(runnable)) if start_lite else None
    done = _run_all(runnable, apart=source is None)
    if lite:  # only the runs have shown that these copies hold no solution
        lite.publish(_to_run(runnable), books[0][-1].heading or _words()["course"])
        (target / ".nojekyll").touch()  # or GitHub Pages would leave out files such as __init__.py
    for *lessons, index in books:
        for k, lesson in enumerate([*lessons, index]):
            twins = [other for other in everything if other.within == lesson.within and other is not lesson]
            values = {"lesson": lesson, "index": index, "lessons": lessons, "place": k, "twins": twins}
            with in_language(lesson.language):
                blocks = list(blocks_of(done.get(lesson.name, lesson.notebook)))
                pages.write(
                    target / lesson.page, "page.html", words=_words(), blocks=blocks, lite=lite, **values
                )
            lesson.faults += sorted(lesson.prose.faults)
            yield lesson
    # A lesson that was withdrawn must not stay published.
    written = {lesson.page: (target / lesson.page).read_bytes() for lesson in everything}
    built.note(written, target, PAGES, prune=True)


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
        "choose": say("Check"),
        "lessons": say("Lessons"),
        "case_studies": say("Case studies"),
        "previous": say("Previous"),
        "next": say("Next"),
    }


def _run_all(lessons: list[Lesson], apart: bool) -> dict[Path, Notebook]:
    """The installed lessons run apart, and so side by side.

    An author's run in their own folders, and in order, since one may read a file that another has written.
    """
    runs: Iterable[Notebook | running.CellFailed]
    if apart:
        with running.side_by_side(partial(_run, apart=True), lessons) as coming:
            runs = list(coming)
    else:
        runs = (_run(lesson, apart=False) for lesson in lessons)
    return {lesson.name: _to_show(lesson, run) for lesson, run in zip(lessons, runs, strict=True)}


def _run(lesson: Lesson, apart: bool) -> Notebook | running.CellFailed:
    assert lesson.source
    settings = {"TEACHREG_PAGES": "1", VARIABLE: lesson.language}
    try:
        if apart:
            return running.run_apart(lesson.name, lesson.notebook, lesson.files, **settings)
        return running.run_in(lesson.source.path.parent, lesson.notebook, **settings)
    except running.CellFailed as error:
        return error


def _to_show(lesson: Lesson, done: Notebook | running.CellFailed) -> Notebook:
    """The notebook with widgets that play by themselves or, if it failed, with the outputs that it had."""
    assert lesson.source
    if isinstance(done, running.CellFailed):
        lesson.faults.append(sentences(say("Its page shows the outputs saved in the notebook."), str(done)))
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
