"""What the pictures of descent share. Each is made for one surface, and holds a run for every α."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...models.descent import Descent
from ...scene.chart import Chart
from ...scene.layout import Offer
from ...scene.markup import Markup, by, el, stride
from ...scene.panels import Panel, panel
from ...scene.quiz import Question

FAR = 300  # in widths of a chart: anything further off is drawn at this distance


class Trace(NamedTuple):
    """One path, as far as it is shown."""

    theta: np.ndarray
    cost: np.ndarray
    end: int  # the step that its curves reach; the right path's stay level once it has converged
    is_yours: bool

    @property
    def colour(self) -> str:
        return "yours" if self.is_yours else "model"

    @property
    def look(self) -> str:
        return "yours.dashed" if self.is_yours else "model"


@dataclass(frozen=True)
class Run:
    right: Descent
    preview: bool  # show faintly where the run will go

    @property
    def yours(self) -> Descent | None:
        """The run with the student's gradient."""
        return self.right.attempt.run

    @property
    def last_step(self) -> int:
        """Nothing moves after this step."""
        return max(self.right.last_step, self.yours.last_step if self.yours else 0)

    @property
    def traces(self) -> list[Trace]:
        """The right path, and then the student's."""

        def trace(run: Descent, end: int, is_yours: bool) -> Trace:
            shown = slice(run.last_step + 1)
            return Trace(run.path.theta[shown], run.path.cost[shown], end, is_yours)

        right = trace(self.right, len(self.right.path.cost) - 1, is_yours=False)
        return [right, trace(self.yours, self.yours.last_step, is_yours=True)] if self.yours else [right]


class Picture:
    DRAWN = 500  # the most rows
    chart: Chart

    def __init__(self, runs: Sequence[Run], offer: Offer, questions: Sequence[Question]) -> None:
        self.runs, self.offer, self.questions = runs, offer, questions
        self.first = runs[0].right  # for what every α has in common
        self.surface, self.design, self.start = (
            self.first.surface,
            self.first.design,
            self.first.path.theta[0],
        )

    def panel(self) -> Panel:
        raise NotImplementedError

    def framed(self, name: Markup, *marks: Markup) -> Panel:
        return panel(name, self.chart.picture(*marks))

    def marks(self, run: Run) -> Markup:
        raise NotImplementedError

    def marks_by_alpha(self) -> Markup:
        return by("alpha", map(self.marks, self.runs))

    def so_far(self, run: Run, *curves: Markup) -> Markup:
        """Curves over the iterations, revealed up to the current one."""
        unit = self.chart.x(1) - self.chart.x(0)
        ahead = self.chart.inside(el("g.ghost", *curves)) if run.preview else None
        return el("g", ahead, self.chart.inside(*curves, until=stride(unit)))


def drawn_in(values: np.ndarray, centre: ArrayLike, extent: ArrayLike) -> np.ndarray:
    """Rows far off the chart, pulled straight towards its centre so that they keep their bearing."""
    away = np.abs((values - centre) / extent).max(axis=1, keepdims=True)
    return centre + (values - centre) / np.maximum(away / FAR, 1)


def text_by_step(texts: Sequence[str], chosen: np.ndarray) -> Markup:
    """The text that `chosen` numbers at each step."""
    changes = np.flatnonzero(np.diff(chosen, prepend=-1))
    return by("step", (texts[k] for k in chosen[changes]), changes.tolist())


def text_while(holds: np.ndarray, text: str) -> Markup:
    """The text, at the steps where something holds."""
    return text_by_step(["", text], holds.astype(int))
