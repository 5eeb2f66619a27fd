"""What the site's pages, a student's report and the class page share: templates and colours."""

import jinja2
from nbconvert.filters import ansi2html
from pygments.formatters import HtmlFormatter

from ..scene import palette
from .prose import data_address, highlighted

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True)
TEMPLATES.filters.update(ansi=ansi2html, highlighted=highlighted, data_address=data_address)
COLOURS = f':root {{ {palette.variables(dark=False)} }} [theme="dark"] {{ {palette.variables(dark=True)} }}'
CODE_COLOURS = "".join(
    "\n".join(HtmlFormatter(style=style).get_token_style_defs(within))
    for style, within in [("xcode", ":root:not([theme]) .highlight"), ("github-dark", "[theme] .highlight")]
)
TEMPLATES.globals.update(colours=COLOURS + CODE_COLOURS)
