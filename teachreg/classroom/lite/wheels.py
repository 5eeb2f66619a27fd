"""The packages that a site carries: teachreg as it is installed, and what it needs that Pyodide lacks."""

import subprocess
import sys
from collections.abc import Iterator
from hashlib import sha256
from importlib import metadata
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zipfile import Path as ZipPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ...data import datasets
from ...errors import FileError
from ...language.messages import commas, say
from .. import companions
from ..writing import write_whole
from . import kernel, pyodide

PACKAGE = Path(__file__).parents[2]
BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": pyodide.PYTHON.rpartition(".")[0],
    "python_full_version": pyodide.PYTHON,
    "extra": "",
}
FRONT_ENDS = {"jupyterlab-widgets", "widgetsnbextension"}  # JavaScript, which the site has as an extension
Wheels = dict[str, bytes]  # by file name


def requirements(package: metadata.Distribution) -> dict[str, Requirement]:
    """What a package needs in a browser."""
    every = {
        str(canonicalize_name(each.name)): each
        for each in map(Requirement, package.requires or [])
        if not each.marker or each.marker.evaluate(BROWSER)
    }
    return {name: each for name, each in every.items() if name not in FRONT_ENDS}


def is_provided(name: str, requirement: Requirement) -> bool:
    return name in pyodide.PROVIDED and pyodide.PROVIDED[name] in requirement.specifier


def opened(wheel: bytes) -> metadata.Distribution:
    folders: Any = ZipPath(BytesIO(wheel)).iterdir()
    return metadata.PathDistribution(next(each for each in folders if each.name.endswith(".dist-info")))


def dependencies(at_hand: Path | None) -> Wheels:
    """All that teachreg needs and Pyodide lacks. pip looks in the folder `at_hand` as well as its index."""
    waiting = requirements(metadata.distribution("teachreg"))
    waiting["anywidget"] = Requirement(f"anywidget=={metadata.version('anywidget')}")  # as its JavaScript
    wheels: Wheels = {}
    carried: set[str] = set()
    while lacking := {
        name: each for name, each in waiting.items() if name not in carried and not is_provided(name, each)
    }:
        found = _download([f"{name}{each.specifier}" for name, each in lacking.items()], at_hand)
        waiting = {name: each for w in found.values() for name, each in requirements(opened(w)).items()}
        wheels |= found
        carried |= lacking.keys()
    return wheels


def _download(wanted: list[str], at_hand: Path | None) -> Wheels:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    command += ["--python-version", pyodide.PYTHON, "--platform", f"pyemscripten_{pyodide.ABI}_wasm32"]
    command += ["--disable-pip-version-check", *(["--find-links", str(at_hand)] if at_hand else [])]
    with TemporaryDirectory() as folder:
        pip = subprocess.run(
            [*command, "--dest", folder, *wanted], capture_output=True, text=True, errors="replace"
        )
        if pip.returncode:
            failed = say(
                "pip could not download {names} for the browser. Check that pip install works here. It said:",
                names=commas(wanted),
            )
            raise FileError("\n".join([failed, *pip.stderr.strip().splitlines()[-3:]]))
        return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def own(with_data: bool = True) -> Wheels:
    """teachreg itself. It is on no index, and an install keeps no wheel, so its files are packed again."""
    installed = metadata.distribution("teachreg")
    stem, files = f"teachreg-{installed.version}", dict(_own_files(with_data))
    files[f"{stem}.dist-info/METADATA"] = (installed.read_text("METADATA") or "").encode()
    wheel = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"  # untranslated
    files[f"{stem}.dist-info/WHEEL"] = wheel.encode()
    for licence in (file for file in installed.files or [] if file.name == "LICENSE"):
        files[f"{stem}.dist-info/licenses/LICENSE"] = licence.read_binary()
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in [*files, record]).encode()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return {f"{stem}-py3-none-any.whl": packed.getvalue()}


def _own_files(with_data: bool) -> Iterator[tuple[str, bytes]]:
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE.parent).as_posix()
        # The site has its own lessons, and the starter holds the solutions of an instructor's first one.
        left_out = name.startswith(("teachreg/lessons/", "teachreg/classroom/starter.py"))
        if path.is_file() and not left_out and path.suffix != ".pyc":
            content = path.read_bytes()
            has_solutions = name.startswith("teachreg/classroom/exercises/")
            yield name, companions.packed(decode_source(content)) if has_solutions else content
    for name in datasets.DOWNLOADS if with_data else ():
        if found := datasets.find(name):
            yield (kernel.DATA / name).relative_to(PACKAGE.parent).as_posix(), found.read_bytes()


def write(wheels: Wheels, folder: Path) -> dict[str, dict[str, Any]]:
    """Put the wheels under `folder`, and return their entries for Pyodide's lock file."""
    entries = {}
    for file, wheel in wheels.items():
        package, digest = opened(wheel), sha256(wheel).hexdigest()
        name = str(canonicalize_name(package.name))
        path = Path("wheels", digest[:12], file)  # a changed wheel must not come from a browser's cache
        write_whole({path: wheel}, folder)
        tops = {each.name.removesuffix(".py") for each in ZipPath(BytesIO(wheel)).iterdir()}
        entries[name] = {
            "name": name,
            "version": package.version,
            "file_name": path.as_posix(),
            "install_dir": "site",
            "package_type": "package",
            "sha256": digest,
            "imports": sorted(filter(str.isidentifier, tops)),
            # teachreg imports most of its needs late, and kernel.py fetches them then.
            "depends": ["anywidget"] if name == "teachreg" else sorted(requirements(package)),
        }
    return entries
