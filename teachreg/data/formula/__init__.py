"""Read an R formula into a target and terms.

Columns are first replaced by placeholders (_0, _1, ...), so a column's name is never read as code.
formulaic then does the algebra of + - : * ^, and whatever it would silently misread is refused.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, InputTypeError
from ...language.messages import message
from ..checks import MAX_FEATURES, at_most, suggestion
from ..columns import quoted
from .transforms import FUNCTIONS

TOKEN = re.compile(
    r"""(?P<ticked>`[^`]*`) | (?P<text>"[^"]*"|'[^']*') | (?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)
    | (?P<name>\.?[^\W\d][\w.]*) | \*\* | [<>=!]= | \S""",
    re.VERBOSE,
)
R_TO_PYTHON = {"^": "**", "&": " and ", "|": " or ", "!": " not ", "−": "-"}
CONSTANTS = {"TRUE": "True", "T": "True", "True": "True", "FALSE": "False", "F": "False", "False": "False"}
CONSTANTS["pi"] = "3.141592653589793"
BETWEEN_TERMS = ("+", "-", "*", ":", "**", "(", ")", ".", "0", "1")
TOO_MANY_FEATURES = message(
    "There are {count:,} features, which is over the limit of {limit:,}. Name fewer columns or interactions."
)


@dataclass(frozen=True)
class Variable:
    """One column, or one expression of columns such as log(weight)."""

    name: str
    code: str  # the expression in Python's syntax, where _k stands for columns[k]
    columns: tuple[str, ...]

    @property
    def is_column(self) -> bool:
        return self.code == "_0"

    @property
    def spelt(self) -> str:
        """As a formula needs it."""
        return quoted(self.name) if self.is_column else self.name


Term = tuple[Variable, ...]  # a main effect has one variable, an interaction several


def term_name(term: Term) -> str:
    return ":".join(variable.name for variable in term)


@dataclass(frozen=True)
class Formula:
    text: str
    target: Variable
    terms: tuple[Term, ...]
    intercept: bool
    dotted: frozenset[str]  # the columns that only '.' brought in

    @property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def columns(self) -> list[str]:
        """The columns that a prediction needs."""
        return list(dict.fromkeys(name for variable in self.variables for name in variable.columns))

    def write(self, terms: Sequence[Term]) -> str:
        """The text of this formula with other terms."""
        right = " + ".join(":".join(variable.spelt for variable in term) for term in terms)
        return (
            f"{self.target.spelt} ~ {right or 1}" if self.intercept else f"{self.target.spelt} ~ 0 + {right}"
        )


@dataclass(frozen=True)
class Token:
    kind: str  # column, function, value or symbol
    text: str  # as R would print it
    code: str  # a column's name, or Python for anything else


def parse(text: str, columns: Sequence[str]) -> Formula:
    if not isinstance(text, str):
        raise InputTypeError('The formula comes first and is text, as in linear_regression("y ~ x", data).')
    tokens = _tokens(text, columns)
    tildes = [i for i, token in enumerate(tokens) if token.text == "~"]
    if len(tildes) != 1 or tildes[0] in (0, len(tokens) - 1):
        raise InputError(f'A formula reads "target ~ feature + feature", with one ~. Got {text!r}.')
    target = _variable(tokens[: tildes[0]])
    right = _grouped(tokens[tildes[0] + 1 :])
    rest = [Variable(name, "_0", (name,)) for name in columns if name not in target.columns]
    terms, intercept = _expand(right, rest)
    named = {name for item in right if isinstance(item, Variable) for name in item.columns}
    formula = Formula(text.strip(), target, terms, intercept, frozenset(columns) - named - {*target.columns})
    if set(target.columns) <= set(formula.columns):
        raise InputError(
            f"The target {target.columns[0]!r} is also on the right of ~, so the model would be handed "
            "the answer. Remove it from the right side."
        )
    return formula


def _refuse_bare_names(text: str, columns: Sequence[str]) -> None:
    """Names such as CFC-11 and 2021 would be read as arithmetic, or as numbers."""
    odd = [name for name in columns if name in text and quoted(name) != name and name == name.strip()]
    names = "|".join(re.escape(name) for name in sorted(odd, key=len, reverse=True) if re.search(r"\w", name))
    found: list[str] = []

    def ticked(match: re.Match[str]) -> str:
        name, before = match["name"], text[: match.start()]
        in_call = before.count("(") > before.count(")") or before.rstrip().endswith(("^", "**"))
        right_side = "~" in before
        # The 1 of "- 1" and the 2 of x^2 mean themselves, even where a column has that name.
        if not name or (name in ("0", "1") and right_side) or (name.isdigit() and len(name) < 3 and in_call):
            return match[0]
        found.append(name)
        return f"`{name}`"

    fixed = (
        re.sub(rf"`[^`]*`|\"[^\"]*\"|(?<![\w.])(?P<name>{names})(?![\w.])", ticked, text) if names else text
    )
    if found:
        number = next((name for name in found if name.isdigit()), None)
        aside = f"If you mean the number {number} and not the column, write {number}.0. " if number else ""
        raise InputError(
            f"A column name that has spaces or signs, or starts with a digit, needs backticks. {aside}"
            f"Use this formula: {fixed}"
        )


def _tokens(text: str, columns: Sequence[str]) -> list[Token]:
    _refuse_bare_names(text, columns)
    outside_quotes = re.sub(r"`[^`]*`|\"[^\"]*\"", "``", text)
    if prefixed := re.search(r"\w+(\$|\[)", outside_quotes):
        raise InputError(f"Name each column alone, as in y ~ x, with no {prefixed[0]} before it.")
    known, tokens = set(columns), []
    for match in TOKEN.finditer(text):
        word, after = match[0], unicodedata.normalize("NFKC", text[match.end() :]).lstrip()
        plain = unicodedata.normalize("NFKC", word).replace("〜", "~")  # full-width ～ ＋ （ ）
        if match["name"] and after.startswith("("):
            function = word.removeprefix("np.")
            if function == "c":
                raise InputError('Formulas have no c(). To choose a baseline, write relevel(factor(x), "b").')
            if function not in FUNCTIONS:
                raise InputError(f"Formulas have no function {word!r}. {suggestion(function, FUNCTIONS)}")
            tokens.append(Token("function", word, function.replace(".", "_")))
        elif match["name"] and re.match("=[^=]", after) and any(t.kind == "function" for t in tokens):
            tokens.append(Token("value", word, word))  # an argument's name, as in raw = TRUE
        elif match["name"] and word in CONSTANTS and word not in known:
            tokens.append(Token("value", word, CONSTANTS[word]))
        elif match["name"] or match["ticked"]:
            name = word.strip("`")
            if name not in known and name[:-1] in known and name[-1] in "²³":
                raise InputError(f"Write a power as I({name[:-1]}^{unicodedata.digit(name[-1])}).")
            if name not in known:
                raise InputError(f"The data has no column {name!r}. {suggestion(name, columns)}")
            tokens.append(Token("column", quoted(name), name))
        elif match["text"]:
            tokens.append(Token("value", word, repr(word[1:-1])))
        else:
            tokens.append(
                Token("value" if match["number"] else "symbol", plain, R_TO_PYTHON.get(plain, plain))
            )
    return tokens


def _variable(tokens: list[Token]) -> Variable:
    columns = tuple(dict.fromkeys(token.code for token in tokens if token.kind == "column"))
    code = " ".join(f"_{columns.index(t.code)}" if t.kind == "column" else t.code for t in tokens)
    spaced = {",": ", "} | {sign: f" {sign} " for sign in [*"+-*<>=&|", "==", "!=", "<=", ">="]}
    name = "".join(spaced.get(token.text, token.text) for token in tokens).replace("( - ", "(-")
    if not columns:
        raise InputError(f"{name} names no column of the data. Put a column's name in it.")
    return Variable(columns[0] if code == "_0" else name, code, columns)


def _grouped(tokens: list[Token]) -> list[Variable | str]:
    """Gather each column or whole function call into a Variable, and leave the operators between them."""
    items: list[Variable | str] = []
    call: list[Token] = []
    for token in tokens:
        if call or token.kind == "function":
            call.append(token)
            texts = [part.text for part in call]
            if token.text == ")" and texts.count("(") == texts.count(")"):
                items.append(_variable(call))
                call = []
        else:
            sign = token.code if token.text in ("^", "−") else token.text
            items.append(_variable([token]) if token.kind == "column" else sign)
    if call:
        raise InputError(f"The bracket after {call[0].text} is never closed. Add a ).")
    return items


def _expand(items: list[Variable | str], rest: list[Variable]) -> tuple[tuple[Term, ...], bool]:
    import formulaic

    _refuse_arithmetic(items)
    if "." in items and not rest:
        raise InputError("'.' stands for the other columns, and the data has only the target. Add a feature.")
    # R writes an interaction's variables in the order in which they first appear.
    seen = [v for item in items for v in (rest if item == "." else [item]) if isinstance(v, Variable)]
    keys = {variable: f"v{i}" for i, variable in enumerate(dict.fromkeys(seen))}
    variables = list(keys)
    at_most(len(keys), MAX_FEATURES, TOO_MANY_FEATURES)
    if _most_terms(iter(items), len(rest)) > 25 * MAX_FEATURES:  # expanding it would take too long
        raise InputError(
            f"The formula expands to more than the limit of {MAX_FEATURES:,} terms. Name fewer columns or interactions."
        )

    def algebra(part: Sequence[Variable | str]) -> list[Any]:
        dot = f"({' + '.join(keys[v] for v in rest)})" if "." in part else ""
        text = " ".join(keys[i] if isinstance(i, Variable) else dot if i == "." else i for i in part)
        try:
            return list(formulaic.Formula(text))
        except formulaic.errors.FormulaicError:
            raise InputError(
                "The right side of the formula cannot be read. Join features with +, as in y ~ a + b, close "
                "every bracket, and put arithmetic inside I(), as in I(2 * a)."
            ) from None

    found = algebra(items)
    for i, item in enumerate(items[:-1]):
        removed, following = items[i + 1], items[i + 2 : i + 3]
        alone = item == "-" and following in ([], ["+"], ["-"])
        there = removed in items[:i] or ("." in items[:i] and removed in rest)
        if alone and isinstance(removed, Variable) and not there:
            raise InputError(
                f"In a formula, - removes a term, and {removed.name} is not there to remove. "
                f"For a difference write I(a - {quoted(removed.columns[0])})."
            )
    numbers = [sorted(int(f.expr[1:]) for f in term.factors if f.expr[0] == "v") for term in found]
    terms = tuple(tuple(variables[k] for k in term) for term in numbers if term)
    if not found:
        raise InputError("The formula has neither an intercept nor a feature. Add a feature.")
    at_most(
        len(terms),
        MAX_FEATURES,
        message(
            "There are {count:,} terms, which is over the limit of {limit:,}. Name fewer columns or interactions."
        ),
    )
    return terms, [] in numbers


def _most_terms(items: Iterator[Variable | str], dot: int) -> int:
    """An upper bound on the terms up to the closing bracket: a * b has (a + 1)(b + 1) − 1."""
    total, product, last = 0, 1, 0
    while (item := next(items, ")")) != ")":
        if item in ("+", "-"):
            total, product, last = total + product * (last + 1) - 1, 1, 0
        elif item in ("*", ":"):
            product *= last + 1
        elif item == "**":
            last = min(last, 10**6) ** min(20, int(str(next(items))))
        else:
            last = _most_terms(items, dot) if item == "(" else dot if item == "." else 1
    return total + product * (last + 1) - 1


def _refuse_arithmetic(items: list[Variable | str]) -> None:
    """Outside I(), signs combine terms. Refuse the cases where a student surely meant arithmetic."""
    for i, item in enumerate(items):
        before, after = (items[k] if 0 <= k < len(items) else "" for k in (i - 1, i + 1))
        inner = items[i - 2] if before == ")" and i > 2 and items[i - 3] == "(" else before
        if item == "**" and (isinstance(inner, Variable) or not str(after).isdigit()):
            name = inner.spelt if isinstance(inner, Variable) else "x"
            power = after if isinstance(after, str) and after[:1].isdigit() else 2
            raise InputError(f"In a formula, a bare ^ or ** is not a power. Write I({name}^{power}).")
        if item in ("*", ":") and isinstance(before, Variable) and before == after:
            raise InputError(f"In a formula, x{item}x is just x. For a square write I({before.spelt}^2).")
        if item == "/":
            raise InputError("In a formula, / does not divide. Write I(a / b), or a + a:b for R's nesting.")
        if isinstance(item, str) and item not in BETWEEN_TERMS and before != "**":
            raise InputError(
                f"{item} cannot stand between the terms of a formula. Join features with +, put "
                "backticks around odd names, and put arithmetic inside I(), as in I(2 * x)."
            )
