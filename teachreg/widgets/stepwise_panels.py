"""Beside the stepwise table: the scores by round, and the final model."""

from typing import Any

from ..data.text import fixed, num
from ..models.linear import p_value
from ..models.stepwise import Selection
from ..player.chart import Chart, span
from ..player.lettering import label, shortened, spread
from ..player.markup import Markup, by, during, el, trail
from ..player.scene import heads, panel, table


def by_round(result: Selection, yours: Selection | None) -> Markup:
    """R², adjusted R² and the test error after each round."""
    rounds = result.rounds
    x_span = (-0.3, max(len(rounds) - 1, 1) + 0.3)
    curves = {"R²": (rounds.r2, "baseline.dashed"), "adjusted R²": (rounds.adj_r2, "model")}
    if yours and result.criterion == "adj_r2":
        curves["your score"] = yours.rounds.your_score[: len(rounds)], "yours.dashed"
    height = 165 if result.test else 250
    pictures = [_curves(curves, x_span, "share explained", height)]
    if result.test:
        pictures.append(_curves({"test RMSE": (rounds.test_rmse, "error")}, x_span, "test error", height))
    return panel("The model after each round", 320, *pictures)


def _curves(
    curves: dict[str, tuple[Any, str]], x_span: tuple[float, float], name: str, height: int
) -> Markup:
    chart = Chart(
        x_span,
        span(*(y for y, _ in curves.values()), pad=0.12),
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
        reading = by("step", (num(value) if text == "test RMSE" else fixed(value) for value in y))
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
    rows = [
        el(
            "tr",
            el("th", shortened(name, 240), scope="row", title=name),
            el("td.model.strong", num(row.estimate)),
            *(el("td", text) for text in (num(row.std_error), num(row.t), p_value(row.p))),
        )
        for name, row in result.model.summary().coefficients.iterrows()
    ]
    warning = el("p", "The same rows chose these features, so the p-values look better than they should.")
    model, head = result.model, heads("term", "coefficient", "std. error", "t", "p")
    fit = el(
        "p", f"R² is {fixed(model.r2)}, and RMSE is {num(model.rmse)} on the rows that it was fitted to."
    )
    return [
        panel("The final model", 580, table("Coefficients", head, rows, "wide")),
        panel("How to read it", 320, fit, warning),
    ]
