"""A method's options are written once, as a frozen record, whose signature its function and widget take."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ..errors import InputTypeError
from ..language.messages import say
from .checks import suggestion
from .columns import Frame

P = ParamSpec("P")
Record = TypeVar("Record")
Owner = TypeVar("Owner")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Inputs:
    """What every method starts from."""

    formula: str
    data: Frame


def takes(record: Callable[P, Record]) -> Callable[[Callable[[Record], Result]], Callable[P, Result]]:
    """Turn a function of one record into a function of the record's fields."""

    def decorate(function: Callable[[Record], Result]) -> Callable[P, Result]:
        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> Result:
            return function(_made(record, function.__name__, args, kwargs))

        returns = inspect.signature(function).return_annotation
        vars(call)["__signature__"] = inspect.signature(record).replace(return_annotation=returns)
        return call

    return decorate


def made_from(
    record: Callable[P, Record],
) -> Callable[[Callable[[Owner, Record], None]], Callable[Concatenate[Owner, P], None]]:
    """The same for a class's __init__."""

    def decorate(init: Callable[[Owner, Record], None]) -> Callable[Concatenate[Owner, P], None]:
        @wraps(init)
        def call(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> None:
            init(self, _made(record, type(self).__name__, args, kwargs))

        signature = inspect.signature(record)
        own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
        vars(call)["__signature__"] = signature.replace(parameters=[own, *signature.parameters.values()])
        return call

    return decorate


def _made(
    record: Callable[..., Record], name: str, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> Record:
    signature = inspect.signature(record)
    for option in kwargs:
        if option not in signature.parameters:
            remedy = suggestion(option, signature.parameters)
            raise InputTypeError(
                say("{call} has no option {option!r}. {remedy}", call=name, option=option, remedy=remedy)
            )
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        raise InputTypeError(
            say(
                '{call} takes a formula, the data and named options, as in {call}("y ~ x", data).',
                call=name,
            )
        ) from None
    return record(*args, **kwargs)
