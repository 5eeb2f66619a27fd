"""Wide tables show whole columns, and keep in sight the number that the sentence speaks of."""

import pytest

from ..samples import WIDGETS
from .test_look import go_to, page, settle, show  # noqa: F401

WINDOWS = [(390, 750), (930, 657)]
HIDDEN = """root => [...root.querySelectorAll(".tr-columns > .tr-scroll")].flatMap((box) => {
    const [names, ...columns] = box.querySelectorAll("thead th"), at = (node) => node.getBoundingClientRect();
    const edge = at(names).right, {right, bottom} = at(box), top = at(names).bottom;
    const cut = columns.filter((column) => at(column).left < edge - 2 && at(column).right > edge + 2);
    const lost = [...box.querySelectorAll("[data-follow]")].filter((cell) => {
        const a = at(cell);
        return a.left < edge - 2 || a.right > right + 2 || a.top < top - 2 || a.bottom > bottom + 2;
    });
    return [...cut, ...lost].map((cell) => cell.textContent);
})"""


@pytest.mark.parametrize("case", ["cars", "names", "wide"])
@pytest.mark.parametrize("kind", ["Stepwise", "NormalEquation"])
def test_no_column_is_half_hidden_and_the_current_number_is_in_sight(page, kind, case, tmp_path):  # noqa: F811
    widget = WIDGETS[f"{kind}-{case}"]()
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        root = show(page, widget, tmp_path)
        assert root.locator(".tr-columns").count()
        for step in [*range(widget.n_steps), *reversed(range(widget.n_steps))]:
            go_to(root, step)
            assert root.evaluate(HIDDEN) == [], (width, step)


@pytest.mark.parametrize("name", ["Stepwise-quiz", "Stepwise-long-quiz"])
def test_the_moves_of_a_quiz_fit_its_prompt(page, name, tmp_path):  # noqa: F811
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        root = show(page, WIDGETS[name](), tmp_path)
        for step in range(3):
            go_to(root, step)
            assert root.locator(".tr-prompt button").count()
            assert root.locator(".tr-prompt").evaluate("box => box.scrollHeight - box.clientHeight") <= 1
