"""Write the files that a translator fills in: python scripts/add_language.py fr_FR"""

import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from make_catalogue import LOCALE, SOLUTIONS, save, update

from teachreg.classroom import course, notebooks, translations

if __name__ == "__main__":
    locale = sys.argv[1]
    language = locale.partition("_")[0]
    if not (messages := LOCALE / f"{language}.po").exists():
        save(Catalog(locale, project="teachreg", fuzzy=False, header_comment=""), messages)
    update()
    for name in course.notebooks(SOLUTIONS):
        if not (path := Path(SOLUTIONS, language, name).with_suffix(".md")).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(translations.template(notebooks.read(SOLUTIONS / name)), "utf-8")
