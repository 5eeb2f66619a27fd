"""Code a frame's values as features: first the training rows, and later other rows in just the same way."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..language.messages import say, sentences
from .checks import listed, suggestion
from .columns import Values, as_categories, holds_dates, present
from .features import Feature
from .formula import Formula, Variable
from .formula.transforms import evaluate
from .gaps import Presence, complete, gaps_in, rows_used
from .screening import Memory, check_finite, own_columns, screen, usable_rows


class Coded(NamedTuple):
    kept: np.ndarray  # which of the frame's rows have the values that the method needs
    values: dict[Variable, list[Feature]]  # on those rows
    gaps: dict[str, int]  # how many of the other rows each column lacks


def code_training_rows(formula: Formula, frame: pd.DataFrame, memory: Memory, keep_gaps: bool) -> Coded:
    """What the rows show, such as scale()'s mean, is written to `memory`."""
    has, found = screen(formula, frame, memory, keep_gaps)
    kept = usable_rows(formula, has, len(frame), keep_gaps)
    values = {}
    for variable, own in found.items():
        filled = complete(has, variable.columns, len(frame))
        x = own if kept.all() else own[kept[filled]]
        if isinstance(x, pd.Categorical):
            # As in rpart, a tree can predict for a category that it met only in rows with no target.
            met: pd.Categorical = own if keep_gaps and variable != formula.target else x
            features = [_category(variable, x.set_categories(met.remove_unused_categories().categories))]
        elif x.dtype == bool:
            features = [_category(variable, _false_and_true(x))]
        else:
            features = _numeric(variable, x, frame)
        values[variable] = [_with_gaps(feature, filled[kept]) for feature in features]
    return Coded(kept, values, _gaps(formula, has, kept, keep_gaps))


def code_new_rows(
    formula: Formula,
    frame: pd.DataFrame,
    known: Mapping[Variable, list[Feature]],
    memory: Memory,
    keep_gaps: bool,
    with_target: bool,
) -> Coded:
    """`known` has the features of the training rows."""
    variables = [formula.target, *formula.variables] if with_target else formula.variables
    has = _check_columns([name for variable in variables for name in variable.columns], frame, memory)
    kept = usable_rows(formula, has, len(frame), keep_gaps, with_target)
    if with_target and not kept.any():
        raise InputError(
            say("test has {rows}. Give it complete rows.", rows=rows_used(0, len(frame), gaps_in(has)))
        )
    values = {}
    for variable in variables:
        columns, filled = own_columns(variable, frame, has), complete(has, variable.columns, len(frame))
        if variable.is_column and known[variable][0].levels:
            own = as_categories(columns[0].infer_objects())
        else:
            own = evaluate(variable.name, variable.code, columns, memory.learnt)
            check_finite(variable, own, columns, kept[filled])
        features = _coded_like(known[variable], variable, own if kept.all() else own[kept[filled]], frame)
        values[variable] = [_with_gaps(feature, filled[kept]) for feature in features]
    return Coded(kept, values, _gaps(formula, has, kept, keep_gaps))


def _gaps(formula: Formula, has: Presence, kept: np.ndarray, keep_gaps: bool) -> dict[str, int]:
    gaps = gaps_in({name: filled | kept for name, filled in has.items()})
    in_target = {name: n for name, n in gaps.items() if name in formula.target.columns}
    # Where gaps are kept, a feature's cost a row only together with all the others'.
    if keep_gaps and in_target and not (complete(has, formula.target.columns, len(kept)) & ~kept).any():
        return in_target
    return gaps


def _with_gaps(feature: Feature, filled: np.ndarray) -> Feature:
    if filled.all():
        return feature
    x = np.full(len(filled), np.nan)
    x[filled] = feature.x
    return replace(feature, x=x)


def _numeric(variable: Variable, values: np.ndarray, frame: pd.DataFrame) -> list[Feature]:
    x = np.asarray(values, float)
    if x.ndim > 1 and x.shape[1] > 1:
        return [Feature(f"{variable.name}{j}", column) for j, column in enumerate(x.T, 1)]
    dated = variable.is_column and holds_dates(frame[variable.name])
    zoned = dated and isinstance(frame[variable.name].dtype, pd.DatetimeTZDtype)
    return [Feature(variable.name, x.reshape(len(x)), dated=dated, zoned=zoned)]


def _false_and_true(x: np.ndarray) -> pd.Categorical:
    return pd.Categorical(x, categories=[False, True], ordered=True)


def _category(variable: Variable, x: pd.Categorical) -> Feature:
    return Feature(variable.name, x.codes.astype(float), tuple(x.categories.tolist()), bool(x.ordered))


def _coded_like(known: list[Feature], variable: Variable, x: Values, frame: pd.DataFrame) -> list[Feature]:
    if not len(x) or np.isnan(known[0].x).all():  # nothing to code, or nothing to code it by
        return [replace(feature, x=np.full(len(x), np.nan)) for feature in known]
    if isinstance(x, pd.Categorical):
        return [_category_like(known[0], x)]
    if x.dtype == bool and known[0].levels:
        return [_category_like(known[0], _false_and_true(x))]
    return _numeric(variable, x, frame)


def _category_like(known: Feature, x: pd.Categorical) -> Feature:
    """A level is recognised by its value or by its label, so that 4 and "4" are the same."""
    if not known.levels:
        raise InputError(
            say(
                "{name!r} was numeric in the training data, but here holds {values}.",
                name=known.name,
                values=listed(x.unique()),
            )
        )
    position = {level: k for k, level in enumerate(known.levels)}
    position |= {label: k for k, label in enumerate(known.labels)}
    positions = [position.get(level, position.get(str(level), -1)) for level in x.categories.tolist()]
    codes = np.array(positions, float)[x.codes]
    if (codes < 0).any():
        raise InputError(
            say(
                "{name!r} has the category {unseen}, which the model never saw, so it has no prediction for "
                "it. It knows {known}. Correct or drop those rows, or group the rare categories.",
                name=known.name,
                unseen=listed(x[codes < 0].unique()),
                known=listed(known.levels, 12),
            )
        )
    return replace(known, x=codes)


def _check_columns(names: list[str], frame: pd.DataFrame, memory: Memory) -> Presence:
    """New rows need these columns, with dates where the training rows had dates. Says which rows each has."""
    for name in names:
        if name not in frame:
            raise InputError(
                sentences(
                    say("The new data has no column {name!r}.", name=name), suggestion(name, frame.columns)
                )
            )
    has = {name: present(frame, name) for name in names}
    for name, filled in has.items():
        _check_dates(frame[name], filled, name in memory.dated)
    return has


def _check_dates(column: pd.Series, filled: np.ndarray, dated: bool) -> None:
    if not filled.any() or holds_dates(column) == dated:
        return
    examples = listed(map(str, column[filled][:2]))
    if dated:
        raise InputError(
            say(
                "{name!r} held dates in the training data, but here holds {examples}. "
                'Give it dates, as in pd.to_datetime("2024-03-15") after import pandas as pd.',
                name=column.name,
                examples=examples,
            )
        )
    raise InputError(
        say(
            "{name!r} held no dates in the training data, but here holds {examples}. "
            "Give it values of the same kind.",
            name=column.name,
            examples=examples,
        )
    )
