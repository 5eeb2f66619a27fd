"""Which columns of the working are shown, and with how many digits. The tables and the sentences share it."""

from dataclasses import dataclass

import numpy as np

from ...data.design import INTERCEPT
from ...language.messages import say
from ...language.numbers import num
from ...models.normal import NormalSolution
from ..digits import USUAL, digits_to_check, read

FIRST_COLUMNS, LAST_COLUMNS = 8, 2  # of a wide X; the last two may be a column and its copy
MOST_DIGITS = 10  # all that a calculator keeps
CLOSE_LOOK = 6  # the digits of a θ that cannot be checked, enough to see rounding errors in it


@dataclass(frozen=True, eq=False)
class Shown:
    result: NormalSolution
    names: list[str]  # of all of X's columns
    columns: list[int]  # those in the tables
    checkable: bool  # the inverse and Xᵀy on screen multiply out to the θ on screen
    digits: int
    theta_digits: int

    @property
    def headings(self) -> list[str]:
        return [self.names[j] for j in self.columns]

    @property
    def hides_columns(self) -> bool:
        return len(self.columns) < len(self.names)


def column_names(result: NormalSolution) -> list[str]:
    return [say("ones") if name == INTERCEPT else name for name in result.design.names]


def what_to_show(result: NormalSolution) -> Shown:
    names = column_names(result)
    columns = [j for j in range(len(names)) if j < FIRST_COLUMNS or j >= len(names) - LAST_COLUMNS]
    digits = _digits_to_multiply_out(result) if len(columns) == len(names) else None
    if digits is None:
        return Shown(result, names, columns, checkable=False, digits=USUAL, theta_digits=CLOSE_LOOK)
    return Shown(result, names, columns, checkable=True, digits=digits, theta_digits=USUAL)


def _digits_to_multiply_out(result: NormalSolution) -> int | None:
    inverse, Xty, theta = result.denoised.inverse, result.denoised.Xty, result.denoised.theta
    if inverse is None or theta is None:
        return None
    copied = np.vectorize(lambda value, digits: read(num(value, digits)))
    return digits_to_check(lambda digits: copied(inverse, digits) @ copied(Xty, digits), theta, MOST_DIGITS)
