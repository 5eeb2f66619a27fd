"""What teachreg adds to nbconvert: pictures in its HTML, and an exporter that writes a student's report.

nbconvert loads this file for every export, and JupyterLab to fill its menu, so it imports little.
"""

import re
from base64 import b64decode
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, HTMLExporter
from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_output
from traitlets import default
from traitlets.config import Config

from ..language.messages import say
from .saving import VIEW, Json, drop_unshown, is_ours, outputs_in, parts_of, states_in

PICTURE = re.compile(r'<img src="data:image/svg\+xml;base64,([\w+/=]*)"')


class ShowPictures(Preprocessor):
    """Reduce each widget of ours to its picture: nbconvert's page can run one only by reaching three CDNs."""

    @default("enabled")
    def _enabled(self) -> bool:
        return True

    def preprocess(self, nb: Any, resources: Json) -> tuple[Any, Json]:
        states, outputs = states_in(nb), outputs_in(nb)
        mine = {name for name, saved in states.items() if is_ours(saved)}
        ours = [
            output.data
            for output in outputs
            if "teachreg" in output.get("metadata", {})
            or output.get("data", {}).get(VIEW, {}).get("model_id") in mine
        ]
        for data in ours:
            data.pop(VIEW, None)
            # Sanitising turns an <img> into text. Otherwise it stays, since it alone has a description.
            if getattr(self.parent, "sanitize_html", False) and (
                picture := PICTURE.match(data.get("text/html", ""))
            ):
                data["image/svg+xml"] = b64decode(picture[1]).decode()
                del data["text/html"]
        for cell in nb.cells:
            boxes = [
                output.get("data", {}).get(VIEW, {}).get("model_id") for output in cell.get("outputs", [])
            ]
            if any(mine.intersection(parts_of(box, states)) for box in boxes):
                cell.outputs.append(new_output("display_data", {"text/plain": _about_a_box()}))
        if ours:
            drop_unshown(nb)
            if not any(VIEW in output.get("data", {}) for output in outputs):
                nb.metadata.pop("widgets", None)
        return nb, resources


def _about_a_box() -> str:
    """A box is ipywidgets' own, and no picture of what it holds is saved."""
    return say("This box of widgets needs a network. For a page that shows it offline, export as Teachreg.")


def _pictures_first(exporter: HTMLExporter) -> list[Any]:
    return [ShowPictures, *Exporter.default_preprocessors.default()]


# A package can give nbconvert a setting only by installing jupyter_nbconvert_config.py, which would replace
# a user's own. So the default is changed here, and any setting of theirs still wins.
HTMLExporter._default_preprocessors_default = _pictures_first  # type: ignore[attr-defined]


class ReportExporter(Exporter):
    """One page that needs no network and no kernel, in which the widgets step."""

    output_mimetype = "text/html"
    export_from_notebook = say("Report with teachreg's widgets")

    @default("file_extension")
    def _file_extension(self) -> str:
        return ".html"

    @property
    def default_config(self) -> Config:
        return Config({"CoalesceStreamsPreprocessor": {"enabled": True}})

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> tuple[Any, Json]:
        from .report import report
        from .translations import in_its_language

        notebook, resources = super().from_notebook_node(nb, resources, **options)
        about = resources["metadata"]
        with in_its_language(notebook):
            return report(notebook, about["name"], Path(about["path"])), resources
