"""The model on the data: an S-curve for one number, a boundary for two, and else each row's probability."""

from functools import cached_property

import numpy as np

from ...language.messages import say, sentences
from ...language.width import width_of
from ...models.logistic_descent import LogisticDescent, LogLoss
from ...scene.chart import Chart, span
from ...scene.lettering import SMALL, label, spread
from ...scene.markup import Markup, by, cloud, el, packed, space
from ...scene.panels import Panel, panel
from ..descent.runs import WIDTH, Run, aside
from .marks import ENDED, RowsPicture

READING = 38  # pixels to the right of a chart, for the threshold
NAME_ROOM = 90  # pixels for the name of a class or a group
MOST_GROUPS = 6  # each needs a colour that is not a class's


def fit_picture(surface: LogLoss) -> type["Fit"]:
    curves, design = surface.curves, surface.design
    if curves and curves.number and curves.n_groups <= MOST_GROUPS:
        return SCurve
    columns = design.columns()
    if len(columns) == 2 and all(len(each.parts) == 1 and each.parts[0].level is None for each in columns):
        return Boundary
    return Probabilities


class Fit(RowsPicture):
    def fit_panel(self, name: str, about: str, descending: Markup, choosing: Markup, *keys: Markup) -> Panel:
        wrong = sentences(say("A halo marks a wrong prediction."), self.thinned)
        hint = (
            el("span.hint", space(), say("Drag the ring to move the threshold."))
            if "threshold" in self.offer
            else None
        )
        words = by(ENDED, [sentences(about, self.thinned), el("span", wrong, hint)])
        return panel(name, self.chart.picture(by(ENDED, [descending, choosing]), *keys), aside(words))


class SCurve(Fit):
    BAND, MARGIN = 0.055, 0.19  # half of the height of a class's dots, and the room for them past 0 and 1
    FINE = 3  # a curve's heights are sent in this many parts of a pixel
    POINTS = 60

    def panel(self) -> Panel:
        assert self.surface.curves and self.surface.curves.number
        self.curves, number = self.surface.curves, self.surface.curves.number
        self.chart = chart = Chart(
            span(number.x),
            (-self.MARGIN, 1 + self.MARGIN),
            number.name,
            self.probability_name,
            WIDTH,
            self.height,
            READING,
            x_dated=number.dated,
        )
        self.along = [self._along(group) for group in range(self.curves.n_groups)]
        self.X = [self.curves.matrix(x, group) for group, x in enumerate(self.along)]
        self.best = [self.surface.probabilities(self.surface.best, X) for X in self.X]

        x = number.x[self.rows]
        y = np.where(self.is_positive, 1 + self.MARGIN / 2, -self.MARGIN / 2) + self.BAND * self.jitter
        dots = self._dots(x, y)
        target = None if self.surface.is_separated else self._best_curves("dashed", "chosen")
        descending = el("g", dots, target, self.marks_by_alpha())
        choosing = el(
            "g", self.mistakes(x, y), dots, self._best_curves("thick", "model"), self.level_threshold()
        )
        about = say("Each row sits above 1 or below 0, by its class.")
        if target:
            about = sentences(about, say("Dashes show the best fit."))
        levels = el(
            "path.axis", d="".join(f"M{chart.x.start} {chart.y(p):.1f}H{chart.x.end}" for p in (0, 1))
        )
        name = say("The data and the S-curve") if self.curves.are_straight else say("The data and the curve")
        return self.fit_panel(name, about, descending, choosing, levels, self._names())

    def _along(self, group: int) -> np.ndarray:
        x = self.curves.along(group)
        return np.linspace(x[0], x[-1], self.POINTS) if self.curves.are_straight else x

    def _colour(self, group: int, otherwise: str) -> str:
        return f"c{group + 2}" if self.curves.category else otherwise

    def _dots(self, x: np.ndarray, y: np.ndarray) -> Markup:
        if not self.curves.category:
            return self.by_class(x, y)
        members = (self.curves.groups[self.rows] == k for k in range(self.curves.n_groups))
        return el("g", *(self.chart.dots(x[rows], y[rows], kind=k + 2) for k, rows in enumerate(members)))

    def _best_curves(self, look: str, colour: str) -> Markup:
        lines = enumerate(map(self.chart.line, self.along, self.best))
        return el("g", *(el(f"path.line.{look}.{self._colour(k, colour)}", d=d) for k, d in lines))

    def marks(self, run: Run[LogisticDescent]) -> Markup:
        chart, fine, paths = self.chart, self.FINE, []
        for trace in run.traces:
            for group, (x, X) in enumerate(zip(self.along, self.X, strict=True)):
                heights = by("step", packed(fine * chart.y(self.surface.probabilities(trace.theta, X))))
                d = cloud(fine * chart.x(x), heights, joined=True)
                if trace.is_yours:
                    paths.append(el("path.line.yours", d=d, stroke_dasharray=f"{7 * fine} {4 * fine}"))
                else:
                    paths.append(el(f"path.line.glide.{self._colour(group, 'model')}", d=d))
        return el("g.sized", *paths, stroke_width=3 * fine, transform=f"scale({1 / fine:.5f})")

    def _names(self) -> Markup:
        """Each class is named at the end that the curve leaves free, and each group beside its curve."""
        chart, rises = self.chart, sum(p[-1] - p[0] for p in self.best) >= 0
        ends = [(chart.x.start + 5, "start"), (chart.x.end - 10, "end")]
        names = []
        for k, y in enumerate([chart.y(0) - 5, chart.y(1) + 13]):
            (x, anchor), colour = ends[int(rises != k)], "muted" if self.curves.category else f"c{k}"
            names.append(label(self.model.labels[k], x, y, f"small.strong.halo.{colour}", anchor, NAME_ROOM))
        if self.curves.category:
            count = self.curves.n_groups
            nearest = [np.abs(p - (k + 1) / (count + 1)).argmin() for k, p in enumerate(self.best)]
            wanted = [chart.y(p[at]) for p, at in zip(self.best, nearest, strict=True)]
            for k, y in enumerate(spread(wanted, chart.y(1) + 27, chart.y(0) - 19)):
                name = self.curves.category.labels[k]
                half = min(width_of(name, SMALL), NAME_ROOM) / 2 + 4
                x = np.clip(chart.x(self.along[k][nearest[k]]), chart.x.start + half, chart.x.end - half)
                names.append(label(name, x, y, f"small.halo.c{k + 2}", room=NAME_ROOM))
        return el("g", *names, pointer_events="none")


class Boundary(Fit):
    """The log-odds are a tilted plane, so each probability is a straight line, and all are parallel."""

    SHADES = (0.5, 0.75, 0.9)  # a class's colour deepens past each of these probabilities
    FAR = 300  # pixels from the centre, which is off the chart in any direction
    INSET = 9  # pixels between the handle and the chart's edge

    def panel(self) -> Panel:
        across, up = self.design.columns()
        x, y = across.on(slice(None)), up.on(slice(None))
        dated = [column.parts[0].feature.dated for column in (across, up)]
        self.chart = Chart(
            span(x), span(y), across.name, up.name, WIDTH, self.height, x_dated=dated[0], y_dated=dated[1]
        )
        x, y = x[self.rows], y[self.rows]
        dots, best = self.by_class(x, y), self.surface.best[None]
        target = None if self.surface.is_separated else self._line(best, "dashed.chosen")
        shades = by("alpha", (self._shades(run.traces[0].theta) for run in self.runs))
        descending = el(
            "g", self.chart.inside(shades), dots, self.chart.inside(target, self.marks_by_alpha())
        )
        choosing = el(
            "g", self.chart.inside(self._shades(best)), self.mistakes(x, y), dots, self._threshold()
        )
        about = say("On the line the probability is 0.5. Deeper shades are surer.")
        if target:
            about = sentences(about, say("Dashes show the best fit."))
        return self.fit_panel(say("The data and the boundary"), about, descending, choosing, self._key(x, y))

    @cached_property
    def _centre(self) -> np.ndarray:
        x, y = self.chart.x, self.chart.y
        return np.array([x.start + x.end, y.start + y.end]) / 2

    def _tilt(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each θ: the log-odds at the centre, and what a pixel to the right or down adds to them."""
        pixels = self._centre + np.array([[0, 0], [1, 0], [0, 1]])
        X = np.column_stack(
            [np.ones(3), self.chart.x.invert(pixels[:, 0]), self.chart.y.invert(pixels[:, 1])]
        )
        z = self.surface.predictions(theta, X[:, -self.surface.n_parameters :])
        return z[:, 0], z[:, 1:] - z[:, :1]

    def _distances(self, theta: np.ndarray, p: float | np.ndarray) -> np.ndarray:
        """How far uphill from the centre the probability is p."""
        middle, slope = self._tilt(theta)
        with np.errstate(all="ignore"):  # a level plane has no such line
            distance = (np.log(p) - np.log1p(-p) - middle) / np.hypot(*slope.T)
        return np.clip(np.nan_to_num(distance, nan=self.FAR), -self.FAR, self.FAR)

    def _facing_uphill(self, theta: np.ndarray, *marks: Markup) -> Markup:
        right, down = self._tilt(theta)[1].T
        turns = by("step", (f"rotate({angle:.1f})" for angle in np.degrees(np.arctan2(down, right))))
        x, y = self._centre
        return el(
            "g", el("g", *marks, transform=turns), transform=f"translate({x} {y})", pointer_events="none"
        )

    def _shades(self, theta: np.ndarray) -> Markup:
        shades, far = [], self.FAR
        for p in self.SHADES:
            # Seen from the negative class, the same plane is upside down.
            for k, side in enumerate([-1, 1]):
                edges = by("step", self._distances(side * theta, p).round().astype(int).tolist())
                box: dict[str, Markup] = {"x": edges, "y": -far, "width": 2 * far, "height": 2 * far}
                shades.append(el(f"rect.fill.c{k}", **box, fill_opacity=0.05, transform=f"scale({side} 1)"))
        return self._facing_uphill(theta, *shades)

    def _line(self, theta: np.ndarray, look: str) -> Markup:
        return self._facing_uphill(theta, self._across("step", self._distances(theta, 0.5), look))

    def _across(self, axis: str, distances: np.ndarray, look: str) -> Markup:
        return el(f"path.line.{look}", d=by(axis, (f"M{at:.1f} {-self.FAR}V{self.FAR}" for at in distances)))

    def marks(self, run: Run[LogisticDescent]) -> Markup:
        looks = ["thick.model", "dashed.yours"]
        return el("g", *(self._line(trace.theta, looks[trace.is_yours]) for trace in run.traces))

    def _threshold(self) -> Markup:
        chart, best = self.chart, self.surface.best[None]
        distances, (slope,) = self._distances(best, self.stops.cuts), self._tilt(best)[1]
        line = chart.inside(self._facing_uphill(best, self._across("threshold", distances, "thick.yours")))
        if not slope.any():
            return line
        points = self._centre + distances[:, None] * slope / np.hypot(*slope)
        corner = np.array([chart.x.end, chart.y.start]) - self._centre - self.INSET
        places = [
            f"{x:.1f} {y:.1f}" for x, y in np.clip(points, self._centre - corner, self._centre + corner)
        ]
        upright = bool(abs(slope[1]) > abs(slope[0]))
        return el("g", line, self.handle(places, points[:, int(upright)], upright))

    def _on_best_boundary(self) -> np.ndarray:
        """Some of its pixels: a row of x and a row of y."""
        best = self.surface.best[None]
        right, down = self._tilt(best)[1][0]
        angle, along = np.arctan2(down, right), np.arange(-self.FAR, self.FAR, 10)
        points = (self._distances(best, 0.5) + 1j * along) * np.exp(1j * angle)
        return self._centre[:, None] + [points.real, points.imag]

    def _key(self, x: np.ndarray, y: np.ndarray) -> Markup:
        """In the corner that hides the fewest rows, and if possible not the best boundary."""
        chart, names = self.chart, self.model.labels
        width, height = max(min(1.1 * width_of(name, SMALL), NAME_ROOM) for name in names) + 18, 32
        across, up = np.hstack([[chart.x(x), chart.y(y)], self._on_best_boundary()])
        corners = [
            (a, b)
            for b in (chart.y.end, chart.y.start - height)
            for a in (chart.x.start, chart.x.end - width)
        ]
        left, top = min(
            corners,
            key=lambda at: (
                (across > at[0]) & (across < at[0] + width) & (up > at[1]) & (up < at[1] + height)
            ).sum(),
        )
        keys = []
        for k, name in enumerate(names):
            row = top + 27 - 14 * k
            keys.append(chart.dots([chart.x.invert(left + 8)], [chart.y.invert(row - 4)], kind=k, size="big"))
            keys.append(label(name, left + 16, row, f"small.strong.halo.c{k}", "start", NAME_ROOM))
        return el("g", *keys, pointer_events="none")


class Probabilities(Fit):
    """Any model gives each row a probability. Descent pulls the two classes' probabilities apart."""

    DRAWN = 160

    def panel(self) -> Panel:
        self.chart = self.columns_chart((-0.04, 1.04), self.probability_name, READING)
        self.X = self.design.matrix(self.rows)
        x, best = self.columns, self.model.fitted.to_numpy()[self.rows]
        choosing = el("g", self.mistakes(x, best), self.by_class(x, best), self.level_threshold())
        about = say("A good model has the left dots low and the right dots high.")
        return self.fit_panel(say("Each row's probability"), about, self.marks_by_alpha(), choosing)

    def marks(self, run: Run[LogisticDescent]) -> Markup:
        return self.moving_columns(self.surface.probabilities(run.traces[0].theta, self.X))
