"""A lesson in real JupyterLite, from a site that an installed wheel built. The tests follow one student."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from teachreg.classroom import course
from teachreg.data import datasets

from ..test_lite import PYODIDE, needs_pyodide, offline_pip
from ..test_site import write
from . import harness, lite
from .test_site import KEY

pytestmark = needs_pyodide
BUILD = """import sys, teachreg.cli, teachreg.classroom.lite.pyodide as pyodide
assert "installed" in pyodide.__file__
pyodide.CDN = sys.argv[1]
teachreg.cli.main(["site", "host/a course", "--from", "mine", "--lite"])
"""
LESSON = "00_start.ipynb"
FLATS = pd.DataFrame({"面积": [30, 45, 60, 80], "租金": [900, 1300, 1650, 2300], "区域": list("东西南北")})


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Another port stands for Pyodide's CDN."""
    root = tmp_path_factory.mktemp("lite")
    wheel = next(
        WheelBuilder(str(Path(__file__).parents[2])).build(directory=str(root), versions=["standard"])
    )
    ZipFile(wheel).extractall(root / "installed")
    code = ["from key import work", "import teachreg as tr; tr.read_table('旧 flats.csv')"]
    write(root / "mine/week 2/my own.ipynb", *map(new_code_cell, code))
    (root / "mine/week 2/key.py").write_text(KEY + "def late():\n    import mpmath\n    return mpmath.mpf(7)")
    FLATS.to_csv(root / "mine/week 2/旧 flats.csv", index=False, encoding="gbk")
    shutil.copy(course.lessons_folder() / LESSON, root / "mine")
    with (
        lite.hosting(PYODIDE, [("Access-Control-Allow-Origin", "*")]) as (cdn, from_cdn),
        lite.hosting(root / "host") as (host, _),
        browser.new_context(viewport=harness.LAPTOP) as student,
    ):
        environment = os.environ | offline_pip() | {"PYTHONPATH": str(root / "installed")}
        subprocess.run([sys.executable, "-c", BUILD, cdn], cwd=root, env=environment, check=True)
        yield SimpleNamespace(root=root, host=host, cdn=cdn, from_cdn=from_cdn, student=student)


@pytest.fixture(scope="module")
def book(site):
    page = site.student.new_page()
    page.on("dialog", lambda dialog: dialog.accept())  # "Leave site?"
    page.goto(site.host + "a course/00_start.html")
    page.locator(".note").get_by_role("link", name="Run it in your browser").first.click()
    book = lite.Notebook(page, LESSON)
    book.wait_for_kernel()
    return book


def stored(book, path):
    """Whether the browser has its own copy of a file, which then hides the site's."""
    script = "path => jupyterapp.serviceManager.contents.getDownloadUrl(path)"
    return book.page.evaluate(script, path).startswith("blob:")


def test_a_lesson_runs_unchanged(book):
    assert not stored(book, LESSON)  # so a corrected lesson reaches those who have only read it
    expect(book.run_cell("import numpy")).to_contain_text("chevrolet")
    widget = book.run_cell("tr.GradientDescent").locator(".tr-root")
    before = widget.locator(".tr-narration").inner_text()
    widget.get_by_role("button", name="Next step").click()
    expect(widget.locator(".tr-narration")).not_to_have_text(before)

    for start in ["tr.TreeGrowth", "STUDENT", "work = ", "mean_mpg", 'work.check("mean_mpg"']:
        book.run_cell(start)
    assert "That is the total" in book.output('work.check("mean_mpg", my_cars.mpg.sum())')
    hints = book.output('for _ in range(3): display(work.check("mean_mpg", 1, hint=True))')
    assert "divide by 4" in hints and "def mean_mpg" not in hints and "mean_mpg = " in hints
    assert "Right" in book.output('work.check("mean_mpg", my_cars.mpg.mean())')
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert not [each for each in outputs if each["output_type"] == "error" or each.get("name") == "stderr"]


def test_controls_reach_python(book):
    book.command("notebook:insert-cell-below")
    widget = book.run('w = tr.GradientDescent("mpg ~ weight", cars); alpha = w.alpha; w')
    widget.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    book.command("notebook:insert-cell-below")
    widget = book.run(
        'line = tr.FitLine("mpg ~ weight", cars.iloc[::20], step=-1, controls=["points"]); line'
    )
    point = widget.locator("[data-drag]").last
    point.hover()
    box = point.bounding_box()
    book.page.mouse.down()
    book.page.mouse.move(box["x"], box["y"] - 60, steps=3)
    book.page.mouse.up()
    assert "[True, 1]" in book.output("[bool(w.alpha < alpha), len(line.moved)]")


def test_scipy_comes_only_when_it_is_used(site, book):
    assert not [file for file in site.from_cdn if "scipy" in file or "matplotlib-" in file]
    assert "Pr(>|t|)" in book.output('print(tr.linear_regression("mpg ~ weight", cars).summary())')
    assert "'ok'" in book.output("import scipy; 'ok'")
    assert len([file for file in site.from_cdn if "scipy" in file]) == 1


@pytest.mark.parametrize("name", ["flats.csv", "flats.xlsx"])
def test_an_upload_is_read(site, book, name):
    path = site.root / name
    FLATS.to_csv(path, index=False, encoding="gbk") if "csv" in name else FLATS.to_excel(path, index=False)
    with book.page.expect_file_chooser() as chooser:
        book.page.get_by_title("Upload Files").first.click()
    chooser.value.set_files(path)
    expect(book.page.locator(".jp-DirListing-content")).to_contain_text(name)
    book.command("docmanager:open", path=LESSON)  # JupyterLab may have opened the upload
    assert "6150" in book.output(f'int(tr.read_table("{name}")["租金"].sum())')


def test_the_case_studies_need_no_download(book):
    if not datasets.find("mg.csv"):
        pytest.skip("mg.csv was not at hand: run teachreg fetch")
    assert "(1385, 7)" in book.output("tr.datasets.mg().shape")


def test_work_survives_a_sudden_reload_and_a_new_lesson_but_stays_in_its_course(site, book):
    lesson = site.root / "host/a course/lite/files/00_start.ipynb"
    lesson.write_text(lesson.read_text().replace("Start here", "Begin here"))
    book.select("STUDENT").locator(".cm-content").click()
    book.page.keyboard.type("  # typed just now")
    book.page.reload()

    book = lite.Notebook(book.page, LESSON)
    assert 'STUDENT = "guest"  # typed just now' in [cell["source"] for cell in book.cells]
    book.page.wait_for_function("() => !Object.keys(localStorage).some(key => key.includes('draft of'))")
    assert "Start here" in book.cells[0]["source"]
    expect(book.select("tr.GradientDescent").get_by_role("img", name="Gradient")).to_be_visible()
    expect(book.page.locator(".jp-DirListing-content")).to_contain_text("flats.xlsx")

    shutil.copytree(site.root / "host/a course", site.root / "host/other")
    book.page.goto(site.host + "other/lite/lab/index.html?path=00_start.ipynb")
    other = lite.Notebook(book.page, LESSON)
    assert "Begin here" in other.cells[0]["source"] and "typed just now" not in json.dumps(other.cells)


def test_an_instructors_lesson_has_its_module_and_data(site, book):
    book.page.goto(site.host + "a course/week 2/my own.html")
    book.page.locator("header").get_by_role("link", name="Run it in your browser").click()
    lite.Notebook(book.page, "week 2/my own.ipynb")
    book.page.wait_for_timeout(1500)  # JupyterLab notes its open tabs after a pause
    with book.page.expect_event("load"):  # Ctrl + Shift + R, which bypasses the service worker
        site.student.new_cdp_session(book.page).send("Page.reload", {"ignoreCache": True})
    book = lite.Notebook(book.page, "week 2/my own.ipynb")
    book.wait_for_kernel()
    expect(book.page.locator(".jp-NotebookPanel")).to_have_count(1)
    book.run_cell("from key")
    expect(book.run_cell("import teachreg")).to_contain_text("租金")
    assert "Right" in book.output('work.check("one", "b")')
    assert "7.0" in book.output("import key; key.late()")


def test_a_blocked_cdn_is_named(site, browser):
    settings = site.root / "host/a course/lite/teachreg/settings.json"
    settings.write_text(settings.read_text().replace(site.cdn, site.cdn + "blocked/"))
    with browser.new_page() as page:
        page.goto(site.host + "a course/lite/lab/index.html?path=00_start.ipynb")
        expect(page.locator("dialog")).to_contain_text("Python could not be downloaded", timeout=60_000)
