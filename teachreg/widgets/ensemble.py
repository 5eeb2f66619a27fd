"""Ensemble: first how much one tree changes with its sample, then many trees combined."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..algorithms.scores import rmse
from ..data import checks
from ..data.design import make_design
from ..data.text import count, num
from ..models.ensembles import METHODS, Trees, fit_ensemble
from ..player.chart import Chart, span, thin
from ..player.lettering import brief, label
from ..player.markup import Markup, by, cloud, during, el, packed, stride
from ..player.scene import Scene
from ..player.widget import Offer, Option, Options, Widget
from .words import note

DRAWN, ALONE, MAX_TREES = 300, 4, 500
ERRORS = {
    "train_rmse": ("training", "model"),
    "oob_rmse": ("out-of-bag", "error"),
    "test_rmse": ("test", "yours"),
}


class Ensemble(Widget):
    """Add trees one at a time. `method` is "bagging", "random_forest" or "boosting", whose options it takes.

    Boosting has no out-of-bag rows, so unless `test` says otherwise it holds out a quarter of the rows.
    """

    method, trees, seed, mtry, rate, minsplit, maxdepth, test = (Option() for _ in range(8))
    result: Trees

    def __init__(
        self,
        formula: str,
        data: Any,
        method: str = "random_forest",
        trees: int = 100,
        seed: int = 0,
        *,
        mtry: int | None = None,
        rate: float = 0.1,
        minsplit: int | None = None,
        maxdepth: int | None = None,
        test: Any = None,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        self._design = make_design(formula, data)
        sizes = {"trees": trees, "mtry": mtry, "rate": rate, "minsplit": minsplit, "maxdepth": maxdepth}
        super().__init__(step, controls, method=method, seed=seed, test=test, **sizes)

    def compute(self, o: Options) -> Trees:
        checks.whole("trees", o.trees, 1, MAX_TREES)
        boosting = checks.one_of("method", o.method, METHODS) == "boosting"
        maxdepth = (4 if boosting else 30) if o.maxdepth is None else o.maxdepth
        test = 0.25 if boosting and o.test is None else o.test
        mtry = o.mtry if o.method == "random_forest" else None
        return fit_ensemble(self._design, o.method, o.trees, o.seed, o.minsplit, maxdepth, test, mtry, o.rate)

    def draw(self, result: Trees, o: Options, offer: Offer) -> Scene:
        alone = fit_ensemble(result.train, "bagging", ALONE, o.seed + 1, None, 30, None)
        view, held = View(result, alone), f"; {count(result.test.n, 'row')} to test on" if result.test else ""
        return Scene(
            title=f"{METHODS[result.method]}: {result.formula}",
            note=note(result.design, DRAWN) + held,
            last=ALONE + len(result.members) - 1,
            narration=by("step", sentences(result, alone)),
            panels=[view.one_tree(), view.combined(), errors(result, alone)],
            pace=by("step", [2000, 350], [0, ALONE + 4]),
        )


def sentences(result: Trees, alone: Trees) -> list[str]:
    n, target = result.train.n, brief(result.design.target.name)
    guesses = list(alone.each(result.train))
    unseen = int((alone.members[0].drawn == 0).sum())
    said = [
        (
            f"First, one tree alone, grown on {n:,} rows drawn with replacement: some come twice or more, "
            f"and {unseen:,} never."
        )
    ]
    said += [
        (
            "Another sample of the same data grows a different tree: "
            f"its {target} is typically {num(rmse(a, b), 3)} away from the last tree's."
        )
        for a, b in pairwise(guesses)
    ]
    name = next(name for name in ("oob_rmse", "test_rmse") if name in result.errors)
    error, features = result.errors[name].tolist(), len(result.design.features)
    for k, now in enumerate(error):
        does = "grows on its own sample and joins the average"
        if result.rate is not None:
            does = f"is fitted to the residuals so far, and {num(result.rate)} of it is added"
        elif result.mtry and result.mtry < features:
            does = (
                f"grows on its own sample, offered {result.mtry} of the {features} features at each split, "
                "and joins the average"
            )
        effect = f"the {ERRORS[name][0]} RMSE is {num(now)}"
        if np.isnan(now):
            effect = "no row is out of bag yet"
        elif k and not np.isnan(error[k - 1]) and num(now) != num(error[k - 1]):
            effect = (
                f"the {ERRORS[name][0]} RMSE {'falls' if now < error[k - 1] else 'rises'} from "
                f"{num(error[k - 1])} to {num(now)}"
            )
        said.append(
            f"Now the ensemble. Tree 1 {does}; {effect}." if k == 0 else f"Tree {k + 1} {does}; {effect}."
        )
    return said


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
            self.chart = Chart(span(feature.x), heights, feature.name, target.name)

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
        captions += [
            f"{count(k, 'tree')} combined{', out of bag' * unseen}" for k in range(1, len(result.members) + 1)
        ]
        return chart.panel(
            by("step", captions), chart.inside(self.reference(), el("g", *singles, opacity=0.7), together)
        )


def errors(result: Trees, alone: Trees) -> Markup:
    table, y = result.errors, result.train.y
    missed = [
        (y - guess)[member.drawn == 0]
        for member, guess in zip(alone.members, alone.each(result.train), strict=True)
    ]
    single = float(np.sqrt(np.mean(np.concatenate(missed) ** 2))) if any(map(len, missed)) else float(y.std())
    top = 1.4 * max(single, table.max().max()) or 1
    chart = Chart((0, max(len(table), 2)), (0, top), "trees", "RMSE", counts=True)
    curves, keys = [], []
    for k, name in enumerate(table):
        (words, colour), error = ERRORS[name], table[name].dropna()
        curves.append(
            el(f"path.line.{colour}{'.dashed' * (name == 'train_rmse')}", d=chart.line(error.index, error))
        )
        reading = by(
            "step", [""] * ALONE + ["" if np.isnan(value) else f" {num(value)}" for value in table[name]]
        )
        keys.append(
            el(
                f"text.small.halo.{colour}",
                f"{'- -' if name == 'train_rmse' else '—'} {words}",
                reading,
                x=chart.x.end - 170,
                y=32 + 12 * k,
            )
        )
    unit = chart.x(1) - chart.x(0)
    reach = during(ALONE, None, stride(unit, ALONE - 1), 0)
    alone_label = label(
        f"- - one tree, on unseen rows {num(single, 3)}",
        chart.x.end - 170,
        20,
        "small.halo.baseline",
        "start",
    )
    return chart.panel(
        "Error as trees are added",
        chart.level(single),
        chart.inside(*curves, until=reach),
        alone_label,
        *keys,
    )
