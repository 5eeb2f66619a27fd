"""Pyodide, the Python that runs in a browser: what we take from it, and a copy that a site can serve."""

import json
from collections.abc import Iterable
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from packaging.utils import canonicalize_name

from ...errors import FileError, InputError
from ...language.messages import commas, say
from .kernel import needed, providers

# A test compares these with the lock file of that release.
VERSION, PYTHON, ABI = "314.0.8", "3.14.2", "2026_0"
PROVIDED = {
    "ipython": "9.12.0",
    "jedi": "0.19.2",
    "matplotlib": "3.10.8",
    "micropip": "0.11.1",
    "numpy": "2.4.6",
    "packaging": "26.1",
    "pandas": "3.0.2",
    "pillow": "12.2.0",
    "scipy": "1.18.0",
    "traitlets": "5.14.3",
    "typing-extensions": "4.15.0",
}
AT_START = ["micropip", "ipython", "jedi", "numpy", "pandas"]  # the kernel's needs, and every lesson's
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]


def copy(source: Path | None, target: Path, imports: Iterable[str]) -> None:
    """Copy from a folder, or else from the CDN, the runtime and what teachreg and these imports need.

    The whole of Pyodide is hundreds of megabytes.
    """
    lock = json.loads(_read(source, LOCK))
    packages = {str(canonicalize_name(name)): entry for name, entry in lock["packages"].items()}
    if lock["info"].get("abi_version") != ABI:
        raise InputError(
            say(
                "{folder} holds another release of Pyodide. Use {version}.",
                folder=source or CDN,
                version=VERSION,
            )
        )
    if absent := [name for name in AT_START if name not in packages]:
        raise InputError(
            say(
                "The Pyodide in {folder} lacks {names}. Use the full distribution of Pyodide {version}.",
                folder=source or CDN,
                names=commas(absent),
                version=VERSION,
            )
        )
    names = needed([*(PROVIDED.keys() & packages), *providers(imports, packages).values()], packages)
    lock["packages"] = {name: packages[name] for name in sorted(names)}
    target.mkdir(parents=True)
    (target / LOCK).write_text(json.dumps(lock), "utf-8")
    for name in RUNTIME:
        (target / name).write_bytes(_read(source, name))
    for entry in lock["packages"].values():
        content = _read(source, name := Path(entry["file_name"]).name)
        if sha256(content).hexdigest() != entry["sha256"]:
            raise FileError(
                say("{name} from {folder} is damaged. Download it again.", name=name, folder=source or CDN)
            )
        (target / name).write_bytes(content)


def _read(source: Path | None, name: str) -> bytes:
    if source is None:
        try:
            with urlopen(CDN + name, timeout=30) as reply:
                return reply.read()
        except (OSError, HTTPException) as error:
            raise FileError(
                say(
                    "Could not download {address} ({error}). On a computer with a connection, get "
                    "pyodide-{version}.tar.bz2 from Pyodide's releases. Unpack it, and name its folder "
                    "after --pyodide.",
                    address=CDN + name,
                    error=error,
                    version=VERSION,
                )
            ) from None
    if not (source / name).is_file():
        raise FileError(
            say(
                "{folder} has no {name}. Name the folder that you get by unpacking "
                "pyodide-{version}.tar.bz2, from Pyodide's releases.",
                folder=source,
                name=name,
                version=VERSION,
            )
        )
    return (source / name).read_bytes()
