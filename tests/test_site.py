"""`teachreg site`, as far as the files show. tests/browser/test_site.py opens the pages."""

import re
import sys
from base64 import b64decode
from threading import Event

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from teachreg import cli
from teachreg.classroom import course, running


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)


def build():
    cli.main(["site", "out", "--from", "mine"])


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def links(page, within):
    return [link["href"] for link in page.select(f"{within} a")]


def test_pages_are_linked_in_order_and_to_each_other(folder):
    prose = "[on](more/b%20c.ipynb#End), [key](../solutions/a.ipynb), [far](https://example.org/x.ipynb)"
    write(folder / "mine/a.ipynb", "# `<b>` & one\n\nA question?", prose)
    write(folder / "mine/more/b c.ipynb", "No heading. [Back](../a.ipynb)")
    build()
    first, second, index = (read(folder / f"out/{name}.html") for name in ["a", "more/b c", "index"])
    assert links(first, "main") == ["more/b%20c.html#End", "https://example.org/x.ipynb"]
    assert links(first, "nav") == ["more/b%20c.html"]
    assert links(second, "nav") == links(second, "main") == ["../a.html"]
    assert links(second, "header")[0] == "../index.html"
    assert links(index, "main") == ["a.html", "more/b%20c.html"]
    assert [title.text for title in index.select("main b")] == ["<b> & one", "b c"]
    assert "A question?" in index.text


def test_a_withdrawn_lesson_loses_its_page_unless_that_was_edited(folder, capsys):
    for name in ("one", "exam", "notes"):
        write(folder / f"mine/{name}.ipynb", f"# {name}")
    build()
    for name in ("exam", "notes"):
        (folder / f"mine/{name}.ipynb").unlink()
    (folder / "out/notes.html").write_text("mine")
    build()
    assert sorted(page.stem for page in (folder / "out").glob("*.html")) == ["index", "notes", "one"]
    assert "exam.html" in capsys.readouterr().err


def test_an_index_notebook_names_the_course(folder):
    write(folder / "mine/index.ipynb", "# Statistics 101\n\nWelcome.")
    write(folder / "mine/a.ipynb", "# One")
    build()
    index = read(folder / "out/index.html")
    assert "Welcome." in index.text and links(index, "main") == ["a.html"]
    assert read(folder / "out/a.html").header.a.text == "Statistics 101"


def test_pictures_go_inside_and_faults_of_prose_are_named(folder):
    write(folder / "mine/a.ipynb", r"![one](my%20dot.png) ![two](gone.png) $\alpha$ $\nonsense<i>$")
    (folder / "mine/my dot.png").write_bytes(b"dot")
    with pytest.raises(SystemExit, match=r"(?s)a\.ipynb: The formula \\nonsense.*gone\.png is missing"):
        build()
    page = read(folder / "out/a.html")
    assert page.img["src"] == "data:image/png;base64,ZG90"
    assert (page.math.text, page.code.text) == ("α", r"\nonsense<i>")


@pytest.mark.parametrize("name", ["a.html", "index.html"])
def test_only_its_own_unedited_pages_are_replaced(folder, name):
    write(folder / "mine/a.ipynb", "# One")
    build()
    (folder / "out/notes.txt").write_text("mine")
    write(folder / "mine/a.ipynb", "# Two")
    build()
    assert read(folder / "out/a.html").h1.text == "Two"

    page = folder / "out" / name
    page.write_bytes(page.read_bytes().replace(b"Two", b"My edit"))
    before = {path: path.read_bytes() for path in (folder / "out").iterdir()}
    write(folder / "mine/a.ipynb", "# Three")
    with pytest.raises(SystemExit, match=f"Nothing was written.*{name} was edited"):
        build()
    assert {path: path.read_bytes() for path in (folder / "out").iterdir()} == before
    assert before[folder / "out/notes.txt"] == b"mine"


def test_a_lesson_without_its_data_keeps_its_saved_outputs(folder):
    offline = "from unittest.mock import Mock; import pooch; pooch.retrieve = Mock(side_effect=OSError)"
    fetch = (
        "from teachreg import datasets as d; d.DOWNLOADS['absent.csv'] = '0', ['x']; d.fetch('absent.csv')"
    )
    saved = [new_output("stream", text="as <saved>"), new_output("stream", name="stderr", text="a warning")]
    write(folder / "mine/a.ipynb", new_code_cell(offline), new_code_cell(fetch, outputs=saved))
    write(folder / "mine/b.ipynb", "# Two")
    with pytest.raises(SystemExit, match=r"a\.ipynb: .*Code cell 2 failed.*Could not download absent\.csv"):
        build()
    page = read(folder / "out/a.html")
    assert [output.text.strip() for output in page.select(".output")] == ["as <saved>"]
    assert "still pictures" in page.header.text
    assert read(folder / "out/b.html").h1.text == "Two"


def test_no_solution_is_published_even_when_the_lesson_fails(folder):
    answer = new_code_cell("# BEGIN SOLUTION\nsse = 'top secret'\n# END SOLUTION")
    check = new_code_cell("sheet.check('sse', sse)", outputs=[new_output("stream", text="top secret")])
    write(folder / "mine/a.ipynb", answer, check)
    with pytest.raises(SystemExit, match="NameError"):
        build()
    page = read(folder / "out/a.html")
    download = b64decode(page.select_one("[download]")["href"].partition(",")[2]).decode()
    assert nbformat.reads(download, 4).cells[0].source.startswith("sse = ...")
    assert "To have an answer checked" in page.main.text and "sheet.check" not in page.main.text
    assert "top secret" not in str(page) + download


def outputs(folder, *names):
    return [read(folder / f"out/{name}.html").select_one(".output").text.strip() for name in names]


def test_the_installed_lessons_run_apart(folder, monkeypatch):
    for name in "ab":
        code = f"print('{name}', file=open('log.txt', 'a'), flush=True); print(open('log.txt').read())"
        write(folder / f"installed/{name}.ipynb", new_code_cell(code))
    monkeypatch.setattr(course, "lessons_folder", lambda: folder / "installed")
    cli.main(["site", "out"])
    assert outputs(folder, "a", "b") == ["a", "b"]
    assert sorted(path.name for path in (folder / "installed").iterdir()) == ["a.ipynb", "b.ipynb"]


def test_an_authors_lesson_can_read_what_an_earlier_one_wrote(folder):
    write(folder / "mine/a.ipynb", new_code_cell("left_open = open('kept.txt', 'w'); left_open.write('yes')"))
    write(folder / "mine/more/b.ipynb", new_code_cell("print(open('../kept.txt').read())"))
    build()
    assert outputs(folder, "more/b") == ["yes"]


def test_runs_side_by_side_report_the_first_lessons_error_and_not_the_earliest(monkeypatch):
    monkeypatch.setattr("teachreg.data.cores.usable", lambda: 2)
    third_started = Event()

    def work(lesson):
        if lesson == "first":
            assert third_started.wait(10)  # so the second has failed
        if lesson == "third":
            third_started.set()
        raise ValueError(lesson)

    lessons = ["first", "second", "third"]
    with pytest.raises(ValueError, match="first"), running.side_by_side(work, lessons) as runs:
        list(runs)


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"nbformat": 4, "cells": 3}'])
def test_a_broken_notebook_is_named(folder, content):
    write(folder / "mine/a.ipynb", "# One")
    (folder / "mine/b.ipynb").write_text(content)
    with pytest.raises(SystemExit, match=r"Fix mine.b\.ipynb"):
        build()
    assert not (folder / "out").exists()


def test_a_missing_library_names_the_extra(monkeypatch):
    for name in ["teachreg.classroom.site", "teachreg.classroom.blocks"]:
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "nbformat", None)
    with pytest.raises(SystemExit, match="nbformat.*" + re.escape('pip install ".[teach]"')):
        build()


def test_every_formula_in_the_lessons_is_typeset():
    from teachreg.classroom.prose import Prose

    source, formulas = course.lessons_folder(), 0
    for name in course.notebooks(source):
        prose = Prose((source / name).parent, set())
        cells = [cell for cell in nbformat.read(source / name, 4).cells if cell.cell_type == "markdown"]
        formulas += sum(len(prose.html(cell.source, cell).select("math")) for cell in cells)
        assert not prose.faults
    assert formulas


def test_prose_that_asks_for_what_a_page_cannot_do_has_a_note_right_below(folder):
    tagged = new_markdown_cell("Change the formula.", metadata={"tags": ["needs-notebook"]})
    widget = new_code_cell("import teachreg as tr; tr.FitLine('mpg ~ weight', tr.datasets.cars())")
    write(folder / "mine/a.ipynb", "Press **Shift + Enter**.", tagged, "Just read.", "Drag a point.", widget)
    build()
    below = [prose.find_next_sibling() for prose in read(folder / "out/a.html").select(".prose")]
    notes = [element.text[:20] if "note" in element["class"] else None for element in below]
    assert notes == ["This page cannot run", "This page cannot run", None, "To move a point, run"]
