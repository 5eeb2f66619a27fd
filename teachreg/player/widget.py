"""The base of every widget: options in, a result and its scene out."""

import math
import os
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

import anywidget
import numpy as np
import pandas as pd
import traitlets
from IPython.core.getipython import get_ipython

from ..data import checks
from ..errors import InputTypeError, NoNameError
from . import export
from .lifetime import tie_to_cell
from .scene import Scene
from .still import still

Options = SimpleNamespace


def after_cell(shell: Any, work: Callable[[], None]) -> None:
    """Do `work` once, when the kernel finishes the running cell or message."""

    def once() -> None:
        shell.events.unregister("post_execute", once)
        work()

    shell.events.register("post_execute", once)


class Option(traitlets.Any):
    """A trait that recomputes the widget. A bad value is refused, and the last good scene stays."""

    def __init__(self, kind: type[list] | type[dict] | None = None) -> None:
        """With a `kind`, the trait is a list or a dict even when empty, so that += or |= adds to it."""
        super().__init__()
        self.kind = kind

    def get(self, widget: Any, cls: Any = None) -> Any:
        value = super().get(widget, cls)
        return self.kind(() if value is None else value) if self.kind else own(value)

    def set(self, widget: Any, value: Any) -> None:
        if value is not super().get(widget):
            widget.update(**{str(self.name): value})

    def commit(self, widget: Any, value: Any) -> None:
        super().set(widget, value)


def own(value: Any) -> Any:
    """A copy of anything that could be changed in place, without the result changing too."""
    return (
        copy(value) if isinstance(value, list | dict | set | np.ndarray | pd.Series | pd.DataFrame) else value
    )


@dataclass(frozen=True)
class Offer:
    """What one drawing of the scene should hold."""

    controls: frozenset[str]
    whole: bool = True  # False allows a quick, partial scene

    def __contains__(self, control: str) -> bool:
        return control in self.controls


class Widget(anywidget.AnyWidget):
    """A subclass gives `compute` and `draw`, and an `Option` for each thing that can be changed."""

    CONTROLS: ClassVar[tuple[str, ...]] = ()  # those that work in the browser alone
    KERNEL_CONTROLS: ClassVar[tuple[str, ...]] = ()

    _esm, _css = export.SCRIPT, export.STYLE
    _scene = traitlets.Bytes().tag(sync=True)
    _axes = traitlets.Dict().tag(sync=True)
    step = traitlets.Any(0).tag(sync=True)
    n_steps = traitlets.Int(1, read_only=True)
    error = traitlets.Unicode().tag(sync=True)
    controls = Option()

    result: Any
    scene: Scene
    _made = False

    def __init__(self, step: int = 0, controls: Sequence[str] | None = None, **options: Any) -> None:
        # Everything that can fail comes first, so that a refused call leaves no widget behind.
        given = {"controls": controls} | options
        self._options = Options(**{name: own(value) for name, value in given.items()})
        self.result, self.scene = self._prepare(self._options)
        self._commit(vars(self._options))
        self._show()
        self.step = step
        super().__init__()
        self.on_msg(self._hear)
        self._made = True

    def __setattr__(self, name: str, value: Any) -> None:
        """Setting a misspelt option, or the formula, would otherwise do nothing and say nothing."""
        if self._made and not (name.startswith("_") or name in vars(self) or hasattr(type(self), name)):
            remedy = (
                "Make a new widget."
                if name in ("formula", "data")
                else checks.suggestion(name, vars(self._options))
            )
            raise NoNameError(f"{type(self).__name__} has no option {name!r} to set. {remedy}")
        super().__setattr__(name, value)

    def compute(self, options: Options) -> Any:
        """The result for these options."""
        raise NotImplementedError

    def draw(self, result: Any, options: Options, offer: Offer) -> Scene:
        raise NotImplementedError

    def scrubbed(self, axes: dict[str, int]) -> dict[str, Any]:
        """The options that these positions of the axes stand for."""
        return {}

    def outcome(self) -> str:
        """The result in a line, which is what a test of the notebook compares."""
        return self.result.outcome

    def fault(self) -> str:
        """A problem to show beside a scene that could still be drawn."""
        return ""

    def update(self, **changes: Any) -> None:
        """Change several options at once."""
        for name in changes:
            checks.one_of("An option's name", name, vars(self._options))
        changes = {name: own(value) for name, value in changes.items()}
        options = Options(**vars(self._options) | changes)
        with self._reporting():
            self.result, self.scene = self._prepare(options)
        self._options = options
        with self.hold_sync():
            self._show()
        self._commit(changes)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show an error in the widget too, since a control or a link has no cell to print it in."""
        try:
            yield
        except Exception as error:
            self.error = f"Not changed: {error}"
            raise

    def _prepare(self, options: Options) -> tuple[Any, Scene]:
        offer, result = self._offer(options, whole=False), self.compute(options)
        return result, self.draw(result, options, offer)

    def _offer(self, options: Options, whole: bool = True, kernel: bool = True) -> Offer:
        known = ("speed", *self.CONTROLS, *self.KERNEL_CONTROLS)
        if isinstance(options.controls, str):
            raise InputTypeError(f"controls is a list, as in controls=[{options.controls!r}].")
        wanted = known if options.controls is None else options.controls
        names = frozenset(checks.one_of("Each of controls", name, known) for name in wanted)
        return Offer(names if kernel else names - {*self.KERNEL_CONTROLS}, whole)

    def _commit(self, changes: dict[str, Any]) -> None:
        for name, value in changes.items():
            getattr(type(self), name).commit(self, value)

    def _show(self) -> None:
        self._scene = export.pack(self.scene, "speed" in self._offer(self._options))
        self._axes = self._axes | self.scene.axes
        self.error = self.fault()
        self._count_steps()
        if self.scene.partial and (shell := get_ipython()):
            after_cell(shell, self._complete)

    def _complete(self) -> None:
        """Send the rest of the scene, now that the first picture is on its way."""
        if self.scene.partial and self.comm:
            offer = self._offer(self._options)
            self.scene = self.draw(self.result, self._options, offer)
            self._scene = export.pack(self.scene, "speed" in offer)

    def _count_steps(self) -> None:
        self.set_trait("n_steps", self.scene.last_step(self._axes) + 1)
        self.step = min(self.step, self.n_steps - 1)

    @traitlets.validate("step")
    def _within_run(self, proposal: Any) -> int:
        with self._reporting():
            return self._nearest(proposal.value)

    def _nearest(self, step: Any) -> int:
        """The nearest step that the screen can show. −1 counts from the end, as in a list."""
        step = checks.whole("step", step, -math.inf)
        if step < 0:
            step += self.scene.last_step(self._axes) + 1
        return max(0, min(step, self.scene.reach(self._axes)))

    @traitlets.observe("_axes")
    def _follow_axes(self, _: Any) -> None:
        """Keep the options and the result equal to what a slider shows. The scene already has it."""
        if changes := self.scrubbed(self._axes):
            self._options = Options(**vars(self._options) | changes)
            self.result = self.compute(self._options)
            self._commit(changes)
        self._count_steps()

    def _hear(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        """A control in the browser asks for `answer_<ask>`."""
        with suppress(Exception), self._reporting():
            getattr(self, f"answer_{message['ask']}")(message)
        if "id" in message:
            self.send({"answered": message["id"]})

    def _embed(self, step: int) -> str:
        offer = self._offer(self._options, kernel=False)
        scene = self.draw(self.result, self._options, offer)
        fresh = {
            axis: k for axis, k in self._axes.items() if axis not in scene.gates.values()
        }  # a quiz starts over
        return export.embed(scene, "speed" in offer, step, fresh)

    def save(self, path: str | os.PathLike[str], step: int | None = None) -> Path:
        """Write an .html page that steps offline, an .svg or .png of one step, or a .gif of the run."""
        path = Path(path).expanduser()
        kind = checks.one_of("The file's extension", path.suffix.lower(), (".html", ".svg", ".png", ".gif"))
        shown = self.step if step is None else self._nearest(step)
        if kind == ".html":
            content = export.page(self.scene.title, self._embed(shown)).encode(errors="replace")
        elif kind == ".gif":
            content = export.gif(self.scene, self._axes)
        else:
            picture = still(self.scene, self._axes | {"step": shown})
            content = picture.encode() if kind == ".svg" else export.png(picture)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def __repr__(self) -> str:
        return f"{self.scene.title}, on {self.scene.note}: {self.outcome()}" + f"\n{self.error}" * bool(
            self.error
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live widget, and a still picture for viewers that cannot run it."""
        if os.environ.get("TEACHREG_PAGES"):  # set by `teachreg site`
            left_out = sorted(self._offer(self._options).controls & {*self.KERNEL_CONTROLS})
            bundle = {"text/plain": repr(self), "text/html": self._embed(self.step)}
            return bundle, {"teachreg": {"left_out": left_out}}
        bundle, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        bundle["text/plain"] = repr(self)  # some versions of anywidget cut it short
        # A reader who cannot step learns more from the end of a run than from its start.
        poster = self.n_steps - 1 if self.scene.poster is None else self.scene.poster
        shown = min([self.step or poster, *self.scene.gates])
        picture, shell = still(self.scene, self._axes | {"step": shown}), get_ipython()
        attended = getattr(shell, "parent_header", {}).get("content", {}).get("allow_stdin")
        if attended:
            tie_to_cell(self, shell)
            # Someone is waiting, and SVG is ready at once. In an <img> it shows in untrusted notebooks too.
            address = "data:image/svg+xml;base64," + b64encode(picture.encode()).decode()
            bundle["text/html"] = f'<img src="{address}" alt="{escape(repr(self))}">'
            return bundle, metadata | {"teachreg": {}}  # the mark that classroom/saving.py looks for
        if attended is False and "VOILA_PREHEAT" not in os.environ:
            # Run by nbconvert or the like, whose page would be blank here unless it could reach three CDNs.
            del bundle["application/vnd.jupyter.widget-view+json"]
        bundle["image/png"] = b64encode(export.png(picture, 1.5)).decode()
        return bundle, metadata | {"image/png": {"width": 928, "alt": repr(self)}}
