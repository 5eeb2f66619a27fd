"""choose: take a target and some features out of a table, however a beginner lists them."""

from collections.abc import Iterable

import pandas as pd

from ..errors import InputError
from ..language.messages import say
from .checks import no_column
from .columns import Frame, as_frame


def choose(data: Frame, target: str, features: str | Iterable[str]) -> pd.DataFrame:
    """The target's column, then each feature's, once. `features` is a list of names, or one name."""
    frame = as_frame(data)
    if isinstance(target, list | tuple):
        raise InputError(
            say(
                'The target is one column. Write its name with no brackets, as in "{name}".',
                name=frame.columns[0],
            )
        )
    if isinstance(features, str) or not isinstance(features, Iterable):
        features = [features]
    target, names = str(target), [str(name) for name in features]
    unknown = [name for name in dict.fromkeys([target, *names]) if name not in frame]
    if unknown:
        raise InputError("\n".join(_not_found(name, list(frame.columns)) for name in unknown))
    others = [name for name in dict.fromkeys(names) if name != target]
    if not others:
        raise InputError(say("Name at least one feature that is not the target, {target!r}.", target=target))
    if target in names:
        print(say("{target} is the target, so it is not used as a feature.", target=target))
    return frame[[target, *others]]


def _not_found(name: str, columns: list[str]) -> str:
    parts = [part.strip() for part in name.replace("+", ",").split(",")]
    if len(parts) > 1 and all(part in columns for part in parts):
        return say(
            "{text!r} is one text. Give each name its own quotes, in a list: {names}", text=name, names=parts
        )
    return no_column(name, columns)
