"""What the exports keep and drop. tests/browser/test_export.py shows them at work in JupyterLab."""

import gzip
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbconvert.nbconvertapp import NbConvertApp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

import teachreg as tr
from teachreg.classroom import course, kernels
from teachreg.classroom.exporting import ReportExporter, ShowPictures
from teachreg.classroom.saving import STATE, VIEW, states_in
from teachreg.player import page
from teachreg.player.replay import Left

from . import released


def reported(notebook):
    return BeautifulSoup(ReportExporter().from_notebook_node(notebook)[0], "html.parser")


def with_a_box(notebook, *children):
    box = {"model_name": "VBoxModel", "state": {"children": [f"IPY_MODEL_{name}" for name in children]}}
    notebook.metadata.setdefault("widgets", {STATE: {"state": {}}})
    states_in(notebook)["box"] = box
    shown = new_output("display_data", {VIEW: {"model_id": "box"}, "text/plain": "VBox()"})
    notebook.cells.append(new_code_cell("box", outputs=[shown]))
    return nbformat.from_dict(notebook)


@pytest.mark.parametrize("sanitise", [False, True])
def test_html_of_a_released_notebook_has_its_picture(sanitise):
    exporter = HTMLExporter(sanitize_html=sanitise)
    html = exporter.from_notebook_node(released.notebook("saved_widget"))[0]
    assert BeautifulSoup(html, "html.parser").select(
        '.jp-OutputArea img[src^="data:image/svg+xml;base64,PHN2"]'
    )
    assert VIEW not in html and STATE not in html


def test_the_command_shows_pictures_with_no_file_of_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_NO_CONFIG", "1")
    nbformat.write(released.notebook("saved_widget"), tmp_path / "mine.ipynb")
    command = [sys.executable, "-m", "nbconvert", "--to", "html", "--stdout", tmp_path / "mine.ipynb"]
    html = subprocess.check_output(command)
    assert b'<img src="data:image/svg+xml;base64,PHN2' in re.sub(b' alt="[^"]*"', b"", html)
    assert VIEW.encode() not in html


def test_installing_replaces_no_file_of_the_users():
    root = Path(__file__).parents[1]
    build = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    for source in build["targets"]["wheel"]["shared-data"]:
        files = list((root / source).iterdir())
        assert files and all(file.name.startswith("teachreg") for file in files)


def test_other_libraries_widgets_are_exported_as_they_are():
    theirs = with_a_box(new_notebook())
    assert ShowPictures().preprocess(nbformat.from_dict(json.loads(json.dumps(theirs))), {})[0] == theirs
    both = ShowPictures().preprocess(with_a_box(released.notebook("saved_widget")), {})[0]
    assert both.cells[-1].outputs == theirs.cells[-1].outputs
    assert sorted(saved.model_name for saved in states_in(both).values()) == ["LayoutModel", "VBoxModel"]


def test_a_report_finds_a_widget_in_a_box_and_plain_html_sends_the_reader_there():
    notebook = released.notebook("saved_widget")
    notebook = with_a_box(notebook, notebook.cells.pop().outputs[0].data[VIEW].model_id)
    assert HTMLExporter().from_notebook_node(notebook)[0].count("offline, export as Teachreg") == 1
    assert len(reported(notebook).select("[data-scene]")) == 1


def test_a_report_keeps_all_that_the_student_wrote_and_saw():
    answer = "# BEGIN SOLUTION\nslope = -0.0076\n# END SOLUTION"
    outputs = [
        new_output("stream", name="stderr", text="a <warning>"),
        new_output("display_data", {"text/html": "<div>✓ Right.<textarea>"}),
        new_output("error", ename="NameError", evalue="no mpg", traceback=[]),
    ]
    cells = [
        new_markdown_cell("BEGIN SOLUTION Heavier cars $\\nosuch{x}$ ![](attachment:gone.png) use more."),
        new_code_cell(answer, outputs=outputs, execution_count=1),
        new_raw_cell("<raw> words"),
        new_code_cell("later()"),
    ]
    main = reported(new_notebook(cells=cells)).main
    wanted = [
        "Heavier cars",
        "\\nosuch{x}",
        "use more.",
        answer,
        "a <warning>",
        "✓ Right.",
        "NameError: no mpg",
    ]
    for words in [*wanted, "<raw> words", "gone.png is missing"]:
        assert words in main.get_text()
    assert main.get_text().count("This cell was not run.") == 1
    assert main.textarea.get_text() == ""


def test_a_lesson_that_was_never_run_says_that_its_widgets_are_pictures():
    lesson = nbformat.read(next(course.lessons_folder().glob("*descent*.ipynb")), 4)
    widgets = sum("tr.GradientDescent(" in cell.source for cell in lesson.cells if cell.cell_type == "code")
    assert reported(lesson).get_text().count("This is a still picture") == widgets > 0


def test_a_kernel_that_died_costs_only_a_wait(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(kernels, "PATIENCE", 0.2)
    ports = {f"{name}_port": k + 1 for k, name in enumerate(["shell", "iopub", "stdin", "control", "hb"])}
    (tmp_path / "k.json").write_text(json.dumps({"transport": "ipc", "ip": str(tmp_path / "k")} | ports))
    assert kernels.ask_kernel("k.json", ["a1"]) == {}


@pytest.mark.parametrize(
    "name", [name for name in tr.__all__ if getattr(getattr(tr, name), "KERNEL_CONTROLS", ())]
)
def test_a_report_asks_for_no_gesture_that_needs_a_kernel(name):
    widget = getattr(tr, name)("mpg ~ weight", tr.datasets.cars().head(40))
    widget._complete()
    left = Left.of(*widget._as_left())
    offer = widget._offer(widget._options, kernel=False)
    without = page.pack(widget.draw(widget.result, widget._options, offer), speed=True)

    def invitations(packed):
        return set(re.findall(r'"((?:Click|Type|Drag) [^"]*)"', gzip.decompress(packed).decode()))

    assert left.lost_controls
    assert invitations(left.scene) <= invitations(without)
    assert not re.search(rb'"data-(ask|drag)":[^n]', gzip.decompress(left.scene))


def test_the_command_writes_one_page(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
    nbformat.write(released.notebook("saved_widget"), tmp_path / "mine.ipynb")
    app = NbConvertApp()
    app.initialize(["--to", "teachreg", str(tmp_path / "mine.ipynb")])
    app.start()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.html", "mine.ipynb"]
    assert "data-scene=" in (tmp_path / "mine.html").read_text("utf-8")
