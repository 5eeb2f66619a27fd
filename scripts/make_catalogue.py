"""Write the list of messages that a translation starts from: python scripts/make_catalogue.py [FILE]"""

import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

PACKAGE = Path(__file__).resolve().parents[1] / "teachreg"
KEYWORDS = {"say": (1,), "message": (1,), "say_counted": (1, 2)}


def write(path: Path) -> None:
    catalogue = Catalog(fuzzy=False)
    for file, _, message, _, _ in extract_from_dir(PACKAGE, keywords=KEYWORDS):
        catalogue.add(message, locations=[(file, 0)])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:  # with no date and no line numbers, it changes only when a message does
        write_po(file, catalogue, width=110, omit_header=True, include_lineno=False, sort_by_file=True)


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else PACKAGE / "language" / "locale" / "teachreg.pot")
