"""The base of every widget: options in, a result and its scene out."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, get_args

import numpy as np
import pandas as pd
import traitlets

from ..data import checks
from ..data.options import Inputs
from ..errors import InputTypeError, NoNameError
from ..language.messages import say
from ..scene import export
from ..scene.layout import Offer, Scene
from ..scene.still import still
from . import marimo, page
from .hosts import OPENING, Hosted, after_cell, can_open_early

FIXED = ("formula", "data", "step")  # the fields of a record that are not options to change


@dataclass(frozen=True, eq=False, kw_only=True)
class View(Inputs):
    """The options that every widget adds to those of its function."""

    step: int = 0
    controls: Sequence[str] | None = None


Options = TypeVar("Options", bound=View)
Result = TypeVar("Result")


class Option(traitlets.Any):
    """A trait that recomputes the widget. A bad value is refused, and the last good scene stays."""

    def __init__(self, kind: type[list] | type[dict] | None = None) -> None:
        """With a `kind`, the trait is a list or a dict even when empty, so that += or |= adds to it."""
        super().__init__()
        self.kind = kind

    def get(self, widget: Any, cls: Any = None) -> Any:
        value = super().get(widget, cls)
        return self.kind(() if value is None else value) if self.kind else _own(value)

    def set(self, widget: Any, value: Any) -> None:
        if value is not super().get(widget):
            widget.update(**{str(self.name): value})

    def commit(self, widget: Any, value: Any) -> None:
        super().set(widget, value)


def _own(value: Any) -> Any:
    """A copy of anything that could be changed in place, without the result changing too."""
    changeable = list | dict | set | np.ndarray | pd.Series | pd.DataFrame
    return copy(value) if isinstance(value, changeable) else value


class Widget(Hosted, Generic[Options, Result]):
    """A subclass names its record of options and its result, and gives `compute` and `draw`.

    Each option becomes a trait. `draw` is a pure function: all that it decides is in the scene.
    """

    CONTROLS: ClassVar[tuple[str, ...]] = ()  # those that work in the browser alone
    KERNEL_CONTROLS: ClassVar[tuple[str, ...]] = ()

    _esm, _css = page.SCRIPT, page.STYLE
    _scene = traitlets.Bytes().tag(sync=True)
    _axes = traitlets.Dict().tag(sync=True)
    step = traitlets.Any(0).tag(sync=True)
    n_steps = traitlets.Int(1, read_only=True)
    error = traitlets.Unicode().tag(sync=True)

    scene: Scene
    _option_names: ClassVar[list[str]]
    _made = False
    _heard = False  # whether a browser has asked for anything

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for base in vars(cls).get("__orig_bases__", ()):
            if get_args(base) and isinstance(record := get_args(base)[0], type):
                cls._option_names = [field.name for field in fields(record) if field.name not in FIXED]
                for name in set(cls._option_names) - set(vars(cls)):
                    setattr(cls, name, trait := Option())
                    trait.class_init(cls, name)

    def __init__(self, options: Options) -> None:
        given = {name: _own(getattr(options, name)) for name in self._option_names}
        self._options = replace(options, **given)
        opening = np.array_equal(options.step, 0) and can_open_early()
        if opening:  # the browser starts the player meanwhile
            self._scene = page.empty_stage()
        with self._connecting(early=opening):
            self.scene = self._first_scene(self._options, opening)
            self._commit(given)
            self._show()
            self.step = options.step
        self._made = True

    def _first_scene(self, options: Options, opening: bool) -> Scene:
        # In an export by marimo, nobody waits for a first picture, and nobody would ask for the rest.
        offer = replace(self._offer(options, whole=marimo.unattended()), opening=opening)
        sketch = self.sketch(options) if opening else None
        return self.draw(self.result if sketch is None else sketch, options, offer)

    def __setattr__(self, name: str, value: Any) -> None:
        """Setting a misspelt option, or the formula, would otherwise do nothing and say nothing."""
        if self._made and not (name.startswith("_") or name in vars(self) or hasattr(type(self), name)):
            remedy = (
                say("Make a new widget.") if name in FIXED else checks.suggestion(name, self._option_names)
            )
            text = say(
                "{widget} has no option {name!r} to set. {remedy}",
                widget=type(self).__name__,
                name=name,
                remedy=remedy,
            )
            raise NoNameError(text)
        super().__setattr__(name, value)

    if TYPE_CHECKING:  # the options' traits are made at run time

        def __getattr__(self, name: str) -> Any: ...

    def compute(self, options: Options) -> Result:
        """The result for these options."""
        raise NotImplementedError

    def sketch(self, options: Options) -> Result | None:
        """A stand-in with the same opening, if the result is slow. It must refuse all that `compute` would."""
        return None

    @cached_property
    def result(self) -> Result:
        return self.compute(self._options)

    @property
    def _sketched(self) -> bool:
        return "result" not in vars(self)

    @staticmethod
    def draw(result: Result, options: Options, offer: Offer) -> Scene:
        raise NotImplementedError

    def outcome(self) -> str:
        """The result in a line, which is what a test of the notebook compares."""
        return getattr(self.result, "outcome", "")

    def update(self, **changes: Any) -> None:
        """Change several options at once."""
        for name in changes:
            checks.one_of(say("An option's name"), name, self._option_names)
        changes = {name: _own(value) for name, value in changes.items()}
        options = replace(self._options, **changes)
        with self._reporting():
            offer = self._offer(options, whole=not self._heard and marimo.unattended())
            result = self.compute(options)
            scene = self.draw(result, options, offer)
        with self.hold_sync():
            if scene.quiz != self.scene.quiz:  # guesses at other questions would be misread
                self._axes = {
                    axis: k for axis, k in self._axes.items() if axis not in self.scene.gates.values()
                }
            self._options, self.result, self.scene = options, result, scene
            self._show()
        self._commit(changes)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show an error in the widget too, since a control or a link has no cell to print it in."""
        try:
            yield
        except Exception as error:
            self.error = say("Not changed: {error}", error=error)
            raise

    def _offer(self, options: Options, whole: bool = True, kernel: bool = True) -> Offer:
        known = ("speed", *self.CONTROLS, *self.KERNEL_CONTROLS)
        if isinstance(options.controls, str):
            raise InputTypeError(say("controls is a list, as in controls=[{name!r}].", name=options.controls))
        wanted = known if options.controls is None else options.controls
        names = frozenset(checks.one_of(say("Each of controls"), name, known) for name in wanted)
        return Offer(names if kernel else names - {*self.KERNEL_CONTROLS}, whole)

    def _commit(self, changes: dict[str, Any]) -> None:
        for name, value in changes.items():
            getattr(type(self), name).commit(self, value)

    def _show(self) -> None:
        self._scene = page.pack(self.scene, "speed" in self._offer(self._options))
        self._axes = self._axes | self.scene.axes
        self.error = self.scene.problem
        self._count_steps()
        if not self.scene.whole:
            after_cell(self._complete)

    def _complete(self) -> None:
        """Send the rest of the scene, now that the first picture is on its way.

        IPython calls this when the cell ends, browser or none. In any host, the player asks for it too.
        """
        if self.scene.opening or (self.scene.partial and self.comm):
            offer = self._offer(self._options)
            self.scene = self.draw(self.result, self._options, offer)
            self._scene = page.pack(self.scene, "speed" in offer)
            self._axes = self._axes | self.scene.axes

    @traitlets.observe("step")
    def _draw_every_step(self, _: object = None) -> None:
        if self.scene.opening:
            self._complete()

    def answer_rest(self, message: dict[str, Any]) -> None:
        self._complete()

    def _count_steps(self) -> None:
        self.set_trait("n_steps", self.scene.last_step(self._axes) + 1)
        self.step = min(self.step, self.n_steps - 1)

    @traitlets.validate("step")
    def _within_run(self, proposal: Any) -> int:
        with self._reporting():
            return self._nearest(proposal.value)

    def _nearest(self, step: object) -> int:
        """The nearest step that the screen can show. −1 counts from the end, as in a list."""
        wanted = checks.whole("step", step, -math.inf)
        if wanted < 0:
            wanted += self.scene.last_step(self._axes) + 1
        return max(0, min(wanted, self.scene.reach(self._axes)))

    @traitlets.observe("_axes")
    def _follow_axes(self, _: object) -> None:
        """Keep the options and the result equal to what a slider shows. The scene already has it."""
        settings = self.scene.settings(self._axes)
        if not all(np.array_equal(value, getattr(self._options, name)) for name, value in settings.items()):
            self._options = replace(self._options, **settings)
            self.result = self.compute(self._options)
            self._commit(settings)
        self._count_steps()

    def _hear(self, message: dict[str, Any]) -> None:
        """A control in the browser asks for `answer_<ask>`."""
        self._heard = True
        with suppress(Exception), self._reporting():
            getattr(self, f"answer_{message['ask']}")(message)
        if "id" in message:
            self.send({"answered": message["id"]})

    def _embed(self, step: int) -> str:
        offer = self._offer(self._options, kernel=False)
        scene = self.draw(self.result, self._options, offer)
        # A quiz starts again.
        fresh = {axis: k for axis, k in self._axes.items() if axis not in scene.gates.values()}
        return page.embed(scene, "speed" in offer, step, fresh | scene.axes)

    def _page(self) -> tuple[str, list[str]]:
        return self._embed(self.step), sorted(self._offer(self._options).controls & {*self.KERNEL_CONTROLS})

    def _as_left(self) -> tuple[dict[str, Any], bytes]:
        self._complete()
        state = {"step": self.step, "_axes": self._axes, "_esm": page.SCRIPT, "_css": page.STYLE}
        return state, self._scene

    def _picture(self) -> str:
        # A reader who cannot step learns more from the end of a run than from its start.
        poster = self.n_steps - 1 if self.scene.poster is None else self.scene.poster
        step = self.step if self.step or self.scene.opening or os.environ.get(OPENING) else poster
        return still(self.scene, self._axes | {"step": self._nearest(step)})

    def save(self, path: str | os.PathLike[str], step: int | None = None) -> Path:
        """Write an .html page that steps offline, an .svg or .png of one step, or a .gif of the run."""
        path = Path(path).expanduser()
        kind = checks.one_of(
            say("The file's extension"), path.suffix.lower(), (".html", ".svg", ".png", ".gif")
        )
        shown = self.step if step is None else self._nearest(step)
        self._draw_every_step()
        if kind == ".html":
            content = page.page(self.scene.title, self._embed(shown)).encode(errors="replace")
        elif kind == ".gif":
            content = export.gif(self.scene, self._axes)
        else:
            picture = still(self.scene, self._axes | {"step": shown})
            content = picture.encode() if kind == ".svg" else export.png(picture)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def _words(self) -> str:
        return self.scene.title if self._sketched else repr(self)

    def __repr__(self) -> str:
        line = say(
            "{title}, on {rows}: {outcome}",
            title=self.scene.title,
            rows=self.scene.note,
            outcome=self.outcome(),
        )
        return f"{line}\n{self.error}" if self.error else line
