"""choose: take a target and some features out of a table, however a beginner lists them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..errors import InputError
from .checks import suggestion
from .columns import as_frame


def choose(data: Any, target: str, features: str | Iterable[str]) -> pd.DataFrame:
    """The target's column, then each feature's, once. `features` is a list of names, or one name."""
    frame = as_frame(data)
    if isinstance(target, list | tuple):
        raise InputError(
            f'The target is one column. Write its name with no brackets, as in "{frame.columns[0]}".'
        )
    listed = features if isinstance(features, Iterable) and not isinstance(features, str) else [features]
    target, names = str(target), [str(name) for name in listed]
    unknown = [name for name in dict.fromkeys([target, *names]) if name not in frame]
    if unknown:
        raise InputError("\n".join(_not_found(name, list(frame.columns)) for name in unknown))
    others = [name for name in dict.fromkeys(names) if name != target]
    if not others:
        raise InputError(f"Name at least one feature that is not the target, {target!r}.")
    if target in names:
        print(f"{target} is the target, so it is not used as a feature.")
    return frame[[target, *others]]


def _not_found(name: str, columns: list[str]) -> str:
    parts = [part.strip() for part in name.replace("+", ",").split(",")]
    if len(parts) > 1 and all(part in columns for part in parts):
        return f"{name!r} is one text. Give each name its own quotes, in a list: {parts}"
    return f"The data has no column {name!r}. {suggestion(name, columns)}"
