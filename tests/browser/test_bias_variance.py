"""BiasVariance's own gestures, on a saved page."""

from playwright.sync_api import expect

import teachreg as tr

from .test_in_lab import press, said, scrubber
from .test_saved_page import saved  # noqa: F401


def test_a_click_on_the_errors_picks_a_degree_and_the_slider_picks_a_sample(saved, cars):  # noqa: F811
    page = saved(tr.BiasVariance("mpg ~ weight", cars))
    press(page, "Last step")
    page.locator(".tr-plane").nth(4).click()
    said(page).to_contain_text("At degree 4")
    dots, fit = page.locator(".tr-dots"), page.locator(".tr-thick.tr-glide")
    before = dots.get_attribute("d"), fit.get_attribute("d")
    scrubber(page, "Sample").fill("3")
    expect(page).to_contain_text("One refit at degree 4")
    assert dots.get_attribute("d") != before[0] and fit.get_attribute("d") != before[1]
