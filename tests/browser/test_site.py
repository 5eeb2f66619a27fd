"""The pages of `teachreg site`, from a disk and from a file host."""

import sys

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from teachreg import cli

from ..test_site import write
from . import harness


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    formula = r"$$\frac{\text{top}}{\text{bottom}}" + " + x" * 40 + "$$"
    code = ["import teachreg as tr; cars = tr.datasets.cars(); cars.head()"]
    code += ['tr.Stepwise("mpg ~ .", cars)', 'tr.FitLine("mpg ~ weight", cars, controls=["line"])']
    write(root / "mine/one.ipynb", "# One", formula, *map(new_code_cell, code))
    write(root / "mine/more/two.ipynb", "# Two")
    cli.main(["site", str(root / "site"), "--from", str(root / "mine")])
    port = harness.free_port()
    with harness.serving([sys.executable, "-m", "http.server", "-b", "127.0.0.1", str(port)], root, port):
        yield {"disk": (root / "site").as_uri(), "host": f"http://127.0.0.1:{port}/site"}


@pytest.mark.parametrize("place", ["disk", "host"])
def test_widgets_step_and_formulas_are_typeset_with_no_request(browser, site, place):
    with browser.new_page() as page:
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{site[place]}/index.html")
        page.get_by_role("link", name="One").click()

        expect(page.locator(".tr-root")).to_have_count(2)
        stepwise = page.locator(".tr-root").first
        stepwise.get_by_role("button", name="Last step").click()
        expect(stepwise.locator(".tr-narration")).to_contain_text("The final model keeps")
        expect(page.locator(".output .note")).to_contain_text("To choose another candidate, run the notebook")
        top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
        assert top["y"] + top["height"] <= bottom["y"] and bottom["x"] < top["x"]

        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        assert download.value.suggested_filename == "one.ipynb"
        page.get_by_role("link", name="Next Two").click()
        expect(page).to_have_title("Two")
        assert requests == [f"{site[place]}/{name}.html" for name in ["index", "one", "more/two"]]
        assert errors == []


def test_a_page_fits_a_phone_and_follows_its_theme(browser, site):
    with browser.new_page(viewport={"width": 360, "height": 700}) as page:
        page.goto(f"{site['disk']}/one.html")
        for scheme, paper in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 23, 28)")]:
            page.emulate_media(color_scheme=scheme)
            for part in (page.locator("body"), page.locator(".tr-root").last):
                expect(part).to_have_css("background-color", paper)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
