"""Intervals, anova, the bootstrap and Sampling."""

import teachreg as tr

from ..test_inputs import BASE, columns
from .making import case, formulas, given, lm, on, option

GAPS = BASE.assign(z=BASE.z.mask(BASE.index < 3))


def compared(small, big, data=BASE):
    return tr.anova(lm(small, data), lm(big, data))


CASES = {
    "a level in per cent": option(lm("y ~ x", BASE).confint, "level", 95, "use level=0.95", 0.95),
    "anova of formulas": case(
        lambda: tr.anova("y ~ x", "y ~ x + z"),
        "fitted linear models, not 'y ~ x' … anova(linear_regression(",
        lambda _: compared("y ~ x", "y ~ x + z"),
    ),
    "anova on other rows": case(
        lambda: compared("y ~ x", "y ~ x + z", GAPS),
        "60 rows and another to 57 rows … data.dropna()",
        lambda _: compared("y ~ x", "y ~ x + z", GAPS.dropna()),
    ),
    "anova of other targets": given(
        lambda big: compared("y ~ x", big), "I(2 * y) ~ x + z", "targets … differ … same target", "y ~ x + z"
    ),
    "anova of models that are not nested": given(
        lambda big: compared("y ~ x", big), "y ~ z + g", "y ~ x is not a special case", "y ~ z + g + x"
    ),
    "too many bootstrap coefficients": option(
        on(tr.bootstrap, "v0 ~ .", columns(60, 200)), "samples", 100_000, "Lower samples", 10
    ),
    "nothing to resample": given(
        formulas(tr.bootstrap, BASE.assign(none=0)),
        "y ~ 0 + none",
        "Choose a feature that varies",
        "y ~ 0 + x",
    ),
    "sampling an exact fit": given(
        formulas(tr.Sampling, BASE.assign(copy=BASE.y)), "y ~ x + copy", "exact … Leave out", "y ~ x"
    ),
    "sampling too many coefficients": case(
        lambda: tr.Sampling("v0 ~ .", columns(120, 300)),
        "limit of 100 … bootstrap()",
        lambda _: tr.bootstrap("v0 ~ .", columns(120, 300), 5),
    ),
    "a term to follow that is not there": option(
        on(tr.Sampling, "y ~ x + g"), "term", "z", "'gb' … 'g'", "g"
    ),
    "samples too small to fit": option(on(tr.Sampling, "y ~ x + g"), "n", 4, "from 5 to 60", 5),
}
