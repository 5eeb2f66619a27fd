"""Marks that arrive one a step. Step k shows sample k, and the last sample stays for the two verdicts."""

from collections.abc import Iterable, Sequence

from ...scene.markup import Markup, by, during, el, trail


def so_far(shapes: Sequence[str], late: bool = False) -> Markup:
    """A path that gains each sample's shape at its step or, if `late`, at the next."""
    return trail(["M0 0", *([""] if late else []), *shapes])


def current(values: Iterable[Markup], otherwise: Markup = None) -> Markup:
    """Each sample's value, at its own step only."""
    return by("step", [otherwise, *values, otherwise])


def classes(look: str) -> Markup:
    """The value of a `class` that changes: classes("dots.data") is that of el("path.dots.data")."""
    return el(f"g.{look}").attributes["class"]


def while_drawing(samples: int, mark: Markup) -> Markup:
    return during(1, samples + 1, mark)
