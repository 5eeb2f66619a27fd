"""The pictures of an ensemble: one tree, all of them so far, and the error."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...language.numbers import count, num
from ...models.ensembles import Trees
from ...scene.chart import Chart, span, thin
from ...scene.lettering import label
from ...scene.markup import Markup, by, cloud, during, el, packed, stride

DRAWN = 300
ALONE = 4  # single trees that are shown before the ensemble
ERRORS = {  # each curve's name, look and key
    "train_rmse": ("training", "model.dashed", "- -"),
    "oob_rmse": ("out-of-bag", "error", "—"),
    "test_rmse": ("test", "error.dotted", "•••"),
}


class View:
    """With one numeric feature, predictions are a curve along it; otherwise dots against the actual value."""

    def __init__(self, result: Trees, alone: Trees) -> None:
        self.result, self.alone, train = result, alone, result.train
        self.rows = thin(train.n, DRAWN)
        self.drawn = self.probe = train.rows(np.isin(np.arange(train.n), self.rows))
        feature, target = train.features[0], train.target
        self.curve = len(train.features) == 1 and not feature.levels
        self.x, self.y = (feature if self.curve else target).x[self.rows], target.x[self.rows]
        self.across = self.x
        low, high = span(target.x)
        heights = low, high + (high - low) / 12  # with room for the key
        self.chart = Chart(span(target.x), heights, f"actual {target.name}", "predicted")
        if self.curve:
            self.across = np.linspace(feature.x.min(), feature.x.max(), 220)
            self.probe = replace(
                train, values={train.formula.variables[0]: [replace(feature, x=self.across)]}
            )
            self.chart = Chart(span(feature.x), heights, feature.name, target.name, x_dated=feature.dated)

    def moving(
        self, look: str, chart: Chart, x: np.ndarray, frames: Iterable[np.ndarray], first: int = 0
    ) -> Markup:
        """Dots, or a line, with new heights at each step from `first` on."""
        heights = packed(chart.y(np.array(list(frames))))
        return el(
            f"path.{look}", d=cloud(chart.x(x), by("step", [heights[0]] * first + heights), "line" in look)
        )

    def prediction(
        self, chart: Chart, frames: Iterable[np.ndarray], first: int = 0, look: str = "model"
    ) -> Markup:
        return self.moving(f"{'line' if self.curve else 'dots'}.{look}", chart, self.across, frames, first)

    def reference(self) -> Markup:
        chart = self.chart
        return (
            chart.dots(self.x, self.y)
            if self.curve
            else el("path.line.dashed.baseline", d=chart.line(chart.x_span, chart.x_span))
        )

    def one_tree(self) -> Markup:
        chart, sampled = self.chart, [self.alone] + [self.result] * (self.result.rate is None)
        counts = np.array([member.drawn[self.rows] for trees in sampled for member in trees.members])
        guesses = np.array([guess for trees in sampled for guess in trees.each(self.probe)])
        heights = self.y if self.curve else guesses
        kinds = [
            ("never", "dots.pale", counts == 0),
            ("once", "dots.data", counts == 1),
            ("more often", "dots.big.data", counts > 1),
        ]
        marks = [
            self.moving(look, chart, self.x, np.where(which, heights, np.nan)) for _, look, which in kinds
        ]
        marks.append(self.prediction(chart, guesses, look="thin.model") if self.curve else self.reference())
        key = [
            el(
                "g",
                el(f"path.{look}", d="M0 -3.5h0", opacity=1),
                label(words, 7, 0, "small.halo", "start"),
                transform=f"translate({x} 20)",
            )
            for (words, look, _), x in zip(
                kinds, (chart.x.start + 52, chart.x.start + 100, chart.x.start + 146), strict=True
            )
        ]
        sample = chart.panel(
            "One tree and its sample",
            chart.inside(*marks),
            label("drawn:", chart.x.start + 6, 20, "small.halo.muted", "start"),
            *key,
        )
        return sample if self.result.rate is None else during(ALONE, None, self.residuals(), sample)

    def residuals(self) -> Markup:
        result, mean = self.result, self.result.train.y.mean()
        left = self.y - np.array([np.full(len(self.y), mean), *result.so_far(self.drawn)])[:-1]
        chart = replace(
            self.chart, y_span=(self.chart.y_span[0] - mean, self.chart.y_span[1] - mean), y_label="residual"
        )
        marks = [
            chart.level(0),
            self.moving("dots.error", chart, self.x, left, ALONE),
            self.prediction(chart, result.each(self.probe), ALONE),
        ]
        caption = el(
            "span", el("span.error", "The residuals"), " and ", el("span.model", "this tree's fit to them")
        )
        return chart.panel(caption, chart.inside(*marks))

    def combined(self) -> Markup:
        result, chart = self.result, self.chart
        singles = [
            during(k, ALONE, self.prediction(chart, [guess], look="thin.model" if self.curve else "model"))
            for k, guess in enumerate(self.alone.each(self.probe))
        ]
        unseen = not self.curve and result.rate is None
        votes = (member.drawn[self.rows] == 0 for member in result.members) if unseen else None
        together = during(ALONE, None, self.prediction(chart, result.so_far(self.probe, votes), ALONE))
        captions = ["One tree alone", *(f"{k} single trees, overlaid" for k in range(2, ALONE + 1))]
        for k in range(1, len(result.members) + 1):
            trees = count(k, "tree")
            captions.append(f"{trees} combined, out of bag" if unseen else f"{trees} combined")
        return chart.panel(
            by("step", captions), chart.inside(self.reference(), el("g", *singles, opacity=0.7), together)
        )


def errors(result: Trees, alone: Trees) -> Markup:
    table, single = result.errors, alone.single_tree_rmse()
    top = 1.4 * float(np.fmax(single, table.max().max())) or 1
    chart = Chart((0, max(len(table), 2)), (0, top), "trees", "RMSE", counts=True)
    curves, keys, left = [], [], chart.x.end - 170
    for k, name in enumerate(table):
        (words, look, key), error = ERRORS[name], table[name].dropna()
        curves.append(el(f"path.line.{look}", d=chart.line(error.index, error)))
        reading = by(
            "step", [""] * ALONE + ["" if np.isnan(value) else f" {num(value)}" for value in table[name]]
        )
        colour = look.partition(".")[0]
        keys.append(el(f"text.small.halo.{colour}", f"{key} {words}", reading, x=left, y=32 + 12 * k))
    unit = chart.x(1) - chart.x(0)
    reach = during(ALONE, None, stride(unit, ALONE - 1), 0)
    marks = [chart.inside(*curves, until=reach), *keys]
    if not np.isnan(single):
        words = f"- - one tree, on unseen rows {num(single, 3)}"
        marks = [chart.level(single), *marks, label(words, left, 20, "small.halo.baseline", "start")]
    return chart.panel("Error as trees are added", *marks)
