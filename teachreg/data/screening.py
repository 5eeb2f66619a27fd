"""Work out each variable of a formula on the training rows, and refuse all the faulty ones at once."""

from math import prod

import numpy as np
import pandas as pd

from ..errors import InputError, Mistake
from . import suspects
from .checks import MAX_CATEGORIES, check_size, listed
from .columns import Values, as_categories, holds_dates, holds_text, present
from .faults import Fault, refuse
from .formula import Formula, Variable
from .formula.transforms import evaluate
from .gaps import Presence, complete, too_empty


def screen(
    formula: Formula, frame: pd.DataFrame, memory: dict, keep_gaps: bool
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
            memory |= {column.name: holds_dates(column) for column in columns}
            found[variable] = _values(variable, columns, memory)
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
    """The complete rows. A tree, like rpart, learns from any with the target and a feature, and predicts all."""
    if not keep_gaps:
        return complete(has, has, n)
    if not target:
        return np.ones(n, bool)
    any_feature = np.logical_or.reduce([complete(has, variable.columns, n) for variable in formula.variables])
    return complete(has, formula.target.columns, n) & (any_feature | (not formula.variables))


def own_columns(variable: Variable, frame: pd.DataFrame, has: Presence) -> list[pd.Series]:
    """As in R, a transform sees all the values of its own columns, before other columns' gaps drop rows."""
    own = complete(has, variable.columns, len(frame))
    return [frame[name] if own.all() else frame[name][own] for name in variable.columns]


def _values(variable: Variable, columns: list[pd.Series], memory: dict) -> Values:
    if not len(columns[0]):
        return np.empty(0)
    try:
        return evaluate(variable.name, variable.code, columns, memory)
    except InputError as error:  # arithmetic on text is usually arithmetic on numbers that were read as text
        causes = (suspects.numbers_as_text(str(c.name), as_categories(c)) for c in columns if holds_text(c))
        raise InputError(next(filter(None, causes), str(error))) from None


def _suspicion(variable: Variable, values: Values, column: pd.Series, dotted: bool) -> Fault | None:
    """Writing factor() or another function round a column vouches for it. So does naming an identifier."""
    name = variable.name
    if not variable.is_column or not len(values):
        return None
    if not isinstance(values, pd.Categorical):
        identifier = dotted and values.dtype != bool and suspects.number_identifier(name, values)
        return Fault(variable, identifier, dotted=True) if identifier else None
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
        return {target: Fault(target, f"The target {target.name!r} has no value in any row. Choose another.")}
    terms = [term for term in formula.terms if all(variable in found for variable in term)]
    needed = 2 + sum(prod(_width(found[variable]) for variable in term) for term in terms)
    features = [variable for variable in found if variable != target]
    if keep_gaps and any((complete(has, variable.columns, n) & usable).any() for variable in features):
        return {}
    faults: dict[Variable, Fault] = {}
    for name in too_empty({name: has[name] for v in features for name in v.columns}, usable, needed):
        sentence = (
            f"Column {name!r} lacks {(~has[name]).sum():,} of {n:,} values. A row with a gap is left out, "
            "so too few rows remain."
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
                f"{variable.name!r} has {distinct:,} categories, which is over the limit of "
                f"{MAX_CATEGORIES}. Group the rare ones."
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
        check_size(variable.name, size if training else max(size, 1))
        return
    bad, source = ~np.isfinite(x.reshape(len(x), -1)).all(axis=1), columns[-1]
    cause = (
        f"{variable.name} is infinite or undefined in {bad.sum():,} of the rows, where {source.name!r} is "
        f"{listed(source[used][bad].unique())}."
    )
    if variable.is_column:
        raise InputError(f"{cause} Correct or drop those rows.")
    raise InputError(
        f"{cause} Drop those rows or change the transform: log needs values above 0, and log1p allows 0."
    )
