"""Ridge and the lasso."""

import teachreg as tr

from ..test_inputs import BASE
from .making import formulas, given, on, option

CASES = {
    "nothing to shrink": given(formulas(tr.ridge), "y ~ 1", "Name at least one", "y ~ x"),
    "a penalty in words": option(on(tr.lasso, "y ~ ."), "penalty", "best", 'a number or "min"', "min"),
    "no path to draw": given(
        formulas(tr.Shrinkage, BASE.assign(one=1)), "y ~ one", "Choose other features", "y ~ x"
    ),
}
