"""Bias and variance."""

import numpy as np
import pandas as pd

import teachreg as tr

from .frames import CASES, on_dataset, on_frame


def waves(n=40):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 6, n)
    return pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(0, 0.5, n)})


WIDGETS = {
    f"BiasVariance-{case}": on_frame(case, "BiasVariance", up_to=None if case == "few" else 6)
    for case in CASES
} | {
    "BiasVariance-quiz": lambda: tr.BiasVariance("y ~ x", waves(), "spline", up_to=4, quiz=True),
    "BiasVariance-truth": lambda: tr.BiasVariance("y ~ x", waves(25), truth=np.sin),
    "BiasVariance-tree": on_dataset("BiasVariance", "mpg ~ weight + origin", "cars", model="tree", up_to=5),
}
