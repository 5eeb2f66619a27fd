"""Work out each variable of a formula on the training rows, and refuse all the faulty ones at once."""

from dataclasses import dataclass, field
from math import prod

import numpy as np
import pandas as pd

from ..errors import InputError, Mistake
from ..language.messages import say, sentences
from . import suspects
from .checks import MAX_CATEGORIES, check_size, listed
from .columns import Values, as_categories, holds_dates, holds_text, present
from .faults import Fault, refuse
from .formula import Formula, Variable
from .formula.transforms import Learnt, evaluate
from .gaps import Presence, complete, too_empty


@dataclass(frozen=True)
class Memory:
    """What the training rows showed, by which other rows are coded."""

    dated: set[str] = field(default_factory=set)  # the columns that held dates
    learnt: Learnt = field(default_factory=dict)


def screen(
    formula: Formula, frame: pd.DataFrame, memory: Memory, keep_gaps: bool
) -> tuple[Presence, dict[Variable, Values]]:
    """Which rows each column has, and each variable's values on the rows that it has itself."""
    has: dict[str, np.ndarray] = {}
    found: dict[Variable, Values] = {}
    faults: dict[Variable, Fault] = {}
    variables = [formula.target, *formula.variables]
    for variable in variables:
        try:
            has |= {name: present(frame, name) for name in variable.columns}
            columns = own_columns(variable, frame, has)
            memory.dated.update(column.name for column in columns if holds_dates(column))
            found[variable] = _values(variable, columns, memory.learnt)
            if fault := _suspicion(variable, found[variable], columns[0], variable.name in formula.dotted):
                faults[variable] = fault
        except Mistake as error:
            faults[variable] = Fault(variable, str(error))

    sound = {variable: values for variable, values in found.items() if variable not in faults}
    faults |= _emptiness(formula, sound, has, len(frame), keep_gaps)
    sound = {variable: values for variable, values in sound.items() if variable not in faults}
    needed = [variable for variable in sound if variable == formula.target or not keep_gaps]
    kept = complete(has, (name for variable in needed for name in variable.columns), len(frame))
    for variable, values in sound.items():
        try:
            used = kept[complete(has, variable.columns, len(frame))]
            check_finite(variable, values, own_columns(variable, frame, has), used, training=True)
            _check_categories(variable, values, used)
        except Mistake as error:
            faults[variable] = Fault(variable, str(error))
    if faults:
        refuse(formula, [faults[variable] for variable in variables if variable in faults])
    return has, found


def usable_rows(formula: Formula, has: Presence, n: int, keep_gaps: bool, target: bool = True) -> np.ndarray:
    """The complete rows. A tree learns from any with the target and a feature, and predicts for all."""
    if not keep_gaps:
        return complete(has, has, n)
    if not target:
        return np.ones(n, bool)
    has_target = complete(has, formula.target.columns, n)
    if not formula.variables:
        return has_target
    has_feature = np.logical_or.reduce([complete(has, variable.columns, n) for variable in formula.variables])
    return has_target & has_feature


def own_columns(variable: Variable, frame: pd.DataFrame, has: Presence) -> list[pd.Series]:
    """As in R, a transform sees all the values of its own columns, before other columns' gaps drop rows."""
    own = complete(has, variable.columns, len(frame))
    return [frame[name] if own.all() else frame[name][own] for name in variable.columns]


def _values(variable: Variable, columns: list[pd.Series], learnt: Learnt) -> Values:
    if not len(columns[0]):
        return np.empty(0)
    try:
        return evaluate(variable.name, variable.code, columns, learnt)
    except InputError as error:  # arithmetic on text is usually arithmetic on numbers that were read as text
        texts = filter(holds_text, columns)
        causes = (suspects.numbers_as_text(str(column.name), as_categories(column)) for column in texts)
        raise InputError(next(filter(None, causes), str(error))) from None


def _suspicion(variable: Variable, values: Values, column: pd.Series, dotted: bool) -> Fault | None:
    """Writing factor() or another function round a column vouches for it. So does naming an identifier."""
    name = variable.name
    if not variable.is_column or not len(values):
        return None
    if not isinstance(values, pd.Categorical):
        if dotted and values.dtype != bool and (identifier := suspects.number_identifier(name, values)):
            return Fault(variable, identifier, dotted=True)
        return None
    text = values.remove_unused_categories()
    identifier = suspects.text_identifier(name, text)
    as_text = suspects.numbers_as_text(name, text) if holds_text(column) else None
    few = not identifier and len(text.categories) <= MAX_CATEGORIES
    if dotted and identifier and (not as_text or suspects.is_code(name, text)):
        return Fault(variable, identifier)
    if sentence := as_text or suspects.two_spellings(name, text):
        return Fault(variable, sentence, categorical=few)
    return None


def _emptiness(
    formula: Formula, found: dict[Variable, Values], has: Presence, n: int, keep_gaps: bool
) -> dict[Variable, Fault]:
    """The variables whose gaps leave no more rows than a linear model of them has coefficients."""
    target = formula.target
    usable = complete(has, target.columns if target in found else (), n)
    if not usable.any():
        sentence = say("The target {name!r} has no value in any row. Choose another.", name=target.name)
        return {target: Fault(target, sentence)}
    terms = [term for term in formula.terms if all(variable in found for variable in term)]
    needed = 2 + sum(prod(_width(found[variable]) for variable in term) for term in terms)
    features = [variable for variable in found if variable != target]
    if keep_gaps and any((complete(has, variable.columns, n) & usable).any() for variable in features):
        return {}
    faults: dict[Variable, Fault] = {}
    in_features = {name: has[name] for variable in features for name in variable.columns}
    for name in too_empty(in_features, usable, needed):
        sentence = say(
            "Column {name!r} lacks {missing:,} of {n:,} values. A row with a gap is left out, "
            "so too few rows remain.",
            name=name,
            missing=(~has[name]).sum(),
            n=n,
        )
        faults |= {variable: Fault(variable, sentence) for variable in features if name in variable.columns}
    return faults


def _width(values: Values) -> int:
    """The columns of X that a variable takes."""
    if isinstance(values, pd.Categorical):
        return max(1, len(values.categories) - 1)
    return 1 if values.ndim == 1 else values.shape[1]


def _check_categories(variable: Variable, values: Values, used: np.ndarray) -> None:
    if isinstance(values, pd.Categorical) and len(values.categories) > MAX_CATEGORIES:
        distinct = len(np.unique(values.codes[used]))
        if distinct > MAX_CATEGORIES:
            raise InputError(
                say(
                    "{name!r} has {count:,} categories, which is over the limit of {limit:,}. "
                    "Group the rare ones.",
                    name=variable.name,
                    count=distinct,
                    limit=MAX_CATEGORIES,
                )
            )


def check_finite(
    variable: Variable, values: Values, columns: list[pd.Series], used: np.ndarray, training: bool = False
) -> None:
    """Refuse values that no method can work with, among those of the rows that are `used`."""
    if isinstance(values, pd.Categorical) or not used.any():
        return
    x = np.asarray(values if used.all() else values[used], float)
    size = np.maximum(x.max(), -x.min())
    if np.isfinite(size):
        check_size(variable.name, size if training else max(size, 1))  # new rows may all be near 0
        return
    bad, source = ~np.isfinite(x.reshape(len(x), -1)).all(axis=1), columns[-1]
    cause = say(
        "{name} is infinite or undefined in {n:,} of the rows, where {column!r} is {values}.",
        name=variable.name,
        n=bad.sum(),
        column=source.name,
        values=listed(source[used][bad].unique()),
    )
    if variable.is_column:
        remedy = say("Correct or drop those rows.")
    else:
        remedy = say("Drop those rows or change the transform: log needs values above 0, and log1p allows 0.")
    raise InputError(sentences(cause, remedy))
