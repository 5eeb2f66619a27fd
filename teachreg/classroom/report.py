"""A student's notebook as one page to hand in. Nothing is run: each widget opens as the student left it."""

from base64 import b64decode
from collections import defaultdict
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import InvalidNotebook

from ..language.messages import say
from ..player.hosts import PNG_WIDTH
from ..player.replay import Left
from .kernels import ask_kernel
from .pages import TEMPLATES
from .prose import Prose
from .saving import VIEW, Json, is_ours, outputs_in, parts_of, states_in


class StudentProse(Prose):
    """A slip in a student's Markdown costs neither the report nor the rest of the cell."""

    def image(self, text: str, url: str, title: str | None = None) -> str:
        try:
            return super().image(text, url, title)
        except InvalidNotebook:
            self.faults.add(say("The picture {path} is missing.", path=url))
            return f"<code>{escape(url)}</code>"


def report(notebook: Any, name: str, folder: Path) -> str:
    prose, states, outputs = StudentProse(folder, set()), states_in(notebook), outputs_in(notebook)
    known = {name: _left(saved) for name, saved in states.items() if is_ours(saved) and saved.get("buffers")}
    known |= _from_kernels([output for output in outputs if _widget_name(output) not in states])
    widgets = []
    for output in outputs:
        output.widgets = [known[part] for part in parts_of(_widget_name(output), states) if part in known]
        output.only_picture = not output.widgets and _is_picture_of_widget(output)
        widgets += output.widgets
        if html := output.get("data", {}).get("text/html"):  # an open tag would swallow the rest of the page
            output.data["text/html"] = str(BeautifulSoup(html, "html.parser"))
    page = TEMPLATES.get_template("report.html").render(
        title=prose.first("h1", notebook) or name,
        name=name,
        cells=notebook.cells,
        prose=prose,
        players=list(dict.fromkeys((widget.script, widget.style) for widget in widgets)),
        words=_words(),
    )
    return page.encode(errors="replace").decode()


def _words() -> dict[str, str]:
    return {
        "live": say("The pictures that have buttons step and play."),
        "no_script": say("This page needs JavaScript."),
        "lost_controls": say("The controls that need Python are turned off on this page."),
        "only_picture": say(
            "This is a still picture, because the notebook was saved without this widget. To make it step, "
            "run its cell in JupyterLab, wait until no cell is running, and export again."
        ),
        "not_run": say("This cell was not run."),
    }


def _left(saved: Json) -> Left:
    return Left.of(saved["state"], b64decode(saved["buffers"][0]["data"]))


def _widget_name(output: Json) -> str:
    """The view names it. So does our mark, since a notebook that is saved without state loses its views."""
    view = output.get("data", {}).get(VIEW) or output.get("metadata", {}).get("teachreg", {})
    return view.get("model_id", "")


def _from_kernels(outputs: list[Json]) -> dict[str, Left]:
    names = defaultdict(list)
    for output in outputs:
        if kernel := output.get("metadata", {}).get("teachreg", {}).get("kernel"):
            names[kernel].append(_widget_name(output))
    return {name: left for kernel in names for name, left in ask_kernel(kernel, names[kernel]).items()}


def _is_picture_of_widget(output: Json) -> bool:
    """The pictures that a lesson comes with have no mark, but a width of their own and a description."""
    metadata = output.get("metadata", {})
    png = metadata.get("image/png", {})
    return "teachreg" in metadata or (png.get("width") == PNG_WIDTH and "alt" in png)
