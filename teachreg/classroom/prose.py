"""A lesson's Markdown as HTML that needs no other file: formulas become MathML, and pictures go inside."""

from base64 import b64encode
from html import escape
from itertools import groupby
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from math_core import LatexError, LatexToMathML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..language.messages import say, sentences
from ..language.width import unbroken

QQUAD = '<mspace width="2em"></mspace>'  # untranslated


def data_address(content: bytes, kind: str | None) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def highlighted(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter())


def _in_parts(mathml: str) -> str:
    """Equations that a \\qquad sets side by side become separate formulas, which a narrow page can stack."""
    soup = BeautifulSoup(mathml, "html.parser")
    if not soup.math:
        return mathml
    runs = groupby(soup.math.contents, lambda part: str(part) == QQUAD)
    parts = ["".join(map(str, run)) for is_gap, run in runs if not is_gap]
    return "".join(f'<math display="block">{part}</math>' for part in parts)  # untranslated


class Prose(IPythonRenderer):
    """Renders the Markdown of one notebook, which is in `folder`. `lessons` are those that have a page."""

    def __init__(self, folder: Path, lessons: set[Path]) -> None:
        super().__init__(escape=False)
        self.folder, self.lessons = folder, lessons
        self.faults: set[str] = set()
        self._latex = LatexToMathML(fancy_error=False, global_group=True, allow_unreliable_rendering=True)

    def html(self, markdown: str, cell: Any) -> BeautifulSoup:
        self.attachments = cell.get("attachments", {})
        soup = BeautifulSoup(MarkdownWithMath(self).render(markdown), "html.parser")
        for text in soup.find_all(string=True):
            if (joined := unbroken(text)) != text and not text.find_parent("pre"):
                text.replace_with(type(text)(joined))
        for anchor in soup.select(".anchor-link"):
            anchor.decompose()
        for picture in soup.select("img[src]"):
            if (path := self._local(str(picture["src"]))) and path.is_file():
                picture["src"] = data_address(path.read_bytes(), guess_type(path)[0])
            elif path:
                self.faults.add(say("The picture {path} is missing.", path=path))
        for link in soup.select("a[href]"):
            path = self._local(str(link["href"]))
            if path in self.lessons:
                address = urlsplit(str(link["href"]))
                link["href"] = address._replace(path=address.path.removesuffix("ipynb") + "html").geturl()
            elif path and path.suffix == ".ipynb":
                link.unwrap()  # a notebook that has no page
        return soup

    def first(self, tag: str, notebook: Any) -> str:
        """The text of the first such element in a notebook's opening cell of prose."""
        cell = next((cell for cell in notebook.cells if cell.cell_type == "markdown"), None)
        found = self.html(cell.source, cell).find(tag) if cell else None
        return found.get_text().strip() if found else ""

    def _local(self, address: str) -> Path | None:
        parts = urlsplit(address)
        relative = parts.path and not parts.scheme and not parts.netloc
        return (self.folder / unquote(parts.path)).resolve() if relative else None

    def _mathml(self, body: str, block: bool) -> str:
        try:
            return self._latex.convert_with_global_state(body, displaystyle=block)
        except LatexError as error:
            fault = say("The formula {formula} is shown as it was typed.", formula=body.strip())
            self.faults.add(sentences(fault, str(error)))
            return f"<code>{escape(body)}</code>"

    def inline_math(self, body: str) -> str:
        return f'<span class="formula inline">{self._mathml(body, block=False)}</span>'  # untranslated

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_in_parts(self._mathml(body, block=True))}</span>'  # untranslated

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")
