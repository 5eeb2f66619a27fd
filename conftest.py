"""How `pytest --nbval` runs the lessons."""

from functools import partial

import pytest

from teachreg.data import datasets

NEEDS = {"datasets.climate()": "climate_change.csv", "datasets.mg()": "mg.csv"}
STILL = '<img src="data:image/svg+xml'


def compare_without_stills(compare, test, reference):
    """Where no font has a picture's text, an SVG takes the place of its PNG. Neither is compared."""
    for data in (output.get("data", {}) for output in [*test, *reference]):
        data.pop("image/svg+xml", None)
        if data.get("text/html", "").startswith(STILL):
            del data["text/html"]
    return compare(test, reference)


def pytest_configure(config):
    if not getattr(config.option, "nbval_kernel_name", None):
        config.option.nbval_current_env = True  # not another environment's kernel that is also called python3


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("stderr",)  # a progress bar appears there only when the computer is slow


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Skip a case study whose file is absent, before its kernel could download it."""
    if item.path.suffix == ".ipynb":
        item.compare_outputs = partial(compare_without_stills, item.compare_outputs)
        code = "".join(cell.source for cell in item.parent.nb.cells if cell.cell_type == "code")
        for call, name in NEEDS.items():
            if call in code and not datasets.find(name):
                pytest.skip(f"{name} is absent: run `teachreg fetch`, or point TEACHREG_DATA at its folder")
