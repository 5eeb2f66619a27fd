"""Check a request for ever more flexible models: the column to bend, the levels, and the truth."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data import checks
from ..data.design import Design
from ..data.formula import Variable
from ..data.options import Inputs
from ..errors import InputError, InputTypeError
from ..language.messages import commas, say, sentences
from ..numerics.splines import even_knots
from . import slices
from .flexible import Kind
from .folds import FoldsOption

USUAL_LEVELS = {"polynomial": 10, "spline": 10, "tree": 8}
MAX_LEVELS = 20
ROWS_A_COEFFICIENT = 2  # with fewer, a fold or a resample has too few different rows to fix the curve


@dataclass(frozen=True, eq=False)
class FlexibilityOptions(Inputs):
    model: Kind = "polynomial"
    _: KW_ONLY
    up_to: int | None = None
    feature: str | None = None
    truth: Callable[..., Any] | None = None
    noise: float | None = None
    folds: FoldsOption = 10
    seed: int = 0


def variable_to_bend(design: Design, feature: str | None) -> Variable:
    """A number that is made from one column, which no other variable uses."""
    variables = design.formula.variables
    uses = [name for variable in variables for name in variable.columns]
    able = {
        variable.columns[0]: variable
        for variable in variables
        for first, *others in [design.values[variable]]
        if len(variable.columns) == uses.count(variable.columns[0]) == 1
        and not (others or first.levels)
        and slices.is_continuous(design, variable.columns[0])
        and len(np.unique(first.x)) > 2
    }
    if not (able and design.formula.intercept):
        raise InputError(
            say(
                "BiasVariance adds the bends itself, so it needs an intercept and a numeric feature with "
                "three values or more. Name that feature once, with no poly, spline or power, as in y ~ x."
            )
        )
    if feature is None:
        return able[slices.most_related(design, able)]
    return able[checks.one_of("feature", feature, able)]


def top_level(design: Design, variable: Variable, options: FlexibilityOptions) -> int:
    wanted = None if options.up_to is None else checks.whole("up_to", options.up_to, 2, MAX_LEVELS)
    most = MAX_LEVELS if options.model == "tree" else _most_levels(design, variable, options.model)
    if most < 2:
        raise InputError(
            say(
                "The {rows} are too few, or too alike in {feature}, to bend a curve with these features. "
                'Use more rows, fewer features, or model="tree".',
                rows=design.rows_used,
                feature=variable.name,
            )
        )
    if wanted and wanted > most:
        raise InputError(
            say(
                "These rows and their values of {feature} are too few for so many bends. Use up_to={most}.",
                feature=variable.name,
                most=most,
            )
        )
    return wanted or min(USUAL_LEVELS[options.model], most)


def _most_levels(design: Design, variable: Variable, kind: Kind) -> int:
    (feature,) = design.values[variable]
    a_level = sum(any(part.feature is feature for part in column.parts) for column in design.columns())
    by_rows = (design.n // ROWS_A_COEFFICIENT - (len(design.names) - a_level)) // a_level
    most = min(MAX_LEVELS, by_rows, len(np.unique(feature.x)) - 1)
    if kind == "spline":
        ends = feature.x.min(), feature.x.max()
        return next(
            (df - 1 for df in range(2, most + 1) if np.isin(even_knots(feature.x, df - 1), ends).any()), most
        )
    return most


def with_more_rows(design: Design, more: Design) -> Design:
    """The features of both, one after the other. It has no target."""
    values = {
        variable: [
            replace(a, x=np.append(a.x, b.x)) for a, b in zip(design.values[variable], features, strict=True)
        ]
        for variable, features in more.values.items()
    }
    n = design.n + more.n
    return replace(design, index=pd.RangeIndex(n), kept=np.ones(n, bool), values=values, originals={})


def true_values(truth: Any, columns: dict[str, pd.Series]) -> np.ndarray:
    """What the user's function gives for these rows."""
    remedy = say(
        "truth must be a function that takes an array for each of these columns, in order, and gives a "
        "finite number for each row: {columns}. For one column, an example is truth=lambda x: np.sin(x).",
        columns=commas(columns),
    )
    if not callable(truth):
        raise InputTypeError(remedy)
    n = len(next(iter(columns.values())))
    try:
        with np.errstate(all="ignore"):
            given = truth(*(column.to_numpy(copy=True) for column in columns.values()))
        values = np.broadcast_to(np.asarray(given, float), n)
    except (TypeError, ValueError) as error:
        raise InputError(sentences(remedy, say("Python says: {error}", error=repr(str(error))))) from error
    if not np.isfinite(values).all():
        raise InputError(remedy)
    checks.check_size("truth", np.abs(values).max())
    return values
