"""List the messages, bring each translation into line, and compile it: python scripts/make_catalogue.py

Given a file's name, it only writes the list there.
"""

import ast
import inspect
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from teachreg.language.catalogues import LOCALE
from teachreg.language.comments import comments

PACKAGE = Path(__file__).resolve().parents[1] / "teachreg"
SOLUTIONS = PACKAGE.parent / "solutions"
FORMS = {"say": 1, "message": 1, "say_counted": 2}  # how many of each call's first arguments are messages


def messages_in(source: str) -> Iterator[str | tuple[str, ...]]:
    """Babel's own reader of Python misses a call inside an f-string, so they come from the syntax tree."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        forms = call.args[: FORMS.get(ast.unparse(call.func), 0)]
        texts = tuple(str(form.value) for form in forms if isinstance(form, ast.Constant))
        if texts:
            yield texts[0] if len(texts) == 1 else texts


def code_shown_in(lesson: Path) -> Iterator[str]:
    """Its code cells, and the functions that they show."""
    for cell in json.loads(lesson.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            yield (code := "".join(cell["source"]))
            for call in re.findall(r"tr\.source\(([^)]*)\)", code):
                for name in re.findall(r'"([\w.]+)"', call):
                    yield inspect.getsource(resolve_name(f"teachreg.algorithms.{name}"))


def template() -> Catalog:
    catalogue = Catalog(fuzzy=False)
    for file in sorted(PACKAGE.rglob("*.py")):
        for message in messages_in(file.read_text("utf-8")):
            catalogue.add(message, locations=[(file.relative_to(PACKAGE).as_posix(), 0)])
    for lesson in sorted(SOLUTIONS.rglob("*.ipynb")):
        for comment in (comment for code in code_shown_in(lesson) for comment in comments(code)):
            catalogue.add(comment.text, locations=[(lesson.name, 0)])
    for message in catalogue:
        message.flags.clear()  # Babel takes "95% of" for a format
    return catalogue


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def save(catalogue: Catalog, path: Path) -> None:
    """With no line numbers, a file changes only when a message does."""
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, omit_header=not catalogue.locale, include_lineno=False)


def update() -> None:
    save(messages := template(), LOCALE / "teachreg.pot")
    for path in LOCALE.glob("*.po"):
        translation = read(path)
        translation.update(messages, no_fuzzy_matching=True, update_creation_date=False)
        translation.obsolete.clear()
        save(translation, path)
        with path.with_suffix(".mo").open("wb") as file:
            write_mo(file, translation)


if __name__ == "__main__":
    if sys.argv[1:]:
        save(template(), Path(sys.argv[1]))
    else:
        update()
