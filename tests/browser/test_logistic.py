"""The threshold of Logistic follows the hand, with no kernel."""

import re

import pytest
from playwright.sync_api import expect

import teachreg as tr

from .test_in_lab import press, said, scrubber
from .test_saved_page import saved  # noqa: F401


@pytest.mark.parametrize("features", ["body_mass_g", "body_mass_g + bill_depth_mm"])
def test_dragging_the_ring_moves_the_threshold_and_the_counts(saved, penguins, features):  # noqa: F811
    widget = tr.Logistic(f"sex ~ {features}", penguins, steps=5)
    page = saved(widget)
    press(page, "Skip to the threshold")
    said(page).to_contain_text("above 0.5.")

    def centre():
        box = page.locator(".tr-handle .tr-ring").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    x, y = centre()
    mouse = page.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 20, y - 30, steps=4)
    mouse.up()
    threshold = float(re.search(r"above (0\.\d+)", page.locator(".tr-narration").inner_text())[1])
    assert threshold > 0.6 and centre()[1] < y - 5
    cells = widget.result.model.confusion(threshold).to_numpy()
    expect(page.locator("text[font-size]")).to_have_text([str(count) for count in cells.ravel()])


def test_the_up_arrow_raises_the_threshold_and_the_slider_follows(saved, penguins):  # noqa: F811
    page = saved(tr.Logistic("sex ~ body_mass_g", penguins, steps=5, step=-1))
    scrubber(page, "Threshold").fill("70")
    page.locator(".tr-handle").press("ArrowUp")
    said(page).to_contain_text("above 0.71.")
    expect(scrubber(page, "Threshold")).to_have_value("71")
