"""Confidence levels and p-values, and the table of coefficients as R prints it."""

import numpy as np
import pandas as pd

from ..data import checks
from ..data.libraries import library
from ..errors import InputError
from ..language.messages import say

SMALLEST_P = 2e-16  # that R prints
STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}  # R's mark for a p-value below each level


def check_level(level: object) -> float:
    share = checks.number("level", level)
    if not 0 < share < 1:
        raise InputError(
            say("level is a share between 0 and 1, not {level}. For 95%, use level=0.95.", level=level)
        )
    return share


def t_multiplier(df: np.ndarray | int, level: float) -> np.ndarray:
    """How many standard errors an interval reaches to each side: about 2 for 95%."""
    return np.asarray(-library("scipy.special").stdtrit(df, (1 - check_level(level)) / 2))


def p_value(p: float) -> str:
    return f"< {SMALLEST_P}" if p < SMALLEST_P else f"{p:.3g}"


def _stars(p: float) -> str:
    return next((stars for level, stars in STARS.items() if p < level), "")


def with_stars(lines: list[str], table: pd.DataFrame, statistic: str) -> tuple[list[str], pd.DataFrame]:
    """A summary as it is shown. `statistic` names the table's column of t or z."""
    shown = {  # untranslated
        "Estimate": table.estimate,
        "Std. Error": table.std_error,
        f"{statistic} value": table[statistic].round(3),
        f"Pr(>|{statistic}|)": table.p.map(p_value),
        "": table.p.map(_stars),
    }
    key = say("Significance: *** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1")
    return [*lines, key], pd.DataFrame(shown)
