"""TreePruning: raise cp, and watch the weakest branch fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...algorithms.pruning import one_standard_error
from ...data.design import make_design
from ...data.options import made_from
from ...language.messages import series
from ...language.numbers import count, fixed
from ...models.tree import DecisionTree, TreeOptions
from ...player.widget import View, Widget
from ...scene.chart import Chart, thin
from ...scene.controls import moves, slider
from ...scene.layout import Offer, Scene, heads, panel, table
from ...scene.lettering import label
from ...scene.markup import Markup, by, during, el
from ..growth.panels import DRAWN, ROUNDING
from ..trees.diagram import ZOOM, Diagram, drawable_tree
from ..trees.regions import prediction_panel
from ..words import note
from .typed_cp import typed_cps


@dataclass(frozen=True, eq=False, kw_only=True)
class PruningView(View, TreeOptions):
    pass


class TreePruning(Widget[PruningView, DecisionTree]):
    """Prune a tree from its full size to its root. It takes the options of `decision_tree`.

    `result` is the tree grown at `cp`, with cross-validated errors; `pruned` is the tree on screen.
    """

    CONTROLS = ("cp", "zoom")

    @made_from(PruningView)
    def __init__(self, options: PruningView) -> None:
        self._design = make_design(options.formula, options.data)
        super().__init__(options)

    def compute(self, o: PruningView) -> DecisionTree:
        folds = max(2, min(10, self._design.n)) if o.folds is None else o.folds
        return drawable_tree(self._design, o.rules(), folds, o.seed)

    @property
    def pruned(self) -> DecisionTree:
        return self.result.prune(max(0, self.result.cp_table.cp.iloc[-1 - self.step]))

    def outcome(self) -> str:
        best = self.result.prune(self.result.best_cp)
        return f"{self.result.outcome}; one standard error chooses {best.outcome}"

    def draw(  # type: ignore[override]
        self, result: DecisionTree, o: PruningView, offer: Offer
    ) -> Scene:
        trees, small = Subtrees(result), len(result.design.features) <= 2
        diagram, folds_at = trees.diagram, trees.folds_at

        def until_folded(number: int, marks: Markup) -> Markup:
            return el(
                "g.glide",
                marks,
                opacity=during(0, folds_at[number], 1, 0.13),
                aria_hidden=during(folds_at[number], None, "true"),
            )

        def while_leaf(number: int, marks: Markup) -> Markup:
            return during(folds_at.get(number, 0), folds_at.get(number // 2), marks)

        weakest = [[diagram.outline(k, "error", follow=k == tops[0]) for k in tops] for tops in trees.weakest]
        caption = el("span", "The tree. ", by("step", map(next_to_fold, trees.weakest)))
        readings = by("step", map(str, trees.cps))
        return Scene(
            title=f"Pruning: {result.formula}",
            note=note(result.design, DRAWN if small else None),
            last=len(trees.rows) - 1,
            narration=by("step", trees.sentences()),
            panels=[
                diagram.panel(
                    caption,
                    until_folded,
                    over=by("step", (el("g", *marks) for marks in weakest)),
                ),
                trees.errors(300 if small else 440),
                trees.table(300 if small else 460),
                prediction_panel(diagram, thin(result.n, DRAWN), while_leaf) if small else None,
            ],
            tools=[
                slider("cp", "step", len(trees.rows) - 1, readings) if "cp" in offer else None,
                ZOOM if "zoom" in offer else None,
            ],
            poster=trees.chosen,
        )


def next_to_fold(tops: list[int]) -> Markup:
    if not tops:
        return "Only its root is left."
    if len(tops) == 1:
        return el("span.error", "The weakest branch is outlined, and folds next.")
    return el("span.error", "The weakest branches are outlined, and fold next.")


class Subtrees:
    """The rows of the cp table, from the whole tree at step 0 to the root alone."""

    def __init__(self, result: DecisionTree) -> None:
        cp_table, self.diagram = result.cp_table, Diagram(result)
        self.rows: list[Any] = list(cp_table[::-1].itertuples())
        last = len(self.rows) - 1
        self.chosen = last - one_standard_error(cp_table.xerror.to_numpy(), cp_table.xstd.to_numpy())
        self.lowest = last - int(cp_table.xerror.argmin())
        self.bar = self.rows[self.lowest].xerror + self.rows[self.lowest].xstd
        inner = [number for number in sorted(result.places) if 2 * number in result.places]
        cps = cp_table.cp.to_numpy()[::-1]
        self.cps = typed_cps(result)
        self.folds_at = {k: int(np.searchsorted(cps, result.complexity[result.places[k]])) for k in inner}
        tops = [k for k in inner if self.folds_at.get(k // 2) != self.folds_at[k]]
        self.weakest = [[k for k in tops if self.folds_at[k] == step + 1] for step in range(last + 1)]

    def sentences(self) -> list[str]:
        if self.diagram.nodes[1].deviance == 0:
            return ["Every row has the same value, so the tree is its root, with nothing to prune."]
        parts = [(self._size(k), self._errors(k), *self._remarks(k)) for k in range(len(self.rows))]
        return list(map(" ".join, parts))

    def _size(self, step: int) -> str:
        leaves, cp = count(self.rows[step].splits + 1, "leaf", "leaves"), self.cps[step]
        if step == 0:
            return f"The whole tree has {leaves}."
        tops = self.weakest[step - 1]
        named = series(map(str, tops), 4)
        # rpart reckons a branch's worth by a short cut, which now and then folds one that still pays.
        still_pays = any(self._worth(top, step - 1) > cp.cp * (1 + ROUNDING) for top in tops)
        if still_pays and len(tops) == 1:
            return f"At cp = {cp}, rpart's quick estimate of worth folds node {named}, leaving {leaves}."
        if still_pays:
            return f"At cp = {cp}, rpart's quick estimate of worth folds nodes {named}, leaving {leaves}."
        if len(tops) == 1:
            return f"At cp = {cp}, node {named} no longer pays for its splits, so the tree has {leaves}."
        return f"At cp = {cp}, nodes {named} no longer pay for their splits, so the tree has {leaves}."

    def _worth(self, top: int, step: int) -> float:
        """The share of the root's error that a branch, as it is at a step, removes for each split."""
        nodes = self.diagram.nodes

        def leaves(k: int) -> list[float]:
            return (
                leaves(2 * k) + leaves(2 * k + 1) if self.folds_at.get(k, 0) > step else [nodes[k].deviance]
            )

        errors = leaves(top)
        return (nodes[top].deviance - sum(errors)) / ((len(errors) - 1) * nodes[1].deviance)

    def _errors(self, step: int) -> str:
        row, root = self.rows[step], self.diagram.nodes[1]
        training, held_out = fixed(row.rel_error, 3), fixed(row.xerror, 3)
        if self.diagram.design.classes:
            return (
                f"It gets {row.rel_error * root.deviance:,.0f} of the {root.n:,} rows wrong in training and "
                f"{row.xerror * root.deviance:,.0f} in cross-validation: {training} and {held_out} times "
                f"the root's {root.deviance:,.0f}."
            )
        return f"Its error is {training} times the root's in training, and {held_out} in cross-validation."

    def _remarks(self, step: int) -> Iterator[str]:
        if step == self.chosen:
            yield "It is the smallest tree within one standard error of the best, so it is the one to choose."
        elif step == self.lowest:
            yield "No tree does better in cross-validation."
        if not self.cps[step].regrows:
            yield "Get it with prune: as in R, growing afresh at this cp gives another tree."

    def errors(self, width: int) -> Markup:
        leaves, train, held, error = np.array(
            [(r.splits + 1, r.rel_error, r.xerror, r.xstd) for r in self.rows]
        ).T
        chart = Chart(
            (0.5, max(leaves[0], 2) + 0.5),
            (0, 1.08 * max(1, *(held + error))),
            "leaves",
            "error ÷ the root's",
            width,
            counts=True,
        )
        bars = "".join(
            f"M{low}L{high}"
            for low, high in zip(
                chart.points(leaves, held - error), chart.points(leaves, held + error), strict=True
            )
        )
        cursor = by("step", (f"translate({x:.1f})" for x in chart.x(leaves)))
        keys = [
            ("● cross-validated ± 1 s.e.", "error"),
            ("— training", "model"),
            ("- - lowest + 1 s.e.", "baseline"),
            ("○ the choice", "chosen"),
        ]
        return chart.panel(
            "Error against size",
            el("path.line.thin.data.glide", d=f"M0 {chart.y.end}V{chart.y.start}", transform=cursor),
            chart.level(self.bar),
            el("path.line.model", d=chart.line(leaves, train)),
            el("path.line.thin.error", d=bars + chart.line(leaves, held)),
            chart.dots(leaves, held, "error"),
            el("circle.line.chosen", r=7, transform=chart.places(leaves, held)[self.chosen]),
            *(
                label(text, chart.x(leaves[0]) - 6, 20 + 13 * k, f"small.halo.{colour}", "end")
                for k, (text, colour) in enumerate(keys)
            ),
        )

    def table(self, width: int) -> Markup:
        rows = []
        for step, row in enumerate(self.rows):
            cells = [
                str(row.splits),
                fixed(row.rel_error, 3),
                "✓ " * (step == self.chosen) + fixed(row.xerror, 3),
            ]
            looks = ["td", "td.model", "td.chosen" if step == self.chosen else "td.error"]
            name = el("th", during(step, step + 1, "▸ ", ""), str(self.cps[step]), scope="row")
            rows.append(
                el(
                    "tr",
                    name,
                    *map(el, looks, cells),
                    data_set=moves(step=step),
                    data_follow=during(step, step + 1, ""),
                )
            )
        return panel(
            "The cp table, with errors ÷ the root's",
            width,
            table("The cp table", heads("cp", "splits", "training", "held out"), rows, "even.low"),
        )
