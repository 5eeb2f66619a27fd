"""Keep hidden tests and needless tracebacks out of nbgrader's feedback pages, which go to students."""

from pathlib import Path
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from ..language.messages import say
from . import marks
from .notebooks import role
from .tags import Cell
from .verdict import RECORD

CONFIG = Path("nbgrader_config.py")
SETTING = f'c.GenerateFeedback.preprocessors.append("{__name__}.Withhold")'  # untranslated


class Withhold(NbGraderPreprocessor):
    """Stored courses name this class in their nbgrader_config.py."""

    def preprocess_cell(self, cell: Cell, resources: Any, index: int) -> tuple[Cell, Any]:
        # An answer cell is the student's own, whatever they typed in it.
        is_the_authors = (role(cell, "grade") or role(cell, "task")) and not role(cell, "solution")
        is_secret = is_the_authors and marks.kinds(cell.source)
        if is_secret:
            cell.source = marks.rewritten(cell.source, lambda part: None)
        for output in list(cell.get("outputs", [])):
            error = output.get("ename")
            if error == "NotImplementedError":
                output.update(evalue="", traceback=[say("This is where the blank was not filled in.")])
            elif is_secret and error and error != "NoPoints":  # its traceback would quote the hidden test
                output.update(evalue="", traceback=[say("A test in this cell failed.")])
            elif is_secret and not error and RECORD not in output.get("metadata", {}):
                cell.outputs.remove(output)
        return cell, resources


def configure(course: Path) -> list[Path]:
    """Add the setting to the course's configuration, if need be. Returns the file that was changed."""
    path = course / CONFIG
    if path.exists() and SETTING.encode() in path.read_bytes():
        return []
    comment = say("Keep hidden tests and mark schemes out of the feedback pages.")
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n# {comment}\nc = get_config()\n{SETTING}\n")  # untranslated
    return [path]
