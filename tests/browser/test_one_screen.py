"""In JupyterLab on a laptop, every widget of the lessons fits one screen, and grows with a larger one."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ..test_fonts import needs_chinese_font
from . import harness
from .conftest import SETUP
from .test_look import FAULTS, go_to, settle

SOLUTIONS = Path(__file__).parents[2] / "solutions"
TALLEST, MOST_ABOVE, SMALLEST_TEXT = 520, 115, 10
PROJECTOR, PHONE = {"width": 1920, "height": 1080}, {"width": 390, "height": 750}

# Run in the kernel, so the widgets are the lessons' own, whatever calls they come to make.
COLLECT = """
import contextlib, io, ipywidgets, nbformat, teachreg.player.widget

def widgets_of(path):
    '''Each widget that a notebook makes, with the last line of its cell that calls one.'''
    made, names = [], {"__name__": "__main__"}
    def note(widget):
        if isinstance(widget, teachreg.player.widget.Widget):
            calls = [line for line in cell.source.splitlines() if type(widget).__name__ in line]
            made.append((calls[-1] if calls else cell.source, widget))
    ipywidgets.Widget.on_widget_constructed(note)
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    ipywidgets.Widget.on_widget_constructed(None)
    return made
"""
MEASURE = Path(__file__).with_name("one_screen.js").read_text("utf-8")
# How large the main picture is drawn, or the type of a main table.
MAGNIFICATION = """root => {
    const main = root.querySelector(".tr-panel"), picture = main.querySelector(".tr-picture > svg");
    if (picture) return picture.getScreenCTM().a;
    return parseFloat(getComputedStyle(main.querySelector("table")).fontSize);
}"""
ONE_OF_EACH = [
    'FitLine("mpg ~ weight", cars)',
    'GradientDescent("mpg ~ weight", cars)',
    'NormalEquation("mpg ~ weight", cars)',
    'Stepwise("mpg ~ .", cars)',
    'TreeGrowth("mpg ~ horsepower + weight", cars)',
    'TreePruning("species ~ .", penguins)',
    'CrossValidation("mpg ~ weight", cars)',
    'Ensemble("mpg ~ weight", cars, trees=10)',
    'Sampling("mpg ~ weight", cars)',
    'BiasVariance("mpg ~ horsepower", cars)',
    'Shrinkage("mpg ~ weight + year", cars)',
    'Logistic("sex ~ body_mass_g", penguins)',
]
NOISE = "pd.DataFrame(np.random.default_rng(0).normal(size=(80, 14))).add_prefix('x')"
WIDE = {
    "zoom 200%": 'TreeGrowth("mpg ~ .", cars)',
    "cp = 0.001, growing": 'TreeGrowth("mpg ~ .", cars, cp=0.001)',
    "cp = 0.001, pruning": 'TreePruning("mpg ~ .", cars, cp=0.001)',
    "20 folds": 'CrossValidation("mpg ~ .", cars, folds=20)',
    "13 rounds": f'Stepwise("x0 ~ .", {NOISE}.assign(x0=lambda rows: rows.sum(axis=1)), "forward")',
}


@pytest.fixture(scope="module")
def book(open_notebook):
    book = open_notebook("", reduced_motion="reduce")
    book.run(f"{SETUP}; import pandas as pd\n{COLLECT}")
    yield book
    book.close()


def shown(book, code):
    root = book.run(code)
    expect(root).to_be_in_viewport()
    return root


def misfits(root):
    worst = root.evaluate(MEASURE)
    assert worst["steps"] > 1
    faults = {
        f"{worst['height']:.0f} px tall": worst["height"] > TALLEST,
        f"{worst['above']:.0f} px above the panels": worst["above"] > MOST_ABOVE,
        f"{worst['words']!r} in type of {worst['text']:.1f} px": worst["text"] < SMALLEST_TEXT - 0.05,
        f"{worst['past']:.0f} px too wide": worst["past"] > 1,
    }
    return [fault for fault, found in faults.items() if found]


def assert_lesson_fits(book, path):
    calls = book.value(f"[call for call, _ in globals().update(made=widgets_of({str(path)!r})) or made]")
    assert calls
    faults = [
        f"{call}: {fault}" for k, call in enumerate(calls) for fault in misfits(shown(book, f"made[{k}][1]"))
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("path", sorted(SOLUTIONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_widget_of_a_lesson_fits_at_every_step(book, path):
    assert_lesson_fits(book, path)


@pytest.mark.parametrize("path", sorted(SOLUTIONS.glob("case_studies/*.ipynb")), ids=lambda path: path.stem)
def test_so_does_every_widget_of_a_case_study(book, path, climate, mg):
    assert_lesson_fits(book, path)


@needs_chinese_font
def test_every_kind_of_widget_fits_in_chinese(book):
    faults = []
    book.run('tr.set_language("zh")')
    try:
        for call in ONE_OF_EACH:
            root = shown(book, f"tr.{call}")
            expect(root).to_have_attribute("lang", "zh-CN")
            faults += [f"{call}: {fault}" for fault in misfits(root) + cut_or_small(root, SMALLEST_TEXT)]
    finally:
        book.run('tr.set_language("en")')
    assert not faults, "\n".join(faults)


def test_the_measures_see_faults(book):
    root = shown(book, f"tr.{ONE_OF_EACH[0]}")
    root.locator(".tr-stage").evaluate(
        "stage => { stage.style = 'height: 600px; width: 1400px; padding-top: 99px' }"
    )
    root.locator(".tr-note").evaluate("note => { note.style.fontSize = '9px' }")
    assert len(misfits(root)) == 4


@pytest.mark.parametrize("case", WIDE)
def test_what_is_wide_scrolls_in_its_own_box(book, case):
    root = shown(book, f"w = tr.{WIDE[case]}; w")
    if case == "zoom 200%":
        root.get_by_label("Zoom").select_option(label="200%")
    if case == "13 rounds":
        assert book.value("int(w.result.history['round'].max())") >= 13
    assert misfits(root) == []


@contextmanager
def window(book, size):
    book.page.set_viewport_size(size)
    try:
        yield
    finally:
        book.page.set_viewport_size(harness.LAPTOP)


@contextmanager
def full_screen(root):
    root.get_by_label("Full screen").evaluate("button => button.click()")
    root.page.wait_for_function("() => document.fullscreenElement")
    try:
        yield
    finally:
        root.page.evaluate("() => document.exitFullscreen()")


def cut_or_small(root, smallest):
    """Labels that lie on each other are test_look.py's business."""
    for _ in range(2):  # JupyterLab lays itself out in one frame, and the pictures' type follows in the next
        settle(root)
    return [fault for fault in root.evaluate(FAULTS, smallest) if not fault.startswith("overlap")]


@pytest.mark.parametrize("call", ONE_OF_EACH, ids=lambda call: call.partition("(")[0])
def test_more_room_gives_larger_pictures_and_a_phone_gives_legible_ones(book, call):
    root = shown(book, f"tr.{call}")
    go_to(root, -1)
    faults = {"laptop": cut_or_small(root, SMALLEST_TEXT)}
    size = {"laptop": root.evaluate(MAGNIFICATION)}

    def look(screen, smallest):
        faults[screen], size[screen] = cut_or_small(root, smallest), root.evaluate(MAGNIFICATION)

    with full_screen(root):
        look("full screen", 13)
        expect(root.locator(".tr-foot")).to_be_in_viewport(ratio=0.99)
    with window(book, PROJECTOR):
        look("larger window", 12)
        assert root.bounding_box()["height"] <= book.page.locator(".jp-Notebook").bounding_box()["height"]
    with window(book, PHONE), full_screen(root):
        look("phone", 11)
        expect(root.locator(".tr-panel").first).to_be_in_viewport(ratio=0.99)
    assert {screen: found for screen, found in faults.items() if found} == {}
    assert min(size["full screen"], size["larger window"]) > 1.1 * size["laptop"], size
