"""A scene: everything that a widget shows, at every step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..language.messages import language_tag
from .markup import Markup, value_of
from .panels import Place
from .quiz import Question

Axes = dict[str, int]  # the position of each
Step = TypeVar("Step")


@dataclass(frozen=True)
class Offer:
    """What one drawing of the scene should hold."""

    controls: frozenset[str]
    whole: bool = True  # False allows a quick, partial scene
    opening: bool = False  # True allows one that is right only as it opens: at step 0, with no control moved

    def __contains__(self, control: str) -> bool:
        return control in self.controls

    def steps(self, each: Sequence[Step]) -> Sequence[Step]:
        """Of things that are drawn one a step, those that this scene needs."""
        return each[:1] if self.opening else each


@dataclass(frozen=True)
class Scene:
    title: str
    note: str  # the rows used, and any thinning
    last: Markup  # the last step: a number, or a track of them
    narration: Markup  # one sentence a step
    places: Sequence[Place]  # from left to right, the main one first
    tools: Sequence[Markup] = ()  # the widget's own controls
    quiz: Sequence[Question] = ()  # a step cannot be passed until its question is answered
    problem: str = ""  # to show beside a scene that could still be drawn
    pace: Markup = 1600  # milliseconds a step, in play
    poster: int | None = None  # the step that best stands for the whole; by default the last
    axes: Axes = field(default_factory=dict)  # positions to move axes to
    defaults: dict[str, Markup] = field(default_factory=dict)  # where an axis is until the user moves it
    resets: dict[str, list[str]] = field(default_factory=dict)  # moving one axis frees these others
    settings: Callable[[Axes], dict[str, Any]] = lambda axes: {}  # the options that positions stand for
    partial: bool = False  # a quick first picture; the whole scene follows
    opening: bool = False  # a quicker one still, which is right only as it opens
    language: str = field(default_factory=language_tag)  # the one that it was drawn in

    @property
    def gates(self) -> dict[int, str]:
        return {question.step: question.axis for question in self.quiz}

    @property
    def whole(self) -> bool:
        return not (self.partial or self.opening)

    @property
    def pinned(self) -> Axes | None:
        """Where the axes must stay until the scene is whole. An opening also holds all the others."""
        if self.whole:
            return None
        return self.axes | {"step": 0} if self.opening else self.axes

    def state(self, axes: Axes) -> dict[str, Markup]:
        """Every axis's position, or the track that gives it."""
        tabs = {tab_axis(k): place.shown for k, place in enumerate(self.places)}
        return {**tabs, **self.defaults, **axes}

    def last_step(self, axes: Axes) -> int:
        return value_of(self.last, self.state(axes))

    def reach(self, axes: Axes) -> int:
        """The furthest step on offer: the last, or the first with a question still to answer."""
        return min([self.last_step(axes), *(step for step, axis in self.gates.items() if not axes.get(axis))])


def tab_axis(place: int) -> str:
    return f"tab{place}"
