"""Keep hidden tests out of nbgrader's feedback pages, which would show them to students."""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor

from ..language.messages import say
from . import marks
from .notebooks import role
from .tags import Cell
from .verdict import records

CONFIG = Path("nbgrader_config.py")
SETTING = f'c.GenerateFeedback.preprocessors.append("{__name__}.Withhold")'  # untranslated


class Withhold(Preprocessor):
    """Stored courses name this class in their nbgrader_config.py."""

    def preprocess_cell(self, cell: Cell, resources: Any, index: int) -> tuple[Cell, Any]:
        if is_secret(cell):
            cell.source = marks.rewritten(cell.source, lambda part: None)
            cell.pop("attachments", None)
            if "outputs" in cell:  # what a hidden test prints or raises would quote it
                kept = (
                    output for output in cell.outputs if records({"outputs": [output]}) or "ename" in output
                )
                cell.outputs = [_without_detail(output) for output in kept]
        return cell, resources


def is_secret(cell: Cell) -> bool:
    """An answer cell is the student's own, whatever they typed in it."""
    is_the_authors = (role(cell, "grade") or role(cell, "task")) and not role(cell, "solution")
    return is_the_authors and bool(marks.kinds(cell.source))


def _without_detail(output: Any) -> Any:
    if "ename" in output and output.ename != "NoPoints":
        output.update(evalue="", traceback=[say("A test in this cell failed.")])
    return output


def configure(course: Path) -> None:
    """Add the setting to the course's configuration, and change nothing that is there."""
    path = course / CONFIG
    text = path.read_bytes() if path.exists() else b""
    if SETTING.encode() not in text:
        comment = say("Keep hidden tests and mark schemes out of the feedback pages.")
        path.write_bytes(text + f"\n# {comment}\nc = get_config()\n{SETTING}\n".encode())  # untranslated
