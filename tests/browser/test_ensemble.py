"""Ensemble's own gesture, on a saved page."""

from playwright.sync_api import expect

import teachreg as tr

from .test_saved_page import saved  # noqa: F401


def test_a_click_on_a_bar_opens_that_features_dependence(saved, cars):  # noqa: F811
    widget = tr.Ensemble("origin ~ .", cars, trees=5)
    page, names = saved(widget), widget.result.importance.index
    page.get_by_role("button", name="Importance").click()
    page.locator("g[data-set]", has_text=names[2]).click()
    last = page.locator("figure").last
    expect(last.get_by_role("button", name="Dependence")).to_have_attribute("aria-pressed", "true")
    expect(last.locator("svg")).to_contain_text(names[2])
    last.get_by_label("Feature").select_option(label=names[4])
    expect(last.locator("svg")).to_contain_text(names[4])
