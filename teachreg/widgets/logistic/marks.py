"""What the pictures of logistic regression share."""

from collections.abc import Sequence

import numpy as np

from ...language.messages import say
from ...language.numbers import num
from ...models.logistic_descent import LogisticDescent, LogLoss
from ...scene.chart import Chart, Span, thin
from ...scene.layout import Offer
from ...scene.markup import Markup, Track, by, cloud, el, packed, trail
from ...scene.quiz import Question
from ..descent.runs import WIDTH, Picture, Run
from .stops import LOWERED, Stops

ENDED = "ended"  # an axis: 1 at the step after descent, where the threshold is chosen
JITTER = 0.36  # half of the width of a class's dots, where the classes are 1 apart


class RowsPicture(Picture[LogisticDescent]):
    """A picture with a dot for each of some rows."""

    DRAWN = 400
    surface: LogLoss

    def __init__(
        self, runs: Sequence[Run[LogisticDescent]], offer: Offer, questions: Sequence[Question], stops: Stops
    ) -> None:
        super().__init__(runs, offer, questions)
        self.stops, self.model = stops, self.first.model
        self.rows = _some_of_each(self.design.target.x, self.DRAWN)
        self.is_positive = self.design.target.x[self.rows] == 1
        self.jitter = np.random.default_rng(0).uniform(-1, 1, len(self.rows))

    @property
    def probability_name(self) -> str:
        target, positive = self.design.target.name, self.model.labels[1]
        return say("probability that {target} is {label}", target=target, label=positive)

    @property
    def thinned(self) -> str | None:
        if len(self.rows) < self.design.n:
            return say("{drawn:,} rows are plotted, but all are used.", drawn=len(self.rows))
        return None

    def by_class(self, x: np.ndarray, y: np.ndarray) -> Markup:
        classes = enumerate([~self.is_positive, self.is_positive])
        return el("g", *(self.chart.dots(x[rows], y[rows], kind=k) for k, rows in classes))

    @property
    def columns(self) -> np.ndarray:
        """Where each row stands along x, in a picture with a column for each class."""
        return self.is_positive + JITTER * self.jitter

    def columns_chart(self, heights: Span, name: str, right: float = 12) -> Chart:
        actual = say("actual {target}", target=self.design.target.name)
        return Chart((-0.5, 1.5), heights, actual, name, WIDTH, self.height, right, x_names=self.model.labels)

    def moving_columns(self, values: np.ndarray) -> Markup:
        """The columns' dots, at a row of values for each step."""
        chart, paths = self.chart, []
        for k, rows in enumerate([~self.is_positive, self.is_positive]):
            heights = by("step", packed(np.maximum(chart.y(values[:, rows]), chart.y.end)))
            paths.append(el(f"path.dots.glide.c{k}", d=cloud(chart.x(self.columns[rows]), heights)))
        return el("g", *paths)

    def mistakes(self, x: np.ndarray, y: np.ndarray) -> Markup:
        """A halo round each row that the threshold gets wrong."""
        # From this stop upwards, a row is called negative.
        turns = np.searchsorted(self.stops.cuts, self.model.fitted.to_numpy()[self.rows])
        last = len(self.stops.cuts) - 1
        missed, alarms = [""] * (last + 1), [""] * (last + 2)
        for point, turn, is_positive in zip(
            self.chart.points(x, y, "%.0f %.0f"), turns, self.is_positive, strict=True
        ):
            if is_positive:
                missed[turn] += f"M{point}h0"
            else:
                alarms[last + 1 - turn] += f"M{point}h0"
        halos = [
            el("path", d=Track(trail(points) | {"axis": axis}))
            for points, axis in [(missed, "threshold"), (alarms, LOWERED)]
        ]
        return el(
            "g.error", *halos, stroke="currentColor", stroke_width=10, stroke_linecap="round", opacity=0.35
        )

    def handle(self, places: Sequence[str], stops: np.ndarray, upright: bool, *marks: Markup) -> Markup:
        """Marks that go to a place for each threshold. `stops` has the pixel that a drag must reach."""
        place = by("threshold", (f"translate({place})" for place in places))
        if "threshold" not in self.offer:
            return el("g", *marks, transform=place)
        # The arrow keys take stops to run rightwards or downwards.
        axis, stops = ("threshold", stops) if stops[0] <= stops[-1] else (LOWERED, stops[::-1])
        return el(
            "g.handle",
            *marks,
            el("circle.grip", r=13),
            el("circle.ring.thick.yours", r=6.5),
            transform=place,
            data_scrub=axis,
            data_stops=" ".join(map(str, stops.round(1).tolist())),
            data_vertical="" if upright else None,
            tabindex=0,
            role="button",
            aria_label=say("{thing}. Drag it, or use the arrow keys.", thing=say("Threshold")),
        )

    def level_threshold(self) -> Markup:
        """The threshold as a line across a chart of probabilities."""
        chart = self.chart
        heights, width = chart.y(self.stops.cuts), chart.x.end - chart.x.start
        line = el("path.line.yours", d=f"M{-width} 0H0")
        grip = el("rect.plane", x=-width, y=-8, width=width, height=16)
        reading = el("text.small.strong.yours", by("threshold", readings(self.stops)), x=10, y=4)
        return self.handle([f"{chart.x.end} {y:.1f}" for y in heights], heights, True, line, grip, reading)


def readings(stops: Stops) -> list[str]:
    return [num(threshold, 6) for threshold in stops.thresholds]


def _some_of_each(y: np.ndarray, most: int) -> np.ndarray:
    """The rows to draw. A rare class is not thinned away."""
    rows = thin(len(y), most)
    return np.union1d(rows, [np.argmax(y == 0), np.argmax(y == 1)]) if len(set(y[rows])) < 2 else rows
