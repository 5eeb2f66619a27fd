"""Copies of a project's lessons for Colab, which opens one notebook from GitHub and has no teachreg.

A copy's first cell clones the repository, installs teachreg from it, and takes the lessons' files.
teachreg is never installed by its name, which on an index could be anyone's package.
"""

import json
import posixpath
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from ..errors import InputError
from ..language.messages import say
from . import built, course

FOLDER, LESSONS = "colab", "lessons"
ORIGIN = Path(".origin.json")  # where the copies install from, so that `teachreg build` can make them again
ADDRESS = re.compile(r"""(?:(?<=\]\()|(?<=src=")|(?<=href="))[^)\s"]+""")
# Students keep copies in their Drive, so this needs nothing of teachreg, and names no version of it.
SETUP = """# @title {title}
import importlib, os, shutil, subprocess, sys, tempfile
from pathlib import Path


def _set_up(clone):
    def run(*command):
        quiet = os.environ | {{"GIT_TERMINAL_PROMPT": "0"}}
        done = subprocess.run(command, env=quiet, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise RuntimeError(done.stderr + {failed})

    run("git", "clone", "--quiet", "--depth=1", {source}, clone)
    project = Path(clone, {prefix})
    needed = [*project.glob("colab/teachreg-*.whl")] or [project]
    needed += [f"-r{{file}}" for file in project.glob("colab/requirements.txt")]
    run(sys.executable, "-m", "pip", "install", "--quiet", *needed)
    for file in (project / "lessons").rglob("[!.]*"):
        here = Path(os.path.relpath(file, project / {folder}))
        if file.is_file() and file.suffix != ".ipynb" and not here.exists():
            here.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, here)
    importlib.invalidate_caches()


with tempfile.TemporaryDirectory() as _clone:
    _set_up(_clone)
print({ready})"""  # untranslated


class Origin(NamedTuple):
    """Where a project is on GitHub."""

    repo: str
    ref: str
    prefix: str  # the project's folder in the repository: "" or "stats/"

    def link(self, name: str) -> str:
        return f"https://colab.research.google.com/github/{self._place('/blob', FOLDER, name)}"

    def file(self, name: str) -> str:
        return f"https://raw.githubusercontent.com/{self._place('', LESSONS, name)}"

    def _place(self, kind: str, folder: str, name: str) -> str:
        path = posixpath.normpath(f"{self.prefix}{folder}/{name}")
        return f"{urlsplit(self.repo).path.strip('/')}{kind}/{quote(self.ref, safe='')}/{quote(path)}"


def is_teachreg(project: Path) -> bool:
    """Whether the project is a clone or a fork of teachreg, which pip can install as it is."""
    return (project / "pyproject.toml").is_file() and (project / "teachreg" / "__init__.py").is_file()


def write(project: Path, origin: Origin) -> list[Path]:
    files = _copies(project, origin) | {ORIGIN: json.dumps(origin._asdict(), indent=1).encode() + b"\n"}
    if not is_teachreg(project):
        from .lite import wheels

        files |= {Path(name): wheel for name, wheel in wheels.own(with_data=False).items()}
    built.write(files, project / FOLDER, project / LESSONS, prune=True)
    return [project / FOLDER / name for name in files if name != ORIGIN]


def refresh(project: Path) -> list[Path]:
    """Make the copies again, if the project has them."""
    stored = project / FOLDER / ORIGIN
    return write(project, Origin(**json.loads(stored.read_bytes()))) if stored.exists() else []


def is_current(project: Path, origin: Origin) -> bool:
    """Whether colab/ holds the lessons as they are now, and installs teachreg from this origin."""
    folder = project / FOLDER
    installs = is_teachreg(project) or any(folder.glob("teachreg-*.whl"))
    return folder.is_dir() and installs and built.is_written(_copies(project, origin), folder)


def _copies(project: Path, origin: Origin) -> dict[Path, bytes]:
    copies = {}
    for name in course.notebooks(project / LESSONS):
        path, folder = project / LESSONS / name, name.parent.as_posix()
        try:
            lesson = json.loads(path.read_bytes())
            cells = [_cell(cell, origin, folder) for cell in lesson["cells"]]
            lesson["metadata"].pop("widgets", None)
            has_ids = lesson["nbformat_minor"] >= 5
        except (ValueError, LookupError, TypeError):
            raise InputError(say("{path} is not a notebook. Fix it, or move it away.", path=path)) from None
        lesson["cells"] = [_setup(origin, folder) | ({"id": "colab-setup"} if has_ids else {}), *cells]
        copies[name] = json.dumps(lesson, indent=1, sort_keys=True, ensure_ascii=False).encode() + b"\n"
    return copies


def _setup(origin: Origin, folder: str) -> dict[str, Any]:
    def literal(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    branch = [] if origin.ref == "HEAD" else [f"--branch={origin.ref}"]  # untranslated
    failed = say("Setting up failed. Run this cell again. If it still fails, show this to your instructor.")
    source = SETUP.format(
        title=say("Run this cell first. It installs teachreg and fetches the lesson's files."),
        failed=literal(failed),
        ready=literal(say("Ready. Run this cell again whenever Colab gives you a new runtime.")),
        source=", ".join(map(literal, [*branch, origin.repo])),
        prefix=literal(origin.prefix),
        folder=literal(posixpath.normpath(f"{LESSONS}/{folder}")),
    )
    cell = {"cell_type": "code", "metadata": {"cellView": "form"}, "source": source}  # Colab shows the title
    return _cell(cell, origin, folder)


def _cell(cell: dict[str, Any], origin: Origin, folder: str) -> dict[str, Any]:
    """Without outputs, and with whole addresses: in Colab, nothing lies beside the notebook."""

    def whole(found: re.Match[str]) -> str:
        if re.match(r"[\w+.-]+:|[/#]", found[0]):
            return found[0]
        path, mark, anchor = found[0].partition("#")
        name = f"{folder}/{unquote(path)}"
        return (origin.link(name) if name.endswith(".ipynb") else origin.file(name)) + mark + anchor

    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        parts = re.split(r"(```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$)", source, flags=re.S)  # code, maths
        parts[::2] = [ADDRESS.sub(whole, prose) for prose in parts[::2]]
        source = "".join(parts)
    elif cell["cell_type"] == "code":
        cell = cell | {"outputs": [], "execution_count": None}
    return cell | {"source": source.splitlines(keepends=True)}
