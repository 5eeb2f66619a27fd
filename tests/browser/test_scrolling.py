"""Running a cell leaves its widget in view, and nothing else scrolls the notebook."""

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from .conftest import SETUP

NOTEBOOK = "jupyterapp.shell.currentWidget.content"
CALL = 'tr.FitLine("mpg ~ weight", cars)'
# The widget waits until the test has done what a student might do meanwhile.
SLOW = f"while not go.exists(): time.sleep(0.02)\ngo.unlink(); {CALL}"
CELLS = {
    "setup": f"{SETUP}; import pathlib, time; go = pathlib.Path(f'go-{{time.time_ns()}}')",
    "opening": new_markdown_cell("Some words.\n\n" * 12),
    "before text": CALL,
    "text": new_markdown_cell("Many words.\n\n" * 40),
    "before code": CALL,
    "code": "x = 1\n" * 60,
    "slow": SLOW,
    "short": "y = 2",
    "closing": new_markdown_cell("More words.\n\n" * 40),
    "last": CALL,
}


class Student:
    def __init__(self, book, served):
        self.book, self.page = book, book.page
        book.command("notebook:run-cell")
        self.go = served / book.value("go.name")
        # Count the scrolls that a widget asks for. JupyterLab and the browser make others of their own.
        self.page.evaluate("""() => {
            const plain = Element.prototype.scrollIntoView;
            window.scrolls = 0;
            Element.prototype.scrollIntoView = function (how) {
                scrolls += this.matches(".tr-root");
                plain.call(this, how);
            };
        }""")

    def cell(self, name):
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{list(CELLS).index(name)}"]')

    def run(self, name, keys="Shift+Enter"):
        """Click into a cell at the foot of the window, where its output has no room, and run it."""
        cell = self.cell(name)
        cell.evaluate("cell => cell.scrollIntoView()")
        self.page.evaluate(f"k => {NOTEBOOK}.widgets[k].model.outputs.clear()", list(CELLS).index(name))
        self.settle()
        cell.locator(".cm-content").evaluate("editor => editor.scrollIntoView({block: 'end'})")
        cell.locator(".cm-content").click()
        self.page.evaluate("scrolls = 0")
        self.page.keyboard.press(keys)
        return cell.locator(".tr-root")

    def settle(self):
        self.page.wait_for_timeout(300)

    def scrolls_after(self, widget):
        expect(widget).to_be_attached()
        self.settle()
        return self.page.evaluate("scrolls")


@pytest.fixture(scope="module", params=[None, "none"], ids=["default windowing", "no windowing"])
def student(request, open_notebook, served):
    book = open_notebook(*CELLS.values(), windowing=request.param)
    mode = book.page.evaluate(f"{NOTEBOOK}.notebookConfig.windowingMode")
    assert (mode == "none") == (request.param == "none")
    yield Student(book, served)
    assert book.errors == []
    book.close()


@pytest.mark.parametrize("keys", ["Shift+Enter", "Control+Enter"])
@pytest.mark.parametrize("name", ["before text", "before code", "last"])
def test_a_cell_that_is_run_shows_its_whole_widget(student, name, keys):
    widget = student.run(name, keys)
    assert student.scrolls_after(widget) == 1
    expect(widget).to_be_in_viewport(ratio=0.999, timeout=1000)


def scroll_a_little(student):
    student.page.mouse.wheel(0, 60)


def scroll_away(student):
    student.page.mouse.wheel(0, -1500)


def type_on(student):
    student.page.keyboard.press("Enter")
    student.page.keyboard.type("z")


def assert_left_alone(student, meanwhile):
    widget = student.run("slow")
    student.settle()
    meanwhile(student)
    student.settle()
    student.go.touch()
    assert student.scrolls_after(widget) == 0


@pytest.mark.parametrize("meanwhile", [scroll_a_little, scroll_away, type_on])
def test_a_student_who_has_moved_on_is_left_alone(student, meanwhile):
    expect(student.run("before text")).to_be_attached()
    assert_left_alone(student, meanwhile)


@pytest.mark.parametrize("meanwhile", [scroll_away, type_on])
def test_so_is_one_who_moved_on_before_the_first_widget_came(open_notebook, served, meanwhile):
    book = open_notebook(*CELLS.values())
    assert_left_alone(Student(book, served), meanwhile)
    book.close()


def test_a_slow_cell_is_shown_to_a_student_who_waits(student):
    widget = student.run("slow")
    student.settle()
    student.go.touch()
    expect(widget).to_be_in_viewport(ratio=0.999)


def test_a_scene_that_a_control_redraws_stays_where_it_is(student):
    widget = student.run("before text")
    assert student.scrolls_after(widget) == 1
    widget.get_by_role("button", name="left end").press("Shift+ArrowUp")
    expect(widget.locator(".tr-narration")).to_contain_text("Your line")
    assert student.scrolls_after(widget) == 1


@pytest.mark.parametrize("ending", [[], [new_markdown_cell("The end.")]], ids=["widget", "text"])
def test_run_all_and_reopening_do_not_scroll(open_notebook, served, ending):
    book = open_notebook(CELLS["setup"], CALL, CALL, *ending)
    student, widgets = Student(book, served), book.page.locator(".tr-root")
    book.command("notebook:run-all-cells")
    expect(widgets).to_have_count(2)
    assert student.scrolls_after(widgets.last) == 0

    path = book.page.evaluate("""async () => {
        const { context } = jupyterapp.shell.currentWidget;
        await context.save();
        jupyterapp.shell.currentWidget.dispose();
        return context.path;
    }""")
    expect(widgets).to_have_count(0)
    book.command("docmanager:open", path=path)
    expect(widgets).to_have_count(2)
    assert student.scrolls_after(widgets.last) == 0
    book.close()
