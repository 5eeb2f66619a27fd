"""What `save("x.html")` writes, opened from a disk with no kernel."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import teachreg as tr

from .test_in_lab import press, said, scrubber


@pytest.fixture
def saved(browser, tmp_path):
    """Save a widget and open it. The page may ask for nothing else, and raise nothing."""
    path, requests, errors = tmp_path / "widget.html", [], []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))

        def reopen(widget):
            page.goto(widget.save(path).as_uri())
            return page.locator(".tr-root")

        yield reopen
    assert requests == [path.as_uri()] and errors == []


def test_it_steps_and_scrubs_and_leaves_out_what_needs_a_kernel(saved, cars):
    page = saved(tr.GradientDescent("mpg ~ weight", cars, step=3))
    said(page).to_contain_text("Step 3")
    scrubber(page, "Learning rate").fill("14")
    press(page, "Last step")
    said(page).to_contain_text("α = 2.5 is above the limit")
    expect(page.locator("[data-ask], [data-drag]")).to_have_count(0)


@pytest.mark.parametrize("kind", [tr.GradientDescent, tr.Stepwise, tr.TreeGrowth])
def test_a_quiz_holds_the_step_until_a_guess(saved, cars, kind):
    page = saved(kind("mpg ~ horsepower + weight", cars, quiz=True))
    press(page, "Last step")
    expect(scrubber(page)).to_have_value("0")
    page.locator(".tr-prompt button").first.click()
    expect(scrubber(page)).to_have_value("1")
    expect(page.locator(".tr-prompt")).to_contain_text(re.compile(r"Right\. |You chose "))


def test_a_large_tree_pans_in_its_box_with_the_controls_and_the_sentence_in_sight(saved, cars):
    page = saved(tr.TreeGrowth("mpg ~ .", cars, cp=0.002))
    press(page, "Last step")
    assert page.locator(".tr-pan").evaluate("box => box.scrollWidth > box.clientWidth")
    expect(page).to_be_in_viewport(ratio=1)


def test_an_iphone_fills_its_window_and_finds_the_way_out(browser, cars, tmp_path):
    path = tr.GradientDescent("mpg ~ weight", cars).save(tmp_path / "widget.html")
    # As in a notebook, whose cells trap even what has a fixed position.
    cell = '<main style="margin: 60px 20px 900px; contain: paint">'
    path.write_text(path.read_text("utf-8").replace("<main>", cell), "utf-8")
    with browser.new_page(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True) as page:
        page.add_init_script(path=Path(__file__).with_name("old_safari.js"))
        page.goto(path.as_uri())
        widget, leave = page.locator(".tr-root"), page.get_by_label("Leave full screen")
        before = widget.bounding_box()
        for way_out in (leave.tap, lambda: page.keyboard.press("Escape")):
            widget.get_by_label("Full screen").tap()
            assert widget.bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 664}
            widget.get_by_label("Next step").tap()
            widget.locator(".tr-panel").last.scroll_into_view_if_needed()
            expect(leave).to_be_in_viewport(ratio=1)
            way_out()
            expect(leave).to_have_count(0)
            assert widget.bounding_box() == before
        expect(scrubber(widget)).to_have_value("2")
