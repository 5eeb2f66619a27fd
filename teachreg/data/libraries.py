"""SciPy and matplotlib are loaded on first use. They are slow to load, and Pyodide installs neither."""

import sys
from importlib import import_module
from types import ModuleType

from ..errors import Mistake
from ..language.messages import say

IN_PYODIDE = sys.platform == "emscripten"


class NoLibraryError(Mistake, ModuleNotFoundError):
    """A library that is not installed."""


def library(module: str) -> ModuleType:
    """Import a module such as scipy.special, or say how to install it."""
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
    in_pyodide = f'import micropip; await micropip.install("{package}")'  # untranslated
    elsewhere = f"%pip install {package}"  # untranslated
    text = say(
        "This needs {package}, which is not installed. Run this in a cell, and then try again: {code}",
        package=package,
        code=in_pyodide if IN_PYODIDE else elsewhere,
    )
    raise NoLibraryError(text)
