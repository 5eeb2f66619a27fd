"""Expand the right side of a formula into terms: a * b is a + b + a:b, and '.' is all the other columns."""

from collections.abc import Iterator, Sequence

from ...errors import InputError
from ...language.messages import message, say
from ..checks import MAX_FEATURES, TOO_MANY_FEATURES, at_most
from ..columns import quoted
from .records import Term, Variable
from .tokens import Item

BETWEEN_TERMS = ("+", "-", "*", ":", "**", "(", ")", ".", "0", "1")
MAX_EXPANSION = 25 * MAX_FEATURES  # terms before repeats are merged; more would keep the refusal waiting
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
    if _most_terms(iter(items), len(others)) > MAX_EXPANSION:
        raise InputError(
            say(
                "The formula expands to more than the limit of {limit:,} terms. "
                "Name fewer columns or interactions.",
                limit=MAX_FEATURES,
            )
        )
    found = _multiplied_out(items, variables, others)
    _refuse_differences(items, others)
    if not found:
        raise InputError(say("The formula has neither an intercept nor a feature. Add a feature."))
    terms = tuple(term for term in found if term)
    at_most(len(terms), MAX_FEATURES, TOO_MANY_TERMS)
    return terms, () in found


def _in_order(items: Sequence[Item], others: Sequence[Variable]) -> list[Variable]:
    """The variables as they first appear, which is the order in which R writes those of an interaction."""
    variables: list[Variable] = []
    for item in items:
        if isinstance(item, Variable):
            variables.append(item)
        elif item == ".":
            variables += others
    return list(dict.fromkeys(variables))


def _multiplied_out(
    items: Sequence[Item], variables: Sequence[Variable], others: Sequence[Variable]
) -> list[Term]:
    """formulaic does the algebra, on the placeholders v0, v1, ... The intercept is the empty term."""
    import formulaic

    placeholders: dict[Item, str] = {variable: f"v{k}" for k, variable in enumerate(variables)}
    if "." in items:
        placeholders["."] = f"({' + '.join(placeholders[variable] for variable in others)})"
    text = " ".join(placeholders.get(item) or str(item) for item in items)
    try:
        expanded = list(formulaic.Formula(text))
    except formulaic.errors.FormulaicError:
        raise InputError(
            say(
                "The right side of the formula cannot be read. Join features with +, as in y ~ a + b, close "
                "every bracket, and put arithmetic inside I(), as in I(2 * a)."
            )
        ) from None
    terms = []
    for term in expanded:
        places = [int(factor.expr[1:]) for factor in term.factors if factor.expr.startswith("v")]
        terms.append(tuple(variables[k] for k in sorted(places)))
    return terms


def _most_terms(items: Iterator[Item], n_others: int) -> int:
    """An upper bound on the terms up to the closing bracket: a * b has (a + 1)(b + 1) − 1."""
    total, product, last = 0, 1, 0  # the finished sums, the product under way, and its latest factor
    while (item := next(items, ")")) != ")":
        if item in ("+", "-"):
            total += product * (last + 1) - 1
            product, last = 1, 0
        elif item in ("*", ":"):
            product *= last + 1
        elif item == "**":
            power = int(str(next(items)))
            last = min(last, 10**6) ** min(
                power, 20
            )  # either cap is far past the limit, and keeps this quick
        elif item == "(":
            last = _most_terms(items, n_others)
        elif item == ".":
            last = n_others
        else:
            last = 1
    return total + product * (last + 1) - 1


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
    for i, item in enumerate(items):
        if not (isinstance(item, Variable) and _at(items, i - 1) == "-"):
            continue
        alone = _at(items, i + 1) in ("", "+", "-")
        there = item in items[:i] or ("." in items[:i] and item in others)
        if alone and not there:
            raise InputError(
                say(
                    "In a formula, - removes a term, and {name} is not there to remove. "
                    "For a difference write I(a - {column}).",
                    name=item.name,
                    column=quoted(item.columns[0]),
                )
            )
