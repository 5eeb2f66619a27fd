"""What must be the same with 32-bit integers as with 64. Each is worked out natively and in Pyodide."""

import gzip
import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import teachreg as tr

from ..reference import rows
from ..samples import WIDGETS
from ..samples.frames import with_gaps

CARS, PENGUINS = tr.datasets.cars(), tr.datasets.penguins()
LESSONS = list(json.loads(Path(rows.__file__).with_suffix(".json").read_text()))  # with rows for each id
SHOWN = [
    *(
        "FitLine-cars",
        "GradientDescent-quiz",
        "NormalEquation-cars",
        "TreeGrowth-gaps",
        "TreePruning-classes",
    ),
    *(
        "CrossValidation-auc",
        "Ensemble-classes-map",
        "BiasVariance-tree",
        "Shrinkage-cars",
        "Logistic-groups",
    ),
]
SHOWN_WITH_SCIPY = ["Stepwise-cars", "Sampling-mean"]  # they show p-values and t intervals


def scene(name):
    """All that the browser is sent: every step of every setting."""
    widget = WIDGETS[name]()
    widget._complete()
    return gzip.decompress(widget._scene).decode()


def large():
    """So many rows that a product of two counts passes 2³¹."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=120_000), "g": rng.integers(5, size=120_000)})
    frame["y"] = frame.x + frame.g % 2 + rng.normal(size=len(frame))
    return frame.assign(g=frame.g.astype("category"), up=np.where(frame.y > 0.5, "up", "down"))


def ensemble(grow, formula, data, trees=5):
    fit = grow(formula, data, trees=trees)
    return fit.errors, fit.importance, fit.predict(data[:50])


def lm(formula="mpg ~ poly(weight, 3) + ns(year, 2) + origin"):
    return tr.linear_regression(formula, CARS)


FUNCTIONS = {
    "linear": lambda: (lm().coef, lm().vif, lm().cooks),
    "bootstrap": lambda: tr.bootstrap("mpg ~ weight + origin", CARS, samples=200).confint(),
    "descent": lambda: tr.gradient_descent("mpg ~ weight + year", CARS, batch_size=32).history,
    "subsets": lambda: tr.stepwise("mpg ~ .", CARS, direction="exhaustive", criterion="cp").history,
    "ridge": lambda: tr.ridge("mpg ~ .", CARS).cv,
    "lasso": lambda: tr.lasso("mpg ~ .", CARS).path,
    "logistic": lambda: tr.logistic_regression("sex ~ body_mass_g + species", PENGUINS).summary(),
    "groups": lambda: tr.cross_validate("mpg ~ weight", CARS, folds=4, groups="year").scores,
    "forest": lambda: ensemble(tr.random_forest, "species ~ .", with_gaps()),
    "bagging": lambda: ensemble(tr.bagging, "mpg ~ .", CARS),
    "boosting": lambda: ensemble(tr.boosting, "sex ~ .", PENGUINS),
    "dependence": lambda: tr.random_forest("mpg ~ .", CARS, trees=5).partial_dependence("weight"),
    "picture": lambda: tr.decision_tree("species ~ .", PENGUINS).plot().svg,
    "large tree": lambda: tr.decision_tree("y ~ x + g", large()).nodes,
    "large classes": lambda: tr.decision_tree("up ~ x + g", large()).nodes,
    "large AUC": lambda: tr.logistic_regression("up ~ x", large()).auc,
    "large folds": lambda: tr.cross_validate("up ~ x", large(), folds=2, metric="auc").scores,
}
FUNCTIONS_WITH_SCIPY = {
    "summary": lambda: (lm().summary(), lm().confint(), lm().predict(CARS[:5], interval="prediction")),
    "anova": lambda: tr.anova(lm("mpg ~ weight"), lm()),
}


def written(value):
    """Tables are written whole, to seven digits."""
    if isinstance(value, tuple):
        return "\n".join(map(written, value))
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.to_csv(float_format="%.7g", lineterminator="\n")
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def drawn(lesson, count):
    return rows.digest(tr.exercises(lesson, student) for student in rows.IDS[:count])


LIGHT = FUNCTIONS | {name: partial(scene, name) for name in SHOWN}
WITH_SCIPY = FUNCTIONS_WITH_SCIPY | {name: partial(scene, name) for name in SHOWN_WITH_SCIPY}
WITH_SCIPY |= {f"rows of {lesson}": partial(drawn, lesson, 6) for lesson in LESSONS}
