"""The comments and docstrings in code that students read. They are translated, and the code is not."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from io import StringIO
from tokenize import COMMENT, STRING, TokenError, generate_tokens
from typing import NamedTuple

from .messages import say

NOT_PROSE = re.compile(r"(BEGIN|END) [A-Z]|noqa|type:|untranslated")


class Comment(NamedTuple):
    start: tuple[int, int]  # line, from 1, and column
    end: tuple[int, int]
    text: str
    is_docstring: bool


def comments(code: str) -> Iterator[Comment]:
    """Comments on neighbouring lines of their own are one text."""
    try:
        tokens = list(generate_tokens(StringIO(code).readline))
    except (TokenError, SyntaxError):  # not Python
        return
    found: list[Comment] = []
    for token in tokens:
        begins_line = not token.line[: token.start[1]].strip()
        if token.type == STRING and begins_line and token.string.startswith('"""'):
            found.append(
                Comment(token.start, token.end, inspect.cleandoc(ast.literal_eval(token.string)), True)
            )
        elif token.type == COMMENT and not NOT_PROSE.search(text := token.string.lstrip("# ")):
            last = found[-1] if found and begins_line and not found[-1].is_docstring else None
            if last and (last.end[0] + 1, last.start[1]) == token.start:
                found[-1] = last._replace(end=token.end, text=f"{last.text}\n{text}")
            else:
                found.append(Comment(token.start, token.end, text, False))
    yield from (comment for comment in found if re.search("[A-Za-z]{2}", comment.text))


def with_translated_comments(code: str) -> str:
    lines = code.split("\n")
    for (first, column), (last, end), text, is_docstring in reversed(list(comments(code))):
        if (translated := say(text)) != text:
            indent = " " * column
            if is_docstring:
                closing = f"\n{indent}" if "\n" in translated else ""
                written = f'"""{textwrap.indent(translated, indent).lstrip()}{closing}"""'
            else:
                written = "# " + translated.replace("\n", f"\n{indent}# ")
            lines[first - 1 : last] = [lines[first - 1][:column] + written + lines[last - 1][end:]]
    return "\n".join(lines)
