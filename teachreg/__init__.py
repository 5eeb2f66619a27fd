"""Step-through Jupyter widgets that teach regression, on your own data, with R's numbers."""

from importlib import import_module
from os import environ

from .errors import NoNameError
from .language.catalogues import VARIABLE
from .language.messages import commas, say
from .language.streams import never_fail_to_print
from .languages import set_language

never_fail_to_print()
if environ.get(VARIABLE):
    set_language(environ[VARIABLE])

# Each public name and its module, imported on first use so that the command line starts at once.
# Editors and type checkers read __init__.pyi, which scripts/make_stub.py writes from this list.
_HOMES = {
    "datasets": "data.datasets",
    "set_language": "languages",
    "read_table": "data.read",
    "choose": "data.choose",
    "linear_regression": "models.linear",
    "anova": "models.anova",
    "bootstrap": "models.bootstrap",
    "gradient_descent": "models.descent",
    "normal_equation": "models.normal",
    "stepwise": "models.stepwise",
    "ridge": "models.shrinkage",
    "lasso": "models.shrinkage",
    "logistic_regression": "models.logistic",
    "decision_tree": "models.tree",
    "cross_validate": "models.crossval",
    "bagging": "models.ensembles",
    "random_forest": "models.ensembles",
    "boosting": "models.ensembles",
    "correlations": "models.correlations",
    "plot_curve": "models.curve",
    "FitLine": "widgets.line.widget",
    "GradientDescent": "widgets.descent.widget",
    "NormalEquation": "widgets.normal.widget",
    "Stepwise": "widgets.stepwise.widget",
    "TreeGrowth": "widgets.growth.widget",
    "TreePruning": "widgets.pruning.widget",
    "CrossValidation": "widgets.crossval.widget",
    "Ensemble": "widgets.ensemble.widget",
    "Sampling": "widgets.sampling.widget",
    "BiasVariance": "widgets.bias_variance.widget",
    "Shrinkage": "widgets.shrinkage.widget",
    "Logistic": "widgets.logistic.widget",
    "exercises": "classroom.exercises",
    "exercise": "classroom.exercise",
    "single_choice": "classroom.choice",
    "multiple_choice": "classroom.choice",
    "Worksheet": "classroom.worksheet",
    "source": "classroom.listing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise NoNameError(say("teachreg has no {name!r}. It has: {names}.", name=name, names=commas(_HOMES)))
    module = import_module(f"{__name__}.{_HOMES[name]}")
    return module if name == "datasets" else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
