"""Real marimo in Chromium: it has no IPython, and puts each widget in a shadow DOM."""

import base64
import gzip
import json
import os
import re
import secrets
import subprocess
import sys
from textwrap import indent

import pytest
from playwright.sync_api import expect

from . import harness
from .test_in_lab import centre, drag, press, said, scrubber

pytest.importorskip("marimo")

CELLS = {
    "mo, tr, cars": "import marimo as mo, teachreg as tr\ncars = tr.datasets.cars()",
    "descent": 'descent = tr.GradientDescent("mpg ~ weight", cars)\ndescent',
    "shorten": 'shorten = mo.ui.button(label="Shorten", on_click=lambda _: descent.update(steps=7))\nshorten',
    "line": 'line = tr.FitLine("mpg ~ weight", cars)\nline',
    "work": 'work = tr.exercises("line", "ada")\nwork.check("rmse", -1.0, hint=True)',
    "again": 'for again in range(5):\n    work.hint("r_squared")',
}


def write_notebook(path, cells):
    """marimo works out from the code which names each cell needs."""
    bodies = (f"@app.cell\ndef _():\n{indent(code, '    ')}\n    return\n" for code in cells)
    path.write_text("\n".join(["import marimo\napp = marimo.App(width='medium')\n", *bodies]), "utf-8")
    settings = "[runtime]\nauto_instantiate = true\n[display]\ntheme = 'system'\n"
    (path.parent / ".marimo.toml").write_text(settings)


def private(folder):
    return dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"], str(folder)) | {
        "MARIMO_SKIP_UPDATE_CHECK": "1"
    }


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder, port, token = tmp_path_factory.mktemp("marimo"), harness.free_port(), secrets.token_hex(16)
    write_notebook(folder / "book.py", CELLS.values())
    command = [sys.executable, "-m", "marimo", "edit", "book.py", "--headless", "--host=127.0.0.1"]
    command += [f"--port={port}", f"--token-password={token}"]
    with (
        harness.serving(command, folder, port, **private(folder)),
        browser.new_page(viewport=harness.LAPTOP) as page,
    ):
        page.goto(f"http://127.0.0.1:{port}/?access_token={token}")
        expect(page.locator(".tr-root")).to_have_count(2, timeout=90_000)
        yield page


def assert_alpha_moves_the_panels(widget):
    scrubber(widget, "Learning rate").fill("14")
    press(widget, "Last step")
    said(widget).to_contain_text("α = 2.5 is above the limit")
    scrubber(widget, "Learning rate").fill("5")
    said(widget).not_to_contain_text("above the limit")
    expect(widget.get_by_role("status")).to_be_empty()


def test_a_partial_scene_completes_and_again_after_an_option_changes(page):
    widget = page.locator(".tr-root").first
    assert_alpha_moves_the_panels(widget)
    page.get_by_role("button", name="Shorten").click()
    expect(scrubber(widget)).to_have_attribute("max", "7")
    assert_alpha_moves_the_panels(widget)
    press(widget, "First step")
    widget.locator("rect.tr-plane").click()  # Python is asked for a new start
    said(widget).not_to_contain_text("θ = (0, 0)")
    assert_alpha_moves_the_panels(widget)


def test_keys_tabs_and_drags(page):
    descent, line = page.locator(".tr-root").all()
    press(descent, "Surface")
    expect(descent.get_by_role("button", name="Surface")).to_have_attribute("aria-pressed", "true")
    press(line, "Next step")
    page.keyboard.press("ArrowRight")
    expect(scrubber(line)).to_have_value("2")

    ring, scores = line.locator("[data-scrub=left]"), line.locator("table")
    ring.scroll_into_view_if_needed()
    for gesture in (lambda: drag(page, ring, 0, -50), lambda: page.keyboard.press("Shift+ArrowUp")):
        height, before = centre(ring)[1], scores.text_content()
        gesture()
        expect(scores).not_to_have_text(before)
        expect(scores).not_to_contain_text("…")
        assert centre(ring)[1] < height


def test_styles_and_the_dark_theme(page):
    widget = page.locator(".tr-root").first
    expect(widget).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(widget).to_have_css("background-color", "rgb(20, 23, 28)")
    expect(widget).to_have_css("color", "rgb(232, 235, 239)")
    page.emulate_media(color_scheme="light")


def test_full_screen_is_left_by_the_same_button(page):
    widget = page.locator(".tr-root").first
    for state in ("document.fullscreenElement", "!document.fullscreenElement"):
        press(widget, "Full screen")
        page.wait_for_function(f"() => {state}")


def test_checks_hints_and_solutions_show(page):
    expect(page.get_by_text("✗")).to_be_visible()
    expect(page.get_by_text("Hint 1 of").first).to_be_visible()
    expect(page.locator(".output-area .language-python, .output-area .codehilite").first).to_contain_text(
        "r_squared"
    )


def test_an_export_holds_the_whole_scene(tmp_path):
    write_notebook(tmp_path / "book.py", [*list(CELLS.values())[:2], "descent.steps = 7"])
    command = [sys.executable, "-m", "marimo", "export", "html", "book.py", "-o", "book.html"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | private(tmp_path), check=True, timeout=120)
    packed = re.findall(r"H4sI[\w+/=]+", (tmp_path / "book.html").read_text("utf-8"))  # gzip, in base64
    scene = json.loads(gzip.decompress(base64.b64decode(packed[-1])))
    assert scene["pinned"] is None and "α = 2.5 is above the limit" in json.dumps(scene, ensure_ascii=False)
