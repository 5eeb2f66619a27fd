"""CrossValidation: deal the rows into folds, and hold one out with each click."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..data.checks import at_most
from ..data.columns import as_frame
from ..data.design import make_design
from ..data.text import count, fixed, num, series
from ..models.crossval import Validation, validate
from ..models.folds import assign_folds
from ..player.chart import Chart, thin
from ..player.lettering import brief, label, shortened, spread
from ..player.markup import Markup, by, during, el, trail
from ..player.scene import Scene, heads, panel, table
from ..player.widget import Offer, Option, Options, Widget
from .words import note

DRAWN, MAX_FOLDS, MAX_MODELS, CEILING = 400, 50, 8, 2.5


class CrossValidation(Widget):
    """Step through cross-validation, a fold at a time. It takes the options of `cross_validate`."""

    models, folds, seed, order = Option(), Option(), Option(), Option()
    result: Validation

    def __init__(
        self,
        formula: str,
        data: Any,
        models: Mapping[str, Any] | None = None,
        folds: Any = 10,
        seed: int = 0,
        order: str = "shuffled",
        *,
        step: int = 0,
        controls: Sequence[str] | None = None,
    ) -> None:
        self._design, self._frame = make_design(formula, data), as_frame(data).copy(deep=False)
        super().__init__(step, controls, models=models, folds=folds, seed=seed, order=order)

    def compute(self, o: Options) -> Validation:
        remedy = "Use fewer, or call cross_validate()."
        at_most(
            len(assign_folds(self._design, o.folds, o.seed, o.order)[1]), MAX_FOLDS, "folds to draw", remedy
        )
        at_most(len(o.models) if isinstance(o.models, Mapping) else 0, MAX_MODELS, "models to draw", remedy)
        return validate(self._design, self._frame, o.models, o.folds, o.seed, o.order)

    def draw(self, result: Validation, o: Options, offer: Offer) -> Scene:
        return Scene(
            title=f"Cross-validation: {result.formula}",
            note=note(result.design, DRAWN),
            last=len(result.scores) + 1,
            narration=by("step", sentences(result, given=np.ndim(o.folds) > 0)),
            panels=[deal(result), plot(result), scores(result)],
        )


def written(score: float) -> str:
    return fixed(score) if score < 100 else num(score, 3)


def sentences(result: Validation, given: bool) -> list[str]:
    sizes, forecast, metric = np.bincount(result.fold), result.order == "time", result.metric
    about = f"{sizes.min():,}" + f" to {sizes.max():,}" * int(sizes.max() > sizes.min())
    how = (
        "dealt by the labels given"
        if given
        else "shuffled and dealt"
        if result.order == "shuffled"
        else "cut, in order,"
    )
    said = [
        (
            f"The {result.n:,} rows are {how} into {len(sizes)} folds of {about} "
            f"rows{'; the first is only for training' * forecast}."
        )
    ]

    def listing(row: Any) -> str:
        return series((f"{written(value)} for {brief(str(name))}" for name, value in row.items()), 8)

    for k, (name, row) in enumerate(result.scores.iterrows(), forecast):
        trained = (
            f"the {sizes[:k].sum():,} earlier rows" if forecast else f"the other {result.n - sizes[k]:,} rows"
        )
        said.append(
            f"Fold {brief(str(name))} is held out. Fitted to {trained} and tested on its {sizes[k]:,}, "
            f"the {metric} is {listing(row)}."
        )
    mean = result.mean
    best = mean.idxmin()
    wins = result.scores.le(result.scores.min(axis=1), axis=0).sum()
    rival = "and" if wins[best] == wins.max() else f"but {brief(str(wins.idxmax()))}"
    folds = count(len(result.scores), "fold")
    verdict = f": {brief(str(best))} is lowest, {rival} wins {wins.max()} of the {folds}"
    return [*said, f"Over all folds, the mean {metric} is {listing(mean)}{verdict * (len(mean) > 1)}."]


def deal(result: Validation) -> Markup:
    """A line for each fold, with a tick where each of its rows stands in the data."""
    names, forecast, rows = (
        [f"fold {name}" for name in result.labels],
        result.order == "time",
        thin(result.n, DRAWN),
    )
    chart = Chart(
        (-0.01 * result.n, 1.01 * result.n),
        (len(names) - 0.5, -0.5),
        "position in the data",
        "",
        440,
        270,
        right=52,
        counts=True,
        y_names=names,
    )
    height, marks = min(16, 0.7 * (chart.y(1) - chart.y(0))), []
    for k in range(len(names)):
        y, turn = chart.y(k), k + 1 - forecast
        ticks = el(
            "path.line.thin",
            d="".join(
                f"M{x:.1f} {y - height / 2:.1f}v{height:.1f}" for x in chart.x(rows[result.fold[rows] == k])
            ),
        )

        def role(word: str, look: str, ticks: Markup = ticks, y: float = y) -> Markup:
            quiet = len(names) > 16 and word != "◂ test"
            return el(
                f"g.{look}", ticks, None if quiet else label(word, chart.x.end + 5, y + 3.5, "small", "start")
            )

        roles = [
            role("", "data"),
            role("unused", "muted") if forecast else role("train", "data"),
            role("◂ test", "error.strong"),
            role("train", "data"),
            role("", "data"),
        ]
        if turn == 0:
            roles[1:3] = roles[3], roles[3]
        at = [0, 1, max(turn, 1), turn + 1, len(result.scores) + 1]
        marks.append(el("g", by("step", roles, at), data_link=f"fold{turn}"))
    return chart.panel("Which rows are in which fold", *marks)


def plot(result: Validation) -> Markup:
    table, k = result.scores, len(result.scores)
    baseline, words = 1.0, "1: no better than the fold's own mean"
    if result.design.classes:
        baseline, words = (
            1 - np.bincount(result.design.target.x.astype(int)).max() / result.n,
            "always guessing the commonest class",
        )
    top = min(max(baseline, table.to_numpy().max()), CEILING * max(baseline, 0.4))
    chart = Chart(
        (-0.6, k - 0.4),
        (0, 1.12 * top),
        "held-out fold",
        result.metric,
        440,
        270,
        right=118,
        x_names=[str(name) for name in table.index],
    )
    shown, means = np.minimum(table.to_numpy(), 1.06 * top), np.minimum(result.mean.to_numpy(), 1.06 * top)
    heights, marks = spread(chart.y(means).tolist(), 26, chart.y.start - 6, 26), []
    for j, name in enumerate(table):
        colour, points = f"c{j}", chart.points(range(k), shown[:, j])
        for i in range(k):
            off = (
                label("↑", chart.x(i) + 8, chart.y(shown[i, j]) + 4, colour)
                if table.iloc[i, j] > shown[i, j]
                else None
            )
            dot = el(
                "g.appear", chart.dots([i], [shown[i, j]], kind=j, size="big"), off, data_link=f"fold{i + 1}"
            )
            marks.append(during(i + 1, None, dot))
        x, y = chart.x.end + 12, heights[j]
        marks += [
            el(f"polyline.line.thin.ghost.{colour}", points=trail(["", *points])),
            during(k + 1, None, chart.level(means[j], f"thin.{colour}")),
            el(
                "g",
                chart.dots([k - 0.4], [0], kind=j, size="big"),
                transform=f"translate(12 {y - 7 - chart.y.start:.1f})",
            ),
            label(str(name), x + 9, y - 3, colour, "start", 95),
            during(
                k + 1,
                None,
                label(
                    f"mean {written(result.mean.iloc[j])}", x + 9, y + 9, f"small.strong.{colour}", "start"
                ),
            ),
        ]
    key = label(words, chart.x.start + 5, chart.y(baseline) - 5, "small.halo.baseline", "start")
    return chart.panel(
        f"{result.metric[0].upper()}{result.metric[1:]} on each held-out fold; lower is better",
        chart.level(baseline),
        *marks,
        key,
    )


def scores(result: Validation) -> Markup:
    columns = [*result.scores.to_numpy(), result.mean.to_numpy()]
    rows = []
    for j, name in enumerate(result.scores):
        cells = []
        for step, column in enumerate(columns, 1):
            best = len(column) > 1 and column[j] == column.min()
            look = "td.appear" + ".chosen" * bool(best) + ".strong" * (step == len(columns))
            cell = el(
                look,
                written(column[j]),
                data_link=f"fold{step}",
                data_follow=during(step, step + 1, "") if j == 0 else None,
            )
            cells.append(during(step, None, cell, el("td.muted", "·")))
        rows.append(el("tr", el("th", shortened(str(name), 130), scope="row", title=str(name)), *cells))
    head = heads("fold", *(shortened(str(name), 50) for name in result.scores.index), "mean")
    return panel(
        "The scores" + "; the best in each column is in bold" * (len(rows) > 1),
        900,
        table("Scores by fold", head, rows, "wide.steady"),
    )
