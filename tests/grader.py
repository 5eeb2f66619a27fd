"""nbgrader, in a course folder of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# One process for all of nbgrader's commands, as each takes seconds to import.
NBGRADER = """
import sys
from contextlib import suppress
from jupyter_core.application import NoStart
from nbgrader.apps.nbgraderapp import NbGraderApp
for command in sys.argv[1:]:
    app = NbGraderApp()
    app.initialize(command.split())
    with suppress(NoStart):  # how a Jupyter command says that its subcommand has finished
        app.start()
    type(app.subapp).clear_instance()
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "config"))
    # As in an activated environment: nbgrader looks for its `alembic` command on the path.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def nbgrader(*commands):
    run = subprocess.run([sys.executable, "-c", NBGRADER, *commands], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
