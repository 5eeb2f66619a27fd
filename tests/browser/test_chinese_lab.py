"""`teachreg lab --language zh`, as a student starts it."""

import secrets
import sys

from playwright.sync_api import expect

from . import harness


def test_jupyterlab_and_the_lesson_open_in_chinese(browser, tmp_path):
    port, token = harness.free_port(), secrets.token_hex(16)
    command = [sys.executable, "-m", "teachreg", "lab", "--language", "zh", "--no-browser", "--ip=127.0.0.1"]
    command += [
        f"--port={port}",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    with (
        harness.serving(command, tmp_path, port, JUPYTER_TOKEN=token),
        browser.new_page(viewport=harness.LAPTOP) as page,
    ):
        book = harness.Notebook(page, f"http://127.0.0.1:{port}/lab/tree/00_start.ipynb?token={token}")
        expect(page.get_by_role("menuitem", name="文件")).to_be_visible()
        expect(page.locator(".jp-RenderedMarkdown").first).to_contain_text("回归")
        book.command("notebook:insert-cell-below")
        root = book.run('import teachreg as tr; tr.GradientDescent("mpg ~ weight", tr.datasets.cars())')
        root.get_by_role("button", name="下一步").click()
        expect(root.locator(".tr-narration")).to_contain_text("梯度")
    assert (tmp_path / "my-lessons-zh" / "00_start.ipynb").exists()
