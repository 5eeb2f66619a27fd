"""The user's own row in TreeGrowth: how it is typed or clicked, its mark, and the words for its path."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...data.design import Design
from ...errors import InputError, InputTypeError
from ...language.messages import clauses, say, series
from ...language.width import brief, shortened
from ...models.tree import DecisionTree
from ...models.tree_paths import Turn, follow
from ...scene.controls import asks, button
from ...scene.markup import Markup, by, el, live
from ...scene.panels import Panel, panel, scroller
from ..trees.conditions import rule
from ..trees.diagram import Diagram
from ..trees.regions import Regions
from .steps import Steps

Row: TypeAlias = Mapping[str, Any] | pd.Series
TOLD = 4  # the last turns of a path that its caption has room for


@dataclass(frozen=True)
class Observation:
    fields: list[str]  # the columns that the form asks for
    values: dict[str, Any] | None = None  # None until the user gives a row
    turns: Sequence[Turn] = ()
    point: Sequence[float] = ()  # its value of each feature; NaN if that is not known

    @property
    def path(self) -> list[int]:
        if self.values is None:
            return []
        return [1, *(turn.reached for turn in self.turns if turn.reached != turn.number)]


def observed(result: DecisionTree, row: Row | None, quiz: bool) -> Observation:
    """A quiz asks for every column, so as not to tell which matter. So does a row that needs surrogates."""
    design = result.design
    every = _columns(design, {feature.name for feature in design.features})
    needed = _columns(design, set(result.nodes.variable))
    fields = every if quiz else needed
    if row is None:
        return Observation(fields)
    if not isinstance(row, Mapping | pd.Series):
        raise InputTypeError(say("observation is a dict or one row of a frame, such as data.iloc[0]."))
    values = {str(name): value for name, value in row.items()}
    if not values.keys() >= set(needed):
        raise InputError(
            say(
                "The observation has no value for {columns}, which the tree may ask about. "
                "Write None for a value that is not known.",
                columns=series(name for name in fields if name not in values),
            )
        )

    def knowing(columns: Sequence[str]) -> Design:
        known = dict.fromkeys(every, np.nan) | {name: values[name] for name in columns if name in values}
        return design.new(pd.DataFrame([known]))

    new = knowing(needed)
    turns = follow(result, new)
    if not all(turn.answered for turn in turns):
        fields, new = every, knowing(every)
        turns = follow(result, new)
    elif needed != every:
        with suppress(InputError):  # a value that the tree never asks about need not make sense
            new = knowing(every)
    return Observation(fields, values, turns, [float(feature.x[0]) for feature in new.features])


def at_point(regions: Regions, frame: pd.DataFrame, x: float, y: float) -> dict[str, Any] | None:
    """The observation at a point of the regions, if each axis is a column as it stands in the data."""
    values: dict[str, Any] = {}
    axes = zip(regions.design.features, (regions.chart.x, regions.chart.y), (x, y), strict=False)
    for feature, scale, at in axes:
        if feature.name not in frame:
            return None
        pixel = abs((scale.high - scale.low) / (scale.end - scale.start))
        at = round(at, -math.floor(math.log10(pixel)))  # a click has no more digits than this
        if feature.levels:
            values[feature.name] = feature.levels[min(max(round(at), 0), len(feature.levels) - 1)]
        elif feature.dated:
            values[feature.name] = pd.Timestamp(at, unit="D", tz="UTC" if feature.zoned else None)
        elif frame[feature.name].dtype.kind in "iuf":
            values[feature.name] = at
        else:
            return None
    return values


def marker(observation: Observation, regions: Regions, steps: Steps) -> Markup:
    """The observation in the regions. With one feature, it stands on what the tree so far predicts."""
    chart, point, path = regions.chart, observation.point, observation.path
    at: Markup = "translate(-99 -99)"
    spans = zip(point, (chart.x_span, chart.y_span), strict=False)
    if point and all(low <= value <= high for value, (low, high) in spans):
        if regions.is_staircase:
            heights = [regions.diagram.nodes[k].value for k in path]
            arrivals = [steps.turn.get(k // 2, 0) for k in path]
            at = by("step", chart.places([point[0]] * len(path), heights), arrivals)
        else:
            (at,) = chart.places(point[:1], point[1:] or [sum(chart.y_span) / 2])
    return el("circle.mark.yours.glide", r=6, transform=live("point", at), pointer_events="none")


def _columns(design: Design, features: Collection[str]) -> list[str]:
    """The columns of the data that these features are made from."""
    used = [v for v in design.formula.variables if any(f.name in features for f in design.values[v])]
    return list(dict.fromkeys(name for variable in used for name in variable.columns))


def _example(column: pd.Series) -> Any:
    """The column's first value."""
    return next(iter(column.dropna()), None)


def typed_value(text: str, column: pd.Series) -> Any:
    """A field's text as a value of its column. An empty field is a gap."""
    if not text.strip():
        return None
    try:
        if column.dtype.kind in "Mm":
            return pd.Timestamp(text) if column.dtype.kind == "M" else pd.Timedelta(text)
        if column.dtype.kind in "iuf":
            return float(text.replace("−", "-"))
    except ValueError:
        raise InputError(
            say(
                "{text!r} is not a value of {column}. Write it like {example}.",
                text=text,
                column=column.name,
                example=_example(column),
            )
        ) from None
    return {str(value).strip(): value for value in column.dropna().unique()}.get(text.strip(), text)


def form(observation: Observation, frame: pd.DataFrame) -> Panel | None:
    if not observation.fields:
        return None
    fields = []
    for k, name in enumerate(observation.fields):
        value = _example(frame[name]) if observation.values is None else observation.values.get(name)
        text = "" if pd.isna(value) else str(value)
        box = el("input", type="text", name=k, value=text, placeholder=say("not known"))
        fields.append(el("label.control.field", el("span.name", shortened(name, 110), title=name), box))
    send = el("button", say("Show its path"), type="submit")
    clear = button(say("Clear"), data_ask=asks("observation"))
    boxes = el("form", *fields, send, clear, data_ask=asks("observation"))
    caption = say("Type its values, or click a point in a picture.")
    return panel(say("Observation"), scroller(say("Your observation's values"), boxes), caption=caption)


def journey(observation: Observation, diagram: Diagram, steps: Steps) -> Markup:
    """Where the observation goes. A quiz tells only of the splits shown so far."""
    path, told = observation.path, list(map(_turn, observation.turns))

    def route(depth: int) -> str:
        return clauses(*told[:depth]) if depth <= TOLD else "… " + clauses(*told[depth - TOLD : depth])

    blanks = {"value": brief(diagram.value(path[-1])), "node": path[-1]}
    if not told:
        arrived = say("Your observation is predicted as {value}, in leaf {node}: no question.", **blanks)
    elif steps.search.nodes[path[-1]].split:
        arrived = say(
            "Your observation is predicted as {value}, in node {node}: {route}.",
            route=route(len(told)),
            **blanks,
        )
    else:
        arrived = say(
            "Your observation is predicted as {value}, in leaf {node}: {route}.",
            route=route(len(told)),
            **blanks,
        )
    if not steps.asked:
        return arrived
    on_its_way = [
        say("Your observation has reached node {node} so far: {route}.", node=number, route=route(depth))
        for depth, number in enumerate(path[1:], 1)
    ]
    stages = [say("Your observation starts at the root."), *on_its_way, arrived]
    return by("step", stages, [0, *(steps.turn[number] for number in path)])


def _turn(turn: Turn) -> str:
    feature, stays = brief(turn.feature.name), turn.reached == turn.number
    if turn.passed:
        passed = rule(turn.passed)
        if turn.answered:
            return passed
        if turn.gap:
            return say("{rule} (a surrogate, as it lacks {feature})", feature=feature, rule=passed)
        return say(
            "{rule} (a surrogate, as its {feature} is new to node {node})",
            feature=feature,
            node=turn.number,
            rule=passed,
        )
    if turn.gap and stays:
        return say("it lacks {feature}, and neither side is larger, so it stays", feature=feature)
    if turn.gap:
        return say("it lacks {feature}, so it goes to the larger side", feature=feature)
    blanks = {"feature": feature, "node": turn.number}
    if stays:
        return say("its {feature} is new to node {node}, and neither side is larger, so it stays", **blanks)
    return say("its {feature} is new to node {node}, so it goes to the larger side", **blanks)
