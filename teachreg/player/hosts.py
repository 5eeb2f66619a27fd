"""All that teachreg knows of IPython, ipywidgets and the front ends that show them.

Hosts differ, and some of what is used here is private to their libraries. Whatever is missing costs a nicety,
never the import or the picture. What must be done in the browser is in static/hosts.js.
"""

import os
import time
import weakref
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets.widgets.widget
from IPython.core.getipython import get_ipython
from IPython.display import display

from ..scene.export import png_for_viewer

__all__ = ["DARK", "THEME", "Hosted", "after_cell", "display"]

VIEW = "application/vnd.jupyter.widget-view+json"
OPENING = "TEACHREG_OPENING_STEP"  # set in the environment while a picture must not show how its run ends
HEAD_START = 0.04  # seconds in which a first picture reaches the screen, before Python works on
PNG_WIDTH = 928  # of a widget's picture, on the page
Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's forms by their MIME type, and its metadata

# How JupyterLab, VS Code, and Colab or a saved page each mark a dark theme.
DARK = ':is([data-jp-theme-light="false"], .vscode-dark, [theme="dark"])'
# Take JupyterLab's paper. Hide its broken link: a widget steps with no kernel, and says when it needs one.
# Notebook 6 gives every SVG in an output an automatic height, which is none for ours.
THEME = """[data-jp-theme-light] .tr-root { --tr-paper: var(--jp-layout-color0); }
.jupyter-widgets-disconnected:has(> .tr-root)::before { content: none; }
.output_area .tr-picture > svg { height: 100%; }"""  # untranslated

_shown: dict[str, tuple[int, list[Any]]] = {}  # by cell: the number of its latest run, and that run's widgets
_put_off: list[Callable[[], None]] = []  # until the cell ends


class Audience(Enum):
    PERSON = auto()  # someone is waiting at a live notebook
    CONVERTER = auto()  # nbconvert or the like, whose page could run a widget only by reaching three CDNs
    SITE = auto()  # `teachreg site`
    UNKNOWN = auto()


def _request(shell: Any) -> dict[str, Any]:
    """The message that asked the kernel to run this cell. JupyterLite's shell leaves it to its kernel."""
    if hasattr(shell, "parent_header"):
        return shell.parent_header or {}
    return getattr(getattr(shell, "kernel", None), "get_parent", dict)() or {}


def _colab_cell(request: dict[str, Any]) -> str | None:
    """Only Colab's own page sends this id. A converter that is started in Colab does not."""
    return request.get("metadata", {}).get("colab", {}).get("cell_id")


def audience() -> Audience:
    if os.environ.get("TEACHREG_PAGES"):
        return Audience.SITE
    request = _request(get_ipython())
    can_answer = request.get("content", {}).get("allow_stdin")
    if can_answer or _colab_cell(request):
        return Audience.PERSON
    if can_answer is False and "VOILA_PREHEAT" not in os.environ:
        return Audience.CONVERTER
    return Audience.UNKNOWN


def _kernel() -> str:
    """The name of this kernel's connection file, by which an export finds the widgets that were not saved."""
    settings = getattr(get_ipython(), "config", {}).get("IPKernelApp", {})
    return Path(settings.get("connection_file", "")).name


def can_open_early() -> bool:
    """Whether an output may show only its first step, since hosts.js will put the poster in its place.

    That needs JupyterLab or Notebook 7, which alone tell the kernel of deleted cells.
    """
    return audience() is Audience.PERSON and "deletedCells" in _request(get_ipython()).get("metadata", {})


def after_cell(work: Callable[[], None]) -> None:
    """Do `work` once, when the kernel finishes the running cell or message, if there is a kernel."""
    shell: Any = get_ipython()

    def catch_up() -> None:
        shell.events.unregister("post_execute", catch_up)
        due, _put_off[:] = [*_put_off], []
        if audience() not in (Audience.CONVERTER, Audience.SITE):
            # The kernel's thread that sends needs the interpreter's lock, and the browser needs a core.
            time.sleep(HEAD_START)
        for each in due:
            each()

    if shell:
        if not _put_off:
            shell.events.register("post_execute", catch_up)
        _put_off.append(work)


def _registry() -> dict[str, Any] | None:
    """Where ipywidgets keeps every open widget."""
    if ipywidgets.__version__.startswith("7."):
        return ipywidgets.Widget.widgets
    return getattr(ipywidgets.widgets.widget, "_instances", None)


def _tie_to_cell(widget: "Hosted") -> None:
    """Let a widget live only while a cell shows it or the student's code holds it.

    Left to ipywidgets and IPython it would live as long as the kernel, at megabytes for each run of a cell.
    """
    shell: Any = get_ipython()
    request, registry = _request(shell), _registry()
    cell = _colab_cell(request) or request.get("metadata", {}).get("cellId")
    if cell is None or registry is None or not hasattr(widget, "_handle_msg"):
        return
    run = shell.displayhook.prompt_count
    previous, widgets = _shown.setdefault(cell, (run, []))
    if previous != run:
        outputs = shell.user_ns.get("Out", {})
        if any(outputs.get(previous) is old for old in widgets):
            del outputs[previous]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{previous}", None)
        _shown[cell] = (run, [])
    _shown[cell][1].append(widget)
    # ipywidgets' own two references become weak. It closes the widget when that is collected.
    weak = registry[widget.model_id] = weakref.proxy(widget)
    widget.comm.on_msg(lambda message: weak._handle_msg(message))


class Hosted(anywidget.AnyWidget):
    """A live widget that also gives a still picture, for viewers that cannot run it."""

    _ipython_display_ = None  # that of ipywidgets 7 would go before _repr_mimebundle_, and show no picture

    def _picture(self) -> str:
        """As SVG."""
        raise NotImplementedError

    def _words(self) -> str:
        """As `repr`, but an opening does not wait for the outcome."""
        raise NotImplementedError

    def _page(self) -> tuple[str, list[str]]:
        """HTML that needs no kernel, and the controls that it therefore leaves out."""
        raise NotImplementedError

    def _as_left(self) -> tuple[dict[str, Any], bytes]:
        """What a saved notebook would hold: the state, and the packed scene."""
        raise NotImplementedError

    def _hear(self, message: dict[str, Any]) -> None:
        raise NotImplementedError

    @contextmanager
    def _connecting(self, early: bool) -> Iterator[None]:
        """Open the channel to the browser, before or after the widget is made. A refused call leaves none."""
        if not early:
            yield
            return self._connect()
        self._connect()
        try:
            with self.hold_sync():
                yield
        except BaseException:
            self.layout.close()
            self.close()
            raise

    def _connect(self) -> None:
        anywidget.AnyWidget.__init__(self)
        self.on_msg(lambda widget, message, buffers: widget._receive(message))

    def _receive(self, message: dict[str, Any]) -> None:
        if "still" in message:  # hosts.js keeps the picture in the output equal to the screen
            self.send({"still": {"text/html": self._image(), "text/plain": self._words()}})
        elif "report" in message:  # classroom/kernels.py asks
            state, scene = self._as_left()
            self.send({"report": state}, [scene])
        else:
            self._hear(message)

    def _image(self) -> str:
        """SVG is ready at once. In an <img> it shows in untrusted notebooks too."""
        address = "data:image/svg+xml;base64," + b64encode(self._picture().encode()).decode()
        return f'<img src="{address}" alt="{escape(self._words())}">'  # untranslated

    def _repr_mimebundle_(self, **kwargs: Any) -> Bundle:
        viewer, words = audience(), self._words()
        if viewer is Audience.SITE:
            html, left_out = self._page()
            return {"text/plain": words, "text/html": html}, {"teachreg": {"left_out": left_out}}
        if self.comm is None:  # closed
            return {"text/plain": words}, {}
        # anywidget's own bundle calls repr, which waits for the outcome.
        forms = (
            ({VIEW: self.get_view_spec()}, {}) if can_open_early() else super()._repr_mimebundle_(**kwargs)
        )
        bundle, metadata = forms or ({}, {})
        bundle["text/plain"] = words  # some versions of anywidget cut it short
        if viewer is Audience.PERSON:
            _tie_to_cell(self)
            bundle["text/html"] = self._image()
            mark = {"kernel": _kernel(), "model_id": self.model_id}  # saving and exporting look for it
            return bundle, metadata | {"teachreg": mark}
        if viewer is Audience.CONVERTER:
            bundle.pop(VIEW, None)
        picture = png_for_viewer(self._picture(), 1.5)
        if picture is None:
            return bundle | {"text/html": self._image()}, metadata
        bundle["image/png"] = picture
        return bundle, metadata | {"image/png": {"width": PNG_WIDTH, "alt": words}}
