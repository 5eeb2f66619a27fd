"""Best subsets, Mallows' Cp, and a tree's picture."""

import numpy as np

import teachreg as tr

from ..test_inputs import BASE, columns
from .making import on, option

CATEGORIES = columns(20, 40).rank().mod(15).astype("category").assign(y=np.arange(40))

CASES = {
    "too many subsets": option(
        on(tr.stepwise, "v0 ~ .", columns(22, 30)), "direction", "exhaustive", '"forward"', "forward"
    ),
    "subsets of large categories": option(
        on(tr.stepwise, "y ~ .", CATEGORIES), "direction", "exhaustive", '"forward"', "forward"
    ),
    "choices among subsets": option(
        on(tr.stepwise, "y ~ .", direction="exhaustive"), "choices", ["x"], "Leave out choices", ()
    ),
    "cp of an exact fit": option(
        on(tr.stepwise, "y ~ .", BASE.assign(y=BASE.x)), "criterion", "cp", 'criterion="bic"', "bic"
    ),
    "cp of too few rows": option(
        on(tr.stepwise, "v0 ~ .", columns(12, 6), direction="forward"), "criterion", "cp", '"bic"', "bic"
    ),
}
