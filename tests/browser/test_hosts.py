"""Wherever a notebook is opened, a widget shows live or as its still picture."""

import re
import sys
from base64 import b64decode
from contextlib import contextmanager
from xml.etree import ElementTree

import nbformat
import pytest
from nbconvert.nbconvertapp import NbConvertApp
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

import teachreg as tr
from teachreg.classroom import course
from teachreg.classroom.saving import STATE

from . import harness
from .conftest import SETUP

# Its first scene is partial, so the learning rate moves only if the rest arrived after the cell ended.
CALL = 'import teachreg as tr; tr.GradientDescent("mpg ~ weight", tr.datasets.cars())'
STILL = 'img[alt^="Gradient descent"], img[width="928"]'  # as SVG, or as PNG


def assert_live(within):
    within.get_by_role("slider", name="Learning rate").fill("14")
    within.get_by_role("button", name="Last step").click()
    expect(within.locator(".tr-narration")).to_contain_text("diverged")


def assert_kernel_answers(within):
    within.get_by_role("button", name="First step").click()
    within.locator("rect.tr-plane").click()
    expect(within.locator(".tr-narration")).to_contain_text("Descent starts")
    expect(within.locator(".tr-narration")).not_to_contain_text("θ = (0, 0)")


def assert_still(within):
    expect(within.locator(STILL).first).to_be_visible()
    assert within.locator(STILL).first.evaluate("img => img.decode().then(() => img.naturalWidth)") > 900
    assert "model not found" not in within.inner_text() and "Loading widget" not in within.inner_text()


@pytest.fixture(scope="module")
def book(new_notebook):
    book = new_notebook()
    book.page.evaluate("() => { window.first = jupyterapp.shell.currentWidget; }")
    yield book
    book.close()


@contextmanager
def opened(book, path, trusted, kernel=True):
    """Open another notebook in the same JupyterLab, with a new kernel that has run nothing, or with none."""
    if trusted:
        with NotebookNotary(data_dir=harness.private_environment(path.parent)["JUPYTER_DATA_DIR"]) as notary:
            notary.sign(nbformat.read(path, 4))
    preference = {} if kernel else {"shouldStart": False, "canStart": False}
    book.command("docmanager:open", path=path.name, kernelPreference=preference)
    panel = "jupyterapp.shell.currentWidget"
    book.page.wait_for_function(
        f"name => {panel}.context.path === name && {panel}.context.isReady", arg=path.name
    )
    assert (
        book.page.evaluate(f"[...{panel}.model.cells].every(c => c.type !== 'code' || c.trusted)") == trusted
    )
    try:
        yield book.page.locator("#" + book.page.evaluate(f"{panel}.id"))
    finally:
        book.page.evaluate(f"async () => {{ await {panel}.sessionContext.shutdown(); {panel}.dispose(); }}")
        book.page.wait_for_function(f"() => {panel} === first")


def save(book, served):
    context = "jupyterapp.shell.currentWidget.context"
    path = book.page.evaluate(f"{context}.save().then(() => {context}.path)")
    return nbformat.read(served / path, 4)


def copy(notebook, path):
    """The notebook under a new name. A changed one has no signature, so it is untrusted."""
    nbformat.write(
        nbformat.from_dict(notebook | {"metadata": notebook.metadata | {"title": path.stem}}), path
    )
    return path


@pytest.fixture(scope="module")
def saved(book, served):
    """What a student saved after running one cell four times, with the saving of widgets off and on."""
    for _ in range(4):
        expect(book.run(CALL)).to_be_visible()
    toggle = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"
    notebooks = {}
    for name, on in [("without_state", False), ("with_state", True)]:
        book.command(toggle)
        book.page.wait_for_function(f"() => jupyterapp.commands.isToggled('{toggle}') === {str(on).lower()}")
        notebooks[name] = save(book, served)
    return notebooks


@pytest.fixture(scope="module")
def lesson():
    return nbformat.read(next(course.lessons_folder().glob("*descent*.ipynb")), 4)


def test_only_the_last_run_of_a_cell_is_saved(saved):
    states = saved["with_state"].metadata.widgets[STATE].state.values()
    assert [state.model_name for state in states].count("AnyModel") == 1
    assert "widgets" not in saved["without_state"].metadata


def test_a_cell_run_again_frees_its_widget_unless_it_is_held_or_shown_elsewhere(book, saved):
    book.run("import gc, weakref; made = []")
    make = "tr.Stepwise('mpg ~ .', cars)"
    book.run(f"made.append(weakref.ref(w := {make})); w")
    book.run(f"held = w; del w; made.append(weakref.ref(w := {make})); w")
    book.run(f"made.append(weakref.ref(w := {make})); w")
    book.command("notebook:insert-cell-below")
    below = book.run("w")
    book.command("notebook:move-cursor-up")
    for _ in range(4):  # IPython keeps the last three results
        book.run(f"w = {make}; w")
    assert book.value("(gc.collect(), [ref() is not None for ref in made])[1]") == [True, False, True]
    book.run("held").get_by_role("button", name="Next step").click()
    book.until("held.step", 1)
    book.command("notebook:move-cursor-down")
    below.get_by_role("button", name="Next step").click()
    book.until("made[2]().step", 1)


def test_a_saved_notebook_steps_and_is_kept_by_a_save_with_no_kernel(book, saved, served):
    with opened(book, copy(saved["with_state"], served / "no_kernel.ipynb"), trusted=True, kernel=False):
        again = save(book, served)
    with opened(book, copy(again, served / "saved_again.ipynb"), trusted=True) as panel:
        assert_live(panel)


def on_screen(within):
    """The sentence, the question and the sliders of each widget."""
    expect(within.locator(".tr-root")).to_have_count(3)
    return within.locator(".tr-root").evaluate_all("""roots => roots.map(root =>
        [...root.querySelectorAll(".tr-narration, .tr-prompt, input")].map(at => at.value ?? at.textContent)
    )""")


def test_a_notebook_reopens_as_the_student_left_it_however_often_it_is_saved(book, served):
    calls = [CALL, 'tr.FitLine("mpg ~ weight", cars)', 'tr.Stepwise("mpg ~ .", cars, "forward", quiz=True)']
    harness.write_notebook(path := served / "left.ipynb", SETUP, *calls)
    context = "jupyterapp.shell.currentWidget.context"

    def save_changes():
        book.page.wait_for_timeout(300)  # the player tells its model a moment after a move
        assert book.page.evaluate(f"{context}.model.dirty")
        assert STATE in save(book, served).metadata.widgets

    with opened(book, path, trusted=True) as panel:
        descent, line, quiz = (panel.locator(".tr-root").nth(k) for k in range(3))
        book.wait_for_kernel()
        book.command("notebook:run-all-cells")
        untouched = on_screen(panel)
        assert_live(descent)
        quiz.locator(".tr-prompt button").first.click()
        save_changes()
        line.get_by_role("button", name="left end").press("Shift+ArrowUp")
        expect(line.locator(".tr-narration")).to_contain_text("Your line")
        book.page.evaluate(f"{context}.sessionContext.restartKernel()")  # the line is in no file yet
        save_changes()
        left = on_screen(panel)
        assert all(now != before for now, before in zip(left, untouched, strict=True))

    with opened(book, path, trusted=True) as panel:
        descent, line, quiz = (panel.locator(".tr-root").nth(k) for k in range(3))
        assert on_screen(panel) == left
        icons = "views => views.map(view => getComputedStyle(view, '::before').content)"
        assert panel.locator(".jupyter-widgets-disconnected").evaluate_all(icons) == ["none"] * 3
        save(book, served)
        descent.get_by_role("slider", name="Learning rate").fill("7")
        descent.get_by_role("button", name="Previous step").click()
        quiz.locator(".tr-prompt button").first.click()
        save_changes()
        later = on_screen(panel)
        assert later[0] != left[0] and later[1] == left[1] and later[2] != left[2]

    with opened(book, path, trusted=True) as panel:
        assert on_screen(panel) == later
        book.wait_for_kernel()
        book.command("notebook:run-all-cells")
        expect(panel.locator(".tr-root")).to_have_count(3)
        states = save(book, served).metadata.widgets[STATE].state.values()
        assert [state.model_name for state in states].count("AnyModel") == 3


def test_the_saved_picture_is_of_the_students_last_step(book, served):
    widget = book.run(CALL)
    widget.get_by_role("slider", name="Learning rate").fill("7")
    widget.get_by_role("slider", name="Step", exact=True).fill("3")
    expect(widget.locator(".tr-narration")).to_contain_text("Step 3")
    widget.evaluate("root => { root.dataset.same = 'yes' }")
    book.page.wait_for_timeout(1000)
    book.value("0")  # the kernel answers in order
    index = book.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")
    html = save(book, served).cells[index].outputs[0].data["text/html"]
    same = tr.GradientDescent("mpg ~ weight", tr.datasets.cars(), alpha=0.5, step=3)
    assert words_in(b64decode(re.search('base64,(.*?)"', html)[1]))[:3] == words_in(same._picture())[:3]
    expect(widget).to_have_attribute("data-same", "yes")  # it was not shown anew


def test_a_widget_that_was_never_in_sight_is_saved_with_its_poster_and_outcome(open_notebook, served):
    call = 'tr.Ensemble("mpg ~ .", cars, trees=5)'
    book = open_notebook(SETUP, *["pass"] * 60, call, *["pass"] * 60, windowing="full")
    book.command("notebook:run-all-cells")
    book.value("0")
    book.page.wait_for_timeout(1000)
    book.value("0")  # the kernel answers in order
    data, same = (
        save(book, served).cells[61].outputs[0].data,
        eval(call, {"tr": tr, "cars": tr.datasets.cars()}),
    )
    assert words_in(b64decode(re.search('base64,(.*?)"', data["text/html"])[1])) == words_in(same._picture())
    assert data["text/plain"] == repr(same)
    book.close()


def words_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("kind", "trusted", "kernel"),
    [
        ("with_state", False, False),
        ("without_state", True, True),
        ("without_state", True, False),
        ("without_state", False, False),
    ],
)
def test_a_saved_notebook_that_cannot_step_has_its_picture(book, saved, served, kind, trusted, kernel):
    with opened(
        book, copy(saved[kind], served / f"{kind}_{trusted}_{kernel}.ipynb"), trusted, kernel
    ) as panel:
        assert_still(panel)


@pytest.mark.parametrize("trusted", [True, False])
def test_a_lesson_has_its_pictures_before_it_is_run(book, lesson, served, trusted):
    with opened(book, copy(lesson, served / f"lesson_{trusted}.ipynb"), trusted) as panel:
        assert_still(panel)


def test_notebook_7(browser, served, address):
    harness.write_notebook(served / "seven.ipynb", "")
    book = harness.Notebook(browser.new_page(), address("notebooks/seven.ipynb"))
    widget = book.run(CALL)
    assert_live(widget)
    book.command("docmanager:save")
    book.page.reload()  # the running kernel is asked for its widgets
    assert_kernel_answers(book.page.locator(".tr-root"))
    book.close()


def test_voila(browser, tmp_path):
    harness.write_notebook(tmp_path / "page.ipynb", CALL)
    port = harness.free_port()
    command = [
        sys.executable,
        "-m",
        "voila",
        "page.ipynb",
        "--no-browser",
        "--Voila.ip=127.0.0.1",
        f"--port={port}",
    ]
    with harness.serving(command, tmp_path, port), browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{port}/", timeout=120_000)
        assert_live(page.locator(".tr-root"))
        assert_kernel_answers(page.locator(".tr-root"))


@pytest.fixture
def converted(browser, tmp_path, monkeypatch):
    """The page that `jupyter nbconvert --to html` makes of a notebook."""
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    page = browser.new_page()

    def convert(notebook, *options):
        path, app = copy(notebook, tmp_path / "page.ipynb"), NbConvertApp()
        app.initialize(["--to", "html", *options, str(path)])
        app.start()
        page.goto(path.with_suffix(".html").as_uri())
        return page.locator("body")

    yield convert
    page.close()


def test_nbconvert_of_a_lesson(converted, lesson):
    assert_still(converted(lesson))


def test_nbconvert_of_a_saved_notebook(converted, saved):
    assert_still(converted(saved["without_state"]))
    assert_still(converted(saved["with_state"]))


def test_nbconvert_execute(converted):
    assert_still(converted(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CALL)]), "--execute"))
