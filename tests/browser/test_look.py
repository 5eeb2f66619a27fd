"""Every sample widget at three steps and three widths: no clipped or overlapping text, and nothing jumps."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from teachreg.player import page as pages

from ..samples import WIDGETS

FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8")
TOPS = """root => {
    const scrubber = root.querySelector("[aria-label=Step]"), tops = new Set();
    for (let step = 0; step <= scrubber.max; step += Math.ceil((+scrubber.max + 1) / 40)) {
        scrubber.value = step;
        scrubber.dispatchEvent(new Event("input", {bubbles: true}));
        tops.add([...root.querySelectorAll(".tr-panel")].slice(0, 2).map(panel => panel.offsetTop).join());
    }
    return [...tops];
}"""


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        yield context.new_page()


def show(page, widget, folder):
    """The widget on a page of its own, with the controls that need a kernel left in."""
    scene = widget.draw(widget.result, widget._options, widget._offer(widget._options))
    path = folder / "widget.html"
    path.write_text(pages.page("A widget", pages.embed(scene, True, 0, widget._axes)), "utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector(".tr-stage")
    return page.locator(".tr-root")


def go_to(root, step):
    root.evaluate(
        """(root, step) => {
            for (const guess of root.querySelectorAll(".tr-prompt button:first-child")) step && guess.click();
            const scrubber = root.querySelector("[aria-label=Step]");
            scrubber.value = step;
            scrubber.dispatchEvent(new Event("input", {bubbles: true}));
        }""",
        step,
    )


@pytest.mark.parametrize("name", WIDGETS)
def test_text_is_whole_and_panels_hold_still(page, name, tmp_path):
    widget = WIDGETS[name]()
    root, faults = show(page, widget, tmp_path), []
    for width in (400, 900, 1600):
        page.set_viewport_size({"width": width, "height": 900})
        for step in (0, widget.n_steps // 2, widget.n_steps - 1):
            go_to(root, step)
            faults += [f"{width} px, step {step}: {fault}" for fault in root.evaluate(FAULTS)]
        if "quiz" not in name and len(tops := root.evaluate(TOPS)) > 1:
            faults.append(f"{width} px: the pictures move between steps: {tops}")
    assert not faults, "\n".join(faults)


def test_the_layout_check_sees_faults(page, tmp_path):
    root = show(page, WIDGETS["FitLine-cars"](), tmp_path)
    root.evaluate("root => root.querySelectorAll('text').forEach(text => text.setAttribute('x', 0))")
    assert {fault.split(":")[0] for fault in root.evaluate(FAULTS)} == {"clipped", "overlap"}


ONE_OF_EACH = [name for name in WIDGETS if name.endswith(("-cars", "-quiz", "-classes", "-yours"))]


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_axe_finds_no_violation_in_either_theme(page, name, tmp_path):
    from axe_playwright_python.sync_playwright import Axe

    page.set_viewport_size({"width": 900, "height": 1000})
    widget = WIDGETS[name]()
    root = show(page, widget, tmp_path)
    for theme, step in (("light", widget.n_steps // 2), ("dark", widget.n_steps - 1)):
        page.evaluate("theme => document.documentElement.setAttribute('theme', theme)", theme)
        go_to(root, step)
        found = Axe().run(page, context=".tr-root").response["violations"]
        assert [(v["id"], v["nodes"][0]["html"][:120]) for v in found] == []


def test_reduced_motion_is_honoured(page, tmp_path):
    line = show(page, WIDGETS["GradientDescent-line-cars"](), tmp_path).locator(".tr-glide").first
    expect(line).to_have_css("transition-duration", "0s")
    page.emulate_media(reduced_motion="no-preference")
    expect(line).not_to_have_css("transition-duration", "0s")
    page.emulate_media(reduced_motion="reduce")
