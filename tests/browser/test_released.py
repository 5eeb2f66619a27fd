"""A notebook that was saved with the released widgets still opens, steps and saves."""

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from .. import released
from . import harness

# The file is read and written through the server, whose extension sees every save.
SAVE_AS_IT_IS = """async path => {
    const { contents } = jupyterapp.serviceManager;
    await contents.save(path, await contents.get(path));
}"""
SIZES = """root => [root, ...root.querySelectorAll("*")].map(part => {
    const { width, height } = part.getBoundingClientRect();
    return [Math.round(width), Math.round(height), getComputedStyle(part).fontSize];
})"""


def assert_steps(page):
    widget = page.locator(".tr-root")
    narration = widget.locator(".tr-narration")
    first = narration.inner_text()
    widget.get_by_role("button", name="Next step").click()
    expect(narration).not_to_have_text(first, use_inner_text=True)
    expect(narration).to_contain_text("weight")
    widget.get_by_role("button", name="Previous step").click()
    expect(narration).to_have_text(first, use_inner_text=True)


def write_released(path):
    nbformat.write(released.notebook("saved_widget"), path)
    with NotebookNotary(data_dir=harness.private_environment(path.parent)["JUPYTER_DATA_DIR"]) as notary:
        notary.sign(nbformat.read(path, 4))  # as on the computer of the student who saved it


def test_a_released_widget_steps_and_survives_being_saved(browser, served, address):
    stored, path = released.notebook("saved_widget"), served / "released.ipynb"
    write_released(path)
    url = address(f"lab/workspaces/released/tree/{path.name}")

    book = harness.Notebook(browser.new_page(), url)
    assert_steps(book.page)
    assert book.errors == []

    written = path.stat().st_mtime_ns
    book.page.evaluate(SAVE_AS_IT_IS, path.name)
    assert path.stat().st_mtime_ns > written
    saved = nbformat.read(path, 4)
    assert saved.cells == stored.cells
    assert saved.metadata.widgets == stored.metadata.widgets
    book.close()

    book = harness.Notebook(browser.new_page(), url)
    assert_steps(book.page)
    # JupyterLab leaves out the state of a widget that this kernel did not make. The server puts it back.
    book.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
    book.close()
    saved = nbformat.read(path, 4)
    assert [cell.source for cell in saved.cells] == [cell.source for cell in stored.cells]
    assert saved.cells[1].outputs[0].data == stored.cells[1].outputs[0].data
    assert saved.metadata.widgets == stored.metadata.widgets

    book = harness.Notebook(browser.new_page(), url)
    assert_steps(book.page)
    book.close()


@pytest.mark.parametrize(("first", "second"), [("released", "new"), ("new", "released")])
def test_a_released_widget_and_a_new_one_keep_their_own_looks(browser, served, address, first, second):
    """Their style sheets share class names, and all the notebooks of one JupyterLab share a page."""
    write_released(served / f"{first}_released.ipynb")
    harness.write_notebook(served / f"{first}_new.ipynb", "")
    page = browser.new_page(viewport=harness.LAPTOP, reduced_motion="reduce")
    book = harness.Notebook(page, address(f"lab/workspaces/{first}/tree/{first}_{first}.ipynb"))
    sizes = []
    for visit, kind in enumerate([first, second, first]):
        book.command("docmanager:open", path=f"{first}_{kind}.ipynb")
        book.wait_for_kernel()
        if kind == "new" and visit < 2:
            book.run('import teachreg as tr; tr.FitLine("mpg ~ weight", tr.datasets.cars())')
        expect(page.locator(".tr-root")).to_have_count(min(visit + 1, 2))
        page.wait_for_timeout(500)
        sizes.append(page.locator(".tr-root:visible").evaluate(SIZES))
    assert sizes[2] == sizes[0] != sizes[1]
    book.close()
