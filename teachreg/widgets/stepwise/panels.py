"""Beside the stepwise table: the scores by round, and the final model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...language.messages import say, sentences
from ...language.numbers import Format, fixed, num
from ...language.width import shortened
from ...models.linear import p_value
from ...models.stepwise import Steps
from ...scene.chart import Chart, Span, span
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, during, el, trail
from ...scene.panels import WIDE, Panel, heads, panel, picture, table

HEIGHT = 290  # of the chart, or of the two that share its place
AXIS_NAME = 16  # the upper of two charts leaves it to the lower


class Curve(NamedTuple):
    name: str
    values: pd.Series  # by round
    colour: str
    dashed: bool = False

    def at(self, number: int) -> float:
        """Its value after this round, or its last."""
        return self.values.iloc[min(number, len(self.values) - 1)]


def by_round(result: Steps, quiz: bool) -> Panel:
    """R², adjusted R² and the test error after each round."""
    rounds, name, yours = result.rounds, say("Scores by round"), result.attempt.selection
    theirs = yours.rounds.your_score if yours and result.criterion == "adj_r2" else None
    if not quiz:
        return panel(name, _picture(rounds, theirs, len(rounds) - 1))
    # Axes that held every round would tell when the search stops, and how far the scores move.
    terms = len(result.design.term_names)
    so_far = [_picture(rounds.iloc[: k + 1], theirs, max(k, terms)) for k in range(len(rounds))]
    return panel(name, by("step", so_far))


def _picture(rounds: pd.DataFrame, theirs: pd.Series | None, last_round: int) -> Markup:
    x_span = (-0.3, max(last_round, 1) + 0.3)
    shares = [
        Curve("R²", rounds.r2, "baseline", dashed=True),
        Curve(say("adjusted R²"), rounds.adj_r2, "model"),
    ]
    if theirs is not None:
        shares.append(Curve(say("your score"), theirs.iloc[: len(rounds)], "yours", dashed=True))
    explained = say("share explained")
    if "test_rmse" not in rounds:
        return picture(WIDE, HEIGHT, _chart(shares, x_span, (say("round"), explained), HEIGHT, fixed))
    each, errors = (HEIGHT + AXIS_NAME) // 2, [Curve(say("test RMSE"), rounds.test_rmse, "error")]
    upper = _chart(shares, x_span, ("", explained), each, fixed)
    lower = _chart(errors, x_span, (say("round"), say("test error")), each, num)
    return picture(WIDE, HEIGHT, upper, el("g", lower, transform=f"translate(0 {HEIGHT - each})"))


def _chart(
    curves: Sequence[Curve], x_span: Span, labels: tuple[str, str], height: int, write: Format
) -> Markup:
    values = np.concatenate([curve.values for curve in curves])
    y_span = span(values, pad=0.12) if values.any() else (-0.12, 1)
    chart = Chart(x_span, y_span, *labels, WIDE, height, right=76, counts=True)
    tag_heights = [  # a row a round, and a column a curve
        spread([chart.y(curve.at(number)) for curve in curves], 16, chart.y.start - 8, 25)
        for number in range(max(len(curve.values) for curve in curves))
    ]
    rounds = range(len(tag_heights))
    cursor = by("step", (f"translate({chart.x(number):.1f})" for number in rounds))
    marks: list[Markup] = [
        el("path.line.thin.pale.glide", d=f"M0 {chart.y.end}V{chart.y.start}", transform=cursor)
    ]
    for curve, heights in zip(curves, zip(*tag_heights, strict=True), strict=True):
        marks += [*_line(chart, curve), _tag(chart, curve, heights, write)]
    return el("g", chart.frame(), *marks)


def _line(chart: Chart, curve: Curve) -> list[Markup]:
    points = chart.points(range(len(curve.values)), curve.values)
    look = f"{curve.colour}.dashed" if curve.dashed else curve.colour
    dots = (
        el(
            f"circle.mark.appear.{curve.colour}",
            r=3.5,
            transform=f"translate({point})",
            data_link=f"round{number}",
        )
        for number, point in enumerate(points)
    )
    return [
        el(f"polyline.line.{look}", points=trail(points)),
        *(during(number, None, dot) for number, dot in enumerate(dots)),
    ]


def _tag(chart: Chart, curve: Curve, heights: Sequence[float], write: Format) -> Markup:
    """The curve's name and its latest value, in the margin."""
    name = label(curve.name, 0, -2, "small", "start", room=70)
    reading = label(by("step", map(write, curve.values)), 0, 10, "small.strong", "start")
    places = (f"translate({chart.x.end + 6} {height:.1f})" for height in heights)
    return el("g.glide", el(f"g.{curve.colour}", name, reading), transform=by("step", places))


def final_model(result: Steps, step: int) -> Panel:
    """It is held back until `step`."""
    model, rows = result.model, []
    exact = result.is_exact(result.search[-1].current)
    for name, row in model.summary().coefficients.iterrows():
        tests = ["–", "–", "–"] if exact else [num(row.std_error), num(row.t), p_value(row.p)]
        heading = el("th", shortened(name, 100), scope="row", title=name)
        estimate = el("td.model.strong", num(row.estimate))
        rows.append(el("tr", heading, estimate, *(el("td", text) for text in tests)))
    if exact:
        warning = say("The fit is exact, so there are no residuals from which to work out t and p.")
    elif result.selected:
        warning = say("The same rows chose these features, so the p-values look better than they should.")
    else:
        warning = say("With no features, the model guesses the mean for every row.")
    fit = say(
        "R² is {r2}, and RMSE is {rmse} on the rows that it was fitted to.",
        r2=fixed(model.r2),
        rmse=num(model.rmse),
    )
    head = heads(say("term"), say("coefficient"), say("std. error"), "t", "p")
    waiting = el("p", say("The final model appears here when the search has stopped."))
    return panel(
        say("The final model"),
        during(step, None, table(say("Coefficients"), head, rows, "wide.close"), waiting),
        during(step, None, el("p", sentences(fit, warning))),
    )
