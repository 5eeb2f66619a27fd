"""Beside the stepwise table: the scores by round, and the final model."""

from typing import Any

import numpy as np
import pandas as pd

from ...language.numbers import Format, fixed, num
from ...language.width import shortened
from ...models.linear import p_value
from ...models.stepwise import Selection
from ...scene.chart import Chart, span
from ...scene.layout import heads, panel, table
from ...scene.lettering import label, spread
from ...scene.markup import Markup, by, during, el, trail


def by_round(result: Selection, yours: Selection | None, quiz: bool) -> Markup:
    """R², adjusted R² and the test error after each round."""
    rounds, caption = result.rounds, "The model after each round"
    theirs = yours.rounds.your_score if yours and result.criterion == "adj_r2" else None
    if not quiz:
        return panel(caption, 320, *_pictures(rounds, theirs, len(rounds) - 1))
    # Axes that held every round would tell when the search stops, and how far the scores move.
    terms = len(result.design.term_names)
    so_far = [_pictures(rounds.iloc[: k + 1], theirs, max(k, terms)) for k in range(len(rounds))]
    return panel(caption, 320, *(by("step", picture) for picture in zip(*so_far, strict=True)))


def _pictures(rounds: pd.DataFrame, theirs: pd.Series | None, last_round: int) -> list[Markup]:
    x_span = (-0.3, max(last_round, 1) + 0.3)
    curves = {"R²": (rounds.r2, "baseline.dashed"), "adjusted R²": (rounds.adj_r2, "model")}
    if theirs is not None:
        curves["your score"] = theirs.iloc[: len(rounds)], "yours.dashed"
    if "test_rmse" not in rounds:
        return [_curves(curves, x_span, "share explained", 250, fixed)]
    return [
        _curves(curves, x_span, "share explained", 165, fixed),
        _curves({"test RMSE": (rounds.test_rmse, "error")}, x_span, "test error", 165, num),
    ]


def _curves(
    curves: dict[str, tuple[Any, str]], x_span: tuple[float, float], name: str, height: int, write: Format
) -> Markup:
    values = np.concatenate([y for y, _ in curves.values()])
    chart = Chart(
        x_span,
        span(values, pad=0.12) if values.any() else (-0.12, 1),
        "round",
        name,
        320,
        height,
        right=74,
        counts=True,
    )
    rounds = max(len(y) for y, _ in curves.values())
    heights = [
        spread([chart.y(y.iloc[min(k, len(y) - 1)]) for y, _ in curves.values()], 16, chart.y.start - 8, 25)
        for k in range(rounds)
    ]
    marks = []
    for i, (text, (y, look)) in enumerate(curves.items()):
        points, colour = chart.points(range(len(y)), y), look.split(".")[0]
        reading = by("step", map(write, y))
        tag = el(
            f"g.{colour}",
            label(text, 0, -2, "small", "start"),
            label(reading, 0, 10, "small.strong", "start"),
        )
        marks += [
            el(f"polyline.line.{look}", points=trail(points)),
            *(
                during(k, None, el(f"circle.mark.{colour}", r=3.5, transform=f"translate({point})"))
                for k, point in enumerate(points)
            ),
            el(
                "g.glide",
                tag,
                transform=by("step", (f"translate({chart.x.end + 6} {at[i]:.1f})" for at in heights)),
            ),
        ]
    return el("svg", chart.frame(), *marks, viewBox=f"0 0 {chart.width} {height}")


def final_model(result: Selection) -> list[Markup]:
    model, rows = result.model, []
    exact = result.is_exact(result.search[-1].current)
    for name, row in model.summary().coefficients.iterrows():
        tests = ["–"] * 3 if exact else [num(row.std_error), num(row.t), p_value(row.p)]
        heading = el("th", shortened(name, 240), scope="row", title=name)
        rows.append(
            el("tr", heading, el("td.model.strong", num(row.estimate)), *(el("td", t) for t in tests))
        )
    if exact:
        warning = "The fit is exact, so there are no residuals from which to work out t and p."
    elif result.selected:
        warning = "The same rows chose these features, so the p-values look better than they should."
    else:
        warning = "With no features, the model guesses the mean for every row."
    fit = f"R² is {fixed(model.r2)}, and RMSE is {num(model.rmse)} on the rows that it was fitted to."
    head = heads("term", "coefficient", "std. error", "t", "p")
    return [
        panel("The final model", 580, table("Coefficients", head, rows, "wide")),
        panel("How to read it", 320, el("p", fit), el("p", warning)),
    ]
