"""Beside the curves: the errors against the model's flexibility. A level shows once its step is reached."""

from collections.abc import Iterator

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...models.bias_variance import Flexibility
from ...scene.chart import Chart
from ...scene.controls import moves
from ...scene.lettering import label, spread
from ...scene.markup import Element, Markup, by, during, el, trail
from ...scene.panels import WIDE, Panel, heads, panel, table
from .narration import DIGITS, WORDS, levels_shown, parts

HEIGHT, MARGIN = 275, 62  # of a chart; the marks are named in the margin
HEADROOM = 1.2  # the axis ends at this many times the stiffest model's error, so one wild error hides nothing
BAR = 0.36  # half a bar's width, in levels


def _chart(result: Flexibility, errors: np.ndarray, y_label: str) -> Chart:
    """`errors` has a row a level."""
    top = min(errors.max(), max(HEADROOM * errors[0].max(), 2 * errors.max(axis=1).min()))
    top = top or errors.max() or result.design.y.var()
    across = (-0.6, result.top + 0.6)
    return Chart(across, (0, 1.14 * top), say(WORDS[result.model].axis), y_label, WIDE, HEIGHT, MARGIN, True)


def errors_panel(result: Flexibility) -> Panel:
    errors, shown = result.errors, levels_shown(result)
    levels, training, held_out = (
        errors.index.to_numpy(),
        errors.training.to_numpy(),
        errors.held_out.to_numpy(),
    )
    chart = _chart(result, np.column_stack([training, held_out]), say("mean squared error"))
    lines = [(say("held out"), "error", held_out), (say("training"), "model", training)]
    marks: list[Markup] = [_cursor(chart, shown)]
    for (_, colour, values), dashes in zip(lines, ("", ".dashed"), strict=True):
        within = np.minimum(values, chart.y.high)
        points = chart.points(levels, np.minimum(values, 50 * chart.y.high))
        marks.append(chart.inside(el(f"polyline.line.{colour}{dashes}", points=trail(points))))
        marks += [
            during(k, None, el(f"path.fill.{colour}", d=_dot(values[k] > within[k]), transform=place))
            for k, place in enumerate(chart.places(levels, within))
        ]
    placed = [_apart(chart, [_height(chart, values[level]) for _, _, values in lines]) for level in shown]
    for k, (name, colour, values) in enumerate(lines):
        readings = [num(values[level], DIGITS) for level in shown]
        marks.append(_reading(chart, name, colour, readings, [each[k] for each in placed]))
    if not result.truth:
        marks.append(_lowest(chart, result))
    caption = say("Held-out error comes from {folds} folds of the data.", folds=result.n_folds)
    return panel(say("Errors"), chart.picture(*marks, *_shortcuts(chart, len(levels))), caption=caption)


def _dot(off_the_chart: bool) -> str:
    return "M-5 6h10L0-3z" if off_the_chart else "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0"


def _height(chart: Chart, value: float) -> float:
    return chart.y(min(value, chart.y.high))


def split_panel(result: Flexibility) -> Panel:
    errors, shown = result.errors, levels_shown(result)
    tops = errors[["noise", "variance", "bias2"]].to_numpy().cumsum(axis=1)
    chart = _chart(result, tops, say("expected squared error"))
    edges = chart.y(np.minimum(np.column_stack([np.zeros(len(tops)), tops]), chart.y.high))
    layers = [
        (say("noise"), "baseline", 0.35),
        (say("variance"), "model", 0.9),
        (say("bias²"), "chosen", 0.6),
    ]
    marks: list[Markup] = [_cursor(chart, shown)]
    for level, own in enumerate(edges):
        left, right = chart.x(level - BAR), chart.x(level + BAR)
        bar = [
            el(
                f"rect.fill.{colour}",
                x=left,
                y=own[k + 1],
                width=right - left,
                height=own[k] - own[k + 1],
                opacity=opacity,
            )
            for k, (_, colour, opacity) in enumerate(layers)
        ]
        if tops[level, -1] > chart.y.high:
            bar.append(el("path.fill", d=_dot(True), transform=f"translate({chart.x(level):.1f} 4)"))
        marks.append(during(level, None, el("g", *bar)))
    middles = (edges[:, 1:] + edges[:, :-1]) / 2
    placed = [_apart(chart, middles[level, ::-1].tolist())[::-1] for level in shown]
    readings = [parts(result, level) for level in shown]
    for k, ((name, colour, _), key) in enumerate(zip(layers, ("noise", "variance", "bias"), strict=True)):
        marks.append(
            _reading(chart, name, colour, [each[key] for each in readings], [each[k] for each in placed])
        )
    picture = chart.picture(*marks, _lowest(chart, result), *_shortcuts(chart, len(tops)))
    return panel(
        say("Bias and variance"), picture, caption=say("The three parts add up to the error on new rows.")
    )


def _apart(chart: Chart, heights: list[float]) -> list[float]:
    """Heights near these, at which readings of two lines each do not touch."""
    return spread(heights, chart.y.end + 8, chart.y.start - 12, 28)


def _reading(chart: Chart, name: str, colour: str, values: list[str], heights: list[float]) -> Element:
    """A name in the margin, above its value at each step."""
    x, room = chart.x.end + 4, MARGIN - 4
    return el(
        f"g.{colour}.glide",
        label(name, x, 0, "small.strong", "start", room),
        by("step", (label(value, x, 12, "small", "start", room) for value in values)),
        transform=by("step", (f"translate(0 {y:.0f})" for y in heights)),
    )


def _cursor(chart: Chart, shown: list[int]) -> Element:
    """A band behind the level that is on show."""
    box = {"y": chart.y.end, "width": chart.x(1) - chart.x(0), "height": chart.y.start - chart.y.end}
    moved = by("step", (f"translate({chart.x(level - 0.5):.1f})" for level in shown))
    return el("rect.fill.pale.glide", **box, opacity=0.3, transform=moved)


def _lowest(chart: Chart, result: Flexibility) -> Markup:
    x, y = chart.x(result.best), _height(chart, result.scores[result.best])
    name = label(
        say("lowest"), np.clip(x, chart.x.start + 20, chart.x.end - 18), max(y - 20, 10), "small.strong.halo"
    )
    return during(len(result.curves), None, el("g", el("path.fill", d=f"M{x:.1f} {y - 6:.1f}l-4-9h8z"), name))


def _shortcuts(chart: Chart, levels: int) -> Iterator[Element]:
    """A click on the chart goes to that level."""
    box = {"y": chart.y.end, "width": chart.x(1) - chart.x(0), "height": chart.y.start - chart.y.end}
    for step in range(levels):
        yield el("g", el("rect.plane", x=chart.x(step - 0.5), **box), data_set=moves(step=step))


def table_panel(result: Flexibility, opening: bool) -> Panel:
    if opening:
        return panel(say("Table"))
    errors, last = result.errors, len(result.curves)
    names = [say("training"), say("held out")]
    names += (
        [say("bias²"), say("variance"), say("noise"), say("sum")]
        if result.truth
        else [say("s.e."), say("spread")]
    )
    rows = []
    for step in range(last):
        row = errors.loc[step]
        cells = [num(row.training, DIGITS), num(row.held_out, DIGITS)]
        if result.truth:
            split = parts(result, step)
            cells += [split["bias"], split["variance"], split["noise"], split["error"]]
        else:
            cells += [num(row.std_error, 2), num(row.spread, 2)]
        mark = during(last, None, "✓ ", "") if step == result.best else ""
        head = el("th", during(step, step + 1, "▸ ", mark), str(step), scope="row")
        line = el(
            "tr",
            head,
            *(el("td", cell) for cell in cells),
            data_set=moves(step=step),
            data_follow=during(step, step + 1, ""),
        )
        rows.append(during(step, None, line))
    head_row = heads(say(WORDS[result.model].name), *names)
    return panel(say("Table"), table(say("The errors at each step"), head_row, rows, "wide"))
