"""What a formula is once it has been read: a target, and terms that are made of variables."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..columns import quoted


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
        if self.intercept:
            return f"{self.target.spelt} ~ {right or 1}"
        return f"{self.target.spelt} ~ 0 + {right}"
