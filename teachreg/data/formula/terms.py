"""Expand the right side of a formula into terms: a * b is a + b + a:b, and '.' is all the other columns."""

from collections.abc import Sequence

from ...errors import InputError
from ...language.messages import message, say
from ..checks import MAX_FEATURES, TOO_MANY_FEATURES, at_most
from ..columns import quoted
from .algebra import multiplied_out
from .records import Term, Variable
from .tokens import Item

BETWEEN_TERMS = ("+", "-", "*", ":", "**", "(", ")", ".", "0", "1")
TOO_MANY_TERMS = message(
    "There are {count:,} terms, which is over the limit of {limit:,}. Name fewer columns or interactions."
)


def expand(items: Sequence[Item], others: Sequence[Variable]) -> tuple[tuple[Term, ...], bool]:
    """The terms, and whether there is an intercept. '.' stands for `others`."""
    _refuse_arithmetic(items)
    if "." in items and not others:
        raise InputError(
            say("'.' stands for the other columns, and the data has only the target. Add a feature.")
        )
    variables = _in_order(items, others)
    at_most(len(variables), MAX_FEATURES, TOO_MANY_FEATURES)
    _refuse_differences(items, others)
    products, intercept = multiplied_out(items, others)
    if not (products or intercept):
        raise InputError(say("The formula has neither an intercept nor a feature. Add a feature."))
    at_most(len(products), MAX_FEATURES, TOO_MANY_TERMS)
    place = {variable: k for k, variable in enumerate(variables)}
    return tuple(tuple(sorted(product, key=place.__getitem__)) for product in products), intercept


def _in_order(items: Sequence[Item], others: Sequence[Variable]) -> list[Variable]:
    """The variables as they first appear, which is the order in which R writes those of an interaction."""
    variables: list[Variable] = []
    for item in items:
        if isinstance(item, Variable):
            variables.append(item)
        elif item == ".":
            variables += others
    return list(dict.fromkeys(variables))


def _at(items: Sequence[Item], i: int) -> Item:
    """The item in place i, or "" beyond either end."""
    return items[i] if 0 <= i < len(items) else ""


def _refuse_arithmetic(items: Sequence[Item]) -> None:
    """Outside I(), signs combine terms. Refuse the cases where a student surely meant arithmetic."""
    for i, item in enumerate(items):
        before, after = _at(items, i - 1), _at(items, i + 1)
        if item == "**":
            in_brackets = before == ")" and _at(items, i - 3) == "("  # as in (x)^2
            _refuse_power(items[i - 2] if in_brackets else before, after)
        if item in ("*", ":") and isinstance(before, Variable) and before == after:
            raise InputError(
                say(
                    "In a formula, x{sign}x is just x. For a square write I({name}^2).",
                    sign=item,
                    name=before.spelt,
                )
            )
        if item == "/":
            raise InputError(
                say("In a formula, / does not divide. Write I(a / b), or a + a:b for R's nesting.")
            )
        if isinstance(item, str) and item not in BETWEEN_TERMS and before != "**":
            raise InputError(
                say(
                    "{sign} cannot stand between the terms of a formula. Join features with +, put "
                    "backticks around odd names, and put arithmetic inside I(), as in I(2 * x).",
                    sign=item,
                )
            )


def _refuse_power(base: Item, power: Item) -> None:
    """(a + b)^2 asks for interactions, but x^2 and .^0.5 can only be meant as arithmetic."""
    if isinstance(base, Variable) or not str(power).isdigit():
        is_number = isinstance(power, str) and power[:1].isdigit()
        raise InputError(
            say(
                "In a formula, a bare ^ or ** is not a power. Write I({name}^{power}).",
                name=base.spelt if isinstance(base, Variable) else "x",
                power=power if is_number else 2,
            )
        )


def _refuse_differences(items: Sequence[Item], others: Sequence[Variable]) -> None:
    """R takes a - b as a alone, in silence, when b is no term of the formula."""
    earlier: set[Item] = set()
    for i, item in enumerate(items):
        removed = _at(items, i - 1) == "-" and _at(items, i + 1) in ("", "+", "-")
        if isinstance(item, Variable) and removed and item not in earlier:
            raise InputError(
                say(
                    "In a formula, - removes a term, and {name} is not there to remove. "
                    "For a difference write I(a - {column}).",
                    name=item.name,
                    column=quoted(item.columns[0]),
                )
            )
        earlier.update(others if item == "." else [item])
