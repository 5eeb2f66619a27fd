"""Lines, descent, selection, trees and cross-validation."""

from functools import partial

import numpy as np

import teachreg as tr

from .frames import CASES, data, on_dataset, on_frame, with_gaps


def _on_each_frame(case):
    call = partial(on_frame, case)
    small = {"minsplit": 4} if case == "few" else {}
    return {
        f"FitLine-{case}": call("FitLine", True),
        f"GradientDescent-{case}": call("GradientDescent"),
        f"GradientDescent-line-{case}": call("GradientDescent", True),
        f"NormalEquation-{case}": call("NormalEquation"),
        f"Stepwise-{case}": call("Stepwise"),
        f"TreeGrowth-{case}": call("TreeGrowth", **small),
        f"TreePruning-{case}": call("TreePruning", **small),
        f"CrossValidation-{case}": call("CrossValidation"),
        f"Ensemble-{case}": call("Ensemble", trees=12),
    }


WIDGETS = {name: make for case in CASES for name, make in _on_each_frame(case).items()} | {
    "GradientDescent-raw": on_dataset(
        "GradientDescent", "mpg ~ weight", "cars", standardize=False, alpha=1e-7
    ),
    "GradientDescent-diverging": on_dataset("GradientDescent", "mpg ~ weight", "cars", alpha=2.1),
    "GradientDescent-yours": on_dataset(
        "GradientDescent", "mpg ~ weight", "cars", gradient=lambda X, y, theta: X.T @ (y - X @ theta) / len(y)
    ),
    "GradientDescent-mean": on_dataset("GradientDescent", "mpg ~ 1", "cars", alpha=2.1),
    "GradientDescent-slope-quiz": on_dataset(
        "GradientDescent", "mpg ~ 0 + weight", "cars", alpha=1.5, quiz=True
    ),
    "GradientDescent-curves": on_dataset("GradientDescent", "mpg ~ poly(weight, 2) * origin", "cars"),
    "GradientDescent-groups": on_dataset("GradientDescent", "body_mass_g ~ sex", "penguins", batch_size=4),
    "GradientDescent-quiz": on_dataset("GradientDescent", "mpg ~ weight", "cars", quiz=True),
    "Stepwise-quiz": on_dataset("Stepwise", "mpg ~ .", "cars", direction="forward", quiz=True),
    "Stepwise-long-quiz": lambda: tr.Stepwise("y ~ .", data()["wide"][0], quiz=True),
    "Stepwise-score": on_dataset("Stepwise", "mpg ~ .", "cars", score=lambda sse, sst, n, p: 1 - sse / sst),
    "Stepwise-test": lambda: tr.Stepwise(
        "mpg ~ .", data()["cars"][0][::2], "forward", "bic", data()["cars"][0][1::2]
    ),
    "TreeGrowth-steps": on_dataset("TreeGrowth", "mpg ~ weight", "cars", observation={"weight": 2500}),
    "TreeGrowth-20-leaves": on_dataset("TreeGrowth", "mpg ~ .", "cars", cp=0.0012),
    "TreeGrowth-60-leaves": on_dataset("TreeGrowth", "mpg ~ .", "cars", cp=0.0002, minsplit=7),
    "TreeGrowth-classes": on_dataset(
        "TreeGrowth", "species ~ bill_length_mm + flipper_length_mm", "penguins"
    ),
    "TreeGrowth-categories": on_dataset("TreeGrowth", "body_mass_g ~ species + sex", "penguins"),
    "TreeGrowth-quiz": on_dataset("TreeGrowth", "mpg ~ horsepower + weight", "cars", quiz=True),
    "TreeGrowth-gaps": lambda: tr.TreeGrowth(
        "body_mass_g ~ .", with_gaps(), observation=dict.fromkeys(with_gaps()) | {"bill_depth_mm": 15}
    ),
    "TreeGrowth-gaps-quiz": lambda: tr.TreeGrowth(
        "species ~ bill_length_mm + island", with_gaps(), quiz=True
    ),
    "TreePruning-gaps": lambda: tr.TreePruning("species ~ bill_length_mm + island", with_gaps()),
    "TreePruning-large": on_dataset("TreePruning", "mpg ~ .", "cars", cp=0.001),
    "TreePruning-classes": on_dataset("TreePruning", "origin ~ displacement + weight", "cars"),
    "CrossValidation-classes": on_dataset("CrossValidation", "species ~ .", "penguins", folds=5),
    "CrossValidation-time": on_dataset("CrossValidation", "mpg ~ weight", "cars", order="time"),
    "CrossValidation-loo": lambda: tr.CrossValidation(
        "mpg ~ horsepower", data()["cars"][0][::3], folds="loo", metric="mse"
    ),
    "CrossValidation-eight": lambda: tr.CrossValidation(
        "mpg ~ weight",
        data()["cars"][0][::2],
        {f"tree, cp = {cp:.12f}": partial(tr.decision_tree, cp=cp) for cp in np.arange(8) / 100},
        folds=20,
    ),
    "CrossValidation-log-loss": on_dataset("CrossValidation", "species ~ .", "penguins", metric="log_loss"),
    "CrossValidation-groups": on_dataset(
        "CrossValidation", "mpg ~ weight + origin", "cars", folds="loo", groups="origin", metric="rmse"
    ),
    "CrossValidation-auc": on_dataset(
        "CrossValidation", "species ~ body_mass_g", "penguins", order="blocks", metric="auc"
    ),
    "Ensemble-curve": on_dataset("Ensemble", "mpg ~ weight", "cars", method="bagging"),
    "Ensemble-one": on_dataset("Ensemble", "mpg ~ weight", "cars", trees=1, observation={"weight": 2500}),
    "Ensemble-stumps": on_dataset("Ensemble", "mpg ~ .", "cars", method="boosting", trees=5, maxdepth=1),
    "Ensemble-boosting": on_dataset("Ensemble", "mpg ~ weight", "cars", method="boosting"),
}
