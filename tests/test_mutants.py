"""The checker against small changes to each model solution: those that change its meaning must fail.

Whether a change matters is decided here, on inputs that have nothing in common with the checker's.
"""

import ast
import warnings
from functools import cache
from itertools import cycle

import numpy as np
import pandas as pd
import pytest

import teachreg as tr

from .answers import LESSONS, WILD, calculations

IDS = [f"m{k}" for k in range(200)]
TRIALS = 300  # a mutant that matches the solution on so many wild inputs means the same
EXERCISES = {
    name: (lesson, e) for lesson in LESSONS for name, e in calculations(tr.exercises(lesson)).items()
}
FUNCTIONS = [name for name, (_, exercise) in EXERCISES.items() if exercise.inputs]
NUMBERS = [name for name in EXERCISES if name not in FUNCTIONS]

# Changes made from the syntax tree. In a wrapper, _ stands for any part of the solution.
WRAPPERS = [
    *["_ + 1", "_ - 1", "-_"],
    *["_[1:]", "_[:-1]", "_[:2]", "_[:, :2]", "np.sort(_)", "np.unique(_)"],
    *["np.abs(_)", "np.maximum(_, 0)", "np.minimum(_, 1)", "np.round(_, 2)"],
]
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
METHODS = {
    "sum": ["mean", "max"],
    "mean": ["sum", "median", "max"],
    "min": ["max", "mean"],
    "argmin": ["argmax"],
    "log": ["log10", "log2", "log1p"],
    "sqrt": ["abs"],
    "ones": ["zeros"],
    "unique": ["array"],
}

# Changes that students make: the exercise, a piece of its solution, and what they write there.
WRITTEN = [
    ("rmse", "np.mean((y - predicted) ** 2)", "np.sum((y - predicted) ** 2) / (len(y) - 1)"),
    ("rmse", "np.mean((y - predicted) ** 2)", "np.var(y - predicted)"),
    ("r_squared", "1 - sse / sst", "max(0, 1 - sse / sst)"),
    ("r_squared", "1 - sse / sst", "1 - sse / sst if sse else 0"),
    ("r_squared", "1 - sse / sst", "1 - np.var(y - predicted) / np.var(y)"),
    ("r_squared", "1 - sse / sst", "1 - sse / len(y) / np.var(y, ddof=1)"),
    ("r_squared", "1 - sse / sst", "np.sum((predicted - y.mean()) ** 2) / sst"),
    ("cost", "X @ theta", "theta[0] + theta[1] * X[:, 1]"),
    ("cost", "X @ theta", "X[:, :3] @ theta[:3]"),
    ("gradient", "X.T @ error / len(y)", "np.array([error.mean(), (error * X[:, 1]).mean()])"),
    ("gradient", "X.T @ error / len(y)", "X[:, :3].T @ error / len(y)"),
    ("gradient", "len(y)", "max(X.shape)"),
    ("best_theta", "np.linalg.solve(X.T @ X, X.T @ y)", "np.polyfit(X[:, 1], y, 1)[::-1]"),
    ("best_theta", "np.linalg.solve(X.T @ X, X.T @ y)", "np.linalg.lstsq(X[:, :3], y, rcond=None)[0]"),
    ("deviance", "np.sum((y - y.mean()) ** 2)", "len(y) * np.var(y, ddof=1)"),
    ("best_threshold", "in cuts:", "in cuts[:-1]:"),
    ("best_threshold", "np.argmin(totals)", "1 + np.argmin(totals[1:])"),
    ("best_threshold", "np.argmin(totals)", "np.argmin([t if t > 0 else np.inf for t in totals])"),
    ("best_threshold", "np.argmin(totals)", "np.argmin(totals) if min(totals) < 1e6 else 0"),
    ("best_threshold", "values = np.unique(x)", "values = np.unique(x)[:5]"),
    ("chosen_splits", "splits[xerror <= xerror[best] + xstd[best]].min()", "splits[max(best - 1, 0)]"),
    ("chosen_splits", "xstd[best]", "xstd.mean()"),
    ("gini", "1 - np.sum(shares**2)", "2 * shares[0] * shares[1]"),
    ("gini", "shares**2", "shares[:4] ** 2"),
    ("nmse", "np.sum((y_test - y_test.mean()) ** 2)", "(len(y_test) * np.var(y_test, ddof=1))"),
    ("cross_validated", "np.unique(fold)", "range(3)"),
    ("cross_validated", "np.unique(fold)", "range(len(set(fold)))"),
    ("cross_validated", "np.unique(fold)", "range(1, fold.max() + 1)"),
    (
        "cross_validated",
        "np.mean(results)",
        "np.average(results, weights=np.unique(fold, False, False, True)[1])",
    ),
    ("share_left_out", "1 - len(np.unique(sample)) / len(sample)", "np.mean(np.bincount(sample) == 0)"),
    ("out_of_bag", "drawn == 0", "drawn == drawn.min() + (drawn.max() == 0)"),
    ("out_of_bag", "predictions[drawn == 0].mean()", "np.mean([p for p in predictions * (drawn == 0) if p])"),
]


def changes(node, variables):
    """What this part of a solution could have been."""
    if isinstance(node, ast.BinOp):
        yield from [node.left, node.right, ast.BinOp(node.right, node.op, node.left)]
        yield from (ast.BinOp(node.left, other(), node.right) for other in OPERATORS[type(node.op)])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Compare):
        yield from (ast.Compare(node.left, [other()], node.comparators) for other in COMPARISONS)
    if isinstance(node, ast.Attribute):
        yield from (ast.Attribute(node.value, other) for other in METHODS.get(node.attr, []))
    if isinstance(node, ast.Constant) and not isinstance(node.value, str):
        yield from [ast.Constant(node.value + 1), ast.Constant(node.value - 1)]
    is_variable = isinstance(node, ast.Name) and node.id in variables
    if is_variable:
        yield from map(ast.Name, variables)
    if is_variable or isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
        yield from (ast.parse(wrapper.replace("_", f"({ast.unparse(node)})")) for wrapper in WRAPPERS)


def mutants(exercise):
    """The solution's code, with one change at a time."""
    code = exercise.code
    nodes = list(ast.walk(ast.parse(code)))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    variables = exercise.parameters + [node.id for node in stored if isinstance(node, ast.Name)]
    starts = np.cumsum([0, 0, *map(len, code.splitlines(keepends=True))])
    found = {}
    for node in nodes:
        if isinstance(node, ast.expr) and node not in stored:
            start, end = starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset
            for change in changes(node, variables):
                found[f"{code[:start]}({ast.unparse(change)}){code[end:]}"] = None
    return list(found)


def run(code, name, data=None):
    names = {"np": np, "pd": pd, "tr": tr, "my_cars": data}
    exec(code, names)
    return names[name]


def means_the_same(function, trials):
    try:
        for arguments, expected in trials:
            got = np.array(function(*arguments), float)
            if got.shape != expected.shape or not (abs(got - expected) <= 1e-5 * abs(expected) + 1e-7).all():
                return False
    except Exception:
        return False
    return True


@cache
def worksheets(lesson):
    return [tr.exercises(lesson, student) for student in IDS]


@pytest.fixture(autouse=True)
def quiet():
    with warnings.catch_warnings(action="ignore"):  # a mutant may well divide by 0
        yield


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_mutant_of_a_function_passes_only_if_it_means_the_same(name):
    lesson, exercise = EXERCISES[name]
    rng = np.random.default_rng(1)
    inputs = [WILD[name](rng, int(rng.integers(3, 16))) for _ in range(TRIALS)]
    trials = [(arguments, np.array(exercise.solution(*arguments), float)) for arguments in inputs]
    misjudged, failed = [], 0
    for code, work in zip(mutants(exercise), cycle(worksheets(lesson))):
        function = run(code, name)
        passed = work.mark(name, function).status == "right"
        failed += not passed
        if passed != means_the_same(function, trials):
            (line,) = set(code.splitlines()) - set(exercise.code.splitlines())
            misjudged.append(f"{'passed' if passed else 'failed'}: {line.strip()}")
    assert not misjudged, "\n".join(misjudged)
    assert failed >= 50


@pytest.mark.parametrize(("name", "old", "new"), WRITTEN)
def test_a_students_slip_fails_in_the_same_words_for_every_id(name, old, new):
    lesson, exercise = EXERCISES[name]
    assert old in exercise.code
    function = run(exercise.code.replace(old, new), name)
    (verdict,) = {work.mark(name, function) for work in worksheets(lesson)[::20]}
    assert verdict.status == "wrong"
    assert "SyntaxError" not in verdict.message and "NameError" not in verdict.message


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if lesson != "start"])
def test_every_id_tries_a_solution_on_the_same_inputs_and_passes_it(lesson):
    names = [name for name in FUNCTIONS if EXERCISES[name][0] == lesson]
    tried = {name: set() for name in names}
    for work, name in zip(worksheets(lesson), cycle(names)):
        calls = []

        def spy(*arguments, calls=calls, solution=EXERCISES[name][1].solution):
            calls.extend(np.asarray(argument).tobytes() for argument in arguments)
            return solution(*arguments)

        assert work.mark(name, spy).status == "right"
        tried[name].add(tuple(calls))
    assert [len(inputs) for inputs in tried.values()] == [1] * len(names)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_mutant_of_a_number_passes_only_if_it_gives_the_number(name):
    lesson, exercise = EXERCISES[name]
    failed = 0
    for code, work in zip(mutants(exercise), cycle(worksheets(lesson))):
        try:
            number = float(run(code, name, work.data))
        except Exception:
            continue  # the student sees the error in their own cell, and has no answer to check
        right = [run(exercise.code, name, work.data)]
        if name == "boosted":
            right.append(tr.boosting("mpg ~ weight", work.data, 1, maxdepth=1).predict(work.data).iloc[0])
        miss = min(abs(number - value) for value in right) * 10**exercise.decimals
        status = work.mark(name, number).status
        failed += status == "wrong"
        assert status == ("right" if miss < 0.999 else "wrong"), (work.student, code)
    assert failed >= 5
