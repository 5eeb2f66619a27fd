"""A notebook that was saved with the released widgets still opens, steps and saves."""

import nbformat
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from teachreg.classroom.saving import STATE, VIEW

from .. import released
from . import harness

# The file is read and written through the server, whose extension sees every save.
SAVE_AS_IT_IS = """async path => {
    const { contents } = jupyterapp.serviceManager;
    await contents.save(path, await contents.get(path));
}"""


def assert_steps(page):
    widget = page.locator(".tr-root")
    narration = widget.locator(".tr-narration")
    first = narration.inner_text()
    widget.get_by_role("button", name="Next step").click()
    expect(narration).not_to_have_text(first, use_inner_text=True)
    expect(narration).to_contain_text("weight")
    widget.get_by_role("button", name="Previous step").click()
    expect(narration).to_have_text(first, use_inner_text=True)


def test_a_released_widget_steps_and_survives_being_saved(browser, served, address):
    stored, path = released.notebook("saved_widget"), served / "released.ipynb"
    nbformat.write(stored, path)
    with NotebookNotary(data_dir=harness.private_environment(served)["JUPYTER_DATA_DIR"]) as notary:
        notary.sign(nbformat.read(path, 4))  # as on the computer of the student who saved it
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
    # JupyterLab's own save leaves out the state of a widget that this kernel did not make.
    book.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
    book.close()
    saved = nbformat.read(path, 4)
    assert [cell.source for cell in saved.cells] == [cell.source for cell in stored.cells]
    shown = saved.cells[1].outputs[0].data
    assert shown["text/html"] == stored.cells[1].outputs[0].data["text/html"]
    assert VIEW not in shown or shown[VIEW].model_id in saved.metadata.widgets[STATE].state

    book = harness.Notebook(browser.new_page(), url)
    expect(book.page.locator(".jp-OutputArea-output :is(.tr-root, img[alt*=weight])")).to_be_visible()
    book.close()
