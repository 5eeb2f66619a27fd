"""What the site's pages, a student's report and the class page share: templates, colours and writing."""

from hashlib import sha256
from pathlib import Path

import jinja2
from nbconvert.filters import ansi2html
from pygments.formatters import HtmlFormatter

from ..language.messages import commas, language_tag, say_counted
from ..scene import palette
from .prose import data_address, highlighted
from .writing import write_whole

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True)
TEMPLATES.filters.update(ansi=ansi2html, highlighted=highlighted, data_address=data_address)
COLOURS = f':root {{ {palette.variables(dark=False)} }} [theme="dark"] {{ {palette.variables(dark=True)} }}'
CODE_COLOURS = "".join(
    "\n".join(HtmlFormatter(style=style).get_token_style_defs(within))
    for style, within in [("xcode", ":root:not([theme]) .highlight"), ("github-dark", "[theme] .highlight")]
)
TEMPLATES.globals.update(colours=COLOURS + CODE_COLOURS, language_tag=language_tag)


def write(path: Path, template: str, **values: object) -> None:
    html = TEMPLATES.get_template(template).render(**values).replace("\r\n", "\n")
    write_whole({Path(path.name): _sealed(html.encode(errors="replace"))}, path.parent)


def refuse_to_replace(paths: list[Path]) -> None:
    """Only a page that `write` made, and that nobody has edited since, may be written again."""
    if taken := [str(path) for path in paths if not _is_ours(path)]:
        raise FileExistsError(
            say_counted(
                "Nothing was written, because {pages} was edited, or not made by this command. "
                "Move it away, or choose another folder.",
                "Nothing was written, because {pages} were edited, or not made by this command. "
                "Move them away, or choose another folder.",
                len(taken),
                pages=commas(taken),
            )
        )


def _sealed(page: bytes) -> bytes:
    """The page with its hash as a last line, by which a later build knows that nobody has edited it."""
    return page + f"\n<!-- teachreg site {sha256(page).hexdigest()} -->".encode()  # untranslated


def _is_ours(path: Path) -> bool:
    if not path.exists():
        return True
    page = path.read_bytes().replace(b"\r\n", b"\n")  # git may have changed the line endings
    return page == _sealed(page.rpartition(b"\n")[0])
