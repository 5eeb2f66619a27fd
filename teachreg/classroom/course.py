"""Where the lessons are, and a student's own copy of them."""

from pathlib import Path

from ..errors import NoFileError
from ..language.catalogues import languages
from ..language.messages import language, say
from .writing import write_whole

SOLVED, BLANK = "solutions", "lessons"  # a project's two folders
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


def edition_of(name: Path) -> str:
    """The language of a lesson that is in a language's subfolder, or else ""."""
    return name.parts[0] if name.parts[0] in languages() else ""


def edition(folder: Path) -> tuple[Path, list[Path]]:
    """The lessons in the language that is in use, if the folder has any: where they are, and their names."""
    names = notebooks(folder)
    if translated := [name.relative_to(language()) for name in names if edition_of(name) == language()]:
        return folder / language(), translated
    return folder, [name for name in names if not edition_of(name)] or names


def copy_lessons(target: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons that `target` lacks. Returns those copied, and those left as the student has them."""
    source, names = edition(lessons_folder())
    copied, kept = [], []
    for name in names:
        path = target / name
        if path.exists() or path.is_symlink():
            kept.append(name)
        else:
            write_whole({name: (source / name).read_bytes()}, target)
            copied.append(name)
    return copied, kept
