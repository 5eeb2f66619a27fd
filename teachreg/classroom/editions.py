"""A folder of lessons in several languages. Each but the first has a subfolder, such as zh/."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..language.catalogues import languages
from ..language.messages import say, sentences
from . import companions, course, notebooks
from .tags import Notebook
from .translations import translated


class Source(NamedTuple):
    """Where a lesson comes from."""

    path: Path  # of a notebook
    prose: Path | None  # a translation of it
    edition: str  # the subfolder's language, or ""

    def solved(self) -> Notebook:
        notebook = notebooks.read(self.path)
        return translated(notebook, self.prose, self.edition) if self.prose else notebook

    def files(self, solved: Notebook, folder: Path) -> dict[Path, bytes]:
        """Its companions. A translation gets its own copy, so that its subfolder is whole."""
        found = companions.companions(solved, self.path, folder)
        return {Path(self.edition if self.prose else "", name): content for name, content in found.items()}


def sources(folder: Path) -> dict[Path, Source]:
    """Each lesson, by the path that its students' copy has."""
    found = {name: Source(folder / name, None, course.edition_of(name)) for name in course.notebooks(folder)}
    for language in languages():
        for name, source in list(found.items()):
            prose = (folder / language / name).with_suffix(".md")
            if not source.edition and prose.is_file():
                found.setdefault(language / name, Source(source.path, prose, language))
    return found


@contextmanager
def refusing(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refusal = say("Nothing was written. Fix {path}, or move it away.", path=source.prose or source.path)
        raise InputError(sentences(refusal, str(error))) from None
