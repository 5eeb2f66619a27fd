"""What the server extension leaves alone. tests/browser/test_hosts.py shows what it fixes."""

from copy import deepcopy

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
