"""Read a widget as a student does. Only this file knows how a scene is built."""

import re
from decimal import Decimal

from teachreg.scene.frame import body, framed
from teachreg.scene.layout import tab_axis
from teachreg.scene.markup import Element, apply, el, text_of, value_of

NUMBER = re.compile(r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+-]?\d+)?")


def whole_scene(widget):
    """The scene with every position of every control, as the browser has it once the cell has ended."""
    if widget.scene.whole:
        return widget.scene
    return widget.draw(widget.result, widget._options, widget._offer(widget._options))


class Screen:
    """A widget at one step, with some of its other axes moved. A negative step counts from the end."""

    def __init__(self, widget, step, **axes):
        self.scene = whole_scene(widget) if axes else widget.scene
        self.state = self.scene.state(widget._axes | axes)
        self.state["step"] = step % (self.scene.last_step(self.state) + 1)

    @property
    def sentence(self):
        return text_of(apply(self.scene.narration, self.state))

    @property
    def stage(self):
        """With the panels behind tabs too, after the rest."""
        frame = framed(self.scene, True)
        state = frame["defaults"] | self.state
        behind = [
            body(panel, steady=False)
            for k, place in enumerate(self.scene.places)
            for tab, panel in enumerate(place.panels)
            if tab != value_of(state[tab_axis(k)], state)
        ]
        return apply(el("div", frame["stage"], *behind), state)

    @property
    def in_front(self):
        """The name of the panel that shows in each place."""
        tabs = (value_of(self.state[tab_axis(k)], self.state) for k in range(len(self.scene.places)))
        names = (place.panels[tab].name for place, tab in zip(self.scene.places, tabs, strict=True))
        return [text_of(apply(name, self.state)) for name in names]

    def find(self, tag, within=None):
        """Every element with this tag."""

        def walk(markup):
            if isinstance(markup, Element):
                yield from [markup] * (markup.tag == tag)
                for child in markup.children:
                    yield from walk(child)

        return list(walk(within or self.stage))

    def table(self, name):
        """The table with this accessible name, as a list of cells for each row. Its head comes first."""
        (box,) = (div for div in self.find("div") if div.attributes.get("aria-label") == name)
        return [[text_of(cell).strip() for cell in row.children] for row in self.find("tr", box)]

    @property
    def labels(self):
        """The text in the pictures, and their captions."""
        captions = [div for div in self.find("div") if div.attributes.get("class") == "tr-caption"]
        return [text_of(text) for text in [*self.find("text"), *self.find("figcaption"), *captions]]

    @property
    def everything(self):
        """All that can be read, tooltips and controls included."""

        def words(markup):
            if not isinstance(markup, Element):
                return [str(markup)]
            spoken = [markup.attributes.get(name) for name in ("title", "aria-label", "aria-valuetext")]
            return [*map(str, filter(None, spoken)), *(w for child in markup.children for w in words(child))]

        return "\n".join(words(self.stage))


def numbers(text):
    """The numbers in a text, each keeping the digits that it is shown with."""
    return [Decimal(found.replace(",", "").replace("−", "-")) for found in NUMBER.findall(text)]


def rounds_to(value, shown):
    """Whether `shown` is `value` to its last digit."""
    return abs(float(shown) - value) <= 0.5000001 * 10.0 ** shown.as_tuple().exponent + 1e-12 * abs(value)


def assert_shows(text, *values):
    """The text's numbers are these values, in order, to the digits shown. `...` stands for any one number."""
    found = numbers(text)
    assert len(found) == len(values), (text, values)
    for shown, value in zip(found, values, strict=True):
        assert value is ... or rounds_to(value, shown), f"{shown} is not {value}, in: {text}"
