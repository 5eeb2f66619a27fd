"""Saved pages in Firefox, in WebKit, and in a WebKit that has lost what Safari 16.4 on an iPhone lacks."""

import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import teachreg as tr
from teachreg.player.page import STYLE
from teachreg.player.widget import Widget

from ..samples import WIDGETS
from ..screen import Screen
from .engines import ENGINES

OLD_SAFARI = Path(__file__).with_name("old_safari.js").read_text("utf-8")
HEAR = """faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));"""
SAMPLES = [
    "FitLine-cars",
    "GradientDescent-line-cars",
    "NormalEquation-cars",
    "Stepwise-cars",
    "TreeGrowth-cars",
    "TreePruning-cars",
    "CrossValidation-cars",
    "Ensemble-cars",
    "Sampling-cars",
    "BiasVariance-cars",
    "Shrinkage-circle",
    "Logistic-cars",
]
# Click a button, and note where each of some marks is drawn at every frame until all is still.
FILM = """const [name, selector, time, done] = arguments, frames = [];
let start;
const shot = () => frames.push([...document.querySelectorAll(selector)].map((mark) => {
    const {x, y, width, height} = mark.getBoundingClientRect();
    return [x, y, width, height].map(Math.round).join();
}).join(" "));
function next() {
    shot();
    performance.now() - start < time || frames.length < 4 ? requestAnimationFrame(next) : done(frames);
}
requestAnimationFrame(() => setTimeout(() => {
    document.querySelector(`[aria-label="${name}"]`).click();
    start = performance.now();
    next();
}));"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A sample, and the text of its saved page."""

    @cache
    def save(name):
        widget = WIDGETS[name]()
        return widget, widget.save(tmp_path_factory.mktemp("saved") / "page.html").read_text("utf-8")

    return save


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with ExitStack() as running:
        yield cache(lambda name: running.enter_context(ENGINES[name](tmp_path_factory.mktemp(name))))


class Page:
    def __init__(self, driver, path):
        self.driver = driver
        driver.get(path.as_uri())
        self.until(lambda: self.all(".tr-stage"))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def until(self, condition):
        WebDriverWait(self.driver, 10, 0.02).until(lambda _: condition())

    def press(self, name):
        self.one(f'button[aria-label="{name}"]').click()

    def type(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def box(self, element):
        return self.driver.execute_script("return arguments[0].getBoundingClientRect().toJSON()", element)

    def hand_on(self, element):
        """By its place, since WebKit's driver cannot find the middle of an SVG group or a table's row."""
        box, hand = self.box(element), ActionChains(self.driver, duration=30)
        middle = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        hand.w3c_actions.pointer_action.move_to_location(*middle)
        return hand

    @property
    def sentence(self):
        return self.one(".tr-narration").get_property("textContent")

    @property
    def step(self):
        return int(self.one("[aria-label=Step]").get_property("value"))


def on(*engines):
    return pytest.mark.parametrize("show", engines, indirect=True)


@pytest.fixture
def show(request, started, saved, tmp_path):
    driver = started(request.param.split()[-1])
    script = HEAR + (OLD_SAFARI if request.param.startswith("old") else "")

    def open_page(name):
        widget, html = saved(name)
        path = tmp_path / "page.html"
        path.write_text(html.replace("<title>", f"<script>{script}</script><title>", 1), "utf-8")
        return widget, Page(driver, path)

    yield open_page
    assert driver.execute_script("return faults") == []


def test_every_kind_of_widget_is_tried():
    kinds = [getattr(tr, name) for name in tr.__all__]
    widgets = {kind.__name__ for kind in kinds if isinstance(kind, type) and issubclass(kind, Widget)}
    assert {name.split("-")[0] for name in SAMPLES} == widgets


@pytest.mark.parametrize("name", SAMPLES)
@on("firefox", "old webkit")
def test_buttons_keys_and_tabs_work_and_the_pictures_have_room(show, name):
    widget, page = show(name)
    page.press("Next step")
    page.type(Keys.ARROW_RIGHT)
    page.until(lambda: page.step == 2)
    assert page.sentence == Screen(widget, 2).sentence
    page.type(Keys.END)
    page.until(lambda: page.sentence == Screen(widget, -1).sentence)
    for tab in page.all(".tr-tabs button:last-child"):
        tab.click()
        assert tab.get_dom_attribute("aria-pressed") == "true"
    boxes = (
        "return [...document.querySelectorAll(arguments[0])].map(box => box.getBoundingClientRect().toJSON())"
    )
    stage, *parts = page.driver.execute_script(boxes, ".tr-stage, .tr-picture > svg, .tr-scroll")
    assert parts and all(part["width"] > 150 and part["height"] > 40 for part in parts)
    assert stage["bottom"] <= page.driver.execute_script("return innerHeight")


@on("firefox", "webkit", "old webkit")
def test_a_drag_carries_the_line_and_ends_with_the_press(show):
    _, page = show("FitLine-cars")
    ring, scores = page.one("[data-scrub=left]"), page.one(".tr-panel table").text
    before, hand = page.box(ring), page.hand_on(ring)
    hand.click_and_hold().move_by_offset(0, -30).move_by_offset(0, -30).release().perform()
    page.until(lambda: abs(page.box(ring)["y"] - (before["y"] - 60)) < 6)
    assert page.one(".tr-panel table").text != scores
    dropped = page.box(ring)
    hand.move_by_offset(0, 80).pause(0.1).perform()
    assert page.box(ring) == dropped


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("GradientDescent-line-cars", ".tr-panel:first-child path.tr-line.tr-glide"),  # by its d
        ("TreePruning-cars", "circle.tr-glide"),  # by its transform
        ("CrossValidation-cars", ".tr-arrive"),  # by an animation of its d
    ],
    ids=["path", "transform", "arrival"],
)
@on("firefox", "webkit")
def test_marks_glide_to_where_they_belong(show, name, marks):
    _, page = show(name)
    frames = page.driver.execute_async_script(FILM, "Next step", marks, 900)
    assert len(set(frames)) > 2
    # With gliding turned off, they go straight to where they belong.
    page.driver.execute_script(
        "document.head.append(Object.assign(document.createElement('style'), arguments[0]))",
        {"textContent": "* { transition: none !important; animation: none !important }"},
    )
    page.press("Previous step")
    assert set(page.driver.execute_async_script(FILM, "Next step", marks, 60)) == {frames[-1]}


@on("old webkit")
def test_with_no_full_screen_the_window_is_filled(show):
    _, page = show("Stepwise-cars")
    root = page.one(".tr-root")
    before = page.box(root)
    page.press("Full screen")
    window = page.driver.execute_script("return [0, 0, innerWidth, innerHeight]")
    assert [page.box(root)[side] for side in ("left", "top", "right", "bottom")] == window
    page.press("Leave full screen")
    page.until(lambda: page.box(root) == before)


@on("webkit")
def test_pointing_at_a_row_makes_its_curve_bolder_where_it_cannot_glow(show):
    _, page = show("Shrinkage-circle")
    page.press("Last step")
    page.one(".tr-tabs button:last-child").click()
    curve = page.one("svg [data-link=feature0] .tr-line")

    def width():
        return float(curve.value_of_css_property("stroke-width").removesuffix("px"))

    before = width()
    page.hand_on(page.one("tr[data-link=feature0]")).perform()
    page.until(lambda: width() > before)


def test_the_style_sheet_has_no_syntax_that_safari_16_would_drop():
    """Whole rules are lost with these, so no script can stand for an old browser."""
    newer = (
        r"&|@scope|@starting-style|light-dark\(|\(from |\dr?cap\b|:popover-open|:state\(|text-wrap|anchor\("
    )
    assert re.findall(newer, STYLE) == []
