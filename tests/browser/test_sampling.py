"""Sampling's gestures, on a saved page, which has no kernel."""

from playwright.sync_api import expect

import teachreg as tr

from .harness import LAPTOP


def test_a_drag_picks_a_sample_and_the_controls_need_no_kernel(browser, cars, tmp_path):
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.goto(tr.Sampling("mpg ~ weight", cars).save(tmp_path / "page.html").as_uri())
        sentence, box = page.locator(".tr-narration"), page.locator("[data-scrub=step]").bounding_box()
        page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + 20, box["y"])
        page.mouse.up()
        expect(sentence).to_contain_text("Sample 100 has slope")
        page.get_by_label("First step").click()
        page.get_by_label("Sample size").press("ArrowRight")
        expect(sentence).to_contain_text("Each step draws 50 rows")
        page.get_by_label("Draw from").select_option(label="one sample (bootstrap)")
        expect(sentence).to_contain_text("only one sample: here 50 rows")
