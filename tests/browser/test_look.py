"""Every sample and tab, on a phone, a laptop and a projector: its text is whole, and nothing jumps."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from teachreg.player import page as pages

from ..samples import WIDGETS
from ..screen import whole_scene

FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8")
BOXES = """root => {
    const scrubber = root.querySelector("[aria-label=Step]"), boxes = new Set();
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
            const scrubber = root.querySelector("[aria-label=Step]");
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


@pytest.mark.parametrize("name", WIDGETS)
def test_text_is_whole_and_panels_hold_still(page, name, tmp_path):
    widget = WIDGETS[name]()
    root, faults = show(page, widget, tmp_path), []
    for screen, (width, height, smallest, font) in SCREENS.items():
        page.set_viewport_size({"width": width, "height": height})
        root.evaluate("(root, font) => { root.style.fontFamily = font }", font)
        for step in (0, max(1, widget.n_steps // 2), -1):
            go_to(root, step)
            faults += [f"{screen}, step {step}: {fault}" for fault in faults_on_each_tab(root, smallest)]
        if "quiz" not in name and len(boxes := root.evaluate(BOXES)) > 1:
            faults.append(f"{screen}: the pictures move between steps: {boxes}")
    assert not faults, "\n".join(faults)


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
