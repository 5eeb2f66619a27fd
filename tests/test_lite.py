"""`teachreg site --lite`, as far as the files show. tests/browser/test_lite.py runs a lesson in it."""

import json
import os
import shutil
import sys
from importlib import metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement

from teachreg import cli
from teachreg.classroom.lite import folder, kernel, pyodide, wheels

from .test_site import links, read, write

ROOT = Path(__file__).parents[1]
PYODIDE = os.getenv("TEACHREG_PYODIDE")
needs_pyodide = pytest.mark.skipif(
    not PYODIDE, reason="no Pyodide: run .ci/pyodide, and name its folder in TEACHREG_PYODIDE"
)
CHECKER = """import teachreg as tr

@tr.exercise()
def double(x):
    return "top secret"
"""


def offline_pip():
    """The tests' Pyodide also has the wheels that a site would take from pip's index."""
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": PYODIDE, "PIP_CONFIG_FILE": os.devnull}


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in offline_pip().items():
        monkeypatch.setenv(name, value or str(tmp_path))
    write(tmp_path / "mine/a.ipynb", "# One")


@pytest.fixture(scope="module")
def published():
    """The packages of the real Pyodide, from its npm package."""
    path = ROOT / "node_modules/pyodide/pyodide-lock.json"
    if not path.is_file():
        missing = pytest.fail if os.getenv("TEACHREG_REQUIRE_BROWSER") else pytest.skip
        missing("no lock file of Pyodide: run .ci/lite")
    assert json.loads(path.with_name("package.json").read_bytes())["version"] == pyodide.VERSION
    lock = json.loads(path.read_bytes())
    assert (lock["info"]["python"], lock["info"]["abi_version"]) == (pyodide.PYTHON, pyodide.ABI)
    return lock["packages"]


def build(*options):
    cli.main(["site", "mine/out", "--from", "mine", *options])


def files(path="mine/out"):
    return {each: each.read_bytes() for each in Path(path).rglob("*") if each.is_file()}


def test_pyodide_has_what_we_count_on_at_versions_that_suit_us(published):
    assert {name: published[name]["version"] for name in pyodide.PROVIDED} == pyodide.PROVIDED
    ours = [each for each in map(Requirement, metadata.requires("teachreg")) if each.name in pyodide.PROVIDED]
    assert {each.name for each in ours} >= {"numpy", "pandas", "scipy", "matplotlib"}
    assert all(pyodide.PROVIDED[each.name] in each.specifier for each in ours)
    assert not kernel.needed(pyodide.AT_START, published) & {"scipy", "matplotlib", "pillow"}
    late = kernel.providers(["scipy", "matplotlib", "mpl_toolkits", "PIL"], published)
    assert list(late.values()) == ["scipy", "matplotlib", "matplotlib", "pillow"]


@needs_pyodide
def test_every_need_is_in_pyodide_or_carried(published, tmp_path):
    carried = wheels.dependencies(None) | wheels.own()
    packages = published | wheels.write(carried, tmp_path)
    for wheel in carried.values():
        for name, requirement in wheels.requirements(wheels.opened(wheel)).items():
            assert packages[name]["version"] in requirement.specifier, requirement
    at_start = kernel.needed([*pyodide.AT_START, "teachreg"], packages)
    assert "comm" in at_start  # or the kernel would ask PyPI for it
    assert not at_start & {"scipy", "matplotlib", "python-calamine", "chardet"}


def test_our_wheel_shows_no_solution():
    [wheel] = wheels.own().values()
    archive = ZipFile(BytesIO(wheel))
    assert not [name for name in archive.namelist() if name.endswith(".ipynb")]
    solution = b'return my_cars["mpg"].mean()'
    assert solution in (ROOT / "teachreg/classroom/exercises/start.py").read_bytes()
    assert not [name for name in archive.namelist() if solution in archive.read(name)]


@needs_pyodide
def test_a_site_serves_its_own_pyodide_and_is_replaced_only_by_a_whole_one(monkeypatch):
    answer = new_code_cell("# BEGIN SOLUTION\nsse = 'top secret'\n# END SOLUTION")
    write(
        Path("mine/lib/b.ipynb"), "Press Shift + Enter.", new_code_cell("if False:\n    import key"), answer
    )
    Path("mine/lib/key.py").write_text(CHECKER)
    build("--pyodide", PYODIDE)
    before, lite = files(), Path("mine/out/lite")
    assert not [path for path, content in before.items() if b"top secret" in content]
    assert sorted(path.name for path in files(lite / "files")) == ["a.ipynb", "b.ipynb", "key.py"]
    page = read(Path("mine/out/lib/b.html"))
    [link] = links(page, ".note")
    assert link in links(page, "header") and link.startswith("../lite/lab/index.html?path=lib/b.ipynb&")
    served = lite / "teachreg" / json.loads(before[lite / "teachreg/settings.json"])["base"]
    packages = json.loads(before[served / pyodide.LOCK])["packages"]
    assert all(served / entry["file_name"] in before for entry in packages.values())
    assert "scipy" in packages and "threadpoolctl" not in packages

    monkeypatch.setattr(wheels, "dependencies", lambda at_hand: {})  # pip has been tried above
    write(Path("mine/a.ipynb"), "# Two")
    Path("mine/lib/b.ipynb").unlink()
    with monkeypatch.context() as broken:
        broken.setattr(folder, "_extension", lambda name: Path("gone"))
        with pytest.raises(SystemExit, match=r"(?s)JupyterLite could not be built.*gone"):
            build("--lite")
    assert files() == before

    build("--lite")  # the first site lies among the sources, and its notebooks are no lessons
    assert [b"# Two" in content for content in files(lite / "files").values()] == [True]
    assert not served.exists()

    (lite / "files/notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match=r"Nothing was written.*notes\.txt"):
        build("--lite")


@needs_pyodide
def test_pyodide_is_downloaded_and_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(pyodide, "CDN", shutil.copytree(PYODIDE, tmp_path / "cdn").as_uri() + "/")
    pyodide.copy(None, tmp_path / "copy", ["tqdm", "os"])
    assert len(list((tmp_path / "copy").glob("tqdm-*"))) == 1
    next((tmp_path / "cdn").glob("pandas-*")).write_bytes(b"cut short")
    with pytest.raises(SystemExit, match=r"pandas-.* is damaged"):
        build("--pyodide")


def test_a_build_that_cannot_start_names_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(pyodide, "CDN", tmp_path.as_uri() + "/gone/")
    for name, abi in [("old", "2024_0"), ("core", pyodide.ABI)]:
        Path(name).mkdir()
        Path(name, pyodide.LOCK).write_text(json.dumps({"info": {"abi_version": abi}, "packages": {}}))
    for options, cause in [
        (["--lite"], "(?s)pip could not download.*No matching distribution"),
        (["--pyodide"], "Could not download .*pyodide-lock.json"),
        (["--pyodide", "mine"], "mine has no pyodide-lock.json"),
        (["--pyodide", "old"], "another release of Pyodide"),
        (["--pyodide", "core"], "lacks micropip"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            build(*options)
    write(Path("mine/100%.ipynb"), "# All")
    with pytest.raises(SystemExit, match=r"Rename 100%\.ipynb"):
        build("--lite")
    write(Path("mine/lite/c.ipynb"), "# In the way")
    with pytest.raises(SystemExit, match="JupyterLite needs the folder lite"):
        build("--lite")
    assert not Path("mine/out").exists()


def test_only_lite_needs_jupyterlite(monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlite_core", None)
    with pytest.raises(SystemExit, match=r"JupyterLite is not installed.*\[teach\]"):
        build("--lite")
    build()
    assert not read(Path("mine/out/a.html")).select("a.lite")
