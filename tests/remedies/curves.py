"""Splines, cut, plot_curve and BiasVariance."""

import numpy as np
from matplotlib.figure import Figure

import teachreg as tr

from ..test_inputs import BASE
from .making import case, formulas, given, lm, on, option, quoted_option

ODD = BASE.assign(floor=BASE.x.clip(lower=0.5), one=1, many=list("abcdefghij") * 6)
FORMULAS = [
    ("y ~ ns(floor, df=4)", "a knot falls on it", "y ~ ns(floor, knots=c(0.8, 1))"),
    ("y ~ bs(x, knots=c(0, 9))", "between the ends", "y ~ bs(x, knots=c(0, 9), Boundary.knots=c(-9, 10))"),
    ("y ~ ns(x, Boundary.knots=3)", "two different numbers", "y ~ ns(x, Boundary.knots=c(-3, 3))"),
    ("y ~ ns(log(x), 2)", "infinite or undefined", "y ~ ns(log(z), 2)"),
    ("y ~ x + cut(one, 2)", "constant", "y ~ x"),
    ("y ~ bs(x, knots=z)", "knots = c(10, 20)", "y ~ bs(x, knots=c(0, 1))"),
    ("y ~ cut(z, c(0, 4, 4, 9))", "must all differ", "y ~ cut(z, c(0, 4, 9))"),
    ("y ~ cut(z, c(1, 4, 8))", "No band holds 1.0", "y ~ cut(z, c(-Inf, 4, Inf))"),
]


def plot(fitted=None, **options):
    return tr.plot_curve(fitted or lm("y ~ x + z + many", ODD), **{"ax": Figure().subplots()} | options)


def widget(formula="y ~ x", data=BASE, **options):
    return tr.BiasVariance(formula, data, **{"up_to": 2, "folds": 2} | options)


def spline_on(rows):
    return lm("y ~ bs(x, df=60)", BASE.sample(rows, replace=True, random_state=0))


CASES = {
    f"pieces: {wrong}": given(formulas(lm, ODD), wrong, words, right) for wrong, words, right in FORMULAS
} | {
    "a spline on too many rows": given(spline_on, 900_000, "Take a sample", 500),
    "a curve of no model": option(plot, "fitted", "y ~ x", "Fit one first", lm("y ~ x", BASE)),
    "a curve along no column": option(plot, "feature", "xx", "Did you mean 'x'", "x"),
    "a curve by its own feature": option(
        lambda by: plot(feature="x", by=by), "by", "x", "each column once", "z"
    ),
    "a curve of the mean": option(
        plot, "fitted", lm("y ~ 1", BASE), "Add one to the formula", lm("y ~ x", BASE)
    ),
    "a curve at several values": option(plot, "at", {"z": [1, 2]}, "one value for a column", {"z": 3}),
    "too many curves": case(
        lambda: plot(by="many"), "choose one category with at", lambda _: plot(at={"many": "a"})
    ),
    "a curve on a figure": option(plot, "ax", Figure(), "one matplotlib Axes", Figure().subplots()),
    "bends in the formula": given(widget, "y ~ poly(x, 2)", "Name that feature once", "y ~ x"),
    "too few rows to bend": option(on(widget, "y ~ x", BASE[:5]), "model", "spline", 'model="tree"', "tree"),
    "too many bends": case(
        lambda: widget("y ~ z", up_to=9),
        "Use up_to=",
        lambda error: widget("y ~ z", up_to=quoted_option(error, "up_to")),
    ),
    "a truth that is no function": option(widget, "truth", BASE.y, "must be a function", np.sin),
    "a truth of too few columns": option(
        on(widget, "y ~ x + z"), "truth", lambda x: x, "in order … x, z", lambda x, z: x + z
    ),
    "an undefined truth": option(widget, "truth", np.log, "finite number", np.exp),
    "noise with no truth": case(
        lambda: widget(noise=1), "Give truth too", lambda _: widget(noise=1, truth=np.sin)
    ),
    "too many folds to bend": option(
        on(widget, "y ~ .", BASE.sample(150, replace=True, random_state=0)), "folds", 120, "Use folds=10", 10
    ),
}
