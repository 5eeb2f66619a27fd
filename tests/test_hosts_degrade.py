"""A host that lacks a private name may lose a nicety, but never the import, the live view or the picture."""

import json
import subprocess
import sys
from base64 import b64decode
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from teachreg.player import hosts

VIEW = "application/vnd.jupyter.widget-view+json"

# A notebook that runs one cell twice. It has a process of its own, so that teachreg is imported afresh.
NOTEBOOK = """
import gc, json, sys, weakref
from importlib.machinery import SourceFileLoader
from types import SimpleNamespace

missing = sys.argv[1:]
as_written = SourceFileLoader.get_code

def renamed(loader, module):
    # ipywidgets needs its own private names, so they are renamed, as another version might have them.
    if not module.startswith("ipywidgets"):
        return as_written(loader, module)
    source = loader.get_source(module)
    for name in {"_instances", "_handle_msg"} & set(missing):
        source = source.replace(name, "_other" + name)
    return compile(source, loader.path, "exec")

SourceFileLoader.get_code = renamed

import ipywidgets
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
request = {"content": {"allow_stdin": True}, "metadata": {"cellId": "one"}}
if "parent_header" not in missing:
    shell.parent_header = request
if "get_parent" not in missing:
    shell.kernel = SimpleNamespace(get_parent=lambda: request)
owners = {"_instances": ipywidgets.widgets.widget, "_handle_msg": ipywidgets.Widget, "parent_header": shell}

import teachreg as tr

def run_cell():
    shell.execution_count += 1
    widget = tr.GradientDescent("mpg ~ weight", tr.datasets.cars(), steps=5)
    bundle, _ = shell.display_formatter.format(widget)
    shell.events.trigger("post_execute")
    return widget, bundle

first = weakref.ref(run_cell()[0])
widget, bundle = run_cell()
gc.collect()
widget.comm.handle_msg({"content": {"data": {"method": "update", "state": {"step": 3}}}, "buffers": []})
print(json.dumps({
    "absent": [name for name, owner in owners.items() if not hasattr(owner, name)],
    "bundle": bundle,
    "model_id": widget.model_id,
    "step": widget.step,
    "freed": first() is None,
}))
"""


@pytest.mark.parametrize(
    "missing, picture, freed",
    [
        ("", "svg", True),
        ("_instances", "svg", False),
        ("_handle_msg", "svg", False),
        ("parent_header", "svg", True),  # as in JupyterLite, whose kernel knows the request
        ("parent_header get_parent", "png", False),
        ("_instances _handle_msg parent_header get_parent", "png", False),
    ],
)
def test_a_widget_is_live_and_has_its_picture_without(missing, picture, freed, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("TEACHREG_PAGES", raising=False)
    run = subprocess.run([sys.executable, "-c", NOTEBOOK, *missing.split()], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout.splitlines()[-1])
    assert seen["absent"] == [name for name in missing.split() if name != "get_parent"]

    bundle = seen["bundle"]
    assert bundle[VIEW]["model_id"] == seen["model_id"]
    assert seen["step"] == 3  # the browser's message arrived
    if picture == "svg":
        address = ElementTree.fromstring(bundle["text/html"] + "</img>").get("src")
        svg = ElementTree.fromstring(b64decode(address.removeprefix("data:image/svg+xml;base64,")))
        assert "mpg ~ weight" in "".join(svg.itertext())
    else:
        assert b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert seen["freed"] == freed  # the nicety: a cell that is run again frees its old widget


@pytest.mark.parametrize(
    "content, metadata, expected",
    [
        ({"allow_stdin": False}, {"colab": {"cell_id": "a"}}, "PERSON"),
        ({}, {"colab": {"cell_id": "a"}}, "PERSON"),
        ({"allow_stdin": False}, {}, "CONVERTER"),  # nbconvert, even if it was started in Colab
        ({"allow_stdin": False}, {"colab": {"height": 35}}, "CONVERTER"),  # a cell once saved by Colab
    ],
)
def test_colabs_cell_id_shows_a_person(content, metadata, expected, monkeypatch):
    shell = SimpleNamespace(parent_header={"content": content, "metadata": metadata})
    monkeypatch.setattr(hosts, "get_ipython", lambda: shell)
    assert hosts.audience().name == expected
