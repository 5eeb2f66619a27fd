"""Each widget, driven as a student drives it, in real JupyterLab."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import teachreg as tr
from teachreg.language.numbers import fixed, num

CALLS = {
    'FitLine("mpg ~ weight", cars)': ("SST = 24,253", "R² = 0.6918"),
    'GradientDescent("mpg ~ weight", cars)': ("starts at θ = (0, 0)", "converged"),
    'NormalEquation("mpg ~ weight", cars)': ("398 rows and 2 columns", "the same answer"),
    'Stepwise("mpg ~ .", cars)': ("all 7 features", "The final model keeps"),
    'TreeGrowth("mpg ~ horsepower + weight", cars)': ("all 398 rows", "its 6 leaves"),
    'TreePruning("species ~ .", penguins)': ("has 4 leaves", "1 leaf"),
    'CrossValidation("mpg ~ .", cars)': ("10 folds", "linear is lowest"),
    'Ensemble("mpg ~ weight", cars, trees=10)': ("one tree alone", "Tree 10"),
}


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


def said(widget):
    return expect(widget.locator(".tr-narration"))


def scrubber(widget, name="Step"):
    return widget.get_by_role("slider", name=name, exact=True)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, dx, dy):
    x, y = centre(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()


@pytest.mark.parametrize("call", CALLS)
def test_buttons_and_keys_step_through(lab, call):
    first, last = CALLS[call]
    widget = lab.run(f"w = tr.{call}; w")
    said(widget).to_contain_text(first)
    picture = widget.locator(".tr-panels").inner_html()
    press(widget, "Next step")
    assert widget.locator(".tr-panels").inner_html() != picture
    lab.page.keyboard.press("ArrowRight")
    expect(scrubber(widget)).to_have_value("2")
    press(widget, "Previous step")
    lab.until("w.step", 1)
    press(widget, "Last step")
    said(widget).to_contain_text(last)
    lab.until("w.n_steps - w.step", 1)
    lab.value("setattr(w, 'step', 0)")
    said(widget).to_contain_text(first)


def test_play_runs_to_the_end_and_is_not_announced(lab):
    widget = lab.run('tr.GradientDescent("mpg ~ weight", cars, steps=40)')
    press(widget, "Play")
    expect(widget.locator(".tr-narration > span")).to_have_attribute("aria-live", "off")
    press(widget, "Pause")
    paused = scrubber(widget).input_value()
    lab.page.wait_for_timeout(350)
    assert scrubber(widget).input_value() == paused != "40"
    widget.get_by_label("Speed").select_option(label="8×")
    press(widget, "Play")
    expect(scrubber(widget)).to_have_value("40")
    expect(widget.locator(".tr-narration > span")).to_have_attribute("aria-live", "polite")


def test_letters_typed_in_a_widget_are_not_commands_on_its_cell(lab):
    widget = lab.run('tr.Stepwise("mpg ~ .", cars)')
    press(widget, "Next step")
    lab.page.keyboard.type("ddm")
    expect(scrubber(widget)).to_have_value("1")


def test_descent_alpha_standardising_and_start(lab, cars):
    widget = lab.run('w = tr.GradientDescent("mpg ~ weight", cars); w')
    scrubber(widget, "Learning rate").fill("14")
    press(widget, "Last step")
    said(widget).to_contain_text("diverged")
    said(widget).to_contain_text("α = 2.5 is above the limit of 2")
    lab.until("(w.alpha, w.result.status)", (2.5, "diverged"))

    scrubber(widget, "Learning rate").fill("9")
    widget.get_by_label("Standardise the features").uncheck()
    expect(widget).to_contain_text("a ravine")
    lab.until("(w.standardize, w.result.status)", (False, "running"))
    widget.get_by_label("Standardise the features").check()

    press(widget, "First step")
    lab.page.mouse.click(*centre(widget.locator("rect.tr-plane")))  # the middle of the bowl
    said(widget).not_to_contain_text("θ = (0, 0)")
    best = tr.gradient_descent("mpg ~ weight", cars).history.iloc[-1, :2]
    assert np.allclose(lab.value("w.start"), best, atol=0.5)

    before = lab.value("w.start")
    widget.get_by_role("button", name=re.compile("^Start")).press("Shift+ArrowUp")
    lab.until(f"w.start[1] > {before[1]} + 3", True)


def test_stepwise_table_grows_and_follows_a_click(lab, cars):
    widget = lab.run('w = tr.Stepwise("mpg ~ .", cars); w')
    table = widget.locator("table").first
    expect(table).not_to_contain_text("✓")
    press(widget, "Next step")
    for score in tr.stepwise("mpg ~ .", cars).history.query("round == 1").adj_r2:
        expect(table).to_contain_text(fixed(score))
    widget.get_by_title("Round 1: drop weight instead").click()
    said(widget).to_contain_text(re.compile("dropping weight lowers .* That was your choice"))
    assert lab.value("'weight' in w.result.selected") is False
    press(widget, "Back to the best path")
    said(widget).to_contain_text("dropping acceleration raises")


def test_tree_threshold_and_observation(lab, cars):
    widget = lab.run('w = tr.TreeGrowth("mpg ~ horsepower + weight", cars, step=1); w')
    reading = widget.locator(".tr-caption .tr-error")
    expect(reading).to_contain_text("weight < 2764.5")
    drag(lab.page, widget.locator("[data-scrub]"), 50, 0)
    at, shown = re.fullmatch(r"weight < (.*): deviance (.*)", reading.inner_text()).groups()
    sides = cars.mpg.groupby(cars.weight < float(at))
    assert at != "2764.5" and shown == num(((cars.mpg - sides.transform("mean")) ** 2).sum())
    widget.get_by_label("Feature").select_option(label="horsepower")
    expect(reading).to_contain_text("horsepower <")

    press(widget, "Last step")
    press(widget, "Observation")
    widget.get_by_role("textbox", name="weight").fill("2000")
    widget.get_by_role("textbox", name="horsepower").fill("60")
    press(widget, "Show its path")
    expect(widget).to_contain_text("predicted as 33.66, in leaf 7")
    widget.get_by_role("textbox", name="weight").fill("heavy")
    press(widget, "Show its path")
    expect(widget.get_by_role("alert")).to_contain_text("'heavy' is not a value of weight")

    box = widget.locator("rect.tr-plane[data-drag]").bounding_box()
    lab.page.mouse.click(box["x"] + 0.95 * box["width"], box["y"] + 0.9 * box["height"])
    expect(widget).to_contain_text("predicted as 14.62, in leaf 4")

    press(widget, "Regions")
    box = widget.locator("rect.tr-plane[data-drag]").last.bounding_box()
    lab.page.mouse.click(box["x"] + 0.95 * box["width"], box["y"] + 0.95 * box["height"])
    lab.until("w.observation['horsepower'] > 200 and w.observation['weight'] < 2000", True)  # no car is there
    expect(widget).to_contain_text(re.compile(r"in leaf \d+: weight < 2764.5"))


def test_a_dragged_line_is_scored_as_python_scores_it(lab, cars):
    widget = lab.run('w = tr.FitLine("mpg ~ weight", cars); w')
    said(widget).to_contain_text("baseline")
    drag(lab.page, widget.get_by_role("button", name="left end"), 0, -47)
    lab.until("w.line is None", False)
    intercept, slope = lab.value("w.line")
    sse = ((cars.mpg - intercept - slope * cars.weight) ** 2).sum()
    expected = [intercept, slope, 24253, sse, np.sqrt(sse / 398)]
    r2 = fixed(1 - sse / (398 * cars.mpg.var(ddof=0)))
    expect(widget.locator("tbody td:last-child")).to_have_text([*map(num, expected), r2])
    said(widget).to_contain_text(f"SSE = {num(sse)}")
    assert slope < 0


def test_a_dragged_line_stays_beside_the_steps(lab):
    widget = lab.run('w = tr.FitLine("mpg ~ weight", cars); w')
    widget.get_by_role("button", name="left end").press("Shift+ArrowUp")
    yours = re.search("SSE = (.*);", widget.locator(".tr-narration").inner_text())[1]
    path = widget.locator("path.tr-yours").get_attribute("d")
    press(widget, "Next step")
    said(widget).to_contain_text(f"Your line, through the rings, has an SSE of {yours}.")
    said(widget).to_contain_text("Turning the baseline")
    expect(widget.locator("path.tr-yours")).to_have_attribute("d", path)


def test_the_keys_keep_moving_the_same_point(lab):
    widget = lab.run('w = tr.FitLine("mpg ~ weight", cars[::20]); w')
    scrubber(widget, "Point to move").fill("5")
    heights = [0]
    for _ in range(3):
        widget.get_by_role("button", name="The point to move").press("ArrowUp")
        lab.until(f"max([y for _, y in w.moved.values()], default=0) > {heights[-1]}", True)
        expect(widget.get_by_role("status")).to_be_empty()
        ((_, height),) = lab.value("w.moved").values()
        heights.append(height)


def test_a_double_click_answers_one_question_and_python_cannot_pass_the_next(lab):
    widget = lab.run('w = tr.Stepwise("mpg ~ .", cars, "forward", quiz=True); w')
    widget.locator(".tr-prompt button").nth(1).dblclick()
    lab.until("len(w.guesses)", 1)
    widget.locator(".tr-prompt button").first.press("Enter")
    lab.page.keyboard.press("Enter")
    lab.until("(len(w.guesses), w.step)", (2, 2))
    lab.value("setattr(w, 'step', -1)")
    expect(scrubber(widget)).to_have_value("2")
    assert lab.value("(len(w.guesses), w.step)") == (2, 2)


def test_a_point_moves_by_touch(lab):
    widget = lab.run('w = tr.FitLine("mpg ~ weight", cars[::20]); w')
    x, y = centre(widget.get_by_role("button", name="The point to move"))
    finger = lab.page.context.new_cdp_session(lab.page)
    for kind, up in [("touchStart", 0), ("touchMove", 30), ("touchMove", 90), ("touchEnd", None)]:
        points = [] if up is None else [{"x": x, "y": y - up}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    said(widget).to_contain_text("With 1 point moved, the best slope is")
    press(widget, "Put the points back")
    said(widget).to_contain_text("No line has a smaller SSE")


def test_cp_scrubs_and_a_copied_column_has_no_inverse(lab):
    widget = lab.run('w = tr.TreePruning("mpg ~ .", cars); w')
    scrubber(widget, "cp").fill("2")
    lab.until("w.step", 2)
    said(widget).to_contain_text(f"{lab.value('w.pruned.n_leaves')} leaves")

    widget = lab.run('w = tr.NormalEquation("mpg ~ weight", cars, step=3); w')
    widget.get_by_label("Extra column").select_option(label="a copy of weight")
    said(widget).to_contain_text("has no inverse")
    lab.until("(w.result.rank, w.result.inverse is None)", (2, True))


def test_a_quiz_waits_for_the_guess(lab):
    widget = lab.run('w = tr.Stepwise("mpg ~ .", cars, quiz=True); w')
    press(widget, "Last step")
    scrubber(widget).fill("2")
    expect(scrubber(widget)).to_have_value("0")
    press(widget, "drop weight")
    expect(widget.locator(".tr-prompt")).to_contain_text("You chose drop weight")
    lab.until(
        "w.guesses[['guess', 'answer', 'right']].values.tolist()",
        [["drop weight", "drop acceleration", False]],
    )

    widget = lab.run('w = tr.TreeGrowth("mpg ~ horsepower + weight", cars, quiz=True); w')
    widget.get_by_label("Feature").select_option(label="weight")
    scrubber(widget, "Threshold").fill("30")
    guess = widget.locator(".tr-caption .tr-error").inner_text()
    press(widget, "This is my guess")
    expect(widget.locator(".tr-prompt")).to_contain_text("less than the best cut, weight < 2764.5")
    lab.until("list(w.guesses.guess)", [guess])


def test_a_bad_value_shows_and_keeps_the_scene(lab):
    widget = lab.run('w = tr.GradientDescent("mpg ~ weight", cars, step=3); w')
    said(widget).to_contain_text("Step 3")
    with pytest.raises(AssertionError, match="InputError"):
        lab.value("setattr(w, 'alpha', -1)")
    expect(widget.get_by_role("alert")).to_contain_text("alpha must be above 0")
    press(widget, "Next step")
    said(widget).to_contain_text("Step 4")
    lab.value("setattr(w, 'alpha', 0.37)")
    expect(widget.get_by_role("alert")).to_be_empty()
    expect(widget).to_contain_text("α = 0.37")


def test_fast_clicks_end_on_the_last(lab):
    widget = lab.run('w = tr.GradientDescent("mpg ~ weight", cars); w')
    x, y = centre(widget.locator("rect.tr-plane"))
    for dx in (-60, 60, -40, 40, -20, 0):
        lab.page.mouse.click(x + dx, y - 50)
    expect(widget.get_by_role("status")).to_be_empty()
    start = lab.value("w.start")
    assert abs(start[0] - 23.5) < 0.5
    said(widget).to_contain_text(f"θ = ({num(start[0])}, {num(start[1])})")


def test_two_views_agree_and_twenty_widgets_are_independent(lab):
    views = lab.run('w = tr.GradientDescent("mpg ~ weight", cars); display(w, w)')
    press(views.first, "Next step")
    scrubber(views.last, "Learning rate").fill("7")
    expect(scrubber(views.last)).to_have_value("1")
    expect(views.first).to_contain_text("α = 0.5")

    many = lab.run('display(*(tr.TreeGrowth("mpg ~ weight", cars[k:]) for k in range(20)))')
    expect(many).to_have_count(20, timeout=60_000)
    press(many.last, "Next step")
    assert [s.input_value() for s in scrubber(many).all()] == ["0"] * 19 + ["1"]


def test_full_screen_is_larger_and_obeys_a_clicker(lab):
    widget = lab.run('tr.Stepwise("mpg ~ .", cars)')
    small = widget.locator(".tr-title").bounding_box()["height"]
    press(widget, "Full screen")
    lab.page.wait_for_function("() => document.fullscreenElement")
    assert widget.locator(".tr-title").bounding_box()["height"] > 1.3 * small
    expect(widget.locator(".tr-foot")).to_be_in_viewport(ratio=0.99)
    for key in ("PageDown", "PageDown", "PageUp"):
        lab.page.keyboard.press(key)
    expect(scrubber(widget)).to_have_value("1")
    press(widget, "Full screen")
    lab.page.wait_for_function("() => !document.fullscreenElement")


def test_with_no_full_screen_the_widget_covers_the_notebook(lab):
    widget = lab.run('w = tr.Stepwise("mpg ~ .", cars); w')
    widget.evaluate("root => { root.requestFullscreen = undefined }")
    before = widget.bounding_box()
    press(widget, "Full screen")
    assert widget.bounding_box() == {"x": 0, "y": 0, **lab.page.viewport_size}
    lab.page.keyboard.press("ArrowRight")
    lab.until("w.step", 1)
    lab.page.keyboard.press("Escape")
    expect(widget.get_by_label("Full screen", exact=True)).to_be_visible()
    assert widget.bounding_box() == before


def test_the_dark_theme_is_followed(lab):
    widget = lab.run('tr.FitLine("mpg ~ weight", cars)')
    expect(widget).to_have_css("background-color", "rgb(255, 255, 255)")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(widget).to_have_css("background-color", "rgb(17, 17, 17)")
    expect(widget).to_have_css("color", "rgb(232, 235, 239)")


def test_stepping_goes_on_with_the_kernel_gone(new_notebook):
    book = new_notebook()
    widget = book.run('tr.GradientDescent("mpg ~ weight", cars)')
    scrubber(widget, "Learning rate").fill("7")
    expect(widget.locator("table")).to_contain_text("− 0.5 ×")
    book.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
    scrubber(widget, "Learning rate").fill("14")
    press(widget, "Last step")
    said(widget).to_contain_text("diverged")
    book.page.mouse.click(*centre(widget.locator("rect.tr-plane")))
    expect(widget.get_by_role("status")).to_contain_text("busy or gone")
    press(widget, "First step")
    said(widget).to_contain_text("Descent starts")
    book.page.context.close()
