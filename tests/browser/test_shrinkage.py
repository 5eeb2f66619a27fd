"""Shrinkage's own gesture, on a saved page."""

from playwright.sync_api import expect

import teachreg as tr

from .test_in_lab import said, scrubber
from .test_saved_page import saved  # noqa: F401 (a fixture)


def test_a_drag_on_either_chart_moves_the_penalty_for_either_method(saved, cars):  # noqa: F811
    page = saved(tr.Shrinkage("mpg ~ .", cars))
    mouse = page.page.mouse
    paths, errors = (chart.bounding_box() for chart in page.locator("[data-scrub] rect").all())

    mouse.move(paths["x"] + 5, paths["y"] + 50)
    mouse.down()
    mouse.move(paths["x"] + paths["width"] + 5, paths["y"] + 50, steps=4)
    mouse.up()
    said(page).to_contain_text("The coefficient of weight has reached 0.")

    page.get_by_label("Method").select_option(label="Ridge")
    said(page).to_contain_text("ridge has shrunk")
    mouse.click(errors["x"] + 2, errors["y"] + 50)
    expect(scrubber(page)).to_have_value("0")
    said(page).to_contain_text("Ridge starts here")
