"""A throw-away Jupyter server on loopback, a Chromium that can reach nothing else, and a notebook in it."""

import ast
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

CHROMIUM = os.getenv("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}
LAPTOP = {"width": 1366, "height": 657}  # what a browser leaves of a screen of 1366 × 768
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def write_setting(root, plugin, values):
    path = root / ".settings" / f"{plugin}.jupyterlab-settings"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))


def set_windowing(root, mode):
    """For pages opened from now on. With "none" every cell is laid out; None is JupyterLab's default."""
    write_setting(root, "@jupyterlab/notebook-extension/tracker", {"windowingMode": mode} if mode else {})


def private_environment(root):
    """Jupyter's files go under `root`, so the user's own settings play no part."""
    for plugin, values in SETTINGS.items():
        write_setting(root, plugin, values)
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    folders = {name: str(root / f".{name.lower()}") for name in [*names, "IPYTHONDIR"]}
    return os.environ | folders | {"JUPYTERLAB_SETTINGS_DIR": str(root / ".settings")}


@contextmanager
def serving(command, root, port, **variables):
    """Run a server until its port answers, and stop it afterwards."""
    log = root / f".server-{port}.log"
    with log.open("w") as stream:
        environment = private_environment(root) | variables
        server = subprocess.Popen(command, cwd=root, env=environment, stdout=stream, stderr=stream)
    try:
        deadline = time.monotonic() + 90
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield
    finally:
        server.terminate()
        server.wait(30)


@contextmanager
def jupyterlab(root):
    """Serve `root` as `teachreg lab` does; yield a function from a path on the server to its address."""
    from teachreg.classroom.launch import CONFIG

    set_windowing(root, "none")
    port, token = free_port(), secrets.token_hex(16)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--ServerApp.port_retries=0", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.expose_app_in_browser=True", "--JupyterNotebookApp.expose_app_in_browser=True"]
    with serving(command, root, port, JUPYTER_TOKEN=token, JUPYTER_CONFIG_PATH=str(CONFIG)):
        yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
        yield browser


def write_notebook(path, *sources):
    """Each source is a cell, or the text of a code cell."""
    cells = [nbformat.v4.new_code_cell(source) if isinstance(source, str) else source for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Notebook:
    """A notebook that is open in JupyterLab or Notebook 7."""

    def __init__(self, page, address):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(address + "&reset")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        idle = f"() => window.{KERNEL.replace('.', '?.')}?.status === 'idle'"
        self.page.wait_for_function(idle, timeout=120_000)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run(self, code):
        """Run `code` in the current cell, and return the widgets in its output."""
        self.command("notebook:clear-cell-output")
        write = "code => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(code)"
        self.page.evaluate(write, code)
        self.command("notebook:run-cell")
        return self.page.locator(".jp-Cell.jp-mod-active .tr-root")

    def value(self, expression):
        """Ask the kernel for a Python literal."""
        script = f"""async e => (await {KERNEL}.requestExecute(
            {{code: "", silent: true, user_expressions: {{e}}}}).done).content.user_expressions.e"""
        reply = self.page.evaluate(script, f"repr({expression})")
        assert reply["status"] == "ok", reply
        return ast.literal_eval(ast.literal_eval(reply["data"]["text/plain"]))

    def until(self, expression, expected):
        """Wait for the kernel to hear of what happened in the browser."""
        deadline = time.monotonic() + 15
        while (found := self.value(expression)) != expected and time.monotonic() < deadline:
            self.page.wait_for_timeout(40)
        assert found == expected

    def close(self):
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
        self.page.context.close()
