"""Write the files of this folder from the released commit: python tests/released/remake.py

It needs git, the project's history and Chromium. The tests need neither git nor the history.
"""

import json
import os
import re
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from shutil import unpack_archive
from tempfile import TemporaryDirectory

import nbformat

RELEASE = "45d6f64"
HERE = Path(__file__).resolve().parent
STUDENTS = ["ada", "20270042"]
EMPTY_PICTURE = (
    "data:image/svg+xml;base64,"
    + b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" width="928" height="400"/>').decode()
)
CELLS = [
    "import teachreg as tr\n\ncars = tr.datasets.cars().head(30)",
    'tr.TreeGrowth("mpg ~ weight", cars)',
]


def store(name, content):
    path = HERE / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", "utf-8")


def examples(page):
    """A page's Python examples, each with the heading above it."""
    found, heading = [], ""
    for part in re.finditer(r"^#+ ([^\n]*)|```(\w*)\n(.*?)```", page.read_text("utf-8"), re.M | re.S):
        heading = part[1] or heading
        if part[2] == "python":
            found.append({"heading": heading, "code": part[3].splitlines()})
    return found


def manual(release):
    pages = [release / "README.md", *sorted(release.glob("docs/*.md"))]
    store("examples", {page.name: examples(page) for page in pages if examples(page)})


def lessons(release):
    from teachreg.classroom.assignment import make_assignment

    for path in sorted(release.glob("solutions/**/*.ipynb")):
        store(f"solved/{path.stem}", nbformat.read(path, 4))
    for path in make_assignment("course", [str(number) for number in range(9)], release / "graded"):
        store(f"assignments/{path.stem}", nbformat.read(path, 4))


def numbers():
    """The number that each student worked out from their own rows, and typed."""
    from teachreg.classroom.exercises import LESSONS, exercises

    typed = {student: {} for student in STUDENTS}
    for student in STUDENTS:
        for work in (exercises(lesson, student) for lesson in LESSONS):
            for name, exercise in work.exercises.items():
                if not exercise.inputs:
                    typed[student][name] = round(float(exercise.solution(work.data)), exercise.decimals)
    store("numbers", typed)


def saved_widget(folder):
    from tests.browser import harness

    folder.mkdir()
    harness.write_notebook(folder / "saved.ipynb", *CELLS)
    with harness.jupyterlab(folder) as address, harness.chromium() as browser:
        book = harness.Notebook(browser.new_page(), address("lab/tree/saved.ipynb"))
        book.command("notebook:run-all-cells")
        book.page.locator(".tr-root").wait_for(timeout=120_000)
        book.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
        book.close()
    notebook = nbformat.read(folder / "saved.ipynb", 4)
    shown = notebook.cells[1].outputs[0].data  # its still picture is emptied, to keep the file small
    shown["text/html"] = re.sub(r'src="[^"]*"', f'src="{EMPTY_PICTURE}"', shown["text/html"])
    store("saved_widget", notebook)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        release = Path(folder)
        subprocess.run(
            ["git", "archive", "-o", release / "all.zip", RELEASE], cwd=HERE.parents[1], check=True
        )
        unpack_archive(release / "all.zip", release)
        sys.path.insert(0, folder)  # so that teachreg is the released one here,
        os.environ["PYTHONPATH"] = folder  # and in JupyterLab and its kernel
        manual(release)
        lessons(release)
        numbers()
        saved_widget(release / "served")
