"""Start JupyterLab on a folder of lessons."""

import atexit
import json
import os
import shutil
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

from ..errors import FileError
from ..language.catalogues import ENGLISH, VARIABLE
from ..language.messages import language, language_tag, say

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


def _interface_in(locale: str) -> str:
    """A folder of configuration that sets JupyterLab's language for this run alone."""
    if not entry_points(group="jupyterlab.languagepack", name=locale):
        pack = f"jupyterlab-language-pack-{locale.replace('_', '-')}"
        print(say("JupyterLab's own menus stay in English until you run: pip install {pack}", pack=pack))
    atexit.register(shutil.rmtree, folder := mkdtemp(), ignore_errors=True)
    (settings := Path(folder, "labconfig")).mkdir()
    overrides = {"@jupyterlab/translation-extension:plugin": {"locale": locale}}
    (settings / "default_setting_overrides.json").write_text(json.dumps(overrides), "utf-8")
    return folder


def start_lab(folder: Path, notebook: Path, options: list[str]) -> None:
    """Run JupyterLab, with its usual token, until the user stops it."""
    folders = [os.getenv("JUPYTER_CONFIG_PATH"), str(CONFIG)]
    if language() != ENGLISH:
        os.environ[VARIABLE] = language()  # for the student's own notebooks
        folders.append(_interface_in(language_tag().replace("-", "_")))
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    _lab().launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(notebook.as_posix())}",
            "--allow-root",  # in a container, root is often the only user
            *options,
        ]
    )
