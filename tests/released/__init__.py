"""What users have from the release: its manual's examples, and the files that they stored with it.

remake.py wrote the files here with the released code. Never edit them to make a test pass. Notebooks are
named .json, so that nbval does not run them and ruff does not format them.
"""

import json
from pathlib import Path

import nbformat

HERE = Path(__file__).parent


def stored(name):
    return json.loads((HERE / f"{name}.json").read_text("utf-8"))


def notebook(name):
    return nbformat.read(HERE / f"{name}.json", 4)


def names_in(folder):
    return sorted(path.stem for path in (HERE / folder).glob("*.json"))
