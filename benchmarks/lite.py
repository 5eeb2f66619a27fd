"""From the link on a lesson's page to its first live widget in JupyterLite, on loopback.

TEACHREG_PYODIDE may name a folder of Pyodide. Without it, Pyodide's own distribution is downloaded.
"""

import gzip
import io
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from teachreg.classroom import course
from teachreg.classroom.site import publish
from tests.browser import harness, lite

from .report import Table, ms

RUNS = 3
LESSON = "00_start.ipynb"
CACHED = [("Cache-Control", "max-age=600")]  # as GitHub Pages sends
PACKED = {".whl", ".zip", ".png", ".woff", ".woff2"}  # a host compresses all other files


def visit(student: Any, host: str, sent: list[str]) -> tuple[float, float, list[Path]]:
    """Milliseconds until the lesson can be read and until its widget is live, and the files fetched."""
    with student.new_page() as page:
        page.goto(host + "00_start.html")
        sent.clear()
        start = time.perf_counter()
        page.locator("header a.lite").click()
        book = lite.Notebook(page, LESSON)
        readable = time.perf_counter()
        book.wait_for_kernel()
        book.run_cell("import numpy")
        book.run_cell("tr.GradientDescent").locator(".tr-panel").first.wait_for()
        return 1000 * (readable - start), 1000 * (time.perf_counter() - start), list(map(Path, sent))


def row(what: str, visits: list[tuple[float, float, list[Path]]]) -> list[str]:
    readable, live, fetched = zip(*visits, strict=True)
    files = [(path.suffix, path.read_bytes()) for path in fetched[-1] if path.is_file()]
    plain = sum(len(content) for _, content in files)
    zipped = sum(len(content if kind in PACKED else gzip.compress(content, 6)) for kind, content in files)
    times = [ms(statistics.median(each)) for each in (readable, live)]
    return [what, *times, str(len(files)), f"{plain / 1e6:.1f} MB", f"{zipped / 1e6:.1f} MB"]


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as site:
        shutil.copy(course.lessons_folder() / LESSON, source)
        with redirect_stdout(io.StringIO()):
            publish(Path(site), Path(source), lite=True, pyodide=os.getenv("TEACHREG_PYODIDE", ""))
        first, second = [], []
        with lite.hosting(site, CACHED) as (host, sent), harness.chromium() as browser:
            for _ in range(RUNS):
                with browser.new_context(viewport=harness.LAPTOP) as student:
                    first.append(visit(student, host, sent))
                    second.append(visit(student, host, sent))
        head = ["JupyterLite", "link to lesson", "link to live widget", "files", "bytes", "with gzip"]
        yield head, [row("first visit", first), row("second visit", second)]
