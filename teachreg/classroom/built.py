"""Write a folder that a command makes, and never over what a person has changed in it."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..language.messages import say
from .writing import write_whole

RECORD = Path(".built.json")  # a digest of each file as it was written, to tell whether someone has edited it


def write(files: dict[Path, bytes], target: Path, source: Path, prune: bool = False) -> None:
    """All of the files or none. With `prune`, the others that were made here go, unless they were edited."""
    record = json.loads((target / RECORD).read_bytes()) if (target / RECORD).exists() else {}
    for name, content in files.items():
        if _stored(target / name) not in (None, record.get(name.as_posix()), _digest(name, content)):
            raise FileExistsError(
                say(
                    "Nothing was written, because {path} was edited, or not made by this command. "
                    "Make your changes in {folder}, and move that file away.",
                    path=target / name,
                    folder=source,
                )
            )
    written = {name.as_posix(): _digest(name, content) for name, content in files.items()}
    if prune:
        for path in target.rglob("*"):
            old = path.relative_to(target).as_posix()
            if old in record and old not in written and _stored(path) == record[old]:
                path.unlink()
    record = written if prune else record | written
    write_whole(files | {RECORD: json.dumps(record, indent=1, sort_keys=True).encode() + b"\n"}, target)


def is_written(files: dict[Path, bytes], target: Path) -> bool:
    return all(_stored(target / name) == _digest(name, content) for name, content in files.items())


def _stored(path: Path) -> str | None:
    return _digest(path, path.read_bytes()) if path.exists() else None


def _digest(name: Path, content: bytes) -> str:
    """Running a notebook is no edit, and nor is git's change of line endings."""
    if name.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            content = json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode()
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()
