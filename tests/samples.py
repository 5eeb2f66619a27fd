"""Widgets on the lessons' data and on awkward data, for the tests that look at every one."""

from functools import cache, partial

import numpy as np
import pandas as pd

import teachreg as tr

PRICE = "价格_万元_包含税费和中介费用的总价"
LONG = "a_very_long_column_name_from_a_survey_export_question_17b"


@cache
def data():
    """Each case's frame, its target, and one numeric feature."""
    rng = np.random.default_rng(1)
    cars = tr.datasets.cars()
    city = rng.choice(["北京", "上海", "乌鲁木齐市天山区", "<b>$x$</b>"], 150)
    homes = pd.DataFrame(
        {"房屋面积（平方米）": rng.uniform(40, 200, 150), LONG: rng.normal(size=150), "城市": city}
    )
    homes[PRICE] = 3 * homes.iloc[:, 0] + 80 * homes[LONG] + 190 * (city == "上海") + rng.normal(0, 30, 150)
    wide = pd.DataFrame(rng.normal(size=(400, 30))).add_prefix("feature_")
    wide["y"] = wide.to_numpy()[:, :8] @ np.arange(8.0, 0, -1) + rng.normal(0, 4, 400)
    scaled = pd.DataFrame({"tiny": rng.normal(size=80) * 1e-9, "offset": 1e9 + rng.normal(size=80)})
    scaled["y"] = 1e9 + 5e9 * scaled.tiny + 3 * (scaled.offset - 1e9) + rng.normal(size=80)
    return {
        "cars": (cars, "mpg", "weight"),
        "names": (homes, PRICE, LONG),
        "wide": (wide, "y", "feature_0"),
        "few": (cars[["mpg", "weight", "horsepower"]][::34], "mpg", "weight"),
        "scales": (scaled, "y", "offset"),
    }


@cache
def with_gaps():
    """The penguins, with a quarter of their values lost."""
    penguins = tr.datasets.penguins()
    return penguins.mask(np.random.default_rng(2).random(penguins.shape) < 0.25)


def _on_each_frame(case):
    def call(widget, single=False, **options):
        def make():
            frame, target, feature = data()[case]
            return getattr(tr, widget)(f"{target} ~ {feature if single else '.'}", frame, **options)

        return make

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


def _call(widget, formula, name, **options):
    return lambda: getattr(tr, widget)(formula, getattr(tr.datasets, name)(), **options)


WIDGETS = {
    name: make
    for case in ("cars", "names", "wide", "few", "scales")
    for name, make in _on_each_frame(case).items()
} | {
    "GradientDescent-raw": _call("GradientDescent", "mpg ~ weight", "cars", standardize=False, alpha=1e-7),
    "GradientDescent-diverging": _call("GradientDescent", "mpg ~ weight", "cars", alpha=2.1),
    "GradientDescent-yours": _call(
        "GradientDescent", "mpg ~ weight", "cars", gradient=lambda X, y, theta: X.T @ (y - X @ theta) / len(y)
    ),
    "GradientDescent-mean": _call("GradientDescent", "mpg ~ 1", "cars", alpha=2.1),
    "GradientDescent-slope-quiz": _call("GradientDescent", "mpg ~ 0 + weight", "cars", alpha=1.5, quiz=True),
    "GradientDescent-curves": _call("GradientDescent", "mpg ~ poly(weight, 2) * origin", "cars"),
    "GradientDescent-groups": _call("GradientDescent", "body_mass_g ~ sex", "penguins", batch_size=4),
    "GradientDescent-quiz": _call("GradientDescent", "mpg ~ weight", "cars", quiz=True),
    "Stepwise-quiz": _call("Stepwise", "mpg ~ .", "cars", direction="forward", quiz=True),
    "Stepwise-long-quiz": lambda: tr.Stepwise("y ~ .", data()["wide"][0], quiz=True),
    "Stepwise-score": _call("Stepwise", "mpg ~ .", "cars", score=lambda sse, sst, n, p: 1 - sse / sst),
    "Stepwise-test": lambda: tr.Stepwise(
        "mpg ~ .", data()["cars"][0][::2], "forward", "bic", data()["cars"][0][1::2]
    ),
    "TreeGrowth-steps": _call("TreeGrowth", "mpg ~ weight", "cars", observation={"weight": 2500}),
    "TreeGrowth-20-leaves": _call("TreeGrowth", "mpg ~ .", "cars", cp=0.0012),
    "TreeGrowth-60-leaves": _call("TreeGrowth", "mpg ~ .", "cars", cp=0.0002, minsplit=7),
    "TreeGrowth-classes": _call("TreeGrowth", "species ~ bill_length_mm + flipper_length_mm", "penguins"),
    "TreeGrowth-categories": _call("TreeGrowth", "body_mass_g ~ species + sex", "penguins"),
    "TreeGrowth-quiz": _call("TreeGrowth", "mpg ~ horsepower + weight", "cars", quiz=True),
    "TreeGrowth-gaps": lambda: tr.TreeGrowth(
        "body_mass_g ~ .", with_gaps(), observation=dict.fromkeys(with_gaps()) | {"bill_depth_mm": 15}
    ),
    "TreeGrowth-gaps-quiz": lambda: tr.TreeGrowth(
        "species ~ bill_length_mm + island", with_gaps(), quiz=True
    ),
    "TreePruning-gaps": lambda: tr.TreePruning("species ~ bill_length_mm + island", with_gaps()),
    "TreePruning-large": _call("TreePruning", "mpg ~ .", "cars", cp=0.001),
    "TreePruning-classes": _call("TreePruning", "origin ~ displacement + weight", "cars"),
    "CrossValidation-classes": _call("CrossValidation", "species ~ .", "penguins", folds=5),
    "CrossValidation-time": _call("CrossValidation", "mpg ~ weight", "cars", order="time"),
    "CrossValidation-loo": lambda: tr.CrossValidation(
        "mpg ~ horsepower", data()["cars"][0][::3], folds="loo", metric="mse"
    ),
    "CrossValidation-eight": lambda: tr.CrossValidation(
        "mpg ~ weight",
        data()["cars"][0][::2],
        {f"tree, cp = {cp:.12f}": partial(tr.decision_tree, cp=cp) for cp in np.arange(8) / 100},
        folds=20,
    ),
    "CrossValidation-log-loss": _call("CrossValidation", "species ~ .", "penguins", metric="log_loss"),
    "CrossValidation-groups": _call(
        "CrossValidation", "mpg ~ weight + origin", "cars", folds="loo", groups="origin", metric="rmse"
    ),
    "CrossValidation-auc": _call(
        "CrossValidation", "species ~ body_mass_g", "penguins", order="blocks", metric="auc"
    ),
    "Ensemble-curve": _call("Ensemble", "mpg ~ weight", "cars", method="bagging"),
    "Ensemble-one": _call("Ensemble", "mpg ~ weight", "cars", trees=1, observation={"weight": 2500}),
    "Ensemble-stumps": _call("Ensemble", "mpg ~ .", "cars", method="boosting", trees=5, maxdepth=1),
    "Ensemble-boosting": _call("Ensemble", "mpg ~ weight", "cars", method="boosting"),
}
