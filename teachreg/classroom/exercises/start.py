"""The start page's warm-up."""

import pandas as pd

import teachreg as tr

from ...language.messages import message
from ..exercise import exercise
from ._draws import Rng, some_cars


def data(rng: Rng) -> pd.DataFrame:
    return some_cars(rng, 4, ["mpg"])


@exercise(
    right=lambda cars: tr.linear_regression("mpg ~ 1", cars).coef.iloc[0],
    hints=[
        message("Add up the four values of mpg, and divide by 4."),
        message('Python can do it: my_cars["mpg"] has a .mean().'),
    ],
    mistakes={
        message("That is the total. Divide it by the number of cars."): lambda cars: cars.mpg.sum(),
        message("That is the median, the middle of the values. The mean uses their total."): lambda cars: (
            cars.mpg.median()
        ),
    },
)
def mean_mpg(my_cars: pd.DataFrame) -> float:
    return my_cars["mpg"].mean()
