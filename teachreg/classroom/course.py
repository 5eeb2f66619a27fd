"""Where the lessons are, and a student's own copy of them."""

from pathlib import Path

from ..errors import NoFileError
from ..language.messages import say

_PACKAGE = Path(__file__).resolve().parents[1]


def lessons_folder() -> Path:
    """Inside the package when it came from a wheel; beside it in a checkout, so that edits show at once."""
    shipped = _PACKAGE / "lessons"
    return shipped if shipped.is_dir() else _PACKAGE.parent / "lessons"


def notebooks(folder: Path) -> list[Path]:
    """The notebooks under a folder, relative to it: its own by name, then those of its subfolders."""
    paths = (path.relative_to(folder) for path in folder.rglob("*.ipynb"))
    visible = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    if not visible:
        raise NoFileError(say("There are no lessons (.ipynb files) in {folder}.", folder=folder))
    return sorted(visible, key=lambda path: (path.parent.parts, path.name))


def copy_lessons(target: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons that `target` lacks. Returns those copied, and those left as the student has them."""
    source = lessons_folder()
    copied, kept = [], []
    for name in notebooks(source):
        path = target / name
        if path.exists() or path.is_symlink():
            kept.append(name)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        # Whole or not at all: a copy cut short by a full disk would later be kept as the student's work.
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes((source / name).read_bytes())
        partial.rename(path)
        copied.append(name)
    return copied, kept
