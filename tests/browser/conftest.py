import os
import secrets

import pytest

from . import harness

SETUP = "import numpy as np, teachreg as tr; cars, penguins = tr.datasets.cars(), tr.datasets.penguins()"


@pytest.fixture(scope="package")
def browser():
    if not harness.CHROMIUM:
        reason = "no browser: install Chromium or Chrome, or name it in CHROMIUM"
        (pytest.fail if os.getenv("TEACHREG_REQUIRE_BROWSER") else pytest.skip)(reason)
    from playwright.sync_api import expect

    expect.set_options(timeout=15_000)
    with harness.chromium() as running:
        yield running


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """The folder that JupyterLab serves."""
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="package")
def address(browser, served):
    with harness.jupyterlab(served) as url:
        yield url


@pytest.fixture(scope="package")
def open_notebook(browser, served, address):
    """Open a new notebook of these cells in a page of its own, on a laptop unless told otherwise."""

    def start(*cells, windowing=None, viewport=harness.LAPTOP, **page_options):
        name = secrets.token_hex(4)
        harness.write_notebook(served / f"{name}.ipynb", *cells)
        harness.set_windowing(served, windowing)
        page = browser.new_page(viewport=viewport, **page_options)
        book = harness.Notebook(page, address(f"lab/workspaces/{name}/tree/{name}.ipynb"))
        harness.set_windowing(served, "none")
        return book

    return start


@pytest.fixture(scope="package")
def new_notebook(open_notebook):
    def start():
        book = open_notebook("", windowing="none", viewport={"width": 1400, "height": 1150}, has_touch=True)
        book.run(SETUP)
        return book

    return start


@pytest.fixture(scope="module")
def shared_notebook(new_notebook):
    book = new_notebook()
    yield book
    book.close()


@pytest.fixture
def lab(shared_notebook):
    """A notebook in JupyterLab, with `tr`, `cars` and `penguins` ready."""
    shared_notebook.errors.clear()
    yield shared_notebook
    assert shared_notebook.errors == []
