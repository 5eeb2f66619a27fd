"""Every sample and tab, on a phone, a laptop and a projector: its text is whole, and nothing jumps."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from teachreg.language.messages import in_language
from teachreg.player import page as pages

from ..samples import WIDGETS
from ..screen import whole_scene
from ..test_fonts import needs_chinese_font

FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8")
BOXES = """root => {
    const scrubber = root.querySelector(".tr-scrubber input"), boxes = new Set();
    for (let step = 0; step <= scrubber.max; step += Math.ceil((+scrubber.max + 1) / 40)) {
        scrubber.value = step;
        scrubber.dispatchEvent(new Event("input", {bubbles: true}));
        boxes.add([...root.querySelectorAll(".tr-panel")].map(p => [p.offsetTop, p.offsetHeight]).join());
    }
    return [...boxes];
}"""
# Each window, its smallest type, and a font that is much wider than Arial, which some machines have instead.
# The laptop's page is as wide as JupyterLab's output area in a window of 1366 × 657.
SCREENS = {
    "phone": (390, 750, 11, ""),
    "laptop": (930, 657, 10, ""),
    "laptop with a wide font": (930, 657, 10, '"DejaVu Sans", Verdana'),
    "projector": (1920, 1080, 14, ""),
}


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        yield context.new_page()


def show(page, widget, folder):
    """The widget on a page of its own, with the controls that need a kernel left in."""
    path = folder / "widget.html"
    path.write_text(pages.page("A widget", pages.embed(whole_scene(widget), True, 0, widget._axes)), "utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector(".tr-stage")
    return page.locator(".tr-root")


def settle(root):
    root.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def go_to(root, step):
    """Answer any questions on the way. A negative step is the last."""
    root.evaluate(
        """(root, step) => {
            const scrubber = root.querySelector(".tr-scrubber input");
            const arrived = () => +scrubber.value === (step < 0 ? +scrubber.max : step);
            for (let tries = 0; tries < 50 && !arrived(); tries++) {
                if (tries) root.querySelector(".tr-prompt button")?.click();
                scrubber.value = step < 0 ? scrubber.max : step;
                scrubber.dispatchEvent(new Event("input", {bubbles: true}));
            }
        }""",
        step,
    )
    settle(root)


def faults_on_each_tab(root, smallest):
    faults = root.evaluate(FAULTS, smallest)
    tabs = root.locator(".tr-tabs button")
    for k, chosen in enumerate(tabs.evaluate_all("tabs => tabs.map(tab => tab.ariaPressed === 'true')")):
        if not chosen:
            tabs.nth(k).evaluate("tab => tab.click()")
            settle(root)
            faults += root.evaluate(FAULTS, smallest)
    return list(dict.fromkeys(faults))


def assert_whole_and_still(page, name, folder, screens):
    widget = WIDGETS[name]()
    root, faults = show(page, widget, folder), []
    for screen in screens:
        width, height, smallest, font = SCREENS[screen]
        page.set_viewport_size({"width": width, "height": height})
        root.evaluate("(root, font) => { root.style.fontFamily = font }", font)
        for step in (0, max(1, widget.n_steps // 2), -1):
            go_to(root, step)
            faults += [f"{screen}, step {step}: {fault}" for fault in faults_on_each_tab(root, smallest)]
        if "quiz" not in name and len(boxes := root.evaluate(BOXES)) > 1:
            faults.append(f"{screen}: the pictures move between steps: {boxes}")
    assert not faults, "\n".join(faults)


# These are checked on every screen, and in Chinese. After changing a layout, set the variable.
THOROUGHLY = [name for name in WIDGETS if name.endswith("-cars") or os.getenv("TEACHREG_EVERY_SAMPLE")]


@pytest.mark.parametrize("name", WIDGETS)
def test_text_is_whole_and_panels_hold_still(page, name, tmp_path):
    tightest = ["phone", "laptop with a wide font"]
    assert_whole_and_still(page, name, tmp_path, SCREENS if name in THOROUGHLY else tightest)


@needs_chinese_font
@pytest.mark.parametrize("name", THOROUGHLY)
def test_so_it_is_in_chinese(page, name, tmp_path):
    with in_language("zh"):
        assert_whole_and_still(page, name, tmp_path, ["phone", "laptop"])


def test_a_widget_has_its_own_language_whatever_the_page_has(page, tmp_path):
    with in_language("zh"):
        root = show(page, WIDGETS["FitLine-cars"](), tmp_path)
    page.evaluate("document.documentElement.lang = 'en'")
    expect(root).to_have_attribute("lang", "zh-CN")
    expect(root.locator(".tr-narration")).to_have_css("line-break", "strict")
    expect(root.locator("text").first).to_have_css("font-size-adjust", "none")


def test_the_layout_check_sees_faults(page, tmp_path):
    root = show(page, WIDGETS["FitLine-cars"](), tmp_path)
    root.evaluate("root => root.querySelectorAll('text').forEach(text => text.setAttribute('x', 0))")
    assert {"clipped", "overlap", "small text"} <= {
        fault.split(":")[0] for fault in root.evaluate(FAULTS, 40)
    }


ONE_OF_EACH = [name for name in WIDGETS if name.endswith(("-cars", "-quiz", "-classes", "-yours"))]


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_phone_shows_the_buttons_the_sentence_and_the_main_picture_together(page, name, tmp_path):
    page.set_viewport_size({"width": 390, "height": 750})
    root = show(page, WIDGETS[name](), tmp_path)
    for part in (
        root.get_by_label("Next step"),
        root.locator(".tr-narration"),
        root.locator(".tr-panel").first,
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    for control in root.locator(":is(.tr-head, .tr-foot, .tr-prompt, .tr-tabs) :is(button, select)").all():
        assert control.bounding_box()["height"] >= 39.5


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_axe_finds_no_violation_in_either_theme(page, name, tmp_path):
    from axe_playwright_python.sync_playwright import Axe

    page.set_viewport_size({"width": 930, "height": 657})
    widget = WIDGETS[name]()
    root = show(page, widget, tmp_path)
    for theme, step in (("light", widget.n_steps // 2), ("dark", -1)):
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
