"""What the server extension keeps and drops. tests/browser/test_hosts.py shows it at work in JupyterLab."""

import json
from copy import deepcopy

import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager

from teachreg.classroom.saving import STATE, VIEW, tidy


def test_a_widget_in_a_box_and_other_libraries_widgets_are_saved_as_they_are():
    states = {
        "a1": {"state": {"children": ["IPY_MODEL_b2"]}},
        "b2": {"state": {"_anywidget_id": "teachreg.widgets.stepwise.Stepwise"}},
        "c3": {"state": {"_anywidget_id": "another.Widget"}},
    }
    outputs = [{"data": {VIEW: {"model_id": name}}, "metadata": {}} for name in ["a1", "d4"]]
    notebook = {"metadata": {"widgets": {STATE: {"state": states}}}, "cells": [{"outputs": outputs}, {}]}
    for model in [{"type": "notebook", "content": notebook}, {"type": "file", "content": "text"}]:
        before = deepcopy(model)
        tidy(model)
        assert model == before


def notebook_of(shown, states):
    outputs = [
        {"data": {VIEW: {"model_id": name}, "text/html": "<img>"}, "metadata": {"teachreg": {}}}
        for name in shown
    ]
    metadata = {} if states is None else {"widgets": {STATE: {"state": states}}}
    return {"metadata": metadata, "cells": [{"outputs": outputs}]}


def widget(name, step):
    state = {"_anywidget_id": "teachreg.widgets.Any", "layout": f"IPY_MODEL_layout{name[0]}", "step": step}
    return {name: {"state": state}, f"layout{name[0]}": {"state": {}}}


ON_DISK = json.dumps(notebook_of(["a1", "b2", "c3"], widget("a1", 1) | widget("b2", 2) | widget("c3", 3)))


def tidied(folder, on_disk, notebook):
    if on_disk is not None:
        (folder / "n.ipynb").write_text(on_disk)
    manager = FileContentsManager(root_dir=str(folder))
    tidy({"type": "notebook", "content": notebook}, path="n.ipynb", contents_manager=manager)
    return notebook


def test_a_view_keeps_the_state_on_disk_unless_a_newer_one_comes(tmp_path):
    found = tidied(tmp_path, ON_DISK, notebook_of(["a1", "b2"], widget("b2", 9)))
    assert found == notebook_of(["a1", "b2"], widget("a1", 1) | widget("b2", 9))


@pytest.mark.parametrize(
    ("on_disk", "states"),
    [(None, {}), ("", {}), ("[]", {}), ("{}", {}), ("<<<<<<< HEAD", {}), (ON_DISK, None)],
)
def test_a_view_with_no_state_to_keep_becomes_its_picture(tmp_path, on_disk, states):
    found = tidied(tmp_path, on_disk, notebook_of(["a1"], states))
    assert found["cells"][0]["outputs"][0]["data"] == {"text/html": "<img>"}
    assert found["metadata"] == notebook_of([], states)["metadata"]
