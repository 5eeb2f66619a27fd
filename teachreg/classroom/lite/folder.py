"""The site's JupyterLite folder. It is built elsewhere, and replaces the last one only when whole."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_core.paths import jupyter_path

from ...errors import FileError, InputError
from ...language.messages import say, sentences, series
from .. import companions
from ..writing import write_whole
from . import pyodide, wheels

STATIC = Path(__file__).parent / "static"
SEAL = "teachreg-site.json"  # each file's hash, by which a later build knows that the folder is ours
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}  # untranslated
EXTENSIONS = {  # and the package of each
    "@jupyterlite/pyodide-kernel-extension": "jupyterlite-pyodide-kernel",
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}


class Lite:
    """Making one does all that needs a network, so that it fails before the lessons take their time."""

    def __init__(self, target: Path, scratch: Path, own_pyodide: str | Path | None, files: dict[Path, bytes]):
        """`own_pyodide` is a folder to copy, "" to download a copy, or None to leave it on its CDN."""
        if not find_spec("jupyterlite_core"):
            remedy = say('Add the extra with pip install ".[teach]" in the project folder.')
            raise FileError(sentences(say("JupyterLite is not installed."), remedy))
        _refuse_to_replace(target)
        self.target, self.scratch, self.imports = target, scratch, sorted(set(_imports(files)))
        self.extensions = [str(_extension(name)) for name in EXTENSIONS]
        at_hand = Path(own_pyodide).expanduser() if own_pyodide else None
        self.base = pyodide.CDN if own_pyodide is None else "pyodide/"
        if own_pyodide is not None:
            pyodide.copy(at_hand, scratch / "ours" / self.base, self.imports)
        self.wheels = wheels.dependencies(at_hand)

    def publish(self, files: dict[Path, bytes], title: str) -> None:
        built = self._jupyterlite(files, title)
        ours = shutil.copytree(STATIC, self.scratch / "ours", dirs_exist_ok=True).rename(built / "teachreg")
        packages = wheels.write(self.wheels | wheels.own(), ours)
        settings = {
            "base": self.base,
            "packages": packages,
            "atStart": [*pyodide.AT_START, "teachreg"],
            "wanted": sorted({*pyodide.PROVIDED, *packages}),
            "imports": self.imports,
            "words": _words(),
        }
        _write_json(ours / "settings.json", settings)
        page, script = built / "lab/index.html", b'<script src="../teachreg/page.js"></script>'
        page.write_bytes(page.read_bytes().replace(b"</head>", script + b"</head>"))
        _keep_encodings(built, files)
        _write_json(built / SEAL, _hashes(built))
        _replace(self.target, built)

    def _jupyterlite(self, files: dict[Path, bytes], title: str) -> Path:
        project, contents, built = self.scratch / "project", self.scratch / "contents", self.scratch / "built"
        write_whole({name: _for_this_kernel(name, each) for name, each in files.items()}, contents)
        options = {
            "contents": [str(contents)],
            "ignore_contents": ["^$"],  # by default it leaves out folders such as lib/
            "output_dir": str(built),
            "apps": ["lab"],
            "federated_extensions": self.extensions,
            "ignore_sys_prefix": True,  # others, such as nbgrader's, need a server
            "no_sourcemaps": True,
        }
        _write_json(project / "jupyter_lite_config.json", {"LiteBuildConfig": options})
        # JupyterLite names its storage after the site's address, so two courses on one host share nothing.
        config = {
            "appName": title,
            "exposeAppInBrowser": True,  # to page.js
            "litePluginSettings": {
                "@jupyterlite/pyodide-kernel-extension:kernel": {"pyodideUrl": "./teachreg/python.js"}
            },
        }
        _write_json(
            project / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": config}
        )
        command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            failed = say("Nothing was written, because JupyterLite could not be built. It said:")
            raise FileError("\n".join([failed, *(done.stderr or done.stdout).strip().splitlines()[-12:]]))
        return built


def _words() -> dict[str, str]:
    """What the scripts in static/ say."""
    return {
        "noPython": say(
            "Python could not be downloaded. Check your connection, and reload this page. If this network "
            "blocks the download, ask your instructor to build the site with --pyodide."
        ),
        "noFiles": say(
            "Python cannot read your files here. Open this page at an https:// address, in a window that "
            "is not private."
        ),
        "notSaved": say("Your work could not be saved in this browser. Keep it with File → Download."),
    }


def _imports(files: dict[Path, bytes]) -> Iterator[str]:
    """The top-level modules that the notebooks and their modules import."""
    for name, content in files.items():
        if name.suffix == ".ipynb":
            cells = json.loads(content)["cells"]
            code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        else:
            code = companions.unpacked(content.decode(errors="replace")) if name.suffix == ".py" else ""
        for package, _, modules in companions.IMPORT.findall(code.replace(";", "\n")):
            for each in (package or modules).split(","):
                yield from each.replace(".", " ").split()[:1]


def _extension(name: str) -> Path:
    for folder in map(Path, jupyter_path("labextensions")):
        if (folder / name).is_dir():
            return folder / name
    raise FileError(
        say(
            "JupyterLite needs the extension {name}. Add it with pip install --force-reinstall {package}.",
            name=name,
            package=EXTENSIONS[name],
        )
    )


def _for_this_kernel(name: Path, content: bytes) -> bytes:
    """Under another kernel's name, a notebook may open with a question."""
    if name.suffix != ".ipynb":
        return content
    notebook = json.loads(content)
    notebook["metadata"]["kernelspec"] = KERNEL
    return json.dumps(notebook, indent=1).encode()


def _keep_encodings(built: Path, files: dict[Path, bytes]) -> None:
    """JupyterLite reads a site's text files as UTF-8, which would spoil a CSV in GBK. Call those binary."""
    others = [name for name, content in files.items() if content.decode(errors="ignore").encode() != content]
    for name in others:
        listing = json.loads((path := built / "api/contents" / name.parent / "all.json").read_bytes())
        for entry in (entry for entry in listing["content"] if entry["name"] == name.name):
            entry["mimetype"] = "application/octet-stream"
        _write_json(path, listing)
    config = json.loads((path := built / "jupyter-lite.json").read_bytes())
    for kind in config["jupyter-config-data"]["fileTypes"].values():
        if any(name.suffix.lower() in kind["extensions"] for name in others):
            kind["fileFormat"] = "base64"
    _write_json(path, config)


def _write_json(path: Path, value: Any) -> None:
    write_whole({Path(path.name): json.dumps(value, indent=1).encode()}, path.parent)


def _hashes(folder: Path) -> dict[str, str]:
    """Git may change line endings, and a file manager may leave hidden files."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path != folder / SEAL)
    return {
        path.relative_to(folder).as_posix(): sha256(path.read_bytes().replace(b"\r", b"")).hexdigest()
        for path in files
        if path.name not in (".DS_Store", "Thumbs.db")
    }


def _refuse_to_replace(target: Path) -> None:
    sealed = json.loads((target / SEAL).read_bytes()) if (target / SEAL).is_file() else {}
    changed = [str(target / name) for name, digest in _hashes(target).items() if sealed.get(name) != digest]
    if changed or target.is_file():
        raise InputError(
            say(
                "Nothing was written, because JupyterLite would replace what was edited, or not made by this "
                "command: {files}. Move that away, or choose another folder.",
                files=series(changed or [str(target)]),
            )
        )


def _replace(target: Path, built: Path) -> None:
    _refuse_to_replace(target)  # again, since the lessons may have taken minutes
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as beside:  # on the same disk, for the renaming
        new, old = Path(shutil.move(built, Path(beside, "new"))), Path(beside, "old")
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
