"""Libraries that Pyodide lacks. tests/pyodide/ follows the same remedies there."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import teachreg as tr

from ..test_inputs import BASE
from .making import case, lm


class Hiding:
    """Makes the import of one package fail, as if it were not installed."""

    def __init__(self, package):
        self.package = package

    def find_spec(self, name, path, target=None):
        if name == self.package:
            raise ModuleNotFoundError(name=name)


def without(package, call):
    def mistake():
        with patch.dict(sys.modules), patch.object(sys, "meta_path", [Hiding(package), *sys.meta_path]):
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
            call()

    return case(mistake, f"needs {package} … %pip install {package}", lambda _: call())


def save_without_resvg(name):
    with TemporaryDirectory() as folder, patch.dict(sys.modules, resvg_py=None):
        tr.FitLine("y ~ x", BASE).save(Path(folder, name))


CASES = {
    "no SciPy": without("scipy", lm("y ~ x", BASE).summary),
    "no resvg for a PNG": case(
        lambda: save_without_resvg("a.png"), "resvg-py … .svg", lambda _: save_without_resvg("a.svg")
    ),
    "no resvg for a GIF": case(
        lambda: save_without_resvg("a.gif"), "resvg-py … .html", lambda _: save_without_resvg("a.html")
    ),
}
