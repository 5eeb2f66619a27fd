"""JupyterLab's menu of exports gives pages that show every widget, offline."""

import nbformat
import pytest
from playwright.sync_api import expect

from teachreg.classroom.exporting import ReportExporter
from teachreg.classroom.saving import STATE

from .. import released
from . import harness
from .conftest import SETUP
from .test_hosts import CALL, assert_live, on_screen, save
from .test_released import assert_steps

TOGGLE = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"
CELLS = [
    nbformat.v4.new_markdown_cell("# My report\nThe slope $\\theta_1$ is negative."),
    SETUP,
    CALL,
    'tr.FitLine("mpg ~ weight", cars)',
    'tr.Stepwise("mpg ~ .", cars, "forward", quiz=True)',
    'sheet = tr.exercises("line", "s1"); sheet.check(next(iter(sheet.exercises)), ...)',
]


def export(book, label, path):
    page = book.page
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.get_by_text("Save and Export Notebook As").click()
    with page.expect_download() as download:
        page.locator("#jp-mainmenu-file-notebookexport").get_by_text(label, exact=True).click()
        if label == "HTML":
            expect(page.locator(".jp-Dialog input")).to_be_checked()  # it sanitises
            page.locator(".jp-Dialog .jp-mod-accept").click()
    download.value.save_as(path)
    return path.as_uri()


@pytest.fixture(scope="module")
def exported(open_notebook, served, tmp_path_factory):
    """What a student left on screen, and the pages and the notebook, with widget state off and then on."""
    book, folder, made = open_notebook(*CELLS, windowing="none"), tmp_path_factory.mktemp("export"), {}
    book.command("notebook:run-all-cells")
    roots = book.page.locator(".tr-root")
    assert_live(roots.first)
    roots.nth(1).get_by_role("button", name="left end").press("Shift+ArrowUp")
    roots.nth(2).locator(".tr-prompt button").first.click()
    book.page.wait_for_timeout(1000)
    left = on_screen(book.page)
    for state in (False, True):
        book.command(TOGGLE)
        book.page.wait_for_function(f"on => jupyterapp.commands.isToggled('{TOGGLE}') === on", arg=state)
        notebook = save(book, served)
        assert ("widgets" in notebook.metadata) == state
        pages = {
            label: export(book, label, folder / f"{label}{state}.html") for label in ("HTML", "Teachreg")
        }
        made[state] = pages | {"notebook": notebook}
    book.close()
    return left, made


@pytest.fixture
def page(browser):
    with browser.new_page(viewport=harness.LAPTOP, offline=True) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


def open_report(page, notebook, folder):
    (path := folder / "report.html").write_text(ReportExporter().from_notebook_node(notebook)[0], "utf-8")
    page.goto(path.as_uri())


@pytest.mark.parametrize("state", [False, True])
def test_html_has_the_pictures(exported, page, state):
    page.goto(exported[1][state]["HTML"])
    widths = page.locator(".jp-OutputArea img").evaluate_all("all => all.map(img => img.naturalWidth)")
    assert len(widths) == 3 and min(widths) > 900
    assert "base64" not in page.inner_text("body")


@pytest.mark.parametrize("state", [False, True])
def test_a_report_opens_as_it_was_left_and_steps(exported, page, state):
    left, made = exported
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(made[state]["Teachreg"])
    assert on_screen(page) == left
    assert [url for url in asked if not url.startswith("data:")] == [made[state]["Teachreg"]]
    expect(page.locator(".prose math")).to_be_visible()
    expect(page.locator(".output").last).to_contain_text("Not attempted")
    expect(page.get_by_role("button", name="Put the points back")).to_be_disabled()
    descent = page.locator(".tr-root").first
    descent.get_by_role("slider", name="Learning rate").fill("7")
    descent.get_by_role("button", name="First step").click()
    expect(descent.locator(".tr-narration")).to_contain_text("Descent starts")
    assert "Click the chart" not in descent.inner_text()


def test_with_no_state_and_no_kernel_a_report_has_pictures_and_says_so(exported, page, tmp_path):
    open_report(page, exported[1][False]["notebook"], tmp_path)
    expect(page.locator(".output img")).to_have_count(3)
    expect(page.get_by_text("This is a still picture")).to_have_count(3)


def test_a_released_widget_steps_in_a_report_alone_and_beside_new_ones(exported, page, tmp_path):
    old, new = released.notebook("saved_widget"), exported[1][True]["notebook"]
    open_report(page, old, tmp_path)
    assert_steps(page)
    old.cells += new.cells
    old.metadata.widgets[STATE].state.update(new.metadata.widgets[STATE].state)
    open_report(page, old, tmp_path)
    assert_steps(page.locator(".player0"))
    assert on_screen(page.locator(".player1")) == exported[0]
