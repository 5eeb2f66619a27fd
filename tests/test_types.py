"""What an editor and a type checker know of teachreg is true, and is enough to catch a slip."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import teachreg as tr

PACKAGE = Path(tr.__file__).parent
START = "import teachreg as tr\ncars = tr.datasets.cars()\n"

RIGHT = [
    'r2: float = tr.linear_regression("mpg ~ weight", cars).r2',
    'tr.decision_tree("mpg ~ .", cars, cp=0.02, minsplit=10).predict(cars)',
    'tr.stepwise("mpg ~ .", cars, "forward", criterion="bic")',
    'tr.cross_validate("mpg ~ .", cars, folds="loo", metric="rmse")',
    'tr.GradientDescent("mpg ~ weight", cars, alpha=0.5, quiz=True).save("descent.html")',
    'tr.TreeGrowth(formula="mpg ~ .", data=cars, cp=0.02, step=-1)',
    'tr.Ensemble("mpg ~ .", cars, method="boosting", rate=0.2)',
]
# A slip, and mypy's code for it.
WRONG = {
    'tr.linear_regresion("mpg ~ weight", cars)': "attr-defined",
    'tr.linear_regression("mpg ~ weight", cars).coefs': "attr-defined",
    'tr.decision_tree("mpg ~ .", cars, min_split=10)': "call-arg",
    'tr.GradientDescent("mpg ~ weight", cars, aplha=0.5)': "call-arg",
    'tr.GradientDescent("mpg ~ weight", cars, alpha="fast")': "arg-type",
    'tr.stepwise("mpg ~ .", cars, direction="forwards")': "arg-type",
    'tr.Ensemble("mpg ~ .", cars, method="boost")': "arg-type",
}


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    """mypy's error codes for each line of a user's script."""
    pytest.importorskip("mypy", reason='mypy is not installed: run `pip install -e ".[lint]"`')
    folder, lines = tmp_path_factory.mktemp("user"), [*START.splitlines(), *RIGHT, *WRONG]
    (folder / "script.py").write_text("\n".join(lines), "utf-8")
    (folder / "mypy.ini").write_text(
        f"[mypy]\nmypy_path = {PACKAGE.parent}\nfollow_imports = silent", "utf-8"
    )
    run = subprocess.run(
        [sys.executable, "-m", "mypy", "script.py"], cwd=folder, capture_output=True, text=True
    )
    assert "checked 1 source file" in run.stdout or "Success" in run.stdout, run.stdout + run.stderr
    found = {line: [] for line in lines}
    for number, code in re.findall(r"(?m)^script\.py:(\d+): error: .*\[([\w-]+)\]$", run.stdout):
        found[lines[int(number) - 1]].append(code)
    return found


@pytest.mark.parametrize("line", [*START.splitlines(), *RIGHT])
def test_mypy_accepts_a_right_call(complaints, line):
    assert complaints[line] == []


@pytest.mark.parametrize("line", WRONG)
def test_mypy_rejects_a_slip(complaints, line):
    assert complaints[line] == [WRONG[line]]


def test_the_stub_has_the_names_and_signatures_that_exist_at_run_time():
    stub, again = {}, "run python scripts/make_stub.py"
    exec((PACKAGE / "__init__.pyi").read_text("utf-8"), stub)

    def spelt(call):
        return [(p.name, p.kind, p.default) for p in inspect.signature(call).parameters.values()]

    for name in dir(tr):
        if stub[name] is not getattr(tr, name):
            assert spelt(stub[name]) == spelt(getattr(tr, name)), again
            assert inspect.getdoc(stub[name]).split() == inspect.getdoc(getattr(tr, name)).split(), again


def completed_in_a_file(typed):
    project, environment = jedi.Project(PACKAGE.parent), jedi.InterpreterEnvironment()
    script = jedi.Script(START + typed, project=project, environment=environment)
    return {completion.name for completion in script.complete()}


def completed_in_a_notebook(typed):
    return {completion.name for completion in jedi.Interpreter(typed, [{"tr": tr}]).complete()}


@pytest.mark.parametrize("complete", [completed_in_a_file, completed_in_a_notebook])
def test_every_public_name_is_completed(complete):
    assert set(dir(tr)) <= complete("tr.")


@pytest.mark.parametrize("complete", [completed_in_a_file, completed_in_a_notebook])
@pytest.mark.parametrize(
    "typed, option",
    [
        ('tr.decision_tree("mpg ~ .", cars, mins', "minsplit="),
        ('tr.gradient_descent("mpg ~ .", cars, batch', "batch_size="),
        ('tr.GradientDescent("mpg ~ .", cars, batch', "batch_size="),
        ('tr.Stepwise("mpg ~ .", cars, qui', "quiz="),
    ],
)
def test_an_option_is_completed(complete, typed, option):
    assert option in complete(typed)


def options(name):
    return inspect.signature(getattr(tr, name)).parameters


# A widget, its function, and the function's options that it does not take as they are.
PAIRS = [
    ("FitLine", "linear_regression", []),
    ("GradientDescent", "gradient_descent", []),
    ("NormalEquation", "normal_equation", []),
    ("Stepwise", "stepwise", []),
    ("TreeGrowth", "decision_tree", ["folds", "seed"]),  # it shows no cross-validation
    ("TreePruning", "decision_tree", []),
    ("CrossValidation", "cross_validate", []),
    ("Ensemble", "bagging", ["maxdepth"]),  # its maxdepth=None stands for each method's own default
    ("Ensemble", "random_forest", ["maxdepth"]),
    ("Ensemble", "boosting", ["maxdepth"]),
    ("Shrinkage", "lasso", ["penalty"]),  # the step sets it
    ("Shrinkage", "ridge", ["penalty"]),
    ("Logistic", "logistic_regression", []),
]


def test_every_widget_is_paired_with_a_function():
    widgets = {name for name in dir(tr) if hasattr(getattr(tr, name), "n_steps")}
    assert {widget for widget, _, _ in PAIRS} == widgets - {
        "Sampling",
        "BiasVariance",
    }  # experiments, not models


@pytest.mark.parametrize("widget, function, apart", PAIRS)
def test_a_widget_has_its_functions_options_and_defaults(widget, function, apart):
    wanted = {
        name: (option.default, option.kind) for name, option in options(function).items() if name not in apart
    }
    assert {
        name: (option.default, option.kind) for name, option in options(widget).items() if name in wanted
    } == wanted


# What follows (formula, data) in version 0.1.0.
DESCENT = "alpha=0.1, steps=200, start=None, standardize=True, batch_size=None, seed=0"
STEPWISE = "direction='backward', criterion='adj_r2', test=None, choices=()"
TREE = "cp=0.01, minsplit=None, minbucket=None, maxdepth=30"
FOLDS = "models=None, folds=10, seed=0, order='shuffled'"
VIEW = "step=0, controls=None"
RELEASED = {
    "linear_regression": "",
    "gradient_descent": DESCENT,
    "normal_equation": "",
    "stepwise": STEPWISE,
    "decision_tree": f"{TREE}, folds=None, seed=0",
    "cross_validate": FOLDS,
    "bagging": "trees=100, seed=0, *, minsplit=None, maxdepth=30, test=None",
    "random_forest": "trees=100, seed=0, *, mtry=None, minsplit=None, maxdepth=30, test=None",
    "boosting": "trees=100, seed=0, *, rate=0.1, minsplit=None, maxdepth=4, test=None",
    "FitLine": f"*, moved=None, {VIEW}",
    "GradientDescent": f"{DESCENT}, *, gradient=None, quiz=False, {VIEW}",
    "NormalEquation": f"*, extra=None, {VIEW}",
    "Stepwise": f"{STEPWISE}, *, score=None, quiz=False, {VIEW}",
    "TreeGrowth": f"{TREE}, *, observation=None, quiz=False, {VIEW}",
    "TreePruning": f"{TREE}, folds=None, seed=0, *, {VIEW}",
    "CrossValidation": f"{FOLDS}, *, {VIEW}",
    "Ensemble": "method='random_forest', trees=100, seed=0, *, "
    f"mtry=None, rate=0.1, minsplit=None, maxdepth=None, test=None, {VIEW}",
}


@pytest.mark.parametrize("name", RELEASED)
def test_released_options_keep_their_places_and_defaults(name):
    released = inspect.signature(eval(f"lambda formula, data, {RELEASED[name]}: None")).parameters
    now = options(name)
    in_order = [option.name for option in released.values() if option.kind is not option.KEYWORD_ONLY]
    assert list(now)[: len(in_order)] == in_order
    for option in released.values():
        assert now[option.name].replace(annotation=option.empty) == option
