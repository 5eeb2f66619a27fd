"""Logistic regression."""

import numpy as np

import teachreg as tr

from .frames import CASES, data, on_dataset


def _high_or_low(case, single):
    def make():
        frame, target, feature = data()[case]
        # Every seventh row changes class, so that the classes overlap.
        high = (frame[target] > frame[target].median()) ^ (np.arange(len(frame)) % 7 == 0)
        names = (
            ["低于中位数的价格", "<b>a_very_long_label_for_the_high_class</b>"] if case == "names" else [0, 1]
        )
        classes = frame.assign(**{target: [names[k] for k in high]})
        return tr.Logistic(f"{target} ~ {feature if single else '.'}", classes)

    return make


def _penguins(formula, **options):
    return on_dataset("Logistic", formula, "penguins", **options)


WIDGETS = {
    **{f"Logistic-{case}": _high_or_low(case, False) for case in CASES},
    **{f"Logistic-curve-{case}": _high_or_low(case, True) for case in ("names", "scales")},
    "Logistic-quiz": _penguins("sex ~ body_mass_g", quiz=True),
    "Logistic-groups": _penguins("sex ~ body_mass_g + species", alpha=30),
    "Logistic-separated": _penguins("I(species == 'Gentoo') ~ body_mass_g + bill_depth_mm"),
    "Logistic-yours": _penguins("sex ~ body_mass_g", gradient=lambda X, y, t: X.T @ (X @ t - y) / len(y)),
}
