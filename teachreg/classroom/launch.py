"""Start JupyterLab on a folder of lessons."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..errors import FileError
from ..language.messages import say

# Jupyter configuration that turns on "Save Widget State Automatically", so that a saved notebook reopens with
# its widgets and no kernel. It changes only the default: a user's own choice in Settings still wins.
CONFIG = Path(__file__).parent / "jupyter"


def _lab() -> Any:
    try:
        from jupyterlab.labapp import LabApp
    except ModuleNotFoundError:
        raise FileError(
            say(
                'JupyterLab is not installed. Add the extra with pip install ".[lab]" in the project folder, '
                "or run pip install jupyterlab."
            )
        ) from None
    return LabApp


def split_arguments(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The folder, if one is named, and JupyterLab's options. In `--port 9999`, 9999 is no folder."""
    app = _lab()
    flags = {*app.flags, *app.serverapp_class().flags}
    for i, (before, word) in enumerate(zip(["", *arguments], arguments, strict=False)):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        if not word.startswith("-") and not is_value:
            return word, arguments[:i] + arguments[i + 1 :]
    return None, arguments


def start_lab(folder: Path, notebook: Path, options: list[str]) -> None:
    """Run JupyterLab, with its usual token, until the user stops it."""
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(
        filter(None, [os.getenv("JUPYTER_CONFIG_PATH"), str(CONFIG)])
    )
    _lab().launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(notebook.as_posix())}",
            "--allow-root",  # in a container, root is often the only user
            *options,
        ]
    )
