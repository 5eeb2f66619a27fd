"""Run the students' copy of a lesson, and make sure that it gives nothing away."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi

from ..data import cores
from ..errors import InputError
from ..language.messages import say, sentences
from ..player.hosts import OPENING
from .options import questions
from .tags import PREDICT, WORKED_EXAMPLE, Cell, Notebook, has_tag
from .verdict import records
from .writing import write_whole

QUIET_KERNEL = ["--IPKernelApp.log_level=ERROR", "--HistoryManager.hist_file=:memory:"]

T = TypeVar("T")
R = TypeVar("R")


class CellFailed(InputError):
    pass


@contextmanager
def side_by_side(work: Callable[[T], R], lessons: Iterable[T]) -> Iterator[Iterator[R]]:
    """Each lesson's result or error, in the lessons' order. After an error or Ctrl+C, no more are started.

    The threads share one language, so nothing may change it meanwhile.
    """
    threads = ThreadPoolExecutor(cores.usable())
    try:
        yield threads.map(work, lessons)
    finally:
        threads.shutdown(cancel_futures=True)


def run_in(folder: Path, notebook: Notebook, **environment: str) -> Notebook:
    """In its author's folder, which keeps the files that it writes."""
    return _run(notebook, folder, "graceful", environment | {"PYTHONDONTWRITEBYTECODE": "1"})


def run_apart(name: Path, notebook: Notebook, files: dict[Path, bytes], **environment: str) -> Notebook:
    """In a spare folder with only its companions, where it can disturb no other lesson."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_whole(files | {name: b""}, Path(folder))
        # Nothing there is kept, so its kernel need not take half a second to close.
        return _run(notebook, Path(folder, name).parent, "immediate", environment)


def _run(notebook: Notebook, folder: Path, shutdown: str, environment: dict[str, str]) -> Notebook:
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
        shutdown_kernel=shutdown,
    )
    client.on_cell_start = partial(_keep_the_ending_back, client, _revealing(notebook))
    # With no folder of kernels, python3 is this Python, which is sure to have teachreg.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    quiet = {"TQDM_DISABLE": "1"}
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
