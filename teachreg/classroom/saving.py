"""A Jupyter server extension that makes a saved notebook reopen with each widget, or else its still picture.

JupyterLab saves the state only of widgets that the running kernel made, and only if asked to. Given an output
without its state, it prints "model not found" and ignores the picture. player/static/hosts.js adds the state
of the other widgets on screen; this covers those whose script never ran, or is too old to do so. Other
libraries' widgets are left alone.

It also stops the server from holding messages back (sending.py).
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .sending import send_at_once

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"
Json = dict[str, Any]


def tidy(model: Json, path: str = "", contents_manager: Any = None, **_: Any) -> None:
    """Give each view its state or else drop it, and drop each state that nothing shows."""
    if model.get("type") != "notebook":
        return
    notebook = model["content"]
    states = states_in(notebook)
    outputs = outputs_in(notebook)
    ours = [output.get("data", {}) for output in outputs if "teachreg" in output.get("metadata", {})]
    stateless = [data for data in ours if VIEW in data and data[VIEW]["model_id"] not in states]

    # A notebook that comes with no state at all is meant to have none.
    keeps_state = STATE in notebook["metadata"].get("widgets", {})
    earlier = _states_on_disk(path, contents_manager) if stateless and keeps_state else {}
    for data in stateless:
        if (name := data[VIEW]["model_id"]) in earlier:
            states.update({part: earlier[part] for part in _with_layout(name, earlier)})
        else:
            del data[VIEW]

    drop_unshown(notebook)


def drop_unshown(notebook: Json) -> None:
    """Drop the state of each widget of ours that no output shows, nor another widget such as a box."""
    states = states_in(notebook)
    views = [output.get("data", {}).get(VIEW) for output in outputs_in(notebook)]
    mentions = json.dumps([views, [saved["state"] for saved in states.values()]])
    for name, saved in list(states.items()):
        if is_ours(saved) and name not in mentions:
            del states[name]


def outputs_in(notebook: Json) -> list[Any]:
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


def states_in(notebook: Json) -> Json:
    return notebook["metadata"].get("widgets", {}).get(STATE, {}).get("state", {})


def parts_of(name: str, states: Json) -> Iterator[str]:
    """A widget and, if it is a box, all that it holds."""
    yield name
    for child in states.get(name, {}).get("state", {}).get("children") or []:
        yield from parts_of(str(child).removeprefix("IPY_MODEL_"), states)


def _states_on_disk(path: str, contents_manager: Any) -> Json:
    """The states in the file that is about to be replaced. A hook cannot await the manager's own `get`."""
    try:
        return states_in(json.loads(Path(contents_manager._get_os_path(path)).read_bytes()))
    except (AttributeError, OSError, ValueError, LookupError, TypeError):  # not on a disk, new, or damaged
        return {}


def _with_layout(name: str, states: Json) -> list[str]:
    layout = states[name]["state"].get("layout", "").removeprefix("IPY_MODEL_")
    return [name, layout] if layout in states else [name]


def is_ours(saved: Json) -> bool:
    return saved["state"].get("_anywidget_id", "").partition(".")[0] == "teachreg"


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(tidy)
    send_at_once(server)
