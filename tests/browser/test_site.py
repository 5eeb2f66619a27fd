"""The pages of `teachreg site`, from a disk and from a file host."""

import sys
from io import BytesIO

import pytest
from nbformat.v4 import new_code_cell
from PIL import Image
from playwright.sync_api import expect

from teachreg import cli

from ..test_site import write
from . import harness

KEY = """import teachreg as tr
one = tr.single_choice("one", right="b", replies={"a": "<i>不对</i>", "c": "No."})
work = tr.Worksheet([one, tr.multiple_choice("many", right="ac", replies={"b": "Not b."})])
"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    formula = r"$$\frac{\text{top}}{\text{bottom}}" + " + x" * 40 + "$$"
    code = ["import teachreg as tr; cars = tr.datasets.cars(); cars.head()"]
    code += ['tr.Stepwise("mpg ~ .", cars)', 'tr.FitLine("mpg ~ weight", cars, controls=["line"])']
    write(root / "mine/one.ipynb", "# One", formula, *map(new_code_cell, code))
    table = "|" + " heading |" * 12 + "\n|" + "---|" * 12 + "\n|" + " 1 |" * 12
    pair = r"$$a = b + c + d + e + f + g + h \qquad\qquad z = y + x + w + v + u + t$$"
    prose = [
        "# Wide",
        formula,
        pair,
        f"Inline, ${'x + ' * 40}x$ and $y$.",
        table,
        "`" + "long_name" * 20 + "`",
    ]
    code = ["import teachreg as tr; tr.datasets.cars().head()  # " + "and so on " * 20, "print('-' * 200)"]
    write(
        root / "mine/wide.ipynb",
        *prose,
        *map(new_code_cell, [*code, 'tr.FitLine("mpg ~ weight", tr.datasets.cars())']),
    )
    (root / "mine/key.py").write_text(KEY)
    asked = [new_code_cell("from key import work")]
    for name in ["one", "many"]:
        asked += ["Which?\n\n**a.** $x^2$\n\n**b.** two\n\n**c.** three", new_code_cell(f"{name} = ...")]
        asked.append(new_code_cell(f"work.check('{name}', {name})"))
    write(root / "mine/choices.ipynb", *asked)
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
        expect(page.locator(".output + .note")).to_contain_text(
            "To choose another candidate, run the notebook"
        )
        top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
        assert top["y"] + top["height"] <= bottom["y"] and bottom["x"] < top["x"]

        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        assert download.value.suggested_filename == "one.ipynb"
        page.get_by_role("link", name="Next Wide").click()
        page.get_by_role("link", name="Next Two").click()
        expect(page).to_have_title("Two")
        assert requests == [f"{site[place]}/{name}.html" for name in ["index", "one", "wide", "more/two"]]
        assert errors == []


def test_a_page_fits_a_phone_and_follows_its_theme(browser, site):
    with browser.new_page(viewport={"width": 360, "height": 700}) as page:
        page.goto(f"{site['disk']}/one.html")
        for scheme, paper in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 23, 28)")]:
            page.emulate_media(color_scheme=scheme)
            for part in (page.locator("body"), page.locator(".tr-root").last):
                expect(part).to_have_css("background-color", paper)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def shadows(box):
    """Whether a box's background is painted darker at its left, and at its right, than in its middle."""
    image = Image.open(
        BytesIO(
            box.screenshot(style="* { color: transparent !important; border-color: transparent !important }")
        )
    ).convert("L")
    left, middle, right = (
        image.getpixel((x, image.height // 2)) for x in (2, image.width // 2, image.width - 3)
    )
    return left < middle - 30, right < middle - 30


def test_on_a_phone_what_is_wide_wraps_or_shows_that_it_scrolls(browser, site):
    with browser.new_page(viewport={"width": 390, "height": 750}) as page:
        page.goto(f"{site['disk']}/wide.html")
        assert page.locator(".tr-root").bounding_box()["width"] >= 366
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.evaluate("""() => document.querySelectorAll("main *:not(.tr-root, .tr-root *)").forEach(box => {
            const wide = box.scrollWidth > box.clientWidth + 1;
            box.toggleAttribute("data-scrolls", wide && getComputedStyle(box).overflowX === "auto");
        })""")
        scrolling = page.locator("[data-scrolls]")
        kinds = scrolling.evaluate_all("boxes => boxes.map(box => box.className || box.localName)")
        assert kinds == ["formula", "formula inline", "table", "pre", "dataframe", "pre", "pre"]
        for box in scrolling.all():
            assert shadows(box) == (False, True), box.evaluate("box => [box.localName, box.scrollWidth]")
            box.evaluate("box => { box.scrollLeft = box.scrollWidth }")
            assert shadows(box) == (True, False)

        pair = page.locator(".formula").nth(1)
        assert shadows(pair) == (False, False)
        for width, stacked in [(390, True), (1000, False)]:
            page.set_viewport_size({"width": width, "height": 750})
            first, second = (part.bounding_box() for part in pair.locator("math").all())
            assert (second["y"] >= first["y"] + first["height"]) == stacked


def test_a_choice_is_checked_on_the_page(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site['disk']}/choices.html")
        one, many = page.locator("form").all()
        for form, option, reply in [
            (one, "a.", "(a) <i>不对</i>"),
            (one, "two", "Right."),
            (many, "three", "there is more"),
            (many, "a.", "Right."),
            (many, "two", "Not b."),
        ]:
            form.get_by_text(option).click()
            expect(form.get_by_role("status")).to_be_empty()
            form.get_by_role("button", name="Check").click()
            expect(form.get_by_role("status")).to_contain_text(reply)
