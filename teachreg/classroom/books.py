"""A folder of lessons as the site arranges it: a book a language, and a page a lesson."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

import nbformat

from ..language.catalogues import ENGLISH
from ..language.messages import in_language, language, language_tag, say
from . import course, editions, notebooks
from .editions import Source
from .lite.folder import SEAL
from .prose import Prose, data_address
from .tags import Notebook
from .translations import language_of

INDEX = Path("index.ipynb")  # if the folder has one, it heads the list of lessons
LITE = Path("lite")  # JupyterLite's folder in the site


class Download(NamedTuple):
    label: str
    name: str
    address: str


@dataclass
class Lesson:
    name: Path  # within the folder of lessons
    page: Path  # within the site
    language: str
    notebook: Notebook  # the students' copy
    prose: Prose
    source: Source | None = None  # an index may have none
    files: dict[Path, bytes] = field(default_factory=dict)  # its companions
    saved_outputs: bool = False
    faults: list[str] = field(default_factory=list)

    @property
    def within(self) -> Path:
        """Its name within its language, which its twins share."""
        return self.name.relative_to(course.edition_of(self.name))

    @property
    def language_name(self) -> tuple[str, str]:
        """As a web page has it, and as its own readers do."""
        with in_language(self.language):
            return language_tag(), say("English")  # each catalogue gives its own language's name

    @cached_property
    def heading(self) -> str:
        return self.prose.first("h1", self.notebook)

    @property
    def title(self) -> str:
        return self.heading or self.name.stem

    def link(self, other: "Lesson") -> str:
        return quote(Path(os.path.relpath(other.page, self.page.parent)).as_posix())

    def lite_link(self, other: "Lesson") -> str:
        """To `other` in JupyterLite. In a shared workspace, each earlier lesson would start a Python."""
        app = Path(os.path.relpath(LITE / "lab/index.html", self.page.parent)).as_posix()
        name = other.name.as_posix()
        return f"{app}?path={quote(name)}&workspace={crc32(name.encode()):x}"

    @property
    def to_run(self) -> dict[Path, bytes]:
        """All that a student needs, with the notebook first."""
        return {self.name: nbformat.writes(notebooks.without_outputs(self.notebook)).encode()} | self.files

    @property
    def download(self) -> Download:
        if not self.files:
            address = data_address(self.to_run[self.name], "application/x-ipynb+json")
            return Download(say("Download the notebook"), self.name.name, address)
        with ZipFile(packed := BytesIO(), "w") as archive:
            for name, content in self.to_run.items():
                archive.writestr(ZipInfo(name.as_posix()), content, ZIP_DEFLATED)
        address = data_address(packed.getvalue(), "application/zip")
        return Download(say("Download the notebook and its files"), f"{self.name.stem}.zip", address)


def books_in(folder: Path) -> list[list[Lesson]]:
    """For each language, its lessons and then their index. The first has the top of the site."""
    earlier = [seal.parent.relative_to(folder) for seal in folder.rglob(SEAL)]  # a site among its sources
    by_edition: dict[str, dict[Path, Source]] = defaultdict(dict)
    for name, source in editions.sources(folder).items():
        if not any(map(name.is_relative_to, earlier)):
            by_edition[source.edition][name] = source
    books = []
    for k, edition in enumerate(sorted(by_edition, key=lambda edition: (edition != language(), edition))):
        sources, place = by_edition[edition], Path((edition or ENGLISH) if k else "")
        usual = edition or (ENGLISH if len(by_edition) > 1 else language())
        paths = {source.path.resolve() for source in sources.values()} | {(folder / INDEX).resolve()}
        lessons = [_read(name, source, folder, paths, place, usual) for name, source in sources.items()]
        blank = nbformat.v4.new_notebook()
        index = Lesson(
            edition / INDEX, place / "index.html", lessons[0].language, blank, Prose(folder, paths)
        )
        index = next((lesson for lesson in lessons if lesson.within == INDEX), index)
        books.append([*(lesson for lesson in lessons if lesson is not index), index])
    return books


def _read(name: Path, source: Source, folder: Path, paths: set[Path], place: Path, usual: str) -> Lesson:
    with editions.refusing(source):
        solved = source.solved()
        page, spoken = (
            place / name.relative_to(source.edition).with_suffix(".html"),
            language_of(solved) or usual,
        )
        with in_language(spoken):
            blank = notebooks.student_copy(solved)
        return Lesson(
            name, page, spoken, blank, Prose(source.path.parent, paths), source, source.files(solved, folder)
        )
