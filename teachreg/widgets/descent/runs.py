"""What the pictures of descent share. Each is made for one surface, and holds a run for every α."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...language.messages import say
from ...models.descent import Descent, Surface
from ...models.walk import AnyWalk, Walk
from ...scene.chart import Chart
from ...scene.layout import Offer
from ...scene.lettering import label
from ...scene.markup import Element, Markup, by, el, space, stride, trail
from ...scene.panels import Panel
from ...scene.quiz import Question

WIDTH, HEIGHT, QUIZ_HEIGHT = 280, 305, 235  # of a picture; a quiz's prompt takes the difference
FOOTPRINTS = 16  # the first steps each leave a dot, which shows how long they were
CROSS, DIAMOND = "M-5 -5L5 5M5 -5L-5 5", "M0 -6L6 0L0 6L-6 0z"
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
class Run(Generic[AnyWalk]):
    right: AnyWalk
    preview: bool  # show faintly where the run will go

    @property
    def yours(self) -> AnyWalk | None:
        """The run with the student's gradient."""
        return self.right.attempt.run

    @property
    def last_step(self) -> int:
        """Nothing moves after this step."""
        return max(self.right.last_step, self.yours.last_step if self.yours else 0)

    @property
    def traces(self) -> list[Trace]:
        """The right path, and then the student's."""

        def trace(run: Walk, end: int, is_yours: bool) -> Trace:
            shown = slice(run.last_step + 1)
            return Trace(run.path.theta[shown], run.path.cost[shown], end, is_yours)

        right = trace(self.right, len(self.right.path.cost) - 1, is_yours=False)
        return [right, trace(self.yours, self.yours.last_step, is_yours=True)] if self.yours else [right]


class Picture(Generic[AnyWalk]):
    chart: Chart

    def __init__(self, runs: Sequence[Run[AnyWalk]], offer: Offer, questions: Sequence[Question]) -> None:
        self.runs, self.offer, self.questions = runs, offer, questions
        self.height = QUIZ_HEIGHT if questions else HEIGHT
        self.first = runs[0].right  # for what every α has in common
        self.surface, self.design, self.start = (
            self.first.surface,
            self.first.design,
            self.first.path.theta[0],
        )

    def panel(self) -> Panel:
        raise NotImplementedError

    def axes(self) -> dict[str, Markup]:
        """The tracks of any axes that only this picture's marks follow."""
        return {}

    def marks(self, run: Run[AnyWalk]) -> Markup:
        raise NotImplementedError

    def marks_by_alpha(self) -> Markup:
        return by("alpha", map(self.marks, self.runs))

    @property
    def start_moves(self) -> bool:
        """Whether a click on the chart chooses the start."""
        return "start" in self.offer and not self.questions

    def start_pin(self, place: str) -> Markup:
        if not self.start_moves:
            return start_at(place)
        handle = self.chart.handle("start", say("Start"), place, *start_at(place).children)
        return el("g.muted", self.chart.plane("start"), handle)

    def start_hint(self) -> Markup:
        return el("span.hint", space(), say("Click the chart to start there.")) if self.start_moves else None

    def so_far(self, run: Run, *curves: Markup) -> Markup:
        """Curves over the iterations, revealed up to the current one."""
        unit = self.chart.x(1) - self.chart.x(0)
        ahead = self.chart.inside(el("g.ghost", *curves)) if run.preview else None
        return el("g", ahead, self.chart.inside(*curves, until=stride(unit)))


class BowlPicture(Picture[Descent]):
    """A picture that only least squares has."""

    surface: Surface


def walk(run: Run, trace: Trace, points: Sequence[str], carried: Markup = None, line: str = "line") -> Markup:
    """θ at each step's point, with the way that it has come and, faintly, the way that it will go."""
    ahead = footprints = None
    if not trace.is_yours:
        footprints = el("path.dots.footprints", d=trail([f"M{point}h0" for point in points[:FOOTPRINTS]]))
        if run.preview:
            ahead = el("polyline.line.thin.ghost", points=" ".join(points))
    places = by("step", (f"translate({point})" for point in points))
    return el(
        f"g.{trace.colour}",
        ahead,
        el(f"polyline.{line}.{trace.look}", points=trail(points)),
        footprints,
        el("g.glide", carried, el("circle.mark", r=5), transform=places),
        pointer_events="none",
    )


def minimum_at(place: str) -> Markup:
    name = label(say("minimum"), 0, 19, "small.halo")
    return el("g.chosen", el("path.line", d=CROSS), name, transform=place)


def start_at(place: str) -> Element:
    name = label(say("start"), -3, -10, "small.halo")
    return el("g.muted", el("circle.ring", r=5.5), name, transform=place)


def aside(*words: Markup) -> Markup:
    """A few words under a picture."""
    return el("p.aside", *words)


def dashes(name: str) -> str:
    """The key to a dashed line."""
    return f"- - {name}"


def drawn_in(values: np.ndarray, centre: ArrayLike, extent: ArrayLike) -> np.ndarray:
    """Rows far off the chart, pulled straight towards its centre so that they keep their bearing."""
    away = np.abs((values - centre) / extent).max(axis=1, keepdims=True)
    return centre + (values - centre) / np.maximum(away / FAR, 1)


def text_by_step(texts: Sequence[str], chosen: np.ndarray) -> Markup:
    """The text that `chosen` numbers at each step."""
    changes = np.flatnonzero(np.diff(chosen, prepend=-1))
    return by("step", (texts[k] for k in chosen[changes]), changes.tolist())


def text_while(holds: np.ndarray, text: str, otherwise: str = "") -> Markup:
    """The text, at the steps where something holds."""
    return text_by_step([otherwise, text], holds.astype(int))
