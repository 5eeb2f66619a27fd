"""Best subsets, Mallows' Cp, and a tree's picture."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import teachreg as tr

from ..test_inputs import BASE, columns
from .making import case, given, on, option

CATEGORIES = columns(20, 40).rank().mod(15).astype("category").assign(y=np.arange(40))


def large_tree():
    return tr.decision_tree("v0 ~ .", columns(2, 400), cp=0, minsplit=2)


def save_tree(name):
    with TemporaryDirectory() as folder:
        tr.decision_tree("y ~ .", BASE).plot().save(Path(folder, name))


CASES = {
    "too large to plot": case(
        lambda: large_tree().plot(), "tree.prune(0.01).plot()", lambda _: large_tree().prune(0.01).plot()
    ),
    "kind of picture": given(save_tree, "tree.pdf", ".svg or .png", "tree.svg"),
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
