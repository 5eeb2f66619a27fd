"""Write the list of messages that a translation starts from: python scripts/make_catalogue.py [FILE]"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

PACKAGE = Path(__file__).resolve().parents[1] / "teachreg"
FORMS = {"say": 1, "message": 1, "say_counted": 2}  # how many of each call's first arguments are messages


def messages_in(source: str) -> Iterator[str | tuple[str, ...]]:
    """Babel's own reader of Python misses a call inside an f-string, so they come from the syntax tree."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        forms = call.args[: FORMS.get(ast.unparse(call.func), 0)]
        texts = tuple(str(form.value) for form in forms if isinstance(form, ast.Constant))
        if texts:
            yield texts[0] if len(texts) == 1 else texts


def write(path: Path) -> None:
    catalogue = Catalog(fuzzy=False)
    for file in sorted(PACKAGE.rglob("*.py")):
        for message in messages_in(file.read_text("utf-8")):
            catalogue.add(message, locations=[(file.relative_to(PACKAGE).as_posix(), 0)])
    with path.open("wb") as output:  # with no date and no line numbers, it changes only when a message does
        write_po(output, catalogue, width=110, omit_header=True, include_lineno=False)


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else PACKAGE / "language" / "locale" / "teachreg.pot")
