"""Write a folder that a command makes, and never over what a person has changed in it."""

import json
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..language.messages import say
from .writing import write_whole

RECORD = Path(".built.json")  # a digest of each file as it was written, to tell whether someone has edited it


def write(files: dict[Path, bytes], target: Path, source: Path, prune: bool = False) -> None:
    """All of the files or none. With `prune`, the others that were made here go, unless they were edited."""
    record = _read(target / RECORD)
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
    write_whole(files, target)
    note(files, target, RECORD, prune)


def note(files: dict[Path, bytes], target: Path, record: Path, prune: bool) -> None:
    """Add files that were just written to a record. With `prune`, its others go, unless they were edited."""
    earlier = _read(target / record)
    written = {name.as_posix(): _digest(name, content) for name, content in files.items()}
    for path in sorted(target.rglob("*")) if prune else ():
        old = path.relative_to(target).as_posix()
        if old in earlier and old not in written and _stored(path) == earlier[old]:
            path.unlink()
            print(say("Removed {path}, which is no longer part of the lessons.", path=path), file=sys.stderr)
    text = json.dumps(written if prune else earlier | written, indent=1, sort_keys=True)
    write_whole({record: f"{text}\n".encode()}, target)


def _read(record: Path) -> dict[str, str]:
    return json.loads(record.read_bytes()) if record.exists() else {}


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
