"""Lesson 12."""

import numpy as np

from .first_half import values, with_a_twin


def from_the_correlation(cars):
    b = cars.weight.corr(cars.mpg) * cars.mpg.std(ddof=0)
    return b - np.clip(b, -2, 2)


OTHER_WAYS = {"lasso_beta": from_the_correlation}


def ridge_problem(rng, n):
    return *with_a_twin(rng, rng.normal(0, 2, (n + 2, n % 6 + 1)), values(rng, n + 2)), rng.uniform(0.01, 9)


WILD = {"soft_threshold": lambda rng, n: (values(rng, n), abs(values(rng))), "ridge_slopes": ridge_problem}
