"""From a Colab link to a live widget, on the versions that Colab has. Colab itself is not run.

`.ci/colab` makes the environment. A git server on loopback stands in for GitHub, and Notebook 6 for the page.
"""

import ast
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from base64 import b64decode
from contextlib import chdir, contextmanager
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager

from teachreg import cli
from teachreg.classroom.links import lesson_links

from ..browser import harness
from .repository import push, start

ROOT = Path(__file__).parents[2]
COLAB = ROOT / ".venv" / "colab"
VIEW = "application/vnd.jupyter.widget-view+json"
DESCENT = 'tr.GradientDescent("mpg ~ weight", tr.datasets.cars(), steps=5)'


@pytest.fixture(scope="module")
def github(tmp_path_factory):
    """The folder that is served, and the variables that send git there and keep pip off the network."""
    if not (COLAB / "wheels").is_dir():
        required = os.getenv("TEACHREG_REQUIRE_BROWSER") and sys.platform == "linux"
        (pytest.fail if required else pytest.skip)("no environment with Colab's versions: run .ci/colab")
    root, port = tmp_path_factory.mktemp("github"), harness.free_port()
    programs = subprocess.check_output(["git", "--exec-path"], text=True).strip()
    daemon = [f"{programs}/git-daemon", "--listen=127.0.0.1", f"--port={port}", "--export-all"]
    with harness.serving([*daemon, f"--base-path={root}"], root, port):
        variables = {
            "GIT_ALLOW_PROTOCOL": "git",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.git://127.0.0.1:{port}/.insteadOf",
            "GIT_CONFIG_VALUE_0": "https://github.com/",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(COLAB / "wheels"),
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }
        yield root, variables


def publish(github, *paths):
    bare = github[0] / "owner" / "course"
    shutil.rmtree(bare, ignore_errors=True)
    start(bare)
    lesson_links(None, None, None, for_colab=True)
    push("colab", *paths)
    assert all(links[1].startswith("https://colab.") for links in lesson_links(None, None, None).values())


class Runtime:
    """A new machine: Colab's packages, a layer for whatever pip adds, and an empty working folder."""

    def __init__(self, root, variables):
        self.layer, self.content = root / "layer", root / "content"
        self.content.mkdir()
        subprocess.run([COLAB / "bin/python", "-m", "venv", "--without-pip", self.layer], check=True)
        (self.added,), (base,) = (folder.glob("lib/*/site-packages") for folder in [self.layer, COLAB])
        (self.added / "colab.pth").write_text(str(base))
        self.python = str(self.layer / "bin/python")
        self.environment = harness.private_environment(root) | variables

    @contextmanager
    def running(self):
        manager = KernelManager()
        manager.kernel_spec.argv = [self.python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        manager.start_kernel(cwd=self.content, env=self.environment)
        self.client = manager.client()
        self.client.start_channels()
        try:
            self.client.wait_for_ready(90)
            yield self
        finally:
            self.client.stop_channels()
            manager.shutdown_kernel(now=True)

    def run(self, code, cell="", **content):
        """Send a cell with Colab's form of its id, and return what it shows."""
        metadata = {"colab": {"cell_id": cell or secrets.token_hex(6)}}
        content |= {"code": code, "silent": False}
        request = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(request)
        shown = []
        while True:
            reply = self.client.get_iopub_msg(timeout=180)
            said = reply["content"]
            if reply["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if said.get("execution_state") == "idle":
                return shown
            if reply["msg_type"] == "error":
                shown.append({"error": f"{said['ename']}: {said['evalue']}"})
            elif reply["msg_type"] == "stream":
                shown.append({said["name"]: said["text"]})
            elif reply["msg_type"] in ("execute_result", "display_data"):
                shown.append(said["data"])

    def value(self, expression):
        (shown,) = self.run(f"print(repr({expression}), end='')")
        assert "stdout" in shown, shown
        return ast.literal_eval(shown["stdout"])

    def run_all(self, notebook):
        cells = [cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code"]
        shown = [output for cell in cells for output in self.run(cell)]
        assert [each for each in shown if "error" in each or "Warning" in each.get("stderr", "")] == []
        assert shown[0]["stdout"].startswith("Ready.")
        return shown


@pytest.fixture(scope="module")
def runtime(github, tmp_path_factory):
    """It has run our first lesson, from a fork of teachreg."""
    fork = tmp_path_factory.mktemp("fork")
    shutil.copytree(ROOT / "teachreg", fork / "teachreg", ignore=shutil.ignore_patterns("__pycache__"))
    (fork / "lessons").mkdir()
    for name in ["pyproject.toml", "README.md", "LICENSE", "lessons/00_start.ipynb"]:
        shutil.copy(ROOT / name, fork / name)
    with chdir(fork):
        publish(github, ".")
    with Runtime(tmp_path_factory.mktemp("runtime"), github[1]).running() as machine:
        assert any(VIEW in output for output in machine.run_all(fork / "colab/00_start.ipynb"))
        yield machine


def assert_nothing_was_upgraded(machine):
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", Path(__file__).with_name("versions.txt").read_text("utf-8")))
    machine.run("from importlib.metadata import version")
    assert machine.value(f"{{name: version(name) for name in {list(pins)}}}") == pins


def test_the_first_cell_upgrades_nothing(runtime):
    assert_nothing_was_upgraded(runtime)
    assert Path(runtime.value("tr.__file__")).is_relative_to(runtime.added)


@pytest.mark.parametrize("stdin", [{"allow_stdin": True}, {"allow_stdin": False}, {}])
def test_a_widget_is_live_and_has_its_picture(runtime, stdin):
    (shown,) = runtime.run(f"widget = {DESCENT}\nwidget", **stdin)
    assert shown[VIEW]["model_id"] == runtime.value("widget.model_id")
    assert b"mpg ~ weight" in b64decode(re.search(r'base64,([^"]+)', shown["text/html"])[1])
    (closed,) = runtime.run("widget.close()\nwidget", **stdin)
    assert list(closed) == ["text/plain"]


def test_a_cell_that_is_run_again_frees_its_widget(runtime):
    other = runtime.run(DESCENT, cell="other")[0][VIEW]["model_id"]
    again = [runtime.run(DESCENT, cell="again")[0][VIEW]["model_id"] for _ in range(5)]
    runtime.run("import gc, ipywidgets; gc.collect()")
    alive = runtime.value("list(ipywidgets.Widget.widgets)")
    assert other in alive and again[-1] in alive
    assert not set(again[:2]) & set(alive)  # IPython keeps the last three results in _, __ and ___


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("é", "utf-8"), ("²", "utf-8-sig"), ("性别", "utf-16"), ("性别", "gbk"), ("Größe", "cp1252")],
)
def test_a_file_is_read_right_or_gets_a_remedy_that_works(runtime, name, encoding):
    (runtime.content / "mine.csv").write_text(f"{name},y\n3,1\n", encoding)
    if encoding.startswith("utf"):
        assert runtime.value("list(tr.read_table('mine.csv'))") == [name, "y"]
    else:
        assert "encoding=" in runtime.run("tr.read_table('mine.csv')")[0]["error"]
        assert runtime.value(f"list(tr.read_table('mine.csv', encoding={encoding!r}))") == [name, "y"]


def test_a_widget_steps_in_notebook_6(runtime, tmp_path):
    if not harness.CHROMIUM:
        pytest.skip("no browser: install Chromium or Chrome, or name it in CHROMIUM")
    from playwright.sync_api import expect

    harness.write_notebook(tmp_path / "a.ipynb", f"import teachreg as tr\nw = {DESCENT}\nw", "w.step")
    port, token = harness.free_port(), secrets.token_hex(16)
    command = [runtime.python, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    folders = {
        "JUPYTER_PATH": str(COLAB / "share/jupyter"),
        "JUPYTER_CONFIG_PATH": str(COLAB / "etc/jupyter"),
    }
    server = harness.serving([*command, f"--port={port}"], tmp_path, port, JUPYTER_TOKEN=token, **folders)
    with server, harness.chromium() as browser:
        page = browser.new_page(viewport=harness.LAPTOP)
        # At its start, Notebook 6 asks the kernel for widgets, and drops the view of one made meanwhile.
        frames = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.goto(f"http://127.0.0.1:{port}/notebooks/a.ipynb?token={token}")
        deadline = time.monotonic() + 90
        while "comm_info_reply" not in str(frames):
            assert time.monotonic() < deadline
            page.wait_for_timeout(100)
        page.evaluate("Jupyter.notebook.execute_cells([0])")
        page.get_by_role("button", name="Next step").click(timeout=90_000)
        page.get_by_role("button", name="Next step").click()
        expect(page.get_by_role("slider", name="Step", exact=True)).to_have_value("2")
        assert page.locator(".tr-picture > svg").first.bounding_box()["height"] > 150
        for _ in range(50):  # the step reaches Python after the paint
            page.evaluate("Jupyter.notebook.execute_cells([1])")
            if page.locator(".cell").nth(1).locator(".output_result").inner_text().strip() == "2":
                break
        else:
            pytest.fail("Python did not hear of the step")


def test_an_instructors_lesson_arrives_with_its_module_and_data(github, tmp_path, monkeypatch):
    cli.main(["new", str(tmp_path / "stats")])
    monkeypatch.chdir(tmp_path / "stats")
    cli.main(["build"])
    publish(github, "lessons")
    setup = nbformat.read("colab/stats.ipynb", 4).cells[0].source
    with Runtime(tmp_path, github[1]).running() as machine:
        (failure,) = machine.run(setup.replace("--branch=main", "--branch=gone"))
        assert "gone not found" in failure["error"] and "Run this cell again" in failure["error"]

        assert any(VIEW in output for output in machine.run_all("colab/stats.ipynb"))
        assert machine.value("work.mark('mae', lambda y, h: np.mean(np.abs(y - h))).status") == "right"
        assert_nothing_was_upgraded(machine)

        (machine.content / "stats.csv").write_text("my changes")
        assert machine.run(setup)[0]["stdout"].startswith("Ready.")
        assert (machine.content / "stats.csv").read_text() == "my changes"
