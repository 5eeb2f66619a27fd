"""Cut a formula's text into tokens, and gather those into variables and the signs between them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

from ...errors import InputError
from ...language.messages import say, sentences
from ..checks import no_column, suggestion
from ..columns import quoted
from .records import Variable
from .transforms import FUNCTIONS, IN_PIECES

TOKEN = re.compile(
    r"""(?P<ticked>`[^`]*`) | (?P<text>"[^"]*"|'[^']*') | (?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)
    | (?P<name>(splines::)?\.?[^\W\d][\w.]*) | \*\* | [<>=!]= | \S""",
    re.VERBOSE,
)
IN_QUOTES = r"`[^`]*`|\"[^\"]*\""
R_TO_PYTHON = {"^": "**", "&": "and", "|": "or", "!": "not", "−": "-"}
CONSTANTS = {
    **dict.fromkeys(["TRUE", "T", "True"], "True"),
    **dict.fromkeys(["FALSE", "F", "False"], "False"),
    "pi": "3.141592653589793",
    "Inf": "1e999",  # which Python reads as infinity
}
# The spaces that R prints round a sign in a variable's name.
SPACED = {",": ", "} | {sign: f" {sign} " for sign in [*"+-*<>=&|", "==", "!=", "<=", ">="]}

Item: TypeAlias = Variable | str  # a variable, or a sign that stands between variables


@dataclass(frozen=True)
class Token:
    kind: Literal["column", "function", "value", "symbol"]
    text: str  # as R would print it
    code: str  # a column's name, or Python for anything else


def tokenize(text: str, columns: Sequence[str]) -> list[Token]:
    _refuse_bare_names(text, columns)
    if prefixed := re.search(r"\w+(\$|\[)", re.sub(IN_QUOTES, "``", text)):
        raise InputError(
            say("Name each column alone, as in y ~ x, with no {prefix} before it.", prefix=prefixed[0])
        )
    tokens: list[Token] = []
    matches, known = list(TOKEN.finditer(text)), dict.fromkeys(columns)
    for i, match in enumerate(matches):
        word, after = match[0], _plain("".join(later[0] for later in matches[i + 1 : i + 3]))
        if match["name"] and after.startswith("("):
            tokens.append(_function(word, tokens))
        elif match["name"] and re.match("=[^=]", after) and any(token.kind == "function" for token in tokens):
            tokens.append(Token("value", word, word.replace(".", "_")))  # an argument's name: raw = TRUE
        elif word in CONSTANTS and word not in known:
            tokens.append(Token("value", word, CONSTANTS[word]))
        elif match["name"] or match["ticked"]:
            tokens.append(_column(word.strip("`"), known))
        elif match["text"]:
            tokens.append(Token("value", word, repr(word[1:-1])))
        else:
            plain = _plain(word)
            tokens.append(
                Token("value" if match["number"] else "symbol", plain, R_TO_PYTHON.get(plain, plain))
            )
    return tokens


def _plain(text: str) -> str:
    """A Chinese or Japanese keyboard types the full-width signs ～ ＋ （ ）."""
    return unicodedata.normalize("NFKC", text).replace("〜", "~")


def _function(word: str, before: Sequence[Token]) -> Token:
    name = word.removeprefix("np.").removeprefix("splines::")
    if name == "c" and _open_call(before) in IN_PIECES:
        return Token("function", word, name)
    if name == "c":
        raise InputError(
            say(
                "Formulas have no c(), except for knots and breaks. "
                'To choose a baseline, write relevel(factor(x), "b").'
            )
        )
    if name not in FUNCTIONS:
        raise InputError(
            sentences(say("Formulas have no function {name!r}.", name=word), suggestion(name, FUNCTIONS))
        )
    return Token("function", word, name.replace(".", "_"))


def _open_call(tokens: Sequence[Token]) -> str:
    """What stands before the innermost bracket that is still open."""
    calls = [""]
    for before, token in pairwise(tokens):
        if token.text == "(":
            calls.append(before.code)
        elif token.text == ")" and len(calls) > 1:
            calls.pop()
    return calls[-1]


def _column(name: str, columns: Collection[str]) -> Token:
    if name in columns:
        return Token("column", quoted(name), name)
    if name.endswith(("²", "³")) and name[:-1] in columns:
        raise InputError(
            say("Write a power as I({name}^{power}).", name=name[:-1], power=unicodedata.digit(name[-1]))
        )
    raise InputError(no_column(name, columns))


def _refuse_bare_names(text: str, columns: Sequence[str]) -> None:
    """Names such as CFC-11 and 2021 would be read as arithmetic, or as numbers."""
    odd = [name for name in columns if name in text and _needs_backticks(name)]
    if not odd:
        return
    any_odd = "|".join(map(re.escape, sorted(odd, key=len, reverse=True)))
    bare: list[str] = []

    def ticked(match: re.Match[str]) -> str:
        name = match["name"]
        if not name or _means_the_number(name, text[: match.start()]):
            return match[0]
        bare.append(name)
        return f"`{name}`"

    fixed = re.sub(rf"{IN_QUOTES}|(?<![\w.])(?P<name>{any_odd})(?![\w.])", ticked, text)
    if not bare:
        return
    lines = [say("A column name that has spaces or signs, or starts with a digit, needs backticks.")]
    if numbers := [name for name in bare if name.isdigit()]:
        lines.append(
            say("If you mean the number {number} and not the column, write {number}.0.", number=numbers[0])
        )
    raise InputError(sentences(*lines, say("Use this formula: {formula}", formula=fixed)))


def _needs_backticks(name: str) -> bool:
    """A name of signs alone, or with a space at an end, is passed over: any formula may seem to hold it."""
    return quoted(name) != name and name == name.strip() and bool(re.search(r"\w", name))


def _means_the_number(name: str, before: str) -> bool:
    """The 1 of "- 1" and the 2 of x^2 mean themselves, even where a column has that name."""
    if name in ("0", "1") and "~" in before:
        return True
    in_call = before.count("(") > before.count(")")
    is_power = before.rstrip().endswith(("^", "**"))
    return name.isdigit() and len(name) < 3 and (in_call or is_power)


def as_variable(tokens: Sequence[Token]) -> Variable:
    columns = tuple(dict.fromkeys(token.code for token in tokens if token.kind == "column"))
    code = " ".join(
        f"_{columns.index(token.code)}" if token.kind == "column" else token.code for token in tokens
    )
    name = "".join(SPACED.get(token.text, token.text) for token in tokens)
    name = re.sub(r"(\(|\[|, | = ) - ", r"\1-", name)  # a minus that follows no value is a sign
    if not columns:
        raise InputError(say("{name} names no column of the data. Put a column's name in it.", name=name))
    return Variable(columns[0] if code == "_0" else name, code, columns)


def grouped(tokens: Sequence[Token]) -> list[Item]:
    """Gather each column or whole function call into a Variable, and leave the signs between them."""
    items: list[Item] = []
    call: list[Token] = []
    for token in tokens:
        if call or token.kind == "function":
            call.append(token)
            texts = [part.text for part in call]
            if token.text == ")" and texts.count("(") == texts.count(")"):
                items.append(as_variable(call))
                call = []
        elif token.kind == "column":
            items.append(as_variable([token]))
        else:
            items.append(token.code if token.text in ("^", "−") else token.text)
    if call:
        raise InputError(say("The bracket after {function} is never closed. Add a ).", function=call[0].text))
    return items
