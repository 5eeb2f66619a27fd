"""anova: the F test of whether a larger linear model fits better than luck would, as R's anova()."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..data import checks
from ..data.libraries import library
from ..errors import InputError, InputTypeError
from ..language.messages import say
from ..numerics.factoring import factor, independent, rotate_to_triangle
from .linear import LinearModel
from .result import denoise
from .threads import one_thread


def anova(*models: LinearModel) -> pd.DataFrame:
    """Test each fit of `linear_regression` against the one before: a row a model, with df, sse, f and p.

    Given one fit, it starts from no terms, and adds them one at a time.
    """
    fits = [_linear(model) for model in models or [None]]
    for before, after in pairwise(fits):
        _check_same_rows(before, after)
        _check_nested(*sorted([before, after], key=lambda fit: -fit.df))
    if len(fits) == 1:
        table = _term_by_term(fits[0])
    else:
        table = pd.DataFrame([(fit.formula, fit.df, fit.sse) for fit in fits], columns=["model", "df", "sse"])
    # F is the fall in SSE for each coefficient added, against the noise that the largest model leaves.
    largest = min(fits, key=lambda fit: fit.df)
    added = table.df.diff().abs().replace(0, np.nan)
    f = denoise(table.sse.diff().abs(), table.sse.shift()) / added / largest.variance
    return table.assign(f=f, p=library("scipy.special").fdtrc(added, largest.df, f)).set_index("model")


def _linear(given: object) -> LinearModel:
    model = getattr(given, "model", given)  # as of stepwise
    if not isinstance(model, LinearModel):
        raise InputTypeError(
            say(
                "anova compares fitted linear models, not {value}. Write {example}.",
                value=checks.shown(given),
                example='anova(linear_regression("y ~ x", data), linear_regression("y ~ x + z", data))',
            )
        )
    return model


def _check_same_rows(one: LinearModel, other: LinearModel) -> None:
    if one.n != other.n:
        raise InputError(
            say(
                "One model was fitted to {rows} and another to {other_rows}, so their errors cannot be "
                "compared. Fit both to the same rows, as with data.dropna().",
                rows=one.design.rows_used,
                other_rows=other.design.rows_used,
            )
        )
    if not np.array_equal(one.design.y, other.design.y):
        raise InputError(
            say(
                "The targets of {formula} and {other} differ, so their errors cannot be compared. "
                "Fit both to the same target, on the same rows in the same order.",
                formula=one.formula,
                other=other.formula,
            )
        )


@one_thread
def _check_nested(small: LinearModel, big: LinearModel) -> None:
    """The small model's columns must add nothing to the big one's, however they are written."""
    blocks = zip(big.design.blocks(), small.design.blocks(), strict=True)
    both = factor(
        (np.column_stack([X, Z, big.design.y[rows]]) for (rows, X), (_, Z) in blocks), big.factor.intercept
    )
    if len(independent(both.R, both.features)) > len(big.fit.scaled.kept):
        raise InputError(
            say(
                "{small} is not a special case of {big}, so the F test does not apply. Put all of the "
                "smaller model's terms in the larger, or compare the two fits' aic.",
                small=small.formula,
                big=big.formula,
            )
        )


def _term_by_term(model: LinearModel) -> pd.DataFrame:
    """In the triangle of QR, each column's entry of Qᵀy, squared, is the SSE that it removes in its turn."""
    design, kept = model.design, model.fit.scaled.kept
    term_of = dict(zip(model.factor.features, (column.term for column in design.columns()), strict=True))
    terms = np.array([term_of[j] for j in kept], int)
    removed = rotate_to_triangle(model.factor.R, kept)[1][:-1, -1] ** 2
    names = [design.formula.write([]).removesuffix(" + "), *(f"+ {name}" for name in design.term_names)]
    rows = [
        (name, model.df + int((terms >= k).sum()), model.sse + removed[terms >= k].sum())
        for k, name in enumerate(names)
    ]
    return pd.DataFrame(rows, columns=["model", "df", "sse"])
