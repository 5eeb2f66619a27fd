"""TreeGrowth: visit the nodes one by one, and see why each splits or stops."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...data.columns import as_frame
from ...data.design import make_design
from ...data.options import made_from
from ...errors import InputError, InputTypeError
from ...language.messages import series
from ...language.width import shortened
from ...models.tree import DecisionTree, GrowthRules
from ...player.widget import View
from ...scene.chart import drawing
from ...scene.controls import asks, button, menu, slider
from ...scene.layout import Offer, Scene
from ...scene.markup import Markup, by, during, el, live
from ...scene.quiz import last_so_far
from ..quiz import QuizWidget
from ..trees.diagram import ZOOM, drawable_tree
from ..trees.regions import prediction_panel
from ..words import note
from .narration import Narration
from .panels import DRAWN, HEIGHT
from .quiz import questions
from .steps import Growth


@dataclass(frozen=True, eq=False, kw_only=True)
class GrowthView(View, GrowthRules):
    observation: Mapping[str, Any] | pd.Series | None = None
    quiz: bool = False


class TreeGrowth(QuizWidget[GrowthView, DecisionTree]):
    """Watch a tree grow node by node. It takes the options of `decision_tree`.

    `observation`, a dict or a row of a frame, lights its path to a prediction. `quiz=True` asks for each
    split's feature and threshold before showing it.
    """

    CONTROLS, KERNEL_CONTROLS = ("feature", "threshold", "zoom"), ("observation",)

    @made_from(GrowthView)
    def __init__(self, options: GrowthView) -> None:
        self._design = make_design(options.formula, options.data)
        self._frame = as_frame(options.data)[self._design.formula.columns]
        self._growth: Growth | None = None
        super().__init__(options)

    def compute(self, o: GrowthView) -> DecisionTree:
        rules = o.rules()
        return (
            self.result if self._growth and rules == self.result.rules else drawable_tree(self._design, rules)
        )

    @cached_property
    def _usual(self) -> dict[str, Any]:
        """A row to fill in the columns that the tree never asks about."""
        return self._frame.iloc[np.argmax(self._design.kept)].to_dict()

    def _columns(self, features: Collection[str]) -> list[str]:
        """The columns of the data that these features are made from."""
        values = self._design.values
        used = [v for v in self._design.formula.variables if any(f.name in features for f in values[v])]
        return list(dict.fromkeys(name for variable in used for name in variable.columns))

    def _fields(self, result: DecisionTree, quiz: bool) -> list[str]:
        """The columns to ask an observation for. A quiz asks for all, so as not to tell which matter."""
        return self._columns({f.name for f in self._design.features} if quiz else set(result.nodes.variable))

    def answer_row(self, message: dict[str, Any]) -> None:
        """A click among a node's rows picks the nearest one."""
        assert self._growth
        row = self._growth.nearest_row(message["node"], message["feature"], message["x"], message["y"])
        self.observation = self._frame.iloc[np.flatnonzero(self._design.kept)[row]].to_dict()

    def answer_observation(self, message: dict[str, Any]) -> None:
        names, row = self._fields(self.result, self.quiz), {}
        for name, text in zip(names, message.get("values", []), strict=False):
            known = self._frame[name]
            try:
                if known.dtype.kind in "Mm":
                    row[name] = (pd.Timestamp if known.dtype.kind == "M" else pd.Timedelta)(text)
                elif known.dtype.kind in "iuf":
                    row[name] = float(text.replace("−", "-"))
                else:
                    row[name] = {str(value).strip(): value for value in known.unique()}.get(
                        text.strip(), text
                    )
                if pd.isna(row[name]):
                    raise ValueError(text)
            except ValueError:
                raise InputError(
                    f"{text!r} is not a value of {name}. Write it like {self._usual[name]}."
                ) from None
        self.observation = row or None

    def _follow(self, result: DecisionTree, observation: Any, quiz: bool) -> tuple[list[int], list[float]]:
        """The nodes that an observation passes through, and its value of each feature."""
        if not isinstance(observation, Mapping | pd.Series):
            raise InputTypeError("observation is a dict or one row of a frame, such as data.iloc[0].")
        given = {str(name): value for name, value in observation.items()}
        fields = self._fields(result, quiz)
        lacking = [name for name in fields if pd.isna(given.get(name))]
        if set(lacking) & set(self._fields(result, quiz=False)):
            raise InputError(
                f"The observation has no value for {series(lacking)}, which the tree may ask about."
            )
        row = self._usual | {name: given[name] for name in fields if name not in lacking}
        new = self._design.new(pd.DataFrame([row]))
        place = result.leaves(new)[0]
        leaf = next(number for number, at in result.places.items() if at == place)
        return [leaf >> k for k in reversed(range(leaf.bit_length()))], [float(f.x[0]) for f in new.features]

    def _form(self, result: DecisionTree, observation: Any, quiz: bool) -> Markup:
        values = self._usual | {str(k): v for k, v in ({} if observation is None else observation).items()}
        fields = [
            el(
                "label.control",
                el("span.name", shortened(name, 130)),
                el("input", type="text", name=k, value=str(values[name])),
            )
            for k, name in enumerate(self._fields(result, quiz))
        ]
        send, clear = (
            el("button", "Show its path", type="submit"),
            button("Clear", data_ask=asks("observation")),
        )
        form = el("form", *fields, send, clear, data_ask=asks("observation"))
        return (
            el("details", el("summary", "Enter an observation, or click a point"), form) if fields else None
        )

    def draw(  # type: ignore[override]
        self, result: DecisionTree, o: GrowthView, offer: Offer
    ) -> Scene:
        path, values = ([], []) if o.observation is None else self._follow(result, o.observation, o.quiz)
        if not (self._growth and self._growth.result is result and self._growth.quiz == bool(o.quiz)):
            self._growth = Growth(result, bool(o.quiz))
            self._words, self._questions = Narration(self._growth), questions(self._growth)
        growth, words = self._growth, self._words
        diagram, views, visits = growth.diagram, growth.views, growth.visits
        movable, picking = "threshold" in offer or o.quiz, "observation" in offer

        caption: Markup = "The tree. A box shows its node's number, mean, rows (n) and deviance."
        if result.design.classes:
            caption = (
                "The tree. A box shows its node's number, commonest class, rows, errors and class shares."
            )
        lit, ring = [], None
        if path:
            lit = [
                growth.once_split(k // 2, el("path.line.thick.yours", d=diagram.edge(k))) for k in path[1:]
            ]
            ring = el("g", *(growth.once_split(k // 2, diagram.outline(k, "yours")) for k in path))
            caption = el("span.yours", words.journey(path, values))
        reasons = [
            during(growth.turn[k], None, diagram.below(k, words.stops[k][0], "small.muted"))
            for k in growth.leaves
        ]
        outlines = [diagram.outline(visit.number, "data.glide", follow=True) for visit in visits]
        current = by("step", [*outlines[:-1], el("g", outlines[-1], opacity=0)])  # the view ends on the root

        # The places of nodes to come, and the number of steps, would tell how a quiz's tree goes on.
        skeleton = (
            during(growth.asked[-1] + 1, None, diagram.skeleton()) if growth.asked else diagram.skeleton()
        )
        tree = diagram.panel(
            caption, growth.once_split, skeleton, el("g", *lit), el("g", *reasons, ring, current)
        )

        marker = el("circle.line.yours", r=6, transform=live("row", "translate(-99 -99)"))
        planes = (
            growth.each(lambda v, j: views.charts[j].plane("row", node=v.number, feature=j))
            if picking
            else None
        )
        points = [growth.backdrops, planes, growth.rows(movable), marker]
        measure = "impurity (n × Gini)" if result.design.classes else "deviance"
        panels = [
            tree,
            drawing(
                by("step", (f"Node {v.number}: {measure} by threshold" for v in visits)),
                views.width,
                HEIGHT,
                growth.curves("feature" in offer or o.quiz),
            ),
            drawing(el("span.error", growth.readings), views.width, HEIGHT, *points),
            prediction_panel(diagram, growth.drawn, growth.while_leaf) if views.width == 300 else None,
        ]
        names = [shortened(feature.name, 150) for feature in views.features]
        closed = [by("step", (None if j in v.open else "" for v in visits)) for j in range(len(names))]
        stops = growth.each(lambda v, j: max(len(v.scan.cuts[j].at) - 1, 0))
        tools = [
            menu("Feature", "feature", names, closed)
            if ("feature" in offer or o.quiz) and len(names) > 1
            else None,
            slider("Threshold", "cut", stops, growth.readings, show=False) if movable else None,
            ZOOM if "zoom" in offer else None,
            self._form(result, o.observation, o.quiz) if picking else None,
        ]
        return Scene(
            title=f"Tree growth: {result.formula}",
            note=note(result.design, DRAWN),
            last=last_so_far(self._questions, len(visits) - 1),
            narration=by("step", words.sentences),
            panels=panels,
            tools=tools,
            quiz=self._questions,
            defaults={
                "feature": by("step", (v.first for v in visits)),
                "cut": growth.each(lambda v, j: v.first_cut(j)),
            },
            resets={"step": ["feature", "cut"], "feature": ["cut"]},
            pace=2200,
        )
