"""One message for all the columns that a formula cannot use, with a formula that works."""

from dataclasses import dataclass
from typing import NoReturn

from ..errors import InputError
from ..language.messages import say, series
from .formula import Formula, Term, Variable


@dataclass(frozen=True)
class Fault:
    variable: Variable
    sentence: str  # the cause, and how to repair the column
    categorical: bool = False  # factor() would take the column as it is
    dotted: bool = False  # naming the column in the formula would vouch for it


def refuse(formula: Formula, faults: list[Fault]) -> NoReturn:
    lines = list(dict.fromkeys(fault.sentence for fault in faults))
    if len(lines) > 1:
        lines = [say("Several columns cannot be used as they are."), *(f"- {line}" for line in lines)]
    if any(fault.categorical for fault in faults if fault.variable == formula.target):
        lines.append(
            say(
                "If the target's values are classes for a tree, write factor({target}).",
                target=formula.target.spelt,
            )
        )
    if in_features := [fault for fault in faults if fault.variable != formula.target]:
        lines += _formulas(formula, in_features)
    raise InputError("\n".join(lines))


def _formulas(formula: Formula, faults: list[Fault]) -> list[str]:
    """The formula without the faulty columns, and the one that takes some of them as categories."""
    gone: dict[Variable, Variable | None] = {fault.variable: None for fault in faults}
    factors = {fault.variable: _factor(fault.variable) for fault in faults if fault.categorical}
    lines = []
    if without := _rewritten(formula, gone):
        names = series((variable.name for variable in gone), len(gone))
        lines.append(
            say("To go on without {names}, use this formula: {formula}", names=names, formula=without)
        )
    if factors:
        names = series((variable.name for variable in factors), len(factors))
        lines.append(
            say(
                "To keep {names} as categories, use this formula: {formula}",
                names=names,
                formula=_rewritten(formula, gone | factors),
            )
        )
    if any(fault.dotted for fault in faults):
        lines.append(say("A column that only looks like an identifier is accepted if the formula names it."))
    return lines


def _factor(variable: Variable) -> Variable:
    return Variable(f"factor({variable.spelt})", "factor ( _0 )", variable.columns)


def _rewritten(formula: Formula, changes: dict[Variable, Variable | None]) -> str | None:
    """The formula with some variables replaced or (for None) left out; None if no feature remains."""
    terms: list[Term] = []
    for term in formula.terms:
        changed = tuple(new for variable in term if (new := changes.get(variable, variable)))
        if len(changed) == len(term) and changed not in terms:
            terms.append(changed)
    if not terms:
        return None
    in_interaction = any(len(term) > 1 and variable in changes for term in formula.terms for variable in term)
    has_dot = any(variable.name in formula.dotted for variable in formula.variables)
    if in_interaction or not has_dot:
        return formula.write(terms)
    added = [new for new in changes.values() if new and new not in formula.variables]
    return " ".join(
        [formula.text, *(f"- {old.spelt}" for old in changes), *(f"+ {new.spelt}" for new in added)]
    )
