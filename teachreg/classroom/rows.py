"""Keep the students' rows the same once an assignment is out, since their numbers are marked on them."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import nbformat
import pandas as pd

from ..errors import InputError
from ..language.messages import say
from . import running
from .worksheet import Worksheet

UNKNOWN_IDS = 100  # stand in for the students who have not handed in yet


def refuse_other_rows(name: str, course: Path, old: dict[Path, bytes], new: dict[Path, bytes]) -> None:
    """`old` and `new` are the assignment's files before and after an update."""
    release = course / "release" / name
    students = [folder.parent.name for folder in (course / "submitted").glob(f"*/{name}")]
    if old == new or not (students or release.exists()):
        return
    ids = [*students, *map(str, range(UNKNOWN_IDS))]
    for notebook in (path for path in old if path.suffix == ".ipynb"):
        with suppress(running.CellFailed):  # then the update is a repair, and nobody had rows
            if _drawn(notebook, old, ids) != _drawn(notebook, new, ids):
                raise InputError(
                    say(
                        "Nothing was written, because some students would get other rows in {file}, and "
                        "their right numbers would be marked wrong. Put new mistakes in late_mistakes, and "
                        "undo any other change to the data or to an exercise whose answer is a number. "
                        "If nobody has started yet, delete {folder} instead.",
                        file=notebook,
                        folder=release,
                    )
                )


def _drawn(path: Path, files: dict[Path, bytes], ids: list[str]) -> str:
    """Only a run of the solved notebook can tell which worksheets it makes."""
    notebook = nbformat.reads(files[path].decode(), 4)
    code = f"import {__name__} as rows; print(rows.digest(list(globals().values()), {ids}))"  # untranslated
    notebook.cells.append(nbformat.v4.new_code_cell(code))
    done = running.run_apart(path, notebook, files)
    return "".join(output.text for output in done.cells[-1].outputs if output.get("name") == "stdout")


def digest(values: Iterable[object], ids: list[str]) -> str:
    """Of the rows that the worksheets among `values` give to each id."""
    sheets = [value for value in values if isinstance(value, Worksheet)]
    tables = (pd.DataFrame(sheet.for_student(student).data).to_csv() for sheet in sheets for student in ids)
    return sha256("".join(tables).encode()).hexdigest()
