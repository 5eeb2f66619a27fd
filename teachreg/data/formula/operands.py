"""What a formula's functions take, give and remember."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...errors import InputTypeError
from ...language.messages import say
from ..columns import Values

Operand: TypeAlias = Values | float | str  # what a part of an expression comes to
State: TypeAlias = dict[str, Any]  # what one call learnt from the training rows, such as scale()'s mean


def numbers(values: Operand) -> np.ndarray:
    if isinstance(values, pd.Categorical | str):
        raise InputTypeError(say("It does arithmetic on text."))
    return np.asarray(values, float)
