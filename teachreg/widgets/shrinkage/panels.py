"""The coefficients' paths, the errors, and the table of coefficients."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...language.width import shortened, width_of
from ...models.shrinkage import method_name
from ...models.shrinkage_steps import Walk
from ...scene.chart import Chart, Span, span
from ...scene.lettering import BOLD, SMALL, label, spread
from ...scene.markup import Element, Markup, by, during, el
from ...scene.panels import Panel, heads, panel, table
from .ruler import Ruler

HEIGHT, QUIZ_HEIGHT = 275, 250  # a quiz's prompt takes some of the room
DRAWN = 50  # the most coefficients to draw, or to list
NAMES_SHARE = 0.25  # of the picture's width, at most, for the names at the start of the paths


def height_of(walk: Walk) -> int:
    return QUIZ_HEIGHT if walk.quiz else HEIGHT


def _ruler(walk: Walk, y_span: Span, y_label: str, width: int, gutter: float = 0) -> Ruler:
    """`gutter` is the pixels to leave before the smallest λ."""
    low, high = span(np.log10(walk.search.path.penalties), pad=0.03)
    chart = Chart(
        (low, high), y_span, say("penalty λ (log scale)"), y_label, width, height_of(walk), x_names=[]
    )
    extra = (high - low) * gutter / (chart.x.end - chart.x.start - gutter)
    return Ruler(walk, replace(chart, x_span=(low - extra, high)))


def paths_panel(walk: Walk, width: int, scrubs: bool) -> Panel:
    betas, drawn = walk.search.path.betas, walk.by_size[:DRAWN]
    room = min(NAMES_SHARE * width, max(width_of(walk.names[j], SMALL * BOLD) for j in walk.named) + 1)
    ruler = _ruler(walk, span(0, betas, pad=0.1), say("standardised coefficient β"), width, room + 4)
    chart, colour = ruler.chart, {j: f"c{k}" for k, j in enumerate(walk.named)}
    paths = {j: _path(ruler, betas[:, j]) for j in drawn}
    lines = [
        el("path.line.thin.baseline", d="".join(paths[j] for j in drawn if j not in colour), opacity=0.6),
        *(el(f"path.line.{colour[j]}", d=paths[j]) for j in colour),
    ]
    picture = chart.picture(
        ruler.ticks(),
        el("path.axis", d=f"M{ruler.stops[0]} {chart.y(0):.1f}H{chart.x.end}"),
        None if walk.quiz else el("g", *lines, opacity=0.4),
        ruler.so_far(*lines),
        ruler.cursor(scrubs),
        *(ruler.dot(colour[j], betas[:, j], 4) for j in colour),
        by("step", _rings(ruler)),
        *_names(ruler, colour, room),
        ruler.surface() if scrubs else None,
    )
    if walk.search.method == "lasso":
        caption = say("A name is crossed out while its β is 0.")
    else:
        caption = say("Each line is one feature's coefficient.")
    return panel(say("{method} paths", method=method_name(walk.search.method)), picture, caption=caption)


def _path(ruler: Ruler, beta: np.ndarray) -> str:
    """A coefficient's line, without the stretches where it rests at 0."""
    near = np.convolve(beta != 0, [1, 1, 1], "same") > 0
    points = ruler.chart.points(ruler.logs, beta)
    joined = np.append(False, (beta[1:] != 0) | (beta[:-1] != 0))
    return "".join(("L" if joined[k] else "M") + points[k] for k in np.flatnonzero(near))


def _rings(ruler: Ruler) -> Iterator[Markup]:
    """At each step, a ring where a coefficient has just reached 0 or left it."""
    for step, x in zip(ruler.walk.steps, ruler.stops, strict=True):
        yield el("circle.line.thin", r=8, cx=x, cy=ruler.chart.y(0)) if step.zeroed or step.back else None


def _names(ruler: Ruler, colour: dict[int, str], room: float) -> Iterator[Element]:
    """Each name stands where its line starts, with a short stroke to it."""
    walk, y, x = ruler.walk, ruler.chart.y, ruler.stops[0]
    starts = [y(walk.steps[0].beta[j]) for j in colour]
    for j, start, height in zip(colour, starts, spread(starts, y.end + 6, y.start - 8), strict=True):
        kept = label(walk.names[j], x - 8, height + 4, "small.strong.halo", "end", room)
        gone = label(walk.names[j], x - 8, height + 4, "small", "end", room, text_decoration="line-through")
        stroke = el("path.line.thin", d=f"M{x - 7:.1f} {height:.1f}L{x} {start:.1f}")
        name = by("step", (kept if step.beta[j] else gone for step in walk.steps))
        yield el(f"g.{colour[j]}", stroke, name, data_link=f"feature{j}")


def errors_panel(walk: Walk, width: int, scrubs: bool) -> Panel:
    errors, training = walk.search.errors, walk.search.training_mse
    lows, highs = np.maximum(errors.mse - errors.std_error, 0), errors.mse + errors.std_error
    low, high = span(training, lows, highs, pad=0.16)
    if walk.quiz:  # an axis that fitted the curve would tell how low it goes
        low = -0.1 * high
    ruler = _ruler(walk, (low, high), say("mean squared error"), width)
    chart, logs = ruler.chart, ruler.logs
    curves = [
        el("path.fill.error", d=chart.line([*logs, *logs[::-1]], [*lows, *highs[::-1]]), opacity=0.14),
        el("path.line.model.dashed", d=chart.line(logs, training)),
        el("path.line.error", d=chart.line(logs, errors.mse)),
    ]
    choice = _choice(ruler)
    picture = chart.picture(
        ruler.ticks(),
        *([ruler.so_far(*curves)] if walk.quiz else curves),
        ruler.cursor(scrubs),
        ruler.dot("model", training),
        ruler.dot("error", errors.mse),
        during(len(walk.steps) - 1, None, choice) if walk.quiz else choice,
        _band_name(ruler, highs),
        label(
            say("training"), ruler.stops[0], chart.y(training[-1]) + 16, "small.strong.halo.model", "start"
        ),
        ruler.surface() if scrubs else None,
    )
    return panel(say("Errors"), picture, caption=say("Band: ± 1 standard error. Square: the lowest."))


def _band_name(ruler: Ruler, highs: np.ndarray) -> Element:
    """Over the start of the band, or over its end if the choice is in the way. A quiz hides the end."""
    text, look, chart = say("cross-validated"), "small.strong.halo.error", ruler.chart
    x, width = chart.x(ruler.logs), width_of(text, SMALL * BOLD)
    if ruler.walk.quiz:
        return label(text, x[-1], chart.y(highs[-1]) - 7, look, "start")
    if x[ruler.walk.search.errors.chosen] < x[-1] + width + 8:
        return label(text, x[0], chart.y(highs[x >= x[0] - width].max()) - 7, look, "end")
    return label(text, x[-1], chart.y(highs[x <= x[-1] + width].max()) - 7, look, "start")


def _choice(ruler: Ruler) -> Element:
    """The limit that the rule sets, and a ring on the last λ that is under it."""
    chart, errors = ruler.chart, ruler.walk.search.errors
    limit = errors.mse[errors.lowest] + errors.std_error[errors.lowest]
    x, y = chart.x(ruler.logs[errors.chosen]), chart.y(errors.mse[errors.chosen])
    name = say("the choice")
    half = width_of(name, SMALL * BOLD) / 2
    # The name stands clear of the others, at the top of a stroke from the ring.
    top = max(y - 44, chart.y.end + 6)
    lowest = chart.places(ruler.logs[[errors.lowest]], errors.mse[[errors.lowest]])[0]
    middle = min(max(x, chart.x.start + half + 4), chart.width - half - 2)
    return el(
        "g",
        chart.level(limit),
        el("path.mark", d="M-4 -4h8v8h-8z", transform=lowest),
        _limit_name(ruler, limit),
        el(
            "g.chosen",
            el("circle.line", r=8, cx=x, cy=y),
            el("path.line.thin", d=f"M{x:.1f} {y - 8:.1f}V{top:.1f}"),
            label(name, middle, top - 4, "small.strong.halo"),
        ),
    )


def _limit_name(ruler: Ruler, limit: float) -> Element:
    """Under the limit's line, at an end where the curve is above it."""
    chart, mse, text = ruler.chart, ruler.walk.search.errors.mse, say("lowest + 1 s.e.")
    if mse[0] <= limit < mse[-1]:
        return label(text, ruler.stops[0], chart.y(limit) + 13, "small.baseline.halo", "start")
    return label(text, chart.x.end, chart.y(limit) + 20, "small.baseline.halo", "end")


def table_panel(walk: Walk) -> Panel:
    rows = []
    for j in sorted(walk.by_size[:DRAWN]):
        name = el("th", shortened(walk.names[j], 110), scope="row", title=walk.names[j])
        beta = el("td", by("step", (num(step.beta[j]) for step in walk.steps)))
        coef = el("td.model", by("step", map(num, walk.coefs[:, j].tolist())))
        rows.append(el("tr", name, beta, coef, data_link=f"feature{j}"))
    head = heads(say("feature"), "β", say("slope"))
    return panel(
        say("Coefficients"),
        table(say("Coefficients"), head, rows, "wide"),
        caption=say("β is per standard deviation; the slope is per unit."),
    )
