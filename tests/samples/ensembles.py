"""Ensembles for classes."""

import numpy as np
import pandas as pd

import teachreg as tr

from .frames import LONG, PRICE, data, on_dataset, with_gaps


def _on(case, formula, **options):
    return lambda: tr.Ensemble(formula, data()[case][0], trees=8, **options)


def _twenty(formula, **options):
    def make():
        frame = data()["wide"][0].iloc[:, [0, 1, 2, -1]]
        names = [f"a class with a long name, number {k}" for k in range(20)]
        return tr.Ensemble(formula, frame.assign(y=pd.qcut(frame.y, 20, names)), trees=8, **options)

    return make


def _few():
    cars = data()["few"][0]
    return tr.Ensemble("mpg ~ weight", cars.assign(mpg=np.where(cars.mpg > 20, "high", "low")), "bagging", 1)


WIDGETS = {
    "Ensemble-classes-map": on_dataset(
        "Ensemble", "species ~ bill_length_mm + bill_depth_mm", "penguins", trees=20
    ),
    "Ensemble-classes-boosting": on_dataset("Ensemble", "origin ~ .", "cars", method="boosting", trees=12),
    "Ensemble-classes-names": _on("names", f"城市 ~ {PRICE} + {LONG}", method="boosting"),
    "Ensemble-classes-few": _few,
    "Ensemble-classes-twenty": _twenty("y ~ ."),
    "Ensemble-classes-twenty-map": _twenty("y ~ feature_0 + feature_1", method="boosting"),
    "Ensemble-classes-gaps": lambda: tr.Ensemble("species ~ island + body_mass_g", with_gaps(), trees=8),
}
