"""The algebra of + - : * and ^ between a formula's variables, with the results and the order of R's terms().

From the loosest sign to the tightest, each method reads one rule:

    sum         = product, joined by + or -
    product     = interaction, joined by *      a * b is a + b + a:b
    interaction = power, joined by :            (a + b):c is a:c + b:c
    power       = operand, or operand ^ n       (a + b)^2 is (a + b):(a + b)
    operand     = a variable, '.', or a sum in brackets
"""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ...errors import InputError
from ...language.messages import say
from ..checks import MAX_FEATURES
from .records import Variable
from .tokens import Item

MAX_EXPANSION = 25 * MAX_FEATURES  # terms before repeats are merged; more would keep the refusal waiting

Product: TypeAlias = frozenset[Variable]  # b:a and a:b:a are both a:b
Products: TypeAlias = dict[Product, None]  # a set that keeps its order


def multiplied_out(items: Sequence[Item], others: Sequence[Variable]) -> tuple[list[Product], bool]:
    """The terms, main effects first, and whether there is an intercept. '.' stands for `others`."""
    reader = _Reader(items, others)
    terms = reader.sum()
    if reader.items:
        raise _unreadable()
    return sorted(terms, key=len), reader.intercept


class _Reader:
    def __init__(self, items: Sequence[Item], others: Sequence[Variable]) -> None:
        self.items, self.others = deque(items), others
        self.intercept = True  # 0 and 1 are not terms: the last of them decides this
        self.adding = True  # false on the right of a minus, where 0 and 1 change places

    def take(self, *signs: str) -> Item | None:
        """Pass the next item if it is one of these."""
        return self.items.popleft() if self.items and self.items[0] in signs else None

    def sum(self) -> Products:
        terms: Products = {}
        sign = self.take("-") or "+"
        while sign:
            if sign == "+":
                terms |= self.product()
                _limit(len(terms))
            else:
                for term in self.negated():
                    terms.pop(term, None)
            sign = self.take("+", "-") or ""
        return terms

    def negated(self) -> Products:
        self.adding = not self.adding
        terms = self.product()
        self.adding = not self.adding
        return terms

    def product(self) -> Products:
        terms = self.interaction()
        while self.take("*"):
            right = self.interaction()
            terms = terms | right | _pairs(terms, right)
        return terms

    def interaction(self) -> Products:
        terms = self.power()
        while self.take(":"):
            terms = _pairs(terms, self.power())
        return terms

    def power(self) -> Products:
        terms = base = self.operand()
        if self.take("**"):
            exponent = int(str(self.items.popleft()))
            if not exponent:
                raise _unreadable()
            for _ in range(min(exponent - 1, len(base))):  # past that, nothing changes
                terms = _pairs(base, terms)
        return terms

    def operand(self) -> Products:
        item = self.items.popleft() if self.items else None
        if isinstance(item, Variable):
            return _main_effects([item])
        if item == ".":
            return _main_effects(self.others)
        if item in ("0", "1"):
            self.intercept = (item == "1") == self.adding
            return {}
        if item == "+":
            return self.operand()
        # R reads a + -1 as a - 1, but passes over the -b of a + -b in silence.
        if item == "-" and not self.negated():
            return {}
        if item == "(":
            terms = self.sum()
            if self.take(")"):
                return terms
        raise _unreadable()


def _main_effects(variables: Iterable[Variable]) -> Products:
    return dict.fromkeys(frozenset([variable]) for variable in variables)


def _pairs(left: Products, right: Products) -> Products:
    if not (left and right):  # as in 1 * a, where R drops a in silence
        raise _unreadable()
    _limit(len(left) * len(right))
    return dict.fromkeys(one | other for one in left for other in right)


def _limit(count: int) -> None:
    if count > MAX_EXPANSION:
        raise InputError(
            say(
                "The formula expands to more than the limit of {limit:,} terms. "
                "Name fewer columns or interactions.",
                limit=MAX_FEATURES,
            )
        )


def _unreadable() -> InputError:
    return InputError(
        say(
            "The right side of the formula cannot be read. Join features with +, as in y ~ a + b, close "
            "every bracket, and put arithmetic inside I(), as in I(2 * a)."
        )
    )
