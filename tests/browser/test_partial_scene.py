"""A host whose Python is late with the rest of a scene, or never sends it."""

import pytest
from playwright.sync_api import expect

import teachreg as tr
from teachreg.player import page as pages

from .test_in_lab import press, said, scrubber

HOST = """async ([script, style, start]) => {
    const player = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})));
    document.head.appendChild(document.createElement("style")).textContent = style;
    const handlers = {};
    Object.assign(window, {state: {...start, _scene: Uint8Array.from(start._scene)}, sent: []});
    window.deliver = (bytes) => ((state._scene = Uint8Array.from(bytes)), handlers["change:_scene"]());
    const model = {
        get: (name) => state[name],
        set: (name, value) => (state[name] = value),
        on: (event, handler) => (handlers[event] = handler),
        send: (message) => sent.push(message),
        save_changes() {},
    };
    await player.default.render({model, el: document.body});
}"""


@pytest.fixture
def host(browser):
    with browser.new_page() as page:

        def show(widget, **axes):
            assert not widget.scene.whole
            state = {"step": 0, "error": "", "_axes": widget._axes | axes, "_scene": list(widget._scene)}
            page.evaluate(HOST, [pages.SCRIPT, pages.STYLE, state])
            return page.locator(".tr-root")

        yield show


def answer_the_request(root, widget):
    (request,) = root.page.evaluate("sent")
    widget._receive(request)
    root.page.evaluate("bytes => deliver(bytes)", list(widget._scene))


def test_a_control_waits_for_its_panels_and_then_goes_where_it_was_put(host, cars):
    widget = tr.GradientDescent("mpg ~ weight", cars)
    root, drawn = host(widget), widget._axes["alpha"]
    scrubber(root, "Learning rate").fill("14")
    press(root, "Last step")
    expect(scrubber(root, "Learning rate")).to_have_value(str(drawn))
    expect(root.get_by_role("status")).not_to_be_empty()
    said(root).to_contain_text("converged")
    root.page.wait_for_function("() => state.step > 0")
    assert root.page.evaluate("state._axes.alpha") == drawn  # Python's result stays that of the screen

    answer_the_request(root, widget)
    expect(scrubber(root, "Learning rate")).to_have_value("14")
    said(root).to_contain_text("α = 2.5 is above the limit")
    expect(root.get_by_role("status")).to_be_empty()
    assert root.page.evaluate("[state._axes.alpha, sent.length]") == [14, 1]


def test_a_scene_that_stays_partial_says_so_and_shows_the_alpha_that_it_has(host, cars):
    widget = tr.GradientDescent("mpg ~ weight", cars)
    root = host(widget, alpha=14)
    root.page.set_viewport_size({"width": 390, "height": 664})  # the widget is much taller
    expect(root.locator(".tr-foot .tr-reading")).to_have_text("α = 0.1")
    expect(root.get_by_role("status")).to_contain_text("has not come from Python")
    expect(root.get_by_role("status")).to_be_in_viewport(ratio=1)


def test_steps_that_are_taken_on_an_opening_scene_are_shown_when_the_rest_comes(host, cars, monkeypatch):
    monkeypatch.setattr("teachreg.player.widget.can_open_early", lambda: True)
    widget = tr.TreeGrowth("mpg ~ .", cars)
    root = host(widget)
    press(root, "Next step")
    press(root, "Next step")
    root.page.wait_for_function("() => state.step === 2")
    said(root).to_contain_text("The root holds all")
    expect(root.get_by_role("status")).not_to_be_empty()

    answer_the_request(root, widget)
    expect(scrubber(root, "Step")).to_have_value("2")
    expect(root).to_contain_text("Search in node 2")
    expect(root.get_by_role("status")).to_be_empty()
