"""Run the students' copy of a lesson, and make sure that it gives nothing away."""

import os
from copy import deepcopy
from functools import partial
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi

from ..errors import InputError
from ..language.messages import say, sentences
from ..player.hosts import OPENING
from .options import questions
from .tags import PREDICT, WORKED_EXAMPLE, Cell, Notebook, has_tag
from .verdict import records

QUIET_KERNEL = ["--IPKernelApp.log_level=ERROR", "--HistoryManager.hist_file=:memory:"]


class CellFailed(InputError):
    pass


def run(notebook: Notebook, folder: Path, **environment: str) -> Notebook:
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return notebook
    client = NotebookClient(
        deepcopy(notebook),
        kernel_name="python3",
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        allow_error_names=["NotImplementedError"],  # a cell may call a function that is still blank
        extra_arguments=QUIET_KERNEL,
    )
    client.on_cell_start = partial(_keep_the_ending_back, client, _revealing(notebook))
    # With no folder of kernels, python3 is this Python, which is sure to have teachreg.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    quiet = {"TQDM_DISABLE": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    try:
        done = client.execute(cwd=folder, env=os.environ | quiet | environment, cleanup_kc=True)
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else str(error)
        failed = say("Code cell {number} failed.", number=client.code_cells_executed)
        raise CellFailed(sentences(failed, strip_ansi(cause))) from None
    done.metadata = deepcopy(notebook.metadata)
    return done


def _revealing(notebook: Notebook) -> set[int]:
    """The position of the first code cell after each prediction."""
    found, waiting = set(), False
    for k, cell in enumerate(notebook.cells):
        if waiting and cell.cell_type == "code":
            found.add(k)
        waiting = has_tag(cell, PREDICT) or (waiting and cell.cell_type != "code")
    return found


def _keep_the_ending_back(client: NotebookClient, revealing: set[int], cell: Cell, cell_index: int) -> None:
    if cell.cell_type == "code" and client.kc and revealing:
        value = "1" if cell_index in revealing else ""
        client.kc.execute(f"__import__('os').environ[{OPENING!r}] = {value!r}", silent=True)  # untranslated


def inspect(done: Notebook) -> None:
    """Refuse a students' copy in which a check already passes, or a choice lacks its options."""
    for cell in (cell for cell in done.cells if not has_tag(cell, WORKED_EXAMPLE)):
        for record in (record for record in records(cell) if record["status"] == "right"):
            raise InputError(
                say(
                    "Students would see the solution of {name}. Put it between # BEGIN SOLUTION and "
                    "# END SOLUTION or, if they should see it, give its check the cell tag worked-example.",
                    name=record["name"],
                )
            )
    list(questions(done))
