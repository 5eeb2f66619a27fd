"""Formulas, frames, lines, descent, selection, trees and cross-validation."""

import itertools
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

import teachreg as tr
from teachreg.models import held_out

from ..test_inputs import BASE, ODD, N, columns
from .making import case, formulas, frames, given, on, option, quoted_option

lm, tree, cv = tr.linear_regression, tr.decision_tree, tr.cross_validate
YEARS = BASE.rename(columns={"y": "2021", "x": "2020", "z": "2019-20"})
DATED = BASE.assign(x=pd.date_range("2020", periods=N))
LONG, LINE = columns(2, 1_001), {"linear": lm}
EARLY = BASE.assign(y=BASE.y.where(BASE.index < 9, 0), g=BASE.g.where(BASE.index < 9, "a"))


# The mistake, words of its message, and the formula that a reader would write next.
FORMULAS = [
    ("y ~ x + x^2", "Write I(x^2)", "y ~ x + I(x^2)"),
    ("y ~ x**3", "Write I(x^3)", "y ~ I(x^3)"),
    ("y ~ `my col`^2", "Write I(`my col`^2)", "y ~ I(`my col`^2)"),
    ("y ~ x²", "I(x^2)", "y ~ I(x^2)"),
    ("y ~ x*x", "write I(x^2)", "y ~ I(x^2)"),
    ("y ~ 2*x", "inside I()", "y ~ I(2*x)"),
    ("y ~ x / z", "I(a / b)", "y ~ I(x / z)"),
    ("y ~ g / x", "a + a:b", "y ~ g + g:x"),
    ("y ~ x - z", "I(a - z)", "y ~ I(x - z)"),
    ("y ~ x | g", "| cannot stand between", "y ~ x + g"),
    ("y ~ x, z", "Join features with +", "y ~ x + z"),
    ("y ~ x z", "Join features with +", "y ~ x + z"),
    ("y ~ x + y", "target 'y' is also on the right", "y ~ x"),
    ("y ~ x:I(y^2)", "target 'y' is also on the right", "y ~ x"),
    ("y ~ log(z - 1)", "infinite … 'z' is 1 … log1p", "y ~ log1p(z - 1)"),
    ("y ~ sqrt(x)", "undefined … change the transform", "y ~ sqrt(abs(x))"),
    ("y ~ xx", "Did you mean 'x'?", "y ~ x"),
    ("y ~ CFC-11 + my col", "backticks … y ~ `CFC-11` + `my col`", "y ~ `CFC-11` + `my col`"),
    ("y ~ data$x", "no data$ before it", "y ~ x"),
    ("y ~ data['x']", "Name each column alone", "y ~ x"),
    ("y ~ ln(z)", "no function 'ln' … 'log'", "y ~ log(z)"),
    ("y ~ log(g)", "arithmetic on text", "y ~ g"),
    ("y ~ log(z", "never closed", "y ~ log(z)"),
    ("y ~ log(3)", "names no column", "y ~ log(z)"),
    ("y ~ mean(z)", "one number, not one for each row", "y ~ I(z - mean(z))"),
    ("y ~ I(x %% 2)", "Use columns, numbers", "y ~ I(x / 2)"),
    ("y ~ I(x, z)", "must fit I(x)", "y ~ I(x)"),
    ("y ~ poly(x, 2, rw = TRUE)", "must fit poly(x, degree, raw)", "y ~ poly(x, 2, raw = TRUE)"),
    ("y ~ I(z == '1')", "Remove the quotes", "y ~ I(z == 1)"),
    ("y ~ poly(x, z)", "as in poly(x, 2)", "y ~ poly(x, 2)"),
    ("y ~ factor(z, levels = c(2, 1))", "relevel(factor(x), ", 'y ~ relevel(factor(z), "2")'),
    ("y ~ poly(z, 9)", "number of different values", "y ~ poly(z, 7)"),
    ("y ~ scale(0 * x)", "constant", "y ~ scale(x)"),
    ("y ~ scale(x, 3)", "TRUE or FALSE", "y ~ scale(x, FALSE)"),
    ("y ~ relevel(factor(z), ref = 2)", "'2' … in quotes", "y ~ relevel(factor(z), ref = '2')"),
    ("y = x", "with one ~", "y ~ x"),
    ("y ~ 0", "Add a feature", "y ~ 0 + x"),
    ("poly(y, 2) ~ x", "one at a time", "y ~ x"),
]


def categories(k, n):
    return pd.DataFrame({"y": np.arange(n) % 7, "g": [f"c{i % k}" for i in range(n)]})


def many(rows, k):
    return pd.DataFrame(np.random.default_rng(0).integers(9, size=(rows, k), dtype="int8")).add_prefix("v")


def wide_by_categories(n):
    return pd.DataFrame({"y": np.arange(n) % 7, "g": pd.Categorical(np.arange(n) % 280)})


def diverged(**options):
    return tr.gradient_descent("y ~ x + z", BASE, **{"alpha": 5} | options)


def shown(text):
    """A TreeGrowth whose observation form was sent with this text."""
    widget = tr.TreeGrowth("y ~ z", BASE)
    widget.answer_observation({"values": [text]})


def answering(shares=None, predict=None):
    """A model that gives every row the same answer."""
    fitted = SimpleNamespace(predict=lambda rows: [predict] * len(rows))
    if shares:
        fitted.predict_proba = lambda rows: pd.DataFrame([shares] * len(rows))
    return {"m": lambda formula, data: fitted}


def waiting(folds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(held_out, "perf_counter", itertools.count(step=60).__next__)  # a minute a fold
        cv("y ~ x", BASE, folds=folds)


def predicting(data=BASE):
    return lambda new: lm("y ~ .", data).predict(new)


def choosing(arguments):
    return tr.choose(BASE, *arguments)


def plotting(k):
    return lm("y ~ x", BASE).plot(Figure().subplots(k, k))


CASES = {
    **{wrong: given(formulas(lm, ODD), wrong, words, right) for wrong, words, right in FORMULAS},
    # Frames
    "swapped": case(lambda: lm(BASE, "y ~ x"), "formula comes first", lambda _: lm("y ~ x", BASE)),
    "no formula": given(formulas(lm), ["y", "x"], "is text", "y ~ x"),
    "a dict": given(frames(), BASE.to_dict(), "pd.DataFrame(", pd.DataFrame(BASE.to_dict())),
    "two levels": given(frames(), pd.concat({"a": BASE}, axis=1), "one name", BASE),
    "one name twice": given(frames(), pd.concat([BASE, BASE.x], axis=1), "Rename all but one", BASE),
    "lists": given(frames(), BASE.assign(k=[[1]] * N), "one value", BASE.assign(k=1)),
    "complex": given(frames(), BASE.assign(x=BASE.x + 1j), "real part", BASE),
    "no rows": given(frames(), BASE.head(0), "no rows", BASE),
    "one row": given(frames(), BASE.head(1), "more rows", BASE),
    "only the target": given(frames(), BASE[["y"]], "Add a feature", BASE[["y", "x"]]),
    "constant target": given(frames(), BASE.assign(y=1), "rows whose targets differ", BASE),
    "infinity": given(frames(), BASE.replace({"z": {1: np.inf}}), "drop those rows", BASE[BASE.z > 1]),
    "huge": given(frames(), BASE.assign(x=BASE.x * 1e200), "Change its unit", BASE),
    "classes": given(lambda function: function("g ~ x", BASE), lm, "use decision_tree", tree),
    "few rows": case(
        lambda: lm("v0 ~ .", columns(12, 6)),
        'stepwise(..., direction="forward")',
        lambda _: tr.stepwise("v0 ~ .", columns(12, 6), direction="forward"),
    ),
    # Limits
    "rows": given(
        frames(lm, "v0 ~ v1"), lambda: many(1_000_001, 2), "sample(100_000)", lambda: many(100_000, 2)
    ),
    "cells": given(frames(lm, "v0 ~ ."), lambda: many(200_000, 260), "Take a sample", lambda: many(900, 260)),
    "cells, expanded": given(
        frames(), lambda: wide_by_categories(200_000), "a sample", wide_by_categories(900)
    ),
    "features": given(formulas(lm, columns(1_002, 9)), "v0 ~ .", "limit of 1,000 … fewer", "v0 ~ v1"),
    "terms": given(formulas(lm, columns(50, 9)), "v0 ~ .^2", "limit of 1,000 … fewer", "v0 ~ v1 * v2"),
    "interactions": given(formulas(lm, columns(50, 9)), "v0 ~ .^5", "expands to more than", "v0 ~ v1 * v2"),
    "expanded": given(
        formulas(lm, categories(40, 99).assign(h=lambda d: d.g)), "y ~ g * h", "limit of 1,000", "y ~ g + h"
    ),
    "categories": given(
        frames(lm, "y ~ g"), categories(301, 700), "300. Group the rare", categories(300, 700)
    ),
    "terms to choose": given(formulas(tr.stepwise, columns(202, 9)), "v0 ~ .", "limit of 200", "v0 ~ v1"),
    "terms to draw": case(
        lambda: tr.Stepwise("v0 ~ .", columns(102, 9), "forward"),
        "use stepwise()",
        lambda _: tr.stepwise("v0 ~ .", columns(102, 9), "forward"),
    ),
    "matrix to draw": given(
        lambda function: function("v0 ~ .", columns(202, 9)),
        tr.NormalEquation,
        "normal_equation()",
        tr.normal_equation,
    ),
    "nodes to draw": given(
        lambda function: function("v0 ~ v1", columns(2, 900), cp=0, minsplit=2),
        tr.TreeGrowth,
        "use decision_tree()",
        tree,
    ),
    "many classes": given(frames(tree, "g ~ y"), categories(21, 99), "limit of 20", categories(20, 99)),
    "subsets": given(frames(tree, "factor(y) ~ g"), categories(15, 99), "limit of 14", categories(14, 99)),
    "θ to record": option(
        on(tr.gradient_descent, "v0 ~ .", columns(20, 30)), "steps", 10**6, "fewer steps", 9
    ),
    "trees × rows": option(on(tr.bagging, "v0 ~ v1", many(60_000, 2)), "trees", 2_000, "fewer trees", 1),
    # New rows
    "no such column": given(predicting(), BASE.rename(columns={"x": "X"}), "Did you mean 'X'?", BASE),
    "new category": given(predicting(), BASE.assign(g="zebra"), "knows 'a', 'b', 'c'", BASE.assign(g="a")),
    "text for numbers": given(predicting(), BASE.assign(z="many"), "'z' was numeric", BASE),
    "numbers for dates": given(
        predicting(DATED), BASE, 'pd.to_datetime("2024-03-15")', BASE.assign(x=pd.to_datetime("2024-03-15"))
    ),
    "dates for numbers": given(predicting(), DATED, "of the same kind", BASE),
    "empty test": option(on(tr.stepwise, "y ~ ."), "test", BASE.assign(y=None), "complete rows", BASE),
    # Options
    "alpha": option(on(tr.gradient_descent, "y ~ x"), "alpha", 0, "Try alpha=0.1", 0.1),
    "alpha as text": option(on(tr.gradient_descent, "y ~ x"), "alpha", "0.1", "must be a number", 0.1),
    "steps": option(on(tr.gradient_descent, "y ~ x"), "steps", 2.5, "whole number", 2),
    "start": option(on(tr.gradient_descent, "y ~ x"), "start", [1], "(Intercept) and x", [1, 1]),
    "standardize": option(on(tr.gradient_descent, "y ~ x"), "standardize", "no", "True or False", False),
    "flat": given(
        lambda formula: tr.gradient_descent(formula, BASE.assign(z=0)).limit,
        "y ~ 0 + z",
        "Add",
        "y ~ 0 + z + x",
    ),
    **{
        f"diverged in batches of {size}": case(
            lambda size=size: diverged(batch_size=size).predict(BASE),
            "Use alpha=",
            lambda error, size=size: diverged(batch_size=size, alpha=quoted_option(error, "alpha")).predict(
                BASE
            ),
        )
        for size in (1, 5, N)
    },
    "direction": option(on(tr.stepwise, "y ~ ."), "direction", "back", "'backward'", "backward"),
    "too many to start": option(
        on(tr.stepwise, "v0 ~ .", columns(12, 6)), "direction", "both", "forward", "forward"
    ),
    "one choice": option(on(tr.stepwise, "y ~ ."), "choices", "x", "choices=['x']", ["x"]),
    "choices": option(on(tr.stepwise, "y ~ ."), "choices", ["x", "x"], "not a candidate in round 2", ["x"]),
    "nothing to choose": given(formulas(tr.stepwise), "y ~ 0 + x", "y ~ a + b", "y ~ x + z"),
    "parts": given(formulas(tr.stepwise), "y ~ x:g", "Write * for :", "y ~ x*g"),
    "cp": option(on(tree, "y ~ x"), "cp", -1, "from 0 to 1", 0),
    "no feature": given(formulas(tree), "y ~ 1", "Name one", "y ~ x"),
    "tree interaction": given(formulas(tree), "y ~ x * z", "with +", "y ~ x + z"),
    "one class": given(frames(tree, "g ~ x"), BASE.assign(g="a"), "two classes", BASE),
    "best_cp": given(lambda folds: tree("y ~ x", BASE, folds=folds).best_cp, None, "folds=10", 10),
    "probabilities": given(
        lambda f: tree(f, BASE).predict_proba(BASE), "z ~ x", "factor(z)", "factor(z) ~ x"
    ),
    "mtry": option(on(tr.random_forest, "y ~ .", trees=2), "mtry", 4, "from 1 to 3", 3),
    "minsplit": option(on(tr.boosting, "y ~ .", trees=2), "minsplit", 61, "Lower it", 60),
    "test": option(on(tr.boosting, "y ~ .", trees=2), "test", 25, "share of rows", 0.25),
    "all held out": given(frames(tr.boosting, "y ~ x", test=0.9, trees=2), BASE.head(5), "more rows", BASE),
    # Cross-validation
    "folds as text": option(on(cv, "y ~ x"), "folds", "g", "pass the column itself", BASE.g),
    "folds and groups": option(on(cv, "y ~ x", folds=BASE.g), "groups", "z", "Leave out either", None),
    "labels": option(on(cv, "v0 ~ v1", LONG, models=LINE), "folds", LONG.index, "same label", LONG.index % 3),
    "one row to fold": given(frames(tree, "y ~ x", folds=2), BASE.head(1), "more rows", BASE),
    "rows to leave out": option(on(cv, "v0 ~ v1", LONG), "folds", "loo", "folds=10", 10),
    "groups to leave out": option(on(cv, "v0 ~ v1", LONG, groups=LONG.index), "folds", "loo", "folds=10", 10),
    "overlap": option(on(cv, "y ~ x", groups="g"), "order", "time", "leave out either order", "shuffled"),
    "too many folds": option(on(cv, "y ~ x"), "folds", 61, "60 rows cannot fill 61 folds", 60),
    "two columns": option(on(cv, "y ~ x"), "groups", BASE[["g", "z"]], "Pass one column", BASE.g),
    "few labels": option(on(cv, "y ~ x"), "folds", [1, 2], "one a row", [1, 2] * 30),
    "label order": option(
        on(cv, "y ~ x"), "folds", BASE.g[::-1], ".loc[data.index]", BASE.g[::-1].loc[BASE.index]
    ),
    "no label": option(on(cv, "y ~ x"), "groups", BASE.g.mask(BASE.z == 1), "no label", BASE.g),
    "one label": option(on(cv, "y ~ x"), "groups", [1] * N, "two different labels", BASE.g),
    "no such groups": option(on(cv, "y ~ x"), "groups", "G", "Did you mean 'g'", "g"),
    "models": option(on(cv, "y ~ x"), "models", [lm], '{"linear": tr.linear_regression}', LINE),
    "a class": option(on(cv, "y ~ x"), "models", {"m": Ridge}, "Ridge()", {"m": Ridge()}),
    "fitted": option(on(cv, "y ~ x"), "models", {"m": lm("y ~ x", BASE)}, "the function itself", LINE),
    "no model": option(on(cv, "y ~ x"), "models", {"m": lambda formula, data: None}, ".predict(frame)", LINE),
    "other target": option(
        on(cv, "y ~ x"), "models", {"m": lambda _, d: lm("z ~ x", d)}, "formula's target", LINE
    ),
    "no number": given(
        lambda f: cv(f, BASE.assign(z=BASE.z[1:]), {"m": lambda _, d: lm("y ~ x + z", d)}),
        "y ~ x",
        "name that column in the formula",
        "y ~ x + z",
    ),
    "no class": option(
        on(cv, "g ~ x"), "models", answering(predict="d"), "one class", answering(predict="a")
    ),
    "no probabilities": option(
        on(cv, "g ~ x", models=answering(predict="a")), "metric", "auc", 'metric="error"', "error"
    ),
    "unnamed shares": option(
        on(cv, "g ~ x", metric="auc"), "models", answering({"p": 1}), "named after", answering({"a": 1})
    ),
    "shares": option(
        on(cv, "g ~ x", metric="auc"), "models", answering({"a": 2}), "add up", answering({"a": 1})
    ),
    "one class to score": given(frames(cv, "g ~ x"), BASE.assign(g="a"), "two classes", BASE),
    "metric for numbers": option(on(cv, "g ~ x"), "metric", "mse", "'error'", "error"),
    "metric for classes": given(lambda f: cv(f, BASE, metric="auc"), "z ~ x", "factor(z)", "factor(z) ~ x"),
    "no spread": option(on(cv, "y ~ x", EARLY, folds=2, order="time"), "metric", "nmse", '"rmse"', "rmse"),
    "one tested class": option(
        on(cv, "g ~ x", EARLY, folds=2, order="time"), "metric", "auc", '"error"', "error"
    ),
    "no spread in a fold": option(on(cv, "y ~ x", folds="loo"), "metric", "nmse_by_fold", '"nmse"', "nmse"),
    "a long wait": given(waiting, "loo", "folds=5", 5),
    "models to draw": given(
        lambda function: function("y ~ x", BASE, dict.fromkeys("abcdefghi", lm), 2),
        tr.CrossValidation,
        "cross_validate()",
        cv,
    ),
    # Looking at data
    "no numbers": given(tr.correlations, BASE[["g"]], "other columns", BASE),
    "infinite correlation": given(
        tr.correlations, BASE.replace({"z": {1: np.inf}}), "drop", BASE[BASE.z > 1]
    ),
    "columns to correlate": given(tr.correlations, columns(1_001), "Choose some", columns(2)),
    "cells to correlate": given(
        tr.correlations, lambda: many(200_000, 260), "a sample", lambda: many(99, 260)
    ),
    "exact fit": given(
        lambda formula: lm(formula, BASE.assign(total=BASE.x + BASE.z)).plot(Figure().subplots(2, 2)),
        "total ~ .",
        "from x and z. Leave out",
        "total ~ . - z",
    ),
    "axes": given(plotting, 1, "subplots(2, 2)", 2),
    "two targets": given(choosing, (["y"], ["x"]), "no brackets", ("y", ["x"])),
    "one text": given(choosing, ("y", "x, z"), "['x', 'z']", ("y", ["x", "z"])),
    "misspelt": given(choosing, ("Y", ["xx"]), "Did you mean 'y' … Did you mean 'x'", ("y", ["x"])),
    "only itself": given(choosing, ("y", ["y"]), "at least one feature", ("y", ["y", "x"])),
    # Widgets
    "misspelt option": given(
        lambda name: tr.decision_tree("y ~ x", BASE, **{name: 0}), "CP", "mean 'cp'", "cp"
    ),
    "no data": given(lambda given: tr.FitLine(*given), ["y ~ x"], 'FitLine("y ~ x", data)', ["y ~ x", BASE]),
    "no such option": given(
        lambda name: setattr(tr.TreeGrowth("y ~ x", BASE), name, 0.1), "CP", "'cp'", "cp"
    ),
    "controls": option(on(tr.FitLine, "y ~ x"), "controls", "line", "controls=['line']", ["line"]),
    "two features": given(formulas(tr.FitLine), "y ~ x + z", '"y ~ x"', "y ~ x"),
    "no slope": given(frames(tr.FitLine, "y ~ x"), BASE.assign(x=1), "a feature that varies", BASE),
    "moved": option(on(tr.FitLine, "y ~ x"), "moved", [0, 1], "{0: (4000, 45)}", {0: (4000, 45)}),
    "moved a gap": option(
        on(tr.FitLine, "y ~ x", BASE.assign(x=BASE.x[1:])), "moved", {0: (1, 1)}, "Row 0", {1: (1, 1)}
    ),
    "gradient": option(
        on(tr.GradientDescent, "y ~ x", steps=2), "gradient", 0.5, "its name", lambda X, y, t: t
    ),
    "score": option(on(tr.Stepwise, "y ~ x"), "score", 0.5, "its name", lambda sse, sst, n, p: -sse),
    "observation": option(on(tr.TreeGrowth, "y ~ z"), "observation", [1], "data.iloc[0]", BASE.iloc[0]),
    "forest's row": option(on(tr.Ensemble, "y ~ z", trees=2), "observation", [1], "iloc[0]", BASE.iloc[0]),
    "half a row": option(on(tr.Ensemble, "y ~ z", trees=2), "observation", {}, "Write None", {"z": None}),
    "half an observation": option(on(tr.TreeGrowth, "y ~ z"), "observation", {}, "Write None", {"z": None}),
    "typed observation": given(shown, "many", f"like {BASE.z[0]}", str(BASE.z[0])),
}
