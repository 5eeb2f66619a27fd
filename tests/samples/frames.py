"""The lessons' data and awkward data, and two short ways to write a widget's call."""

from functools import cache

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


CASES = ("cars", "names", "wide", "few", "scales")


def on_frame(case, widget, single=False, **options):
    def make():
        frame, target, feature = data()[case]
        return getattr(tr, widget)(f"{target} ~ {feature if single else '.'}", frame, **options)

    return make


def on_dataset(widget, formula, name, **options):
    return lambda: getattr(tr, widget)(formula, getattr(tr.datasets, name)(), **options)
