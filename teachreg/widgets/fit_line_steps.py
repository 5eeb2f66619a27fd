"""The steps of FitLine: the line at each, its errors, and what is said of it."""

from typing import Any

import numpy as np

from ..algorithms.scores import r_squared
from ..data.text import count, fixed, num
from ..models.linear import LinearModel
from ..player.chart import Chart
from ..player.lettering import brief, label
from ..player.markup import Markup, by, el, live
from ..player.scene import heads, panel, table

TURNS = 6
SQUARES = 30  # more would hide each other
BAR = 190  # pixels for SST


class Turning:
    """Lines through the point of means, turning step by step from level to the least-squares slope."""

    def __init__(self, model: LinearModel, chart: Chart) -> None:
        self.model, self.chart = model, chart
        self.x, self.y = model.design.features[0].x, model.design.y
        share = np.linspace(0, 1, TURNS + 1)
        self.slopes = share * model.coef.iloc[1] + 0.0
        self.sse = model.sse + (1 - share) ** 2 * (model.sst - model.sse)  # SSE is a parabola in the slope
        self.ends = [round(chart.x.start + k * (chart.x.end - chart.x.start)) for k in (0.14, 0.86)]
        self.paths = [
            f"M{chart.x.start} {a:.1f}L{chart.x.end} {b:.1f}"
            for a, b in self.heights([chart.x.start, chart.x.end])
        ]

    def heights(self, pixels: Any) -> list[list[float]]:
        """Each step's line, in pixels, above these pixels of x."""
        return self.chart.y(
            self.y.mean() + np.outer(self.slopes, self.chart.x.invert(np.array(pixels)) - self.x.mean())
        ).tolist()

    def residuals(self, px: np.ndarray, py: np.ndarray) -> Markup:
        starts = [f"M{x} {y}V" for x, y in zip(px.tolist(), py.tolist(), strict=True)]
        return by(
            "step",
            (
                "".join(f"{start}{h:.1f}" for start, h in zip(starts, row, strict=True))
                for row in self.heights(px)
            ),
        )

    def squares(self, px: np.ndarray, py: np.ndarray) -> Markup:
        def square(x: float, y: float, h: float) -> str:
            return f"M{x} {min(y, h):.1f}h{abs(y - h):.1f}v{abs(y - h):.1f}H{x}z"

        return by("step", ("".join(map(square, px, py, row)) for row in self.heights(px)))

    def _end(self, side: int) -> Markup:
        return by(
            "step", (f"translate({self.ends[side]} {row[side]:.3f})" for row in self.heights(self.ends))
        )

    def handles(self) -> list[Markup]:
        ends, ring = self.chart.x.invert(np.array(self.ends)).tolist(), el("circle.ring.thick", r=7.5)
        return [
            el(
                "g.model",
                self.chart.handle(
                    "line",
                    f"The line's {name} end",
                    self._end(k),
                    ring,
                    handle=name,
                    rail=self.ends[k],
                    ends=ends,
                ),
            )
            for k, name in enumerate(("left", "right"))
        ]

    def sums(self, px: np.ndarray, py: np.ndarray) -> dict[str, Any]:
        """What line.js needs to score a dragged line on all the rows."""
        chart = self.chart
        x, y = chart.x(self.x), chart.y(self.y)
        dx, dy = x - x.mean(), y - y.mean()
        best = f"; the best line has {num(self.model.sse)}."
        return {
            "ends": self.ends,
            "left": live("left", self._end(0)),
            "right": live("right", self._end(1)),
            "x": px.tolist(),
            "y": py.tolist(),
            "squared": SQUARES,
            "n": len(x),
            "mean": [x.mean(), y.mean()],
            "squares": [dx @ dx, dx @ dy, dy @ dy],
            "across": chart.x.listed(),
            "up": chart.y.listed(),
            "bar": BAR,
            "own": el("span", "Your line's squared residuals add up to SSE = ", live("sse"), best),
        }

    def sentences(self, original: LinearModel, moved: int) -> list[str]:
        model, name = self.model, brief(self.model.design.target.name)
        said = [
            (
                f"The baseline guesses the mean {name}, {num(self.y.mean())}, for every row; "
                f"its squared errors add up to SST = {num(model.sst)}."
            )
        ]
        said += [
            (
                f"Turning the line to a slope of {num(self.slopes[k])} lowers the SSE from "
                f"{num(self.sse[k - 1])} to {num(self.sse[k])}."
            )
            for k in range(1, TURNS)
        ]
        if moved:
            slopes, fits = (
                f"from {write(of(original))} to {write(of(model))}"
                for of, write in ((lambda m: m.coef.iloc[1], num), (lambda m: m.r2, fixed))
            )
            return [*said, f"Moving {count(moved, 'point')} changed the best slope {slopes}, and R² {fits}."]
        return [
            *said,
            (
                f"No line has a smaller SSE than this one, {num(model.sse)}: "
                f"it removes {model.r2:z.1%} of the baseline's error, so R² = {fixed(model.r2)}."
            ),
        ]

    def scores(self) -> Markup:
        model = self.model

        def value(name: str, values: Any, write: Any = num) -> Markup:
            return live(name, by("step", map(write, values)))

        sse, sst = value("sse", self.sse), num(model.sst)
        rows = [
            ("intercept", "", "model", value("intercept", self.y.mean() - self.slopes * self.x.mean())),
            ("slope", "", "model", value("slope", self.slopes)),
            ("SST", "Σ(y − ȳ)²", "baseline", sst),
            ("SSE", "Σ(y − ŷ)²", "error", sse),
            ("RMSE", f"√(SSE / {model.n:,})", "error", value("rmse", np.sqrt(self.sse / model.n))),
            (
                "R²",
                "1 − SSE / SST",
                "model",
                value("r2", [r_squared(s, model.sst) for s in self.sse], fixed),
            ),
        ]
        cells = [
            el(
                "tr",
                el("th.strong", name, scope="row"),
                el("td.muted", how),
                el(f"td.strong.{colour}", shown),
            )
            for name, how, colour, shown in rows
        ]
        least = 10 + BAR * model.sse / model.sst
        bars = el(
            "svg",
            label(f"The baseline's error, SST = {sst}", 10, 22, "baseline", "start"),
            el("rect.fill.baseline", x=10, y=29, width=BAR, height=20, rx=2),
            el("text.error", "This line's error, SSE = ", sse, x=10, y=72),
            el(
                "rect.fill.error",
                x=10,
                y=79,
                width=live("bar", by("step", (BAR * self.sse / model.sst).round(1).tolist())),
                height=20,
                rx=2,
            ),
            el("path.line.chosen", d=f"M{least:.1f} 77v30"),
            label("the least possible", least - 2, 120, "small.chosen", "start"),
            viewBox="0 0 320 130",
        )
        return panel(
            "How good is the line?",
            360,
            bars,
            table("The line's scores", heads("measure", "formula", "value"), cells, "even"),
        )
