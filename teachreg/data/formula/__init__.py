"""Read an R formula into a target and terms.

Columns are first replaced by placeholders (_0, _1, ...), so a column's name is never read as code.
The signs + - : * ^ are then multiplied out as in R, and whatever R would silently misread is refused.
"""

from collections.abc import Sequence

from ...errors import InputError, InputTypeError
from ...language.messages import say
from .records import Formula, Term, Variable, term_name
from .terms import expand
from .tokens import as_variable, grouped, tokenize

__all__ = ["Formula", "Term", "Variable", "parse", "term_name"]


def parse(text: str, columns: Sequence[str]) -> Formula:
    if not isinstance(text, str):
        raise InputTypeError(
            say('The formula comes first and is text, as in linear_regression("y ~ x", data).')
        )
    tokens = tokenize(text, columns)
    tildes = [i for i, token in enumerate(tokens) if token.text == "~"]
    if len(tildes) != 1 or tildes[0] in (0, len(tokens) - 1):
        raise InputError(
            say('A formula reads "target ~ feature + feature", with one ~. Got {text!r}.', text=text)
        )
    target = as_variable(tokens[: tildes[0]])
    right = grouped(tokens[tildes[0] + 1 :])
    others = [Variable(name, "_0", (name,)) for name in columns if name not in target.columns]
    terms, intercept = expand(right, others)
    named = {name for item in right if isinstance(item, Variable) for name in item.columns}
    dotted = frozenset(columns) - named - set(target.columns)
    formula = Formula(text.strip(), target, terms, intercept, dotted)
    if set(target.columns) <= set(formula.columns):
        raise InputError(
            say(
                "The target {name!r} is also on the right of ~, so the model would be handed the answer. "
                "Remove it from the right side.",
                name=target.columns[0],
            )
        )
    return formula
