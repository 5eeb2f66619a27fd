"""Work that a library does outside Python's lock can use every core."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from .libraries import IN_PYODIDE

Item = TypeVar("Item")
Done = TypeVar("Done")
MOST = 4  # each job needs memory, and a shared server shows more cores than it gives


def usable() -> int:
    """How many jobs to run at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST)


def on_all_cores(work: Callable[[Item], Done], items: Sequence[Item]) -> Iterator[Done]:
    """As map(work, items)."""
    if IN_PYODIDE or len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(usable()) as threads:
        yield from threads.map(work, items)
