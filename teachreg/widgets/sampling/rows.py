"""The main picture: the population, the rows of this sample with their line, and the lines before it."""

import math
from functools import cache

import numpy as np

from ...language.messages import say
from ...language.width import shortened
from ...models.sampling import Samples
from ...scene.chart import Chart, span, thin
from ...scene.lettering import label
from ...scene.markup import Markup, by, cloud, during, el, packed
from ...scene.panels import Panel, panel
from .marks import classes, current, so_far, while_drawing
from .runs import Runs

CAPTION = 22  # the height of one
BACKDROP, DOTS = 500, 20_000  # the most rows to draw: of the population, and of all the samples together
FEW = 50  # rows, which can be drawn large
LAYERS = 5  # of faint lines, which darken where they cross
NAME_ROOM = 140


class Rows:
    def __init__(self, runs: Runs, height: int) -> None:
        self.runs, chosen = runs, runs.chosen
        self.plane = plane = chosen.population.plane(chosen.plan.j)
        target = chosen.design.target
        names = [say("row") if plane.j is None else chosen.population.names[plane.j], target.name]
        if plane.adjusted:
            names = [say("{name}, adjusted", name=shortened(name, NAME_ROOM, 12)) for name in names]
            height -= CAPTION
        low, high = span(plane.y)
        up = (low, high + (high - low) * 0.08)  # room for the key
        self.chart = Chart(
            span(plane.x), up, names[0], names[1], height=height, x_dated=plane.dated, y_dated=target.dated
        )
        self.ends = np.array(self.chart.x_span)
        self.most = min(DOTS // chosen.plan.samples, BACKDROP // 2)  # dots of a sample
        self.thinned = chosen.design.n > BACKDROP or runs.stops[-1] > self.most

    def panel(self) -> Panel:
        runs, chart = self.runs, self.chart
        backdrop = thin(len(self.plane.x), BACKDROP)
        population = chart.dots(self.plane.x[backdrop], self.plane.y[backdrop], "pale.footprints")
        caption = say("Adjusted: the other features' part is removed.") if self.plane.adjusted else None
        drawn = chart.picture(
            el("g", population, opacity=0.75),
            chart.inside(None if runs.opening else self._samples(), runs.each(self._fixed_lines)),
            runs.each(self._key),
        )
        return panel(runs.each(self._name), drawn, el("p.muted", caption) if caption else None)

    def _samples(self) -> Markup:
        runs = self.runs
        dots = [
            runs.each(self._resampled_dots) if method == "bootstrap" else self._sampled_dots()
            for method in runs.methods
        ]
        paths = cache(lambda run: self._paths(run.lines(self.plane, self.ends)))
        earlier = runs.each(lambda run: _earlier_lines(paths(run)))
        return el("g", earlier, by("method", dots), runs.each(lambda run: _latest_line(paths(run))))

    def _name(self, run: Samples) -> Markup:
        if run.resampled:
            names = [
                say("The one sample"),
                say("A resample: rings mark repeats"),
                say("Every resample's line"),
            ]
        else:
            names = [say("The population"), say("A sample and its line"), say("Every sample's line")]
        return by("step", names, [0, 1, run.plan.samples + 1])

    def _sampled_dots(self) -> Markup:
        """A larger n adds rows to the same samples, so each size holds only the dots that it adds."""
        chart, sizes = self.chart, [min(n, self.most) for n in self.runs.sizes]
        drawn = np.array(list(self.runs.chosen.but("population", sizes[-1]).rows()))
        x, y = self.plane.x[drawn], self.plane.y[drawn]
        points = np.reshape(np.array(chart.points(x.ravel(), y.ravel(), "M%.0f %.0fh0"), object), x.shape)
        look = by("size", (classes("dots.data.big" if n <= FEW else "dots.data") for n in sizes))
        added = (
            during(
                k,
                None,
                el("path", d=current(map("".join, points[:, start:end])), **{"class": look}),
                axis="size",
            )
            for k, (start, end) in enumerate(zip([0, *sizes], sizes, strict=False))
            if end > start
        )
        return el("g", *added)

    def _resampled_dots(self, run: Samples) -> Markup:
        if not run.resampled:
            return None
        # A resample's dots take half the room in a page, so up to twice as many are all drawn.
        shown = run.one_sample[thin(run.plan.n, run.plan.n if run.plan.n <= 2 * self.most else self.most)]
        x, y = self.chart.x(self.plane.x[shown]), self.chart.y(self.plane.y[shown])
        counts = np.array([np.bincount(rows, minlength=run.design.n)[shown] for rows in run.rows()])
        (everyone,), (nobody,) = packed(y[None]), packed(0 * y[None])
        # A dot that is not drawn goes to height 0, which is outside the chart.
        once = cloud(x, current(packed(y * (counts > 0)), everyone))
        again = cloud(x, current(packed(y * (counts > 1)), nobody))
        size = 7.5 if run.plan.n <= FEW else 4.6
        return el(
            "g",
            el("path.dots.data.ghost", d=again, style=f"stroke-width:{size * 1.9:.1f}px"),
            el("path.dots.data.big" if run.plan.n <= FEW else "path.dots.data", d=once),
        )

    def _paths(self, heights: np.ndarray) -> list[str]:
        left, right = self.chart.x.start, self.chart.x.end
        return [
            "" if math.isnan(a) else f"M{left} {a:.0f}L{right} {b:.0f}"
            for a, b in self.chart.y(np.atleast_2d(heights)).tolist()
        ]

    def _fixed_lines(self, run: Samples) -> Markup:
        lines = []
        if run.resampled:
            lines.append(el("path.line.data", d=self._paths(run.one_line(self.plane, self.ends))[0]))
        if run.truth is not None:
            (true,) = self._paths(run.true_line(self.plane, self.ends))
            lines.append(el("path.line.chosen", d=true, stroke_dasharray="6 4"))
        return el("g", *lines)

    def _key(self, run: Samples) -> Markup:
        x = self.chart.x
        true = label(say("- - true line"), x.end - 2, 20, "small.halo.chosen", "end")
        one = label(say("— the sample's line"), x.start + 5, 20, "small.halo.data", "start")
        return el("g", one if run.resampled else None, None if run.truth is None else true)


def _earlier_lines(paths: list[str]) -> Markup:
    layers = ([d if k % LAYERS == layer else "" for k, d in enumerate(paths)] for layer in range(LAYERS))
    return el("g", *(el("path.line.thin.model", d=so_far(own), opacity=0.2) for own in layers))


def _latest_line(paths: list[str]) -> Markup:
    return while_drawing(len(paths), el("path.line.thick.model.glide", d=current(paths)))
