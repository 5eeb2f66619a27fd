"""Lesson 12."""

import numpy as np


def from_the_correlation(cars):
    b = cars.weight.corr(cars.mpg) * cars.mpg.std(ddof=0)
    return b - np.clip(b, -2, 2)


OTHER_WAYS = {"lasso_beta": from_the_correlation}
