"""The rows' losses during descent, and the confusion matrix and ROC curve after it."""

import numpy as np

from ...language.messages import say, sentences
from ...language.numbers import num
from ...models.logistic import LogisticModel
from ...models.logistic_descent import LogisticDescent
from ...scene.chart import Chart
from ...scene.lettering import label
from ...scene.markup import Markup, by, el
from ...scene.panels import Panel, panel, picture
from ..descent.panels import CostCurve
from ..descent.runs import WIDTH, Run, aside, dashes
from .marks import RowsPicture
from .stops import Stops


class Losses(RowsPicture):
    DRAWN = 160
    LEAST_TOP, MOST_TOP = 2, 6  # of the axis

    def panel(self) -> Panel:
        worst = self.surface.losses(self.surface.best, self.rows).max()
        top = float(np.clip(np.ceil(worst), self.LEAST_TOP, self.MOST_TOP))
        self.chart = self.columns_chart((-0.03 * top, top), say("loss"), right=22)
        about = sentences(
            say("A loss is −log of the actual class's probability. J is the mean."), self.thinned
        )
        return panel(say("Each row's loss"), self.chart.picture(self.marks_by_alpha()), aside(about))

    def marks(self, run: Run[LogisticDescent]) -> Markup:
        chart, trace = self.chart, run.traces[0]
        losses = self.surface.losses(trace.theta, self.rows)
        heights = np.maximum(chart.y(trace.cost), chart.y.end)
        mean = el(
            "g.glide.model",
            el("path.line", d=f"M{chart.x.start} 0H{chart.x.end}"),
            label("J", chart.x.end + 6, 4, "strong", "start"),
            transform=by("step", (f"translate(0 {y:.1f})" for y in heights)),
        )
        is_off = losses.max(axis=1) > chart.y.high
        off = by("step", (say("↑ some are off the chart") if each else "" for each in is_off))
        note = label(off, (chart.x.start + chart.x.end) / 2, chart.y.end + 15, "small.halo.muted")
        return el("g", self.moving_columns(losses), mean, note)


def confusion_matrix(model: LogisticModel, stops: Stops, height: int) -> Panel:
    counts, target = model.counts(stops.cuts), model.design.target.name
    names = [[say("true negatives"), say("false positives")], [say("false negatives"), say("true positives")]]
    left, top, width = 44, 44, 114
    tall = (height - top - 34) / 2
    marks: list[Markup] = [
        label(say("predicted {target}", target=target), left + width, 16, room=2 * width),
        label(say("actual {target}", target=target), -top - tall, 12, room=2 * tall, transform="rotate(-90)"),
    ]
    for actual, cells in enumerate(np.reshape(counts, (2, 2, -1))):
        name, look, y = model.labels[actual], f"strong.c{actual}", top + actual * tall
        marks.append(label(name, left + (actual + 0.5) * width, top - 8, look, room=width - 6))
        marks.append(label(name, -y - tall / 2, left - 9, look, room=tall - 6, transform="rotate(-90)"))
        for predicted, cell in enumerate(cells):
            x, colour = left + predicted * width, "chosen" if actual == predicted else "error"
            # A cell is filled as far as its share of the actual class.
            filled = by("threshold", (cell / cells.sum(axis=0) * (width - 4)).round(1).tolist())
            box: dict[str, Markup] = {"x": x + 2, "y": y + 2, "height": tall - 4}
            middle = x + width / 2
            count = by("threshold", (f"{n:,}" for n in cell))
            marks += [
                el("rect.card", **box, width=width - 4),
                el(f"rect.fill.{colour}", **box, width=filled, opacity=0.2),
                label(count, middle, y + tall / 2 + 2, f"strong.{colour}", font_size="2em"),
                label(names[actual][predicted], middle, y + tall / 2 + 22, "small", room=width - 8),
            ]
    wrong = counts.false_positives + counts.false_negatives
    totals = (
        say("wrong: {wrong:,} of {n:,} ({share})", wrong=n, n=model.n, share=percent(n / model.n))
        for n in wrong
    )
    marks.append(label(by("threshold", totals), left + width, height - 11, "strong"))
    about = say("A higher threshold trades false positives for false negatives.")
    return panel(say("Confusion matrix"), picture(WIDTH, height, *marks), aside(about))


def percent(share: float) -> str:
    """With enough digits that a share near 0 or 1 is not shown as either."""
    return f"{num(100 * share, 3 if share < 0.999 else 7)}%"


def roc_curve(model: LogisticModel, stops: Stops, height: int) -> Panel:
    ends = (-0.03, 1.03)
    chart = Chart(ends, ends, say("false positive rate"), say("true positive rate"), CostCurve.WIDTH, height)
    roc = model.roc
    curve = "L".join(
        dict.fromkeys(chart.points(roc.false_positive_rate, roc.true_positive_rate, "%.0f %.0f"))
    )
    false_rates, true_rates = model.rates(stops.cuts)
    left, bottom = chart.x.start, chart.y.start
    guides = (
        f"M{left} {y:.1f}H{x:.1f}V{bottom}"
        for x, y in zip(chart.x(false_rates), chart.y(true_rates), strict=True)
    )
    drawn = chart.picture(
        el("path.fill.model", d=f"M{curve}V{chart.y(0):.0f}z", opacity=0.09),
        el("path.line.dashed.baseline", d=chart.line([0, 1], [0, 1])),
        el("path.line.model", d=f"M{curve}"),
        el("path.line.thin.yours", d=by("threshold", guides)),
        el("circle.mark.yours", r=6, transform=by("threshold", chart.places(false_rates, true_rates))),
        label(
            say("AUC {auc}", auc=num(model.auc)), chart.x(0.97), chart.y(0) - 22, "strong.halo.model", "end"
        ),
        label(dashes(say("guessing")), chart.x(0.97), chart.y(0) - 7, "small.halo.baseline", "end"),
    )
    rates = (
        say(
            "The dot is this threshold: {true} of the positives and {false} of the negatives are above it.",
            true=percent(true),
            false=percent(false),
        )
        for false, true in zip(false_rates, true_rates, strict=True)
    )
    return panel(say("ROC curve"), drawn, aside(by("threshold", rates)))
