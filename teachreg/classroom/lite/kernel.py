"""What runs in the browser's Python as it starts: a package is fetched when something first imports it.

JupyterLite by itself looks only at the imports that are written in a cell. It would miss the SciPy behind
`summary()`, and whatever a module beside the notebook imports.
"""

import json
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from zipfile import ZipFile

from ...errors import FileError
from ...language.messages import say

Packages = Mapping[Any, Any]  # the entries of Pyodide's lock file, by name
DATA = Path(__file__).parent / "data"  # the case studies' files, which only a site's wheel has


def needed(names: Iterable[str], packages: Packages) -> set[str]:
    """These packages, and all that they depend on."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := re.sub(r"[-_.]+", "-", waiting.pop()).lower()) not in found:
            found.add(name)
            waiting += packages[name]["depends"]
    return found


def providers(imports: Iterable[str], packages: Packages) -> dict[str, str]:
    """The package of each of these modules, if it has one."""
    every = {module: name for name, entry in packages.items() for module in entry["imports"]}
    return {module: every[module] for module in imports if module in every}


@dataclass
class OnImport:
    """The last of Python's finders, so it hears only of modules that are not installed."""

    packages: Packages
    base: str
    modules: dict[str, str]

    def find_spec(self, module: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if module not in self.modules:
            return None
        from pyodide_js import loadedPackages

        names = needed([self.modules[module]], self.packages)
        absent = [self.packages[name] for name in sorted(names)]
        absent = [entry for entry in absent if not hasattr(loadedPackages, entry["name"])]
        # All or none: a package without its dependencies would never be asked for again.
        for entry, archive in [(entry, self._download(entry)) for entry in absent]:
            is_library = entry["install_dir"] == "dynlib"
            ZipFile(BytesIO(archive)).extractall("/usr/lib" if is_library else sysconfig.get_path("purelib"))
            setattr(loadedPackages, entry["name"], self.base)
        invalidate_caches()
        return PathFinder.find_spec(module)

    def _download(self, entry: dict[str, str]) -> bytes:
        """An import cannot wait for a promise, so this request blocks, which a web worker may do."""
        from js import Uint8Array, XMLHttpRequest
        from pyodide.ffi import JsException

        address, request = urljoin(self.base, entry["file_name"]), XMLHttpRequest.new()
        request.open("GET", address, False)
        request.responseType = "arraybuffer"
        try:
            request.send()
            archive = Uint8Array.new(request.response).to_bytes()
        except JsException:
            archive = b""
        if sha256(archive).hexdigest() != entry["sha256"]:
            raise FileError(
                say(
                    "Could not download {name} from {address}. Check your connection, and run the "
                    "cell again.",
                    name=entry["name"],
                    address=address,
                )
            )
        return archive


def start(lock: str, base: str, wanted: Iterable[str], imports: Iterable[str]) -> None:
    """Only the `wanted` packages and the lessons' `imports` are fetched: pandas tries many more."""
    packages = json.loads(lock)["packages"]
    names = needed(packages.keys() & set(wanted), packages)
    modules = [*imports, *(module for name in names for module in packages[name]["imports"])]
    sys.meta_path.append(OnImport(packages, base, providers(modules, packages)))
    os.environ["TEACHREG_DATA"] = str(DATA)
