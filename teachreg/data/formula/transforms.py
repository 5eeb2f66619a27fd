"""Work out an expression such as log(weight) or I(x^2), with R's functions and without eval."""

import ast
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError, InputTypeError
from ..checks import listed, whole
from ..columns import Values, as_categories, values_of


def _numbers(values: Any) -> np.ndarray:
    if isinstance(values, pd.Categorical | str):
        raise InputTypeError("it does arithmetic on text")
    return np.asarray(values, float)


def _maths(function: Callable[..., Any], arguments: int = 1) -> Callable[..., Any]:
    if arguments == 1:
        return lambda x: function(_numbers(x))
    return lambda x, y: function(_numbers(x), _numbers(y))


def _comparison(sign: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compare(x: Any, y: Any) -> Any:
        if any(isinstance(a, str) and isinstance(b, np.ndarray) for a, b in ((x, y), (y, x))):
            raise InputTypeError(
                "it compares numbers or dates with text. Remove the quotes, or add a column for it"
            )
        return sign(x, y)

    return compare


def _log(x: Any, base: float = np.e) -> np.ndarray:
    return np.log(_numbers(x)) / np.log(base)


def _poly(x: Any, degree: int = 1, raw: bool = False, *, state: dict) -> np.ndarray:
    from formulaic.transforms import poly

    if np.ndim(degree):
        raise InputTypeError("poly takes one column and a degree, as in poly(x, 2)")
    degree = whole("The degree", degree, 1, 25)
    if not state and not raw and len(np.unique(x)) <= degree:
        raise InputError("the degree must be less than the number of different values")
    return np.asarray(poly(_numbers(x), degree, raw=raw, _state=state))


def _relevel(x: Any, ref: Any, *, state: dict) -> pd.Categorical:
    x = as_categories(x)
    labels = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in x.categories]
    if not isinstance(ref, str) or (ref not in labels and not state):
        raise InputError(f"give one of {listed(labels)} as the baseline, in quotes")
    state["fitted"] = True  # new rows need not include the baseline
    first = np.argsort([label != ref for label in labels], kind="stable")
    return x.reorder_categories(x.categories[first], ordered=False)


def _scale(x: Any, center: bool = True, scale: bool = True, *, state: dict) -> np.ndarray:
    if not (isinstance(center, bool) and isinstance(scale, bool)):
        raise InputTypeError("center and scale are TRUE or FALSE")
    x = _numbers(x) - center * _mean(x, state=state)
    if "spread" not in state:
        state["spread"] = np.sqrt(x @ x / (len(x) - 1)) if scale else 1
    if not state["spread"] > 0:
        raise InputError("the column is constant, so it has no spread to divide by")
    return x / state["spread"]


def _kept(statistic: Callable[[np.ndarray], float]) -> Callable[..., float]:
    """A statistic of the training rows, which later predictions reuse."""

    def kept(x: Any, *, state: dict) -> float:
        if "value" not in state:
            state["value"] = statistic(_numbers(x))
        return state["value"]

    return kept


_mean = _kept(np.mean)
REMEMBERING: dict[str, Callable[..., Any]] = {
    "poly": _poly,
    "mean": _mean,
    "sd": _kept(lambda x: x.std(ddof=1)),
    "scale": _scale,
    "relevel": _relevel,
}
CATEGORICAL = dict.fromkeys(["factor", "as.factor", "C"], as_categories)
ELEMENTWISE = ["exp", "sqrt", "abs", "log2", "log10", "log1p", "sin", "cos", "tan", "floor"]
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "log": _log,
    "pmin": _maths(np.minimum, 2),
    "pmax": _maths(np.maximum, 2),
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
    ast.UAdd: _numbers,
    ast.USub: _maths(np.negative),
    ast.Not: _maths(np.logical_not),
    ast.And: _maths(np.logical_and, 2),
    ast.Or: _maths(np.logical_or, 2),
    ast.Lt: _comparison(operator.lt),
    ast.LtE: _comparison(operator.le),
    ast.Gt: _comparison(operator.gt),
    ast.GtE: _comparison(operator.ge),
    ast.Eq: _comparison(operator.eq),
    ast.NotEq: _comparison(operator.ne),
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
                return as_categories(columns[int(key[1:])])  # dates stay dates, and do not become days
            case ast.Call(ast.Name(function), arguments, keywords):
                options = {str(keyword.arg): value(keyword.value) for keyword in keywords}
                if function in REMEMBERING:
                    options["state"] = memory.setdefault((name, ast.dump(node)), {})
                apply, given = FUNCTIONS[function.replace("_", ".")], [value(x) for x in arguments]
                inspect.signature(apply).bind(*given, **options)  # says plainly what is missing or extra
                return apply(*given, **options)
        raise SyntaxError

    try:
        with np.errstate(all="ignore"):  # the caller reports infinite results, with the values that gave them
            values = value(ast.parse(code.strip(), mode="eval").body)
        if np.ndim(values) == 0:
            raise InputError("it gives one number, not one for each row")
        return values
    except (SyntaxError, KeyError):
        raise InputError(f"{name} cannot be read. Use columns, numbers, + - * / ^ and comparisons.") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{name} cannot be worked out: {error}") from None
