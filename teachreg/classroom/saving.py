"""A Jupyter server extension that makes a saved notebook reopen with each widget, or else its still picture.

JupyterLab saves the state only of widgets that the running kernel made, and only if asked to. Given an output
without its state, it prints "model not found" and ignores the picture. Other widgets are left alone.
"""

import json
from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def tidy(model: dict[str, Any], **_: Any) -> None:
    """Drop each view that has no state, and each state that nothing shows, as after a cell is re-run."""
    if model.get("type") != "notebook":
        return
    notebook = model["content"]
    states = notebook["metadata"].get("widgets", {}).get(STATE, {}).get("state", {})
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    for output in outputs:
        data = output.get("data", {})
        if "teachreg" in output.get("metadata", {}) and VIEW in data and data[VIEW]["model_id"] not in states:
            del data[VIEW]

    # A widget is shown by an output, or by another widget such as a box.
    views = [output.get("data", {}).get(VIEW) for output in outputs]
    mentions = json.dumps([views, [saved["state"] for saved in states.values()]])
    for name, saved in list(states.items()):
        package = saved["state"].get("_anywidget_id", "").partition(".")[0]
        if package == "teachreg" and name not in mentions:
            del states[name]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(tidy)
