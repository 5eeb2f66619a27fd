"""Ridge and the lasso."""

import teachreg as tr

from .frames import CASES, data, on_dataset, on_frame

WIDGETS = {f"Shrinkage-{case}": on_frame(case, "Shrinkage") for case in CASES} | {
    "Shrinkage-circle": on_dataset("Shrinkage", "mpg ~ weight + horsepower", "cars", method="ridge"),
    "Shrinkage-one": on_dataset("Shrinkage", "body_mass_g ~ flipper_length_mm", "penguins"),
    "Shrinkage-copies": on_dataset("Shrinkage", "mpg ~ weight + I(weight / 2)", "cars"),
    "Shrinkage-short": lambda: tr.Shrinkage("y ~ .", data()["wide"][0][:25]),
    "Shrinkage-noise": lambda: tr.Shrinkage("feature_29 ~ . - y", data()["wide"][0][:60]),
    "Shrinkage-quiz": on_dataset("Shrinkage", "mpg ~ .", "cars", quiz=True),
    "Shrinkage-ridge-quiz": on_dataset("Shrinkage", "mpg ~ weight + year", "cars", method="ridge", quiz=True),
}
