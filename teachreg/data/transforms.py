"""Work out an expression such as log(weight) or I(x^2), with R's functions and without eval."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .checks import listed, whole
from .columns import Values, as_categories, values_of


def _numbers(values: Any) -> np.ndarray:
    if isinstance(values, pd.Categorical | str):
        raise TypeError("it does arithmetic on text")
    return np.asarray(values, float)


def _maths(function: Callable[..., Any], arguments: int = 1) -> Callable[..., Any]:
    def apply(*values: Any) -> Any:
        if len(values) != arguments:
            raise TypeError(f"{function.__name__} takes {arguments} argument(s)")
        return function(*map(_numbers, values))

    return apply


def _poly(x: Any, degree: int = 1, raw: bool = False, *, state: dict) -> np.ndarray:
    from formulaic.transforms import poly

    degree = whole("The degree", degree, 1, 25)
    if not state and not raw and len(np.unique(x)) <= degree:
        raise ValueError("the degree must be less than the number of different values")
    return np.asarray(poly(_numbers(x), degree, raw=raw, _state=state))


def _relevel(x: Any, ref: Any) -> pd.Categorical:
    x = as_categories(x)
    if ref not in x.categories:
        raise ValueError(f"{ref!r} is not one of {listed(x.categories)}")
    return x.reorder_categories([ref, *x.categories.drop(ref)], ordered=False)


def _kept(statistic: Callable[[np.ndarray], float]) -> Callable[..., float]:
    """A statistic of the training rows, which later predictions reuse."""
    return lambda x, *, state: (
        state[statistic] if statistic in state else state.setdefault(statistic, statistic(_numbers(x)))
    )


_mean, _sd = _kept(np.mean), _kept(lambda x: x.std(ddof=1))
REMEMBERING: dict[str, Callable[..., Any]] = {
    "poly": _poly,
    "mean": _mean,
    "sd": _sd,
    "scale": lambda x, *, state: (_numbers(x) - _mean(x, state=state)) / _sd(x, state=state),
}
CATEGORICAL = dict.fromkeys(["factor", "as.factor", "C"], as_categories)
ELEMENTWISE = ["exp", "sqrt", "abs", "log2", "log10", "log1p", "sin", "cos", "tan", "floor"]
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "log": lambda x, base=np.e: np.log(_numbers(x)) / np.log(base),
    "pmin": _maths(np.minimum, 2),
    "pmax": _maths(np.maximum, 2),
    "relevel": _relevel,
    **{name: _maths(getattr(np, name)) for name in ELEMENTWISE},
    **CATEGORICAL,
    **REMEMBERING,
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _maths(np.add, 2),
    ast.Sub: _maths(np.subtract, 2),
    ast.Mult: _maths(np.multiply, 2),
    ast.Div: _maths(np.divide, 2),
    ast.Pow: _maths(np.power, 2),
    ast.USub: _maths(np.negative),
    ast.Not: _maths(np.logical_not),
    ast.And: _maths(np.logical_and, 2),
    ast.Or: _maths(np.logical_or, 2),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def evaluate(name: str, code: str, columns: list[pd.Series], memory: dict) -> Values:
    """The values of `code`, where _k is columns[k]. `memory` keeps what was learnt from the training rows."""
    if code == "_0":
        return values_of(columns[0])

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(key):
                return values_of(columns[int(key[1:])])
            case ast.UnaryOp(sign, x):
                return OPERATORS[type(sign)](value(x))
            case ast.BinOp(x, sign, y) | ast.Compare(x, [sign], [y]) | ast.BoolOp(sign, [x, y]):
                return OPERATORS[type(sign)](value(x), value(y))
            case ast.BoolOp(sign, [x, *others]):
                return OPERATORS[type(sign)](value(x), value(ast.BoolOp(sign, others)))
            case ast.Call(ast.Name(function), [ast.Name(key)], []) if (
                function.replace("_", ".") in CATEGORICAL
            ):
                return as_categories(columns[int(key[1:])])  # the user has vouched for it: skip the checks
            case ast.Call(ast.Name(function), arguments, keywords):
                options = {str(keyword.arg): value(keyword.value) for keyword in keywords}
                if function in REMEMBERING:
                    options["state"] = memory.setdefault((name, ast.dump(node)), {})
                return FUNCTIONS[function.replace("_", ".")](*map(value, arguments), **options)
        raise SyntaxError

    try:
        with np.errstate(all="ignore"):  # the caller reports infinite results, with the values that gave them
            values = value(ast.parse(code.strip(), mode="eval").body)
        if np.ndim(values) == 0:
            raise ValueError("it gives one number, not one for each row")
        return values
    except (SyntaxError, KeyError):
        raise ValueError(f"{name} cannot be read. Use columns, numbers, + - * / ^ and comparisons.") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"{name} cannot be worked out: {error}") from None
