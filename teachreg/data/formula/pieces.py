"""bs, ns and cut, which fit a column piece by piece. The training rows fix where the pieces meet."""

from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, InputTypeError
from ...language.messages import say
from ...language.numbers import num
from ...numerics.splines import CUBIC, Ends, b_splines, even_knots, natural_splines
from ..checks import MAX_CATEGORIES, MAX_CELLS, TOO_MANY_CELLS, at_most, listed, one_of, whole
from .operands import Operand, State, numbers

MAX_DF, MAX_DEGREE = 100, 10
WIDENED = 0.001  # R moves cut's outer breaks out by this share of the range, to take in the extreme rows
LABEL_DIGITS = range(3, 18)  # R starts from three, and adds more until the breaks differ


def bs(
    x: Operand,
    df: int | None = None,
    knots: Any = None,
    degree: int = CUBIC,
    intercept: bool = False,
    Boundary_knots: Any = None,
    *,
    state: State,
) -> np.ndarray:
    x, degree = numbers(x), whole("degree", degree, 1, MAX_DEGREE)
    first = 0 if one_of("intercept", intercept, (True, False)) else 1
    if not state:
        state["knots"] = _knots(x, df, knots, Boundary_knots, degree + 1 - first)
    inner, ends = state["knots"]
    return b_splines(x, inner, ends, degree)[:, first:]


def ns(
    x: Operand,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
    *,
    state: State,
) -> np.ndarray:
    x = numbers(x)
    fewest = 2 if one_of("intercept", intercept, (True, False)) else 1
    if not state:
        state["knots"] = _knots(x, df, knots, Boundary_knots, fewest)
    inner, ends = state["knots"]
    return natural_splines(x, inner, ends, intercept)


def _knots(x: np.ndarray, df: int | None, given: Any, boundary: Any, fewest: int) -> tuple[np.ndarray, Ends]:
    """The inner knots and the two ends. With no inner knot there are `fewest` columns, and each adds one."""
    ends = _ends(x, boundary)
    if given is None:
        count = 0 if df is None else whole("df", df, fewest, MAX_DF) - fewest
        knots = even_knots(x[(ends[0] <= x) & (x <= ends[1])], count)
        if np.isin(knots, ends).any():
            raise InputError(
                say(
                    "So many rows share the lowest or the highest value that a knot falls on it. "
                    "Use a smaller df, or place the knots yourself with knots = c(...)."
                )
            )
    else:
        knots = _places("knots", given)
        whole("df", len(knots) + fewest, fewest, MAX_DF)
        if not ((ends[0] < knots) & (knots < ends[1])).all():
            raise InputError(
                say(
                    "Each knot must lie between the ends, {low} and {high}. Move the knots, or set wider "
                    "ends with Boundary.knots = c(...).",
                    low=num(ends[0], 7),
                    high=num(ends[1], 7),
                )
            )
    at_most(len(x) * (len(knots) + fewest), MAX_CELLS, TOO_MANY_CELLS)
    return knots, ends


def _ends(x: np.ndarray, boundary: Any) -> Ends:
    if boundary is None:
        return _range(x)
    ends = _places("Boundary.knots", boundary)
    sound = len(ends) == 2 and np.isfinite(ends).all() and ends[0] < ends[1]
    if not (sound and ((ends[0] <= x) & (x <= ends[1])).any()):
        raise InputError(say("Give Boundary.knots two different numbers that have rows between them."))
    return ends[0], ends[1]


def _range(x: np.ndarray) -> Ends:
    if not np.isfinite(x).all():
        raise InputError(say("The column has infinite or undefined values. Correct or drop those rows."))
    if x.min() == x.max():
        raise InputError(say("The column is constant, so it has no pieces. Leave it out."))
    return x.min(), x.max()


def _places(name: str, given: Any) -> np.ndarray:
    places = given if isinstance(given, tuple) else (given,)
    if any(np.ndim(place) or isinstance(place, str) for place in places):
        raise InputTypeError(say("{name} takes numbers, as in {name} = c(10, 20).", name=name))
    return np.sort(np.array(places, float))


def cut(
    x: Operand, breaks: Any, *, include_lowest: bool = False, right: bool = True, state: State
) -> pd.Categorical:
    """Bands of equal width, or between the given breaks. Each holds its upper end, or else its lower."""
    x, given = numbers(x), _places("breaks", breaks)
    one_of("right", right, (True, False))
    one_of("include.lowest", include_lowest, (True, False))
    if not state:
        state["breaks"] = _even_breaks(x, given[0]) if len(given) == 1 else given
    edges = state["breaks"]
    if len(edges) < 2 or not (edges[:-1] < edges[1:]).all():
        raise InputError(say("The breaks must all differ. Give different numbers, as in c(0, 10, 20)."))
    band = edges[1:-1].searchsorted(x, "left" if right else "right")
    open_end = x == (edges[0] if right else edges[-1])
    outside = (x < edges[0]) | (x > edges[-1]) | (open_end & (not include_lowest))
    if len(given) == 1:  # the user chose no limits, so the outer bands go on for ever
        outside[:] = False
    if (outside := outside | np.isnan(x)).any():
        raise InputError(
            say(
                "No band holds {values}. Widen the breaks: the first can be -Inf and the last Inf.",
                values=listed(np.unique(x[outside])),
            )
        )
    if len(given) == 1:
        band = _nearest_with_rows(x, band, edges, state.setdefault("filled", np.unique(band)))
    return pd.Categorical.from_codes(band, _band_names(edges, right, include_lowest))


def _even_breaks(x: np.ndarray, count: float) -> np.ndarray:
    low, high = _range(x)
    edges = np.linspace(low, high, whole(say("The number of bands"), count, 2, MAX_CATEGORIES) + 1)
    edges[0] -= WIDENED * (high - low)
    edges[-1] += WIDENED * (high - low)
    return edges


def _nearest_with_rows(x: np.ndarray, band: np.ndarray, edges: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """A band that had no training row has no coefficient, so its neighbours share it at the middle."""
    middles = (edges[filled[:-1] + 1] + edges[filled[1:]]) / 2
    return np.where(np.isin(band, filled), band, filled[middles.searchsorted(x)])


def _band_names(edges: np.ndarray, right: bool, include_lowest: bool) -> list[str]:
    """As R writes them, such as (9,20.8] and (30, Inf]."""
    infinite = {np.inf: " Inf", -np.inf: "-Inf"}  # untranslated
    for digits in LABEL_DIGITS:
        texts = [infinite.get(edge, f"{edge:z.{digits}g}") for edge in edges]
        if len(set(texts)) == len(texts):
            break
    names, last = [], len(edges) - 2
    for k in range(last + 1):
        opening = "[" if not right or (include_lowest and k == 0) else "("
        closing = "]" if right or (include_lowest and k == last) else ")"
        names.append(f"{opening}{texts[k]},{texts[k + 1]}{closing}")
    return names
