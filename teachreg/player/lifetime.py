"""A widget lives while a cell shows it or the student's code holds it.

Left to ipywidgets and IPython it would live as long as the kernel, at megabytes for each run of a cell.
"""

import weakref
from typing import Any

from ipywidgets.widgets.widget import _instances

_shown: dict[str, tuple[int, list[Any]]] = {}  # by cell: the number of its latest run, and that run's widgets


def tie_to_cell(widget: Any, shell: Any) -> None:
    """Hold `widget` for the running cell, and let go of those from the cell's previous run."""
    cell = shell.parent_header.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = shell.displayhook.prompt_count
    previous, widgets = _shown.setdefault(cell, (run, []))
    if previous != run:
        if any(shell.user_ns["Out"].get(previous) is old for old in widgets):
            del shell.user_ns["Out"][previous]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{previous}", None)
        _shown[cell] = (run, [])
    _shown[cell][1].append(widget)
    # ipywidgets' own two references become weak. It closes the widget when that is collected.
    weak = _instances[widget.model_id] = weakref.proxy(widget)
    widget.comm.on_msg(lambda message: weak._handle_msg(message))
