import json
import os
import shutil
import subprocess
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement

from . import results

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DISTRIBUTION = os.getenv("TEACHREG_PYODIDE")
# What ipywidgets, anywidget and pytest need. The small distribution does not record it.
INDIRECT = ["comm", "ipython", "micropip", "packaging", "psygnal", "typing-extensions"]
HOMES = {"城市": ["北京", "上海", "乌鲁木齐"], "面积": [80.5, 61.0, 120.25]}
CORE = ["against_r", "formulas", "numbers"]

SCRIPT = """
import os, sys, pyodide_js
await pyodide_js.loadPackage({packages!r}, messageCallback=lambda text: None)
os.environ.update({environment!r})
os.chdir({root!r})
sys.path += [{root!r}, os.environ["SCRATCH"]]
import pytest

def run(*tests):
    options = "-q --tb=short -W error --assert=plain -o addopts="
    limits = "--capture=sys -p no:cacheprovider -p no:faulthandler"
    assert pytest.main([*options.split(), *limits.split(), *tests]) == 0

run("tests/pyodide/inside.py::TestLight")

import teachreg as tr
from pyodide.code import eval_code_async
try:
    tr.linear_regression("mpg ~ weight", tr.datasets.cars()).summary()
except ImportError as error:
    await eval_code_async(str(error).partition("try again: ")[2])
else:
    raise AssertionError("SciPy was installed from the start.")

# The small distribution's pandas and NumPy disagree on how a date is stored, so it can hold none.
run("-k", "not (made and day)", "tests/pyodide/inside.py::TestWithSciPy", *{tests!r})
"""


def installed_in_pyodide():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = map(Requirement, project["dependencies"])
    return [
        each.name
        for each in wanted
        if not each.marker or each.marker.evaluate({"sys_platform": "emscripten"})
    ]


def test_pyodide_installs_only_what_a_widget_or_a_file_needs():
    light = ["anywidget", "chardet", "ipywidgets", "numpy", "pandas", "python-calamine", "tqdm"]
    assert installed_in_pyodide() == light


def prepare(scratch):
    """The native results, files to read, and pytest itself, which is pure Python."""
    native = {name: results.written(work()) for name, work in (results.LIGHT | results.WITH_SCIPY).items()}
    (scratch / "native.json").write_text(json.dumps(native | {"homes": HOMES}))
    pd.DataFrame(HOMES).to_csv(scratch / "homes.csv", index=False, encoding="gbk")
    pd.DataFrame(HOMES).to_excel(scratch / "homes.xlsx", index=False)
    for package in ("pytest", "_pytest", "pluggy", "iniconfig"):
        shutil.copytree(Path(find_spec(package).origin).parent, scratch / package)
    shutil.copy(find_spec("py").origin, scratch)


@pytest.mark.skipif(
    not DISTRIBUTION, reason="no Pyodide: run .ci/pyodide, and name its folder in TEACHREG_PYODIDE"
)
def test_the_core_works_in_pyodide_with_no_warning(tmp_path):
    prepare(tmp_path)
    environment = {"SCRATCH": str(tmp_path)}
    if data := os.getenv("TEACHREG_DATA"):
        environment["TEACHREG_DATA"] = str(Path(data).resolve())
    script = SCRIPT.format(
        packages=[*installed_in_pyodide(), *INDIRECT],
        environment=environment,
        root=str(ROOT),
        tests=[f"tests/test_{name}.py" for name in CORE],
    )
    (tmp_path / "script.py").write_text(script)
    command = ["node", HERE / "run.mjs", Path(DISTRIBUTION).resolve(), tmp_path / "script.py", ROOT]
    done = subprocess.run([*command, *environment.values()], capture_output=True, text=True, timeout=600)
    print(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
