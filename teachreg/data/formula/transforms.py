"""Work out an expression such as log(weight) or I(x^2), with R's functions and without eval."""

import ast
import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...errors import InputError, InputTypeError, Mistake
from ...language.messages import say, sentences
from ...numerics.polynomials import polynomials, recurrence
from ..checks import listed, whole
from ..columns import Values, as_categories, level_label, values_of
from . import pieces
from .operands import Operand, State, numbers

MAX_DEGREE = 25

Learnt: TypeAlias = dict[tuple[str, str], State]  # by the variable's name and the call
Function: TypeAlias = Callable[..., Operand]


def _maths(function: Function, arguments: int = 1) -> Function:
    if arguments == 1:
        return lambda x: function(numbers(x))
    return lambda x, y: function(numbers(x), numbers(y))


def _comparison(sign: Function) -> Function:
    def compare(x: Operand, y: Operand) -> Operand:
        if any(isinstance(a, str) and isinstance(b, np.ndarray) for a, b in ((x, y), (y, x))):
            raise InputTypeError(
                say("It compares numbers or dates with text. Remove the quotes, or add a column for it.")
            )
        return sign(x, y)

    return compare


def _log(x: Operand, base: float = np.e) -> np.ndarray:
    return np.log(numbers(x)) / np.log(base)


def _poly(x: Operand, degree: int = 1, raw: bool = False, *, state: State) -> np.ndarray:
    if np.ndim(degree):
        raise InputTypeError(say("poly takes one column and a degree, as in poly(x, 2)."))
    degree = whole(say("The degree"), degree, 1, MAX_DEGREE)
    if not state and not raw and len(np.unique(x)) <= degree:
        raise InputError(say("The degree must be less than the number of different values."))
    x = numbers(x)
    if raw:
        return np.column_stack([x**power for power in range(1, degree + 1)])
    if not state:
        state["recurrence"] = recurrence(x[np.isfinite(x)], degree)  # the caller names the other rows
    return polynomials(x, *state["recurrence"])


def _factor(x: Operand) -> pd.Categorical:
    return as_categories(x)


def _relevel(x: Operand, ref: Operand, *, state: State) -> pd.Categorical:
    column = _factor(x)
    labels = [level_label(level) for level in column.categories]
    if not isinstance(ref, str) or (ref not in labels and not state):
        raise InputError(say("Give one of {levels} as the baseline, in quotes.", levels=listed(labels)))
    state["fitted"] = True  # new rows need not include the baseline
    baseline_first = np.argsort([label != ref for label in labels], kind="stable")
    return column.reorder_categories(column.categories[baseline_first], ordered=False)


def _scale(x: Operand, center: bool = True, scale: bool = True, *, state: State) -> np.ndarray:
    if not (isinstance(center, bool) and isinstance(scale, bool)):
        raise InputTypeError(say("center and scale are TRUE or FALSE."))
    x = numbers(x)
    if center:
        x = x - _mean(x, state=state)
    if "spread" not in state:
        state["spread"] = np.sqrt(x @ x / (len(x) - 1)) if scale else 1
    if not state["spread"] > 0:
        raise InputError(say("The column is constant, so it has no spread to divide by."))
    return x / state["spread"]


def _kept(statistic: Callable[[np.ndarray], float]) -> Callable[..., float]:
    """A statistic of the training rows, which later predictions reuse."""

    def kept(x: Operand, *, state: State) -> float:
        if "value" not in state:
            state["value"] = statistic(numbers(x))
        return state["value"]

    return kept


_mean = _kept(np.mean)
IN_PIECES: dict[str, Function] = {"bs": pieces.bs, "ns": pieces.ns, "cut": pieces.cut}
REMEMBERING: dict[str, Function] = {
    "poly": _poly,
    "mean": _mean,
    "sd": _kept(lambda x: x.std(ddof=1)),
    "scale": _scale,
    "relevel": _relevel,
    **IN_PIECES,
}
CATEGORICAL: dict[str, Function] = dict.fromkeys(["factor", "as.factor", "C"], _factor)
ELEMENTWISE = ["exp", "sqrt", "abs", "log2", "log10", "log1p", "sin", "cos", "tan", "floor"]
FUNCTIONS: dict[str, Function] = {
    "I": lambda x: x,
    "log": _log,
    "pmin": _maths(np.minimum, 2),
    "pmax": _maths(np.maximum, 2),
    **{name: _maths(getattr(np, name)) for name in ELEMENTWISE},
    **CATEGORICAL,
    **REMEMBERING,
}
OPERATORS: dict[type, Function] = {
    ast.Add: _maths(np.add, 2),
    ast.Sub: _maths(np.subtract, 2),
    ast.Mult: _maths(np.multiply, 2),
    ast.Div: _maths(np.divide, 2),
    ast.Pow: _maths(np.power, 2),
    ast.UAdd: numbers,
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


def evaluate(name: str, code: str, columns: list[pd.Series], learnt: Learnt) -> Values:
    """The values of `code`, where _k is columns[k]. The training rows add to `learnt`; others reuse it."""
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
                read = value_or_list if function in IN_PIECES else value
                options = {str(keyword.arg): read(keyword.value) for keyword in keywords}
                if function in REMEMBERING:
                    options["state"] = learnt.setdefault((name, ast.dump(node)), {})
                return _call(function.replace("_", "."), [read(x) for x in arguments], options)
        raise SyntaxError

    def value_or_list(node: ast.expr) -> Any:
        """Knots and breaks are written c(1, 2) or [1, 2]."""
        match node:
            case ast.Call(ast.Name("c"), items, []) | ast.List(items):
                return tuple(map(value, items))
        return value(node)

    try:
        with np.errstate(all="ignore"):  # the caller reports infinite results, with the values that gave them
            values = value(ast.parse(code.strip(), mode="eval").body)
        if np.ndim(values) == 0:
            raise InputError(say("It gives one number, not one for each row."))
        return values
    except (SyntaxError, KeyError):
        raise InputError(
            say("{name} cannot be read. Use columns, numbers, + - * / ^ and comparisons.", name=name)
        ) from None
    except (TypeError, ValueError, AttributeError) as error:
        cause = str(error) if isinstance(error, Mistake) else say("Python says: {error}", error=error)
        raise InputError(sentences(say("{name} cannot be worked out.", name=name), cause)) from None


def _call(name: str, arguments: list[Operand], options: dict[str, Any]) -> Operand:
    function = FUNCTIONS[name]
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **options)
    except TypeError:
        usage = ", ".join(each.replace("_", ".") for each in signature.parameters if each != "state")
        raise InputTypeError(
            say("Its arguments must fit {function}({usage}).", function=name, usage=usage)
        ) from None
    return function(*arguments, **options)
